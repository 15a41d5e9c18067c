// Builds the static site. Every address in it is relative, so it works under any prefix.
//
//   build.mjs FOLDER MODULE.wasm...
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { readKeywords } from "../web/build/token-table.mjs";
import { readExamples, readLessons } from "../web/catalogue.mjs";
import { FOR_TREE_SITTER } from "./bundling.mjs";

/** @returns {import("./examples.js").Example[]} */
function readGallery() {
  return readExamples().map(({ id, title, summary, category, source, stdin }) => ({
    category,
    summary,
    program: { id, title, files: { "main.affine": source }, stdin, args: "" },
  }));
}

const [folder, ...wasmFiles] = process.argv.slice(2);
if (!folder) throw new Error("usage: build.mjs FOLDER MODULE.wasm...");

const gallery = readGallery();
const constants = {
  FIRST_EXAMPLE: gallery[0]?.program,
  RESERVED_WORDS: readKeywords("KEYWORD"),
  CONTEXTUAL_WORDS: readKeywords("CONTEXTUAL"),
  HIGHLIGHTS_QUERY: readFileSync("compiler/grammar/queries/highlights.scm", "utf8"),
  FOLDS_QUERY: readFileSync("compiler/grammar/queries/folds.scm", "utf8"),
};

/** @type {import("esbuild").BuildOptions} */
const common = { entryNames: "[name]", outdir: folder, bundle: true, minify: true, target: "es2022" };

/** @type {import("esbuild").BuildOptions} */
const modules = {
  ...common,
  format: "esm",
  splitting: true,
  define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
  ...FOR_TREE_SITTER,
};

const runWorkers = ["program", "relay", "binaryen"].map((name) => `playground/workers/${name}.worker.ts`);

rmSync(folder, { recursive: true, force: true });
await Promise.all([
  build({ ...modules, entryPoints: ["playground/main.ts"] }),
  build({ ...modules, entryPoints: ["playground/workers/compiler.worker.ts"] }),
  // These start afresh for each job, which a second file to fetch would delay.
  build({ ...modules, splitting: false, entryPoints: runWorkers }),
  build({ ...common, entryPoints: ["playground/appearance.ts", "playground/styles/style.css"] }),
]);

writeFileSync(join(folder, "examples.json"), JSON.stringify(gallery));
writeFileSync(join(folder, "tour.json"), JSON.stringify(readLessons()));
for (const [name, source] of Object.entries({
  ...Object.fromEntries(wasmFiles.map((file) => [basename(file), file])),
  "web-tree-sitter.wasm": "node_modules/web-tree-sitter/web-tree-sitter.wasm",
  "binaryen.js": "node_modules/binaryen/index.js",
  "errors.md": "docs/errors.md",
  "icon.svg": "playground/icon.svg",
  // Make takes this one for the whole site, so it comes last.
  "index.html": "playground/index.html",
})) {
  copyFileSync(source, join(folder, name));
}
