// Runs a program in a worker of its own, which can be ended at any moment. isolated.worker.ts is the other side.
import { MissingImports } from "./bridge.js";
import type { CanvasEvent, CanvasOptions } from "./canvas.js";
import type { RunOptions } from "./program.js";
import type { RunResult } from "./run.js";
import { startWorker } from "./start-worker.js";
import type { TraceEvent } from "./trace.js";
import type { Stream } from "./wasi.js";

/** The callbacks stay with the caller, so the worker is only told which of them there are. */
export interface Job {
  wasm: BufferSource;
  options: RunOptions;
  outputLimit: number | undefined;
  wants: { input: boolean; trace: boolean; canvas: boolean };
}

export type Report =
  | { kind: "started" }
  | { kind: "output"; stream: Stream; text: string }
  | { kind: "trace"; event: TraceEvent }
  | { kind: "picture"; picture: ImageBitmap }
  | { kind: "wantsInput" }
  | { kind: "wantsFrame" }
  | { kind: "ended"; result: RunResult }
  | { kind: "failed"; error: unknown; missingImports?: string[] };

export interface Frame {
  time: number | null;
  events: CanvasEvent[];
}

export interface IsolatedOptions extends RunOptions {
  outputLimit?: number;
  signal?: AbortSignal;
  /** Is called when the worker has loaded, which is when the program's own time begins. */
  onStart(): void;
}

function painterOf(canvas: CanvasOptions | undefined): (picture: ImageBitmap) => void {
  let size = "";
  return (picture) => {
    const { width, height } = picture;
    if (canvas && size !== `${width} ${height}`) {
      size = `${width} ${height}`;
      Object.assign(canvas.context.canvas, { width, height });
      canvas.onResize?.(width, height);
    }
    canvas?.context.clearRect(0, 0, width, height);
    canvas?.context.drawImage(picture, 0, 0);
    picture.close();
  };
}

async function nextFrame(canvas: CanvasOptions | undefined): Promise<Frame> {
  const time = (await canvas?.nextFrame()) ?? null;
  return { time, events: (time !== null && canvas?.takeEvents?.()) || [] };
}

/** Gives a function that acts on one report of the worker, and gives the run's result if that has come. */
function listenerFor(port: MessagePort, options: IsolatedOptions): (report: Report) => Promise<RunResult | undefined> {
  const paint = painterOf(options.canvas);
  return async (report) => {
    if (report.kind === "ended") return report.result;
    if (report.kind === "failed")
      throw report.missingImports ? new MissingImports(report.missingImports) : report.error;
    if (report.kind === "started") options.onStart();
    if (report.kind === "output") options.onOutput?.(report.stream, report.text);
    if (report.kind === "trace") options.onTrace?.(report.event);
    if (report.kind === "picture") paint(report.picture);
    if (report.kind === "wantsInput") port.postMessage(await options.onInput?.());
    if (report.kind === "wantsFrame") port.postMessage(await nextFrame(options.canvas));
    return undefined;
  };
}

function jobOf(wasm: BufferSource, all: IsolatedOptions): Job {
  const { onStart, onOutput, onInput, onTrace, canvas, imports, signal, outputLimit, ...options } = all;
  return { wasm, options, outputLimit, wants: { input: !!onInput, trace: !!onTrace, canvas: !!canvas } };
}

/** All output goes to `onOutput`. However the promise settles, the worker has been told to end. */
export function runIsolated(wasm: BufferSource, options: IsolatedOptions): Promise<RunResult> {
  const { port1, port2 } = new MessageChannel();
  const finished = new AbortController();
  const listen = listenerFor(port1, options);
  const running = new Promise<RunResult>((resolve, reject) => {
    const fail = (error: unknown) => {
      finished.abort();
      reject(error);
    };
    options.signal?.addEventListener("abort", () => fail(options.signal?.reason), { signal: finished.signal });
    port1.onmessage = ({ data: report }: MessageEvent<Report>) => {
      if (!finished.signal.aborted) listen(report).then((result) => result && resolve(result), fail);
    };
    port1.postMessage(jobOf(wasm, options));
    startWorker(new URL("./isolated.worker.js", import.meta.url), port2, finished.signal).catch(fail);
  });
  return running.finally(() => {
    finished.abort();
    port1.close();
  });
}
