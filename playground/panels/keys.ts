// The list of keyboard shortcuts.
import { make } from "../dom.js";
import { openDialog } from "./dialogs.js";

const KEYS: [action: string, keys: string][] = [
  ["Run", "Mod+Enter"],
  ["Stop", "Mod+Shift+Enter"],
  ["Leave the editor", "Escape, then Tab"],
  ["Format", "Shift+Alt+F"],
  ["Complete", "Ctrl+Space"],
  ["Show the type and documentation", "Mod+K"],
  ["Show the signature", "Mod+Shift+Space"],
  ["Go to the next problem", "F8"],
  ["Fix the problem", "Mod+."],
  ["Go to the definition", "F12"],
  ["Find references", "Shift+F12"],
  ["Rename", "F2"],
  ["Outline", "Mod+Shift+O"],
  ["Find and replace", "Mod+F"],
  ["Comment out", "Mod+/"],
];

export function showKeys(isApple: boolean): void {
  const rows = KEYS.flatMap(([action, keys]) => [
    make("dt", "", action),
    make("dd", "", make("kbd", "", keys.replace("Mod", isApple ? "⌘" : "Ctrl"))),
  ]);
  openDialog("Keyboard shortcuts", "small", make("dl", "keys", ...rows));
}
