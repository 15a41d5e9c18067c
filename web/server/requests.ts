// Each request of the protocol, as a question to the language service.
import { ResponseError } from "vscode-jsonrpc";
import type * as Protocol from "vscode-languageserver";
import type { Compiler } from "../compiler.js";
import type { Edit, NameKind, OutlineEntry, Refusal } from "../language/answers.js";
import type { LanguageService } from "../language/service.js";
import { type Documents, editsToMatch, nameOf } from "./documents.js";

export interface Session {
  compiler: Compiler;
  documents: Documents;
  service: LanguageService;
  /** Whether the client can show an action that cannot be taken. */
  showsDisabled: boolean;
}

type AtPosition = Protocol.TextDocumentPositionParams;
type InDocument = { textDocument: Protocol.TextDocumentIdentifier };

export const CAPABILITIES: Protocol.ServerCapabilities = {
  positionEncoding: "utf-16",
  textDocumentSync: { openClose: true, change: 2, save: true },
  hoverProvider: true,
  completionProvider: { triggerCharacters: [".", ":"] },
  signatureHelpProvider: { triggerCharacters: ["(", ","] },
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  inlayHintProvider: true,
  codeActionProvider: { codeActionKinds: ["quickfix", "refactor.rewrite"] },
  documentFormattingProvider: true,
};

// The protocol's numbers. Importing them by name would bundle the whole of its library.
const KINDS: Record<NameKind, [Protocol.CompletionItemKind, Protocol.SymbolKind]> = {
  keyword: [14, 20],
  variable: [6, 13],
  generic: [25, 26],
  field: [5, 8],
  module: [9, 2],
  function: [3, 12],
  method: [2, 6],
  constant: [21, 14],
  constructor: [20, 22],
  alias: [7, 5],
  struct: [22, 23],
  enum: [13, 10],
  trait: [8, 11],
  impl: [7, 19],
  effect: [23, 24],
};
const TYPE_HINT = 1;
const REQUEST_FAILED = -32803;

function markdown(value: string): Protocol.MarkupContent | undefined {
  return value ? { kind: "markdown", value } : undefined;
}

function accepted<T extends object>(answer: T | Refusal | null): T | null {
  if (answer && "refusal" in answer) throw new ResponseError(REQUEST_FAILED, `Cannot rename: ${answer.refusal}.`);
  return answer;
}

function toWorkspaceEdit(documents: Documents, edits: Edit[]): Protocol.WorkspaceEdit {
  const changes: Record<string, Protocol.TextEdit[]> = {};
  for (const { span, text } of edits) {
    const { uri, range } = documents.locationOf(span);
    changes[uri] ??= [];
    changes[uri].push({ range, newText: text });
  }
  return { changes };
}

function hover({ documents, service }: Session, parameters: AtPosition): Protocol.Hover | null {
  const found = service.hover(documents.placeOf(parameters));
  if (!found) return null;
  const value = `\`\`\`affinescript\n${found.signature}\n\`\`\`\n\n${found.documentation}`.trimEnd();
  return { contents: { kind: "markdown", value }, range: documents.rangeOf(found.span) };
}

// A client can only be told to ask after any colon, though a single one calls for nothing.
function isAfterLoneColon(documents: Documents, { textDocument, position, context }: Protocol.CompletionParams) {
  const document = documents.open.get(nameOf(textDocument.uri));
  return context?.triggerCharacter === ":" && !document?.getText().endsWith("::", document.offsetAt(position));
}

function completion({ documents, service }: Session, parameters: Protocol.CompletionParams): Protocol.CompletionList {
  const found = isAfterLoneColon(documents, parameters) ? null : service.completions(documents.placeOf(parameters));
  if (!found) return { isIncomplete: false, items: [] };
  const range = documents.rangeUpTo(found.span, parameters.position);
  const items = found.items.map(({ name, kind, signature, documentation }) => ({
    label: name,
    kind: KINDS[kind][0],
    detail: signature === name ? undefined : signature,
    documentation: markdown(documentation),
    sortText: `${kind === "variable" || kind === "field" ? 0 : 1}${name}`,
    textEdit: { range, newText: name },
  }));
  return { isIncomplete: false, items };
}

// Parameters go by their offsets, since two may be written alike.
function signatureHelp({ documents, service }: Session, parameters: AtPosition): Protocol.SignatureHelp | null {
  const found = service.signature(documents.placeOf(parameters));
  if (!found) return null;
  let end = found.signature.indexOf(`(${found.parameters[0]}`);
  const labels = found.parameters.map((text): Protocol.ParameterInformation => {
    const start = found.signature.indexOf(text, end + 1);
    end = start + text.length;
    return { label: [start, end] };
  });
  const signature = { label: found.signature, documentation: markdown(found.documentation), parameters: labels };
  return { signatures: [signature], activeSignature: 0, activeParameter: found.active };
}

function definition({ documents, service }: Session, parameters: AtPosition): Protocol.Location | null {
  const span = service.definition(documents.placeOf(parameters));
  return span && documents.locationOf(span);
}

function references({ documents, service }: Session, parameters: Protocol.ReferenceParams): Protocol.Location[] {
  return service
    .references(documents.placeOf(parameters))
    .filter(({ isDeclaration }) => parameters.context?.includeDeclaration || !isDeclaration)
    .map(({ span }) => documents.locationOf(span));
}

function prepareRename({ documents, service }: Session, parameters: AtPosition): Protocol.Range | null {
  const found = accepted(service.prepareRename(documents.placeOf(parameters)));
  return found && documents.rangeOf(found.span);
}

function rename({ documents, service }: Session, parameters: Protocol.RenameParams): Protocol.WorkspaceEdit | null {
  const found = accepted(service.rename(documents.placeOf(parameters), parameters.newName));
  return found && toWorkspaceEdit(documents, found.edits);
}

function documentSymbol({ documents, service }: Session, { textDocument }: InDocument): Protocol.DocumentSymbol[] {
  const convert = ({ name, kind, signature, span, whole, children }: OutlineEntry): Protocol.DocumentSymbol => ({
    name,
    kind: KINDS[kind][1],
    detail: signature === name ? undefined : signature,
    range: documents.rangeOf(whole.span),
    selectionRange: documents.rangeOf(span),
    children: children.map(convert),
  });
  return service.symbols(nameOf(textDocument.uri)).map(convert);
}

function inlayHint({ documents, service }: Session, parameters: Protocol.InlayHintParams): Protocol.InlayHint[] {
  const { start, end } = parameters.range;
  const hints = service.hints(nameOf(parameters.textDocument.uri)).map(({ kind, text, span }): Protocol.InlayHint => {
    return { position: documents.rangeOf(span).start, label: text, kind: TYPE_HINT, paddingLeft: kind === "effects" };
  });
  return hints.filter(({ position }) => position.line >= start.line && position.line <= end.line);
}

function quickFixes({ documents, service }: Session, parameters: Protocol.CodeActionParams): Protocol.CodeAction[] {
  const { textDocument, range, context } = parameters;
  const first = documents.placeOf({ textDocument, position: range.start });
  const last = documents.placeOf({ textDocument, position: range.end });
  return service.fixes(first.file, first.line, last.line).map(({ title, code, span, edits }) => {
    const { line, character } = documents.rangeOf(span).start;
    const diagnostics = context?.diagnostics?.filter(
      (shown) => shown.code === code && shown.range.start.line === line && shown.range.start.character === character,
    );
    return { title, kind: "quickfix", diagnostics, edit: toWorkspaceEdit(documents, edits) };
  });
}

function rewrites(session: Session, { textDocument, range }: Protocol.CodeActionParams): Protocol.CodeAction[] {
  const { documents, service, showsDisabled } = session;
  const found = service.rewrite(documents.placeOf({ textDocument, position: range.start }));
  if (!found) return [];
  const action = { title: found.title, kind: "refactor.rewrite" };
  if ("edits" in found) return [{ ...action, edit: toWorkspaceEdit(documents, found.edits) }];
  return showsDisabled ? [{ ...action, disabled: { reason: found.refusal } }] : [];
}

// Kinds form a hierarchy, in which `refactor` asks for `refactor.rewrite` too.
function codeAction(session: Session, parameters: Protocol.CodeActionParams): Protocol.CodeAction[] {
  const isWanted = (kind: string) =>
    parameters.context?.only?.some((asked) => asked === "" || `${kind}.`.startsWith(`${asked}.`)) ?? true;
  return [
    ...(isWanted("quickfix") ? quickFixes(session, parameters) : []),
    ...(isWanted("refactor.rewrite") ? rewrites(session, parameters) : []),
  ];
}

function formatting({ compiler, documents }: Session, { textDocument }: InDocument): Protocol.TextEdit[] | null {
  const document = documents.open.get(nameOf(textDocument.uri));
  const text = document && compiler.format(document.getText()).text;
  return document && typeof text === "string" ? editsToMatch(document, text) : null;
}

export const REQUESTS: Record<string, (session: Session, parameters: never) => unknown> = {
  "textDocument/hover": hover,
  "textDocument/completion": completion,
  "textDocument/signatureHelp": signatureHelp,
  "textDocument/definition": definition,
  "textDocument/references": references,
  "textDocument/prepareRename": prepareRename,
  "textDocument/rename": rename,
  "textDocument/documentSymbol": documentSymbol,
  "textDocument/inlayHint": inlayHint,
  "textDocument/codeAction": codeAction,
  "textDocument/formatting": formatting,
};
