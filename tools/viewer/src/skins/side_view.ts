/** The evening landscape behind the demos that are seen from the side. */

import type { Pen } from "../drawing/pen";
import { range } from "../games/game";
import type { Point } from "../geometry";
import { noise } from "./materials";

/** Fills the whole canvas. The horizon is at the world's y = 0. */
export function drawLandscape(pen: Pen, sun: Point): void {
  const { camera } = pen;
  const min = camera.toWorld({ x: 0, y: camera.height });
  const max = camera.toWorld({ x: camera.width, y: 0 });
  const sky = pen.at().linear({ x: 0, y: 19 }, { x: 0, y: 0 }, [
    [0, "#111827"],
    [0.45, "#2a3352"],
    [0.8, "#6b5470"],
    [1, "#c9836b"],
  ]);
  pen
    .box({ min, max })
    .fill(sky)
    .fill(
      pen.radial(
        9,
        [
          [0, "#ffc98a55"],
          [1, "#ffc98a00"],
        ],
        sun,
      ),
    );
  pen.circle(1.3, sun).fill("#ffdca8");
  for (const i of range(140)) {
    const star = { x: 60 * noise(i + 1) - 30, y: 10 + 22 * noise(i + 500) };
    pen.circle((0.4 + 0.6 * noise(i + 900)) * pen.pixel, star).fill("#ffffff70");
  }
  ["#524a6b", "#383a58", "#262b43"].forEach((color, layer) => {
    const ridge = range(161).map((i) => {
      const x = min.x + ((max.x - min.x) * i) / 160;
      const wave = Math.sin(0.21 * x + 2.1 * layer) + 0.45 * Math.sin(0.53 * x + 4 * layer);
      return { x, y: 3.6 - 1.3 * layer + 0.75 * wave };
    });
    const bottom = Math.min(min.y, -1);
    pen.polygon([...ridge, { x: max.x, y: bottom }, { x: min.x, y: bottom }]).fill(color);
  });
  pen.box({ min, max }).fill(
    pen.linear({ x: 0, y: 0.5 }, { x: 0, y: -3.5 }, [
      [0, "#0e111400"],
      [1, "#0e1114"],
    ]),
  );
}
