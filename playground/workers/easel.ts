// The canvas that a program paints in its worker.
import type { CanvasEvent, CanvasOptions } from "../../web/index.js";
import type { Frame } from "./program.worker.js";

export class Easel {
  // Most programs never draw, and a context takes a while to make.
  #context: OffscreenCanvasRenderingContext2D | null = null;
  #events: CanvasEvent[] = [];
  #onFrame: (time: number) => void = () => {};

  get options(): CanvasOptions {
    const open = () => this.#open();
    return {
      get context() {
        return open();
      },
      nextFrame: () => this.#nextFrame(),
      takeEvents: () => this.#events,
    };
  }

  startFrame(time: number, events: CanvasEvent[]): void {
    this.#events = events;
    this.#onFrame(time);
  }

  /** A copy leaves the canvas as it is, for the next frame to paint over. There is none if nothing was drawn. */
  async copy(): Promise<ImageBitmap | undefined> {
    return this.#context ? createImageBitmap(this.#context.canvas) : undefined;
  }

  async showSoFar(wantsNext = false): Promise<void> {
    const picture = await this.copy();
    if (picture) postMessage({ picture, wantsNext } satisfies Frame, { transfer: [picture] });
  }

  #open(): OffscreenCanvasRenderingContext2D {
    // This keeps the pixels in memory, where the copies can outlive the worker.
    this.#context ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (!this.#context) throw new Error("This browser cannot draw in a worker.");
    return this.#context;
  }

  #nextFrame(): Promise<number> {
    return new Promise((resolve, reject) => {
      this.#onFrame = resolve;
      this.showSoFar(true).catch(reject);
    });
  }
}
