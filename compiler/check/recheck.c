// Checks one function again, after an edit of its body. The rest of the program had no errors with the old body, so it
// keeps its diagnostics if all that it learned of this function, its summary, comes out the same.
#include "check/edits.h"

static bool is_within(const Diagnostic *diagnostic, Span span) {
  return diagnostic->span.source == span.source && diagnostic->span.start - span.start < span.end - span.start;
}

// What is inferred here is mixed with what is written, so it could not be inferred afresh.
static bool makes_demands(const Definition *function) {
  bool makes = function->bounds.count > 0 || function->body->row_limits.count > 0;
  vector_for (generic, &function->generics) makes |= generic->needs != 0 || generic->crosses_to_host;
  return makes;
}

bool may_recheck(const Program *program, const Definition *function) {
  const Module *module = function->module;
  const Body *body = function->body;
  if (function->is_total || body->is_looked_into || body->is_early || makes_demands(function)) return false;
  if (module->doubtful_names.count > 0) return false;
  Span span = node_span(module->syntax, function->node);
  NodeId code = node_child(module->syntax, function->node, FUNCTION_BODY);
  Span signature = {span.source, span.start, node_span(module->syntax, code).start};
  vector_for (diagnostic, &module->diagnostics.all) {
    if (is_error(*diagnostic) && !is_within(*diagnostic, span)) return false;
    // A size in the signature is a body of its own, which would not give its warning again.
    if (program->analysis->has_known_calls && is_within(*diagnostic, signature)) return false;
  }
  return program->retired_size <= module->size + TOKENS_ALWAYS_TOLERATED;
}

// Whether an import is unused is the whole file's matter, and is decided again.
static void forget_diagnostics(Module *module, Span span) {
  Diagnostics old = module->diagnostics;
  module->diagnostics.all.count = module->diagnostics.error_count = 0;
  vector_for (diagnostic, &old.all) {
    if (!is_within(*diagnostic, span) && (*diagnostic)->code != WARNING_UNUSED_IMPORT)
      diagnostics_add(&module->diagnostics, *diagnostic);
  }
}

// What the old body gave to the rest of the program, and the new one has to give again.
typedef struct {
  Arena arena;
  Indices slots, solutions; // of its inferred rows
  Vector(Import *) imports; // that it was the first to use, and so perhaps the only one
  bool has_effects;         // beyond those that are written
} Summary;

static void take_summary(Program *program, const Definition *function, Summary *summary) {
  Analysis *analysis = program->analysis;
  for (uint32_t i = 0; i < analysis->row_slots.count; i++) {
    RowSlot *slot = &analysis->row_slots.items[i];
    if (slot->owner != function || slot->is_dispatched) continue;
    TypeId least = slot->limit != NO_TYPE ? function->written_row : PURE_ROW;
    vector_push(&summary->arena, &summary->slots, i);
    vector_push(&summary->arena, &summary->solutions, slot->solution);
    summary->has_effects |= slot->solution != least;
    slot->solution = least;
  }
  vector_for (import, &function->module->imports) {
    if (import->first_use - 1 != function->body->index + 1) continue;
    vector_push(&summary->arena, &summary->imports, import);
    import->first_use = 0;
  }
}

static bool is_given_again(const Program *program, const Summary *summary) {
  bool is_given = true;
  for (uint32_t i = 0; i < summary->slots.count; i++)
    is_given &= program->analysis->row_slots.items[summary->slots.items[i]].solution == summary->solutions.items[i];
  vector_for (import, &summary->imports) is_given &= (*import)->first_use > 0;
  return is_given;
}

// A trait's method can be reached by a call that does not name it.
static uint32_t last_rank_of_methods(const Program *program, const Module *module) {
  uint32_t last = 0;
  for (uint32_t id = module->first_definition; id < module->end_definition; id++) {
    const Definition *member = program->definitions.items[id];
    bool is_method = member->body && member->parent && (member->parent->parent || is_trait_member(member));
    if (is_method && member->body->rank > last) last = member->body->rank;
  }
  return last;
}

// A callee that leads back here holds the old body's effects, and would hand them to the new one. One of a later rank
// might also close a new cycle, through a constant.
static bool may_echo(const Program *program, const Definition *function, uint32_t rank, const Summary *summary) {
  uint32_t last = function->body->last_callee_rank;
  if (!summary->has_effects && !function->module->sees_generic_effects) return last > rank;
  return last >= rank || last_rank_of_methods(program, function->module) >= rank;
}

bool recheck_function(Program *program, Definition *function, NodeId item) {
  Module *module = function->module;
  uint32_t rank = function->body->rank;
  uint32_t first_body = program->analysis->bodies.count;
  Summary summary = {0};
  take_summary(program, function, &summary);
  forget_diagnostics(module, node_span(module->syntax, function->node));
  function->node = item;
  function->body = NULL;
  function->code = (Callable){0};
  require_body(program, function);
  check_bodies_from(program, module, first_body);
  function->body->rank = rank;
  bool is_same =
      is_given_again(program, &summary) && !makes_demands(function) && !may_echo(program, function, rank, &summary);
  arena_free(&summary.arena);
  return is_same;
}
