// Stands between a program, which may write a hundred thousand times a second, and the page, which gets one update
// each time it says that it is ready. The page's first message brings the program's port.
import type { Ending, ProgramMessage, RunEvent } from "./program.worker.js";
import { Transcript, type Update } from "./transcript.js";

export interface RelayMessage {
  update: Update;
  events: RunEvent[];
  ending: Ending | null;
}

const transcript = new Transcript();
const events: RunEvent[] = [];
let pageIsReady = false;

function send(ending: Ending | null): void {
  pageIsReady = false;
  postMessage({ update: transcript.takeUpdate(), events: events.splice(0), ending } satisfies RelayMessage);
}

function onProgramMessage({ data }: MessageEvent<ProgramMessage>): void {
  const message = typeof data === "string" ? ({ stream: "stdout", text: data } as const) : data;
  if ("ending" in message) {
    send(message.ending);
  } else {
    if ("kind" in message) events.push(message);
    else transcript.append(message);
    if (pageIsReady) send(null);
  }
}

addEventListener("message", ({ ports: [program] }) => {
  if (program) program.onmessage = onProgramMessage;
  pageIsReady = true;
  if (transcript.hasNews || events.length > 0) send(null);
});
