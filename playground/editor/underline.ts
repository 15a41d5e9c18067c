// Underlines the compiler's diagnostics as one types.
import { linter, type Diagnostic as Underline } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import type { Diagnostic } from "../../web/index.js";
import { messageOf } from "../format.js";
import type { CompilerClient } from "../workers/compiler-client.js";

const TYPING_PAUSE_MILLISECONDS = 200;
const MOST_UNDERLINES = 500;
const BYTE_ORDER_MARK = "\uFEFF";

// The compiler counts Unicode scalar values, after any byte-order mark. The editor counts UTF-16 units.
function offsetOf(doc: Text, lineNumber: number, column: number): number {
  const { from, text } = doc.line(lineNumber);
  let index = lineNumber === 1 && text.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
  for (let counted = 1; counted < column && index < text.length; counted++) {
    index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  }
  return from + index;
}

function describe({ message, labels, notes, help }: Diagnostic): string {
  return [
    message,
    ...labels.map((label) => `line ${label.span.line}: ${label.message}`),
    ...notes.map((note) => `note: ${note}`),
    ...(help ? [`help: ${help}`] : []),
  ].join("\n");
}

function underlineOf(doc: Text, diagnostic: Diagnostic): Underline {
  const { span, severity, code } = diagnostic;
  // A fault found in the standard library has no place in this text, so it is marked at the start.
  const isHere = span.file === "main.affine";
  return {
    from: isHere ? offsetOf(doc, span.line, span.column) : 0,
    to: isHere ? offsetOf(doc, span.endLine, span.endColumn) : 0,
    severity,
    source: code,
    message: describe(diagnostic),
  };
}

async function findUnderlines(compiler: CompilerClient, doc: Text): Promise<Underline[]> {
  try {
    const diagnostics = await compiler.ask("check", doc.toString());
    return diagnostics.slice(0, MOST_UNDERLINES).map((diagnostic) => underlineOf(doc, diagnostic));
  } catch (error) {
    return [{ from: 0, to: 0, severity: "warning", message: messageOf(error) }];
  }
}

export function underlineErrors(compiler: CompilerClient): Extension {
  return linter((view) => findUnderlines(compiler, view.state.doc), { delay: TYPING_PAUSE_MILLISECONDS });
}
