import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, temporaryFolder } from "./support.js";

/**
 * Makes a new project that has installed the packed package, as a user's has, and these others from the repository's own.
 * `run` runs a program in it.
 */
export function projectWithTarball(context, others = []) {
  const project = temporaryFolder(context);
  const run = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8", stdio: "pipe" });
  run("npm", "pack", join(root, "bindings/js"));
  for (const name of others) run("npm", "pack", "--ignore-scripts", join(root, "node_modules", name));
  const tarballs = readdirSync(project).map((name) => `./${name}`);
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  run("npm", "install", "--offline", "--no-audit", ...tarballs);
  return { project, run };
}
