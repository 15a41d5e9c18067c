// The host's side of the `canvas` module, compiler/std/canvas.affine: draws on a 2D context, and paces the frames.
import type { Imports } from "./bridge.js";

/** Places are in the canvas's own pixels. `key` is a `KeyboardEvent`'s. These can be posted to a worker. */
export type CanvasEvent =
  | { type: "pointermove" | "pointerdown" | "pointerup"; x: number; y: number }
  | { type: "keydown" | "keyup"; key: string };

/**
 * The `canvas` option of `run`. In a worker that was sent an `OffscreenCanvas`, and is posted the page's events:
 *
 *     const events: CanvasEvent[] = [];
 *     await run(wasm, { canvas: {
 *       context: offscreen.getContext("2d"),
 *       nextFrame: () => new Promise(requestAnimationFrame),
 *       takeEvents: () => events.splice(0),
 *     } });
 *
 * `run` settles when the program has no more frames to draw. A worker's drawing only reaches the screen once the worker
 * is back in its event loop, so leave it alive for a moment after that, or send the page a bitmap.
 */
export interface CanvasOptions {
  context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;
  /** Waits until the next frame is due, and gives its time in milliseconds. Null ends the program, with status 0. */
  nextFrame(): Promise<number | null>;
  /** Gives what has happened since the last call, oldest first. It is called once before each frame. */
  takeEvents?(): CanvasEvent[];
  /** Is called before the first drawing or frame, which is the time to show the canvas, and at each change of size. */
  onResize?(width: number, height: number): void;
}

/** Ends the program, with a message that says what its host cannot do. */
type Refuse = (message: string) => never;

const FIRST_WIDTH = 480;
const FIRST_HEIGHT = 360;
// In the order of the module's `Event`.
const EVENT_TYPES = ["pointermove", "pointerdown", "pointerup", "keydown", "keyup"];
const NO_CANVAS = "this program draws on a canvas, and there is none here: run it in the playground";
const NO_FRAMES = "`canvas::run` needs a `main`: a test or an exported function has no frames";

// A colour's top byte is its transparency, so that a plain 0xRRGGBB is opaque.
function cssColour(colour: bigint): string {
  const bits = Number(BigInt.asUintN(32, colour));
  return `#${(((bits << 8) | (~bits >>> 24)) >>> 0).toString(16).padStart(8, "0")}`;
}

export class CanvasHost {
  readonly #options: CanvasOptions | undefined;
  readonly #refuse: Refuse;
  #isOpen = false;
  #mayRunFrames = false;
  #wantsFrame = false;
  #firstTime: number | undefined;
  #seconds = 0;
  // The oldest is last.
  #events: CanvasEvent[] = [];
  #key = "";

  readonly imports: Imports = {
    "canvas.resize": (width: bigint, height: bigint) => this.#resize(Number(width), Number(height)),
    "canvas.paint_all": this.#paintAll.bind(this),
    "canvas.paint_rectangle": (x: number, y: number, width: number, height: number, colour: bigint) =>
      this.#brush(colour).fillRect(x, y, width, height),
    "canvas.paint_circle": this.#paintCircle.bind(this),
    "canvas.paint_line": this.#paintLine.bind(this),
    "canvas.paint_polygon": this.#paintPolygon.bind(this),
    "canvas.paint_text": this.#paintText.bind(this),
    "canvas.paint_pixels": this.#paintPixels.bind(this),
    "canvas.request_frame": this.#requestFrame.bind(this),
    "canvas.frame_time": () => this.#seconds,
    "canvas.next_event": this.#nextEvent.bind(this),
    "canvas.event_key": () => this.#key,
  };

  constructor(options: CanvasOptions | undefined, refuse: Refuse) {
    this.#options = options;
    this.#refuse = refuse;
  }

  /** Lets the program ask for frames, which `runFrames` must then give it. */
  allowFrames(): void {
    this.#mayRunFrames = true;
  }

  /** Runs the frames that follow `main`. Like `runEntry`, it gives an exit code, or null if the program returns. */
  async runFrames(program: {
    isReplaying: boolean;
    runEntry(name: string): Promise<number | null>;
  }): Promise<number | null> {
    let exitCode: number | null = null;
    while (exitCode === null && (program.isReplaying || (await this.#waitForFrame()))) {
      exitCode = await program.runEntry("canvas.next_frame");
    }
    return exitCode ?? program.runEntry("canvas.stop");
  }

  async #waitForFrame(): Promise<boolean> {
    const time = this.#wantsFrame ? await this.#host().nextFrame() : null;
    if (time === null) return false;
    this.#wantsFrame = false;
    this.#firstTime ??= time;
    this.#seconds = (time - this.#firstTime) / 1000;
    this.#events = this.#host().takeEvents?.().toReversed() ?? [];
    return true;
  }

  #requestFrame(): void {
    if (!this.#mayRunFrames) this.#refuse(NO_FRAMES);
    this.#context();
    this.#wantsFrame = true;
  }

  // Shift may change a letter's case between its press and its release, which would leave it held for ever.
  #nextEvent(): number[] {
    const event = this.#events.pop();
    if (!event) return [];
    const kind = EVENT_TYPES.indexOf(event.type);
    if (!("key" in event)) return [kind, event.x, event.y];
    this.#key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    return [kind, 0, 0];
  }

  #host(): CanvasOptions {
    return this.#options ?? this.#refuse(NO_CANVAS);
  }

  #resize(width: number, height: number): void {
    Object.assign(this.#host().context.canvas, { width, height });
    this.#isOpen = true;
    this.#host().onResize?.(width, height);
  }

  #context(): CanvasOptions["context"] {
    if (!this.#isOpen) this.#resize(FIRST_WIDTH, FIRST_HEIGHT);
    return this.#host().context;
  }

  #brush(colour: bigint): CanvasOptions["context"] {
    const context = this.#context();
    context.fillStyle = cssColour(colour);
    return context;
  }

  #paintAll(colour: bigint): void {
    const context = this.#brush(colour);
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  }

  // A context throws at a negative radius.
  #paintCircle(x: number, y: number, radius: number, colour: bigint): void {
    const context = this.#brush(colour);
    context.beginPath();
    context.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
    context.fill();
  }

  // A context ignores a width that is not positive, and would draw with the last one.
  #paintLine(x1: number, y1: number, x2: number, y2: number, width: number, colour: bigint): void {
    const context = this.#context();
    if (!(width > 0)) return;
    Object.assign(context, { strokeStyle: cssColour(colour), lineWidth: width, lineCap: "round" });
    context.beginPath();
    context.moveTo(x1, y1);
    context.lineTo(x2, y2);
    context.stroke();
  }

  #paintPolygon(coordinates: number[], colour: bigint): void {
    const context = this.#brush(colour);
    context.beginPath();
    for (let i = 0; i < coordinates.length; i += 2) context.lineTo(coordinates[i] ?? 0, coordinates[i + 1] ?? 0);
    context.fill();
  }

  #paintText(text: string, x: number, y: number, size: number, colour: bigint, isCentred: boolean): void {
    const context = this.#brush(colour);
    if (!(size > 0)) return;
    context.font = `${size}px system-ui, sans-serif`;
    context.textAlign = isCentred ? "center" : "left";
    context.textBaseline = isCentred ? "middle" : "top";
    context.fillText(text, x, y);
  }

  // A context throws at a place that does not fit 32 bits, and such a block is out of sight anyway.
  #paintPixels(x: bigint, y: bigint, columns: bigint, colours: number[]): void {
    const context = this.#context();
    if (BigInt.asIntN(32, x) !== x || BigInt.asIntN(32, y) !== y) return;
    const image = context.createImageData(Number(columns), colours.length / Number(columns));
    const bytes = new DataView(image.data.buffer);
    for (const [index, colour] of colours.entries()) bytes.setInt32(4 * index, (colour << 8) | (~colour >>> 24));
    context.putImageData(image, Number(x), Number(y));
  }
}
