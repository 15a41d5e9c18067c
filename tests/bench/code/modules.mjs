// Builds a kernel in each of the ways that are compared. Each function gives the path of a wasm module.
import { execFileSync } from "node:child_process";
import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { NATIVE_COMPILER } from "../compilers.mjs";
import { pathOf } from "./kernels.mjs";

const FOLDER = pathOf("../../../build/bench");

// Emscripten starts with 16 MB by default, which would hide what a kernel needs. With these it starts with two pages.
const C_MEMORY_FLAGS = ["-sALLOW_MEMORY_GROWTH", "-sINITIAL_MEMORY=128KB", "-sTOTAL_STACK=64KB"];
// Only what our modules may use: with `--all-features`, the result could hold instructions that Node does not have.
const WASM_FEATURES = ["bulk-memory", "multivalue", "nontrapping-float-to-int", "sign-ext", "tail-call"];

const changeTime = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function build(file, command, args) {
  mkdirSync(FOLDER, { recursive: true });
  execFileSync(command, [...args, "-o", file], { stdio: ["ignore", "inherit", "inherit"] });
  return file;
}

// The flags are in this file, so a change to it makes a module stale too.
function buildIfStale(source, command, flags) {
  const file = join(FOLDER, `${source}.wasm`);
  const isFresh = [source, "modules.mjs"].every((input) => changeTime(pathOf(input)) < changeTime(file));
  return isFresh ? file : build(file, command, [pathOf(source), ...flags]);
}

export function buildC(name) {
  return buildIfStale(`${name}.c`, "emcc", ["-O2", "-sSTANDALONE_WASM", ...C_MEMORY_FLAGS]);
}

export function buildAssemblyScript(name) {
  return buildIfStale(`${name}.ts`, pathOf("../node_modules/.bin/asc"), ["-O3"]);
}

export function buildAffineScript(name, compiler = NATIVE_COMPILER) {
  return build(join(FOLDER, `${name}.affine.wasm`), compiler, ["build", pathOf(`${name}.affine`)]);
}

export function buildWithWasmOpt(name, compiler) {
  const args = [buildAffineScript(name, compiler), "-O3", ...WASM_FEATURES.map((feature) => `--enable-${feature}`)];
  return build(join(FOLDER, `${name}.wasm-opt.wasm`), pathOf("../../../node_modules/.bin/wasm-opt"), args);
}
