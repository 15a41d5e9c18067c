// What sizes and predicates say about symbolic values.
#include "check/proof.h"

Symbolic *value_for(Proof *p, TypeId type) {
  uint32_t *index = map_slot(p->arena, &p->stand_ins, type);
  if (*index == 0) {
    vector_push(p->arena, &p->noted, new_symbolic(p));
    *index = p->noted.count;
  }
  return p->noted.items[*index - 1];
}

static Sum unknown_for(Proof *p, TypeId type) {
  Symbolic *value = value_for(p, type);
  if (!value->has_number) *value = *from_number(p, add_unknown(p, ANY_NATURAL));
  return value->number;
}

static Sum sum_of_atom(Proof *p, TypeId atom) {
  const Type *type = type_at(p->types, atom);
  return type->kind == TYPE_KNOWN ? number_of(p, p->knowns.items[type->value].value) : unknown_for(p, atom);
}

// All that is known of a product of sizes is what it is when one of them is 0 or 1, and that it is otherwise no less
// than the other.
static Sum sum_of_product(Proof *p, const TypeId *atoms, uint32_t count) {
  if (count <= 1) return count > 0 ? sum_of_atom(p, atoms[0]) : constant_sum(1);
  Sum whole = unknown_for(p, type_intern(p->types, TYPE_TUPLE, 0, atoms, count));
  Sum factors[] = {sum_of_atom(p, atoms[0]), sum_of_product(p, atoms + 1, count - 1)};
  for (int64_t i = 0; i < 4; i++) {
    const Formula *differs = compare(p, TOKEN_BANG_EQUAL, factors[i % 2], constant_sum(i / 2));
    assume_fact(p, disjunction(p->arena, differs,
                               compare(p, TOKEN_EQUAL_EQUAL, whole, i < 2 ? constant_sum(0) : factors[1 - i % 2])));
  }
  for (int i = 0; i < 2; i++)
    assume_fact(p, disjunction(p->arena, is_zero_sum(p->arena, factors[i]),
                               compare(p, TOKEN_GREATER_EQUAL, whole, factors[1 - i])));
  return whole;
}

Sum sum_of_size(Proof *p, TypeId size) {
  Type terms = *type_at(p->types, as_size(p->types, size));
  Sum sum = constant_sum(0);
  for (uint32_t i = 0; i < terms.count; i++) {
    Type term = *type_at(p->types, terms.arguments[i]);
    sum = plus(p, sum, factor_of_term(p->types, terms.arguments[i]), sum_of_product(p, term.arguments, term.count));
  }
  return sum;
}

TypeId new_known(Proof *p, Known known) {
  vector_push(p->arena, &p->knowns, known);
  return type_leaf(p->types, TYPE_KNOWN, p->knowns.count - 1);
}

static Symbolic *apply_to_numbers(Proof *p, TokenKind operation, Sum a, Sum b) {
  if (TOKEN_FACTS[operation].precedence == PRECEDENCE_COMPARISON) return from_truth(p, compare(p, operation, a, b));
  if (operation == TOKEN_SLASH || operation == TOKEN_PERCENT)
    return from_number(p, divide_exactly(p, a, b.constant, operation == TOKEN_PERCENT));
  if (operation != TOKEN_STAR) return from_number(p, plus(p, a, operation == TOKEN_PLUS ? 1 : -1, b));
  return from_number(p, plus(p, constant_sum(0), (a.count == 0 ? a : b).constant, a.count == 0 ? b : a));
}

static Symbolic *value_of_operation(Proof *p, Type operation, Symbolic *self) {
  TokenKind token = operation.value & ~ON_TRUTHS;
  if (operation.count == 0) return from_truth(p, token == TOKEN_TRUE ? &TRUE_FORMULA : &FALSE_FORMULA);
  Symbolic *left = value_of_term(p, operation.arguments[0], self);
  if (token == TOKEN_BANG) return from_truth(p, negation(p->arena, truth_of(p, left)));
  if (operation.count == 1) return apply_to_numbers(p, token, constant_sum(0), number_of(p, left));
  Symbolic *right = value_of_term(p, operation.arguments[1], self);
  Precedence level = TOKEN_FACTS[token].precedence;
  if (level == PRECEDENCE_AND || level == PRECEDENCE_OR) {
    const Formula *first = truth_of(p, left);
    return from_truth(p, (level == PRECEDENCE_AND ? conjunction : disjunction)(p->arena, first, truth_of(p, right)));
  }
  if (operation.value & ON_TRUTHS) return from_truth(p, compare_truths(p, token, left, right));
  Sum first = number_of(p, left);
  return apply_to_numbers(p, token, first, number_of(p, right));
}

// Nothing is known of a parameter that has not been given its value.
Symbolic *value_of_term(Proof *p, TypeId term, Symbolic *self) {
  Type type = *type_at(p->types, term);
  if (type.kind == TYPE_SIZE) return from_number(p, sum_of_size(p, term));
  if (type.kind == TYPE_KNOWN) return p->knowns.items[type.value].value;
  if (type.kind == TYPE_MEMBER) return member_of(p, value_of_term(p, type.arguments[0], self), type.value);
  if (type.kind != TYPE_OPERATION)
    return type.kind == TYPE_BINDER && type.value == SELF_BINDER ? self : new_symbolic(p);
  uint32_t lost_sums = p->lost_sums;
  Symbolic *value = value_of_operation(p, type, self);
  // A lost sum need not lie within 64 bits, as its unknown does, so no comparison with it may count.
  return p->lost_sums == lost_sums ? value : new_symbolic(p);
}

// A function may meet its own type, as when it mentions itself. In there, the same binders are that type's own.
static TypeId replace_binders(Proof *p, TypeId id, uint32_t first, const TypeId *terms, uint32_t count) {
  Type type = *type_at(p->types, id);
  uint32_t index = type.value - first;
  if (type.kind == TYPE_BINDER) return index < count && terms[index] ? terms[index] : id;
  if (!(type.contents & HAS_BINDER) || (type.kind == TYPE_FUNCTION && first > 0 && index == 0)) return id;
  uint32_t height = p->types->stack.count;
  for (uint32_t i = 0; i < type.count; i++)
    type_push(p->types, replace_binders(p, type.arguments[i], first, terms, count));
  return type_finish_normal(p->types, height, type.kind, type.value);
}

TypeId with_arguments(Proof *p, TypeId type, uint32_t first_binder, const TypeId *terms, uint32_t count) {
  return first_binder > 0 ? replace_binders(p, type, first_binder, terms, count) : type;
}

TypeId with_self(Proof *p, TypeId predicate, TypeId self) {
  return replace_binders(p, predicate, SELF_BINDER, &self, 1);
}

// NO_TYPE if it has no value yet.
static TypeId present_value(Proof *p, const Local *local) {
  Symbolic *value = local ? p->slots[local->index].value : NULL;
  return value ? new_known(p, (Known){.value = value, .name = name_of(p->c->program, local->name)}) : NO_TYPE;
}

static TypeId replace_variable(void *context, TypeId id) {
  Proof *p = context;
  Type type = *type_at(p->types, id);
  bool is_named = type.kind == TYPE_BINDER && type.value != SELF_BINDER;
  TypeId value = is_named ? present_value(p, binder_at(p->c->program, type.value).local) : NO_TYPE;
  return value ? value : id;
}

TypeId with_present_values(Proof *p, TypeId type) {
  if (!type_has(p->types, type, HAS_BINDER)) return type;
  const Returning *returning = p->returning;
  uint32_t count = returning->first_binder > 0 ? returning->code->parameters.count : 0;
  TypeId *terms = arena_array(p->arena, TypeId, count);
  for (uint32_t i = 0; i < count; i++) terms[i] = present_value(p, returning->code->parameters.items[i]);
  type = with_arguments(p, type, returning->first_binder, terms, count);
  return type_map(p->types, type, HAS_BINDER, replace_variable, p);
}

// Types that are equal have the same outermost part, so a number for that shows which of them cannot be.
static Sum head_of(Proof *p, TypeId id) {
  const Type *type = type_at(p->types, id);
  if (is_abstract(type->kind)) return unknown_for(p, type_around(p->types, TYPE_ORIGIN, 0, id));
  return constant_sum((int64_t)pair_key(type->value, type->count << 8 | type->kind));
}

static void assume_equal(Proof *p, TypeId a, TypeId b) {
  Type left = *type_at(p->types, a = peeled(p, a));
  Type right = *type_at(p->types, b = peeled(p, b));
  bool is_unclear = left.kind == TYPE_OPEN_RECORD || right.kind == TYPE_OPEN_RECORD || left.kind == TYPE_FUNCTION ||
                    right.kind == TYPE_FUNCTION;
  if (a == b || is_row(p->types, a) || is_unclear) return;
  bool are_sizes = left.kind == TYPE_SIZE || right.kind == TYPE_SIZE;
  Sum first = are_sizes ? sum_of_size(p, a) : head_of(p, a);
  assume_fact(p, compare(p, TOKEN_EQUAL_EQUAL, first, are_sizes ? sum_of_size(p, b) : head_of(p, b)));
  if (are_sizes || is_abstract(left.kind) || left.kind != right.kind || left.count != right.count) return;
  for (uint32_t i = 0; i < left.count; i++) assume_equal(p, left.arguments[i], right.arguments[i]);
}

void assume_constructor(Proof *p, TypeId type, const Definition *variant, const TypeId *generics) {
  for (uint32_t i = 0; i < variant->generics.count; i++) {
    if (variant->generics.items[i].is_size) assume_fact(p, at_least_zero(p->arena, sum_of_size(p, generics[i])));
  }
  assume_equal(p, type, type_substitute(p->types, variant->type, generics));
}

TypeId *assume_unmatched_constructor(Proof *p, TypeId type, const Definition *variant) {
  TypeId *generics = generics_of_variant(p->c->program, p->arena, variant, type);
  for (uint32_t i = 0; i < variant->generics.count; i++) {
    if (variant->recovered[i]) continue;
    generics[i] = as_size(p->types, new_known(p, (Known){.value = from_number(p, add_unknown(p, ANY_NATURAL))}));
  }
  assume_constructor(p, type, variant, generics);
  return generics;
}
