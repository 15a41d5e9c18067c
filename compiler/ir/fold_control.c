// Reads of the control block whose answer is known. Once an operation is inlined, its caller looks at a status that has
// just been set.
#include "ir/passes.h"
#include "std/control.h"

static bool is_control(const Builder *b, Value address) {
  const ValueInfo *info = value_info(&b->code, address);
  return info->kind == VALUE_DATA && b->module->data.items[info->bits].is_control;
}

// True if control comes straight from before it, and the block is still as it was.
static bool is_transparent(IrOperation operation) {
  return operation == IR_BLOCK || operation == IR_IF || operation == IR_MOVE || operation == IR_PRIMITIVE ||
         operation == IR_LOAD || operation == IR_STORE;
}

Value known_control(Builder *b, Value address, uint32_t offset) {
  enum { FURTHEST_LOOK = 24 };
  if (!is_control(b, address)) return NO_VALUE;
  if (offset == CONTROL_HAS_WEIGHTS && b->module->is_lowered)
    return ir_constant(b, IR_WORD, b->module->has_finalised_cells);
  uint32_t count = b->code.instructions.count;
  for (uint32_t back = 1; offset == CONTROL_STATUS && back <= count && back <= FURTHEST_LOOK; back++) {
    const Instruction *earlier = &b->code.instructions.items[count - back];
    const Value *operands = operands_of(&b->code, earlier);
    if (!is_transparent(earlier->operation)) break;
    if (earlier->operation == IR_STORE && earlier->immediate == offset && is_control(b, operands[0]))
      return operands[earlier->operand_count - 1];
  }
  return NO_VALUE;
}
