// Finds the counter of a loop, for the passes that unroll it.
#include "ir/batch.h"

Batch batch_for(Pipeline *pipeline, const IrCode *code, const Instruction *loop) {
  Extent extent = pipeline->ranges.of_label.items[loop->immediate];
  return (Batch){.b = &pipeline->builder,
                 .replay = &pipeline->replay,
                 .code = code,
                 .ranges = pipeline->ranges.of_value.items,
                 .shortest_rows = pipeline->shortest_rows.items,
                 .loop = loop,
                 .end = loop + (extent.end - extent.start)};
}

static uint32_t count_assignments(const Batch *batch, Value value) {
  uint32_t count = 0;
  for (const Instruction *next = batch->loop; next < batch->end; next++)
    count += value - next->result < next->result_count;
  return count;
}

bool is_invariant(const Batch *batch, Value value) { return count_assignments(batch, value) == 0; }

const Instruction *computed_by(const Batch *batch, Value value, IrOperation operation) {
  if (value_info(batch->code, value)->kind != VALUE_TEMPORARY || is_invariant(batch, value)) return NULL;
  const Instruction *definition = &batch->code->instructions.items[batch->ranges[value].start - 1];
  return definition->operation == operation ? definition : NULL;
}

const Instruction *sum_behind(const Batch *batch, Value value) {
  const Instruction *unchecked = computed_by(batch, value, IR_PRIMITIVE);
  return unchecked && is_exact_sum(unchecked) ? unchecked : computed_by(batch, value, IR_ADD);
}

const Instruction *difference_behind(const Batch *batch, Value value) {
  const Instruction *unchecked = computed_by(batch, value, IR_PRIMITIVE);
  return unchecked && unchecked->immediate == PRIMITIVE_I64_SUB_EXACT ? unchecked
                                                                      : computed_by(batch, value, IR_SUBTRACT);
}

static bool adds_one(const Batch *batch, const Instruction *move) {
  const Instruction *sum = move->operation == IR_MOVE ? sum_behind(batch, operand(batch, move, 0)) : NULL;
  const ValueInfo *amount = value_info(batch->code, sum ? operand(batch, sum, 1) : NO_VALUE);
  return sum && operand(batch, sum, 0) == move->result && amount->kind == VALUE_CONSTANT && amount->bits == 1 &&
         count_assignments(batch, move->result) == 1;
}

static bool compares_counter(const Batch *batch, const Instruction *test, const Instruction *step) {
  return test->operation == IR_PRIMITIVE && test->immediate >= PRIMITIVE_I64_EQ &&
         test->immediate <= PRIMITIVE_I64_GE_S && test < step && operand(batch, test, 0) == step->result &&
         is_invariant(batch, operand(batch, test, 1));
}

bool find_counter(Batch *batch) {
  for (batch->test = batch->loop; batch->test < batch->end; batch->test++) {
    for (batch->step = batch->test; batch->test->operation == IR_PRIMITIVE && batch->step < batch->end; batch->step++) {
      if (compares_counter(batch, batch->test, batch->step) && adds_one(batch, batch->step))
        return batch->test->immediate > PRIMITIVE_I64_NE;
    }
  }
  return false;
}

bool tests_end(const Batch *batch, const Instruction *test) {
  return compares_counter(batch, test, batch->step) &&
         is_same_value(batch->code, operand(batch, test, 1), operand(batch, batch->test, 1));
}

bool changes_something(const Batch *batch, const Instruction *instruction) {
  if (instruction->is_soft) return true;
  if (is_any_call(instruction->operation)) return instruction[1].operation != IR_UNREACHABLE;
  if (instruction->operation != IR_MOVE) return instruction->operation > IR_LOAD;
  return instruction->result != operand(batch, instruction, 0) &&
         batch->code->instructions.items + batch->ranges[instruction->result].start <= batch->loop;
}
