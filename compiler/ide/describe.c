// How a named thing is shown: its declaration as it was written, what was inferred for it, and its `///` comment.
#include "ide/query.h"

// A type or a constant that is longer than this is shown without its contents.
enum { MOST_TOKENS_SHOWN = 60 };

// Only braces have spaces just inside them.
static bool is_tight(const Token *left, const Token *right) {
  return left->end >= right->start || left->kind == TOKEN_LEFT_PAREN || left->kind == TOKEN_LEFT_BRACKET ||
         right->kind == TOKEN_RIGHT_PAREN || right->kind == TOKEN_RIGHT_BRACKET;
}

// On one line, without comments or trailing commas.
const char *text_of_tokens(Arena *arena, const Syntax *syntax, uint32_t first, uint32_t end) {
  Buffer out = {.arena = arena};
  for (uint32_t i = first; i < end; i++) {
    const Token *token = &syntax->tokens.items[i];
    bool is_trailing = token->kind == TOKEN_COMMA && token[1].starts_line && closes_bracket(token[1].kind);
    if (is_trailing || (token->kind == TOKEN_SEMICOLON && i + 1 == end)) continue;
    if (i > first && !is_tight(token - 1, token)) buffer_byte(&out, ' ');
    buffer_bytes(&out, syntax->source->text.bytes + token->start, token->end - token->start);
  }
  return buffer_terminated(&out);
}

const char *text_of_node(Arena *arena, const Syntax *syntax, NodeId node) {
  return text_of_tokens(arena, syntax, node_at(syntax, node)->first_token, node_at(syntax, node)->end_token);
}

const char *text_of_type(Query *query, const Definition *context, TypeId type) {
  Buffer out = {.arena = &query->arena};
  if (context && context->body && context->body->row_solutions)
    print_solved_type(&out, query->program, context->body, type);
  else
    print_type(&out, query->program, context, type);
  return buffer_terminated(&out);
}

const char *type_of_local(Query *query, const Definition *owner, const Local *local) {
  static const char *const MODES[] = {"", "own ", "ref ", "mut "};
  return format_string(&query->arena, "%s%s", MODES[local->mode],
                       text_of_type(query, owner, local->refined ? local->refined : local->type));
}

const char *inferred_row(Query *query, const Definition *function) {
  const Body *body = function->body;
  if (function->kind != DEFINITION_FUNCTION || !body || !body->row_solutions || !function->code.body ||
      node_child(function->module->syntax, function->node, FUNCTION_ROW) != NO_NODE)
    return NULL;
  TypeId row = evaluate_row(query->program, body, function->own_row);
  const char *text = text_of_type(query, function, row);
  return strcmp(text, "Pure") != 0 || (row == PURE_ROW && !body->is_flawed) ? text : NULL;
}

uint32_t place_of_row(const Definition *function) {
  const Syntax *syntax = function->module->syntax;
  NodeId result = node_child(syntax, function->node, FUNCTION_RESULT);
  return node_at(syntax, result != NO_NODE ? result : node_child(syntax, function->node, FUNCTION_PARAMETERS))
      ->end_token;
}

uint32_t start_of_item(const Syntax *syntax, NodeId item) {
  NodeId modifiers = node_child(syntax, item, ITEM_MODIFIERS);
  return modifiers != NO_NODE ? node_at(syntax, modifiers)->end_token : node_at(syntax, item)->first_token;
}

// Before the contents, and the `=` that leads to them.
static uint32_t end_of_head(const Syntax *syntax, NodeId item, uint32_t contents) {
  if (node_child(syntax, item, contents) == NO_NODE) return node_at(syntax, item)->end_token;
  uint32_t end = node_at(syntax, node_child(syntax, item, contents))->first_token;
  return end - (syntax->tokens.items[end - 1].kind == TOKEN_EQUAL);
}

static const char *signature_of_function(Query *query, const Definition *function) {
  Arena *arena = &query->arena;
  const Syntax *syntax = function->module->syntax;
  uint32_t start = start_of_item(syntax, function->node);
  uint32_t end = end_of_head(syntax, function->node, FUNCTION_BODY);
  start += function->module->is_library && syntax->tokens.items[start].kind == TOKEN_EXTERN;
  const char *row =
      is_operation(function) ? name_of(query->program, function->parent->name) : inferred_row(query, function);
  if (!row) return text_of_tokens(arena, syntax, start, end);
  const char *bounds = text_of_tokens(arena, syntax, place_of_row(function), end);
  return format_string(arena, "%s / %s%s%s", text_of_tokens(arena, syntax, start, place_of_row(function)), row,
                       *bounds ? " " : "", bounds);
}

static const char *signature_of_definition(Query *query, const Definition *definition) {
  Arena *arena = &query->arena;
  const Syntax *syntax = definition->module->syntax;
  NodeId item = definition->node;
  NodeKind kind = node_kind(syntax, item);
  if (kind == NODE_FUNCTION) return signature_of_function(query, definition);
  if (kind == NODE_ABSENT || kind == NODE_ERROR)
    return format_string(arena, kind == NODE_ABSENT ? "type %s" : "%s", name_of(query->program, definition->name));
  if (kind == NODE_VARIANT)
    return format_string(arena, "%s::%s", name_of(query->program, definition->parent->name),
                         text_of_node(arena, syntax, item));
  uint32_t start = start_of_item(syntax, item);
  uint32_t end = node_at(syntax, item)->end_token;
  bool is_opaque = kind == NODE_ENUM && definition->members.count > 0 &&
                   definition->members.items[0]->visibility != definition->visibility;
  if (is_opaque || kind == NODE_IMPL || end - start > MOST_TOKENS_SHOWN) end = end_of_head(syntax, item, ITEM_CONTENTS);
  return text_of_tokens(arena, syntax, start, end);
}

static const char *signature_of(Query *query, const Definition *owner, Symbol name, const Meaning *meaning) {
  Arena *arena = &query->arena;
  Program *program = query->program;
  uint32_t field = meaning->kind == MEANS_FIELD ? find_field(program, meaning->whole, name) : NO_FIELD;
  if (meaning->kind == MEANS_DEFINITION) return signature_of_definition(query, meaning->definition);
  if (meaning->kind == MEANS_MODULE) {
    const char *path = meaning->home ? meaning->home->path : name_of(program, name);
    return format_string(arena, "module %.*s", (int)strcspn(path, "."), path);
  }
  if (meaning->local)
    return format_string(arena, "%s%s: %s", meaning->local->is_mutable && !meaning->local->is_parameter ? "mut " : "",
                         name_of(program, name), type_of_local(query, owner, meaning->local));
  if (field != NO_FIELD)
    return format_string(arena, "%s: %s", name_of(program, name),
                         text_of_type(query, owner, field_at(program, meaning->whole, 0, field).type));
  if (meaning->declaration == NO_NODE) return name_of(program, name);
  return text_of_node(arena, meaning->home->syntax, meaning->declaration);
}

// A member of an impl that has no comment takes its trait's.
static const char *documentation_of(Arena *arena, const Meaning *meaning) {
  const Definition *definition = meaning->definition;
  const char *own = definition ? comment_of_node(arena, definition->module, definition->node) : "";
  if (*own || !meaning->home) return own;
  return meaning->kind == MEANS_MODULE ? comment_of_module(arena, meaning->home)
                                       : comment_of_node(arena, meaning->home, meaning->declaration);
}

static const char *kind_name(const Meaning *meaning) {
  static const char *const MEANINGS[] = {"keyword", "variable", "generic", "field", "", "module"};
  static const char *const DEFINITIONS[] = {"function", "function", "constant", "constructor", "alias",
                                            "struct",   "enum",     "trait",    "impl",        "effect"};
  const Definition *definition = meaning->definition;
  if (!definition) return MEANINGS[meaning->kind];
  return definition->kind == DEFINITION_FUNCTION && definition->parent ? "method" : DEFINITIONS[definition->kind];
}

void append_description(Query *query, const Definition *owner, Symbol name, const Meaning *meaning) {
  Buffer *out = &query->out;
  const char *signature = signature_of(query, owner, name, meaning);
  append_member(out, "name", name ? name_of(query->program, name) : signature);
  append_member(out, "kind", kind_name(meaning));
  append_member(out, "signature", signature);
  append_member(out, "documentation", documentation_of(&query->arena, meaning));
}
