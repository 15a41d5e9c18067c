// Variables and their scopes. A value without a name lasts until the end of its statement, condition or branch.
#include "check/planner.h"

static Variable *add_variable(Planner *p, const Local *local, TypeId type, Tenure tenure) {
  Variable *variable = arena_new(p->arena, Variable);
  *variable = (Variable){.local = local,
                         .path = p->plan->paths.count,
                         .tenure = tenure,
                         .loan = new_holders(p, tenure == TENURE_SHARED),
                         .start = p->plan->events.count,
                         .end = UINT32_MAX,
                         .loop_depth = p->open_loops.count,
                         .guard_depth = p->guard_depth,
                         .part_depth = p->part_depth};
  Path root = {.variable = variable, .type = type, .holders = new_holders(p, count_references_in(p->types, type))};
  vector_push(p->arena, &p->plan->paths, root);
  add_event(p, EVENT_START, variable->path, NO_HOLDER, local->node);
  return variable;
}

Variable *new_variable(Planner *p, const Local *local, Tenure tenure) {
  return p->visible[local->index] = add_variable(p, local, type_here(p, local->type), tenure);
}

Variable *start_local(Planner *p, const Local *local) {
  Tenure tenure = local->mode == MODE_REF ? TENURE_SHARED : local->mode == MODE_MUT ? TENURE_EXCLUSIVE : TENURE_OWNED;
  Variable *variable = p->plan->variables[local->index] = new_variable(p, local, tenure);
  const Variable *earlier = p->first_attempt ? p->first_attempt->variables[local->index] : NULL;
  variable->is_boxed =
      earlier && (earlier->is_boxed || (earlier->is_shared && (local->is_mutable || earlier->has_moves)));
  return variable;
}

Variable *start_unnamed(Planner *p, NodeId node, TypeId type, Tenure tenure) {
  Local *local = arena_new(p->arena, Local);
  *local = (Local){.type = type, .node = node, .index = p->plan->local_count++};
  return add_variable(p, local, type, tenure);
}

static Cleanup cleanup_for(const Planner *p, const Variable *variable) {
  TypeId type = path_of(p, variable->path)->type;
  bool is_owned = variable->tenure == TENURE_OWNED;
  if (is_linear_variable(p, variable->path) || (is_owned && (nature_of(p->program, type) & IS_RESOURCE)))
    return CLEANUP_DROP;
  return variable->is_boxed ? CLEANUP_BOX : CLEANUP_NONE;
}

void enter_scope(Planner *p, Variable *variable) {
  if (variable->cleanup == CLEANUP_NONE) variable->cleanup = cleanup_for(p, variable);
  vector_push(p->arena, &p->scope, variable);
  if (variable->cleanup == CLEANUP_NONE) return;
  vector_push(p->arena, &p->owners, variable);
  add_demand(p, (Demand){.type = path_of(p, variable->path)->type, .node = variable->local->node});
}

uint32_t add_drop(Planner *p, Indices *drops, PathId path, NodeId node) {
  if (p->plan->events.count > LIMIT_OWNERSHIP_EVENTS) report_too_complex(p);
  vector_push(p->arena, drops, add_event(p, EVENT_DROP, path, NO_HOLDER, node));
  return vector_last(drops);
}

// On a jump out of a `try`, the variables from outside it are dropped once it has been left.
static uint32_t drop_variable(Planner *p, Indices *drops, const Variable *variable, NodeId node) {
  uint32_t drop = add_drop(p, drops, variable->path, node);
  add_drop_edges(p, drop, variable->path);
  return drop;
}

void leave_scope(Planner *p, uint32_t height, const Expression *last) {
  while (p->scope.count > height) {
    Variable *variable = vector_pop(&p->scope);
    if (variable->cleanup != CLEANUP_NONE) {
      uint32_t drop = drop_variable(p, &note_for(p, last)->drops_after, vector_pop(&p->owners), NO_NODE);
      event_at(p->plan, drop)->ends_scope = true;
    }
    variable->end = add_event(p, EVENT_END, variable->path, NO_HOLDER, NO_NODE);
    variable->end_offset = end_of_expression(p->syntax, last);
  }
}

void drop_owners(Planner *p, const Expression *expression, bool is_within, uint32_t kept, NodeId node) {
  for (uint32_t i = p->owners.count; i > kept && !p->is_abandoned; i--) {
    Note *note = note_for(p, expression);
    drop_variable(p, is_within ? &note->drops_within : &note->drops_after, p->owners.items[i - 1], node);
  }
}

// Where control never reaches the end of a scope, nothing is dropped, but nothing may be freed too early either.
void keep_boxes(Planner *p, const Expression *expression) {
  for (uint32_t i = 0; i < p->owners.count && (p->first_attempt || p->keeps_closures); i++) {
    const Variable *owner = p->owners.items[i];
    if (owner->is_boxed || owner->cleanup == CLEANUP_CLOSURE)
      vector_push(p->arena, &note_for(p, expression)->held, owner->path);
  }
}

// A plain value is only ever lent as a copy, so it may as well last as long as the function.
PathId keep_temporary(Planner *p, const Expression *expression, Holder holders) {
  TypeId type = type_here(p, expression->type);
  Variable *variable =
      start_unnamed(p, expression->node, type, is_literal_or_global(expression) ? TENURE_STATIC : TENURE_OWNED);
  flow_holders(p, path_of(p, variable->path)->holders, holders, count_references_in(p->types, type));
  if (nature_of(p->program, type) & IS_RESOURCE) enter_scope(p, variable);
  if (variable->cleanup != CLEANUP_NONE) note_for(p, expression)->temporary = variable;
  return variable->path;
}
