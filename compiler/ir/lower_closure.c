// Closure conversion. A function value is a cell of captures, or an immediate if there are none, and a table slot.
// Its code takes the captures as a last parameter, and owns all its parameters so that any call can be a tail call.
#include "ir/lower.h"

// In the library, a lambda also captures the place of the user's call.
static bool carries_site(const Lowerer *l) { return l->job.instance.definition->module->is_library; }

// Copies of a lambda share what it captures, so a resource among that is dropped when the cell is freed.
static bool needs_finaliser(Lowerer *l, const Callable *lambda) {
  bool does = false;
  vector_for (capture, &lambda->captures) does |= l->plan && needs_drop(l, concrete(l, (*capture)->type));
  return does;
}

static Constructor environment_of(Lowerer *l, const Callable *lambda) {
  IrTypes types = {0};
  if (needs_finaliser(l, lambda)) vector_push(l->arena, &types, IR_WORD);
  vector_for (capture, &lambda->captures) add_results(l, &types, concrete(l, (*capture)->type));
  if (carries_site(l)) add_results(l, &types, INT_TYPE);
  Constructor environment = {.storage = {.count = types.count, .types = types.items}};
  if (needs_finaliser(l, lambda))
    arrange_finalised_cell(l, &environment);
  else if (types.count > 0)
    arrange_cell(l, &environment, 0);
  return environment;
}

static IrFunction *declare_closure(Lowerer *l, const char *name, const Expression *expression) {
  const Module *module = l->job.instance.definition->module;
  IrFunction *function =
      declare_function(l, name,
                       module->is_library ? l->job.function->span
                                          : (Span){module->syntax->source, expression->site, expression->site + 1});
  add_signature(l, function, concrete(l, expression->type), false);
  vector_push(l->arena, &function->parameters, (IrParameter){.type = IR_MAYBE_CELL});
  return function;
}

static Value queue_for_lambda(Lowerer *l, JobKind kind, IrFunction *function, const Expression *lambda) {
  queue_job(l,
            (Job){.kind = kind, .function = function, .instance = l->job.instance, .source = lambda, .plan = l->plan},
            0, NO_TYPE);
  return ir_value(l->b, IR_WORD, VALUE_FUNCTION, function->index);
}

void lower_lambda(Lowerer *l, const Expression *lambda) {
  Value slot = queue_for_lambda(l, JOB_LAMBDA, declare_closure(l, "lambda", lambda), lambda);
  if (needs_finaliser(l, lambda->lambda)) {
    IrFunction *finaliser = declare_function(l, "finalise", l->job.function->span);
    vector_push(l->arena, &finaliser->parameters, (IrParameter){.type = IR_WORD});
    l->uses_finalisers = true;
    push(l, queue_for_lambda(l, JOB_FINALISER, finaliser, lambda));
  }
  Constructor environment = environment_of(l, lambda->lambda);
  vector_for (capture, &lambda->lambda->captures) push_local(l, *capture);
  if (carries_site(l)) push(l, site_of(l, lambda));
  if (environment.storage.count > 0) {
    make_cell(l, &environment);
  } else {
    push(l, no_cell(l));
  }
  push(l, slot);
}

void bind_captures(Lowerer *l, Value cell) {
  Constructor environment = environment_of(l, l->code);
  uint32_t next = height(l) + needs_finaliser(l, l->code);
  push_loads(l, IR_LOAD, cell, NO_VALUE, &environment.storage);
  vector_for (capture, &l->code->captures) {
    Local fixed = **capture;
    fixed.is_mutable = false;
    bind_local(l, &fixed, next);
    next += layout_for(l, fixed.type)->count;
  }
  if (carries_site(l)) l->site = *stack_at(l, next);
  l->stack.count -= environment.storage.count;
  const Note *note = note_of(l, l->job.source);
  if (!note || !note->inner) return;
  push(l, cell);
  push(l, word_constant(l, 0));
  bind_local(l, note->inner->local, height(l) - 2);
  l->stack.count -= 2;
}

void build_finalising(Lowerer *l) {
  IrFunction *function = declare_function(l, "finalise_cell", l->job.function->span);
  function->replaces_kernel = true;
  for (int i = 0; i < 2; i++) vector_push(l->arena, &function->parameters, (IrParameter){.type = IR_WORD});
  start_job(l, (Job){.function = function});
  ir_call(l->b, IR_TAIL_CALL_SLOT, 0, (Value[]){1, 2}, 2, NULL, 0);
  finish_function(l);
}

// The cell is already dead, so it comes as a bare address.
// The captures are dropped in the order that the lambda first mentions them.
void build_finaliser(Lowerer *l) {
  l->code = l->job.source->lambda;
  bind_captures(l, 1);
  vector_for (capture, &l->code->captures) {
    if (!needs_drop(l, concrete(l, (*capture)->type))) continue;
    push_local(l, *capture);
    drop_top(l, concrete(l, (*capture)->type), 0, false);
  }
  ir_append(l->b, IR_RETURN, 0, NULL, 0, NO_VALUE, 0);
}

// A named function is wrapped to take captures too. Each mention has its own wrapper, which knows where it stands.
void lower_function_value(Lowerer *l, const Expression *mention) {
  IrFunction *wrapper = declare_closure(l, name_of(l->program, mention->instance.definition->name), mention);
  queue_job(l, (Job){.kind = JOB_WRAPPER, .function = wrapper, .instance = l->job.instance, .source = mention}, 0,
            NO_TYPE);
  push(l, no_cell(l));
  push(l, ir_value(l->b, IR_WORD, VALUE_FUNCTION, wrapper->index));
}

void build_wrapper(Lowerer *l) {
  const Expression *mention = l->job.source;
  push_run(l, 1, l->job.function->parameters.count - 1);
  Value site = site_of(l, mention);
  call_instance(l, concrete_instance(l, mention->instance), 0, site, true);
}
