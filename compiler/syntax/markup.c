// Writes styled characters as plain text, HTML, LaTeX or ANSI sequences.
#include "syntax/markup.h"

#define STYLE_FACTS(kind, name, colour, ansi) {name, ansi, colour},
static const struct {
  const char *name, *ansi;
  uint32_t colour;
} FACTS[STYLE_COUNT] = {{0}, STYLES(STYLE_FACTS)};

static void begin_html(Buffer *out) {
  buffer_string(out, "<style>\n.affine { color: #1f2328; background: #f6f8fa; padding: 1em; overflow-x: auto; }\n");
  for (Style style = STYLE_PLAIN + 1; style < STYLE_COUNT; style++) {
    buffer_format(out, ".affine-%s { color: #%06x; }\n", FACTS[style].name, FACTS[style].colour);
  }
  buffer_string(out, "</style>\n<pre class=\"affine\"><code>");
}

// A document that defines one of these commands itself keeps its own.
static void begin_latex(Buffer *out) {
  buffer_string(out, "% Needs \\usepackage{alltt,color}\n\\begingroup\n");
  for (Style style = STYLE_PLAIN + 1; style < STYLE_COUNT; style++) {
    uint32_t colour = FACTS[style].colour;
    buffer_format(out, "\\providecommand\\affine%s[1]{\\textcolor[RGB]{%u,%u,%u}{#1}}\n", FACTS[style].name,
                  colour >> 16, colour >> 8 & 0xFF, colour & 0xFF);
  }
  buffer_string(out, "\\providecommand\\affineunicode[2]{\\affineescape{\\symbol{92}u\\symbol{123}#1\\symbol{125}}}\n"
                     "\\begin{alltt}\n");
}

void listing_begin(Listing *listing) {
  if (listing->markup == MARKUP_HTML) begin_html(listing->out);
  if (listing->markup == MARKUP_LATEX) begin_latex(listing->out);
}

void listing_end(Listing *listing) {
  if (listing->markup == MARKUP_HTML) buffer_string(listing->out, "</code></pre>\n");
  if (listing->markup == MARKUP_LATEX) buffer_string(listing->out, "\\end{alltt}\n\\endgroup\n");
}

static void change_style(Listing *listing, Style style) {
  static const char *const OPENINGS[] = {"", "<span class=\"affine-%s\">", "\\affine%s{", "\x1b[%sm"};
  static const char *const CLOSINGS[] = {"", "</span>", "}", "\x1b[0m"};
  if (style == listing->style) return;
  if (listing->style != STYLE_PLAIN) buffer_string(listing->out, CLOSINGS[listing->markup]);
  listing->style = style;
  if (style == STYLE_PLAIN) return;
  buffer_format(listing->out, OPENINGS[listing->markup],
                listing->markup == MARKUP_TERMINAL ? FACTS[style].ansi : FACTS[style].name);
}

// The last two ranges reorder the text around them, and so could make code read as other than it is.
static bool is_control(uint32_t code) {
  return (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0) ||
         (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

static void write_escape(Listing *listing, uint32_t code) {
  listing->escape.arena = listing->out->arena;
  listing->escape.count = 0;
  buffer_format(&listing->escape, "\\u{%X}", code);
  vector_for (next, &listing->escape) listing_character(listing, STYLE_ESCAPE, (uint8_t)*next);
}

// The letters of Latin-1, but for eth and thorn, which TeX's default fonts lack.
static bool is_known_to_latex(uint32_t code) {
  return code < 0x80 || (code >= 0xC0 && code <= 0xFF && (code | 0x20) != 0xF0 && (code | 0x20) != 0xFE);
}

static void write_latex(Buffer *out, uint32_t code) {
  if (!is_known_to_latex(code)) {
    buffer_format(out, "\\affineunicode{%X}{", code);
    buffer_utf8(out, code);
    buffer_byte(out, '}');
  } else if (code == '\'' || code == '`') {
    buffer_string(out, code == '`' ? "\\textasciigrave{}" : "\\textquotesingle{}");
  } else if (code < 0x80 && strchr("\\{}$&#^_%~\"", (int)code)) {
    buffer_format(out, "\\symbol{%u}", code);
  } else {
    buffer_utf8(out, code);
  }
}

// No style runs over a line end, so that any lines can be cut out of a listing.
void listing_character(Listing *listing, Style style, uint32_t code) {
  Markup markup = listing->markup;
  if (markup != MARKUP_NONE && is_control(code)) {
    write_escape(listing, code);
    return;
  }
  if (markup != MARKUP_NONE) change_style(listing, code == '\n' ? STYLE_PLAIN : style);
  if (markup == MARKUP_LATEX) {
    write_latex(listing->out, code);
  } else if (markup == MARKUP_HTML && (code >= 0x80 || code == '<' || code == '>' || code == '&')) {
    buffer_format(listing->out, "&#%u;", code);
  } else {
    buffer_utf8(listing->out, code);
  }
}
