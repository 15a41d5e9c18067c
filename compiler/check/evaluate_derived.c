// Structural comparing and hashing in the evaluator: the twins of ir/derive_compare.c and ir/derive_hash.c.
#include <math.h>

#include "check/evaluator.h"

enum { UNORDERED = 2 };

static Datum call_helper(Evaluator *e, const char *name, TypeId generic, Datum first, Datum second) {
  return call_with(e, library_definition(e->program, "traits", NAMESPACE_VALUE, name), generic,
                   (Datum[]){first, second});
}

bool gives_its_own(Evaluator *e, TypeId type, Need need) {
  const Definition *definition = type_definition(e->program, type);
  return definition && (definition->own_needs & need) &&
         find_method(e->program, (Instance){only_method_of(e, trait_of_need(need)), &type}).definition;
}

static int64_t order_of(int64_t left, int64_t right) { return (left > right) - (left < right); }

static int64_t compare_floats(CompareBy by, double left, double right) {
  if (!isnan(left) && !isnan(right)) return (left > right) - (left < right);
  return by & WITH_NAN_LAST ? order_of(isnan(left) != 0, isnan(right) != 0) : UNORDERED;
}

static int64_t compare_sequences(Evaluator *e, CompareBy by, TypeId element, Datum left, Datum right) {
  int64_t order = by & BY_ORDER ? 0 : order_of(part_count(left), part_count(right));
  for (uint32_t i = 0; order == 0 && i < part_count(left) && i < part_count(right) && spend_steps(e, 1); i++)
    order = compare_data(e, by, element, part_at(e, left, i), part_at(e, right, i));
  return order != 0 ? order : order_of(part_count(left), part_count(right));
}

static int64_t compare_fields(Evaluator *e, CompareBy by, TypeId type, Datum left, Datum right) {
  uint32_t tag = (uint32_t)left.bits;
  int64_t order = order_of(left.bits, right.bits);
  for (uint32_t i = 0; order == 0 && i < field_count(e->program, type, tag) && is_running(e); i++) {
    TypeId field = type_erase(e->types, field_at(e->program, type, tag, i).type);
    order = compare_data(e, by, field, part_at(e, left, i), part_at(e, right, i));
  }
  return order;
}

static int64_t compare_wholes(Evaluator *e, CompareBy by, TypeId type, Datum left, Datum right) {
  TypeKind kind = type_kind(e->types, type);
  if (gives_its_own(e, type, by & BY_ORDER ? NEED_ORD : NEED_EQ))
    return call_helper(e, by & BY_ORDER ? "own_order" : "own_difference", type, left, right).bits;
  if (kind == TYPE_STRING) return compare_sequences(e, by, INT_TYPE, left, right);
  if (kind == TYPE_ARRAY) return compare_sequences(e, by, type_argument(e->types, type, 0), left, right);
  return has_fields_to_visit(e, type) ? compare_fields(e, by, type, left, right) : 0;
}

int64_t compare_data(Evaluator *e, CompareBy by, TypeId type, Datum left, Datum right) {
  if (type == FLOAT_TYPE) return compare_floats(by, as_float(left), as_float(right));
  if (type < STRING_TYPE) return order_of(left.bits, right.bits);
  if (!descend(e)) return 0;
  int64_t order = compare_wholes(e, by, type, left, right);
  ascend(e);
  return order;
}

bool has_fields_to_visit(Evaluator *e, TypeId type) {
  TypeKind kind = type_kind(e->types, type);
  bool is_record = kind == TYPE_RECORD || kind == TYPE_OPEN_RECORD;
  if (!is_record && kind != TYPE_TUPLE && kind != TYPE_NAMED && kind != TYPE_REFERENCE) stop_at_error(e);
  return is_running(e);
}

static Datum mix_fields(Evaluator *e, TypeId type, Datum state, Datum value) {
  uint32_t tag = (uint32_t)value.bits;
  if (!has_fields_to_visit(e, type) || !descend(e)) return state;
  if (constructor_count(e->program, type) > 1) state = mix_datum(e, INT_TYPE, state, scalar(tag + 1));
  for (uint32_t i = 0; i < field_count(e->program, type, tag); i++)
    state = mix_datum(e, type_erase(e->types, field_at(e->program, type, tag, i).type), state, part_at(e, value, i));
  ascend(e);
  return state;
}

Datum mix_datum(Evaluator *e, TypeId type, Datum state, Datum value) {
  if (gives_its_own(e, type, NEED_HASH)) return call_helper(e, "mix_own", type, state, value);
  if (gives_its_own(e, type, NEED_EQ)) return state;
  if (type_kind(e->types, type) == TYPE_ARRAY)
    return call_helper(e, "mix_array", type_argument(e->types, type, 0), state, value);
  if (type >= UNIT_TYPE) return mix_fields(e, type, state, value);
  const char *helper = type == FLOAT_TYPE ? "mix_float" : type == STRING_TYPE ? "mix_string" : "mix";
  return call_helper(e, helper, NO_TYPE, state, value);
}
