// A pattern or a `for` whose subject is written `&mut place` lends the parts exclusively. The pattern is matched for
// reading as any other is, and then each of its variables is declared again, as a borrow of the part that it named:
//
//   match &mut o { Some(x) => b }   is   { let r = &mut o; match *r { Some(x) => { let x = &mut (*r).0; b } } }
#include "check/checker.h"

// A `for` keeps its element in a variable without a name.
bool lends_parts_as_mut(Checker *c, const Expression *subject) {
  return shallow_mode(c, subject->type) == MODE_MUT &&
         (subject->kind == EXPRESSION_BORROW || (subject->kind == EXPRESSION_LOCAL && !subject->local->name));
}

Expression *hold_subject(Checker *c, Expression *subject) {
  return follow_references(c, use_local(c, subject->node, push_temporary(c, subject)));
}

static Expression *part_of(Checker *c, const Pattern *pattern, uint32_t index, Expression *whole) {
  Expression *part = new_unary(c, EXPRESSION_FIELD, pattern->parts[index]->node, pattern->parts[index]->type, whole);
  part->variant = (uint16_t)pattern->low;
  part->position = index;
  if (type_kind(c->types, pattern->type) == TYPE_OPEN_RECORD)
    part->name = field_at(c->program, pattern->type, 0, index).name;
  return part;
}

// Under `|`, in an array pattern or beside `@`, a variable has no field of its own, and stays lent for reading.
void lend_parts_as_mut(Checker *c, const Pattern *pattern, Expression *place) {
  if (!pattern || shallow_mode(c, pattern->type)) return;
  for (uint32_t i = 0; pattern->kind == PATTERN_CONSTRUCTOR && i < pattern->count; i++) {
    if (pattern->parts[i]) lend_parts_as_mut(c, pattern->parts[i], part_of(c, pattern, i, place));
  }
  Local *shared = pattern->local;
  if (pattern->kind != PATTERN_ANY || !shared || shared->is_mutable || pattern->count > 0) return;
  Expression *borrow = new_borrow(c, pattern->node, MODE_MUT, place);
  Local *local = new_local(c, shared->node, shared->name, borrow->type);
  local->is_used = shared->is_used;
  shared->is_used = shared->is_copy = true;
  bring_into_scope(c, local);
  push_operand(c, new_let(c, pattern->node, local, borrow));
}
