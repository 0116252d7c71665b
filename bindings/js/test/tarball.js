import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, temporaryFolder } from "./support.js";

/** Makes a new project that has installed the packed package, as a user's has. `run` runs a program in it. */
export function projectWithTarball(context) {
  const project = temporaryFolder(context);
  const run = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8", stdio: "pipe" });
  run("npm", "pack", join(root, "bindings/js"));
  const [tarball] = readdirSync(project);
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  run("npm", "install", "--offline", "--no-audit", `./${tarball}`);
  return { project, run };
}
