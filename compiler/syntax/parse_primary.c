// The operands of expressions: names, literals, things in brackets, and lambdas.
#include "syntax/parser.h"

void parse_name(Parser *p) {
  Marker start = open_node(p);
  expect(p, TOKEN_IDENTIFIER);
  close_node(p, start, NODE_NAME);
}

static void parse_qualified_name(Parser *p, bool dot_qualifies) {
  Marker start = open_node(p);
  parse_name(p);
  while ((at(p, TOKEN_COLON_COLON) || (dot_qualifies && at(p, TOKEN_DOT))) && peek(p, 1) == TOKEN_IDENTIFIER) {
    advance(p);
    close_node_at(p, start, NODE_NAME, advance(p));
  }
}

// path = name (("::" | ".") name)*
void parse_path(Parser *p) { parse_qualified_name(p, true); }

// record_entry = ".." expression | name (":" expression)?
static void parse_record_entry(Parser *p) {
  Marker start = open_node(p);
  if (accept(p, TOKEN_DOT_DOT)) {
    parse_enclosed(p);
    close_node(p, start, NODE_REST);
    return;
  }
  if (peek(p, 1) == TOKEN_COLON) {
    expect(p, TOKEN_IDENTIFIER);
    advance(p);
    parse_enclosed(p);
  } else {
    parse_name(p);
  }
  close_node(p, start, NODE_FIELD);
}

// record = path? "#"? "{" record_entry,* "}"
static void finish_record(Parser *p, Marker start) {
  accept(p, TOKEN_HASH);
  parse_elements(p, TOKEN_LEFT_BRACE, parse_record_entry);
  close_node(p, start, NODE_RECORD);
}

static bool at_bare_record(const Parser *p) {
  if (at(p, TOKEN_HASH)) return true;
  if (!at(p, TOKEN_LEFT_BRACE) || p->context == CONTEXT_HEAD) return false;
  bool has_field = peek(p, 1) == TOKEN_IDENTIFIER && (peek(p, 2) == TOKEN_COLON || peek(p, 2) == TOKEN_COMMA);
  return has_field || peek(p, 1) == TOKEN_DOT_DOT;
}

// named = "transmute" "[" types "]" | name ("::" name)* | record
static void parse_named(Parser *p) {
  Marker start = open_node(p);
  if (at_word(p, WORD_TRANSMUTE) && peek(p, 1) == TOKEN_LEFT_BRACKET) {
    advance(p);
    parse_elements(p, TOKEN_LEFT_BRACKET, parse_type);
    close_node(p, start, NODE_TRANSMUTE);
    return;
  }
  bool is_dotted_record = peek(p, 1) == TOKEN_DOT && peek(p, 2) == TOKEN_IDENTIFIER && current(p)[2].is_capitalised &&
                          (peek(p, 3) == TOKEN_HASH || (peek(p, 3) == TOKEN_LEFT_BRACE && p->context != CONTEXT_HEAD));
  parse_qualified_name(p, is_dotted_record);
  bool may_omit_hash = p->context != CONTEXT_HEAD && current(p)[-1].is_capitalised;
  if (at(p, TOKEN_HASH) || (at(p, TOKEN_LEFT_BRACE) && may_omit_hash)) finish_record(p, start);
}

// interpolation = STRING_START expression (STRING_MIDDLE expression)* STRING_END
static void parse_interpolation(Parser *p) {
  Marker start = open_node(p);
  do {
    parse_token_as(p, NODE_LITERAL);
    parse_enclosed(p);
  } while (at(p, TOKEN_STRING_MIDDLE));
  if (!at(p, TOKEN_STRING_END)) fail_expecting(p, "the `}` that ends the interpolation");
  parse_token_as(p, NODE_LITERAL);
  close_node(p, start, NODE_INTERPOLATION);
}

// array = "[" expression,* "]" | "[" expression ";" expression "]"
static void parse_array(Parser *p) {
  Marker start = open_node(p);
  uint32_t opening = advance(p);
  if (accept(p, TOKEN_RIGHT_BRACKET)) {
    close_node(p, start, NODE_ARRAY);
    return;
  }
  parse_enclosed(p);
  if (accept(p, TOKEN_SEMICOLON)) {
    parse_enclosed(p);
    expect_closing(p, TOKEN_RIGHT_BRACKET, opening);
    close_node(p, start, NODE_REPEAT);
    return;
  }
  parse_further_elements(p, opening, parse_enclosed);
  close_node(p, start, NODE_ARRAY);
}

static bool at_section_operator(const Parser *p) { return TOKEN_FACTS[p->kind].precedence > PRECEDENCE_RANGE; }

// The left operand, or its absence, is on the stack.
static void finish_section(Parser *p, Marker start) {
  const Node *left = last_node(p);
  Precedence precedence = TOKEN_FACTS[p->kind].precedence;
  if (left->kind == NODE_OPERATORS && TOKEN_FACTS[p->tokens[left->token].kind].precedence < precedence) {
    add_help(fail(p, ERROR_SYNTAX, current_span(p), "it is unclear what this section applies to"),
             "put its operand in parentheses");
  }
  uint32_t operation = advance(p);
  if (!at(p, TOKEN_RIGHT_PAREN)) {
    Context outer = p->context;
    p->context = CONTEXT_ENCLOSED;
    p->depth++;
    parse_operators(p, precedence + 1);
    p->depth--;
    p->context = outer;
  }
  expect_closing(p, TOKEN_RIGHT_PAREN, start.first_token);
  close_node_at(p, start, NODE_SECTION, operation);
}

// parenthesised = "(" expression,* ")" | "(" operator expression? ")" | "(" expression operator ")"
static void parse_parenthesised(Parser *p) {
  Marker start = open_node(p);
  advance(p);
  if (p->depth > LIMIT_NESTING) fail_too_deep(p);
  if (accept(p, TOKEN_RIGHT_PAREN)) {
    close_node(p, start, NODE_TUPLE);
    return;
  }
  bool lacks_left = at_section_operator(p) && (!starts_expression(p->kind) || peek(p, 1) == TOKEN_RIGHT_PAREN);
  (lacks_left ? leave_absent : parse_enclosed)(p);
  if (at_section_operator(p)) {
    finish_section(p, start);
    return;
  }
  bool is_tuple = at(p, TOKEN_COMMA);
  parse_further_elements(p, start.first_token, parse_enclosed);
  close_node(p, start, is_tuple ? NODE_TUPLE : NODE_GROUP);
}

// lambda = ("|" parameters "|" | "||") (result block | expression)
//        | "fn" "(" parameters ")" result ("=>" expression | block)
static void parse_lambda(Parser *p) {
  Marker start = open_node(p);
  bool is_keyword_form = accept(p, TOKEN_FN);
  if (at(p, TOKEN_BAR_BAR) && !is_keyword_form) {
    parse_token_as(p, NODE_LIST);
  } else {
    parse_list(p, is_keyword_form ? TOKEN_LEFT_PAREN : TOKEN_BAR, parse_parameter);
  }
  bool has_result = is_keyword_form || at(p, TOKEN_ARROW) || at(p, TOKEN_SLASH);
  if (has_result) {
    parse_signature_result(p);
  } else {
    leave_absent(p);
    leave_absent(p);
  }
  (has_result && !accept(p, TOKEN_FAT_ARROW) ? parse_block : parse_expression)(p);
  close_node(p, start, NODE_LAMBDA);
}

// hole = "?" name?
static void parse_hole(Parser *p) {
  Marker start = open_node(p);
  advance(p);
  if (at(p, TOKEN_IDENTIFIER) && current(p)->start == current(p)[-1].end) advance(p);
  close_node(p, start, NODE_HOLE);
}

void parse_primary(Parser *p) {
  if (at_literal(p)) {
    parse_token_as(p, NODE_LITERAL);
  } else if (at(p, TOKEN_IDENTIFIER)) {
    bool may_be_keyword = at_word(p, WORD_HANDLE) || at_word(p, WORD_TRY);
    if (!may_be_keyword || !parse_control(p)) parse_named(p);
  } else if (at(p, TOKEN_LEFT_PAREN)) {
    parse_parenthesised(p);
  } else if (at(p, TOKEN_LEFT_BRACKET)) {
    parse_array(p);
  } else if (at(p, TOKEN_STRING_START)) {
    parse_interpolation(p);
  } else if (at(p, TOKEN_BAR) || at(p, TOKEN_BAR_BAR) || at(p, TOKEN_FN)) {
    parse_lambda(p);
  } else if (at(p, TOKEN_QUESTION)) {
    parse_hole(p);
  } else if (at_bare_record(p)) {
    Marker start = open_node(p);
    leave_absent(p);
    finish_record(p, start);
  } else if (!parse_control(p)) {
    fail_expecting(p, "an expression");
    leave_absent(p);
  }
}
