// What an operation calls. For an arm that resumes last, that is the arm itself, and `resume` is its return. For any
// other, it is a stub that starts to unwind or to suspend.
#include "ir/lower_effects.h"

IrTypes argument_types(Lowerer *l, const HandlerArm *arm) {
  IrTypes types = {0};
  vector_for (parameter, &arm->parameters) add_results(l, &types, concrete(l, (*parameter)->type));
  return types;
}

void bind_arm_parameters(Lowerer *l, const HandlerArm *arm, uint32_t from) {
  uint32_t next = from;
  vector_for (parameter, &arm->parameters) {
    bind_local(l, *parameter, next);
    settle_local(l, *parameter);
    next += layout_for(l, (*parameter)->type)->count;
  }
  l->stack.count = from;
}

static const Rigids *rigids_for(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm,
                                Instance operation) {
  uint32_t inherited = arm->operation->parent->generics.count;
  if (arm->operation->generics.count == inherited) return NULL;
  Rigids *rigids = arena_new(l->arena, Rigids);
  *rigids = (Rigids){arm->first_rigid, arm->operation->generics.count - inherited, operation.generics + inherited,
                     instance->job.rigids};
  return rigids;
}

Context context_of_entry(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm, bool catches) {
  ArmKind kind = kind_of_arm(&l->control, arm);
  if (kind != ARM_RESUMES_LAST) return (Context){.power = kind == ARM_GENERAL ? POWER_SUSPENDS : POWER_UNWINDS};
  Power power = power_of_row(&l->control, instance->job.instance.definition, arm->row, instance->site.power);
  if (arm->may_not_resume || leaves_handler(instance->job.instance.definition))
    power = greater_power(power, POWER_UNWINDS);
  return (Context){power, catches || (power == POWER_SUSPENDS && l->control.has_try), instance->site.known};
}

IrFunction *entry_of_arm(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm, Instance operation,
                         bool catches) {
  const Definition *definition = operation.definition;
  Context context = context_of_entry(l, instance, arm, catches);
  TypeId key = instance_key(l, operation, (Context){.catches = context.catches, .known = instance});
  IrFunction *function = known_function(l, JOB_ENTRY, definition->id, key);
  if (function) return function;

  function = declare_function(l, name_of(l->program, definition->name), span_in(&instance->job, arm->node));
  add_signature(l, function, instantiate_type(l->program, definition->type, operation.generics), false, false);
  add_parameter(l, function, IR_WORD);
  function->is_eager = true;
  share_function(l, JOB_ENTRY, definition->id, key, function);
  queue_part(l, instance,
             (Job){.kind = JOB_ENTRY,
                   .function = function,
                   .context = context,
                   .arm = arm,
                   .rigids = rigids_for(l, instance, arm, operation)});
  return function;
}

static void build_last_resuming_arm(Lowerer *l, const HandlerInstance *instance, const HandlerArm *arm) {
  l->evidence = load_word(l, l->link, LINK_NEXT);
  bind_handler_captures(l, instance, l->link, true);
  bind_arm_parameters(l, arm, 0);
  push_placeholders(l, layout_of(l, arm->resumption->type));
  l->stack.count = RESUMPTION_TRACE;
  push_trace_number(l);
  bind_local(l, arm->resumption, 0);
  l->stack.count = 0;
  lower_to(l, arm->body, (Destination){.kind = TO_HANDLER});
}

void build_entry(Lowerer *l) {
  const HandlerInstance *instance = l->job.handler;
  const HandlerArm *arm = l->job.arm;
  ArmKind kind = kind_of_arm(&l->control, arm);
  IrTypes types = argument_types(l, arm);
  l->link = l->job.function->parameters.count;
  trace_handler(l, instance, arm);
  push_run(l, 1, types.count);
  if (kind == ARM_RESUMES_LAST) {
    build_last_resuming_arm(l, instance, arm);
    return;
  }
  if (arm->resumes == 0) {
    send_parcel(l, parcel_of_arguments(l, arm));
    if (kind == ARM_GENERAL) send_errand(l, instance, arm);
    start_unwinding(l, l->link, REASON_FIRST_ARM + (uint32_t)(arm - instance->handler->arms.items));
  } else {
    send_scalars(l, &types);
    start_suspending(l, l->link);
    if (!instance->only_arm)
      write_control(l, CONTROL_REASON,
                    ir_value(l->b, IR_WORD, VALUE_FUNCTION, declare_general_arm(l, instance, arm)->index));
  }
  return_dummies(l, l->job.function);
}

// The arm ends without resuming, so its value is the handler's.
void deliver_to_handler(Lowerer *l) {
  if (!l->b->is_reachable) return;
  send_parcel(l, parcel_of(l, l->job.handler->expression->type));
  start_unwinding(l, l->link, REASON_RESULT);
  return_dummies(l, l->job.function);
}

bool lower_resume(Lowerer *l, const Expression *resume, bool is_last) {
  const Expression *value = resume->operands[1];
  uint32_t base = height(l);
  bool returns = kind_of_arm(&l->control, &resume->handler->arms.items[resume->part]) == ARM_RESUMES_LAST;
  if (returns && !l->module->is_traced) {
    lower_result(l, value);
    return false;
  }
  lower(l, resume->operands[0]);
  uint32_t result = height(l);
  lower(l, value);
  trace_resume(l, resume, base);
  if (!returns) return resume_suspended(l, resume, base, is_last);
  deliver(l, result, (Destination){.kind = TO_CALLER});
  l->stack.count = base;
  return false;
}
