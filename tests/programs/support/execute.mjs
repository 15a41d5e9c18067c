// Runs programs in a worker, so that one that never ends fails its own test and not the whole suite.
import { once } from "node:events";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { run } from "affinescript-playground";
import { recordingCanvas } from "./canvas.mjs";

const PATIENCE_MS = 30_000;
// About what a browser gives. A worker's usual 4 MB would hide recursion that ought to be a loop.
const STACK_MB = 1;

let worker = null;

/** The library's `run`, with a canvas that ends an animation after a few frames. Calls must not overlap. */
export async function execute(wasm, stdin = "") {
  worker ??= new Worker(new URL(import.meta.url), { resourceLimits: { stackSizeMb: STACK_MB } });
  worker.ref();
  worker.postMessage({ wasm, stdin });
  try {
    const [result] = await once(worker, "message", { signal: AbortSignal.timeout(PATIENCE_MS) });
    worker.unref();
    return result;
  } catch (error) {
    await worker.terminate();
    worker = null;
    throw error.name === "AbortError" ? new Error(`the program was still running after ${PATIENCE_MS} ms`) : error;
  }
}

if (!isMainThread) {
  parentPort.on("message", async ({ wasm, stdin }) =>
    parentPort.postMessage(await run(wasm, { stdin, canvas: recordingCanvas() })),
  );
}
