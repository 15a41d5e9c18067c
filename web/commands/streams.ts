// What the commands of the npm bin share: their output, their arguments, and how they give up.
import { writeFileSync } from "node:fs";
import { getSystemErrorMap, type ParseArgsConfig, parseArgs } from "node:util";

export const STATUS_ERRORS = 1;
export const STATUS_TROUBLE = 2;
const STATUS_BROKEN_PIPE = 141;
const READER_GONE = ["EPIPE", "ECONNRESET"];

/** The message goes to standard error, and the status is 2. */
export class Trouble extends Error {}

/** Likewise, followed by the usage. */
export class BadUsage extends Trouble {}

/** Words a system error as C's `strerror` does, without the call and the path that Node adds. */
export function reasonOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  const description = getSystemErrorMap().get(errno)?.[1];
  return description?.replace(/^./, (letter) => letter.toUpperCase()) ?? message;
}

/** This goes around `process.stdout`, whose first use makes a pipe non-blocking for the program that is run next. */
export function write(stream: 1 | 2, bytes: Uint8Array | string): void {
  try {
    writeFileSync(stream, bytes);
  } catch (error) {
    if (READER_GONE.includes((error as NodeJS.ErrnoException).code ?? "")) process.exit(STATUS_BROKEN_PIPE);
    if (stream === 1) write(2, `affinescript: cannot write the output: ${reasonOf(error)}\n`);
    process.exit(STATUS_TROUBLE);
  }
}

export function readArguments<Config extends ParseArgsConfig>(config: Config): ReturnType<typeof parseArgs<Config>> {
  try {
    return parseArgs(config);
  } catch (error) {
    throw new BadUsage(reasonOf(error).split(/\.\s/)[0]);
  }
}
