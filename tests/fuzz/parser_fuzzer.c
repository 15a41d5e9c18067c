// Any bytes can be lexed and parsed, and the tokens and the tree printed.
#include "fuzzer.h"

// The tokens and the source map cost more to print than the text does to parse, so only some inputs have them.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  enum { RARITY = 8 };
  Random choices = choices_for(bytes, length);
  AffineTarget target = random_below(&choices, RARITY) == 0 ? AFFINE_TOKENS : AFFINE_AST;
  AffineCompiler *compiler = compiler_of(bytes, length);
  compile_soundly(compiler, target, random_below(&choices, RARITY) == 0 ? AFFINE_SOURCE_MAP : 0);
  affine_source_map(compiler);
  affine_free(compiler);
  return 0;
}
