// Any bytes can be checked, and a correct program is built with the IR verified after each pass, and then edited.
#include "fuzzer.h"

// Takes out a word, or a line, so that the rest may still parse.
static void check_after_edit(AffineCompiler *compiler, const uint8_t *bytes, size_t length) {
  Arena arena = {0};
  Random choices = choices_for(bytes, length);
  uint8_t separator = random_below(&choices, 2) ? ' ' : '\n';
  uint32_t start = random_below(&choices, (uint32_t)length + 1);
  uint32_t end = start;
  while (start > 0 && bytes[start - 1] != separator) start--;
  while (end < length && bytes[end] != separator) end++;
  Buffer edited = {.arena = &arena};
  buffer_bytes(&edited, bytes, start);
  buffer_bytes(&edited, bytes + end, (uint32_t)length - end);
  affine_set_file(compiler, ROOT, buffer_terminated(&edited), edited.count);
  compile_soundly(compiler, AFFINE_DIAGNOSTICS, 0);
  AffineCompiler *fresh = compiler_of(edited.items, edited.count);
  compile_soundly(fresh, AFFINE_DIAGNOSTICS, 0);
  const char *expected = affine_diagnostics(fresh, AFFINE_JSON)->bytes;
  require(compiler, strcmp(affine_diagnostics(compiler, AFFINE_JSON)->bytes, expected) == 0,
          "it says after an edit what a fresh compiler says");
  affine_free(fresh);
  arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static const uint32_t OPTIONS[] = {0, AFFINE_SOURCE_MAP, AFFINE_TESTS, AFFINE_TRACE, AFFINE_UNOPTIMISED};
  AffineCompiler *compiler = compiler_of(bytes, length);
  if (compile_soundly(compiler, AFFINE_WASM, AFFINE_DEBUG | OPTIONS[length % COUNT_OF(OPTIONS)]))
    check_after_edit(compiler, bytes, length);
  affine_free(compiler);
  return 0;
}
