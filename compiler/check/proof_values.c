// Symbolic values, and their numbers, truths and members.
#include "check/proof.h"

Sum add_unknown(Proof *p, Interval range) {
  vector_push(p->arena, &p->ranges, range);
  return unknown_sum(p->arena, p->ranges.count - 1);
}

Sum new_unknown(Proof *p, Interval range) {
  return range.low == range.high ? constant_sum(range.low) : add_unknown(p, range);
}

Symbolic *from_number(Proof *p, Sum number) {
  Symbolic *value = arena_allocate(p->arena, sizeof(Symbolic));
  *value = (Symbolic){.number = number, .has_number = true};
  return value;
}

Symbolic *from_truth(Proof *p, const Formula *truth) {
  Symbolic *value = new_symbolic(p);
  value->truth = truth;
  return value;
}

Symbolic *of_length(Proof *p, Sum length) {
  Symbolic *sequence = new_symbolic(p);
  set_member(p, sequence, LENGTH_KEY, from_number(p, length));
  return sequence;
}

Sum number_of(Proof *p, Symbolic *value) {
  if (!value->has_number) value->number = new_unknown(p, ANY_INTEGER);
  value->has_number = true;
  return value->number;
}

const Formula *truth_of(Proof *p, Symbolic *value) {
  if (!value->truth) value->truth = at_least_zero(p->arena, new_unknown(p, (Interval){-1, 0}));
  return value->truth;
}

Symbolic *part_inside(Proof *p, const Symbolic *whole) {
  Symbolic *part = new_symbolic(p);
  part->origin = whole->origin;
  part->is_smaller = true;
  return part;
}

void set_member(Proof *p, Symbolic *whole, uint64_t key, Symbolic *value) {
  whole->members = arena_copy(p->arena, &(Member){key, value, whole->members}, sizeof(Member));
}

// A length is stored in 32 bits.
Symbolic *member_of(Proof *p, Symbolic *whole, uint64_t key) {
  for (const Member *member = whole->members; member; member = member->next) {
    if (member->key == key) return member->value;
  }
  if (whole->base) return member_of(p, whole->base, key);
  set_member(p, whole, key,
             key == LENGTH_KEY ? from_number(p, new_unknown(p, (Interval){0, UINT32_MAX})) : part_inside(p, whole));
  return whole->members->value;
}

Symbolic *changed_copy(Proof *p, Symbolic *whole, uint64_t key, Symbolic *value) {
  Symbolic *copy = new_symbolic(p);
  copy->base = whole->base ? whole->base : whole;
  Member **end = &copy->members;
  set_member(p, copy, key, value);
  for (const Member *member = whole->base ? whole->members : NULL; member; member = member->next) {
    if (member->key == key) continue;
    end = &(*end)->next;
    *end = arena_copy(p->arena, &(Member){member->key, member->value, NULL}, sizeof(Member));
  }
  return copy;
}

// The copy has its own members already.
void inherit_members(Symbolic *copy, Symbolic *whole) {
  Member **end = &copy->members;
  while (*end) end = &(*end)->next;
  *end = whole->base ? whole->members : NULL;
  copy->base = whole->base ? whole->base : whole;
}

// A named field goes by its name, which a struct shares with an open record that stands for it.
uint64_t key_at(const Proof *p, TypeId type, uint32_t tag, uint32_t index) {
  const Definition *declared = type_definition(p->c->program, type);
  if (declared)
    return declared->kind == DEFINITION_ENUM ? pair_key(tag, member_key(0, index))
                                             : member_key(declared->fields.items[index].name, index);
  const Type *field = type_at(p->types, type_argument(p->types, type, index));
  return member_key(field->kind == TYPE_FIELD ? field->value : 0, index);
}
