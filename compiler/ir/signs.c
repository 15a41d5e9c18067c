// Finds the Ints that are never negative, such as a counter that starts at 0 and only goes up. It takes all to be so,
// and then gives up those that some instruction may make negative.
#include "ir/facts.h"

enum { MOST_ROUNDS = 8 };

static Interval interval_by_sign(const IrCode *code, const bool *is_natural, Value value) {
  const ValueInfo *info = value_info(code, value);
  if (info->kind == VALUE_CONSTANT) return (Interval){info->bits, info->bits};
  return is_natural[value] ? (Interval){0, INT64_MAX} : ANY_INTEGER;
}

static bool gives_natural(const IrCode *code, const bool *is_natural, const Instruction *instruction) {
  Interval operands[] = {ANY_INTEGER, ANY_INTEGER};
  for (uint32_t i = 0; i < instruction->operand_count && i < COUNT_OF(operands); i++)
    operands[i] = interval_by_sign(code, is_natural, operands_of(code, instruction)[i]);
  return !(instruction->is_soft && is_checked_arithmetic(instruction->operation)) &&
         interval_of_result(instruction, operands[0], operands[1], &(bool){false}).low >= 0;
}

// Only a variable can be read before the instruction that spoils it. True if one was spoilt.
static bool give_up_some(const IrCode *code, bool *is_natural) {
  bool has_changed = false;
  vector_for (instruction, &code->instructions) {
    for (Value result = instruction->result; result < instruction->result + instruction->result_count; result++) {
      if (!is_natural[result] || gives_natural(code, is_natural, instruction)) continue;
      is_natural[result] = false;
      has_changed |= value_info(code, result)->kind == VALUE_VARIABLE;
    }
  }
  return has_changed;
}

void find_naturals(const IrFunction *function, const IrCode *code, bool *is_natural) {
  for (Value value = 0; value < code->values.count; value++)
    is_natural[value] = value_info(code, value)->type == IR_INT;
  for (uint32_t i = 0; i < function->parameters.count; i++)
    is_natural[i + 1] = function->parameters.items[i].is_natural;
  for (uint32_t round = 0; give_up_some(code, is_natural); round++) {
    if (round == MOST_ROUNDS) memset(is_natural, false, code->values.count);
  }
}
