// Removes a store that another is sure to overwrite before anything can read it. Taking a value out of an element and
// putting one back, as `core::replace` does, leaves several.
#include "ir/passes.h"

enum { FURTHEST_LOOK = 16 };

static bool is_same_place(const IrCode *code, const Instruction *first, const Instruction *second) {
  const Value *a = operands_of(code, first);
  const Value *b = operands_of(code, second);
  uint32_t last = first->operand_count - 1;
  return first->immediate == second->immediate && first->operand_count == second->operand_count && a[0] == b[0] &&
         is_same_value(code, a[last - 1], b[last - 1]) &&
         value_info(code, a[last])->type == value_info(code, b[last])->type;
}

// Nothing sees memory after a panic that is not caught.
static bool is_blind(const Instruction *instruction) {
  return !instruction->is_soft && instruction->operation >= IR_SELECT && instruction->operation <= IR_SHIFT_RIGHT;
}

static bool is_overwritten(const IrCode *code, const Instruction *store) {
  for (const Instruction *next = store + 1; next < store + FURTHEST_LOOK; next++) {
    if (next->operation != IR_STORE && !is_blind(next)) return false;
    if (next->operation == IR_STORE && is_same_place(code, store, next)) return true;
  }
  return false;
}

void remove_dead_stores(IrCode *code) {
  Instruction *kept = code->instructions.items;
  vector_for (instruction, &code->instructions) {
    if (instruction->operation != IR_STORE || !is_overwritten(code, instruction)) *kept++ = *instruction;
  }
  code->instructions.count = (uint32_t)(kept - code->instructions.items);
}
