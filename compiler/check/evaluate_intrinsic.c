// The library's `extern` functions that the evaluator knows. Those whose last bit depends on a kernel, such as `sin`,
// are not among them.
#include <math.h>

#include "check/evaluator.h"

static Datum argument(IntrinsicCall call, uint32_t index) { return *slot_place(&call.arguments[index]); }
static uint64_t word(IntrinsicCall call, uint32_t index) { return (uint64_t)argument(call, index).bits; }
static double real(IntrinsicCall call) { return as_float(argument(call, 0)); }

static Datum compare(Evaluator *e, IntrinsicCall call, CompareBy by) {
  return scalar(compare_data(e, by, call.generic, argument(call, 0), argument(call, 1)));
}

static Datum evaluate_push(Evaluator *e, IntrinsicCall call, uint32_t item) {
  append_part(e, slot_place(&call.arguments[0]), argument(call, item));
  return (Datum){0};
}

static Datum evaluate_remove_last(Evaluator *e, IntrinsicCall call) {
  Datum *array = slot_place(&call.arguments[0]);
  Datum last = part_at(e, *array, (int64_t)part_count(*array) - 1);
  if (own_parts(e, array, 0)) array->parts->count--;
  return last;
}

// The second argument of `replace` is a place too, though not the caller's.
static Datum exchange(IntrinsicCall call) {
  Datum first = shared(argument(call, 0));
  *slot_place(&call.arguments[0]) = shared(argument(call, 1));
  return *slot_place(&call.arguments[1]) = first;
}

static Datum evaluate_abs(Evaluator *e, IntrinsicCall call) {
  Datum number = argument(call, 0);
  if (call.generic == FLOAT_TYPE) return scalar(number.bits & INT64_MAX);
  return number.bits < 0 ? apply_arithmetic(e, TOKEN_MINUS, INT_TYPE, scalar(0), number) : number;
}

static Datum evaluate_float_to_int(Evaluator *e, double value) {
  if (value >= -0x1p63 && value < 0x1p63) return scalar((int64_t)value);
  return stop_at_panic(e, "the Float does not fit in an Int");
}

static Datum with_shown(Evaluator *e, Datum text, TypeId type, Datum value, bool is_inside) {
  show_datum(e, &text, type, value, is_inside);
  return text;
}

static Datum evaluate_search(Evaluator *e, IntrinsicCall call) {
  Datum text = argument(call, 0);
  Datum part = argument(call, 1);
  for (int64_t start = argument(call, 2).bits; start + part_count(part) <= part_count(text); start++) {
    uint32_t same = 0;
    while (same < part_count(part) && part_at(e, text, start + same).bits == part_at(e, part, same).bits) same++;
    if (!spend_steps(e, same + 1) || same == part_count(part)) return scalar(start);
  }
  return scalar(-1);
}

static Datum evaluate_append_byte(Evaluator *e, IntrinsicCall call) {
  Datum text = argument(call, 0);
  append_part(e, &text, scalar((uint8_t)word(call, 1)));
  return text;
}

static Datum evaluate_append_slice(Evaluator *e, IntrinsicCall call) {
  Datum text = argument(call, 0);
  append_range(e, &text, argument(call, 1), argument(call, 2).bits, argument(call, 3).bits);
  return text;
}

static Datum evaluate_swap_case(Evaluator *e, IntrinsicCall call) {
  enum { LETTERS = 26, CASE_BIT = 'a' ^ 'A' };
  Datum text = {0};
  for (uint32_t i = 0; i < part_count(argument(call, 0)); i++) {
    int64_t byte = part_at(e, argument(call, 0), i).bits;
    append_part(e, &text, scalar((uint64_t)byte - word(call, 1) < LETTERS ? byte ^ CASE_BIT : byte));
  }
  return text;
}

// Two types that the program represents alike may differ here, where a wrapper is a value of its own.
static Datum evaluate_reinterpret(Evaluator *e, IntrinsicCall call) {
  if (call.generic == call.generics[1]) return argument(call, 0);
  return stop(e, STOPPED_WITH_REASON, "only the running program can transmute anything but a scalar");
}

// X(the name in the library, its value)
// clang-format off
#define INTRINSICS(X) \
  X(len, scalar(part_count(argument(call, 0)))) \
  X(push, evaluate_push(e, call, 1)) \
  X(push_within_room, evaluate_push(e, call, 2)) \
  X(with_room, ((void)call, (Datum){0})) \
  X(remove_last, evaluate_remove_last(e, call)) \
  X(replace, exchange(call)) \
  X(swap, (exchange(call), (Datum){0})) \
  X(panic_text, stop_at_panic(e, text_of_string(e, argument(call, 0)).bytes)) \
  X(abs, evaluate_abs(e, call)) \
  X(wrapping_add, scalar((int64_t)(word(call, 0) + word(call, 1)))) \
  X(wrapping_sub, scalar((int64_t)(word(call, 0) - word(call, 1)))) \
  X(wrapping_mul, scalar((int64_t)(word(call, 0) * word(call, 1)))) \
  X(float, float_datum((double)argument(call, 0).bits)) \
  X(from_int, call.generic == FLOAT_TYPE ? float_datum((double)argument(call, 0).bits) : argument(call, 0)) \
  X(float_to_int, evaluate_float_to_int(e, real(call))) \
  X(float_bits, argument(call, 0)) \
  X(float_from_bits, argument(call, 0)) \
  X(reinterpret, evaluate_reinterpret(e, call)) \
  X(forget, ((void)call, (Datum){0})) \
  X(sqrt, float_datum(sqrt(real(call)))) \
  X(round_down, float_datum(floor(real(call)))) \
  X(round_up, float_datum(ceil(real(call)))) \
  X(char_to_int, argument(call, 0)) \
  X(unchecked_char, argument(call, 0)) \
  X(unchecked_byte, part_at(e, argument(call, 0), argument(call, 1).bits)) \
  X(string_search, evaluate_search(e, call)) \
  X(string_append_byte, evaluate_append_byte(e, call)) \
  X(string_append_slice, evaluate_append_slice(e, call)) \
  X(string_swap_case, evaluate_swap_case(e, call)) \
  X(show, with_shown(e, (Datum){0}, call.generic, argument(call, 0), false)) \
  X(append_shown, with_shown(e, argument(call, 0), call.generic, argument(call, 1), true)) \
  X(difference, compare(e, call, BY_EQUALITY)) \
  X(same_key, scalar(compare(e, call, WITH_NAN_LAST).bits == 0)) \
  X(order, compare(e, call, BY_ORDER)) \
  X(total_order, compare(e, call, BY_ORDER | WITH_NAN_LAST)) \
  X(mix_into, mix_datum(e, call.generic, argument(call, 0), argument(call, 1)))

#define DEFINE(name, value) static Datum intrinsic_##name(Evaluator *e, IntrinsicCall call) { (void)e; return value; }
INTRINSICS(DEFINE)
// clang-format on

Intrinsic *intrinsic_named(const char *name) {
#define FIND(known, value) \
  if (strcmp(name, #known) == 0) return intrinsic_##known;
  INTRINSICS(FIND)
  return NULL;
}
