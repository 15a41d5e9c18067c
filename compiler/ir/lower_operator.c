// Arithmetic and comparison operators.
#include "ir/lower.h"

Value checked_arithmetic(Lowerer *l, IrOperation operation, Value left, Value right, Value site) {
  uint32_t before = l->b->code.instructions.count;
  l->b->is_soft = l->context.catches;
  Value result = ir_checked(l->b, operation, left, right, site);
  if (l->context.catches && l->b->code.instructions.count > before &&
      vector_last(&l->b->code.instructions).operation == operation)
    check_status(l, (Context){.catches = true}, height(l));
  return result;
}

Value checked_index(Lowerer *l, uint32_t element_size, const Value *operands) {
  Value length = length_of(l, operands[0]);
  l->b->is_soft = l->context.catches;
  Value offset = ir_compute(l->b, IR_INDEX, element_size, IR_WORD, (Value[]){length, operands[1], operands[2]}, 3);
  if (l->context.catches) check_status(l, (Context){.catches = true}, height(l));
  return offset;
}

static Value int_arithmetic(Lowerer *l, const Expression *expression, IrOperation operation, Value left, Value right) {
  if (is_proved(l, expression)) return ir_unchecked(l->b, operation, left, right);
  return checked_arithmetic(l, operation, left, right, site_of(l, expression));
}

// On anything but a number, an operator is its trait's method.
static bool call_operator(Lowerer *l, const Expression *expression, uint32_t base) {
  TypeId type = concrete(l, expression->operands[0]->type);
  if (type == INT_TYPE || type == FLOAT_TYPE || type == BOOL_TYPE) return false;
  Instance method =
      library_method(l->program, trait_of_operator(expression->operation, expression->kind == EXPRESSION_UNARY), type);
  if (!call_unrolled(l, method, expression, base, false)) call_instance(l, method, base, site_of(l, expression), false);
  return true;
}

static Value apply_prefix(Lowerer *l, const Expression *expression, Value operand) {
  if (expression->operation == TOKEN_BANG) return ir_not(l->b, operand);
  if (expression->operation == TOKEN_TILDE) return ir_primitive(l->b, PRIMITIVE_I64_XOR, operand, int_constant(l, -1));
  if (ir_type(l->b, operand) == IR_FLOAT) return ir_primitive(l->b, PRIMITIVE_F64_NEG, operand, NO_VALUE);
  return int_arithmetic(l, expression, IR_SUBTRACT, int_constant(l, 0), operand);
}

void lower_unary(Lowerer *l, const Expression *expression) {
  uint32_t base = height(l);
  lower(l, expression->operands[0]);
  if (!call_operator(l, expression, base)) push(l, apply_prefix(l, expression, pop(l)));
}

IrOperation operation_of_token(TokenKind token) {
  static const uint8_t CHECKED[TOKEN_KIND_COUNT] = {
      [TOKEN_PLUS] = IR_ADD,
      [TOKEN_MINUS] = IR_SUBTRACT,
      [TOKEN_STAR] = IR_MULTIPLY,
      [TOKEN_SLASH] = IR_DIVIDE,
      [TOKEN_PERCENT] = IR_REMAINDER,
      [TOKEN_LESS_LESS] = IR_SHIFT_LEFT,
      [TOKEN_GREATER_GREATER] = IR_SHIFT_RIGHT,
  };
  return CHECKED[token];
}

static Value arithmetic(Lowerer *l, const Expression *expression, Value left, Value right) {
  TokenKind token = expression->operation;
  IrOperation checked = operation_of_token(token);
  if (!checked) {
    return ir_primitive(l->b,
                        token == TOKEN_AMPERSAND ? PRIMITIVE_I64_AND
                        : token == TOKEN_BAR     ? PRIMITIVE_I64_OR
                                                 : PRIMITIVE_I64_XOR,
                        left, right);
  }
  if (ir_type(l->b, left) == IR_INT) return int_arithmetic(l, expression, checked, left, right);
  if (token == TOKEN_PERCENT) return call_kernel(l, KERNEL_FLOAT_REMAINDER, (Value[]){left, right});
  return ir_primitive(l->b, PRIMITIVE_F64_ADD + (checked - IR_ADD), left, right);
}

void push_arithmetic(Lowerer *l, const Expression *expression, uint32_t base) {
  if (call_operator(l, expression, base)) return;
  Value right = pop(l);
  push(l, arithmetic(l, expression, pop(l), right));
}

Comparison comparison_of_token(TokenKind token) {
  static const uint8_t COMPARISONS[TOKEN_KIND_COUNT] = {
      [TOKEN_EQUAL_EQUAL] = IS_EQUAL,  [TOKEN_BANG_EQUAL] = IS_UNEQUAL, [TOKEN_LESS] = IS_LESS,
      [TOKEN_LESS_EQUAL] = IS_AT_MOST, [TOKEN_GREATER] = IS_GREATER,    [TOKEN_GREATER_EQUAL] = IS_AT_LEAST,
  };
  return COMPARISONS[token];
}

void lower_binary(Lowerer *l, const Expression *expression) {
  uint32_t base = height(l);
  lower(l, expression->operands[0]);
  lower(l, expression->operands[1]);
  if (TOKEN_FACTS[expression->operation].precedence == PRECEDENCE_COMPARISON) {
    TypeId type = concrete(l, expression->operands[0]->type);
    Value outcome = compare_unrolled(l, expression, base);
    push(l, outcome != NO_VALUE ? outcome : compare_values(l, comparison_of_token(expression->operation), type, base));
  } else {
    push_arithmetic(l, expression, base);
  }
}
