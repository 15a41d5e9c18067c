#!/usr/bin/env node
// The `affinescript` command of the npm package.
import { loadCompiler } from "./load.js";
import { serveStandardStreams } from "./server/stdio.js";

const USAGE = "usage: affinescript lsp\n";
const STATUS_TROUBLE = 2;

// Some clients add these to whatever command they are given.
const isClientOption = (argument: string) => argument === "--stdio" || argument.startsWith("--clientProcessId");

function rejectUsage(problem: string): void {
  process.stderr.write(`affinescript: ${problem}\n${USAGE}`);
  process.exitCode = STATUS_TROUBLE;
}

async function runLanguageServer(options: string[]): Promise<void> {
  const unexpected = options.find((option) => !isClientOption(option));
  if (unexpected === undefined) serveStandardStreams(await loadCompiler());
  else rejectUsage(`unexpected argument \`${unexpected}\``);
}

const [command, ...options] = process.argv.slice(2);
if (command === "lsp") await runLanguageServer(options);
else if (command === "help" || command === "--help" || command === "-h") process.stdout.write(USAGE);
else rejectUsage(command === undefined ? "which command?" : `unknown command \`${command}\``);
