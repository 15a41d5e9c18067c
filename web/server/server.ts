// The language server, apart from how its messages travel.
import type * as Protocol from "vscode-languageserver";
import type { Compiler } from "../compiler.js";
import { LanguageService } from "../language/service.js";
import { watchDiagnostics } from "./diagnostics.js";
import { type Disk, Documents, nameOf } from "./documents.js";
import { CAPABILITIES, REQUESTS, type Session } from "./requests.js";

/** What the server needs of a connection. A handler that throws is answered with an error, and the server goes on. */
export interface Channel {
  onRequest<Parameters>(method: string, handler: (parameters: Parameters) => unknown): unknown;
  onNotification<Parameters>(method: string, handler: (parameters: Parameters) => void): unknown;
  sendNotification(method: string, parameters: unknown): Promise<void>;
}

export type Initializer = (parameters: Protocol.InitializeParams) => Protocol.InitializeResult;

function followDocuments(channel: Channel, { documents, service }: Session): void {
  const refresh = watchDiagnostics(documents, service, (parameters) => {
    // A client that has gone needs no diagnostics.
    channel.sendNotification("textDocument/publishDiagnostics", parameters).catch(() => {});
  });
  channel.onNotification("textDocument/didOpen", ({ textDocument }: Protocol.DidOpenTextDocumentParams) => {
    documents.add(textDocument.uri, textDocument.version, textDocument.text);
    refresh();
  });
  channel.onNotification("textDocument/didChange", (parameters: Protocol.DidChangeTextDocumentParams) => {
    documents.change(parameters.textDocument.uri, parameters.textDocument.version, parameters.contentChanges);
    refresh();
  });
  channel.onNotification("textDocument/didClose", ({ textDocument }: Protocol.DidCloseTextDocumentParams) => {
    documents.open.delete(nameOf(textDocument.uri));
    refresh();
  });
  channel.onNotification("textDocument/didSave", refresh);
  channel.onNotification("workspace/didChangeWatchedFiles", refresh);
}

/** Gives the handler of `initialize`. That request, `shutdown` and `exit` are for the transport to register. */
export function serve(channel: Channel, compiler: Compiler, disk?: Disk): Initializer {
  const documents = new Documents(disk);
  const session = { compiler, documents, service: new LanguageService(compiler, documents), showsDisabled: false };
  followDocuments(channel, session);
  for (const [method, answer] of Object.entries(REQUESTS)) {
    channel.onRequest(method, (parameters: never) => {
      documents.forgetMeasures();
      return answer(session, parameters);
    });
  }
  return ({ workspaceFolders, rootUri, capabilities }) => {
    session.showsDisabled = capabilities?.textDocument?.codeAction?.disabledSupport ?? false;
    documents.workspaceFolders = workspaceFolders?.map((folder) => folder.uri) ?? (rootUri ? [rootUri] : []);
    return { capabilities: CAPABILITIES, serverInfo: { name: "affinescript" } };
  };
}
