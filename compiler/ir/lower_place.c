// Writing to places. Values are shared until one is changed, so each cell on the way to a place is first made unique.
#include "ir/lower.h"

void push_indices(Lowerer *l, const Expression *place) {
  if (place->kind == EXPRESSION_FIELD || place->kind == EXPRESSION_INDEX) push_indices(l, place->operands[0]);
  if (place->kind == EXPRESSION_INDEX) lower(l, place->operands[1]);
}

// The place holds one reference. Afterwards nothing else holds the cell, which is given.
static Value unshare(Lowerer *l, const Place *place) {
  uint32_t where = place->storage.offsets[0];
  if (place->cell != NO_VALUE) {
    return ir_compute(l->b, IR_UNSHARE_FIELD, where, IR_CELL, (Value[]){place->cell, place->offset},
                      place->offset != NO_VALUE ? 2 : 1);
  }
  ir_move(l->b, where, ir_compute(l->b, IR_UNSHARE, 0, IR_CELL, &where, 1));
  return where;
}

Place open_place(Lowerer *l, const Expression *place, uint32_t *next_index) {
  if (place->kind == EXPRESSION_GLOBAL) return open_global(l, place->instance.definition);
  if (place->kind == EXPRESSION_LOCAL) {
    Layout *layout = layout_for(l, place->type);
    return (Place){
        .storage = {.count = layout->count, .types = layout->scalars, .offsets = values_of_local(l, place->local)}};
  }
  Place outer = open_place(l, place->operands[0], next_index);
  Layout *layout = layout_for(l, place->operands[0]->type);
  if (place->kind == EXPRESSION_INDEX) {
    const Storage *element = &element_of(l, layout->type)->storage;
    Value array = unshare(l, &outer);
    Value operands[] = {array, *stack_at(l, (*next_index)++), site_of(l, place)};
    return (Place){array, ir_compute(l->b, IR_INDEX, element->size, IR_WORD, operands, 3), *element};
  }
  const Constructor *constructor = constructor_of(l, layout, 0);
  if (layout->is_boxed) outer = (Place){unshare(l, &outer), NO_VALUE, constructor->storage};
  outer.storage = field_storage(&outer.storage, constructor, field_index(l, layout->type, place));
  return outer;
}

// Moves the value out onto the stack. If nothing uses it, its references are dropped.
void take_place(Lowerer *l, const Place *place) {
  if (place->cell != NO_VALUE) {
    push_loads(l, IR_TAKE, place->cell, place->offset, &place->storage);
    return;
  }
  for (uint32_t i = 0; i < place->storage.count; i++) push(l, ir_snapshot(l->b, place->storage.offsets[i]));
}

// Moves the value on top of the stack into a place that has been emptied.
void fill_place(Lowerer *l, const Place *place) {
  if (place->cell != NO_VALUE) {
    store_top(l, place->cell, place->offset, &place->storage);
    return;
  }
  l->stack.count -= place->storage.count;
  for (uint32_t i = 0; i < place->storage.count; i++)
    ir_move(l->b, place->storage.offsets[i], *stack_at(l, height(l) + i));
}

// Joining cannot fail, so it can wait until the place has let go of its old value. Then `rows[i] = rows[i] ++ [x]`
// finds that value unshared, and grows it in place.
void lower_assignment(Lowerer *l, const Expression *assignment) {
  const Expression *value = assignment->operands[1];
  uint32_t base = height(l);
  push_indices(l, assignment->operands[0]);
  uint32_t value_base = height(l);
  bool is_concatenation = value->kind == EXPRESSION_CONCAT;
  uint32_t first_part = is_concatenation ? push_parts(l, value) : 0;
  if (!is_concatenation) lower(l, value);
  uint32_t next_index = base;
  Place place = open_place(l, assignment->operands[0], &next_index);
  uint32_t end = height(l);
  if (assignment->operation != TOKEN_END) {
    take_place(l, &place);
    push_copies(l, value_base, end - value_base);
    push_arithmetic(l, assignment, end);
    keep_top(l, value_base, end - value_base);
  } else if (place.cell != NO_VALUE) {
    take_place(l, &place);
  }
  l->stack.count = end;
  if (is_concatenation) join_parts(l, value, first_part, value_base);
  fill_place(l, &place);
  l->stack.count = base;
}
