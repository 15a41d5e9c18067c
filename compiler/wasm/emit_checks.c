// Operations that may panic. WebAssembly has no overflow flag, so each check is the cheapest test that is exact.
#include "wasm/emitter.h"

typedef struct {
  Value left, right, site, result;
  bool is_right_known;
  int64_t known; // the right operand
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

// A sum is below its left operand exactly when the right one is negative, unless it overflowed.
static void emit_sum(Emitter *e, const Operation *operation, bool is_addition) {
  bool should_grow = is_addition == (!operation->is_right_known || operation->known >= 0);
  emit_on_both(e, operation, is_addition ? WASM_I64_ADD : WASM_I64_SUB);
  emit_tee(e, operation->result);
  emit_get(e, operation->left);
  emit(e, should_grow ? WASM_I64_LT_S : WASM_I64_GT_S);
  if (!operation->is_right_known) {
    emit_with_constant(e, operation->right, 0, WASM_I64_LT_S);
    emit(e, WASM_I32_NE);
  }
  panic_if(e, SUPPORT_OVERFLOW, operation->site);
}

// A known positive factor bounds the other one. Otherwise, two factors that fit 32 bits need no closer look.
static void check_product(Emitter *e, const Operation *operation) {
  if (operation->is_right_known && operation->known > 0) {
    int64_t lowest = INT64_MIN / operation->known;
    emit_with_constant(e, operation->left, lowest, WASM_I64_SUB);
    emit_i64(e, (int64_t)((uint64_t)(INT64_MAX / operation->known) - (uint64_t)lowest));
    emit(e, WASM_I64_GT_U);
    panic_if(e, SUPPORT_OVERFLOW, operation->site);
    return;
  }
  emit_with_constant(e, operation->left, INT32_MIN, WASM_I64_SUB);
  emit_with_constant(e, operation->right, INT32_MIN, WASM_I64_SUB);
  emit(e, WASM_I64_OR);
  emit_i64(e, UINT32_MAX);
  emit(e, WASM_I64_GT_U);
  emit_region(e, WASM_IF);
  emit_get(e, operation->left);
  emit_get(e, operation->right);
  emit_get(e, operation->site);
  call_support(e, SUPPORT_MULTIPLY);
  emit(e, WASM_DROP);
  emit(e, WASM_END);
}

static void check_divisor(Emitter *e, const Operation *operation, bool is_quotient) {
  emit_get(e, operation->right);
  emit(e, WASM_I64_EQZ);
  emit_region(e, WASM_IF);
  finish_panic(e, SUPPORT_DIVISION, operation->site, true);
  if (!is_quotient) return;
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

void emit_arithmetic(Emitter *e, const Instruction *instruction) {
  static const WasmOpcode OPCODES[] = {WASM_I64_MUL, WASM_I64_DIV_S, WASM_I64_REM_S, WASM_I64_SHL, WASM_I64_SHR_S};
  const Value *operands = operands_of(e->code, instruction);
  const ValueInfo *right = value_info(e->code, operands[1]);
  Operation operation = {operands[0], operands[1], operands[2], instruction->result, right->kind == VALUE_CONSTANT,
                         right->bits};
  IrOperation kind = instruction->operation;
  if (kind == IR_ADD || kind == IR_SUBTRACT) {
    emit_sum(e, &operation, kind == IR_ADD);
    return;
  }
  if (kind == IR_MULTIPLY) check_product(e, &operation);
  bool is_division = kind == IR_DIVIDE || kind == IR_REMAINDER;
  if (is_division && e->is_soft) emit_region(e, WASM_BLOCK);
  if (is_division) check_divisor(e, &operation, kind == IR_DIVIDE);
  if (kind == IR_SHIFT_LEFT || kind == IR_SHIFT_RIGHT) check_shift(e, &operation);
  emit_on_both(e, &operation, OPCODES[kind - IR_MULTIPLY]);
  emit_set(e, operation.result);
  if (is_division && e->is_soft) emit(e, WASM_END);
}

static void emit_index_and_length(Emitter *e, const Value *operands) {
  emit_get(e, operands[1]);
  emit_get(e, operands[0]);
  emit_length_of_top(e);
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
