// Arithmetic and comparison operators.
#include "ir/lower.h"

Value negate(Lowerer *l, Value value, Value site) {
  if (ir_type(l->b, value) == IR_FLOAT) return ir_primitive(l->b, PRIMITIVE_F64_NEG, value, NO_VALUE);
  return ir_checked(l->b, IR_SUBTRACT, int_constant(l, 0), value, site);
}

Value lower_unary(Lowerer *l, const Expression *expression) {
  Value operand = lower_scalar(l, expression->operands[0]);
  if (expression->operation == TOKEN_BANG) return ir_primitive(l->b, PRIMITIVE_I32_EQZ, operand, NO_VALUE);
  if (expression->operation == TOKEN_TILDE) return ir_primitive(l->b, PRIMITIVE_I64_XOR, operand, int_constant(l, -1));
  return negate(l, operand, site_of(l, expression));
}

// For a binary operator or a compound assignment.
Value arithmetic(Lowerer *l, const Expression *expression, Value left, Value right) {
  static const uint8_t CHECKED[TOKEN_KIND_COUNT] = {
      [TOKEN_PLUS] = IR_ADD,
      [TOKEN_MINUS] = IR_SUBTRACT,
      [TOKEN_STAR] = IR_MULTIPLY,
      [TOKEN_SLASH] = IR_DIVIDE,
      [TOKEN_PERCENT] = IR_REMAINDER,
      [TOKEN_LESS_LESS] = IR_SHIFT_LEFT,
      [TOKEN_GREATER_GREATER] = IR_SHIFT_RIGHT,
  };
  TokenKind token = expression->operation;
  if (!CHECKED[token]) {
    return ir_primitive(l->b,
                        token == TOKEN_AMPERSAND ? PRIMITIVE_I64_AND
                        : token == TOKEN_BAR     ? PRIMITIVE_I64_OR
                                                 : PRIMITIVE_I64_XOR,
                        left, right);
  }
  if (ir_type(l->b, left) == IR_INT) return ir_checked(l->b, CHECKED[token], left, right, site_of(l, expression));
  if (token == TOKEN_PERCENT) return call_kernel(l, KERNEL_FLOAT_REMAINDER, (Value[]){left, right});
  return ir_primitive(l->b, PRIMITIVE_F64_ADD + (CHECKED[token] - IR_ADD), left, right);
}

Value lower_binary(Lowerer *l, const Expression *expression) {
  static const uint8_t COMPARISONS[TOKEN_KIND_COUNT] = {
      [TOKEN_EQUAL_EQUAL] = IS_EQUAL,  [TOKEN_BANG_EQUAL] = IS_UNEQUAL, [TOKEN_LESS] = IS_LESS,
      [TOKEN_LESS_EQUAL] = IS_AT_MOST, [TOKEN_GREATER] = IS_GREATER,    [TOKEN_GREATER_EQUAL] = IS_AT_LEAST,
  };
  uint32_t base = height(l);
  lower(l, expression->operands[0]);
  lower(l, expression->operands[1]);
  if (TOKEN_FACTS[expression->operation].precedence == PRECEDENCE_COMPARISON) {
    return compare_values(l, COMPARISONS[expression->operation], concrete(l, expression->operands[0]->type), base);
  }
  Value right = pop(l);
  return arithmetic(l, expression, pop(l), right);
}
