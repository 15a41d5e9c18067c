// Calls as they are written: their arguments, what their `mut` arguments become, and whether they can be tail calls.
#include "ir/lower.h"

// The function's own `mut` parameters are among its results, so the callee must give back exactly those.
static bool passes_on_loans(const Lowerer *l, const Expression *call) {
  uint32_t next = 0;
  vector_for (parameter, &l->code->parameters) {
    if ((*parameter)->mode != MODE_MUT || home_of(l, *parameter) == HOME_ADDRESSES) continue;
    while (next < call->count && call->operands[next]->kind != EXPRESSION_LEND) next++;
    const Expression *place = next < call->count ? call->operands[next++]->operands[0] : NULL;
    if (!place || place->kind != EXPRESSION_LOCAL || place->local != *parameter ||
        home_of(l, *parameter) != HOME_VALUES)
      return false;
  }
  while (next < call->count && call->operands[next]->kind != EXPRESSION_LEND) next++;
  return next == call->count;
}

// A call that never returns may stand where any type is expected, but its results are not the function's.
static bool can_be_tail_call(Lowerer *l, const Expression *call, bool is_by_address) {
  const Note *note = note_of(l, call);
  if (l->guard != NO_VALUE || forbids_second_resume(l, note) ||
      (call->type == NEVER_TYPE && (l->code->body->type != NEVER_TYPE || (note && note->held.count > 0))))
    return false;
  return is_by_address ? !has_changed_parameters(l) : passes_on_loans(l, call);
}

static bool is_receiver(const Expression *call, uint32_t index) {
  return call->operation == TOKEN_DOT && index == (call->kind == EXPRESSION_CALL_VALUE);
}

static bool is_late_receiver(const Expression *call, uint32_t index) {
  return is_receiver(call, index) && call->operands[index]->kind != EXPRESSION_LEND;
}

static bool has_check(const Lowerer *l, const Expression *place) {
  return is_step(place) &&
         ((place->kind == EXPRESSION_INDEX && !is_proved(l, place)) || has_check(l, place->operands[0]));
}

// A lent place is checked where it stands, unless nothing could tell that from a check just before the call. Beside
// another loan it always is: where a panic can be caught, no place may be emptied until all are known to be there.
static bool is_checked_at_once(const Lowerer *l, const Expression *call, uint32_t index) {
  if (is_receiver(call, index) || !has_check(l, call->operands[index]->operands[0])) return false;
  for (uint32_t i = 0; i < call->count; i++) {
    ExpressionKind kind = call->operands[i]->kind;
    bool may_act = kind != EXPRESSION_SCALAR && kind != EXPRESSION_STRING && kind != EXPRESSION_LOCAL;
    may_act |= l->context.catches && note_of(l, call->operands[i]); // a `catch` can tell that it was moved
    if (i > index ? may_act : i < index && (kind == EXPRESSION_LEND || is_receiver(call, i))) return true;
  }
  return false;
}

// The operands are on the stack from `base`, with only indices for the lent ones. A place is opened after all the
// arguments are evaluated, so `xs.push(len(xs))` sees the array whole.
static void open_loans(Lowerer *l, const Expression *call, uint32_t base, bool is_by_address) {
  Vector(Place) places = {0};
  uint32_t end = height(l);
  uint32_t next = base;
  for (uint32_t i = 0; i < call->count; i++) {
    const Expression *operand = call->operands[i];
    if (operand->kind == EXPRESSION_LEND) {
      Place place = open_place(l, operand->operands[0], &next);
      (is_by_address ? push_addresses : take_place)(l, &place);
      if (!is_by_address) vector_push(l->arena, &places, place);
    } else if (is_late_receiver(call, i)) {
      lower(l, operand);
    } else {
      push_copies(l, next, layout_for(l, operand->type)->count);
      next += layout_for(l, operand->type)->count;
    }
  }
  keep_top(l, base, height(l) - end);
  vector_assign(l->arena, &l->loans, &places);
}

static void push_arguments(Lowerer *l, const Expression *call, bool is_by_address) {
  uint32_t base = height(l);
  bool has_loans = false;
  for (uint32_t i = 0; i < call->count; i++) {
    const Expression *operand = call->operands[i];
    uint32_t indices = height(l);
    if (!is_late_receiver(call, i)) lower(l, operand);
    if (operand->kind == EXPRESSION_LEND && is_checked_at_once(l, call, i))
      open_place(l, operand->operands[0], &indices);
    has_loans |= operand->kind == EXPRESSION_LEND || is_receiver(call, i);
  }
  if (has_loans) open_loans(l, call, base, is_by_address);
}

static bool passes_addresses(Lowerer *l, const Expression *call, Power power) {
  if (!l->plan) return false;
  return (call->kind == EXPRESSION_CALL_VALUE ? l->control.greatest : power) == POWER_SUSPENDS ||
         count_references_in(l->types, concrete(l, call->type)) > 0;
}

// False if it was a tail call.
static bool make_call(Lowerer *l, const Expression *call, uint32_t base, Power power, bool is_last) {
  bool is_value = call->kind == EXPRESSION_CALL_VALUE;
  if (!is_value && is_operation(call->instance.definition))
    return lower_perform(l, concrete_instance(l, call->instance), base, span_in(&l->job, call->node), is_last);
  Context context = {.power = power, .catches = is_value ? l->control.has_try : l->context.catches};
  bool is_tail = is_last && can_leave_to(l, context);
  if (is_value) {
    call_closure(l, concrete(l, call->operands[0]->type), context, base, is_tail);
  } else {
    Value site = call->instance.definition->module->is_library ? site_of(l, call) : NO_VALUE;
    Instance instance = concrete_instance(l, call->instance);
    if (!call_unrolled(l, instance, call, base, is_tail)) call_effectful(l, instance, power, base, site, is_tail);
  }
  return !is_tail;
}

bool lower_call(Lowerer *l, const Expression *call, bool is_last) {
  if (l->program->linalg && lower_small_literal(l, call)) return true;
  uint32_t base = height(l);
  Power power = power_of_mention(l, call);
  bool is_by_address = passes_addresses(l, call, power);
  const Note *note = note_of(l, call);
  push_arguments(l, call, is_by_address);
  mark_moves(l, note);
  if (is_last && note) run_drops(l, &note->drops_after);
  l->call = call;
  bool comes_back = make_call(l, call, base, power, is_last && can_be_tail_call(l, call, is_by_address));
  if (!comes_back) l->loans.count = 0;
  return_loans(l);
  keep_held(l, note);
  if (call->type == NEVER_TYPE) ir_unreachable(l->b);
  return comes_back;
}
