// A loop that takes a few turns, and always as many, is written out in full. Its counter is then a constant in each
// turn, or its start plus one, and so is whatever the turn looks up in a literal array.
#include "ir/batch.h"

enum { MOST_TURNS = 16, LONGEST_FLATTENED = 640 };

// What the counter is given just before the loop, or NO_VALUE.
static Value start_of_counter(const Batch *batch) {
  const Instruction *move = batch->loop;
  while (move > batch->code->instructions.items && move[-1].operation == IR_BLOCK) move--;
  bool is_found =
      move > batch->code->instructions.items && move[-1].operation == IR_MOVE && move[-1].result == batch->step->result;
  return is_found ? operand(batch, move - 1, 0) : NO_VALUE;
}

// Nothing but the counter is assigned between it and the loop.
static bool is_just_before(const Batch *batch, const Instruction *instruction) {
  do instruction++;
  while (instruction->operation == IR_BLOCK ||
         (instruction->operation == IR_MOVE && instruction->result == batch->step->result));
  return instruction == batch->loop;
}

// How far the end is from the start, or -1.
static int64_t distance_to_end(const Batch *batch) {
  Value start = start_of_counter(batch);
  Value end = operand(batch, batch->test, 1);
  const ValueInfo *from = value_info(batch->code, start);
  const ValueInfo *to = value_info(batch->code, end);
  int64_t distance = -1;
  if (start == NO_VALUE || start == batch->step->result) return -1;
  if (from->kind == VALUE_CONSTANT && to->kind == VALUE_CONSTANT)
    return __builtin_sub_overflow(to->bits, from->bits, &distance) ? -1 : distance;
  if (to->kind != VALUE_TEMPORARY || batch->ranges[end].start == 0) return -1;
  const Instruction *sum = &batch->code->instructions.items[batch->ranges[end].start - 1];
  if (!is_exact_sum(sum) || sum->is_soft || operand(batch, sum, 0) != start ||
      (from->kind == VALUE_VARIABLE && !is_just_before(batch, sum)))
    return -1;
  const ValueInfo *amount = value_info(batch->code, operand(batch, sum, 1));
  return amount->kind == VALUE_CONSTANT ? amount->bits : -1;
}

// Otherwise the counter would not tell the turn.
static bool steps_on_each_turn(const Batch *batch) {
  for (const Instruction *jump = batch->loop; jump < batch->end; jump++) {
    if (jump->operation == IR_JUMP && jump->immediate == batch->loop->immediate && jump != batch->step + 1)
      return false;
  }
  return true;
}

// The first thing that a turn does is to leave if the counter has passed the end.
static bool leaves_at_end(const Batch *batch) {
  const Instruction *test = batch->test;
  const Instruction *exit = test + (test->immediate >= PRIMITIVE_I64_GT_S ? 2 : 0);
  if (test != batch->loop + 1 || test[1].operation != IR_IF || operand(batch, test + 1, 0) != test->result)
    return false;
  return exit->operation == IR_JUMP && exit != batch->step + 1;
}

static void write_turn(Batch *batch, int64_t turn, int64_t distance, IrLabel after) {
  open_turn(batch->replay, batch->loop);
  for (const Instruction *next = batch->loop + 1; next < batch->end; next++) {
    if (tests_end(batch, next))
      define_results(batch->replay, next,
                     ir_primitive(batch->b, next->immediate, number(batch, turn), number(batch, distance)));
    else
      replay_instruction(batch->replay, next);
  }
  close_turn(batch->replay, after);
}

// After the last turn nothing can be reached, and the builder leaves the loop itself out.
static bool prefix_all_turns(Pipeline *pipeline, const IrCode *code, const Instruction *loop, const IrLabel *after) {
  Batch batch = batch_for(pipeline, code, loop);
  int64_t size = batch.end - batch.loop;
  if (size > LONGEST_FLATTENED / 2 || !find_counter(&batch) || !leaves_at_end(&batch) || !steps_on_each_turn(&batch))
    return false;
  int64_t distance = distance_to_end(&batch);
  if (distance < 0 || distance > MOST_TURNS || (distance + 1) * size > LONGEST_FLATTENED) return false;
  for (int64_t turn = 0; after && batch.b->is_reachable && turn <= distance + 1; turn++)
    write_turn(&batch, turn, distance, *after);
  return true;
}

bool flatten_loops(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  return function->heat != COLD && prefix_loops(pipeline, function, code, prefix_all_turns, NULL);
}
