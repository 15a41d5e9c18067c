// What `x.f(a)` and `Type::f` refer to.
#include "check/checker.h"

Definition *find_inherent_method(Checker *c, TypeId type, Symbol name) {
  const Definition *declared = type_definition(c->program, type);
  for (uint32_t i = 0; declared && i < declared->impls.count; i++) {
    const Definition *impl = declared->impls.items[i];
    Definition *method = impl->parent ? NULL : find_member(c->program, impl, name);
    if (method && method->kind != DEFINITION_ALIAS && match_impl(c->program, impl, impl->self_type, type))
      return method;
  }
  return NULL;
}

typedef struct {
  const Definition *trait;
  TypeId self;
} Candidacy;

static bool makes_claim(Program *program, TypeId bound, const void *context) {
  const Candidacy *claim = context;
  return trait_of(program, bound) == claim->trait && type_argument(&program->types, bound, 0) == claim->self;
}

// A trait of type constructors is implemented by the `Option` of an `Option[Int]`.
TypeId self_for_trait(Checker *c, const Definition *trait, TypeId type) {
  TypeId constructor = trait->generics.items[0].arity > 0 ? constructor_applied(c->types, type) : NO_TYPE;
  return constructor != NO_TYPE ? constructor : type;
}

// A trait counts if the type is known to have it, or if it has an impl for the type that this file can see.
bool has_trait(Checker *c, const Definition *trait, TypeId type, bool counts_library) {
  if (counts_library && trait->own_needs) return true;
  Candidacy claim = {trait, self_for_trait(c, trait, type)};
  if (find_assumption(c->program, c->definition, makes_claim, &claim) != NO_TYPE) return true;
  const Definition *declared = type_definition(c->program, type);
  const Definitions *impls = impls_to_try(c->program, trait, claim.self);
  vector_for (impl, impls) {
    if ((*impl)->parent != trait) continue;
    if (((*impl)->module->is_library && !counts_library) ||
        !match_impl(c->program, *impl, (*impl)->self_type, claim.self))
      continue;
    if (imports_module(c, trait->module) || imports_module(c, (*impl)->module) ||
        (declared && declared->module == (*impl)->module))
      return true;
  }
  return false;
}

// Without a type, any trait in sight will do. The file's own traits come before the library's.
static Definition *find_trait_method(Checker *c, NodeId name, TypeId type, bool counts_library) {
  // The library's traits are only parsed once a name has been looked for elsewhere.
  if (counts_library) library_named(c->program, "traits");
  Definition *found = NULL;
  for (Definition *method = namesakes_of(c->program, symbol_of(c, name)); method; method = method->namesake) {
    if (!is_trait_member(method) || method->kind != DEFINITION_FUNCTION || !is_visible_from(c->module, method->parent))
      continue;
    if (type != NO_TYPE ? !has_trait(c, method->parent, type, counts_library) : !imports_module(c, method->module))
      continue;
    if (found && !found->module->is_library && !method->module->is_library) {
      Diagnostic *error = error_at_name(c, ERROR_CANNOT_INFER, name, "`%s` could be the method of `%s` or of `%s`",
                                        spelling_of(c, name), name_of(c->program, method->parent->name),
                                        name_of(c->program, found->parent->name));
      add_help(error, "say which, as in `%s::%s(x)`", name_of(c->program, method->parent->name), spelling_of(c, name));
      break;
    }
    if (!found || found->module->is_library) found = method;
  }
  return found;
}

Definition *find_any_trait_method(Checker *c, NodeId name, TypeId type) {
  Definition *method = type != NO_TYPE ? find_trait_method(c, name, type, true) : NULL;
  return method ? method : find_trait_method(c, name, NO_TYPE, true);
}

typedef enum { FITS_NOT, FITS_ANYTHING, FITS_EXACTLY } Fit;

static Fit fit_of(Checker *c, Definition *function, TypeId receiver) {
  if (!function) return FITS_NOT;
  resolve_definition(c->program, function);
  if (function->kind != DEFINITION_FUNCTION) return FITS_ANYTHING;
  if (function_arity(c->types, function->type) == 0) return FITS_NOT;
  TypeId first = without_mode(c->types, type_argument(c->types, function->type, 0));
  TypeKind kind = type_kind(c->types, first);
  if (kind == TYPE_PARAMETER || kind == TYPE_APPLY || kind == TYPE_OPEN_RECORD || kind == TYPE_ERROR)
    return FITS_ANYTHING;
  return matches_pattern(c->types, first, receiver, NULL) ? FITS_EXACTLY : FITS_NOT;
}

static Definition *offered_by(Checker *c, Module *module, Symbol name, TypeId receiver) {
  Definition *function = module ? find_in_module(c->program, module, NAMESPACE_VALUE, name) : NULL;
  if (!function || !is_visible_from(c->module, function) || function->kind != DEFINITION_FUNCTION) return NULL;
  return fit_of(c, function, receiver) != FITS_NOT ? function : NULL;
}

// The library module that is about this type.
static Module *home_of(Checker *c, TypeId type) {
  const Definition *declared = type_definition(c->program, type);
  if (declared && declared->module != c->program->prelude)
    return declared->module->is_library ? declared->module : NULL;
  if (declared) return library_named(c->program, name_of(c->program, declared->name));
  if (type == STRING_TYPE || type == CHAR_TYPE) return library_named(c->program, "string");
  return type_kind(c->types, type) == TYPE_ARRAY ? library_named(c->program, "collections") : NULL;
}

// The function in scope if it takes the receiver, and otherwise one from the library's module for its type.
static Definition *find_function_for(Checker *c, Symbol name, TypeId receiver) {
  Definition *in_scope = find_definition(c, NAMESPACE_VALUE, name);
  Fit fit = fit_of(c, in_scope, receiver);
  bool is_close = in_scope && (!in_scope->module->is_library || in_scope->module == c->program->prelude);
  if (fit == FITS_EXACTLY || (fit == FITS_ANYTHING && is_close)) return in_scope;
  Definition *found = offered_by(c, home_of(c, receiver), name, receiver);
  return found || fit == FITS_NOT ? found : in_scope;
}

static Definition *find_anywhere_in_library(Checker *c, Symbol name, TypeId receiver) {
  Definition *found = NULL;
  for (uint32_t i = 0; !found && library_name_at(i); i++)
    found = offered_by(c, library_named(c->program, library_name_at(i)), name, receiver);
  return found;
}

// NULL if there is none, or only a variable of that name.
Definition *find_method_for(Checker *c, NodeId member, TypeId receiver) {
  Symbol name = symbol_of(c, member);
  if (type_kind(c->types, receiver) == TYPE_VARIABLE) {
    Definition *function = find_definition(c, NAMESPACE_VALUE, name);
    return function || find_local(c, name) ? function : find_any_trait_method(c, member, NO_TYPE);
  }
  Definition *found = find_inherent_method(c, receiver, name);
  if (!found) found = find_trait_method(c, member, receiver, false);
  const Local *local = find_local(c, name);
  if (found || (local && shallow_kind(c, local->type) == TYPE_FUNCTION)) return found;
  found = find_function_for(c, name, receiver);
  if (!found) found = find_trait_method(c, member, receiver, true);
  if (!found) found = find_anywhere_in_library(c, name, receiver);
  if (!found) found = find_any_trait_method(c, member, NO_TYPE);
  return found ? found : find_definition(c, NAMESPACE_VALUE, name);
}

void report_no_method(Checker *c, NodeId member, TypeId receiver) {
  c->flaw_count++;
  if (is_doubtful(c, member) || c->module->has_broken_glob) return;
  const Definition *declared = type_definition(c->program, receiver);
  Suggestion suggestion = suggestion_for(spelling_of(c, member));
  suggest_from_module(c, &suggestion, declared ? declared->module : c->module, NAMESPACE_MEMBER);
  const Module *sources[] = {home_of(c, receiver), c->module, c->program->prelude};
  for (size_t i = 0; i < COUNT_OF(sources); i++) {
    if (sources[i]) suggest_from_module(c, &suggestion, sources[i], NAMESPACE_VALUE);
  }
  Diagnostic *error = error_at_name(c, ERROR_UNKNOWN_VALUE, member,
                                    "`%s` has no method `%s`, and there is no function of that name for it",
                                    show_type(c, receiver), spelling_of(c, member));
  error->help = advice_for_foreign_name(c, member, NAMESPACE_MEMBER);
  if (!error->help) suggest(error, suggestion);
}
