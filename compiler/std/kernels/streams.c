// Standard input and output, and exit, through WASI.
#include <wasi/api.h>

#include "std/kernels/internal.h"

enum { INPUT_BUFFER_SIZE = 16 * 1024 };

// Writes the bytes as the first of `count` parts; a second part is one byte long. A broken stream traps: there may be
// nowhere to report it, and importing `proc_exit` for it would cost every program 40 bytes.
//
// This loop is nearly all there is to the smallest programs. Hence the static parts, which need no stack, and the
// `goto`s, which compile to fewer bytes than any loop statement.
ALWAYS_INLINE void write_fully(uint32_t stream, const uint8_t *bytes, int32_t length, __wasi_ciovec_t *parts,
                               int32_t count) {
  static __wasi_size_t written;
again:
  parts[0] = (__wasi_ciovec_t){bytes, length};
  __wasi_errno_t error = __wasi_fd_write(stream, parts, count, &written);
  if (error == __WASI_ERRNO_AGAIN) goto again;
  bytes += written;
  length -= (int32_t)written;
  if (error == __WASI_ERRNO_SUCCESS) {
    if (length != 1 - count) goto again;
    return;
  }
  __builtin_trap();
}

static __wasi_ciovec_t only_part;

COMPACT void write_bytes(uint32_t stream, const void *bytes, uint32_t length) {
  write_fully(stream, bytes, (int32_t)length, &only_part, 1);
}

COMPACT void write_output(const void *bytes, uint32_t length) {
  write_fully(STANDARD_OUTPUT, bytes, (int32_t)length, &only_part, 1);
}

void write_text(int64_t stream, const Sequence *text) { write_bytes((uint32_t)stream, text->elements, text->length); }

COMPACT void write_line(int64_t stream, const Sequence *text) {
  static struct {
    __wasi_ciovec_t parts[2];
    uint8_t end;
  } line = {.parts[1] = {&line.end, 1}, .end = '\n'};
  write_fully((uint32_t)stream, text->elements, (int32_t)text->length, line.parts, 2);
}

static uint8_t input[INPUT_BUFFER_SIZE];
static uint32_t input_start, input_end;

// Input that cannot be read, such as a closed stream, has ended.
static bool refill_input(void) {
  __wasi_iovec_t space = {input, sizeof input};
  __wasi_size_t count = 0;
  __wasi_errno_t error;
  do {
    error = __wasi_fd_read(STANDARD_INPUT, &space, 1, &count);
  } while (error == __WASI_ERRNO_AGAIN || error == __WASI_ERRNO_INTR);
  input_start = 0;
  input_end = error == __WASI_ERRNO_SUCCESS ? count : 0;
  return input_end > 0;
}

Sequence *read_input_line(void) {
  Sequence *line = sequence_new(cell_header(STRING_LAYOUT, 0), 0);
  bool has_ended = false;
  while (!has_ended && (input_start < input_end || refill_input())) {
    uint32_t end = input_start;
    while (!has_ended && end < input_end) has_ended = input[end++] == '\n';
    line = string_append_bytes(line, input + input_start, end - input_start);
    input_start = end;
  }
  return line;
}

void exit_program(int64_t status) { __wasi_proc_exit((__wasi_exitcode_t)status); }
