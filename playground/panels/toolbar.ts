// The buttons for Run, Stop and Download, and Run's shortcut.
import type { Commands } from "../commands.js";
import { element } from "../dom.js";
import type { Store } from "../store.js";

export function mountToolbar(store: Store, commands: Commands): void {
  const run = element("run", HTMLButtonElement);
  const stop = element("stop", HTMLButtonElement);
  run.addEventListener("click", () => commands.run());
  stop.addEventListener("click", () => commands.stop());
  element("download", HTMLButtonElement).addEventListener("click", () => commands.download());

  store.watch(["busy"], ({ busy }) => {
    // A disabled button would take the keyboard's place in the page with it.
    if (!busy && document.activeElement === stop) run.focus();
    stop.disabled = !busy;
  });

  element("shortcut", HTMLElement).textContent = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘ Enter" : "Ctrl+Enter";
  const onKey = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) commands.run();
  };
  // Capturing comes before the editor, to which these keys mean a blank line.
  addEventListener("keydown", onKey, { capture: true });
}
