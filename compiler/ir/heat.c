// The call graph, and how often each function may run. Work and bytes are only spent on code that may run often.
#include "ir/passes.h"

bool is_self_tail_call(const IrFunction *function, const Instruction *instruction) {
  return instruction->operation == IR_TAIL_CALL && instruction->immediate == function->index;
}

static void add_edge(IrModule *module, Graph *calls, uint32_t callee) {
  graph_add_edge(calls, callee);
  module->functions.items[callee]->mentions++;
}

// A tail call of itself is a loop, not recursion.
static void add_edges(IrModule *module, Graph *calls, IrFunction *function) {
  graph_add_node(calls);
  vector_for (instruction, &function->code.instructions) {
    if (is_self_tail_call(function, instruction))
      function->repeats = true;
    else if (is_direct_call(instruction->operation))
      add_edge(module, calls, instruction->immediate);
  }
  vector_for (value, &function->code.values) {
    if (value->kind != VALUE_FUNCTION) continue;
    IrFunction *target = module->functions.items[value->bits];
    add_edge(module, calls, target->index);
    target->has_slot = true;
    raise_heat(target, WARM);
  }
}

static void pass_heat_on(IrModule *module, const IrFunction *function) {
  uint32_t loop_depth = function->repeats;
  Indices *is_loop = &module->pipeline->replacements;
  vector_reset(module->arena, is_loop, function->code.label_count);
  vector_for (instruction, &function->code.instructions) {
    IrOperation operation = instruction->operation;
    if (operation == IR_LOOP) loop_depth += is_loop->items[instruction->immediate] = true;
    if (operation == IR_END) loop_depth -= is_loop->items[instruction->immediate];
    if (is_direct_call(operation) && !is_self_tail_call(function, instruction))
      raise_heat(module->functions.items[instruction->immediate], loop_depth > 0 ? HOT : function->heat);
  }
}

Components survey_calls(IrModule *module) {
  Graph calls = {.arena = module->arena};
  vector_for (function, &module->functions) add_edges(module, &calls, *function);
  Components components = graph_components(&calls);
  for (uint32_t i = module->functions.count; i-- > 0;) {
    IrFunction *function = module->functions.items[components.order[i]];
    function->is_recursive = components.is_recursive[function->index];
    raise_heat(function, function->is_recursive ? HOT : function->repeats ? WARM : COLD);
    pass_heat_on(module, function);
  }
  return components;
}
