// Bundles the library and the npm bin, and puts beside them what they load.
//
//   build.mjs FOLDER MODULE.wasm...
import { copyFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { WORKER_OPTIONS } from "./build/embed.mjs";
import { writeNotices } from "./build/notices.mjs";

const [folder, ...modules] = process.argv.slice(2);
if (!folder) throw new Error("usage: build.mjs FOLDER MODULE.wasm...");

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
for (const file of [...modules, "docs/errors.md"]) copyFileSync(file, join(folder, basename(file)));
writeNotices(folder, bundles);
