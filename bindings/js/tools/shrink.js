// shrink.js WASM_OPT INPUT OUTPUT optimizes a module, and orders its functions so that it compresses well.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const [wasmOpt, input, output] = process.argv.slice(2);

function optimize(file, ...lastPasses) {
  const features = ["simd", "exception-handling", "bulk-memory", "sign-ext", "nontrapping-float-to-int"];
  const options = [...features.map((name) => `--enable-${name}`), "--low-memory-unused", "--zero-filled-memory"];
  // Long functions compress badly, so only short ones are inlined.
  const passes = ["--one-caller-inline-max-function-size", "20", "-Oz", "--strip-debug", "--strip-producers"];
  execFileSync(wasmOpt, [file, ...options, ...passes, ...lastPasses, "-o", output], { stdio: "inherit" });
}

/** The code of each function, as text with a character for each byte. */
function bodiesOf(bytes) {
  const codeSection = 10;
  let at = 8;
  const number = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      value |= (bytes[at] & 127) << shift;
      if (bytes[at++] < 128) return value;
    }
  };
  const take = (size) => bytes.toString("latin1", at, (at += size));
  while (number() !== codeSection) take(number());
  number();
  return Array.from({ length: number() }, () => take(number()));
}

/** For each function, the groups of functions with which it shares some short, rare run of bytes. */
function kinOf(bodies) {
  const [runLength, largestGroup] = [6, 60];
  const groups = new Map();
  const groupsOf = bodies.map((body, index) => {
    const runs = new Set();
    for (let at = runLength; at <= body.length; ++at) runs.add(body.slice(at - runLength, at));
    return [...runs].map((run) => {
      if (!groups.has(run)) groups.set(run, []);
      groups.get(run).push(index);
      return groups.get(run);
    });
  });
  return groupsOf.map((own) => own.filter((group) => group.length > 1 && group.length < largestGroup));
}

/** gzip sees only 32 KB back, so each function is followed by the one that is most like the last few. */
function orderByLikeness(bodies, kept) {
  const memoryBytes = 6000;
  const kin = kinOf(bodies);
  const likeness = new Float64Array(bodies.length);
  const density = (index) => likeness[index] / (bodies[index].length + 20);
  const left = [...bodies.keys()];
  const order = [];
  while (left.length > 0) {
    let best = 0;
    for (let place = 1; order.length >= kept && place < left.length; ++place) {
      if (density(left[place]) > density(left[best])) best = place;
    }
    const [next] = left.splice(best, 1);
    order.push(next);
    const fade = Math.exp(-bodies[next].length / memoryBytes);
    for (const index of left) likeness[index] *= fade;
    for (const group of kin[next]) for (const index of group) likeness[index] += 1 / group.length;
  }
  return order;
}

/** A section that names each function by its place in the order. */
function nameSection(order, importCount) {
  const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
  const sized = (bytes) => [...number(bytes.length), ...bytes];
  const text = (name) => sized([...Buffer.from(name)]);
  const names = [];
  order.forEach((index, place) => (names[index] = [...number(importCount + index), ...text(`f${1e6 + place}`)]));
  return Uint8Array.from([0, ...sized([...text("name"), 1, ...sized([...number(names.length), ...names.flat()])])]);
}

// This puts the most called functions first, where they stay, as their numbers take one byte.
optimize(input, "--reorder-functions");
const bytes = readFileSync(output);
const importCount = WebAssembly.Module.imports(new WebAssembly.Module(bytes)).length;
const order = orderByLikeness(bodiesOf(bytes), 128 - importCount);
writeFileSync(output, Buffer.concat([bytes, nameSection(order, importCount)]));
optimize(output, "--reorder-functions-by-name");
