// Calls: their arguments, what their `mut` arguments become, and whether they can be tail calls.
#include "ir/lower.h"

// The function's own `mut` parameters are among its results, so the callee must give back exactly those.
static bool passes_on_loans(const Lowerer *l, const Expression *call) {
  uint32_t next = 0;
  vector_for (parameter, &l->code->parameters) {
    if ((*parameter)->mode != MODE_MUT) continue;
    while (next < call->count && call->operands[next]->kind != EXPRESSION_LEND) next++;
    const Expression *place = next < call->count ? call->operands[next++]->operands[0] : NULL;
    if (!place || place->kind != EXPRESSION_LOCAL || place->local != *parameter) return false;
  }
  while (next < call->count && call->operands[next]->kind != EXPRESSION_LEND) next++;
  return next == call->count;
}

// A call that never returns may stand where any type is expected, but its results are not the function's.
static bool can_be_tail_call(Lowerer *l, const Expression *call) {
  return (call->type != NEVER_TYPE || l->code->body->type == NEVER_TYPE) && passes_on_loans(l, call);
}

typedef Vector(Place) Places;

// The operands are on the stack from `base`, with only indices for the lent ones. A place is opened after all the
// arguments are evaluated, so `xs.push(len(xs))` sees the array whole.
static Places open_loans(Lowerer *l, const Expression *call, uint32_t base) {
  Places places = {0};
  uint32_t end = height(l);
  uint32_t next = base;
  for (uint32_t i = 0; i < call->count; i++) {
    const Expression *operand = call->operands[i];
    if (operand->kind == EXPRESSION_LEND) {
      vector_push(l->arena, &places, open_place(l, operand->operands[0], &next));
      take_place(l, &vector_last(&places));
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
    lower(l, call->operands[i]);
    has_loans |= call->operands[i]->kind == EXPRESSION_LEND;
  }
  Places places = has_loans ? open_loans(l, call, base) : (Places){0};
  bool is_tail = is_last && can_be_tail_call(l, call);
  if (call->kind == EXPRESSION_CALL_VALUE) {
    call_closure(l, concrete(l, call->operands[0]->type), base, is_tail);
  } else {
    Value site = call->instance.definition->module->is_library ? site_of(l, call) : NO_VALUE;
    call_instance(l, concrete_instance(l, call->instance), base, site, is_tail);
  }
  if (is_tail) return false;
  if (call->type == NEVER_TYPE) ir_unreachable(l->b);
  while (places.count > 0) fill_place(l, &vector_pop(&places));
  return true;
}
