// Runs one program, and sends each write to the relay at once.
//
// Nothing may be held back here. A running program never returns to the event loop, so if it went on to loop in
// silence, no timer could send what was held. For the same reason it cannot hear that the relay is falling behind, so
// it paces itself.
import { run } from "../../web/index.js";
import { messageOf } from "../format.js";
import type { Piece } from "./transcript.js";

export interface Job {
  wasm: Uint8Array<ArrayBuffer>;
  stdin: string;
}

export type Ending = { exitCode: number; milliseconds: number } | { failure: string };
export type ProgramMessage = Piece | { ending: Ending };

// In Chromium, receiving a message costs about three times as much as sending it. Giving the relay twice that keeps
// its queue short on fast and slow machines alike, as no fixed rate could.
const RELAY_TIME_PER_SENDING_TIME = 6;
// A burst that the relay can clear in this time is not slowed at all.
const ALLOWED_BACKLOG_MILLISECONDS = 200;

let relayIdleAt = 0;

function sendPaced(relay: MessagePort, message: ProgramMessage): void {
  const before = performance.now();
  relay.postMessage(message);
  const cost = (performance.now() - before) * RELAY_TIME_PER_SENDING_TIME;
  // The cap keeps a pause of the whole machine from being taken for a slow send.
  relayIdleAt = Math.max(relayIdleAt, before) + Math.min(cost, ALLOWED_BACKLOG_MILLISECONDS);
  while (performance.now() < relayIdleAt - ALLOWED_BACKLOG_MILLISECONDS) {
    // A worker has no way to sleep without shared memory, which needs special headers.
  }
}

async function runJob({ wasm, stdin }: Job, relay: MessagePort): Promise<Ending> {
  const start = performance.now();
  const { exitCode } = await run(wasm, { stdin, onOutput: (stream, text) => sendPaced(relay, { stream, text }) });
  return { exitCode, milliseconds: performance.now() - start };
}

addEventListener("message", async ({ data: job, ports: [relay] }: MessageEvent<Job>) => {
  if (!relay) throw new Error("a job must bring the relay's port");
  const ending = await runJob(job, relay).catch((error: unknown) => ({ failure: messageOf(error) }));
  relay.postMessage({ ending } satisfies ProgramMessage);
});
