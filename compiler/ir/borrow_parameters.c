// Borrow inference, after Ullrich and de Moura, "Counting Immutable Beans" (2019). A parameter that is only looked at
// is lent, so neither the caller nor the callee touches its count. Any choice is correct, but for tail calls.
#include "ir/passes.h"

enum { MOST_INFERRED = 32, MOST_ROUNDS = 8 };

// A call that lends something has to come back to drop it, so none may be part of a cycle of tail calls.
static bool may_be_in_tail_cycle(const IrModule *module, const IrFunction *function) {
  vector_for (instruction, &function->code.instructions) {
    if (instruction->operation == IR_TAIL_CALL_SLOT) return true;
    if (instruction->operation == IR_TAIL_CALL && !module->functions.items[instruction->immediate]->comes_back)
      return true;
  }
  return false;
}

// A cell that is taken apart by a function that makes others is best owned, so that it can be reused.
static bool needs_own(const IrModule *module, const Instruction *instruction, uint32_t operand, bool allocates) {
  if (instruction->operation == IR_LOAD) return allocates && instruction->operand_count == 1;
  return instruction->operation == IR_KEEP ||
         (instruction->operation != IR_MOVE && consumes(module, instruction, operand));
}

// Each value has a bit for each parameter that it may be, or be inside. False once there is nothing more to learn.
static bool spread_sources(const IrModule *module, const IrCode *code, uint32_t *sources, uint32_t *owned) {
  bool allocates = has_operation(code, IR_NEW);
  bool has_grown = false;
  vector_for (instruction, &code->instructions) {
    const Value *operands = operands_of(code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
      if (!(sources[operands[i]] & ~*owned) || !needs_own(module, instruction, i, allocates)) continue;
      *owned |= sources[operands[i]];
      has_grown = true;
    }
    if (instruction->operation != IR_MOVE && instruction->operation != IR_LOAD) continue;
    if (!is_counted(value_info(code, instruction->result)->type)) continue;
    has_grown |= (sources[operands[0]] & ~sources[instruction->result]) != 0;
    sources[instruction->result] |= sources[operands[0]];
  }
  return has_grown;
}

static void lend(IrFunction *function, uint32_t candidates, uint32_t owned) {
  for (uint32_t i = 0; i < MOST_INFERRED; i++) {
    if (candidates >> i & 1) function->parameters.items[i].is_borrowed = !(owned >> i & 1);
  }
}

// The host and calls through a slot give up all their arguments. A finaliser has to run at its cell's last use.
void infer_borrowed_parameters(Pipeline *pipeline, IrFunction *function) {
  const IrModule *module = pipeline->module;
  function->comes_back = !may_be_in_tail_cycle(module, function);
  if (!function->comes_back || function->heat == COLD || function->is_kernel || function->has_slot ||
      function->export_name || function->replaces_kernel || module->has_finalised_cells)
    return;
  Indices *sources = &pipeline->replacements;
  vector_reset(module->arena, sources, function->code.values.count);
  uint32_t candidates = 0;
  for (uint32_t i = 0; i < function->parameters.count && i < MOST_INFERRED; i++) {
    IrParameter parameter = function->parameters.items[i];
    if (is_counted(parameter.type) && !parameter.is_borrowed) candidates |= sources->items[i + 1] = 1U << i;
  }
  uint32_t owned = 0;
  lend(function, candidates, owned);
  for (uint32_t round = 0; owned != candidates && spread_sources(module, &function->code, sources->items, &owned);
       round++) {
    if (round == MOST_ROUNDS) owned = candidates;
    lend(function, candidates, owned);
  }
}
