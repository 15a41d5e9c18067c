// embed.js: makes each <affine-example> of a page runnable. All but the reading of an example loads on first need.
import { refreshExamples, watchExamples } from "./element.js";
import { watchCodeBlocks } from "./markdown.js";
import { playground } from "./playground.js";

export interface Settings {
  /** Also make an example of each `language-affine` block that a Markdown tool produced. */
  markdown?: boolean;
  /** Where "Open in playground" leads. */
  playground?: string | URL;
}

// An example that is still being parsed has only a part of its text.
function whenParsed(action: () => void): void {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", action);
  else action();
}

/** For a page that imports this module. A script element says the same with `data-markdown` and `data-playground`. */
export function configure(settings: Settings): void {
  if (settings.playground) playground.url = new URL(settings.playground, document.baseURI);
  if (settings.markdown) whenParsed(watchCodeBlocks);
  refreshExamples();
}

// The site has the playground beside embed.js. A bundler gives this module another name, and leaves the playground out.
if (/\/embed\.js($|\?)/.test(import.meta.url))
  playground.url = new URL(import.meta.url.replace(/embed\.js(\?.*)?$/, ""));

const settings = Array.from(document.scripts).find(({ src }) => src === import.meta.url)?.dataset ?? {};
configure({ markdown: "markdown" in settings, playground: settings.playground });
whenParsed(watchExamples);
