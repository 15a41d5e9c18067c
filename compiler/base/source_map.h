// Which part of the source each part of a listing or a module comes from.
#pragma once

#include "base/map.h"
#include "base/source.h"

typedef struct {
  Span span;
  const char *function; // the one that the span is in; NULL in a listing of syntax or types
  uint32_t caller;      // the origin of the call that this was inlined at, or 0
} Origin;

// The output from this offset to the next mark's has this origin.
typedef struct {
  uint32_t offset, origin;
} Mark;

typedef Vector(Mark) Marks;

// Origins count from 1, and 0 is nowhere. Start one as `SourceMap map = {.arena = arena}`.
typedef struct {
  Arena *arena;
  Vector(Origin) origins;
  Map inlined; // by an origin and a call's
  Marks marks;
} SourceMap;

uint32_t add_origin(SourceMap *map, Origin origin);
// The origin of a callee's instruction, once it is inlined at a call.
uint32_t inlined_origin(SourceMap *map, uint32_t origin, uint32_t call);

// These two mark what is written next. They do nothing without a map, which is how most programs are compiled.
void mark_origin(SourceMap *map, const Buffer *out, uint32_t origin);
void mark_span(SourceMap *map, const Buffer *out, Span span);

// For a listing, whose readers count lines: turns each offset into the index of its line.
void count_marks_in_lines(SourceMap *map, Text listing);
void render_source_map(Buffer *out, const SourceMap *map);
