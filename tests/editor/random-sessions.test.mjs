// Random sessions with `affinescript lsp`: edits anywhere, and every request at any position, also in files that are
// not open. SEED is the first seed and COUNT the number of sessions.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { Chance } from "../programs/random/chance.mjs";
import { startBin } from "./client.mjs";

const FIRST_SEED = Number(process.env.SEED ?? 1);
const COUNT = Number(process.env.COUNT ?? 6);
const STEPS = 60;
const REFUSED = -32803;
const LARGEST_NUMBER = 2 ** 31 - 1;

const MAIN = `use util::{twice, Shape};
use parts::leaf;

/// The area of 😀.
fn area(shape: Shape, scale: Int -> Int) -> Int = match shape {
  Shape::Square(𝑠) => scale(𝑠 * 𝑠),
  Shape::Dot => len("😀é") + leaf::one(),
};

fn main() {
  let total = area(Shape::Square(2), |n| twice(n));
  total += gcd(4, 6);
  println("😀 \${total} 😀 \${[total].map(twice)}");
}
`;
const UTIL = "pub enum Shape { Square(Int), Dot }\n\n/* 😀 */ pub fn twice(n: Int) -> Int { let m = n; m * 2 }\n";
const LEAF = "use util;\npub fn one() -> Int = util::twice(1) - 1;";
const TEXTS = [MAIN, MAIN.replace(/.*gcd.*\n/, ""), UTIL, LEAF, ""];
const SAVED = { "main.affine": MAIN, "util.affine": UTIL, "parts/leaf.affine": LEAF };
const NAMES = [...Object.keys(SAVED), "main.affine", "unsaved.affine", "%F0%9F%98%80%20%25/odd%23.affine"];
const PIECES = [
  ...["", " ", "\n", "\r\n", "\r", "\t", "\uFEFF", "\0", "😀", "𝑠", "é", "\u2028"],
  ...['"', "${", "}", "{", "(", ")", ",", ".", "::", ";", "//", "/*", "fn ", "let ", "use ", "util", "twice(", "total"],
];

/** The lines as the protocol counts them, by their offsets and without their ends. */
function linesOf(text) {
  const starts = [0, ...Array.from(text.matchAll(/\r\n|\r|\n/g), (end) => end.index + end[0].length)];
  return starts.map((start, line) => ({ start, length: text.slice(start, starts[line + 1]).search(/[\r\n]|$/) }));
}

function offsetOf(text, { line, character }) {
  const found = linesOf(text)[line];
  return found ? found.start + Math.min(character, found.length) : text.length;
}

const splitsCharacter = (text, offset) => text.codePointAt(offset - 1) > 0xffff;
const compare = (a, b) => a.line - b.line || a.character - b.character;

class Session {
  #client;
  #chance;
  #open = new Map();
  #version = 1;
  /** To show beside a failure. */
  lastSent = "";

  constructor(client, seed) {
    this.#client = client;
    this.#chance = new Chance(seed);
  }

  async play() {
    for (let step = 0; step < STEPS; step++) {
      const name = this.#chance.pick(NAMES);
      const isOpen = this.#open.has(name);
      if (this.#chance.oneIn(2)) await this.#request(name);
      else if (!isOpen) this.#openFile(name, this.#text(name));
      else if (this.#chance.oneIn(8)) this.#closeFile(name);
      else this.#change(name);
    }
    for (const name of [...this.#open.keys()]) await this.#assertSameAfresh(name);
    await this.#assertDiagnosed();
    await Promise.all([...this.#open.keys()].map((name) => this.#closeFile(name)));
  }

  #send(action, ...operands) {
    this.lastSent = JSON.stringify([action, ...operands]);
    return this.#client[action](...operands);
  }

  #openFile(name, text) {
    this.#open.set(name, text);
    this.#send("open", name, text);
  }

  #closeFile(name) {
    this.#open.delete(name);
    return this.#send("close", name);
  }

  #textOf(name) {
    return this.#open.get(name) ?? SAVED[name] ?? "";
  }

  #text(name) {
    const chance = this.#chance;
    const text = (chance.oneIn(4) ? undefined : SAVED[name]) ?? chance.pick(TEXTS);
    return (chance.oneIn(6) ? "\uFEFF" : "") + text.replaceAll("\n", chance.pick(["\n", "\n", "\r\n", "\r\n", "\r"]));
  }

  #position(text) {
    const chance = this.#chance;
    const lines = linesOf(text);
    const within = (count) =>
      chance.oneIn(10) ? chance.pick([count, count + 1, LARGEST_NUMBER]) : chance.below(count);
    const line = within(lines.length);
    const position = { line, character: within((lines[line]?.length ?? 0) + 1) };
    return splitsCharacter(text, offsetOf(text, position)) ? this.#position(text) : position;
  }

  #range(text) {
    const first = this.#position(text);
    const [start, end] = [first, this.#chance.oneIn(3) ? this.#position(text) : first].sort(compare);
    return { start, end };
  }

  #change(name) {
    const chance = this.#chance;
    const changes = chance.several(0, 3, () => {
      const old = this.#open.get(name);
      const range = chance.oneIn(4) ? undefined : this.#range(old);
      const text = range ? chance.several(0, 2, () => chance.pick(PIECES)).join("") : this.#text(name);
      const [from, to] = range ? [offsetOf(old, range.start), offsetOf(old, range.end)] : [0, old.length];
      this.#open.set(name, old.slice(0, from) + text + old.slice(to));
      return { range, text };
    });
    this.#send("change", name, ++this.#version, ...changes);
  }

  #questions(name) {
    const chance = this.#chance;
    const position = this.#position(this.#textOf(name));
    const range = this.#range(this.#textOf(name));
    const trigger = { triggerKind: 2, triggerCharacter: chance.pick([".", ":"]) };
    return Object.entries({
      hover: { position },
      completion: { position, context: chance.pick([undefined, trigger]) },
      signatureHelp: { position },
      definition: { position },
      references: { position, context: { includeDeclaration: chance.oneIn(2) } },
      prepareRename: { position },
      rename: { position, newName: chance.pick(["other", "Other", chance.pick(PIECES)]) },
      documentSymbol: {},
      inlayHint: { range },
      codeAction: { range, context: { diagnostics: [], only: chance.pick([undefined, ["quickfix"], ["refactor"]]) } },
      formatting: { options: { tabSize: 2, insertSpaces: true } },
    });
  }

  async #ask(name, [method, parameters]) {
    const answer = await this.#send("ask", method, name, parameters).catch((error) => {
      if (error.code !== REFUSED || !/rename/i.test(method)) throw error;
      return error.message;
    });
    this.#assertPlaced(answer, this.#client.uri(name));
    // Completions come in any order, since a client sorts them.
    answer?.items?.sort((a, b) => a.sortText.localeCompare(b.sortText));
    return answer;
  }

  #request(name) {
    return this.#ask(name, this.#chance.pick(this.#questions(name)));
  }

  /** Every position in an answer is in its file's text, and no range is backwards. */
  #assertPlaced(value, uri) {
    if (typeof value !== "object" || value === null) return;
    if ("character" in value) {
      const text = this.#textOf(uri.slice(this.#client.uri("").length));
      const isInside = value.character >= 0 && value.character <= linesOf(text)[value.line]?.length;
      assert.ok(isInside && !splitsCharacter(text, offsetOf(text, value)), `${JSON.stringify(value)} is not in ${uri}`);
    }
    if (value.start) assert.ok(compare(value.start, value.end) <= 0, `${JSON.stringify(value)} is backwards`);
    for (const [key, part] of Object.entries(value)) {
      this.#assertPlaced(part, key.startsWith("file:") ? key : (value.uri ?? uri));
    }
  }

  /** The edits have left the server with the text that the client has. */
  async #assertSameAfresh(name) {
    const questions = this.#questions(name);
    const askAll = () => Promise.all(questions.map((question) => this.#ask(name, question)));
    const edited = await askAll();
    const text = this.#open.get(name);
    this.#closeFile(name);
    this.#openFile(name, text);
    assert.deepEqual(edited, await askAll());
  }

  async #assertDiagnosed() {
    const published = [...this.#open.keys()].map((name) =>
      this.#client.diagnosticsAfter(name, () => this.#send("change", name, ++this.#version)),
    );
    for (const found of await Promise.all(published)) {
      assert.ok(!found.diagnostics.some(({ code }) => code === "E0999"), JSON.stringify(found));
      this.#assertPlaced(found);
    }
  }
}

test("the server answers every request of a random session, with places that are in the text", async (t) => {
  const client = await startBin(t, SAVED, { textDocument: { codeAction: { disabledSupport: true } } });
  const ended = once(client.server, "exit").then(() => "the server has ended");
  for (let seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
    const session = new Session(client, seed);
    try {
      assert.ifError(await Promise.race([session.play(), ended]));
    } catch (error) {
      t.diagnostic(`SEED=${seed} COUNT=1 repeats this. The last message was ${session.lastSent}`);
      throw error;
    }
  }
});
