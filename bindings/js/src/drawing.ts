import { constants, layouts } from "./generated/abi.js";
import { check, c, heap, reserve, scoped, view } from "./engine.js";
import { getBool, getU32, getU64, refuseKey } from "./values.js";

/** What to draw. By default, all but `disabled` and `grid`. The world's bounds are always drawn. */
export interface DrawOptions {
  shapes?: boolean;
  /** Also the shapes and bodies that are off. */
  disabled?: boolean;
  joints?: boolean;
  contacts?: boolean;
  particles?: boolean;
  grid?: boolean;
}

export const figureFlags = { disabled: 1, asleep: 2, sensor: 4 } as const;

/**
 * A picture of a world as columns, with one entry for each figure. It is a copy, and can be posted between threads.
 *
 * | Kind | Points | And |
 * |---|---|---|
 * | bounds | min, max | |
 * | circle | center | `radius`, `angle` |
 * | capsule | the centers of the caps | `radius` |
 * | polygon, chain | corners; a loop ends with its first again | |
 * | joint | the two anchors | `type` is an index into `jointTypes` |
 * | link | two particles | |
 * | particle | center | `radius`; `type` is that of "static" if it is pinned |
 * | contact | the point, then the normal as a direction out of `body` | |
 * | cell | min, max of a cell of the spatial hash | `type` is the number of parts in it |
 */
export interface Drawing {
  count: number;
  /** An index into `figureKinds`. */
  kind: Uint8Array;
  /** For a shape, its body's type, as an index into `bodyTypes`. */
  type: Uint32Array;
  /** For a shape, a sum of `figureFlags`. */
  flags: Uint8Array;
  /** For a shape or a contact. */
  body: BigUint64Array;
  shape: Uint32Array;
  radius: Float64Array;
  angle: Float64Array;
  /** Point n is `points[2 * n]` and `points[2 * n + 1]`, in the world's coordinates. */
  firstPoint: Uint32Array;
  pointCount: Uint32Array;
  points: Float64Array;
}

function bitsOf(options: DrawOptions): number {
  const { shapes = true, disabled = false, joints = true, contacts = true, particles = true, grid = false } = options;
  const known = { shapes, disabled, joints, contacts, particles, grid };
  for (const key of Object.keys(options)) if (!Object.hasOwn(known, key)) refuseKey(key);
  return (
    (shapes ? constants.DRAW_SHAPES : 0) |
    (disabled ? constants.DRAW_DISABLED : 0) |
    (joints ? constants.DRAW_JOINTS : 0) |
    (contacts ? constants.DRAW_CONTACTS : 0) |
    (particles ? constants.DRAW_PARTICLES : 0) |
    (grid ? constants.DRAW_GRID : 0)
  );
}

function emptyDrawing(count: number): Drawing {
  return {
    count,
    kind: new Uint8Array(count),
    type: new Uint32Array(count),
    flags: new Uint8Array(count),
    body: new BigUint64Array(count),
    shape: new Uint32Array(count),
    radius: new Float64Array(count),
    angle: new Float64Array(count),
    firstPoint: new Uint32Array(count),
    pointCount: new Uint32Array(count),
    points: new Float64Array(0),
  };
}

function readFigure(at: number, out: Drawing, place: number): void {
  const { figure, shapeRef } = layouts;
  const kind = getU32(at + figure.kind);
  const isShape = kind >= constants.FIGURE_CIRCLE && kind <= constants.FIGURE_CHAIN;
  out.kind[place] = kind;
  out.type[place] = getU32(at + figure.type);
  out.flags[place] =
    (isShape && !getBool(at + figure.enabled) ? figureFlags.disabled : 0) |
    (getBool(at + figure.asleep) ? figureFlags.asleep : 0) |
    (getBool(at + figure.sensor) ? figureFlags.sensor : 0);
  out.body[place] = getU64(at + figure.shape + shapeRef.body);
  out.shape[place] = getU32(at + figure.shape + shapeRef.shape);
  out.radius[place] = view.getFloat64(at + figure.radius, true);
  out.angle[place] = view.getFloat64(at + figure.angle, true);
  out.firstPoint[place] = getU32(at + figure.firstPoint);
  out.pointCount[place] = getU32(at + figure.pointCount);
}

/** @internal */
export function drawWorld(world: bigint, options: DrawOptions): Drawing {
  return scoped(() => {
    const [figures, count, points] = [reserve(4), reserve(4), reserve(4)];
    check(c.fxs_world_draw(world, bitsOf(options), layouts.figure.sizeof, figures, count, points));
    const drawing = emptyDrawing(getU32(count));
    let pointCount = 0;
    for (let place = 0; place < drawing.count; ++place) {
      readFigure(getU32(figures) + place * layouts.figure.sizeof, drawing, place);
      pointCount = Math.max(pointCount, drawing.firstPoint[place] + drawing.pointCount[place]);
    }
    drawing.points = new Float64Array(heap.buffer, getU32(points), 2 * pointCount).slice();
    return drawing;
  });
}
