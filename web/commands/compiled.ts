// The commands that are written in C, in compiler/cli/. This is the other side of wasm-build/command_line.c.
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { isatty } from "node:tty";
import { CompilerCrash } from "../instance.js";
import { openUnnamedFile, replaceFile, saveFile } from "./files.js";
import { reasonOf, write } from "./streams.js";

type Pointer = number;

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): Pointer;
  command_line(words: Pointer, coloursErrors: boolean, explanations: Pointer): number;
}

const POINTER_SIZE = 4;
const STANDARD_INPUT = "-";

/** Thrown through the C frames by `host_run`, which returns only if it fails. */
class HandOver {
  /** What compiler/cli/run.cjs takes as its arguments. */
  readonly words: string[];

  constructor(words: string[]) {
    this.words = words;
  }
}

function readUpTo(path: string, space: Uint8Array): number {
  const descriptor = path === STANDARD_INPUT ? 0 : openSync(path, "r");
  try {
    for (let length = 0; ; ) {
      const count = readSync(descriptor, space, length, space.length - length, null);
      if (count === 0) return length;
      length += count;
    }
  } finally {
    if (path !== STANDARD_INPUT) closeSync(descriptor);
  }
}

class CommandLine {
  readonly #exports: Exports;
  readonly #write: typeof write;

  constructor(writeStream = write) {
    this.#write = writeStream;
    const module = new WebAssembly.Module(readFileSync(new URL("./command-line.wasm", import.meta.url)));
    this.#exports = new WebAssembly.Instance(module, { host: this.#host() }).exports as unknown as Exports;
    this.#exports._initialize();
  }

  run(words: string[]): number {
    const list = this.#exports.malloc((words.length + 1) * POINTER_SIZE);
    for (const [index, word] of words.entries()) this.#store(list + index * POINTER_SIZE, this.#copyString(word));
    this.#store(list + words.length * POINTER_SIZE, 0);
    const explanations = this.#copyString(readFileSync(new URL("./errors.md", import.meta.url), "utf8"));
    return this.#exports.command_line(list, isatty(2) && !process.env.NO_COLOR, explanations);
  }

  #host(): WebAssembly.ModuleImports {
    return {
      host_write: (stream: 1 | 2, bytes: Pointer, length: number) => this.#write(stream, this.#view(bytes, length)),
      host_exit: (status: number) => process.exit(status),
      host_read: (path: Pointer, space: Pointer, size: number, length: Pointer) =>
        this.#attempt(() => this.#store(length, readUpTo(this.#string(path), this.#view(space, size)))),
      host_save: (path: Pointer, bytes: Pointer, length: number) =>
        this.#attempt(() => saveFile(this.#string(path), this.#view(bytes, length))),
      host_replace: (path: Pointer, bytes: Pointer, length: number) =>
        this.#attempt(() => replaceFile(this.#string(path), this.#view(bytes, length))),
      host_run: (bytes: Pointer, length: number, isTests: number, name: Pointer, words: Pointer) =>
        this.#attempt(() => {
          const descriptor = String(openUnnamedFile(this.#view(bytes, length)));
          throw new HandOver([isTests ? "test" : "run", descriptor, this.#string(name), ...this.#strings(words)]);
        }),
    };
  }

  // Gives C a null pointer, or the reason for a failure.
  #attempt(action: () => void): Pointer {
    try {
      action();
      return 0;
    } catch (error) {
      if (error instanceof HandOver) throw error;
      return this.#copyString(reasonOf(error));
    }
  }

  #view(start: Pointer, length?: number): Buffer {
    return Buffer.from(this.#exports.memory.buffer, start >>> 0, length);
  }

  #store(address: Pointer, value: number): void {
    this.#view(address).writeUInt32LE(value >>> 0);
  }

  #string(start: Pointer): string {
    const bytes = this.#view(start);
    return bytes.toString("utf8", 0, bytes.indexOf(0));
  }

  #strings(list: Pointer): string[] {
    const strings = [];
    for (let next = list; this.#view(next).readUInt32LE() !== 0; next += POINTER_SIZE) {
      strings.push(this.#string(this.#view(next).readUInt32LE()));
    }
    return strings;
  }

  #copyString(text: string): Pointer {
    const bytes = Buffer.from(`${text}\0`);
    const start = this.#exports.malloc(bytes.length);
    bytes.copy(this.#view(start));
    return start;
  }
}

// The native command line starts Node on this script. Here Node is running already.
async function runModule({ words }: HandOver): Promise<void> {
  process.argv = [process.execPath, ...words];
  // Node 20 warns that its WASI is experimental.
  process.removeAllListeners("warning");
  await import("../../compiler/cli/run.cjs");
}

/** Writes the one usage text, that of `help`, to standard error. */
export function writeUsage(): void {
  new CommandLine((_stream, bytes) => write(2, bytes)).run(["help"]);
}

export async function runCompiledCommand(words: string[]): Promise<void> {
  const commandLine = new CommandLine();
  try {
    process.exitCode = commandLine.run(words);
  } catch (error) {
    if (!(error instanceof HandOver)) throw new CompilerCrash(error);
    await runModule(error);
  }
}
