// The form of one function, with its buttons and the result of its last call.
import type { Constructor, Signature } from "../../web/forms.js";
import { ROOT_FILE } from "../../web/instance.js";
import { button, fill, make, withCode } from "../dom.js";
import { callFunction } from "./call.js";
import { type Answers, type Field, fieldsFor, focusInside, Refusal } from "./fields.js";
import { showOutput, showResults } from "./results.js";

export interface Target {
  wasm: BufferSource;
  index: number;
  /** The file that was built in the place of the root file. */
  file: string;
}

/** Finds the function in the latest build, or gives null if it is not there. */
export type FindTarget = () => Promise<Target | null>;

let formCount = 0;

export class FunctionForm {
  readonly element: HTMLFormElement;
  readonly #signature: Signature;
  readonly #findTarget: FindTarget;
  readonly #fields: Field;
  readonly #submit: HTMLButtonElement;
  readonly #stop: HTMLButtonElement;
  readonly #outcome = make("div", { className: "form-outcome", ariaLive: "polite" });
  readonly #complaint = make("p", { className: "failed", role: "alert", id: `form-complaint-${formCount++}` });
  #refused: HTMLElement | null = null;
  #current = new AbortController();

  constructor(name: string, signature: Signature, choices: Constructor[][], findTarget: FindTarget) {
    this.#signature = signature;
    this.#findTarget = findTarget;
    this.#fields = fieldsFor(signature.parameters, choices);
    this.#submit = make("button", { className: "primary", ariaLabel: `Call ${name}` }, "Call");
    this.#stop = button("", () => this.#current.abort(), "Stop");
    Object.assign(this.#stop, { ariaLabel: `Stop ${name}`, hidden: true });
    this.element = make(
      "form",
      { className: "function-form", ariaLabel: name, noValidate: true },
      make("h2", "", make("code", "", name)),
      this.#fields.element,
      make("div", "form-actions", this.#submit, this.#stop),
      this.#outcome,
    );
    this.element.addEventListener("input", () => this.#withdrawComplaint());
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#call();
    });
  }

  /** Ends any call, and forgets its result. What was entered stays. */
  reset(): void {
    this.#current.abort();
    this.#current = new AbortController();
    this.#withdrawComplaint();
    this.#outcome.replaceChildren();
    this.#showStop(false);
  }

  async #call(): Promise<void> {
    const target = await this.#findTarget();
    this.reset();
    const answers = target && this.#gather(target.index);
    if (!answers) return;
    const call = this.#current;
    this.#showStop(true);
    const outcome = await callFunction(target.wasm, answers.lines, call.signal);
    if (call !== this.#current) return;
    this.#showStop(false);
    const { answer } = outcome;
    outcome.stderr = outcome.stderr.replaceAll(`panic at ${ROOT_FILE}:`, () => `panic at ${target.file}:`);
    const refusal = answer?.event === "refusal" && answers.refusals[answer.number];
    if (refusal) return this.#complain(refusal);
    fill(this.#outcome, ...showOutput(outcome), ...(answer ? showResults(this.#signature.results, answer.texts) : []));
    this.#outcome.scrollIntoView({ block: "nearest" });
  }

  #gather(index: number): Answers | null {
    const answers = { lines: [String(index)], refusals: [] };
    try {
      this.#fields.write(answers);
      return answers;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#complain(error);
      return null;
    }
  }

  #showStop(isCalling: boolean): void {
    if (this.#stop.matches(":focus")) this.#submit.focus();
    this.#stop.hidden = !isCalling;
  }

  #complain({ element, message }: Refusal): void {
    element.after(fill(this.#complaint, ...withCode(message)));
    this.#refused = focusInside(element);
    this.#refused?.setAttribute("aria-describedby", this.#complaint.id);
    if (element.matches("label")) this.#refused?.setAttribute("aria-invalid", "true");
  }

  #withdrawComplaint(): void {
    this.#complaint.remove();
    for (const name of ["aria-describedby", "aria-invalid"]) this.#refused?.removeAttribute(name);
  }
}
