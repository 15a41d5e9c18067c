// Each request of the protocol, as a question to the language service.
import type * as Protocol from "vscode-languageserver";
import type { Compiler } from "../compiler.js";
import type { LanguageService } from "../language/service.js";
import type { Documents } from "./documents.js";

export interface Session {
  compiler: Compiler;
  documents: Documents;
  service: LanguageService;
}

export const CAPABILITIES: Protocol.ServerCapabilities = {
  positionEncoding: "utf-16",
  textDocumentSync: { openClose: true, change: 2, save: true },
  hoverProvider: true,
};

function hover({ documents, service }: Session, parameters: Protocol.HoverParams): Protocol.Hover | null {
  const found = service.hover(documents.placeOf(parameters));
  if (!found) return null;
  const value = `\`\`\`affinescript\n${found.signature}\n\`\`\`\n\n${found.documentation}`.trimEnd();
  return { contents: { kind: "markdown", value }, range: documents.rangeOf(found.span) };
}

export const REQUESTS = new Map<string, (session: Session, parameters: never) => unknown>([
  ["textDocument/hover", hover],
]);
