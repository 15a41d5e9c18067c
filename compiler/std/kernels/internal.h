// What the kernels share with each other.
#pragma once

#include "std/kernels/kernels.h"

#define OUT_OF_LINE __attribute__((noinline))

// For code that nearly every program carries and that is never hot.
#define COMPACT __attribute__((minsize, noinline))

enum { STANDARD_INPUT = 0, STANDARD_OUTPUT = 1, STANDARD_ERROR = 2 };
enum { PAGE_BYTES = 65536 };

#define ALWAYS_INLINE __attribute__((always_inline)) static inline
#define NO_CELL ((Cell *)CELL_IMMEDIATE_BIT) // NOLINT(performance-no-int-to-ptr): it is never followed.

typedef struct {
  uint32_t status;
  uintptr_t target;
  uint32_t reason;
  Cell *payload;
  int64_t fault, index, length;
  Site site;
  int64_t weight, remaining;
  Cell *frames, **end;
  int64_t transfer[TRANSFER_SCALARS];
} Control;

_Static_assert(offsetof(Control, weight) == CONTROL_WEIGHT && offsetof(Control, transfer) == CONTROL_TRANSFER,
               "see control.h");

// The compiler writes these three into each program.
extern Control control;
extern const CellLayout cell_layouts[];
extern const char file_names[];

static inline const CellLayout *layout_of(uint32_t header) { return &cell_layouts[layout_number_in(header)]; }
static inline bool is_immediate(const Cell *cell) { return (uintptr_t)cell & CELL_IMMEDIATE_BIT; }

// Adds `times` to the counts of the references in `count` records or elements that start at `first`.
void retain_references(const void *first, uint32_t count, const CellLayout *layout, uint32_t times);
// A unique copy of a shared sequence, with at least its length as capacity.
Sequence *sequence_unshare(OWN Sequence *sequence, uint32_t capacity);

static inline bool has_room(const Sequence *sequence, uint32_t extra) {
  return sequence->cell.count == 1 && sequence->capacity - sequence->length >= extra;
}

static inline Sequence *make_room(OWN Sequence *sequence, uint32_t extra) {
  return has_room(sequence, extra) ? sequence : sequence_reserve(sequence, extra);
}

static inline uint64_t load_word(const uint8_t *from) {
  uint64_t word;
  __builtin_memcpy(&word, from, sizeof word);
  return word;
}

static inline void store_word(uint8_t *to, uint64_t word) { __builtin_memcpy(to, &word, sizeof word); }

// The two ranges do not overlap.
void copy_bytes(void *to, const void *from, uint32_t size);
Sequence *string_append_bytes(OWN Sequence *string, const void *bytes, uint32_t length);

void write_bytes(uint32_t stream, const void *bytes, uint32_t length);
void report_string(const char *string);
void report_int(int64_t value);
_Noreturn void panic_message(const char *message, Site site);
_Noreturn void panic_slice(int64_t from, int64_t to, int64_t length, Site site);
_Noreturn void panic_count(int64_t count, Site site);
_Noreturn void panic_address(int64_t address, Site site);
_Noreturn void out_of_memory(void);
void catching_panic_message(const char *message, Site site);
void finalise(Cell *cell);

// For a kernel that is written once for both kinds of caller, and has a parameter `catches` to tell which it has.
#define FAIL(panic, ...) (catches ? catching_##panic(__VA_ARGS__) : panic(__VA_ARGS__), 0)

#define OVERFLOW_TEXT "integer overflow"
#define DIVISION_TEXT "division by zero"
#define INDEX_TEXT "index out of bounds: "
#define SLICE_TEXT "slice out of bounds: "
#define LENGTH_TEXT " of "
#define SHIFT_TEXT "shift count out of range: "
#define COUNT_TEXT "negative count: "
#define ENCODING_TEXT "invalid UTF-8"

static inline bool is_bad_slice(const Sequence *sequence, int64_t from, int64_t to) {
  return from < 0 || from > to || to > sequence->length;
}

enum { LONGEST_INT = 20 };

// Writes the digits and any sign so that they stop at `end`, and returns where they start.
char *format_int(char *end, int64_t value);

static inline uint64_t magnitude_of(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

typedef struct {
  uint64_t high, low;
} Wide;

static inline Wide multiply_wide(uint64_t a, uint64_t b) {
  uint64_t a_low = (uint32_t)a;
  uint64_t b_low = (uint32_t)b;
  uint64_t first = (a >> 32) * b_low + (a_low * b_low >> 32);
  uint64_t second = a_low * (b >> 32) + (uint32_t)first;
  return (Wide){(a >> 32) * (b >> 32) + (first >> 32) + (second >> 32), a * b};
}

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 + FRACTION_BITS };

// The number `significand` times two to the `exponent`.
typedef struct {
  uint64_t significand;
  int32_t exponent;
} Binary;

// The value is finite and has no sign.
static inline Binary split_float(double value) {
  uint64_t bits = load_word((const uint8_t *)&value);
  uint64_t fraction = bits & ((1ULL << FRACTION_BITS) - 1);
  int32_t biased = (int32_t)(bits >> FRACTION_BITS);
  if (biased == 0) return (Binary){fraction, 1 - EXPONENT_BIAS};
  return (Binary){fraction | 1ULL << FRACTION_BITS, biased - EXPONENT_BIAS};
}

// The number `digits` times ten to the `exponent`.
typedef struct {
  uint64_t digits;
  int32_t exponent;
} Decimal;

// The decimal with the fewest digits that reads back as `value`, which is finite and positive.
Decimal shortest_decimal(double value);
