// What the formatter has to know of a node before it writes the node's first token.
#include "syntax/formatter.h"

uint8_t traits_of(NodeKind kind) {
  enum { BLOCKS = TRAIT_GROUP | TRAIT_OWNS_BLOCKS, ARMS = TRAIT_GROUP | TRAIT_HEAD | TRAIT_BREAKS | TRAIT_SEQUENCE };
  static const uint8_t TRAITS[] = {
      [NODE_LIST] = TRAIT_BREAKS,
      [NODE_ATTRIBUTE] = TRAIT_TIGHT,
      [NODE_VISIBILITY] = TRAIT_TIGHT,
      [NODE_LET] = BLOCKS | TRAIT_DEFINES,
      [NODE_ARM] = BLOCKS | TRAIT_DEFINES,
      [NODE_HANDLER_ARM] = BLOCKS | TRAIT_DEFINES,
      [NODE_FUNCTION] = BLOCKS | TRAIT_DEFINES,
      [NODE_ALIAS] = TRAIT_DEFINES,
      [NODE_ENUM] = TRAIT_GROUP,
      [NODE_CONST] = TRAIT_DEFINES,
      [NODE_IMPL] = BLOCKS,
      [NODE_TYPE_NAME] = TRAIT_TIGHT,
      [NODE_TYPE_RECORD] = TRAIT_BREAKS,
      [NODE_PATTERN_RANGE] = TRAIT_TIGHT,
      [NODE_PATTERN_TUPLE] = TRAIT_BREAKS,
      [NODE_PATTERN_RECORD] = TRAIT_BREAKS,
      [NODE_PATTERN_ARRAY] = TRAIT_BREAKS,
      [NODE_PATTERN_OR] = TRAIT_GROUP,
      [NODE_INTERPOLATION] = TRAIT_TIGHT,
      [NODE_HOLE] = TRAIT_TIGHT,
      [NODE_TUPLE] = TRAIT_BREAKS,
      [NODE_ARRAY] = TRAIT_BREAKS,
      [NODE_RECORD] = TRAIT_BREAKS,
      [NODE_UNARY] = TRAIT_TIGHT,
      [NODE_OPERATORS] = TRAIT_GROUP,
      [NODE_RANGE] = TRAIT_TIGHT,
      [NODE_CALL] = TRAIT_LINK | TRAIT_TIGHT | TRAIT_BREAKS,
      [NODE_MEMBER] = TRAIT_LINK | TRAIT_TIGHT,
      [NODE_INDEX] = TRAIT_LINK | TRAIT_TIGHT,
      [NODE_SLICE] = TRAIT_LINK | TRAIT_TIGHT,
      [NODE_PROPAGATE] = TRAIT_LINK | TRAIT_TIGHT,
      [NODE_TRANSMUTE] = TRAIT_TIGHT,
      [NODE_ASSIGN] = TRAIT_DEFINES,
      [NODE_BLOCK] = TRAIT_BREAKS | TRAIT_SEQUENCE,
      [NODE_LET_IN] = TRAIT_GROUP,
      [NODE_IF] = BLOCKS | TRAIT_HEAD,
      [NODE_MATCH] = ARMS,
      [NODE_WHILE] = BLOCKS | TRAIT_HEAD,
      [NODE_FOR] = BLOCKS | TRAIT_HEAD,
      [NODE_HANDLE] = ARMS,
      [NODE_TRY] = BLOCKS,
  };
  return kind < COUNT_OF(TRAITS) ? TRAITS[kind] : 0;
}

// A single method call stays with its receiver.
bool is_chain(const Formatter *f, NodeId node) {
  uint32_t methods = 0;
  for (; traits_of(node_kind(f->syntax, node)) & TRAIT_LINK; node = f->shapes[node].inner) {
    methods += node_kind(f->syntax, node) == NODE_CALL && node_kind(f->syntax, f->shapes[node].inner) == NODE_MEMBER;
  }
  return methods > 1;
}

bool ends_in_code(const Formatter *f, NodeId node) {
  return traits_of(node_kind(f->syntax, f->shapes[node].tail)) & TRAIT_SEQUENCE;
}

bool holds_short_literals(const Formatter *f, NodeId array) {
  enum { LONGEST_SHORT_STRING = 10 };
  for (uint32_t i = 0; i < node_child_count(f->syntax, array); i++) {
    NodeId element = node_child(f->syntax, array, i);
    if (node_kind(f->syntax, element) == NODE_UNARY) element = node_child(f->syntax, element, 0);
    const Token *token = node_token(f->syntax, element);
    if (node_kind(f->syntax, element) != NODE_LITERAL) return false;
    if (token->kind == TOKEN_STRING && token->end - token->start > LONGEST_SHORT_STRING) return false;
  }
  return true;
}

// Data spreads only from a sole argument, and code only from the last, if the one before it is not its like.
static bool spreads_last_argument(const Formatter *f, NodeId call, NodeId last) {
  const Node *node = node_at(f->syntax, call);
  if (has_comment_before(f, node->end_token - 1) || has_comment_before(f, node_at(f->syntax, last)->end_token)) {
    return false;
  }
  if (node->child_count <= 2) return node->child_count == 2;
  return ends_in_code(f, last) && !ends_in_code(f, node_child(f->syntax, call, node->child_count - 2));
}

static NodeId find_tail(const Formatter *f, NodeId id) {
  NodeKind kind = node_kind(f->syntax, id);
  uint32_t count = node_child_count(f->syntax, id);
  NodeId last = node_child(f->syntax, id, count - 1);
  if (kind == NODE_ARRAY || kind == NODE_RECORD || traits_of(kind) & TRAIT_SEQUENCE) {
    return count > (kind == NODE_RECORD) ? id : NO_NODE;
  }
  bool passes_on = kind == NODE_LAMBDA || kind == NODE_LOOP || kind == NODE_UNSAFE ||
                   (kind == NODE_CALL && spreads_last_argument(f, id, last)) ||
                   (kind == NODE_OPERATORS && count == 2 && ends_in_code(f, last));
  return passes_on ? f->shapes[last].tail : NO_NODE;
}

// The parser stores each node after all those inside it.
void find_shapes(Formatter *f) {
  f->starting = arena_array(f->document.arena, NodeId, f->syntax->tokens.count);
  f->shapes = arena_array(f->document.arena, Shape, f->syntax->nodes.count);
  for (NodeId id = NO_NODE + 1; id < f->syntax->root; id++) {
    NodeId *outermost = &f->starting[node_at(f->syntax, id)->first_token];
    f->shapes[id] = (Shape){*outermost, find_tail(f, id)};
    *outermost = id;
  }
}
