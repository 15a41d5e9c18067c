// Text with places where its lines may break, after Wadler's "A prettier printer". A document is a flat list, so
// neither building nor printing it recurses.
#pragma once

#include "syntax/markup.h"

enum { PAGE_WIDTH = 100, INDENT_WIDTH = 2 };

// What stands between two texts. Those from GAP_SOFT on are lines, and belong to the innermost open group.
typedef enum {
  GAP_NONE,
  GAP_SPACE,
  GAP_SOFT,  // a line break if the group is broken, and otherwise nothing
  GAP_LINE,  // a line break if the group is broken, and otherwise a space
  GAP_FILL,  // a line break if the group is broken and what follows does not fit, and otherwise a space
  GAP_HARD,  // a line break, which breaks the groups around it
  GAP_BLANK, // the same, with an empty line
} Gap;

typedef enum {
  PIECE_TEXT,
  PIECE_COMMA, // printed only if its group is broken
  PIECE_LINE,
  // Broken unless it fits, along with what follows it up to the next line.
  PIECE_GROUP,
  // Starts with its only line. That breaks if the rest then fits, or if not even the start of the rest fits without.
  PIECE_HANGING_GROUP,
} PieceKind;

typedef uint32_t PieceId;

typedef struct {
  uint8_t kind;  // a PieceKind
  uint8_t gap;   // of a line, or the space before a text
  uint8_t level; // how far a line, or a group's next line, is indented beyond the line on which the group starts
  uint8_t style; // a Style
  bool is_broken, follows_comma;
  PieceId group;     // the one around it
  PieceId next_line; // the first from here on
  uint32_t offset;   // the width of all that comes before it, were it on one line
  union {
    Text text;
    struct {
      PieceId end; // of what has to fit
      uint32_t indentation;
    };
  };
} Piece;

// Start one as `Document document = {.arena = arena}`, and open a group.
typedef struct {
  Arena *arena;
  Vector(Piece) pieces;
  PieceId group;
  uint32_t width;
  bool wants_space, has_comma;
} Document;

void document_text(Document *document, Text text, Style style);
// Text that may run past the end of the page, and so breaks no group.
void document_overhang(Document *document, Text text, Style style);
void document_comma(Document *document);
// A line is indented by its group's level and `extra_levels`.
void document_gap(Document *document, Gap gap, uint32_t extra_levels);
void document_set_level(Document *document, uint32_t level);

PieceId document_open(Document *document, PieceKind kind);
// Lets the rest of an open group take several lines without breaking the group, as a call's last argument may.
void document_exempt_rest(Document *document, PieceId group);
void document_close(Document *document);

// The document must end with a line. Printing stops once the text is too long to be a source file.
void document_print(Document *document, Buffer *out, Markup markup);
