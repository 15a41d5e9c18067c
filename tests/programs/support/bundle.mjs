// Puts several programs through the native `wasm-opt -O3` at once. Most of a small module is the run time and the
// library, which a bundle holds only once: each program is a module of it, and the first line of input chooses one.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "./compilers.mjs";
import { execute } from "./execute.mjs";
import { folderWith } from "./native.mjs";

const WASM_OPT = process.env.WASM_OPT ?? "wasm-opt";
// With all its features, binaryen would write instructions that Node 20 lacks.
const FEATURES = ["nontrapping-float-to-int", "bulk-memory", "tail-call", "multivalue", "reference-types", "simd"];
const folder = folderWith({});

function optimised(wasm) {
  const output = join(folder, "optimised.wasm");
  const flags = ["-O3", "--no-validation", ...FEATURES.map((name) => `--enable-${name}`)];
  execFileSync(WASM_OPT, [...flags, "-", "-o", output], { input: wasm, env: { ...process.env, BINARYEN_CORES: "1" } });
  return readFileSync(output);
}

const moduleName = (index) => `program${index}`;

// A program's text only grows at its end, so each panic keeps its line and column.
function filesOfBundle(programs) {
  const files = {};
  for (const [index, { source, modules }] of programs.entries()) {
    Object.assign(files, modules, { [`${moduleName(index)}.affine`]: `${source}\npub fn start() = main();\n` });
  }
  const imports = programs.map((_, index) => `use ${moduleName(index)};\n`).join("");
  const arms = programs.map((_, index) => `"${index}" => ${moduleName(index)}::start(),\n`).join("");
  const main = `fn main() {\nmatch read_line().unwrap() {\n${arms}_ => unreachable,\n}\n}\n`;
  return { ...files, "main.affine": imports + main };
}

/** For each program, a function that runs it on an input. Two programs' modules of one name must be the same. */
export function optimisedTogether(programs) {
  const wasm = optimised(build(filesOfBundle(programs)));
  return programs.map((_, index) => async (stdin) => {
    const result = await execute(wasm, `${index}\n${stdin}`);
    return { ...result, stderr: result.stderr.replace(`panic at ${moduleName(index)}.`, "panic at main.") };
  });
}
