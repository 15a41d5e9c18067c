/** Starts one of the `*.worker.ts` files, which the build puts beside the page's script. */
export function startWorker(name: "compiler" | "program" | "relay", onFailure: (error: Error) => void): Worker {
  const worker = new Worker(new URL(`./${name}.worker.js`, import.meta.url), { type: "module" });
  // A script that fails to load raises a plain event, with no message.
  worker.addEventListener("error", ({ message }) => {
    onFailure(new Error(`The ${name} worker failed: ${message ?? "it could not be loaded"}`));
  });
  return worker;
}
