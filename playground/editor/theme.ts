// How the editors look. The colours are the style sheet's, so they follow it from light to dark.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

function wavyUnderline(colour: string) {
  return { backgroundImage: "none", textDecoration: `underline wavy ${colour}`, textDecorationSkipInk: "none" };
}

const control = {
  height: "28px",
  padding: "0 10px",
  border: "1px solid var(--border)",
  borderRadius: "6px",
  background: "var(--surface)",
  color: "var(--text)",
  fontSize: "13px",
};

const frame = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.6" },
  ".cm-content": { padding: "12px 0", caretColor: "var(--text)" },
  // When a selection that starts in a comment is replaced, Chrome may leave the comment's colour on the whole line.
  ".cm-line": { padding: "0 16px 0 8px", color: "inherit !important" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-gutters": { border: "none", backgroundColor: "var(--surface)", color: "var(--comment)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "var(--gutter-width, 36px)", padding: "0 2px 0 8px" },
  // The folding arrows arrive with the grammar, and must not move the text when they do.
  ".cm-gutters:not(:has(.cm-foldGutter))": { paddingRight: "16px" },
  ".cm-foldGutter": { width: "16px" },
  ".cm-foldPlaceholder": { padding: "0 6px", border: "none", background: "var(--hover)", color: "var(--muted)" },
  ".cm-activeLine, .cm-activeLineGutter": { backgroundColor: "transparent" },
  "&.cm-focused .cm-activeLine": { backgroundColor: "var(--active-line)" },
  "&.cm-focused .cm-activeLineGutter": { color: "var(--text)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--selection)",
  },
  "&.cm-focused .cm-matchingBracket, .cm-searchMatch": { backgroundColor: "var(--selection)" },
  ".cm-searchMatch-selected": { backgroundColor: "var(--selection)", outline: "1px solid var(--accent)" },
  ".cm-lintRange-error": wavyUnderline("var(--error)"),
  ".cm-lintRange-warning": wavyUnderline("var(--warning)"),
  ".cm-tooltip": {
    maxWidth: "min(560px, 90vw)",
    border: "1px solid var(--border)",
    borderRadius: "8px",
    backgroundColor: "var(--raised)",
    boxShadow: "var(--shadow)",
    fontSize: "13px",
  },
  ".cm-tooltip-section:not(:first-child)": { borderTop: "1px solid var(--border)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { padding: "4px", fontFamily: "var(--mono)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 8px", borderRadius: "5px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--tint)", color: "var(--text)" },
  ".cm-completionMatchedText": { color: "var(--accent)", fontWeight: "600", textDecoration: "none" },
  ".cm-completionDetail": { marginLeft: "16px", color: "var(--muted)", fontStyle: "normal" },
  ".cm-completionIcon": { display: "none" },
  ".cm-lsp-signature-tooltip": { padding: "6px 10px", overflowY: "auto" },
  ".cm-lsp-signature-tooltip .cm-lsp-signature": { fontFamily: "var(--mono)" },
  ".cm-lsp-signature-tooltip .cm-lsp-documentation": { color: "var(--muted)", fontSize: "inherit" },
  ".cm-lsp-signature-tooltip .cm-lsp-active-parameter": { color: "var(--accent)" },
  ".cm-lsp-reference-panel": { maxHeight: "160px", padding: "8px", fontFamily: "var(--mono)", fontSize: "13px" },
  ".cm-lsp-reference-panel .cm-lsp-reference[aria-selected]": { backgroundColor: "var(--tint)" },
  ".cm-lsp-reference-panel .cm-lsp-reference-line": { color: "var(--muted)", opacity: "1" },
  ".cm-panels": { backgroundColor: "var(--page)", color: "var(--text)" },
  ".cm-panels.cm-panels-top": { borderBottom: "1px solid var(--border)" },
  ".cm-panels.cm-panels-bottom": { borderTop: "1px solid var(--border)" },
  ".cm-panel.cm-search, .cm-panel.cm-dialog": { padding: "6px 32px 6px 10px" },
  ".cm-panel.cm-search label, .cm-panel.cm-dialog label": { fontSize: "13px" },
  ".cm-panel.cm-search [name=close], .cm-dialog-close": { height: "28px", padding: "0 8px", color: "var(--muted)" },
  ".cm-textfield, .cm-button": control,
  ".cm-diagnostic": { padding: "8px 12px" },
  ".cm-diagnostic-error": { borderLeft: "3px solid var(--error)" },
  ".cm-diagnostic-warning": { borderLeft: "3px solid var(--warning)" },
});

export const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.escape], class: "guess syntax-keyword" },
  { tag: tags.typeName, class: "guess syntax-type" },
  { tag: tags.function(tags.variableName), class: "guess syntax-function" },
  { tag: tags.string, class: "guess syntax-string" },
  { tag: tags.number, class: "guess syntax-number" },
  { tag: tags.comment, class: "guess syntax-comment" },
]);

export const theme = [frame, syntaxHighlighting(colours)];
