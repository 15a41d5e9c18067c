// Types that have a simpler form once their parts are known: an open record whose tail is a record, a type constructor
// applied to its arguments, a part of a type, and a size. Interning goes through here, so only the simpler form ever
// exists.
#include <stdlib.h>

#include "check/types.h"

typedef struct {
  const char *name;
  TypeId field;
  uint32_t position;
} SortedField;

static int compare_fields(const void *left, const void *right) {
  const SortedField *a = left;
  const SortedField *b = right;
  return a->name == b->name ? (a->position > b->position) - (a->position < b->position) : strcmp(a->name, b->name);
}

// Sorts the fields on the stack by name. Of two with one name, the first replaces the second.
static bool sort_fields(Types *types, uint32_t height) {
  uint32_t count = types->stack.count - height;
  SortedField *fields = arena_array(types->arena, SortedField, count);
  types->stack.count = height;
  for (uint32_t i = 0; i < count; i++) {
    TypeId field = types->stack.items[height + i];
    if (field == ERROR_TYPE) return false;
    fields[i] = (SortedField){symbol_string(types->symbols, type_at(types, field)->value), field, i};
  }
  qsort(fields, count, sizeof *fields, compare_fields);
  for (uint32_t i = 0; i < count; i++) {
    if (i == 0 || fields[i].name != fields[i - 1].name) type_push(types, fields[i].field);
  }
  return true;
}

// The result depends only on the fields and the last tail, so it is the same in whatever order they become known.
// Generic code and its callers must agree on it, since a struct and a record are laid out differently.
static TypeId with_origin(Types *types, uint32_t height, TypeId origin) {
  TypeId whole = type_argument(types, origin, 0);
  TypeId fields = type_intern(types, TYPE_RECORD, 0, types->stack.items + height, types->stack.count - height);
  if (without_rows(types, fields) == without_rows(types, types->fields_of(types->context, whole))) {
    types->stack.count = height;
    return whole;
  }
  type_push(types, origin);
  return type_finish(types, height, TYPE_OPEN_RECORD, 0);
}

TypeId type_finish_record(Types *types, uint32_t height, TypeId tail) {
  if (type_kind(types, tail) == TYPE_NAMED) {
    Type fields = *type_at(types, types->fields_of(types->context, tail));
    for (uint32_t i = 0; i < fields.count; i++) type_push(types, fields.arguments[i]);
    tail = type_around(types, TYPE_ORIGIN, 0, tail);
  }
  Type rest = *type_at(types, tail);
  if (rest.kind == TYPE_RECORD || rest.kind == TYPE_OPEN_RECORD) {
    uint32_t count = rest.count - (rest.kind == TYPE_OPEN_RECORD);
    for (uint32_t i = 0; i < count; i++) type_push(types, rest.arguments[i]);
    tail = count < rest.count ? rest.arguments[count] : NO_TYPE;
  }
  if (!sort_fields(types, height) || tail == ERROR_TYPE) {
    types->stack.count = height;
    return ERROR_TYPE;
  }
  // A tail that nothing decides defaults to `()`, as any type does.
  if (tail == NO_TYPE || tail == UNIT_TYPE) return type_finish(types, height, TYPE_RECORD, 0);
  if (type_kind(types, tail) == TYPE_ORIGIN) return with_origin(types, height, tail);
  type_push(types, tail);
  return type_finish(types, height, TYPE_OPEN_RECORD, 0);
}

// Of a whole with another shape, there is only an arm that cannot be reached to ask.
static TypeId finish_part(Types *types, uint32_t height, uint32_t index) {
  const Type *whole = type_at(types, types->stack.items[height]);
  const Type *shape = type_at(types, types->stack.items[height + 1]);
  if (is_abstract(whole->kind) && whole->kind != TYPE_ERROR) return type_finish(types, height, TYPE_PART, index);
  types->stack.count = height;
  if (whole->kind == TYPE_ERROR) return ERROR_TYPE;
  return whole->kind == shape->kind && whole->value == shape->value && whole->count == shape->count
             ? whole->arguments[index]
             : UNIT_TYPE;
}

TypeId type_finish_normal(Types *types, uint32_t height, TypeKind kind, uint32_t value) {
  if (kind == TYPE_SIZE || kind == TYPE_TERM) return type_finish_size(types, height, kind, value);
  if (kind == TYPE_PART) return finish_part(types, height, value);
  if (kind == TYPE_OPEN_RECORD) return type_finish_record(types, height, vector_pop(&types->stack));
  if (kind != TYPE_APPLY) return type_finish(types, height, kind, value);
  Type head = *type_at(types, types->stack.items[height]);
  if (head.kind != TYPE_CONSTRUCTOR && head.kind != TYPE_ERROR) return type_finish(types, height, kind, value);
  TypeId applied = type_finish(types, height + 1, head.value > 0 ? TYPE_NAMED : TYPE_ARRAY, head.value);
  types->stack.count = height;
  return head.kind == TYPE_ERROR ? ERROR_TYPE : applied;
}
