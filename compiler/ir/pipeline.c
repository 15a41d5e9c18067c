// The order of the passes. Lowering keeps each function's simplified code. Then the functions that may be inlined are
// improved, callees first. The rest are improved one at a time, as they are reached, and each is then finished.
#include "ir/passes.h"

// Inlining a function that is given a lambda shows a call of that lambda, which can be inlined in its turn. A small
// recursive function is inlined into itself twice.
enum { MOST_INLINING_ROUNDS = 4, MOST_THREADING_ROUNDS = 3, DEEPEST_FLATTENING = 2, MOST_LONE_INSTRUCTIONS = 2000 };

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

void copy_code(Arena *arena, IrCode *copy, const IrCode *code) {
  vector_assign(arena, &copy->instructions, &code->instructions);
  vector_assign(arena, &copy->operands, &code->operands);
  vector_assign(arena, &copy->values, &code->values);
  copy->label_count = code->label_count;
}

static void verify_if_debug(const Pipeline *pipeline, const IrFunction *function, const IrCode *code,
                            const char *doing) {
  if (pipeline->module->is_debug) verify(pipeline->module, function, code, doing);
}

static void simplify_built_code(Pipeline *pipeline, const IrFunction *function, const char *doing) {
  IrCode *code = &pipeline->builder.code;
  verify_if_debug(pipeline, function, code, doing);
  simplify(pipeline, code);
  verify_if_debug(pipeline, function, code, "simplifying");
}

void keep_code(Pipeline *pipeline, IrFunction *function) {
  simplify_built_code(pipeline, function, "building");
  copy_code(pipeline->module->arena, &function->code, &pipeline->builder.code);
}

// Gives the code as the pass leaves it, which lasts until the next pass has built its own.
static IrCode *run(Pipeline *pipeline, IrFunction *function, IrCode *code, Pass *pass, const char *doing) {
  if (!pass(pipeline, function, code)) return code;
  simplify_built_code(pipeline, function, doing);
  pipeline->rebuildings++;
  IrCode built = pipeline->builder.code;
  pipeline->builder.code = pipeline->latest;
  pipeline->latest = built;
  return &pipeline->latest;
}

static bool may_be_busy(const IrFunction *function, const IrCode *code) {
  return function->heat != COLD || has_operation(code, IR_LOOP);
}

static IrCode *improve(Pipeline *pipeline, IrFunction *function) {
  IrCode *code = &function->code;
  if (function->has_been_improved) return code;
  function->has_been_improved = true;
  if (!may_be_rearranged(pipeline->module, function)) {
    code = run(pipeline, function, code, inline_calls, "inlining");
    return pipeline->module->optimises ? run(pipeline, function, code, loop_self_calls, "making a loop") : code;
  }
  for (uint32_t round = 0; round < MOST_INLINING_ROUNDS; round++) {
    pipeline->has_found_function = false;
    code = run(pipeline, function, code, inline_calls, "inlining");
    code = run(pipeline, function, code, unbox_cells, "unboxing");
    if (!pipeline->has_found_function && (round > 0 || function->inlining != INLINED_INTO_ITSELF)) break;
  }
  code = run(pipeline, function, code, loop_self_calls, "making a loop");
  if (!may_be_busy(function, code)) return code;
  for (uint32_t round = 0, before = UINT32_MAX; round < MOST_THREADING_ROUNDS && before != pipeline->rebuildings;
       round++) {
    code = run(pipeline, function, code, straighten_jumps, "straightening jumps");
    before = pipeline->rebuildings;
    code = run(pipeline, function, code, thread_jumps, "threading jumps");
  }
  return code;
}

// Whether a function can borrow depends on its code after inlining, and its callers' code on that.
static void prepare_functions(Pipeline *pipeline) {
  IrModule *module = pipeline->module;
  uint32_t count = module->functions.count;
  call_known_slots(module);
  Components components = survey_calls(module);
  for (uint32_t i = 0; i < count; i++) {
    IrFunction *function = module->functions.items[components.order[i]];
    function->inlining = choose_inlining(module, function);
    if (function->inlining != INLINED_NOWHERE || function->repeats) {
      const IrCode *code = improve(pipeline, function);
      if (code != &function->code) copy_code(module->arena, &function->code, code);
      function->inlining = choose_inlining(module, function);
    }
    infer_borrowed_parameters(pipeline, function);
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

static IrCode *count(Pipeline *pipeline, IrFunction *function, IrCode *code) {
  if (!has_references(code)) return code;
  hoist_loads(pipeline, code);
  verify_if_debug(pipeline, function, code, "hoisting loads");
  code = count_references(pipeline, function, code);
  verify_if_debug(pipeline, function, code, "counting references");
  return code;
}

// A program's time goes to few of its loops, and seldom to one that is entered once. So a program with very many of
// those has only the first ones copied, which keeps its module small and quick to compile.
static bool is_worth_copying(Pipeline *pipeline, const IrFunction *function, const IrCode *code) {
  if (function->is_lone_loop) pipeline->lone_instructions += code->instructions.count;
  return has_operation(code, IR_LOOP) &&
         (!function->is_lone_loop || pipeline->lone_instructions <= MOST_LONE_INSTRUCTIONS);
}

// The turns of a flattened loop repeat much, and only without that may the loop around them be short enough too.
static IrCode *flatten(Pipeline *pipeline, IrFunction *function, IrCode *code) {
  for (uint32_t depth = 0; depth < DEEPEST_FLATTENING; depth++) {
    uint32_t before = pipeline->rebuildings;
    code = run(pipeline, function, code, flatten_loops, "flattening loops");
    if (before == pipeline->rebuildings) break;
    code = run(pipeline, function, code, straighten_jumps, "straightening flattened loops");
  }
  return code;
}

static IrCode *tighten(Pipeline *pipeline, IrFunction *function, IrCode *code) {
  code = run(pipeline, function, code, select_values, "selecting values");
  if (!is_worth_copying(pipeline, function, code))
    return run(pipeline, function, code, number_values, "numbering values");
  code = flatten(pipeline, function, code);
  code = run(pipeline, function, code, assume_unique_rows, "assuming unique rows");
  code = run(pipeline, function, code, peel_loops, "peeling loops");
  code = run(pipeline, function, code, number_values, "numbering values");
  uint32_t before = pipeline->rebuildings;
  code = run(pipeline, function, code, peel_loops_again, "peeling loops again");
  if (before != pipeline->rebuildings) code = run(pipeline, function, code, number_values, "numbering values again");
  code = run(pipeline, function, code, batch_loops, "unrolling loops");
  return run(pipeline, function, code, keep_lengths, "keeping lengths");
}

static const IrCode *finish(Pipeline *pipeline, IrFunction *function) {
  IrCode *code = improve(pipeline, function);
  if (pipeline->module->optimises) code = run(pipeline, function, code, outline_loops, "outlining loops");
  code = count(pipeline, function, code);
  if (!pipeline->module->optimises || !may_be_busy(function, code)) return code;
  function->is_counted = true;
  code = run(pipeline, function, code, reuse_cells, "reusing cells");
  unshare_in_place(pipeline, code);
  code = tighten(pipeline, function, code);
  remove_dead_stores(code);
  return code;
}

static void reach_roots(Pipeline *pipeline) {
  IrModule *module = pipeline->module;
  vector_for (index, &module->written_functions) {
    Inlining inlining = module->functions.items[*index]->inlining;
    if (inlining != INLINED_ANYWHERE && inlining != INLINED_WHERE_BUSY) reach(pipeline, *index);
  }
  vector_for (function, &module->functions) {
    if ((*function)->export_name || (*function)->replaces_kernel) reach(pipeline, (*function)->index);
  }
}

const IrFunction *next_finished_function(IrModule *module, const IrCode **code) {
  Pipeline *pipeline = module->pipeline;
  if (pipeline->reached.count == 0) {
    if (module->optimises) prepare_functions(pipeline);
    reach_roots(pipeline);
  }
  if (pipeline->finished == pipeline->reached.count) return NULL;
  IrFunction *function = module->functions.items[pipeline->reached.items[pipeline->finished++]];
  *code = finish(pipeline, function);
  reach_from(pipeline, *code);
  return function;
}
