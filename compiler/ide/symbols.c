// The outline of a file: its items, and their members and fields.
#include "ide/query.h"

static void append_symbol(Query *query, const Definition *owner, Symbol name, NodeId node, const Meaning *meaning);

static void append_definition(Query *query, Definition *definition) {
  Meaning meaning = meaning_of_definition(query->program, definition);
  append_symbol(query, definition, definition->name, definition->node, &meaning);
}

static void append_children(Query *query, const Definition *definition) {
  vector_for (member, &definition->members) {
    if ((*member)->node != definition->node) append_definition(query, *member);
  }
  vector_for (field, &definition->fields) {
    if (definition->kind != DEFINITION_STRUCT) break;
    Meaning meaning = meaning_of_field(query->program, definition->type, field->name);
    append_symbol(query, definition, field->name, meaning.declaration, &meaning);
  }
}

static void append_symbol(Query *query, const Definition *owner, Symbol name, NodeId node, const Meaning *meaning) {
  const Syntax *syntax = query->module->syntax;
  Buffer *out = &query->out;
  open_element(out);
  append_description(query, owner, name, meaning);
  buffer_string(out, "\"children\":[");
  if (meaning->definition) append_children(query, owner);
  buffer_string(out, "],\"whole\":{");
  close_with_span(out, node_span(syntax, node));
  buffer_byte(out, ',');
  close_with_span(out, token_span(syntax, node_token(syntax, node)));
}

const AffineBytes *affine_symbols(AffineCompiler *compiler, const char *root, const char *file) {
  Query query = {.compiler = compiler, .root = root, .file = file};
  if (!examine(&query)) return finish_query(&query);
  buffer_byte(&query.out, '[');
  for (uint32_t id = query.module->first_definition; id < query.module->end_definition; id++) {
    Definition *definition = query.program->definitions.items[id];
    bool is_item = !definition->parent || definition->kind == DEFINITION_IMPL;
    if (is_item && node_kind(query.module->syntax, definition->node) != NODE_ERROR)
      append_definition(&query, definition);
  }
  buffer_byte(&query.out, ']');
  return finish_query(&query);
}
