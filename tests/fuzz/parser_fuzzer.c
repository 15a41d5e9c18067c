// Any bytes can be lexed and parsed, and the tokens and the tree printed.
#include "fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  AffineCompiler *compiler = compiler_of(bytes, length);
  compile_soundly(compiler, AFFINE_TOKENS, AFFINE_SOURCE_MAP);
  compile_soundly(compiler, AFFINE_AST, AFFINE_SOURCE_MAP);
  affine_source_map(compiler);
  affine_free(compiler);
  return 0;
}
