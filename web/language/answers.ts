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

export interface Completions {
  items: Description[];
  /** The word that an item replaces, which may be empty. */
  span: Span;
}

export interface Signature extends Description {
  /** Each as it stands in the signature. */
  parameters: string[];
  /** The index of the one that the position is at. It is past the last if the call has too many arguments. */
  active: number;
}

export interface Reference {
  span: Span;
  isDeclaration: boolean;
}

export interface Edit {
  span: Span;
  text: string;
}

export interface Refusal {
  refusal: string;
}

export interface Fix {
  title: string;
  /** With the span, that of the diagnostic which it mends. */
  code: string;
  span: Span;
  edits: Edit[];
}

export type Rewrite = { title: string } & ({ edits: Edit[] } | Refusal);

export interface OutlineEntry extends Description {
  span: Span;
  whole: { span: Span };
  children: OutlineEntry[];
}

export interface Hint {
  kind: "type" | "effects";
  text: string;
  /** Empty: where the text could have been written. */
  span: Span;
}
