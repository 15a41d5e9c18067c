// Reads of a string or an array in static data, which nothing can change.
#include "ir/passes.h"

static int64_t read_scalar(const char *bytes, uint32_t size) {
  uint64_t bits = 0;
  while (size-- > 0) bits = bits << 8 | (uint8_t)bytes[size];
  return (int64_t)bits;
}

Value known_data(Builder *b, IrOperation operation, uint32_t offset, IrType type, const Value *operands,
                 uint32_t count) {
  const ValueInfo *sequence = value_info(&b->code, operands[0]);
  if (sequence->kind != VALUE_DATA || !is_counted(sequence->type) || is_counted(type)) return NO_VALUE;
  const IrData *data = &b->module->data.items[sequence->bits];
  if (operation == IR_LENGTH)
    return ir_constant(b, type, read_scalar(data->bytes + CELL_LENGTH_OFFSET, sizeof(uint32_t)));
  const ValueInfo *element = value_info(&b->code, count > 1 ? operands[1] : NO_VALUE);
  uint64_t start = (uint64_t)offset + (uint32_t)element->bits;
  // On a path that is never taken, an index may be anything.
  if (element->kind != VALUE_CONSTANT || offset < CELL_ELEMENTS_OFFSET || start + size_of_scalar(type) > data->size)
    return NO_VALUE;
  int64_t bits = read_scalar(data->bytes + start, size_of_scalar(type));
  return ir_constant(b, type, type == IR_WORD ? (int32_t)bits : bits);
}
