// Turns the README and docs/ into the site's manual, in which embed.js makes the examples live.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import MarkdownIt from "markdown-it";

/** @typedef {ReturnType<typeof markdown.parse>[number]} Token */
/** @typedef {{ path: string, title: string, html: string }} Page */

const FRONT_PAGE = "README.md";
const markdown = new MarkdownIt();
const { escapeHtml } = markdown.utils;

/**
 * Where a file of the repository is in the manual, or null if it is not there.
 * @param {string} path
 */
function addressOf(path) {
  if (path === FRONT_PAGE) return "index.html";
  return path.startsWith("docs/") ? path.slice("docs/".length).replace(/\.md$/, ".html") : null;
}

/**
 * A link to another part of the repository is left as its text.
 * @param {Token} token
 * @param {string} folder that of the Markdown file
 */
function relink(token, folder) {
  const name = token.type === "image" ? "src" : "href";
  const [, path, fragment] = /^(?!\w+:)([^#]+)(.*)/.exec(String(token.attrGet(name) ?? "")) ?? [];
  if (!path) return;
  const address = addressOf(posix.join(folder, path));
  if (address) token.attrSet(name, address + fragment);
  else token.attrs = null;
}

/**
 * Gives each heading the id that GitHub would, so that one link works in both places.
 * @param {Token[]} tokens
 */
function nameHeadings(tokens) {
  const counts = new Map();
  for (const [index, token] of tokens.entries()) {
    if (token.type !== "heading_open") continue;
    const text = (tokens[index + 1]?.children ?? []).map(({ content }) => content).join("");
    const name = text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-");
    token.attrSet("id", counts.has(name) ? `${name}-${counts.get(name)}` : name);
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
}

/**
 * @param {string} path
 * @returns {Page}
 */
function readPage(path) {
  const tokens = markdown.parse(readFileSync(path, "utf8"), {});
  nameHeadings(tokens);
  for (const token of tokens) {
    for (const child of token.children ?? []) relink(child, dirname(path));
    // The page's policy allows no inline style, which is how a column's alignment would come.
    if (token.attrGet("style")) token.attrs = [["class", String(token.attrGet("style")).replace("text-align:", "")]];
    // The keyboard must be able to scroll what is too wide.
    if (token.type === "table_open") token.attrSet("tabindex", "0");
  }
  const html = markdown.renderer.render(tokens, markdown.options, {}).replaceAll("<pre>", '<pre tabindex="0">');
  return { path, html, title: tokens[1]?.content.replaceAll("`", "") ?? basename(path) };
}

/**
 * The contents are the README's table of pages, under the short names that it gives them.
 * @param {Page} current
 */
function contentsFor(current) {
  const rows = readFileSync(FRONT_PAGE, "utf8").matchAll(/^\| \[(.+?)\]\((docs\/[\w-]+\.md)\)/gm);
  const entries = [["", "Overview", FRONT_PAGE], ...rows].map(([, name = "", path = ""]) => {
    const mark = path === current.path ? ' aria-current="page"' : "";
    return `<a href="${escapeHtml(addressOf(path) ?? "")}"${mark}>${escapeHtml(name)}</a>`;
  });
  return entries.join("\n");
}

/** @param {string} site */
export function buildManual(site) {
  const folder = join(site, "docs");
  const template = readFileSync("playground/manual/page.html", "utf8");
  const paths = readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : []));
  mkdirSync(folder, { recursive: true });
  for (const page of [FRONT_PAGE, ...paths].map(readPage)) {
    /** @type {Record<string, string>} */
    const parts = { TITLE: escapeHtml(page.title), CONTENTS: contentsFor(page), TEXT: page.html };
    const html = template.replace(/@([A-Z]+)@/g, (_, name) => parts[name] ?? "");
    writeFileSync(join(folder, addressOf(page.path) ?? ""), html);
  }
  cpSync("docs/images", join(folder, "images"), { recursive: true });
  cpSync("playground/manual/manual.css", join(folder, "manual.css"));
}
