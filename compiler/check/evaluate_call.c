// Evaluating calls, function values and constants.
#include "check/evaluator.h"

// A function value is the number of its target, with a part for each capture.
Datum evaluate_lambda(Evaluator *e, const Expression *lambda) {
  Datum function = scalar(target_of_lambda(e, lambda));
  vector_for (captured, &lambda->lambda->captures) append_part(e, &function, shared(*local_place(e, *captured)));
  return function;
}

static bool is_late_receiver(const Expression *call, uint32_t index) {
  return call->operation == TOKEN_DOT && index == (call->kind == EXPRESSION_CALL_VALUE);
}

// What is lent for reading cannot change during the call, so it need not be copied.
static Datum evaluate_argument(Evaluator *e, const Expression *call, uint32_t index) {
  bool is_lent =
      call->kind == EXPRESSION_CALL &&
      parameter_mode(e->types, type_argument(e->types, call->instance.definition->type, index)) == MODE_REF &&
      !is_trait_member(call->instance.definition);
  return (is_lent ? peek : evaluate)(e, call->operands[index]);
}

// As in ir/lower_call.c, a place is checked where it stands, and reached again, like a lent receiver, after all the
// other arguments. Its indices wait above the arguments.
static void push_arguments(Evaluator *e, const Expression *call) {
  uint32_t base = e->stack.count;
  for (uint32_t i = 0; i < call->count; i++) push_datum(e, (Datum){0});
  for (uint32_t i = 0; i < call->count; i++) {
    if (call->operands[i]->kind == EXPRESSION_LEND) {
      uint32_t indices = e->stack.count;
      push_place_indices(e, call->operands[i]->operands[0]);
      if (!is_late_receiver(call, i)) reach_place(e, call->operands[i]->operands[0], &indices);
    } else if (!is_late_receiver(call, i)) {
      Datum value = evaluate_argument(e, call, i);
      e->stack.items[base + i].value = value;
    }
  }
  uint32_t next = base + call->count;
  for (uint32_t i = 0; i < call->count; i++) {
    bool is_lent = call->operands[i]->kind == EXPRESSION_LEND;
    if (!is_lent && !is_late_receiver(call, i)) continue;
    Slot slot = is_lent ? (Slot){.place = reach_place(e, call->operands[i]->operands[0], &next)}
                        : (Slot){.value = evaluate_argument(e, call, i)};
    e->stack.items[base + i] = slot;
  }
  e->stack.count = base + call->count;
}

// Pushes the function, and then the arguments.
static void prepare_call(Evaluator *e, const Expression *call) {
  uint32_t base = e->stack.count;
  if (call->kind == EXPRESSION_CALL) push_datum(e, (Datum){0});
  push_arguments(e, call);
  if (call->kind == EXPRESSION_CALL) e->stack.items[base].value = scalar(target_of_mention(e, call));
}

// No two calls that are under way have the same depth.
static Slot *slots_for_call(Evaluator *e, uint32_t count) {
  uint32_t depth = e->program->evaluation_depth;
  while (e->spare_slots.count <= depth) vector_push(&e->arena, &e->spare_slots, (Slots){0});
  Slots *spare = &e->spare_slots.items[depth];
  if (e->has_addresses) *spare = (Slots){0};
  has_memory_for(e, count, sizeof(Slot));
  spend_steps(e, 1 + count / 16);
  vector_reset(&e->arena, spare, count);
  return spare->items;
}

// Takes the function and its arguments from the stack.
static void activate(Evaluator *e, const Target *target, uint32_t base) {
  const Callable *code = target->code;
  Datum function = e->stack.items[base].value;
  if (e->stack.count - base - 1 != code->parameters.count) stop_at_error(e);
  e->activation = (Activation){target->instance, slots_for_call(e, target->instance.definition->local_count)};
  for (uint32_t i = 0; i < code->parameters.count && is_running(e); i++)
    e->activation.slots[code->parameters.items[i]->index] = e->stack.items[base + 1 + i];
  for (uint32_t i = 0; i < code->captures.count; i++) set_local(e, code->captures.items[i], part_at(e, function, i));
  e->stack.count = base;
}

// A call that lends needs its caller's slots to last. One into the library keeps its caller to be blamed for a panic.
static bool can_replace_caller(const Expression *tail) {
  if (tail->kind != EXPRESSION_CALL || tail->instance.definition->module->is_library) return false;
  for (uint32_t i = 0; i < tail->count; i++) {
    if (tail->operands[i]->kind == EXPRESSION_LEND) return false;
  }
  return true;
}

// Each round is one call, and a tail call starts the next.
static Datum run_calls(Evaluator *e, uint32_t base) {
  while (is_running(e)) {
    uint64_t number = (uint64_t)e->stack.items[base].value.bits - 1;
    if (number >= e->targets.count) return stop_at_error(e);
    const Target *target = &e->targets.items[number];
    if (target->intrinsic) return call_intrinsic(e, target, base);
    activate(e, target, base);
    const Expression *tail = reach_tail(e, target->code->body);
    if (!tail) break;
    if (!can_replace_caller(tail)) return evaluate(e, tail);
    prepare_call(e, tail);
    blame(e, tail);
  }
  return (Datum){0};
}

// The function and its arguments are on the stack from `base`. A `return` among those is the caller's.
static Datum invoke(Evaluator *e, uint32_t base) {
  Datum result = {0};
  if (descend(e)) {
    Activation caller = e->activation;
    result = run_calls(e, base);
    if (e->state == RETURNING) {
      e->state = RUNNING;
      result = e->carried;
    }
    e->activation = caller;
    ascend(e);
  }
  e->stack.count = base;
  return result;
}

Datum evaluate_call(Evaluator *e, const Expression *call) {
  uint32_t base = e->stack.count;
  prepare_call(e, call);
  return invoke(e, base);
}

Datum call_with(Evaluator *e, Definition *function, TypeId generic, const Datum *arguments) {
  uint32_t base = e->stack.count;
  push_datum(e, scalar(target_of(e, (Instance){function, function->generics.count > 0 ? &generic : NULL})));
  for (uint32_t i = 0; i < function_arity(e->types, function->type); i++) push_datum(e, shared(arguments[i]));
  return invoke(e, base);
}

Definition *only_method_of(Evaluator *e, const char *trait) {
  Definition *method = library_definition(e->program, "traits", NAMESPACE_TYPE, trait)->members.items[0];
  resolve_definition(e->program, method);
  return method;
}

Datum evaluate_initialiser(Evaluator *e, Definition *constant) {
  if (!has_sound_body(e, constant)) return (Datum){0};
  if (!constant->code.body) return stop_at_error(e);
  uint32_t base = e->stack.count;
  push_datum(e, scalar(add_target(e, (Target){.instance = {.definition = constant}, .code = &constant->code})));
  return invoke(e, base);
}

Datum evaluate_global(Evaluator *e, Definition *constant) {
  enum { IS_UNDER_WAY = INT32_MAX };
  const char *name = name_of(e->program, constant->name);
  if (constant->is_mutable) return stop(e, STOPPED_WITH_REASON, "it uses `%s`, which is a `const mut`", name);
  if (constant->is_known) return scalar(constant->known_value);
  uint32_t number = map_get(&e->remembered_constants, constant->id);
  if (number == IS_UNDER_WAY) return stop(e, STOPPED_WITH_REASON, "it needs `%s`, which depends on itself", name);
  if (number > 0) return e->remembered.items[number - 1].value;
  *map_slot(&e->arena, &e->remembered_constants, constant->id) = IS_UNDER_WAY;
  Datum value = shared(evaluate_initialiser(e, constant));
  vector_push(&e->arena, &e->remembered, (Slot){.value = value});
  *map_slot(&e->arena, &e->remembered_constants, constant->id) = e->remembered.count;
  return value;
}
