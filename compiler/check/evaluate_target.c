// What a call runs, worked out once for each function and list of types, and whether the evaluator may run it.
#include "check/evaluator.h"

static uint32_t refuse(Evaluator *e, const char *what, const Definition *definition, const char *why) {
  stop(e, STOPPED_WITH_REASON, "it %s `%s`, which %s", what, name_of(e->program, definition->name), why);
  return 0;
}

static void check_now(Program *program, Definition *definition) {
  Checker c = checker_for(program, definition);
  bool was_learning = program->analysis->learner;
  Checker *inferrer = program->analysis->inferrer;
  program->analysis->inferrer = NULL;
  check_body_out_of_turn(&c, definition->body);
  program->analysis->learner = was_learning;
  program->analysis->inferrer = inferrer;
}

bool has_sound_body(Evaluator *e, Definition *definition) {
  require_body(e->program, definition);
  Body *body = definition->body;
  body->is_looked_into = true;
  resolve_definition(e->program, definition);
  if (body->progress == BODY_WAITING && definition->is_resolved) check_now(e->program, definition);
  if (definition->kind == DEFINITION_BROKEN || body->is_flawed)
    stop_at_error(e);
  else if (body->progress == BODY_BEING_CHECKED || definition->is_resolving)
    refuse(e, "needs", definition, "depends on itself");
  else if (body->progress == BODY_WAITING)
    stop(e, STOPPED_AT_LIMIT, "too many sizes wait for one another");
  return is_running(e);
}

// A type that gives no `eq`, `cmp`, `hash` or `show` of its own has the library's.
static Instance dispatch(Evaluator *e, Instance method) {
  Instance found = find_method(e->program, method);
  if (found.definition || !method.definition->parent->own_needs) return found;
  const char *name = format_string(&e->arena, "structural_%s", name_of(e->program, method.definition->name));
  return (Instance){library_definition(e->program, "traits", NAMESPACE_VALUE, name), method.generics};
}

static bool has_written_effects(Types *types, const Definition *function) {
  return is_operation(function) || (function->written_row && named_part_of(types, function->written_row) != PURE_ROW);
}

uint32_t add_target(Evaluator *e, Target target) {
  vector_push(&e->arena, &e->targets, target);
  return e->targets.count;
}

// The library's functions need not say that they are total: the budget ends one that is not.
static uint32_t find_target(Evaluator *e, Instance named) {
  Instance instance = is_trait_member(named.definition) ? dispatch(e, named) : named;
  Definition *function = instance.definition;
  if (!function) {
    stop_at_error(e);
    return 0;
  }
  if (has_written_effects(e->types, function)) return refuse(e, "calls", function, "is not pure");
  if (!function->module->is_library && !function->is_total && !named.definition->is_total)
    return refuse(e, "calls", function, "is not `total`");
  if (!has_sound_body(e, function)) return 0;
  if (function->code.body) return add_target(e, (Target){.instance = instance, .code = &function->code});
  uint32_t intrinsic = function->module->is_library ? intrinsic_named(name_of(e->program, function->name)) : 0;
  if (!intrinsic) return refuse(e, "needs", function, "only the running program can compute");
  return add_target(e, (Target){.instance = instance, .intrinsic = intrinsic});
}

static TypeId generics_as_type(Evaluator *e, Instance instance) {
  if (!instance.generics) return UNIT_TYPE;
  return type_intern(e->types, TYPE_TUPLE, 0, instance.generics, instance.definition->generics.count);
}

uint32_t target_of(Evaluator *e, Instance instance) {
  TypeId generics = generics_as_type(e, instance);
  if (type_has(e->types, generics, HAS_ERROR))
    stop(e, STOPPED_AT_LIMIT, "it needs a type that is larger than the limit");
  if (!is_running(e)) return 0;
  uint64_t key = pair_key(instance.definition->id, generics);
  uint32_t target = map_get(&e->target_of_instance, key);
  if (target > 0) return target;
  if (instance.generics) instance.generics = (TypeId *)type_at(e->types, generics)->arguments;
  target = find_target(e, instance);
  if (target > 0) *map_slot(&e->arena, &e->target_of_instance, key) = target;
  return target;
}

uint32_t target_of_mention(Evaluator *e, const Expression *mention) {
  Instance instance = mention->instance;
  if (!instance.generics) return target_of(e, instance);
  uint32_t height = e->types->stack.count;
  for (uint32_t i = 0; i < instance.definition->generics.count; i++)
    type_push(e->types,
              instance.definition->generics.items[i].is_row ? PURE_ROW : actual_type(e, instance.generics[i]));
  instance.generics = e->types->stack.items + height;
  uint32_t target = target_of(e, instance);
  e->types->stack.count = height;
  return target;
}

// The generics of a running function stay where they are, so their address tells its instances apart.
uint32_t target_of_lambda(Evaluator *e, const Expression *lambda) {
  Instance outer = e->activation.instance;
  uint32_t *number =
      map_slot(&e->arena, &e->target_of_lambda, hash_step((uintptr_t)lambda->lambda, (uintptr_t)outer.generics << 20));
  Target known = *number > 0 ? e->targets.items[*number - 1] : (Target){0};
  if (known.code == lambda->lambda && known.instance.generics == outer.generics) return *number;
  return *number = add_target(e, (Target){.instance = outer, .code = lambda->lambda});
}
