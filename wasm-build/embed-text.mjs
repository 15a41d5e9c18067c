// Prints text files as C string literals, for the compiler to include.
//
//   embed-text.mjs FILE                    "..."
//   embed-text.mjs --table MACRO FILE...   MACRO("name", "...") for each file, named without its extension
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

const { values, positionals } = parseArgs({ options: { table: { type: "string" } }, allowPositionals: true });
for (const path of positionals) {
  const text = stringLiteral(readFileSync(path));
  console.log(values.table ? `${values.table}(${stringLiteral(Buffer.from(parse(path).name))}, ${text})` : text);
}
