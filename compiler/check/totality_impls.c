// What one use of a function, an operator or a value may run: the function itself, and the methods of every impl that
// it relies on. The search stops at a type parameter, whose impls the caller has answered for in the same way.
#include "check/totality.h"

// A type that recurs with growing arguments has no last field. Past this size, it is taken to hold its arguments.
enum { LARGEST_OPENED_TYPE = 100, MOST_REQUIREMENTS = 100000 };

typedef struct {
  TypeId wanted;      // a TYPE_NEED or a TYPE_BOUND
  bool has_arguments; // its methods are given the site's operands, or parts of them
} Requirement;

typedef struct {
  Totality *t;
  const Expression *site;
  Vector(Requirement) requirements;
  Map is_queued;
  bool has_met_user_code;
} Survey;

static void queue(Survey *survey, TypeId wanted, bool has_arguments) {
  Totality *t = survey->t;
  if (map_get(&t->plain_requirements, wanted)) return;
  if (++*map_slot(t->arena, &survey->is_queued, pair_key(wanted, has_arguments)) == 1)
    vector_push(t->arena, &survey->requirements, (Requirement){wanted, has_arguments});
}

static void queue_need(Survey *survey, TypeId type, uint32_t need, bool has_arguments) {
  Totality *t = survey->t;
  if (type <= UNIT_TYPE || is_row(t->types, type)) return;
  if (need == NEED_DROP && !t->program->analysis->has_resources) return;
  queue(survey, type_around(t->types, TYPE_NEED, need, type), has_arguments);
}

static void queue_needs(Survey *survey, TypeId type, uint32_t needs) {
  for (uint32_t need = NEED_EQ; need <= NEED_SHOW; need <<= 1) {
    if (needs & need) queue_need(survey, type, need, false);
  }
}

// Not if it is only ever lent such values, as `len` is.
static bool may_own(Totality *t, const Definition *function, uint32_t generic) {
  if (function->bounds.count > 0) return true;
  TypeId parameter = type_leaf(t->types, TYPE_PARAMETER, generic);
  for (uint32_t i = 0; i <= function_arity(t->types, function->type); i++) {
    TypeId part = type_argument(t->types, function->type, i);
    bool is_lent = parameter_mode(t->types, part) == MODE_REF && !type_has(t->types, part, HAS_FUNCTION);
    if (!is_lent && type_mentions(t->types, part, parameter)) return true;
  }
  return false;
}

static void queue_demands(Survey *survey, Instance instance) {
  Totality *t = survey->t;
  const Definition *definition = instance.definition;
  if (!instance.generics) return;
  for (uint32_t i = 0; i < definition->generics.count; i++) {
    queue_needs(survey, instance.generics[i], definition->generics.items[i].needs);
    if (definition->kind == DEFINITION_FUNCTION && may_own(t, definition, i))
      queue_need(survey, instance.generics[i], NEED_DROP, false);
  }
  vector_for (bound, &definition->bounds) queue(survey, instantiate_type(t->program, *bound, instance.generics), false);
}

static void refuse_function(Survey *survey, Definition *function) {
  Totality *t = survey->t;
  const Definition *impl = function->parent && function->parent->kind == DEFINITION_IMPL ? function->parent : NULL;
  const char *name = name_of(t->program, function->name);
  // One value is met at many places on its way to being dropped.
  if (impl && is_drop_trait(t->program, impl->parent) &&
      ++*map_slot(t->arena, &t->refused, pair_key(function->id, 0)) > 1)
    return;
  Checker c = checker_for(t->program, function);
  const char *verb = survey->site->kind == EXPRESSION_FUNCTION ? "uses" : "calls";
  Diagnostic *error = impl && impl->parent
                          ? refuse_in_total(t, survey->site, "may call the `%s` of `%s` here, which is not `total`",
                                            name, show_type(&c, impl->self_type))
                          : refuse_in_total(t, survey->site, "%s `%s`, which is not `total`", verb, name);
  add_label(error, definition_span(function), "declared here");
  add_help(error, "declare it as `total fn %s`", name);
}

static bool is_in_prelude_as(const Totality *t, const Definition *function, const char *name) {
  return function->module == t->program->prelude && strcmp(name_of(t->program, function->name), name) == 0;
}

// The library's functions end if what they are given does, but for the one that waits for input.
static bool is_outside_program(const Totality *t, const Definition *function) {
  return function->is_from_host || is_in_prelude_as(t, function, "read_line");
}

static void reach_function(Survey *survey, Instance instance, bool has_arguments) {
  Totality *t = survey->t;
  Definition *function = instance.definition;
  const char *name = name_of(t->program, function->name);
  if (function->kind != DEFINITION_FUNCTION) return;
  if (is_operation(function)) {
    add_help(refuse_in_total(t, survey->site, "performs `%s`, whose handler may not end", name),
             "return a value that says what to do, such as a `Result`");
  } else if (is_outside_program(t, function)) {
    add_help(refuse_in_total(t, survey->site, "calls `%s`, which waits for the host and may not end", name),
             "call it outside, and pass its result as an argument");
  } else if (function->module->is_library) {
    complete_definition(t->program, function);
  } else if (function->is_total) {
    add_call_edge(t, survey->site, function, has_arguments);
  } else {
    refuse_function(survey, function);
  }
  survey->has_met_user_code |= !function->module->is_library;
  queue_demands(survey, instance);
}

// Generic code may call any method that is declared `total`, or is of one of the library's traits.
static void meet_bound(Survey *survey, TypeId bound) {
  Totality *t = survey->t;
  Type type = *type_at(t->types, bound);
  Definition *trait = trait_of(t->program, bound);
  queue_demands(survey, (Instance){trait, (TypeId *)type.arguments});
  Instance impl = find_impl(t->program, bound);
  if (!impl.definition) return;
  queue_demands(survey, impl);
  vector_for (member, &trait->members) {
    if ((*member)->kind != DEFINITION_FUNCTION || !((*member)->is_total || trait->module->is_library)) continue;
    resolve_definition(t->program, *member);
    TypeId *generics = arena_array(t->arena, TypeId, (*member)->generics.count);
    for (uint32_t i = 0; i < (*member)->generics.count; i++)
      generics[i] = i < type.count ? type.arguments[i] : ERROR_TYPE;
    Instance method = find_method(t->program, (Instance){*member, generics});
    if (method.definition) reach_function(survey, method, false);
  }
}

// Whether callers have been made to answer for all that the method needs of the types that they choose.
static bool has_covered_demands(const Totality *t, Instance method) {
  const Definition *function = method.definition;
  bool is_covered = true;
  for (uint32_t i = 0; i < function->generics.count; i++) {
    uint8_t needs = function->generics.items[i].needs;
    if (method.generics && !type_has(t->types, method.generics[i], HAS_PARAMETER)) continue;
    const Type *type = method.generics ? type_at(t->types, method.generics[i]) : NULL;
    if (type && type->kind == TYPE_PARAMETER) needs &= ~current_definition(t)->generics.items[type->value].needs;
    is_covered &= needs == 0 && (method.generics || function->bounds.count == 0);
  }
  return is_covered;
}

// A `Box[T]` may turn out to be the `Box[Int]` that has an impl. True if one is sure to apply.
static bool reach_own_impls(Survey *survey, TypeId type, uint32_t need, bool has_arguments) {
  Totality *t = survey->t;
  bool applies = false;
  const Definition *declared = type_definition(t->program, type);
  for (uint32_t i = 0; i < declared->impls.count; i++) {
    const Definition *impl = declared->impls.items[i];
    const Definition *trait = impl->parent;
    bool is_wanted = need == NEED_DROP ? is_drop_trait(t->program, trait) : trait && trait->own_needs == need;
    if (!is_wanted || !matches_pattern(t->types, impl->self_type, type, NULL)) continue;
    Instance method = {find_member(t->program, impl, trait->members.items[0]->name),
                       match_impl(t->program, impl, impl->self_type, type)};
    if (!method.definition || method.definition->generics.count != impl->generics.count) continue;
    applies |= method.generics != NULL;
    reach_function(survey, method, has_arguments);
    queue_demands(survey, (Instance){(Definition *)impl, method.generics});
    if ((need == NEED_DROP || !method.generics) && !method.definition->module->is_library &&
        !has_covered_demands(t, method))
      add_help(refuse_in_total(t, survey->site, "may call a `%s` here that uses impls which are not known to be total",
                               name_of(t->program, method.definition->name)),
               "give this function's type parameters the bounds that the impl needs");
  }
  return applies;
}

static void queue_fields(Survey *survey, TypeId type, uint32_t need, bool has_arguments) {
  Program *program = survey->t->program;
  for (uint32_t tag = 0; tag < constructor_count(program, type); tag++) {
    for (uint32_t i = 0; i < field_count(program, type, tag); i++)
      queue_need(survey, erased_field_at(program, type, tag, i).type, need, has_arguments);
  }
}

// An impl replaces the structural method, except that the fields are still dropped after `drop`.
static void meet_need(Survey *survey, TypeId id, uint32_t need, bool has_arguments) {
  Type type = *type_at(survey->t->types, id);
  if (type.kind == TYPE_FUNCTION || type.kind == TYPE_PROJECTION || (type.kind == TYPE_REFERENCE && need == NEED_DROP))
    return;
  const Definition *declared = type_definition(survey->t->program, id);
  if (declared && reach_own_impls(survey, id, need, has_arguments) && need != NEED_DROP) return;
  if (declared && type.size <= LARGEST_OPENED_TYPE) {
    queue_fields(survey, id, need, has_arguments);
    return;
  }
  for (uint32_t i = 0; i < type.count; i++) queue_need(survey, type.arguments[i], need, has_arguments);
  if (declared) queue_need(survey, declared->type, need, has_arguments);
}

static void finish_survey(Survey *survey) {
  Totality *t = survey->t;
  for (uint32_t i = 0; i < survey->requirements.count; i++) {
    if (i == MOST_REQUIREMENTS) {
      refuse_in_total(t, survey->site, "relies on more impls here than the compiler can follow");
      return;
    }
    Requirement next = survey->requirements.items[i];
    Type wanted = *type_at(t->types, next.wanted);
    if (wanted.kind == TYPE_BOUND) meet_bound(survey, next.wanted);
    if (wanted.kind == TYPE_NEED) meet_need(survey, wanted.arguments[0], wanted.value, next.has_arguments);
  }
  if (survey->has_met_user_code) return;
  vector_for (met, &survey->requirements) *map_slot(t->arena, &t->plain_requirements, met->wanted) = true;
}

void inspect_need(Totality *t, const Expression *site, TypeId type, uint32_t need, bool has_arguments) {
  Survey survey = {.t = t, .site = site};
  queue_need(&survey, type, need, has_arguments);
  finish_survey(&survey);
}

// The impl is the caller's choice, and may compare or show the method's own type parameters without saying so.
static void reach_unknown_method(Survey *survey, Instance method) {
  Definition *declared = method.definition;
  if (!declared->is_total && !declared->module->is_library) refuse_function(survey, declared);
  queue_demands(survey, method);
  for (uint32_t i = declared->parent->generics.count; i < declared->generics.count; i++)
    queue_needs(survey, method.generics[i], NEED_EQ | NEED_ORD | NEED_HASH | NEED_SHOW);
}

// What a function is if it does no more than meet a need of its first type parameter.
static Need need_behind(const Totality *t, const Definition *function) {
  if (is_trait_member(function)) return function->parent->own_needs;
  return is_in_prelude_as(t, function, "show") ? NEED_SHOW : 0;
}

void inspect_use(Totality *t, const Expression *site, Instance instance, bool has_arguments) {
  Survey survey = {.t = t, .site = site};
  Need need = need_behind(t, instance.definition);
  Instance found = is_trait_member(instance.definition) && !need ? find_method(t->program, instance) : instance;
  if (need)
    queue_need(&survey, instance.generics[0], need, has_arguments);
  else if (found.definition)
    reach_function(&survey, found, has_arguments);
  else
    reach_unknown_method(&survey, instance);
  finish_survey(&survey);
}
