// How the editors look. The colours are style.css's, so they follow it from light to dark.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

function wavyUnderline(colour: string) {
  return { backgroundImage: "none", textDecoration: `underline wavy ${colour}`, textDecorationSkipInk: "none" };
}

const frame = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { padding: "12px 0", caretColor: "var(--text)" },
  // When a selection that starts in a comment is replaced, Chrome may leave the comment's colour on the whole line.
  ".cm-line": { padding: "0 16px 0 12px", color: "inherit !important" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-gutters": { border: "none", backgroundColor: "var(--surface)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "36px", padding: "0 4px 0 8px" },
  ".cm-activeLine, .cm-activeLineGutter": { backgroundColor: "transparent" },
  "&.cm-focused .cm-activeLine, &.cm-focused .cm-activeLineGutter": { backgroundColor: "var(--active-line)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--selection)",
  },
  "&.cm-focused .cm-matchingBracket": { backgroundColor: "var(--selection)" },
  ".cm-lintRange-error": wavyUnderline("var(--error)"),
  ".cm-lintRange-warning": wavyUnderline("var(--warning)"),
  ".cm-tooltip": {
    maxWidth: "min(560px, 90vw)",
    border: "1px solid var(--border)",
    borderRadius: "7px",
    backgroundColor: "var(--surface)",
    boxShadow: "0 4px 16px #0002",
  },
  ".cm-panels": { borderColor: "var(--border)", backgroundColor: "var(--page)", color: "var(--text)" },
  ".cm-diagnostic": { padding: "6px 10px", fontSize: "13px" },
  ".cm-diagnostic-error": { borderLeft: "3px solid var(--error)" },
  ".cm-diagnostic-warning": { borderLeft: "3px solid var(--warning)" },
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.escape], color: "var(--keyword)" },
  { tag: tags.typeName, color: "var(--type)" },
  { tag: tags.function(tags.variableName), color: "var(--function)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: tags.number, color: "var(--number)" },
  { tag: tags.comment, color: "var(--comment)" },
]);

export const theme = [frame, syntaxHighlighting(colours)];
