// Every mention, in one program, of what the name at a position stands for.
#include "ide/query.h"

static void append_references(Query *query, const Mention *asked) {
  Buffer *out = &query->out;
  const Mention *declaring = declaring_mention(query, asked);
  buffer_string(out, "{\"references\":[");
  vector_for (mention, &query->mentions) {
    if ((*mention)->meaning.identity != asked->meaning.identity) continue;
    open_element(out);
    buffer_format(out, "\"isDeclaration\":%s,", *mention == declaring ? "true" : "false");
    close_with_span(out, span_of_mention(*mention));
  }
  buffer_string(out, "],");
  close_with_span(out, origin_of(query, asked));
}

const AffineBytes *affine_references(AffineCompiler *compiler, const char *root, const char *file, uint32_t line,
                                     uint32_t column) {
  Query query = {.compiler = compiler, .root = root, .file = file, .position = {line, column}};
  const Mention *mention = examine(&query) ? mention_at_position(&query) : NULL;
  if (mention) append_references(&query, mention);
  return finish_query(&query);
}
