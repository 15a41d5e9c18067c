// Makes examples of the code blocks that Markdown tools produce.
import { LANGUAGE_CLASSES } from "../example.js";

const LANGUAGE = `:is(.${LANGUAGE_CLASSES.join(",.")})`;
const BLOCKS = `pre${LANGUAGE}, pre:has(> code${LANGUAGE}), div${LANGUAGE} pre`;

const taken = new WeakSet<Element>();

// A framework may yet hydrate its own wrapper, and a shadow root shows the example without changing what it will find.
function showInPlaceOf(wrapper: Element, block: Element): void {
  const example = document.createElement("affine-example");
  const copy = () => example.replaceChildren(block.cloneNode(true));
  copy();
  new MutationObserver(copy).observe(block, { subtree: true, childList: true, characterData: true });
  example.style.margin = "0";
  wrapper.attachShadow({ mode: "open" }).append(example);
}

function upgrade(block: Element): void {
  if (taken.has(block) || block.closest("affine-example")) return;
  taken.add(block);
  const wrapper = block.closest(`div${LANGUAGE}`);
  if (wrapper && !wrapper.shadowRoot && wrapper.querySelectorAll("pre, p").length === 1) {
    showInPlaceOf(wrapper, block);
    return;
  }
  const example = document.createElement("affine-example");
  block.replaceWith(example);
  example.append(block);
}

function upgradeAll(): void {
  document.querySelectorAll(BLOCKS).forEach(upgrade);
}

const additions = new MutationObserver((changes) => {
  const mayBeBlock = (node: Node) => node instanceof Element && (node.matches("pre") || node.querySelector("pre"));
  if (changes.some(({ addedNodes }) => Array.from(addedNodes).some(mayBeBlock))) upgradeAll();
});

/** Blocks that come later count too, as when a site changes page without loading one. */
export function watchCodeBlocks(): void {
  upgradeAll();
  additions.observe(document, { subtree: true, childList: true });
}
