// The page's side of one run: a worker for the program, and another that relays its output.
import type { OutputPanel } from "../panels/output.js";
import type { Ending, Frame, Interaction, Job, RunEvent } from "./program.worker.js";
import type { RelayMessage } from "./relay.worker.js";
import { startWorker } from "./start.js";

// After drawing, the page rests for at least this long, and for several times as long as the drawing took.
const SHORTEST_REST_MILLISECONDS = 30;
const REST_PER_DRAWING_TIME = 3;

export class Run {
  /** Resolves when the program ends or the signal stops it. Either way, both workers have been ended by then. */
  readonly ending: Promise<Ending>;
  readonly #program = startWorker("program", ({ message }) => this.#end({ failure: message }));
  readonly #relay = startWorker("relay", ({ message }) => this.#end({ failure: message }));
  readonly #output: OutputPanel;
  #hasEnded = false;
  #resolve: (ending: Ending) => void = () => {};

  constructor(job: Job, signal: AbortSignal, output: OutputPanel, onEvents: (events: RunEvent[]) => void) {
    this.#output = output;
    this.ending = new Promise((resolve) => {
      this.#resolve = resolve;
    });
    this.#relay.onmessage = ({ data: message }: MessageEvent<RelayMessage>) => {
      const start = performance.now();
      output.apply(message.update);
      onEvents(message.events);
      const rest = Math.max(SHORTEST_REST_MILLISECONDS, (performance.now() - start) * REST_PER_DRAWING_TIME);
      if (message.ending) this.#end(message.ending);
      else setTimeout(() => this.#relay.postMessage("ready"), rest);
    };
    this.#program.onmessage = ({ data: frame }: MessageEvent<Frame>) => this.#showFrame(frame);
    signal.addEventListener("abort", () => this.#end({ failure: "The program was stopped." }));

    const { port1, port2 } = new MessageChannel();
    this.#relay.postMessage("ready", [port1]);
    this.#program.postMessage(job, [port2]);
  }

  send(interaction: Interaction): void {
    this.#program.postMessage(interaction);
  }

  // The program draws its next frame only when the page has shown this one, so it rests while the tab is hidden.
  #showFrame({ picture, wantsNext }: Frame): void {
    const { canvas } = this.#output;
    canvas.show(picture, wantsNext);
    if (wantsNext) requestAnimationFrame((time) => this.#hasEnded || this.send({ time, events: canvas.takeEvents() }));
  }

  #end(ending: Ending): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    if ("picture" in ending && ending.picture) this.#output.canvas.show(ending.picture, false);
    this.#output.canvas.stop();
    this.#program.terminate();
    this.#relay.terminate();
    this.#resolve(ending);
  }
}
