// What both engines are given: the part of the scene format that the benchmark's scenes use.

function only(object, keys, what) {
  const other = Object.keys(object).find((key) => !keys.includes(key));
  if (other) throw new Error(`the benchmark does not take "${other}" in ${what}`);
  return object;
}

/** A convex core and a radius round it, with the moment of inertia for a mass of 1. */
function outlineOf(shape) {
  if (shape.type === "box") {
    const [x, y] = [shape.width / 2, shape.height / 2];
    const core = [
      [-x, -y],
      [x, -y],
      [x, y],
      [-x, y],
    ];
    return { core, radius: 0, inertia: (x * x + y * y) / 3 };
  }
  const { radius } = shape;
  if (shape.type === "circle") return { core: [[0, 0]], radius, inertia: radius ** 2 / 2 };
  if (shape.type !== "capsule") throw new Error(`the benchmark does not take a ${shape.type}`);
  // A box between two half discs, whose centers of mass lie 4r / 3pi beyond the ends of the core.
  const half = shape.length / 2 - radius;
  const [boxArea, discArea] = [4 * half * radius, Math.PI * radius ** 2];
  const ofBox = (half ** 2 + radius ** 2) / 3;
  const ofDisc = radius ** 2 / 2 + half ** 2 + (8 * half * radius) / (3 * Math.PI);
  const core = [-half, half].map((x) => [x, 0]);
  return { core, radius, inertia: (boxArea * ofBox + discArea * ofDisc) / (boxArea + discArea) };
}

const bodyKeys = ["name", "type", "position", "angle", "velocity", "shape", "mass", "restitution", "friction"];

export function readModel(text) {
  const { world = {}, defaults = {}, bodies, commands = [], run } = JSON.parse(text);
  const {
    gravity = [0, 0],
    sleep = true,
    response,
  } = only(world, ["gravity", "sleep", "response", "substeps"], "world");
  const usual = { type: "dynamic", angle: 0, velocity: [0, 0], mass: 1, restitution: 0, friction: 0 };
  const full = bodies.map((body) => ({
    ...only({ ...usual, ...defaults, ...body }, bodyKeys, "a body"),
    outline: outlineOf(body.shape),
  }));

  const places = new Map(full.map((body, place) => [body.name, place]));
  const orders = Array.from({ length: run.ticks }, () => ({ bodies: [], velocities: [] }));
  for (const command of commands) {
    if (command.do !== "set_velocity") throw new Error(`the benchmark does not take ${command.do}`);
    orders[command.tick].bodies.push(places.get(command.body));
    orders[command.tick].velocities.push(...command.value);
  }
  return { text, gravity, sleep, pushing: response === "push", bodies: full, orders, steered: commands.length > 0 };
}
