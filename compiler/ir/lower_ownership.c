// Carries out a body's plan (check/plan.h). A place that is ever moved has a flag, which a drop only tests where the
// plan says that paths differ, or when unwinding. A flag that nothing tests is dead code.
#include "ir/lower_effects.h"

enum { BY_FLAGS = UINT32_MAX }; // in place of an event

// A boxed variable's flags are in its box.
static Place place_of_flag(Lowerer *l, PathId id) {
  const Path *path = path_at(l->plan, id);
  const Local *local = path->variable->local;
  Value *flag = &l->flags.items[id];
  if (home_of(l, local) != HOME_BOX) {
    static uint8_t const TYPE = IR_BYTE;
    if (*flag == NO_VALUE) *flag = ir_value(l->b, IR_BYTE, VALUE_VARIABLE, 0);
    return (Place){.storage = {.count = 1, .types = (uint8_t *)&TYPE, .offsets = flag}};
  }
  Place box = whole_box(l, local);
  uint32_t index =
      layout_for(l, local->type)->count + path->first_bit - path_at(l->plan, path->variable->path)->first_bit;
  box.storage = (Storage){.count = 1, .types = box.storage.types + index, .offsets = box.storage.offsets + index};
  return box;
}

static Value read_flag(Lowerer *l, PathId path) {
  Place place = place_of_flag(l, path);
  push_scalars(l, IR_LOAD, &place);
  return pop(l);
}

static void set_flags(Lowerer *l, PathId id, bool is_there) {
  const Path *path = path_at(l->plan, id);
  if (path->is_moved) {
    Place place = place_of_flag(l, id);
    push(l, ir_constant(l->b, IR_BYTE, is_there));
    fill_place(l, &place);
  }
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

void enter_owner(Lowerer *l, const Variable *variable) {
  while (l->owners.count > (l->landing ? l->landing->owners : 0) && l->is_gone.items[vector_last(&l->owners)->path])
    l->owners.count--;
  l->is_gone.items[variable->path] = false;
  vector_push(l->arena, &l->owners, variable);
}

void settle_variable(Lowerer *l, const Variable *variable) {
  if (variable->is_boxed && home_of(l, variable->local) == HOME_VALUES)
    box_local(l, variable->local);
  else if (variable->cleanup == CLEANUP_DROP)
    set_flags(l, variable->path, true);
  if (variable->cleanup != CLEANUP_NONE) enter_owner(l, variable);
}

void settle_local(Lowerer *l, const Local *local) {
  if (l->plan && l->plan->variables[local->index]) settle_variable(l, l->plan->variables[local->index]);
}

static void visit_part(Lowerer *l, Part part);

static bool matters(Lowerer *l, TypeId type, const Part *part) {
  return nature_of(l->program, type) & (part->weight ? IS_RESOURCE : HAS_DROP);
}

static void visit_fields_left(Lowerer *l, Part whole, uint32_t only_tag, uint32_t first) {
  Layout *layout = layout_of(l, whole.type);
  for (uint32_t tag = 0; tag < constructor_count(l->program, whole.type); tag++) {
    bool has_any = false;
    if (only_tag != EVERY_TAG && tag != only_tag) continue;
    for (uint32_t i = first; i < field_count(l->program, whole.type, tag); i++)
      has_any |= matters(l, erased_field_at(l->program, whole.type, tag, i).type, &whole);
    if (!has_any) continue;
    if (layout->has_tag) ir_if_word(l->b, tag_of(l, layout, whole.value), tag);
    for (uint32_t i = first; i < field_count(l->program, whole.type, tag); i++) {
      Part part = whole;
      part.path = find_child(l->plan, whole.path, tag, i);
      part.type = erased_field_at(l->program, whole.type, tag, i).type;
      part.value = height(l);
      push_field(l, layout, whole.value, tag, i);
      push_leftover(l, (Leftover){LEFT_FIELDS, whole, .tag = tag, .field = i + 1});
      visit_part(l, part);
      l->leftovers.count--;
      l->stack.count = part.value;
    }
    if (layout->has_tag) ir_end(l->b);
  }
}

static void visit_part(Lowerer *l, Part part) {
  const Path *path = part.path != NO_PATH ? path_at(l->plan, part.path) : NULL;
  if (path && path->is_moved) {
    Presence presence =
        part.event == BY_FLAGS ? MAY_BE_THERE | MAY_BE_MOVED : presence_at(l->plan, part.event, part.path, 0);
    if (!(presence & MAY_BE_THERE)) return;
    part.flag = part.path;
    part.may_be_moved = presence & MAY_BE_MOVED;
  }
  bool is_duty = part.weight && path && path->step == STEP_ROOT && path->variable->local->quantity == QUANTITY_LINEAR;
  if (!(is_duty || matters(l, part.type, &part))) return;
  if (has_moved_parts(l->plan, part.path) && !is_duty) {
    visit_fields_left(l, part, EVERY_TAG, 0);
    return;
  }
  if (part.may_be_moved) ir_if(l->b, read_flag(l, part.flag));
  uint32_t base = height(l);
  if (part.weight) {
    ir_move(l->b, part.weight, int_constant(l, RESOURCE_WEIGHT));
  } else {
    push_copies(l, part.value, layout_of(l, part.type)->count);
    drop_top(l, part.type, base, false);
  }
  if (part.may_be_moved) ir_end(l->b);
}

static Part whole_of(Lowerer *l, uint32_t event, PathId path, uint32_t value) {
  return (Part){.event = event, .path = path, .type = concrete(l, path_at(l->plan, path)->type), .value = value};
}

void drop_as_planned(Lowerer *l, uint32_t event, uint32_t value) {
  const Event *drop = event_at(l->plan, event);
  if (drop->is_reached) visit_part(l, whole_of(l, event, drop->path, value));
}

static void keep_variable(Lowerer *l, const Variable *variable) {
  Home home = home_of(l, variable->local);
  TypeId type = concrete(l, variable->local->type);
  bool is_closure = variable->cleanup == CLEANUP_CLOSURE && home == HOME_VALUES;
  uint32_t count =
      is_closure && holds_function(l->program, type) ? layout_of(l, type)->count : is_closure || home == HOME_BOX;
  for (uint32_t i = 0; i < count; i++) ir_keep(l->b, values_of_local(l, variable->local)[i]);
}

static bool is_owner(const Lowerer *l, const Variable *variable) {
  vector_for (owner, &l->owners) {
    if (*owner == variable) return true;
  }
  return false;
}

// A part of a handler that is a function of its own leaves the variables around the `handle` to their function.
void keep_held(Lowerer *l, const Note *note) {
  for (uint32_t i = 0; note && i < note->held.count; i++) {
    const Variable *variable = path_at(l->plan, note->held.items[i])->variable;
    if (!l->job.handler || is_owner(l, variable)) keep_variable(l, variable);
  }
}

static void drop_variable(Lowerer *l, const Variable *variable, uint32_t event) {
  uint32_t base = height(l);
  TypeId type = concrete(l, variable->local->type);
  if (variable->cleanup >= CLEANUP_DROP && needs_drop(l, type)) {
    push_local(l, variable->local);
    if (variable->cleanup == CLEANUP_DROP)
      visit_part(l, whole_of(l, event, variable->path, base));
    else
      drop_elements(l, type_argument(l->types, type, 0), base, false);
  }
  l->stack.count = base;
  keep_variable(l, variable);
}

static const Variable *dropped_by(const Lowerer *l, uint32_t event) {
  return path_at(l->plan, event_at(l->plan, event)->path)->variable;
}

// A `try` no longer covers a way out that has got as far as the variables declared before it.
static void leave_landings_around(Lowerer *l, const Variable *variable) {
  uint32_t index = l->owners.count;
  while (l->landing && index > 0 && l->owners.items[index - 1] != variable) index--;
  while (l->landing && index <= l->landing->owners) l->landing = l->landing->outer;
}

// If a drop panics, the unwinding takes the owners that are left. Other ways out still need them all.
void run_drops(Lowerer *l, const Indices *drops) {
  Landing *landing = l->landing;
  vector_for (event, drops) {
    if (!event_at(l->plan, *event)->is_reached || !l->b->is_reachable) continue;
    l->is_gone.items[dropped_by(l, *event)->path] = true;
    leave_landings_around(l, dropped_by(l, *event));
    drop_variable(l, dropped_by(l, *event), *event);
  }
  l->landing = landing;
  vector_for (event, drops) l->is_gone.items[dropped_by(l, *event)->path] = false;
}

void close_scopes(Lowerer *l, const Expression *expression) {
  const Note *note = find_note(l->plan, expression);
  for (uint32_t i = 0; note && i < note->drops_after.count; i++) {
    if (event_at(l->plan, note->drops_after.items[i])->ends_scope)
      l->is_gone.items[dropped_by(l, note->drops_after.items[i])->path] = true;
  }
}

// NULL if it has left its scope.
static const Variable *owner_at(const Lowerer *l, uint32_t index) {
  return l->is_gone.items[l->owners.items[index]->path] ? NULL : l->owners.items[index];
}

bool has_anything_to_drop(Lowerer *l, uint32_t kept) {
  bool has = l->leftovers.count > 0;
  for (uint32_t i = kept; i < l->owners.count && !has; i++)
    has = owner_at(l, i) && owner_at(l, i)->cleanup >= CLEANUP_DROP &&
          needs_drop(l, concrete(l, owner_at(l, i)->local->type));
  return has;
}

static void drop_leftover(Lowerer *l, Leftover left) {
  uint32_t base = height(l);
  switch (left.kind) {
  case LEFT_WHOLE: visit_part(l, left.part); break;
  case LEFT_FIELDS: visit_fields_left(l, left.part, left.tag, left.field); break;
  case LEFT_ELEMENTS:
    push_copies(l, left.part.value, 2);
    drop_elements(l, left.part.type, base, false);
    break;
  case LEFT_OWED: drop_owed_now(l, left.owed); break;
  case LEFT_ASSIGNED: mark_assigned(l, left.part.path); break;
  }
}

void drop_by_flags(Lowerer *l, uint32_t kept) {
  for (uint32_t i = l->leftovers.count; i > 0; i--) drop_leftover(l, l->leftovers.items[i - 1]);
  for (uint32_t i = l->owners.count; i > kept; i--) {
    if (owner_at(l, i - 1)) drop_variable(l, owner_at(l, i - 1), BY_FLAGS);
  }
}

Value weight_of_owners(Lowerer *l) {
  Value weight = NO_VALUE;
  for (uint32_t i = 0; i < l->owners.count; i++) {
    const Variable *owner = owner_at(l, i);
    if (!owner || owner->cleanup < CLEANUP_DROP) continue;
    if (weight == NO_VALUE) weight = ir_variable(l->b, IR_INT, int_constant(l, 0));
    Part part = whole_of(l, BY_FLAGS, owner->path, height(l));
    part.weight = weight;
    push_local(l, owner->local);
    visit_part(l, part);
    l->stack.count = part.value;
  }
  return weight != NO_VALUE ? weight : int_constant(l, 0);
}

static bool is_own_box(const Lowerer *l, uint32_t index) {
  return owner_at(l, index) && home_of(l, owner_at(l, index)->local) == HOME_BOX;
}

bool has_boxes(Lowerer *l) {
  bool has = false;
  for (uint32_t i = 0; i < l->owners.count && !has; i++) has = is_own_box(l, i);
  return has;
}

void push_boxes(Lowerer *l) {
  for (uint32_t i = 0; i < l->owners.count; i++) {
    if (!is_own_box(l, i)) continue;
    Place box = whole_box(l, owner_at(l, i)->local);
    push_scalars(l, IR_LOAD, &box);
  }
}

void restore_boxes(Lowerer *l) {
  for (uint32_t i = l->owners.count; i-- > 0;) {
    if (!is_own_box(l, i)) continue;
    Place box = whole_box(l, owner_at(l, i)->local);
    take_place(l, &box);
    l->stack.count -= box.storage.count;
    fill_place(l, &box);
  }
}

void finish_planned(Lowerer *l, const Expression *expression, uint32_t base) {
  const Note *note = find_note(l->plan, expression);
  if (!note) return;
  if (!is_call(expression) && expression->kind != EXPRESSION_ASSIGN && expression->kind != EXPRESSION_HANDLE)
    mark_moves(l, note);
  if (note->temporary) {
    bind_local(l, note->temporary->local, base);
    settle_variable(l, note->temporary);
  }
  bool is_left = note->is_owned && !note->temporary;
  if (is_left) push_leftover(l, (Leftover){LEFT_WHOLE, .part = {.type = concrete(l, expression->type), .value = base}});
  run_drops(l, &note->drops_after);
  l->leftovers.count -= is_left;
  close_scopes(l, expression);
}

static bool has_address_in(Lowerer *l, const Expression *call) {
  bool has = false;
  for (uint32_t i = 0; i < call->count; i++) {
    const Expression *operand = call->operands[i];
    bool is_own_loan =
        operand->kind == EXPRESSION_LEND &&
        !(is_place(operand->operands[0]) && home_of(l, root_of(operand->operands[0])->local) == HOME_ADDRESSES);
    has |= is_own_loan || type_has(l->types, concrete(l, operand->type), HAS_REFERENCE);
  }
  return has;
}

// A lambda that is called holds its own captures. Data with a function inside goes early wherever the call may recurse,
// so that a walk down a stream takes no stack.
static bool can_go_before(Lowerer *l, const Local *local, const Expression *call) {
  if (type_kind(l->types, concrete(l, local->type)) == TYPE_FUNCTION)
    return call->kind == EXPRESSION_CALL_VALUE && call->operands[0]->kind == EXPRESSION_LOCAL &&
           call->operands[0]->local == local;
  return call->kind == EXPRESSION_CALL ? !call->instance.definition->module->is_library : is_call(call);
}

// A box can go before a last call that has no address in it.
bool has_work_after(Lowerer *l, const Expression *expression, bool is_last) {
  const Note *note = find_note(l->plan, expression);
  if (!note || note->temporary) return note != NULL;
  vector_for (event, &note->drops_after) {
    const Variable *variable = dropped_by(l, *event);
    if (!event_at(l->plan, *event)->is_reached) continue;
    if (variable->cleanup == CLEANUP_CLOSURE && !(is_last && can_go_before(l, variable->local, expression)))
      return true;
    if (may_hold(l->program, l->plan, *event, HAS_DROP)) return true;
    if (variable->is_boxed && home_of(l, variable->local) != HOME_ADDRESSES &&
        !(is_last && is_call(expression) && !has_address_in(l, expression)))
      return true;
  }
  return false;
}
