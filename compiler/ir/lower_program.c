// Lowers the root file's functions, and the instances, lambdas and derived code that they need, one at a time.
#include "ir/lower.h"

static void start_job(Lowerer *l, Job job) {
  l->job = job;
  l->code = NULL;
  l->loop = NULL;
  l->context = job.context;
  l->evidence = l->link = l->guard = NO_VALUE;
  l->owners.count = l->leftovers.count = 0;
  l->call = NULL;
  l->has_suspension = false;
  l->site = NO_VALUE;
  l->stack.count = l->local_values.count = 0;
  l->plan = job.plan;
  uint32_t locals = job.plan                  ? job.plan->local_count
                    : job.instance.definition ? job.instance.definition->local_count
                                              : 0;
  l->local_starts.count = 0;
  vector_reserve(l->arena, &l->local_starts, locals);
  if (job.plan) {
    vector_reset(l->arena, &l->homes, locals);
    vector_reset(l->arena, &l->flags, job.plan->paths.count);
    vector_reset(l->arena, &l->is_gone, job.plan->paths.count);
  }
  ir_start(l->b, job.function);
  if (may_stop(job.context)) l->stopped = ir_block(l->b);
}

void start_function(Lowerer *l, IrFunction *function) { start_job(l, (Job){.function = function}); }

static void build_callable(Lowerer *l, const Callable *code, TypeId type, Power power) {
  bool is_by_address =
      l->plan && type_kind(l->types, type) == TYPE_FUNCTION && takes_addresses(l, concrete(l, type), power);
  uint32_t next = 0;
  l->code = code;
  push_run(l, 1, l->job.function->parameters.count);
  if (l->job.kind == JOB_LAMBDA) bind_captures(l, l->job.source, l->job.function->parameters.count);
  vector_for (parameter, &code->parameters) {
    if (is_by_address && (*parameter)->mode == MODE_MUT)
      bind_at_home(l, *parameter, HOME_ADDRESSES, next);
    else
      bind_local(l, *parameter, next);
    settle_local(l, *parameter);
    next += layout_for(l, (*parameter)->type)->count;
  }
  l->stack.count = 0;
  if (l->job.kind == JOB_FUNCTION && takes_site(l->job.instance.definition)) l->site = next + 1;
  lower_result(l, code->body);
}

// The chain of handlers is the last parameter, but for a closure's captures.
static void find_evidence(Lowerer *l) {
  uint32_t count = l->job.function->parameters.count;
  if (l->job.kind == JOB_FUNCTION && l->context.power > POWER_NONE) l->evidence = count;
  if ((l->job.kind == JOB_LAMBDA || l->job.kind == JOB_WRAPPER) && l->control.greatest > POWER_NONE)
    l->evidence = count - 1;
}

// A part of a handler has no parameters of its own, and never ends in a call that does not return.
static void build_part(Lowerer *l, void (*build)(Lowerer *)) {
  const Callable part = {.body = &(Expression){.type = UNIT_TYPE}};
  l->code = &part;
  build(l);
  l->code = NULL;
}

void check_value_limit(Lowerer *l, const IrFunction *function) {
  if (function->parameters.count > LIMIT_PARAMETERS || function->results.count > LIMIT_PARAMETERS) {
    Diagnostic *error = report(l->module->diagnostics, ERROR_LIMIT, function->span,
                               "this function takes more than the limit of %d machine values", LIMIT_PARAMETERS);
    add_help(error, "pass some of its parameters in a struct");
  }
}

void finish_function(Lowerer *l) {
  if (may_stop(l->job.context)) finish_stopping(l);
  check_value_limit(l, l->job.function);
  keep_code(l->module->pipeline, l->job.function);
  if (l->has_suspension) split_resumable(l, l->job.function);
}

static void run_job(Lowerer *l, Job job) {
  if (job.kind == JOB_FUNCTION || job.kind == JOB_INITIALISER) {
    if (!l->module->keeps_checks) prove_checks(l->program, job.instance.definition);
    check_rivalries_of_instance(l->program, l->module->diagnostics, job.instance);
    job.plan = plan_for_lowering(l->program, l->module->diagnostics, job.instance, &l->control);
  }
  if (l->module->diagnostics->error_count > 0) return;
  start_job(l, job);
  find_evidence(l);
  job.function->origin = l->b->origin = origin_at(l, job.function->span);
  switch (job.kind) {
  case JOB_FUNCTION:
    build_callable(l, &job.instance.definition->code, job.instance.definition->type, job.context.power);
    break;
  case JOB_LAMBDA: build_callable(l, job.source->lambda, job.source->type, l->control.greatest); break;
  case JOB_FINALISER: build_finaliser(l); break;
  case JOB_PARCEL_FINALISER: build_parcel_finaliser(l); break;
  case JOB_DROP: build_drop(l); break;
  case JOB_OWED_DROP: build_owed_drop(l); break;
  case JOB_ENTRY: build_part(l, build_entry); break;
  case JOB_ARM: build_part(l, build_general_arm); break;
  case JOB_HANDLED: build_part(l, build_handled); break;
  case JOB_DRIVER: build_part(l, build_driver); break;
  case JOB_BASE: build_part(l, build_base); break;
  case JOB_RUNNER: build_frame_runner(l); break;
  case JOB_TWIN: build_twin(l); break;
  case JOB_WRAPPER: build_wrapper(l); break;
  case JOB_INITIALISER: build_initialiser(l); break;
  case JOB_DIFFERENCE:
  case JOB_KEY_DIFFERENCE:
  case JOB_TOTAL_ORDER:
  case JOB_ORDER: build_comparison(l); break;
  case JOB_HASH: build_hash(l); break;
  case JOB_SHOW: build_show(l); break;
  }
  finish_function(l);
}

// The newest first, so that a chain of ever larger instances soon meets the limit on types.
void run_jobs(Lowerer *l) {
  while (l->jobs.count > 0 && l->module->diagnostics->error_count == 0) {
    Job job = vector_pop(&l->jobs);
    if (!job.function->is_kernel) run_job(l, job);
  }
}

IrFunction *declare_export(Lowerer *l, const Definition *definition, const char *name) {
  IrFunction *function = declare_function(l, name, definition_span(definition));
  function->export_name = name;
  return function;
}

// What `main` returns is printed.
static void call_main(Lowerer *l, Definition *entry) {
  TypeId result = function_result(l->types, entry->type);
  call_instance(l, (Instance){.definition = entry}, 0, entry->module->is_library ? int_constant(l, 0) : NO_VALUE,
                false);
  if (result == UNIT_TYPE || result == NEVER_TYPE) return;
  uint32_t count = height(l);
  push_copies(l, 0, count);
  call_library(l, "prelude", "println", result, count, false);
  if (needs_drop(l, result)) drop_top(l, result, 0, false);
  l->stack.count = 0;
}

// A debug build releases every global, and only knows them all once what this calls is lowered. So it is built twice.
void build_start(Lowerer *l, Definition *entry, const char *name) {
  IrFunction *function = declare_export(l, entry, name);
  for (int round = 0; round <= l->module->is_debug; round++) {
    start_function(l, function);
    call_main(l, entry);
    if (round > 0 && ends_program(l, entry)) {
      release_globals(l);
      call_kernel(l, KERNEL_CHECK_FOR_LEAKS, NULL);
    }
    ir_return(l->b, NULL, 0);
    finish_function(l);
    run_jobs(l);
  }
}

static void lower_written_function(Lowerer *l, Definition *definition, bool may_export) {
  Instance instance = {.definition = definition};
  IrFunction *function = instance_function(l, instance, (Context){0});
  vector_push(l->arena, &l->module->written_functions, function->index);
  run_job(l, (Job){.kind = JOB_FUNCTION, .function = function, .instance = instance});
  run_jobs(l);
  if (may_export && is_exported(l, definition)) build_export(l, definition);
}

IrModule *lower_program(Program *program, Diagnostics *diagnostics, BuildOptions options) {
  Arena *arena = diagnostics->arena;
  const Module *root = program->root;
  IrModule *module = arena_new(arena, IrModule);
  *module = (IrModule){.arena = arena,
                       .diagnostics = diagnostics,
                       .is_debug = options.is_debug,
                       .is_traced = options.is_traced,
                       .keeps_checks = options.keeps_checks,
                       .optimises = options.optimises,
                       .source_map = options.source_map,
                       .forms = {.arena = arena},
                       .cell_layouts = {.arena = arena},
                       .file_names = {.arena = arena}};
  module->pipeline = new_pipeline(module);
  Lowerer lowerer = {
      .arena = arena, .program = program, .types = &program->types, .module = module, .b = &module->pipeline->builder};
  program->types.allows_any_size = true;
  lowerer.control = survey_control(program, arena);
  vector_reserve(arena, &lowerer.stack, MOST_SCALARS);
  vector_reserve(arena, &lowerer.local_values, MOST_SCALARS);
  vector_reset(arena, &lowerer.plain_functions, program->definitions.count);
  for (uint32_t id = root->first_definition; id < root->end_definition && diagnostics->error_count == 0; id++) {
    if (is_lowered_in_order(&lowerer, program->definitions.items[id]))
      lower_written_function(&lowerer, program->definitions.items[id], !options.is_for_tests && !options.is_for_forms);
  }
  if (options.is_for_tests) {
    build_tests(&lowerer);
  } else if (options.is_for_forms) {
    if (diagnostics->error_count == 0) build_forms(&lowerer);
  } else if (root->main) {
    build_start(&lowerer, root->main, "_start");
    build_frame_entries(&lowerer);
  }
  if (diagnostics->error_count > 0) return module;
  build_dispatchers(&lowerer);
  if (lowerer.uses_finalisers) build_finaliser_call(&lowerer);
  module->is_lowered = true;
  return module;
}
