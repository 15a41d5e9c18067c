// What `checkFragment` takes and gives. The work is in compiler/ide/fragment.c.
import type { CheckResult, Sources } from "./compiler.js";

export interface FragmentContext {
  /** Each variable's type, written as a parameter's is: `"[Int]"`, `"mut Point"`, `"Int where (self > 0)"`. */
  variables?: Record<string, string>;
  /** A program. The fragment sees what a function at the end of its `main.affine` would. */
  sources?: Sources;
}

export interface FragmentResult extends CheckResult {
  /** Null if there is an error. */
  type: string | null;
  /** A row, such as `Pure` or `IO + Log`. Null if there is an error. */
  effects: string | null;
}

// The files that diagnostics name. No `use` can reach them.
export const EXPRESSION_FILE = "<fragment>";
export const VARIABLES_FILE = "<variables>";

export function filesOfFragment(expression: string, variables: Record<string, string>): Record<string, string> {
  if (typeof expression !== "string") throw new TypeError("Expected the text of an expression.");
  const lines = Object.entries(variables).map(([name, type]) => {
    if (typeof type !== "string") throw new TypeError(`The type of "${name}" must be a string, such as "Int".`);
    return `${name}: ${type}`;
  });
  return { [EXPRESSION_FILE]: expression, [VARIABLES_FILE]: lines.join(",\n") };
}
