// The dispatch over instructions, with control and calls. The IR's regions are WebAssembly's, so this is one pass.
#include "wasm/emitter.h"

static void open_region(Emitter *e, WasmOpcode opcode, uint32_t label) {
  emit_region(e, opcode);
  e->label_depths.items[label] = ++e->depth;
}

static void close_region(Emitter *e) {
  emit(e, WASM_END);
  e->depth--;
}

static void emit_branch(Emitter *e, WasmOpcode opcode, uint32_t label) {
  emit_with(e, opcode, e->depth - e->label_depths.items[label]);
}

static const Instruction *opening_of(const Emitter *e, const Instruction *marker) {
  return region_opening(e->code, e->ranges.of_label.items, marker->immediate);
}

// An `if` with a jump in one arm and nothing in the other is one instruction. Gives how many of the IR's it covers.
static uint32_t emit_if(Emitter *e, const Instruction *instruction) {
  enum { JUST_A_JUMP = 4 };
  const Extent *extent = &e->ranges.of_label.items[instruction->immediate];
  const Instruction *jump = instruction + (instruction[1].operation == IR_ELSE ? 2 : 1);
  emit_only_get(e, operands_of(e->code, instruction)[0]);
  if (extent->end - extent->start + 1 != JUST_A_JUMP || jump->operation != IR_JUMP) {
    open_region(e, WASM_IF, instruction->immediate);
    return 1;
  }
  if (jump != instruction + 1) emit(e, WASM_I32_EQZ);
  emit_branch(e, WASM_BR_IF, jump->immediate);
  return JUST_A_JUMP;
}

// A block for each arm, inside one for the whole. The cases are in order, and close together.
static void emit_switch(Emitter *e, const Instruction *instruction) {
  const Value *operands = operands_of(e->code, instruction);
  uint32_t cases = instruction->operand_count - 1;
  int64_t first = value_info(e->code, operands[1])->bits;
  uint32_t size = (uint32_t)(value_info(e->code, operands[cases])->bits - first) + 1;
  open_region(e, WASM_BLOCK, instruction->immediate);
  for (uint32_t arm = 0; arm <= cases; arm++) emit_region(e, WASM_BLOCK);
  e->depth += cases + 1;
  if (type_of(e, operands[0]) == IR_INT) {
    emit_get(e, operands[0]);
    emit_i64(e, first);
    emit(e, WASM_I64_SUB);
    emit_i64(e, size);
    emit(e, WASM_I64_GE_U);
    emit_with(e, WASM_BR_IF, cases);
  }
  emit_get(e, operands[0]);
  if (type_of(e, operands[0]) == IR_INT) emit(e, WASM_I32_WRAP_I64);
  if (first != 0) {
    emit_i32(e, (int32_t)first);
    emit(e, WASM_I32_SUB);
  }
  emit_with(e, WASM_BR_TABLE, size);
  for (uint32_t entry = 0, arm = 0; entry < size; entry++) {
    encode_unsigned(&e->out, value_info(e->code, operands[arm + 1])->bits - first == entry ? arm++ : cases);
  }
  encode_unsigned(&e->out, cases);
  close_region(e);
}

static void emit_else(Emitter *e, const Instruction *instruction) {
  if (opening_of(e, instruction)->operation == IR_SWITCH) {
    if (!never_continues(instruction[-1].operation)) emit_branch(e, WASM_BR, instruction->immediate);
    close_region(e);
  } else if (instruction[1].operation != IR_END) {
    emit(e, WASM_ELSE);
  }
}

static void emit_operands(Emitter *e, const Instruction *instruction) {
  for (uint32_t i = 0; i < instruction->operand_count; i++) emit_only_get(e, operands_of(e->code, instruction)[i]);
}

static LinkSymbol signature_of_call(Emitter *e, const Instruction *call) {
  e->parameter_types.count = e->result_types.count = 0;
  for (uint32_t i = 0; i + 1 < call->operand_count; i++)
    buffer_byte(&e->parameter_types, wasm_type(type_of(e, operands_of(e->code, call)[i])));
  for (uint32_t i = 0; i < call->result_count; i++) add_result_type(e, type_of(e, call->result + i));
  if (is_tail_call(call->operation)) {
    vector_for (result, &e->function->results) add_result_type(e, *result);
  }
  return link_signature(e->linker, buffer_text(&e->parameter_types), buffer_text(&e->result_types));
}

static void emit_call(Emitter *e, const Instruction *call) {
  static const WasmOpcode OPCODES[] = {WASM_CALL, WASM_RETURN_CALL, WASM_CALL_INDIRECT, WASM_RETURN_CALL_INDIRECT};
  bool is_direct = is_direct_call(call->operation);
  emit_operands(e, call);
  emit(e, OPCODES[call->operation - IR_CALL]);
  relocate(e, RELOCATION_INDEX, is_direct ? function_symbol(e, call->immediate) : signature_of_call(e, call));
  if (!is_direct) buffer_byte(&e->out, 0);
  for (uint32_t i = call->result_count; i-- > 0;) {
    if (is_widened_result(type_of(e, call->result + i), i)) emit(e, WASM_I32_WRAP_I64);
    emit_set(e, call->result + i);
  }
}

static void emit_primitive(Emitter *e, const Instruction *instruction) {
  enum { WASM_I64_ADD_EXACT = WASM_I64_ADD, WASM_I64_SUB_EXACT = WASM_I64_SUB, WASM_I64_MUL_EXACT = WASM_I64_MUL };
#define OPCODE_OF(name, ...) WASM_##name,
  static const uint8_t OPCODES[] = {PRIMITIVES(OPCODE_OF)};
  emit_operands(e, instruction);
  emit(e, OPCODES[instruction->immediate]);
}

static void emit_return(Emitter *e, const Instruction *instruction) {
  const Value *results = operands_of(e->code, instruction);
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    emit_only_get(e, results[i]);
    if (is_widened_result(type_of(e, results[i]), i)) emit(e, WASM_I64_EXTEND_I32_U);
  }
  if (instruction != &vector_last(&e->code->instructions)) emit(e, WASM_RETURN);
}

// An instruction with one result leaves it on the operand stack and breaks; the others return. Gives how many
// instructions it covered.
static uint32_t emit_instruction(Emitter *e, const Instruction *instruction) {
  const Value *operands = operands_of(e->code, instruction);
  e->is_soft = instruction->is_soft;
  switch ((IrOperation)instruction->operation) {
  case IR_BLOCK: open_region(e, WASM_BLOCK, instruction->immediate); return 1;
  case IR_LOOP:
    open_region(e, WASM_LOOP, instruction->immediate);
    e->loop_depth++;
    return 1;
  case IR_IF: return emit_if(e, instruction);
  case IR_SWITCH: emit_switch(e, instruction); return 1;
  case IR_ELSE: emit_else(e, instruction); return 1;
  case IR_END:
    close_region(e);
    e->loop_depth -= opening_of(e, instruction)->operation == IR_LOOP;
    return 1;
  case IR_JUMP: emit_branch(e, WASM_BR, instruction->immediate); return 1;
  case IR_RETURN: emit_return(e, instruction); return 1;
  case IR_UNREACHABLE: emit(e, WASM_UNREACHABLE); return 1;
  case IR_CALL:
  case IR_TAIL_CALL:
  case IR_CALL_SLOT:
  case IR_TAIL_CALL_SLOT: emit_call(e, instruction); return 1;
  case IR_ADD:
  case IR_SUBTRACT:
  case IR_MULTIPLY:
  case IR_DIVIDE:
  case IR_REMAINDER:
  case IR_SHIFT_LEFT:
  case IR_SHIFT_RIGHT: emit_arithmetic(e, instruction); return 1;
  case IR_STORE: emit_store(e, instruction); return 1;
  case IR_SET_LENGTH:
    emit_operands(e, instruction);
    emit_set_length(e);
    return 1;
  case IR_NEW: emit_new(e, instruction); return 1;
  case IR_FREE: emit_free(e, instruction); return 1;
  case IR_UNSHARE:
  case IR_RESERVE: emit_unshare(e, instruction); return 1;
  case IR_UNSHARE_FIELD: emit_unshare_field(e, instruction); return 1;
  case IR_SUSPEND:
  case IR_KEEP: return 1;
  case IR_DUP: emit_dup(e, operands[0]); return 1;
  case IR_DROP: emit_drop(e, operands[0], instruction->immediate == KNOWN); return 1;
  case IR_MOVE: emit_operands(e, instruction); break;
  case IR_SELECT:
    emit_operands(e, instruction);
    emit(e, WASM_SELECT);
    break;
  case IR_PRIMITIVE:
    if (divides(instruction->immediate) && !is_static(e->code, operands[1])) {
      emit_unchecked_division(e, instruction);
      return 1;
    }
    emit_primitive(e, instruction);
    break;
  case IR_LENGTH:
    emit_operands(e, instruction);
    emit_length_of_top(e);
    break;
  case IR_IS_SHARED:
    emit_operands(e, instruction);
    emit_is_shared(e);
    break;
  case IR_TAG: emit_tag(e, operands[0]); break;
  case IR_INDEX: emit_index(e, instruction); break;
  case IR_LOAD:
  case IR_TAKE: emit_load(e, instruction); break;
  }
  emit_set(e, instruction->result);
  return 1;
}

static void mark_code(Emitter *e, uint32_t origin) {
  if (e->module->source_map)
    vector_push(e->arena, &e->relocations, (Relocation){e->out.count, RELOCATION_MARK, 0, (int32_t)origin});
}

void emit_code(Emitter *e) {
  start_locals(e);
  vector_reset(e->arena, &e->label_depths, e->code->label_count);
  for (uint32_t position = 0; position < e->code->instructions.count;) {
    mark_code(e, e->code->instructions.items[position].origin);
    uint32_t covered = emit_instruction(e, &e->code->instructions.items[position]);
    while (covered-- > 0) free_locals_after(e, ++position);
  }
  mark_code(e, 0);
  emit(e, WASM_END);
}
