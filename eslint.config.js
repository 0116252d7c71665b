import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

// The viewer's folders and top-level modules, lowest first. Each may import only from those before it, so no cycle can
// form between them.
const viewerLayers = "geometry protocol tasks games drawing skins space demos sim playback panels stage main".split(
  " ",
);

/** A module that is missing from the list can neither be imported nor import another. */
function viewerLayer(files, parent, allowed) {
  const regex = `^${parent}(?!(${allowed.join("|")})(/|$)|.*[.]json)`;
  const message = "It is not below this module in viewerLayers (eslint.config.js).";
  return {
    files: [`tools/viewer/src/${files}.ts`],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] },
  };
}

const viewerRules = (name, allowed) => [
  viewerLayer(name, "[.]/", allowed),
  viewerLayer(`${name}/*`, "[.][.]/", allowed),
];

export default defineConfig(
  globalIgnores(["build*/", "**/dist/", ".deps/", ".cache/"]),
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    // Each TypeScript file is checked with the nearest tsconfig.json.
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  viewerRules("*", []),
  viewerLayers.map((name, index) => viewerRules(name, viewerLayers.slice(0, index))),
);
