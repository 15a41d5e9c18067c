// Finds the stretch of instructions over which each value is in use. Control is structured, so every path from a
// value's definition to a use of it stays inside that stretch.
#include "ir/ir.h"

// A value from outside a loop that is mentioned inside it is needed until the outermost such loop ends.
static inline void mention(Ranges *ranges, Range *range, uint32_t position) {
  range->end = position;
  for (uint32_t depth = ranges->open_loops.count; depth-- > 0;) {
    uint32_t label = ranges->open_loops.items[depth];
    if (ranges->of_label.items[label].start <= range->start) return;
    range->loop = label + 1;
  }
}

static void note_region(Ranges *ranges, const Instruction *instruction, uint32_t position) {
  uint32_t label = instruction->immediate;
  if (opens_region(instruction->operation)) ranges->of_label.items[label].start = position;
  if (instruction->operation == IR_LOOP) vector_push(ranges->arena, &ranges->open_loops, label);
  if (instruction->operation != IR_END) return;
  ranges->of_label.items[label].end = position;
  if (ranges->open_loops.count > 0 && vector_last(&ranges->open_loops) == label) ranges->open_loops.count--;
}

void find_ranges(Ranges *ranges, const IrCode *code) {
  vector_reset(ranges->arena, &ranges->of_value, code->values.count);
  vector_reset(ranges->arena, &ranges->of_label, code->label_count);
  Range *of_value = ranges->of_value.items;
  bool has_loops = false;
  for (uint32_t position = 1; position <= code->instructions.count; position++) {
    const Instruction *instruction = &code->instructions.items[position - 1];
    const Value *operands = operands_of(code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
      of_value[operands[i]].uses++;
      mention(ranges, &of_value[operands[i]], position);
    }
    for (uint32_t i = 0; i < instruction->result_count; i++) {
      Range *range = &of_value[instruction->result + i];
      if (range->start == 0) range->start = position;
      mention(ranges, range, position);
    }
    if (instruction->operation <= IR_END) note_region(ranges, instruction, position);
    has_loops |= instruction->operation == IR_LOOP;
  }
  for (Value value = 1; has_loops && value < code->values.count; value++) {
    Range *range = &of_value[value];
    if (range->loop && ranges->of_label.items[range->loop - 1].end > range->end)
      range->end = ranges->of_label.items[range->loop - 1].end;
  }
}
