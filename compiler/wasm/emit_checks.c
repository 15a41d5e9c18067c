// Operations that may panic. WebAssembly has no overflow flag, so each check is the cheapest test that is exact.
#include "base/float_bits.h"
#include "wasm/emitter.h"

typedef struct {
  Value left, right, site, result;
  bool is_right_known;
  bool is_natural; // as the instruction's immediate tells
  int64_t known;   // the right operand
} Operation;

static void finish_panic(Emitter *e, Support kernel, Value site, bool is_division) {
  emit_get(e, site);
  call_support(e, kernel);
  // A soft operation carries on with a result that nothing will use, except that it must not divide.
  if (!e->is_soft) emit(e, WASM_UNREACHABLE);
  if (e->is_soft && is_division) emit_with(e, WASM_BR, 1);
  emit(e, WASM_END);
}

// The condition is on the operand stack.
static void panic_if(Emitter *e, Support kernel, Value site) {
  emit_region(e, WASM_IF);
  finish_panic(e, kernel, site, false);
}

static void emit_on_both(Emitter *e, const Operation *operation, WasmOpcode opcode) {
  emit_get(e, operation->left);
  emit_get(e, operation->right);
  emit(e, opcode);
}

static void emit_with_constant(Emitter *e, Value value, int64_t constant, WasmOpcode opcode) {
  emit_get(e, value);
  emit_i64(e, constant);
  emit(e, opcode);
}

static void emit_less_constant(Emitter *e, Value value, int64_t constant) {
  if (constant == 0)
    emit_get(e, value);
  else
    emit_with_constant(e, value, constant, WASM_I64_SUB);
}

// A sum has overflowed if its sign is that of neither operand; a difference likewise, with the right one negated.
static void emit_signs_disagree(Emitter *e, const Operation *operation, bool is_addition) {
  emit_get(e, operation->left);
  emit(e, WASM_I64_XOR);
  emit_get(e, is_addition ? operation->result : operation->left);
  emit_get(e, operation->right);
  emit(e, WASM_I64_XOR);
  emit(e, WASM_I64_AND);
  emit_i64(e, 0);
  emit(e, WASM_I64_LT_S);
}

// If the sign of the right operand is known, the result has to lie on that side of the left one.
static void emit_sum(Emitter *e, const Operation *operation, bool is_addition) {
  emit_on_both(e, operation, is_addition ? WASM_I64_ADD : WASM_I64_SUB);
  emit_tee(e, operation->result);
  if (operation->is_right_known || operation->is_natural) {
    emit_get(e, operation->left);
    emit(e, is_addition == (!operation->is_right_known || operation->known >= 0) ? WASM_I64_LT_S : WASM_I64_GT_S);
  } else {
    emit_signs_disagree(e, operation, is_addition);
  }
  panic_if(e, SUPPORT_OVERFLOW, operation->site);
}

static void emit_as_float(Emitter *e, Value value) {
  emit_get(e, value);
  emit(e, WASM_F64_CONVERT_I64_S);
}

// A product that has wrapped round is out by a multiple of 2^64, far more than floats round away. This needs no call,
// which would make the engine save every register in the loop around it.
static void check_product_by_floats(Emitter *e, const Operation *operation) {
  emit_as_float(e, operation->left);
  emit_as_float(e, operation->right);
  emit(e, WASM_F64_MUL);
  emit_on_both(e, operation, WASM_I64_MUL);
  emit(e, WASM_F64_CONVERT_I64_S);
  emit(e, WASM_F64_SUB);
  emit(e, WASM_F64_ABS);
  emit_f64(e, portable_bits(0x1p32));
  emit(e, WASM_F64_GT);
  panic_if(e, SUPPORT_OVERFLOW, operation->site);
}

// How many of the highest bits are the same as the sign.
static void emit_spare_bits(Emitter *e, Value value, bool is_natural) {
  emit_get(e, value);
  if (!is_natural) {
    emit_with_constant(e, value, 63, WASM_I64_SHR_S);
    emit(e, WASM_I64_XOR);
  }
  emit(e, WASM_I64_CLZ);
}

// A known positive factor bounds the other one. Otherwise, two factors that have at most 62 bits between them need no
// closer look.
static void check_product(Emitter *e, const Operation *operation) {
  if (operation->is_right_known && operation->known > 0) {
    int64_t lowest = operation->is_natural ? 0 : INT64_MIN / operation->known;
    emit_less_constant(e, operation->left, lowest);
    emit_i64(e, (int64_t)((uint64_t)(INT64_MAX / operation->known) - (uint64_t)lowest));
    emit(e, WASM_I64_GT_U);
    panic_if(e, SUPPORT_OVERFLOW, operation->site);
    return;
  }
  emit_spare_bits(e, operation->left, operation->is_natural);
  emit_spare_bits(e, operation->right, operation->is_natural);
  emit(e, WASM_I64_ADD);
  emit_i64(e, 66);
  emit(e, WASM_I64_LT_U);
  emit_region(e, WASM_IF);
  check_product_by_floats(e, operation);
  emit(e, WASM_END);
}

static void check_divisor(Emitter *e, const Operation *operation, bool is_quotient) {
  emit_get(e, operation->right);
  emit(e, WASM_I64_EQZ);
  emit_region(e, WASM_IF);
  finish_panic(e, SUPPORT_DIVISION, operation->site, true);
  if (!is_quotient || operation->is_natural) return;
  emit_with_constant(e, operation->left, INT64_MIN, WASM_I64_EQ);
  emit_with_constant(e, operation->right, -1, WASM_I64_EQ);
  emit(e, WASM_I32_AND);
  emit_region(e, WASM_IF);
  finish_panic(e, SUPPORT_OVERFLOW, operation->site, true);
}

static void check_shift(Emitter *e, const Operation *operation) {
  emit_with_constant(e, operation->right, 63, WASM_I64_GT_U);
  emit_region(e, WASM_IF);
  emit_get(e, operation->right);
  finish_panic(e, SUPPORT_SHIFT, operation->site, false);
}

// Most processors divide 32 bits much faster than 64. Small operands also need no check, whereas an engine's own test
// for -1 lets it move the division into a loop. Opens the arm for all other operands.
static void divide_if_small(Emitter *e, const Operation *operation, bool is_quotient) {
  emit_get(e, operation->left);
  emit_with_constant(e, operation->right, 1, WASM_I64_SUB);
  emit(e, WASM_I64_OR);
  emit_i64(e, INT32_MAX);
  emit(e, WASM_I64_LE_U);
  emit_region(e, WASM_IF);
  emit_get(e, operation->left);
  emit(e, WASM_I32_WRAP_I64);
  emit_get(e, operation->right);
  emit(e, WASM_I32_WRAP_I64);
  emit(e, is_quotient ? WASM_I32_DIV_U : WASM_I32_REM_U);
  emit(e, WASM_I64_EXTEND_I32_U);
  emit_set(e, operation->result);
  emit(e, WASM_ELSE);
}

static void emit_division(Emitter *e, const Operation *operation, bool is_quotient, bool is_checked) {
  bool tries_small = !operation->is_right_known && is_busy(e);
  if (tries_small) divide_if_small(e, operation, is_quotient);
  if (e->is_soft) emit_region(e, WASM_BLOCK);
  if (is_checked) check_divisor(e, operation, is_quotient);
  // Each opcode without a sign follows the one with.
  emit_on_both(e, operation, (is_quotient ? WASM_I64_DIV_S : WASM_I64_REM_S) + operation->is_natural);
  emit_set(e, operation->result);
  if (e->is_soft) emit(e, WASM_END);
  if (tries_small) emit(e, WASM_END);
}

static Operation operation_of(const Emitter *e, const Instruction *instruction, bool is_natural) {
  const Value *operands = operands_of(e->code, instruction);
  const ValueInfo *right = value_info(e->code, operands[1]);
  return (Operation){operands[0],
                     operands[1],
                     operands[instruction->operand_count - 1],
                     instruction->result,
                     right->kind == VALUE_CONSTANT,
                     is_natural,
                     right->bits};
}

void emit_unchecked_division(Emitter *e, const Instruction *instruction) {
  Primitive primitive = instruction->immediate;
  Operation operation = operation_of(e, instruction, primitive <= PRIMITIVE_I64_REM_U);
  emit_division(e, &operation, primitive == PRIMITIVE_I64_DIV_U || primitive == PRIMITIVE_I64_DIV_S, false);
}

void emit_arithmetic(Emitter *e, const Instruction *instruction) {
  Operation operation = operation_of(e, instruction, instruction->immediate == KNOWN);
  IrOperation kind = instruction->operation;
  if (kind == IR_ADD || kind == IR_SUBTRACT) {
    emit_sum(e, &operation, kind == IR_ADD);
  } else if (kind == IR_DIVIDE || kind == IR_REMAINDER) {
    emit_division(e, &operation, kind == IR_DIVIDE, true);
  } else {
    (kind == IR_MULTIPLY ? check_product : check_shift)(e, &operation);
    emit_on_both(e, &operation,
                 kind == IR_MULTIPLY     ? WASM_I64_MUL
                 : kind == IR_SHIFT_LEFT ? WASM_I64_SHL
                                         : WASM_I64_SHR_S);
    emit_set(e, operation.result);
  }
}

static void emit_index_and_length(Emitter *e, const Value *operands) {
  emit_get(e, operands[1]);
  emit_get(e, operands[0]);
}

// Read without its sign, a negative index is larger than any length.
void emit_index(Emitter *e, const Instruction *instruction) {
  const Value *operands = operands_of(e->code, instruction);
  emit_index_and_length(e, operands);
  emit(e, WASM_I64_GE_U);
  emit_region(e, WASM_IF);
  emit_index_and_length(e, operands);
  finish_panic(e, SUPPORT_INDEX, operands[2], false);
  emit_get(e, operands[1]);
  emit(e, WASM_I32_WRAP_I64);
  if (instruction->immediate == 1) return;
  emit_i32(e, (int32_t)instruction->immediate);
  emit(e, WASM_I32_MUL);
}
