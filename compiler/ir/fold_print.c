// Printing a constant needs no cell and no separate line end: it is one write of bare bytes. That is all there is to
// the smallest programs, and it keeps them small.
#include "ir/passes.h"

enum { STANDARD_OUTPUT = 1, LONGEST_FOLDED_LINE = 200 };

bool fold_print(Builder *b, const IrFunction *callee, const Value *operands) {
  IrModule *module = b->module;
  if (callee != module->write_line) return false;
  ValueInfo stream = *value_info(&b->code, operands[0]);
  ValueInfo text = *value_info(&b->code, operands[1]);
  if (stream.kind != VALUE_CONSTANT || stream.bits != STANDARD_OUTPUT || text.kind != VALUE_DATA) return false;
  IrData string = module->data.items[text.bits];
  // Each call gets its own copy, so a long text is better shared.
  if (string.size > CELL_ELEMENTS_OFFSET + LONGEST_FOLDED_LINE) return false;
  Buffer line = {.arena = module->arena};
  buffer_bytes(&line, string.bytes + CELL_ELEMENTS_OFFSET, string.size - CELL_ELEMENTS_OFFSET);
  buffer_byte(&line, '\n');
  vector_push(module->arena, &module->data, (IrData){.bytes = line.items, .size = line.count, .is_bare = true});
  Value address = ir_value(b, IR_WORD, VALUE_DATA, module->data.count - 1);
  Value arguments[] = {address, ir_constant(b, IR_WORD, line.count)};
  ir_append(b, IR_CALL, module->write_output->index, arguments, COUNT_OF(arguments), NO_VALUE, 0);
  return true;
}
