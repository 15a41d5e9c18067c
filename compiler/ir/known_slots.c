// A call through a slot can only reach a function of its signature whose slot the program takes. If there is just one
// such function, the call becomes a direct one, which can then be inlined.
#include "ir/passes.h"

enum { SEVERAL = UINT32_MAX };

// Two signatures may share a key, which can only hide that a function is the one of its kind.
static uint64_t with_type(uint64_t key, IrType type) { return key * 31 + class_of(type) + 1; }

static uint64_t with_results(uint64_t key, const IrTypes *results) {
  key *= 31;
  vector_for (type, results) key = with_type(key, *type);
  return key;
}

static uint64_t key_of_function(const IrFunction *function) {
  uint64_t key = 1;
  vector_for (parameter, &function->parameters) key = with_type(key, parameter->type);
  return with_results(key, &function->results);
}

static uint64_t key_of_call(const IrFunction *caller, const Instruction *call) {
  const IrCode *code = &caller->code;
  uint64_t key = 1;
  for (uint32_t i = 0; i + 1 < call->operand_count; i++)
    key = with_type(key, value_info(code, operands_of(code, call)[i])->type);
  if (is_tail_call(call->operation)) return with_results(key, &caller->results);
  key *= 31;
  for (uint32_t i = 0; i < call->result_count; i++) key = with_type(key, value_info(code, call->result + i)->type);
  return key;
}

// By key: one more than the index of the only function.
static void note_slots(const IrModule *module, const IrCode *code, Map *targets) {
  vector_for (value, &code->values) {
    if (value->kind != VALUE_FUNCTION) continue;
    const IrFunction *function = module->functions.items[value->bits];
    uint32_t *known = map_slot(module->arena, targets, key_of_function(function));
    *known = *known == 0 || *known == function->index + 1 ? function->index + 1 : SEVERAL;
  }
}

void call_known_slots(IrModule *module) {
  Map targets = {0};
  vector_for (function, &module->functions) note_slots(module, &(*function)->code, &targets);
  vector_for (function, &module->functions) {
    vector_for (call, &(*function)->code.instructions) {
      if (call->operation != IR_CALL_SLOT && call->operation != IR_TAIL_CALL_SLOT) continue;
      uint32_t target = map_get(&targets, key_of_call(*function, call));
      if (target == 0 || target == SEVERAL) continue;
      Instruction direct = *call;
      direct.operation = is_tail_call(call->operation) ? IR_TAIL_CALL : IR_CALL;
      direct.immediate = target - 1;
      direct.operand_count--;
      if (!find_fault_in_call(module, *function, &(*function)->code, &direct)) *call = direct;
    }
  }
}
