// Arithmetic as it is built: computed now where the operands are known, and left unchecked where it cannot fail.
#include <math.h>

#include "base/float_bits.h"
#include "ir/passes.h"

static bool is_constant(const Builder *b, Value value) { return value_info(&b->code, value)->kind == VALUE_CONSTANT; }
static int64_t bits_of(const Builder *b, Value value) { return value_info(&b->code, value)->bits; }

typedef union {
  int64_t bits;
  uint64_t wrapping;
  double real;
} Scalar;

static bool holds(Comparison comparison, bool is_less, bool is_equal, bool is_greater) {
  const bool outcomes[] = {is_equal, !is_equal, is_less, is_less || is_equal, is_greater, is_greater || is_equal};
  return outcomes[comparison];
}

static Scalar integer(int64_t bits) { return (Scalar){.bits = bits}; }
static Scalar wrapped(uint64_t bits) { return (Scalar){.wrapping = bits}; }
static Scalar real(double value) { return integer(portable_bits(value)); }

#define CASES_COMPARING(type, suffix) \
  case PRIMITIVE_##type##_EQ:         \
  case PRIMITIVE_##type##_NE:         \
  case PRIMITIVE_##type##_LT##suffix: \
  case PRIMITIVE_##type##_LE##suffix: \
  case PRIMITIVE_##type##_GT##suffix: \
  case PRIMITIVE_##type##_GE##suffix:

// On a path that is never taken, an operation without a check may meet any operands.
static Scalar evaluate(Primitive primitive, Scalar a, Scalar b) {
  // clang-format off
  switch (primitive) {
  CASES_COMPARING(I32, _S) return integer(holds(primitive - PRIMITIVE_I32_EQ, a.bits < b.bits, a.bits == b.bits, a.bits > b.bits));
  CASES_COMPARING(I64, _S) return integer(holds(primitive - PRIMITIVE_I64_EQ, a.bits < b.bits, a.bits == b.bits, a.bits > b.bits));
  CASES_COMPARING(F64, ) return integer(holds(primitive - PRIMITIVE_F64_EQ, a.real < b.real, a.real == b.real, a.real > b.real));
  case PRIMITIVE_I32_EQZ: return integer(a.bits == 0);
  case PRIMITIVE_I64_LE_U: return integer(a.wrapping <= b.wrapping);
  case PRIMITIVE_I32_ADD: return integer((int32_t)(a.wrapping + b.wrapping));
  case PRIMITIVE_I32_MUL: return integer((int32_t)(a.wrapping * b.wrapping));
  case PRIMITIVE_I32_SHR_U: return integer((uint32_t)a.bits >> b.bits);
  case PRIMITIVE_I64_ADD_EXACT:
  case PRIMITIVE_I64_ADD: return wrapped(a.wrapping + b.wrapping);
  case PRIMITIVE_I64_SUB_EXACT:
  case PRIMITIVE_I64_SUB: return wrapped(a.wrapping - b.wrapping);
  case PRIMITIVE_I64_MUL_EXACT:
  case PRIMITIVE_I64_MUL: return wrapped(a.wrapping * b.wrapping);
  case PRIMITIVE_I64_DIV_U:
  case PRIMITIVE_I64_DIV_S: return b.bits == -1 ? wrapped(-a.wrapping) : integer(b.bits ? a.bits / b.bits : 0);
  case PRIMITIVE_I64_REM_U:
  case PRIMITIVE_I64_REM_S: return integer(b.bits == -1 || b.bits == 0 ? 0 : a.bits % b.bits);
  case PRIMITIVE_I32_AND:
  case PRIMITIVE_I64_AND: return integer(a.bits & b.bits);
  case PRIMITIVE_I64_OR: return integer(a.bits | b.bits);
  case PRIMITIVE_I64_XOR: return integer(a.bits ^ b.bits);
  case PRIMITIVE_I64_SHL: return wrapped(a.wrapping << (b.bits & 63));
  case PRIMITIVE_I64_SHR_S: return integer(a.bits >> (b.bits & 63));
  case PRIMITIVE_F64_ADD: return real(a.real + b.real);
  case PRIMITIVE_F64_SUB: return real(a.real - b.real);
  case PRIMITIVE_F64_MUL: return real(a.real * b.real);
  case PRIMITIVE_F64_DIV: return real(a.real / b.real);
  case PRIMITIVE_F64_NEG: return integer(a.bits ^ INT64_MIN);
  case PRIMITIVE_F64_ABS: return integer(a.bits & INT64_MAX);
  case PRIMITIVE_F64_SQRT: return real(sqrt(a.real));
  case PRIMITIVE_F64_FLOOR: return real(floor(a.real));
  case PRIMITIVE_F64_CEIL: return real(ceil(a.real));
  case PRIMITIVE_F64_CONVERT_I64_S: return real((double)a.bits);
  case PRIMITIVE_I64_REINTERPRET_F64: return a;
  case PRIMITIVE_I64_EXTEND_I32_U: return integer((uint32_t)a.bits);
  case PRIMITIVE_I32_EXTEND8_S: return integer((int8_t)a.bits);
  case PRIMITIVE_I64_EXTEND32_S:
  case PRIMITIVE_I32_WRAP_I64: break;
  }
  // clang-format on
  return integer((int32_t)a.bits);
}

IrType type_of_primitive(Primitive primitive) {
#define RESULT_TYPE(name, text, result, library_name) IR_##result,
  static const uint8_t RESULTS[] = {PRIMITIVES(RESULT_TYPE)};
  return RESULTS[primitive];
}

static bool leaves_left_alone(Primitive primitive, int64_t right) {
  if (primitive == PRIMITIVE_I32_MUL || primitive == PRIMITIVE_I64_MUL_EXACT) return right == 1;
  return right == 0 && (primitive == PRIMITIVE_I64_OR || primitive == PRIMITIVE_I64_XOR ||
                        primitive == PRIMITIVE_I64_ADD_EXACT || primitive == PRIMITIVE_I64_SUB_EXACT);
}

// What the latest instruction made wider to give this value, or NO_VALUE.
static Value just_widened(const Builder *b, Value value) {
  const Instruction *latest = b->code.instructions.count > 0 ? &vector_last(&b->code.instructions) : NULL;
  bool is = latest && latest->operation == IR_PRIMITIVE && latest->immediate == PRIMITIVE_I64_EXTEND_I32_U &&
            latest->result == value;
  return is ? operands_of(&b->code, latest)[0] : NO_VALUE;
}

Value ir_primitive(Builder *b, Primitive primitive, Value left, Value right) {
  IrType type = type_of_primitive(primitive);
  if (is_constant(b, left) && is_constant(b, right))
    return ir_constant(b, type, evaluate(primitive, integer(bits_of(b, left)), integer(bits_of(b, right))).bits);
  if (is_constant(b, right) && leaves_left_alone(primitive, bits_of(b, right))) return ir_snapshot(b, left);
  Value narrow = primitive == PRIMITIVE_I64_EQ && is_constant(b, right) && bits_of(b, right) == 0
                     ? just_widened(b, left)
                     : NO_VALUE;
  if (narrow != NO_VALUE) return ir_not(b, narrow);
  return ir_compute(b, IR_PRIMITIVE, primitive, type, (Value[]){left, right}, right != NO_VALUE ? 2 : 1);
}

Value ir_not(Builder *b, Value condition) { return ir_primitive(b, PRIMITIVE_I32_EQZ, condition, NO_VALUE); }

Value ir_widen(Builder *b, Value word) { return ir_primitive(b, PRIMITIVE_I64_EXTEND_I32_U, word, NO_VALUE); }

Value ir_add_word(Builder *b, Value value, uint32_t word) {
  return ir_primitive(b, PRIMITIVE_I32_ADD, value, ir_constant(b, IR_WORD, (int32_t)word));
}

Value ir_select(Builder *b, IrType type, Value first, Value second, Value condition) {
  if (is_constant(b, condition)) return ir_snapshot(b, bits_of(b, condition) ? first : second);
  return ir_compute(b, IR_SELECT, 0, type, (Value[]){first, second, condition}, 3);
}

Value ir_byte_offset(Builder *b, Value index, uint32_t element_size) {
  return ir_primitive(b, PRIMITIVE_I32_MUL, ir_primitive(b, PRIMITIVE_I32_WRAP_I64, index, NO_VALUE),
                      ir_constant(b, IR_WORD, element_size));
}

Value ir_compare(Builder *b, Comparison comparison, Value left, Value right) {
  IrType type = ir_type(b, left);
  Primitive equal = type == IR_INT ? PRIMITIVE_I64_EQ : type == IR_FLOAT ? PRIMITIVE_F64_EQ : PRIMITIVE_I32_EQ;
  return ir_primitive(b, equal + comparison, left, right);
}

// The right operand is known.
static bool cannot_fail(const Builder *b, IrOperation operation, Value left, int64_t right) {
  int64_t result;
  if (operation == IR_DIVIDE || operation == IR_REMAINDER) return right != 0 && right != -1;
  if (operation == IR_SHIFT_LEFT || operation == IR_SHIFT_RIGHT) return right >= 0 && right < 64;
  if (!is_constant(b, left)) return right == 0;
  if (operation == IR_ADD) return !__builtin_add_overflow(bits_of(b, left), right, &result);
  if (operation == IR_SUBTRACT) return !__builtin_sub_overflow(bits_of(b, left), right, &result);
  return !__builtin_mul_overflow(bits_of(b, left), right, &result);
}

Primitive unchecked_primitive(IrOperation operation) {
  static const Primitive UNCHECKED[] = {PRIMITIVE_I64_ADD_EXACT, PRIMITIVE_I64_SUB_EXACT, PRIMITIVE_I64_MUL_EXACT,
                                        PRIMITIVE_I64_DIV_S,     PRIMITIVE_I64_REM_S,     PRIMITIVE_I64_SHL,
                                        PRIMITIVE_I64_SHR_S};
  return UNCHECKED[operation - IR_ADD];
}

Value ir_unchecked(Builder *b, IrOperation operation, Value left, Value right) {
  return ir_primitive(b, unchecked_primitive(operation), left, right);
}

Value ir_checked_knowing(Builder *b, IrOperation operation, uint32_t immediate, Value left, Value right, Value site) {
  // The test for overflow is cheaper with a constant on the right.
  bool commutes = operation == IR_ADD || operation == IR_MULTIPLY;
  if (commutes && is_constant(b, left) && !is_constant(b, right))
    return ir_checked_knowing(b, operation, immediate, right, left, site);
  if (is_constant(b, right) && cannot_fail(b, operation, left, bits_of(b, right)))
    return ir_unchecked(b, operation, left, right);
  return ir_compute(b, operation, immediate, IR_INT, (Value[]){left, right, site}, 3);
}
