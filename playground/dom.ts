// Finding and making elements. Text always goes in as text, never as markup.

type Child = Node | string | null | false;

/** Finds an element of index.html, and checks that it is of the kind that the caller expects. */
export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} with the id "${id}"`);
  return found;
}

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

/** Backticks mark code. */
export function withCode(text: string): (HTMLElement | string)[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? make("code", "", part) : part));
}

export function button(className: string, onclick: () => unknown, ...children: Child[]): HTMLButtonElement {
  return make("button", { type: "button", className, onclick }, ...children);
}

export function onClick(id: string, action: () => unknown): HTMLButtonElement {
  const found = element(id, HTMLButtonElement);
  found.addEventListener("click", action);
  return found;
}

/** One of the symbols in index.html. */
export function icon(name: string): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `#icon-${name}`);
  return svg;
}

export function iconButton(name: string, label: string, onclick: () => unknown): HTMLButtonElement {
  return Object.assign(button("quiet square", onclick, icon(name)), { ariaLabel: label, title: label });
}

export function saveFile(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  // Some browsers read the address only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
