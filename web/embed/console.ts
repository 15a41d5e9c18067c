// Runs a module, and shows what it writes and draws. When it reads and has no input, the reader is asked for a line.
import type { CanvasEvent, CanvasOptions } from "../canvas.js";
import { watchCanvas } from "../canvas-events.js";
import { button, isFollowed, make } from "../dom.js";
import { type LimitedOptions, run } from "../limits.js";
import type { LimitedResult } from "../output-limit.js";
import type { Status } from "./controls.js";

export interface ConsoleJob {
  stdin: string;
  args?: string[];
  signal: AbortSignal;
  mayTakeFocus: boolean;
}

type Kind = "stdout" | "stderr" | "stdin" | "warnings";

// Each change of stream costs the page an element. Past this many, the rest is shown without telling the streams apart.
const MOST_PIECES = 2_000;

export function statusOf({ exitCode, limit }: LimitedResult): Status {
  if (limit) return { text: "Stopped: too much output", failed: true };
  return exitCode === 0 ? { text: "Finished" } : { text: `Exited with status ${exitCode}`, failed: true };
}

export class Console {
  readonly #canvas = make("canvas", { role: "img", ariaLabel: "Canvas" });
  readonly #picture = make("div", { className: "picture", hidden: true }, this.#canvas);
  readonly #log = make("pre", { role: "log", ariaLabel: "Output", tabIndex: 0, hidden: true });
  #pieces = 0;
  #unshown: { kind: Kind; text: string }[] = [];

  constructor(parent: HTMLElement) {
    parent.replaceChildren(this.#picture, this.#log);
  }

  write(kind: Kind, text: string): void {
    this.#add(kind, text);
    this.#flush();
  }

  async run(wasm: BufferSource, job: ConsoleJob, limits: LimitedOptions): Promise<LimitedResult> {
    const { stdin, args, signal } = job;
    const ended = new AbortController();
    const watching = { ...job, signal: ended.signal };
    signal.addEventListener("abort", () => this.#flush(), { signal: ended.signal });
    try {
      return await run(wasm, {
        ...limits,
        stdin,
        args,
        signal,
        onOutput: (stream, text) => this.#add(stream, text),
        canvas: this.#canvasOptions(watching),
        ...(stdin === "" && { onInput: () => this.#ask(watching) }),
      });
    } finally {
      ended.abort();
      this.#flush();
    }
  }

  // Writes are gathered, and drawn once a frame.
  #add(kind: Kind, text: string): void {
    const last = this.#unshown.at(-1);
    if (!last) requestAnimationFrame(() => this.#flush());
    if (last && (last.kind === kind || this.#pieces >= MOST_PIECES)) {
      last.text += text;
    } else if (text !== "") {
      this.#unshown.push({ kind, text });
      this.#pieces++;
    }
  }

  #flush(): void {
    if (this.#unshown.length === 0) return;
    const log = this.#log;
    const isFollowing = !log.hidden && isFollowed(log);
    log.hidden = false;
    for (const { kind, text } of this.#unshown.splice(0)) log.append(make("span", { className: kind }, text));
    if (isFollowing) log.scrollTop = log.scrollHeight;
  }

  #canvasOptions({ signal, mayTakeFocus }: ConsoleJob): CanvasOptions {
    const canvas = this.#canvas;
    const events: CanvasEvent[] = [];
    let isAnimating = false;
    signal.addEventListener("abort", () => canvas.style.removeProperty("touch-action"));
    return {
      get context() {
        return canvas.getContext("2d") as CanvasRenderingContext2D;
      },
      onResize: () => {
        this.#picture.hidden = false;
      },
      takeEvents: () => events.splice(0),
      nextFrame: () => {
        if (!isAnimating) watchCanvas(canvas, (event) => events.push(event), signal);
        if (!isAnimating && mayTakeFocus) canvas.focus({ preventScroll: true });
        isAnimating = true;
        return new Promise(requestAnimationFrame);
      },
    };
  }

  async #ask({ signal, mayTakeFocus }: ConsoleJob): Promise<string | null> {
    const field = make("input", { ariaLabel: "Input for the program", placeholder: "Type a line, then Enter" });
    const form = make("form", {}, field);
    const line = new Promise<string | null>((resolve) => {
      const endInput = () => resolve(null);
      form.append(button("", endInput, "End input"));
      signal.addEventListener("abort", endInput);
      form.onsubmit = (event) => {
        event.preventDefault();
        this.write("stdin", `${field.value}\n`);
        resolve(`${field.value}\n`);
      };
    });
    this.#flush();
    this.#log.after(form);
    this.#log.scrollTop = this.#log.scrollHeight;
    // A reader who has answered once is in a conversation with the program.
    if (mayTakeFocus || this.#log.querySelector(".stdin")) field.focus({ preventScroll: true });
    return line.finally(() => form.remove());
  }
}
