// Decides which references need a count of their own. One that is loaded from a cell and only looked at can borrow
// the count of what it was loaded from, so that `grid[y][x]` or a walk down a pattern touches no count at all.
#include "ir/passes.h"

bool consumes(const IrModule *module, const Instruction *instruction, uint32_t operand) {
  IrOperation operation = instruction->operation;
  if (is_direct_call(operation))
    return !module->functions.items[instruction->immediate]->parameters.items[operand].is_borrowed;
  if (operation == IR_STORE) return operand + 1 == instruction->operand_count;
  if (operation == IR_RESERVE) return operand == 0;
  return operation == IR_MOVE || operation == IR_RETURN || operation == IR_CALL_SLOT ||
         operation == IR_TAIL_CALL_SLOT || operation == IR_UNSHARE || operation == IR_FREE;
}

// What a load reads a reference out of. A global or a bare address is no such thing: any call may change it.
static Value parent_of(const IrCode *code, const Instruction *instruction) {
  if (instruction->operation != IR_LOAD && instruction->operation != IR_UNSHARE_FIELD) return NO_VALUE;
  Value parent = operands_of(code, instruction)[0];
  return is_counted(value_info(code, instruction->result)->type) && is_counted(value_info(code, parent)->type)
             ? parent
             : NO_VALUE;
}

// A load is owned if it is given away, or if its root could be changed or freed while it is in use. Giving away any
// part counts as a change to the root, since keeping the root alive would stop that part from being updated in place.
static void find_owned_loads(Pipeline *pipeline, const IrCode *code, Holding *holdings) {
  Range *ranges = pipeline->ranges.of_value.items;
  for (uint32_t position = code->instructions.count; position > 0; position--) {
    const Instruction *instruction = &code->instructions.items[position - 1];
    const Value *operands = operands_of(code, instruction);
    Value result = instruction->result;
    if (instruction->operation == IR_LOAD && parent_of(code, instruction) != NO_VALUE) {
      uint32_t disturbance = holdings[holdings[result].root].next_disturbance;
      bool is_disturbed = disturbance != 0 && disturbance <= ranges[result].end;
      if (holdings[result].is_consumed || is_disturbed) holdings[result].keeper = result;
    }
    if (instruction->operation == IR_MOVE) holdings[result].next_disturbance = position;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
      if (!is_counted(value_info(code, operands[i])->type) || !consumes(pipeline->module, instruction, i)) continue;
      holdings[operands[i]].is_consumed = true;
      holdings[holdings[operands[i]].root].next_disturbance = position;
    }
  }
}

static bool gives_lent(const IrCode *code, const Instruction *instruction, const uint32_t *is_lent) {
  bool passes_on = instruction->operation == IR_MOVE || instruction->operation == IR_LOAD;
  return passes_on && is_counted(value_info(code, operands_of(code, instruction)[0])->type) &&
         is_lent[operands_of(code, instruction)[0]];
}

// A variable that only ever holds parts of borrowed parameters needs no count either, as in a walk down a list.
static void find_lent_variables(Pipeline *pipeline, const IrFunction *function, const IrCode *code, Holding *holdings) {
  enum { MOST_ROUNDS = 8 };
  vector_reset(pipeline->module->arena, &pipeline->replacements, code->values.count);
  uint32_t *is_lent = pipeline->replacements.items;
  for (Value value = 1; value < code->values.count; value++)
    is_lent[value] = value > function->parameters.count || function->parameters.items[value - 1].is_borrowed;
  for (uint32_t round = 0, lost = 1; lost > 0; round++) {
    if (round == MOST_ROUNDS) return;
    lost = 0;
    vector_for (instruction, &code->instructions) {
      for (Value result = instruction->result; result < instruction->result + instruction->result_count; result++) {
        if (!is_lent[result] || !is_counted(value_info(code, result)->type) || gives_lent(code, instruction, is_lent))
          continue;
        is_lent[result] = false;
        lost += value_info(code, result)->kind == VALUE_VARIABLE;
      }
    }
  }
  vector_for (move, &code->instructions) {
    if (move->operation == IR_MOVE && is_lent[move->result]) holdings[move->result].keeper = NO_VALUE;
  }
}

void find_keepers(Pipeline *pipeline, const IrFunction *function, const IrCode *code, Holdings *table) {
  vector_reset(pipeline->module->arena, table, code->values.count);
  Holding *holdings = table->items;
  for (Value value = 1; value < code->values.count; value++) {
    bool is_lent = value <= function->parameters.count && function->parameters.items[value - 1].is_borrowed;
    holdings[value].root = value;
    if (is_counted(value_info(code, value)->type) && !is_static(code, value) && !is_lent)
      holdings[value].keeper = value;
  }
  if (pipeline->module->optimises && function->heat != COLD) find_lent_variables(pipeline, function, code, holdings);
  bool has_loads = false;
  vector_for (instruction, &code->instructions) {
    Value parent = parent_of(code, instruction);
    // What is unshared behind a bare address is kept alive by whatever that points into.
    if (parent == NO_VALUE && instruction->operation == IR_UNSHARE_FIELD)
      holdings[instruction->result].keeper = NO_VALUE;
    if (parent == NO_VALUE) continue;
    holdings[instruction->result] = (Holding){.root = holdings[parent].root};
    has_loads = true;
  }
  if (!has_loads) return;
  find_owned_loads(pipeline, code, holdings);
  vector_for (instruction, &code->instructions) {
    Value parent = parent_of(code, instruction);
    if (parent == NO_VALUE) continue;
    // Whatever is inside something lent to this function outlives the function.
    Holding *load = &holdings[instruction->result];
    if (load->keeper == NO_VALUE || holdings[load->root].keeper == NO_VALUE) load->keeper = holdings[parent].keeper;
  }
}
