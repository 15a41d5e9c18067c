// The part of WASI preview 1 that compiled programs import: standard streams, arguments, clocks and exit.
import { withDeepStacks } from "./source-map.js";

export type Stream = "stdout" | "stderr";
export type Channel = Stream | "trace";

export interface Environment {
  stdin: Uint8Array;
  /** The program's own name comes first. */
  args: string[];
  write(channel: Channel, text: string): void;
  /** Milliseconds, since 1970 for the real time and otherwise since any fixed moment. */
  now(isRealTime: boolean): number;
}

/** Thrown through the program's frames by `proc_exit`, which must not return. */
export class Exit extends Error {
  readonly code: number;

  constructor(code: number) {
    super();
    this.code = code;
  }
}

const SUCCESS = 0;
const BAD_DESCRIPTOR = 8;
const INVALID_ARGUMENT = 28;

const STDIN = 0;
const OUTPUTS: Record<number, Channel> = { 1: "stdout", 2: "stderr", 3: "trace" };

const REAL_TIME_CLOCK = 0;
const MONOTONIC_CLOCK = 1;
const IOVEC_SIZE = 8;
const POINTER_SIZE = 4;

/** Wasm hands its 32-bit values to JavaScript as signed numbers, so an address past 2 GB arrives negative. */
function unsigned(value: number): number {
  return value >>> 0;
}

// Without `ignoreBOM` a decoder swallows a byte-order mark that the program really printed.
function newDecoder(): TextDecoder {
  return new TextDecoder("utf-8", { ignoreBOM: true });
}

export class WasiHost {
  readonly #environment: Environment;
  readonly #memory: () => WebAssembly.Memory;
  readonly #args: Uint8Array[];
  // A character may be split between two writes, so each stream has a decoder that remembers the first part.
  readonly #decoders = { stdout: newDecoder(), stderr: newDecoder(), trace: newDecoder() };
  #unread: Uint8Array;
  #inputHasEnded = false;

  readonly imports = {
    fd_write: this.#write.bind(this),
    fd_read: this.#read.bind(this),
    args_sizes_get: this.#measureArguments.bind(this),
    args_get: this.#copyArguments.bind(this),
    clock_time_get: this.#readClock.bind(this),
    proc_exit: (code: number) => {
      // A program that has waited for input is no longer inside the call that began its run.
      throw withDeepStacks(() => new Exit(code));
    },
  };

  /** The memory comes through a function because it exists only once the imports have made an instance. */
  constructor(environment: Environment, memory: () => WebAssembly.Memory) {
    this.#environment = environment;
    this.#memory = memory;
    this.#unread = environment.stdin;
    this.#args = environment.args.map((argument) => new TextEncoder().encode(`${argument}\0`));
  }

  /** The next read would find nothing, though more may yet be supplied. */
  get needsInput(): boolean {
    return this.#unread.length === 0 && !this.#inputHasEnded;
  }

  /** Null ends the input. */
  supplyInput(text: string | null): void {
    this.#inputHasEnded = text === null;
    this.#unread = new TextEncoder().encode(text ?? "");
  }

  /** Reports a character that the program began to write and never finished. */
  flush(): void {
    for (const stream of Object.values(OUTPUTS)) this.#emit(stream, this.#decoders[stream].decode());
  }

  #write(descriptor: number, vectors: number, count: number, written: number): number {
    const stream = OUTPUTS[descriptor];
    if (!stream) return BAD_DESCRIPTOR;
    let text = "";
    let total = 0;
    for (const bytes of this.#buffers(vectors, count)) {
      text += this.#decoders[stream].decode(bytes, { stream: true });
      total += bytes.length;
    }
    this.#emit(stream, text);
    this.#storeSize(written, total);
    return SUCCESS;
  }

  #read(descriptor: number, vectors: number, count: number, read: number): number {
    if (descriptor !== STDIN) return BAD_DESCRIPTOR;
    const available = this.#unread.length;
    for (const bytes of this.#buffers(vectors, count)) {
      bytes.set(this.#unread.subarray(0, bytes.length));
      this.#unread = this.#unread.subarray(bytes.length);
    }
    this.#storeSize(read, available - this.#unread.length);
    return SUCCESS;
  }

  #measureArguments(count: number, size: number): number {
    const total = this.#args.reduce((sum, argument) => sum + argument.length, 0);
    this.#storeSize(count, this.#args.length);
    this.#storeSize(size, total);
    return SUCCESS;
  }

  #copyArguments(pointers: number, buffer: number): number {
    let next = unsigned(buffer);
    for (const [index, argument] of this.#args.entries()) {
      this.#storeSize(pointers + index * POINTER_SIZE, next);
      new Uint8Array(this.#memory().buffer).set(argument, next);
      next += argument.length;
    }
    return SUCCESS;
  }

  #readClock(clock: number, _precision: bigint, time: number): number {
    if (clock !== REAL_TIME_CLOCK && clock !== MONOTONIC_CLOCK) return INVALID_ARGUMENT;
    const milliseconds = this.#environment.now(clock === REAL_TIME_CLOCK);
    const nanoseconds = BigInt(Math.round(milliseconds * 1000)) * 1000n;
    new DataView(this.#memory().buffer).setBigUint64(unsigned(time), nanoseconds, true);
    return SUCCESS;
  }

  #emit(stream: Channel, text: string): void {
    if (text !== "") this.#environment.write(stream, text);
  }

  // An iovec is a pointer and a length.
  #buffers(vectors: number, count: number): Uint8Array[] {
    const { buffer } = this.#memory();
    const table = new DataView(buffer, unsigned(vectors));
    const buffers = [];
    for (let offset = 0; offset < count * IOVEC_SIZE; offset += IOVEC_SIZE) {
      buffers.push(new Uint8Array(buffer, table.getUint32(offset, true), table.getUint32(offset + POINTER_SIZE, true)));
    }
    return buffers;
  }

  #storeSize(address: number, value: number): void {
    new DataView(this.#memory().buffer).setUint32(unsigned(address), value, true);
  }
}
