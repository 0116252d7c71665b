import type { Pose } from "fixstep";
import { radius, table } from "./game.js";

export const canvas = document.querySelector("canvas")!;
const pen = canvas.getContext("2d")!;
const pixelsPerMeter = 400;

/** Where a pointer is on the table. */
export function tablePoint({ offsetX, offsetY }: PointerEvent): [number, number] {
  const scale = canvas.width / canvas.clientWidth / pixelsPerMeter;
  return [(offsetX - canvas.clientWidth / 2) * scale, (canvas.clientHeight / 2 - offsetY) * scale];
}

export function draw(poseOf: (name: string) => Pose): void {
  pen.reset();
  pen.setTransform(pixelsPerMeter, 0, 0, -pixelsPerMeter, canvas.width / 2, canvas.height / 2);
  const box = (color: string, x: number, y: number) => {
    pen.fillStyle = color;
    pen.fillRect(-x, -y, 2 * x, 2 * y);
  };
  const disc = (color: string, { x, y }: Pose, size: number) => {
    pen.fillStyle = color;
    pen.beginPath();
    pen.arc(x, y, size, 0, 2 * Math.PI);
    pen.fill();
  };
  box("#8d99ae", table.x + 0.1, table.goal);
  box("#edf2f4", table.x, table.y);
  box("#8d99ae", 0.003, table.y);
  disc("#d62828", poseOf("mallet0"), radius.mallet);
  disc("#1d6fd6", poseOf("mallet1"), radius.mallet);
  disc("#111111", poseOf("puck"), radius.puck);
}
