// The grammar of patterns.
#include "syntax/parser.h"

// bound = "-" number | literal | path
static void parse_bound(Parser *p) {
  Marker start = open_node(p);
  if (at(p, TOKEN_IDENTIFIER)) {
    parse_path(p);
  } else if (accept(p, TOKEN_MINUS)) {
    if (!at(p, TOKEN_INTEGER) && !at(p, TOKEN_FLOAT)) fail_expecting(p, "a number");
    parse_token_as(p, NODE_LITERAL);
    close_node(p, start, NODE_UNARY);
  } else {
    if (!at_literal(p)) fail_expecting(p, "the end of the range");
    parse_token_as(p, NODE_LITERAL);
  }
}

// binding = "mut"? name ("@" pattern)?
static void parse_binding(Parser *p) {
  Marker start = open_node(p);
  bool is_mutable = accept(p, TOKEN_MUT);
  uint32_t name = expect(p, TOKEN_IDENTIFIER);
  if (accept(p, TOKEN_AT)) parse_single_pattern(p);
  close_node_at(p, start, NODE_PATTERN_BINDING, name)->flags = is_mutable ? FLAG_MUT : 0;
}

// array_entry = ".." binding? | pattern
static void parse_array_entry(Parser *p) {
  Marker start = open_node(p);
  if (!accept(p, TOKEN_DOT_DOT)) {
    parse_pattern(p);
    return;
  }
  if (at(p, TOKEN_IDENTIFIER) || at(p, TOKEN_MUT)) parse_single_pattern(p);
  close_node(p, start, NODE_REST);
}

// record_entry = ".." | name ":" pattern | binding
static void parse_record_entry(Parser *p) {
  Marker start = open_node(p);
  if (at(p, TOKEN_DOT_DOT)) {
    parse_token_as(p, NODE_REST);
  } else if (at(p, TOKEN_IDENTIFIER) && peek(p, 1) == TOKEN_COLON) {
    advance(p);
    advance(p);
    parse_pattern(p);
    close_node(p, start, NODE_FIELD);
  } else {
    parse_binding(p);
    close_node_at(p, start, NODE_FIELD, last_node(p)->token);
  }
}

// record_pattern = path? "#"? "{" record_entry,* "}"
static void finish_record_pattern(Parser *p, Marker start) {
  accept(p, TOKEN_HASH);
  parse_elements(p, TOKEN_LEFT_BRACE, parse_record_entry);
  close_node(p, start, NODE_PATTERN_RECORD);
}

// A pattern that starts with a literal or a path.
static void parse_constant_pattern(Parser *p) {
  Marker start = open_node(p);
  bool is_named = at(p, TOKEN_IDENTIFIER);
  parse_bound(p);
  if (at(p, TOKEN_DOT_DOT) || at(p, TOKEN_DOT_DOT_EQUAL)) {
    uint32_t operation = advance(p);
    parse_bound(p);
    close_node_at(p, start, NODE_PATTERN_RANGE, operation);
  } else if (!is_named) {
    close_node(p, start, NODE_PATTERN_LITERAL);
  } else if (at(p, TOKEN_HASH) || at(p, TOKEN_LEFT_BRACE)) {
    finish_record_pattern(p, start);
  } else {
    if (at(p, TOKEN_LEFT_PAREN)) parse_list(p, TOKEN_LEFT_PAREN, parse_pattern);
    close_node(p, start, NODE_PATTERN_CONSTRUCTOR);
  }
}

static bool at_constructor(const Parser *p) {
  if (!at(p, TOKEN_IDENTIFIER)) return false;
  TokenKind next = peek(p, 1);
  return current(p)->is_capitalised || next == TOKEN_COLON_COLON || next == TOKEN_DOT || next == TOKEN_LEFT_PAREN ||
         next == TOKEN_HASH;
}

static void parse_single_pattern_here(Parser *p) {
  Marker start = open_node(p);
  if (at_word(p, WORD_UNDERSCORE)) {
    parse_token_as(p, NODE_PATTERN_WILDCARD);
  } else if (at_constructor(p) || at_literal(p) || at(p, TOKEN_MINUS)) {
    parse_constant_pattern(p);
  } else if (at(p, TOKEN_LEFT_PAREN)) {
    parse_group_or_tuple(p, parse_pattern, NODE_PATTERN_GROUP, NODE_PATTERN_TUPLE);
  } else if (at(p, TOKEN_LEFT_BRACKET)) {
    parse_elements(p, TOKEN_LEFT_BRACKET, parse_array_entry);
    close_node(p, start, NODE_PATTERN_ARRAY);
  } else if (at(p, TOKEN_HASH) || at(p, TOKEN_LEFT_BRACE)) {
    leave_absent(p);
    finish_record_pattern(p, start);
  } else {
    if (at(p, TOKEN_END) || (int)p->kind >= FIRST_MARK) fail_expecting(p, "a name or a pattern");
    parse_binding(p);
  }
}

void parse_single_pattern(Parser *p) { parse_nested(p, parse_single_pattern_here); }

// pattern = "|"? single_pattern ("|" single_pattern)*
void parse_pattern(Parser *p) {
  Marker start = open_node(p);
  accept(p, TOKEN_BAR);
  parse_single_pattern(p);
  if (!at(p, TOKEN_BAR)) return;
  while (accept(p, TOKEN_BAR)) parse_single_pattern(p);
  close_node(p, start, NODE_PATTERN_OR);
}
