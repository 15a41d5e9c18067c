// Loop-invariant motion, by writing out the first turn of an innermost loop before it. Whatever that turn computes from
// values that the loop leaves alone, number.c then finds already known inside the loop. Unlike hoisting, this moves no
// check past an effect, and makes none for a loop that is never entered.
#include "ir/batch.h"

enum { LONGEST_PEELED = 160 };

// An engine may also move arithmetic from before a loop into it, unless something before the loop uses the result.
static bool is_computed_before(const Pipeline *pipeline, const IrCode *code, Value value, Extent loop) {
  uint32_t start = pipeline->ranges.of_value.items[value].start;
  if (start == 0 || start >= loop.start) return false;
  IrOperation operation = code->instructions.items[start - 1].operation;
  return operation == IR_PRIMITIVE || (operation >= IR_MULTIPLY && operation <= IR_SHIFT_RIGHT);
}

static bool is_work(const IrCode *code, const Instruction *instruction) {
  IrOperation operation = instruction->operation;
  if (operation == IR_LOAD) return is_counted(value_info(code, operands_of(code, instruction)[0])->type);
  return !instruction->is_soft && ((operation >= IR_PRIMITIVE && operation <= IR_INDEX) || operation == IR_UNSHARE ||
                                   operation == IR_RESERVE || operation == IR_UNSHARE_FIELD);
}

static bool has_invariant_work(Pipeline *pipeline, const IrCode *code, Extent loop) {
  uint32_t *varies_in = pipeline->replacements.items; // by value: the end of the latest such loop
  const Instruction *first = &code->instructions.items[loop.start];
  const Instruction *end = &code->instructions.items[loop.end - 1];
  for (const Instruction *next = first; next < end; next++) {
    if (next->operation == IR_MOVE && operands_of(code, next)[0] != next->result) varies_in[next->result] = loop.end;
  }
  int32_t gain = 0;
  for (const Instruction *next = first; next < end; next++) {
    bool varies = !is_work(code, next);
    for (uint32_t i = 0; i < next->operand_count; i++) {
      varies |= varies_in[operands_of(code, next)[i]] == loop.end;
      gain += 2 * is_computed_before(pipeline, code, operands_of(code, next)[i], loop);
    }
    // Beside a call, little is to be gained.
    if (is_any_call(next->operation) && !is_tail_call(next->operation) && next[1].operation != IR_UNREACHABLE)
      gain -= 2;
    if (!varies) gain += next->operation == IR_LENGTH || next->operation == IR_PRIMITIVE ? 1 : 2;
    for (Value result = next->result; varies && result < next->result + next->result_count; result++) {
      if (value_info(code, result)->kind == VALUE_TEMPORARY) varies_in[result] = loop.end;
    }
  }
  return gain > 0;
}

static bool prefix_first_turn(Pipeline *pipeline, const IrCode *code, const Instruction *loop, const IrLabel *after) {
  Extent extent = pipeline->ranges.of_label.items[loop->immediate];
  if (!after) return extent.end - extent.start <= LONGEST_PEELED && has_invariant_work(pipeline, code, extent);
  open_turn(&pipeline->replay, loop);
  replay_range(&pipeline->replay, extent.start, extent.end - 1);
  close_turn(&pipeline->replay, *after);
  return true;
}

// In `rows[i][k] += rows[j][k]`, the first turn reads row j and may then replace row i with a copy. As the two may be
// one row, row j is only settled after a second turn.
static bool prefix_second_turn(Pipeline *pipeline, const IrCode *code, const Instruction *loop, const IrLabel *after) {
  Batch batch = batch_for(pipeline, code, loop);
  bool loads_row = false;
  for (const Instruction *next = loop; next < batch.end && batch.end - loop <= LONGEST_PEELED; next++) {
    if (next->operation == IR_UNSHARE_FIELD) return false;
    loads_row = loads_row || (next->operation == IR_LOAD && is_counted(value_info(code, next->result)->type) &&
                              is_invariant(&batch, operand(&batch, next, 0)) &&
                              is_invariant(&batch, operand(&batch, next, next->operand_count - 1)));
  }
  return loads_row && prefix_first_turn(pipeline, code, loop, after);
}

bool peel_loops(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  return prefix_loops(pipeline, function, code, prefix_first_turn, NULL);
}

bool peel_loops_again(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  return has_operation(code, IR_UNSHARE_FIELD) && prefix_loops(pipeline, function, code, prefix_second_turn, NULL);
}
