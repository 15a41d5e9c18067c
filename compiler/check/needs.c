// Whether a type meets what operators and generic functions need of it. A generic function may compare, hash or show a
// `T` without saying so: the need becomes part of its summary, and is checked at each call.
#include "check/checker.h"

static const char *const NEED_NAMES[] = {"Eq", "Ord", "Hash", "Show", "Number", "Sequence"};

const char *trait_of_need(Need need) { return NEED_NAMES[__builtin_ctz(need)]; }

// Only the library can name the last two, which are for what is overloaded: `abs` on numbers and `len` on sequences.
Need need_named(const Checker *c, NodeId name) {
  for (uint32_t bit = 0; bit < COUNT_OF(NEED_NAMES); bit++) {
    if (is_spelled(c, name, NEED_NAMES[bit]) && (1U << bit < NEED_NUMBER || c->module->is_library)) return 1U << bit;
  }
  return 0;
}

// A search for whether a requirement holds. If it fails, `unmet` is the innermost bound or need that does not.
typedef struct {
  Checker *c;
  bool has_changed, is_impure;
  bool allows_functions; // among the other fields of a struct that has its own impl
  TypeId unmet;
  Map entered; // the declared types whose fields are being looked at
  uint32_t depth, steps;
} Search;

static bool meets_all(Search *search, Instance instance);

static bool fail_with(Search *search, TypeId requirement) {
  if (search->unmet == NO_TYPE) search->unmet = requirement;
  return false;
}

// What is needed of a type that callers choose becomes their obligation.
static bool pass_on(Search *search, TypeId id, Need need) {
  Checker *c = search->c;
  Definition *definition = c->definition;
  Generic *generic = generic_of(c, id);
  if (generic) {
    search->has_changed |= !(generic->needs & need);
    generic->needs |= need;
    return true;
  }
  TypeId requirement = type_around(c->types, TYPE_NEED, need, id);
  vector_for (known, &definition->bounds) {
    if (*known == requirement) return true;
  }
  if (definition->bounds.count > LIMIT_SEARCH_DEPTH) return fail_with(search, requirement);
  vector_push(c->arena, &definition->bounds, requirement);
  return search->has_changed = true;
}

// Operators and printing have no row, so the impl behind one must stay pure whatever its bounds' methods do.
static bool is_pure_enough(Search *search, Instance impl) {
  Checker *c = search->c;
  const Definition *trait = impl.definition->parent;
  if (!trait->module->is_library || !c->body || impl.definition->bounds.count == 0 ||
      impl.definition->members.count == 0)
    return true;
  const Definition *method = impl.definition->members.items[0];
  const Type *row = type_at(c->types, method->own_row);
  if (row->kind != TYPE_ROW_SLOT || row->count != impl.definition->generics.count ||
      c->analysis->row_slots.items[row->value].limit != PURE_ROW)
    return true;
  TypeId effects = evaluate_row(c->program, c->body, type_substitute(c->types, method->own_row, impl.generics));
  if (named_part_of(c->types, effects) == PURE_ROW) return true;
  search->is_impure = true;
  return fail_with(search, type_substitute(c->types, impl.definition->type, impl.generics));
}

// An impl also needs what its methods turn out to need of its generics.
static bool meets_impl(Search *search, Instance impl) {
  for (uint32_t i = 0; i < impl.definition->generics.count; i++) {
    vector_for (member, &impl.definition->members) {
      if (i < (*member)->generics.count) impl.definition->generics.items[i].needs |= (*member)->generics.items[i].needs;
    }
  }
  return meets_all(search, impl) && is_pure_enough(search, impl);
}

static bool meets_need(Search *search, TypeId id, Need need);

static bool meets_need_in_fields(Search *search, TypeId type, Need need) {
  Program *program = search->c->program;
  uint32_t *is_entered = map_slot(program->arena, &search->entered, pair_key(type, need));
  if (*is_entered) return true;
  *is_entered = true;
  for (uint32_t tag = 0; tag < constructor_count(program, type); tag++) {
    for (uint32_t i = 0; i < field_count(program, type, tag); i++) {
      if (!meets_need(search, erased_field_at(program, type, tag, i).type, need)) return false;
    }
  }
  return true;
}

static bool is_from_own_impl(Program *program, TypeId tail, Need need) {
  if (type_kind(&program->types, tail) != TYPE_ORIGIN) return false;
  const Definition *whole = type_definition(program, type_argument(&program->types, tail, 0));
  return whole && (whole->own_needs & need);
}

static bool meets_structural_need(Search *search, TypeId id, Need need) {
  Program *program = search->c->program;
  Type type = *type_at(&program->types, id);
  if (type.kind == TYPE_SIZE) return true;
  if (type.kind == TYPE_PART) return meets_need(search, type.arguments[0], need);
  if (type.kind == TYPE_PARAMETER || type.kind == TYPE_PROJECTION || type.kind == TYPE_APPLY)
    return pass_on(search, id, need);
  if (type.kind == TYPE_RIGID) return program->analysis->rigids.items[type.value].needs & need;
  if (is_row(&program->types, id)) return true;
  if (type.kind == TYPE_FUNCTION) return search->allows_functions;
  // The other fields of a struct may become that struct again, and then its own impl applies.
  if (type.kind == TYPE_ORIGIN) {
    if (!is_from_own_impl(program, id, need)) return true;
    search->allows_functions = false;
    return meets_need(search, type.arguments[0], need);
  }
  const Definition *declared = type_definition(program, id);
  if (declared && (declared->own_needs & need)) {
    Instance impl =
        find_impl(program, bound_of(program, library_method(program, trait_of_need(need), id).definition->parent, &id));
    if (impl.definition) return meets_impl(search, impl);
  }
  if (compares_hidden_sizes(search->c, id, need)) return false;
  if (declared && declared->holds_function && search->depth < LIMIT_SEARCH_DEPTH) {
    return meets_need_in_fields(search, id, need);
  }
  for (uint32_t i = 0; i < type.count; i++) {
    if (!meets_need(search, type.arguments[i], need)) return false;
  }
  return true;
}

static bool meets_need(Search *search, TypeId id, Need need) {
  const Checker *c = search->c;
  const Type *type = type_at(c->types, id);
  if (type->contents & HAS_ERROR) return true;
  if (need < NEED_NUMBER) {
    search->depth++;
    bool is_met = id <= UNIT_TYPE || meets_structural_need(search, id, need);
    search->depth--;
    return is_met;
  }
  if (type->kind == TYPE_PARAMETER) return (generic_of(c, id)->needs & need) != 0;
  return need == NEED_NUMBER ? id == INT_TYPE || id == FLOAT_TYPE : id == STRING_TYPE || type->kind == TYPE_ARRAY;
}

static bool meets(Search *search, TypeId requirement) {
  enum { MOST_STEPS = 10000 };
  Checker *c = search->c;
  Type type = *type_at(c->types, requirement);
  if (type.contents & HAS_ERROR) return true;
  if (type.kind == TYPE_NEED)
    return meets_need(search, type.arguments[0], type.value) || fail_with(search, requirement);
  if (is_assumed(c->program, c->definition, requirement) ||
      (c->definition->has_broken_bound && (type.contents & HAS_PARAMETER)))
    return true;
  Instance impl = find_impl(c->program, requirement);
  if (!impl.definition || search->depth > LIMIT_SEARCH_DEPTH || ++search->steps > MOST_STEPS)
    return fail_with(search, requirement);
  search->depth++;
  bool is_met = meets_impl(search, impl);
  search->depth--;
  return is_met;
}

// A row is shown or compared as part of its struct. If a body takes it apart first, lowering refuses the functions.
static bool meets_need_of_generic(Search *search, Generic generic, TypeId type, Need need) {
  bool outer = search->allows_functions;
  search->allows_functions |= generic.is_fields && is_from_own_impl(search->c->program, tail_of(search->c, type), need);
  bool is_met = meets_need(search, type, need);
  search->allows_functions = outer;
  return is_met;
}

static bool meets_all(Search *search, Instance instance) {
  Checker *c = search->c;
  const Definition *definition = instance.definition;
  for (uint32_t i = 0; i < definition->generics.count; i++) {
    for (Need need = 1; need <= definition->generics.items[i].needs; need <<= 1) {
      Generic generic = definition->generics.items[i];
      if (!(generic.needs & need) || meets_need_of_generic(search, generic, instance.generics[i], need)) continue;
      return fail_with(search, type_around(c->types, TYPE_NEED, need, instance.generics[i]));
    }
  }
  for (uint32_t i = 0; i < definition->bounds.count; i++) {
    if (!meets(search, instantiate_type(c->program, definition->bounds.items[i], instance.generics))) return false;
  }
  return true;
}

// On anything but a number, an arithmetic operator is its trait's method.
static bool meets_obligation(Search *search, Obligation obligation) {
  Checker *c = search->c;
  if (meets_need(search, obligation.type, obligation.need)) return true;
  const char *trait = obligation.need == NEED_NUMBER
                          ? trait_of_operator(obligation.cause->operation, obligation.cause->kind == EXPRESSION_UNARY)
                          : NULL;
  if (trait && obligation.type > UNIT_TYPE && type_kind(c->types, obligation.type) != TYPE_ARRAY)
    return meets_all(search, library_method(c->program, trait, obligation.type));
  return fail_with(search, type_around(c->types, TYPE_NEED, obligation.need, obligation.type));
}

static void report_failure(const Search *search, Span span, const Expression *cause, const Definition *demander) {
  Checker *c = search->c;
  if (!search->is_impure) {
    report_unmet(c, span, cause, search->unmet, demander);
    return;
  }
  error_at(c, ERROR_ROW_EXCEEDED, span, "`%s` must be pure, but for `%s` it would have effects",
           show_type(c, search->unmet), show_type(c, type_argument(c->types, search->unmet, 0)));
}

static bool check_obligation(Checker *c, Obligation obligation, bool should_report) {
  Search search = {.c = c};
  if (!meets_obligation(&search, obligation) && should_report)
    report_failure(&search, span_of(c, obligation.cause->node), obligation.cause, NULL);
  return search.has_changed;
}

// An overloaded operator is judged at once if its type is a built-in one, so that the error does not spread.
void require(Checker *c, const Expression *cause, TypeId type, Need need) {
  Obligation obligation = {shallow(c, type), need, cause};
  TypeKind kind = type_kind(c->types, obligation.type);
  bool is_primitive = obligation.type <= UNIT_TYPE;
  if (need == NEED_NUMBER && (obligation.type == INT_TYPE || obligation.type == FLOAT_TYPE)) return;
  if (!is_primitive && (need < NEED_NUMBER || kind == TYPE_VARIABLE || (need == NEED_NUMBER && kind != TYPE_ARRAY))) {
    vector_push(c->arena, &c->body->obligations, obligation);
  } else if (need >= NEED_NUMBER) {
    check_obligation(c, obligation, true);
  }
}

static void default_by_need(Checker *c, TypeId type, uint8_t needs) {
  if (needs < NEED_NUMBER || shallow_kind(c, type) != TYPE_VARIABLE || c->flaw_count > 0) return;
  unify(c, NO_NODE, type, needs & NEED_NUMBER ? INT_TYPE : STRING_TYPE);
}

// A type that nothing else decides is `()`, unless it has to be a number or a sequence. By now it is also known
// which open records are structs.
void default_needed_types(Checker *c) {
  vector_for (obligation, &c->body->obligations) default_by_need(c, obligation->type, obligation->need);
  vector_for (reference, &c->body->references) {
    const Instance *instance = &(*reference)->instance;
    for (uint32_t i = 0; i < instance->definition->generics.count; i++) {
      default_by_need(c, instance->generics[i], instance->definition->generics.items[i].needs);
    }
    flow_into_structs_of(c, *reference);
  }
  flow_into_structs_of_lambdas(c);
}

// In a body, a type's bounds are met as a function's are where it is named.
void require_bounds(Checker *c, NodeId node, Definition *declared, const TypeId *arguments) {
  bool is_bounded = declared->bounds.count > 0;
  for (uint32_t i = 0; i < declared->generics.count; i++)
    is_bounded |= declared->generics.items[i].is_bounded || declared->generics.items[i].needs;
  if (!is_bounded) return;
  TypeId *generics = arena_array(c->arena, TypeId, declared->generics.count);
  for (uint32_t i = 0; i < declared->generics.count; i++) generics[i] = without_refinements(c->types, arguments[i]);
  if (!c->body) {
    inherit_alias_bounds(c, declared, generics);
    return;
  }
  for (uint32_t i = 0; i < declared->generics.count; i++) keep_settled(c, &generics[i]);
  Expression *mention = new_expression(c, EXPRESSION_FUNCTION, node, UNIT_TYPE, 0);
  mention->instance = (Instance){declared, generics};
  c->analysis->has_dispatch = true;
  vector_push(c->arena, &c->body->references, mention);
}

// Those of a struct or an enum are met where a value of it is made, and so are those of its `Drop`.
void require_bounds_of(Checker *c, NodeId node, TypeId type) {
  Definition *declared = type_definition(c->program, type);
  if (!declared) return;
  require_bounds(c, node, declared, type_at(c->types, type)->arguments);
  for (uint32_t i = 0; i < declared->impls.count && (declared->nature & HAS_DROP); i++) {
    Definition *impl = declared->impls.items[i];
    if (impl->generics.count == 0 || !is_drop_trait(c->program, impl->parent)) continue;
    const TypeId *generics = match_impl(c->program, impl, impl->self_type, type);
    if (generics) require_bounds(c, node, impl, generics);
  }
}

// An impl's method may need more of its own type parameters than its trait says.
static bool meets_callee(Search *search, Instance callee) {
  const Definition *declared = callee.definition;
  if (!meets_all(search, callee)) return false;
  if (!is_trait_member(declared) || declared->generics.count == declared->parent->generics.count) return true;
  Instance method = find_method(search->c->program, callee);
  return !method.definition || meets_all(search, method);
}

void check_requirements(Checker *c, Span span, Instance instance) {
  Search search = {.c = c};
  if (!meets_all(&search, instance)) report_failure(&search, span, NULL, instance.definition);
}

// True if it changed what the body's callers must meet.
bool propagate_needs(Checker *c, bool should_report) {
  bool has_changed = false;
  vector_for (obligation, &c->body->obligations) has_changed |= check_obligation(c, *obligation, should_report);
  vector_for (reference, &c->body->references) {
    Instance instance = (*reference)->instance;
    Search search = {.c = c};
    if (!meets_callee(&search, instance) && should_report)
      report_failure(&search, span_of(c, (*reference)->node), *reference, instance.definition);
    has_changed |= search.has_changed;
  }
  return has_changed;
}
