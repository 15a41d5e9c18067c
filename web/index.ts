// The library, for Node and for browsers: compile AffineScript to WebAssembly, and run the result.

export type { Imports } from "./bridge.js";
export { MissingImports } from "./bridge.js";
export type { CanvasEvent, CanvasOptions } from "./canvas.js";
export { watchCanvas } from "./canvas-events.js";
export type { RunTimeCheck } from "./checks.js";
export type {
  BuildOptions,
  BuildResult,
  CheckResult,
  ChecksResult,
  Compiler,
  EmitOptions,
  EmitResult,
  FormsResult,
  OwnershipResult,
  Sources,
  Stage,
} from "./compiler.js";
export type { Diagnostic, Label, Span } from "./diagnostic.js";
export type { Explanation, Passage } from "./explain.js";
export { explain, readExplanations, readPassages } from "./explain.js";
export type { FormBuild, FormEvent, Forms } from "./forms.js";
export type { FragmentContext, FragmentResult } from "./fragment.js";
export { CompilerCrash } from "./instance.js";
export type * from "./language/answers.js";
export type { Workspace } from "./language/project.js";
export { LanguageService, workspaceOf } from "./language/service.js";
export type { Check, Lesson } from "./lesson.js";
export { buildOptionsFor, findFault } from "./lesson.js";
export type { LimitedOptions as RunOptions } from "./limits.js";
export { run } from "./limits.js";
export type { LoadOptions } from "./load.js";
export { loadCompiler } from "./load.js";
export type { LimitedResult as RunResult } from "./output-limit.js";
export type { OwnershipEvent, VariableFacts } from "./ownership.js";
export { ProgramEnded } from "./program.js";
export type { Output, ProgramInstance, TestOptions, TestResult } from "./run.js";
export { instantiate, runTests } from "./run.js";
export type { SharedProgram } from "./share.js";
export { BadLink, decodeShare, encodeShare } from "./share.js";
export type { Frame, SourceMap } from "./source-map.js";
export type { TraceEvent } from "./trace.js";
export type { Stream } from "./wasi.js";
