// The <affine-example> element: keeps a view for each, in step with its text and attributes.
import { type Example, OPTION_NAMES, readExample } from "../example.js";
import { attachStyledShadow } from "./appearance.js";
import { keyOf } from "./edits.js";
import { ExampleView } from "./view.js";

const connected = new Set<ExampleElement>();
let isRefreshDue = false;

const viewOf = (element: Element) => (element as ExampleElement).view;

function onSight(rootMargin: string, action: (views: ExampleView[]) => void): IntersectionObserver {
  return new IntersectionObserver(
    (entries) => action(entries.flatMap(({ isIntersecting, target }) => (isIntersecting && viewOf(target)) || [])),
    { rootMargin },
  );
}

// Every style is read before any is changed, so that the browser works them out once.
function followTheme(views: ExampleView[]): void {
  const areDark = views.map(({ theme }) => theme.isDark);
  for (const [index, { theme }] of views.entries()) theme.apply(areDark[index]);
}

const nearby = onSight("100%", (views) => {
  followTheme(views);
  for (const view of views) view.highlight();
});
const visible = onSight("0px", (views) => {
  for (const view of views) view.autorun();
});
const changes = new MutationObserver(refreshExamples);

// Some highlighters end a line with <br>.
function textOf(element: Element): string {
  const block = (element.querySelector("pre code") ?? element.querySelector("pre") ?? element) as Element;
  if (!block.querySelector("br")) return block.textContent;
  const copy = block.cloneNode(true) as Element;
  for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith("\n");
  return copy.textContent;
}

class ExampleElement extends HTMLElement {
  view: ExampleView | null = null;
  readonly #root = attachStyledShadow(this);
  #shown = "";

  connectedCallback(): void {
    connected.add(this);
    changes.observe(this, { subtree: true, childList: true, characterData: true, attributeFilter: OPTION_NAMES });
    refreshExamples();
  }

  disconnectedCallback(): void {
    connected.delete(this);
    this.view?.stop();
    for (const observer of [nearby, visible]) observer.unobserve(this);
  }

  /** Keeps the view that it has, unless the example is no longer the same. */
  show(example: Example, key: string): void {
    const description = JSON.stringify([example.code, ...example.options]);
    if (description !== this.#shown) {
      this.#shown = description;
      this.view?.stop();
      this.view = new ExampleView(example, key, () => viewsUpTo(this));
      this.#root.replaceChildren(this.view.theme.element, this.view.frame);
      for (const observer of [nearby, visible]) observer.unobserve(this);
    }
    this.view?.showLink();
    for (const observer of [nearby, visible]) observer.observe(this);
  }
}

// An example that stands in for a Markdown block is inside that block's shadow root.
function placeOf(element: Element): Element {
  const root = element.getRootNode();
  return root instanceof ShadowRoot && root.childElementCount === 1 ? root.host : element;
}

function inPageOrder(): ExampleElement[] {
  const follows = (a: Element, b: Element) => a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_PRECEDING;
  return [...connected].sort((a, b) => (follows(placeOf(a), placeOf(b)) ? 1 : -1));
}

function viewsUpTo(last: ExampleElement): ExampleView[] {
  const elements = inPageOrder();
  return elements.slice(0, elements.indexOf(last) + 1).flatMap(({ view }) => view ?? []);
}

function refresh(): void {
  isRefreshDue = false;
  const twins = new Map<string, number>();
  for (const element of inPageOrder()) {
    const example = readExample(textOf(element), (name) => element.getAttribute(name));
    const count = twins.get(example.code) ?? 0;
    twins.set(example.code, count + 1);
    element.show(example, keyOf(example.code, count));
  }
}

/** Waits a moment, since a script that makes an example may not have filled it yet. */
export function refreshExamples(): void {
  if (!isRefreshDue) queueMicrotask(refresh);
  isRefreshDue = true;
}

/** A page may hold two copies of this script, and only the first can define the element. */
export function watchExamples(): void {
  if (!customElements.get("affine-example")) customElements.define("affine-example", ExampleElement);
}
