// Renders diagnostics for people: the message, the source lines with their labels, then notes and help.
#include "base/diagnostic.h"

// Of a very long line, only this many bytes on each side of the span's start are shown.
enum { CONTEXT_BYTES = 120, TAB_WIDTH = 4 };

static const char RED[] = "1;31", YELLOW[] = "1;33", BLUE[] = "1;34", BOLD[] = "1", PLAIN[] = "0";

typedef struct {
  Buffer *out;
  bool coloured;
  const char *accent;
  int gutter; // the width of the widest line number
  const Source *shown_source;
  uint32_t shown_line, shown_from;
} Renderer;

static void paint(Renderer *renderer, const char *colour) {
  if (renderer->coloured) buffer_format(renderer->out, "\x1b[%sm", colour);
}

static void append_margin(Renderer *renderer, const char *mark) {
  paint(renderer, BLUE);
  buffer_format(renderer->out, "%*s%s", renderer->gutter, "", mark);
  paint(renderer, PLAIN);
}

// An approximation of Unicode's East Asian Width that keeps carets under the common scripts and emoji.
static uint32_t display_width(uint32_t code) {
  if (code == '\t') return TAB_WIDTH;
  if ((code >= 0x300 && code <= 0x36F) || code == 0x200D || code == 0xFE0F) return 0;
  bool wide = (code >= 0x1100 && code <= 0x115F) || (code >= 0x2E80 && code <= 0xD7A3) ||
              (code >= 0xF900 && code <= 0xFAFF) || (code >= 0xFF00 && code <= 0xFF60) || code >= 0x1F300;
  return wide ? 2 : 1;
}

// Control characters in the source must not reach the terminal as commands.
static void append_visible(Buffer *out, uint32_t code) {
  if (code == '\t') {
    buffer_repeat(out, ' ', TAB_WIDTH);
  } else {
    buffer_utf8(out, code < ' ' || (code >= 0x7F && code < 0xA0) ? REPLACEMENT_CHARACTER : code);
  }
}

// The columns that part of a line takes up. With `out`, also writes it.
static uint32_t lay_out(Buffer *out, Text line, uint32_t from, uint32_t to) {
  uint32_t columns = 0;
  while (from < to && from < line.length) {
    uint32_t code;
    uint32_t width = utf8_decode(line, from, &code);
    from += width > 0 ? width : 1;
    columns += display_width(code);
    if (out) append_visible(out, code);
  }
  return columns;
}

static void append_location(Renderer *renderer, Span span) {
  Position position = source_position(span.source, span.start);
  append_margin(renderer, "--> ");
  buffer_format(renderer->out, "%s:%u:%u\n", span.source->name, position.line, position.column);
  append_margin(renderer, " |\n");
  renderer->shown_source = span.source;
  renderer->shown_line = 0;
}

static void append_line(Renderer *renderer, uint32_t number, Text line, uint32_t from, uint32_t to) {
  if (renderer->shown_line == number && renderer->shown_from == from) return;
  if (renderer->shown_line > 0 && number > renderer->shown_line + 1) append_margin(renderer, " :\n");
  paint(renderer, BLUE);
  buffer_format(renderer->out, "%*u | ", renderer->gutter, number);
  paint(renderer, PLAIN);
  lay_out(renderer->out, line, from, to);
  buffer_byte(renderer->out, '\n');
  renderer->shown_line = number;
  renderer->shown_from = from;
}

static void append_label(Renderer *renderer, Label label, bool is_primary) {
  Source *source = label.span.source;
  if (source != renderer->shown_source) append_location(renderer, label.span);
  uint32_t number = source_position(source, label.span.start).line;
  Text line = source_line(source, number);
  uint32_t start = label.span.start - (uint32_t)(line.bytes - source->text.bytes);
  uint32_t from = start > CONTEXT_BYTES ? start - CONTEXT_BYTES : 0;
  while (from > 0 && from < start && is_utf8_continuation(line.bytes[from])) from++;
  uint32_t length = label.span.end - label.span.start;
  uint32_t marks = lay_out(NULL, line, start, start + (length < CONTEXT_BYTES ? length : CONTEXT_BYTES));
  append_line(renderer, number, line, from, start + CONTEXT_BYTES);
  append_margin(renderer, " | ");
  buffer_repeat(renderer->out, ' ', lay_out(NULL, line, from, start));
  paint(renderer, is_primary ? renderer->accent : BLUE);
  buffer_repeat(renderer->out, is_primary ? '^' : '-', marks > 0 ? marks : 1);
  if (label.message) buffer_format(renderer->out, " %s", label.message);
  paint(renderer, PLAIN);
  buffer_byte(renderer->out, '\n');
}

static bool same_span(Span a, Span b) { return a.source == b.source && a.start == b.start && a.end == b.end; }
static bool precedes(Span a, Span b) { return a.source == b.source && a.start < b.start; }

static void append_labels(Renderer *renderer, const Diagnostic *diagnostic) {
  Label primary = {diagnostic->span, NULL};
  append_location(renderer, primary.span);
  vector_for (label, &diagnostic->labels) {
    if (same_span(label->span, primary.span)) primary.message = label->message;
    if (precedes(label->span, primary.span)) append_label(renderer, *label, false);
  }
  append_label(renderer, primary, true);
  vector_for (label, &diagnostic->labels) {
    if (!precedes(label->span, primary.span) && !same_span(label->span, primary.span)) {
      append_label(renderer, *label, false);
    }
  }
}

static int gutter_for(Span span, int at_least) {
  int digits = 0;
  for (uint32_t line = source_position(span.source, span.start).line; line > 0; line /= 10) digits++;
  return digits > at_least ? digits : at_least;
}

static void append_remark(Renderer *renderer, const char *kind, const char *text) {
  append_margin(renderer, " = ");
  buffer_format(renderer->out, "%s: %s\n", kind, text);
}

static void append_diagnostic(Buffer *out, const Diagnostic *diagnostic, bool coloured) {
  Renderer renderer = {.out = out, .coloured = coloured, .accent = is_error(diagnostic) ? RED : YELLOW};
  renderer.gutter = gutter_for(diagnostic->span, 2);
  vector_for (label, &diagnostic->labels) renderer.gutter = gutter_for(label->span, renderer.gutter);
  paint(&renderer, renderer.accent);
  buffer_format(out, "%s[", severity_name(diagnostic));
  append_code(out, diagnostic);
  buffer_byte(out, ']');
  paint(&renderer, PLAIN);
  paint(&renderer, BOLD);
  buffer_format(out, ": %s", diagnostic->message);
  paint(&renderer, PLAIN);
  buffer_byte(out, '\n');
  append_labels(&renderer, diagnostic);
  vector_for (note, &diagnostic->notes) append_remark(&renderer, "note", *note);
  if (diagnostic->help) append_remark(&renderer, "help", diagnostic->help);
}

void render_diagnostics_text(Buffer *out, const Diagnostics *diagnostics, bool coloured) {
  for (uint32_t i = 0; i < diagnostics->all.count; i++) {
    if (i > 0) buffer_byte(out, '\n');
    append_diagnostic(out, diagnostics->all.items[i], coloured);
  }
}
