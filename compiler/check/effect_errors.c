// Says where an effect that has no place comes from: the chain of calls down to the operation.
#include "check/checker.h"

enum { LONGEST_CHAIN = 1000, SHOWN_LINKS = 6 };

typedef struct {
  Program *program;
  const Definition *effect; // NULL for IO
  Map visited;              // by body and row
} Trail;

static bool carries(const Trail *trail, const Body *body, TypeId row) {
  Types *types = &trail->program->types;
  TypeId effects = evaluate_row(trail->program, body, row);
  for (uint32_t i = 0; i < type_at(types, effects)->count; i++) {
    const Type *effect = type_at(types, type_argument(types, effects, i));
    if (trail->effect ? effect->kind == TYPE_EFFECT && effect->value == trail->effect->id : effect->kind == TYPE_IO)
      return true;
  }
  return false;
}

static const Flow *find_call_into(Trail *trail, const Body *body, TypeId row, uint32_t depth);

// A callee may only pass on what a function that it is given performs. Then the call to follow is inside that.
static const Flow *find_call_behind(Trail *trail, const Body *body, const Flow *flow, uint32_t depth) {
  const Definition *callee = flow->callee;
  if (callee && (!callee->body || carries(trail, callee->body, callee->own_row) || is_trait_member(callee)))
    return flow;
  const Type *source = type_at(&trail->program->types, flow->source);
  const Flow *found = source->kind == TYPE_ROW_VARIABLE ? find_call_into(trail, body, flow->source, depth + 1) : NULL;
  for (uint32_t i = 0; i < source->count && !found; i++) {
    TypeId part = type_argument(&trail->program->types, flow->source, i);
    if (type_kind(&trail->program->types, part) == TYPE_ROW_VARIABLE)
      found = find_call_into(trail, body, part, depth + 1);
    source = type_at(&trail->program->types, flow->source);
  }
  return found ? found : flow;
}

static const Flow *find_call_into(Trail *trail, const Body *body, TypeId row, uint32_t depth) {
  uint32_t *is_visited = map_slot(trail->program->arena, &trail->visited, pair_key(body->index, row));
  if (*is_visited || depth > LIMIT_SEARCH_DEPTH) return NULL;
  *is_visited = true;
  const Flow *recursive = NULL;
  vector_for (flow, &body->flows) {
    if ((flow->target != row && open_end_of(&trail->program->types, flow->target) != row) ||
        !carries(trail, body, effects_of_flow(trail->program, body, flow)))
      continue;
    const Body *next = flow->callee ? flow->callee->body : NULL;
    if (!next || !map_get(&trail->visited, pair_key(next->index, next->row)))
      return find_call_behind(trail, body, flow, depth);
    recursive = flow;
  }
  return recursive;
}

// A function that is passed somewhere is named by its slot.
static const Definition *callee_of(const Program *program, const Flow *flow) {
  const Type *source = type_at(&program->types, flow->source);
  return flow->callee || source->kind != TYPE_ROW_SLOT ? flow->callee
                                                       : program->analysis->row_slots.items[source->value].owner;
}

static void add_chain(Checker *c, Diagnostic *error, const Flow *first, TypeId effect) {
  Trail trail = {
      c->program, effect == IO_EFFECT ? NULL : c->program->definitions.items[type_at(c->types, effect)->value], {0}};
  Buffer chain = {.arena = c->arena};
  buffer_format(&chain, "`%s`", name_of(c->program, c->definition->name));
  const Body *body = c->body;
  const Flow *flow = find_call_behind(&trail, body, first, 0);
  uint32_t links = 0;
  for (const Definition *callee; flow && (callee = callee_of(c->program, flow)) && links < LONGEST_CHAIN; links++) {
    const char *name = name_of(c->program, callee->name);
    Span span = node_span(body->definition->module->syntax, flow->node);
    bool is_last = !callee->code.body || callee->module->is_library;
    if (links < SHOWN_LINKS || is_last) buffer_format(&chain, "%s -> `%s`", links > SHOWN_LINKS ? " -> ..." : "", name);
    if (flow != first && (links < SHOWN_LINKS || is_last))
      add_label(error, span, "`%s` %s `%s` here", name_of(c->program, body->definition->name),
                is_operation(callee) ? "performs" : "calls", name);
    body = callee->body;
    flow = is_last ? NULL : find_call_into(&trail, body, body->row, 0);
  }
  if (links > 1) add_note(error, "the calls are %s", buffer_terminated(&chain));
}

// What leaves a handler is shown at the call inside that it comes from.
static const Flow *innermost_cause(Checker *c, const Flow *flow, TypeId effect) {
  if (kind_of(c, flow->node) != NODE_HANDLE || !is_known_effect(c->types, effect)) return flow;
  const Flow *found = NULL;
  vector_for (inner, &c->body->flows) {

    if (found || inner->target != flow->source || inner->is_resumed ||
        !row_has(c->types, effects_of_flow(c->program, c->body, inner), effect))
      continue;
    found = innermost_cause(c, inner, effect);
  }
  return found ? found : flow;
}

void report_unhandled(Checker *c, const Flow *flow, TypeId effect) {
  flow = innermost_cause(c, flow, effect);
  const char *name = show_type(c, effect);
  Diagnostic *error =
      error_at(c, ERROR_UNHANDLED, span_of(c, flow->node), "this performs `%s`, and nothing handles it", name);
  add_chain(c, error, flow, effect);
  add_help(error,
           "only `IO` may reach `%s`; put the call in `handle ... { ... }`, with an arm for each operation of `%s`",
           name_of(c->program, c->definition->name), name);
}

static void report_own_row(Checker *c, const Flow *flow, TypeId effect, const char *excess, const char *allowed) {
  Diagnostic *error = error_at(c, ERROR_ROW_EXCEEDED, span_of(c, flow->node), "this %s, but `%s` is declared `%s`",
                               excess, name_of(c->program, c->definition->name), allowed);
  NodeId written = child(c, c->definition->node, FUNCTION_ROW);
  if (type_kind(c->types, effect) == TYPE_EFFECT) add_chain(c, error, flow, effect);
  if (written == NO_NODE) {
    add_note(error, "its trait declares it so");
    return;
  }
  add_label(error, span_of(c, written),
            strcmp(allowed, "Pure") == 0 ? "its row allows no effects" : "its row allows no more");
  if (effect == IO_EFFECT && strcmp(allowed, "Pure") == 0)
    add_help(error, "write `/ IO`, or leave the row out to have it inferred");
  else
    add_help(error, "add `%s` to the row, or leave the row out to have it inferred", show_type(c, effect));
}

void report_excess(Checker *c, const Flow *flow, TypeId effect, TypeId limit) {
  const char *name = show_type(c, effect);
  const char *excess = is_known_effect(c->types, effect) || *name != '_'
                           ? format_string(c->arena, "needs `%s`", name)
                           : "has the effects of a function parameter or a trait's method";
  const char *allowed = show_type(c, limit);
  const Flow *cause = innermost_cause(c, flow, effect);
  Span span = span_of(c, cause->node);
  if (!flow->is_performed) {
    Diagnostic *error = error_at(c, ERROR_ROW_EXCEEDED, span, "this %s %s, which the type expected %s does not allow",
                                 kind_of(c, flow->node) == NODE_CALL ? "passes or gives a function that" : "function",
                                 excess, kind_of(c, flow->node) == NODE_CALL ? "of it" : "here");
    add_note(error, "that type's row is `%s`%s", allowed,
             limit == IO_ROW ? ", as is that of a field or a constructor that writes none" : "");
  } else if (flow->target != c->body->row) {
    error_at(c, ERROR_ROW_EXCEEDED, span, "this %s, but the lambda around it is declared `%s`", excess, allowed);
  } else if (c->definition->kind == DEFINITION_CONSTANT) {
    error_at(c, ERROR_ROW_EXCEEDED, span, "this %s, but a constant's value must be pure", excess);
  } else {
    report_own_row(c, cause, effect, excess, allowed);
  }
}
