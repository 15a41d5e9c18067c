// Compiles and runs examples for `affinescript docs`, in a thread that can be ended when one takes too long.

import { parentPort } from "node:worker_threads";
import type { CanvasOptions } from "../canvas.js";
import type { Diagnostic } from "../diagnostic.js";
import { loadCompiler } from "../load.js";
import { type LimitedResult, runWithinOutputLimit } from "../output-limit.js";
import { exportNames } from "../run.js";

export interface Trial {
  source: string;
  stdin: string;
}

export interface Outcome {
  diagnostics: Diagnostic[];
  exports: string[];
  /** Null if the program has errors, or nothing to run. */
  result: LimitedResult | null;
}

export type Reply = Outcome | { failure: string };

const MOST_OUTPUT_BYTES = 16 * 1024 * 1024;
const FRAMES = 60;
const FRAME_MILLISECONDS = 1000 / 60;

/** Takes any drawing and shows none, and ends an animation after a second of its own time. */
function blankCanvas(): CanvasOptions {
  const kept = {
    canvas: {},
    createImageData: (width: number, height: number) => ({ data: new Uint8ClampedArray(4 * width * height) }),
  };
  const context = new Proxy(kept, { get: (target, name) => Reflect.get(target, name) ?? (() => {}) });
  let frame = 0;
  return {
    context: context as CanvasOptions["context"],
    nextFrame: async () => (frame < FRAMES ? frame++ * FRAME_MILLISECONDS : null),
  };
}

const compiler = await loadCompiler();

async function outcomeOf({ source, stdin }: Trial): Promise<Outcome> {
  const { wasm, diagnostics } = compiler.compile(source);
  const exports = wasm ? exportNames(new WebAssembly.Module(wasm)) : [];
  if (!wasm || !exports.includes("_start")) return { diagnostics, exports, result: null };
  const result = await runWithinOutputLimit(wasm, MOST_OUTPUT_BYTES, { stdin, canvas: blankCanvas() });
  return { diagnostics, exports, result };
}

parentPort?.on("message", async (trial: Trial) => {
  const reply: Reply = await outcomeOf(trial).catch((error: Error) => ({ failure: error.message }));
  parentPort?.postMessage(reply);
});
parentPort?.postMessage("ready");
