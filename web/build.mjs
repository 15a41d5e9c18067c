// Bundles the library and the npm bin, and puts beside them what they load.
//
//   build.mjs COMPILER.wasm COMMAND-LINE.wasm FOLDER
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { WORKER_OPTIONS } from "./build/embed.mjs";
import { writeNotices } from "./build/notices.mjs";

const [compiler, commandLine, folder] = process.argv.slice(2);
if (!compiler || !commandLine || !folder) throw new Error("usage: build.mjs COMPILER.wasm COMMAND-LINE.wasm FOLDER");

/** @satisfies {import("esbuild").BuildOptions} */
const common = { entryNames: "[name]", outdir: folder, bundle: true, format: "esm", target: "es2022", metafile: true };

rmSync(folder, { recursive: true, force: true });
const bundles = await Promise.all([
  build({ ...common, entryPoints: ["web/index.ts"] }),
  build({ ...common, ...WORKER_OPTIONS, entryPoints: ["web/isolated.worker.ts"] }),
  build({
    ...common,
    entryPoints: ["web/bin.ts", "web/commands/example.worker.ts"],
    platform: "node",
    // The protocol's libraries are CommonJS, and load Node's modules with `require`.
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  }),
]);
copyFileSync(compiler, join(folder, "affinescript.wasm"));
copyFileSync(commandLine, join(folder, "command-line.wasm"));
copyFileSync("docs/errors.md", join(folder, "errors.md"));
writeNotices(folder, bundles);
