// Starts the page's workers, and words their failures.
import { assetUrl } from "../assets.js";

/** Starts one of the `*.worker.ts` files. */
export function startWorker(
  name: "compiler" | "program" | "relay" | "binaryen",
  onFailure: (error: Error) => void,
): Worker {
  const worker = new Worker(assetUrl(`${name}.worker.js`), { type: "module" });
  // A script that fails to load raises a plain event, with no message.
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    onFailure(new Error(`The ${name} worker failed: ${event.message ?? "it could not be loaded"}`));
  });
  return worker;
}
