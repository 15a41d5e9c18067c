// What the parser's files share. Each parse_ function leaves exactly one node on the parser's stack, and closing a
// node takes everything left there since it was opened as its children.
#pragma once

#include "syntax/syntax.h"

// What surrounds an expression decides what a brace in it means.
typedef enum {
  CONTEXT_ENCLOSED,  // inside brackets: a brace means nothing special
  CONTEXT_HEAD,      // the head of an `if`, `match` or the like: `{` starts the body
  CONTEXT_STATEMENT, // a statement or an arm: `}` may end it
} Context;

typedef struct {
  Syntax *syntax;
  const Token *tokens;
  uint32_t position;
  // The current token's kind. After an error it is TOKEN_END until the next statement or item, so that every rule
  // runs out quietly. It also differs from the token once the first half of a `>>`, `>=` or `&&` has been taken.
  TokenKind kind;
  Indices stack;
  Context context;
  uint32_t statement_start;
  uint32_t depth;
  bool has_failed;
  bool is_unclosed; // the failure is a missing `}`, which no statement can recover from
  bool is_in_item;
  bool is_item_suspect; // an error in the current or latest item may have upset the count of braces
} Parser;

typedef struct {
  uint32_t first_token, stack_height;
} Marker;

typedef void ParseRule(Parser *p);

static inline const Token *current(const Parser *p) { return &p->tokens[p->position]; }
static inline bool at(const Parser *p, TokenKind kind) { return p->kind == kind; }
static inline bool at_word(const Parser *p, Symbol word) {
  return at(p, TOKEN_IDENTIFIER) && current(p)->value == word;
}
static inline bool at_literal(const Parser *p) {
  return at(p, TOKEN_INTEGER) || at(p, TOKEN_FLOAT) || at(p, TOKEN_CHAR) || at(p, TOKEN_STRING) || at(p, TOKEN_TRUE) ||
         at(p, TOKEN_FALSE);
}
static inline bool follows(const Parser *p, TokenKind kind) { return p->tokens[p->position - 1].kind == kind; }

static inline TokenKind peek(const Parser *p, uint32_t distance) {
  return p->position + distance < p->syntax->tokens.count ? p->tokens[p->position + distance].kind : TOKEN_END;
}

// Gives the index of the token that it steps over.
static inline uint32_t advance(Parser *p) {
  if (at(p, TOKEN_END)) return p->position;
  p->kind = p->tokens[++p->position].kind;
  return p->position - 1;
}

static inline bool accept(Parser *p, TokenKind kind) {
  if (!at(p, kind)) return false;
  advance(p);
  return true;
}

static inline bool accept_word(Parser *p, Symbol word) { return at_word(p, word) && accept(p, TOKEN_IDENTIFIER); }

static inline Marker open_node(const Parser *p) { return (Marker){p->position, p->stack.count}; }
static inline void leave_absent(Parser *p) { vector_push(p->syntax->arena, &p->stack, NO_NODE); }
static inline Node *last_node(const Parser *p) { return &p->syntax->nodes.items[vector_last(&p->stack)]; }

// parser.c
Node *close_node_at(Parser *p, Marker start, NodeKind kind, uint32_t token);
static inline Node *close_node(Parser *p, Marker start, NodeKind kind) {
  return close_node_at(p, start, kind, start.first_token);
}
void parse_token_as(Parser *p, NodeKind kind);
uint32_t expect(Parser *p, TokenKind kind);
void expect_closing(Parser *p, TokenKind kind, uint32_t opening);
void expect_semicolon(Parser *p);
bool accept_half(Parser *p, TokenKind half);
// Runs the rule if the token is there, and otherwise leaves NO_NODE.
void parse_after(Parser *p, TokenKind kind, ParseRule *rule);
// From the opening bracket to the closing one. Leaves each element on the stack, and gives their number.
uint32_t parse_elements(Parser *p, TokenKind open, ParseRule *element);
// The same, from after the first element.
void parse_further_elements(Parser *p, uint32_t opening, ParseRule *element);
void parse_list(Parser *p, TokenKind open, ParseRule *element);
// `(x)` is a group, while `()`, `(x,)` and `(x, y)` are tuples.
void parse_group_or_tuple(Parser *p, ParseRule *element, NodeKind group, NodeKind tuple);
// Runs a rule that may recurse.
void parse_nested(Parser *p, ParseRule *rule);

// recovery.c. The first two give NULL if the error is not worth reporting.
Diagnostic *fail(Parser *p, DiagnosticCode code, Span span, const char *format, ...) PRINTF_LIKE(4);
Diagnostic *fail_expecting(Parser *p, const char *what);
void fail_too_deep(Parser *p);
void fail_unclosed(Parser *p, uint32_t opening);
bool at_unindented_item(const Parser *p);
void recover(Parser *p, Marker start, bool is_top_level);
static inline Span current_span(const Parser *p) { return token_span(p->syntax, current(p)); }

// habits.c. If the error at hand comes from another language's syntax, moves the span there. Otherwise gives NULL.
const char *advice_for_habit(const Parser *p, Span *span);

// parse_item.c
bool starts_item(const Parser *p, uint32_t position);
void parse_attributes(Parser *p);
void parse_parameter(Parser *p);
void parse_signature_result(Parser *p);

// parse_type.c
void parse_type(Parser *p);
void parse_type_field(Parser *p);
void parse_maybe_named_type(Parser *p);
void parse_row(Parser *p);
void parse_arrow_row(Parser *p);
bool at_row_arrow(const Parser *p);
void parse_bounds(Parser *p);
uint8_t parse_mode(Parser *p);

// parse_pattern.c
void parse_pattern(Parser *p);
void parse_single_pattern(Parser *p);

// parse_expression.c
bool starts_expression(TokenKind kind);
void parse_expression(Parser *p);
void parse_expression_in(Parser *p, Context context);
void parse_enclosed(Parser *p);
void parse_operators(Parser *p, Precedence loosest);

// parse_primary.c
void parse_primary(Parser *p);
void parse_name(Parser *p);
void parse_path(Parser *p);

// parse_control.c. The first is false, and does nothing, if no such construct starts here.
bool parse_control(Parser *p);
void parse_block(Parser *p);
void parse_statement(Parser *p, TokenKind last);
