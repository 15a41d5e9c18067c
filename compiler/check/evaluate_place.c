// Evaluating places: reading, lending and assigning to them, in the same order as ir/lower_place.c.
#include "check/evaluator.h"

static uint32_t position_of_field(Evaluator *e, const Expression *access) {
  if (!access->name) return access->position;
  return find_field(e->program, actual_type(e, access->operands[0]->type), access->name);
}

Datum peek_step(Evaluator *e, const Expression *step) {
  Datum whole = peek(e, step->operands[0]);
  if (step->kind == EXPRESSION_FOLLOW) return part_at(e, whole, 0);
  if (step->kind == EXPRESSION_FIELD) return part_at(e, whole, position_of_field(e, step));
  hold(whole);
  int64_t index = evaluate(e, step->operands[1]).bits;
  release(whole);
  bool is_string = actual_type(e, step->operands[0]->type) == STRING_TYPE;
  return is_string ? next_character(e, whole, &index) : part_at(e, whole, index);
}

// A reference in a variable is only read when its place is reached, but any other is computed beforehand.
void push_place_indices(Evaluator *e, const Expression *place) {
  if (!is_step(place) || !descend(e)) return;
  if (place->kind != EXPRESSION_FOLLOW)
    push_place_indices(e, place->operands[0]);
  else if (!is_place(place))
    push_datum(e, evaluate(e, place->operands[0]));
  if (place->kind == EXPRESSION_INDEX) push_datum(e, evaluate(e, place->operands[1]));
  ascend(e);
}

static Datum *place_of_part(Evaluator *e, Datum whole, int64_t index) {
  part_at(e, whole, index);
  return whole.parts && is_running(e) ? &whole.parts->items[index] : NULL;
}

Datum *reach_place(Evaluator *e, const Expression *place, uint32_t *next) {
  if (place->kind == EXPRESSION_GLOBAL) evaluate_global(e, place->instance.definition);
  if (place->kind != EXPRESSION_LOCAL && !is_step(place)) stop_at_error(e);
  if (!is_running(e)) return NULL;
  if (place->kind == EXPRESSION_LOCAL) return local_place(e, place->local);
  if (place->kind == EXPRESSION_FOLLOW)
    return place_of_part(e, is_place(place) ? peek(e, place->operands[0]) : e->stack.items[(*next)++].value, 0);
  Datum *whole = reach_place(e, place->operands[0], next);
  if (!whole || !own_parts(e, whole, 0)) return NULL;
  bool is_element = place->kind == EXPRESSION_INDEX;
  return place_of_part(e, *whole, is_element ? e->stack.items[(*next)++].value.bits : position_of_field(e, place));
}

// A reference has one part: a copy of the value if it is shared, and the place itself if it is `mut`.
Datum evaluate_borrow(Evaluator *e, const Expression *borrow) {
  Datum reference = {0};
  if (reference_mode(e->types, borrow->type) == MODE_REF) {
    append_part(e, &reference, evaluate(e, borrow->operands[0]));
    return reference;
  }
  uint32_t base = e->stack.count;
  push_place_indices(e, borrow->operands[0]);
  Datum *place = reach_place(e, borrow->operands[0], &(uint32_t){base});
  e->stack.count = base;
  e->has_addresses = true;
  if (place && own_parts(e, &reference, 0)) *reference.parts = (Parts){.items = place, .count = 1, .capacity = 1};
  return reference;
}

// In `text = text ++ more`, the variable is about to let go of its value, which can therefore grow in place.
static Datum evaluate_assigned(Evaluator *e, const Expression *assignment) {
  const Expression *place = assignment->operands[0];
  const Expression *value = assignment->operands[1];
  bool extends = value->kind == EXPRESSION_CONCAT && place->kind == EXPRESSION_LOCAL &&
                 value->operands[0]->kind == EXPRESSION_LOCAL && value->operands[0]->local == place->local;
  return extends ? evaluate_concatenation(e, value, peek(e, place)) : evaluate(e, value);
}

Datum evaluate_assignment(Evaluator *e, const Expression *assignment) {
  const Expression *target = assignment->operands[0];
  uint32_t base = e->stack.count;
  push_place_indices(e, target);
  Datum value = evaluate_assigned(e, assignment);
  Datum *place = reach_place(e, target, &(uint32_t){base});
  e->stack.count = base;
  if (place && assignment->operation != TOKEN_END)
    value = apply_arithmetic(e, assignment->operation, actual_type(e, target->type), *place, value);
  if (place) *place = value;
  return (Datum){0};
}
