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
 * Node can crash when a module with much memory calls its WASI functions directly, so each call goes through here.
 * Like any other command, a program stops quietly when whatever reads its output has had enough.
 * @param {(...operands: unknown[]) => number} call
 * @returns {(...operands: unknown[]) => number}
 */
function relayed(call) {
  return (...operands) => {
    const error = call(...operands);
    return error === BROKEN_PIPE ? process.exit(STATUS.brokenPipe) : error;
  };
}

const calls = Object.entries(wasi.wasiImport).map(([name, call]) => [name, relayed(call)]);
const imports = { wasi_snapshot_preview1: Object.fromEntries(calls) };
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
