// Carries out a body's plan (check/plan.h). A place that is ever moved has a flag, which a drop only tests where the
// plan says that paths differ. A flag that nothing tests is dead code.
#include "ir/lower.h"

static void set_flags(Lowerer *l, PathId id, bool is_there) {
  const Path *path = path_at(l->plan, id);
  Value *flag = &l->flags.items[id];
  if (path->is_moved && *flag == NO_VALUE) *flag = ir_value(l->b, IR_BYTE, VALUE_VARIABLE, 0);
  if (path->is_moved) ir_move(l->b, *flag, ir_constant(l->b, IR_BYTE, is_there));
  for (PathId child = path->first_child; child != NO_PATH && has_moved_parts(l->plan, id);
       child = path_at(l->plan, child)->next_sibling)
    set_flags(l, child, is_there);
}

void mark_moved(Lowerer *l, PathId path) {
  if (path != NO_PATH) set_flags(l, path, false);
}

void mark_assigned(Lowerer *l, PathId path) {
  if (path != NO_PATH) set_flags(l, path, true);
}

void mark_moves(Lowerer *l, const Note *note) {
  for (uint32_t i = 0; note && i < note->moves.count; i++) mark_moved(l, note->moves.items[i]);
}

static void settle_variable(Lowerer *l, const Variable *variable) {
  if (variable->is_boxed && home_of(l, variable->local) == HOME_VALUES) box_local(l, variable->local);
  if (variable->cleanup == CLEANUP_DROP) set_flags(l, variable->path, true);
}

void settle_local(Lowerer *l, const Local *local) {
  if (l->plan && l->plan->variables[local->index]) settle_variable(l, l->plan->variables[local->index]);
}

// A part of what one event drops. Its scalars are on the stack from `value`.
typedef struct {
  uint32_t event;
  PathId path;
  TypeId type;
  uint32_t value;
  Presence presence;
  Value flag;
} Part;

static void drop_part(Lowerer *l, Part part);

static void drop_fields_left(Lowerer *l, Part whole) {
  Layout *layout = layout_of(l, whole.type);
  for (uint32_t tag = 0; tag < constructor_count(l->program, whole.type); tag++) {
    if (!has_field_to_drop(l, whole.type, tag)) continue;
    if (layout->has_tag) ir_if(l->b, ir_compare(l->b, IS_EQUAL, tag_of(l, layout, whole.value), word_constant(l, tag)));
    for (uint32_t i = 0; i < field_count(l->program, whole.type, tag); i++) {
      Part part = whole;
      part.path = find_child(l->plan, whole.path, tag, i);
      part.type = field_at(l->program, whole.type, tag, i).type;
      part.value = height(l);
      push_field(l, layout, whole.value, tag, i);
      drop_part(l, part);
      l->stack.count = part.value;
    }
    if (layout->has_tag) ir_end(l->b);
  }
}

static void drop_part(Lowerer *l, Part part) {
  part.presence = presence_at(l->plan, part.event, part.path, part.presence);
  if (!(part.presence & MAY_BE_THERE) || !needs_drop(l, part.type)) return;
  if (path_at(l->plan, part.path)->is_moved) part.flag = l->flags.items[part.path];
  if (has_moved_parts(l->plan, part.path)) {
    drop_fields_left(l, part);
    return;
  }
  if (part.presence & MAY_BE_MOVED) ir_if(l->b, part.flag);
  uint32_t base = height(l);
  push_copies(l, part.value, layout_of(l, part.type)->count);
  drop_top(l, part.type, base, false);
  if (part.presence & MAY_BE_MOVED) ir_end(l->b);
}

void drop_as_planned(Lowerer *l, uint32_t event, uint32_t value) {
  const Event *drop = event_at(l->plan, event);
  if (drop->is_reached)
    drop_part(l, (Part){event, drop->path, path_at(l->plan, drop->path)->type, value, MAY_BE_THERE, NO_VALUE});
}

static void keep_variable(Lowerer *l, const Variable *variable) {
  Home home = home_of(l, variable->local);
  if (home == HOME_BOX || (variable->cleanup == CLEANUP_CLOSURE && home == HOME_VALUES))
    ir_keep(l->b, values_of_local(l, variable->local)[0]);
}

void keep_held(Lowerer *l, const Note *note) {
  for (uint32_t i = 0; note && i < note->held.count; i++)
    keep_variable(l, path_at(l->plan, note->held.items[i])->variable);
}

void run_drops(Lowerer *l, const Indices *drops) {
  vector_for (event, drops) {
    if (!event_at(l->plan, *event)->is_reached || !l->b->is_reachable) continue;
    const Variable *variable = path_at(l->plan, event_at(l->plan, *event)->path)->variable;
    uint32_t base = height(l);
    if (variable->cleanup >= CLEANUP_DROP) push_local(l, variable->local);
    if (variable->cleanup == CLEANUP_DROP) drop_as_planned(l, *event, base);
    if (variable->cleanup == CLEANUP_REMAINDER)
      drop_elements(l, type_argument(l->types, variable->local->type, 0), base, false);
    l->stack.count = base;
    keep_variable(l, variable);
  }
}

void finish_planned(Lowerer *l, const Expression *expression, uint32_t base) {
  const Note *note = find_note(l->plan, expression);
  if (!note) return;
  if (!is_call(expression) && expression->kind != EXPRESSION_ASSIGN) mark_moves(l, note);
  if (note->temporary) {
    bind_local(l, note->temporary->local, base);
    settle_variable(l, note->temporary);
  }
  run_drops(l, &note->drops_after);
}

// Whether anything is left in the place, as far as the plan knows.
static bool may_drop_anything(const Lowerer *l, uint32_t event, PathId id, TypeId type, Presence outer) {
  Presence presence = presence_at(l->plan, event, id, outer);
  if (!(presence & MAY_BE_THERE) || !needs_drop(l, type)) return false;
  if (!has_moved_parts(l->plan, id)) return true;
  for (uint32_t tag = 0; tag < constructor_count(l->program, type); tag++) {
    for (uint32_t i = 0; i < field_count(l->program, type, tag); i++) {
      if (may_drop_anything(l, event, find_child(l->plan, id, tag, i), field_at(l->program, type, tag, i).type,
                            presence))
        return true;
    }
  }
  return false;
}

static bool passes_addresses(Lowerer *l, const Expression *call) {
  bool does = false;
  for (uint32_t i = 0; i < call->count; i++)
    does |= call->operands[i]->kind == EXPRESSION_LEND ||
            type_has(l->types, concrete(l, call->operands[i]->type), HAS_REFERENCE);
  return does;
}

// A box can go before a last call that has no address in it.
bool has_work_after(Lowerer *l, const Expression *expression, bool is_last) {
  const Note *note = find_note(l->plan, expression);
  if (!note || note->temporary) return note != NULL;
  vector_for (event, &note->drops_after) {
    const Event *drop = event_at(l->plan, *event);
    const Path *path = path_at(l->plan, drop->path);
    if (!drop->is_reached) continue;
    if (path->variable->cleanup == CLEANUP_CLOSURE ||
        may_drop_anything(l, *event, drop->path, path->type, MAY_BE_THERE))
      return true;
    if (path->variable->is_boxed && home_of(l, path->variable->local) != HOME_ADDRESSES &&
        !(is_last && is_call(expression) && !passes_addresses(l, expression)))
      return true;
  }
  return false;
}
