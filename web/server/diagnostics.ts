// Keeps the client's diagnostics up to date, for every open file and all that it imports.

import type { Diagnostic as ClientDiagnostic, PublishDiagnosticsParams } from "vscode-languageserver";
import type { Diagnostic, Span } from "../diagnostic.js";
import type { LanguageService } from "../language/service.js";
import { messageOf } from "../wording.js";
import type { Documents } from "./documents.js";

// Keystrokes that come faster than this are checked together.
const DELAY_MILLISECONDS = 40;
const SEVERITIES = { error: 1, warning: 2 } as const;
const UNNECESSARY = 1;
const UNUSED_CODES = ["W0001", "W0002", "W0003"];

// The library's files have no URI.
const isInWorkspace = (span: Span) => span.file.includes(":");
const startOf = (file: string): Span => ({ file, line: 1, column: 1, endLine: 1, endColumn: 1 });

function toClientDiagnostic(documents: Documents, diagnostic: Diagnostic): ClientDiagnostic {
  const { code, message, notes, help, labels } = diagnostic;
  return {
    range: documents.rangeOf(diagnostic.span),
    severity: SEVERITIES[diagnostic.severity],
    source: "affinescript",
    code,
    message: [message, ...notes.map((note) => `note: ${note}`), ...(help ? [`help: ${help}`] : [])].join("\n"),
    tags: UNUSED_CODES.includes(code) ? [UNNECESSARY] : [],
    relatedInformation: labels
      .filter((label) => isInWorkspace(label.span))
      .map((label) => ({ location: documents.locationOf(label.span), message: label.message })),
  };
}

function diagnose(service: LanguageService, file: string): Diagnostic[] {
  try {
    return service
      .diagnostics(file)
      .map((found) => (isInWorkspace(found.span) ? found : { ...found, span: startOf(file) }));
  } catch (error) {
    const message = messageOf(error);
    return [{ severity: "error", code: "E0999", message, span: startOf(file), labels: [], notes: [], help: null }];
  }
}

// A file that several programs import is told of by each.
function diagnoseAll(service: LanguageService, open: string[]): Map<string, Map<string, Diagnostic>> {
  const byFile = new Map(open.map((file) => [file, new Map<string, Diagnostic>()]));
  for (const diagnostic of open.flatMap((file) => diagnose(service, file))) {
    const { file } = diagnostic.span;
    byFile.set(file, (byFile.get(file) ?? new Map()).set(JSON.stringify(diagnostic), diagnostic));
  }
  return byFile;
}

/** Gives the function to call when a file has changed. */
export function watchDiagnostics(
  documents: Documents,
  service: LanguageService,
  send: (parameters: PublishDiagnosticsParams) => void,
): () => void {
  let shown = new Map<string, string>(); // the URI of each file that was last told of
  let timer: ReturnType<typeof setTimeout> | undefined;
  const publish = () => {
    documents.forgetMeasures();
    const byFile = diagnoseAll(service, [...documents.open.keys()]);
    for (const [file, uri] of shown) if (!byFile.has(file)) send({ uri, diagnostics: [] });
    shown = new Map([...byFile.keys()].map((file) => [file, documents.uriOf(file)]));
    for (const [file, found] of byFile) {
      const diagnostics = [...found.values()].map((diagnostic) => toClientDiagnostic(documents, diagnostic));
      send({ uri: documents.uriOf(file), version: documents.open.get(file)?.version, diagnostics });
    }
  };
  return () => {
    clearTimeout(timer);
    timer = setTimeout(publish, DELAY_MILLISECONDS);
  };
}
