// usage: node timed-run.mjs INPUT PROGRAM
// Runs a wasm module, or a JavaScript module's `main`, once. After the program's output it prints the milliseconds
// that the run took, without loading. The input comes first because that is where a JavaScript program looks for it.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { run } from "../../../build/package/index.js";

async function timeWasm(file, input) {
  // The library loads and runs in one call, so the clock starts when it has its instance.
  const { instantiate } = WebAssembly;
  let start;
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    start = performance.now();
    return instance;
  };
  const onOutput = (stream, text) => process[stream].write(text);
  process.exitCode = (await run(readFileSync(file), { args: [input], onOutput })).exitCode;
  return performance.now() - start;
}

async function timeJavaScript(file) {
  const loaded = await import(pathToFileURL(file));
  const { main } = loaded.default ?? loaded;
  const start = performance.now();
  main();
  return performance.now() - start;
}

const [input, file] = process.argv.slice(2);
// Node sets up standard output on first use, which would otherwise be timed.
process.stdout.write("");
console.log(file.endsWith(".wasm") ? await timeWasm(file, input) : await timeJavaScript(file));
