// Making elements, for the page and the embed alike. Text always goes in as text, never as markup.

type Child = Node | string | null | false;

const FOLLOWING_DISTANCE_PIXELS = 24;

/** Makes an element from its properties, or just its class, and the children that are not null or false. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: string | Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (properties) Object.assign(made, typeof properties === "string" ? { className: properties } : properties);
  return fill(made, ...children);
}

export function fill<T extends HTMLElement>(parent: T, ...children: Child[]): T {
  parent.replaceChildren(...children.filter((child) => child !== null && child !== false));
  return parent;
}

export function button(className: string, onclick: () => unknown, ...children: Child[]): HTMLButtonElement {
  return make("button", { type: "button", className, onclick }, ...children);
}

/** A reader who has scrolled to the end of a log, or nearly, is following it. */
export function isFollowed(log: HTMLElement): boolean {
  return log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOWING_DISTANCE_PIXELS;
}
