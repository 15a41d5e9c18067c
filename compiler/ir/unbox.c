// Escape analysis. A cell that is only filled and read, and never passed on, is not made: its fields stay values. That
// is what is left of a closure's captures once its call has been inlined.
#include "ir/passes.h"

static bool is_read_of(const Instruction *instruction) {
  if (instruction->operation == IR_PRIMITIVE)
    return instruction->immediate == PRIMITIVE_I32_EQ || instruction->immediate == PRIMITIVE_I32_NE;
  return instruction->operation == IR_TAG || (instruction->operation == IR_LOAD && instruction->operand_count == 1);
}

static bool is_filling(const IrCode *code, const Instruction *instruction, Value cell) {
  return instruction->operation == IR_STORE && instruction->operand_count == 2 &&
         operands_of(code, instruction)[0] == cell;
}

static uint32_t header_of(const IrCode *code, const Instruction *allocation) {
  return (uint32_t)value_info(code, operands_of(code, allocation)[0])->bits;
}

// Counts off the uses that do not let a cell escape. True if that leaves some cell with none.
static bool find_local_cells(const IrModule *module, const IrCode *code, Range *ranges) {
  vector_for (instruction, &code->instructions) {
    if (is_read_of(instruction)) ranges[operands_of(code, instruction)[0]].uses--;
    if (instruction->operation != IR_NEW) continue;
    Range *range = &ranges[instruction->result];
    for (const Instruction *next = instruction + 1; is_filling(code, next, instruction->result); next++) range->uses--;
    range->uses += layout_in_header(module, header_of(code, instruction)).kind == CELL_FINALISED;
  }
  bool has_any = false;
  vector_for (instruction, &code->instructions)
    has_any |= instruction->operation == IR_NEW && ranges[instruction->result].uses == 0;
  return has_any;
}

// The instruction that makes the cell, if it is a local one.
static const Instruction *local_allocation(const IrCode *code, const Range *ranges, Value cell) {
  if (ranges[cell].uses > 0 || ranges[cell].start == 0) return NULL;
  const Instruction *definition = &code->instructions.items[ranges[cell].start - 1];
  return definition->operation == IR_NEW ? definition : NULL;
}

// A field of another constructor is only read where control never comes.
static Value read_field(Replay *replay, const Instruction *allocation, const Instruction *load, const Value *stored) {
  const IrCode *code = replay->code;
  IrType type = value_info(code, load->result)->type;
  for (const Instruction *store = allocation + 1; is_filling(code, store, allocation->result); store++) {
    Value value = stored[store - code->instructions.items];
    if (store->immediate == load->immediate && class_of(ir_type(replay->builder, value)) == class_of(type))
      return value;
  }
  ir_unreachable(replay->builder);
  return ir_constant(replay->builder, type, 0);
}

// A cell is only ever compared with an immediate.
static Value read_local_cell(Replay *replay, const Instruction *allocation, const Instruction *read,
                             const Value *stored) {
  if (read->operation == IR_LOAD) return read_field(replay, allocation, read, stored);
  if (read->operation == IR_TAG)
    return ir_constant(replay->builder, IR_WORD, (uint16_t)header_of(replay->code, allocation));
  return ir_constant(replay->builder, IR_BYTE, read->immediate == PRIMITIVE_I32_NE);
}

bool unbox_cells(Pipeline *pipeline, IrFunction *function, const IrCode *code) {
  if (!has_operation(code, IR_NEW)) return false;
  find_ranges(&pipeline->ranges, code);
  Range *ranges = pipeline->ranges.of_value.items;
  if (!find_local_cells(pipeline->module, code, ranges)) return false;
  Replay *replay = start_rebuilding(pipeline, function, code);
  pipeline->has_found_function = true;
  Indices *stored = &pipeline->replacements;
  vector_reset(pipeline->module->arena, stored, code->instructions.count);
  vector_for (instruction, &code->instructions) {
    IrOperation operation = instruction->operation;
    Value cell = operation == IR_NEW                                ? instruction->result
                 : operation == IR_STORE || is_read_of(instruction) ? operands_of(code, instruction)[0]
                                                                    : NO_VALUE;
    const Instruction *allocation = local_allocation(code, ranges, cell);
    if (!allocation)
      replay_instruction(replay, instruction);
    else if (operation == IR_STORE)
      stored->items[instruction - code->instructions.items] =
          ir_snapshot(replay->builder, replayed_value(replay, operands_of(code, instruction)[1]));
    else if (operation != IR_NEW)
      define_results(replay, instruction, read_local_cell(replay, allocation, instruction, stored->items));
  }
  return true;
}
