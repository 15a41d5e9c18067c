// In `if … { rows[i][j] = … }` any turn may replace the row with a copy, so every turn has to load the rows afresh.
// Such a loop gets a copy before it that leaves a turn to the loop itself on finding a row shared, and so replaces
// none.
#include "ir/batch.h"

enum { LONGEST_COPIED = 80 };

static bool is_fixed_offset(const Batch *batch, Value offset) {
  const Instruction *check = computed_by(batch, offset, IR_INDEX);
  const Instruction *step = computed_by(batch, offset, IR_PRIMITIVE);
  if (check) return is_invariant(batch, operand(batch, check, 1));
  return step ? is_fixed_offset(batch, operand(batch, step, 0)) : is_invariant(batch, offset);
}

static bool is_unsharing(const Batch *batch, const Instruction *instruction) {
  return instruction->operation == IR_UNSHARE_FIELD ||
         (instruction->operation == IR_UNSHARE && instruction->result == operand(batch, instruction, 0));
}

// A turn can only start again if it has changed nothing. Where every turn unshares the row, peeling does better.
static bool is_worth_a_copy(const Batch *batch) {
  uint32_t branches = 0;
  bool has_changed = false;
  bool is_worth = false;
  for (const Instruction *next = batch->loop + 1; next < batch->end; next++) {
    // Two names for one row must agree about its length.
    if (next->operation == IR_SET_LENGTH || next->operation == IR_TAKE) return false;
    if (is_unsharing(batch, next) && has_changed) return false;
    branches += next->operation == IR_IF;
    has_changed |= !is_unsharing(batch, next) && changes_something(batch, next);
    is_worth |= next->operation == IR_UNSHARE_FIELD && branches > 1 &&
                is_fixed_offset(batch, operand(batch, next, next->operand_count - 1));
  }
  return is_worth;
}

static void require_unique(Batch *batch, const Instruction *unsharing) {
  Instruction load = *unsharing;
  load.operation = IR_LOAD;
  if (unsharing->operation == IR_UNSHARE_FIELD) replay_instruction(batch->replay, &load);
  Value cell = replayed_value(batch->replay, unsharing->result);
  ir_jump_if(batch->b, ir_compute(batch->b, IR_IS_SHARED, 0, IR_BYTE, &cell, 1), batch->rest);
}

static bool prefix_copy(Pipeline *pipeline, const IrCode *code, const Instruction *loop, const IrLabel *after) {
  Batch batch = batch_for(pipeline, code, loop);
  if (!after) return batch.end - loop <= LONGEST_COPIED && is_worth_a_copy(&batch);
  batch.rest = ir_block(batch.b);
  replay_instruction(batch.replay, loop);
  for (const Instruction *next = loop + 1; next < batch.end; next++) {
    if (is_unsharing(&batch, next))
      require_unique(&batch, next);
    else
      replay_instruction(batch.replay, next);
  }
  close_turn(batch.replay, *after);
  ir_end(batch.b);
  return true;
}

bool assume_unique_rows(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  return has_operation(code, IR_UNSHARE_FIELD) && prefix_loops(pipeline, function, code, prefix_copy, NULL);
}
