// Constructors with a result type, and what matching one teaches.
//
// Each variable of such a constructor is a function of the enum's arguments: in `Cons(T, Vec[n, T]) : Vec[n + 1, T]`,
// `n` is one less than the first, and in `Pair(Term[A], Term[B]) : Term[(A, B)]`, `A` is a part of the only one. So the
// types of the fields follow from the type of the value, as in any other enum. Only a size can be hidden.
#include "check/checker.h"

TypeId add_implicit_generic(Checker *c, Generic generic) {
  vector_push(c->arena, &c->definition->generics, generic);
  return type_leaf(c->types, TYPE_PARAMETER, c->definition->generics.count - 1);
}

static TypeId shape_of(Types *types, TypeId id) {
  Type type = *type_at(types, id);
  uint32_t height = types->stack.count;
  for (uint32_t i = 0; i < type.count; i++) type_push(types, UNIT_TYPE);
  return type_finish(types, height, type.kind, type.value);
}

static void recover_size(Checker *c, TypeId size, TypeId whole, TypeId *recovered) {
  for (uint32_t i = 0; i < c->definition->generics.count; i++) {
    TypeId parameter = type_leaf(c->types, TYPE_PARAMETER, i);
    TypeId offset = size_subtract(c->types, size, as_size(c->types, parameter));
    int64_t number;
    if (!recovered[i] && is_number(c->types, offset, &number))
      recovered[i] = size_subtract(c->types, as_size(c->types, whole), offset);
  }
}

// `whole` is the same part of the value's type as `pattern` is of the result.
static void recover_generics(Checker *c, NodeId result, TypeId pattern, TypeId whole, TypeId *recovered) {
  Type type = *type_at(c->types, pattern);
  if (type.kind == TYPE_PARAMETER && recovered[type.value]) c->definition->equates_types = true;
  if (type.kind == TYPE_PARAMETER && !recovered[type.value]) recovered[type.value] = whole;
  if (type.kind == TYPE_SIZE) {
    if (!is_plainly_natural(c->types, pattern))
      error_at(c, ERROR_TYPE_APPLICATION, span_of(c, result), "a size in a constructor's result cannot subtract");
    recover_size(c, pattern, whole, recovered);
    return;
  }
  for (uint32_t i = 0; i < type.count && type.kind != TYPE_PROJECTION; i++) {
    TypeId part = type_intern(c->types, TYPE_PART, i, (TypeId[]){whole, shape_of(c->types, pattern)}, 2);
    recover_generics(c, result, type.arguments[i], part, recovered);
  }
}

static bool is_in_fields(Types *types, const Definition *variant, TypeId parameter) {
  bool is = false;
  vector_for (field, &variant->fields) is |= type_mentions(types, field->refined, parameter);
  return is;
}

static void reject_hidden_types(Checker *c, NodeId result) {
  Definition *variant = c->definition;
  for (uint32_t i = 0; i < variant->generics.count; i++) {
    Generic generic = variant->generics.items[i];
    if (variant->recovered[i] || generic.is_size) continue;
    bool is_used = is_in_fields(c->types, variant, type_leaf(c->types, TYPE_PARAMETER, i));
    variant->recovered[i] = is_used ? ERROR_TYPE : UNIT_TYPE;
    if (!is_used) continue;
    add_note(error_at(c, ERROR_TYPE_APPLICATION, span_of(c, result),
                      "the type variable `%s` must appear in this result", name_of(c->program, generic.name)),
             "a value's type decides how it is laid out, so a constructor can hide only sizes");
  }
}

void resolve_result_of_variant(Checker *c, NodeId result) {
  Definition *variant = c->definition;
  const Definition *parent = variant->parent;
  variant->type = fill_rows(c, resolve_type(c, result), ROWS_ARE_IO);
  if (type_definition(c->program, variant->type) != parent) {
    if (variant->type != ERROR_TYPE)
      error_at(c, ERROR_TYPE_APPLICATION, span_of(c, result), "a constructor of `%s` must give a `%s`",
               name_of(c->program, parent->name), name_of(c->program, parent->name));
    variant->type = parent->type;
  }
  variant->recovered = arena_array(c->arena, TypeId, variant->generics.count);
  for (uint32_t i = 0; i < parent->generics.count; i++)
    recover_generics(c, result, type_argument(c->types, variant->type, i), type_argument(c->types, parent->type, i),
                     variant->recovered);
  reject_hidden_types(c, result);
}

TypeId *generics_of_variant(Program *program, Arena *arena, const Definition *variant, TypeId type) {
  TypeId *generics = arena_array(arena, TypeId, variant->generics.count + 1);
  for (uint32_t i = 0; i < variant->generics.count; i++) {
    TypeId recovered = variant->recovered[i];
    generics[i] = recovered ? type_substitute(&program->types, recovered, type_at(&program->types, type)->arguments)
                            : ERASED_SIZE;
  }
  return generics;
}

static TypeId new_hidden_size(Checker *c, NodeId pattern, Generic generic) {
  generic.name =
      symbol_intern(c->program->symbols, text_of(format_string(c->arena, "%s'", name_of(c->program, generic.name))));
  vector_push(c->arena, &c->analysis->rigids, generic);
  TypeId rigid = type_leaf(c->types, TYPE_RIGID, c->analysis->rigids.count - 1);
  vector_push(c->arena, &c->body->hidden_sizes, (HiddenSize){rigid, pattern, c->body->locals.count, NULL});
  return as_size(c->types, rigid);
}

// What is not known about the subject cannot be learnt from it, so it is taken to be what the constructor gives.
static void decide_open_arguments(Checker *c, NodeId node, const Definition *variant, TypeId type) {
  TypeId result = type_substitute(c->types, variant->type, fresh_generics(c, variant));
  for (uint32_t i = 0; i < variant->parent->generics.count; i++) {
    TypeId argument = settled(c, type_argument(c->types, type, i));
    if (!variant->parent->generics.items[i].is_size && type_has(c->types, argument, HAS_VARIABLE))
      unify(c, node, argument, type_argument(c->types, result, i));
  }
}

TypeId *open_variant(Checker *c, NodeId pattern, const Definition *variant, TypeId type) {
  decide_open_arguments(c, pattern, variant, type);
  TypeId *generics = generics_of_variant(c->program, c->arena, variant, settled(c, type));
  for (uint32_t i = 0; i < variant->generics.count; i++) {
    TypeId parameter = type_leaf(c->types, TYPE_PARAMETER, i);
    bool is_used = type_mentions(c->types, variant->type, parameter) || is_in_fields(c->types, variant, parameter);
    if (!variant->recovered[i] && is_used) generics[i] = new_hidden_size(c, pattern, variant->generics.items[i]);
    keep_settled(c, &generics[i]);
  }
  return generics;
}

// It may be in an effect that a row has come to hold.
static bool has_rigid(Checker *c, TypeId id, TypeId rigid) {
  if (is_row(c->types, id) && c->body->row_solutions)
    return type_mentions(c->types, evaluate_row(c->program, c->body, id), rigid);
  Type type = *type_at(c->types, id);
  bool has = id == rigid;
  for (uint32_t i = 0; i < type.count && !has; i++) has = has_rigid(c, type.arguments[i], rigid);
  return has;
}

static bool reject_holder(Checker *c, const HiddenSize *hidden, TypeId type, Span holder) {
  if (!has_rigid(c, type, hidden->rigid)) return false;
  Diagnostic *error = error_at(c, ERROR_MISMATCH, holder, "the type of this would depend on the hidden size `%s`",
                               show_type(c, hidden->rigid));
  add_label(error, span_of(c, hidden->pattern), "which is another each time that this matches");
  return true;
}

// Under a handler, the pattern may match many times while an arm waits for `resume` with what an earlier match gave.
static bool escapes_to_handler(Checker *c, const HiddenSize *hidden, const Expression *handle) {
  Span whole = span_of(c, handle->node);
  Span pattern = span_of(c, hidden->pattern);
  TypeId parts[] = {handle->type, handle->handler->inner_row};
  return whole.start <= pattern.start && pattern.end <= whole.end &&
         reject_holder(c, hidden, type_intern(c->types, TYPE_TUPLE, 0, parts, COUNT_OF(parts)), whole);
}

static bool escapes(Checker *c, const HiddenSize *hidden) {
  if (hidden->lambda && reject_holder(c, hidden, hidden->lambda->type, span_of(c, hidden->lambda->node))) return true;
  for (uint32_t i = 0; i < hidden->first_local; i++) {
    const Local *local = c->body->locals.items[i];
    if (type_has(c->types, local->type, HAS_RIGID | HAS_FUNCTION) &&
        reject_holder(c, hidden, local->type, span_of(c, local->node)))
      return true;
  }
  vector_for (handle, &c->body->handles) {
    if (escapes_to_handler(c, hidden, *handle)) return true;
  }
  return reject_holder(c, hidden, c->definition->type, definition_span(c->definition));
}

// An operation's own parameters are hidden from its arm in the same way, and so from the effects that the arm has.
static void reject_escaping_parameters(Checker *c, const Expression *handle, const HandlerArm *arm) {
  const Definition *operation = arm->operation;
  for (uint32_t i = 0; i < operation->generics.count - operation->parent->generics.count; i++) {
    TypeId rigid = type_leaf(c->types, TYPE_RIGID, arm->first_rigid + i);
    bool is_out = has_rigid(c, arm->row, rigid) || has_rigid(c, handle->type, rigid);
    for (uint32_t j = 0; j < arm->first_local; j++) is_out |= has_rigid(c, c->body->locals.items[j]->type, rigid);
    if (!is_out) continue;
    add_note(error_at_node(c, ERROR_MISMATCH, child(c, arm->node, 0), "an effect that depends on `%s` leaves this arm",
                           show_type(c, rigid)),
             "each call may choose another type for it");
  }
}

// A hidden size is another one each time that its pattern matches, so nothing that outlasts the match may have it.
// This looks once when the body has its types, and again when it has its rows.
void reject_escaping_sizes(Checker *c) {
  vector_for (hidden, &c->body->hidden_sizes) {
    if (escapes(c, hidden)) return;
  }
  if (!c->body->row_solutions || !c->module->sees_generic_effects) return;
  vector_for (handle, &c->body->handles) {
    vector_for (arm, &(*handle)->handler->arms) reject_escaping_parameters(c, *handle, arm);
  }
}

static bool teaches_types(const Checker *c, const Definition *constructor) {
  bool does = constructor->equates_types;
  for (uint32_t i = 0; constructor->is_indexed && i < constructor->parent->generics.count; i++) {
    TypeKind kind = type_kind(c->types, type_argument(c->types, constructor->type, i));
    does |= kind != TYPE_PARAMETER && kind != TYPE_SIZE;
  }
  return does;
}

bool holds_equality(Checker *c, Arena *arena, TypeId id, Map *seen) {
  Type type = *type_at(c->types, id);
  const Definition *declared = type_definition(c->program, id);
  bool does = false;
  for (uint32_t i = 0; i < type.count && !does; i++) does = holds_equality(c, arena, type.arguments[i], seen);
  if (does || !declared || declared->module->is_library || (*map_slot(arena, seen, declared->id))++ > 0) return does;
  for (uint32_t tag = 0; tag < constructor_count(c->program, id); tag++) {
    const Definition *constructor = declared->kind == DEFINITION_ENUM ? declared->members.items[tag] : declared;
    does |= teaches_types(c, constructor);
    vector_for (field, &constructor->fields) does = does || holds_equality(c, arena, field->type, seen);
  }
  return does;
}

static bool has_hidden_size(Types *types, const Definition *constructor, TypeId field) {
  bool has = false;
  for (uint32_t i = 0; constructor->is_indexed && i < constructor->generics.count; i++)
    has |= !constructor->recovered[i] && type_mentions(types, field, type_leaf(types, TYPE_PARAMETER, i));
  return has;
}

// `may_differ` says that the generics in this type need not be the same for the two values.
static bool reaches_impl(Checker *c, TypeId id, Need need, bool may_differ, Map *seen) {
  Type type = *type_at(c->types, id);
  const Definition *declared = type_definition(c->program, id);
  bool does = false;
  may_differ &= (type.contents & HAS_PARAMETER) != 0;
  for (uint32_t i = 0; i < type.count && !does; i++) does = reaches_impl(c, type.arguments[i], need, may_differ, seen);
  if (does || !declared || declared->module->is_library) return does;
  if (declared->own_needs & need) return may_differ;
  if ((*map_slot(c->arena, seen, pair_key(declared->id, may_differ)))++ > 0) return false;
  for (uint32_t tag = 0; tag < constructor_count(c->program, id); tag++) {
    const Definition *constructor = declared->kind == DEFINITION_ENUM ? declared->members.items[tag] : declared;
    vector_for (field, &constructor->fields)
      does = does || reaches_impl(c, field->type, need,
                                  may_differ || has_hidden_size(c->types, constructor, field->type), seen);
  }
  return does;
}

// An impl's proof takes its two values to have one type. The library's impls allow for sizes that differ.
bool compares_hidden_sizes(Checker *c, TypeId type, Need need) {
  const Definition *declared = type_definition(c->program, type);
  return (need == NEED_EQ || need == NEED_ORD) && declared && declared->module->sees_indexed_types &&
         reaches_impl(c, declared->type, need, false, &(Map){0});
}

static TypeId replace_equal(void *context, TypeId type) {
  const Equalities *equalities = context;
  vector_for (equality, equalities) {
    if (equality->left == type) return equality->right;
  }
  return type;
}

TypeId with_equalities(Types *types, TypeId type, const Equalities *equalities) {
  return type_map(types, type, HAS_PARAMETER | HAS_RIGID, replace_equal, (void *)equalities);
}

// `T` may be `(A, B)` where those are its own parts, but not `[T]`.
static bool contains_whole(const Types *types, TypeId id, TypeId whole) {
  const Type *type = type_at(types, id);
  bool does = id == whole;
  for (uint32_t i = 0; i < type->count && type->kind != TYPE_PART && !does; i++)
    does = contains_whole(types, type->arguments[i], whole);
  return does;
}

static bool can_be_taught(TypeKind kind) { return kind == TYPE_PARAMETER || kind == TYPE_RIGID || kind == TYPE_PART; }

// The right sides never mention a left one, so one pass replaces them all. Sizes are for the prover.
static void learn(Checker *c, TypeId a, TypeId b) {
  a = settled(c, a);
  b = settled(c, b);
  Type left = *type_at(c->types, a);
  Type right = *type_at(c->types, b);
  if (a == b || left.kind == TYPE_SIZE || is_row(c->types, a)) return;
  if (can_be_taught(left.kind) || can_be_taught(right.kind)) {
    Equality equality = can_be_taught(left.kind) ? (Equality){a, b} : (Equality){b, a};
    if (contains_whole(c->types, equality.right, equality.left)) return;
    vector_for (known, &c->equalities)
      known->right = with_equalities(c->types, known->right, &(Equalities){&equality, 1, 1});
    vector_push(c->arena, &c->equalities, equality);
    c->unsettled_contents |= HAS_PARAMETER | HAS_RIGID;
  } else if (left.kind == right.kind && left.value == right.value && left.count == right.count &&
             left.kind != TYPE_PROJECTION) {
    for (uint32_t i = 0; i < left.count; i++) learn(c, left.arguments[i], right.arguments[i]);
  }
}

// The alternatives of a `|` teach nothing, since either may be the one that matched.
static void find_equalities(Checker *c, const Pattern *pattern, Equalities *found) {
  if (!pattern || pattern->kind == PATTERN_OR) return;
  if (pattern->generics) {
    const Definition *variant = type_definition(c->program, pattern->type)->members.items[pattern->low];
    TypeId own = settled(c, pattern->type);
    TypeId result = settled(c, type_substitute(c->types, variant->type, pattern->generics));
    if (type_erase(c->types, own) != type_erase(c->types, result))
      vector_push(c->arena, found, (Equality){own, result});
  }
  for (uint32_t i = 0; i < pattern->count; i++) find_equalities(c, pattern->parts[i], found);
}

Lessons enter_arm_with_equalities(Checker *c, Arm *arm) {
  Lessons outer = {c->equalities, c->unsettled_contents, c->has_older_questions};
  if (c->body->is_refined) find_equalities(c, arm->pattern, &arm->equalities);
  if (arm->equalities.count == 0) return outer;
  c->equalities = (Equalities){0};
  vector_assign(c->arena, &c->equalities, &outer.equalities);
  c->has_older_questions |= c->analysis->postponed.count + c->analysis->goals.count > 0;
  vector_for (equality, &arm->equalities) {
    if (!may_be_equal(c->types, settled(c, equality->left), settled(c, equality->right)))
      error_at(c, WARNING_UNREACHABLE, span_of(c, arm->pattern->node),
               "this arm is never reached: its pattern gives `%s`, not `%s`", show_type(c, equality->right),
               show_type(c, equality->left));
    learn(c, equality->left, equality->right);
    keep_settled(c, &equality->left);
    keep_settled(c, &equality->right);
  }
  return outer;
}

void leave_arm_with_equalities(Checker *c, Lessons outer) {
  c->equalities = outer.equalities;
  c->unsettled_contents = outer.unsettled_contents;
  c->has_older_questions = outer.has_older_questions;
}
