// Switches between light and dark. Switching back to what the system has makes the page follow the system again.
import { onClick } from "../dom.js";
import { updateRecord } from "../storage.js";

export function mountThemeSwitch(): void {
  const { dataset } = document.documentElement;
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : systemIsDark.matches);
  const draw = () => toggle.setAttribute("aria-pressed", String(isDark()));

  const toggle = onClick("theme", () => {
    const wantsDark = !isDark();
    if (wantsDark === systemIsDark.matches) delete dataset.theme;
    else dataset.theme = wantsDark ? "dark" : "light";
    updateRecord("settings", { theme: dataset.theme });
    draw();
  });
  systemIsDark.addEventListener("change", draw);
  draw();
}
