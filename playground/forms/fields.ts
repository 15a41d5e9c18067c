// The controls for one value of a type, and the lines that tell the program what is in them.
import type { Constructor, Input } from "../../web/forms.js";
import { button, fill, make } from "../dom.js";

/** What is being sent. compiler/ir/derive_read.c gives the order of the lines. */
export interface Answers {
  lines: string[];
  /** By number: what to say if the program finds that a value breaks its refinement. */
  refusals: Refusal[];
}

export interface Field {
  element: HTMLElement;
  /** Throws a Refusal if what is there is no value. */
  write(answers: Answers): void;
}

export class Refusal {
  constructor(
    readonly element: HTMLElement,
    readonly message: string,
  ) {}
}

interface Bounds {
  least: bigint;
  most: bigint;
}

interface Place {
  choices: Constructor[][];
  caption: HTMLElement;
  bounds: Bounds;
  /** The choices around this place that the user did not make. One that comes again waits for the user. */
  unasked: number[];
}

const ANY_INT: Bounds = { least: -(2n ** 63n), most: 2n ** 63n - 1n };
const MOST_FIRST_ITEMS = 100;

function clamp(value: bigint, { least, most }: Bounds): bigint {
  return value < least ? least : value > most ? most : value;
}

function leaf(place: Place, control: HTMLElement, lines: (refuse: (message: string) => never) => string[]): Field {
  const element = make("label", "form-field", place.caption, " ", control);
  const refuse = (message: string) => {
    throw new Refusal(element, message);
  };
  return { element, write: (answers) => answers.lines.push(...lines(refuse)) };
}

function describeBounds({ least, most }: Bounds): string {
  if (least === ANY_INT.least) return most === ANY_INT.most ? "that fits 64 bits" : `of at most ${most}`;
  return most === ANY_INT.most ? `of at least ${least} that fits 64 bits` : `from ${least} to ${most}`;
}

function intField(place: Place): Field {
  const { bounds } = place;
  const box = make("input", { type: "number", value: String(clamp(0n, bounds)) });
  if (bounds.least > ANY_INT.least) box.min = String(bounds.least);
  if (bounds.most < ANY_INT.most) box.max = String(bounds.most);
  return leaf(place, box, (refuse) => {
    // The text is used, since a JavaScript number has too few bits.
    const fits = /^-?\d+$/.test(box.value) && clamp(BigInt(box.value), bounds) === BigInt(box.value);
    return fits ? [box.value] : refuse(`Enter a whole number ${describeBounds(bounds)}.`);
  });
}

function floatField(place: Place): Field {
  const box = make("input", { type: "number", step: "any", value: "0" });
  return leaf(place, box, (refuse) => (box.value === "" ? refuse("Enter a number.") : [box.value.toLowerCase()]));
}

function boolField(place: Place): Field {
  const box = make("input", { type: "checkbox" });
  return leaf(place, box, () => [box.checked ? "1" : "0"]);
}

function charField(place: Place): Field {
  const box = make("input", { value: "a", autocapitalize: "off", spellcheck: false });
  return leaf(place, box, (refuse) =>
    /^\P{Surrogate}$/u.test(box.value) ? [String(box.value.codePointAt(0))] : refuse("Enter one character."),
  );
}

function stringField(place: Place): Field {
  const box = make("textarea", { rows: 1, autocapitalize: "off", spellcheck: false, enterKeyHint: "go" });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    box.form?.requestSubmit();
  });
  return leaf(place, box, () => [String(box.value.split("\n").length - 1), box.value]);
}

function opaqueField({ caption }: Place): Field {
  const element = make("div", "form-field", caption, make("span", "hint", "A form cannot make a value of this type."));
  return {
    element,
    write() {
      throw new Refusal(element, "The function cannot be called with this.");
    },
  };
}

function group({ caption }: Place, ...children: HTMLElement[]): HTMLElement {
  return make("fieldset", "", make("legend", "", caption), ...children);
}

function recordField(place: Place, parts: Input[]): Field {
  const { element, write } = fieldsFor(parts, place.choices, place.unasked);
  return { element: group(place, element), write };
}

function arrayField(place: Place, part: Input): Field {
  const { bounds, choices } = place;
  const items: { field: Field; title: Text; remove: HTMLButtonElement }[] = [];
  const list = make("div", "form-parts");
  const add = button("", () => focusInside(append([])), "Add an item");

  function renumber(): void {
    for (const [index, { title, remove }] of items.entries()) {
      title.data = `Item ${index + 1}`;
      remove.ariaLabel = `Remove item ${index + 1}`;
      remove.disabled = items.length <= bounds.least;
    }
    add.disabled = items.length >= bounds.most;
  }

  function append(unasked: number[]): HTMLElement {
    const title = new Text();
    const field = fieldFor(part, { choices, caption: make("span", "", title), bounds: ANY_INT, unasked });
    const item = { field, title, remove: button("quiet", discard, "Remove") };
    const row = list.appendChild(make("div", "form-item", field.element, item.remove));
    function discard(): void {
      items.splice(items.indexOf(item), 1);
      row.remove();
      renumber();
      add.focus();
    }
    items.push(item);
    renumber();
    return row;
  }

  const isEndless = part.kind === "choice" && place.unasked.includes(part.index);
  const count = Math.min(Number(clamp(isEndless ? 0n : 1n, bounds)), MOST_FIRST_ITEMS);
  while (items.length < count) append(place.unasked);
  renumber();
  return {
    element: group(place, list, add),
    write(answers) {
      answers.lines.push(String(items.length));
      for (const { field } of items) field.write(answers);
    },
  };
}

function choiceField(place: Place, index: number): Field {
  const constructors = place.choices[index] ?? [];
  const isEndless = place.unasked.includes(index);
  const menu = make("select", "", ...constructors.map(({ name }) => make("option", "", name)));
  const holder = make("div", "form-chosen");
  // What was entered for a constructor is still there when the user comes back to it.
  const made: Field[] = [];

  function choose(unasked: number[]): void {
    const parts = constructors[menu.selectedIndex]?.parts;
    if (parts) made[menu.selectedIndex] ??= fieldsFor(parts, place.choices, unasked);
    fill(holder, made[menu.selectedIndex]?.element ?? null).hidden = !parts?.length;
  }

  if (isEndless) menu.selectedIndex = constructors.findIndex(({ parts }) => parts.length === 0);
  menu.addEventListener("change", () => choose([]));
  choose([...place.unasked, index]);
  const tag = leaf(place, menu, (refuse) => [menu.selectedIndex < 0 ? refuse("Choose one.") : `${menu.selectedIndex}`]);
  const hasNoChoice = constructors.length === 1 && !isEndless;
  return {
    element: hasNoChoice
      ? group(place, ...(holder.children as Iterable<HTMLElement>))
      : make("div", "form-parts", tag.element, holder),
    write(answers) {
      tag.write(answers);
      made[menu.selectedIndex]?.write(answers);
    },
  };
}

// The outermost refinement's bounds take in those of the ones inside it.
function refinedField(place: Place, { least, most, parts, rule }: Input & { kind: "refined" }): Field {
  const bounds = place.bounds === ANY_INT ? { least: BigInt(least), most: BigInt(most) } : place.bounds;
  const { element, write } = fieldFor(parts[0], { ...place, bounds });
  return {
    element,
    write(answers) {
      write(answers);
      answers.lines.push(String(answers.refusals.length));
      answers.refusals.push(new Refusal(element, `This breaks the rule \`${rule}\`.`));
    },
  };
}

const LEAVES = {
  int: intField,
  float: floatField,
  bool: boolField,
  char: charField,
  string: stringField,
  opaque: opaqueField,
};

function fieldFor(input: Input, place: Place): Field {
  if (input.kind === "record") return recordField(place, input.parts);
  if (input.kind === "array") return arrayField(place, input.parts[0]);
  if (input.kind === "choice") return choiceField(place, input.index);
  return input.kind === "refined" ? refinedField(place, input) : LEAVES[input.kind](place);
}

/** For parameters, or the fields of a record or a constructor. */
export function fieldsFor(inputs: Input[], choices: Constructor[][], unasked: number[] = []): Field {
  const fields = inputs.map((input, index) => {
    const caption = make("span", "", input.name || `Part ${index + 1}`, " ", make("code", "", input.type));
    return fieldFor(input, { choices, caption, bounds: ANY_INT, unasked });
  });
  return {
    element: make("div", "form-parts", ...fields.map(({ element }) => element)),
    write(answers) {
      for (const field of fields) field.write(answers);
    },
  };
}

/** Gives the control that took the focus, if there is one. */
export function focusInside(element: HTMLElement): HTMLElement | null {
  const control = element.querySelector<HTMLElement>("input, textarea, select, button:enabled");
  control?.focus();
  return control;
}
