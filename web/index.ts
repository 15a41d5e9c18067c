// The library, for Node and for browsers: compile AffineScript to WebAssembly, and run the result.
export type { BuildOptions, BuildResult, CheckResult, Compiler, EmitResult, Sources, Stage } from "./compiler.js";
export type { Diagnostic, Label, Span } from "./diagnostic.js";
export { CompilerCrash } from "./instance.js";
export { loadCompiler } from "./load.js";
export type { RunOptions, RunResult } from "./run.js";
export { run } from "./run.js";
export type { Stream } from "./wasi.js";
