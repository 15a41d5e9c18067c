// The shape of the JSON that compiler/base/diagnostic_json.c writes.

/** Lines and columns count from 1, columns in Unicode scalar values. The end is just past the last character. */
export interface Span {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Label {
  span: Span;
  message: string;
}

export interface Diagnostic {
  severity: "error" | "warning";
  code: string;
  message: string;
  span: Span;
  labels: Label[];
  notes: string[];
  help: string | null;
}
