// Matching. The arms are tried in turn, as a chain of conditions would be, so each knows that those before it failed.
#include "check/proof.h"

// NULL if there is nothing that a fact could say.
const Formula *is_in_range(Proof *p, Typed subject, int64_t low, int64_t high) {
  TypeId type = subject.type;
  if (type == BOOL_TYPE)
    return low < high ? &TRUE_FORMULA
           : low      ? truth_of(p, subject.value)
                      : negation(p->arena, truth_of(p, subject.value));
  if (type != INT_TYPE && type != CHAR_TYPE && type_kind(p->types, type) != TYPE_ARRAY) return NULL;
  Sum number = type > UNIT_TYPE ? length_in(p, subject.value) : number_of(p, subject.value);
  if (low == high) return compare(p, TOKEN_EQUAL_EQUAL, number, constant_sum(low));
  const Formula *is_above =
      low > INT64_MIN ? compare(p, TOKEN_GREATER_EQUAL, number, constant_sum(low)) : &TRUE_FORMULA;
  return conjunction(p->arena, is_above,
                     high < INT64_MAX ? compare(p, TOKEN_LESS_EQUAL, number, constant_sum(high)) : &TRUE_FORMULA);
}

// The plain type may be NO_TYPE.
Typed part_of_subject(Proof *p, Typed subject, uint32_t tag, uint32_t index, const TypeId *generics, TypeId plain) {
  bool is_reference = reference_mode(p->types, subject.type);
  Symbolic *value = is_reference ? subject.value : member_of(p, subject.value, key_at(p, subject.type, tag, index));
  TypeId type = p->is_close ? declared_field_type(p, subject.type, tag, index, generics) : NO_TYPE;
  return with_type(p, value, is_refined(p, type) || plain == NO_TYPE ? type : plain);
}

Typed rest_of_array(Proof *p, Typed array, uint32_t left_out) {
  if (left_out == 0) return array;
  Symbolic *rest = part_inside(p, array.value);
  set_member(p, rest, LENGTH_KEY, from_number(p, plus(p, length_in(p, array.value), -1, constant_sum(left_out))));
  return (Typed){rest, array.type};
}

static void follow_pattern(Proof *p, const Pattern *pattern, Typed subject, Outcomes *failures, bool is_alternative);

static void follow_alternatives(Proof *p, const Pattern *pattern, Typed subject, Outcomes *failures) {
  Outcomes matches = {0};
  for (uint32_t i = 0; i < pattern->count; i++) {
    Outcomes next = {0};
    follow_pattern(p, pattern->parts[i], subject, &next, true);
    add_outcome(p, &matches, (Typed){0}, NULL);
    join(p, &next, NO_TYPE);
  }
  add_outcome(p, failures, (Typed){0}, NULL);
  join(p, &matches, NO_TYPE);
}

// Inference has taught the arm that a type parameter is a plain type, which it may not be.
static void reject_refined_lesson(Proof *p, const Pattern *pattern, TypeId subject) {
  if (!is_refined(p, subject) || !type_has(p->types, subject, HAS_PARAMETER | HAS_RIGID)) return;
  add_help(proof_error(p, ERROR_REFINEMENT, pattern->node,
                       "this pattern would equate a type parameter with a refined type, in `%s`",
                       show_refined(p, subject)),
           "match it in a function that is generic in both types");
}

// Where the value has another constructor, its sizes are what one of those gives. That costs a fact for each.
static void fail_constructor(Proof *p, const Pattern *pattern, Outcomes *failures) {
  enum { MOST_CONSTRUCTORS = 8 };
  const Definition *declared = type_definition(p->c->program, pattern->type);
  if (!p->is_close || !type_has(p->types, pattern->type, HAS_SIZE) || declared->members.count > MOST_CONSTRUCTORS) {
    split(p, NULL, failures);
    return;
  }
  Point before = p->here;
  vector_for (other, &declared->members) {
    if ((*other)->tag == pattern->low) continue;
    if ((*other)->is_indexed) assume_unmatched_constructor(p, pattern->type, *other);
    add_outcome(p, failures, (Typed){0}, NULL);
    go_to(p, before);
  }
}

static void follow_constructor(Proof *p, const Pattern *pattern, Typed subject, Outcomes *failures,
                               bool is_alternative) {
  uint32_t tag = (uint32_t)pattern->low;
  if (constructor_count(p->c->program, pattern->type) > 1) fail_constructor(p, pattern, failures);
  if (pattern->generics) {
    const Definition *variant = type_definition(p->c->program, pattern->type)->members.items[tag];
    if (variant->equates_types) reject_refined_lesson(p, pattern, subject.type);
    assume_constructor(p, pattern->type, variant, pattern->generics);
  }
  for (uint32_t i = 0; i < pattern->count; i++) {
    const Pattern *part = pattern->parts[i];
    if (part)
      follow_pattern(p, part, part_of_subject(p, subject, tag, i, pattern->generics, part->type), failures,
                     is_alternative);
  }
}

static void follow_elements(Proof *p, const Pattern *pattern, Typed subject, Outcomes *failures, bool is_alternative) {
  bool has_rest = pattern->rest != NO_FIELD;
  split(p, is_in_range(p, subject, pattern->count - has_rest, has_rest ? INT64_MAX : pattern->count), failures);
  for (uint32_t i = 0; i < pattern->count; i++) {
    if (pattern->parts[i])
      follow_pattern(p, pattern->parts[i],
                     i == pattern->rest ? rest_of_array(p, subject, pattern->count - 1) : element_in(p, subject),
                     failures, is_alternative);
  }
}

// Each alternative binds the same variables, which so have only what all their types share.
static void bind(Proof *p, const Local *local, Typed subject, bool is_alternative) {
  if (!is_alternative) {
    declare_variable(p, local, subject);
    return;
  }
  TypeId *type = &p->slots[local->index].type;
  if (*type == NO_TYPE) *type = weakened(p, subject.type);
  if (p->is_close) require_type(p, subject, *type, &(Expression){.node = local->node});
  assign_variable(p, local, subject.value);
}

static void follow_pattern(Proof *p, const Pattern *pattern, Typed subject, Outcomes *failures, bool is_alternative) {
  if (!is_refined(p, subject.type)) subject.type = pattern->type;
  switch (pattern->kind) {
  case PATTERN_ANY:
    if (pattern->local) bind(p, pattern->local, subject, is_alternative);
    if (pattern->count > 0) follow_pattern(p, pattern->parts[0], subject, failures, is_alternative);
    break;
  case PATTERN_RANGE: split(p, is_in_range(p, subject, pattern->low, pattern->high), failures); break;
  case PATTERN_CONSTANT: split(p, NULL, failures); break;
  case PATTERN_CONSTRUCTOR: follow_constructor(p, pattern, subject, failures, is_alternative); break;
  case PATTERN_ARRAY: follow_elements(p, pattern, subject, failures, is_alternative); break;
  case PATTERN_OR: follow_alternatives(p, pattern, subject, failures); break;
  }
}

// A `let` goes on from its first arm, and its `else` never ends.
Typed follow_match(Proof *p, const Expression *expression, Wish wish) {
  const Expression *value = expression->operands[0];
  TypeId ascribed = p->is_close ? ascribed_type(p, value) : NO_TYPE;
  Typed subject = follow(p, value, ascribed ? demand(ascribed) : NO_WISH);
  Outcomes outcomes = {0};
  if (expression->match->has_gaps) prove_gaps_impossible(p, expression, subject);
  vector_for (arm, &expression->match->arms) {
    Outcomes failures = {0};
    follow_pattern(p, arm->pattern, subject, &failures, false);
    if (arm->guard) follow_condition(p, arm->guard, true, &failures);
    if (arm->body)
      follow_branch(p, arm->body, expression->kind == EXPRESSION_MATCH ? wish : NO_WISH, &outcomes);
    else
      add_outcome(p, &outcomes, (Typed){subject.value, UNIT_TYPE}, expression);
    join(p, &failures, NO_TYPE);
  }
  return join(p, &outcomes, expression->type);
}
