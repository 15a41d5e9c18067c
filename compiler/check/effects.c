// Effect rows. Checking a body records where effects flow; here each inferred row becomes the least that holds all
// that flows into it, and each written row is held to.
#include "check/checker.h"

bool has_io(const Types *types, TypeId row) { return row != PURE_ROW && type_argument(types, row, 0) == IO_EFFECT; }

void add_flow(Checker *c, NodeId node, TypeId source, TypeId target, bool is_performed) {
  if (source == PURE_ROW || source == target) return;
  vector_push(c->arena, &c->body->flows, (Flow){source, target, node, is_performed});
}

TypeId row_union(Types *types, TypeId a, TypeId b) {
  if (a == b || b == PURE_ROW) return a;
  if (a == PURE_ROW) return b;
  Type left = *type_at(types, a);
  Type right = *type_at(types, b);
  uint32_t height = types->stack.count;
  for (uint32_t i = 0, j = 0; i < left.count || j < right.count;) {
    bool takes_left = j == right.count || (i < left.count && left.arguments[i] <= right.arguments[j]);
    TypeId effect = takes_left ? left.arguments[i++] : right.arguments[j++];
    if (types->stack.count == height || vector_last(&types->stack) != effect) type_push(types, effect);
  }
  return type_finish(types, height, TYPE_ROW, 0);
}

// The slot is applied to its owner's own generics, which each use of the owner replaces.
TypeId new_row_slot(Checker *c, TypeId written) {
  RowSlot slot = {c->definition, written != NO_TYPE ? written : PURE_ROW, written, false};
  bool depends_on_types = c->definition->bounds.count > 0 || c->definition->parent;
  uint32_t height = c->types->stack.count;
  for (uint32_t i = 0; i < c->definition->generics.count; i++) {
    bool is_row = c->definition->generics.items[i].is_row;
    TypeId generic = is_row || depends_on_types ? type_leaf(c->types, TYPE_PARAMETER, i) : UNIT_TYPE;
    if (is_row && written != NO_TYPE)
      slot.limit = row_union(c->types, slot.limit, type_around(c->types, TYPE_ROW, 0, generic));
    type_push(c->types, generic);
  }
  vector_push(c->arena, &c->analysis->row_slots, slot);
  uint32_t number = c->analysis->row_slots.count - 1;
  return c->definition->generics.count == 0 ? type_unique(c->types, TYPE_ROW_SLOT, number)
                                            : type_finish(c->types, height, TYPE_ROW_SLOT, number);
}

TypeId new_dispatched_row(Checker *c) {
  TypeId row = new_row_slot(c, NO_TYPE);
  vector_last(&c->analysis->row_slots).is_dispatched = true;
  return row;
}

// A trait's method does what the impl's does. While its `Self` is still a parameter, the method itself stands in the
// row, for callers to work out.
static TypeId evaluate_dispatch(Program *program, const Body *body, Definition *method, TypeId row) {
  enum { LARGEST_PENDING_METHOD = 64 };
  Types *types = &program->types;
  Type type = *type_at(types, row);
  const Type *own = type_at(types, method->own_row);
  TypeId written = own->kind == TYPE_ROW_SLOT ? program->analysis->row_slots.items[own->value].limit : method->own_row;
  if (written != NO_TYPE && has_io(types, written)) return IO_ROW;
  TypeId *generics = arena_copy(program->arena, type.arguments, type.count * sizeof(TypeId));
  for (uint32_t i = 0; i < type.count; i++) {
    generics[i] = method->generics.items[i].is_row ? evaluate_row(program, body, generics[i])
                                                   : type_erase(types, with_projections_resolved(program, generics[i]));
  }
  Instance found = find_method(program, (Instance){method, generics});
  if (found.definition) {
    resolve_definition(program, found.definition);
    require_body(program, found.definition);
    return evaluate_row(program, body, type_substitute(types, found.definition->own_row, found.generics));
  }
  if (written == PURE_ROW || !type_has(types, generics[0], HAS_PARAMETER)) return PURE_ROW;
  TypeId pending = type_intern(types, TYPE_ROW_SLOT, type.value, generics, type.count);
  return type_at(types, pending)->size > LARGEST_PENDING_METHOD ? IO_ROW : type_around(types, TYPE_ROW, 0, pending);
}

static TypeId evaluate_parts(Program *program, const Body *body, TypeId row) {
  Types *types = &program->types;
  Type type = *type_at(types, row);
  const RowSlot *slot = type.kind == TYPE_ROW_SLOT ? &program->analysis->row_slots.items[type.value] : NULL;
  if (slot && slot->is_dispatched) return evaluate_dispatch(program, body, slot->owner, row);
  TypeId effects = slot ? slot->solution : row;
  if (slot && !type_has(types, effects, HAS_PARAMETER)) return effects;
  TypeId result = PURE_ROW;
  for (uint32_t i = 0; i < type_at(types, effects)->count; i++) {
    TypeId effect = type_argument(types, effects, i);
    result = row_union(types, result,
                       evaluate_row(program, body, slot ? type_substitute(types, effect, type.arguments) : effect));
  }
  return result;
}

// What the row is known to hold so far, as a TYPE_ROW. A search too deep to follow may do anything.
TypeId evaluate_row(Program *program, const Body *body, TypeId row) {
  const Type *type = type_at(&program->types, row);
  if (row == PURE_ROW || row == IO_ROW) return row;
  if (type->kind == TYPE_ROW_VARIABLE)
    return type->value < body->row_variable_count ? body->row_solutions[type->value] : IO_ROW;
  if (type->kind == TYPE_PARAMETER || type->kind == TYPE_IO) return type_around(&program->types, TYPE_ROW, 0, row);
  if (type->kind != TYPE_ROW_SLOT && type->kind != TYPE_ROW) return PURE_ROW;
  TypeId result = ++program->analysis->search_depth > LIMIT_SEARCH_DEPTH ? IO_ROW : evaluate_parts(program, body, row);
  program->analysis->search_depth--;
  return result;
}

// The slot behind a row, if this body is the one that decides it.
static RowSlot *own_slot(const Checker *c, TypeId row) {
  const Type *type = type_at(c->types, row);
  RowSlot *slot = type->kind == TYPE_ROW_SLOT ? &c->analysis->row_slots.items[type->value] : NULL;
  return slot && slot->owner == c->definition && !slot->is_dispatched ? slot : NULL;
}

// IO is the only effect, so a row that has it has room for whatever a parameter's row may turn out to be.
// A function's own row also has room for the methods of its bounds, whose effects are its callers'.
static bool row_fits(Types *types, TypeId row, TypeId limit, bool is_own) {
  for (uint32_t i = 0; i < type_at(types, row)->count && !has_io(types, limit); i++) {
    TypeId effect = type_argument(types, row, i);
    if (is_own && type_kind(types, effect) == TYPE_ROW_SLOT) continue;
    if (row_union(types, type_around(types, TYPE_ROW, 0, effect), limit) != limit) return false;
  }
  return true;
}

static bool follow(Checker *c, const Flow *flow, bool *changes_signature) {
  RowSlot *slot = own_slot(c, flow->target);
  const Type *target = type_at(c->types, flow->target);
  TypeId *solution = slot                                ? &slot->solution
                     : target->kind == TYPE_ROW_VARIABLE ? &c->body->row_solutions[target->value]
                                                         : NULL;
  if (!solution) return false;
  TypeId effects = evaluate_row(c->program, c->body, flow->source);
  // A written row stands, so that exceeding it is one error and not one more for each caller.
  if (slot && slot->limit != NO_TYPE && !row_fits(c->types, effects, slot->limit, true)) return false;
  TypeId grown = row_union(c->types, *solution, effects);
  if (grown == *solution) return false;
  *solution = grown;
  *changes_signature |= slot != NULL;
  return true;
}

bool propagate_effects(Checker *c) {
  Body *body = c->body;
  if (!body->row_solutions) {
    body->row_solutions = arena_array(c->arena, TypeId, body->row_variable_count);
    for (uint32_t i = 0; i < body->row_variable_count; i++) body->row_solutions[i] = PURE_ROW;
  }
  bool changes_signature = false;
  for (bool changed = true; changed;) {
    changed = false;
    vector_for (flow, &body->flows) changed |= follow(c, flow, &changes_signature);
  }
  return changes_signature;
}

static void report_flow(Checker *c, const Flow *flow, TypeId effects) {
  const char *excess =
      has_io(c->types, effects) ? "needs `IO`" : "has the effects of a function parameter or a trait's method";
  Span span = span_of(c, flow->node);
  if (!flow->is_performed) {
    error_at(c, ERROR_ROW_EXCEEDED, span, "this function %s, which the type expected here does not allow", excess);
  } else if (flow->target != c->body->row) {
    error_at(c, ERROR_ROW_EXCEEDED, span, "this %s, but the lambda around it is declared `Pure`", excess);
  } else if (c->definition->kind == DEFINITION_CONSTANT) {
    error_at(c, ERROR_ROW_EXCEEDED, span, "this %s, but a constant's value must be pure", excess);
  } else {
    Diagnostic *error = error_at(c, ERROR_ROW_EXCEEDED, span, "this %s, but `%s` is declared `Pure`", excess,
                                 name_of(c->program, c->definition->name));
    NodeId written = child(c, c->definition->node, FUNCTION_ROW);
    if (written == NO_NODE) {
      add_note(error, "its trait declares it so");
      return;
    }
    add_label(error, span_of(c, written), "its row allows no effects");
    add_help(error, "write `/ IO`, or leave the row out to have it inferred");
  }
}

static void warn_of_discard(Checker *c, const Expression *call) {
  if (call->kind != EXPRESSION_CALL) {
    Diagnostic *warning =
        error_at(c, WARNING_DISCARDED, span_of(c, call->node), "this value is computed and then ignored");
    if (call->operation == TOKEN_EQUAL_EQUAL) add_help(warning, "to assign, write `=`");
    return;
  }
  TypeId row =
      type_substitute(c->types, function_row(c->types, call->instance.definition->type), call->instance.generics);
  // A `drop` is in no row, so a call that may run one is not for nothing.
  Nature nature = nature_of(c->program, call->type);
  for (uint32_t i = 0; i < call->count; i++) nature |= nature_of(c->program, call->operands[i]->type);
  if (nature & (HAS_DROP | IS_LINEAR)) return;
  if (call->type == UNIT_TYPE || evaluate_row(c->program, c->body, row) != PURE_ROW) return;
  Diagnostic *warning = error_at(c, WARNING_DISCARDED, span_of(c, call->node),
                                 "the result of `%s` is ignored, and the call has no other effect",
                                 name_of(c->program, call->instance.definition->name));
  add_help(warning, "use the result, or write `let _ = ...;`");
}

void report_effects(Checker *c) {
  NodeId reported = NO_NODE;
  vector_for (flow, &c->body->flows) {
    const RowSlot *slot = own_slot(c, flow->target);
    if (slot ? slot->limit == NO_TYPE : type_kind(c->types, flow->target) == TYPE_ROW_VARIABLE) continue;
    TypeId effects = evaluate_row(c->program, c->body, flow->source);
    TypeId limit = slot ? slot->limit : evaluate_row(c->program, c->body, flow->target);
    if (flow->node == reported || row_fits(c->types, effects, limit, slot != NULL)) continue;
    report_flow(c, flow, effects);
    reported = flow->node;
  }
  vector_for (call, &c->body->discards) warn_of_discard(c, *call);
}
