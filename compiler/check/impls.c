// The rules for an impl: where it may stand, that no other overlaps it, and that it gives what its trait asks for.
#include "check/checker.h"

static Span head_span(const Definition *impl) {
  const Syntax *syntax = impl->module->syntax;
  return (Span){syntax->source, definition_span(impl).start,
                node_span(syntax, node_child(syntax, impl->node, IMPL_TYPE)).end};
}

static bool is_in_its_place(Checker *c, const Definition *impl) {
  const Definition *type = declared_head(c->program, impl->self_type);
  if ((type && type->module == c->module) || (impl->parent && impl->parent->module == c->module)) return true;
  Diagnostic *error =
      error_at(c, ERROR_ORPHAN, head_span(impl),
               impl->parent ? "this file declares neither the trait nor `%s`" : "this file does not declare `%s`",
               show_type(c, impl->self_type));
  add_help(error, impl->parent ? "an impl stands beside its trait or its type; wrap the type in a struct of your own"
                               : "write a function, or a trait; either can be called as a method");
  return false;
}

// An associated type does not tell its arguments.
static bool decides(const Types *types, TypeId id, TypeId part) {
  const Type *type = type_at(types, id);
  for (uint32_t i = 0; i < type->count && type->kind != TYPE_PROJECTION; i++) {
    if (decides(types, type->arguments[i], part)) return true;
  }
  return id == part;
}

static bool has_decided_generics(Checker *c, const Definition *impl) {
  for (uint32_t i = 0; i < impl->generics.count; i++) {
    if (decides(c->types, impl->type, type_leaf(c->types, TYPE_PARAMETER, i))) continue;
    error_at(c, ERROR_TYPE_APPLICATION, head_span(impl),
             "`%s` is not part of this impl's type or trait, so nothing would decide it",
             name_of(c->program, impl->generics.items[i].name));
    return false;
  }
  return true;
}

// Sizes are erased before an impl is chosen, so it has to be for all of them.
static bool has_free_sizes(const Types *types, TypeId id, Map *seen, Arena *arena) {
  const Type *type = type_at(types, id);
  if (type->kind == TYPE_SIZE) return atom_of_size(types, id) && ++*map_slot(arena, seen, id) == 1;
  bool has = true;
  for (uint32_t i = 0; i < type->count && has; i++) has = has_free_sizes(types, type->arguments[i], seen, arena);
  return has;
}

// Against a type without generics the answer is exact. Between two generic ones, each generic may be anything.
static bool may_overlap(Checker *c, const Definition *a, const Definition *b) {
  if (b->generics.count == 0) return match_impl(c->program, a, a->type, b->type) != NULL;
  return a->generics.count == 0 ? may_overlap(c, b, a) : matches_pattern(c->types, a->type, b->type, NULL);
}

static void reject_overlap(Checker *c, const Definition *impl) {
  const Definitions *others = impls_to_try(c->program, impl->parent, impl->self_type);
  vector_for (other, others) {
    if (!may_overlap(c, *other, impl)) continue;
    Diagnostic *error = error_at(c, ERROR_OVERLAP, head_span(impl), "`%s` is already implemented for `%s`",
                                 name_of(c->program, impl->parent->name), show_type(c, impl->self_type));
    add_label(error, head_span(*other), "by this impl");
    return;
  }
}

void register_impl(Program *program, Definition *impl) {
  if (impl->is_begun) return;
  impl->is_begun = true;
  resolve_definition(program, impl);
  Checker checker = checker_for(program, impl);
  Checker *c = &checker;
  bool is_for_open_record = type_kind(c->types, impl->self_type) == TYPE_OPEN_RECORD;
  if (is_for_open_record) reject_construct(c, head_span(impl), "impls for open records");
  if (is_for_open_record || type_has(c->types, impl->type, HAS_ERROR) || !has_decided_generics(c, impl) ||
      !is_in_its_place(c, impl)) {
    doubt_names(c, impl->node);
    return;
  }
  Definition *trait = impl->parent;
  Definition *type = declared_head(program, impl->self_type);
  if (trait) {
    reject_overlap(c, impl);
    vector_push(c->arena, &trait->impls, impl);
    trait->has_blanket_impl |= type_kind(c->types, impl->self_type) == TYPE_PARAMETER;
  }
  if (trait && !has_free_sizes(c->types, impl->type, &(Map){0}, c->arena))
    add_note(error_at(c, ERROR_TYPE_APPLICATION, head_span(impl),
                      "in an impl of a trait, each size must be a parameter of its own"),
             "sizes are erased, so they cannot choose between impls");
  if (type) vector_push(c->arena, &type->impls, impl);
  if (type && trait) type->own_needs |= trait->own_needs;
  if (type && is_drop_trait(program, trait)) mark_resource(program, type, HAS_DROP);
}

static bool is_same_bound(Program *program, TypeId bound, const void *wanted) {
  (void)program;
  return bound == *(const TypeId *)wanted;
}

bool is_assumed(Program *program, const Definition *definition, TypeId bound) {
  return find_assumption(program, definition, is_same_bound, &bound) != NO_TYPE;
}

TypeId *generics_in_impl(Checker *c, const Definition *impl, const Definition *declared) {
  uint32_t inherited = impl->parent->generics.count;
  TypeId *generics = arena_array(c->arena, TypeId, declared->generics.count);
  for (uint32_t i = 0; i < declared->generics.count; i++) {
    generics[i] = i < inherited ? type_argument(c->types, impl->type, i)
                                : type_leaf(c->types, TYPE_PARAMETER, impl->generics.count + i - inherited);
    if (declared->generics.items[i].is_size) generics[i] = as_size(c->types, generics[i]);
  }
  return generics;
}

static bool demands_more(Checker *c, const Definition *method, const Definition *declared, const TypeId *generics) {
  Definition promised = {0};
  vector_for (bound, &declared->bounds)
    vector_push(c->arena, &promised.bounds, type_substitute(c->types, *bound, generics));
  for (uint32_t i = method->parent->bounds.count; i < method->bounds.count; i++) {
    TypeId bound = method->bounds.items[i];
    if (type_kind(c->types, bound) == TYPE_BOUND && !is_assumed(c->program, &promised, bound)) return true;
  }
  return false;
}

static bool has_same_kinds(const Definition *method, const Definition *declared) {
  uint32_t count = method->generics.count - method->parent->generics.count;
  if (count != declared->generics.count - declared->parent->generics.count) return false;
  for (uint32_t i = 1; i <= count; i++) {
    Generic a = method->generics.items[method->generics.count - i];
    Generic b = declared->generics.items[declared->generics.count - i];
    if (a.is_size != b.is_size || a.is_row != b.is_row || a.arity != b.arity) return false;
  }
  return true;
}

// Callers go by the trait's rows, so a function that the method takes must have the same one.
// The two types agree but for their rows and modes.
static bool has_same_inner_rows(const Types *types, TypeId wanted, TypeId given, bool is_outermost) {
  const Type *a = type_at(types, without_mode(types, wanted));
  const Type *b = type_at(types, without_mode(types, given));
  if (a->kind != b->kind || a->count != b->count || !(a->contents & HAS_FUNCTION)) return true;
  bool is_function = a->kind == TYPE_FUNCTION;
  for (uint32_t i = 0; i < a->count - is_function; i++) {
    if (!has_same_inner_rows(types, a->arguments[i], b->arguments[i], false)) return false;
  }
  return !is_function || is_outermost || a->arguments[a->count - 1] == b->arguments[a->count - 1];
}

static void check_method(Program *program, Definition *method, const Definition *declared) {
  Checker checker = checker_for(program, method);
  Checker *c = &checker;
  const Definition *impl = method->parent;
  const TypeId *generics = generics_in_impl(c, impl, declared);
  TypeId wanted = instantiate_type(program, declared->type, generics);
  if (type_has(c->types, wanted, HAS_ERROR) || type_has(c->types, method->type, HAS_ERROR)) return;
  const char *fault = NULL;
  if (!has_same_kinds(method, declared)) {
    fault = "has other type parameters than";
  } else if (without_rows(c->types, wanted) !=
             without_rows(c->types, with_projections_resolved(program, method->type))) {
    fault = format_string(c->arena, "should be `%s`, to agree with", show_type(c, wanted));
  } else if (function_result(c->types, wanted) !=
             with_projections_resolved(program, function_result(c->types, method->type))) {
    fault = "returns a function with another row than";
  } else if (!has_same_inner_rows(c->types, wanted, with_projections_resolved(program, method->type), true)) {
    fault = "takes a function with another row than";
  } else if (demands_more(c, method, declared, generics)) {
    fault = "has bounds beyond those of";
  }
  if (!fault && (method->refined || declared->refined))
    prove_impl_method(c, declared->refined ? instantiate_type(program, declared->refined, generics) : wanted);
  if (!fault) return;
  Diagnostic *error = error_at(c, ERROR_MISMATCH, definition_span(method), "`%s` %s its declaration in `%s`",
                               name_of(program, method->name), fault, name_of(program, impl->parent->name));
  if (!declared->module->is_library) add_label(error, definition_span(declared), "declared here");
}

static void check_members(Checker *c, const Definition *impl, const Definition *trait) {
  Buffer missing = {.arena = c->arena};
  vector_for (member, &trait->members) {
    Definition *own = find_member(c->program, impl, (*member)->name);
    resolve_definition(c->program, *member);
    if (own) resolve_definition(c->program, own);
    if (!own) inherited_type(c->program, impl, (*member)->name);
    if (own && own->kind == DEFINITION_FUNCTION && (*member)->kind == DEFINITION_FUNCTION)
      check_method(c->program, own, *member);
    bool is_given = own ? own->kind == (*member)->kind || own->kind == DEFINITION_BROKEN : has_written_body(*member);
    if (!is_given)
      buffer_format(&missing, "%s`%s`", missing.count > 0 ? ", " : "", name_of(c->program, (*member)->name));
  }
  if (missing.count > 0)
    error_at(c, ERROR_MISSING_METHOD, head_span(impl), "this impl of `%s` lacks %s", name_of(c->program, trait->name),
             buffer_terminated(&missing));
  vector_for (member, &impl->members) {
    if (missing.count > 0 || find_member(c->program, trait, (*member)->name)) continue;
    Diagnostic *error = error_at(c, ERROR_UNKNOWN_VALUE, definition_span(*member), "the trait `%s` has no `%s`",
                                 name_of(c->program, trait->name), name_of(c->program, (*member)->name));
    add_help(error, "a type's own methods go in `impl %s { ... }`", show_type(c, impl->self_type));
  }
}

// An impl in another file than its type has been reported as that.
static void check_inherent_members(Checker *c, const Definition *impl) {
  vector_for (member, &impl->members) {
    const Definition *first = find_inherent_method(c, impl->self_type, (*member)->name);
    if (first && first != *member && first->module == c->module)
      report_duplicate(c, ERROR_DUPLICATE, (*member)->node, first->node);
  }
}

void check_impl(Program *program, Definition *impl) {
  Checker c = checker_for(program, impl);
  if (type_has(c.types, impl->type, HAS_ERROR)) return;
  if (!impl->parent) {
    check_inherent_members(&c, impl);
    return;
  }
  check_members(&c, impl, impl->parent);
  if (c.flaw_count == 0)
    check_requirements(&c, head_span(impl),
                       (Instance){impl->parent, (TypeId *)type_at(c.types, impl->type)->arguments});
}
