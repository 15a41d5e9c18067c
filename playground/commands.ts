// What Run, Stop and Download do.

import type { BuildOptions } from "../web/index.js";
import { buildOptionsFor } from "../web/lesson.js";
import { messageOf } from "../web/wording.js";
import { saveFile } from "./dom.js";
import { formatDuration } from "./format.js";
import type { OutputPanel } from "./panels/output.js";
import type { Program } from "./programs.js";
import type { State, Store, View } from "./store.js";
import type { CompilerClient } from "./workers/compiler-client.js";
import type { Ending, Job, RunEvent } from "./workers/program.worker.js";
import { Run } from "./workers/program-client.js";

type Mode = "run" | "trace" | "test";

const MODES: Record<Mode, { view: View; options: BuildOptions }> = {
  run: { view: "output", options: { sourceMap: true } },
  trace: { view: "effects", options: { trace: true, sourceMap: true } },
  test: { view: "tests", options: { tests: true } },
};

function status(text: string, failed = false): State["status"] {
  return { text, failed };
}

function statusOfRun(exitCode: number, milliseconds: number): State["status"] {
  const time = formatDuration(milliseconds);
  return exitCode === 0 ? status(`Finished in ${time}`) : status(`Exited with status ${exitCode} after ${time}`, true);
}

function statusOfTests({ tests }: State): State["status"] {
  const passed = tests?.filter((test) => test.passed).length ?? 0;
  const failed = (tests?.length ?? 0) - passed;
  return status(`${passed} passed, ${failed} failed`, failed > 0);
}

/** Spaces part the arguments, except between quotes. */
function splitArguments(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

export class Commands {
  readonly #store: Store;
  readonly #compiler: CompilerClient;
  readonly #output: OutputPanel;
  #current = new AbortController();
  #run: Run | null = null;

  constructor(store: Store, compiler: CompilerClient, output: OutputPanel) {
    this.#store = store;
    this.#compiler = compiler;
    this.#output = output;
    store.watch(["opened"], () => this.#reset());
  }

  /** Replaces any run that is still going. */
  async run(mode: Mode = "run"): Promise<void> {
    const { program } = this.#store.state;
    const signal = this.#takeOutput(MODES[mode].view);
    this.#store.update({ runs: this.#store.state.runs + 1, busy: true, verdict: null, status: status("Compiling…") });
    const { wasm, sourceMap, report } = await this.#build(program, mode);
    const exercise = wasm && mode === "run" ? await this.#buildExercise(program) : null;
    if (signal.aborted) return;
    if (!wasm) return this.#fail("Did not compile", report);
    if (mode === "test") this.#store.update({ tests: [] });
    if (mode === "trace") this.#store.update({ trace: { events: [], isCut: false, files: program.files } });
    this.#store.update({ status: status("Running…") });
    const args = splitArguments(program.args);
    const job = { wasm, sourceMap, stdin: program.stdin, args, isTest: mode === "test", exercise };
    this.#run = new Run(job, signal, this.#output, (events) => this.#record(events));
    const ending = await this.#run.ending;
    if (!signal.aborted) this.#finish(ending, mode);
  }

  /** Gives the waiting program a line, or with null the end of its input. */
  answer(line: string | null): void {
    this.#store.update({ prompting: false, status: status("Running…") });
    this.#run?.send({ line });
  }

  stop(): void {
    if (!this.#store.state.busy) return;
    this.#current.abort();
    this.#compiler.interrupt();
    this.#store.update({ busy: false, prompting: false, status: status("Stopped") });
  }

  /** Saves the program as it is in the editor now, whatever was last run. */
  async download(): Promise<void> {
    const { wasm, report } = await this.#build(this.#store.state.program, "run");
    if (wasm) saveFile("main.wasm", wasm);
    else this.#fail("Did not compile", report);
  }

  /** Saves the program, likewise, as a page that runs by itself. */
  async exportPage(): Promise<void> {
    const { program } = this.#store.state;
    const { wasm, report } = await this.#build(program, "run");
    if (!wasm) return this.#fail("Did not compile", report);
    const { savePage } = await import("./offline/export-page.js");
    await savePage(
      { title: program.title, files: program.files, stdin: program.stdin, args: splitArguments(program.args) },
      wasm,
    );
  }

  #record(events: RunEvent[]): void {
    const { tests, trace } = this.#store.state;
    const results = events.flatMap((event) => (event.kind === "test" ? [event.result] : []));
    const traced = events.flatMap((event) => (event.kind === "trace" ? [event.event] : []));
    const isCut = events.some(({ kind }) => kind === "traceCut");
    if (tests && results.length > 0) this.#store.update({ tests: [...tests, ...results] });
    if (trace && (traced.length > 0 || isCut)) {
      this.#store.update({ trace: { ...trace, events: [...trace.events, ...traced], isCut } });
    }
    const verdict = events.find((event) => event.kind === "verdict");
    if (verdict) this.#store.update({ verdict });
    if (events.some(({ kind }) => kind === "prompt")) {
      this.#store.update({ view: "output", prompting: true, status: status("Waiting for input") });
    }
  }

  #finish(ending: Ending, mode: Mode): void {
    if ("failure" in ending) {
      this.#fail("Could not run", ending.failure);
      return;
    }
    const { exitCode, milliseconds, stack } = ending;
    if (exitCode !== 0) this.#output.showPanic(stack);
    const outcome = mode === "test" ? statusOfTests(this.#store.state) : statusOfRun(exitCode, milliseconds);
    this.#store.update({ busy: false, prompting: false, status: outcome });
  }

  // The results of one program must not stand beside the source of another.
  #reset(): void {
    this.#current.abort();
    this.#output.reset();
    this.#store.update({
      busy: false,
      prompting: false,
      build: null,
      verdict: null,
      tests: null,
      trace: null,
      status: status("Ready"),
    });
  }

  // Ends the run that was writing to the output. The signal tells when the caller loses the output in its turn.
  #takeOutput(view: View): AbortSignal {
    this.#current.abort();
    this.#current = new AbortController();
    this.#output.clear();
    this.#store.update({ view, prompting: false });
    return this.#current.signal;
  }

  #fail(text: string, report: string): void {
    this.#takeOutput("output");
    this.#output.showReport(report);
    const verdict = { fault: `Not yet: the program ${text.toLowerCase()}. The output says why.` };
    this.#store.update({ busy: false, tests: null, verdict, status: status(text, true) });
  }

  async #buildExercise({ files }: Program): Promise<Job["exercise"]> {
    const check = this.#store.state.lesson?.check;
    const built = check && (await this.#compiler.ask("build", files, buildOptionsFor(check)).catch(() => null));
    return check && built?.wasm ? { check, wasm: built.wasm } : null;
  }

  // If there is no module, the report says why: the program's errors, or the compiler's own failure.
  async #build({ files }: Program, mode: Mode) {
    const { opened } = this.#store.state;
    try {
      const { wasm, sourceMap, report, milliseconds } = await this.#compiler.ask("build", files, MODES[mode].options);
      const build = wasm && { milliseconds, bytes: wasm.length };
      if (opened === this.#store.state.opened) this.#store.update({ build });
      return { wasm, sourceMap, report };
    } catch (error) {
      return { wasm: null, report: messageOf(error) };
    }
  }
}
