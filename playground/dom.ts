// Finding and making elements: what the page shares with the embed, and what only it needs.
import { button, make } from "../web/dom.js";

export * from "../web/dom.js";

/** Finds an element of index.html, and checks that it is of the kind that the caller expects. */
export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} with the id "${id}"`);
  return found;
}

/** Backticks mark code. */
export function withCode(text: string): (HTMLElement | string)[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? make("code", "", part) : part));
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
