// Refined types: assuming that a value has one, and proving that it does.
#include "check/proof.h"

TypeId peeled(const Proof *p, TypeId type) {
  while (type_kind(p->types, type) == TYPE_REFINED) type = type_argument(p->types, type, 0);
  return type;
}

Typed with_type(Proof *p, Symbolic *value, TypeId type) {
  for (; type_kind(p->types, type) == TYPE_REFINED; type = type_argument(p->types, type, 0))
    assume_fact(p, truth_of(p, value_of_term(p, type_argument(p->types, type, 1), value)));
  if (is_refined(p, type) && reference_mode(p->types, type)) with_type(p, value, type_argument(p->types, type, 0));
  return (Typed){value, type};
}

TypeId declared_field_type(Proof *p, TypeId whole, uint32_t tag, uint32_t index, const TypeId *generics) {
  Program *program = p->c->program;
  const Definition *declared = type_definition(program, whole);
  if (!declared) return field_at(program, whole, tag, index).type;
  const Definition *owner = declared->kind == DEFINITION_ENUM ? declared->members.items[tag] : declared;
  TypeId *own = owner->is_indexed ? generics_of_variant(program, p->arena, owner, whole) : NULL;
  for (uint32_t i = 0; own && generics && i < owner->generics.count; i++) {
    if (owner->generics.items[i].is_size) own[i] = generics[i];
  }
  Field field = owner->fields.items[index];
  return instantiate_type(program, field.refined ? field.refined : field.type,
                          own ? own : type_at(p->types, whole)->arguments);
}

Typed element_in(Proof *p, Typed sequence) {
  bool is_array = type_kind(p->types, sequence.type) == TYPE_ARRAY;
  return with_type(p, part_inside(p, sequence.value), is_array ? type_argument(p->types, sequence.type, 0) : CHAR_TYPE);
}

static TypeId nothing(const Proof *p) { return type_leaf(p->types, TYPE_OPERATION, TOKEN_END); }

TypeId vacant(Proof *p, TypeId type) { return type_intern(p->types, TYPE_REFINED, 0, (TypeId[]){type, nothing(p)}, 2); }

static bool is_vacant(const Proof *p, TypeId type) {
  return type_kind(p->types, type) == TYPE_REFINED && type_argument(p->types, type, 1) == nothing(p);
}

bool has_vacancy(const Proof *p, TypeId type) {
  return is_refined(p, type) && type_mentions(p->types, type, nothing(p));
}

static TypeId fill_vacancy(void *context, TypeId type) {
  const Proof *p = context;
  return is_vacant(p, type) ? type_argument(p->types, type, 0) : type;
}

TypeId without_vacancies(Proof *p, TypeId type) { return type_map(p->types, type, HAS_REFINEMENT, fill_vacancy, p); }

static bool is_covariant(const Type *type) {
  return type->kind == TYPE_TUPLE || type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD ||
         type->kind == TYPE_FIELD || type->kind == TYPE_OPEN_RECORD ||
         (type->kind == TYPE_REFERENCE && type->value == MODE_REF);
}

TypeId weakened(Proof *p, TypeId id) {
  if (!is_refined(p, id) || is_vacant(p, id)) return id;
  Type type = *type_at(p->types, id = peeled(p, id));
  if (!is_covariant(&type) && type.kind != TYPE_FUNCTION) return id;
  uint32_t height = p->types->stack.count;
  for (uint32_t i = 0; i < type.count; i++) {
    bool is_parameter = type.kind == TYPE_FUNCTION && i < type.count - 2;
    type_push(p->types, is_parameter ? type.arguments[i] : weakened(p, type.arguments[i]));
  }
  return type_finish(p->types, height, type.kind, type.value);
}

TypeId shared_type(Proof *p, TypeId so_far, TypeId next) {
  if (so_far == NO_TYPE || has_vacancy(p, so_far)) return next;
  return next == so_far || has_vacancy(p, next) ? so_far : weakened(p, so_far);
}

typedef struct {
  Proof *p;
  Failure failure;
  bool is_inside;    // it lies in a part of the type, and not in the whole
  bool is_invariant; // and in one where the refinements must be the same
} Comparison;

static bool fits(Comparison *comparison, Known actual, TypeId type, TypeId expected);

static bool meets_predicate(Comparison *comparison, Known self, TypeId predicate) {
  Proof *p = comparison->p;
  Type type = *type_at(p->types, predicate);
  if (type.kind == TYPE_OPERATION && type.value == TOKEN_AND_AND)
    return meets_predicate(comparison, self, type.arguments[0]) && meets_predicate(comparison, self, type.arguments[1]);
  const Formula *goal = truth_of(p, value_of_term(p, predicate, self.value));
  Answer answer = ask(p, goal);
  Wide example = answer.verdict == REFUTED ? value_in_example(p, &answer, self.value->number) : 0;
  // What overflows has panicked before it gets here. That so seldom matters that it is only stated when it does.
  if (example != (int64_t)example) {
    assume_fact(p, is_between(p, constant_sum(INT64_MIN), self.value->number, constant_sum(INT64_MAX)));
    answer = ask(p, goal);
  }
  comparison->failure = (Failure){predicate, self, answer};
  return answer.verdict == PROVED;
}

// Whether any value of the first type has the second. A message calls that value by the name.
static bool implies(Comparison *comparison, const char *name, TypeId actual, TypeId expected) {
  Proof *p = comparison->p;
  if (actual == expected) return true;
  Point before = p->here;
  Typed any = with_type(p, new_symbolic(p), actual);
  bool does = fits(comparison, (Known){.value = any.value, .name = name}, any.type, expected);
  comparison->is_inside |= !does;
  go_to(p, before);
  return does;
}

static bool are_equivalent(Comparison *comparison, TypeId a, TypeId b) {
  if (is_vacant(comparison->p, a) || is_vacant(comparison->p, b)) return true;
  if (has_vacancy(comparison->p, a)) return implies(comparison, "value", a, b);
  bool are = implies(comparison, "value", a, b) && implies(comparison, "value", b, a);
  comparison->is_invariant |= !are;
  return are;
}

static bool fields_fit(Comparison *comparison, Symbolic *value, TypeId type, TypeId expected) {
  Proof *p = comparison->p;
  Program *program = p->c->program;
  for (uint32_t i = 0; i < field_count(program, type, 0); i++) {
    Field field = field_at(program, type, 0, i);
    uint32_t index = field.name ? find_field(program, expected, field.name) : i;
    if (index == NO_FIELD) continue;
    Typed part = with_type(p, member_of(p, value, key_at(p, type, 0, i)), declared_field_type(p, type, 0, i, NULL));
    const char *name = field.name ? name_of(program, field.name) : format_string(p->arena, "tuple.%u", i);
    if (!fits(comparison, (Known){.value = part.value, .name = name}, part.type,
              declared_field_type(p, expected, 0, index, NULL)))
      return false;
  }
  return true;
}

static Known any_argument(Proof *p, uint32_t first_binder, uint32_t index) {
  Symbol name = first_binder > 0 ? binder_at(p->c->program, first_binder + index).name : 0;
  return (Known){.value = new_symbolic(p), .name = name ? name_of(p->c->program, name) : "argument"};
}

// It must take whatever the expected function may be given, and give what that promises for those arguments.
static bool function_fits(Comparison *comparison, TypeId actual, TypeId expected) {
  Proof *p = comparison->p;
  uint32_t arity = function_arity(p->types, actual);
  uint32_t binders[] = {type_at(p->types, actual)->value, type_at(p->types, expected)->value};
  TypeId *terms = arena_array(p->arena, TypeId, arity);
  for (uint32_t i = 0; i < arity; i++) {
    TypeId given = with_arguments(p, type_argument(p->types, expected, i), binders[1], terms, arity);
    TypeId taken =
        without_mode(p->types, with_arguments(p, type_argument(p->types, actual, i), binders[0], terms, arity));
    Known argument = any_argument(p, binders[1] ? binders[1] : binders[0], i);
    TypeId type = with_type(p, argument.value, without_mode(p->types, given)).type;
    bool is_lent = parameter_mode(p->types, given) == MODE_MUT;
    if (!(is_lent ? are_equivalent(comparison, without_mode(p->types, given), taken)
                  : fits(comparison, argument, type, taken)))
      return false;
    terms[i] = new_known(p, argument);
  }
  for (uint32_t i = 0; i < arity; i++) {
    if (parameter_mode(p->types, type_argument(p->types, expected, i)) == MODE_MUT)
      terms[i] = new_known(p, any_argument(p, binders[1] ? binders[1] : binders[0], i));
  }
  return implies(comparison, "result", with_arguments(p, function_result(p->types, actual), binders[0], terms, arity),
                 with_arguments(p, function_result(p->types, expected), binders[1], terms, arity));
}

static bool arguments_fit(Comparison *comparison, Type actual, Type expected) {
  if (actual.kind == TYPE_ARRAY) return implies(comparison, "element", actual.arguments[0], expected.arguments[0]);
  bool all_fit = true;
  for (uint32_t i = 0; i < actual.count && all_fit; i++)
    all_fit = are_equivalent(comparison, actual.arguments[i], expected.arguments[i]);
  return all_fit;
}

// Inside an arm that has learnt what a type parameter is, the two may differ in shape. A parameter has no refinements.
static bool insides_fit(Comparison *comparison, Known actual, TypeId type, TypeId expected) {
  Proof *p = comparison->p;
  Type left = *type_at(p->types, type);
  Type right = *type_at(p->types, expected);
  bool is_alike = left.kind == right.kind && left.count == right.count;
  Point before = p->here;
  bool does;
  if (left.kind == TYPE_REFERENCE && (left.value == MODE_REF || !is_alike))
    return fits(comparison, actual, peeled(p, left.arguments[0]), is_alike ? right.arguments[0] : expected);
  if (right.kind == TYPE_REFERENCE && !is_alike) return fits(comparison, actual, type, right.arguments[0]);
  if (is_alike && left.kind == TYPE_FUNCTION)
    does = function_fits(comparison, type, expected);
  else if (is_alike ? left.kind == TYPE_TUPLE || (left.kind != TYPE_NAMED && has_named_fields(p->c, type))
                    : has_named_fields(p->c, type) && has_named_fields(p->c, expected))
    does = fields_fit(comparison, actual.value, type, expected);
  else if (is_alike)
    does = arguments_fit(comparison, left, right);
  else
    does = implies(comparison, "value", type, without_refinements(p->types, type)) &&
           implies(comparison, "value", without_refinements(p->types, expected), expected);
  go_to(p, before);
  comparison->is_inside |= !does;
  return does;
}

static bool fits(Comparison *comparison, Known actual, TypeId type, TypeId expected) {
  Proof *p = comparison->p;
  if (type_kind(p->types, expected) == TYPE_REFINED)
    return fits(comparison, actual, type, type_argument(p->types, expected, 0)) &&
           meets_predicate(comparison, actual, type_argument(p->types, expected, 1));
  if (type == expected || p->here->is_impossible || (!is_refined(p, type) && !is_refined(p, expected))) return true;
  return insides_fit(comparison, actual, type, expected);
}

static void report_comparison(const Comparison *comparison, TypeId actual, TypeId expected, NodeId node) {
  Proof *p = comparison->p;
  const char *reason = explain_failure(p, &comparison->failure);
  if (!comparison->is_inside) {
    add_label(proof_error(p, ERROR_REFINEMENT, node, "%s", reason), span_of(p->c, node), "this has to be `%s`",
              show_refined(p, expected));
    return;
  }
  Diagnostic *error = proof_error(p, ERROR_REFINEMENT, node, "expected `%s`, found `%s`", show_refined(p, expected),
                                  show_refined(p, actual));
  add_note(error, "%s", reason);
  if (comparison->is_invariant)
    add_help(error,
             "under `mut` and in a declared type's arguments, the refinements must be the same; give both one type");
}

void require_type(Proof *p, Typed actual, TypeId expected, const Expression *source) {
  Comparison comparison = {.p = p};
  if (!fits(&comparison, (Known){.value = actual.value, .source = source}, actual.type, expected))
    report_comparison(&comparison, actual.type, expected, source->node);
}

void require_same_type(Proof *p, TypeId actual, TypeId expected, const Expression *source) {
  Comparison comparison = {.p = p};
  if (!are_equivalent(&comparison, actual, expected)) report_comparison(&comparison, actual, expected, source->node);
}
