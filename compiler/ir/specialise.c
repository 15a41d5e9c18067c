// A call that passes a known function goes to a copy of its callee in which that parameter is a constant. The copy then
// calls the function directly, and can inline it: `map` with a lambda becomes a plain loop.
#include "ir/passes.h"

// In instructions: of the copies of one function that is not small, and of all copies.
enum { SMALL = 80, MOST_COPIED_OF_ONE = 2000, MOST_COPIED = 100000 };

static bool is_passed_to_a_call(const IrCode *code, Value parameter) {
  vector_for (instruction, &code->instructions) {
    if (is_any_call(instruction->operation) && count_uses(code, instruction, parameter) > 0) return true;
  }
  return false;
}

static IrFunction *copy_with_constant(IrModule *module, const IrFunction *original, Value parameter, ValueInfo slot) {
  IrFunction *copy = add_function(module, original->name, original->span);
  copy->results = original->results;
  copy->heat = original->heat;
  copy->has_fused_loop = original->has_fused_loop;
  copy->handles_closures = original->handles_closures;
  copy->is_provisional = true;
  vector_assign(module->arena, &copy->parameters, &original->parameters);
  copy_code(module->arena, &copy->code, &original->code);
  vector_push(module->arena, &copy->code.values, slot);
  vector_for (operand, &copy->code.operands) {
    if (*operand == parameter) *operand = copy->code.values.count - 1;
  }
  module->pipeline->copied_instructions += copy->code.instructions.count;
  return copy;
}

static IrFunction *specialise_for(Pipeline *pipeline, IrFunction *callee, Value parameter, ValueInfo slot) {
  IrModule *module = pipeline->module;
  uint64_t key = pair_key(callee->index, (uint32_t)slot.bits) ^ (uint64_t)parameter << 54;
  uint32_t known = map_get(&pipeline->specialisations, key);
  if (known > 0) return module->functions.items[known - 1];
  uint32_t size = callee->code.instructions.count;
  if ((size > SMALL && (callee->copies + 1) * size > MOST_COPIED_OF_ONE) ||
      pipeline->copied_instructions > MOST_COPIED || !is_passed_to_a_call(&callee->code, parameter))
    return callee;
  callee->copies++;
  IrFunction *copy = copy_with_constant(module, callee, parameter, slot);
  *map_slot(module->arena, &pipeline->specialisations, key) = copy->index + 1;
  return copy;
}

IrFunction *specialised(Pipeline *pipeline, IrFunction *callee, const Value *arguments) {
  for (uint32_t i = 0; i < callee->parameters.count; i++) {
    ValueInfo argument = *value_info(&pipeline->builder.code, arguments[i]);
    if (argument.kind == VALUE_FUNCTION) callee = specialise_for(pipeline, callee, i + 1, argument);
  }
  return callee;
}
