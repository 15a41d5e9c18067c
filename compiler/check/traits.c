// Finding the impl for a type. Both the checker and lowering ask, so a search that fails is no error here.
#include "check/checker.h"

// The constructor that a type applies, as the `Option` of `Option[Int]`; NO_TYPE if it applies none.
TypeId constructor_applied(Types *types, TypeId id) {
  const Type *type = type_at(types, id);
  if (type->kind == TYPE_APPLY) return type->arguments[0];
  bool applies = (type->kind == TYPE_NAMED || type->kind == TYPE_ARRAY) && type->count > 0;
  return applies ? type_leaf(types, TYPE_CONSTRUCTOR, type->value) : NO_TYPE;
}

// Whether the type is an instance of the pattern, whose parameters it fills in. A variable may turn out to be anything.
// Without `generics`, a parameter on either side may too: that is the test for overlap.
bool matches_pattern(Types *types, TypeId pattern, TypeId type, TypeId *generics) {
  Type wanted = *type_at(types, pattern);
  Type given = *type_at(types, type);
  if (wanted.kind == TYPE_SIZE) {
    const Type *atom = type_at(types, atom_of_size(types, pattern));
    if (generics && atom->kind == TYPE_PARAMETER) generics[atom->value] = type;
    return true;
  }
  if (wanted.kind == TYPE_PARAMETER && generics) {
    TypeId *known = &generics[wanted.value];
    if (*known == NO_TYPE) *known = type;
    return without_rows(types, *known) == without_rows(types, type) || type_has(types, type, HAS_VARIABLE) ||
           type_has(types, *known, HAS_VARIABLE);
  }
  if (given.kind == TYPE_VARIABLE || given.kind == TYPE_ERROR) return true;
  if (!generics && (wanted.kind == TYPE_PARAMETER || given.kind == TYPE_PARAMETER)) return true;
  if (wanted.kind != given.kind || wanted.value != given.value || wanted.count != given.count) return false;
  for (uint32_t i = 0; i < wanted.count - (wanted.kind == TYPE_FUNCTION); i++) {
    if (!matches_pattern(types, wanted.arguments[i], given.arguments[i], generics)) return false;
  }
  return true;
}

Definition *trait_of(const Program *program, TypeId bound) {
  return program->definitions.items[type_at(&program->types, bound)->value];
}

// The generics are the impl's, filled in as far as the target tells them. NULL if it does not apply.
TypeId *match_impl(Program *program, const Definition *impl, TypeId pattern, TypeId target) {
  if (!matches_pattern(&program->types, pattern, target, NULL)) return NULL;
  TypeId *generics = arena_array(program->arena, TypeId, impl->generics.count + 1);
  if (!matches_pattern(&program->types, pattern, target, generics)) return NULL;
  for (uint32_t i = 0; i < impl->generics.count; i++) {
    if (generics[i] == NO_TYPE) generics[i] = ERROR_TYPE;
  }
  return generics;
}

Definition *declared_head(const Program *program, TypeId id) {
  const Type *type = type_at(&program->types, id);
  return type->kind == TYPE_NAMED || type->kind == TYPE_CONSTRUCTOR ? program->definitions.items[type->value] : NULL;
}

// A trait may have thousands of impls, but a type has few.
const Definitions *impls_to_try(const Program *program, const Definition *trait, TypeId self) {
  const Definition *type = trait->has_blanket_impl ? NULL : declared_head(program, self);
  return type ? &type->impls : &trait->impls;
}

// Impls do not overlap, so for a bound without variables there is at most one.
Instance find_impl(Program *program, TypeId bound) {
  const Definitions *impls = impls_to_try(program, trait_of(program, bound), type_argument(&program->types, bound, 0));
  vector_for (impl, impls) {
    TypeId *generics = match_impl(program, *impl, (*impl)->type, bound);
    if (generics) return (Instance){*impl, generics};
  }
  return (Instance){0};
}

// Everything that the impl's module added to the list goes at once.
static void withdraw_from(Definition *owner, const Module *module) {
  uint32_t kept = 0;
  if (!owner || owner->module == module) return;
  vector_for (impl, &owner->impls) {
    if ((*impl)->module != module) owner->impls.items[kept++] = *impl;
  }
  owner->impls.count = kept;
}

void withdraw_impl(Program *program, const Definition *impl) {
  withdraw_from(impl->parent, impl->module);
  withdraw_from(declared_head(program, impl->self_type), impl->module);
}

Definition *find_member(const Program *program, const Definition *owner, Symbol name) {
  uint32_t found = map_get(&program->members, pair_key(owner->id, name));
  return found > 0 ? owner->members.items[found - 1] : NULL;
}

TypeId bound_of(Program *program, const Definition *trait, const TypeId *generics) {
  return type_intern(&program->types, TYPE_BOUND, trait->id, generics, trait->generics.count);
}

Instance find_method(Program *program, Instance method) {
  const Definition *trait = method.definition->parent;
  Instance impl = find_impl(program, bound_of(program, trait, method.generics));
  if (!impl.definition) return impl;
  Definition *own = find_member(program, impl.definition, method.definition->name);
  if (!own) return method;
  resolve_definition(program, own);
  uint32_t inherited = impl.definition->generics.count;
  uint32_t added = method.definition->generics.count - trait->generics.count;
  if (own->kind != method.definition->kind || own->generics.count != inherited + added) return (Instance){0};
  TypeId *generics = arena_array(program->arena, TypeId, inherited + added);
  for (uint32_t i = 0; i < inherited + added; i++)
    generics[i] = i < inherited ? impl.generics[i] : method.generics[trait->generics.count + i - inherited];
  return (Instance){own, own->generics.count > 0 ? generics : NULL};
}

static TypeId project(void *context, TypeId id) {
  Program *program = context;
  Type type = *type_at(&program->types, id);
  if (type.kind != TYPE_PROJECTION || (type.contents & HAS_VARIABLE)) return id;
  Definition *declared = program->definitions.items[type.value];
  Instance found = find_method(program, (Instance){declared, (TypeId *)type.arguments});
  if (!found.definition) return id;
  Definition *own = found.definition;
  if (own->is_resolving)
    report(&own->module->diagnostics, ERROR_TYPE_APPLICATION, definition_span(own),
           "`%s` is defined in terms of itself", name_of(program, own->name));
  if (own->is_resolving) return ERROR_TYPE;
  if (own == declared) return default_type_for(program, declared, type.arguments);
  return instantiate_type(program, found.definition->type, found.generics);
}

TypeId with_projections_resolved(Program *program, TypeId type) {
  return type_map(&program->types, type, HAS_PROJECTION, project, program);
}

TypeId instantiate_type(Program *program, TypeId type, const TypeId *generics) {
  return with_projections_resolved(program, type_substitute(&program->types, type, generics));
}

// Supertraits may meet again, or lead round in a circle, so each bound that implies others is only entered once.
typedef struct {
  Program *program;
  BoundTest *test;
  const void *context;
  uint32_t entered_count;
  TypeId *entered;
} Ascent;

static bool enter_once(Ascent *ascent, TypeId bound) {
  for (uint32_t i = 0; i < ascent->entered_count; i++) {
    if (ascent->entered[i] == bound) return false;
  }
  if (ascent->entered_count == LIMIT_SEARCH_DEPTH) return false;
  ascent->entered[ascent->entered_count++] = bound;
  return true;
}

// The bounds are taken with these generics, if there are any.
static TypeId search_bounds(Ascent *ascent, const Indices *bounds, const TypeId *generics) {
  Types *types = &ascent->program->types;
  TypeId found = NO_TYPE;
  for (uint32_t i = 0; i < bounds->count && found == NO_TYPE; i++) {
    TypeId bound = generics ? type_substitute(types, bounds->items[i], generics) : bounds->items[i];
    if (type_kind(types, bound) != TYPE_BOUND) continue;
    if (ascent->test(ascent->program, bound, ascent->context)) return bound;
    const Indices *implied = &trait_of(ascent->program, bound)->bounds;
    if (implied->count > 0 && enter_once(ascent, bound))
      found = search_bounds(ascent, implied, type_at(types, bound)->arguments);
  }
  return found;
}

TypeId find_assumption(Program *program, const Definition *definition, BoundTest *test, const void *context) {
  TypeId entered[LIMIT_SEARCH_DEPTH];
  Ascent ascent = {.program = program, .test = test, .context = context, .entered = entered};
  TypeId found = search_bounds(&ascent, &definition->bounds, NULL);
  return found != NO_TYPE || !definition->body ? found : search_bounds(&ascent, &definition->body->assumptions, NULL);
}

Instance library_method(Program *program, const char *trait, TypeId self) {
  Definition *method = library_definition(program, "traits", NAMESPACE_TYPE, trait)->members.items[0];
  resolve_definition(program, method);
  return (Instance){method, arena_copy(program->arena, &self, sizeof self)};
}

const char *trait_of_operator(TokenKind operation, bool is_unary) {
  if (is_unary) return "Neg";
  return operation == TOKEN_PLUS    ? "Add"
         : operation == TOKEN_MINUS ? "Sub"
         : operation == TOKEN_STAR  ? "Mul"
         : operation == TOKEN_SLASH ? "Div"
                                    : NULL;
}
