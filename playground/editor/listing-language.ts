// Colours what the compiler prints of each stage.
import { StreamLanguage } from "@codemirror/language";

/** The first pattern that matches wins. */
type Styles = [RegExp, string | null][];

const STRING = /^"(?:[^"\\]|\\.)*"/;

function languageOf(styles: Styles) {
  return StreamLanguage.define({
    token(stream) {
      for (const [pattern, style] of styles) {
        if (stream.match(pattern)) return style;
      }
      stream.next();
      return null;
    },
  });
}

export const syntaxLanguage = languageOf([
  [STRING, "string"],
  [/^@?\d+:\d+(?:-\d+:\d+)?/, "comment"],
  [/^[A-Z_]+/, "typeName"],
]);

export const irLanguage = languageOf([
  [STRING, "string"],
  [/^[%$]\d+/, "variableName.function"],
  [/^-?\d[\w.]*/, "number"],
  [/^(?:fn|block|loop|if|else|switch|case|end|jump|return|call|dup|drop)\b/, "keyword"],
  [/^(?:int|float|word|byte|cell)\b/, "typeName"],
  [/^[\w.#]+/, null],
]);

export const watLanguage = languageOf([
  [/^(?:;;.*|\(;.*?;\))/, "comment"],
  [STRING, "string"],
  [/^\$[^\s()]+/, "variableName.function"],
  [/^[+-]?(?:\d|inf\b|nan\b)[^\s()]*/, "number"],
  [/^(?:[if](?:32|64)|funcref)(?![\w.])/, "typeName"],
  [/^\w+[.=][^\s()]*/, null],
  [/^\w+/, "keyword"],
]);
