// Starts a worker in a browser or in Node, and hands it one port, over which the two sides then talk alike in both.
import { download } from "./download.js";

const localCopies = new Map<string, string>();

// A browser starts workers only from the page's own origin, which a blob has.
async function startableAddress(url: URL): Promise<string> {
  if (url.origin === location.origin) return url.href;
  const copy =
    localCopies.get(url.href) ??
    URL.createObjectURL(new Blob([await (await download(url)).text()], { type: "text/javascript" }));
  localCopies.set(url.href, copy);
  return copy;
}

async function startInBrowser(url: URL, port: MessagePort, signal: AbortSignal): Promise<never> {
  const address = await startableAddress(url);
  signal.throwIfAborted();
  const worker = new Worker(address);
  signal.addEventListener("abort", () => worker.terminate());
  worker.postMessage(null, [port]);
  return new Promise((_, reject) => {
    worker.onerror = (event) => {
      event.preventDefault();
      // A script that cannot be loaded, or that a policy forbids, raises a plain event with no message.
      reject(new Error(event.message ?? `The worker ${url} could not be started.`));
    };
  });
}

// The caller's own options, such as `--input-type`, need not suit a worker.
function startInNode(url: URL, port: MessagePort, signal: AbortSignal): Promise<never> {
  const { Worker } = process.getBuiltinModule("worker_threads");
  const worker = new Worker(url, { execArgv: [], workerData: port, transferList: [port as never] });
  signal.addEventListener("abort", () => worker.terminate());
  return new Promise((_, reject) => worker.on("error", reject));
}

/** The worker lives until the signal aborts. The promise rejects if it cannot be started, or fails later. */
export async function startWorker(url: URL, port: MessagePort, signal: AbortSignal): Promise<never> {
  return (url.protocol === "file:" ? startInNode : startInBrowser)(url, port, signal);
}

/** In the worker: takes the port that `startWorker` was given. */
export function receivePort(use: (port: MessagePort) => void): void {
  if ("onmessage" in globalThis) addEventListener("message", ({ ports: [port] }) => port && use(port));
  else use(process.getBuiltinModule("worker_threads").workerData);
}
