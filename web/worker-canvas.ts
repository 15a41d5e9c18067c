// The canvas that a program paints in a worker. Whoever shows it gets copies.
import type { CanvasEvent, CanvasOptions } from "./canvas.js";

export abstract class WorkerCanvas implements CanvasOptions {
  /** Those of the frame that is to be drawn. */
  protected events: CanvasEvent[] = [];
  // Most programs never draw, and a context takes a while to make.
  #context: OffscreenCanvasRenderingContext2D | null = null;

  get context(): OffscreenCanvasRenderingContext2D {
    // This keeps the pixels in memory, where the copies can outlive the worker.
    this.#context ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (!this.#context) throw new Error("This browser cannot draw in a worker.");
    return this.#context;
  }

  /** A copy leaves the canvas as it is, for the next frame to paint over. There is none if nothing was drawn. */
  async copy(): Promise<ImageBitmap | undefined> {
    return this.#context ? createImageBitmap(this.#context.canvas) : undefined;
  }

  takeEvents(): CanvasEvent[] {
    return this.events;
  }

  abstract nextFrame(): Promise<number | null>;
}
