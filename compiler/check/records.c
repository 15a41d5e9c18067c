// Making an open record agree with another record or a struct: what one lacks goes into its tail.
#include "check/checker.h"

static TypeId tail_of(const Checker *c, TypeId id) {
  const Type *type = type_at(c->types, id);
  return type->kind == TYPE_OPEN_RECORD ? type->arguments[type->count - 1] : NO_TYPE;
}

// The fields of `from` that `other` has, or those that it lacks, and then the tail if there is one.
static TypeId select_fields(Checker *c, TypeId from, TypeId other, bool are_shared, TypeId tail) {
  uint32_t height = c->types->stack.count;
  for (uint32_t i = 0; i < field_count(c->program, from, 0); i++) {
    Field field = field_at(c->program, from, 0, i);
    if ((find_field(c->program, other, field.name) != NO_FIELD) == are_shared)
      type_push(c->types, type_around(c->types, TYPE_FIELD, field.name, field.type));
  }
  return type_finish_record(c->types, height, tail);
}

// What the tail of `other` has to be. The rest of a struct remembers the struct, which it is again once it is whole.
static TypeId rest_for(Checker *c, TypeId from, TypeId other, TypeId tail) {
  TypeId rest = select_fields(c, from, other, false, tail);
  if (!type_definition(c->program, from)) return rest;
  return type_intern(c->types, TYPE_STRUCT_REST, 0,
                     (TypeId[]){rest, select_fields(c, from, other, true, NO_TYPE), from}, 3);
}

static bool has_more_fields(Checker *c, TypeId type, TypeId other) {
  for (uint32_t i = 0; i < field_count(c->program, type, 0); i++) {
    if (find_field(c->program, other, field_at(c->program, type, 0, i).name) == NO_FIELD) return true;
  }
  return false;
}

bool unify_records(Checker *c, NodeId node, TypeId a, TypeId b, Direction direction) {
  if (!has_named_fields(c, a) || !has_named_fields(c, b)) return false;
  for (uint32_t i = 0; i < field_count(c->program, a, 0); i++) {
    Field field = field_at(c->program, a, 0, i);
    uint32_t index = find_field(c->program, b, field.name);
    if (index != NO_FIELD && !unify_in(c, node, field.type, field_at(c->program, b, 0, index).type, direction))
      return false;
  }
  TypeId tail_a = tail_of(c, a);
  TypeId tail_b = tail_of(c, b);
  bool a_has_more = has_more_fields(c, a, b);
  bool b_has_more = has_more_fields(c, b, a);
  bool a_can_grow = type_kind(c->types, tail_a) == TYPE_VARIABLE;
  bool b_can_grow = type_kind(c->types, tail_b) == TYPE_VARIABLE;
  if (tail_a == tail_b) return !a_has_more && !b_has_more;
  if (b_can_grow && !b_has_more) return unify_in(c, node, rest_for(c, a, b, tail_a), tail_b, BOTH_WAYS);
  if (a_can_grow && !a_has_more) return unify_in(c, node, rest_for(c, b, a, tail_b), tail_a, BOTH_WAYS);
  if (!a_can_grow || !b_can_grow) return false;
  TypeId shared = fresh_variable(c);
  return unify_in(c, node, rest_for(c, a, b, shared), tail_b, BOTH_WAYS) &&
         unify_in(c, node, rest_for(c, b, a, shared), tail_a, BOTH_WAYS);
}

TypeId finish_record_like(Checker *c, uint32_t height, TypeId base) {
  return type_finish_record(c->types, height, tail_of(c, base));
}
