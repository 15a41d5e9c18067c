// Compiling source text through the public header, for the tests of the later stages.
#pragma once

#include "base/base.h"
#include "driver/affinescript.h"
#include "test.h"

static inline const char *copy_of(Arena *arena, const AffineBytes *bytes) {
  Buffer copy = {.arena = arena};
  buffer_bytes(&copy, bytes->bytes, bytes->length);
  return buffer_terminated(&copy);
}

static inline bool compile_with(AffineCompiler *compiler, const char *source, AffineTarget target, uint32_t options) {
  affine_set_file(compiler, "main.affine", source, (uint32_t)strlen(source));
  return affine_compile(compiler, "main.affine", target, AFFINE_DEBUG | options);
}

static inline bool compile_source(AffineCompiler *compiler, const char *source, AffineTarget target) {
  return compile_with(compiler, source, target, 0);
}

// What `emit` prints for a program that must be correct.
static inline const char *listing_with(Arena *arena, const char *source, AffineTarget target, uint32_t options) {
  AffineCompiler *compiler = affine_new();
  if (!CHECK(compile_with(compiler, source, target, options))) puts(affine_diagnostics(compiler, AFFINE_TEXT)->bytes);
  const char *listing = copy_of(arena, affine_output(compiler));
  affine_free(compiler);
  return listing;
}

static inline const char *listing_of(Arena *arena, const char *source, AffineTarget target) {
  return listing_with(arena, source, target, 0);
}

static inline uint32_t occurrences(const char *text, const char *part) {
  uint32_t count = 0;
  for (const char *found = strstr(text, part); found; found = strstr(found + 1, part)) count++;
  return count;
}
