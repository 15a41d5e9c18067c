// The entry to bidirectional inference: every expression is dispatched from here.
#include "check/checker.h"

Expression *new_string(Checker *c, NodeId node, Symbol text) {
  Expression *string = new_expression(c, EXPRESSION_STRING, node, STRING_TYPE, 0);
  string->name = text;
  return string;
}

static Expression *new_scalar(Checker *c, NodeId node, TypeId type, uint64_t bits) {
  Expression *scalar = new_expression(c, EXPRESSION_SCALAR, node, type, 0);
  scalar->bits = (int64_t)bits;
  return scalar;
}

Expression *infer_literal(Checker *c, NodeId node) {
  const uint64_t sign_bit = (uint64_t)1 << 63;
  bool is_negated = kind_of(c, node) == NODE_UNARY && node_token(c->syntax, node)->kind == TOKEN_MINUS;
  NodeId literal = is_negated ? child(c, node, 0) : node;
  if (kind_of(c, literal) != NODE_LITERAL) return NULL;
  const Token *token = node_token(c->syntax, literal);
  if (token->kind == TOKEN_INTEGER || token->kind == TOKEN_FLOAT) {
    uint64_t bits = c->syntax->numbers.items[token->value].integer;
    if (token->kind == TOKEN_FLOAT) return new_scalar(c, node, FLOAT_TYPE, is_negated ? bits ^ sign_bit : bits);
    if (bits == sign_bit && !is_negated) report_integer_too_large(&c->module->diagnostics, span_of(c, node));
    return new_scalar(c, node, INT_TYPE, is_negated ? -bits : bits);
  }
  if (is_negated) return NULL;
  if (token->kind == TOKEN_CHAR) return new_scalar(c, node, CHAR_TYPE, token->value);
  if (token->kind == TOKEN_TRUE || token->kind == TOKEN_FALSE)
    return new_scalar(c, node, BOOL_TYPE, token->kind == TOKEN_TRUE);
  return new_string(c, node, token->value);
}

static Expression *reject_range(Checker *c, NodeId node) {
  Diagnostic *error = error_at_node(c, ERROR_MISPLACED, node, "a range can only stand in a `for` loop or a pattern");
  add_help(error, "a slice is written `a[from:to]`");
  return error_expression(c, node);
}

static Expression *infer_by_kind(Checker *c, NodeId node, TypeId expected) {
  switch (kind_of(c, node)) {
  case NODE_NAME: return infer_name(c, node, expected);
  case NODE_LITERAL: return infer_literal(c, node);
  case NODE_INTERPOLATION: return infer_interpolation(c, node);
  case NODE_GROUP: return infer_expression(c, child(c, node, 0), expected);
  case NODE_TUPLE: return infer_tuple(c, node, expected);
  case NODE_ARRAY:
  case NODE_REPEAT: return infer_array(c, node, expected);
  case NODE_RECORD: return infer_record(c, node, expected);
  case NODE_REMOVE: return infer_removal(c, node);
  case NODE_UNARY: return infer_unary(c, node);
  case NODE_OPERATORS: return infer_operators(c, node, expected);
  case NODE_RANGE: return reject_range(c, node);
  case NODE_SECTION: return infer_section(c, node, expected);
  case NODE_CALL: return infer_call(c, node, expected);
  case NODE_MEMBER:
    if (is_scope(scope_before_dot(c, node))) return infer_name(c, node, expected);
    return infer_member(c, node, infer_operand(c, child(c, node, 0), NO_TYPE));
  case NODE_INDEX: return infer_index(c, node);
  case NODE_SLICE: return infer_slice(c, node, expected);
  case NODE_PROPAGATE: return infer_propagation(c, node);
  case NODE_LAMBDA: return infer_lambda(c, node, expected);
  case NODE_ASSIGN: return infer_assignment(c, node);
  case NODE_BLOCK: return infer_block(c, node, expected);
  case NODE_LET_IN: return infer_let_in(c, node, expected);
  case NODE_IF: return infer_if(c, node, expected);
  case NODE_MATCH: return infer_match(c, node, expected);
  case NODE_WHILE: return infer_while(c, node);
  case NODE_LOOP: return infer_loop(c, node, expected);
  case NODE_FOR: return infer_for(c, node);
  case NODE_BREAK:
  case NODE_CONTINUE: return infer_loop_exit(c, node);
  case NODE_RETURN: return infer_return(c, node);
  case NODE_BORROW: return infer_borrow(c, node, expected);
  case NODE_HOLE: return infer_hole(c, node, expected);
  case NODE_HANDLE: return infer_handle(c, node, expected);
  case NODE_TRY: return infer_try(c, node, expected);
  case NODE_UNSAFE: return infer_unsafe(c, node, expected);
  case NODE_TRANSMUTE: return reject_unsafe_value(c, node); CASES_NOT_AN_EXPRESSION break;
  }
  // A file's top-level statements are a block without the braces.
  return infer_block(c, node, expected);
}

Expression *infer_expression(Checker *c, NodeId node, TypeId expected) {
  uint32_t claims = c->body->claims.count;
  Expression *expression = infer_by_kind(c, node, shallow(c, expected));
  // From the block on, the kinds are those that may branch or jump.
  if (c->body->claims.count > claims) attach_claims(c, claims, expression, expression->kind >= EXPRESSION_BLOCK);
  c->diverges |= shallow(c, expression->type) == NEVER_TYPE;
  return expression;
}

Expression *coerce(Checker *c, Expression *expression, TypeId expected) {
  if (expression->type == expected && !type_has(c->types, expected, HAS_REFERENCE)) return expression;
  if (shallow(c, expression->type) == NEVER_TYPE) {
    return new_unary(c, EXPRESSION_FROM_NEVER, expression->node, expected, expression);
  }
  if ((c->contents | type_at(c->types, shallow(c, expected))->contents) & HAS_REFERENCE)
    expression = fit_references(c, expression, expected);
  uint32_t claims = c->body->claims.count;
  if (!expect_type(c, expression->node, expression->type, expected)) return error_expression(c, expression->node);
  if (c->body->claims.count > claims) attach_claims(c, claims, expression, false);
  return expression;
}

Expression *check_expression(Checker *c, NodeId node, TypeId expected) {
  return coerce(c, infer_expression(c, node, expected), expected);
}

Expression *infer_operand(Checker *c, NodeId node, TypeId expected) {
  Expression *expression = infer_expression(c, node, expected);
  return shallow(c, expression->type) == NEVER_TYPE ? coerce(c, expression, fresh_variable(c)) : expression;
}
