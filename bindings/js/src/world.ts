import { readDifference } from "./answers.js";
import { updateCharacter, updateCharacter3D } from "./characters.js";
import { type Drawing, type DrawOptions, drawWorld } from "./drawing.js";
import { ask, c, check, heap, reserve, scoped } from "./engine.js";
import { FixstepError, refuse } from "./error.js";
import { layouts } from "./generated/abi.js";
import * as forms from "./generated/forms.js";
import { readStepProfile } from "./generated/results.js";
import { handleOf, Owner } from "./owner.js";
import { WorldReader } from "./reader.js";
import { putRecord, putRecords } from "./records.js";
import { openSearch, playTurn, scoreShots } from "./turns.js";
import type * as t from "./types.js";
import * as v from "./values.js";

class ExactReader extends WorldReader<t.Fixed> {
  readonly #owner: Owner;

  constructor(owner: Owner) {
    super(v.getFixed);
    this.#owner = owner;
  }

  get handle(): bigint {
    return this.#owner.handle;
  }
}

/** A small number that is unique among the bodies that exist, so it can index the game's own arrays. */
export function bodyIndex(body: t.Body): number {
  return Number(v.toHandle(body, "body") & 0xffffffffn);
}

/** How one candidate of a search ended. */
export interface ShotOutcome extends t.Turn {
  /** Among the candidates. */
  index: number;
  /** A copy, as the shot ended. It is valid only during the call that receives it. */
  world: World;
}

/** A simulation. A call that throws leaves it unchanged. */
export class World extends WorldReader<number> implements Disposable {
  readonly #owner: Owner;
  /** The same reading calls, but they give each value as an exact `Fixed`. */
  readonly exact: WorldReader<t.Fixed>;

  constructor(settings?: t.WorldSettings);
  /** @internal */
  constructor(owner: Owner);
  constructor(settings: t.WorldSettings | Owner = {}) {
    super(v.getNumber);
    const create = (out: number) => c.fxs_world_create(putRecord(forms.settingsForm, settings), out);
    this.#owner = settings instanceof Owner ? settings : new Owner("world", ask(8, create, v.getU64));
    this.exact = new ExactReader(this.#owner);
  }

  static fromSnapshot(bytes: t.Bytes): World {
    const world = new World();
    try {
      world.loadSnapshot(bytes);
    } catch (error) {
      world.dispose();
      throw error;
    }
    return world;
  }

  /** @internal */
  get handle(): bigint {
    return this.#owner.handle;
  }

  /** Frees it now. Any later use throws, except for another `dispose`. */
  dispose(): void {
    this.#owner.release();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** The same state in a new world, which records nothing. */
  clone(): World {
    const copy = ask(8, (out) => c.fxs_world_clone(this.handle, out), v.getU64);
    return new World(new Owner("world", copy));
  }

  step(): void {
    check(c.fxs_world_step(this.handle));
  }

  /** Steps until all is at rest, at most `maxTicks` times. */
  runUntilSettled(maxTicks = 10_000): { ticks: number; settled: boolean } {
    return ask(
      16,
      (out) => c.fxs_world_run_until_settled(this.handle, v.toTick(maxTicks, "maxTicks"), out, out + 8),
      (at) => ({ ticks: v.getCount(at), settled: v.getBool(at + 8) }),
    );
  }

  /** Gives a shot's commands, but does not step. */
  applyShot(shot: t.Shot): void {
    scoped(() => check(c.fxs_world_apply_shot(this.handle, putRecord(forms.shotForm, shot))));
  }

  /** Steps until the turn ends, and gives its events. By default it ends when all is at rest. */
  playTurn(options: t.TurnOptions = {}): t.Turn {
    return playTurn(this.handle, options);
  }

  /** Plays each candidate in order on a copy of the world, and scores it. Higher is better. */
  searchShots(
    candidates: readonly t.Shot[],
    score: (outcome: ShotOutcome) => t.Scalar,
    options: t.SettleOptions = {},
  ): t.ShotScores {
    if (typeof score !== "function") refuse("score", "a function", score);
    const [search, ended] = openSearch(this.handle, candidates, options);
    const world = new World(ended);
    try {
      return scoreShots(search.handle, candidates.length, (turn, index) => score({ index, world, ...turn }));
    } finally {
      search.release();
      ended.release();
    }
  }

  get tick(): number {
    return ask(8, (out) => c.fxs_world_tick(this.handle, out), v.getCount);
  }

  /** True if in the last step nothing moved faster than `settleSpeed` or gained speed, and nothing is pending. */
  get settled(): boolean {
    return ask(1, (out) => c.fxs_world_settled(this.handle, out), v.getBool);
  }

  /** 64 bits that cover all the state but names and hints. */
  hash(): bigint {
    return ask(8, (out) => c.fxs_world_hash(this.handle, out), v.getU64);
  }

  /** While it is on, each step times its stages and counts its work. It is off in a new world and in a clone. */
  setProfiling(enabled: boolean): void {
    check(c.fxs_world_set_profiling(this.handle, +v.toBool(enabled, "enabled")));
  }

  /** The profile of the last step. It is all zeros while profiling is off. */
  profile(): t.StepProfile {
    const size = layouts.stepProfile.sizeof;
    return ask(size, (out) => c.fxs_world_profile(this.handle, out, size), readStepProfile);
  }

  /** Carries out a command at once. */
  apply(command: t.Command): void {
    scoped(() => check(c.fxs_world_apply(this.handle, putRecord(forms.commandForm, command))));
  }

  /**
   * Keeps a command until the step that starts at tick count `tick`. If it is not valid by then it is skipped.
   * A `set_world` needs a preset here, and replaces every setting.
   */
  schedule(tick: number, command: t.Command): void {
    scoped(() => check(c.fxs_world_schedule(this.handle, v.toTick(tick), putRecord(forms.commandForm, command))));
  }

  add(body: t.BodyDef): t.Body {
    return ask(8, (out) => c.fxs_world_add_body(this.handle, putRecord(forms.bodyDefForm, body), out), v.getBody);
  }

  /** If one body is refused, none is added. */
  addAll(bodies: readonly t.BodyDef[]): t.Body[] {
    return ask(
      8 * v.toList(bodies, "bodies").length,
      (out) => c.fxs_world_add_bodies(this.handle, putRecords(forms.bodyDefForm, bodies, "bodies"), bodies.length, out),
      (at) => v.getAll(at, bodies.length, 8, v.getBody),
    );
  }

  /** Also removes the body's joints. */
  remove(body: t.Body): void {
    this.apply({ do: "remove_body", body });
  }

  set(body: t.Body, changes: t.BodyDef): void {
    this.apply({ do: "set_body", body, value: changes });
  }

  /** A flick: also enables a body that was ejected or pocketed. */
  setVelocity(body: t.Body, velocity: t.Vec2Like): void {
    scoped(() => {
      const handle = reserve(8);
      v.setU64(handle, v.toHandle(body, "body"));
      check(c.fxs_world_set_velocities(this.handle, handle, v.putVec2(velocity, "velocity"), 1));
    });
  }

  /** Takes an x and a y for each body. If one velocity is refused, none is set. */
  setVelocities(bodies: t.Bodies, velocities: t.Numbers): void {
    scoped(() => {
      const handles = v.putBodies(bodies);
      if (velocities.length !== 2 * bodies.length) {
        throw new FixstepError("invalid_value", "velocities: must hold two numbers for each body");
      }
      check(c.fxs_world_set_velocities(this.handle, handles, v.putNumbers(velocities, "velocities"), bodies.length));
    });
  }

  addJoint(joint: t.JointDef): t.Joint {
    return ask(
      8,
      (out) => c.fxs_world_add_joint(this.handle, putRecord(forms.jointDefForm, joint), out),
      v.getU64,
    ) as t.Joint;
  }

  removeJoint(joint: t.Joint): void {
    this.apply({ do: "remove_joint", joint });
  }

  /** What `definition` leaves out goes back to its default, so start from `exact.jointDefinition`. */
  replaceJoint(joint: t.Joint, definition: t.JointDef): void {
    this.apply({ do: "set_joint", joint, value: definition });
  }

  addParticleSystem(system: t.ParticleSystemDef): t.ParticleSystem {
    const add = (out: number) =>
      c.fxs_world_add_particle_system(this.handle, putRecord(forms.particleSystemDefForm, system), out);
    return ask(8, add, v.getHandle<t.ParticleSystem>);
  }

  addParticle(system: t.ParticleSystem, particle: t.ParticleDef): t.Particle {
    const handle = v.toHandle(system, "system");
    const add = (out: number) =>
      c.fxs_world_add_particle(this.handle, handle, putRecord(forms.particleDefForm, particle), out);
    return ask(8, add, v.getHandle<t.Particle>);
  }

  /** Steers a character's body for the coming step, and updates its ground. Call it once before each step. */
  driveCharacter(character: t.Character, input: t.CharacterInput): void {
    updateCharacter(character, (at) =>
      c.fxs_world_drive_character(this.handle, at, putRecord(forms.characterInputForm, input)),
    );
  }

  /** Brings a character's ground up to date, as after a step. */
  findGround(character: t.Character): void {
    updateCharacter(character, (at) => c.fxs_world_find_ground(this.handle, at));
  }

  /** Sets the velocities of a 3D character's body for the coming step. Call it once before each step. */
  driveCharacter3d(character: t.Character3D, input: t.CharacterInput3D): void {
    updateCharacter3D(character, (at) =>
      c.fxs_world_drive_character_3d(this.handle, at, putRecord(forms.characterInput3Form, input)),
    );
  }

  /** Brings a 3D character's `ground`, `groundNormal` and `crushedBy` up to date, as after a step. */
  findGround3d(character: t.Character3D): void {
    updateCharacter3D(character, (at) => c.fxs_world_find_ground_3d(this.handle, at));
  }

  get bodyCount(): number {
    return ask(4, (out) => c.fxs_world_bodies(this.handle, 0, 0, out), v.getU32);
  }

  /** In the order of creation. */
  bodies(): t.Body[] {
    return v.askList(8, (...list) => c.fxs_world_bodies(this.handle, ...list), v.getBody);
  }

  /** The bodies that the last step moved or turned. */
  movedBodies(): t.Body[] {
    return v.askList(8, (...list) => c.fxs_world_moved_bodies(this.handle, ...list), v.getBody);
  }

  /** In the order of creation. */
  joints(): t.Joint[] {
    return v.askList(8, (...list) => c.fxs_world_joints(this.handle, ...list), v.getU64) as t.Joint[];
  }

  /** Ordered by index. */
  particleSystems(): t.ParticleSystem[] {
    return v.askList(8, (...list) => c.fxs_world_particle_systems(this.handle, ...list), v.getHandle<t.ParticleSystem>);
  }

  /** The particles whose centers are within `radius` of `center`, ordered by index. */
  particlesNear(system: t.ParticleSystem, center: t.Vec2Like, radius: t.Scalar): t.Particle[] {
    const call: v.ListCall = (...list) => {
      const query = [v.toHandle(system, "system"), v.putVec2(center, "center"), v.toFixed(radius, "radius")] as const;
      return c.fxs_particle_system_near(this.handle, ...query, ...list);
    };
    return v.askList(8, call, v.getHandle<t.Particle>);
  }

  contains(body: t.Body): boolean {
    return ask(1, (out) => c.fxs_body_exists(this.handle, v.toHandle(body, "body"), out), v.getBool);
  }

  containsJoint(joint: t.Joint): boolean {
    return ask(1, (out) => c.fxs_joint_exists(this.handle, v.toHandle(joint, "joint"), out), v.getBool);
  }

  containsParticleSystem(system: t.ParticleSystem): boolean {
    return ask(1, (out) => c.fxs_particle_system_exists(this.handle, v.toHandle(system, "system"), out), v.getBool);
  }

  containsParticle(system: t.ParticleSystem, particle: t.ParticleLike): boolean {
    const handles = [v.toHandle(system, "system"), v.toNumbered(particle, "particle")] as const;
    return ask(1, (out) => c.fxs_particle_exists(this.handle, ...handles, out), v.getBool);
  }

  name(body: t.Body): string {
    return ask(4, (out) => c.fxs_body_name(this.handle, v.toHandle(body, "body"), out, 0), v.getText);
  }

  findByName(name: string): t.Body | undefined {
    return ask(8, (out) => c.fxs_world_find_by_name(this.handle, v.putText(name, "name"), out), v.getOptional<t.Body>);
  }

  findByKey(key: bigint | number): t.Body | undefined {
    return ask(8, (out) => c.fxs_world_find_by_key(this.handle, v.toBits64(key, "key"), out), v.getOptional<t.Body>);
  }

  /** The inverse of `bodyIndex`. */
  findByIndex(index: number): t.Body | undefined {
    const find = (out: number) => c.fxs_world_find_by_index(this.handle, v.toInteger(index, "index"), out);
    return ask(8, find, v.getOptional<t.Body>);
  }

  findJoint(name: string): t.Joint | undefined {
    return ask(8, (out) => c.fxs_world_find_joint(this.handle, v.putText(name, "name"), out), v.getOptional<t.Joint>);
  }

  findParticleSystem(name: string): t.ParticleSystem | undefined {
    const find = (out: number) => c.fxs_world_find_particle_system(this.handle, v.putText(name, "name"), out);
    return ask(8, find, v.getOptional<t.ParticleSystem>);
  }

  /**
   * The x, y and angle of each of `bodies`, or else of all bodies in the order of creation. They go into `out` if it is
   * given, and a `BigInt64Array` gets the exact values. The result is a copy, which no later call changes.
   */
  transforms(bodies?: t.Bodies): Float32Array<ArrayBuffer>;
  transforms<Out extends Float32Array | Float64Array | BigInt64Array>(bodies: t.Bodies | undefined, out: Out): Out;
  transforms(bodies?: t.Bodies, out?: Float32Array | Float64Array | BigInt64Array): ArrayBufferView {
    return scoped(() => {
      const [handles, count] =
        bodies === undefined
          ? v.fetchList(8, (...list) => c.fxs_world_bodies(this.handle, ...list))
          : [v.putBodies(bodies), bodies.length];
      const target = out ?? new Float32Array(3 * count);
      copyTransforms(this.handle, handles, count, target);
      return target;
    });
  }

  draw(options: DrawOptions = {}): Drawing {
    return drawWorld(this.handle, options);
  }

  /** The whole state as bytes, with a checksum. They are the same on every platform. */
  saveSnapshot(): Uint8Array<ArrayBuffer> {
    return v.askBytes((bytes, size) => c.fxs_world_save_snapshot(this.handle, bytes, size));
  }

  loadSnapshot(bytes: t.Bytes): void {
    scoped(() => check(c.fxs_world_load_snapshot(this.handle, ...v.putBytes(bytes, "bytes"))));
  }

  /** The first hashed value in which the other world differs from this one. */
  firstDifference(other: World): t.Difference | undefined {
    const size = layouts.difference.sizeof;
    const compare = (out: number) => c.fxs_world_first_difference(this.handle, handleOf(other, "world"), out, size);
    return ask(size, compare, readDifference);
  }
}

function copyTransforms(world: bigint, bodies: number, count: number, out: unknown): void {
  if (!(out instanceof Float32Array || out instanceof Float64Array || out instanceof BigInt64Array)) {
    refuse("out", "a Float32Array, a Float64Array or a BigInt64Array", out);
  }
  const length = 3 * count;
  if (out.length < length) throw new FixstepError("invalid_value", `out: needs room for ${length} numbers`);
  const address = reserve(length * out.BYTES_PER_ELEMENT);
  const fill = out instanceof Float32Array ? c.fxs_world_float_transforms : c.fxs_world_transforms;
  check(fill(world, bodies, count, address));
  if (out instanceof Float32Array) out.set(new Float32Array(heap.buffer, address, length));
  else if (out instanceof BigInt64Array) out.set(new BigInt64Array(heap.buffer, address, length));
  else for (let place = 0; place < length; ++place) out[place] = v.getNumber(address + 8 * place);
}
