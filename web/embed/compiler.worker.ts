// Holds the one compiler of a page's examples.

import type { Compiler } from "../compiler.js";
import { loadCompiler } from "../load.js";
import { receivePort } from "../start-worker.js";
import { messageOf } from "../wording.js";

export interface Request {
  source: string;
  /** The address of affinescript.wasm, which a worker that was started from a blob cannot work out. */
  compilerAddress: string;
}

export interface Built {
  wasm: Uint8Array<ArrayBuffer> | null;
  /** The errors and warnings, as text. */
  report: string;
  isLibrary: boolean;
}

export type Reply = Built | { failure: string };

let loading: Promise<Compiler> | undefined;

async function build({ source, compilerAddress }: Request): Promise<Built> {
  loading ??= loadCompiler(new URL(compilerAddress), { tools: false });
  const compiler = await loading;
  const { wasm } = compiler.compile(source);
  const exports = wasm ? WebAssembly.Module.exports(new WebAssembly.Module(wasm)) : [];
  return { wasm, report: compiler.renderDiagnostics(), isLibrary: !exports.some(({ name }) => name === "_start") };
}

// Each request brings a port for its reply.
receivePort((port) => {
  port.onmessage = async ({ data: request, ports: [replyPort] }: MessageEvent<Request>) => {
    const reply: Reply = await build(request).catch((error: unknown) => ({ failure: messageOf(error) }));
    replyPort?.postMessage(reply);
  };
});
