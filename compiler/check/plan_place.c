// What can happen to a place: it is read, moved, borrowed or assigned to.
#include "check/planner.h"

static bool is_reference_step(const Path *path) { return path->step == STEP_SHARED || path->step == STEP_EXCLUSIVE; }

// An array is read before its index is evaluated, so an array of resources has to stay as it is meanwhile.
static PathId trace_element(Planner *p, const Expression *access, bool is_read) {
  const Expression *base = access->operands[0];
  PathId array = trace_place(p, base, is_read);
  Holder loan = NO_HOLDER;
  if (is_read && !is_plain_index(access->operands[1])) {
    if (nature_here(p, base->type))
      loan = borrow_path(p, array, PASS_SHARED, false, base->node);
    else
      access_path(p, EVENT_READ, array, base->node);
  }
  plan_value(p, access->operands[1]);
  add_to_holders(p, EVENT_NEED, loan, 1, access->node);
  add_stop_edges(p, access, PURE_ROW);
  return path_of(p, array)->type == STRING_TYPE ? array : child_path(p, array, 0, 0);
}

// Evaluates what the place is found by, and does nothing to the place. A string stands for its characters.
PathId trace_place(Planner *p, const Expression *place, bool is_read) {
  if (place->kind == EXPRESSION_LOCAL) return mention_variable(p, place->local, place->node)->path;
  if (!is_step(place)) return keep_temporary(p, place, plan_value(p, place));
  if (place->kind == EXPRESSION_INDEX) return trace_element(p, place, is_read);
  PathId base = trace_place(p, place->operands[0], is_read);
  uint32_t index = place->name ? find_field(p->program, path_of(p, base)->type, place->name) : place->position;
  // In an arm of a match on an indexed enum, the operand's type can show more than its variable's.
  if (index == NO_FIELD) index = find_field(p->program, place->operands[0]->type, place->name);
  return child_path(p, base, place->variant, index);
}

// Going through a reference uses it. A name for a plain value behind one is a copy, so it can do without.
static void need_references_to(Planner *p, PathId id, NodeId node) {
  const Variable *variable = path_of(p, id)->variable;
  for (; id != NO_PATH; id = path_of(p, id)->parent) {
    if (is_reference_step(path_of(p, id)))
      add_to_holders(p, EVENT_NEED, path_of(p, path_of(p, id)->parent)->holders, 1, node);
  }
  if (variable->loan && nature_at(p, variable->path)) add_to_holders(p, EVENT_NEED, variable->loan, 1, node);
}

static uint32_t references_at(const Planner *p, PathId path) {
  return count_references_in(p->types, path_of(p, path)->type);
}

void access_path(Planner *p, EventKind kind, PathId path, NodeId node) {
  need_references_to(p, path, node);
  if (kind != EVENT_WRITE) add_to_holders(p, EVENT_NEED, path_of(p, path)->holders, references_at(p, path), node);
  add_event(p, kind, path, NO_HOLDER, node);
}

// The place may be assigned to while the value is still in use, so the value has holders of its own.
static Holder copy_holders(Planner *p, PathId path) {
  uint32_t count = references_at(p, path);
  Holder copy = new_holders(p, count);
  flow_holders(p, copy, path_of(p, path)->holders, count);
  return copy;
}

Holder read_path(Planner *p, PathId path, NodeId node) {
  PathId root = path_of(p, path)->variable->path;
  bool is_enough = is_linear_variable(p, root) && !nature_at(p, root) &&
                   path_of(p, root)->variable->loop_depth == p->open_loops.count;
  path_of(p, root)->is_moved |= is_enough;
  access_path(p, is_enough ? EVENT_LOOK : EVENT_READ, path, node);
  return copy_holders(p, path);
}

static bool has_own_drop(const Planner *p, TypeId type) {
  const Definition *declared = type_definition(p->program, type);
  return declared && (declared->nature & HAS_DROP);
}

// The reference, element or `Drop` type that the path lies in, if anything stops it from being moved out; or NO_PATH.
// What is only lent is the greater obstacle, so it is the one given if there are several.
static PathId find_obstacle(const Planner *p, PathId id) {
  const Variable *variable = path_of(p, id)->variable;
  if (variable->tenure != TENURE_OWNED) return variable->path;
  PathId obstacle = NO_PATH;
  for (; id != variable->path; id = path_of(p, id)->parent) {
    const Path *path = path_of(p, id);
    if (is_reference_step(path)) return id;
    if (path->step == STEP_ELEMENT || has_own_drop(p, path_of(p, path->parent)->type)) obstacle = id;
  }
  return obstacle;
}

// A plain value behind a reference is copied even for an `own` parameter, since it is not ours to give up.
static bool is_copied(const Planner *p, PathId path, Passing passing, PathId obstacle) {
  if (nature_at(p, path) || is_linear_variable(p, path)) return false;
  const Path *blocked = path_of(p, obstacle);
  return passing != PASS_OWN || !path_of(p, path)->variable->local->name ||
         (obstacle != NO_PATH && (blocked->step == STEP_ROOT || is_reference_step(blocked)));
}

static bool may_move(Planner *p, PathId path, PathId obstacle, NodeId node) {
  const Variable *variable = path_of(p, path)->variable;
  bool is_plain = is_linear_variable(p, path) && !nature_at(p, path);
  if (obstacle != NO_PATH && !is_plain)
    report_immovable(p, path, obstacle, node);
  else if (variable->guard_depth < p->guard_depth)
    report_move_in_guard(p, path, node);
  else if (variable->loop_depth < p->open_loops.count && is_linear(p, path))
    report_linear_misuse(p, path, node, "used inside a loop that it is declared outside of");
  else
    return true;
  return false;
}

Holder take_path(Planner *p, PathId path, Passing passing, NodeId node, const Expression *taker) {
  PathId obstacle = find_obstacle(p, path);
  if (is_copied(p, path, passing, obstacle) || !may_move(p, path, obstacle, node)) return read_path(p, path, node);
  path_of(p, path)->is_moved = true;
  access_path(p, EVENT_MOVE, path, node);
  bool has_flag = (nature_at(p, path) & IS_RESOURCE) || is_linear_variable(p, path);
  path_of(p, path)->variable->has_moves |= has_flag;
  if (taker && has_flag) vector_push(p->arena, &note_for(p, taker)->moves, path);
  return copy_holders(p, path);
}

// The new reference depends on each that leads to the place, up to a shared one, which could as well have been copied.
// True if there is such a one: then nothing can change the place, and it needs no loan of its own.
static bool inherit_loans(Planner *p, Holder holder, PathId id, bool is_kept) {
  const Variable *variable = path_of(p, id)->variable;
  for (; id != NO_PATH; id = path_of(p, id)->parent) {
    if (is_reference_step(path_of(p, id))) flow_holders(p, holder, path_of(p, path_of(p, id)->parent)->holders, 1);
    if (path_of(p, id)->step == STEP_SHARED) return true;
  }
  if (is_kept || nature_at(p, variable->path)) flow_holders(p, holder, variable->loan, 1);
  return variable->tenure == TENURE_SHARED;
}

// A `mut` reference is an address, so the variable that it points into has to be in memory.
static void give_address(Planner *p, PathId id, NodeId node) {
  Variable *variable = path_of(p, id)->variable;
  for (PathId step = id; step != NO_PATH; step = path_of(p, step)->parent) {
    if (is_reference_step(path_of(p, step))) return;
  }
  if (variable->is_guarded) report_move_in_guard(p, id, node);
  variable->is_boxed = p->has_boxes = true;
}

Holder borrow_path(Planner *p, PathId path, Passing passing, bool is_kept, NodeId node) {
  uint32_t count = references_at(p, path);
  Holder holder = new_holders(p, count + 1);
  need_references_to(p, path, node);
  bool is_frozen = inherit_loans(p, holder, path, is_kept);
  uint32_t loan =
      add_event(p, passing == PASS_EXCLUSIVE ? EVENT_LOCK : EVENT_SHARE, path, is_frozen ? NO_HOLDER : holder, node);
  event_at(p->plan, loan)->is_for_call = !is_kept;
  flow_holders(p, holder + 1, path_of(p, path)->holders, count);
  if (passing == PASS_EXCLUSIVE && is_kept) give_address(p, path, node);
  return holder;
}

// Branches that all end behind a reference choose among places, and so move nothing.
Holder plan_lent(Planner *p, const Expression *expression, bool is_kept) {
  ExpressionKind kind = expression->kind;
  bool has_branches =
      kind == EXPRESSION_IF || kind == EXPRESSION_MATCH || (kind == EXPRESSION_BLOCK && expression->count > 0);
  if (has_branches && (is_kept || nature_here(p, expression->type)) && always_yields(expression, is_lent_place))
    return plan_branches(p, expression, INTO_LOAN);
  return borrow_path(p, trace_place(p, expression, true), PASS_SHARED, is_kept, expression->node);
}

// Gives the drop, or 0 if there is none.
static uint32_t drop_old_value(Planner *p, const Expression *assignment, PathId path) {
  if (!(nature_at(p, path) & IS_RESOURCE) && !is_linear(p, path)) return 0;
  Note *note = note_for(p, assignment);
  note->place = path;
  add_demand(p, (Demand){.type = path_of(p, path)->type, .node = assignment->node});
  return add_drop(p, &note->drops_within, path, assignment->node);
}

// In `a += b`, the operator is given the old value. If dropping an old value panics, the new one is in place by then.
void plan_assignment(Planner *p, const Expression *assignment) {
  const Expression *place = assignment->operands[0];
  PathId path = trace_place(p, place, false);
  Holder value = plan_value(p, assignment->operands[1]);
  if (assignment->operation != TOKEN_END) {
    take_path(p, path, PASS_COPY_OR_MOVE, place->node, assignment);
    demand_operator(p, assignment);
  }
  add_stop_edges(p, assignment, PURE_ROW);
  uint32_t drop = drop_old_value(p, assignment, path);
  access_path(p, EVENT_WRITE, path, place->node);
  add_to_holders(p, EVENT_CLEAR, path_of(p, path)->holders, references_at(p, path), NO_NODE);
  flow_holders(p, path_of(p, path)->holders, value, references_at(p, path));
  if (drop > 0) add_drop_edges(p, drop, p->plan->paths.count);
}
