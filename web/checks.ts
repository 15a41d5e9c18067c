// The shape of the JSON that compiler/ide/checks.c writes.
import type { Span } from "./diagnostic.js";

export interface RunTimeCheck {
  kind: "bounds" | "overflow" | "division" | "shift";
  /** It cannot fail, so no code is made for it. */
  proved: boolean;
  span: Span;
}
