// Compiles and runs an example. This is loaded at the first Run on a page.
import { startWorker } from "../start-worker.js";
import type { Built, Reply, Request } from "./compiler.worker.js";
import { Console, type ConsoleJob, statusOf } from "./console.js";
import type { Status } from "./controls.js";

export interface Job extends ConsoleJob {
  source: string;
  isMeantToFail: boolean;
}

// An example that runs wild must not take the page with it.
const LIMITS = { memoryLimit: 512 * 1024 * 1024, outputLimit: 100_000 };

let compiler: { port: MessagePort; stop: AbortController; failure: Promise<never> } | null = null;

function startCompiler(): NonNullable<typeof compiler> {
  const { port1, port2 } = new MessageChannel();
  const stop = new AbortController();
  const failure = new Promise<never>((_, reject) => {
    stop.signal.addEventListener("abort", () => reject(stop.signal.reason));
    startWorker(new URL("./embed-compiler.worker.js", import.meta.url), port2, stop.signal).catch(reject);
  });
  return { port: port1, stop, failure };
}

// After a failure the next Run starts afresh, since the network may be back by then.
async function build(source: string): Promise<Built> {
  compiler ??= startCompiler();
  const { port, stop, failure } = compiler;
  const { port1, port2 } = new MessageChannel();
  const request: Request = { source, compilerAddress: new URL("./affinescript.wasm", import.meta.url).href };
  const answer = new Promise<Reply>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
  port.postMessage(request, [port2]);
  try {
    const reply = await Promise.race([answer, failure]);
    if ("failure" in reply) throw new Error(reply.failure);
    return reply;
  } catch (error) {
    if (compiler?.stop === stop) compiler = null;
    stop.abort(error);
    throw error;
  } finally {
    port1.close();
  }
}

/** Shows the output in `parent`, in place of what it held. */
export async function runExample(parent: HTMLElement, job: Job): Promise<Status> {
  const { wasm, report, isLibrary } = await build(job.source);
  job.signal.throwIfAborted();
  const output = new Console(parent);
  output.write(wasm ? "warnings" : "stderr", report);
  if (wasm && isLibrary) return { text: "Compiled, with nothing to run" };
  const status = wasm ? statusOf(await output.run(wasm, job, LIMITS)) : { text: "Did not compile", failed: true };
  return status.failed && job.isMeantToFail ? { text: `${status.text}, as intended` } : status;
}
