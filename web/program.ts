// One instance of a compiled program, with its streams and its host functions, and the ways in which it can end.
import { Bridge, type Imports, type Supervisor } from "./bridge.js";
import { CanvasHost, type CanvasOptions } from "./canvas.js";
import { InputNeeded, type InputSource, type Journal, jspi } from "./input.js";
import { callStack, type Frame, type SourceMap, withDeepStacks } from "./source-map.js";
import { type TraceEvent, traceReader } from "./trace.js";
import { type Channel, Exit, type Stream, WasiHost } from "./wasi.js";

export interface RunOptions {
  /** Standard input. After it, the program meets the end of its input, unless there is an `onInput`. */
  stdin?: string | Uint8Array;
  /** For `run`: asked whenever the program has read all of its input and wants more. Null ends the input. */
  onInput?: InputSource;
  /** The arguments that follow the program's name. */
  args?: string[];
  /** Takes the output as it is written. The result's `stdout` and `stderr` then stay empty, so nothing piles up. */
  onOutput?: (stream: Stream, text: string) => void;
  /** Takes the events of a program that was built with `trace`, as they happen. */
  onTrace?: (event: TraceEvent) => void;
  /** A function for each `extern fn` that the program calls. */
  imports?: Imports;
  /** Makes a missing import an error only once it is called. */
  defersImports?: boolean;
  /** Where the `canvas` module draws. Without it, a program ends with a message and status 2 when it first draws. */
  canvas?: CanvasOptions;
  /** What `compile` gave with this module. A run that panics or overflows its stack then has a `stack`. */
  sourceMap?: SourceMap;
}

export interface Output {
  stdout: string;
  stderr: string;
}

const PROGRAM_NAME = "main.wasm";
export const PANIC_STATUS = 101;
const NO_CANVAS_STATUS = 2;
// So much of the end of standard error is kept to explain a panic.
const LAST_WORDS_LENGTH = 4096;

/** The program panicked, ran out of stack or called `exit`. */
export class ProgramEnded extends Error {
  override name = "ProgramEnded";
  readonly exitCode: number;

  constructor(exitCode: number, lastWords: string) {
    super((exitCode === PANIC_STATUS && lastWords.trimEnd()) || `the program exited with status ${exitCode}`);
    this.exitCode = exitCode;
  }
}

// No standard names this error. V8 and JavaScriptCore speak of the call stack, and SpiderMonkey of recursion.
function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && /call stack size|too much recursion/.test(error.message);
}

/** Gives a place for the output, which stays empty if the caller takes the output as it comes. */
export function collectOutput({ onOutput }: RunOptions): { output: Output; write(stream: Stream, text: string): void } {
  const output = { stdout: "", stderr: "" };
  return { output, write: onOutput ?? ((stream, text) => (output[stream] += text)) };
}

export function compileModule(wasm: BufferSource): Promise<WebAssembly.Module> {
  if (!wasm) throw new TypeError("There is no module to run: a program with errors compiles to null.");
  return WebAssembly.compile(wasm);
}

export class Program implements Supervisor {
  readonly output: Output;
  stack: Frame[] | undefined;
  readonly bridge: Bridge;
  canvas: CanvasHost;
  readonly #module: WebAssembly.Module;
  readonly #options: RunOptions;
  readonly #wasi: WasiHost;
  readonly #deliver: (stream: Stream, text: string) => void;
  readonly #journal: Journal | null;
  #exports: WebAssembly.Exports = {};
  #lastWords = "";
  #exitCode: number | null = null;
  // Whatever ends a call early may leave the memory half updated, so the program is never entered again.
  #ending: { error: unknown } | null = null;

  constructor(module: WebAssembly.Module, options: RunOptions, journal: Journal | null = null) {
    const { stdin = "", args = [], onTrace } = options;
    const readTrace = onTrace && traceReader(onTrace);
    const environment = {
      stdin: typeof stdin === "string" ? new TextEncoder().encode(stdin) : stdin,
      args: [PROGRAM_NAME, ...args],
      write: (channel: Channel, text: string) => {
        if (journal?.isReplaying) return;
        if (channel === "trace") readTrace?.(text);
        else this.write(channel, text);
      },
      now: (isRealTime: boolean) => this.callHost(() => (isRealTime ? Date.now() : performance.now())),
    };
    ({ output: this.output, write: this.#deliver } = collectOutput(options));
    this.#module = module;
    this.#options = options;
    this.#journal = journal;
    this.#wasi = new WasiHost(environment, () => this.#exports.memory as WebAssembly.Memory);
    this.bridge = new Bridge(module, this, () => this.#exports);
    this.canvas = new CanvasHost(options.canvas, (message) => {
      this.write("stderr", `${message}\n`);
      throw new Exit(NO_CANVAS_STATUS);
    });
  }

  /** A new instance that replays this one. It paints nothing twice, so it goes on with the same canvas. */
  successor(): Program {
    const next = new Program(this.#module, this.#options, this.#journal);
    next.canvas = this.canvas;
    return next;
  }

  get isReplaying(): boolean {
    return this.#journal?.isReplaying ?? false;
  }

  async link(): Promise<void> {
    const env = this.bridge.environment(this.#options.imports ?? {}, this.canvas.imports, this.#options.defersImports);
    const imports = { wasi_snapshot_preview1: { ...this.#wasi.imports, fd_read: this.#reader() }, env };
    this.#exports = (await WebAssembly.instantiate(this.#module, imports)).exports;
  }

  /** Runs `_start` or a test. Gives null if it returns, and otherwise the exit code. */
  async runEntry(name: string): Promise<number | null> {
    const entry = this.#exports[name] as () => void;
    try {
      const start = jspi && this.#options.onInput ? jspi.promising(entry) : entry;
      await (this.#options.sourceMap ? withDeepStacks<unknown>(start) : start());
    } catch (error) {
      if (error instanceof InputNeeded) throw error;
      this.#ending ??= { error: this.#explain(error) };
    }
    this.#wasi.flush();
    if (this.#exitCode === null) this.throwIfEnded();
    return this.#exitCode;
  }

  callHost<T>(call: () => T): T {
    return this.#journal ? this.#journal.once(call) : call();
  }

  enter<T>(action: () => T): T {
    this.throwIfEnded();
    this.#lastWords = "";
    try {
      return this.#options.sourceMap ? withDeepStacks(action) : action();
    } catch (error) {
      this.#ending ??= { error: this.#explain(error) };
      throw this.#ending.error;
    }
  }

  throwIfEnded(): void {
    if (this.#ending) throw this.#ending.error;
  }

  panic(site: string, message: string): never {
    this.write("stderr", `panic at ${site}: ${message}\n`);
    throw new Exit(PANIC_STATUS);
  }

  write(stream: Stream, text: string): void {
    if (stream === "stderr") this.#lastWords = (this.#lastWords + text).slice(-LAST_WORDS_LENGTH);
    this.#deliver(stream, text);
  }

  #reader(): WebAssembly.ImportValue {
    const wasi = this.#wasi;
    const journal = this.#journal;
    const { onInput } = this.#options;
    const read = wasi.imports.fd_read as (...operands: number[]) => number;
    if (jspi && onInput) {
      return new jspi.Suspending(async (...operands) => {
        if (wasi.needsInput) wasi.supplyInput(await onInput());
        return read(...operands);
      });
    }
    return (...operands: number[]) => {
      if (journal && wasi.needsInput) wasi.supplyInput(journal.nextInput());
      return read(...operands);
    };
  }

  // Any error but the ways in which a program can end is the caller's, and travels on.
  #explain(error: unknown): unknown {
    if (isStackOverflow(error)) {
      this.write("stderr", "stack overflow: the calls are nested too deeply\n");
    } else if (error instanceof WebAssembly.RuntimeError) {
      this.write("stderr", `the program stopped on a WebAssembly trap: ${error.message}\n`);
    } else if (!(error instanceof Exit)) {
      return error;
    }
    this.#exitCode = error instanceof Exit ? error.code : PANIC_STATUS;
    const { sourceMap } = this.#options;
    if (sourceMap && this.#exitCode === PANIC_STATUS) this.stack = callStack(sourceMap, error as Error);
    return new ProgramEnded(this.#exitCode, this.#lastWords);
  }
}
