// Whatever parses can be formatted and listed, and formatting it again changes nothing.
#include "fuzzer.h"

static void format_again(const AffineBytes *once) {
  AffineCompiler *compiler = compiler_of(once->bytes, once->length);
  require(compiler, compile_soundly(compiler, AFFINE_FORMATTED, 0), "formatted text can be formatted");
  const AffineBytes *twice = affine_output(compiler);
  require(compiler, text_equal((Text){once->bytes, once->length}, (Text){twice->bytes, twice->length}),
          "formatting twice changes nothing");
  affine_free(compiler);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static const AffineTarget LISTINGS[] = {AFFINE_HTML, AFFINE_LATEX, AFFINE_TERMINAL};
  AffineCompiler *compiler = compiler_of(bytes, length);
  if (compile_soundly(compiler, AFFINE_FORMATTED, 0)) {
    format_again(affine_output(compiler));
    compile_soundly(compiler, LISTINGS[length % COUNT_OF(LISTINGS)], 0);
  }
  affine_free(compiler);
  return 0;
}
