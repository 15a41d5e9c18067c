// Runs one program for isolated.ts, in a browser or in Node.
import { MissingImports } from "./bridge.js";
import type { Frame, Job, Report } from "./isolated.js";
import { runWithinOutputLimit } from "./output-limit.js";
import { receivePort } from "./start-worker.js";
import { WorkerCanvas } from "./worker-canvas.js";

class Caller {
  readonly #port: MessagePort;

  constructor(port: MessagePort) {
    this.#port = port;
  }

  tell(report: Report, ...transfer: Transferable[]): void {
    this.#port.postMessage(report, transfer);
  }

  receive<Message>(): Promise<Message> {
    return new Promise((resolve) => {
      this.#port.onmessage = ({ data }: MessageEvent<Message>) => resolve(data);
    });
  }
}

/** A canvas in this worker, of which the caller gets a copy whenever the program pauses. */
class RemoteCanvas extends WorkerCanvas {
  readonly #caller: Caller;

  constructor(caller: Caller) {
    super();
    this.#caller = caller;
  }

  async sendPicture(): Promise<void> {
    const picture = await this.copy();
    if (picture) this.#caller.tell({ kind: "picture", picture }, picture);
  }

  async nextFrame(): Promise<number | null> {
    await this.sendPicture();
    this.#caller.tell({ kind: "wantsFrame" });
    const { time, events } = await this.#caller.receive<Frame>();
    this.events = events;
    return time;
  }
}

async function runJob(caller: Caller): Promise<void> {
  const { wasm, options, outputLimit, wants } = await caller.receive<Job>();
  const canvas = new RemoteCanvas(caller);
  const onInput = async () => {
    await canvas.sendPicture();
    caller.tell({ kind: "wantsInput" });
    return caller.receive<string | null>();
  };
  caller.tell({ kind: "started" });
  const result = await runWithinOutputLimit(wasm, outputLimit, {
    ...options,
    // A running program never returns to the event loop, so output that was held back here might never be sent.
    onOutput: (stream, text) => caller.tell({ kind: "output", stream, text }),
    ...(wants.trace && { onTrace: (event) => caller.tell({ kind: "trace", event }) }),
    ...(wants.input && { onInput }),
    ...(wants.canvas && { canvas }),
  });
  await canvas.sendPicture();
  caller.tell({ kind: "ended", result });
}

receivePort((port) => {
  const caller = new Caller(port);
  // An error loses its class on the way, so the caller makes this one anew.
  runJob(caller).catch((error: unknown) =>
    caller.tell({ kind: "failed", error, ...(error instanceof MissingImports && { missingImports: error.names }) }),
  );
});
