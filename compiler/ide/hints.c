// What was inferred, to be shown where it could have been written: the type of a `let`, and the effects of a function.
#include "ide/query.h"

static void append_hint(Query *query, const char *kind, const char *mark, const char *text, uint32_t offset) {
  open_element(&query->out);
  append_member(&query->out, "kind", kind);
  append_member(&query->out, "text", format_string(&query->arena, "%s%s", mark, text));
  close_with_span(&query->out, empty_span_at(query->module->syntax, offset));
}

static void hint_type(Query *query, const Mention *mention) {
  const Syntax *syntax = mention->module->syntax;
  const Local *local = mention->meaning.local;
  bool is_bare = node_kind(syntax, mention->parent) == NODE_LET && mention->token[1].kind == TOKEN_EQUAL;
  if (is_bare && mention->node == local->node && !type_has(&query->program->types, local->type, HAS_ERROR))
    append_hint(query, "type", ": ", type_of_local(query, mention->owner, local), mention->token->end);
}

// Most functions are pure, and saying so of each would bury the others.
static void hint_effects(Query *query, const Definition *function) {
  const char *row = inferred_row(query, function);
  if (row && strcmp(row, "Pure") != 0)
    append_hint(query, "effects", "/ ", row, query->module->syntax->tokens.items[place_of_row(function) - 1].end);
}

const AffineBytes *affine_hints(AffineCompiler *compiler, const char *root, const char *file) {
  Query query = {.compiler = compiler, .root = root, .file = file};
  if (!examine(&query)) return finish_query(&query);
  buffer_byte(&query.out, '[');
  vector_for (entry, &query.mentions) {
    const Mention *mention = *entry;
    if (mention->module != query.module) continue;
    if (mention->meaning.local) hint_type(&query, mention);
    if (node_kind(query.module->syntax, mention->node) == NODE_FUNCTION)
      hint_effects(&query, mention->meaning.definition);
  }
  buffer_byte(&query.out, ']');
  return finish_query(&query);
}
