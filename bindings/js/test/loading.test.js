import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { init, World } from "fixstep";

const bytes = readFileSync(new URL(import.meta.resolve("fixstep/fixstep.wasm")));

/** Gives the hash of an empty world in a new thread, which loads the engine from the source that the code makes. */
async function hashInWorker(source, workerData) {
  const code = `
    import { parentPort, workerData } from "node:worker_threads";
    import { init, World } from "${import.meta.resolve("fixstep")}";
    await init(${source});
    parentPort.postMessage(new World().hash());`;
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(code)}`), { workerData });
  return (await once(worker, "message"))[0];
}

test("nothing works before init, and a failed init can be tried again", async () => {
  assert.throws(() => new World(), { code: "invalid_state", message: /await init\(\)/ });
  await assert.rejects(init(new URL("missing.wasm", import.meta.url)), { code: "io", message: /missing\.wasm/ });
  await assert.rejects(init(new Response("", { status: 404 })), { code: "io", message: /status 404/ });
  await assert.rejects(init(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)), { code: "io", message: /another program/ });
  await init(bytes);
  const world = new World();
  await init();
  assert.equal(world.tick, 0);
});

test("workers load it from any source", async () => {
  await init();
  const hash = new World().hash();
  assert.equal(await hashInWorker(""), hash);
  assert.equal(await hashInWorker("workerData", import.meta.resolve("fixstep/fixstep.wasm")), hash);
  assert.equal(await hashInWorker("workerData", await WebAssembly.compile(bytes)), hash);
  assert.equal(await hashInWorker("Promise.resolve(new Response(workerData))", bytes), hash);
});
