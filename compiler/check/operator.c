// Prefix and binary operators, and interpolation. They keep their meaning whatever names the program declares.
#include "check/checker.h"

Expression *infer_unary(Checker *c, NodeId node) {
  TokenKind operation = node_token(c->syntax, node)->kind;
  if (operation == TOKEN_STAR) return infer_dereference(c, node);
  Expression *literal = infer_literal(c, node);
  if (literal) return literal;
  NodeId inner = child(c, node, 0);
  Expression *operand = operation == TOKEN_MINUS
                            ? infer_followed(c, inner, NO_TYPE)
                            : check_expression(c, inner, operation == TOKEN_BANG ? BOOL_TYPE : INT_TYPE);
  Expression *expression = new_unary(c, EXPRESSION_UNARY, node, operand->type, operand);
  expression->operation = (uint8_t)operation;
  if (operation == TOKEN_MINUS) require(c, expression, operand->type, NEED_NUMBER);
  return expression;
}

static bool is_bitwise(Precedence level) {
  return level == PRECEDENCE_SHIFT || (level >= PRECEDENCE_BIT_OR && level <= PRECEDENCE_BIT_AND);
}

static Need need_of(TokenKind operation) {
  if (operation == TOKEN_PLUS_PLUS) return NEED_SEQUENCE;
  if (operation == TOKEN_EQUAL_EQUAL || operation == TOKEN_BANG_EQUAL) return NEED_EQ;
  return TOKEN_FACTS[operation].precedence == PRECEDENCE_COMPARISON ? NEED_ORD : NEED_NUMBER;
}

// Both operands have the same type. The right one is not held to a left one that the operator cannot take at all.
Expression *apply_operator(Checker *c, NodeId node, uint32_t token, Expression *left, Expression *right) {
  TokenKind operation = c->syntax->tokens.items[token].kind;
  if (c->program->linalg &&
      (is_linalg_product(c, operation, left) || is_linalg_product(c, operation, follow_references(c, right))))
    return apply_linalg_product(c, node, operation, left, right);
  Precedence level = TOKEN_FACTS[operation].precedence;
  bool is_logical = level == PRECEDENCE_AND || level == PRECEDENCE_OR;
  if (is_logical || is_bitwise(level)) left = coerce(c, left, is_logical ? BOOL_TYPE : INT_TYPE);
  ExpressionKind kind = is_logical                     ? EXPRESSION_LOGICAL
                        : operation == TOKEN_PLUS_PLUS ? EXPRESSION_CONCAT
                                                       : EXPRESSION_BINARY;
  Expression *expression =
      new_binary(c, kind, node, level == PRECEDENCE_COMPARISON ? BOOL_TYPE : left->type, left, right);
  expression->operation = (uint8_t)operation;
  expression->site = c->syntax->tokens.items[token].start;
  uint32_t flaws = c->flaw_count;
  if (!is_logical) require(c, expression, left->type, need_of(operation));
  if (c->flaw_count == flaws) expression->operands[1] = coerce(c, follow_references(c, right), left->type);
  return c->flaw_count == flaws || level == PRECEDENCE_COMPARISON ? expression : error_expression(c, node);
}

static Expression *infer_logical(Checker *c, NodeId node) {
  Expression *expression = new_expression(c, EXPRESSION_LOGICAL, node, BOOL_TYPE, child_count(c, node));
  expression->operation = node_token(c->syntax, node)->kind;
  expression->operands[0] = check_expression(c, child(c, node, 0), BOOL_TYPE);
  bool diverges = c->diverges;
  for (uint32_t i = 1; i < expression->count; i++)
    expression->operands[i] = check_expression(c, child(c, node, i), BOOL_TYPE);
  c->diverges = diverges;
  return expression;
}

static bool only_joins(const Checker *c, NodeId node) {
  for (uint32_t i = 1; i < child_count(c, node); i++) {
    if (c->syntax->tokens.items[operator_before(c, child(c, node, i))].kind != TOKEN_PLUS_PLUS) return false;
  }
  return true;
}

// In `text ++ "${a}, ${b}"`, the interpolation need not be built on its own.
static Expression *with_last_part_spliced(Checker *c, Expression *whole) {
  const Expression *last = whole->operands[whole->count - 1];
  if (last->kind != EXPRESSION_CONCAT || kind_of(c, last->node) != NODE_INTERPOLATION) return whole;
  uint32_t height = operand_height(c);
  for (uint32_t i = 0; i + 1 < whole->count; i++) push_operand(c, whole->operands[i]);
  for (uint32_t i = 0; i < last->count; i++) push_operand(c, last->operands[i]);
  Expression *spliced = finish_expression(c, height, EXPRESSION_CONCAT, whole->node, whole->type);
  spliced->operation = whole->operation;
  return spliced;
}

// One node for the whole run lets it be built in one growing value.
static Expression *infer_concatenation(Checker *c, NodeId node, TypeId expected) {
  Expression *first =
      infer_followed(c, child(c, node, 0), type_kind(c->types, expected) == TYPE_ARRAY ? expected : NO_TYPE);
  Expression *expression = new_expression(c, EXPRESSION_CONCAT, node, first->type, child_count(c, node));
  expression->operation = TOKEN_PLUS_PLUS;
  expression->operands[0] = first;
  uint32_t flaws = c->flaw_count;
  require(c, expression, first->type, NEED_SEQUENCE);
  TypeId type = c->flaw_count == flaws ? first->type : ERROR_TYPE;
  for (uint32_t i = 1; i < expression->count; i++)
    expression->operands[i] = check_expression(c, child(c, node, i), type);
  return type == ERROR_TYPE ? error_expression(c, node) : with_last_part_spliced(c, expression);
}

Expression *infer_operators(Checker *c, NodeId node, TypeId expected) {
  Precedence level = TOKEN_FACTS[node_token(c->syntax, node)->kind].precedence;
  if (level == PRECEDENCE_AND || level == PRECEDENCE_OR) return infer_logical(c, node);
  if (only_joins(c, node)) return infer_concatenation(c, node, expected);
  uint32_t height = operand_height(c);
  Expression *left = infer_followed(c, child(c, node, 0), NO_TYPE);
  for (uint32_t i = 1; i < child_count(c, node); i++) {
    if (i % LONGEST_RUN == 0) left = use_local(c, node, push_temporary(c, left));
    NodeId right = child(c, node, i);
    // Only a comparison has operands that need the other's type to be understood, as `None` and `{ x: 1 }` do.
    Expression *operand = infer_expression(c, right, level == PRECEDENCE_COMPARISON ? left->type : NO_TYPE);
    left = apply_operator(c, node, operator_before(c, right), left, operand);
  }
  return finish_block(c, height, left);
}

Expression *infer_interpolation(Checker *c, NodeId node) {
  uint32_t height = operand_height(c);
  for (uint32_t i = 0; i < child_count(c, node); i++) {
    Expression *part = follow_references(c, infer_expression(c, child(c, node, i), NO_TYPE));
    if (part->kind == EXPRESSION_STRING && symbol_text(c->program->symbols, part->name).length == 0) continue;
    if (part->type != STRING_TYPE) {
      part = new_unary(c, EXPRESSION_SHOW, part->node, STRING_TYPE, part);
      require(c, part, part->operands[0]->type, NEED_SHOW);
    }
    push_operand(c, part);
  }
  if (operand_height(c) == height) return infer_literal(c, child(c, node, 0));
  return finish_expression(c, height, EXPRESSION_CONCAT, node, STRING_TYPE);
}
