// The style: what goes between two parts of a node.
#include "syntax/formatter.h"

// Stands for a part that is a child. A file that is formatted has no token of this kind.
static const TokenKind CHILD = TOKEN_ERROR;

static TokenKind left_of(const Formatter *f, const Frame *frame) {
  return frame->left ? CHILD : kind_at(f, f->previous);
}

static TokenKind right_of(const Formatter *f, const Frame *frame) { return frame->right ? CHILD : kind_at(f, f->next); }

static bool pads_braces(const Frame *frame) { return frame->kind != NODE_ROW && frame->parent->kind != NODE_USE; }

// `<T>` and `|x|`, whose marks are operators elsewhere.
static bool is_inside_marks(const Formatter *f, const Frame *frame) {
  TokenKind first = kind_at(f, frame->first_token);
  bool is_at_edge = f->previous == frame->first_token || f->next + 1 == frame->end_token;
  return frame->kind == NODE_LIST && is_at_edge &&
         (first == TOKEN_LESS || (first == TOKEN_BAR && frame->parent->kind == NODE_LAMBDA));
}

// The `1` of `let x :1`.
static bool is_quantity(const Formatter *f, const Frame *frame, uint32_t token) {
  return frame->kind == NODE_LET && node_kind(f->syntax, f->starting[token]) == NODE_ATTRIBUTE;
}

static bool binds_to_next(const Formatter *f, const Frame *frame, TokenKind left) {
  if (left == TOKEN_LEFT_BRACE) return !pads_braces(frame);
  if (left == TOKEN_AMPERSAND || left == TOKEN_AND_AND || left == TOKEN_MINUS) {
    return frame->kind != NODE_OPERATORS && frame->kind != NODE_SECTION && frame->kind != NODE_ASSIGN;
  }
  return opens_bracket(left) || left == TOKEN_DOT || left == TOKEN_COLON_COLON || left == TOKEN_DOT_DOT ||
         left == TOKEN_HASH || is_quantity(f, frame, f->next);
}

static bool binds_to_previous(const Formatter *f, const Frame *frame, TokenKind right) {
  if (right == TOKEN_RIGHT_BRACE) return !pads_braces(frame);
  if (right == TOKEN_COLON) return frame->kind != NODE_VARIANT && !is_quantity(f, frame, f->next + 1);
  if (right == TOKEN_ARROW) return node_kind(f->syntax, frame->left) == NODE_ROW;
  if (node_kind(f->syntax, frame->right) == NODE_LIST) {
    // Parameters or generics, after a name or a keyword.
    TokenKind first = kind_at(f, f->next);
    TokenKind left = left_of(f, frame);
    return left != TOKEN_COLON && left != TOKEN_WHERE &&
           (first == TOKEN_LEFT_PAREN || first == TOKEN_LEFT_BRACKET || first == TOKEN_LESS);
  }
  return is_closing(right) || right == TOKEN_COMMA || right == TOKEN_SEMICOLON || right == TOKEN_DOT ||
         right == TOKEN_COLON_COLON;
}

// Without a space, `& &x`, `| |`, `A<B<C> >` and `1 .0` would be other tokens.
static bool would_merge(const Formatter *f) {
  const char *text = f->syntax->source->text.bytes;
  char last = text[f->tokens[f->previous].end - 1];
  if (last == '&' || last == '|' || last == '>') return text[f->tokens[f->next].start] == last;
  return kind_at(f, f->previous) == TOKEN_INTEGER && kind_at(f, f->next) == TOKEN_DOT &&
         kind_at(f, f->next + 1) == TOKEN_INTEGER && (f->previous == 0 || kind_at(f, f->previous - 1) != TOKEN_DOT);
}

static Gap gap_within_line(const Formatter *f, const Frame *frame) {
  TokenKind left = left_of(f, frame);
  TokenKind right = right_of(f, frame);
  bool is_tight = (frame->traits & TRAIT_TIGHT && left != TOKEN_COMMA) || is_inside_marks(f, frame) ||
                  binds_to_next(f, frame, left) || binds_to_previous(f, frame, right);
  return is_tight && !would_merge(f) ? GAP_NONE : GAP_SPACE;
}

static Gap line_at_level(Formatter *f, Gap gap, uint32_t level) {
  document_set_level(&f->document, level);
  return gap;
}

static Gap keeping_break(const Formatter *f, Gap gap) { return f->tokens[f->next].starts_line ? GAP_HARD : gap; }

// A statement that ends in `}` may rely on the line break after it, which is one reason why a sequence keeps its own.
static Gap gap_in_brackets(Formatter *f, const Frame *frame) {
  TokenKind bracket = kind_at(f, frame->opening);
  bool is_first = f->previous == frame->opening;
  bool is_last = f->next + 1 == frame->end_token;
  bool is_sequence = frame->traits & TRAIT_SEQUENCE;
  if (is_first && is_last && !has_comment_before(f, f->next)) return GAP_NONE;
  if (is_first && is_last && !f->tokens[f->next].starts_line) return gap_within_line(f, frame);
  Gap gap = frame->fills ? GAP_FILL : GAP_LINE;
  if (is_first || is_last) {
    gap = bracket == TOKEN_LEFT_BRACE && pads_braces(frame) ? GAP_LINE : GAP_SOFT;
  } else if (is_sequence ? !frame->right : left_of(f, frame) != TOKEN_COMMA) {
    return gap_within_line(f, frame);
  }
  // Literals may have been set out as a table.
  bool keeps_rows = frame->fills && frame->kind == NODE_ARRAY;
  if (is_sequence || keeps_rows || (is_first && bracket != TOKEN_LEFT_PAREN)) gap = keeping_break(f, gap);
  return line_at_level(f, gap, !is_last);
}

static bool is_before_value(const Formatter *f, const Frame *frame) {
  TokenKind left = left_of(f, frame);
  return frame->traits & TRAIT_DEFINES &&
         (left == TOKEN_EQUAL || left == TOKEN_FAT_ARROW || (frame->kind == NODE_ASSIGN && left != CHILD));
}

static bool joins_conditions(const Formatter *f, NodeId node) {
  if (node_kind(f->syntax, node) != NODE_IF) return false;
  NodeId condition = node_child(f->syntax, node, 0);
  TokenKind operation = node_token(f->syntax, condition)->kind;
  return node_kind(f->syntax, condition) == NODE_OPERATORS &&
         (operation == TOKEN_AND_AND || operation == TOKEN_BAR_BAR);
}

static Gap gap_before_value(Formatter *f, const Frame *frame) {
  NodeKind kind = node_kind(f->syntax, frame->right);
  if (kind == NODE_BLOCK || kind == NODE_ARRAY || kind == NODE_TYPE_RECORD) return GAP_SPACE;
  // A body that breaks into a column of operands or calls reads best when the first is not at the signature's end.
  bool is_column = (kind == NODE_OPERATORS || is_chain(f, frame->right)) && !ends_in_code(f, frame->right);
  bool starts_below =
      kind == NODE_LET_IN || (frame->kind == NODE_FUNCTION && (is_column || joins_conditions(f, frame->right)));
  document_open(&f->document, starts_below ? PIECE_GROUP : PIECE_HANGING_GROUP);
  return line_at_level(f, GAP_LINE, 1);
}

static bool is_before_variant(const Formatter *f, const Frame *frame) {
  if (frame->kind == NODE_ENUM) return left_of(f, frame) == TOKEN_EQUAL;
  return frame->parent->kind == NODE_ENUM && right_of(f, frame) == TOKEN_BAR;
}

static bool is_after_attribute(const Formatter *f, const Frame *frame) {
  NodeKind left = node_kind(f->syntax, frame->left);
  return (left == NODE_ATTRIBUTE || left == NODE_LIST) && f->previous > 0 && kind_at(f, f->previous - 1) == TOKEN_AT;
}

static Gap gap_outside_brackets(Formatter *f, const Frame *frame) {
  NodeKind kind = frame->kind;
  TokenKind right = right_of(f, frame);
  // After a `}`, an operator at the start of a line could start a new statement.
  if (kind == NODE_OPERATORS && right != CHILD && kind_at(f, f->previous) != TOKEN_RIGHT_BRACE) {
    return line_at_level(f, GAP_LINE, frame->level);
  }
  if (right == TOKEN_DOT && frame->is_in_chain && frame->parent->kind == NODE_CALL && frame->parent->is_in_chain) {
    return line_at_level(f, keeping_break(f, would_merge(f) ? GAP_LINE : GAP_SOFT), frame->level);
  }
  if (right == TOKEN_WHERE && kind != NODE_TYPE_REFINED) {
    document_open(&f->document, PIECE_GROUP);
    return line_at_level(f, GAP_LINE, HEAD_LEVEL);
  }
  if (kind == NODE_PATTERN_OR && right == TOKEN_BAR) return GAP_FILL;
  if (kind == NODE_LET_IN && right == CHILD) return keeping_break(f, GAP_LINE);
  if (is_before_variant(f, frame)) return line_at_level(f, keeping_break(f, GAP_LINE), 1);
  if (is_after_attribute(f, frame)) return keeping_break(f, GAP_SPACE);
  return is_before_value(f, frame) ? gap_before_value(f, frame) : gap_within_line(f, frame);
}

Spacing choose_spacing(Formatter *f, const Frame *frame) {
  if (frame->kind == NODE_FILE) return (Spacing){right_of(f, frame) == TOKEN_SEMICOLON ? GAP_NONE : GAP_HARD, true};
  Gap gap = (frame->is_open ? gap_in_brackets : gap_outside_brackets)(f, frame);
  if (f->string_depth > 0 && gap >= GAP_SOFT && gap < GAP_HARD) gap = gap == GAP_SOFT ? GAP_NONE : GAP_SPACE;
  return (Spacing){gap, frame->is_open};
}
