// Builds a document, and prints it. Each piece knows its offset, so that whether a group fits is a subtraction.
#include "syntax/document.h"

static Piece *piece_at(const Document *document, PieceId piece) { return &document->pieces.items[piece]; }

static Piece *add_piece(Document *document, PieceKind kind, uint32_t width) {
  vector_push(document->arena, &document->pieces,
              (Piece){.kind = (uint8_t)kind, .group = document->group, .offset = document->width});
  document->width += width;
  return &vector_last(&document->pieces);
}

// The CR of a CRLF is dropped. One after another CR stays, or a string would lose the CR that it does hold.
static bool is_dropped(Text text, uint32_t at) {
  return text.bytes[at] == '\r' && at + 1 < text.length && text.bytes[at + 1] == '\n' && text.bytes[at - 1] != '\r';
}

// Moves the column over the text, and gives the furthest that it gets.
static uint32_t advance_column(uint32_t *column, Text text) {
  uint32_t furthest = *column;
  for (uint32_t at = 0; at < text.length; at++) {
    *column += !is_utf8_continuation(text.bytes[at]) && !is_dropped(text, at);
    if (text.bytes[at] == '\n') *column = 0;
    if (*column > furthest) furthest = *column;
  }
  return furthest;
}

void document_overhang(Document *document, Text text, Style style) {
  Piece *piece = add_piece(document, PIECE_TEXT, 0);
  piece->text = text;
  piece->style = (uint8_t)style;
  piece->gap = document->wants_space ? GAP_SPACE : GAP_NONE;
  document->wants_space = false;
}

void document_text(Document *document, Text text, Style style) {
  uint32_t width = document->wants_space + advance_column(&(uint32_t){0}, text);
  document_overhang(document, text, style);
  document->width += width;
}

void document_comma(Document *document) {
  add_piece(document, PIECE_COMMA, 0)->text = text_of(",");
  document->has_comma = true;
}

void document_gap(Document *document, Gap gap, uint32_t extra_levels) {
  document->wants_space = gap == GAP_SPACE;
  if (gap < GAP_SOFT) return;
  Piece *line = add_piece(document, PIECE_LINE, gap >= GAP_HARD ? PAGE_WIDTH + 1 : gap != GAP_SOFT);
  Piece *group = piece_at(document, document->group);
  line->gap = (uint8_t)gap;
  line->level = (uint8_t)(group->level + extra_levels);
  line->follows_comma = document->has_comma;
  document->has_comma = false;
  group->is_broken |= gap >= GAP_HARD;
}

void document_set_level(Document *document, uint32_t level) {
  piece_at(document, document->group)->level = (uint8_t)level;
}

PieceId document_open(Document *document, PieceKind kind) {
  add_piece(document, kind, 0);
  return document->group = document->pieces.count - 1;
}

void document_exempt_rest(Document *document, PieceId group) {
  Piece *piece = piece_at(document, group);
  if (piece->end == 0) piece->end = document->pieces.count;
}

void document_close(Document *document) {
  document_exempt_rest(document, document->group);
  document->group = piece_at(document, document->group)->group;
}

// Whether what lies from `start` to `end`, and on to the next line that can still break, fits after the column.
static bool fits(const Document *document, uint32_t column, const Piece *start, PieceId end) {
  for (;; end++) {
    end = piece_at(document, end)->next_line;
    const Piece *line = piece_at(document, end);
    const Piece *group = piece_at(document, line->group);
    if (column + (line->offset - start->offset) + (line->follows_comma && group->is_broken) > PAGE_WIDTH) return false;
    if (group->is_broken || end < group->end) return true;
  }
}

typedef struct {
  Document *document;
  Listing listing;
  uint32_t column, indentation;
  bool has_started;
} Printer;

static bool must_break(const Printer *printer, PieceId id) {
  const Document *document = printer->document;
  const Piece *group = piece_at(document, id);
  if (fits(document, printer->column, group, group->end)) return false;
  return group->kind == PIECE_GROUP || !fits(document, printer->column, group, id + 2) ||
         fits(document, printer->indentation + INDENT_WIDTH, group + 2, group->end);
}

static bool has_room(const Printer *printer) { return printer->listing.out->count <= LIMIT_SOURCE_BYTES; }

static void print_repeated(Printer *printer, char byte, uint32_t count) {
  while (count-- > 0) listing_character(&printer->listing, STYLE_PLAIN, (uint8_t)byte);
}

static void print_spaces(Printer *printer, uint32_t count) {
  print_repeated(printer, ' ', count);
  printer->column += count;
}

static void print_text(Printer *printer, const Piece *piece) {
  print_spaces(printer, piece->gap == GAP_SPACE);
  for (uint32_t at = 0; at < piece->text.length && has_room(printer);) {
    uint32_t code;
    uint32_t width = utf8_decode(piece->text, at, &code);
    if (!is_dropped(piece->text, at)) listing_character(&printer->listing, piece->style, code);
    at += width;
  }
  advance_column(&printer->column, piece->text);
  printer->has_started = true;
}

static void print_line(Printer *printer, PieceId id) {
  const Piece *line = piece_at(printer->document, id);
  const Piece *group = piece_at(printer->document, line->group);
  if (!group->is_broken || (line->gap == GAP_FILL && fits(printer->document, printer->column, line, id + 1))) {
    print_spaces(printer, line->gap != GAP_SOFT);
  } else if (printer->has_started) {
    print_repeated(printer, '\n', line->gap == GAP_BLANK ? 2 : 1);
    printer->column = 0;
    printer->indentation = group->indentation + line->level * INDENT_WIDTH;
    print_spaces(printer, printer->indentation);
  }
}

static void print_piece(Printer *printer, PieceId id) {
  Piece *piece = piece_at(printer->document, id);
  switch ((PieceKind)piece->kind) {
  case PIECE_TEXT: print_text(printer, piece); return;
  case PIECE_COMMA:
    if (piece_at(printer->document, piece->group)->is_broken) print_text(printer, piece);
    return;
  case PIECE_LINE: print_line(printer, id); return;
  case PIECE_GROUP:
  case PIECE_HANGING_GROUP:
    piece->indentation = printer->indentation;
    piece->is_broken = piece->is_broken || must_break(printer, id);
    return;
  }
}

void document_print(Document *document, Buffer *out, Markup markup) {
  for (PieceId id = document->pieces.count, line = 0; id-- > 0;) {
    if (piece_at(document, id)->kind == PIECE_LINE) line = id;
    piece_at(document, id)->next_line = line;
  }
  Printer printer = {.document = document, .listing = {.out = out, .markup = markup}};
  listing_begin(&printer.listing);
  for (PieceId id = 0; id < document->pieces.count && has_room(&printer); id++) print_piece(&printer, id);
  listing_end(&printer.listing);
}
