// The table of interned types, and the walks that substitute in a type or erase from it.
#include "check/types.h"

void types_init(Types *types, Arena *arena, const Symbols *symbols) {
  *types = (Types){.arena = arena, .symbols = symbols};
  vector_reserve(arena, &types->stack, 1);
  vector_push(arena, &types->all, (Type){.kind = TYPE_ERROR});
  for (TypeKind kind = TYPE_ERROR; kind <= TYPE_TUPLE; kind++) type_leaf(types, kind, 0);
  type_leaf(types, TYPE_IO, 0);
  type_leaf(types, TYPE_ROW, 0);
  type_around(types, TYPE_ROW, 0, IO_EFFECT);
  type_leaf(types, TYPE_ROW_UNWRITTEN, 0);
}

static TypeId refuse(Types *types) {
  types->hit_limit = true;
  return ERROR_TYPE;
}

static TypeId add_type(Types *types, Type type) {
  static const uint16_t CONTENTS[TYPE_ROW_UNWRITTEN + 1] = {
      [TYPE_ERROR] = HAS_ERROR,           [TYPE_VARIABLE] = HAS_VARIABLE,
      [TYPE_PARAMETER] = HAS_PARAMETER,   [TYPE_FUNCTION] = HAS_FUNCTION,
      [TYPE_PROJECTION] = HAS_PROJECTION, [TYPE_REFERENCE] = HAS_REFERENCE,
      [TYPE_RIGID] = HAS_RIGID,           [TYPE_SIZE] = HAS_SIZE,
      [TYPE_REFINED] = HAS_REFINEMENT,    [TYPE_BINDER] = HAS_BINDER};
  type.contents = CONTENTS[type.kind] | (type.kind == TYPE_FUNCTION && type.value > 0 ? HAS_REFINEMENT : 0);
  type.size = 1;
  for (uint32_t i = 0; i < type.count; i++) {
    const Type *argument = type_at(types, type.arguments[i]);
    type.contents |= argument->contents;
    if (type.size <= LIMIT_TYPE_SIZE) type.size += argument->size;
    if (argument->depth >= type.depth) type.depth = argument->depth + 1;
  }
  if (type.size > LIMIT_TYPE_SIZE) type.size = LIMIT_TYPE_SIZE + 1;
  if (is_past_limits(&type) && !types->allows_any_size) return NO_TYPE;
  type.arguments = arena_copy(types->arena, type.arguments, type.count * sizeof(TypeId));
  vector_push(types->arena, &types->all, type);
  return types->all.count - 1;
}

TypeId type_unique(Types *types, TypeKind kind, uint32_t value) {
  return add_type(types, (Type){.kind = (uint8_t)kind, .value = value});
}

static bool is_same(const Type *a, const Type *b) {
  if (a->kind != b->kind || a->value != b->value || a->count != b->count) return false;
  for (uint32_t i = 0; i < a->count; i++) {
    if (a->arguments[i] != b->arguments[i]) return false;
  }
  return true;
}

TypeId type_intern(Types *types, TypeKind kind, uint32_t value, const TypeId *arguments, uint32_t count) {
  Type wanted = {.kind = (uint8_t)kind, .value = value, .count = count, .arguments = arguments};
  uint64_t hash = hash_step(0, pair_key(kind, value));
  for (uint32_t i = 0; i < count; i++) hash = hash_step(hash, arguments[i]);
  for (;; hash++) {
    uint32_t *slot = map_slot(types->arena, &types->by_hash, hash);
    if (*slot == NO_TYPE) return (*slot = add_type(types, wanted)) != NO_TYPE ? *slot : refuse(types);
    if (is_same(type_at(types, *slot), &wanted)) return *slot;
  }
}

TypeId type_leaf(Types *types, TypeKind kind, uint32_t value) { return type_intern(types, kind, value, NULL, 0); }

TypeId type_around(Types *types, TypeKind kind, uint32_t value, TypeId argument) {
  return type_intern(types, kind, value, &argument, 1);
}

TypeId type_finish(Types *types, uint32_t height, TypeKind kind, uint32_t value) {
  uint32_t count = types->stack.count - height;
  types->stack.count = height;
  return type_intern(types, kind, value, count > 0 ? types->stack.items + height : NULL, count);
}

TypeId type_map(Types *types, TypeId type, TypeContents contents, TypeChange *change, void *context) {
  if (!type_has(types, type, contents)) return type;
  // A change may walk on into other types, so the depth of this one is no bound.
  if (types->walk_depth > 2 * LIMIT_NESTING) return refuse(types);
  types->walk_depth++;
  Type old = *type_at(types, type);
  if (old.count > 0) {
    uint32_t height = types->stack.count;
    for (uint32_t i = 0; i < old.count; i++)
      type_push(types, type_map(types, old.arguments[i], contents, change, context));
    type = type_finish_normal(types, height, old.kind, old.value);
  }
  // A part that has been picked out of its whole was changed along with that.
  if (old.kind != TYPE_PART || type_kind(types, type) == TYPE_PART) type = change(context, type);
  types->walk_depth--;
  return type;
}

typedef struct {
  Types *types;
  const TypeId *generics;
} Substitution;

static TypeId substitute_parameter(void *context, TypeId type) {
  const Substitution *substitution = context;
  const Type *found = type_at(substitution->types, type);
  return found->kind == TYPE_PARAMETER ? substitution->generics[found->value] : type;
}

TypeId type_substitute(Types *types, TypeId type, const TypeId *generics) {
  return type_map(types, type, HAS_PARAMETER, substitute_parameter, &(Substitution){types, generics});
}

TypeId function_with_row(Types *types, TypeId function, TypeId row) {
  uint32_t height = types->stack.count;
  for (uint32_t i = 0; i <= function_arity(types, function); i++) type_push(types, type_argument(types, function, i));
  type_push(types, row);
  return type_finish(types, height, TYPE_FUNCTION, type_at(types, function)->value);
}

static TypeId erase_function(void *context, TypeId type) {
  Types *types = context;
  if (type_kind(types, type) != TYPE_FUNCTION) return type;
  uint32_t height = types->stack.count;
  for (uint32_t i = 0; i <= function_arity(types, type); i++) {
    TypeId part = type_argument(types, type, i);
    type_push(types, parameter_mode(types, part) == MODE_MUT ? part : without_mode(types, part));
  }
  type_push(types, PURE_ROW);
  return type_finish(types, height, TYPE_FUNCTION, 0);
}

TypeId without_rows(Types *types, TypeId type) { return type_map(types, type, HAS_FUNCTION, erase_function, types); }

static TypeId erase_size(void *context, TypeId type) {
  return type_kind(context, type) == TYPE_SIZE ? ERASED_SIZE : type;
}

TypeId erase_sizes(Types *types, TypeId type) { return type_map(types, type, HAS_SIZE, erase_size, types); }

static TypeId erase_refinement(void *context, TypeId id) {
  Type type = *type_at(context, id);
  if (type.kind == TYPE_FUNCTION) return type_intern(context, TYPE_FUNCTION, 0, type.arguments, type.count);
  return type.kind == TYPE_REFINED ? type.arguments[0] : id;
}

TypeId erase_refinements(Types *types, TypeId type) {
  return type_map(types, type, HAS_REFINEMENT, erase_refinement, types);
}

bool type_mentions(const Types *types, TypeId id, TypeId part) {
  const Type *type = type_at(types, id);
  if (type_at(types, part)->contents & ~type->contents) return false;
  bool does = id == part;
  for (uint32_t i = 0; i < type->count && !does; i++) does = type_mentions(types, type->arguments[i], part);
  return does;
}

bool may_be_equal(const Types *types, TypeId a, TypeId b) {
  const Type *left = type_at(types, without_mode(types, a));
  const Type *right = type_at(types, without_mode(types, b));
  if (a == b || is_abstract(left->kind) || is_abstract(right->kind) || left->kind == TYPE_SIZE ||
      right->kind == TYPE_SIZE || is_row(types, a))
    return true;
  bool may = left->kind == right->kind && left->value == right->value && left->count == right->count;
  for (uint32_t i = 0; i < left->count && may; i++) may = may_be_equal(types, left->arguments[i], right->arguments[i]);
  return may;
}

TypeId function_result(const Types *types, TypeId function) {
  return type_argument(types, function, function_arity(types, function));
}

TypeId function_row(const Types *types, TypeId function) {
  return type_argument(types, function, function_arity(types, function) + 1);
}

Mode parameter_mode(const Types *types, TypeId parameter) {
  return type_kind(types, parameter) == TYPE_MODE ? (Mode)type_at(types, parameter)->value : MODE_VALUE;
}

TypeId without_mode(const Types *types, TypeId parameter) {
  return type_kind(types, parameter) == TYPE_MODE ? type_argument(types, parameter, 0) : parameter;
}

Mode reference_mode(const Types *types, TypeId type) {
  return type_kind(types, type) == TYPE_REFERENCE ? (Mode)type_at(types, type)->value : MODE_VALUE;
}
