// Prints text files as C string literals, for the compiler to include.
//
//   embed-text.mjs FILE                    "..."
//   embed-text.mjs --table MACRO FILE...   MACRO("name", "...") for each file, named without its extension
//
// With --without-comments, a line that is only a `//` comment is left empty, so that lines and columns keep their
// numbers. A `///` comment is documentation, and stays.
import { readFileSync } from "node:fs";
import { parse } from "node:path";
import { parseArgs } from "node:util";

/**
 * An octal escape ends after three digits, whatever follows. A `?` is escaped because two of them start a trigraph.
 * @param {Buffer} bytes
 */
function stringLiteral(bytes) {
  const escaped = bytes
    .toString("latin1")
    .replace(/[^ -~]|["\\?]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `"${escaped}"`;
}

/** @param {Buffer} bytes */
function withoutComments(bytes) {
  return Buffer.from(bytes.toString().replace(/^ *\/\/(?!\/).*$/gm, ""));
}

const { values, positionals } = parseArgs({
  options: { table: { type: "string" }, "without-comments": { type: "boolean" } },
  allowPositionals: true,
});
for (const path of positionals) {
  const bytes = readFileSync(path);
  const text = stringLiteral(values["without-comments"] ? withoutComments(bytes) : bytes);
  console.log(values.table ? `${values.table}(${stringLiteral(Buffer.from(parse(path).name))}, ${text})` : text);
}
