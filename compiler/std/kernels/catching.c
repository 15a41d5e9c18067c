// What code that a `try` can reach calls in place of each kernel that may panic. It starts unwinding, and returns.
#define DECODER catching_string_decode
#define REFUSE(panic, ...) return catching_##panic(__VA_ARGS__), 0
#include "std/kernels/utf8.h"

static Sequence *with_text(Sequence *message, const char *text) {
  return string_append_bytes(message, text, __builtin_strlen(text));
}
static Sequence *new_message(const char *text) {
  return with_text(sequence_new(cell_header(STRING_LAYOUT, 0), 0), text);
}

static void raise_fault(FaultKind kind, OWN Sequence *message, Site site) {
  control.status = UNWINDING;
  control.target = TARGET_CATCH;
  control.payload = &message->cell;
  control.fault = kind;
  control.site = site;
}

void report_fault(void) { panic_text((Sequence *)control.payload, control.site); }

void catching_panic_message(const char *message, Site site) { raise_fault(FAULT_OTHER, new_message(message), site); }
void catching_panic_overflow(Site site) { raise_fault(FAULT_OVERFLOW, new_message(OVERFLOW_TEXT), site); }
void catching_panic_division(Site site) { raise_fault(FAULT_DIVISION, new_message(DIVISION_TEXT), site); }

static void raise_with_number(const char *text, int64_t number, Site site) {
  raise_fault(FAULT_OTHER, string_append_int(new_message(text), number), site);
}

void catching_panic_shift(int64_t count, Site site) { raise_with_number(SHIFT_TEXT, count, site); }

static Sequence *with_position(Sequence *message, int64_t position, int64_t length) {
  return string_append_int(with_text(string_append_int(message, position), LENGTH_TEXT), length);
}

void catching_panic_index(int64_t index, int64_t length, Site site) {
  raise_fault(FAULT_INDEX, with_position(new_message(INDEX_TEXT), index, length), site);
  control.index = index;
  control.length = length;
}

void catching_panic_text(Sequence *text, Site site) {
  text->cell.count++;
  raise_fault(FAULT_OTHER, text, site);
}

// As a fault, it is the end that lies outside.
Sequence *catching_sequence_slice(const Sequence *sequence, int64_t from, int64_t to, Site site) {
  if (!is_bad_slice(sequence, from, to)) return sequence_slice(sequence, from, to, site);
  raise_fault(FAULT_INDEX,
              with_position(with_text(string_append_int(new_message(SLICE_TEXT), from), ":"), to, sequence->length),
              site);
  control.index = to > sequence->length || (to < 0 && from >= 0) ? to : from;
  control.length = sequence->length;
  return sequence_new(sequence->cell.header, 0);
}

Sequence *catching_sequence_repeat(const Sequence *one, int64_t count, Site site) {
  if (count < 0) raise_with_number(COUNT_TEXT, count, site);
  return sequence_repeat(one, count < 0 ? 0 : count, site);
}

Sequence *catching_string_append_fixed(Sequence *string, double value, int64_t digits, Site site) {
  if (digits >= 0) return string_append_fixed(string, value, digits, site);
  raise_with_number(COUNT_TEXT, digits, site);
  return string;
}

Sequence *catching_read_argument(int64_t index, Site site) {
  if ((uint64_t)index < (uint64_t)count_arguments()) return read_argument(index, site);
  catching_panic_index(index, count_arguments(), site);
  return new_message("");
}
