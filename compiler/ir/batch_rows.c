// A walk down a column, as in `rows[k][j]`, would read each row's length as well as its element, and so twice as many
// cache lines. If the rows are lent to the function, it finds the shortest of them once instead.
#include "ir/batch.h"

enum { NOT_MEASURED = -1 };

void declare_shortest_rows(Pipeline *pipeline, const IrFunction *function) {
  Builder *b = &pipeline->builder;
  vector_reset(b->arena, &pipeline->shortest_rows, function->parameters.count + 1);
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    if (function->parameters.items[i].is_borrowed && is_counted(function->parameters.items[i].type))
      pipeline->shortest_rows.items[i + 1] = ir_variable(b, IR_INT, ir_constant(b, IR_INT, NOT_MEASURED));
  }
}

static bool is_offset_of_reference(const Batch *batch, Value offset) {
  const Instruction *check = computed_by(batch, offset, IR_INDEX);
  const Instruction *product = computed_by(batch, offset, IR_PRIMITIVE);
  if (check) return check->immediate == sizeof(uint32_t);
  return product && product->immediate == PRIMITIVE_I32_MUL &&
         value_info(batch->code, operand(batch, product, 1))->bits == sizeof(uint32_t);
}

const Instruction *row_in_column(const Batch *batch, const Instruction *check) {
  if (check->operation != IR_INDEX || !is_invariant(batch, operand(batch, check, 1))) return NULL;
  const Instruction *length = computed_by(batch, operand(batch, check, 0), IR_LENGTH);
  const Instruction *row = length ? computed_by(batch, operand(batch, length, 0), IR_LOAD) : NULL;
  if (!row || row->operand_count < 2 || !is_offset_of_reference(batch, operand(batch, row, 1))) return NULL;
  const IrFunction *function = batch->replay->function;
  Value rows = operand(batch, row, 0);
  return rows <= function->parameters.count && function->parameters.items[rows - 1].is_borrowed ? row : NULL;
}

static void measure_rows(Builder *b, Value rows, Value count, Value shortest) {
  Value index = ir_variable(b, IR_INT, ir_constant(b, IR_INT, 0));
  ir_move(b, shortest, ir_constant(b, IR_INT, LONGEST_SEQUENCE));
  IrLabel done = ir_block(b);
  IrLabel again = ir_loop(b);
  ir_jump_if(b, ir_compare(b, IS_AT_LEAST, index, count), done);
  Value offset = ir_byte_offset(b, index, sizeof(uint32_t));
  Value row = ir_compute(b, IR_LOAD, CELL_ELEMENTS_OFFSET, IR_CELL, (Value[]){rows, offset}, 2);
  ir_keep_least(b, shortest, ir_compute(b, IR_LENGTH, 0, IR_INT, &row, 1));
  ir_move(b, index, ir_unchecked(b, IR_ADD, index, ir_constant(b, IR_INT, 1)));
  ir_repeat(b, again);
}

// Only a loop that has about as many turns as there are rows pays for measuring them. Until one has, the shortest row
// seems too short for any index.
void require_column(Batch *batch, const Instruction *check, Value limit) {
  Builder *b = batch->b;
  Value rows = operand(batch, row_in_column(batch, check), 0);
  Value shortest = batch->shortest_rows[rows];
  Value count = ir_compute(b, IR_LENGTH, 0, IR_INT, &rows, 1);
  Value turns = ir_unchecked(b, IR_SUBTRACT, limit, replayed_value(batch->replay, batch->step->result));
  ir_if_compared(b, IS_EQUAL, shortest, number(batch, NOT_MEASURED));
  give_up_if(batch, IS_LESS, turns, ir_unchecked(b, IR_SHIFT_RIGHT, count, number(batch, 1)));
  measure_rows(b, rows, count, shortest);
  ir_end(b);
  Value index = replayed_value(batch->replay, operand(batch, check, 1));
  ir_jump_if(b, ir_primitive(b, PRIMITIVE_I64_LE_U, shortest, index), batch->rest);
}
