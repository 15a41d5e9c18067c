// The shapes of the JSON that the questions in compiler/ide/ answer with.
import type { Span } from "../diagnostic.js";

/** Counted as in a Span: from 1, and columns in Unicode scalar values. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

export type NameKind =
  | "keyword"
  | "variable"
  | "generic"
  | "field"
  | "module"
  | "function"
  | "method"
  | "constant"
  | "constructor"
  | "alias"
  | "struct"
  | "enum"
  | "trait"
  | "impl"
  | "effect";

export interface Description {
  name: string;
  kind: NameKind;
  /** Its declaration, with the type or the effects that were inferred for it. */
  signature: string;
  /** Its `///` comment, which is Markdown, or nothing. */
  documentation: string;
}

export interface Hover extends Description {
  span: Span;
}
