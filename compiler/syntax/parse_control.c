// Blocks, statements, and the expressions that direct control.
#include "syntax/parser.h"

static void parse_head(Parser *p) { parse_expression_in(p, CONTEXT_HEAD); }

// quantity = ":" ("0" | "1" | "ω")
static void parse_quantity(Parser *p) {
  bool is_omega = peek(p, 1) == TOKEN_IDENTIFIER && current(p)[1].value == WORD_OMEGA;
  if (at(p, TOKEN_COLON) && (peek(p, 1) == TOKEN_INTEGER || is_omega)) {
    advance(p);
    parse_token_as(p, NODE_ATTRIBUTE);
  } else {
    leave_absent(p);
  }
}

// let = attributes "let" "mut"? pattern quantity? (":" type)? "=" expression ("else" block)?
static void parse_let(Parser *p) {
  Marker start = open_node(p);
  parse_attributes(p);
  expect(p, TOKEN_LET);
  bool is_mutable = accept(p, TOKEN_MUT);
  parse_pattern(p);
  parse_quantity(p);
  parse_after(p, TOKEN_COLON, parse_type);
  if (at(p, TOKEN_SEMICOLON)) add_help(fail_expecting(p, "`=`"), "a variable gets its value where it is declared");
  expect(p, TOKEN_EQUAL);
  parse_expression_in(p, p->context == CONTEXT_HEAD ? CONTEXT_HEAD : CONTEXT_ENCLOSED);
  parse_after(p, TOKEN_ELSE, parse_block);
  close_node(p, start, NODE_LET)->flags = is_mutable ? FLAG_MUT : 0;
}

// let_in = let "in" expression
static void finish_let_in(Parser *p, Marker start) {
  if (p->context == CONTEXT_HEAD && !at(p, TOKEN_IN)) {
    Span let = token_span(p->syntax, &p->tokens[start.first_token]);
    add_help(fail(p, ERROR_SYNTAX, let, "there is no `if let` or `while let`"), "use `match`, or `let ... else`");
  }
  expect(p, TOKEN_IN);
  parse_expression(p);
  close_node(p, start, NODE_LET_IN);
}

static void reject_nested_item(Parser *p) {
  Diagnostic *error = fail(p, ERROR_MISPLACED, current_span(p), "a declaration cannot stand inside a block");
  add_help(error, current(p)->kind == TOKEN_CONST ? "use `let`, or move it to the top level of the file"
                                                  : "move it to the top level of the file");
}

// statement = let ";" | expression ";" | an expression that ends in "}"
// An expression just before the token `last` is the block's value, and is left bare.
void parse_statement(Parser *p, TokenKind last) {
  Marker start = open_node(p);
  p->statement_start = p->position;
  p->context = CONTEXT_ENCLOSED;
  if (at(p, TOKEN_LET) || at(p, TOKEN_AT)) {
    parse_let(p);
    if (!at(p, TOKEN_IN)) {
      expect_semicolon(p);
      last_node(p)->end_token = p->position;
      return;
    }
    finish_let_in(p, start);
  } else {
    parse_expression_in(p, CONTEXT_STATEMENT);
  }
  if (p->has_failed || at(p, last)) return;
  bool is_block_cut_short = at(p, TOKEN_END) || (last != TOKEN_END && at_unindented_item(p));
  if (!accept(p, TOKEN_SEMICOLON) && !follows(p, TOKEN_RIGHT_BRACE) && !is_block_cut_short) expect_semicolon(p);
  close_node(p, start, NODE_STATEMENT);
}

static void expect_block(Parser *p) {
  if (accept(p, TOKEN_LEFT_BRACE)) return;
  bool is_colon = at(p, TOKEN_COLON);
  Diagnostic *error = fail_expecting(p, "`{`");
  if (error && (is_colon || !error->help)) error->help = "a body goes in braces, however short: `if c { ... }`";
}

// block = "{" statement* expression? "}"
void parse_block(Parser *p) {
  Marker start = open_node(p);
  Context outer_context = p->context;
  uint32_t outer_start = p->statement_start;
  expect_block(p);
  while (!at(p, TOKEN_RIGHT_BRACE) && !at(p, TOKEN_END)) {
    if (accept(p, TOKEN_SEMICOLON)) continue;
    Marker statement = open_node(p);
    if (starts_item(p, p->position)) {
      if (at_unindented_item(p)) break;
      reject_nested_item(p);
    }
    parse_statement(p, TOKEN_RIGHT_BRACE);
    recover(p, statement, false);
  }
  if (!accept(p, TOKEN_RIGHT_BRACE)) fail_unclosed(p, start.first_token);
  p->context = outer_context;
  p->statement_start = outer_start;
  close_node(p, start, NODE_BLOCK);
}

// if = "if" head block ("else" "if" head block)* ("else" block)?
static NodeKind finish_if(Parser *p) {
  do {
    parse_head(p);
    parse_block(p);
    if (!accept(p, TOKEN_ELSE)) return NODE_IF;
  } while (accept(p, TOKEN_IF));
  parse_block(p);
  return NODE_IF;
}

// arm_body = "=>" expression ","?
static void parse_arm_body(Parser *p) {
  expect(p, TOKEN_FAT_ARROW);
  parse_expression_in(p, CONTEXT_STATEMENT);
  if (at(p, TOKEN_SEMICOLON))
    add_help(fail_expecting(p, "`,`"), "arms are separated by commas; statements need a block");
  if (at(p, TOKEN_FAT_ARROW)) add_help(fail_expecting(p, "`,`"), "the arm before this one needs a comma after it");
  accept(p, TOKEN_COMMA);
}

// arm = pattern ("if" expression)? arm_body
static void parse_arm(Parser *p) {
  Marker start = open_node(p);
  parse_pattern(p);
  parse_after(p, TOKEN_IF, parse_enclosed);
  parse_arm_body(p);
  close_node(p, start, NODE_ARM);
}

// handler_arm = ("return" pattern | path "(" patterns ")") arm_body
static void parse_handler_arm(Parser *p) {
  Marker start = open_node(p);
  if (accept(p, TOKEN_RETURN)) {
    leave_absent(p);
    Marker patterns = open_node(p);
    parse_pattern(p);
    close_node(p, patterns, NODE_LIST);
  } else {
    parse_path(p);
    parse_list(p, TOKEN_LEFT_PAREN, parse_pattern);
  }
  parse_arm_body(p);
  close_node(p, start, NODE_HANDLER_ARM);
}

// arms = "{" arm+ "}"
static void parse_arms(Parser *p, ParseRule *arm) {
  uint32_t opening = expect(p, TOKEN_LEFT_BRACE);
  if (at(p, TOKEN_RIGHT_BRACE)) fail_expecting(p, "at least one arm");
  while (!at(p, TOKEN_RIGHT_BRACE) && !at(p, TOKEN_END) && !at_unindented_item(p)) arm(p);
  if (!accept(p, TOKEN_RIGHT_BRACE)) fail_unclosed(p, opening);
}

// match = "match" head arms
static NodeKind finish_match(Parser *p) {
  parse_head(p);
  parse_arms(p, parse_arm);
  return NODE_MATCH;
}

// while = "while" head block
static NodeKind finish_while(Parser *p) {
  parse_head(p);
  parse_block(p);
  return NODE_WHILE;
}

// for = "for" pattern "in" head block
static NodeKind finish_for(Parser *p) {
  parse_pattern(p);
  expect(p, TOKEN_IN);
  parse_head(p);
  parse_block(p);
  return NODE_FOR;
}

// handle = "handle" head "with"? "{" handler_arm+ "}"
static NodeKind finish_handle(Parser *p) {
  parse_head(p);
  accept_word(p, WORD_WITH);
  parse_arms(p, parse_handler_arm);
  return NODE_HANDLE;
}

static bool accept_clause(Parser *p, Symbol word) { return peek(p, 1) == TOKEN_LEFT_BRACE && accept_word(p, word); }

// try = "try" block ("catch" arms)? ("finally" block)?
static NodeKind finish_try(Parser *p) {
  parse_block(p);
  if (accept_clause(p, WORD_CATCH)) {
    Marker arms = open_node(p);
    parse_arms(p, parse_arm);
    close_node(p, arms, NODE_LIST);
  } else {
    leave_absent(p);
  }
  if (accept_clause(p, WORD_FINALLY)) parse_block(p);
  return NODE_TRY;
}

// exit = ("return" | "break") expression?
static NodeKind finish_exit(Parser *p, NodeKind kind) {
  bool opens_body = p->context == CONTEXT_HEAD && at(p, TOKEN_LEFT_BRACE);
  if (starts_expression(p->kind) && !opens_body) parse_expression(p);
  return kind;
}

static NodeKind finish_with_block(Parser *p, NodeKind kind) {
  parse_block(p);
  return kind;
}

// Takes a keyword and the rest of its construct.
static NodeKind parse_keyword_construct(Parser *p) {
  if (accept(p, TOKEN_IF)) return finish_if(p);
  if (accept(p, TOKEN_MATCH)) return finish_match(p);
  if (accept(p, TOKEN_WHILE)) return finish_while(p);
  if (accept(p, TOKEN_FOR)) return finish_for(p);
  if (accept(p, TOKEN_LOOP)) return finish_with_block(p, NODE_LOOP);
  if (accept(p, TOKEN_UNSAFE)) return finish_with_block(p, NODE_UNSAFE);
  if (accept(p, TOKEN_RETURN)) return finish_exit(p, NODE_RETURN);
  if (accept(p, TOKEN_BREAK)) return finish_exit(p, NODE_BREAK);
  if (accept(p, TOKEN_CONTINUE)) return NODE_CONTINUE;
  if (!starts_expression(peek(p, 1))) return NODE_ABSENT;
  if (accept_word(p, WORD_HANDLE)) return finish_handle(p);
  return accept_word(p, WORD_TRY) ? finish_try(p) : NODE_ABSENT;
}

bool parse_control(Parser *p) {
  Marker start = open_node(p);
  if (at(p, TOKEN_LEFT_BRACE)) {
    parse_block(p);
  } else if (at(p, TOKEN_LET)) {
    parse_let(p);
    finish_let_in(p, start);
  } else {
    NodeKind kind = parse_keyword_construct(p);
    if (kind == NODE_ABSENT) return false;
    close_node(p, start, kind);
  }
  return true;
}
