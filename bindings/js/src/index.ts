export { bodyTypes, figureKinds, jointTypes } from "./abi.js";
export { Checkpoint } from "./checkpoint.js";
export { type Drawing, type DrawOptions, figureFlags } from "./drawing.js";
export { type ErrorCode, FixstepError } from "./error.js";
export * as fixed from "./fixed.js";
export { formatHash, hashBytes, simulationNumber } from "./hashes.js";
export { init } from "./loader.js";
export { ReplayPlayer, type ReplayDifference, ScenePlayer, type Verdict, verifyReplay } from "./players.js";
export { Random } from "./random.js";
export type { QueryShape, WorldReader } from "./reader.js";
export { Recorder, type RecorderOptions } from "./recorder.js";
export type {
  Bodies,
  Body,
  BodyDef,
  BodyResponse,
  BodyState,
  BodyType,
  Bounds,
  Bytes,
  Character,
  CharacterInput,
  Command,
  Contact,
  Difference,
  EventType,
  Fixed,
  Geometry,
  Hit,
  Joint,
  JointDef,
  JointType,
  Mixing,
  Neighbor,
  Numbers,
  PathPoint,
  QueryFilter,
  Scalar,
  Shape,
  ShapeRef,
  Surface,
  Vec2,
  Vec2Like,
  Vector,
  WorldEvent,
  WorldSettings,
} from "./types.js";
export { bodyIndex, World } from "./world.js";
