// Carries over what lies between two tokens: comments, the line breaks next to them, and blank lines.
#include "syntax/formatter.h"

typedef struct {
  const char *at, *end;
  uint32_t line_breaks;    // in the white space just before `at`
  const char *lone_return; // a carriage return without a line feed, if one has been passed
} Trivia;

static Trivia trivia_before(const Formatter *f, uint32_t token) {
  const char *text = f->syntax->source->text.bytes;
  // The file's first line is a line like any other.
  return (Trivia){text + (token > 0 ? f->tokens[token - 1].end : 0), text + f->tokens[token].start, token == 0, NULL};
}

// True if it stops at a comment.
static bool skip_white_space(Trivia *trivia) {
  for (; trivia->at < trivia->end && *trivia->at != '/'; trivia->at++) {
    trivia->line_breaks += *trivia->at == '\n';
    if (*trivia->at == '\r' && trivia->at[1] != '\n') trivia->lone_return = trivia->at;
  }
  return trivia->at < trivia->end;
}

bool has_comment_before(const Formatter *f, uint32_t token) {
  Trivia trivia = trivia_before(f, token);
  return skip_white_space(&trivia);
}

static const char *end_of_line(const char *at, const char *end) {
  while (at < end && *at != '\n' && *at != '\r') at++;
  return at;
}

static const char *end_of_block_comment(const char *at) {
  uint32_t depth = 0;
  do {
    int step = (at[0] == '/' && at[1] == '*') - (at[0] == '*' && at[1] == '/');
    depth += step;
    at += step ? 2 : 1;
  } while (depth > 0);
  return at;
}

static void write_comment(Formatter *f, Trivia *trivia) {
  const char *start = trivia->at;
  bool is_block = start[1] == '*';
  const char *end = is_block ? end_of_block_comment(start) : end_of_line(start, trivia->end);
  while (end[-1] == ' ' || end[-1] == '\t') end--;
  (is_block ? document_text : document_overhang)(&f->document, (Text){start, (uint32_t)(end - start)}, STYLE_COMMENT);
  trivia->at = end;
  trivia->line_breaks = 0;
}

static Gap line_break(Trivia trivia, bool may_be_blank) {
  return may_be_blank && trivia.line_breaks > 1 ? GAP_BLANK : GAP_HARD;
}

// A comment that ends a line stays behind what it follows, and one that starts a line stays at the start of one.
// One in the middle of a line goes with the next token, unless that only ends something.
void write_gap(Formatter *f, Spacing spacing) {
  Document *document = &f->document;
  Trivia trivia = trivia_before(f, f->next);
  TokenKind next = kind_at(f, f->next);
  Gap gap = spacing.gap;
  bool is_line = gap >= GAP_SOFT;
  bool is_at_opening = opens_bracket(kind_at(f, f->previous));
  bool is_at_ending = is_closing(next) || next == TOKEN_COMMA || next == TOKEN_SEMICOLON;
  bool is_on_one_line = end_of_line(trivia.at, trivia.end) == trivia.end;
  bool is_leading = is_on_one_line && !is_at_ending;
  bool keeps_blank = spacing.keeps_blank_lines && is_line;
  // Where only a comment breaks the line, the rest is indented as a continuation.
  bool continues = !is_line && !is_closing(next) && next != TOKEN_ELSE && next != TOKEN_LEFT_BRACE;
  bool has_comment = false;
  bool is_placed = false;
  for (; skip_white_space(&trivia); has_comment = true) {
    bool hugs_opening = is_at_opening && !has_comment && is_on_one_line && (gap == GAP_NONE || gap == GAP_SOFT);
    if (trivia.line_breaks > 0) {
      bool is_indented = continues || (is_closing(next) && next != TOKEN_END);
      document_gap(document, line_break(trivia, keeps_blank && (has_comment || !is_at_opening)), is_indented);
    } else if (is_leading && is_line && !has_comment) {
      document_gap(document, gap == GAP_SOFT && !hugs_opening ? GAP_LINE : gap, 0);
    } else {
      document_gap(document, hugs_opening ? GAP_NONE : GAP_SPACE, 0);
    }
    is_placed |= trivia.line_breaks > 0 || is_leading;
    write_comment(f, &trivia);
  }
  if (!f->lone_return) f->lone_return = trivia.lone_return;
  Gap kept = line_break(trivia, keeps_blank && !is_closing(next) && (has_comment || !is_at_opening));
  if (has_comment ? trivia.line_breaks > 0 : kept == GAP_BLANK) {
    gap = kept;
  } else if (has_comment && !is_at_ending && (is_placed || !is_line)) {
    gap = GAP_SPACE;
  }
  document_gap(document, gap, continues);
}
