// Calls one function of a build with forms, in a worker of its own.

import type { FormEvent } from "../../web/forms.js";
import { runIsolated } from "../../web/isolated.js";
import { collectOutput, PANIC_STATUS } from "../../web/program.js";
import { messageOf } from "../../web/wording.js";

const MOST_OUTPUT_BYTES = 100_000;

export interface Outcome {
  /** Null unless the function returned, or was refused its arguments. */
  answer: FormEvent | null;
  stdout: string;
  /** If there is no answer, this ends with the reason. */
  stderr: string;
}

/** The lines are the function's index and its arguments. What was printed is kept however the call ends. */
export async function callFunction(wasm: BufferSource, lines: string[], signal: AbortSignal): Promise<Outcome> {
  const { output, write } = collectOutput({});
  let answer: FormEvent | null = null;
  try {
    signal.throwIfAborted();
    const { exitCode, ...ending } = await runIsolated(wasm, {
      stdin: `${lines.join("\n")}\n`,
      signal,
      outputLimit: MOST_OUTPUT_BYTES,
      defersImports: true,
      onStart() {},
      onOutput: write,
      onTrace(event: object) {
        answer = event as FormEvent;
      },
    });
    const hasExplained = answer || exitCode === PANIC_STATUS || "limit" in ending;
    if (!hasExplained) write("stderr", `Exited with status ${exitCode}.`);
  } catch (error) {
    write("stderr", signal.aborted ? "Stopped." : messageOf(error));
  }
  return { answer, ...output };
}
