// Puts the repository's license and notices in the package, and refuses to pack one that is not built.
import { copyFileSync, existsSync } from "node:fs";

for (const file of ["dist/index.js", "dist/embedded.js", "dist/import/embedded.js", "dist/fixstep.wasm"]) {
  if (!existsSync(file)) throw new Error(`${file} is missing: run scripts/build-wasm first`);
}
for (const file of ["LICENSE", "NOTICE.md"]) copyFileSync(`../../${file}`, file);
