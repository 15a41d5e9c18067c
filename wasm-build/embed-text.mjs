// Prints text files as C string literals, for the compiler to include.
//
//   embed-text.mjs FILE                    "..."
//   embed-text.mjs --table MACRO FILE...   MACRO("name", "...") for each file, named without its extension
//
// `--lines code` keeps only the lines that are not comments, and `--lines documentation` only the `///` comments. The
// others are left empty, so that lines and columns keep their numbers.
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

/** @type {Record<string, RegExp>} */
const LINES_LEFT_OUT = { code: /^ *\/\/.*$/gm, documentation: /^(?! *\/\/\/).*$/gm };

const { values, positionals } = parseArgs({
  options: { table: { type: "string" }, lines: { type: "string" } },
  allowPositionals: true,
});
for (const path of positionals) {
  const bytes = readFileSync(path);
  const leftOut = LINES_LEFT_OUT[values.lines ?? ""];
  const text = stringLiteral(leftOut ? Buffer.from(bytes.toString().replace(leftOut, "")) : bytes);
  console.log(values.table ? `${values.table}(${stringLiteral(Buffer.from(parse(path).name))}, ${text})` : text);
}
