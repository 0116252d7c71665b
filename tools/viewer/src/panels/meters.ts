/** The plots and the stage profile. */

import { boxAround, type Point } from "../geometry";
import type { Frame } from "../protocol";
import { element, make, rebuild, setRows, setText, styled } from "./dom";

const short = (value: number): string => String(Number(value.toPrecision(4)));

/** Each line goes into the path of the same place in the figure, whose drawing is 100 by 100. */
function showPlot(id: string, lines: Point[][], { tick, firstTick, lastTick }: Frame): void {
  const figure = element(id);
  const { min, max } = boxAround([{ x: 0, y: 0 }, ...lines.flat().filter(({ y }) => !isNaN(y))]);
  const across = (at: number): string => ((100 * (at - firstTick)) / Math.max(1, lastTick - firstTick)).toFixed(2);
  const up = (value: number): string => (97 - (94 * (value - min.y)) / (max.y - min.y || 1)).toFixed(2);
  const paths = figure.querySelectorAll("path");
  const values = figure.querySelectorAll("output");
  lines.forEach((line, i) => {
    const steps = line.map(({ x, y }, n) =>
      isNaN(y) ? "" : `${isNaN(line[n - 1]?.y) ? "M" : "L"}${across(x)} ${up(y)}`,
    );
    paths[i].setAttribute("d", steps.join(""));
    const now = line.filter(({ x }) => x <= tick).at(-1)?.y ?? NaN;
    setText(values[i], isNaN(now) ? "" : short(now));
  });
  paths[lines.length].setAttribute("d", `M${across(tick)} 0V100`);
  setText(figure.querySelector(".range")!, `${short(min.y)} to ${short(max.y)}`);
}

export function showPlots(frame: Frame): void {
  const { speed = [], kinetic = [], total = [] } = frame.plots ?? {};
  if (!element<HTMLDetailsElement>("plots").open) return;
  element("speed-plot").hidden = !frame.inspection;
  element("no-speed").hidden = frame.inspection !== undefined;
  showPlot("speed-plot", [speed], frame);
  showPlot("energy-plot", [total, kinetic], frame);
}

export function showProfile({ profile }: Frame): void {
  const { steps = 0, stages = [], counts = [] } = profile ?? {};
  const total = stages.reduce((sum, [, time]) => sum + time, 0);
  const note = `${total.toFixed(1)} µs a step: the mean of ${steps}.`;
  setText(element("profile-note"), steps === 0 ? "Play, and each step is timed." : note);
  rebuild(element("stages"), stages, () =>
    stages.flatMap(([name, time]) => {
      const bar = styled(make("dd", time.toFixed(1)), "bar");
      bar.style.setProperty("--share", `${(100 * time) / (total || 1)}%`);
      return [make("dt", name), bar];
    }),
  );
  setRows(element("work"), counts);
}
