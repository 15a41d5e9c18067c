// Runs a compiled program on Node's own WASI, for the native command line, which embeds this file.
// The arguments are the descriptor of the open module, the program's name, and the program's own arguments.
const { readFileSync, writeSync } = require("node:fs");
const { WASI } = require("node:wasi");

const BROKEN_PIPE = 64;
const STATUS = { trouble: 2, panic: 101, brokenPipe: 141 };

/**
 * @param {string} message
 * @param {number} status
 * @returns {never}
 */
function fail(message, status) {
  writeSync(2, `${message}\n`);
  process.exit(status);
}

const [descriptor, ...args] = process.argv.slice(1);
const wasi = new WASI({ version: "preview1", args, returnOnExit: true });

/**
 * Like any other command, a program stops quietly when whatever reads its output has had enough.
 * @param {number[]} operands
 * @returns {number}
 */
function write(...operands) {
  const error = wasi.wasiImport.fd_write(...operands);
  return error === BROKEN_PIPE ? process.exit(STATUS.brokenPipe) : error;
}

const imports = { wasi_snapshot_preview1: { ...wasi.wasiImport, fd_write: write } };
const instance = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(Number(descriptor))), imports);
if (!instance.exports._start) {
  fail(`affinescript: \`${args[0]}\` is a library: it has no \`main\` and no statements to run`, STATUS.trouble);
}
try {
  process.exitCode = wasi.start(instance);
} catch (error) {
  const reason = error instanceof RangeError ? "stack overflow: the calls are nested too deeply" : String(error);
  fail(reason, STATUS.panic);
}
