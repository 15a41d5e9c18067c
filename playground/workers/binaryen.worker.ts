// Optimises one module with Binaryen, which is several times the size of the rest of the site.

import type Binaryen from "binaryen";
import { messageOf } from "../../web/wording.js";
import { assetUrl } from "../assets.js";
import { portableFeatures } from "./binaryen-features.mjs";

export interface Optimised {
  wasm: Uint8Array<ArrayBuffer>;
  milliseconds: number;
  /** Both as Binaryen prints them, so that they differ only where the code does. */
  before: string;
  after: string;
}

export type BinaryenReply = Optimised | { failure: string };

async function optimise(wasm: Uint8Array): Promise<Optimised> {
  const binaryen: typeof Binaryen = (await import(assetUrl("binaryen.js").href)).default;
  const module = binaryen.readBinary(wasm);
  module.setFeatures(portableFeatures(binaryen));
  const before = module.emitText();
  const start = performance.now();
  module.optimize();
  const milliseconds = performance.now() - start;
  return { wasm: module.emitBinary().slice(), milliseconds, before, after: module.emitText() };
}

addEventListener("message", async ({ data: wasm }: MessageEvent<Uint8Array>) => {
  const reply: BinaryenReply = await optimise(wasm).catch((error: unknown) => ({ failure: messageOf(error) }));
  postMessage(reply);
});
