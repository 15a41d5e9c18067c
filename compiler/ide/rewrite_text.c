// Copies code with some nodes replaced and some variables renamed, and turns each item that changes into an edit.
#include "ide/rewrite.h"

void rename_variable(Rewrite *r, const void *identity, const char *name) {
  r->renamings = arena_copy(r->arena, &(Renaming){identity, name, r->renamings}, sizeof(Renaming));
}

const char *current_name(const Rewrite *r, const Token *token) {
  const Mention *mention = mention_at_token(r, token);
  for (const Renaming *renaming = r->renamings; renaming && mention; renaming = renaming->next) {
    if (renaming->identity == mention->meaning.identity) return renaming->name;
  }
  return name_of(r->program, token->value);
}

// With the comments and white space before each, from the offset that has been copied up to.
static void copy_tokens(Rewrite *r, Buffer *out, uint32_t first, uint32_t end, uint32_t *copied) {
  const Syntax *syntax = r->from->syntax;
  for (const Token *token = syntax->tokens.items + first; token < syntax->tokens.items + end; token++) {
    const Mention *mention = mention_at_token(r, token);
    const char *name = mention ? current_name(r, token) : NULL;
    bool is_renamed = name && strcmp(name, name_of(r->program, token->value)) != 0;
    bool stays = !is_renamed || is_shorthand(syntax, mention->parent);
    buffer_bytes(out, syntax->source->text.bytes + *copied, (stays ? token->end : token->start) - *copied);
    if (is_renamed) buffer_format(out, stays ? ": %s" : "%s", name);
    *copied = token->end;
  }
}

// A node lists its children by their roles, which is not always their order in the text.
static Indices children_in_order(Rewrite *r, NodeId node) {
  const Syntax *syntax = r->from->syntax;
  Indices children = {0};
  for (uint32_t i = 0; i < node_child_count(syntax, node); i++) {
    NodeId next = node_child(syntax, node, i);
    uint32_t first = node_at(syntax, next)->first_token;
    if (first == node_at(syntax, next)->end_token) continue;
    vector_push(r->arena, &children, next);
    NodeId *place = &vector_last(&children);
    for (; place > children.items && node_at(syntax, place[-1])->first_token > first; place--) *place = place[-1];
    *place = next;
  }
  return children;
}

const char *rewritten(Rewrite *r, NodeId node) {
  const char *replacement = r->replace(r, node);
  if (replacement) return replacement;
  const Syntax *syntax = r->from->syntax;
  Buffer out = {.arena = r->arena};
  Indices children = children_in_order(r, node);
  uint32_t token = node_at(syntax, node)->first_token;
  uint32_t copied = node_span(syntax, node).start;
  vector_for (next, &children) {
    copy_tokens(r, &out, token, node_at(syntax, *next)->first_token, &copied);
    const char *text = rewritten(r, *next);
    buffer_bytes(&out, syntax->source->text.bytes + copied, node_span(syntax, *next).start - copied);
    buffer_string(&out, text);
    token = node_at(syntax, *next)->end_token;
    token += !*text && syntax->tokens.items[token].kind == TOKEN_COMMA;
    copied = syntax->tokens.items[token - 1].end;
  }
  copy_tokens(r, &out, token, node_at(syntax, node)->end_token, &copied);
  return buffer_terminated(&out);
}

const char *comments_between(Rewrite *r, uint32_t start, uint32_t end) {
  const char *text = r->from->syntax->source->text.bytes;
  while (start < end && text[start] != '/') start++;
  while (start < end && strchr(" \t\r\n", text[end - 1])) end--;
  return format_string(r->arena, start < end ? "%.*s\n" : "%.*s", (int)(end - start), text + start);
}

// They are copied with all that stands between them, up to the closing parenthesis.
const char *rewritten_arguments(Rewrite *r, NodeId node, uint32_t first) {
  const Syntax *syntax = r->from->syntax;
  if (first >= node_child_count(syntax, node)) return "";
  Buffer out = {.arena = r->arena};
  buffer_string(&out, ", ");
  uint32_t copied = syntax->tokens.items[node_at(syntax, node_child(syntax, node, first))->first_token - 1].end;
  for (uint32_t i = first; i < node_child_count(syntax, node); i++) {
    Span span = node_span(syntax, node_child(syntax, node, i));
    buffer_bytes(&out, syntax->source->text.bytes + copied, span.start - copied);
    buffer_string(&out, rewritten(r, node_child(syntax, node, i)));
    copied = span.end;
  }
  buffer_bytes(&out, syntax->source->text.bytes + copied, node_span(syntax, node).end - 1 - copied);
  return buffer_terminated(&out);
}

const char *payload_of(Rewrite *r, const char *list) {
  return *list ? format_string(r->arena, "(%s)", bare_list(list)) : "";
}

const char *block_after(Rewrite *r, const char *lines, NodeId body) {
  const char *text = rewritten(r, body);
  bool is_block = node_kind(r->from->syntax, body) == NODE_BLOCK;
  if (is_block && !*lines) return text;
  if (is_block) text += 1 + strspn(text + 1, " \t\r\n");
  return format_string(r->arena, "{%s%s%s%s", *lines ? "\n" : "", lines, text, is_block ? "" : "}");
}

const char *name_from_home(Rewrite *r, const char *name) {
  uint32_t *is_imported = map_slot(r->arena, &r->imported, (uintptr_t)name);
  if (!*is_imported) buffer_format(&r->imports, ", %s", name);
  *is_imported = true;
  return name;
}

// In the standard layout, with the file's line ends. A text that cannot be formatted is left as it is.
static const char *laid_out(Rewrite *r, const char *text) {
  Syntax *syntax = lex_text(r->query, text);
  parse_tokens(syntax);
  Buffer formatted = {.arena = r->arena};
  if (syntax->diagnostics.error_count == 0) format_syntax(&formatted, syntax, MARKUP_NONE, &syntax->diagnostics);
  if (syntax->diagnostics.error_count > 0) return text;
  const char *line_end = line_end_of(r->from->syntax);
  Buffer out = {.arena = r->arena};
  for (const char *at = formatted.items; at + 1 < formatted.items + formatted.count; at++)
    buffer_format(&out, *at == '\n' ? "%s" : "%.1s", *at == '\n' ? line_end : at);
  return buffer_terminated(&out);
}

// The start of the lines straight above the item that begin with this mark, or else of the item.
static uint32_t start_with_comment(const Syntax *syntax, NodeId item, const char *mark) {
  const char *text = syntax->source->text.bytes;
  uint32_t first = node_at(syntax, item)->first_token;
  uint32_t limit = first > 0 ? syntax->tokens.items[first - 1].end : 0;
  uint32_t start = syntax->tokens.items[first].start;
  for (uint32_t line = start; line-- > limit;) {
    if (line > 0 && text[line - 1] != '\n') continue;
    if (strncmp(text + line, mark, strlen(mark)) != 0) break;
    start = line;
  }
  return start;
}

void insert_items(Rewrite *r, NodeId next, const char *items) {
  const Syntax *syntax = r->home->syntax;
  const char *line_end = line_end_of(syntax);
  r->from = r->home;
  add_edit(r->query, empty_span_at(syntax, start_with_comment(syntax, next, "//")),
           format_string(r->arena, "%s%s%s", laid_out(r, items), line_end, line_end));
}

// An item that is removed takes its documentation along, and the white space after it. An import leaves blank lines.
static Span span_to_remove(const Syntax *syntax, NodeId item) {
  const char *text = syntax->source->text.bytes;
  Span span = {syntax->source, start_with_comment(syntax, item, "///"), node_span(syntax, item).end};
  bool is_import = node_kind(syntax, item) == NODE_USE;
  span.end += (uint32_t)strspn(text + span.end, is_import ? " \t\r" : " \t\r\n");
  span.end += text[span.end] == '\n';
  return span;
}

void replace_item(Rewrite *r, NodeId item, const char *text) {
  const Syntax *syntax = r->from->syntax;
  add_edit(r->query, *text ? node_span(syntax, item) : span_to_remove(syntax, item), laid_out(r, text));
}

void edit_items(Rewrite *r, Module *module) {
  const Syntax *syntax = module->syntax;
  r->imports = (Buffer){.arena = r->arena};
  r->imported = (Map){0};
  r->from = module;
  for (uint32_t i = 0; i < node_child_count(syntax, syntax->root); i++) {
    NodeId item = node_child(syntax, syntax->root, i);
    const char *text = item != NO_NODE ? rewritten(r, item) : NULL;
    if (text && !text_equal(text_of(text), span_text(node_span(syntax, item)))) replace_item(r, item, text);
  }
  if (module == r->home || r->imports.count == 0) return;
  const char *import = import_of(r->query, r->home->path, bare_list(buffer_terminated(&r->imports)));
  add_edit(r->query, empty_span_at(syntax, place_of_import(syntax)),
           format_string(r->arena, "%s%s", laid_out(r, import), line_end_of(syntax)));
}
