// What Run, Stop and Download do.
import { formatDuration, messageOf } from "./format.js";
import type { OutputPanel } from "./panels/output.js";
import type { State, Store } from "./store.js";
import type { CompilerClient } from "./workers/compiler-client.js";
import { runInWorker } from "./workers/program-client.js";

const DOWNLOAD_NAME = "main.wasm";

function statusOf(exitCode: number, milliseconds: number): State["status"] {
  const time = formatDuration(milliseconds);
  if (exitCode === 0) return { text: `Finished in ${time}`, failed: false };
  return { text: `Exited with status ${exitCode} after ${time}`, failed: true };
}

function saveFile(wasm: Uint8Array<ArrayBuffer>): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([wasm], { type: "application/wasm" }));
  link.download = DOWNLOAD_NAME;
  link.click();
  // Some browsers read the address only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export class Commands {
  readonly #store: Store;
  readonly #compiler: CompilerClient;
  readonly #output: OutputPanel;
  #current = new AbortController();

  constructor(store: Store, compiler: CompilerClient, output: OutputPanel) {
    this.#store = store;
    this.#compiler = compiler;
    this.#output = output;
    store.watch(["opened"], () => this.#reset());
  }

  /** Replaces any run that is still going. */
  async run(): Promise<void> {
    const signal = this.#takeOutput();
    this.#store.update({ busy: true, status: { text: "Compiling…", failed: false } });
    const { stdin } = this.#store.state.program;
    const { wasm, report } = await this.#build();
    if (signal.aborted) return;
    if (!wasm) return this.#fail("Did not compile", report);
    this.#store.update({ status: { text: "Running…", failed: false } });
    const ending = await runInWorker({ wasm, stdin }, (update) => this.#output.apply(update), signal);
    if (signal.aborted) return;
    if ("failure" in ending) return this.#fail("Could not run", ending.failure);
    this.#store.update({ busy: false, status: statusOf(ending.exitCode, ending.milliseconds) });
  }

  stop(): void {
    this.#current.abort();
    this.#compiler.interrupt();
    this.#store.update({ busy: false, status: { text: "Stopped", failed: false } });
  }

  /** Saves the program as it is in the editor now, whatever was last run. */
  async download(): Promise<void> {
    const { wasm, report } = await this.#build();
    if (wasm) saveFile(wasm);
    else this.#fail("Did not compile", report);
  }

  // The output of one program must not stand beside the source of another.
  #reset(): void {
    this.#current.abort();
    this.#output.reset();
    this.#store.update({ busy: false, build: null, status: { text: "Ready", failed: false } });
  }

  // Ends the run that was writing to the output. The signal tells when the caller loses the output in its turn.
  #takeOutput(): AbortSignal {
    this.#current.abort();
    this.#current = new AbortController();
    this.#output.clear();
    this.#store.update({ view: "output" });
    return this.#current.signal;
  }

  #fail(status: string, report: string): void {
    this.#takeOutput();
    this.#output.showReport(report);
    this.#store.update({ busy: false, status: { text: status, failed: true } });
  }

  // If there is no module, the report says why: the program's errors, or the compiler's own failure.
  async #build() {
    const { program, opened } = this.#store.state;
    try {
      const { wasm, report, milliseconds } = await this.#compiler.ask("build", program.source);
      const build = wasm && { milliseconds, bytes: wasm.length };
      if (opened === this.#store.state.opened) this.#store.update({ build });
      return { wasm, report };
    } catch (error) {
      return { wasm: null, report: messageOf(error) };
    }
  }
}
