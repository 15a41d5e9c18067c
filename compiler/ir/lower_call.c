// Calls: their arguments, what their `mut` arguments become, and whether they can be tail calls.
#include "ir/lower.h"

// The function's own `mut` parameters are among its results, so the callee must give back exactly those.
static bool passes_on_loans(const Lowerer *l, const Expression *call) {
  uint32_t next = 0;
  vector_for (parameter, &l->code->parameters) {
    if ((*parameter)->mode != MODE_MUT) continue;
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
static bool can_be_tail_call(Lowerer *l, const Expression *call) {
  if (call->type == NEVER_TYPE &&
      (l->code->body->type != NEVER_TYPE || (note_of(l, call) && note_of(l, call)->held.count > 0)))
    return false;
  return takes_addresses(l, concrete(l, call->type)) || passes_on_loans(l, call);
}

typedef Vector(Place) Places;

static bool is_late_receiver(const Expression *call, uint32_t index) {
  return call->operation == TOKEN_DOT && index == (call->kind == EXPRESSION_CALL_VALUE) &&
         call->operands[index]->kind != EXPRESSION_LEND;
}

// The operands are on the stack from `base`, with only indices for the lent ones. A place is opened after all the
// arguments are evaluated, so `xs.push(len(xs))` sees the array whole.
static Places open_loans(Lowerer *l, const Expression *call, uint32_t base) {
  Places places = {0};
  uint32_t end = height(l);
  uint32_t next = base;
  for (uint32_t i = 0; i < call->count; i++) {
    const Expression *operand = call->operands[i];
    if (operand->kind == EXPRESSION_LEND) {
      Place place = open_place(l, operand->operands[0], &next);
      bool is_by_address = takes_addresses(l, concrete(l, call->type));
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
  return places;
}

// The function comes first on the stack, but its captures and its slot are passed last.
static void call_closure(Lowerer *l, TypeId type, uint32_t base, bool is_tail) {
  IrTypes results = {0};
  add_function_results(l, &results, type);
  push_copies(l, base, 2);
  Value first = ir_call(l->b, is_tail ? IR_TAIL_CALL_SLOT : IR_CALL_SLOT, 0, stack_at(l, base + 2),
                        height(l) - base - 2, results.items, results.count);
  l->stack.count = base;
  if (!is_tail) push_run(l, first, results.count);
}

bool lower_call(Lowerer *l, const Expression *call, bool is_last) {
  uint32_t base = height(l);
  bool has_loans = false;
  for (uint32_t i = 0; i < call->count; i++) {
    if (!is_late_receiver(call, i)) lower(l, call->operands[i]);
    has_loans |= call->operands[i]->kind == EXPRESSION_LEND || is_late_receiver(call, i);
  }
  Places places = has_loans ? open_loans(l, call, base) : (Places){0};
  bool is_tail = is_last && can_be_tail_call(l, call);
  const Note *note = note_of(l, call);
  mark_moves(l, note);
  if (is_last && note) run_drops(l, &note->drops_after);
  if (call->kind == EXPRESSION_CALL_VALUE) {
    call_closure(l, concrete(l, call->operands[0]->type), base, is_tail);
  } else {
    Value site = call->instance.definition->module->is_library ? site_of(l, call) : NO_VALUE;
    call_instance(l, concrete_instance(l, call->instance), base, site, is_tail);
  }
  if (is_tail) return false;
  keep_held(l, note);
  if (call->type == NEVER_TYPE) ir_unreachable(l->b);
  while (places.count > 0) fill_place(l, &vector_pop(&places));
  return true;
}
