// `affinescript docs`: compiles and runs the examples in Markdown files, and holds each to what it states.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { countLineBreaks, inputOf, lineageOf, marksIn, OPTION_NAMES } from "../example.js";
import { requireText } from "../text.js";
import type { Outcome, Reply, Trial } from "./example.worker.js";
import { findExamples, type PlacedExample } from "./find-examples.js";
import { type Fault, faultsOf } from "./judge.js";
import { BadUsage, readArguments, reasonOf, STATUS_ERRORS, Trouble, write } from "./streams.js";

const USUAL_SECONDS = "10";
const MOST_SECONDS = 86_400;
// About what a browser gives, so that an example that passes here has enough there.
const STACK_MEGABYTES = 1;

class Examiner {
  readonly #seconds: number;
  readonly #isStrict: boolean;
  #worker: Worker | null = null;

  constructor(seconds: number, isStrict: boolean) {
    this.#seconds = seconds;
    this.#isStrict = isStrict;
  }

  /** Checks the last of a file's examples so far. The faults have the file's line numbers. */
  async check(examples: PlacedExample[], example: PlacedExample): Promise<Fault[]> {
    const unknown = [...example.options.keys()].find((name) => !OPTION_NAMES.includes(name));
    if (unknown) throw new Error(`there is no option \`${unknown}\`: choose from ${OPTION_NAMES.join(", ")}`);
    const lineage = lineageOf(examples);
    const source = lineage.map(({ code }) => code).join("");
    const places = lineage.flatMap(({ code, line }) =>
      Array.from({ length: countLineBreaks(code) }, (_, i) => line + i),
    );
    const marks = marksIn(source);
    const firstLine = places.length - countLineBreaks(example.code) + 1;
    const outcome = await this.#try({ source, stdin: inputOf(example.options.get("stdin") ?? "", marks) });
    const faults = faultsOf(
      { marks, firstLine, fails: example.options.has("fails"), isStrict: this.#isStrict },
      outcome,
    );
    return faults.map(({ line, message }) => ({ line: places[line - 1] ?? example.line, message }));
  }

  async close(): Promise<void> {
    await this.#worker?.terminate();
    this.#worker = null;
  }

  async #start(): Promise<Worker> {
    const url = new URL("./example.worker.js", import.meta.url);
    const worker = new Worker(url, { resourceLimits: { stackSizeMb: STACK_MEGABYTES } });
    await once(worker, "message");
    return worker;
  }

  async #try(trial: Trial): Promise<Outcome> {
    this.#worker ??= await this.#start();
    this.#worker.postMessage(trial);
    const signal = AbortSignal.timeout(Math.ceil(this.#seconds * 1000));
    const [reply]: Reply[] = await once(this.#worker, "message", { signal }).catch(async (error: unknown) => {
      await this.close();
      throw signal.aborted ? new Error(`the example is still running after ${this.#seconds} s`) : error;
    });
    if (!reply || "failure" in reply) throw new Error(reply?.failure);
    return reply;
  }
}

function readMarkdown(path: string): string {
  try {
    return requireText("it", readFileSync(path));
  } catch (error) {
    throw new Trouble(`cannot read \`${path}\`: ${reasonOf(error)}`);
  }
}

function readSettings(args: string[]): { paths: string[]; seconds: number; isStrict: boolean } {
  const options = { "time-limit": { type: "string" }, strict: { type: "boolean" } } as const;
  const { values, positionals: paths } = readArguments({ args, options, allowPositionals: true });
  const seconds = Number(values["time-limit"] ?? USUAL_SECONDS);
  if (paths.length === 0) throw new BadUsage("which file?");
  if (!(seconds > 0 && seconds <= MOST_SECONDS)) throw new BadUsage("`--time-limit` takes seconds, up to a day's");
  return { paths, seconds, isStrict: values.strict ?? false };
}

export async function runCommand(args: string[]): Promise<void> {
  const { paths, seconds, isStrict } = readSettings(args);
  const files = paths.map((path) => ({ path, examples: findExamples(readMarkdown(path)) }));
  const examiner = new Examiner(seconds, isStrict);
  const tally = { passed: 0, failed: 0 };
  for (const { path, examples } of files) {
    for (const [index, example] of examples.entries()) {
      if (example.options.has("ignore")) continue;
      const faults = await examiner
        .check(examples.slice(0, index + 1), example)
        .catch(({ message }: Error) => [{ line: example.line, message }]);
      for (const { line, message } of faults) write(1, `${path}:${line}: ${message}\n`);
      tally[faults.length === 0 ? "passed" : "failed"]++;
    }
  }
  await examiner.close();
  write(1, `${tally.passed} passed, ${tally.failed} failed\n`);
  if (tally.failed > 0) process.exitCode = STATUS_ERRORS;
}
