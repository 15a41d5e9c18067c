// Says where an effect that has no place comes from: the chain of calls down to the operation.
#include "check/checker.h"

enum { LONGEST_CHAIN = 1000, SHOWN_LINKS = 6 };

typedef struct {
  Program *program;
  const Definition *effect; // NULL for IO
  Map visited;              // by body and row
  const TypeId *generics;   // of the body that the trail has reached, if they are known
} Trail;

// The types decide what the methods of a function's bounds perform.
static bool carries(const Trail *trail, const Body *body, const TypeId *generics, TypeId row) {
  Types *types = &trail->program->types;
  TypeId effects = evaluate_row(trail->program, body, row);
  if (generics) effects = evaluate_row(trail->program, body, type_substitute(types, effects, generics));
  for (uint32_t i = 0; i < type_at(types, effects)->count; i++) {
    const Type *effect = type_at(types, type_argument(types, effects, i));
    if (trail->effect ? effect->kind == TYPE_EFFECT && effect->value == trail->effect->id : effect->kind == TYPE_IO)
      return true;
  }
  return false;
}

// What the flow's call runs, leaving out the effects of the functions that it is given. For a trait's method, that is
// the impl's.
static Instance instance_called(const Trail *trail, const Body *body, const Flow *flow) {
  Program *program = trail->program;
  Instance called = {0};
  vector_for (mention, &body->references) {
    if ((*mention)->instance.definition == flow->callee && (!called.definition || (*mention)->node == flow->node))
      called = (*mention)->instance;
  }
  if (!called.definition || !called.generics) return called;
  TypeId *generics = arena_array(program->arena, TypeId, called.definition->generics.count);
  for (uint32_t i = 0; i < called.definition->generics.count; i++) {
    TypeId type = called.definition->generics.items[i].is_row ? PURE_ROW : called.generics[i];
    generics[i] = trail->generics ? type_substitute(&program->types, type, trail->generics) : type;
  }
  called.generics = generics;
  Instance method = is_trait_member(called.definition) ? find_method(program, called) : called;
  return method.definition ? method : called;
}

static const Flow *find_call_into(Trail *trail, const Body *body, TypeId row, uint32_t depth);

// A callee may only pass on what a function that it is given performs. Then the call to follow is inside that.
static const Flow *find_call_behind(Trail *trail, const Body *body, const Flow *flow, uint32_t depth) {
  const Definition *callee = flow->callee;
  if (callee && (!callee->body || is_trait_member(callee) ||
                 carries(trail, callee->body, instance_called(trail, body, flow).generics, callee->own_row)))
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

// A function that is passed somewhere is named by its slot.
static const Definition *callee_of(const Program *program, const Flow *flow) {
  const Type *source = type_at(&program->types, flow->source);
  return flow->callee || source->kind != TYPE_ROW_SLOT ? flow->callee
                                                       : program->analysis->row_slots.items[source->value].owner;
}

// A recursive call leads nowhere new, and neither does an arm's `resume`.
static const Flow *find_call_into(Trail *trail, const Body *body, TypeId row, uint32_t depth) {
  uint32_t *is_visited = map_slot(trail->program->arena, &trail->visited, pair_key(body->index, row));
  if (*is_visited || depth > LIMIT_SEARCH_DEPTH) return NULL;
  *is_visited = true;
  const Flow *last_resort = NULL;
  vector_for (flow, &body->flows) {
    if ((flow->target != row && open_end_of(&trail->program->types, flow->target) != row) ||
        !carries(trail, body, trail->generics, effects_of_flow(trail->program, body, flow)))
      continue;
    const Body *next = flow->callee ? flow->callee->body : NULL;
    bool is_recursive = next && map_get(&trail->visited, pair_key(next->index, next->row));
    last_resort = is_recursive ? flow : find_call_behind(trail, body, flow, depth);
    if (!is_recursive && callee_of(trail->program, last_resort)) break;
  }
  return last_resort;
}

static void add_chain(Checker *c, Diagnostic *error, const Flow *first, TypeId effect) {
  Trail trail = {c->program,
                 effect == IO_EFFECT ? NULL : c->program->definitions.items[type_at(c->types, effect)->value],
                 {0},
                 NULL};
  Buffer chain = {.arena = c->arena};
  buffer_format(&chain, "`%s`", name_of(c->program, c->definition->name));
  const Body *body = c->body;
  const Flow *flow = find_call_behind(&trail, body, first, 0);
  uint32_t links = 0;
  for (const Definition *callee; flow && (callee = callee_of(c->program, flow)) && links < LONGEST_CHAIN; links++) {
    Instance called = instance_called(&trail, body, flow);
    if (called.definition && called.definition->body) callee = called.definition;
    const char *name = name_of(c->program, callee->name);
    Span span = node_span(body->definition->module->syntax, flow->node);
    bool is_last = !callee->code.body || callee->module->is_library;
    if (links < SHOWN_LINKS || is_last) buffer_format(&chain, "%s -> `%s`", links > SHOWN_LINKS ? " -> ..." : "", name);
    if (flow != first && (links < SHOWN_LINKS || is_last))
      add_label(error, span, "`%s` %s `%s` here", name_of(c->program, body->definition->name),
                is_operation(callee) ? "performs"
                : flow->callee       ? "calls"
                                     : "passes on",
                name);
    body = callee->body;
    trail.generics = called.generics;
    flow = is_last ? NULL : find_call_into(&trail, body, body->row, 0);
  }
  if (links > 1) add_note(error, "the calls are %s", buffer_terminated(&chain));
}

// NULL for an arm that only has the effect through `resume`.
static const Flow *find_cause(Checker *c, const Flow *flow, TypeId effect) {
  if (kind_of(c, flow->node) != NODE_HANDLE || !is_known_effect(c->types, effect)) return flow;
  const Flow *found = NULL;
  vector_for (inner, &c->body->flows) {
    if (!found && inner->target == flow->source && !inner->is_resumed &&
        row_has(c->types, effects_of_flow(c->program, c->body, inner), effect))
      found = find_cause(c, inner, effect);
  }
  return found;
}

// What leaves a handler is shown at the call inside that it comes from.
static const Flow *innermost_cause(Checker *c, const Flow *flow, TypeId effect) {
  const Flow *found = find_cause(c, flow, effect);
  return found ? found : flow;
}

static bool is_inside(const Checker *c, NodeId inner, NodeId outer) {
  return span_of(c, outer).start <= span_of(c, inner).start && span_of(c, inner).end <= span_of(c, outer).end;
}

// Says why a handler that seems to be around the call does not take its effect.
static void explain_near_miss(Checker *c, Diagnostic *error, NodeId call, TypeId effect) {
  vector_for (handle, &c->body->handles) {
    NodeId node = (*handle)->node;
    if (type_kind(c->types, effect) != TYPE_EFFECT || node == call || !is_inside(c, call, node)) continue;
    vector_for (arm, &(*handle)->handler->arms) {
      if (arm->operation->parent->id != type_at(c->types, effect)->value) continue;
      if (!is_inside(c, call, child(c, node, 0)))
        add_note(error, "an arm runs outside its own handler, so this needs another one further out");
      else
        add_note(error, "the handler around it is for `%s`; with other type arguments, it is another effect",
                 show_type(c, arm->effect));
      return;
    }
  }
}

void report_unhandled(Checker *c, const Flow *flow, TypeId effect) {
  flow = innermost_cause(c, flow, effect);
  const char *name = show_type(c, effect);
  Diagnostic *error = error_at_node(c, ERROR_UNHANDLED, flow->node, "this performs `%s`, and nothing handles it", name);
  add_chain(c, error, flow, effect);
  explain_near_miss(c, error, flow->node, effect);
  add_help(error,
           "only `IO` may reach `%s`; put the call in `handle ... { ... }`, with an arm for each operation of `%s`",
           name_of(c->program, c->definition->name), name);
}

static void report_own_row(Checker *c, const Flow *flow, TypeId effect, const char *excess, const char *allowed) {
  Diagnostic *error = error_at_node(c, ERROR_ROW_EXCEEDED, flow->node, "this %s, but `%s` is declared `%s`", excess,
                                    name_of(c->program, c->definition->name), allowed);
  NodeId written = child(c, c->definition->node, FUNCTION_ROW);
  if (type_kind(c->types, effect) == TYPE_EFFECT) add_chain(c, error, flow, effect);
  explain_near_miss(c, error, flow->node, effect);
  if (written == NO_NODE) {
    add_note(error, "its trait declares it so");
    if (type_kind(c->types, effect) == TYPE_EFFECT)
      add_help(error, "handle `%s` inside the method", show_type(c, effect));
    return;
  }
  keep_finding(c, (Finding){.node = written, .type = effect, .error = error});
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
    if (is_known_effect(c->types, effect))
      add_help(error, "add `%s` to the row of that type, as in `() -> T / %s`%s", name, name,
               effect == IO_EFFECT ? "" : ", or handle it inside the function");
  } else if (flow->target != c->body->row) {
    error_at(c, ERROR_ROW_EXCEEDED, span, "this %s, but the lambda around it is declared `%s`", excess, allowed);
  } else if (c->definition->kind == DEFINITION_CONSTANT) {
    error_at(c, ERROR_ROW_EXCEEDED, span, "this %s, but a constant's value must be pure", excess);
  } else {
    report_own_row(c, cause, effect, excess, allowed);
  }
}
