// Chooses the refinements of a call's generics. Inference has found their plain types. A generic function can only pass
// on the values of `T` that it is given, so `T` may be any refinement that those have. Whatever is chosen here, the
// arguments are then proved to fit it.
#include "check/proof.h"

// What a choice rests on. A stronger reason replaces a weaker.
enum { BY_NOTHING, BY_VACANCY, BY_CONTENTS, BY_WISH, BY_INVARIANCE };

bool mentions_generic(const Proof *p, TypeId type, uint32_t index) {
  return type_mentions(p->types, type, type_leaf(p->types, TYPE_PARAMETER, index));
}

// A bound's method, the host or a handler could make a value of its own.
static bool can_make_values(Proof *p, const Definition *owner, uint32_t index) {
  Program *program = p->c->program;
  Generic generic = owner->generics.items[index];
  bool can = generic.needs >= NEED_NUMBER && generic.needs < NEED_SEQUENCE;
  if (owner->kind != DEFINITION_FUNCTION) return false;
  vector_for (bound, &owner->bounds)
    can |= type_kind(p->types, *bound) == TYPE_BOUND && mentions_generic(p, *bound, index);
  if (can || generic.crosses_to_host || owner->is_from_host) return true;
  if (!owner->module->sees_generic_effects) return false;
  vector_for (other, &owner->generics) can |= other->is_row;
  return can ||
         mentions_generic(p, is_operation(owner) ? owner->own_row : evaluate_row(program, owner->body, owner->own_row),
                          index);
}

// As its result, or by writing to what it is lent.
static bool is_given_by_callback(const Proof *p, TypeId id, uint32_t index, bool is_in_callback) {
  const Type *type = type_at(p->types, id);
  bool is_function = type->kind == TYPE_FUNCTION;
  bool is_lent = parameter_mode(p->types, id) == MODE_MUT || reference_mode(p->types, id) == MODE_MUT;
  bool is = (is_function || (is_in_callback && is_lent)) &&
            mentions_generic(p, is_function ? function_result(p->types, id) : id, index);
  for (uint32_t i = 0; i < type->count && !is; i++)
    is = is_given_by_callback(p, type_argument(p->types, id, i), index, is_in_callback || is_function);
  return is;
}

// Matching an indexed constructor may tell a function what its generic is, and so how to make one.
static bool may_be_revealed(const Proof *p, TypeId id, uint32_t index) {
  const Type *type = type_at(p->types, id);
  const Definition *declared = type_definition(p->c->program, id);
  bool may = declared && !declared->module->is_library && mentions_generic(p, id, index);
  for (uint32_t i = 0; i < type->count && !may; i++) may = may_be_revealed(p, type->arguments[i], index);
  return may;
}

Choices start_choices(Proof *p, const Definition *owner, const TypeId *plain, TypeId signature) {
  uint32_t count = owner ? owner->generics.count : 0;
  Choices choices = {.plain = plain, .choices = arena_array(p->arena, Choice, count), .count = count};
  for (uint32_t i = 0; i < count; i++) {
    Generic generic = owner->generics.items[i];
    Choice *choice = &choices.choices[i];
    choice->is_free = !generic.is_size && !generic.is_row && !generic.is_fields && generic.arity == 0 &&
                      !can_make_values(p, owner, i);
    choice->is_revealed = owner->module->sees_indexed_types && may_be_revealed(p, signature, i);
    for (uint32_t j = 0; j < function_arity(p->types, signature); j++) {
      choice->is_given |= mentions_generic(p, type_argument(p->types, signature, j), i);
      choice->has_many_sources |= is_given_by_callback(p, type_argument(p->types, signature, j), i, false);
    }
  }
  TypeId result = without_refinements(p->types, function_result(p->types, signature));
  choices.result_holds_function = holds_function(p->c->program, result);
  // With a vacancy in it, an equality would hold of any refinements.
  choices.may_be_vacant =
      count > 0 && !choices.result_holds_function && !holds_equality(p->c, p->arena, result, &(Map){0});
  return choices;
}

static void propose(Proof *p, Choice *choice, TypeId type, int strength) {
  if (type_has(p->types, type, HAS_ERROR)) return;
  if (has_vacancy(p, type)) strength = strength == BY_WISH ? BY_NOTHING : BY_VACANCY;
  if (strength == BY_CONTENTS &&
      (choice->has_many_sources || (choice->strength == BY_CONTENTS && choice->type != type))) {
    type = weakened(p, type);
    choice->strength -= choice->strength == BY_CONTENTS;
  }
  if (strength <= choice->strength) return;
  choice->type = type;
  choice->strength = (uint8_t)strength;
}

typedef struct {
  Proof *p;
  Choices *choices;
  const Symbolic *source;
} Learner;

static void learn_from_fields(const Learner *learner, TypeId pattern, TypeId type, int strength);

static void learn(const Learner *learner, TypeId pattern, TypeId id, int strength, bool is_inside) {
  Proof *p = learner->p;
  bool is_lent = parameter_mode(p->types, pattern) == MODE_MUT;
  Type wanted = *type_at(p->types, pattern = peeled(p, without_mode(p->types, pattern)));
  id = without_mode(p->types, id);
  // The parameters in a function value's type are the caller's own.
  if (!(wanted.contents & HAS_PARAMETER) || learner->choices->count == 0) return;
  if (is_lent && strength != BY_WISH) strength = BY_INVARIANCE;
  if (wanted.kind == TYPE_PARAMETER) {
    Choice *choice = &learner->choices->choices[wanted.value];
    propose(p, choice, id, strength);
    if (!learner->source) return;
    choice->has_many_sources |= !is_inside || (choice->only_source && choice->only_source != learner->source);
    choice->only_source = learner->source;
    return;
  }
  Type given = *type_at(p->types, id = peeled(p, id));
  if (wanted.kind == TYPE_RECORD || wanted.kind == TYPE_OPEN_RECORD) {
    learn_from_fields(learner, pattern, id, strength);
    return;
  }
  if (wanted.kind != given.kind || wanted.count != given.count || wanted.kind == TYPE_SIZE) {
    // What cannot be looked into, such as an `F[T]`, is still a source.
    for (uint32_t i = 0; learner->source && i < learner->choices->count; i++)
      learner->choices->choices[i].has_many_sources |= mentions_generic(p, pattern, i);
    return;
  }
  bool is_invariant = wanted.kind == TYPE_NAMED || reference_mode(p->types, pattern) == MODE_MUT;
  for (uint32_t i = 0; i < wanted.count; i++) {
    bool is_taken = wanted.kind == TYPE_FUNCTION && i + 2 < wanted.count;
    if (is_taken && (!is_refined(p, given.arguments[i]) || given.value > 0)) continue;
    learn(is_taken ? &(Learner){p, learner->choices, NULL} : learner, wanted.arguments[i],
          given.value > 0 && wanted.kind == TYPE_FUNCTION ? weakened(p, given.arguments[i]) : given.arguments[i],
          is_taken                              ? BY_WISH
          : is_invariant && strength != BY_WISH ? BY_INVARIANCE
                                                : strength,
          is_inside || wanted.kind != TYPE_REFERENCE);
  }
}

static void learn_from_fields(const Learner *learner, TypeId pattern, TypeId type, int strength) {
  Program *program = learner->p->c->program;
  for (uint32_t i = 0; has_named_fields(learner->p->c, type) && i < field_count(program, pattern, 0); i++) {
    Field field = field_at(program, pattern, 0, i);
    uint32_t index = find_field(program, type, field.name);
    if (index != NO_FIELD)
      learn(learner, field.type, declared_field_type(learner->p, type, 0, index, NULL), strength, true);
  }
}

// A plain wish for the whole result says nothing, since any refinement would meet it.
void learn_from_wish(Proof *p, Choices *choices, TypeId result, TypeId wish) {
  bool is_whole = type_kind(p->types, peeled(p, result)) == TYPE_PARAMETER;
  if (wish != NO_TYPE && (!is_whole || is_refined(p, wish)))
    learn(&(Learner){p, choices, NULL}, result, wish, BY_WISH, false);
}

void learn_from_argument(Proof *p, Choices *choices, TypeId parameter, Typed argument) {
  learn(&(Learner){p, choices, argument.value}, parameter, argument.type, BY_CONTENTS, false);
}

// What the arguments happen to contain is of use to a callback, but the result has the plain type unless more is wished
// for.
static TypeId chosen_type(Proof *p, const Choices *choices, uint32_t index, Purpose purpose) {
  Choice choice = choices->choices[index];
  TypeId plain = choices->plain[index];
  bool may_be_vacant = choices->may_be_vacant && purpose == FOR_RESULT;
  if (!choice.is_free) return plain;
  if (choice.strength == BY_NOTHING)
    return purpose == SO_FAR ? ERROR_TYPE : !choice.is_given && may_be_vacant ? vacant(p, plain) : plain;
  if (choice.strength == BY_VACANCY) return purpose == SO_FAR ? ERROR_TYPE : without_vacancies(p, choice.type);
  if (choice.strength > BY_CONTENTS) return choice.type;
  return purpose == FOR_RESULT || choices->result_holds_function ? weakened(p, choice.type) : choice.type;
}

TypeId with_choices(Proof *p, const Choices *choices, TypeId type, Purpose purpose) {
  if (choices->count == 0) return type;
  TypeId *generics = arena_array(p->arena, TypeId, choices->count);
  for (uint32_t i = 0; i < choices->count; i++) generics[i] = chosen_type(p, choices, i, purpose);
  return instantiate_type(p->c->program, type, generics);
}
