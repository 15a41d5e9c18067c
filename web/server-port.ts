// The language server for a page. It takes only the JSON-RPC layer of vscode-languageserver, since the rest cannot be
// trimmed by a bundler and would add 20 KB to the download.
import { BrowserMessageReader, BrowserMessageWriter, createMessageConnection } from "vscode-jsonrpc/browser";
import type { Compiler } from "./compiler.js";
import { serve } from "./server/server.js";

/** Serves JSON-RPC messages, as plain objects. Only the files that the client has opened exist, as `file:///NAME`. */
export function serveLanguage(port: MessagePort, compiler: Compiler): void {
  const connection = createMessageConnection(new BrowserMessageReader(port), new BrowserMessageWriter(port));
  connection.onRequest("initialize", serve(connection, compiler));
  connection.onRequest("shutdown", () => null);
  connection.listen();
}
