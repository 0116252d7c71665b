import assert from "node:assert/strict";
import { test } from "node:test";
import { SyncTest, World } from "fixstep";
import { heap } from "../dist/engine.js";
import "./support.js";

test("a game that keeps throwing does not make the module's memory grow", () => {
  const game = {
    beforeStep() {
      throw new RangeError("again");
    },
  };
  const syncTest = new SyncTest(new World(), game);
  const before = heap.length;
  for (let i = 0; i < 10_000; ++i) assert.throws(() => syncTest.step([]), RangeError);
  assert.ok(before > 0);
  assert.equal(heap.length, before);
});
