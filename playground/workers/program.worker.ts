// Runs one program, and sends each write to the relay at once.
//
// Nothing may be held back here. A running program never returns to the event loop, so if it went on to loop in
// silence, no timer could send what was held.

import type { Frame as Call, CanvasEvent, Check, SourceMap, TestResult, TraceEvent } from "../../web/index.js";
import { findFault } from "../../web/lesson.js";
import { run, runTests } from "../../web/run.js";
import { clip, messageOf } from "../../web/wording.js";
import { Easel } from "./easel.js";
import { sendPaced } from "./pacer.js";
import type { Piece } from "./transcript.js";

export interface Job {
  wasm: Uint8Array<ArrayBuffer>;
  sourceMap: SourceMap | undefined;
  /** If it is empty, the program asks the page for each line. */
  stdin: string;
  args: string[];
  isTest: boolean;
  /** In the tour, how to check the answer, and the module to check. */
  exercise: { check: Check; wasm: Uint8Array<ArrayBuffer> } | null;
}

/** What the page sends during a run. */
export type Interaction = { line: string | null } | { time: number; events: CanvasEvent[] };

/** Frames go straight to the page. The relay would hold them to the pace of text. */
export interface Frame {
  picture: ImageBitmap;
  wantsNext: boolean;
}

export type RunEvent =
  | { kind: "prompt" }
  | { kind: "test"; result: TestResult }
  | { kind: "trace"; event: TraceEvent }
  | { kind: "traceCut" }
  | { kind: "verdict"; fault: string | null };

export type Ending =
  { exitCode: number; milliseconds: number; stack: Call[]; picture?: ImageBitmap } | { failure: string };
/** A bare string is standard output, which crosses to the relay in two thirds of the time that way. */
export type ProgramMessage = string | Piece | RunEvent | { ending: Ending };
type Send = (message: ProgramMessage) => void;

const MOST_TRACE_EVENTS = 3_000;
const MOST_VALUE_CHARACTERS = 300;
const MOST_TEST_CHARACTERS = 5_000;

const easel = new Easel();
let takeLine: (line: string | null) => void = () => {};
let waitingMilliseconds = 0;

async function askForLine(send: Send): Promise<string | null> {
  const start = performance.now();
  await easel.showSoFar();
  const line = await new Promise<string | null>((resolve) => {
    takeLine = resolve;
    send({ kind: "prompt" });
  });
  waitingMilliseconds += performance.now() - start;
  if (line === null) return null;
  send({ stream: "stdin", text: `${line}\n` });
  return `${line}\n`;
}

function clipValues(event: TraceEvent): TraceEvent {
  const shorten = (value: string) => clip(value, MOST_VALUE_CHARACTERS);
  if (event.event === "perform") return { ...event, arguments: event.arguments.map(shorten) };
  return event.event === "resume" ? { ...event, value: shorten(event.value) } : event;
}

function traceSender(send: Send): (event: TraceEvent) => void {
  let count = 0;
  return (event) => {
    if (count < MOST_TRACE_EVENTS) send({ kind: "trace", event: clipValues(event) });
    if (count++ === MOST_TRACE_EVENTS) send({ kind: "traceCut" });
  };
}

async function runProgram({ wasm, sourceMap, stdin, args }: Job, send: Send): Promise<Ending> {
  const start = performance.now();
  const { exitCode, stack = [] } = await run(wasm, {
    sourceMap,
    stdin,
    args,
    onOutput: (stream, text) => send(stream === "stdout" ? text : { stream, text }),
    onTrace: traceSender(send),
    canvas: easel,
    ...(stdin === "" && { onInput: () => askForLine(send) }),
  });
  const milliseconds = performance.now() - start - waitingMilliseconds;
  return { exitCode, milliseconds, stack, picture: await easel.copy() };
}

async function runItsTests({ wasm }: Job, send: Send): Promise<Ending> {
  const start = performance.now();
  let output = { stdout: "", stderr: "" };
  await runTests(wasm, {
    canvas: easel,
    onOutput(stream, text) {
      output[stream] = (output[stream] + text).slice(-MOST_TEST_CHARACTERS);
    },
    onTest(result) {
      send({ kind: "test", result: { ...result, ...output } });
      output = { stdout: "", stderr: "" };
    },
  });
  return { exitCode: 0, milliseconds: performance.now() - start, stack: [] };
}

async function runJob(job: Job, send: Send): Promise<Ending> {
  const { exercise } = job;
  if (!exercise) return (job.isTest ? runItsTests : runProgram)(job, send);
  const judge = async () => send({ kind: "verdict", fault: await findFault(exercise.check, exercise.wasm) });
  // Tests come first, since the program may be an animation that never ends.
  if (exercise.check.kind === "tests") await judge();
  const ending = await runProgram(job, send);
  // Output is checked last, so that an answer that loops can be seen to.
  if (exercise.check.kind === "output") await judge();
  return ending;
}

addEventListener("message", async ({ data, ports: [relay] }: MessageEvent<Job | Interaction>) => {
  if ("line" in data) return takeLine(data.line);
  if ("time" in data) return easel.startFrame(data.time, data.events);
  if (!relay) throw new Error("a job must bring the relay's port");
  const running = runJob(data, (message) => sendPaced(relay, message));
  const ending = await running.catch((error: unknown) => ({ failure: messageOf(error) }));
  relay.postMessage({ ending } satisfies ProgramMessage);
});
