// Evaluating operators. Each panics where the running program would.
#include <math.h>

#include "base/float_bits.h"
#include "check/evaluator.h"

double as_float(Datum datum) {
  double value;
  memcpy(&value, &datum.bits, sizeof value);
  return value;
}

Datum float_datum(double value) { return scalar(portable_bits(value)); }

static Datum divide(Evaluator *e, TokenKind operation, int64_t left, int64_t right) {
  if (right == 0) return stop_at_panic(e, "division by zero");
  if (operation == TOKEN_PERCENT) return scalar(right == -1 ? 0 : left % right);
  return left == INT64_MIN && right == -1 ? stop_at_panic(e, "integer overflow") : scalar(left / right);
}

static Datum shift(Evaluator *e, TokenKind operation, int64_t left, int64_t count) {
  if (count < 0 || count > 63) return stop_at_panic(e, "shift count out of range");
  return scalar(operation == TOKEN_LESS_LESS ? (int64_t)((uint64_t)left << count) : left >> count);
}

static Datum apply_to_integers(Evaluator *e, TokenKind operation, int64_t left, int64_t right) {
  if (operation == TOKEN_SLASH || operation == TOKEN_PERCENT) return divide(e, operation, left, right);
  if (operation == TOKEN_LESS_LESS || operation == TOKEN_GREATER_GREATER) return shift(e, operation, left, right);
  if (operation == TOKEN_AMPERSAND) return scalar(left & right);
  if (operation == TOKEN_BAR) return scalar(left | right);
  if (operation == TOKEN_CARET) return scalar(left ^ right);
  int64_t result;
  bool overflows = operation == TOKEN_PLUS    ? __builtin_add_overflow(left, right, &result)
                   : operation == TOKEN_MINUS ? __builtin_sub_overflow(left, right, &result)
                                              : __builtin_mul_overflow(left, right, &result);
  return overflows ? stop_at_panic(e, "integer overflow") : scalar(result);
}

// IEEE 754 fixes the result of each of these to the last bit.
static double apply_to_floats(TokenKind operation, double left, double right) {
  if (operation == TOKEN_PLUS) return left + right;
  if (operation == TOKEN_MINUS) return left - right;
  if (operation == TOKEN_STAR) return left * right;
  return operation == TOKEN_SLASH ? left / right : fmod(left, right);
}

Datum apply_arithmetic(Evaluator *e, TokenKind operation, TypeId type, Datum left, Datum right) {
  if (type == INT_TYPE) return apply_to_integers(e, operation, left.bits, right.bits);
  if (type == FLOAT_TYPE) return float_datum(apply_to_floats(operation, as_float(left), as_float(right)));
  const char *trait = trait_of_operator(operation, false);
  return trait ? call_with(e, only_method_of(e, trait), type, (Datum[]){left, right}) : stop_at_error(e);
}

Datum evaluate_unary(Evaluator *e, const Expression *expression) {
  TypeId type = actual_type(e, expression->operands[0]->type);
  Datum operand = evaluate(e, expression->operands[0]);
  if (expression->operation == TOKEN_BANG) return scalar(!operand.bits);
  if (expression->operation == TOKEN_TILDE) return scalar(~operand.bits);
  if (type == INT_TYPE) return apply_to_integers(e, TOKEN_MINUS, 0, operand.bits);
  if (type == FLOAT_TYPE) return scalar(operand.bits ^ INT64_MIN);
  return call_with(e, only_method_of(e, "Neg"), type, &operand);
}

static bool satisfies(Evaluator *e, TokenKind comparison, TypeId type, Datum left, Datum right) {
  bool is_equality = comparison == TOKEN_EQUAL_EQUAL || comparison == TOKEN_BANG_EQUAL;
  int64_t order = compare_data(e, is_equality ? BY_EQUALITY : BY_ORDER, type, left, right);
  if (is_equality) return (order == 0) == (comparison == TOKEN_EQUAL_EQUAL);
  if (order == 0) return comparison == TOKEN_LESS_EQUAL || comparison == TOKEN_GREATER_EQUAL;
  return order == (comparison == TOKEN_LESS || comparison == TOKEN_LESS_EQUAL ? -1 : 1);
}

Datum evaluate_binary(Evaluator *e, const Expression *expression) {
  Datum left = peek(e, expression->operands[0]);
  hold(left);
  Datum right = peek(e, expression->operands[1]);
  release(left);
  TypeId type = actual_type(e, expression->operands[0]->type);
  if (TOKEN_FACTS[expression->operation].precedence == PRECEDENCE_COMPARISON)
    return scalar(satisfies(e, expression->operation, type, left, right));
  return apply_arithmetic(e, expression->operation, type, left, right);
}
