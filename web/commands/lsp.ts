// `affinescript lsp`.
import { loadCompiler } from "../load.js";
import { serveStandardStreams } from "../server/stdio.js";
import { BadUsage } from "./streams.js";

// Some clients add these to whatever command they are given.
const isClientOption = (word: string) => word === "--stdio" || word.startsWith("--clientProcessId");

export async function runCommand(words: string[]): Promise<void> {
  const unexpected = words.find((word) => !isClientOption(word));
  if (unexpected !== undefined) throw new BadUsage(`unexpected argument \`${unexpected}\``);
  serveStandardStreams(await loadCompiler());
}
