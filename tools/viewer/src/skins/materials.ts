/** Wood, cloth and light, made from arithmetic so that the site needs no images. */

import type { Pen } from "../drawing/pen";
import { fullTurn, scaled, type Point } from "../geometry";

const tileSize = 256;

/** A number from 0 to 1 that looks random but is always the same. */
export function noise(seed: number): number {
  const wave = Math.sin(seed * 12.9898) * 43758.5453;
  return wave - Math.floor(wave);
}

/** A tile that lightens where `shade` is positive and darkens where it is negative, to lay over any color. */
function tile(shade: (x: number, y: number) => number): () => HTMLCanvasElement {
  let made: HTMLCanvasElement | undefined;
  return () => {
    if (made) return made;
    const image = new ImageData(tileSize, tileSize);
    for (let i = 0; i < tileSize * tileSize; ++i) {
      const value = shade(i % tileSize, Math.floor(i / tileSize));
      image.data.fill(value > 0 ? 255 : 0, 4 * i, 4 * i + 3);
      image.data[4 * i + 3] = 255 * Math.abs(value);
    }
    made = Object.assign(document.createElement("canvas"), { width: tileSize, height: tileSize });
    made.getContext("2d")!.putImageData(image, 0, 0);
    return made;
  };
}

const clothTile = tile((x, y) => 0.07 * (noise(x + tileSize * y) - 0.6));

const woodTile = tile((x, y) => {
  const [along, across] = [(fullTurn * x) / tileSize, (fullTurn * y) / tileSize];
  const row = y + 3 * Math.sin(along + 2 * Math.sin(across)) + 1.2 * Math.sin(2 * along + 3 * across);
  const fiber = (width: number): number => {
    const [whole, part] = [Math.floor(row / width), (row / width + tileSize) % 1];
    const of = (number: number): number => noise(width + ((number + tileSize) % (tileSize / width)));
    return of(whole) * (1 - part) + of(whole + 1) * part - 0.8;
  };
  return 0.17 * fiber(1) + 0.12 * fiber(4) + 0.1 * fiber(16);
});

function pattern(pen: Pen, source: HTMLCanvasElement, size: Point, degrees: number): CanvasPattern {
  const made = pen.context.createPattern(source, "repeat")!;
  made.setTransform(new DOMMatrix().rotate(degrees).scale(size.x / tileSize, size.y / tileSize));
  return made;
}

/** `size` is the width of the tile in the world's units. */
export const cloth = (pen: Pen, size: number): CanvasPattern => pattern(pen, clothTile(), { x: size, y: size }, 0);

export const grain = (pen: Pen, size: number, degrees = 0): CanvasPattern =>
  pattern(pen, woodTile(), { x: 4 * size, y: size }, degrees);

/** The light comes from the upper left of the screen. */
const towardLight: Point = { x: -0.36, y: 0.44 };

export function drawRoundShadow(pen: Pen, place: Point, radius: number): void {
  const center = scaled(towardLight, -0.65 * radius);
  const shade = pen.upright(place).radial(
    1.3 * radius,
    [
      [0.55, "#0008"],
      [1, "#0000"],
    ],
    center,
  );
  pen.circle(1.3 * radius, center).fill(shade);
}

/** Makes the disc at `place` look like a polished ball. */
export function drawGloss(pen: Pen, place: Point, radius: number): void {
  const spot = scaled(towardLight, radius);
  pen.upright(place).circle(radius);
  pen.fill(
    pen.radial(
      radius,
      [
        [0, "#fff3"],
        [0.5, "#0000"],
        [0.85, "#0003"],
        [1, "#0008"],
      ],
      undefined,
      spot,
    ),
  );
  pen.fill(
    pen.radial(
      0.3 * radius,
      [
        [0.2, "#fffd"],
        [1, "#fff0"],
      ],
      scaled(spot, 1.15),
    ),
  );
}
