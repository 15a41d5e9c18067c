// Places: writing to them, and taking their addresses. Values are shared until one is changed, so each cell on the way
// to a place is first made unique.
//
// A shared reference is a copy of the value, since nothing can change the place while it lasts. A `mut` reference is an
// address for each scalar, and a variable that one points into lives in a cell of its own: its box.
#include "ir/lower.h"

// Flags go with the value, since a part of a handler may move it.
static Constructor box_for(Lowerer *l, const Local *local) {
  const Variable *variable = l->plan->variables[local->index];
  const Path *root = path_at(l->plan, variable->path);
  IrTypes types = {0};
  add_results(l, &types, concrete(l, local->type));
  for (uint32_t bit = root->first_bit; bit < root->end_bit; bit++) vector_push(l->arena, &types, IR_BYTE);
  return cell_for(l, &types);
}

void box_local(Lowerer *l, const Local *local) {
  Constructor box = box_for(l, local);
  uint32_t base = height(l);
  push_local(l, local);
  while (height(l) - base < box.storage.count) push(l, ir_constant(l->b, IR_BYTE, true));
  make_cell(l, &box);
  push(l, ir_variable(l->b, IR_CELL, pop(l)));
  bind_at_home(l, local, HOME_BOX, base);
  l->stack.count = base;
}

Value bare_address(Lowerer *l, Value cell) {
  return is_counted(ir_type(l->b, cell)) ? ir_add_word(l->b, cell, 0) : cell;
}

Place place_at_addresses(Lowerer *l, TypeId type, const Value *addresses) {
  Layout *layout = layout_for(l, type);
  return (Place){.storage = {.count = layout->count,
                             .types = layout->scalars,
                             .offsets = arena_copy(l->arena, addresses, layout->count * sizeof(Value))},
                 .is_indirect = true};
}

// A box is reached through its bare address, since a `mut` reference or a handler may change it where no pass can see.
Place whole_box(Lowerer *l, const Local *local) {
  return (Place){.cell = bare_address(l, values_of_local(l, local)[0]), .storage = box_for(l, local).storage};
}

static Place place_of_local(Lowerer *l, const Local *local) {
  Layout *layout = layout_for(l, local->type);
  Value *values = values_of_local(l, local);
  if (home_of(l, local) == HOME_ADDRESSES) return place_at_addresses(l, local->type, values);
  if (home_of(l, local) == HOME_VALUES)
    return (Place){.storage = {.count = layout->count, .types = layout->scalars, .offsets = values}};
  Place place = whole_box(l, local);
  place.storage.count = layout->count;
  return place;
}

// A reference in a variable is only read when its place is opened, but any other is computed beforehand.
void push_indices(Lowerer *l, const Expression *place) {
  if (place->kind == EXPRESSION_FOLLOW) {
    if (!is_place(place)) lower(l, place->operands[0]);
    return;
  }
  if (is_step(place)) push_indices(l, place->operands[0]);
  if (place->kind == EXPRESSION_INDEX) lower(l, place->operands[1]);
}

static Place place_of_referent(Lowerer *l, const Expression *follow, uint32_t *next_index) {
  uint32_t base = height(l);
  uint32_t addresses = base;
  if (!next_index || is_place(follow)) {
    lower(l, follow->operands[0]);
  } else {
    addresses = *next_index;
    *next_index += layout_for(l, follow->type)->count;
  }
  l->stack.count = base;
  return place_at_addresses(l, follow->type, stack_at(l, addresses));
}

// Where one scalar of a place in memory is.
static Value access_scalar(Lowerer *l, IrOperation operation, IrType type, const Place *place, uint32_t index) {
  uint32_t where = place->storage.offsets[index];
  if (place->is_indirect) return ir_compute(l->b, operation, 0, type, &where, 1);
  return ir_compute(l->b, operation, where, type, (Value[]){place->cell, place->offset},
                    place->offset != NO_VALUE ? 2 : 1);
}

static bool is_in_variables(const Place *place) { return place->cell == NO_VALUE && !place->is_indirect; }

// The place holds one reference. Afterwards nothing else holds the cell, which is given.
static Value unshare(Lowerer *l, const Place *place) {
  if (!is_in_variables(place)) return access_scalar(l, IR_UNSHARE_FIELD, IR_CELL, place, 0);
  uint32_t where = place->storage.offsets[0];
  ir_move(l->b, where, ir_unshare(l->b, where));
  return where;
}

// The constructors of a flat enum share its scalars, and each uses some of them in an order of its own.
static Storage slots_of(Lowerer *l, const Constructor *constructor, const uint32_t *offsets) {
  Storage slots = constructor->storage;
  slots.offsets = arena_array(l->arena, uint32_t, slots.count);
  for (uint32_t i = 0; i < slots.count; i++) slots.offsets[i] = offsets[constructor->storage.offsets[i]];
  return slots;
}

// Without indices the place is only read. The cells on the way to it are then not counted either, since one that seemed
// shared would be copied from under a `mut` reference to another field.
Place open_place(Lowerer *l, const Expression *place, uint32_t *next_index) {
  if (place->kind == EXPRESSION_GLOBAL) return open_global(l, place->instance.definition);
  if (place->kind == EXPRESSION_LOCAL) return place_of_local(l, place->local);
  if (place->kind == EXPRESSION_FOLLOW) return place_of_referent(l, place, next_index);
  Place outer = open_place(l, place->operands[0], next_index);
  Layout *layout = layout_for(l, place->operands[0]->type);
  if (place->kind == EXPRESSION_INDEX) {
    const Storage *element = &element_of(l, layout->type)->storage;
    Value array = next_index ? unshare(l, &outer) : access_scalar(l, IR_LOAD, IR_CELL, &outer, 0);
    Value index = next_index ? *stack_at(l, (*next_index)++) : lower_scalar(l, place->operands[1]);
    Value offset = is_proved(l, place) ? ir_byte_offset(l->b, index, element->size)
                                       : checked_index(l, element->size, (Value[]){array, index, site_of(l, place)});
    return (Place){.cell = next_index ? array : bare_address(l, array), .offset = offset, .storage = *element};
  }
  const Constructor *constructor = constructor_of(l, layout, place->variant);
  if (layout->is_boxed)
    outer = (Place){.cell = next_index ? unshare(l, &outer) : access_scalar(l, IR_LOAD, IR_WORD, &outer, 0),
                    .storage = constructor->storage};
  else if (layout->has_tag)
    outer.storage = slots_of(l, constructor, outer.storage.offsets);
  outer.storage = field_storage(&outer.storage, constructor, field_index(l, layout->type, place));
  return outer;
}

void push_scalars(Lowerer *l, IrOperation operation, const Place *place) {
  for (uint32_t i = 0; i < place->storage.count; i++) {
    IrType type = place->storage.types[i];
    push(l, is_in_variables(place) ? ir_snapshot(l->b, place->storage.offsets[i])
                                   : access_scalar(l, is_counted(type) ? operation : IR_LOAD, type, place, i));
  }
}

// With any other index, the whole array counts as read, so no part of it is lent.
static bool is_plain_element(Lowerer *l, const Expression *place) {
  return place->kind == EXPRESSION_INDEX && is_plain_index(place->operands[1]) &&
         type_kind(l->types, concrete(l, place->operands[0]->type)) == TYPE_ARRAY;
}

bool is_in_memory(Lowerer *l, const Expression *place) {
  while (place->kind == EXPRESSION_FIELD || is_plain_element(l, place)) place = place->operands[0];
  if (place->kind == EXPRESSION_FOLLOW) return reference_mode(l->types, place->operands[0]->type) == MODE_MUT;
  return place->kind == EXPRESSION_LOCAL && home_of(l, place->local) != HOME_VALUES;
}

void read_place(Lowerer *l, const Expression *expression) {
  Place place = open_place(l, expression, NULL);
  push_scalars(l, IR_LOAD, &place);
}

void read_local_from_memory(Lowerer *l, const Local *local) {
  Place place = place_of_local(l, local);
  push_scalars(l, IR_LOAD, &place);
}

void push_referent(Lowerer *l, TypeId reference, uint32_t value) {
  TypeId type = type_argument(l->types, reference, 0);
  if (reference_mode(l->types, reference) == MODE_REF) {
    push_copies(l, value, layout_of(l, type)->count);
    return;
  }
  Place place = place_at_addresses(l, type, stack_at(l, value));
  push_scalars(l, IR_LOAD, &place);
}

// Moves the value out onto the stack. If nothing uses it, its references are dropped.
void take_place(Lowerer *l, const Place *place) { push_scalars(l, IR_TAKE, place); }

// Moves the value on top of the stack into a place that has been emptied.
void fill_place(Lowerer *l, const Place *place) {
  if (place->cell != NO_VALUE) {
    store_top(l, place->cell, place->offset, &place->storage);
    return;
  }
  l->stack.count -= place->storage.count;
  for (uint32_t i = 0; i < place->storage.count; i++) {
    Value value = *stack_at(l, height(l) + i);
    if (place->is_indirect)
      ir_store(l->b, place->storage.offsets[i], 0, value);
    else
      ir_move(l->b, place->storage.offsets[i], value);
  }
}

void push_addresses(Lowerer *l, const Place *place) {
  Value start =
      place->offset != NO_VALUE ? ir_primitive(l->b, PRIMITIVE_I32_ADD, place->cell, place->offset) : place->cell;
  for (uint32_t i = 0; i < place->storage.count; i++) {
    uint32_t where = place->storage.offsets[i];
    push(l, place->is_indirect ? where : ir_add_word(l->b, start, where));
  }
}

void lower_borrow(Lowerer *l, const Expression *borrow) {
  if (reference_mode(l->types, borrow->type) == MODE_REF) {
    lower(l, borrow->operands[0]);
    return;
  }
  uint32_t base = height(l);
  uint32_t next_index = base;
  push_indices(l, borrow->operands[0]);
  Place place = open_place(l, borrow->operands[0], &next_index);
  push_addresses(l, &place);
  keep_top(l, base, place.storage.count);
}

// Dropping the old value runs the program's own code, which must find the place whole. So it comes last.
static void replace_value(Lowerer *l, const Note *note, const Place *place, uint32_t value) {
  uint32_t old = height(l);
  take_place(l, place);
  push_copies(l, value, place->storage.count);
  fill_place(l, place);
  if (note) push_leftover(l, (Leftover){LEFT_ASSIGNED, .part = {.path = note->place}});
  for (uint32_t i = 0; note && i < note->drops_within.count; i++) drop_as_planned(l, note->drops_within.items[i], old);
  l->leftovers.count -= note != NULL;
  for (uint32_t i = 0; !note && i < place->storage.count; i++) ir_keep(l->b, *stack_at(l, old + i));
}

// Joining cannot fail, so it can wait until the place has let go of its old value. Then `rows[i] = rows[i] ++ [x]`
// finds that value unshared, and grows it in place.
static void join_into(Lowerer *l, const Expression *assignment, uint32_t next_index) {
  uint32_t base = height(l);
  uint32_t first_part = push_parts(l, assignment->operands[1]);
  Place place = open_place(l, assignment->operands[0], &next_index);
  uint32_t end = height(l);
  if (!is_in_variables(&place)) take_place(l, &place);
  l->stack.count = end;
  join_parts(l, assignment->operands[1], first_part, base);
  fill_place(l, &place);
}

// The old value may be the last copy of a lambda that holds a resource, so it has to last until it is replaced.
static bool may_finalise(Lowerer *l, const Expression *place) {
  return l->control.has_finalisers &&
         (place->kind == EXPRESSION_GLOBAL || type_kind(l->types, concrete(l, place->type)) == TYPE_FUNCTION);
}

// The new value is on the stack from `value`, and has no owner if an index turns out to be wrong.
static Place open_assigned_place(Lowerer *l, const Expression *assignment, uint32_t value, uint32_t next_index) {
  TypeId type = concrete(l, assignment->operands[1]->type);
  bool is_left = l->context.catches && needs_drop(l, type);
  if (is_left) push_leftover(l, (Leftover){LEFT_WHOLE, .part = {.type = type, .value = value}});
  Place place = open_place(l, assignment->operands[0], &next_index);
  l->leftovers.count -= is_left;
  return place;
}

static void assign(Lowerer *l, const Expression *assignment, const Note *note, uint32_t next_index) {
  uint32_t value = height(l);
  lower(l, assignment->operands[1]);
  Place place = open_assigned_place(l, assignment, value, next_index);
  uint32_t end = height(l);
  if (assignment->operation != TOKEN_END) {
    // The place keeps its old value until there is a new one, if a `catch` or a `drop` in the operator could see it.
    bool is_visible = l->context.catches || assignment->operands[0]->kind == EXPRESSION_GLOBAL;
    push_scalars(l, is_visible ? IR_LOAD : IR_TAKE, &place);
    push_copies(l, value, end - value);
    mark_moves(l, note);
    push_arithmetic(l, assignment, end);
    if (is_visible) take_place(l, &place);
    l->stack.count = end + place.storage.count;
    fill_place(l, &place);
  } else if (note || may_finalise(l, assignment->operands[0])) {
    replace_value(l, note, &place, value);
  } else {
    if (!is_in_variables(&place)) take_place(l, &place);
    l->stack.count = end;
    fill_place(l, &place);
  }
  if (note) mark_assigned(l, note->place);
}

void lower_assignment(Lowerer *l, const Expression *assignment) {
  const Expression *value = assignment->operands[1];
  const Note *note = note_of(l, assignment);
  if (note && note->place == NO_PATH) note = NULL;
  uint32_t base = height(l);
  push_indices(l, assignment->operands[0]);
  if (value->kind == EXPRESSION_CONCAT && !note && !may_finalise(l, assignment->operands[0]))
    join_into(l, assignment, base);
  else
    assign(l, assignment, note, base);
  l->stack.count = base;
}
