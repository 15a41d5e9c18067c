// A handler that suspends its computation. The handled expression is a function, which a driver calls, and later runs
// the frames of. When they stop, the driver goes on to the arm that is wanted, and `resume` is another call of the
// driver.
#include "ir/lower_effects.h"

// The parameters of a driver, and of an arm. A driver's weight is negative for the first call.
enum { RECORD = 1, OUTER, FRAMES, WEIGHT, GUARD = WEIGHT };

static Context context_of_outer_parts(const Lowerer *l, const HandlerInstance *instance) {
  return (Context){.power = instance->power, .catches = l->control.has_try};
}

static IrFunction *declare_outer_part(Lowerer *l, const HandlerInstance *instance, const char *name, IrType last) {
  const IrType parameters[] = {IR_CELL, IR_WORD, IR_MAYBE_CELL, last};
  IrFunction *function = declare_function(
      l, name, node_span(instance->job.instance.definition->module->syntax, instance->expression->node));
  for (uint32_t i = 0; i < COUNT_OF(parameters); i++)
    vector_push(l->arena, &function->parameters, (IrParameter){.type = parameters[i]});
  add_results(l, &function->results, concrete(l, instance->expression->type));
  return function;
}

IrFunction *declare_general_arm(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm) {
  IrFunction *function = declare_outer_part(l, instance, name_of(l->program, arm->operation->name), IR_MAYBE_CELL);
  queue_part(l, instance,
             (Job){.kind = JOB_ARM,
                   .function = function,
                   .context = context_of_outer_parts(l, instance),
                   .arm = arm,
                   .rigids = l->job.rigids});
  return function;
}

static void find_only_arm(Lowerer *l, HandlerInstance *instance) {
  const HandlerArm *only = NULL;
  vector_for (arm, &instance->handler->arms) {
    if (kind_of_arm(&l->control, arm) != ARM_GENERAL) continue;
    if (only || arm->operation->generics.count > arm->operation->parent->generics.count) return;
    only = arm;
  }
  if (only) instance->only_arm = declare_general_arm(l, instance, only);
}

void declare_general_parts(Lowerer *l, HandlerInstance *instance) {
  instance->driver = declare_outer_part(l, instance, "handle", IR_INT);
  instance->body = declare_function(l, "handled", instance->driver->span);
  vector_push(l->arena, &instance->body->parameters, (IrParameter){.type = IR_WORD});
  add_results(l, &instance->body->results, concrete(l, instance->expression->operands[0]->type));
  queue_part(l, instance,
             (Job){.kind = JOB_DRIVER, .function = instance->driver, .context = context_of_outer_parts(l, instance)});
  queue_part(l, instance,
             (Job){.kind = JOB_HANDLED,
                   .function = instance->body,
                   .context = {POWER_SUSPENDS, l->control.has_try, instance}});
  find_only_arm(l, instance);
  register_handler(l, instance);
  l->uses_frames = true;
}

void build_handled(Lowerer *l) {
  l->link = l->evidence = 1;
  bind_handler_captures(l, l->job.handler, l->link, true);
  lower_to(l, l->job.handler->expression->operands[0], (Destination){.kind = TO_CALLER});
}

void call_driver(Lowerer *l, const HandlerInstance *instance, Value record, Value frames, Value weight, bool is_tail) {
  uint32_t base = height(l);
  push(l, record);
  push(l, instance->power > POWER_NONE ? evidence_here(l) : word_constant(l, 0));
  push(l, frames);
  push(l, weight);
  call_in_context(l, instance->driver, context_of_outer_parts(l, instance), base, is_tail);
}

// Only a continuation with something to unwind needs one. The handlers around a kept one may be gone by then.
static Value make_guard(Lowerer *l, const HandlerInstance *instance, Value frames) {
  static const uint8_t FIELDS[] = {IR_WORD, IR_MAYBE_CELL, IR_CELL, IR_WORD, IR_WORD, IR_WORD, IR_INT};
  Value guard = ir_value(l->b, IR_MAYBE_CELL, VALUE_VARIABLE, 0);
  Value weight = read_control(l, CONTROL_WEIGHT, IR_INT);
  Value zero = word_constant(l, 0);
  const Value fields[] = {zero, frames, RECORD, l->link, instance->handler->kept ? zero : OUTER, zero, weight};
  Constructor cell = {.storage = {.count = COUNT_OF(FIELDS), .types = (uint8_t *)FIELDS}};
  arrange_finalised_cell(l, &cell);
  ir_if(l->b, ir_compare(l->b, IS_UNEQUAL, weight, int_constant(l, 0)));
  for (uint32_t i = 0; i < COUNT_OF(fields); i++) push(l, fields[i]);
  make_cell(l, &cell);
  ir_move(l->b, guard, pop(l));
  write_control(l, CONTROL_WEIGHT, int_constant(l, 0));
  ir_else(l->b);
  ir_move(l->b, guard, no_cell(l));
  ir_end(l->b);
  return guard;
}

static void enter_arm(Lowerer *l, const HandlerInstance *instance) {
  write_control(l, CONTROL_STATUS, word_constant(l, RUNNING));
  Value frames = call_kernel(l, KERNEL_TAKE_FRAMES, NULL);
  Value guard = make_guard(l, instance, frames);
  Value operands[] = {RECORD, OUTER, frames, guard, read_control(l, CONTROL_REASON, IR_WORD)};
  if (instance->only_arm)
    ir_call(l->b, IR_TAIL_CALL, instance->only_arm->index, operands, GUARD, NULL, 0);
  else
    ir_call(l->b, IR_TAIL_CALL_SLOT, 0, operands, COUNT_OF(operands), NULL, 0);
}

static void resume_frames(Lowerer *l, Value frames, Value weight) {
  call_kernel(l, KERNEL_RESUME_FRAMES, (Value[]){l->link, OUTER, frames, weight});
  ir_keep(l->b, RECORD);
}

// The first call has no frames yet, and its result goes the way of a last frame's.
static void run_computation(Lowerer *l, const HandlerInstance *instance) {
  ir_if(l->b, ir_compare(l->b, IS_LESS, WEIGHT, int_constant(l, 0)));
  Value first = ir_call(l->b, IR_CALL, instance->body->index, &l->link, 1, instance->body->results.items,
                        instance->body->results.count);
  ir_append(l->b, IR_STORE, LINK_NEXT, (Value[]){l->link, word_constant(l, 0)}, 2, NO_VALUE, 0);
  ir_keep(l->b, RECORD);
  ir_if(l->b, has_status(l, RUNNING));
  push_run(l, first, instance->body->results.count);
  send_scalars(l, &instance->body->results);
  ir_end(l->b);
  ir_else(l->b);
  resume_frames(l, FRAMES, WEIGHT);
  ir_end(l->b);
}

// An operation for a handler further out suspends the driver too, with this computation inside its frame.
static void await_own_operation(Lowerer *l, const HandlerInstance *instance) {
  bool forwards = instance->power == POWER_SUSPENDS;
  IrLabel again = forwards ? ir_open(l->b, IR_LOOP, NULL, 0) : 0;
  ir_if(l->b, has_status(l, SUSPENDING));
  if (forwards) {
    ir_if(l->b, ir_compare(l->b, IS_UNEQUAL, read_control(l, CONTROL_TARGET, IR_WORD), l->link));
    suspend_around_frames(l, NULL);
    Value weight = pop(l);
    resume_frames(l, pop(l), weight);
    ir_jump(l->b, again);
    ir_end(l->b);
  }
  enter_arm(l, instance);
  ir_end(l->b);
  if (forwards) ir_end(l->b);
}

void build_driver(Lowerer *l) {
  const Destination caller = {.kind = TO_CALLER};
  const HandlerInstance *instance = l->job.handler;
  l->link = link_of(l, instance, RECORD);
  l->evidence = OUTER;
  run_computation(l, instance);
  await_own_operation(l, instance);
  IrLabel done = ir_block(l->b);
  ir_if(l->b, has_status(l, UNWINDING));
  bind_handler_captures(l, instance, RECORD, false);
  lower_landing(l, instance, l->link, caller, done);
  ir_end(l->b);
  bind_handler_captures(l, instance, RECORD, false);
  receive_scalars(l, &instance->body->results);
  lower_return_arm(l, instance, 0, caller);
  ir_end(l->b);
}

// A `resume` that is not kept lasts to the end of its arm, unless the arm never mentions it.
void build_general_arm(Lowerer *l) {
  const HandlerInstance *instance = l->job.handler;
  const HandlerArm *arm = l->job.arm;
  IrTypes types = argument_types(l, arm);
  l->link = link_of(l, instance, RECORD);
  l->evidence = OUTER;
  receive_scalars(l, &types);
  bind_handler_captures(l, instance, RECORD, false);
  push(l, FRAMES);
  push(l, GUARD);
  push(l, RECORD);
  push_trace_number(l);
  bind_local(l, arm->resumption, types.count);
  bind_arm_parameters(l, arm, 0);
  if (!instance->handler->kept && arm->resumes > 0) l->guard = GUARD;
  lower_to(l, arm->body, (Destination){.kind = TO_CALLER});
}

static Value claim_guard(Lowerer *l, const Expression *resume, Value guard) {
  Value weight = ir_value(l->b, IR_INT, VALUE_VARIABLE, 0);
  ir_move(l->b, weight, int_constant(l, 0));
  ir_if(l->b,
        ir_primitive(l->b, PRIMITIVE_I32_EQZ,
                     ir_primitive(l->b, PRIMITIVE_I32_AND, guard, word_constant(l, CELL_IMMEDIATE_BIT)), NO_VALUE));
  ir_move(l->b, weight, call_kernel(l, KERNEL_CLAIM_GUARD, &guard));
  ir_if(l->b, ir_compare(l->b, IS_LESS, weight, int_constant(l, 0)));
  Value message = text_constant(l, "cannot resume twice: that would copy a resource, a linear value or a `mut` borrow");
  call_kernel(l, KERNEL_PANIC, (Value[]){message, site_of(l, resume)});
  ir_unreachable(l->b);
  ir_end(l->b);
  ir_end(l->b);
  return weight;
}

bool resume_suspended(Lowerer *l, const Expression *resume, uint32_t resumption, bool is_last) {
  const HandlerInstance *instance = l->job.handler;
  while (instance->handler != resume->handler) instance = instance->job.handler;
  Value frames = *stack_at(l, resumption + RESUMPTION_FRAMES);
  Value record = *stack_at(l, resumption + RESUMPTION_RECORD);
  Value weight = claim_guard(l, resume, *stack_at(l, resumption + RESUMPTION_GUARD));
  IrTypes types = scalars_of(l, resume->operands[1]->type);
  send_scalars(l, &types);
  l->stack.count = resumption;
  bool is_tail = is_last && can_leave_to(l, context_of_outer_parts(l, instance)) && !has_changed_parameters(l);
  l->call = resume;
  call_driver(l, instance, record, frames, weight, is_tail);
  return !is_tail;
}
