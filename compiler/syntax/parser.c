// The parser's machinery: building nodes, taking tokens, and the shapes that many rules share.
#include "syntax/parser.h"

// The checker cuts a run of operators into pieces, so a run adds only so much depth however long it is.
static uint32_t depth_added(NodeKind kind, uint32_t child_count) {
  if (kind != NODE_OPERATORS && kind != NODE_INTERPOLATION) return kind != NODE_LIST && kind != NODE_STATEMENT;
  return child_count < LONGEST_RUN ? child_count / 2 : LONGEST_RUN / 2;
}

Node *close_node_at(Parser *p, Marker start, NodeKind kind, uint32_t token) {
  Syntax *syntax = p->syntax;
  uint32_t count = p->stack.count - start.stack_height;
  uint32_t first_child = syntax->children.count;
  uint32_t height = 0;
  vector_reserve(syntax->arena, &syntax->children, count);
  for (uint32_t i = 0; i < count; i++) {
    NodeId child = p->stack.items[start.stack_height + i];
    syntax->children.items[first_child + i] = child;
    if (node_at(syntax, child)->height > height) height = node_at(syntax, child)->height;
  }
  syntax->children.count += count;
  height += depth_added(kind, count);
  if (height > LIMIT_NESTING) fail_too_deep(p);
  // A half-taken `>>` belongs to both of the nodes that it closes.
  uint32_t end = p->position + (!p->has_failed && p->kind != current(p)->kind);
  p->stack.count = start.stack_height;
  vector_push(syntax->arena, &p->stack, syntax->nodes.count);
  vector_push(syntax->arena, &syntax->nodes,
              (Node){(uint8_t)kind, 0, (uint16_t)height, token, start.first_token, end, first_child, count});
  return &vector_last(&syntax->nodes);
}

void parse_token_as(Parser *p, NodeKind kind) {
  Marker start = open_node(p);
  advance(p);
  close_node(p, start, kind);
}

static const char *describe(const Parser *p, TokenKind kind) {
  const char *spelling = TOKEN_FACTS[kind].spelling;
  return (int)kind < FIRST_KEYWORD ? spelling : format_string(p->syntax->arena, "`%s`", spelling);
}

uint32_t expect(Parser *p, TokenKind kind) {
  if (!at(p, kind) && !p->has_failed) {
    bool is_reserved = kind == TOKEN_IDENTIFIER && (int)p->kind >= FIRST_KEYWORD && (int)p->kind < FIRST_MARK;
    Diagnostic *error = fail_expecting(p, describe(p, kind));
    if (is_reserved && error && !error->help) add_help(error, "this word is reserved; choose another name");
  }
  return advance(p);
}

bool accept_half(Parser *p, TokenKind half) {
  if (half == TOKEN_GREATER && (at(p, TOKEN_GREATER_GREATER) || at(p, TOKEN_GREATER_EQUAL))) {
    p->kind = at(p, TOKEN_GREATER_GREATER) ? TOKEN_GREATER : TOKEN_EQUAL;
    return true;
  }
  if (half == TOKEN_AMPERSAND && at(p, TOKEN_AND_AND)) {
    p->kind = TOKEN_AMPERSAND;
    return true;
  }
  return accept(p, half);
}

void expect_closing(Parser *p, TokenKind kind, uint32_t opening) {
  if (accept_half(p, kind) || p->has_failed) return;
  add_label(fail_expecting(p, describe(p, kind)), token_span(p->syntax, &p->tokens[opening]), "to close this");
}

// A `;` that is missing at the end of a line is taken as read, so that the statement is still checked.
void expect_semicolon(Parser *p) {
  if (accept(p, TOKEN_SEMICOLON) || p->has_failed) return;
  bool is_line_over = current(p)->starts_line || at(p, TOKEN_RIGHT_BRACE) || at(p, TOKEN_END);
  if (!is_line_over || at(p, TOKEN_ERROR)) {
    fail_expecting(p, "`;`");
    return;
  }
  Span last = token_span(p->syntax, &p->tokens[p->position - 1]);
  add_help(report(&p->syntax->diagnostics, ERROR_SYNTAX, last, "expected `;` after this"),
           "end the statement with `;`");
}

void parse_after(Parser *p, TokenKind kind, ParseRule *rule) {
  if (accept(p, kind)) {
    rule(p);
  } else {
    leave_absent(p);
  }
}

static TokenKind closing_for(TokenKind open) {
  if (open == TOKEN_LESS) return TOKEN_GREATER;
  return open == TOKEN_BAR ? TOKEN_BAR : open + 1;
}

static bool at_closing(const Parser *p, TokenKind close) {
  return at(p, close) || (close == TOKEN_GREATER && (at(p, TOKEN_GREATER_GREATER) || at(p, TOKEN_GREATER_EQUAL)));
}

void parse_further_elements(Parser *p, uint32_t opening, ParseRule *element) {
  TokenKind close = closing_for(p->tokens[opening].kind);
  while (accept(p, TOKEN_COMMA) && !at_closing(p, close)) element(p);
  if (accept_half(p, close) || p->has_failed) return;
  Diagnostic *error = fail_expecting(p, format_string(p->syntax->arena, "`,` or %s", describe(p, close)));
  add_label(error, token_span(p->syntax, &p->tokens[opening]), "the list starts here");
}

// elements = open (element ("," element)* ","?)? close
uint32_t parse_elements(Parser *p, TokenKind open, ParseRule *element) {
  uint32_t height = p->stack.count;
  uint32_t opening = expect(p, open);
  if (p->has_failed || accept_half(p, closing_for(open))) return 0;
  element(p);
  parse_further_elements(p, opening, element);
  return p->stack.count - height;
}

void parse_list(Parser *p, TokenKind open, ParseRule *element) {
  Marker start = open_node(p);
  parse_elements(p, open, element);
  close_node(p, start, NODE_LIST);
}

void parse_group_or_tuple(Parser *p, ParseRule *element, NodeKind group, NodeKind tuple) {
  Marker start = open_node(p);
  bool is_group = parse_elements(p, TOKEN_LEFT_PAREN, element) == 1 &&
                  p->tokens[p->position - 1 - !p->has_failed].kind != TOKEN_COMMA;
  close_node(p, start, is_group ? group : tuple);
}

void parse_nested(Parser *p, ParseRule *rule) {
  if (++p->depth > LIMIT_NESTING) fail_too_deep(p);
  if (p->has_failed) {
    leave_absent(p);
  } else {
    rule(p);
  }
  p->depth--;
}

Span node_span(const Syntax *syntax, NodeId node) {
  const Node *whole = node_at(syntax, node);
  uint32_t start = syntax->tokens.items[whole->first_token].start;
  bool is_empty = whole->end_token == whole->first_token;
  return (Span){syntax->source, start, is_empty ? start : syntax->tokens.items[whole->end_token - 1].end};
}
