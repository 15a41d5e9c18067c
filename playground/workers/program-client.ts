// The page's side of one run: a worker for the program, and another that relays its output.
import type { Ending, Job } from "./program.worker.js";
import type { RelayMessage } from "./relay.worker.js";
import { startWorker } from "./start.js";
import type { Update } from "./transcript.js";

// After drawing, the page rests for at least this long, and for several times as long as the drawing took.
const SHORTEST_REST_MILLISECONDS = 30;
const REST_PER_DRAWING_TIME = 3;

/** Resolves when the program ends or the signal stops it. Either way, both workers have been ended by then. */
export function runInWorker(job: Job, draw: (update: Update) => void, signal: AbortSignal): Promise<Ending> {
  return new Promise((resolve) => {
    const program = startWorker("program", ({ message }) => end({ failure: message }));
    const relay = startWorker("relay", ({ message }) => end({ failure: message }));

    function end(ending: Ending): void {
      program.terminate();
      relay.terminate();
      resolve(ending);
    }

    relay.onmessage = ({ data: { update, ending } }: MessageEvent<RelayMessage>) => {
      const start = performance.now();
      draw(update);
      const rest = Math.max(SHORTEST_REST_MILLISECONDS, (performance.now() - start) * REST_PER_DRAWING_TIME);
      if (ending) end(ending);
      else setTimeout(() => relay.postMessage("ready"), rest);
    };
    signal.addEventListener("abort", () => end({ failure: "The program was stopped." }));

    const { port1, port2 } = new MessageChannel();
    relay.postMessage("ready", [port1]);
    program.postMessage(job, [port2]);
  });
}
