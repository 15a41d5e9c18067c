// Runs a compiled program or its tests on Node's own WASI, for the native command line, which embeds this file.
// The arguments are `run` or `test`, the descriptor of the open module, the program's name, and its own arguments.
const { readFileSync, writeSync } = require("node:fs");
const { WASI } = require("node:wasi");

// WASI's codes for a broken pipe, and for a socket that was closed with output still unread.
const READER_GONE = [64, 15];
const STATUS = { failedTests: 1, trouble: 2, panic: 101, brokenPipe: 141 };
const STDERR = 2;
const TRACE = 3;
const TEST_PREFIX = "test.";
const CANVAS_PREFIX = "canvas.";
const NO_CANVAS = "draws on a canvas, and the command line has none: run it in the playground";

const [command, descriptor, ...args] = process.argv.slice(1);
const compiled = new WebAssembly.Module(readFileSync(Number(descriptor)));
const exportNames = WebAssembly.Module.exports(compiled).map(({ name }) => name);

/**
 * @param {string} message
 * @param {number} status
 * @returns {never}
 */
function fail(message, status) {
  writeSync(2, `${message}\n`);
  process.exit(status);
}

/** @param {unknown} error */
function describeTrap(error) {
  return error instanceof RangeError ? "stack overflow: the calls are nested too deeply" : String(error);
}

/**
 * Node can crash when a module with much memory calls its WASI functions directly, so each call goes through here.
 * Like any other command, a program stops quietly when whatever reads its output has had enough.
 * @param {(...operands: unknown[]) => number} call
 * @returns {(...operands: unknown[]) => number}
 */
function relayed(call) {
  return (...operands) => {
    const error = call(...operands);
    return READER_GONE.includes(error) ? process.exit(STATUS.brokenPipe) : error;
  };
}

// A program runs as usual until it first draws.
const missingCanvas = new Proxy(
  {},
  { get: () => () => fail(`affinescript: \`${args[0]}\` ${NO_CANVAS}`, STATUS.trouble) },
);

/** @param {WebAssembly.ModuleImports} replacements */
function instantiate(replacements) {
  const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
  const calls = Object.entries(wasi.wasiImport).map(([name, call]) => [name, relayed(call)]);
  const write = relayed(wasi.wasiImport.fd_write);
  const fd_write = (/** @type {number[]} */ ...[stream, ...rest]) => write(stream === TRACE ? STDERR : stream, ...rest);
  const imports = {
    wasi_snapshot_preview1: { ...Object.fromEntries(calls), fd_write, ...replacements },
    env: missingCanvas,
  };
  return { wasi, exports: new WebAssembly.Instance(compiled, imports).exports };
}

function refuseHostFunctions() {
  const wanted = WebAssembly.Module.imports(compiled).filter(
    ({ module, name }) => module === "env" && !name.startsWith(CANVAS_PREFIX),
  );
  if (wanted.length === 0) return;
  const names = [...new Set(wanted.map(({ name }) => `\`${name}\``))].join(", ");
  const advice = "the command line supplies no `extern fn`: pass `imports` to the JavaScript library";
  fail(`affinescript: \`${args[0]}\` needs ${names} from its host, and ${advice}`, STATUS.trouble);
}

function runProgram() {
  if (!exportNames.includes("_start")) {
    fail(`affinescript: \`${args[0]}\` is a library: it has no \`main\` and no statements to run`, STATUS.trouble);
  }
  refuseHostFunctions();
  const { wasi, exports } = instantiate({});
  try {
    process.exitCode = wasi.start({ exports });
  } catch (error) {
    fail(describeTrap(error), STATUS.panic);
  }
}

/**
 * Each test has an instance of its own, and no input. Gives all that it wrote if it fails, and null if it passes.
 * @param {string} name
 */
function runTest(name) {
  /** @type {Buffer[]} */
  const output = [];
  const memory = () => Buffer.from(/** @type {WebAssembly.Memory} */ (exports.memory).buffer);
  /** @type {(stream: number, vectors: number, count: number, size: number) => number} */
  const collect = (_stream, vectors, count, size) => {
    const bytes = memory();
    const pieces = Array.from({ length: count }, (_, index) => {
      const start = bytes.readUInt32LE(vectors + 8 * index);
      return bytes.subarray(start, start + bytes.readUInt32LE(vectors + 8 * index + 4));
    });
    const written = Buffer.concat(pieces);
    output.push(written);
    bytes.writeUInt32LE(written.length, size);
    return 0;
  };
  /** @type {(stream: number, vectors: number, count: number, size: number) => number} */
  const readNothing = (_stream, _vectors, _count, size) => {
    memory().writeUInt32LE(0, size);
    return 0;
  };
  const { wasi, exports } = instantiate({ fd_write: collect, fd_read: readNothing });
  let hasFinished = false;
  const _start = () => {
    /** @type {() => void} */ (exports[name])();
    hasFinished = true;
  };
  try {
    const status = wasi.start({ exports: { memory: exports.memory, _start } });
    if (status !== STATUS.panic) output.push(Buffer.from(`the test exited with status ${status}\n`));
  } catch (error) {
    output.push(Buffer.from(`${describeTrap(error)}\n`));
  }
  return hasFinished ? null : Buffer.concat(output).toString();
}

function runTests() {
  refuseHostFunctions();
  const tests = exportNames.filter((name) => name.startsWith(TEST_PREFIX));
  let failed = 0;
  for (const test of tests) {
    const failure = runTest(test);
    console.log(`${failure === null ? "ok    " : "FAILED"} ${test.slice(TEST_PREFIX.length)}`);
    if (failure === null) continue;
    console.log(failure.trimEnd().replace(/^/gm, "       "));
    failed++;
  }
  console.log(`${tests.length - failed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = STATUS.failedTests;
}

if (command === "test") runTests();
else runProgram();
