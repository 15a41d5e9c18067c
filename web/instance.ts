// One instance of the wasm compiler: compiler/driver/affinescript.h, with JavaScript values in place of pointers.
import type { Diagnostic } from "./diagnostic.js";
import { callExport, link, MissingTools, type Modules, type Runtime } from "./link.js";

type Pointer = number;

interface Exports extends Runtime {
  free(memory: Pointer): void;
  affine_out_of_memory(): never;
  affine_is_out_of_memory(): number;
  affine_new(): Pointer;
  affine_set_file(compiler: Pointer, name: Pointer, bytes: Pointer, length: number): void;
  affine_remove_file(compiler: Pointer, name: Pointer): void;
  affine_output(compiler: Pointer): Pointer;
  affine_diagnostics(compiler: Pointer, format: number): Pointer;
}

// The values of AffineTarget, AffineFormat and AffineOption.
const TARGETS = {
  diagnostics: 0,
  wasm: 1,
  tokens: 2,
  ast: 3,
  types: 4,
  ir: 5,
  wat: 6,
  formatted: 7,
  html: 8,
  latex: 9,
  terminal: 10,
  forms: 11,
};
const FORMATS = { json: 0, text: 1, colouredText: 2 };
const OPTIONS = { debug: 1, tests: 2, trace: 4, keepChecks: 8, unoptimised: 16, sourceMap: 32 };

export type Target = keyof typeof TARGETS;

export const ROOT_FILE = "main.affine";
// A little past the limit on a source file, which is enough for the compiler to refuse it.
const MOST_BYTES_TO_COPY = 16 * 1024 * 1024 + 8;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** The compiler itself failed, by a fault of its own or for lack of stack. It is ready for use again. */
export class CompilerCrash extends Error {
  override name = "CompilerCrash";

  constructor(cause: unknown) {
    super(`The compiler crashed on this program (${cause}). The fault is the compiler's; please report it.`, { cause });
  }
}

export class Instance {
  readonly #exports: Exports & WebAssembly.Exports;
  readonly #compiler: Pointer;
  // Each file's name, as a C string that lives for as long as the compiler holds the file.
  readonly #names = new Map<string, Pointer>();

  constructor(modules: Modules) {
    this.#exports = link(modules) as Exports & WebAssembly.Exports;
    this.#compiler = this.#exports.affine_new();
  }

  /** Makes these the only files. The compiler keeps what it has cached for those that did not change. */
  setFiles(files: Record<string, string | Uint8Array>): void {
    for (const [name, pointer] of this.#names) {
      if (Object.hasOwn(files, name)) continue;
      this.#exports.affine_remove_file(this.#compiler, pointer);
      this.#exports.free(pointer);
      this.#names.delete(name);
    }
    for (const [name, content] of Object.entries(files)) this.setFile(name, content);
  }

  compile(target: Target, chosen: { [option in keyof typeof OPTIONS]?: boolean }, root = ROOT_FILE): boolean {
    let options = 0;
    for (const name of Object.keys(chosen) as (keyof typeof OPTIONS)[]) if (chosen[name]) options |= OPTIONS[name];
    return this.call("affine_compile", root, TARGETS[target], options) !== 0;
  }

  /** Whether it has trapped for lack of memory. Nothing else can be asked of it after a trap. */
  get isOutOfMemory(): boolean {
    return this.#exports.affine_is_out_of_memory() !== 0;
  }

  outputBytes(): Uint8Array<ArrayBuffer> {
    return this.#view(this.#exports.affine_output(this.#compiler)).slice();
  }

  outputText(): string {
    return decoder.decode(this.#view(this.#exports.affine_output(this.#compiler)));
  }

  diagnostics(format: keyof typeof FORMATS): string {
    return decoder.decode(this.#view(this.#exports.affine_diagnostics(this.#compiler, FORMATS[format])));
  }

  diagnosticList(): Diagnostic[] {
    return JSON.parse(this.diagnostics("json")).diagnostics;
  }

  /** Calls an export that takes the compiler and then these values. */
  call(name: `affine_${string}`, ...values: (string | number)[]): number {
    const parameters = values.map((value) => (typeof value === "string" ? this.#copyName(value) : value));
    const result = callExport(this.#exports, name, [this.#compiler, ...parameters]);
    for (const [index, pointer] of parameters.entries()) {
      if (typeof values[index] === "string") this.#exports.free(pointer);
    }
    return result;
  }

  /** Likewise, for one that answers in JSON. */
  ask<Answer>(question: string, ...values: (string | number)[]): Answer {
    return JSON.parse(decoder.decode(this.#view(this.call(`affine_${question}`, ...values))));
  }

  setFile(name: string, content: string | Uint8Array): void {
    const namePointer = this.#names.get(name) ?? this.#copyName(name);
    this.#names.set(name, namePointer);
    const bytes =
      typeof content === "string"
        ? encoder.encode(content.slice(0, MOST_BYTES_TO_COPY))
        : content.subarray(0, MOST_BYTES_TO_COPY);
    const pointer = this.#copy(bytes);
    this.#exports.affine_set_file(this.#compiler, namePointer, pointer, bytes.length);
    this.#exports.free(pointer);
  }

  #copyName(name: string): Pointer {
    return this.#copy(encoder.encode(`${name}\0`));
  }

  #copy(bytes: Uint8Array): Pointer {
    // C may answer a request for nothing with a null pointer.
    const pointer = this.#exports.malloc(bytes.length || 1);
    if (pointer === 0) this.#exports.affine_out_of_memory();
    new Uint8Array(this.#exports.memory.buffer).set(bytes, pointer);
    return pointer;
  }

  // Reads an AffineBytes. The view is good only until the next call, which may grow the memory.
  #view(affineBytes: Pointer): Uint8Array {
    const { buffer } = this.#exports.memory;
    const fields = new DataView(buffer, affineBytes);
    return new Uint8Array(buffer, fields.getUint32(0, true), fields.getUint32(4, true));
  }
}

/** Keeps an instance at hand. A trap leaves one's memory half updated, so the next use starts on a new one. */
export class Restarter {
  readonly #modules: Modules;
  #instance: Instance | null = null;

  constructor(modules: Modules) {
    this.#modules = modules;
  }

  /** If memory runs out, `fail` gives the result instead, from an instance whose compilation of `root` says so. */
  use<T>(action: (instance: Instance) => T, fail?: (instance: Instance) => T, root = ROOT_FILE): T {
    try {
      this.#instance ??= new Instance(this.#modules);
      return action(this.#instance);
    } catch (cause) {
      const isOutOfMemory = this.#instance?.isOutOfMemory;
      this.#instance = null;
      if (cause instanceof MissingTools) throw cause;
      if (!isOutOfMemory || !fail) throw new CompilerCrash(isOutOfMemory ? new RangeError("out of memory") : cause);
      return this.use((instance) => {
        instance.call("affine_report_out_of_memory", root);
        return fail(instance);
      });
    }
  }
}
