// Closure conversion. A function value is a cell of captures, or an immediate if there are none, and a table slot.
// Its code takes the captures as a last parameter, and owns all its parameters so that any call can be a tail call.
#include "ir/lower_effects.h"

// In the library, a lambda also captures the place of the user's call.
static bool carries_site(const Lowerer *l) { return l->job.instance.definition->module->is_library; }

static const Locals *captures_of(const Expression *source) {
  return &(source->kind == EXPRESSION_LAMBDA ? source->lambda : source->handler->kept)->captures;
}

// Copies of a lambda share what it captures, so a resource among that is dropped when the cell is freed.
static bool needs_finaliser(Lowerer *l, const Expression *source) {
  bool does = false;
  vector_for (capture, captures_of(source)) does |= l->plan && needs_drop(l, concrete(l, (*capture)->type));
  return does;
}

static Constructor environment_of(Lowerer *l, const Expression *source) {
  IrTypes types = {0};
  if (needs_finaliser(l, source)) vector_push(l->arena, &types, IR_WORD);
  vector_for (capture, captures_of(source)) add_results(l, &types, concrete(l, (*capture)->type));
  if (carries_site(l)) add_results(l, &types, INT_TYPE);
  if (types.count == 0) return (Constructor){0};
  return needs_finaliser(l, source) ? finalised_cell_for(l, &types) : cell_for(l, &types);
}

static Value queue_for(Lowerer *l, JobKind kind, IrFunction *function, const Expression *source, Context context) {
  queue_job(l,
            (Job){.kind = kind,
                  .function = function,
                  .instance = l->job.instance,
                  .source = source,
                  .plan = l->plan,
                  .context = context,
                  .handler = l->job.handler,
                  .rigids = l->job.rigids},
            0, NO_TYPE);
  return ir_value(l->b, IR_WORD, VALUE_FUNCTION, function->index);
}

// It may be called from anywhere, so under any handlers, and under any `try` that the program has.
static Value declare_closure(Lowerer *l, JobKind kind, const char *name, const Expression *source) {
  const Module *module = l->job.instance.definition->module;
  TypeId type = concrete(l, source->type);
  IrFunction *function = declare_function(
      l, name,
      module->is_library ? l->job.function->span : (Span){module->syntax->source, source->site, source->site + 1});
  add_signature(l, function, type, false, takes_addresses(l, type, l->control.greatest));
  if (l->control.greatest > POWER_NONE) add_parameter(l, function, IR_WORD);
  add_parameter(l, function, IR_MAYBE_CELL);
  return queue_for(l, kind, function, source,
                   (Context){.power = power_of_mention(l, source), .catches = l->control.has_try});
}

IrFunction *declare_finaliser(Lowerer *l) {
  IrFunction *finaliser = declare_function(l, "finalise", l->job.function->span);
  add_parameter(l, finaliser, IR_WORD);
  l->uses_finalisers = l->module->has_finalised_cells = true;
  return finaliser;
}

void push_environment(Lowerer *l, const Expression *source) {
  if (needs_finaliser(l, source)) push(l, queue_for(l, JOB_FINALISER, declare_finaliser(l), source, (Context){0}));
  Constructor environment = environment_of(l, source);
  vector_for (capture, captures_of(source)) push_local(l, *capture);
  if (carries_site(l)) push(l, site_of(l, source));
  if (environment.storage.count > 0)
    make_cell(l, &environment);
  else
    push(l, no_cell(l));
}

void lower_lambda(Lowerer *l, const Expression *lambda) {
  Value slot = declare_closure(l, JOB_LAMBDA, "lambda", lambda);
  push_environment(l, lambda);
  push(l, slot);
}

// A lambda that keeps `resume` is seldom called twice, so it takes its captures and touches no count.
static bool is_used_up(Lowerer *l, const Expression *source) {
  if (l->job.kind != JOB_LAMBDA || !l->job.handler || !l->job.handler->handler->kept || needs_finaliser(l, source))
    return false;
  bool is = false;
  vector_for (capture, captures_of(source))
    is |= (*capture)->type == l->job.handler->handler->arms.items[0].resumption->type;
  return is;
}

static void push_captured(Lowerer *l, const Expression *source, Value cell) {
  Constructor environment = environment_of(l, source);
  bool takes = is_used_up(l, source);
  l->job.function->is_fusible |= takes;
  if (takes) cell = ir_unshare(l->b, cell);
  push_loads(l, takes ? IR_TAKE : IR_LOAD, cell, NO_VALUE, &environment.storage);
  if (takes) ir_append_on(l->b, IR_FREE, environment.storage.size, cell);
}

void bind_captures(Lowerer *l, const Expression *source, Value cell) {
  uint32_t base = height(l);
  uint32_t next = base + needs_finaliser(l, source);
  push_captured(l, source, cell);
  vector_for (capture, captures_of(source)) next += bind_at_home(l, *capture, HOME_VALUES, next);
  if (carries_site(l)) l->site = *stack_at(l, next);
  const Note *note = note_of(l, source);
  if (note && note->inner) {
    push(l, cell);
    bind_local(l, note->inner->local, height(l) - 1);
    enter_owner(l, note->inner);
  }
  l->stack.count = base;
}

void build_finaliser_call(Lowerer *l) {
  IrFunction *function = declare_function(l, "finalise_cell", l->job.function->span);
  function->replaces_kernel = true;
  for (int i = 0; i < 2; i++) add_parameter(l, function, IR_WORD);
  start_function(l, function);
  ir_call(l->b, IR_TAIL_CALL_SLOT, 0, (Value[]){1, 2}, 2, NULL, 0);
  finish_function(l);
}

// The cell is already dead, so it comes as a bare address. The captures are dropped in the order that the lambda first
// mentions them.
void build_finaliser(Lowerer *l) {
  bind_captures(l, l->job.source, 1);
  vector_for (capture, captures_of(l->job.source)) {
    if (!needs_drop(l, concrete(l, (*capture)->type))) continue;
    push_local(l, *capture);
    drop_top(l, concrete(l, (*capture)->type), 0, false);
  }
  ir_return(l->b, NULL, 0);
}

// A named function is wrapped to take captures too. Each mention has its own wrapper, which knows where it stands.
void lower_function_value(Lowerer *l, const Expression *mention) {
  push(l, no_cell(l));
  push(l, declare_closure(l, JOB_WRAPPER, name_of(l->program, mention->instance.definition->name), mention));
}

// The wrapper may be given addresses where the function wants values.
static void push_wrapped_arguments(Lowerer *l, TypeId type, bool takes_values) {
  Value next = 1;
  for (uint32_t i = 0; i < function_arity(l->types, type); i++) {
    TypeId parameter = type_argument(l->types, type, i);
    uint32_t count = layout_of(l, parameter)->count;
    push_run(l, next, count);
    next += count;
    if (!takes_values || parameter_mode(l->types, parameter) != MODE_MUT) continue;
    vector_push(l->arena, &l->loans, place_at_addresses(l, parameter, stack_at(l, l->stack.count -= count)));
    take_place(l, &vector_last(&l->loans));
  }
}

void build_wrapper(Lowerer *l) {
  const Expression *mention = l->job.source;
  TypeId type = concrete(l, mention->type);
  Instance instance = concrete_instance(l, mention->instance);
  push_wrapped_arguments(l, type,
                         takes_addresses(l, type, l->control.greatest) && !takes_addresses(l, type, l->context.power));
  bool is_tail = l->loans.count == 0;
  if (is_operation(instance.definition))
    lower_perform(l, instance, 0, l->job.function->span, true);
  else
    call_effectful(l, instance, l->context.power, 0, site_of(l, mention), is_tail);
  return_loans(l);
  return_from(l, 0);
}
