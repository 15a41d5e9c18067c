// usage: node timed-run.mjs MODULE SIZE
// Runs a kernel once, and prints as JSON its checksum, the milliseconds of the call (on the clock, and of processor
// time in all threads), and its bytes of linear memory. Memory never shrinks, so its size at the end is its peak.
import { readFileSync } from "node:fs";

const SUCCESS = 0;
const IOVEC_SIZE = 8;
const POINTER_SIZE = 4;

const [file, size] = process.argv.slice(2);
const args = ["kernel\0", `${size}\0`];
let output = "";

class Exit extends Error {
  constructor(status) {
    super(`${file} exited with status ${status}:\n${output}`);
    this.status = status;
  }
}

const memory = () => Buffer.from(exports.memory.buffer);

const wasi = {
  args_sizes_get(count, bytes) {
    memory().writeUInt32LE(args.length, count);
    memory().writeUInt32LE(args.join("").length, bytes);
    return SUCCESS;
  },
  args_get(pointers, buffer) {
    let next = buffer;
    for (const [index, argument] of args.entries()) {
      memory().writeUInt32LE(next, pointers + index * POINTER_SIZE);
      next += memory().write(argument, next);
    }
    return SUCCESS;
  },
  fd_write(_descriptor, vectors, count, written) {
    let total = 0;
    for (let vector = vectors; vector < vectors + count * IOVEC_SIZE; vector += IOVEC_SIZE) {
      const start = memory().readUInt32LE(vector);
      const length = memory().readUInt32LE(vector + POINTER_SIZE);
      output += memory().toString("utf8", start, start + length);
      total += length;
    }
    memory().writeUInt32LE(total, written);
    return SUCCESS;
  },
  proc_exit(status) {
    throw new Exit(status);
  },
};

// AssemblyScript has no WASI of its own, so there the size is a parameter and the checksum a result.
function runKernel() {
  if (!exports._start) return String(exports.run(Number(size)));
  try {
    exports._start();
  } catch (error) {
    if (!(error instanceof Exit && error.status === SUCCESS)) throw error;
  }
  return output.trim();
}

const env = {
  emscripten_notify_memory_growth() {},
  abort(_message, _file, line) {
    throw new Error(`${file} aborted at line ${line}`);
  },
};
const { exports } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(file)), {
  wasi_snapshot_preview1: wasi,
  env,
});
const usage = process.cpuUsage();
const start = performance.now();
const checksum = runKernel();
const elapsed = performance.now() - start;
const { user, system } = process.cpuUsage(usage);
const processor = (user + system) / 1000;
console.log(JSON.stringify({ checksum, elapsed, processor, bytes: exports.memory.buffer.byteLength }));
