// Finds the examples of a Markdown file, in the HTML that it stands for, as embed.js would find them in the page.
import { Parser } from "htmlparser2";
import MarkdownIt from "markdown-it";
import { countLineBreaks, type Example, LANGUAGE_CLASSES, readExample } from "../example.js";

export interface PlacedExample extends Example {
  /** The line of the file on which its code starts. */
  line: number;
}

type Attributes = Record<string, string>;

const FRONT_MATTER = /^---\r?\n[\s\S]*?\n---(?=\r?\n)/;

// Some tools take more words after the language, as in `affine,readonly` or `affine{2}`.
function namesTheLanguage({ class: classes = "" }: Attributes): boolean {
  return classes.split(/[^\w-]+/).some((name) => LANGUAGE_CLASSES.includes(name));
}

class Finder {
  readonly examples: PlacedExample[] = [];
  readonly #parser = new Parser({
    onopentag: (name, attributes) => this.#open(name, attributes),
    onclosetag: (name) => this.#close(name),
    ontext: (text) => this.#take(text),
  });
  #element: Attributes | null = null;
  #isInPre = false;
  #block: { text: string; line: number } | null = null;
  // The HTML that is being parsed: where it starts among all the HTML, and on which line of the file.
  #piece = { html: "", offset: 0, line: 1 };

  write(html: string, line: number): void {
    this.#piece = { html, line, offset: this.#piece.offset + this.#piece.html.length };
    this.#parser.write(html);
  }

  end(): void {
    this.#parser.end();
  }

  #open(name: string, attributes: Attributes): void {
    if (name === "pre") this.#isInPre = true;
    if (name === "affine-example") this.#element = attributes;
    const isCode = this.#isInPre && (name === "pre" || name === "code");
    if (name === "affine-example" || (isCode && (this.#element || namesTheLanguage(attributes)))) {
      const { html, offset, line } = this.#piece;
      this.#block = { text: "", line: line + countLineBreaks(html.slice(0, this.#parser.endIndex - offset)) };
    }
  }

  #take(text: string): void {
    if (this.#block) this.#block.text += text;
  }

  #close(name: string): void {
    if (name !== "pre" && name !== "affine-example") return;
    if (this.#block) {
      const example = readExample(this.#block.text, (option) => this.#element?.[option]);
      this.examples.push({ ...example, line: this.#block.line + example.skippedLines });
    }
    this.#block = null;
    this.#isInPre = false;
    this.#element = null;
  }
}

export function findExamples(markdown: string): PlacedExample[] {
  const converter = new MarkdownIt({ html: true });
  const finder = new Finder();
  const text = markdown.replace(/^\uFEFF/, "").replace(FRONT_MATTER, (matter) => matter.replace(/./g, ""));
  for (const token of converter.parse(text, {})) {
    const [linesBefore = 0] = token.map ?? [];
    // A fenced block's code starts on the line after its fence.
    finder.write(
      converter.renderer.render([token], converter.options, {}),
      linesBefore + (token.type === "fence" ? 2 : 1),
    );
  }
  finder.end();
  return finder.examples;
}
