// embed.js MODULE OUTPUT writes a WebAssembly module as the JavaScript that an embedded.d.ts declares.
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const [input, output] = process.argv.slice(2);

// Base 64 hides a module's repeats from a web server's compression, so the module is compressed first.
const text = gzipSync(readFileSync(input), { level: 9 }).toString("base64");
writeFileSync(output, `export const embeddedModule = "${text}";\n`);
