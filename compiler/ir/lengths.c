// An array that a loop makes longer or shorter has its length kept in a variable, and written to its cell only where
// something else may read it there. A parameter whose length a loop reads has it in a variable too.
#include "ir/passes.h"

typedef struct {
  Replay *replay;
  Value *lengths;     // by array: its variable, if it has one
  uint32_t *is_stale; // by array: its cell may have an older length
} Keeper;

// False if there is none.
static bool choose_arrays(const Keeper *keeper, const IrFunction *function, const IrCode *code) {
  const Instruction *loop = NULL;
  bool has_any = false;
  vector_for (instruction, &code->instructions) {
    if (!loop && instruction->operation == IR_LOOP) loop = instruction;
    if (loop && instruction->operation == IR_END && instruction->immediate == loop->immediate) loop = NULL;
    if (!loop || (instruction->operation != IR_SET_LENGTH && instruction->operation != IR_LENGTH)) continue;
    Value array = operands_of(code, instruction)[0];
    bool changes = instruction->operation == IR_SET_LENGTH && value_info(code, array)->kind == VALUE_VARIABLE;
    if (changes || array <= function->parameters.count) keeper->lengths[array] = has_any = true;
    if (changes) keeper->is_stale[array] = value_info(code, array)->type == IR_CELL;
  }
  return has_any;
}

// An immediate has no cell to write a length to.
static void spare_immediates(const Keeper *keeper, const IrCode *code) {
  vector_for (move, &code->instructions) {
    if (move->operation == IR_MOVE && value_info(code, operands_of(code, move)[0])->type != IR_CELL)
      keeper->is_stale[move->result] = false;
  }
}

static void read_length(const Keeper *keeper, Value written) {
  Builder *b = keeper->replay->builder;
  Value array = replayed_value(keeper->replay, written);
  if (keeper->lengths[written] != NO_VALUE)
    ir_move(b, keeper->lengths[written], ir_compute(b, IR_LENGTH, 0, IR_INT, &array, 1));
}

// An array is only copied if it is shared, and its length was written when it became so.
static bool needs_no_length(const Instruction *instruction, Value subject) {
  IrOperation operation = instruction->operation;
  if (operation == IR_UNSHARE || operation == IR_RESERVE) return instruction->result == subject;
  return (operation >= IR_LOAD && operation <= IR_SET_LENGTH) || operation == IR_UNSHARE_FIELD;
}

static void write_lengths(const Keeper *keeper, const Instruction *user, const Value *built) {
  const Value *written = operands_of(keeper->replay->code, user);
  for (uint32_t i = 0; i < user->operand_count; i++) {
    if (keeper->is_stale[written[i]] && (i > 0 || !needs_no_length(user, written[i])))
      ir_append(keeper->replay->builder, IR_SET_LENGTH, 0, (Value[]){built[i], keeper->lengths[written[i]]}, 2,
                NO_VALUE, 0);
  }
}

static void follow_length(const Keeper *keeper, Instruction instruction) {
  Replay *replay = keeper->replay;
  Value subject = instruction.operand_count > 0 ? operands_of(replay->code, &instruction)[0] : NO_VALUE;
  Value length = keeper->lengths[subject];
  if (instruction.operation == IR_LENGTH && length != NO_VALUE) {
    define_results(replay, &instruction, ir_snapshot(replay->builder, length));
    return;
  }
  Value *operands = replayed_operands(replay, &instruction);
  write_lengths(keeper, &instruction, operands);
  if (instruction.operation == IR_RESERVE && keeper->is_stale[subject]) instruction.immediate |= STALE_LENGTH;
  if (instruction.operation != IR_SET_LENGTH || !keeper->is_stale[subject]) replay_with(replay, &instruction, operands);
  if (instruction.operation == IR_SET_LENGTH && length != NO_VALUE) ir_move(replay->builder, length, operands[1]);
  if (instruction.result_count == 1 && instruction.result != subject) read_length(keeper, instruction.result);
}

bool keep_lengths(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  vector_reset(pipeline->module->arena, &pipeline->next_change, code->values.count);
  vector_reset(pipeline->module->arena, &pipeline->replacements, code->values.count);
  Keeper keeper = {.lengths = pipeline->next_change.items, .is_stale = pipeline->replacements.items};
  if (!choose_arrays(&keeper, function, code)) return false;
  spare_immediates(&keeper, code);
  keeper.replay = start_rebuilding(pipeline, function, code);
  vector_for (length, &pipeline->next_change) {
    if (*length) *length = ir_value(&pipeline->builder, IR_INT, VALUE_VARIABLE, 0);
  }
  for (Value parameter = 1; parameter <= function->parameters.count; parameter++) read_length(&keeper, parameter);
  vector_for (instruction, &code->instructions) follow_length(&keeper, *instruction);
  return true;
}
