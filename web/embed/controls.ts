// Run, Stop and the line of status, which an example and an exported page share.

import { button, make } from "../dom.js";
import { messageOf } from "../wording.js";

export interface Status {
  text: string;
  failed?: boolean;
}

export class RunControls {
  readonly runButton = button("run", () => this.run(true), "Run");
  readonly stopButton = make("button", { type: "button", disabled: true, onclick: () => this.stop() }, "Stop");
  readonly status = make("span", { role: "status" });
  readonly #start: (signal: AbortSignal, mayTakeFocus: boolean) => Promise<Status>;
  #current: AbortController | null = null;

  constructor(start: (signal: AbortSignal, mayTakeFocus: boolean) => Promise<Status>) {
    this.#start = start;
  }

  say({ text, failed }: Status): void {
    Object.assign(this.status, { textContent: text, className: failed ? "failed" : "" });
  }

  /** Replaces any run that is still going. A run that the reader did not ask for leaves the focus where it is. */
  async run(isAsked: boolean): Promise<void> {
    this.#current?.abort();
    this.#current = new AbortController();
    const { signal } = this.#current;
    this.stopButton.disabled = false;
    this.say({ text: "Running…" });
    const status = await this.#start(signal, isAsked).catch((error: unknown) => ({
      text: `Could not run: ${messageOf(error)}`,
      failed: true,
    }));
    if (!signal.aborted) this.#finish(status);
  }

  stop(): void {
    if (!this.#current) return;
    this.#current.abort();
    this.#finish({ text: "Stopped" });
  }

  #finish(status: Status): void {
    this.#current = null;
    // A disabled button would take the keyboard's place in the page with it.
    if (this.stopButton.matches(":focus")) this.runButton.focus();
    this.stopButton.disabled = true;
    this.say(status);
  }
}
