// Reads the compiler's record of where its output comes from: for the lines of a listing, and for a call stack.

import type { Span } from "./diagnostic.js";
import { countWhile } from "./search.js";

export interface Frame {
  function: string;
  span: Span;
}

/** Plain data, so that it can be sent to a worker. It belongs to one build, and is not meant to be stored. */
export interface SourceMap {
  /** `caller` is the index of the call that the code was inlined at. Index 0 is nowhere. */
  origins: ((Frame & { caller: number }) | null)[];
  /** In order: the output from an offset on has the origin of an index. */
  marks: [offset: number, origin: number][];
}

const DEEPEST_STACK = 200;
// How the WebAssembly Web API asks engines to write a frame. The offset is from the start of the module.
const WASM_FRAME = /wasm-function\[\d+\]:(0x[\da-f]+)/g;

function originAt({ origins, marks }: SourceMap, offset: number) {
  const count = countWhile(marks, ([start]) => start <= offset);
  return origins[marks[count - 1]?.[1] ?? 0];
}

export function linksOfLines(map: SourceMap, listing: string): (Span | null)[] {
  return listing.split("\n").map((line, index) => (line && originAt(map, index)?.span) || null);
}

/** The program's own frames in an error that was thrown through it, with the calls that were inlined put back. */
export function callStack(map: SourceMap, error: Error): Frame[] {
  const frames = [];
  for (const [, offset] of (error.stack ?? "").matchAll(WASM_FRAME)) {
    for (let origin = originAt(map, Number(offset)); origin; origin = map.origins[origin.caller]) {
      frames.push({ function: origin.function, span: origin.span });
    }
  }
  return frames;
}

/** V8 keeps ten frames of an error unless it is told otherwise, and the runtime's own take several of those. */
export function withDeepStacks<T>(action: () => T): T {
  const usual: unknown = Reflect.get(Error, "stackTraceLimit");
  Reflect.set(Error, "stackTraceLimit", DEEPEST_STACK);
  try {
    return action();
  } finally {
    Reflect.set(Error, "stackTraceLimit", usual);
  }
}
