// The canvas of a run, whose pictures go straight to the page.
import type { CanvasEvent } from "../../web/index.js";
import { WorkerCanvas } from "../../web/worker-canvas.js";
import type { Frame } from "./program.worker.js";

export class Easel extends WorkerCanvas {
  #onFrame: (time: number) => void = () => {};

  startFrame(time: number, events: CanvasEvent[]): void {
    this.events = events;
    this.#onFrame(time);
  }

  async showSoFar(wantsNext = false): Promise<void> {
    const picture = await this.copy();
    if (picture) postMessage({ picture, wantsNext } satisfies Frame, { transfer: [picture] });
  }

  nextFrame(): Promise<number> {
    return new Promise((resolve, reject) => {
      this.#onFrame = resolve;
      this.showSoFar(true).catch(reject);
    });
  }
}
