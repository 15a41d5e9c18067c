// Applies the chosen theme. It is a script of its own, and no module, so that it runs before anything is painted.
import { readRecord } from "./storage.js";

const { theme } = readRecord("settings");
if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
