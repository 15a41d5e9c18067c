// Bundles the library into one module, and puts the compiler and the explanations of its errors beside it.
//
//   build.mjs COMPILER.wasm FOLDER
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const [compiler, folder] = process.argv.slice(2);
if (!compiler || !folder) throw new Error("usage: build.mjs COMPILER.wasm FOLDER");

rmSync(folder, { recursive: true, force: true });
await build({ entryPoints: ["web/index.ts"], outdir: folder, bundle: true, format: "esm", target: "es2022" });
copyFileSync(compiler, join(folder, "affinescript.wasm"));
copyFileSync("docs/errors.md", join(folder, "errors.md"));
