// Imports for the names that a file lacks, from the library and from the files beside it.
#include "ide/query.h"

// After the line of the last import, or else after a comment that stands apart at the top of the file.
uint32_t place_of_import(const Syntax *syntax) {
  const char *text = syntax->source->text.bytes;
  uint32_t offset = 0;
  for (uint32_t i = 0; i < node_child_count(syntax, syntax->root); i++) {
    NodeId item = node_child(syntax, syntax->root, i);
    if (node_kind(syntax, item) != NODE_USE && node_kind(syntax, item) != NODE_MODULE) continue;
    const Token *next = &syntax->tokens.items[node_at(syntax, item)->end_token];
    offset = next[-1].end;
    // The line may end inside a block comment.
    if (strncmp(text + offset + strspn(text + offset, " \t"), "/*", 2) == 0) continue;
    while (offset < next->start && text[offset - 1] != '\n') offset++;
  }
  if (offset > 0) return offset;
  const char *line = text;
  while (line[0] == '/' && line[1] == '/' && strchr(line, '\n')) line = strchr(line, '\n') + 1;
  line += *line == '\r';
  return *line == '\n' ? (uint32_t)(line + 1 - text) : 0;
}

const char *import_of(Query *query, const char *path, const char *name) {
  Buffer text = {.arena = &query->arena};
  buffer_string(&text, "use ");
  for (; *path && *path != '.'; path++) buffer_bytes(&text, *path == '/' ? "::" : path, 1 + (*path == '/'));
  buffer_format(&text, name ? "::{%s};" : ";", name);
  return buffer_terminated(&text);
}

static void add_import(Query *query, const char *import) {
  const Syntax *syntax = query->module->syntax;
  const char *line = format_string(&query->arena, "%s%s", import, line_end_of(syntax));
  vector_for (edit, &query->edits) {
    if (strcmp(edit->text, line) == 0) return;
  }
  add_edit(query, empty_span_at(syntax, place_of_import(syntax)), line);
}

// A constructor comes with its enum.
void import_names_in(Query *query, const char *text, Namespace namespace) {
  Program *program = query->program;
  Definition file = {.module = query->module};
  Checker c = checker_for(program, &file);
  const Syntax *lexed = lex_text(query, text);
  vector_for (token, &lexed->tokens) {
    if (!token->is_capitalised || find_definition(&c, namespace, token->value)) continue;
    const Definition *found = namesakes_of(program, token->value);
    while (found && (found->namespace != namespace || !is_visible_from(query->module, found))) found = found->namesake;
    if (found && found->parent && !find_definition(&c, NAMESPACE_TYPE, found->parent->name)) found = found->parent;
    if (found) add_import(query, import_of(query, found->module->path, name_of(program, found->name)));
  }
}

static void offer_import(Query *query, const Diagnostic *error, const char *path, const char *name) {
  const char *import = import_of(query, path, name);
  add_import(query, import);
  append_fix(query, error, format_string(&query->arena, "Add `%s`", import));
}

// The file may be in no program yet, so this goes by its tree alone.
static bool exports(const Syntax *syntax, Symbol name, bool is_type) {
  for (uint32_t i = 0; i < node_child_count(syntax, syntax->root); i++) {
    NodeId item = node_child(syntax, syntax->root, i);
    NodeKind kind = node_kind(syntax, item);
    if (kind < NODE_FUNCTION || kind > NODE_EFFECT || visibility_of(&(Checker){.syntax = syntax}, item) == PRIVATE)
      continue;
    if (node_token(syntax, item)->value == name && is_type == (kind != NODE_FUNCTION && kind != NODE_CONST))
      return true;
    bool has_values = !is_type && (kind == NODE_ENUM || kind == NODE_EFFECT);
    if (has_values && child_named(syntax, node_child(syntax, item, ITEM_CONTENTS), name) != NO_NODE) return true;
  }
  return false;
}

static void offer_files(Query *query, const Diagnostic *error, const Token *token, bool is_type) {
  Files *files = current_files(query->compiler);
  const char *name = name_of(query->program, token->value);
  const char *as_file = format_string(&query->arena, "/%s.affine", name);
  bool is_qualifier = token[1].kind == TOKEN_DOT || token[1].kind == TOKEN_COLON_COLON;
  for (File *file = files->first; file; file = file->next) {
    const char *path = path_from_root(query, file);
    if (!path) continue;
    if (is_qualifier && (strcmp(path, as_file + 1) == 0 || strstr(path, as_file)))
      offer_import(query, error, path, NULL);
    const Syntax *syntax = file_syntax(files, file);
    if (exports(syntax, token->value, is_type) || (is_qualifier && exports(syntax, token->value, true)))
      offer_import(query, error, path, name);
  }
}

void offer_imports(Query *query, const Diagnostic *error) {
  const Syntax *syntax = query->module->syntax;
  uint32_t index = token_near(syntax, error->span.start + 1);
  const Token *token = &syntax->tokens.items[index];
  TokenKind before = index > 0 ? token[-1].kind : TOKEN_END;
  if (token->kind != TOKEN_IDENTIFIER || before == TOKEN_COLON_COLON || before == TOKEN_USE) return;
  bool is_type = error->code == ERROR_UNKNOWN_TYPE;
  offer_files(query, error, token, is_type);
  for (uint32_t i = 1; any_library_name_at(i) && before != TOKEN_DOT; i++) {
    const Module *module = library_named(query->program, any_library_name_at(i));
    const Definition *found =
        find_in_module(query->program, module, is_type ? NAMESPACE_TYPE : NAMESPACE_VALUE, token->value);
    if (found && found->visibility == PUBLIC)
      offer_import(query, error, module->path, name_of(query->program, found->name));
  }
}
