// Closure conversion. A function value is a cell of captures, or an immediate if there are none, and a table slot.
// Its code takes the captures as a last parameter, and owns all its parameters so that any call can be a tail call.
#include "ir/lower.h"

// In the library, a lambda also captures the place of the user's call.
static bool carries_site(const Lowerer *l) { return l->job.instance.definition->module->is_library; }

static Constructor environment_of(Lowerer *l, const Callable *lambda) {
  IrTypes types = {0};
  vector_for (capture, &lambda->captures) add_results(l, &types, concrete(l, (*capture)->type));
  if (carries_site(l)) add_results(l, &types, INT_TYPE);
  Constructor environment = {.storage = {.count = types.count, .types = types.items}};
  if (types.count > 0) arrange_cell(l, &environment, 0);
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

void lower_lambda(Lowerer *l, const Expression *lambda) {
  IrFunction *function = declare_closure(l, "lambda", lambda);
  queue_job(l, (Job){.kind = JOB_LAMBDA, .function = function, .instance = l->job.instance, .source = lambda}, 0,
            NO_TYPE);
  Constructor environment = environment_of(l, lambda->lambda);
  vector_for (capture, &lambda->lambda->captures) push_local(l, *capture);
  if (carries_site(l)) push(l, site_of(l, lambda));
  if (environment.storage.count > 0) {
    make_cell(l, &environment);
  } else {
    push(l, no_cell(l));
  }
  push(l, ir_value(l->b, IR_WORD, VALUE_FUNCTION, function->index));
}

void bind_captures(Lowerer *l, Value cell) {
  Constructor environment = environment_of(l, l->code);
  uint32_t next = height(l);
  push_loads(l, IR_LOAD, cell, NO_VALUE, &environment.storage);
  vector_for (capture, &l->code->captures) {
    Local fixed = **capture;
    fixed.is_mutable = false;
    bind_local(l, &fixed, next);
    next += layout_for(l, fixed.type)->count;
  }
  if (carries_site(l)) l->site = *stack_at(l, next);
  l->stack.count -= environment.storage.count;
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
