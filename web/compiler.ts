// The compiler as the library offers it: sources in, and results with their diagnostics out.
import type { RunTimeCheck } from "./checks.js";
import type { Diagnostic, Span } from "./diagnostic.js";
import { type FormBuild, readFormBuild } from "./forms.js";
import {
  EXPRESSION_FILE,
  type FragmentContext,
  type FragmentResult,
  filesOfFragment,
  VARIABLES_FILE,
} from "./fragment.js";
import { type Instance, Restarter, ROOT_FILE, type Target } from "./instance.js";
import type { Modules } from "./link.js";
import type { VariableFacts } from "./ownership.js";
import { linksOfLines, type SourceMap } from "./source-map.js";

/** The text of `main.affine`, or several files by name with `main.affine` among them. */
export type Sources = string | Record<string, string | Uint8Array>;

const STAGES = ["tokens", "ast", "types", "ir", "wat", "formatted", "html", "latex", "terminal"] as const;
export type Stage = (typeof STAGES)[number];

export interface BuildOptions {
  /** Verify the IR after each pass, and make the program fail if it ends without having freed all it allocated. */
  debug?: boolean;
  /** Build the `@test` functions of `main.affine` in place of the program, for `runTests`. */
  tests?: boolean;
  /** Make the program report each effect operation to the `onTrace` of its run. */
  trace?: boolean;
  /** Keep the run-time checks that were proved needless. */
  keepChecks?: boolean;
  /** Turn the optimiser off. */
  unoptimised?: boolean;
  /** Also give a `sourceMap`, from which `run` makes the call stack of a panic. The module stays the same. */
  sourceMap?: boolean;
}

export interface EmitOptions extends BuildOptions {
  /** Also give `links`. */
  links?: boolean;
}

export interface CheckResult {
  diagnostics: Diagnostic[];
}

export interface BuildResult extends CheckResult {
  /** Null if there is an error. */
  wasm: Uint8Array<ArrayBuffer> | null;
  sourceMap?: SourceMap;
}

export interface EmitResult extends CheckResult {
  /** Null if there is an error in that stage or an earlier one. */
  text: string | null;
  /** For each line of the text, the source that it comes from. */
  links?: (Span | null)[];
}

export interface FormsResult extends CheckResult {
  /** Null if there is an error. */
  build: FormBuild | null;
}

export interface OwnershipResult extends CheckResult {
  variables: VariableFacts[];
}

export interface ChecksResult extends CheckResult {
  checks: RunTimeCheck[];
}

function filesOf(sources: Sources): Record<string, string | Uint8Array> {
  if (typeof sources === "string") return { [ROOT_FILE]: sources };
  if (!Object.hasOwn(sources ?? {}, ROOT_FILE)) {
    throw new TypeError(`Expected source text, or an object of files that has "${ROOT_FILE}".`);
  }
  for (const [name, content] of Object.entries(sources)) {
    if (name.includes("\0")) throw new TypeError("A file's name cannot hold a NUL character.");
    if (typeof content !== "string" && !(content instanceof Uint8Array)) {
      throw new TypeError(`The file "${name}" must be a string or a Uint8Array.`);
    }
  }
  return sources;
}

const NO_FRAGMENT: Omit<FragmentResult, "diagnostics"> = { type: null, effects: null };

function askAboutFragment(instance: Instance, question: string, files: Record<string, string | Uint8Array>) {
  instance.setFiles(files);
  return { ...NO_FRAGMENT, ...instance.ask<object | null>(question, ROOT_FILE, VARIABLES_FILE, EXPRESSION_FILE) };
}

const sourceMapOf = (instance: Instance): SourceMap => instance.ask("source_map");

/** Mistakes in a program come back as diagnostics. A failure of the compiler itself throws CompilerCrash. */
export class Compiler {
  readonly #modules: Modules;
  readonly #restarter: Restarter;

  constructor(modules: Modules) {
    this.#modules = modules;
    this.#restarter = new Restarter(modules);
    // Starting now spares the first compilation the wait.
    this.#restarter.use(() => {});
  }

  /** The compiler's own code, from which a language service makes an instance for itself. */
  get modules(): Modules {
    return this.#modules;
  }

  /** Builds a WASI command, or a library if the program has nothing to run. */
  compile(sources: Sources, options?: BuildOptions): BuildResult {
    return this.#build<Omit<BuildResult, "diagnostics">>(
      sources,
      "wasm",
      options,
      { wasm: null },
      (instance, isBuilt) => ({
        wasm: isBuilt ? instance.outputBytes() : null,
        ...(isBuilt && options?.sourceMap && { sourceMap: sourceMapOf(instance) }),
      }),
    );
  }

  /** Finds the errors and warnings, without building. */
  check(sources: Sources): CheckResult {
    return this.#build(sources, "diagnostics", undefined, {}, () => ({}));
  }

  /** Finds the type and the effects of an expression, which statements may precede, without building. */
  checkFragment(expression: string, { variables = {}, sources = "" }: FragmentContext = {}): FragmentResult {
    const files = { ...filesOf(sources), ...filesOfFragment(expression, variables) };
    return this.#withDiagnostics((instance) => askAboutFragment(instance, "check_fragment", files), NO_FRAGMENT);
  }

  /** Also builds the expression, as the last function of a build with forms. Its result is the value as text. */
  compileFragment(expression: string, sources: Sources = ""): FragmentResult & FormsResult {
    const files = { ...filesOf(sources), ...filesOfFragment(expression, {}) };
    return this.#withDiagnostics(
      (instance) => {
        const found = askAboutFragment(instance, "build_fragment", files);
        return { ...found, build: found.type ? readFormBuild(instance.outputBytes()) : null };
      },
      { ...NO_FRAGMENT, build: null },
    );
  }

  /** Describes each `pub fn` of `main.affine`, and builds a command that calls one with the answers to a form. */
  compileForms(sources: Sources): FormsResult {
    return this.#build<Omit<FormsResult, "diagnostics">>(
      sources,
      "forms",
      undefined,
      { build: null },
      (instance, isBuilt) => ({
        build: isBuilt ? readFormBuild(instance.outputBytes()) : null,
      }),
    );
  }

  /** Prints the program as one stage of the compiler sees it, or as a listing. */
  emit(stage: Stage, sources: Sources, { links = false, ...options }: EmitOptions = {}): EmitResult {
    if (!STAGES.includes(stage)) throw new TypeError(`Cannot emit "${stage}": choose from ${STAGES.join(", ")}.`);
    const failure: Omit<EmitResult, "diagnostics"> = { text: null, ...(links && { links: [] }) };
    return this.#build(sources, stage, { ...options, sourceMap: links }, failure, (instance, isBuilt) => {
      const text = isBuilt ? instance.outputText() : null;
      return { text, ...(links && { links: linksOfLines(sourceMapOf(instance), text ?? "") }) };
    });
  }

  /** Gives the text in the standard layout, as `affinescript fmt` does, or null if it has a syntax error. */
  format(source: string): EmitResult {
    return this.emit("formatted", source);
  }

  /** Checks the program, and tells where each variable of `main.affine` is created, borrowed, moved and dropped. */
  ownership(sources: Sources): OwnershipResult {
    return this.#checkAndAsk<Omit<OwnershipResult, "diagnostics">>(sources, "ownership", { variables: [] });
  }

  /** Checks the program, and tells which run-time checks of `main.affine` were proved needless and which remain. */
  checks(sources: Sources): ChecksResult {
    return this.#checkAndAsk<Omit<ChecksResult, "diagnostics">>(sources, "checks", { checks: [] });
  }

  /** The diagnostics of the last program, as the command line prints them. */
  renderDiagnostics(options?: { colour?: boolean }): string {
    return this.#restarter.use((instance) => instance.diagnostics(options?.colour ? "colouredText" : "text"));
  }

  #checkAndAsk<T>(sources: Sources, question: "ownership" | "checks", failure: T) {
    return this.#build<T>(sources, "diagnostics", undefined, failure, (instance) => instance.ask(question));
  }

  #build<T>(
    sources: Sources,
    target: Target,
    options: BuildOptions | undefined,
    failure: T,
    read: (instance: Instance, isBuilt: boolean) => T,
  ) {
    const files = filesOf(sources);
    return this.#withDiagnostics((instance) => {
      instance.setFiles(files);
      return read(instance, instance.compile(target, options ?? {}));
    }, failure);
  }

  // The result holds `failure` if memory runs out.
  #withDiagnostics<T>(action: (instance: Instance) => T, failure: T): T & CheckResult {
    return this.#restarter.use(
      (instance) => ({ ...action(instance), diagnostics: instance.diagnosticList() }),
      (instance) => ({ ...failure, diagnostics: instance.diagnosticList() }),
    );
  }
}
