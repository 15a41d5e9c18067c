// The grammar of types and effect rows.
#include "syntax/parser.h"

// mode = "own" | "ref" | "mut" | "&" "mut"?
uint8_t parse_mode(Parser *p) {
  if (accept(p, TOKEN_OWN)) return FLAG_OWN;
  if (accept(p, TOKEN_REF)) return FLAG_REF;
  if (accept_half(p, TOKEN_AMPERSAND)) return accept(p, TOKEN_MUT) ? FLAG_MUT : FLAG_REF;
  return accept(p, TOKEN_MUT) ? FLAG_MUT : 0;
}

// A lone name may be a size too, but only the checker can tell.
static bool at_size(const Parser *p) {
  uint32_t first = 0;
  while (first < LIMIT_NESTING && peek(p, first) == TOKEN_LEFT_PAREN) first++;
  if (peek(p, first) != TOKEN_IDENTIFIER) return peek(p, first) == TOKEN_INTEGER;
  TokenKind next = peek(p, first + 1);
  if (next == TOKEN_MINUS) return peek(p, first + 2) != TOKEN_LEFT_BRACE;
  return next == TOKEN_PLUS || next == TOKEN_STAR || next == TOKEN_LEFT_PAREN;
}

// rest = ".." name?
static void parse_type_rest(Parser *p) {
  Marker start = open_node(p);
  advance(p);
  if (at(p, TOKEN_IDENTIFIER)) parse_name(p);
  close_node(p, start, NODE_REST);
}

// type_argument = size | rest | type
static void parse_type_argument(Parser *p) {
  Marker start = open_node(p);
  if (at(p, TOKEN_DOT_DOT)) {
    parse_type_rest(p);
    close_node(p, start, NODE_TYPE_RECORD);
  } else if (at_size(p)) {
    parse_operators(p, PRECEDENCE_SUM);
    close_node(p, start, NODE_TYPE_SIZE);
  } else {
    parse_type(p);
  }
}

// named_type = name (("::" | ".") name)* ("[" type_arguments "]" | "<" type_arguments ">")?
static void parse_named_type(Parser *p) {
  Marker start = open_node(p);
  uint32_t name = expect(p, TOKEN_IDENTIFIER);
  bool is_qualified = false;
  for (; at(p, TOKEN_COLON_COLON) || at(p, TOKEN_DOT); is_qualified = true) {
    close_node_at(p, start, NODE_NAME, name);
    advance(p);
    name = expect(p, TOKEN_IDENTIFIER);
  }
  if (!is_qualified) leave_absent(p);
  if (at(p, TOKEN_LEFT_BRACKET) || at(p, TOKEN_LESS)) parse_elements(p, p->kind, parse_type_argument);
  close_node_at(p, start, NODE_TYPE_NAME, name);
}

// effect = ".."? named_type
static void parse_effect(Parser *p) {
  accept(p, TOKEN_DOT_DOT);
  parse_nested(p, parse_named_type);
}

static void parse_effect_sum(Parser *p) {
  do parse_effect(p);
  while (accept(p, TOKEN_PLUS));
}

// row = effect ("+" effect)* | "{" effects "}"
void parse_row(Parser *p) {
  Marker start = open_node(p);
  if (at(p, TOKEN_LEFT_BRACE)) {
    parse_elements(p, TOKEN_LEFT_BRACE, parse_effect_sum);
  } else {
    parse_effect_sum(p);
  }
  close_node(p, start, NODE_ROW);
}

bool at_row_arrow(const Parser *p) { return at(p, TOKEN_MINUS) && peek(p, 1) == TOKEN_LEFT_BRACE; }

// result_with_row = "-" "{" effects "}" "->" type
// Leaves the type and then the row, as the other spelling does.
void parse_arrow_row(Parser *p) {
  advance(p);
  parse_row(p);
  NodeId row = vector_pop(&p->stack);
  expect(p, TOKEN_ARROW);
  parse_type(p);
  vector_push(p->syntax->arena, &p->stack, row);
}

// field = name ":" type
void parse_type_field(Parser *p) {
  Marker start = open_node(p);
  accept(p, TOKEN_PUB);
  uint32_t name = expect(p, TOKEN_IDENTIFIER);
  expect(p, TOKEN_COLON);
  parse_type(p);
  close_node_at(p, start, NODE_FIELD, name);
}

// maybe_named_type = field | type
void parse_maybe_named_type(Parser *p) {
  if (at(p, TOKEN_IDENTIFIER) && peek(p, 1) == TOKEN_COLON) {
    parse_type_field(p);
  } else {
    parse_type(p);
  }
}

static void parse_record_type_entry(Parser *p) {
  if (at(p, TOKEN_DOT_DOT)) {
    parse_type_rest(p);
  } else {
    parse_type_field(p);
  }
}

// Whether the braces hold one field, a `where`, and no comma.
static bool at_braced_refinement(const Parser *p) {
  bool has_where = false;
  for (uint32_t distance = 1, depth = 0, angles = 0;; distance++) {
    TokenKind kind = peek(p, distance);
    if (kind == TOKEN_END || (depth == 0 && closes_bracket(kind))) return has_where;
    depth += opens_bracket(kind) - closes_bracket(kind);
    if (depth > LIMIT_NESTING || (depth + angles == 0 && kind == TOKEN_COMMA)) return false;
    if (depth > 0 || has_where) continue;
    angles += (kind == TOKEN_LESS) - (kind == TOKEN_GREATER) - 2 * (kind == TOKEN_GREATER_GREATER);
    has_where = kind == TOKEN_WHERE && angles == 0;
  }
}

static void parse_simple_type(Parser *p);

// If a mode comes next, it and the type that the rule parses after it.
static bool parse_mode_before(Parser *p, ParseRule *rule) {
  Marker start = open_node(p);
  uint8_t mode = parse_mode(p);
  if (!mode) return false;
  parse_nested(p, rule);
  close_node(p, start, NODE_TYPE_MODE)->flags = mode;
  return true;
}

// refined_base = mode refined_base | simple_type
static void parse_refined_base(Parser *p) {
  if (!parse_mode_before(p, parse_refined_base)) parse_simple_type(p);
}

// braced_type = "{" name ":" refined_base "where" expression "}" | "{" (field | rest),* "}"
static void parse_braced_type(Parser *p) {
  Marker start = open_node(p);
  if (!at_braced_refinement(p)) {
    parse_elements(p, TOKEN_LEFT_BRACE, parse_record_type_entry);
    close_node(p, start, NODE_TYPE_RECORD);
    return;
  }
  advance(p);
  uint32_t name = expect(p, TOKEN_IDENTIFIER);
  expect(p, TOKEN_COLON);
  parse_nested(p, parse_refined_base);
  expect(p, TOKEN_WHERE);
  parse_enclosed(p);
  expect_closing(p, TOKEN_RIGHT_BRACE, start.first_token);
  close_node_at(p, start, NODE_TYPE_REFINED, name);
}

// simple_type = "_" | named_type | "(" types ")" | "[" type "]" | braced_type | "fn" "(" types ")" result
static void parse_simple_type(Parser *p) {
  Marker start = open_node(p);
  if (at_word(p, WORD_UNDERSCORE)) {
    parse_token_as(p, NODE_TYPE_INFERRED);
  } else if (at(p, TOKEN_IDENTIFIER)) {
    parse_named_type(p);
  } else if (at(p, TOKEN_LEFT_PAREN)) {
    parse_group_or_tuple(p, parse_maybe_named_type, NODE_TYPE_GROUP, NODE_TYPE_TUPLE);
  } else if (at(p, TOKEN_LEFT_BRACE)) {
    parse_braced_type(p);
  } else if (accept(p, TOKEN_LEFT_BRACKET)) {
    parse_type(p);
    expect_closing(p, TOKEN_RIGHT_BRACKET, start.first_token);
    close_node(p, start, NODE_TYPE_ARRAY);
  } else if (accept(p, TOKEN_FN)) {
    parse_list(p, TOKEN_LEFT_PAREN, parse_maybe_named_type);
    parse_signature_result(p);
    close_node(p, start, NODE_TYPE_FUNCTION);
  } else {
    fail_expecting(p, "a type");
    leave_absent(p);
  }
}

// moded_type = mode moded_type | simple_type ("where" "(" expression ")")*
static void parse_moded_type(Parser *p) {
  if (parse_mode_before(p, parse_moded_type)) return;
  Marker start = open_node(p);
  parse_simple_type(p);
  while (at(p, TOKEN_WHERE) && peek(p, 1) == TOKEN_LEFT_PAREN) {
    uint32_t where = advance(p);
    uint32_t opening = advance(p);
    parse_enclosed(p);
    expect_closing(p, TOKEN_RIGHT_PAREN, opening);
    close_node_at(p, start, NODE_TYPE_REFINED, where);
  }
}

static void parse_type_here(Parser *p) {
  Marker start = open_node(p);
  parse_moded_type(p);
  if (!at(p, TOKEN_ARROW) && !at_row_arrow(p)) return;
  // What stands before an arrow turns out to be a list of parameters.
  Node *left = last_node(p);
  if (left->kind == NODE_TYPE_GROUP || left->kind == NODE_TYPE_TUPLE) {
    left->kind = NODE_LIST;
  } else {
    close_node(p, start, NODE_LIST);
  }
  parse_signature_result(p);
  close_node(p, start, NODE_TYPE_FUNCTION);
}

// type = moded_type result?
void parse_type(Parser *p) { parse_nested(p, parse_type_here); }

// bounds = type ("+" type)*
void parse_bounds(Parser *p) {
  Marker start = open_node(p);
  do parse_type(p);
  while (accept(p, TOKEN_PLUS));
  close_node(p, start, NODE_LIST);
}
