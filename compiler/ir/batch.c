// Unrolling. A short loop that counts up by one gets a copy before it that takes four turns at a time, for as long as
// the counter is sure to stay below the end and inside each array that it indexes. The copy has none of those tests.
// The loop itself takes the turns that are left, and so it is the one that fails a check if any does.
#include "ir/batch.h"

enum { TURNS = 4, LONGEST_BATCHED = 80, FURTHEST_OFFSET = INT32_MAX };

// Beside a call, the tests cost nothing.
static bool makes_no_call(const Batch *batch) {
  for (const Instruction *next = batch->loop + 1; next < batch->end; next++) {
    if (next->operation == IR_CALL_SLOT || next->is_soft) return false;
    if (next->operation == IR_CALL && next[1].operation != IR_UNREACHABLE) return false;
  }
  return true;
}

// A sum or a difference of something that varies and an invariant.
typedef struct {
  Value varying, invariant;
  IrOperation operation;
} Shift;

// False if the value is no such thing.
static bool find_shift(const Batch *batch, Value value, Shift *shift) {
  const Instruction *sum = sum_behind(batch, value);
  const Instruction *whole = sum ? sum : difference_behind(batch, value);
  if (!whole) return false;
  bool is_swapped = sum && is_invariant(batch, operand(batch, sum, 0));
  *shift = (Shift){operand(batch, whole, is_swapped), operand(batch, whole, !is_swapped), sum ? IR_ADD : IR_SUBTRACT};
  return is_invariant(batch, shift->invariant);
}

// Whether the value is the goal, shifted any number of times.
static bool is_shifted(const Batch *batch, Value value, Value goal) {
  Shift shift;
  return value == goal || (find_shift(batch, value, &shift) && is_shifted(batch, shift.varying, goal));
}

static bool follows_counter(const Batch *batch, const Instruction *check) {
  return check->operation == IR_INDEX && check < batch->step && is_invariant(batch, operand(batch, check, 0)) &&
         is_shifted(batch, operand(batch, check, 1), batch->step->result);
}

// How far the index is from the counter.
static Value offset_of(Batch *batch, Value index) {
  Shift shift;
  if (!find_shift(batch, index, &shift)) return number(batch, 0);
  Value amount = replayed_value(batch->replay, shift.invariant);
  give_up_if(batch, IS_GREATER, amount, number(batch, FURTHEST_OFFSET));
  give_up_if(batch, IS_LESS, amount, number(batch, -FURTHEST_OFFSET));
  return ir_unchecked(batch->b, shift.operation, offset_of(batch, shift.varying), amount);
}

static void lower_limit(Batch *batch, Value limit, const Instruction *check) {
  Builder *b = batch->b;
  Value length = replayed_value(batch->replay, operand(batch, check, 0));
  if (operand(batch, check, 1) != batch->step->result) {
    Value offset = offset_of(batch, operand(batch, check, 1));
    Value counter = replayed_value(batch->replay, batch->step->result);
    give_up_if(batch, IS_LESS, offset, ir_unchecked(b, IR_SUBTRACT, number(batch, 0), counter));
    length = ir_unchecked(b, IR_SUBTRACT, length, offset);
  }
  ir_keep_least(b, limit, length);
}

// What the counter has to be below at the start of a batch. Everything here is small enough not to overflow.
static Value find_limit(Batch *batch) {
  Builder *b = batch->b;
  Value counter = replayed_value(batch->replay, batch->step->result);
  Value limit = ir_variable(b, IR_INT, replayed_value(batch->replay, operand(batch, batch->test, 1)));
  ir_jump_if(b, ir_primitive(b, PRIMITIVE_I64_LE_U, number(batch, (int64_t)1 << 62), counter), batch->rest);
  give_up_if(batch, IS_LESS, limit, ir_unchecked(b, IR_ADD, counter, number(batch, TURNS)));
  for (const Instruction *check = batch->loop; check < batch->end; check++) {
    if (follows_counter(batch, check)) lower_limit(batch, limit, check);
  }
  for (const Instruction *check = batch->loop; check < batch->end; check++) {
    if (row_in_column(batch, check)) require_column(batch, check, limit);
  }
  return ir_unchecked(b, IR_SUBTRACT, limit, number(batch, TURNS - 1));
}

static bool is_sure_to_fit(const Batch *batch, const Instruction *sum) {
  bool is = sum->result == operand(batch, batch->step, 0);
  for (const Instruction *check = sum; check < batch->end && !is; check++)
    is = follows_counter(batch, check) && is_shifted(batch, operand(batch, check, 1), sum->result);
  return is;
}

// While a turn has changed nothing, it can be left to the loop itself. Then a product need only be tested for being
// small.
static Value multiply_small_numbers(Batch *batch, const Instruction *product, const Value *operands) {
  Builder *b = batch->b;
  for (uint32_t i = 0; i < 2 - (operands[0] == operands[1]); i++)
    give_up_if(batch, IS_UNEQUAL, ir_primitive(b, PRIMITIVE_I64_EXTEND32_S, operands[i], NO_VALUE), operands[i]);
  return ir_unchecked(b, product->operation, operands[0], operands[1]);
}

// NO_VALUE if the instruction stays as it is.
static Value without_test(Batch *batch, const Instruction *instruction, const Value *operands, bool has_changed) {
  Builder *b = batch->b;
  if (tests_end(batch, instruction)) return ir_primitive(b, instruction->immediate, number(batch, 0), number(batch, 1));
  if (b->module->keeps_checks) return NO_VALUE;
  if (follows_counter(batch, instruction) || row_in_column(batch, instruction))
    return ir_byte_offset(b, operands[1], instruction->immediate);
  if ((instruction->operation == IR_ADD || instruction->operation == IR_SUBTRACT) && is_sure_to_fit(batch, instruction))
    return ir_unchecked(b, instruction->operation, operands[0], operands[1]);
  if (instruction->operation == IR_MULTIPLY && !has_changed && !is_static(&b->code, operands[1]))
    return multiply_small_numbers(batch, instruction, operands);
  return NO_VALUE;
}

static void write_turn(Batch *batch, IrLabel after) {
  bool has_changed = false;
  open_turn(batch->replay, batch->loop);
  for (const Instruction *next = batch->loop + 1; next < batch->end; next++) {
    const Value *operands = replayed_operands(batch->replay, next);
    Value result = without_test(batch, next, operands, has_changed);
    if (result != NO_VALUE)
      define_results(batch->replay, next, result);
    else
      replay_with(batch->replay, next, operands);
    has_changed |= changes_something(batch, next);
  }
  close_turn(batch->replay, after);
}

static void write_batches(Batch *batch, IrLabel after) {
  Builder *b = batch->b;
  batch->rest = ir_block(b);
  Value limit = find_limit(batch);
  IrLabel again = ir_loop(b);
  give_up_if(batch, IS_AT_LEAST, replayed_value(batch->replay, batch->step->result), limit);
  for (uint32_t turn = 0; turn < TURNS; turn++) write_turn(batch, after);
  ir_repeat(b, again);
}

static bool prefix_batches(Pipeline *pipeline, const IrCode *code, const Instruction *loop, const IrLabel *after) {
  Batch batch = batch_for(pipeline, code, loop);
  if (batch.end - batch.loop > LONGEST_BATCHED || !makes_no_call(&batch) || !find_counter(&batch)) return false;
  if (after) write_batches(&batch, *after);
  return true;
}

bool batch_loops(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  return prefix_loops(pipeline, function, code, prefix_batches, declare_shortest_rows);
}
