// The line under the results, and the notice above the editor.
import { element } from "../dom.js";
import { formatDuration, formatSize } from "../format.js";
import type { Store } from "../store.js";

export function mountStatus(store: Store): void {
  const statusLine = element("status", HTMLSpanElement);
  const buildLine = element("build", HTMLSpanElement);
  const noticeLine = element("notice", HTMLParagraphElement);

  store.watch(["status"], ({ status }) => {
    statusLine.textContent = status.text;
    statusLine.classList.toggle("failed", status.failed);
  });
  store.watch(["build"], ({ build }) => {
    buildLine.textContent = build && `Compiled to ${formatSize(build.bytes)} in ${formatDuration(build.milliseconds)}`;
  });
  store.watch(["notice"], ({ notice }) => {
    noticeLine.textContent = notice;
    noticeLine.hidden = notice === null;
  });
}
