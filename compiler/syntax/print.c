// The dumps behind `emit tokens` and `emit ast`.
#include "syntax/syntax.h"

static void print_position(Buffer *out, Source *source, uint32_t offset) {
  Position position = source_position(source, offset);
  buffer_format(out, "%u:%u", position.line, position.column);
}

void print_tokens(Buffer *out, SourceMap *map, const Syntax *syntax) {
  vector_for (token, &syntax->tokens) {
    Span span = token_span(syntax, token);
    mark_span(map, out, span);
    print_position(out, span.source, span.start);
    buffer_format(out, " %s ", TOKEN_FACTS[token->kind].name);
    buffer_quoted(out, span_text(span));
    buffer_byte(out, '\n');
  }
}

static void print_flags(Buffer *out, uint8_t flags) {
  static const char *const NAMES[] = {"own", "ref", "mut", "extern", "total", "row", "glob"};
  for (size_t bit = 0; bit < COUNT_OF(NAMES); bit++) {
    if (flags >> bit & 1) buffer_format(out, " %s", NAMES[bit]);
  }
}

static void print_token(Buffer *out, const Syntax *syntax, uint32_t token) {
  buffer_byte(out, ' ');
  buffer_quoted(out, span_text(token_span(syntax, &syntax->tokens.items[token])));
}

// Shows the tokens that say more than the node's kind does.
static void print_own_tokens(Buffer *out, const Syntax *syntax, NodeId id) {
  const Node *node = node_at(syntax, id);
  if (node->kind == NODE_OPERATORS) {
    for (uint32_t i = 1; i < node->child_count; i++) {
      print_token(out, syntax, node_at(syntax, node_child(syntax, id, i))->first_token - 1);
    }
    return;
  }
  bool is_leading = node->kind == NODE_NAME || node->kind == NODE_LITERAL || node->kind == NODE_UNARY ||
                    node->kind == NODE_TYPE_NAME || node->kind == NODE_PATTERN_BINDING || node->kind == NODE_FIELD ||
                    node->kind == NODE_VARIANT || node->kind == NODE_GENERIC || node->kind == NODE_IMPORT;
  if (is_leading || node->token != node->first_token) print_token(out, syntax, node->token);
}

static void print_node(Buffer *out, SourceMap *map, const Syntax *syntax, NodeId id, uint32_t depth) {
#define NODE_NAME_OF(name) #name,
  static const char *const NAMES[] = {"", ALL_NODES(NODE_NAME_OF)};
  const Node *node = node_at(syntax, id);
  buffer_repeat(out, ' ', 2 * depth);
  buffer_string(out, NAMES[node->kind]);
  print_flags(out, node->flags);
  print_own_tokens(out, syntax, id);
  Span span = node_span(syntax, id);
  mark_span(map, out, span);
  buffer_string(out, " @");
  print_position(out, span.source, span.start);
  buffer_byte(out, '-');
  print_position(out, span.source, span.end);
  buffer_byte(out, '\n');
  for (uint32_t i = 0; i < node->child_count; i++) {
    if (node_child(syntax, id, i) != NO_NODE) print_node(out, map, syntax, node_child(syntax, id, i), depth + 1);
  }
}

void print_syntax_tree(Buffer *out, SourceMap *map, const Syntax *syntax) {
  print_node(out, map, syntax, syntax->root, 0);
}
