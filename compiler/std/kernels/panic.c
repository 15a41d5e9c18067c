// Ending the program with a message. Nothing here allocates, since memory may be what ran out.
#include "std/kernels/internal.h"

enum { SITE_FIELD_MASK = (1 << SITE_LINE_SHIFT) - 1 };

// The attribute stops the optimiser from calling the C library's `strlen`, which is several times the size.
__attribute__((no_builtin("strlen"))) static const char *end_of(const char *string) {
  while (*string) string++;
  return string;
}

COMPACT void report_string(const char *string) { write_bytes(STANDARD_ERROR, string, end_of(string) - string); }

COMPACT void report_int(int64_t value) {
  static char text[LONGEST_INT + 1];
  report_string(format_int(text + LONGEST_INT, value));
}

COMPACT static void report_int_then(int64_t value, const char *string) {
  report_int(value);
  report_string(string);
}

COMPACT static void start_panic(const char *message, Site site) {
  const char *file = file_names;
  for (uint32_t i = (uint64_t)site >> SITE_FILE_SHIFT; i > 0; i--) file = end_of(file) + 1;
  report_string("panic at ");
  report_string(file);
  report_string(":");
  report_int_then(site >> SITE_LINE_SHIFT & SITE_FIELD_MASK, ":");
  report_int_then(site & SITE_FIELD_MASK, ": ");
  report_string(message);
}

COMPACT static _Noreturn void finish_panic(void) {
  report_string("\n");
  exit_program(PANIC_STATUS);
}

COMPACT void panic_message(const char *message, Site site) {
  start_panic(message, site);
  finish_panic();
}

void panic_overflow(Site site) { panic_message(OVERFLOW_TEXT, site); }
void panic_division(Site site) { panic_message(DIVISION_TEXT, site); }

void panic_index(int64_t index, int64_t length, Site site) {
  start_panic(INDEX_TEXT, site);
  report_int_then(index, LENGTH_TEXT);
  report_int(length);
  finish_panic();
}

void panic_slice(int64_t from, int64_t to, int64_t length, Site site) {
  start_panic(SLICE_TEXT, site);
  report_int_then(from, ":");
  report_int_then(to, LENGTH_TEXT);
  report_int(length);
  finish_panic();
}

void panic_shift(int64_t count, Site site) {
  start_panic(SHIFT_TEXT, site);
  report_int(count);
  finish_panic();
}

void panic_count(int64_t count, Site site) {
  start_panic(COUNT_TEXT, site);
  report_int(count);
  finish_panic();
}

void panic_address(int64_t address, Site site) {
  start_panic("address outside the program's memory: ", site);
  report_int(address);
  finish_panic();
}

void panic_text(const Sequence *text, Site site) {
  start_panic("", site);
  write_text(STANDARD_ERROR, text);
  finish_panic();
}

void out_of_memory(void) {
  report_string("out of memory");
  finish_panic();
}
