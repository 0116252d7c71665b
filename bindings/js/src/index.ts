export { Checkpoint, CheckpointRing } from "./checkpoint.js";
export { type Drawing, type DrawOptions, figureFlags } from "./drawing.js";
export { type ErrorCode, FixstepError } from "./error.js";
export * as fixed from "./fixed.js";
export { figureKinds } from "./generated/abi.js";
export { bodyTypes, jointTypes } from "./generated/choices.js";
export type * from "./generated/types.js";
export { formatHash, hashBytes, simulationNumber } from "./hashes.js";
export { type FrameBody, type FullPose, Interpolator, type Pose, type UpAxis } from "./interpolator.js";
export { fromJson, toJson } from "./json.js";
export { init } from "./loader.js";
export { type ClientOptions, connect, type LockstepClient } from "./lockstep/client.js";
export type * from "./lockstep/game.js";
export { LockstepHost, type SeatStatus, type SpectatorStatus } from "./lockstep/host.js";
export { type HostOptions, randomToken, type Seat } from "./lockstep/host-options.js";
export { MatchPlayer, type ResumedMatch, resumeMatch, type ResumeOptions } from "./lockstep/match-replay.js";
export { LockstepSession, type SessionOptions, type SessionStatus } from "./lockstep/session.js";
export { SyncTest } from "./lockstep/sync-test.js";
export { type Connection, type ConnectionListener, type Transport, webSocketTransport } from "./lockstep/transport.js";
export { Heightmap, type Indices, Mesh } from "./meshes.js";
export { ReplayPlayer, type ReplayDifference, ScenePlayer, type Verdict, verifyReplay } from "./players.js";
export { splitIntoConvex } from "./polygons.js";
export * as quaternion from "./quaternion.js";
export type { QueryVolume } from "./queries3d.js";
export { Random } from "./random.js";
export type { QueryShape, WorldReader } from "./reader.js";
export { Recorder, type RecorderOptions } from "./recorder.js";
export * as field from "./state/field.js";
export { firstStateDifference, loadState, saveState, type StateNode, stateToJson, stateTree } from "./state/state.js";
export { makeTable, type TablePreset, tablePreset } from "./tables.js";
export { mergeTiles } from "./tiles.js";
export type {
  Bodies,
  BodyPath,
  Bounds,
  Bytes,
  Character,
  Character3D,
  Difference,
  Fixed,
  NearestSearch,
  Numbers,
  ParticleLike,
  PathPoint,
  Quaternion,
  QuaternionLike,
  QueryFilter,
  RecordedCommand,
  Rotation,
  Scalar,
  ShotPaths,
  ShotScores,
  Surface,
  Transform3D,
  Turn,
  TurnEvent,
  TurnOptions,
  Vec2,
  Vec2Like,
  Vec3,
  Vec3Like,
  Vector,
  Vector3,
  WorldEvent,
} from "./types.js";
export * as vec2 from "./vec2.js";
export * as vec3 from "./vec3.js";
export { bodyIndex, type ShotOutcome, World } from "./world.js";
