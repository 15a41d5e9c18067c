// Loop-invariant motion, by writing out the first turn of an innermost loop before it. Whatever that turn computes from
// values that the loop leaves alone, number.c then finds already known inside the loop. Unlike hoisting, this moves no
// check past an effect, and makes none for a loop that is never entered.
#include "ir/passes.h"

enum { LONGEST_PEELED = 160 };

// `variation` is by value: the end of the latest loop in which it varies.
static bool has_invariant_work(const IrCode *code, Extent loop, uint32_t *variation) {
  const Instruction *first = &code->instructions.items[loop.start];
  const Instruction *end = &code->instructions.items[loop.end - 1];
  for (const Instruction *next = first; next < end; next++) {
    if (next->operation == IR_LOOP) return false;
    if (next->operation == IR_MOVE && operands_of(code, next)[0] != next->result) variation[next->result] = loop.end;
  }
  uint32_t gain = 0;
  for (const Instruction *next = first; next < end; next++) {
    IrOperation operation = next->operation;
    bool is_work = (operation >= IR_ADD && operation <= IR_LOAD) || operation == IR_UNSHARE || operation == IR_RESERVE ||
                   operation == IR_UNSHARE_FIELD;
    bool varies = (!is_work && operation != IR_PRIMITIVE) || next->is_soft;
    for (uint32_t i = 0; i < next->operand_count; i++) varies |= variation[operands_of(code, next)[i]] == loop.end;
    if (operation == IR_LOAD) varies |= !is_counted(value_info(code, operands_of(code, next)[0])->type);
    if (is_work && !varies) gain += operation == IR_LENGTH ? 1 : 2;
    for (uint32_t i = 0; varies && operation != IR_MOVE && i < next->result_count; i++) {
      if (value_info(code, next->result + i)->kind == VALUE_TEMPORARY) variation[next->result + i] = loop.end;
    }
  }
  return gain >= 2;
}

// The loop's own label leads, for this turn, to the end of a block just before the loop.
static void write_first_turn(Replay *replay, const Instruction *loop, Extent extent, IrLabel after) {
  replay->labels.items[loop->immediate] = ir_block(replay->builder);
  for (uint32_t i = 1; i < extent.end - extent.start; i++) replay_instruction(replay, loop + i);
  ir_jump(replay->builder, after);
  ir_end(replay->builder);
}

bool peel_loops(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  if (!has_operation(code, IR_LOOP)) return false;
  find_ranges(&pipeline->ranges, code);
  vector_reset(pipeline->module->arena, &pipeline->replacements, code->values.count);
  Replay *replay = NULL;
  uint32_t done = 0;
  vector_for (loop, &code->instructions) {
    if (loop->operation != IR_LOOP) continue;
    Extent extent = pipeline->ranges.of_label.items[loop->immediate];
    if (extent.end - extent.start > LONGEST_PEELED || !has_invariant_work(code, extent, pipeline->replacements.items))
      continue;
    if (!replay) replay = start_rebuilding(pipeline, function, code);
    while (done + 1 < extent.start) replay_instruction(replay, &code->instructions.items[done++]);
    write_first_turn(replay, loop, extent, ir_block(replay->builder));
    while (done < extent.end) replay_instruction(replay, &code->instructions.items[done++]);
    ir_end(replay->builder);
  }
  while (replay && done < code->instructions.count) replay_instruction(replay, &code->instructions.items[done++]);
  return replay != NULL;
}
