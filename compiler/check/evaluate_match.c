// Evaluating a `match` by walking its decision tree: the same one that lowering turns into branches.
#include "check/evaluator.h"

// Where a field of an open record is depends on what the other fields turn out to be.
static uint32_t position_of_subject(Evaluator *e, const Match *match, const Subject *subject) {
  TypeId written = match->subjects.items[subject->parent].type;
  if (type_kind(e->types, written) != TYPE_OPEN_RECORD) return subject->index;
  return find_field(e->program, actual_type(e, written), field_at(e->program, written, 0, subject->index).name);
}

static Datum peek_subject(Evaluator *e, const Match *match, Datum whole, uint32_t id) {
  const Subject *subject = &match->subjects.items[id];
  if (id == 0 || !descend(e)) return whole;
  Datum parent = peek_subject(e, match, whole, subject->parent);
  ascend(e);
  int64_t length = part_count(parent);
  switch (subject->kind) {
  case SUBJECT_FIELD: return part_at(e, parent, position_of_subject(e, match, subject));
  case SUBJECT_ELEMENT: return part_at(e, parent, subject->index);
  case SUBJECT_FROM_END: return part_at(e, parent, length - subject->index);
  case SUBJECT_REST: return slice_of(e, parent, subject->index, length - subject->tag);
  case SUBJECT_WHOLE: break;
  }
  return parent;
}

static bool is_in_case(Evaluator *e, TypeId type, Datum value, const Case *range) {
  if (type == STRING_TYPE)
    return compare_data(e, BY_EQUALITY, type, value, string_of_symbol(e, (Symbol)range->low)) == 0;
  if (type == FLOAT_TYPE) return as_float(value) == as_float(scalar(range->low));
  int64_t key = type_kind(e->types, type) == TYPE_ARRAY ? part_count(value) : value.bits;
  return range->low <= key && key <= range->high;
}

static const Decision *follow_switch(Evaluator *e, const Match *match, Datum whole, const Decision *decision) {
  TypeId type = actual_type(e, match->subjects.items[decision->subject].type);
  Datum value = peek_subject(e, match, whole, decision->subject);
  spend_steps(e, 1 + decision->cases.count / 16);
  vector_for (range, &decision->cases) {
    if (is_in_case(e, type, value, range)) return range->then;
  }
  return decision->otherwise;
}

// False if a constant or the guard turns the arm down.
static bool enter_arm(Evaluator *e, const Match *match, Datum whole, const Decision *choice) {
  for (const Binding *binding = choice->bindings; binding; binding = binding->next) {
    Datum value = peek_subject(e, match, whole, binding->subject);
    const Expression *constant = binding->constant;
    if (!constant)
      set_local(e, binding->local, shared(value));
    else if (compare_data(e, BY_EQUALITY, actual_type(e, constant->type), value, peek(e, constant)) != 0)
      return false;
  }
  const Expression *guard = match->arms.items[choice->arm].guard;
  return !guard || evaluate(e, guard).bits;
}

const Expression *choose_arm(Evaluator *e, const Expression *expression) {
  const Match *match = expression->match;
  const Decision *decision = match->decision;
  Datum whole = peek(e, expression->operands[0]);
  hold(whole);
  while (decision && is_running(e) && (decision->cases.count > 0 || !enter_arm(e, match, whole, decision)))
    decision = decision->cases.count > 0 ? follow_switch(e, match, whole, decision) : decision->otherwise;
  release(whole);
  if (!decision) stop_at_error(e);
  return decision ? match->arms.items[decision->arm].body : NULL;
}
