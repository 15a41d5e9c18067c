// Where the name at a position is declared.
#include "ide/query.h"

// The library's files are part of the compiler, so no editor could open them.
const AffineBytes *affine_definition(AffineCompiler *compiler, const char *root, const char *file, uint32_t line,
                                     uint32_t column) {
  Query query = {.compiler = compiler, .root = root, .file = file, .position = {line, column}};
  const Mention *mention = examine(&query) ? mention_at_position(&query) : NULL;
  const Module *home = mention ? mention->meaning.home : NULL;
  if (mention && !(home && home->is_library)) {
    buffer_byte(&query.out, '{');
    close_with_span(&query.out, home && mention->meaning.kind == MEANS_MODULE
                                    ? empty_span_at(home->syntax, 0)
                                    : span_of_mention(declaring_mention(&query, mention)));
  }
  return finish_query(&query);
}
