// Sizes are kept in a normal form: a sum of products, in a fixed order. So `n + 1` and `1 + n` are one type, and giving
// a size's parameter a value evaluates the size again.
#include "check/types.h"

static TypeId too_large(Types *types) {
  types->hit_limit = true;
  return ERROR_TYPE;
}

static uint32_t number_index(Types *types, int64_t number) {
  if (number == 0) return 0;
  uint32_t *index = map_slot(types->arena, &types->number_indices, (uint64_t)number);
  if (*index > 0) return *index;
  vector_push(types->arena, &types->numbers, number);
  return *index = types->numbers.count;
}

int64_t factor_of_term(const Types *types, TypeId term) {
  uint32_t index = type_at(types, term)->value;
  return index > 0 ? types->numbers.items[index - 1] : 0;
}

static int compare_atoms(const Types *types, TypeId left, TypeId right);

// Products with more atoms come first, and so the constant comes last.
static int compare_arguments(const Types *types, const Type *a, const Type *b) {
  int order = (int)b->count - (int)a->count;
  for (uint32_t i = 0; i < a->count && order == 0; i++) order = compare_atoms(types, a->arguments[i], b->arguments[i]);
  return order;
}

// Ids depend on what the compiler has seen before, and messages must not.
static int compare_atoms(const Types *types, TypeId left, TypeId right) {
  const Type *a = type_at(types, left);
  const Type *b = type_at(types, right);
  if (a->kind != b->kind) return (int)a->kind - (int)b->kind;
  if (a->value != b->value) return a->value < b->value ? -1 : 1;
  return compare_arguments(types, a, b);
}

static TypeId with_factor(Types *types, TypeId term, int64_t factor) {
  Type old = *type_at(types, term);
  return type_intern(types, TYPE_TERM, number_index(types, factor), old.arguments, old.count);
}

static TypeId size_of_term(Types *types, TypeId term) {
  if (term == ERROR_TYPE) return term;
  return type_intern(types, TYPE_SIZE, 0, &term, factor_of_term(types, term) != 0);
}

TypeId size_number(Types *types, int64_t number) {
  return size_of_term(types, type_leaf(types, TYPE_TERM, number_index(types, number)));
}

TypeId as_size(Types *types, TypeId type) {
  TypeKind kind = type_kind(types, type);
  if (kind == TYPE_SIZE || kind == TYPE_ERROR) return type;
  if (type == ERASED_SIZE) return size_number(types, 0);
  return size_of_term(types, kind == TYPE_TERM ? type : type_around(types, TYPE_TERM, number_index(types, 1), type));
}

bool is_number(const Types *types, TypeId size, int64_t *number) {
  const Type *sum = type_at(types, size);
  if (sum->kind != TYPE_SIZE || (sum->count > 0 && type_at(types, sum->arguments[0])->count > 0)) return false;
  *number = sum->count > 0 ? factor_of_term(types, sum->arguments[0]) : 0;
  return true;
}

TypeId atom_of_size(const Types *types, TypeId size) {
  const Type *sum = type_at(types, size);
  if (sum->kind != TYPE_SIZE || sum->count != 1 || factor_of_term(types, sum->arguments[0]) != 1) return NO_TYPE;
  const Type *term = type_at(types, sum->arguments[0]);
  return term->count == 1 ? term->arguments[0] : NO_TYPE;
}

bool is_plainly_natural(const Types *types, TypeId size) {
  const Type *sum = type_at(types, size);
  bool is = true;
  for (uint32_t i = 0; i < sum->count; i++) is &= factor_of_term(types, sum->arguments[i]) > 0;
  return is;
}

TypeId size_add(Types *types, TypeId left, TypeId right) {
  if (left == ERROR_TYPE || right == ERROR_TYPE) return ERROR_TYPE;
  Type a = *type_at(types, left);
  Type b = *type_at(types, right);
  uint32_t height = types->stack.count;
  bool overflows = false;
  for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
    int order = i == a.count ? 1
                : j == b.count
                    ? -1
                    : compare_arguments(types, type_at(types, a.arguments[i]), type_at(types, b.arguments[j]));
    TypeId term = order <= 0 ? a.arguments[i++] : b.arguments[j++];
    int64_t factor = factor_of_term(types, term);
    if (order == 0) overflows |= __builtin_add_overflow(factor, factor_of_term(types, b.arguments[j++]), &factor);
    if (factor != 0) type_push(types, with_factor(types, term, factor));
  }
  TypeId sum = type_finish(types, height, TYPE_SIZE, 0);
  return overflows ? too_large(types) : sum;
}

static TypeId multiply_terms(Types *types, TypeId left, TypeId right) {
  Type a = *type_at(types, left);
  Type b = *type_at(types, right);
  int64_t factor;
  if (__builtin_mul_overflow(factor_of_term(types, left), factor_of_term(types, right), &factor) ||
      a.count + b.count > LIMIT_NESTING)
    return too_large(types);
  uint32_t height = types->stack.count;
  for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
    bool is_left = j == b.count || (i < a.count && compare_atoms(types, a.arguments[i], b.arguments[j]) <= 0);
    type_push(types, is_left ? a.arguments[i++] : b.arguments[j++]);
  }
  return size_of_term(types, type_finish(types, height, TYPE_TERM, number_index(types, factor)));
}

TypeId size_multiply(Types *types, TypeId left, TypeId right) {
  if (left == ERROR_TYPE || right == ERROR_TYPE) return ERROR_TYPE;
  Type a = *type_at(types, left);
  Type b = *type_at(types, right);
  if (a.count > 1 && b.count > 1 && a.count * b.count > LIMIT_SIZE_PRODUCTS) return too_large(types);
  TypeId product = size_number(types, 0);
  for (uint32_t i = 0; i < a.count; i++) {
    for (uint32_t j = 0; j < b.count; j++)
      product = size_add(types, product, multiply_terms(types, a.arguments[i], b.arguments[j]));
  }
  return product;
}

TypeId size_subtract(Types *types, TypeId left, TypeId right) {
  return size_add(types, left, size_multiply(types, right, size_number(types, -1)));
}

TypeId solve_size(Types *types, TypeId zero, TypeId atom) {
  Type sum = *type_at(types, zero);
  int64_t divisor = 0;
  for (uint32_t i = 0; i < sum.count; i++) {
    if (!type_mentions(types, sum.arguments[i], atom)) continue;
    if (divisor != 0 || type_at(types, sum.arguments[i])->count != 1 ||
        type_argument(types, sum.arguments[i], 0) != atom)
      return NO_TYPE;
    divisor = factor_of_term(types, sum.arguments[i]);
  }
  TypeId solution = divisor != 0 ? size_number(types, 0) : NO_TYPE;
  for (uint32_t i = 0; i < sum.count && solution != NO_TYPE; i++) {
    int64_t factor = factor_of_term(types, sum.arguments[i]);
    if (type_mentions(types, sum.arguments[i], atom)) continue;
    if (factor == INT64_MIN || factor % divisor != 0) return NO_TYPE;
    solution = size_add(types, solution, size_of_term(types, with_factor(types, sum.arguments[i], -factor / divisor)));
  }
  return solution;
}

TypeId type_finish_size(Types *types, uint32_t height, TypeKind kind, uint32_t value) {
  TypeId result = kind == TYPE_TERM ? size_of_term(types, type_leaf(types, TYPE_TERM, value)) : size_number(types, 0);
  for (uint32_t i = height; i < types->stack.count; i++)
    result = (kind == TYPE_TERM ? size_multiply : size_add)(types, result, as_size(types, types->stack.items[i]));
  types->stack.count = height;
  return result;
}
