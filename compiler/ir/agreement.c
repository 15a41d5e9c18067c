// Whether values have the types that are expected of them.
#include "ir/passes.h"

bool have_types(const IrCode *code, const Value *values, Value first, uint32_t count, const IrTypes *types) {
  for (uint32_t i = 0; i < count && count == types->count; i++) {
    if (!is_compatible(value_info(code, values ? values[i] : first + i)->type, types->items[i])) return false;
  }
  return count == types->count;
}

const char *find_fault_in_call(const IrModule *module, const IrFunction *caller, const IrCode *code,
                               const Instruction *call) {
  const IrFunction *callee = module->functions.items[call->immediate];
  if (call->operand_count != callee->parameters.count) return "a call has the wrong number of arguments";
  for (uint32_t i = 0; i < call->operand_count; i++) {
    if (!is_compatible(value_info(code, operands_of(code, call)[i])->type, callee->parameters.items[i].type))
      return "an argument has the wrong type";
  }
  if (call->operation == IR_CALL)
    return have_types(code, NULL, call->result, call->result_count, &callee->results) ? NULL
                                                                                      : "a call has the wrong results";
  return callee->results.count == caller->results.count ? NULL : "a tail call has the wrong results";
}
