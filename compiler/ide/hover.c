// What the name at a position is.
#include "ide/query.h"

// A field of a record type, or a parameter of a function without a body, has only the type that is written.
static Meaning as_written(const Query *query, const Mention *mention) {
  Meaning meaning = mention->meaning;
  bool is_untyped =
      (meaning.kind == MEANS_FIELD && meaning.whole == NO_TYPE) || (meaning.kind == MEANS_VARIABLE && !meaning.local);
  Span declared = span_of_declaration(query, mention);
  vector_for (entry, &query->mentions) {
    const Mention *other = *entry;
    const Syntax *syntax = other->module->syntax;
    bool is_declaration = syntax->source == declared.source && other->token->start == declared.start;
    if (!is_untyped || (meaning.kind == MEANS_FIELD ? other != mention : !is_declaration)) continue;
    if (node_kind(syntax, other->parent) == NODE_PARAMETER) meaning.declaration = other->parent;
    if (node_kind(syntax, other->parent) == NODE_TYPE_RECORD) meaning.declaration = other->node;
    meaning.home = other->module;
  }
  return meaning;
}

const AffineBytes *affine_hover(AffineCompiler *compiler, const char *root, const char *file, uint32_t line,
                                uint32_t column) {
  Query query = {.compiler = compiler, .root = root, .file = file, .position = {line, column}};
  const Mention *mention = examine(&query) ? mention_at_position(&query) : NULL;
  if (mention) {
    Meaning meaning = as_written(&query, mention);
    buffer_byte(&query.out, '{');
    append_description(&query, mention->owner, mention->token->value, &meaning);
    buffer_byte(&query.out, ',');
    close_with_span(&query.out, span_of_mention(mention));
  }
  return finish_query(&query);
}
