// Using a generic definition. An associated type, or a trait's further arguments, are only known once the impl is, and
// that waits for `Self`. Until then each is a goal.
#include "check/checker.h"

typedef struct {
  Checker *c;
  NodeId node;
} Use;

static TypeId await_projection(void *context, TypeId type) {
  const Use *use = context;
  Checker *c = use->c;
  if (type_kind(c->types, type) != TYPE_PROJECTION || !type_has(c->types, type, HAS_VARIABLE)) return type;
  Goal goal = {type, fresh_variable(c), use->node};
  vector_push(c->arena, &c->analysis->goals, goal);
  return goal.result;
}

TypeId instantiate(Checker *c, NodeId node, Instance instance) {
  const Definition *definition = instance.definition;
  vector_for (bound, &definition->bounds) {
    if (type_kind(c->types, *bound) != TYPE_BOUND || type_at(c->types, *bound)->count == 1) continue;
    vector_push(c->arena, &c->analysis->goals,
                (Goal){type_substitute(c->types, *bound, instance.generics), NO_TYPE, node});
  }
  TypeId type = instantiate_type(c->program, definition->type, instance.generics);
  return type_map(c->types, type, HAS_PROJECTION, await_projection, &(Use){c, node});
}

// In `Type::method` and `x.method()`, what stands before the name says whose method it is.
Instance instance_with_self(Checker *c, NodeId node, Definition *definition, TypeId self) {
  Instance instance = {definition, fresh_generics(c, definition)};
  const Definition *owner = definition->parent;
  if (self == NO_TYPE || !owner || !instance.generics) return instance;
  if (owner->kind == DEFINITION_TRAIT) {
    unify(c, node, self_for_trait(c, owner, shallow(c, self)), instance.generics[0]);
  } else {
    unify(c, node, self, type_substitute(c->types, owner->self_type, instance.generics));
  }
  return instance;
}

// The type before the last name of a path, with fresh arguments; NO_TYPE if there is none.
TypeId qualifying_type(Checker *c, NodeId name) {
  Scope scope = child(c, name, 0) != NO_NODE ? find_scope(c, child(c, name, 0)) : (Scope){0};
  return scope.definition && scope.type ? type_substitute(c->types, scope.type, fresh_generics(c, scope.definition))
                                        : scope.type;
}

static bool fits_goal(Program *program, TypeId bound, const void *goal) {
  TypeId wanted = *(const TypeId *)goal;
  return type_argument(&program->types, bound, 0) == type_argument(&program->types, wanted, 0) &&
         matches_pattern(&program->types, bound, wanted, NULL);
}

// If just one impl or assumption could meet the bound, it is the one.
static bool settle_bound(Checker *c, NodeId node, TypeId bound) {
  if (type_kind(c->types, type_argument(c->types, bound, 0)) == TYPE_VARIABLE) return false;
  TypeId only = find_assumption(c->program, c->definition, fits_goal, &bound);
  if (only != NO_TYPE) {
    unify(c, node, bound, only);
    return true;
  }
  const Definition *chosen = NULL;
  const Definitions *impls = impls_to_try(c->program, trait_of(c->program, bound), type_argument(c->types, bound, 0));
  vector_for (impl, impls) {
    if (!match_impl(c->program, *impl, (*impl)->type, bound)) continue;
    if (chosen) return false;
    chosen = *impl;
  }
  if (chosen) unify(c, node, bound, type_substitute(c->types, chosen->type, fresh_generics(c, chosen)));
  return true;
}

// The associated type, once its bound has no more to learn.
static TypeId project_through(Checker *c, NodeId node, Definition *declared, TypeId bound) {
  Type arguments = *type_at(c->types, bound);
  Instance found = find_method(c->program, (Instance){declared, (TypeId *)arguments.arguments});
  if (found.definition == declared) {
    TypeId type = default_type_for(c->program, declared, arguments.arguments);
    return type_map(c->types, type, HAS_PROJECTION, await_projection, &(Use){c, node});
  }
  if (found.definition) return instantiate(c, node, found);
  if (is_assumed(c->program, c->definition, bound))
    return type_intern(c->types, TYPE_PROJECTION, declared->id, arguments.arguments, arguments.count);
  if (!c->definition->has_broken_bound) report_unmet(c, span_of(c, node), NULL, bound, NULL);
  return ERROR_TYPE;
}

static bool pursue(Checker *c, Goal goal) {
  Type wanted = *type_at(c->types, goal.wanted);
  if (wanted.kind == TYPE_ERROR) return true;
  Definition *declared = c->program->definitions.items[wanted.value];
  TypeId bound = settled(c, goal.result ? bound_of(c->program, declared->parent, wanted.arguments) : goal.wanted);
  if (type_has(c->types, bound, HAS_ERROR)) return !goal.result || unify(c, goal.node, ERROR_TYPE, goal.result);
  if (!settle_bound(c, goal.node, bound)) return false;
  if (goal.result) expect_type(c, goal.node, project_through(c, goal.node, declared, settled(c, bound)), goal.result);
  return true;
}

// True if any was met. Meeting one may add others.
bool pursue_goals(Checker *c) {
  Analysis *analysis = c->analysis;
  bool has_progressed = false;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < analysis->goals.count; i++) {
    Goal goal = analysis->goals.items[i];
    if (pursue(c, goal))
      has_progressed = true;
    else
      analysis->goals.items[kept++] = goal;
  }
  analysis->goals.count = kept;
  return has_progressed;
}

void give_up_goals(Checker *c) {
  vector_for (goal, &c->analysis->goals) {
    if (c->flaw_count > 0) break;
    add_help(error_at_node(c, ERROR_CANNOT_INFER, goal->node, "cannot infer which impl this uses"),
             "give the value or its result a type");
  }
  c->analysis->goals.count = 0;
}
