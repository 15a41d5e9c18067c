// What a program that was built with `trace` reports of its effects. It writes each event as a line of JSON.
import type { Span } from "./diagnostic.js";

interface Event {
  /** Counts the operations from 1. All events of one operation have the same number. */
  number: number;
  /** The call of the operation, the arm, or the `resume`. */
  span: Span;
}

/** Values come as `show` writes them. */
export type TraceEvent =
  | (Event & { event: "perform"; effect: string; operation: string; arguments: string[] })
  | (Event & { event: "handle" })
  | (Event & { event: "resume"; value: string });

/** Gives a function that takes the trace's text in pieces of any size. */
export function traceReader(onEvent: (event: TraceEvent) => void): (text: string) => void {
  let unfinished = "";
  return (text) => {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) onEvent(JSON.parse(line));
  };
}
