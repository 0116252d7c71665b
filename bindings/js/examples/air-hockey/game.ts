import { type Command, field, loadState, type LockstepGame, saveState, type TickInputs, vec2, World } from "fixstep";

/** Change it with the rules, so that an old page cannot join a new server. */
export const gameVersion = 1;
export const goalsToWin = 5;

// In meters, from the middle of the table.
export const table = { x: 1, y: 0.55, goal: 0.2 };
export const radius = { puck: 0.04, mallet: 0.07 };
const faceOff = { puck: [0, 0], mallet0: [-0.7, 0], mallet1: [0.7, 0] } as const;

export function createWorld(): World {
  const world = new World({ tickRate: 60, defaults: { restitution: 0.9, friction: 0 } });
  const { x, y, goal } = table;
  const end = (side: number) =>
    [
      [x, -y],
      [x, -goal],
      [x + 0.2, -goal],
      [x + 0.2, goal],
      [x, goal],
      [x, y],
    ].map(([x, y]) => ({ x: side * x, y: side * y }));
  world.add({ type: "static", shape: { type: "chain", points: [...end(1), ...end(-1)], loop: true } });
  world.add({ name: "puck", mass: 1, linearDamping: 0.3, maxSpeed: 4, shape: { type: "circle", radius: radius.puck } });
  for (const name of ["mallet0", "mallet1"] as const) {
    world.add({
      name,
      position: faceOff[name],
      mass: 10,
      maxSpeed: 4,
      shape: { type: "circle", radius: radius.mallet },
    });
  }
  return world;
}

/** A player's input is the point that they aim at, in millimeters. */
export function encodeAim(x: number, y: number): DataView {
  const bytes = new DataView(new ArrayBuffer(4));
  bytes.setInt16(0, clamp(x, -2, 2) * 1000);
  bytes.setInt16(2, clamp(y, -2, 2) * 1000);
  return bytes;
}

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** Any bytes may come, so this keeps the point in the seat's own half. */
function decodeAim(bytes: Uint8Array, seat: number): [number, number] | undefined {
  if (bytes.length !== 4) return undefined;
  const numbers = new DataView(bytes.buffer, bytes.byteOffset);
  const [x, y] = [table.x - radius.mallet, table.y - radius.mallet];
  const [left, right] = seat === 0 ? [-x, -radius.mallet] : [radius.mallet, x];
  return [clamp(numbers.getInt16(0) / 1000, left, right), clamp(numbers.getInt16(2) / 1000, -y, y)];
}

const layout = field.record({ goals: field.list(field.int) });

export class AirHockey implements LockstepGame {
  state = { goals: [0, 0] };

  get winner(): number | undefined {
    return [0, 1].find((seat) => this.state.goals[seat] >= goalsToWin);
  }

  beforeStep(world: World, inputs: TickInputs): void {
    inputs.players.forEach(({ bytes }, seat) => {
      const mallet = world.findByName(`mallet${seat}`)!;
      const { position } = world.exact.state(mallet);
      const aim = decodeAim(bytes, seat) ?? position;
      world.setVelocity(mallet, vec2.mul(vec2.sub(aim, position), 20));
    });
  }

  reactToStep(world: World): Command[] {
    const { x } = world.state(world.findByName("puck")!).position;
    if (Math.abs(x) < table.x + radius.puck) return [];
    this.state.goals[x > 0 ? 0 : 1] += 1;
    return Object.entries(faceOff).flatMap(([name, position]): Command[] => {
      const body = world.findByName(name)!;
      return [
        { do: "teleport", body, position },
        { do: "set_velocity", body, value: [0, 0] },
      ];
    });
  }

  save(): Uint8Array {
    return saveState(layout, this.state);
  }

  load(bytes: Uint8Array): void {
    this.state = loadState(layout, bytes);
  }
}
