// An example's styles, which a shadow root keeps apart from the page's, and its choice of light or dark.
import { make } from "../dom.js";

// The build takes this from style.css.
declare const EMBED_STYLES: string;

// Unlike a <style> element, this needs nothing from a content security policy.
const sheet = new CSSStyleSheet();
sheet.replaceSync(EMBED_STYLES);

export function attachStyledShadow(host: HTMLElement): ShadowRoot {
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  return root;
}

/**
 * Each site has its own way to turn dark, but all of them make the text light. The probe inherits the page's text
 * colour, and has a transition that tells when it changes.
 */
export class ThemeProbe {
  readonly element = make("span", { className: "probe", ontransitionend: () => this.apply() });
  readonly #frame: HTMLElement;

  constructor(frame: HTMLElement) {
    this.#frame = frame;
  }

  /** The style sheet converts the colour, from whichever space the page used, to `color(srgb R G B)`. */
  get isDark(): boolean {
    const channels = getComputedStyle(this.element).outlineColor.match(/-?[\d.]+(e-?\d+)?/g) ?? [];
    const [red = 0, green = 0, blue = 0] = channels.map(Number);
    return 0.3 * red + 0.59 * green + 0.11 * blue > 0.5;
  }

  apply(isDark = this.isDark): void {
    this.#frame.classList.toggle("dark", isDark);
  }
}
