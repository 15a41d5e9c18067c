// Lets a program wait for input that has not been typed yet.
//
// With JSPI, the engine suspends the program inside its read. Without it, the read abandons the run, and a new instance
// starts once the input has come. A program does the same again if its host does, so the journal gives it the answers
// that it had before, and what it writes is held back until it has caught up.

/** Gives more input, or null at its end. */
export type InputSource = () => Promise<string | null>;

interface Jspi {
  Suspending: new (call: (...operands: number[]) => unknown) => WebAssembly.ImportValue;
  promising(entry: WebAssembly.ExportValue | undefined): () => Promise<void>;
}

export const jspi = "Suspending" in WebAssembly ? (WebAssembly as unknown as Jspi) : null;

/** Thrown through the program's frames by a read that has to wait and cannot. */
export class InputNeeded {}

export class Journal {
  // A loop that watches the clock gets one answer many times over, so equal answers share an entry.
  readonly #answers: { value: unknown; count: number }[] = [];
  readonly #inputs: (string | null)[] = [];
  #place = { answer: 0, repeats: 0, input: 0 };

  /** The program has yet to reach the read at which it was last abandoned. */
  get isReplaying(): boolean {
    return this.#place.input < this.#inputs.length;
  }

  /** Adds the input that the program waits for, and goes back to the start for its next instance. */
  rewindWith(input: string | null): void {
    this.#inputs.push(input);
    this.#place = { answer: 0, repeats: 0, input: 0 };
  }

  nextInput(): string | null {
    if (!this.isReplaying) throw new InputNeeded();
    return this.#inputs[this.#place.input++] ?? null;
  }

  /** Makes a call to the host, unless an earlier instance has made it already. */
  once<T>(call: () => T): T {
    if (this.isReplaying) return this.#recall() as T;
    const value = call();
    const last = this.#answers.at(-1);
    if (last && Object.is(last.value, value)) last.count++;
    else this.#answers.push({ value, count: 1 });
    return value;
  }

  #recall(): unknown {
    const place = this.#place;
    const answer = this.#answers[place.answer];
    if (!answer) throw new Error("The program took another path when it was replayed.");
    if (++place.repeats === answer.count) this.#place = { ...place, answer: place.answer + 1, repeats: 0 };
    return answer.value;
  }
}
