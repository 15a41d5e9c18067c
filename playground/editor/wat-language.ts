// Colours the WebAssembly text that the compiler prints.
import { StreamLanguage } from "@codemirror/language";

// The first pattern that matches wins.
const STYLES: [RegExp, string | null][] = [
  [/^(?:;;.*|\(;.*?;\))/, "comment"],
  [/^"(?:[^"\\]|\\.)*"/, "string"],
  [/^\$[^\s()]+/, "variableName.function"],
  [/^[+-]?(?:\d|inf\b|nan\b)[^\s()]*/, "number"],
  [/^(?:[if](?:32|64)|funcref)(?![\w.])/, "typeName"],
  [/^\w+[.=][^\s()]*/, null],
  [/^\w+/, "keyword"],
];

export const watLanguage = StreamLanguage.define({
  name: "wat",
  token(stream) {
    for (const [pattern, style] of STYLES) {
      if (stream.match(pattern)) return style;
    }
    stream.next();
    return null;
  },
});
