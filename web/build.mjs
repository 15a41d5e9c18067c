// Bundles the library and the npm bin, and puts the compiler and the explanations of its errors beside them.
//
//   build.mjs COMPILER.wasm FOLDER
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const [compiler, folder] = process.argv.slice(2);
if (!compiler || !folder) throw new Error("usage: build.mjs COMPILER.wasm FOLDER");

rmSync(folder, { recursive: true, force: true });
await build({ entryPoints: ["web/index.ts"], outdir: folder, bundle: true, format: "esm", target: "es2022" });
await build({
  entryPoints: ["web/bin.ts"],
  outdir: folder,
  bundle: true,
  format: "esm",
  platform: "node",
  target: "es2022",
  // The protocol's libraries are CommonJS, and load Node's modules with `require`.
  banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
});
copyFileSync(compiler, join(folder, "affinescript.wasm"));
copyFileSync("docs/errors.md", join(folder, "errors.md"));
