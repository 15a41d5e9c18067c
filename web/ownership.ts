// The shape of the JSON that compiler/ide/ownership.c writes.
import type { Span } from "./diagnostic.js";

interface PlaceEvent {
  /** The variable or a part of it, as it would be written. `xs[_]` is some element of `xs`. */
  place: string;
  span: Span;
}

export type OwnershipEvent =
  | (PlaceEvent & { kind: "move" | "assign" })
  | (PlaceEvent & { kind: "borrow" | "borrow_mut"; lastUse: { span: Span } })
  | (PlaceEvent & { kind: "drop"; conditional: boolean });

export interface VariableFacts {
  name: string;
  function: string;
  kind: "value" | "resource" | "linear" | "reference";
  type: string;
  /** Where it is created. */
  span: Span;
  scopeEnd: { span: Span };
  events: OwnershipEvent[];
}
