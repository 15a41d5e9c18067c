// The line under the results, and the notices above the editor.
import { element, onClick } from "../dom.js";
import { formatDuration, formatSize } from "../format.js";
import type { Store } from "../store.js";

export function mountStatus(store: Store): void {
  const statusLine = element("status", HTMLSpanElement);
  const buildLine = element("build", HTMLSpanElement);

  store.watch(["status"], ({ status }) => {
    statusLine.textContent = status.text;
    statusLine.classList.toggle("failed", status.failed);
  });
  store.watch(["build"], ({ build }) => {
    buildLine.textContent = build && `Compiled to ${formatSize(build.bytes)} in ${formatDuration(build.milliseconds)}`;
  });

  store.watch(["notice"], ({ notice }) => {
    element("notice", HTMLDivElement).hidden = notice === null;
    element("notice-text", HTMLParagraphElement).textContent = notice;
  });
  onClick("dismiss", () => store.update({ notice: null }));

  store.watch(["unsaved"], ({ unsaved }) => {
    element("unsaved", HTMLDivElement).hidden = !unsaved;
    // The browser then asks before it closes the tab.
    window.onbeforeunload = unsaved ? (event) => event.preventDefault() : null;
  });
}
