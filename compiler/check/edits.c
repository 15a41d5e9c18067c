// Finds the function that an edit is inside, and keeps track of where everything else has moved to.
#include "check/edits.h"

static uint32_t length_of(Span span) { return span.end - span.start; }

// An offset in the checked tree's text, as one in the file.
static uint32_t moved_offset(const Edits *edits, uint32_t offset, bool is_end) {
  uint32_t anchor = offset - is_end;
  vector_for (patch, &edits->patches) {
    if (anchor - patch->graft.start >= length_of(patch->graft)) continue;
    anchor = patch->original.start;
    offset += anchor - patch->graft.start;
  }
  vector_for (patch, &edits->patches) {
    if (patch->original.end <= anchor) offset += length_of(patch->graft) - length_of(patch->original);
  }
  return offset;
}

static Span moved_span(const Program *program, Span span, Source *edited) {
  if (span.source != program->root->syntax->source) return span;
  return (Span){edited, moved_offset(program->edits, span.start, false),
                moved_offset(program->edits, span.end, span.end > span.start)};
}

static void hand_out(const Program *program, Source *edited, const Diagnostic *original, Diagnostics *diagnostics) {
  Diagnostic *moved = arena_copy(diagnostics->arena, original, sizeof *original);
  moved->span = moved_span(program, original->span, edited);
  moved->labels.items = arena_copy(diagnostics->arena, original->labels.items, original->labels.count * sizeof(Label));
  vector_for (label, &moved->labels) label->span = moved_span(program, label->span, edited);
  diagnostics_add(diagnostics, moved);
}

static Span find_change(Text old, Text fresh) {
  enum { STRIDE = sizeof(uint64_t) };
  uint32_t shorter = old.length < fresh.length ? old.length : fresh.length;
  uint32_t before = 0;
  while (before + STRIDE <= shorter && memcmp(old.bytes + before, fresh.bytes + before, STRIDE) == 0) before += STRIDE;
  while (before < shorter && old.bytes[before] == fresh.bytes[before]) before++;
  uint32_t after = 0;
  while (before + after < shorter && old.bytes[old.length - after - 1] == fresh.bytes[fresh.length - after - 1])
    after++;
  return (Span){.start = before, .end = old.length - after};
}

// The change must spare the body's first character and the `}` or `;` at its end, so that the rest parses as before.
static bool is_inside_body(const Program *program, const Definition *function, Span change) {
  const Syntax *syntax = function->module->syntax;
  if (function->kind != DEFINITION_FUNCTION || node_kind(syntax, function->node) != NODE_FUNCTION) return false;
  NodeId body = node_child(syntax, function->node, FUNCTION_BODY);
  return body != NO_NODE && moved_span(program, node_span(syntax, body), NULL).start < change.start &&
         change.end < moved_span(program, node_span(syntax, function->node), NULL).end;
}

static Definition *find_edited_function(const Program *program, Span change) {
  for (uint32_t id = program->root->first_definition; id < program->root->end_definition; id++) {
    if (is_inside_body(program, program->definitions.items[id], change)) return program->definitions.items[id];
  }
  return NULL;
}

// After `= expression` without a `;`, a top-level statement might turn out to continue the expression.
static bool may_run_on(const Module *module, const Syntax *shoot, NodeId item) {
  const Token *tokens = shoot->tokens.items;
  return module->main && module->main->node == module->syntax->root &&
         tokens[node_at(shoot, node_child(shoot, item, FUNCTION_BODY))->first_token - 1].kind == TOKEN_EQUAL &&
         tokens[node_at(shoot, item)->end_token - 1].kind != TOKEN_SEMICOLON;
}

// NO_NODE unless the text is still one whole function. Near the limit of nesting, an impl around it would count too.
static NodeId graft_function(const Module *module, Arena *arena, Text text) {
  Syntax *shoot = lex_source(arena, module->syntax->symbols, source_new(arena, "", text));
  parse_tokens(shoot);
  NodeId item = node_child(shoot, shoot->root, 0);
  if (shoot->diagnostics.all.count > 0 || node_span(shoot, item).end != text.length) return NO_NODE;
  if (node_at(shoot, item)->height > LIMIT_NESTING / 2 || may_run_on(module, shoot, item)) return NO_NODE;
  return graft(module->syntax, shoot, item);
}

static void add_patch(Program *program, Patch patch) {
  vector_for (earlier, &program->edits->patches) {
    if (earlier->function != patch.function) continue;
    earlier->graft = patch.graft;
    return;
  }
  vector_push(program->arena, &program->edits->patches, patch);
}

static bool apply_edit(Program *program, Text text, Arena *scratch) {
  Syntax *syntax = program->root->syntax;
  Text old = buffer_text(&program->edits->text);
  Definition *function = find_edited_function(program, find_change(old, text));
  if (!function || !may_recheck(program, function)) return false;
  Span original = node_span(syntax, function->node);
  Span place = moved_span(program, original, NULL);
  uint32_t length = length_of(place) + text.length - old.length;
  NodeId item = graft_function(program->root, scratch, (Text){text.bytes + place.start, length});
  // What is retired is counted in tokens, but one of a graft's may be a long string.
  program->retired_size += length / USUAL_BYTES_PER_TOKEN;
  if (item == NO_NODE || !recheck_function(program, function, item)) return false;
  add_patch(program, (Patch){function, original, node_span(syntax, item)});
  program->edits->text.count = 0;
  buffer_bytes(&program->edits->text, text.bytes, text.length);
  return true;
}

bool check_edit(Program *program, Source *edited, Diagnostics *diagnostics) {
  if (!program->edits) {
    Text checked = program->root->syntax->source->text;
    program->edits = arena_new(program->arena, Edits);
    program->edits->text.arena = program->root->syntax->arena;
    buffer_bytes(&program->edits->text, checked.bytes, checked.length);
  }
  start_check(program);
  if (edited->text.length > LIMIT_SOURCE_BYTES) return false;
  if (!text_equal(buffer_text(&program->edits->text), edited->text) &&
      !apply_edit(program, edited->text, diagnostics->arena))
    return false;
  vector_for (module, &program->modules) {
    vector_for (diagnostic, &(*module)->diagnostics.all) hand_out(program, edited, *diagnostic, diagnostics);
  }
  return true;
}
