// The language server for desktop editors: over standard input and output, with the files that are not open on disk.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createConnection } from "vscode-languageserver/node";
import type { Compiler } from "../compiler.js";
import type { Disk } from "./documents.js";
import { serve } from "./server.js";

// What cannot be read is not there, and the compiler says so where it is imported.
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function listFolder(url: URL): string[] {
  return readdirSync(url, { withFileTypes: true }).flatMap((entry) => {
    if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
    if (entry.isDirectory()) return [`${entry.name}/`];
    return entry.name.endsWith(".affine") ? [entry.name] : [];
  });
}

// Reading a pipe or a device could wait for ever.
function readFile(url: URL): Uint8Array | undefined {
  return statSync(url, { throwIfNoEntry: false })?.isFile() ? readFileSync(url) : undefined;
}

const DISK: Disk = {
  read: (uri) => unlessUnreadable(() => readFile(new URL(uri))),
  list: (uri) => unlessUnreadable(() => listFolder(new URL(uri))) ?? [],
};

export function serveStandardStreams(compiler: Compiler): void {
  const connection = createConnection(process.stdin, process.stdout);
  connection.onInitialize(serve(connection, compiler, DISK));
  connection.listen();
}
