// Builds embed.js, and what it loads on demand, beside a site's affinescript.wasm.
import { readFileSync } from "node:fs";
import { build, transformSync } from "esbuild";
import { readKeywords } from "./token-table.mjs";

export const EMBED_CONSTANTS = {
  EMBED_STYLES: JSON.stringify(
    transformSync(readFileSync("web/embed/style.css", "utf8"), { loader: "css", minify: true }).code,
  ),
  RESERVED_WORDS: JSON.stringify(readKeywords("KEYWORD")),
  CONTEXTUAL_WORDS: JSON.stringify(readKeywords("CONTEXTUAL")),
};

/**
 * These are classic scripts with no imports, so that a copy in a blob works too.
 * @type {import("esbuild").BuildOptions}
 */
export const WORKER_OPTIONS = {
  bundle: true,
  minify: true,
  target: "es2022",
  format: "iife",
  define: { "import.meta.url": "location.href" },
};

/**
 * Each `import()` becomes one whole file. Splitting would move what they share out of embed.js, into files that every
 * page would have to wait for.
 * @type {import("esbuild").Plugin}
 */
const wholeFilesOnDemand = {
  name: "whole-files-on-demand",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\// }, ({ kind, path }) =>
      kind === "dynamic-import" ? { path: path.replace("./", "./embed-"), external: true } : null,
    );
  },
};

/** @param {string} outdir */
export function buildEmbed(outdir) {
  return Promise.all([
    build({
      entryPoints: {
        embed: "web/embed/index.ts",
        "embed-editor": "web/embed/editor.ts",
        "embed-runner": "web/embed/runner.ts",
      },
      outdir,
      bundle: true,
      minify: true,
      target: "es2022",
      format: "esm",
      define: EMBED_CONSTANTS,
      plugins: [wholeFilesOnDemand],
      metafile: true,
    }),
    build({
      ...WORKER_OPTIONS,
      entryPoints: {
        "embed-compiler.worker": "web/embed/compiler.worker.ts",
        "isolated.worker": "web/isolated.worker.ts",
      },
      outdir,
      metafile: true,
    }),
  ]);
}
