// What a row holds. An evaluated row is a set of: IO, declared effects, row parameters, methods whose impl is still to
// be chosen, and either of the last two less what a handler takes.
#include "check/checker.h"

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

bool row_has(const Types *types, TypeId row, TypeId effect) {
  for (uint32_t i = 0; i < type_at(types, row)->count; i++) {
    if (type_argument(types, row, i) == effect) return true;
  }
  return false;
}

TypeId row_without(Types *types, TypeId row, TypeId handled) {
  TypeId rest = PURE_ROW;
  for (uint32_t i = 0; i < type_at(types, row)->count && handled != PURE_ROW; i++) {
    TypeId effect = type_argument(types, row, i);
    if (row_has(types, handled, effect)) continue;
    if (!is_known_effect(types, effect)) {
      bool is_reduced = type_kind(types, effect) == TYPE_ROW_EXCEPT;
      TypeId parts[] = {is_reduced ? type_argument(types, effect, 0) : effect,
                        is_reduced ? row_union(types, type_argument(types, effect, 1), handled) : handled};
      effect = type_intern(types, TYPE_ROW_EXCEPT, 0, parts, 2);
    }
    rest = row_with(types, rest, effect);
  }
  return handled == PURE_ROW ? row : rest;
}

// The slot is applied to its owner's own generics, which each use of the owner replaces.
TypeId new_row_slot(Checker *c, TypeId written) {
  RowSlot slot = {c->definition, written != NO_TYPE ? written : PURE_ROW, written, false};
  bool depends_on_types = c->definition->bounds.count > 0 || c->definition->parent || c->analysis->has_generic_effects;
  uint32_t height = c->types->stack.count;
  for (uint32_t i = 0; i < c->definition->generics.count; i++) {
    Generic declared = c->definition->generics.items[i];
    TypeId generic = declared.is_row || depends_on_types ? type_leaf(c->types, TYPE_PARAMETER, i) : UNIT_TYPE;
    if (declared.is_row && !declared.name && written != NO_TYPE) slot.limit = row_with(c->types, slot.limit, generic);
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
  TypeId written = method->written_row;
  TypeId promised =
      written != NO_TYPE ? evaluate_row(program, body, type_substitute(types, written, type.arguments)) : PURE_ROW;
  TypeId *generics = arena_copy(program->arena, type.arguments, type.count * sizeof(TypeId));
  for (uint32_t i = 0; i < type.count; i++) {
    generics[i] = method->generics.items[i].is_row ? evaluate_row(program, body, generics[i])
                                                   : type_erase(types, with_projections_resolved(program, generics[i]));
  }
  Instance found = find_method(program, (Instance){method, generics});
  if (found.definition) {
    resolve_definition(program, found.definition);
    require_body(program, found.definition);
    TypeId own = evaluate_row(program, body, type_substitute(types, found.definition->own_row, found.generics));
    return row_has(types, promised, IO_EFFECT) ? row_union(types, own, IO_ROW) : own;
  }
  if (method->own_row == PURE_ROW ||
      (written == PURE_ROW && method->generics.count == method->parent->generics.count) ||
      !type_has(types, generics[0], HAS_PARAMETER))
    return promised;
  TypeId pending = type_intern(types, TYPE_ROW_SLOT, type.value, generics, type.count);
  return type_at(types, pending)->size > LARGEST_PENDING_METHOD ? IO_ROW : row_with(types, promised, pending);
}

static TypeId evaluate_parts(Program *program, const Body *body, TypeId row) {
  Types *types = &program->types;
  Type type = *type_at(types, row);
  if (type.kind == TYPE_ROW_EXCEPT) return evaluate_handled(program, body, type.arguments[0], type.arguments[1]);
  const RowSlot *slot = type.kind == TYPE_ROW_SLOT ? &program->analysis->row_slots.items[type.value] : NULL;
  if (slot && slot->is_dispatched) return evaluate_dispatch(program, body, slot->owner, row);
  if (slot && program->analysis->learner) learn_later(program, slot->owner);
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

TypeId evaluate_handled(Program *program, const Body *body, TypeId row, TypeId handled) {
  TypeId effects = evaluate_row(program, body, row);
  if (handled == PURE_ROW) return effects;
  Checker *inferrer = program->analysis->inferrer;
  if (inferrer && inferrer->body == body) {
    match_effects(inferrer, NO_NODE, effects, handled);
    effects = evaluate_row(program, body, effects);
  }
  handled = evaluate_row(program, body, handled);
  TypeId passing = row_without(&program->types, effects, handled);
  if (body && program->analysis->rivalry_finder == body) note_rivalries(program, passing, handled);
  return passing;
}

// A function in an effect's arguments is like one in a field: without a written row, it may do IO.
static TypeId close_row(void *context, TypeId type) {
  Types *types = context;
  bool is_open = type_kind(types, type) == TYPE_FUNCTION && type_kind(types, function_row(types, type)) != TYPE_ROW;
  return is_open ? function_with_row(types, type, IO_ROW) : type;
}

TypeId with_rows_closed(Types *types, TypeId type) { return type_map(types, type, HAS_FUNCTION, close_row, types); }

// Recursion with ever larger arguments would give a row without end. Lowering reports that.
static TypeId evaluate_effect(Program *program, const Body *body, TypeId effect) {
  enum { LARGEST_EFFECT = 200 };
  Checker *inferrer = program->analysis->inferrer;
  if (inferrer && inferrer->body == body) effect = settled(inferrer, effect);
  effect = with_projections_resolved(program, effect);
  if (type_at(&program->types, effect)->size > LARGEST_EFFECT || type_has(&program->types, effect, HAS_ERROR))
    return PURE_ROW;
  return row_with(&program->types, PURE_ROW,
                  type_has(&program->types, effect, HAS_VARIABLE) ? effect : with_rows_closed(&program->types, effect));
}

// What the row is known to hold so far, as a TYPE_ROW. A search too deep to follow may do IO.
TypeId evaluate_row(Program *program, const Body *body, TypeId row) {
  const Type *type = type_at(&program->types, row);
  if (row == PURE_ROW || row == IO_ROW) return row;
  if (type->kind == TYPE_ROW_VARIABLE && !body->row_solutions)
    return effects_flowing_into(program->analysis->inferrer, row);
  if (type->kind == TYPE_ROW_VARIABLE)
    return type->value < body->row_variable_count ? body->row_solutions[type->value] : IO_ROW;
  if (type->kind == TYPE_EFFECT) return evaluate_effect(program, body, row);
  if (type->kind == TYPE_PARAMETER || type->kind == TYPE_IO) return type_around(&program->types, TYPE_ROW, 0, row);
  if (type->kind != TYPE_ROW_SLOT && type->kind != TYPE_ROW && type->kind != TYPE_ROW_EXCEPT) return PURE_ROW;
  TypeId result = ++program->analysis->search_depth > LIMIT_SEARCH_DEPTH ? IO_ROW : evaluate_parts(program, body, row);
  program->analysis->search_depth--;
  return result;
}

TypeId row_of_mention(Program *program, const Expression *mention) {
  Types *types = &program->types;
  if (mention->kind == EXPRESSION_LAMBDA) return function_row(types, mention->type);
  if (mention->kind == EXPRESSION_CALL_VALUE) return function_row(types, mention->operands[0]->type);
  return type_substitute(types, function_row(types, mention->instance.definition->type), mention->instance.generics);
}
