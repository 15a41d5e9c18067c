// Edits that mend an error: a `mut`, an effect in a row, an import, or the arms that a `match` lacks.
#include "ide/query.h"

const char *line_end_of(const Syntax *syntax) {
  const char *text = syntax->source->text.bytes;
  const char *end = strchr(text, '\n');
  return end && end > text && end[-1] == '\r' ? "\r\n" : "\n";
}

const char *line_start_before(Query *query, const Token *token) {
  Source *source = query->module->syntax->source;
  const char *line = source_line(source, source_position(source, token->start).line).bytes;
  return format_string(&query->arena, "%s%.*s", line_end_of(query->module->syntax), (int)strspn(line, " \t"), line);
}

void append_fix(Query *query, const Diagnostic *error, const char *title) {
  Buffer code = {.arena = &query->arena};
  append_code(&code, error);
  open_element(&query->out);
  append_member(&query->out, "title", title);
  append_member(&query->out, "code", buffer_terminated(&code));
  append_edits(query);
  close_with_span(&query->out, error->span);
  query->edits.count = 0;
}

// On a parameter `mut` lends the caller's value, so one that was passed by value is first offered as a copy.
static void offer_mutable_parameter(Query *query, const Diagnostic *error, const Mention *variable, const char *name) {
  const Syntax *syntax = query->module->syntax;
  const Token *tokens = syntax->tokens.items;
  const Local *local = variable->meaning.local;
  NodeId body = local->lambda_depth == 0 ? node_child(syntax, variable->owner->node, FUNCTION_BODY) : NO_NODE;
  if (local->mode != MODE_REF && node_kind(syntax, body) == NODE_BLOCK) {
    const Token *first = &tokens[node_at(syntax, body)->first_token + 1];
    const char *gap = first->starts_line ? line_start_before(query, first) : " ";
    add_edit(query, empty_span_at(syntax, first->start),
             format_string(&query->arena, "let mut %s = %s;%s", name, name, gap));
    append_fix(query, error, format_string(&query->arena, "Change a copy of `%s`", name));
  }
  if (local->lambda_depth > 0) return;
  NodeId type = node_child(syntax, variable->parent, PARAMETER_TYPE);
  bool is_on_type = node_kind(syntax, type) == NODE_TYPE_MODE && !node_at(syntax, variable->parent)->flags;
  const Token *after =
      is_on_type ? &tokens[node_at(syntax, node_child(syntax, type, 0))->first_token] : variable->token;
  const Token *mode = after - (is_on_type || node_at(syntax, variable->parent)->flags);
  add_edit(query, (Span){syntax->source, mode->start, after->start}, "mut ");
  append_fix(query, error, format_string(&query->arena, "Take `%s` as `mut`, to change the caller's value", name));
}

static void offer_mut(Query *query, const Finding *finding) {
  const Syntax *syntax = query->module->syntax;
  const Mention *variable = mention_of_token(query, node_token(syntax, finding->node));
  if (!variable || !variable->meaning.local) return;
  const char *name = name_of(query->program, variable->token->value);
  if (node_kind(syntax, variable->parent) == NODE_PARAMETER) {
    offer_mutable_parameter(query, finding->error, variable, name);
    return;
  }
  add_edit(query, empty_span_at(syntax, variable->token->start), "mut ");
  append_fix(query, finding->error, format_string(&query->arena, "Declare `%s` as `mut`", name));
}

static const Definition *function_with_row_node(const Query *query, NodeId row) {
  const Definition *function = NULL;
  for (uint32_t id = query->module->first_definition; id < query->module->end_definition; id++) {
    const Definition *definition = query->program->definitions.items[id];
    if (node_child(query->module->syntax, definition->node, FUNCTION_ROW) == row) function = definition;
  }
  return function;
}

// All that the row lacks is added at once. It goes first, since a row may end in a variable.
static void offer_effects(Query *query, const Finding *finding) {
  const Syntax *syntax = query->module->syntax;
  TypeId lacking = PURE_ROW;
  vector_for (other, &query->module->findings) {
    if ((*other)->node == finding->node) lacking = row_with(&query->program->types, lacking, (*other)->type);
  }
  const char *names = text_of_type(query, function_with_row_node(query, finding->node), lacking);
  if (strcmp(names, "Pure") == 0) return;
  NodeId first = node_child(syntax, finding->node, 0);
  Span span =
      first != NO_NODE ? node_span(syntax, first) : empty_span_at(syntax, node_span(syntax, finding->node).end - 1);
  bool replaces = first == NO_NODE || text_equal(span_text(span), text_of("Pure"));
  if (!replaces) span.end = span.start;
  add_edit(query, span, format_string(&query->arena, "%s%s", names, replaces ? "" : " + "));
  import_names_in(query, names, NAMESPACE_TYPE);
  append_fix(query, finding->error, format_string(&query->arena, "Add `%s` to the row", names));
}

static void offer_fixes(Query *query, const Diagnostic *error) {
  if (error->code >= ERROR_UNKNOWN_VALUE && error->code <= ERROR_UNKNOWN_MODULE) offer_imports(query, error);
  vector_for (finding, &query->module->findings) {
    if ((*finding)->error != error) continue;
    if (error->code == ERROR_NOT_MUTABLE) offer_mut(query, *finding);
    if (error->code == ERROR_ROW_EXCEEDED) offer_effects(query, *finding);
    if (error->code == ERROR_NOT_EXHAUSTIVE) offer_missing_arms(query, *finding);
  }
}

const AffineBytes *affine_fixes(AffineCompiler *compiler, const char *root, const char *file, uint32_t first_line,
                                uint32_t last_line) {
  Query query = {.compiler = compiler, .root = root, .file = file};
  if (!examine(&query)) return finish_query(&query);
  buffer_byte(&query.out, '[');
  vector_for (error, &last_diagnostics(compiler)->all) {
    Span span = (*error)->span;
    if (span.source == query.module->syntax->source && source_position(span.source, span.start).line <= last_line &&
        source_position(span.source, span.end).line >= first_line)
      offer_fixes(&query, *error);
  }
  buffer_byte(&query.out, ']');
  return finish_query(&query);
}
