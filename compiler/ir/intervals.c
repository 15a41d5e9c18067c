// The ranges of Ints. The prover sees one function as it is written; these remove the checks that only become needless
// once a call has been inlined or another check has passed, and make those that are left cheaper.
#include "ir/facts.h"

static const Interval NATURALS = {0, INT64_MAX}, TRUTHS = {0, 1};

Interval interval_of(Facts *f, Value value) {
  const ValueInfo *info = value_info(&f->b->code, value);
  if (info->type != IR_INT) return ANY_INTEGER;
  if (info->kind == VALUE_CONSTANT) return (Interval){info->bits, info->bits};
  uint32_t known = recall(f, (FactKey){.operation = FACT_RANGE, .left = value});
  return known > 0 ? f->ranges.items[known] : history_of(f, value)->is_natural ? NATURALS : ANY_INTEGER;
}

// A range that would be empty belongs to code that never runs.
void narrow_value(Facts *f, Value value, Interval range) {
  Interval old = interval_of(f, value);
  if (range.low < old.low) range.low = old.low;
  if (range.high > old.high) range.high = old.high;
  if (range.low > range.high || (range.low == old.low && range.high == old.high)) return;
  vector_push(f->b->arena, &f->ranges, range);
  remember(f, (FactKey){.operation = FACT_RANGE, .left = value}, f->ranges.count - 1);
}

static void narrow_to_order(Facts *f, Value lower, Value higher, bool is_strict) {
  Interval below = interval_of(f, lower);
  Interval above = interval_of(f, higher);
  if (above.high > INT64_MIN) narrow_value(f, lower, (Interval){INT64_MIN, above.high - is_strict});
  if (below.low < INT64_MAX) narrow_value(f, higher, (Interval){below.low + is_strict, INT64_MAX});
}

void narrow_by_comparison(Facts *f, Comparison comparison, bool outcome, Value left, Value right) {
  static const Comparison OPPOSITES[] = {IS_UNEQUAL, IS_EQUAL, IS_AT_LEAST, IS_GREATER, IS_AT_MOST, IS_LESS};
  if (!outcome) comparison = OPPOSITES[comparison];
  Interval range = interval_of(f, left);
  Interval other = interval_of(f, right);
  bool is_at_low_end = other.low == other.high && range.low == other.low;
  if (comparison == IS_UNEQUAL && is_at_low_end) comparison = IS_GREATER;
  if (comparison == IS_EQUAL || comparison == IS_LESS || comparison == IS_AT_MOST)
    narrow_to_order(f, left, right, comparison == IS_LESS);
  if (comparison == IS_EQUAL || comparison >= IS_GREATER) narrow_to_order(f, right, left, comparison == IS_GREATER);
}

static Interval compared(Comparison comparison, Interval left, Interval right) {
  if (comparison >= IS_GREATER) return compared(comparison - IS_GREATER + IS_LESS, right, left);
  if (comparison <= IS_UNEQUAL)
    return left.high < right.low || left.low > right.high ? (Interval){comparison, comparison} : TRUTHS;
  if (comparison == IS_LESS) return (Interval){left.high < right.low, left.low < right.high};
  return (Interval){left.high <= right.low, left.low <= right.high};
}

static Interval divided(Interval left, Interval right, bool is_remainder) {
  if (right.low > 0 && is_remainder) return (Interval){left.low >= 0 ? 0 : 1 - right.high, right.high - 1};
  if (left.low < 0 || (right.low < 0 && !is_remainder)) return ANY_INTEGER;
  return (Interval){0, right.low > 0 ? left.high / right.low : left.high};
}

// An operation with a check gives what the one without gives.
static Primitive primitive_of(const Instruction *instruction) {
  return instruction->operation == IR_PRIMITIVE ? instruction->immediate : unchecked_primitive(instruction->operation);
}

// An exact operation never wraps round, so its range can be cut off at the ends.
static Interval interval_of_ring(Primitive primitive, Interval left, Interval right, bool *fits) {
  Primitive wrapping = wrapping_primitive(primitive);
  const Term terms[] = {{1, 0}, {wrapping == PRIMITIVE_I64_SUB ? -1 : 1, 1}};
  Interval range;
  *fits = wrapping == PRIMITIVE_I64_MUL ? range_of_product(left, right, &range)
                                        : range_of_sum((Sum){0, 2, terms}, (Interval[]){left, right}, &range);
  if (wrapping == PRIMITIVE_I64_MUL && left.low >= 0 && right.low >= 0 && range.low < 0) range.low = 0;
  return *fits || primitive != wrapping ? range : ANY_INTEGER;
}

Interval interval_of_result(const Instruction *instruction, Interval left, Interval right, bool *cannot_fail) {
  if (instruction->operation == IR_MOVE) return left;
  if (instruction->operation == IR_SELECT)
    return (Interval){left.low < right.low ? left.low : right.low, left.high > right.high ? left.high : right.high};
  if (instruction->operation == IR_LENGTH) return (Interval){0, LONGEST_SEQUENCE};
  if (instruction->operation != IR_PRIMITIVE && !is_checked_arithmetic(instruction->operation)) return ANY_INTEGER;
  Primitive primitive = primitive_of(instruction);
  if (primitive >= PRIMITIVE_I64_EQ && primitive <= PRIMITIVE_I64_GE_S)
    return compared(primitive - PRIMITIVE_I64_EQ, left, right);
  if (primitive >= PRIMITIVE_I64_ADD && primitive <= PRIMITIVE_I64_MUL_EXACT)
    return interval_of_ring(primitive, left, right, cannot_fail);
  if (primitive == PRIMITIVE_I64_DIV_S || primitive == PRIMITIVE_I64_REM_S) {
    *cannot_fail = right.low > 0;
    return divided(left, right, primitive == PRIMITIVE_I64_REM_S);
  }
  *cannot_fail = right.low >= 0 && right.high < 64;
  if (primitive == PRIMITIVE_I64_SHR_S && *cannot_fail)
    return (Interval){left.low < 0 ? left.low >> right.low : 0, left.high > 0 ? left.high >> right.low : 0};
  if (primitive == PRIMITIVE_I64_AND && (left.low >= 0 || right.low >= 0))
    return (Interval){0, right.low < 0 || (left.low >= 0 && left.high < right.high) ? left.high : right.high};
  if ((primitive == PRIMITIVE_I64_OR || primitive == PRIMITIVE_I64_XOR) && left.low >= 0 && right.low >= 0)
    return (Interval){0, (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(left.high | right.high) | 1))};
  return primitive == PRIMITIVE_I64_EXTEND_I32_U ? (Interval){0, UINT32_MAX} : ANY_INTEGER;
}

// Without signs, an engine divides by a constant with less work, and need not look out for -1.
static Value build_unchecked(Builder *b, Primitive primitive, const Value *operands, bool are_natural) {
  if (are_natural && primitive == PRIMITIVE_I64_DIV_S) primitive = PRIMITIVE_I64_DIV_U;
  if (are_natural && primitive == PRIMITIVE_I64_REM_S) primitive = PRIMITIVE_I64_REM_U;
  return ir_primitive(b, primitive, operands[0], operands[1]);
}

static Value build_checked(Builder *b, IrOperation operation, const Value *operands, Interval left, Interval right) {
  if (operation == IR_ADD && left.low >= 0 && right.low < 0 && !is_static(&b->code, operands[1]))
    return build_checked(b, operation, (Value[]){operands[1], operands[0], operands[2]}, right, left);
  bool is_known = right.low >= 0 && (left.low >= 0 || operation == IR_ADD || operation == IR_SUBTRACT);
  return ir_checked_knowing(b, operation, is_known ? KNOWN : 0, operands[0], operands[1], operands[2]);
}

Value build_arithmetic(Facts *f, const Instruction *instruction, const Value *operands) {
  Builder *b = f->b;
  Interval left = interval_of(f, operands[0]);
  Interval right = interval_of(f, operands[1]);
  bool cannot_fail = false;
  Interval range = interval_of_result(instruction, left, right, &cannot_fail);
  bool is_checked = instruction->operation != IR_PRIMITIVE && (!cannot_fail || b->module->keeps_checks);
  Value result = is_checked ? build_checked(b, instruction->operation, operands, left, right)
                 : range.low == range.high && instruction->operation == IR_PRIMITIVE
                     ? ir_constant(b, type_of_primitive(instruction->immediate), range.low)
                     : build_unchecked(b, primitive_of(instruction), operands, left.low >= 0 && right.low >= 0);
  if (ir_type(b, result) == IR_INT && !(is_checked && instruction->is_soft)) narrow_value(f, result, range);
  return result;
}
