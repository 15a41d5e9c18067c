// Making values and taking them apart, according to their layouts.
#include "ir/lower.h"

static uint32_t add_static_sequence(Lowerer *l, uint32_t header, uint32_t length, Text contents) {
  const uint32_t words[] = {1, header, length, length};
  Buffer bytes = {.arena = l->arena};
  vector_reserve(l->arena, &bytes, sizeof words + contents.length);
  buffer_bytes(&bytes, words, sizeof words);
  buffer_bytes(&bytes, contents.bytes, contents.length);
  vector_push(
      l->arena, &l->module->data,
      (IrData){.bytes = bytes.items, .size = bytes.count, .is_string = header == cell_header(STRING_LAYOUT, 0)});
  return l->module->data.count;
}

Value string_constant(Lowerer *l, Symbol text) {
  uint32_t *data = map_slot(l->arena, &l->strings, text);
  Text bytes = symbol_text(l->program->symbols, text);
  if (*data == 0) *data = add_static_sequence(l, cell_header(STRING_LAYOUT, 0), bytes.length, bytes);
  return ir_value(l->b, IR_CELL, VALUE_DATA, *data - 1);
}

Value text_constant(Lowerer *l, const char *text) {
  return string_constant(l, symbol_intern(l->program->symbols, text_of(text)));
}

Value empty_array(Lowerer *l, TypeId array) {
  uint32_t header = element_of(l, array)->header;
  uint32_t *data = map_slot(l->arena, &l->empty_arrays, header);
  if (*data == 0) *data = add_static_sequence(l, header, 0, (Text){0});
  return ir_value(l->b, IR_CELL, VALUE_DATA, *data - 1);
}

Value static_array(Lowerer *l, const Constructor *element, uint32_t count) {
  const Storage *storage = &element->storage;
  char *bytes = arena_array(l->arena, char, (size_t)count * storage->size);
  l->stack.count -= count * storage->count;
  for (uint32_t i = 0; i < count * storage->count; i++) {
    uint32_t field = i % storage->count;
    int64_t bits = value_info(&l->b->code, *stack_at(l, height(l) + i))->bits;
    uint32_t offset = i / storage->count * storage->size + storage->offsets[field] - CELL_ELEMENTS_OFFSET;
    memcpy(bytes + offset, &bits, size_of_scalar(storage->types[field]));
  }
  uint32_t data = add_static_sequence(l, element->header, count, (Text){bytes, count * storage->size});
  return ir_value(l->b, IR_CELL, VALUE_DATA, data - 1);
}

// For slots that the constructor at hand does not use, and for code that is never reached.
void push_placeholders(Lowerer *l, const Layout *layout) {
  for (uint32_t i = 0; i < layout->count; i++) {
    push(l, is_counted(layout->scalars[i]) ? no_cell(l) : ir_constant(l->b, layout->scalars[i], 0));
  }
}

void push_loads(Lowerer *l, IrOperation operation, Value cell, Value offset, const Storage *storage) {
  for (uint32_t i = 0; i < storage->count; i++) {
    IrType type = storage->types[i];
    push(l, ir_compute(l->b, is_counted(type) ? operation : IR_LOAD, storage->offsets[i], type, (Value[]){cell, offset},
                       offset != NO_VALUE ? 2 : 1));
  }
}

void store_top(Lowerer *l, Value cell, Value offset, const Storage *storage) {
  l->stack.count -= storage->count;
  for (uint32_t i = 0; i < storage->count; i++) {
    Value value = *stack_at(l, height(l) + i);
    Value operands[] = {cell, offset != NO_VALUE ? offset : value, value};
    ir_append(l->b, IR_STORE, storage->offsets[i], operands, offset != NO_VALUE ? 3 : 2, NO_VALUE, 0);
  }
}

Value new_cell(Lowerer *l, const Constructor *cell) {
  return ir_compute(l->b, IR_NEW, cell->storage.size, IR_CELL, (Value[]){word_constant(l, cell->header)}, 1);
}

void make_cell(Lowerer *l, const Constructor *cell) {
  Value made = new_cell(l, cell);
  store_top(l, made, NO_VALUE, &cell->storage);
  push(l, made);
}

static Value immediate_for(Lowerer *l, uint32_t tag) {
  return ir_constant(l->b, IR_MAYBE_CELL, tag << 1 | CELL_IMMEDIATE_BIT);
}

void construct(Lowerer *l, Layout *layout, uint32_t tag) {
  const Constructor *constructor = constructor_of(l, layout, tag);
  if (layout->is_boxed && constructor->field_count == 0) {
    push(l, immediate_for(l, tag));
  } else if (layout->is_boxed) {
    make_cell(l, constructor);
  } else if (layout->has_tag) {
    uint32_t fields = height(l) - constructor->storage.count;
    uint32_t slots = height(l);
    push_placeholders(l, layout);
    *stack_at(l, slots) = ir_constant(l->b, layout->scalars[0], tag);
    for (uint32_t i = 0; i < constructor->storage.count; i++)
      *stack_at(l, slots + constructor->storage.offsets[i]) = *stack_at(l, fields + i);
    keep_top(l, fields, layout->count);
  } else if (constructor->field_count == 0) {
    push_placeholders(l, layout);
  }
}

Storage field_storage(const Storage *whole, const Constructor *constructor, uint32_t field) {
  uint32_t first = constructor->field_starts[field];
  uint32_t count = constructor->field_starts[field + 1] - first;
  return count == 0 ? (Storage){0}
                    : (Storage){.count = count, .types = whole->types + first, .offsets = whole->offsets + first};
}

// A reference has one field: what it points to.
void push_field(Lowerer *l, Layout *layout, uint32_t value, uint32_t tag, uint32_t field) {
  if (!layout->constructors) {
    push_referent(l, layout->type, value);
    return;
  }
  const Constructor *constructor = constructor_of(l, layout, tag);
  Storage storage = field_storage(&constructor->storage, constructor, field);
  if (layout->is_boxed) {
    push_loads(l, IR_LOAD, *stack_at(l, value), NO_VALUE, &storage);
    for (uint32_t i = height(l) - storage.count; i < height(l); i++)
      l->b->code.values.items[*stack_at(l, i)].bits = layout_number_in(constructor->header);
    return;
  }
  for (uint32_t i = 0; i < storage.count; i++) push(l, *stack_at(l, value + storage.offsets[i]));
}

uint32_t field_index(Lowerer *l, TypeId base, const Expression *access) {
  return access->name ? find_field(l->program, base, access->name) : access->position;
}

// Of two constructors, one without fields is told by its reference alone.
Value tag_of(Lowerer *l, const Layout *layout, uint32_t value) {
  if (!layout->has_tag) return ir_constant(l->b, IR_BYTE, constructor_count(l->program, layout->type) - 1);
  if (!layout->is_boxed) return *stack_at(l, value);
  for (uint32_t tag = 0; tag < 2 && constructor_count(l->program, layout->type) == 2; tag++) {
    if (field_count(l->program, layout->type, tag) == 0)
      return ir_compare(l->b, tag == 0 ? IS_UNEQUAL : IS_EQUAL, *stack_at(l, value), immediate_for(l, tag));
  }
  return ir_compute(l->b, IR_TAG, 0, IR_WORD, stack_at(l, value), 1);
}

void for_each_constructor(Lowerer *l, Layout *layout, uint32_t value, ConstructorCase *lower_case) {
  uint32_t count = constructor_count(l->program, layout->type);
  uint32_t base = height(l);
  if (layout->has_tag) {
    push(l, tag_of(l, layout, value));
    for (uint32_t tag = 0; tag + 1 < count; tag++) push(l, word_constant(l, tag));
    ir_open(l->b, IR_SWITCH, stack_at(l, base), count);
    l->stack.count = base;
  }
  for (uint32_t tag = layout->has_tag ? 0 : count - 1; tag < count; tag++) {
    if (layout->has_tag && tag > 0) ir_else(l->b);
    lower_case(l, layout, tag);
  }
  if (layout->has_tag) ir_end(l->b);
  ir_unreachable(l->b);
}
