// The forms of a program. Both the Try view and the page of `emit ui` are this list.
import type { Constructor, FormBuild, FormFunction } from "../../web/forms.js";
import { ROOT_FILE } from "../../web/instance.js";
import { make } from "../dom.js";
import { FunctionForm } from "./form.js";

const NO_FORM = "It has no form, since it is generic, has an effect other than IO, or returns a reference.";

// Two functions with the same key can use the same form, wherever they and their types come in their programs.
function keyOf({ name, parameters, results }: FormFunction, choices: Constructor[][]): string {
  const seen: number[] = [];
  return JSON.stringify([name, parameters, results], (key, value) => {
    if (key !== "index") return value;
    return seen.includes(value) ? seen.indexOf(value) : seen.push(value) && choices[value];
  });
}

function withoutForm(name: string): HTMLElement {
  return make("div", "function-form", make("h2", "", make("code", "", name)), make("p", "hint", NO_FORM));
}

export class FormList {
  readonly element = make("div", "forms");
  readonly #catchUp: () => Promise<void>;
  #build: FormBuild | null = null;
  #file = ROOT_FILE;
  #forms = new Map<string, FunctionForm>();
  #indices = new Map<string, number>();

  /** `catchUp` is awaited before each call, and may show a newer build. */
  constructor(catchUp: () => Promise<void> = async () => {}) {
    this.#catchUp = catchUp;
  }

  /** A function that has kept its types keeps what was entered for it, also over a time without a build. */
  show(build: FormBuild | null, file = ROOT_FILE): void {
    if (build === this.#build) return;
    this.#build = build;
    this.#file = file;
    this.#indices.clear();
    this.element.hidden = !build;
    for (const form of this.#forms.values()) form.reset();
    if (!build) return;
    const { functions, choices } = build.forms;
    const elements = functions.map((described) => this.#elementFor(described, choices));
    this.#forms = new Map([...this.#forms].filter(([key]) => this.#indices.has(key)));
    // An element that is moved loses the focus.
    for (const child of [...this.element.children]) if (!elements.includes(child as HTMLElement)) child.remove();
    for (const [index, element] of elements.entries()) {
      const present = this.element.children[index] ?? null;
      if (present !== element) this.element.insertBefore(element, present);
    }
  }

  #elementFor(described: FormFunction, choices: Constructor[][]): HTMLElement {
    if (!described.parameters) return withoutForm(described.name);
    const key = keyOf(described, choices);
    const form = this.#forms.get(key) ?? new FunctionForm(described.name, described, choices, () => this.#find(key));
    this.#forms.set(key, form);
    this.#indices.set(key, described.index);
    return form.element;
  }

  async #find(key: string) {
    await this.#catchUp();
    const index = this.#indices.get(key);
    return this.#build && index !== undefined ? { wasm: this.#build.wasm, index, file: this.#file } : null;
  }
}
