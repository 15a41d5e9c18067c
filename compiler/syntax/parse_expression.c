// Operators: assignment, the binary ones by precedence, then prefix and postfix.
#include "syntax/parser.h"

bool starts_expression(TokenKind kind) {
  static const bool STARTS[TOKEN_KIND_COUNT] = {
      [TOKEN_ERROR] = true,        [TOKEN_IDENTIFIER] = true, [TOKEN_INTEGER] = true,      [TOKEN_FLOAT] = true,
      [TOKEN_CHAR] = true,         [TOKEN_STRING] = true,     [TOKEN_STRING_START] = true, [TOKEN_BREAK] = true,
      [TOKEN_CONTINUE] = true,     [TOKEN_FALSE] = true,      [TOKEN_FN] = true,           [TOKEN_FOR] = true,
      [TOKEN_IF] = true,           [TOKEN_LET] = true,        [TOKEN_LOOP] = true,         [TOKEN_MATCH] = true,
      [TOKEN_MUT] = true,          [TOKEN_REF] = true,        [TOKEN_RETURN] = true,       [TOKEN_TRUE] = true,
      [TOKEN_UNSAFE] = true,       [TOKEN_WHILE] = true,      [TOKEN_LEFT_PAREN] = true,   [TOKEN_LEFT_BRACE] = true,
      [TOKEN_LEFT_BRACKET] = true, [TOKEN_BANG] = true,       [TOKEN_MINUS] = true,        [TOKEN_STAR] = true,
      [TOKEN_AMPERSAND] = true,    [TOKEN_AND_AND] = true,    [TOKEN_BAR] = true,          [TOKEN_BAR_BAR] = true,
      [TOKEN_TILDE] = true,        [TOKEN_QUESTION] = true,   [TOKEN_HASH] = true,
  };
  return STARTS[kind];
}

// A `}` ends a statement or an arm when what follows could be the next one. Further along a line, as in
// `x = if c { 1 } else { 2 } - 1;`, it plainly is not.
static bool brace_ends_here(const Parser *p) {
  if (p->context != CONTEXT_STATEMENT || !starts_expression(p->kind) || !follows(p, TOKEN_RIGHT_BRACE)) return false;
  const Node *operand = last_node(p);
  bool is_block_like = operand->kind >= NODE_BLOCK || operand->kind == NODE_LAMBDA;
  return current(p)->starts_line || (operand->first_token == p->statement_start && is_block_like);
}

// index = "[" expression "]" | "[" expression? ":" expression? "]"
static void finish_index(Parser *p, Marker start) {
  uint32_t opening = advance(p);
  (at(p, TOKEN_COLON) ? leave_absent : parse_enclosed)(p);
  bool is_slice = accept(p, TOKEN_COLON);
  if (is_slice && !at(p, TOKEN_RIGHT_BRACKET)) parse_enclosed(p);
  expect_closing(p, TOKEN_RIGHT_BRACKET, opening);
  close_node_at(p, start, is_slice ? NODE_SLICE : NODE_INDEX, opening);
}

// postfix = primary ("(" arguments ")" | index | "." (name | integer) | "?" | "\" name)*
static void parse_postfix(Parser *p) {
  Marker start = open_node(p);
  parse_primary(p);
  while (!brace_ends_here(p)) {
    if (at(p, TOKEN_LEFT_PAREN)) {
      parse_elements(p, TOKEN_LEFT_PAREN, parse_enclosed);
      close_node(p, start, NODE_CALL);
    } else if (at(p, TOKEN_LEFT_BRACKET)) {
      finish_index(p, start);
    } else if (accept(p, TOKEN_DOT)) {
      close_node_at(p, start, NODE_MEMBER, at(p, TOKEN_INTEGER) ? advance(p) : expect(p, TOKEN_IDENTIFIER));
    } else if (at(p, TOKEN_QUESTION)) {
      close_node_at(p, start, NODE_PROPAGATE, advance(p));
    } else if (accept(p, TOKEN_BACKSLASH)) {
      close_node_at(p, start, NODE_REMOVE, expect(p, TOKEN_IDENTIFIER));
    } else {
      return;
    }
  }
}

// prefix = ("-" | "!" | "~" | "*" | "&" | "&mut" | "ref" | "mut") prefix | postfix
static void parse_prefix(Parser *p) {
  Marker start = open_node(p);
  if (at(p, TOKEN_MINUS) || at(p, TOKEN_BANG) || at(p, TOKEN_TILDE) || at(p, TOKEN_STAR)) {
    advance(p);
    parse_nested(p, parse_prefix);
    close_node(p, start, NODE_UNARY);
  } else if (at(p, TOKEN_AMPERSAND) || at(p, TOKEN_AND_AND) || at(p, TOKEN_REF) || at(p, TOKEN_MUT)) {
    uint8_t mode = parse_mode(p);
    parse_nested(p, parse_prefix);
    close_node(p, start, NODE_BORROW)->flags = mode;
  } else {
    parse_postfix(p);
  }
}

// An operator just before `)` belongs to a section.
static Precedence operator_precedence(const Parser *p) {
  Precedence precedence = TOKEN_FACTS[p->kind].precedence;
  bool is_operator = precedence != PRECEDENCE_NONE && peek(p, 1) != TOKEN_RIGHT_PAREN && !brace_ends_here(p);
  return is_operator ? precedence : PRECEDENCE_NONE;
}

// operators = prefix (operator prefix)*
void parse_operators(Parser *p, Precedence loosest) {
  Marker start = open_node(p);
  parse_prefix(p);
  for (Precedence level = operator_precedence(p); level >= loosest; level = operator_precedence(p)) {
    uint32_t operation = p->position;
    do {
      if (p->position != operation && (level == PRECEDENCE_COMPARISON || level == PRECEDENCE_RANGE)) {
        Diagnostic *error =
            fail(p, ERROR_SYNTAX, current_span(p), "`%s` cannot be chained", TOKEN_FACTS[p->kind].spelling);
        if (level == PRECEDENCE_COMPARISON) add_help(error, "join two comparisons with `&&`, as in `a < b && b < c`");
      }
      advance(p);
      p->depth++;
      parse_operators(p, level + 1);
      p->depth--;
    } while (operator_precedence(p) == level);
    close_node_at(p, start, level == PRECEDENCE_RANGE ? NODE_RANGE : NODE_OPERATORS, operation);
  }
}

static bool at_assignment(const Parser *p) {
  return at(p, TOKEN_EQUAL) || at(p, TOKEN_PLUS_EQUAL) || at(p, TOKEN_MINUS_EQUAL) || at(p, TOKEN_STAR_EQUAL) ||
         at(p, TOKEN_SLASH_EQUAL) || at(p, TOKEN_PERCENT_EQUAL);
}

static void parse_expression_here(Parser *p) {
  Marker start = open_node(p);
  parse_operators(p, PRECEDENCE_RANGE);
  if (!at_assignment(p)) return;
  if (p->context == CONTEXT_HEAD) {
    add_help(fail(p, ERROR_MISPLACED, current_span(p), "an assignment cannot stand here"), "to compare, write `==`");
  }
  uint32_t operation = advance(p);
  parse_expression(p);
  close_node_at(p, start, NODE_ASSIGN, operation);
}

// expression = operators (("=" | "+=" | "-=" | "*=" | "/=" | "%=") expression)?
void parse_expression(Parser *p) { parse_nested(p, parse_expression_here); }

void parse_expression_in(Parser *p, Context context) {
  Context outer_context = p->context;
  uint32_t outer_start = p->statement_start;
  p->context = context;
  if (context == CONTEXT_STATEMENT) p->statement_start = p->position;
  parse_expression(p);
  p->context = outer_context;
  p->statement_start = outer_start;
}

void parse_enclosed(Parser *p) { parse_expression_in(p, CONTEXT_ENCLOSED); }
