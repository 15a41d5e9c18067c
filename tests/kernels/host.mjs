// Runs the modules that write_module.c links, over streams that a test can make slow or faulty.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const ERRNO = { again: 6, badFile: 8, interrupted: 27, pipe: 64 };

// The same table as in write_module.c.
export const LAYOUTS = [
  { name: "string", size: 1, references: 0, isSequence: true },
  { name: "ints", size: 8, references: 0, isSequence: true },
  { name: "units", size: 0, references: 0, isSequence: true },
  { name: "triples", size: 12, references: 2, isSequence: true },
  { name: "empty", size: 8, references: 0, isSequence: false },
  { name: "node", size: 24, references: 2, isSequence: false },
  { name: "largestSmall", size: 256, references: 1, isSequence: false },
  { name: "smallestLarge", size: 264, references: 3, isSequence: false },
];
export const HEADER = Object.fromEntries(LAYOUTS.map(({ name }, index) => [name, index << 16]));

export const site = (file, line, column) => (BigInt(file) << 48n) | (BigInt(line) << 24n) | BigInt(column);
export const SITE = site(0, 3, 7);

export const readTestFile = (name) => readFileSync(join(process.env.BUILD ?? "build", "kernel-tests", name));

/** A seeded generator of 64-bit numbers, SplitMix64. */
export function seeded(seed) {
  let state = BigInt(seed);
  const next = () => {
    state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    const first = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    const second = BigInt.asUintN(64, (first ^ (first >> 27n)) * 0x94d049bb133111ebn);
    return second ^ (second >> 31n);
  };
  const below = (bound) => Number(next() % BigInt(bound));
  return { next, below, pick: (items) => items[below(items.length)] };
}

class Exit extends Error {
  constructor(status) {
    super(`exited with status ${status}`);
    this.status = status;
  }
}

const modules = new Map();

export class Program {
  written = { 1: [], 2: [] };
  calls = 0;

  /** Each read or write moves at most `pace` bytes, or fails with what `fault` gives for the number of the call. */
  constructor({ name = "all", input = "", pace = Infinity, fault = () => 0 } = {}) {
    if (!modules.has(name)) modules.set(name, new WebAssembly.Module(readTestFile(`${name}.wasm`)));
    this.input = Buffer.from(input);
    const transfer = (move) => (stream, parts, count, result) => {
      const error = fault(this.calls++);
      if (error !== 0) return error;
      let moved = 0;
      for (let part = parts; part < parts + 8 * count; part += 8) {
        moved += move(stream, this.bytes(this.word(part), Math.min(this.word(part + 4), pace - moved)));
      }
      this.setWord(result, moved);
      return 0;
    };
    const wasi_snapshot_preview1 = {
      fd_write: transfer((stream, bytes) => this.#write(stream, bytes)),
      fd_read: transfer((stream, bytes) => this.#read(stream, bytes)),
      proc_exit: (status) => {
        throw new Exit(status);
      },
    };
    this.kernels = new WebAssembly.Instance(modules.get(name), { wasi_snapshot_preview1 }).exports;
  }

  #write(stream, bytes) {
    this.written[stream].push(Buffer.from(bytes));
    return bytes.length;
  }

  #read(stream, bytes) {
    assert.equal(stream, 0);
    const count = this.input.copy(bytes);
    this.input = this.input.subarray(count);
    return count;
  }

  #view = new DataView(new ArrayBuffer(0));
  #buffer = this.#view.buffer;

  get view() {
    // Growing the memory empties the old buffer.
    if (this.#buffer.byteLength === 0) {
      this.#buffer = this.kernels.memory.buffer;
      this.#view = new DataView(this.#buffer);
    }
    return this.#view;
  }

  word = (address) => this.view.getUint32(address >>> 0, true);
  setWord = (address, value) => this.view.setUint32(address >>> 0, value, true);
  bytes = (address, length) => Buffer.from(this.view.buffer, address >>> 0, length);
  output = (stream) => Buffer.concat(this.written[stream]).toString();

  /** A new string cell, from text or bytes. */
  string(contents = "") {
    const bytes = Buffer.from(contents);
    const cell = this.kernels.sequence_new(HEADER.string, bytes.length);
    this.setWord(cell + 8, bytes.length);
    bytes.copy(this.bytes(cell + 16, bytes.length));
    return cell;
  }

  /** Gives a string's text and drops it. */
  take(cell, encoding = "utf8") {
    const text = this.bytes(cell + 16, this.word(cell + 8)).toString(encoding);
    this.kernels.cell_drop(cell);
    return text;
  }

  /** Runs an action that must end the program. */
  ending(action) {
    this.written[2] = [];
    try {
      action(this.kernels);
    } catch (error) {
      if (error instanceof Exit) return { status: error.status, stderr: this.output(2) };
      throw error;
    }
    return assert.fail("the program went on");
  }

  assertPanics(action, message) {
    assert.deepEqual(this.ending(action), { status: 101, stderr: `panic at main.affine:3:7: ${message}\n` });
  }
}
