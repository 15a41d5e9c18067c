/** Makes an element. Text always goes in as text, never as markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(name: string, onclick: () => unknown): HTMLButtonElement {
  return make("button", { type: "button", onclick }, name);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
