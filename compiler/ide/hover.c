// What the name at a position is.
#include "ide/query.h"

// A parameter is best shown as it is written, refinements and all. So is a field where it stands in a record type.
static Meaning as_written(const Query *query, const Mention *mention) {
  Meaning meaning = mention->meaning;
  const Syntax *syntax = mention->module->syntax;
  NodeId around = meaning.kind == MEANS_VARIABLE ? declaring_mention(query, mention)->parent : mention->parent;
  if (meaning.kind == MEANS_VARIABLE && node_kind(syntax, around) == NODE_PARAMETER &&
      (!meaning.local || node_child(syntax, around, PARAMETER_TYPE) != NO_NODE))
    return (Meaning){.kind = MEANS_VARIABLE, .home = meaning.home, .declaration = around};
  if (meaning.kind != MEANS_FIELD || meaning.home) return meaning;
  const Mention *declaring = meaning.whole == NO_TYPE ? mention : declaring_mention(query, mention);
  meaning.home = declaring->module;
  if (node_kind(meaning.home->syntax, declaring->parent) == NODE_TYPE_RECORD) meaning.declaration = declaring->node;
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
    close_with_span(&query.out, span_of_mention(mention));
  }
  return finish_query(&query);
}
