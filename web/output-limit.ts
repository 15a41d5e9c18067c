// Ends a run that writes too much.
import { collectOutput, type RunOptions } from "./program.js";
import { type RunResult, run } from "./run.js";
import type { Stream } from "./wasi.js";

export interface LimitedResult extends RunResult {
  /** Is there only if a limit ended the program. The exit code is then 124, and standard error ends with the reason. */
  limit?: "time" | "output";
}

export const LIMIT_STATUS = 124;

/** Thrown through the program's frames. */
class OutputIsFull {}

/** The limit counts the bytes of both streams together. Output is cut there, at the start of a character. */
export async function runWithinOutputLimit(
  wasm: BufferSource,
  limit: number | undefined,
  options: RunOptions,
): Promise<LimitedResult> {
  if (limit === undefined) return run(wasm, options);
  const { output, write } = collectOutput(options);
  const encoder = new TextEncoder();
  let room = Math.floor(limit);
  const onOutput = (stream: Stream, text: string) => {
    const { read, written } = encoder.encodeInto(text, new Uint8Array(Math.min(room, 3 * text.length)));
    room -= written;
    if (read > 0) write(stream, text.slice(0, read));
    if (read < text.length) throw new OutputIsFull();
  };
  try {
    return { ...(await run(wasm, { ...options, onOutput })), ...output };
  } catch (error) {
    if (!(error instanceof OutputIsFull)) throw error;
    write("stderr", `stopped: the program wrote more than its limit of ${limit} bytes\n`);
    return { ...output, exitCode: LIMIT_STATUS, limit: "output" };
  }
}
