#!/usr/bin/env node
// The `affinescript` command of the npm package. The commands that need no JavaScript library are those of the native
// command line, built to WebAssembly.
import { runCompiledCommand, writeUsage } from "./commands/compiled.js";
import { BadUsage, STATUS_TROUBLE, Trouble, write } from "./commands/streams.js";
import { CompilerCrash } from "./instance.js";

// Each is loaded only when it is asked for, since their libraries take a while to start.
const COMMANDS = new Map<string | undefined, () => Promise<{ runCommand(words: string[]): Promise<void> }>>([
  ["docs", () => import("./commands/docs.js")],
  ["lsp", () => import("./commands/lsp.js")],
  ["serve", () => import("./commands/serve.js")],
]);

const words = process.argv.slice(2);
try {
  const command = await COMMANDS.get(words[0])?.();
  await (command ? command.runCommand(words.slice(1)) : runCompiledCommand(words));
} catch (error) {
  if (!(error instanceof Trouble || error instanceof CompilerCrash)) throw error;
  write(2, `affinescript: ${error.message}\n`);
  if (error instanceof BadUsage) writeUsage();
  process.exitCode = STATUS_TROUBLE;
}
