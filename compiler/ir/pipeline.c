// The order of the passes. Lowering keeps each function's simplified code. Then the small functions are optimised,
// callees first, so that they are ready to inline. The rest are finished one at a time, as they are reached.
#include "ir/passes.h"

Pipeline *new_pipeline(IrModule *module) {
  Pipeline *pipeline = arena_new(module->arena, Pipeline);
  *pipeline = (Pipeline){
      .module = module, .builder = {.arena = module->arena, .module = module}, .ranges = {.arena = module->arena}};
  return pipeline;
}

IrFunction *add_function(IrModule *module, const char *name, Span span) {
  IrFunction *function = arena_new(module->arena, IrFunction);
  *function = (IrFunction){.index = module->functions.count, .name = name, .span = span};
  vector_push(module->arena, &module->functions, function);
  return function;
}

static IrCode *simplify_built_code(Pipeline *pipeline, const IrFunction *function) {
  IrCode *code = &pipeline->builder.code;
  verify(pipeline->module, function, code, "building");
  simplify(pipeline, code);
  verify(pipeline->module, function, code, "simplifying");
  return code;
}

void keep_code(Pipeline *pipeline, IrFunction *function) {
  Arena *arena = pipeline->module->arena;
  const IrCode *code = simplify_built_code(pipeline, function);
  vector_assign(arena, &function->code.instructions, &code->instructions);
  vector_assign(arena, &function->code.operands, &code->operands);
  vector_assign(arena, &function->code.values, &code->values);
  function->code.label_count = code->label_count;
  function->is_small = is_small_enough_to_inline(function);
}

// A cycle through a function that is not inlined ends there, so only calls among the small ones matter.
static void prepare_small_functions(Pipeline *pipeline) {
  IrModule *module = pipeline->module;
  Graph calls = {.arena = module->arena};
  vector_for (function, &module->functions) {
    graph_add_node(&calls);
    if (!(*function)->is_small) continue;
    vector_for (instruction, &(*function)->code.instructions) {
      if (is_direct_call(instruction->operation)) graph_add_edge(&calls, instruction->immediate);
    }
  }
  Components components = graph_components(&calls);
  for (uint32_t i = 0; i < module->functions.count; i++) {
    IrFunction *function = module->functions.items[components.order[i]];
    if (!function->is_small || components.is_recursive[function->index]) continue;
    if (inline_calls(pipeline, function)) keep_code(pipeline, function);
    function->has_been_optimised = true;
    function->can_be_inlined = function->is_small;
  }
}

static void reach(Pipeline *pipeline, uint32_t index) {
  IrFunction *function = pipeline->module->functions.items[index];
  if (function->is_reached || function->is_kernel) return;
  function->is_reached = true;
  vector_push(pipeline->module->arena, &pipeline->reached, index);
}

static void reach_from(Pipeline *pipeline, const IrCode *code) {
  vector_for (instruction, &code->instructions) {
    if (is_direct_call(instruction->operation)) reach(pipeline, instruction->immediate);
  }
  vector_for (operand, &code->operands) {
    if (value_info(code, *operand)->kind == VALUE_FUNCTION) reach(pipeline, (uint32_t)value_info(code, *operand)->bits);
  }
}

static bool has_references(const IrCode *code) {
  vector_for (value, &code->values) {
    if (is_counted(value->type) && value->kind != VALUE_CONSTANT) return true;
  }
  return false;
}

static const IrCode *finish(Pipeline *pipeline, IrFunction *function) {
  bool is_rebuilt = !function->has_been_optimised && inline_calls(pipeline, function);
  if (is_rebuilt && function->has_fused_loop) {
    keep_code(pipeline, function);
    outline_loops(pipeline, function);
    is_rebuilt = false;
  }
  IrCode *code = is_rebuilt ? simplify_built_code(pipeline, function) : &function->code;
  if (!has_references(code)) return code;
  hoist_loads(pipeline, code);
  verify(pipeline->module, function, code, "hoisting loads");
  const IrCode *counted = count_references(pipeline, function, code);
  verify(pipeline->module, function, counted, "counting references");
  return counted;
}

const IrFunction *next_finished_function(IrModule *module, const IrCode **code) {
  Pipeline *pipeline = module->pipeline;
  if (pipeline->reached.count == 0) {
    if (module->has_frames) call_known_slots(module);
    prepare_small_functions(pipeline);
    vector_for (index, &module->written_functions) {
      if (!module->functions.items[*index]->can_be_inlined) reach(pipeline, *index);
    }
    vector_for (function, &module->functions) {
      if ((*function)->export_name || (*function)->replaces_kernel) reach(pipeline, (*function)->index);
    }
  }
  if (pipeline->finished == pipeline->reached.count) return NULL;
  IrFunction *function = module->functions.items[pipeline->reached.items[pipeline->finished++]];
  *code = finish(pipeline, function);
  reach_from(pipeline, *code);
  return function;
}
