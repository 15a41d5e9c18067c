// Lowering copies a variable each time it reads one, and loads whole records to use one field. This pass removes the
// copies that make no difference and the instructions whose results go unused.
#include "ir/passes.h"

enum { REMOVED = UINT8_MAX };

static bool is_dead(const Instruction *instruction, const Range *ranges) {
#define IS_REMOVABLE(name, text, is_removable) is_removable,
  static const bool REMOVABLE[] = {IR_OPERATIONS(IS_REMOVABLE)};
  return REMOVABLE[instruction->operation] && ranges[instruction->result].uses == 0;
}

// Going backwards, the next assignment of each variable is known, and removing a use can free what came before it.
static void mark_removals(Pipeline *pipeline, IrCode *code) {
  Range *ranges = pipeline->ranges.of_value.items;
  uint32_t *next_change = pipeline->next_change.items;
  for (uint32_t position = code->instructions.count; position > 0; position--) {
    Instruction *instruction = &code->instructions.items[position - 1];
    const Value *operands = operands_of(code, instruction);
    Value result = instruction->result;
    if (is_dead(instruction, ranges)) {
      for (uint32_t i = 0; i < instruction->operand_count; i++) ranges[operands[i]].uses--;
      instruction->operation = REMOVED;
    } else if (instruction->result_count == 1 && value_info(code, result)->kind == VALUE_VARIABLE) {
      next_change[result] = position;
    } else if (instruction->operation == IR_MOVE &&
               (next_change[operands[0]] == 0 || next_change[operands[0]] >= ranges[result].end)) {
      pipeline->replacements.items[result] = operands[0];
      instruction->operation = REMOVED;
    }
  }
}

static Value replaced(const Value *replacements, Value value) {
  return replacements[value] != NO_VALUE ? replacements[value] : value;
}

void simplify(Pipeline *pipeline, IrCode *code) {
  Arena *arena = pipeline->module->arena;
  find_ranges(&pipeline->ranges, code);
  vector_reset(arena, &pipeline->replacements, code->values.count);
  vector_reset(arena, &pipeline->next_change, code->values.count);
  mark_removals(pipeline, code);
  const Value *replacements = pipeline->replacements.items;
  uint32_t kept = 0;
  uint32_t kept_operands = 0;
  vector_for (instruction, &code->instructions) {
    if (instruction->operation == REMOVED) continue;
    const Value *operands = operands_of(code, instruction);
    if (instruction->operation == IR_MOVE && replaced(replacements, operands[0]) == instruction->result) continue;
    instruction->first_operand = kept_operands;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
      code->operands.items[kept_operands++] = replaced(replacements, operands[i]);
    }
    code->instructions.items[kept++] = *instruction;
  }
  code->instructions.count = kept;
  code->operands.count = kept_operands;
}
