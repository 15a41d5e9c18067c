// What the files that copy the turns of a loop share.
#pragma once

#include "ir/passes.h"

typedef struct {
  Builder *b;
  Replay *replay;
  const IrCode *code;
  const Range *ranges;
  const Instruction *loop, *end;
  const Instruction *step, *test; // the counter's one assignment, and its first comparison
  IrLabel rest;                   // leads to the loop itself
  const Value *shortest_rows;     // by parameter
} Batch;

static inline Value operand(const Batch *batch, const Instruction *instruction, uint32_t index) {
  return operands_of(batch->code, instruction)[index];
}
static inline Value number(const Batch *batch, int64_t value) { return ir_constant(batch->b, IR_INT, value); }
static inline void give_up_if(Batch *batch, Comparison comparison, Value left, Value right) {
  ir_jump_if(batch->b, ir_compare(batch->b, comparison, left, right), batch->rest);
}

static inline bool is_exact_sum(const Instruction *instruction) {
  return instruction->operation == IR_ADD ||
         (instruction->operation == IR_PRIMITIVE && instruction->immediate == PRIMITIVE_I64_ADD_EXACT);
}

// counter.c
Batch batch_for(Pipeline *pipeline, const IrCode *code, const Instruction *loop);
// Sets `step` and `test`. False unless some variable goes up by one, and is compared with an invariant.
bool find_counter(Batch *batch);
// It compares the counter, before its step, with the same invariant as the first test does.
bool tests_end(const Batch *batch, const Instruction *test);
const Instruction *sum_behind(const Batch *batch, Value value);
const Instruction *difference_behind(const Batch *batch, Value value);

bool is_invariant(const Batch *batch, Value value);
// After an instruction that does, a turn can no longer be started again.
bool changes_something(const Batch *batch, const Instruction *instruction);
// NULL unless it is a temporary that the loop computes with that operation.
const Instruction *computed_by(const Batch *batch, Value value, IrOperation operation);

// batch_rows.c
void declare_shortest_rows(Pipeline *pipeline, const IrFunction *function);
// The load of the row, if this is the check of `rows[varying][invariant]`.
const Instruction *row_in_column(const Batch *batch, const Instruction *check);
void require_column(Batch *batch, const Instruction *check, Value limit);
