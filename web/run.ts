import { type Environment, Exit, type Stream, WasiHost } from "./wasi.js";

export interface RunOptions {
  /** All of standard input. After it, the program meets the end of its input. */
  stdin?: string | Uint8Array;
  /** The arguments that follow the program's name. */
  args?: string[];
  /** Takes the output as it is written. The result's `stdout` and `stderr` then stay empty, so nothing piles up. */
  onOutput?: (stream: Stream, text: string) => void;
}

export interface RunResult {
  stdout: string;
  stderr: string;
  /** 0, or what the program gave to `exit`, or 101 after a panic or a stack overflow, or 2 for a library. */
  exitCode: number;
}

const PROGRAM_NAME = "main.wasm";
const PANIC_STATUS = 101;
const LIBRARY_STATUS = 2;

// No standard names this error. V8 and JavaScriptCore speak of the call stack, and SpiderMonkey of recursion.
function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && /call stack size|too much recursion/.test(error.message);
}

// Turns the ways in which a program can end into an exit code. Any other error is the caller's, and travels on.
function exitCodeOf(error: unknown, environment: Environment): number {
  if (error instanceof Exit) return error.code;
  if (isStackOverflow(error)) {
    environment.write("stderr", "stack overflow: the calls are nested too deeply\n");
  } else if (error instanceof WebAssembly.RuntimeError) {
    environment.write("stderr", `the program stopped on a WebAssembly trap: ${error.message}\n`);
  } else {
    throw error;
  }
  return PANIC_STATUS;
}

async function execute(module: WebAssembly.Module, environment: Environment): Promise<number> {
  if (!WebAssembly.Module.exports(module).some(({ name }) => name === "_start")) {
    environment.write("stderr", "nothing to run: with no `main` and no top-level statements, this is a library\n");
    return LIBRARY_STATUS;
  }
  const host: WasiHost = new WasiHost(environment, () => exports.memory as WebAssembly.Memory);
  const { exports } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: host.imports });
  try {
    (exports._start as () => void)();
    return 0;
  } catch (error) {
    return exitCodeOf(error, environment);
  } finally {
    host.flush();
  }
}

/** Runs a compiled program to its end on the calling thread. To be able to stop it, call this in a worker. */
export async function run(wasm: BufferSource, options: RunOptions = {}): Promise<RunResult> {
  if (!wasm) throw new TypeError("There is no module to run: a program with errors compiles to null.");
  const { stdin = "", args = [], onOutput } = options;
  const output = { stdout: "", stderr: "" };
  const collect = (stream: Stream, text: string) => {
    output[stream] += text;
  };
  const exitCode = await execute(await WebAssembly.compile(wasm), {
    stdin: typeof stdin === "string" ? new TextEncoder().encode(stdin) : stdin,
    args: [PROGRAM_NAME, ...args],
    write: onOutput ?? collect,
  });
  return { ...output, exitCode };
}
