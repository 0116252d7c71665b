// Steps the benchmark's scenes in Fixstep and in Rapier, by turns. docs/performance.md describes the method.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { engines } from "./engines.js";
import { readModel } from "./model.js";
import { Judge } from "./quality.js";

const usage = "usage: node bindings/js/bench/main.js [--repeats N] [--json] [SCENE...], such as gas-500";
const standardScenes = ["crowd-1000", "crowd-10000", "gas-1000", "gas-10000", "pile-2000"];
const ticksPerTurn = 15;

function makeModel(name) {
  const folder = mkdtempSync(join(tmpdir(), "fixstep-bench-"));
  try {
    const maker = fileURLToPath(new URL("../../../tools/bench/make_scenes.py", import.meta.url));
    execFileSync("python3", [maker, folder, name], { stdio: "inherit" });
    return readModel(readFileSync(join(folder, `${name}.json`), "utf8"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function turnsOf({ orders }) {
  const count = Math.ceil(orders.length / ticksPerTurn);
  return Array.from({ length: count }, (_, turn) => orders.slice(turn * ticksPerTurn, (turn + 1) * ticksPerTurn));
}

/** This run is not timed. It also lets the JavaScript engine optimize the code. */
function judge(engine, model) {
  const run = engine.start(model);
  const judged = new Judge(model, run.motions());
  for (const turn of turnsOf(model)) {
    turn.forEach(run.play);
    judged.sample(run.motions());
  }
  const verdict = judged.verdict(run.motions());
  run.dispose();
  return verdict;
}

function cpuMilliseconds(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** For each engine, the mean tick, where each turn counts with its best time. */
function time(model, repeats) {
  const turns = turnsOf(model);
  const best = engines.map(() => turns.map(() => Infinity));
  for (let repeat = 0; repeat < repeats; ++repeat) {
    const runs = engines.map((engine) => engine.start(model));
    turns.forEach((turn, n) => {
      runs.forEach((run, engine) => {
        const taken = cpuMilliseconds(() => turn.forEach(run.play));
        best[engine][n] = Math.min(best[engine][n], taken);
      });
    });
    for (const run of runs) run.dispose();
  }
  return best.map((times) => times.reduce((sum, each) => sum + each) / model.orders.length);
}

function measure(scene, repeats) {
  const model = makeModel(scene);
  const qualities = engines.map((engine) => judge(engine, model));
  const ticks = time(model, repeats);
  return engines.map(({ name }, n) => ({
    scene,
    engine: name,
    tick: ticks[n],
    ratio: ticks[n] / ticks[0],
    ...qualities[n],
  }));
}

function printRow({ scene, engine, tick, ratio, meanOverlap, maxOverlap, energyDrift, escapes }) {
  const figures = [meanOverlap, maxOverlap, energyDrift].map((value) => value?.toPrecision(2) ?? "");
  console.log(`| ${[scene, engine, tick.toPrecision(3), ratio.toFixed(2), ...figures, escapes].join(" | ")} |`);
}

const options = { repeats: { type: "string", default: "3" }, json: { type: "boolean" }, help: { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (values.help || !/^[1-9]\d*$/.test(values.repeats)) {
  console.error(usage);
  process.exit(values.help ? 0 : 2);
}

const module = readFileSync(new URL(import.meta.resolve("fixstep/fixstep.wasm")));
const size = { bytes: module.length, gzipped: gzipSync(module, { level: 9 }).length };
const scenes = positionals.length > 0 ? positionals : standardScenes;
if (values.json) {
  console.log(JSON.stringify({ size, rows: scenes.flatMap((scene) => measure(scene, Number(values.repeats))) }));
} else {
  console.log(`Node ${process.version}. fixstep.wasm has ${size.bytes} bytes, and ${size.gzipped} gzipped.\n`);
  console.log("| Scene | Engine | Tick, ms | Ratio | Mean overlap | Max overlap | Energy drift | Escapes |");
  console.log("|---|---|---|---|---|---|---|---|");
  for (const scene of scenes) measure(scene, Number(values.repeats)).forEach(printRow);
}
