// Programs with a cursor in them, written `‸`, and a language service over them.
import assert from "node:assert/strict";
import { LanguageService, loadCompiler, run, workspaceOf } from "affinescript-playground";

export const compiler = await loadCompiler();

const current = {};
const service = new LanguageService(compiler, workspaceOf(current));

/** Makes these the only files of the one service, so that each test also shows that nothing stale is kept. */
export function open(marked) {
  const files = typeof marked === "string" ? { "main.affine": marked } : { ...marked };
  let place;
  for (const [file, text] of Object.entries(files)) {
    if (!text.includes("‸")) continue;
    const lines = text
      .split("‸")[0]
      .replace(/^\uFEFF/, "")
      .split("\n");
    place = { file, line: lines.length, column: [...lines.at(-1)].length + 1 };
    files[file] = text.replace("‸", "");
  }
  for (const file of Object.keys(current)) delete current[file];
  Object.assign(current, files);
  return { service, files, place };
}

export function ask(question, marked, ...rest) {
  const { service, place } = open(marked);
  return service[question](place, ...rest);
}

function offsetOf(text, line, column) {
  const lines = text.split(/(?<=\n)/);
  const before = [...(lines[line - 1] ?? "")].slice(0, column - 1 + Number(line === 1 && text.startsWith("\uFEFF")));
  return lines.slice(0, line - 1).join("").length + before.join("").length;
}

export function applyEdits(files, edits) {
  const edited = { ...files };
  for (const { span, text } of edits.toReversed()) {
    const start = offsetOf(files[span.file], span.line, span.column);
    const end = offsetOf(files[span.file], span.endLine, span.endColumn);
    edited[span.file] = edited[span.file].slice(0, start) + text + edited[span.file].slice(end);
  }
  return edited;
}

export const where = ({ file, line, column }) => `${file}:${line}:${column}`;

export function build(files) {
  const { wasm } = compiler.compile(files);
  assert.ok(wasm, `${compiler.renderDiagnostics()}\n${Object.values(files).join("\n---\n")}`);
  return wasm;
}

export const outputOf = async (files) => (await run(build(files))).stdout;
