// Cells: their fields and their reference counts. The common case of each is inline, and the rest is a kernel's.
#include "std/cell.h"
#include "wasm/emitter.h"

// Alignment is a hint, given as a power of two.
enum { ALIGN_1, ALIGN_2, ALIGN_4, ALIGN_8 };

static void emit_access(Emitter *e, WasmOpcode opcode, uint32_t alignment, uint32_t offset) {
  emit_with(e, opcode, alignment);
  encode_unsigned(&e->out, offset);
}

static void emit_typed_access(Emitter *e, IrType type, bool is_store, uint32_t offset) {
  if (type == IR_BYTE) {
    emit_access(e, is_store ? WASM_I32_STORE8 : WASM_I32_LOAD8_U, ALIGN_1, offset);
  } else if (type == IR_INT) {
    emit_access(e, is_store ? WASM_I64_STORE : WASM_I64_LOAD, ALIGN_8, offset);
  } else if (type == IR_FLOAT) {
    emit_access(e, is_store ? WASM_F64_STORE : WASM_F64_LOAD, ALIGN_8, offset);
  } else {
    emit_access(e, is_store ? WASM_I32_STORE : WASM_I32_LOAD, ALIGN_4, offset);
  }
}

static void emit_word_of(Emitter *e, Value cell, uint32_t offset) {
  emit_get(e, cell);
  emit_access(e, WASM_I32_LOAD, ALIGN_4, offset);
}

// Pushes the address from the first `count` operands, and gives what is left to add to it.
static uint32_t emit_address(Emitter *e, const Instruction *instruction, uint32_t count,
                             void (*get)(Emitter *, Value)) {
  const Value *operands = operands_of(e->code, instruction);
  const ValueInfo *offset = value_info(e->code, count > 1 ? operands[1] : NO_VALUE);
  if (offset->kind != VALUE_CONSTANT) get(e, operands[1]);
  get(e, operands[0]);
  if (offset->kind == VALUE_CONSTANT) return instruction->immediate + (uint32_t)offset->bits;
  emit(e, WASM_I32_ADD);
  return instruction->immediate;
}

void emit_length_of_top(Emitter *e) { emit_access(e, WASM_I64_LOAD32_U, ALIGN_4, CELL_LENGTH_OFFSET); }

void emit_set_length(Emitter *e) { emit_access(e, WASM_I64_STORE32, ALIGN_4, CELL_LENGTH_OFFSET); }

static void emit_is_immediate(Emitter *e, Value cell) {
  emit_get(e, cell);
  emit_i32(e, CELL_IMMEDIATE_BIT);
  emit(e, WASM_I32_AND);
}

// An immediate is a small number, so reading through it is harmless, and no branch is needed.
void emit_tag(Emitter *e, Value cell) {
  bool may_be_immediate = type_of(e, cell) == IR_MAYBE_CELL;
  if (may_be_immediate) {
    emit_get(e, cell);
    emit_i32(e, 1);
    emit(e, WASM_I32_SHR_U);
  }
  emit_get(e, cell);
  emit_access(e, WASM_I32_LOAD16_U, ALIGN_1, CELL_TAG_OFFSET);
  if (!may_be_immediate) return;
  emit_is_immediate(e, cell);
  emit(e, WASM_SELECT);
}

void emit_load(Emitter *e, const Instruction *instruction) {
  uint32_t offset = emit_address(e, instruction, instruction->operand_count, emit_only_get);
  emit_typed_access(e, type_of(e, instruction->result), false, offset);
}

void emit_store(Emitter *e, const Instruction *instruction) {
  Value value = operands_of(e->code, instruction)[instruction->operand_count - 1];
  uint32_t offset = emit_address(e, instruction, instruction->operand_count - 1, emit_only_get);
  emit_only_get(e, value);
  emit_typed_access(e, type_of(e, value), true, offset);
}

static void emit_free_list(Emitter *e, uint32_t size) {
  emit(e, WASM_I32_CONST);
  relocate(e, RELOCATION_ADDRESS, link_kernel("free_lists"));
  vector_last(&e->relocations).addend = (int32_t)size;
}

static void emit_first_free_cell(Emitter *e, uint32_t size) {
  emit_free_list(e, size);
  emit_access(e, WASM_I32_LOAD, ALIGN_4, 0);
}

static void call_for_cell(Emitter *e, Value cell, uint32_t size, uint32_t header) {
  emit_i32(e, (int32_t)size);
  emit_i32(e, (int32_t)header);
  call_support(e, SUPPORT_NEW);
  emit_set(e, cell);
}

// Opens an `if`, whose first arm takes what is on the operand stack as the cell, unless it is 0.
static void emit_first_choice(Emitter *e, Value cell, uint32_t header, uint32_t size_of_list) {
  emit_tee(e, cell);
  emit_region(e, WASM_IF);
  // A free cell's link is where its count will be.
  if (size_of_list > 0) {
    emit_free_list(e, size_of_list);
    emit_word_of(e, cell, CELL_COUNT_OFFSET);
    emit_typed_access(e, IR_WORD, true, 0);
  }
  emit_get(e, cell);
  emit_i64(e, (int64_t)((uint64_t)header << 32 | 1));
  emit_typed_access(e, IR_INT, true, CELL_COUNT_OFFSET);
  emit(e, WASM_ELSE);
}

void emit_new(Emitter *e, const Instruction *instruction) {
  const Value *operands = operands_of(e->code, instruction);
  uint32_t size = instruction->immediate;
  uint32_t header = (uint32_t)value_info(e->code, operands[0])->bits;
  bool has_spare = instruction->operand_count > 1;
  bool tries_list = !has_spare && is_busy(e) && size <= LARGEST_SMALL_CELL;
  if (has_spare) emit_get(e, operands[1]);
  if (tries_list) emit_first_free_cell(e, size);
  if (has_spare || tries_list) emit_first_choice(e, instruction->result, header, tries_list ? size : 0);
  call_for_cell(e, instruction->result, size, header);
  if (has_spare || tries_list) emit(e, WASM_END);
}

void emit_free(Emitter *e, const Instruction *instruction) {
  Value cell = operands_of(e->code, instruction)[0];
  emit_get(e, cell);
  if (instruction->immediate > LARGEST_SMALL_CELL) {
    call_support(e, SUPPORT_FREE);
    return;
  }
  emit_first_free_cell(e, instruction->immediate);
  emit_typed_access(e, IR_WORD, true, CELL_COUNT_OFFSET);
  emit_free_list(e, instruction->immediate);
  emit_get(e, cell);
  emit_typed_access(e, IR_WORD, true, 0);
}

// The cell is on the operand stack.
void emit_is_shared(Emitter *e) {
  emit_access(e, WASM_I32_LOAD, ALIGN_4, CELL_COUNT_OFFSET);
  emit_i32(e, 1);
  emit(e, WASM_I32_NE);
}

static void emit_is_full(Emitter *e, Value sequence, Value length) {
  emit_get(e, length);
  emit(e, WASM_I32_WRAP_I64);
  emit_word_of(e, sequence, CELL_CAPACITY_OFFSET);
  emit(e, WASM_I32_EQ);
}

// Two branches are quicker than one on both conditions, which an engine would work out as numbers.
static void open_if_shared_or_full(Emitter *e, Value sequence, Value length) {
  emit_region(e, WASM_BLOCK);
  emit_region(e, WASM_BLOCK);
  emit_get(e, sequence);
  emit_is_shared(e);
  emit_with(e, WASM_BR_IF, 0);
  emit_is_full(e, sequence, length);
  emit(e, WASM_I32_EQZ);
  emit_with(e, WASM_BR_IF, 1);
  emit(e, WASM_END);
}

void emit_unshare(Emitter *e, const Instruction *instruction) {
  bool needs_room = instruction->operation == IR_RESERVE;
  const Value *operands = operands_of(e->code, instruction);
  Value result = instruction->result;
  if (result != operands[0]) {
    emit_only_get(e, operands[0]);
    emit_set(e, result);
  }
  if (!needs_room) {
    emit_get(e, result);
    emit_is_shared(e);
    emit_region(e, WASM_IF);
  } else if (instruction->immediate & KNOWN) {
    emit_is_full(e, result, operands[1]);
    emit_region(e, WASM_IF);
  } else {
    open_if_shared_or_full(e, result, operands[1]);
  }
  if (instruction->immediate & STALE_LENGTH) {
    emit_get(e, result);
    emit_get(e, operands[1]);
    emit_set_length(e);
  }
  emit_get(e, result);
  if (needs_room) emit_i32(e, 1);
  call_support(e, needs_room ? SUPPORT_RESERVE : SUPPORT_COPY);
  emit_set(e, result);
  emit(e, WASM_END);
}

void emit_unshare_field(Emitter *e, const Instruction *instruction) {
  uint32_t offset = emit_address(e, instruction, instruction->operand_count, emit_get);
  emit_typed_access(e, IR_CELL, false, offset);
  emit_tee(e, instruction->result);
  emit_is_shared(e);
  emit_region(e, WASM_IF);
  emit_address(e, instruction, instruction->operand_count, emit_get);
  emit_get(e, instruction->result);
  call_support(e, SUPPORT_COPY);
  emit_tee(e, instruction->result);
  emit_typed_access(e, IR_CELL, true, offset);
  emit(e, WASM_END);
}

static void add_to_count(Emitter *e, Value cell, int32_t change) {
  emit_get(e, cell);
  emit_word_of(e, cell, CELL_COUNT_OFFSET);
  emit_i32(e, change);
  emit(e, WASM_I32_ADD);
  emit_access(e, WASM_I32_STORE, ALIGN_4, CELL_COUNT_OFFSET);
}

// True if it opened a region, which the caller must end.
static bool skip_immediate(Emitter *e, Value cell) {
  if (type_of(e, cell) != IR_MAYBE_CELL) return false;
  emit_is_immediate(e, cell);
  emit(e, WASM_I32_EQZ);
  emit_region(e, WASM_IF);
  return true;
}

void emit_dup(Emitter *e, Value cell) {
  bool is_guarded = skip_immediate(e, cell);
  add_to_count(e, cell, 1);
  if (is_guarded) emit(e, WASM_END);
}

void emit_drop(Emitter *e, Value cell, bool is_shared) {
  if (is_shared) {
    add_to_count(e, cell, -1);
    return;
  }
  if (!is_busy(e)) {
    emit_only_get(e, cell);
    call_support(e, SUPPORT_DROP);
    return;
  }
  bool is_guarded = skip_immediate(e, cell);
  emit_get(e, cell);
  emit_is_shared(e);
  emit_region(e, WASM_IF);
  add_to_count(e, cell, -1);
  emit(e, WASM_ELSE);
  emit_get(e, cell);
  call_support(e, SUPPORT_RELEASE);
  emit(e, WASM_END);
  if (is_guarded) emit(e, WASM_END);
}
