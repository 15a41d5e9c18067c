// A file's text, and places in it.
#pragma once

#include "base/text.h"

// Both count from 1, and a column counts Unicode scalar values.
typedef struct {
  uint32_t line, column;
} Position;

typedef struct {
  Arena *arena;
  const char *name;
  Text text;         // without a byte-order mark, and followed by a zero byte
  uint32_t capacity; // of the memory that holds the text
  Indices line_starts;
  // The last position asked for. The next is usually close by, even on a very long line.
  uint32_t last_offset;
  Position last_position;
} Source;

typedef struct {
  Source *source;
  uint32_t start, end;
} Span;

Source *source_new(Arena *arena, const char *name, Text text);
Position source_position(Source *source, uint32_t offset);
// Without its line end.
Text source_line(Source *source, uint32_t line);
