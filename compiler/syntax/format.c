// Walks the tree in the order of the text, and writes each token into a document with the groups that it lies in.
// Only white space and optional commas change.
#include "syntax/formatter.h"

static bool holds_members(NodeKind kind) { return kind == NODE_TRAIT || kind == NODE_IMPL || kind == NODE_EFFECT; }
static bool is_arm(NodeKind kind) { return kind == NODE_ARM || kind == NODE_HANDLER_ARM; }

// A first operand starts on the same line as its run, so its own lines need a level more to stand out.
static uint32_t level_within(const Frame *parent, bool is_first_part) {
  if (parent->traits & TRAIT_HEAD) return HEAD_LEVEL;
  if (parent->kind == NODE_GROUP || parent->kind == NODE_UNARY) return parent->level;
  return is_first_part && parent->kind != NODE_FILE ? parent->level + (parent->kind == NODE_OPERATORS) : 1;
}

static Frame enter_node(const Formatter *f, const Frame *parent, NodeId id) {
  const Node *node = node_at(f->syntax, id);
  Frame frame = {parent, id, node->kind, traits_of(node->kind), node->first_token, .end_token = node->end_token};
  bool is_first_part = node->first_token == parent->first_token;
  if (frame.kind == NODE_LIST && kind_at(f, node->first_token) == TOKEN_LEFT_BRACE) {
    if (holds_members(parent->kind) || parent->kind == NODE_TRY) frame.traits |= TRAIT_SEQUENCE;
  }
  // A signature should break between its parameters, and not inside the type of one.
  if (frame.kind == NODE_LIST && parent->kind == NODE_TYPE_FUNCTION) frame.traits = 0;
  // An arm's comma is left to the list of arms.
  frame.end_token -= is_arm(frame.kind) && kind_at(f, frame.end_token - 1) == TOKEN_COMMA;
  frame.fills = parent->kind == NODE_USE || (frame.kind == NODE_ARRAY && holds_short_literals(f, id));
  frame.level = level_within(parent, is_first_part);
  if (is_first_part && parent->traits & TRAIT_LINK) {
    frame.is_in_chain = parent->is_in_chain && frame.traits & TRAIT_LINK;
  } else if (is_chain(f, id)) {
    frame.is_in_chain = true;
    frame.traits |= TRAIT_GROUP;
  }
  return frame;
}

// The group need fit only as far as the bracket of the node's tail.
static void open_group(Formatter *f, NodeId node, bool spreads_tail) {
  PieceId group = document_open(&f->document, PIECE_GROUP);
  NodeId tail = f->shapes[node].tail;
  if (spreads_tail && tail != NO_NODE && tail != node) {
    vector_push(f->document.arena, &f->awaited, (AwaitedTail){group, tail});
  }
}

static void open_brackets(Formatter *f, Frame *frame) {
  frame->is_open = true;
  frame->opening = f->previous;
  while (f->awaited.count > 0 && vector_last(&f->awaited).tail == frame->id) {
    document_exempt_rest(&f->document, vector_pop(&f->awaited).group);
  }
  bool has_group =
      frame->traits & TRAIT_SEQUENCE && (frame->traits & TRAIT_GROUP || frame->parent->traits & TRAIT_OWNS_BLOCKS);
  if (!has_group) open_group(f, frame->id, true);
}

static void write_token(Formatter *f, Frame *frame) {
  const Token *token = &f->tokens[f->next];
  document_text(&f->document, span_text(token_span(f->syntax, token)), style_of_token(f, frame));
  f->previous = f->next++;
  if (frame->traits & TRAIT_BREAKS && opens_bracket(token->kind)) open_brackets(f, frame);
}

// Without their commas, `(x,)` would be a group, `{ x, }` a block, and `{ x: T where (p), }` a refinement.
static bool needs_last_comma(const Formatter *f, const Frame *frame) {
  NodeKind kind = frame->kind;
  if (kind == NODE_RECORD) return f->previous == frame->opening + 1;
  return node_child_count(f->syntax, frame->id) == 1 &&
         (kind == NODE_TUPLE || kind == NODE_TYPE_TUPLE || kind == NODE_PATTERN_TUPLE || kind == NODE_TYPE_RECORD);
}

// After an element: a comma that may be left out is written if the list is broken, and only then. One that follows a
// comment, or an arm's block, stays as it is.
static void settle_comma(Formatter *f, const Frame *frame) {
  const Node *element = node_at(f->syntax, frame->left);
  bool is_after_arm = is_arm(element->kind);
  bool is_written = kind_at(f, f->next) == TOKEN_COMMA;
  uint32_t after = f->next + is_written;
  bool is_last = after + 1 == frame->end_token && f->starting[after] == NO_NODE;
  if (is_after_arm && node_kind(f->syntax, node_child(f->syntax, frame->left, ARM_BODY)) == NODE_BLOCK) return;
  if (is_written && (!is_last || has_comment_before(f, f->next) || needs_last_comma(f, frame))) return;
  f->next = after;
  bool takes_comma = is_after_arm || (is_last && frame->is_open && !(frame->traits & TRAIT_SEQUENCE));
  if (takes_comma && f->string_depth == 0) document_comma(&f->document);
}

static void write_node(Formatter *f, const Frame *parent, NodeId id);

static void write_parts(Formatter *f, Frame *frame) {
  Document *document = &f->document;
  bool lacks_group = frame->traits & TRAIT_GROUP;
  PieceId own_group = document->group;
  while (f->next < frame->end_token) {
    bool is_first = f->next == frame->first_token && frame->kind != NODE_FILE;
    frame->right = is_first ? f->shapes[frame->id].inner : f->starting[f->next];
    if (!is_first) write_gap(f, choose_spacing(f, frame));
    // An item's attributes may have lines of their own, which should not break the item.
    if (lacks_group && !(is_first && node_kind(f->syntax, frame->right) == NODE_LIST)) {
      open_group(f, frame->id, ends_in_code(f, frame->id));
      own_group = document->group;
      lacks_group = false;
    }
    frame->left = frame->right;
    if (frame->right == NO_NODE) {
      write_token(f, frame);
      continue;
    }
    write_node(f, frame, frame->right);
    if (!frame->is_open && document->group != own_group) document_close(document);
    if (f->next < frame->end_token) settle_comma(f, frame);
  }
}

static void write_node(Formatter *f, const Frame *parent, NodeId id) {
  Frame frame = enter_node(f, parent, id);
  PieceId outer_group = f->document.group;
  f->string_depth += frame.kind == NODE_INTERPOLATION;
  write_parts(f, &frame);
  f->string_depth -= frame.kind == NODE_INTERPOLATION;
  while (f->document.group != outer_group) document_close(&f->document);
}

static void write_file(Formatter *f) {
  find_shapes(f);
  // Most tokens bring a line or a group with them.
  vector_reserve(f->document.arena, &f->document.pieces, 2 * f->syntax->tokens.count);
  document_open(&f->document, PIECE_GROUP);
  write_node(f, &(Frame){0}, f->syntax->root);
  write_gap(f, (Spacing){GAP_HARD, true});
}

static bool is_same_tree(const Syntax *a, const Syntax *b) {
  if (b->diagnostics.error_count > 0 || a->nodes.count != b->nodes.count) return false;
  for (NodeId id = 0; id < a->nodes.count; id++) {
    if (node_kind(a, id) != node_kind(b, id) || node_child_count(a, id) != node_child_count(b, id)) return false;
  }
  return true;
}

// A result without markup replaces someone's file, so it is parsed before it is trusted.
static void check_result(Arena *arena, const Syntax *syntax, Text result, Markup markup, Diagnostics *diagnostics) {
  Span start = {.source = syntax->source};
  if (result.length > LIMIT_SOURCE_BYTES) {
    report(diagnostics, ERROR_LIMIT, start, "formatted, this file would be larger than the limit of 16 MB");
    return;
  }
  if (markup != MARKUP_NONE) return;
  Syntax *again = lex_source(arena, syntax->symbols, source_new(arena, "", result));
  parse_tokens(again);
  if (!is_same_tree(syntax, again)) {
    report(diagnostics, ERROR_INTERNAL, start, "formatting would change the meaning of this file");
  }
}

// An editor shows a line end there, and the parser sees none, so no layout would be true to both.
static void reject_lone_return(const Formatter *f, Diagnostics *diagnostics) {
  Source *source = f->syntax->source;
  uint32_t offset = (uint32_t)(f->lone_return - source->text.bytes);
  add_help(report(diagnostics, ERROR_CHARACTER, (Span){source, offset, offset + 1},
                  "this line ends in a carriage return alone"),
           "save the file with LF or CRLF line ends");
}

void format_syntax(Buffer *out, const Syntax *syntax, Markup markup, Diagnostics *diagnostics) {
  Arena arena = {0};
  Formatter formatter = {.syntax = syntax, .tokens = syntax->tokens.items, .document = {.arena = &arena}};
  write_file(&formatter);
  document_print(&formatter.document, out, markup);
  arena_free(&arena);
  if (formatter.lone_return) {
    reject_lone_return(&formatter, diagnostics);
  } else {
    check_result(&arena, syntax, buffer_text(out), markup, diagnostics);
  }
  arena_free(&arena);
}
