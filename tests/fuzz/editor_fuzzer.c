// The language server's questions can be asked anywhere in any bytes. The bytes' hash picks the place and the question.
#include "fuzzer.h"

static const AffineBytes *ask(AffineCompiler *compiler, uint32_t choice, Position at) {
  static AffineQuestion *const QUESTIONS[] = {affine_hover,      affine_completions, affine_signature,
                                              affine_definition, affine_references,  affine_prepare_rename};
  enum { RENAME = COUNT_OF(QUESTIONS), FIXES, SYMBOLS, HINTS, QUESTION_COUNT };
  choice %= QUESTION_COUNT;
  if (choice == RENAME) return affine_rename(compiler, ROOT, ROOT, at.line, at.column, "renamed");
  if (choice == FIXES) return affine_fixes(compiler, ROOT, ROOT, 1, UINT32_MAX);
  if (choice == SYMBOLS) return affine_symbols(compiler, ROOT, ROOT);
  if (choice == HINTS) return affine_hints(compiler, ROOT, ROOT);
  return QUESTIONS[choice](compiler, ROOT, ROOT, at.line, at.column);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  uint32_t hash = (uint32_t)hash_bytes((const char *)bytes, (uint32_t)length);
  Position at = {1, 1};
  for (size_t i = 0; i < (hash >> 8) % (length + 1); i++)
    at = bytes[i] == '\n' ? (Position){at.line + 1, 1} : (Position){at.line, at.column + 1};
  AffineCompiler *compiler = compiler_of(bytes, length);
  affine_imports(compiler, ROOT);
  const AffineBytes *answer = ask(compiler, hash, at);
  require(compiler, answer->length > 0 && strchr("}]l", answer->bytes[answer->length - 1]), "an answer is whole");
  affine_free(compiler);
  return 0;
}
