// A handler that suspends its computation. The handled expression is a function, which a driver calls, and later runs
// the frames of. When they stop, the driver goes on to the arm that is wanted, and `resume` is another call of the
// driver.
#include "ir/lower_effects.h"

// The parameters of a driver, and of an arm. A driver's weight is negative for the first call.
enum { RECORD = 1, OUTER, FRAMES, WEIGHT, GUARD = WEIGHT };

static Context context_of_outer_parts(const Lowerer *l, const HandlerInstance *instance) {
  return (Context){.power = instance->power, .catches = l->control.has_try};
}

static Context context_of_arms(const Lowerer *l, const HandlerInstance *instance) {
  return (Context){.power = instance->base ? POWER_SUSPENDS : instance->power, .catches = l->control.has_try};
}

static IrFunction *declare_outer_part(Lowerer *l, const HandlerInstance *instance, const char *name, IrType last) {
  const IrType parameters[] = {IR_CELL, IR_WORD, IR_MAYBE_CELL, last};
  IrFunction *function = declare_function(l, name, span_in(&instance->job, instance->expression->node));
  for (uint32_t i = 0; i < COUNT_OF(parameters); i++) add_parameter(l, function, parameters[i]);
  add_results(l, &function->results, concrete(l, instance->expression->type));
  function->heat = HOT;
  return function;
}

IrFunction *declare_general_arm(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm) {
  IrFunction *function = declare_outer_part(l, instance, name_of(l->program, arm->operation->name), IR_MAYBE_CELL);
  queue_part(l, instance,
             (Job){.kind = JOB_ARM,
                   .function = function,
                   .context = context_of_arms(l, instance),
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
  instance->driver->is_fusible = instance->handler->kept != NULL;
  instance->body = declare_function(l, "handled", instance->driver->span);
  add_parameter(l, instance->body, IR_WORD);
  add_results(l, &instance->body->results, concrete(l, instance->expression->operands[0]->type));
  queue_part(l, instance,
             (Job){.kind = JOB_DRIVER, .function = instance->driver, .context = context_of_outer_parts(l, instance)});
  queue_part(l, instance,
             (Job){.kind = JOB_HANDLED,
                   .function = instance->body,
                   .context = {POWER_SUSPENDS, l->control.has_try, instance}});
  if (!instance->handler->kept) {
    instance->base = declare_outer_part(l, instance, "handle", IR_INT);
    queue_part(l, instance,
               (Job){.kind = JOB_BASE, .function = instance->base, .context = context_of_outer_parts(l, instance)});
  }
  find_only_arm(l, instance);
  register_handler(l, instance);
  declare_frame_runner(l);
}

void build_handled(Lowerer *l) {
  l->link = l->evidence = 1;
  bind_handler_captures(l, l->job.handler, l->link, true);
  lower_result(l, l->job.handler->expression->operands[0]);
}

// The variables in boxes would have to be put back before the frames inside could run, which takes as much stack.
static bool can_move_to_heap(Lowerer *l, const HandlerInstance *instance) {
  return instance->base && l->job.kind == JOB_ARM && l->job.handler == instance && !has_boxes(l);
}

void call_driver(Lowerer *l, const HandlerInstance *instance, Value record, Value frames, Value weight, bool is_tail) {
  uint32_t base = height(l);
  push(l, record);
  push(l, instance->power > POWER_NONE ? evidence_here(l) : word_constant(l, 0));
  push(l, frames);
  push(l, weight);
  if (can_move_to_heap(l, instance) || (is_tail && l->job.kind == JOB_ARM && l->job.handler == instance))
    call_in_context(l, instance->driver, context_of_arms(l, instance), base, is_tail);
  else
    call_in_context(l, instance->base ? instance->base : instance->driver, context_of_outer_parts(l, instance), base,
                    is_tail);
}

// Only a continuation with something to unwind needs one. The handlers around a kept one may be gone by then.
static Value make_guard(Lowerer *l, const HandlerInstance *instance, Value frames) {
  static const uint8_t FIELDS[] = {IR_WORD, IR_MAYBE_CELL, IR_CELL, IR_WORD, IR_WORD, IR_INT};
  Value guard = ir_variable(l->b, IR_MAYBE_CELL, no_cell(l));
  if_frames_weigh(l);
  Value weight = read_control(l, CONTROL_WEIGHT, IR_INT);
  Value zero = word_constant(l, 0);
  const Value fields[] = {zero, frames, RECORD, l->link, instance->handler->kept ? zero : OUTER, weight};
  Constructor cell = finalised_cell_for(l, &(IrTypes){.items = (uint8_t *)FIELDS, .count = COUNT_OF(FIELDS)});
  ir_if_compared(l->b, IS_UNEQUAL, weight, int_constant(l, 0));
  for (uint32_t i = 0; i < COUNT_OF(fields); i++) push(l, fields[i]);
  make_cell(l, &cell);
  ir_move(l->b, guard, pop(l));
  write_control(l, CONTROL_WEIGHT, int_constant(l, 0));
  ir_end(l->b);
  ir_end(l->b);
  return guard;
}

static void enter_arm(Lowerer *l, const HandlerInstance *instance) {
  set_status(l, RUNNING);
  Value frames = read_control(l, CONTROL_FRAMES, IR_MAYBE_CELL);
  Value guard = make_guard(l, instance, frames);
  Value operands[] = {RECORD, OUTER, frames, guard, read_control(l, CONTROL_REASON, IR_WORD)};
  if (instance->only_arm)
    ir_call_directly(l->b, IR_TAIL_CALL, instance->only_arm, operands);
  else
    ir_call(l->b, IR_TAIL_CALL_SLOT, 0, operands, COUNT_OF(operands), NULL, 0);
}

// An arm that never resumes is only a general one if it varies with the types of its arguments. The computation is
// unwound as for any other, and the payload says which instance of the arm to go on to.
static const IrTypes *errand_types(void) {
  static const uint8_t TYPES[] = {IR_MAYBE_CELL, IR_WORD};
  static const IrTypes ERRAND = {(uint8_t *)TYPES, COUNT_OF(TYPES), COUNT_OF(TYPES)};
  return &ERRAND;
}

void send_errand(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm) {
  push(l, read_control(l, CONTROL_PAYLOAD, IR_MAYBE_CELL));
  push(l, ir_value(l->b, IR_WORD, VALUE_FUNCTION, declare_general_arm(l, instance, arm)->index));
  send_payload(l, errand_types());
}

void run_errand(Lowerer *l) {
  set_status(l, RUNNING);
  receive_payload(l, errand_types());
  Value operands[] = {RECORD, OUTER, no_cell(l), no_cell(l), pop(l)};
  write_control(l, CONTROL_PAYLOAD, pop(l));
  ir_call(l->b, IR_TAIL_CALL_SLOT, 0, operands, COUNT_OF(operands), NULL, 0);
}

// Without effects of its own, nothing in the computation looks past its handler.
static void resume_frames(Lowerer *l, Value frames, Value weight) {
  bool has_outer = l->job.handler->power > POWER_NONE;
  Value before = has_outer ? enter_link(l, l->link, OUTER) : NO_VALUE;
  run_frames_here(l, frames, weight);
  if (has_outer) ir_store(l->b, l->link, LINK_NEXT, before);
  ir_keep(l->b, RECORD);
}

// The first call has no frames yet, and its result goes the way of a last frame's.
static void run_computation(Lowerer *l, const HandlerInstance *instance) {
  ir_if_compared(l->b, IS_LESS, WEIGHT, int_constant(l, 0));
  Value first = ir_call_directly(l->b, IR_CALL, instance->body, &l->link);
  ir_store(l->b, l->link, LINK_NEXT, word_constant(l, 0));
  end_frames(l);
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
  IrLabel again = forwards ? ir_loop(l->b) : 0;
  ir_if(l->b, has_status(l, SUSPENDING));
  if (forwards) {
    ir_if_compared(l->b, IS_UNEQUAL, read_control(l, CONTROL_TARGET, IR_WORD), l->link);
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

// Pushes the frames of the arms that were waiting on the stack, and their weight.
static void take_waiting_arms(Lowerer *l) {
  set_status(l, RUNNING);
  push(l, read_control(l, CONTROL_FRAMES, IR_MAYBE_CELL));
  push(l, read_control(l, CONTROL_WEIGHT, IR_INT));
  write_control(l, CONTROL_WEIGHT, int_constant(l, 0));
}

static void run_waiting_arms(Lowerer *l, const HandlerInstance *instance) {
  IrLabel again = ir_loop(l->b);
  ir_if(l->b, has_status(l, SUSPENDING));
  if (instance->power == POWER_SUSPENDS) {
    ir_if_compared(l->b, IS_UNEQUAL, read_control(l, CONTROL_TARGET, IR_WORD), word_constant(l, TARGET_BASE));
    suspend_around_frames(l, NULL);
    run_frames(l);
    ir_jump(l->b, again);
    ir_end(l->b);
  }
  take_waiting_arms(l);
  run_frames(l);
  ir_repeat(l->b, again);
}

// An arm that resumes in the middle waits on the stack, and there may be one for each operation. So now and then they
// all suspend themselves, down to this function, which runs them from the heap.
void build_base(Lowerer *l) {
  const HandlerInstance *instance = l->job.handler;
  const IrTypes *results = &instance->base->results;
  push_run(l, ir_call_directly(l->b, IR_CALL, instance->driver, (Value[]){RECORD, OUTER, FRAMES, WEIGHT}),
           results->count);
  ir_if(l->b, has_status(l, RUNNING));
  deliver(l, 0, (Destination){.kind = TO_CALLER});
  ir_end(l->b);
  end_frames(l);
  run_waiting_arms(l, instance);
  ir_if(l->b, has_status(l, UNWINDING));
  unwind(l);
  ir_end(l->b);
  receive_scalars(l, results);
  deliver(l, 0, (Destination){.kind = TO_CALLER});
}

static void move_to_heap_now_and_then(Lowerer *l, const HandlerInstance *instance) {
  enum { MOST_WAITING_ARMS = 256 };
  Value count = ir_add_word(l->b, load_word(l, l->link, LINK_RESUMES), 1);
  ir_store(l->b, l->link, LINK_RESUMES, count);
  Value rest = ir_primitive(l->b, PRIMITIVE_I32_AND, count, word_constant(l, MOST_WAITING_ARMS - 1));
  ir_if(l->b, ir_not(l->b, rest));
  start_suspending(l, word_constant(l, TARGET_BASE));
  check_status(l, context_of_arms(l, instance), height(l));
  ir_end(l->b);
}

// A `resume` that is not kept lasts to the end of its arm, unless the arm never mentions it.
void build_general_arm(Lowerer *l) {
  const HandlerInstance *instance = l->job.handler;
  const HandlerArm *arm = l->job.arm;
  IrTypes types = argument_types(l, arm);
  l->link = link_of(l, instance, RECORD);
  l->context = context_of_outer_parts(l, instance);
  l->evidence = OUTER;
  if (arm->resumes > 0)
    receive_scalars(l, &types);
  else
    receive_parcel(l, parcel_of_arguments(l, arm));
  bind_handler_captures(l, instance, RECORD, false);
  push(l, FRAMES);
  push(l, GUARD);
  push(l, RECORD);
  push_trace_number(l);
  bind_local(l, arm->resumption, types.count);
  bind_arm_parameters(l, arm, 0);
  if (!arm->keeps_resume && arm->resumes > 0) l->guard = GUARD;
  lower_result(l, arm->body);
}

// Opens two regions.
static void if_guarded(Lowerer *l, Value guard) {
  if_frames_weigh(l);
  ir_if(l->b, ir_not(l->b, is_immediate(l, guard)));
}

void end_resume(Lowerer *l) {
  if_guarded(l, l->guard);
  call_kernel(l, KERNEL_END_GUARD, &l->guard);
  ir_end(l->b);
  ir_end(l->b);
}

Value add_weight_of_resume(Lowerer *l, Value weight) {
  Value total = ir_variable(l->b, IR_INT, weight);
  if_guarded(l, l->guard);
  ir_move(l->b, total, ir_primitive(l->b, PRIMITIVE_I64_ADD, weight, call_kernel(l, KERNEL_WEIGH_GUARD, &l->guard)));
  ir_end(l->b);
  ir_end(l->b);
  return total;
}

// A call of the arm's own `resume` has used it.
bool may_hold_unused_resume(const Lowerer *l) {
  return l->guard != NO_VALUE &&
         !(l->call && l->call->kind == EXPRESSION_RESUME && l->call->handler == l->job.handler->handler);
}

Value exchange_guarded_frames(Lowerer *l, Value frames) {
  Value before = ir_variable(l->b, IR_MAYBE_CELL, no_cell(l));
  if_guarded(l, l->guard);
  ir_move(l->b, before, ir_compute(l->b, IR_TAKE, GUARD_FRAMES_OFFSET, IR_MAYBE_CELL, &l->guard, 1));
  ir_store(l->b, l->guard, GUARD_FRAMES_OFFSET, frames);
  ir_end(l->b);
  ir_end(l->b);
  return before;
}

void refuse_second_resume(Lowerer *l, Value site) {
  panic_with(l, "cannot resume twice: that would copy a resource, a linear value or a `mut` borrow", site);
}

static Value claim_guard(Lowerer *l, const Expression *resume, Value guard) {
  Value weight = ir_variable(l->b, IR_INT, int_constant(l, 0));
  if_guarded(l, guard);
  ir_move(l->b, weight, call_kernel(l, KERNEL_CLAIM_GUARD, &guard));
  ir_if_compared(l->b, IS_LESS, weight, int_constant(l, 0));
  refuse_second_resume(l, site_of(l, resume));
  ir_end(l->b);
  ir_end(l->b);
  ir_end(l->b);
  return weight;
}

bool resume_suspended(Lowerer *l, const Expression *resume, uint32_t resumption, bool is_last) {
  const HandlerInstance *instance = l->job.handler;
  while (instance->handler != resume->handler) instance = instance->job.handler;
  bool is_tail = is_last && can_leave_to(l, context_of_outer_parts(l, instance)) && !has_changed_parameters(l);
  l->call = resume;
  if (!is_tail && can_move_to_heap(l, instance)) move_to_heap_now_and_then(l, instance);
  Value frames = *stack_at(l, resumption + RESUMPTION_FRAMES);
  Value record = *stack_at(l, resumption + RESUMPTION_RECORD);
  Value weight = claim_guard(l, resume, *stack_at(l, resumption + RESUMPTION_GUARD));
  IrTypes types = scalars_of(l, resume->operands[1]->type);
  send_scalars(l, &types);
  l->stack.count = resumption;
  call_driver(l, instance, record, frames, weight, is_tail);
  return !is_tail;
}
