// The picture of a program that draws. The program paints in its worker, and sends a copy after each frame, so the
// last frame stays when Stop ends that worker.
import type { CanvasEvent } from "../../web/canvas.js";
import { watchCanvas } from "../../web/canvas-events.js";
import { element } from "../dom.js";

export class CanvasPanel {
  readonly #frame = element("picture", HTMLDivElement);
  readonly #canvas = element("canvas", HTMLCanvasElement);
  #events: CanvasEvent[] = [];
  #isAnimating = false;

  constructor() {
    watchCanvas(this.#canvas, (event) => this.#isAnimating && this.#events.push(event));
  }

  /** Shows a frame. If more are to come, the canvas takes the keys. */
  show(picture: ImageBitmap, isAnimating: boolean): void {
    const canvas = this.#canvas;
    const { width, height } = picture;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context?.clearRect(0, 0, width, height);
    context?.drawImage(picture, 0, 0);
    picture.close();
    this.#frame.hidden = false;
    this.#frame.style.setProperty("--ratio", String(width / height));
    this.#frame.style.setProperty("--width", `${width}px`);
    if (isAnimating && !this.#isAnimating) canvas.focus({ preventScroll: true });
    this.#isAnimating = isAnimating;
  }

  takeEvents(): CanvasEvent[] {
    return this.#events.splice(0);
  }

  stop(): void {
    this.#isAnimating = false;
    this.#events = [];
  }

  clear(): void {
    this.stop();
    this.#frame.hidden = true;
  }
}
