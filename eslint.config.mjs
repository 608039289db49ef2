import { readFileSync, readdirSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const PAGE_DIRECTORY = "lock-cdi/src/main/resources/dev/latchkey/admin";
const TOP_LEVEL_DECLARATION = /^(?:const|let|class|(?:async )?function) (\w+)/gm;

const resolvePath = (path) => new URL(path, import.meta.url);

const scriptPaths = readdirSync(resolvePath(PAGE_DIRECTORY))
  .filter((name) => name.endsWith(".js"))
  .map((name) => `${PAGE_DIRECTORY}/${name}`);

/** The page's files are classic scripts, so each sees the top-level declarations of the others. */
function findSharedGlobals(scriptPath) {
  return Object.fromEntries(
    scriptPaths
      .filter((path) => path !== scriptPath)
      .flatMap((path) => [
        ...readFileSync(resolvePath(path), "utf8").matchAll(TOP_LEVEL_DECLARATION),
      ])
      .map(([, name]) => [name, "readonly"]),
  );
}

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  ...scriptPaths.map((scriptPath) => ({
    files: [scriptPath],
    languageOptions: {
      sourceType: "script",
      globals: { ...globals.browser, ...findSharedGlobals(scriptPath) },
    },
    rules: {
      // A top-level declaration may be used only by another script.
      "no-unused-vars": ["error", { vars: "local" }],
      strict: ["error", "global"],
    },
  })),
  { files: ["eslint.config.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
];
