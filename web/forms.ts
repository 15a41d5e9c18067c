// What `compileForms` gives. compiler/ir/lower_form.c and derive_read.c make both the description and the code.

interface Described {
  /** Of the parameter or the field. It is empty if there is none. */
  name: string;
  /** As it would be written. */
  type: string;
}

/** Something to ask for. Nothing can stand for an `opaque` type, such as a function or a `Map`. */
export type Input = Described &
  (
    | { kind: "int" | "float" | "bool" | "char" | "string" | "opaque" }
    | { kind: "record"; parts: Input[] }
    | { kind: "array"; parts: [Input] }
    /** The rule is the predicate. The bounds are in decimal, and are those of the length for an array or a string. */
    | { kind: "refined"; least: string; most: string; rule: string; parts: [Input] }
    /** A struct or an enum, by its place among the `choices`. */
    | { kind: "choice"; index: number }
  );

export interface Constructor {
  name: string;
  parts: Input[];
}

/** How a result is split into texts. An array's first is its length. */
export type Result = Described & ({ kind: "text" | "record"; parts: Result[] } | { kind: "array"; parts: [Result] });

export interface Signature {
  parameters: Input[];
  /** The function's result, and then each of its `mut` parameters. */
  results: Result[];
}

/** There is no signature if the function is generic, has an effect other than `IO`, or returns a reference. */
export type FormFunction = { name: string; index: number } & (Signature | { parameters?: never; results?: never });

export interface Forms {
  functions: FormFunction[];
  choices: Constructor[][];
}

export interface FormBuild {
  forms: Forms;
  wasm: Uint8Array<ArrayBuffer>;
}

/** What a build with forms writes to the trace's stream. A refusal has the number that followed the value. */
export interface FormEvent {
  event: "result" | "refusal";
  number: number;
  texts: string[];
}

/** Takes the compiler's output apart. */
export function readFormBuild(output: Uint8Array): FormBuild {
  const end = output.indexOf("\n".charCodeAt(0));
  return { forms: JSON.parse(new TextDecoder().decode(output.subarray(0, end))), wasm: output.slice(end + 1) };
}
