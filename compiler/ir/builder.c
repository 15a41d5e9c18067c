// Appends instructions to a function, and keeps track of whether control can reach them.
#include "ir/passes.h"

void ir_start(Builder *b, const IrFunction *function) {
  IrCode *code = &b->code;
  code->instructions.count = code->operands.count = code->values.count = code->label_count = 0;
  b->regions.count = b->region_of_label.count = 0;
  b->is_reachable = true;
  b->is_soft = false;
  b->loop_depth = b->origin = 0;
  vector_reserve(b->arena, &code->operands, 1);
  ir_constant(b, IR_WORD, 0);
  vector_for (parameter, &function->parameters) ir_value(b, parameter->type, VALUE_TEMPORARY, 0);
}

Value ir_values(Builder *b, ValueKind kind, const uint8_t *types, uint32_t count) {
  Value first = b->code.values.count;
  for (uint32_t i = 0; i < count; i++) ir_value(b, types[i], kind, 0);
  return first;
}

void ir_append(Builder *b, IrOperation operation, uint32_t immediate, const Value *operands, uint32_t count,
               Value result, uint32_t result_count) {
  if (!b->is_reachable) return;
  IrCode *code = &b->code;
  vector_push(b->arena, &code->instructions,
              (Instruction){(uint8_t)operation, result_count, b->is_soft, result, code->operands.count, count,
                            immediate, b->origin});
  vector_reserve(b->arena, &code->operands, count);
  for (uint32_t i = 0; i < count; i++) code->operands.items[code->operands.count + i] = operands[i];
  code->operands.count += count;
  b->is_reachable = !never_continues(operation);
}

void ir_append_on(Builder *b, IrOperation operation, uint32_t immediate, Value cell) {
  ir_append(b, operation, immediate, &cell, 1, NO_VALUE, 0);
}

void ir_store(Builder *b, Value address, uint32_t offset, Value value) {
  ir_append(b, IR_STORE, offset, (Value[]){address, value}, 2, NO_VALUE, 0);
}

void ir_return(Builder *b, const Value *results, uint32_t count) {
  ir_append(b, IR_RETURN, 0, results, count, NO_VALUE, 0);
}

Value ir_compute(Builder *b, IrOperation operation, uint32_t immediate, IrType type, const Value *operands,
                 uint32_t count) {
  Value result = operation == IR_LOAD && type == IR_WORD ? known_control(b, operands[0], immediate) : NO_VALUE;
  if (result == NO_VALUE && (operation == IR_LOAD || operation == IR_LENGTH))
    result = known_data(b, operation, immediate, type, operands, count);
  if (result != NO_VALUE) return result;
  result = ir_value(b, type, VALUE_TEMPORARY, 0);
  ir_append(b, operation, immediate, operands, count, result, 1);
  return result;
}

Value ir_unshare(Builder *b, Value cell) { return ir_compute(b, IR_UNSHARE, 0, IR_CELL, &cell, 1); }

void ir_move(Builder *b, Value variable, Value value) {
  if (variable != value) ir_append(b, IR_MOVE, 0, &value, 1, variable, 1);
}

Value ir_variable(Builder *b, IrType type, Value start) {
  Value variable = ir_value(b, type, VALUE_VARIABLE, 0);
  ir_move(b, variable, start);
  return variable;
}

Value ir_snapshot(Builder *b, Value value) {
  if (value_info(&b->code, value)->kind != VALUE_VARIABLE) return value;
  return ir_compute(b, IR_MOVE, 0, ir_type(b, value), &value, 1);
}

void ir_keep(Builder *b, Value value) {
  if (is_counted(ir_type(b, value)) && !is_static(&b->code, value)) ir_append_on(b, IR_KEEP, 0, value);
}

Value ir_call(Builder *b, IrOperation operation, uint32_t callee, const Value *operands, uint32_t count,
              const uint8_t *results, uint32_t result_count) {
  if (!is_direct_call(operation) && value_info(&b->code, operands[count - 1])->kind == VALUE_FUNCTION) {
    callee = (uint32_t)value_info(&b->code, operands[--count])->bits;
    operation = is_tail_call(operation) ? IR_TAIL_CALL : IR_CALL;
  }
  if (operation == IR_CALL && fold_print(b, b->module->functions.items[callee], operands)) return NO_VALUE;
  if (is_tail_call(operation)) result_count = 0;
  Value first = ir_values(b, VALUE_TEMPORARY, results, result_count);
  ir_append(b, operation, callee, operands, count, first, result_count);
  return first;
}

Value ir_call_directly(Builder *b, IrOperation operation, const IrFunction *callee, const Value *arguments) {
  return ir_call(b, operation, callee->index, arguments, callee->parameters.count, callee->results.items,
                 callee->results.count);
}

int64_t ir_constant_arm(const Builder *b, IrOperation operation, const Value *operands, uint32_t count) {
  if (count == 0 || value_info(&b->code, operands[0])->kind != VALUE_CONSTANT) return -1;
  int64_t selector = value_info(&b->code, operands[0])->bits;
  if (operation == IR_IF) return selector == 0;
  uint32_t arm = 0;
  while (arm + 1 < count && value_info(&b->code, operands[arm + 1])->bits != selector) arm++;
  return arm;
}

IrLabel ir_open(Builder *b, IrOperation operation, const Value *operands, uint32_t count) {
  Region region = {
      b->code.label_count++, operation, b->is_reachable, false, ir_constant_arm(b, operation, operands, count), 0};
  bool is_decided = region.only_arm >= 0;
  ir_append(b, is_decided ? IR_BLOCK : operation, region.label, operands, is_decided ? 0 : count, NO_VALUE, 0);
  b->is_reachable &= region.only_arm <= 0;
  vector_push(b->arena, &b->region_of_label, b->regions.count);
  vector_push(b->arena, &b->regions, region);
  b->loop_depth += operation == IR_LOOP;
  return region.label;
}

void ir_if_compared(Builder *b, Comparison comparison, Value left, Value right) {
  ir_if(b, ir_compare(b, comparison, left, right));
}

void ir_if_word(Builder *b, Value value, uint32_t word) {
  ir_if_compared(b, IS_EQUAL, value, ir_constant(b, IR_WORD, (int32_t)word));
}

// A branch whose arms only jump to its own end could otherwise be taken for a jump out of it, and lose its label.
static void remove_jump_to_end(Builder *b, const Region *region) {
  if (region->operation == IR_LOOP || !region->is_emitted) return;
  const Instruction *last = &vector_last(&b->code.instructions);
  if (last->operation == IR_JUMP && last->immediate == region->label) b->code.instructions.count--;
}

// Marks the end of an arm, whether or not control reaches it.
static void close_arm(Builder *b, Region *region, IrOperation marker) {
  remove_jump_to_end(b, region);
  region->is_end_reached |= b->is_reachable;
  b->is_reachable = region->is_emitted;
  if (marker == IR_END || region->only_arm < 0) ir_append(b, marker, region->label, NULL, 0, NO_VALUE, 0);
}

void ir_else(Builder *b) {
  Region *region = &vector_last(&b->regions);
  close_arm(b, region, IR_ELSE);
  region->arm++;
  b->is_reachable &= region->only_arm < 0 || region->only_arm == region->arm;
}

void ir_end(Builder *b) {
  if (vector_last(&b->regions).operation == IR_IF && vector_last(&b->regions).arm == 0) ir_else(b);
  Region region = vector_pop(&b->regions);
  b->loop_depth -= region.operation == IR_LOOP;
  close_arm(b, &region, IR_END);
  if (!region.is_end_reached) ir_unreachable(b);
}

void ir_end_outermost(Builder *b) {
  if (vector_last(&b->regions).is_end_reached || b->is_reachable) {
    ir_end(b);
    return;
  }
  b->regions.count--;
  memmove(b->code.instructions.items, b->code.instructions.items + 1,
          --b->code.instructions.count * sizeof(Instruction));
}

void ir_jump(Builder *b, IrLabel label) {
  Region *target = &b->regions.items[b->region_of_label.items[label]];
  target->is_end_reached |= b->is_reachable && target->operation != IR_LOOP;
  ir_append(b, IR_JUMP, label, NULL, 0, NO_VALUE, 0);
}

void ir_repeat(Builder *b, IrLabel loop) {
  ir_jump(b, loop);
  ir_end(b);
  ir_end(b);
}

void ir_jump_if(Builder *b, Value condition, IrLabel label) {
  const ValueInfo *known = value_info(&b->code, condition);
  if (known->kind == VALUE_CONSTANT) {
    if (known->bits) ir_jump(b, label);
    return;
  }
  ir_if(b, condition);
  ir_jump(b, label);
  ir_end(b);
}

void ir_keep_least(Builder *b, Value variable, Value value) {
  ir_if_compared(b, IS_LESS, value, variable);
  ir_move(b, variable, value);
  ir_end(b);
}
