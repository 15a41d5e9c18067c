// The library's `extern` functions that the evaluator knows. Those whose last bit depends on a kernel, such as `sin`,
// are not among them.
#include <math.h>

#include "check/evaluator.h"

static Datum remove_last(Evaluator *e, Datum *array) {
  Datum last = part_at(e, *array, (int64_t)part_count(*array) - 1);
  if (own_parts(e, array, 0)) array->parts->count--;
  return last;
}

// The second argument of `replace` is a place too, though not the caller's.
static Datum exchange(Datum *first, Datum *second) {
  Datum old = shared(*first);
  *first = shared(*second);
  return *second = old;
}

static Datum absolute(Evaluator *e, TypeId type, Datum number) {
  if (type == FLOAT_TYPE) return scalar(number.bits & INT64_MAX);
  return number.bits < 0 ? apply_arithmetic(e, TOKEN_MINUS, INT_TYPE, scalar(0), number) : number;
}

static Datum float_to_int(Evaluator *e, double value) {
  if (value >= -0x1p63 && value < 0x1p63) return scalar((int64_t)value);
  return stop_at_panic(e, "the Float does not fit in an Int");
}

static int64_t search(Evaluator *e, Datum text, Datum part, int64_t start) {
  for (; start + part_count(part) <= part_count(text); start++) {
    uint32_t same = 0;
    while (same < part_count(part) && part_at(e, text, start + same).bits == part_at(e, part, same).bits) same++;
    if (!spend_steps(e, same + 1) || same == part_count(part)) return start;
  }
  return -1;
}

static Datum swap_case(Evaluator *e, Datum text, uint64_t first_letter) {
  enum { LETTERS = 26, CASE_BIT = 'a' ^ 'A' };
  Datum swapped = {0};
  for (uint32_t i = 0; i < part_count(text); i++) {
    int64_t byte = part_at(e, text, i).bits;
    append_part(e, &swapped, scalar((uint64_t)byte - first_letter < LETTERS ? byte ^ CASE_BIT : byte));
  }
  return swapped;
}

// Two types that the program represents alike may differ here, where a wrapper is a value of its own.
static Datum reinterpret(Evaluator *e, const TypeId *generics, Datum value) {
  if (generics && generics[0] == generics[1]) return value;
  return stop(e, STOPPED_WITH_REASON, "only the running program can transmute anything but a scalar");
}

// By their names in the library.
// clang-format off
#define INTRINSICS(X) \
  X(len) X(push) X(push_within_room) X(with_room) X(remove_last) X(replace) X(swap) X(panic_text) X(abs) \
  X(wrapping_add) X(wrapping_sub) X(wrapping_mul) X(float) X(from_int) X(float_to_int) X(float_bits) \
  X(float_from_bits) X(reinterpret) X(forget) X(sqrt) X(round_down) X(round_up) X(char_to_int) X(unchecked_char) \
  X(unchecked_byte) X(string_search) X(string_append_byte) X(string_append_slice) X(string_swap_case) X(show) \
  X(append_shown) X(difference) X(same_key) X(order) X(total_order) X(mix_into) X(may_be_suspended)
#define ENUMERATOR(name) INTRINSIC_##name,
#define NAME(name) #name,
typedef enum { NO_INTRINSIC, INTRINSICS(ENUMERATOR) } Intrinsic;
static const char *const NAMES[] = {INTRINSICS(NAME)};
// clang-format on

uint32_t intrinsic_named(const char *name) {
  for (uint32_t i = 0; i < COUNT_OF(NAMES); i++) {
    if (strcmp(name, NAMES[i]) == 0) return i + 1;
  }
  return NO_INTRINSIC;
}

// An argument that is not lent is the intrinsic's own, and it may build its result there.
static Datum apply(Evaluator *e, Intrinsic intrinsic, const TypeId *generics, Datum *const *arguments) {
  TypeId type = generics ? generics[0] : NO_TYPE;
  Datum *first = arguments[0];
  Datum *second = arguments[1];
  uint64_t left = (uint64_t)first->bits;
  uint64_t right = (uint64_t)second->bits;
  switch (intrinsic) {
  case INTRINSIC_len: return scalar(part_count(*first));
  case INTRINSIC_push: append_part(e, first, *second); break;
  case INTRINSIC_push_within_room: append_part(e, first, *arguments[2]); break;
  case INTRINSIC_remove_last: return remove_last(e, first);
  case INTRINSIC_replace: return exchange(first, second);
  case INTRINSIC_swap: exchange(first, second); break;
  case INTRINSIC_panic_text: return stop_at_panic(e, text_of_string(e, *first).bytes);
  case INTRINSIC_abs: return absolute(e, type, *first);
  case INTRINSIC_wrapping_add: return scalar((int64_t)(left + right));
  case INTRINSIC_wrapping_sub: return scalar((int64_t)(left - right));
  case INTRINSIC_wrapping_mul: return scalar((int64_t)(left * right));
  case INTRINSIC_float: return float_datum((double)first->bits);
  case INTRINSIC_from_int: return type == FLOAT_TYPE ? float_datum((double)first->bits) : *first;
  case INTRINSIC_float_to_int: return float_to_int(e, as_float(*first));
  case INTRINSIC_float_bits:
  case INTRINSIC_float_from_bits:
  case INTRINSIC_char_to_int:
  case INTRINSIC_unchecked_char: return *first;
  case INTRINSIC_reinterpret: return reinterpret(e, generics, *first);
  case INTRINSIC_sqrt: return float_datum(sqrt(as_float(*first)));
  case INTRINSIC_round_down: return float_datum(floor(as_float(*first)));
  case INTRINSIC_round_up: return float_datum(ceil(as_float(*first)));
  case INTRINSIC_unchecked_byte: return part_at(e, *first, second->bits);
  case INTRINSIC_string_search: return scalar(search(e, *first, *second, arguments[2]->bits));
  case INTRINSIC_string_append_byte: append_part(e, first, scalar((uint8_t)right)); return *first;
  case INTRINSIC_string_append_slice:
    append_range(e, first, *second, arguments[2]->bits, arguments[3]->bits);
    return *first;
  case INTRINSIC_string_swap_case: return swap_case(e, *first, right);
  case INTRINSIC_show: return text_of_datum(e, type, *first);
  case INTRINSIC_append_shown: show_datum(e, first, type, *second, true); return *first;
  case INTRINSIC_difference: return scalar(compare_data(e, BY_EQUALITY, type, *first, *second));
  case INTRINSIC_same_key: return scalar(compare_data(e, WITH_NAN_LAST, type, *first, *second) == 0);
  case INTRINSIC_order: return scalar(compare_data(e, BY_ORDER, type, *first, *second));
  case INTRINSIC_total_order: return scalar(compare_data(e, BY_ORDER | WITH_NAN_LAST, type, *first, *second));
  case INTRINSIC_mix_into: return mix_datum(e, type, *first, *second);
  case INTRINSIC_may_be_suspended:
  case INTRINSIC_with_room:
  case INTRINSIC_forget:
  case NO_INTRINSIC: break;
  }
  return (Datum){0};
}

// The arguments are copied, since the stack moves if the intrinsic calls an impl.
Datum call_intrinsic(Evaluator *e, const Target *target, uint32_t base) {
  enum { MOST_ARGUMENTS = 4 };
  Slot slots[MOST_ARGUMENTS] = {0};
  Datum *arguments[MOST_ARGUMENTS];
  for (uint32_t i = 0; i < MOST_ARGUMENTS; i++) {
    if (base + 1 + i < e->stack.count) slots[i] = e->stack.items[base + 1 + i];
    arguments[i] = slot_place(&slots[i]);
  }
  return apply(e, target->intrinsic, target->instance.generics, arguments);
}
