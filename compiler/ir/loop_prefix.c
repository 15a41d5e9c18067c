// Writes code before innermost loops, for the passes that copy a loop's turns: peel.c, batch.c and the like.
#include "ir/passes.h"

enum { LONGEST_FUNCTION = 10000 };

// For this turn, the loop's own label leads to the end of a block, and so on to whatever is written next.
void open_turn(Replay *replay, const Instruction *loop) {
  replay->labels.items[loop->immediate] = ir_block(replay->builder);
}

// A turn that runs off its end leaves the loop.
void close_turn(Replay *replay, IrLabel after) {
  ir_jump(replay->builder, after);
  ir_end(replay->builder);
}

// It has no loop inside. A value that is used after it could not have several definitions.
static bool can_be_copied(const Ranges *ranges, const IrCode *code, const Instruction *loop) {
  Extent extent = ranges->of_label.items[loop->immediate];
  for (const Instruction *next = loop + 1; next < loop + (extent.end - extent.start); next++) {
    if (next->operation == IR_LOOP) return false;
    for (Value result = next->result; result < next->result + next->result_count; result++) {
      if (value_info(code, result)->kind == VALUE_TEMPORARY && ranges->of_value.items[result].end >= extent.end)
        return false;
    }
  }
  return true;
}

bool prefix_loops(Pipeline *pipeline, IrFunction *function, const IrCode *code, LoopPrefix *prefix,
                  Preamble *preamble) {
  if (code->instructions.count > LONGEST_FUNCTION || !has_operation(code, IR_LOOP)) return false;
  find_ranges(&pipeline->ranges, code);
  vector_reset(pipeline->module->arena, &pipeline->replacements, code->values.count);
  Replay *replay = NULL;
  uint32_t done = 0;
  vector_for (loop, &code->instructions) {
    if (loop->operation != IR_LOOP || !can_be_copied(&pipeline->ranges, code, loop) ||
        !prefix(pipeline, code, loop, NULL))
      continue;
    Extent extent = pipeline->ranges.of_label.items[loop->immediate];
    if (!replay) {
      replay = start_rebuilding(pipeline, function, code);
      if (preamble) preamble(pipeline, function);
    }
    replay_range(replay, done, extent.start - 1);
    prefix(pipeline, code, loop, &(IrLabel){ir_block(replay->builder)});
    replay_range(replay, extent.start - 1, extent.end);
    done = extent.end;
    ir_end(replay->builder);
  }
  if (replay) replay_range(replay, done, code->instructions.count);
  return replay != NULL;
}
