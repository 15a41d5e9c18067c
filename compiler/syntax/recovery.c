// Reporting a syntax error, and finding the next statement or item, so that one mistake gives one error.
#include "syntax/parser.h"

static void stop(Parser *p) {
  p->has_failed = true;
  p->kind = TOKEN_END;
}

Diagnostic *fail(Parser *p, DiagnosticCode code, Span span, const char *format, ...) {
  bool is_reported = p->has_failed || current(p)->kind == TOKEN_ERROR;
  // Statements after a broken item are most likely the rest of its body.
  bool is_aftermath = p->is_item_suspect && !p->is_in_item;
  stop(p);
  if (is_reported || is_aftermath) return NULL;
  va_list arguments;
  va_start(arguments, format);
  Diagnostic *error = report_list(&p->syntax->diagnostics, code, span, format, arguments);
  va_end(arguments);
  return error;
}

Diagnostic *fail_expecting(Parser *p, const char *what) {
  if (p->has_failed) return NULL;
  Span span = current_span(p);
  Text text = span_text(span);
  const char *found = TOKEN_FACTS[p->kind].spelling;
  if (at(p, TOKEN_IDENTIFIER) || (int)p->kind >= FIRST_KEYWORD) {
    found = format_string(p->syntax->arena, "`%.*s`", (int)text.length, text.bytes);
  }
  if (at(p, TOKEN_END) && p->position > 0) span = token_span(p->syntax, &p->tokens[p->position - 1]);
  const char *advice = advice_for_habit(p, &span);
  text = span_text(span);
  Diagnostic *error = advice && span.start != current(p)->start
                          ? fail(p, ERROR_SYNTAX, span, "unexpected `%.*s`", (int)text.length, text.bytes)
                          : fail(p, ERROR_SYNTAX, span, "expected %s, found %s", what, found);
  if (advice) add_help(error, "%s", advice);
  return error;
}

void fail_too_deep(Parser *p) {
  stop(p);
  if (p->syntax->is_abandoned) return;
  p->syntax->is_abandoned = true;
  Diagnostic *error = report(&p->syntax->diagnostics, ERROR_LIMIT, current_span(p),
                             "this is nested more deeply than the limit of %d levels", LIMIT_NESTING);
  add_help(error, "move the inner parts into variables or functions");
}

static uint32_t column_of(const Parser *p, uint32_t position) {
  return source_position(p->syntax->source, p->tokens[position].start).column;
}

static uint32_t indentation_at(const Parser *p, uint32_t position) {
  Source *source = p->syntax->source;
  Text line = source_line(source, source_position(source, p->tokens[position].start).line);
  uint32_t column = 1;
  while (column <= line.length && (line.bytes[column - 1] == ' ' || line.bytes[column - 1] == '\t')) column++;
  return column;
}

// The brace left over is the outermost one, but the forgotten one is the first whose `}` is indented too little.
static uint32_t find_forgotten_brace(const Parser *p, uint32_t outermost) {
  Indices open = {0};
  for (uint32_t position = outermost; position < p->position; position++) {
    const Token *token = &p->tokens[position];
    if (token->kind == TOKEN_LEFT_BRACE) vector_push(p->syntax->arena, &open, position);
    if (token->kind != TOKEN_RIGHT_BRACE || open.count == 0) continue;
    uint32_t opening = vector_pop(&open);
    if (token->starts_line && column_of(p, position) < indentation_at(p, opening)) return opening;
  }
  return outermost;
}

void fail_unclosed(Parser *p, uint32_t opening) {
  if (p->has_failed) return;
  p->is_unclosed = true;
  if (p->is_item_suspect) {
    stop(p);
    return;
  }
  Span span = token_span(p->syntax, &p->tokens[find_forgotten_brace(p, opening)]);
  add_help(fail(p, ERROR_UNCLOSED, span, "this `{` is never closed"), "add the missing `}`");
}

static bool is_unindented_item(const Parser *p, uint32_t position) {
  return p->tokens[position].starts_line && starts_item(p, position) && column_of(p, position) == 1;
}

bool at_unindented_item(const Parser *p) { return is_unindented_item(p, p->position); }

static bool starts_new_statement(const Parser *p, uint32_t position, uint32_t indentation) {
  const Token *token = &p->tokens[position];
  bool can_start = (starts_expression(token->kind) && token->kind != TOKEN_LEFT_BRACE) || starts_item(p, position);
  return token->starts_line && can_start && column_of(p, position) <= indentation;
}

// Where the broken statement ends, going by its brackets, its `;` and its indentation.
static uint32_t find_statement_end(const Parser *p, uint32_t start, bool is_top_level) {
  uint32_t indentation = indentation_at(p, start);
  uint32_t braces = 0;
  uint32_t brackets = 0;
  // The head of a `for` from another language has `;`s in its parentheses.
  bool is_for = p->tokens[start].kind == TOKEN_FOR;
  for (uint32_t position = start;; position++) {
    TokenKind kind = p->tokens[position].kind;
    bool is_past_error = position >= p->position && position > start;
    if (kind == TOKEN_END) return position;
    if (is_past_error && is_unindented_item(p, position)) return position;
    if (is_past_error && braces == 0 && starts_new_statement(p, position, indentation)) return position;
    if (kind == TOKEN_RIGHT_BRACE && braces == 0) return position + is_top_level;
    if (kind == TOKEN_SEMICOLON && braces + brackets == 0 && position >= p->position) return position + 1;
    braces += (kind == TOKEN_LEFT_BRACE) - (kind == TOKEN_RIGHT_BRACE);
    brackets += kind == TOKEN_LEFT_BRACKET || (is_for && kind == TOKEN_LEFT_PAREN);
    brackets -= brackets > 0 && (kind == TOKEN_RIGHT_BRACKET || (is_for && kind == TOKEN_RIGHT_PAREN));
  }
}

// If the statement or item that began at `start` failed, replaces it with an error node and carries on after it.
void recover(Parser *p, Marker start, bool is_top_level) {
  if (!p->has_failed || (!is_top_level && (p->is_unclosed || p->syntax->is_abandoned))) return;
  if (p->syntax->is_abandoned) {
    p->position = p->syntax->tokens.count - 1;
  } else if (!p->is_unclosed) {
    p->position = find_statement_end(p, start.first_token, is_top_level);
  }
  p->has_failed = p->is_unclosed = false;
  p->is_item_suspect |= p->is_in_item;
  p->kind = current(p)->kind;
  p->stack.count = start.stack_height;
  close_node(p, start, NODE_ERROR);
}
