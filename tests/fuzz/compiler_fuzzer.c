// Any bytes can be checked, and a correct program is built with the IR verified after each pass.
#include "fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static const uint32_t OPTIONS[] = {0, AFFINE_SOURCE_MAP, AFFINE_TESTS, AFFINE_TRACE, AFFINE_UNOPTIMISED};
  AffineCompiler *compiler = compiler_of(bytes, length);
  compile_soundly(compiler, AFFINE_WASM, AFFINE_DEBUG | OPTIONS[length % COUNT_OF(OPTIONS)]);
  affine_free(compiler);
  return 0;
}
