// What the tests and the fuzzer of the editors' questions share.
#pragma once

#include "compile.h"

// An answer is an object, a list or `null`, and may end its line.
static inline bool is_whole(const AffineBytes *answer) {
  uint32_t length = answer->length - (answer->length > 0 && answer->bytes[answer->length - 1] == '\n');
  return length > 0 && strchr("}]l", answer->bytes[length - 1]);
}

static inline Position position_in(Text text, uint32_t offset) {
  Position position = {1, 1};
  for (uint32_t at = 0; at < offset; at++) {
    position.line += text.bytes[at] == '\n';
    position.column = text.bytes[at] == '\n' ? 1 : position.column + !is_utf8_continuation(text.bytes[at]);
  }
  return position;
}

// It has no bytes if the file cannot be read.
static inline Text read_text(Arena *arena, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) return (Text){0};
  Buffer text = {.arena = arena};
  for (int byte; (byte = fgetc(file)) != EOF;) buffer_byte(&text, (uint8_t)byte);
  fclose(file);
  return (Text){buffer_terminated(&text), text.count};
}
