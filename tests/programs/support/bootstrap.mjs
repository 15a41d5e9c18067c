// The modules of the front end in examples/bootstrap/, by their file names.
import { readdirSync, readFileSync } from "node:fs";

const FOLDER = new URL("../../../examples/bootstrap/", import.meta.url);

export const BOOTSTRAP = Object.fromEntries(
  readdirSync(FOLDER)
    .sort()
    .map((name) => [name, readFileSync(new URL(name, FOLDER), "utf8")]),
);
