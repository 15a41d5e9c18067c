// The Share button, and the link that it shows.
import { element, onClick } from "../dom.js";
import { orNotify } from "../page.js";
import { makeLink } from "../place.js";
import type { Store } from "../store.js";

async function copy(link: string): Promise<void> {
  const note = element("share-note", HTMLParagraphElement);
  try {
    await navigator.clipboard.writeText(link);
    note.textContent = "Link copied. It holds the whole program, so nothing is uploaded.";
  } catch {
    note.textContent = "Copy this link. It holds the whole program, so nothing is uploaded.";
  }
}

export function mountShare(store: Store): void {
  const popover = element("share-popover", HTMLElement);
  const box = element("link", HTMLInputElement);

  async function share(): Promise<void> {
    box.value = await makeLink(store);
    await copy(box.value);
    popover.showPopover();
    box.focus();
    box.setSelectionRange(0, box.value.length, "backward");
    box.scrollLeft = 0;
  }

  onClick("share", () => orNotify(store, "Nothing was shared", share));
  onClick("copy", () => copy(box.value));
}
