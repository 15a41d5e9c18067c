// Highlighted listings for web pages, papers and terminals.
#pragma once

#include "base/base.h"

typedef enum { MARKUP_NONE, MARKUP_HTML, MARKUP_LATEX, MARKUP_TERMINAL } Markup;

// Each gives its name, its colour on white, and the parameters of its ANSI sequence.
// clang-format off
#define STYLES(X) \
  X(KEYWORD, "keyword", 0x8250DF, "35") \
  X(TYPE, "type", 0x0B7268, "36") \
  X(CONSTRUCTOR, "constructor", 0x953800, "33") \
  X(FUNCTION, "function", 0x0550AE, "34") \
  X(NUMBER, "number", 0x953800, "33") \
  X(STRING, "string", 0x116329, "32") \
  X(COMMENT, "comment", 0x656D76, "90") \
  X(OPERATOR, "operator", 0xA40E26, "31") \
  X(ESCAPE, "escape", 0xCF222E, "7") /* stands for a character that cannot be shown */

#define STYLE_KIND(name, ...) STYLE_##name,
typedef enum { STYLE_PLAIN, STYLES(STYLE_KIND) STYLE_COUNT } Style;
#undef STYLE_KIND
// clang-format on

// Start one as `Listing listing = {.out = buffer, .markup = markup}`.
typedef struct {
  Buffer *out;
  Markup markup;
  Style style;   // the one that is open
  Buffer escape; // reused for each one
} Listing;

void listing_begin(Listing *listing);
void listing_character(Listing *listing, Style style, uint32_t code);
// The last character must have been a line end.
void listing_end(Listing *listing);
