// What the libFuzzer targets share. Beyond what the sanitizers see, each stops when the compiler breaks a promise.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "../unit/editor.h"

#define ROOT "main.affine"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

// Every choice comes from the bytes, and each input has a new compiler, so a saved input repeats its failure alone.
static inline Random choices_for(const uint8_t *bytes, size_t length) { return (Random){hash_bytes(bytes, length)}; }

static inline AffineCompiler *compiler_of(const void *bytes, size_t length) {
  AffineCompiler *compiler = affine_new();
  affine_set_file(compiler, ROOT, bytes, (uint32_t)length);
  return compiler;
}

static inline void require(AffineCompiler *compiler, bool holds, const char *promise) {
  if (holds) return;
  fprintf(stderr, "%sbroken promise: %s\n", affine_diagnostics(compiler, AFFINE_TEXT)->bytes, promise);
  abort();
}

static inline bool compile_soundly(AffineCompiler *compiler, AffineTarget target, uint32_t options) {
  bool has_succeeded = affine_compile(compiler, ROOT, target, options);
  affine_diagnostics(compiler, AFFINE_COLOURED_TEXT);
  const char *json = affine_diagnostics(compiler, AFFINE_JSON)->bytes;
  require(compiler, !strstr(json, "\"code\":\"E0999\""), "the compiler finds no fault in its own work");
  require(compiler, has_succeeded == !strstr(json, "\"code\":\"E"), "it fails exactly when it reports an error");
  return has_succeeded;
}
