// The program's arguments and the clocks, through WASI.
#include <stdlib.h>
#include <string.h>
#include <wasi/api.h>

#include "std/kernels/internal.h"

// They are fetched once, and kept until the program ends.
static uint8_t **arguments;
static __wasi_size_t argument_count;

int64_t count_arguments(void) {
  if (arguments) return argument_count;
  __wasi_size_t text_size = 0;
  if (__wasi_args_sizes_get(&argument_count, &text_size) != __WASI_ERRNO_SUCCESS) __builtin_trap();
  arguments = malloc(argument_count * sizeof *arguments + text_size);
  if (!arguments) out_of_memory();
  if (__wasi_args_get(arguments, (uint8_t *)(arguments + argument_count)) != __WASI_ERRNO_SUCCESS) __builtin_trap();
  return argument_count;
}

Sequence *read_argument(int64_t index, Site site) {
  int64_t count = count_arguments();
  if (index < 0 || index >= count) panic_index(index, count, site);
  uint32_t length = strlen((const char *)arguments[index]);
  return string_append_bytes(sequence_new(cell_header(STRING_LAYOUT, 0), length), arguments[index], length);
}

ALWAYS_INLINE int64_t ask_clock(int32_t is_monotonic, Site site, bool catches) {
  __wasi_timestamp_t nanoseconds = 0;
  __wasi_clockid_t clock = is_monotonic ? __WASI_CLOCKID_MONOTONIC : __WASI_CLOCKID_REALTIME;
  if (__wasi_clock_time_get(clock, 1, &nanoseconds) != __WASI_ERRNO_SUCCESS)
    return FAIL(panic_message, "there is no clock", site);
  return (int64_t)nanoseconds;
}

int64_t read_clock(int32_t is_monotonic, Site site) { return ask_clock(is_monotonic, site, false); }
int64_t catching_read_clock(int32_t is_monotonic, Site site) { return ask_clock(is_monotonic, site, true); }
