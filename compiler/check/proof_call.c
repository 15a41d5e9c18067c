// Calls: proving that the arguments fit the parameters, and learning what the result promises.
#include "check/proof.h"

typedef struct {
  Proof *p;
  const Expression *expression;
  Expression *const *operands;
  uint32_t count;
  Choices *choices;
  TypeId signature; // NO_TYPE unless the proof is close
  Typed *arguments;
  Opening *openings;
  Point *points; // where each lambda stands
  bool *is_proved;
} Application;

static TypeId parameter_at(const Application *a, uint32_t index) {
  return type_argument(a->p->types, a->signature, index);
}

static bool is_late_receiver(const Application *a, uint32_t index) {
  return index == 0 && a->expression->operation == TOKEN_DOT;
}

// Until what is lent has been opened, it is taken as it stands.
static TypeId with_known_arguments(Application *a, TypeId type) {
  Proof *p = a->p;
  uint32_t first_binder = type_at(p->types, a->signature)->value;
  if (first_binder == 0 || !type_has(p->types, type, HAS_BINDER)) return type;
  TypeId *terms = arena_array(p->arena, TypeId, a->count);
  for (uint32_t i = 0; i < a->count; i++) {
    const Expression *source = a->operands[i]->kind == EXPRESSION_LEND ? a->operands[i]->operands[0] : a->operands[i];
    Symbolic *value = a->arguments[i].value         ? a->arguments[i].value
                      : is_tracked_place(p, source) ? peek_at(p, source)
                                                    : new_symbolic(p);
    terms[i] = new_known(p, (Known){.value = value, .source = source});
  }
  return with_arguments(p, type, first_binder, terms, a->count);
}

// A parameter that depends on nothing can be required at once, and so of each branch of its argument.
static void follow_argument(Application *a, uint32_t index) {
  Proof *p = a->p;
  Wish wish = NO_WISH;
  if (a->signature != NO_TYPE) {
    TypeId parameter = without_mode(p->types, parameter_at(a, index));
    wish.type = with_known_arguments(a, with_choices(p, a->choices, parameter, SO_FAR));
    a->is_proved[index] = wish.is_required = type_at(p->types, a->signature)->value == 0 &&
                                             (a->choices->count == 0 || !type_has(p->types, parameter, HAS_PARAMETER));
  }
  a->arguments[index] = follow(p, a->operands[index], wish);
  if (a->signature != NO_TYPE) learn_from_argument(p, a->choices, parameter_at(a, index), a->arguments[index]);
}

// A callback's argument is a part of the only argument that such values come from.
static Symbolic **arguments_for_lambda(Application *a, TypeId parameter) {
  Proof *p = a->p;
  if (type_kind(p->types, parameter) != TYPE_FUNCTION || a->choices->count == 0) return NULL;
  Symbolic **arguments = arena_array(p->arena, Symbolic *, function_arity(p->types, parameter));
  for (uint32_t i = 0; i < function_arity(p->types, parameter); i++) {
    const Type *type = type_at(p->types, without_mode(p->types, type_argument(p->types, parameter, i)));
    const Choice *choice =
        type->kind == TYPE_PARAMETER && type->value < a->choices->count ? &a->choices->choices[type->value] : NULL;
    if (choice && choice->is_free && choice->only_source && !choice->has_many_sources && !choice->is_revealed)
      arguments[i] = part_inside(p, choice->only_source);
  }
  return arguments;
}

// The other arguments tell its types, but it captures what is there where it stands.
static void follow_late_lambda(Application *a, uint32_t index) {
  Proof *p = a->p;
  Point after = p->here;
  TypeId parameter = without_mode(p->types, parameter_at(a, index));
  go_to(p, a->points[index]);
  TypeId hint = with_known_arguments(a, with_choices(p, a->choices, parameter, SO_FAR));
  a->arguments[index] = follow_lambda(p, a->operands[index], hint, arguments_for_lambda(a, parameter));
  prove_claims_at(p, a->operands[index]);
  go_to(p, after);
  learn_from_argument(p, a->choices, parameter, a->arguments[index]);
}

static void open_loan(Application *a, uint32_t index) {
  a->arguments[index] = open_symbolic_place(a->p, &a->openings[index]);
  if (a->signature == NO_TYPE) return;
  prove_claims_at(a->p, a->openings[index].place);
  learn_from_argument(a->p, a->choices, parameter_at(a, index), a->arguments[index]);
}

// A receiver is only opened once all the others are evaluated, but its type may guide them.
static void follow_arguments(Application *a) {
  Proof *p = a->p;
  for (uint32_t i = 0; i < a->count; i++) {
    const Expression *operand = a->operands[i];
    if (a->openings && operand->kind == EXPRESSION_LEND) {
      a->openings[i] = follow_indices(p, operand->operands[0]);
      if (!is_late_receiver(a, i))
        open_loan(a, i);
      else if (a->signature != NO_TYPE)
        learn_from_argument(p, a->choices, parameter_at(a, i), (Typed){NULL, type_without_checks(p, &a->openings[i])});
    } else if (operand->kind == EXPRESSION_LAMBDA && a->signature != NO_TYPE) {
      a->points[i] = p->here;
    } else if (!is_late_receiver(a, i)) {
      follow_argument(a, i);
    }
  }
  for (uint32_t i = 0; i < a->count; i++) {
    bool is_lent = a->openings && a->operands[i]->kind == EXPRESSION_LEND;
    if (is_lent && is_late_receiver(a, i)) open_loan(a, i);
    if (!is_lent && !a->arguments[i].value && !(a->points && a->points[i])) follow_argument(a, i);
  }
  // Places are reached again just before the call. By then, a second `resume` may have come back into a later argument.
  for (uint32_t i = 0; a->openings && p->shared.count > 0 && i < a->count; i++) {
    if (a->openings[i].place) a->arguments[i] = open_symbolic_place(p, &a->openings[i]);
  }
  for (uint32_t i = 0; a->points && i < a->count; i++) {
    if (a->points[i]) follow_late_lambda(a, i);
  }
}

static void prove_arguments(Application *a) {
  Proof *p = a->p;
  for (uint32_t i = 0; i < a->count; i++) {
    if (a->is_proved[i]) continue;
    TypeId type =
        with_known_arguments(a, with_choices(p, a->choices, without_mode(p->types, parameter_at(a, i)), FOR_ARGUMENTS));
    if (a->operands[i]->kind == EXPRESSION_LEND)
      require_same_type(p, a->arguments[i].type, type, a->operands[i]);
    else
      require_type(p, a->arguments[i], type, a->operands[i]);
  }
}

// The result speaks of what the `mut` arguments have become.
static void take_loans_back(Application *a) {
  Proof *p = a->p;
  for (uint32_t i = 0; i < a->count; i++) {
    if (a->operands[i]->kind != EXPRESSION_LEND) continue;
    const Expression *place = a->operands[i]->operands[0];
    lend_place(p, place);
    a->arguments[i].value = is_tracked_place(p, place) ? peek_at(p, place) : new_symbolic(p);
  }
}

static Application start_application(Proof *p, const Expression *expression, Choices *choices, TypeId signature) {
  uint32_t first = expression->kind == EXPRESSION_CALL_VALUE;
  uint32_t count = expression->count - first;
  bool lends = false;
  for (uint32_t i = 0; i < expression->count; i++) lends |= expression->operands[i]->kind == EXPRESSION_LEND;
  return (Application){p,
                       expression,
                       expression->operands + first,
                       count,
                       choices,
                       signature,
                       arena_array(p->arena, Typed, count),
                       lends ? arena_array(p->arena, Opening, count) : NULL,
                       signature != NO_TYPE ? arena_array(p->arena, Point, count) : NULL,
                       signature != NO_TYPE ? arena_array(p->arena, bool, count) : NULL};
}

static void pass_arguments(Application *a, Wish wish) {
  if (a->signature != NO_TYPE) learn_from_wish(a->p, a->choices, function_result(a->p->types, a->signature), wish.type);
  follow_arguments(a);
  if (a->signature != NO_TYPE) prove_arguments(a);
}

// Whether it works alike for all the type's arguments, and so can make no values of them.
static bool is_for_any_arguments(const Proof *p, const Definition *impl) {
  bool is = impl->self_type == type_definition(p->c->program, impl->self_type)->type;
  vector_for (bound, &impl->bounds) is &= type_kind(p->types, *bound) != TYPE_BOUND;
  return is;
}

// `drop`, `show` and their like are called where no proof looks, and could give a function in the value anything.
static void reject_unseen_calls(Proof *p, const Expression *source, TypeId id) {
  Program *program = p->c->program;
  if (!is_refined(p, id)) return;
  Type type = *type_at(p->types, id);
  const Definition *declared = type_definition(program, id);
  for (uint32_t i = 0; i < type.count; i++) reject_unseen_calls(p, source, type.arguments[i]);
  if (!declared || declared->module->is_library || !holds_function(program, id) ||
      !is_refined(p, without_vacancies(p, id)))
    return;
  vector_for (impl, &declared->impls) {
    const Definition *trait = (*impl)->parent;
    if (!trait || (!trait->own_needs && !is_drop_trait(program, trait)) || is_for_any_arguments(p, *impl)) continue;
    Diagnostic *error =
        proof_error(p, ERROR_REFINEMENT, source->node, "the impl of `%s` may not keep to the refinements of `%s`",
                    name_of(program, trait->name), show_refined(p, id));
    add_help(error, "write the impl for all type arguments, without bounds, or use plain ones here");
  }
}

static Typed result_of(Application *a, Symbolic *value) {
  Proof *p = a->p;
  if (a->signature == NO_TYPE) return (Typed){value, a->expression->type};
  TypeId type =
      with_known_arguments(a, with_choices(p, a->choices, function_result(p->types, a->signature), FOR_RESULT));
  if (a->choices->count > 0) reject_unseen_calls(p, a->expression, type);
  return with_type(p, value, is_refined(p, type) ? type : a->expression->type);
}

Typed apply_constructor(Proof *p, const Expression *expression, Choices *choices, TypeId signature, Wish wish,
                        Typed **arguments) {
  Application a = start_application(p, expression, choices, signature);
  pass_arguments(&a, wish);
  *arguments = a.arguments;
  return result_of(&a, new_symbolic(p));
}

// Where the impl is known, its own signature says at least as much as its trait's.
static Instance dispatched(Proof *p, Instance instance) {
  Instance found = is_trait_member(instance.definition) ? find_method(p->c->program, instance) : instance;
  if (found.definition) complete_definition(p->c->program, found.definition);
  return found.definition ? found : instance;
}

static bool has_refined_origin(const Proof *p, TypeId id) {
  const Type *type = type_at(p->types, id);
  bool has = type->kind == TYPE_ORIGIN && type_definition(p->c->program, type->arguments[0])->has_refined_fields;
  for (uint32_t i = 0; i < type->count && !has; i++) has = has_refined_origin(p, type->arguments[i]);
  return has;
}

// A record that is made from a struct is that struct again, whatever its fields have become.
static void reject_changed_structs(Proof *p, const Expression *mention, Instance instance) {
  const Definition *function = instance.definition;
  for (uint32_t i = 0; i < function->generics.count; i++) {
    if (!function->generics.items[i].is_fields || !has_refined_origin(p, instance.generics[i])) continue;
    bool comes_back = false;
    for (uint32_t j = 0; j <= function_arity(p->types, function->type); j++) {
      TypeId part = type_argument(p->types, function->type, j);
      bool is_given_back = j == function_arity(p->types, function->type) ||
                           parameter_mode(p->types, part) == MODE_MUT || holds_function(p->c->program, part);
      comes_back |= is_given_back && mentions_generic(p, part, i);
    }
    if (comes_back)
      proof_error(p, ERROR_REFINEMENT, mention->node,
                  "`%s` may change a struct as an open record, and so break its fields' refinements",
                  name_of(p->c->program, function->name));
  }
}

Typed follow_function(Proof *p, const Expression *mention, Wish wish) {
  if (!p->is_close) return (Typed){new_symbolic(p), mention->type};
  Instance instance = dispatched(p, mention->instance);
  TypeId signature = written_type(instance.definition);
  Choices choices = start_choices(p, instance.definition, instance.generics, signature);
  reject_changed_structs(p, mention, instance);
  prove_natural_sizes(p, mention, instance);
  learn_from_wish(p, &choices, signature, wish.type);
  TypeId type = with_choices(p, &choices, signature, FOR_ARGUMENTS);
  if (choices.count > 0) reject_unseen_calls(p, mention, type);
  return (Typed){new_symbolic(p), is_refined(p, type) ? type : mention->type};
}

Typed follow_call(Proof *p, const Expression *call, Wish wish) {
  Builtin builtin = builtin_of(p, call);
  TypeId signature = call->kind == EXPRESSION_CALL_VALUE ? follow(p, call->operands[0], NO_WISH).type : NO_TYPE;
  Instance instance = call->kind == EXPRESSION_CALL && p->is_close ? dispatched(p, call->instance) : (Instance){0};
  if (instance.definition) {
    reject_changed_structs(p, call, instance);
    signature = written_type(instance.definition);
  }
  if (!p->is_close || (builtin >= BUILTIN_MIN && builtin < NO_BUILTIN) || builtin == BUILTIN_LEN) signature = NO_TYPE;
  Choices choices =
      signature != NO_TYPE ? start_choices(p, instance.definition, instance.generics, signature) : (Choices){0};
  Application a = start_application(p, call, &choices, signature);
  pass_arguments(&a, wish);
  if (instance.definition) prove_natural_sizes(p, call, instance);
  if (builtin != NO_BUILTIN) return (Typed){apply_builtin(p, call, a.arguments, builtin), call->type};
  if (instance.definition) note_descents(p, call, a.arguments);
  take_loans_back(&a);
  if (p->shared.count > 0 && may_perform(p, call)) forget_places(p, &p->shared);
  Symbolic *result = new_symbolic(p);
  if (instance.definition) assume_library_result(p, call, a.arguments, result);
  return result_of(&a, result);
}
