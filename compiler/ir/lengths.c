// An array that a loop makes longer or shorter has its length kept in a variable too. Reading it back from memory
// would make each turn wait for the store of the turn before. So has a parameter whose length a loop reads.
#include "ir/passes.h"

// False if there is none.
static bool choose_arrays(const IrFunction *function, const IrCode *code, uint32_t *is_chosen) {
  const Instruction *loop = NULL;
  bool has_any = false;
  vector_for (instruction, &code->instructions) {
    if (!loop && instruction->operation == IR_LOOP) loop = instruction;
    if (loop && instruction->operation == IR_END && instruction->immediate == loop->immediate) loop = NULL;
    if (!loop || (instruction->operation != IR_SET_LENGTH && instruction->operation != IR_LENGTH)) continue;
    Value array = operands_of(code, instruction)[0];
    bool changes = instruction->operation == IR_SET_LENGTH && value_info(code, array)->kind == VALUE_VARIABLE;
    if (changes || array <= function->parameters.count) is_chosen[array] = has_any = true;
  }
  return has_any;
}

static void read_length(Replay *replay, const Value *lengths, Value written) {
  Value array = replayed_value(replay, written);
  if (lengths[written] != NO_VALUE)
    ir_move(replay->builder, lengths[written], ir_compute(replay->builder, IR_LENGTH, 0, IR_INT, &array, 1));
}

static void follow_length(Replay *replay, const Instruction *instruction, const Value *lengths) {
  Builder *b = replay->builder;
  Value subject = instruction->operand_count > 0 ? operands_of(replay->code, instruction)[0] : NO_VALUE;
  if (instruction->operation == IR_LENGTH && lengths[subject] != NO_VALUE) {
    define_results(replay, instruction, ir_snapshot(b, lengths[subject]));
    return;
  }
  Value *operands = replayed_operands(replay, instruction);
  replay_with(replay, instruction, operands);
  if (instruction->operation == IR_SET_LENGTH && lengths[subject] != NO_VALUE)
    ir_move(b, lengths[subject], operands[1]);
  if (instruction->result_count == 1 && instruction->result != subject)
    read_length(replay, lengths, instruction->result);
}

bool keep_lengths(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  Indices *lengths = &pipeline->next_change;
  vector_reset(pipeline->module->arena, lengths, code->values.count);
  if (!choose_arrays(function, code, lengths->items)) return false;
  Replay *replay = start_rebuilding(pipeline, function, code);
  vector_for (length, lengths) {
    if (*length) *length = ir_value(replay->builder, IR_INT, VALUE_VARIABLE, 0);
  }
  for (Value parameter = 1; parameter <= function->parameters.count; parameter++)
    read_length(replay, lengths->items, parameter);
  vector_for (instruction, &code->instructions) follow_length(replay, instruction, lengths->items);
  return true;
}
