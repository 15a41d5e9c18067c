// What batch.c and batch_rows.c share.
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

// batch.c
bool is_invariant(const Batch *batch, Value value);
// NULL unless it is a temporary that the loop computes with that operation.
const Instruction *computed_by(const Batch *batch, Value value, IrOperation operation);

// batch_rows.c
void declare_shortest_rows(Pipeline *pipeline, const IrFunction *function);
// The load of the row, if this is the check of `rows[varying][invariant]`.
const Instruction *row_in_column(const Batch *batch, const Instruction *check);
void require_column(Batch *batch, const Instruction *check, Value limit);
