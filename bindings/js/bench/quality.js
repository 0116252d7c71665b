// Judges both engines alike from their positions and velocities, as tools/bench/quality.cpp judges the native ones.

// Depths below this are the rounding of shapes that exactly touch.
const touching = 1e-6;

function place(body, { position, angle }) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const { radius } = body.outline;
  const core = body.outline.core.map(([x, y]) => [position.x + x * cos - y * sin, position.y + x * sin + y * cos]);
  const [left, right] = span(core, [1, 0], radius);
  const [bottom, top] = span(core, [0, 1], radius);
  return { core, radius, left, right, bottom, top, dynamic: body.type === "dynamic" };
}

function span(core, [x, y], margin = 0) {
  const along = core.map((point) => point[0] * x + point[1] * y);
  return [Math.min(...along) - margin, Math.max(...along) + margin];
}

const edgesOf = (core) => core.map((from, n) => [from, core[(n + 1) % core.length]]);

/** The widest gap between two cores, across or along an edge of the first. */
function widestGap(a, b) {
  if (a.length === 1) return -Infinity;
  const gaps = edgesOf(a).flatMap(([from, to]) => {
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    const [x, y] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
    const gapAlong = (axis) => Math.max(span(b, axis)[0] - span(a, axis)[1], span(a, axis)[0] - span(b, axis)[1]);
    return [gapAlong([x, y]), gapAlong([-y, x])];
  });
  return Math.max(...gaps);
}

function edgeToCorner(a, b) {
  const distances = edgesOf(a).flatMap(([from, to]) => {
    const [ex, ey] = [to[0] - from[0], to[1] - from[1]];
    return b.map((corner) => {
      const [x, y] = [corner[0] - from[0], corner[1] - from[1]];
      const share = Math.min(Math.max((x * ex + y * ey) / (ex * ex + ey * ey) || 0, 0), 1);
      return Math.hypot(x - share * ex, y - share * ey);
    });
  });
  return Math.min(...distances);
}

export function overlapDepth(a, b) {
  const gap = Math.max(widestGap(a.core, b.core), widestGap(b.core, a.core));
  const crossing = gap < 0 && gap > -Infinity;
  return a.radius + b.radius - (crossing ? gap : Math.min(edgeToCorner(a.core, b.core), edgeToCorner(b.core, a.core)));
}

export class Judge {
  #model;
  #arena;
  #startEnergy;
  #overlaps = 0;
  #summedDepth = 0;
  #maxOverlap = 0;

  constructor(model, motions) {
    this.#model = model;
    const shapes = model.bodies.map((body, n) => place(body, motions[n]));
    const extreme = (side, pick) => shapes.map((shape) => shape[side]).reduce((a, b) => pick(a, b));
    this.#arena = {
      left: extreme("left", Math.min),
      right: extreme("right", Math.max),
      bottom: extreme("bottom", Math.min),
      top: extreme("top", Math.max),
    };
    this.#startEnergy = this.#energy(motions);
  }

  sample(motions) {
    const shapes = this.#model.bodies.map((body, n) => place(body, motions[n])).sort((a, b) => a.left - b.left);
    shapes.forEach((a, first) => {
      for (let n = first + 1; n < shapes.length && shapes[n].left < a.right; ++n) {
        const b = shapes[n];
        if (b.bottom > a.top || a.bottom > b.top || !(a.dynamic || b.dynamic)) continue;
        const depth = overlapDepth(a, b);
        if (depth <= touching) continue;
        ++this.#overlaps;
        this.#summedDepth += depth;
        this.#maxOverlap = Math.max(this.#maxOverlap, depth);
      }
    });
  }

  verdict(motions) {
    const { left, right, bottom, top } = this.#arena;
    const inside = ({ position: { x, y } }) => x >= left && x <= right && y >= bottom && y <= top;
    return {
      meanOverlap: this.#summedDepth / Math.max(this.#overlaps, 1),
      maxOverlap: this.#maxOverlap,
      energyDrift: this.#model.steered ? undefined : this.#energy(motions) / this.#startEnergy - 1,
      escapes: motions.filter((motion) => !inside(motion)).length,
    };
  }

  /** Potential energy counts from the arena's bottom left corner. */
  #energy(motions) {
    const [gx, gy] = this.#model.gravity;
    return this.#model.bodies.reduce((sum, body, n) => {
      if (body.type !== "dynamic") return sum;
      const { position, velocity, angularVelocity } = motions[n];
      const kinetic = (velocity.x ** 2 + velocity.y ** 2 + body.outline.inertia * angularVelocity ** 2) / 2;
      const potential = gx * (this.#arena.left - position.x) + gy * (this.#arena.bottom - position.y);
      return sum + body.mass * (kinetic + potential);
    }, 0);
  }
}
