// What happens in a plan at a point that may panic or perform an operation, for the handlers and `try`s around it.
#include "check/planner.h"

Variable *mention_variable(Planner *p, const Local *local, NodeId node) {
  Variable *variable = p->visible[local->index];
  if (p->part_depth > variable->part_depth) {
    variable->shared_mentions++;
    variable->last_shared_mention = p->plan->events.count;
  }
  for (Enclosure *enclosure = p->enclosure; enclosure && enclosure->part_depth >= variable->part_depth;
       enclosure = enclosure->outer) {
    if (!enclosure->is_outlined || variable->path >= enclosure->first_path) continue;
    uint32_t *is_captured = map_slot(p->arena, &enclosure->captured, variable->path);
    if (*is_captured) break;
    *is_captured = variable->is_shared = true;
    vector_push(p->arena, &note_for(p, enclosure->expression)->captures, variable->path);
    if (variable->is_guarded && local->is_mutable) report_move_in_guard(p, variable->path, node);
  }
  return variable;
}

static bool is_outside(const Planner *p, const Enclosure *enclosure, const Event *event) {
  if (event->kind == EVENT_NEED || event->kind == EVENT_CLEAR) return event->holder < enclosure->first_holder;
  return event->kind >= EVENT_READ && path_of(p, event->path)->variable->path < enclosure->first_path;
}

// Each kind of access to each place outside the handler, once. A replay neither moves nor revives anything.
void summarise_events(Planner *p, const Enclosure *enclosure, uint32_t first, Events *summary) {
  Map seen = {0};
  for (uint32_t at = first; at < p->plan->events.count; at++) {
    Event event = *event_at(p->plan, at);
    if (!is_outside(p, enclosure, &event)) continue;
    if (event.kind == EVENT_CLEAR && summary == &enclosure->accesses)
      report_repointed(p, event_at(p->plan, at - 1)->node);
    if (event.kind == EVENT_CLEAR) continue;
    if (event.kind != EVENT_NEED) event.holder = NO_HOLDER;
    if (event.kind != EVENT_NEED && event.kind != EVENT_WRITE)
      event.kind = event.kind >= EVENT_LOCK ? EVENT_LOCK : EVENT_READ;
    uint32_t *is_seen =
        map_slot(p->arena, &seen, pair_key(event.kind, event.kind == EVENT_NEED ? event.holder : event.path));
    if (!*is_seen) vector_push(p->arena, summary, event);
    *is_seen = true;
  }
}

static void replay(Planner *p, const Events *summary) {
  if (p->plan->events.count > LIMIT_OWNERSHIP_EVENTS) report_too_complex(p);
  for (uint32_t i = 0; i < summary->count && !p->is_abandoned; i++) {
    Event event = summary->items[i];
    uint32_t at = add_event(p, event.kind, event.path, event.holder, event.node);
    event_at(p->plan, at)->is_replayed = true;
  }
}

// While an arm waits in `resume`, all the rest of the handler may run. What the arm does next must still be allowed
// once that has finished.
void finish_middle_resumes(Planner *p, Enclosure *enclosure, uint32_t start) {
  if (enclosure->middle_resumes.count == 0) return;
  Events *everything = arena_new(p->arena, Events);
  summarise_events(p, enclosure, start, everything);
  vector_push(p->arena, &p->meanwhiles, everything);
  vector_for (at, &enclosure->middle_resumes) event_at(p->plan, *at)->label = p->meanwhiles.count - 1;
  replay(p, &enclosure->late_accesses);
}

static bool may_perform(const Planner *p, TypeId effects, const HandlerArm *arm) {
  for (uint32_t i = 0; i < type_at(p->types, effects)->count; i++) {
    TypeId effect = type_argument(p->types, effects, i);
    if (!is_known_effect(p->types, effect) || matches_pattern(p->types, effect, arm->effect, NULL)) return true;
  }
  return false;
}

// Whether the handler may take one of the effects. If so, what its arms perform is added to them.
static bool may_take(Planner *p, const Enclosure *enclosure, const Expression *cause, TypeId *effects,
                     bool *may_abort) {
  bool does = false;
  TypeId performed = *effects;
  const Definition *operation =
      cause->kind == EXPRESSION_CALL && is_operation(cause->instance.definition) && enclosure == p->enclosure
          ? cause->instance.definition
          : NULL;
  vector_for (arm, &enclosure->expression->handler->arms) {
    if (!may_perform(p, performed, arm)) continue;
    does = true;
    *may_abort |= (!operation || operation == arm->operation) && (arm->resumes == 0 || arm->may_not_resume);
    *effects = row_union(p->types, *effects, evaluate_row(p->program, p->instance.definition->body, arm->row));
  }
  return does;
}

static bool is_watching_handler(const Enclosure *enclosure) {
  return enclosure->is_watching && enclosure->expression->kind == EXPRESSION_HANDLE;
}

// A loan that lasts over a suspension inside the computation cannot be copied with it.
static void note_crossing(Planner *p, const Expression *cause, TypeId row, const Enclosure *repeater) {
  bool may_suspend =
      p->control && power_of_row(p->control, p->instance.definition, row, p->control->greatest) == POWER_SUSPENDS;
  if (!may_suspend && !repeater) return;
  Crossing crossing = {p->plan->events.count, cause->node, repeater ? repeater->first_path : UINT32_MAX, {0}};
  // In each function around this point, what is suspended is the call or the handler that leads here.
  vector_reset(p->arena, &crossing.in_part, p->part_depth + 1);
  crossing.in_part.items[p->part_depth] = cause;
  for (const Enclosure *enclosure = p->enclosure; enclosure; enclosure = enclosure->outer) {
    if (enclosure->is_outlined)
      crossing.in_part.items[enclosure->part_depth] =
          enclosure->is_watching || is_general(p->control, enclosure->expression->handler) ? enclosure->expression
                                                                                           : NULL;
  }
  vector_push(p->arena, &p->crossings, crossing);
}

void replay_arms(Planner *p, const Expression *cause, TypeId row) {
  if (!p->enclosure && !p->control) return;
  TypeId effects = evaluate_row(p->program, p->instance.definition->body, row);
  const Enclosure *repeater = NULL;
  for (const Enclosure *enclosure = p->enclosure; enclosure; enclosure = enclosure->outer) {
    if (!is_watching_handler(enclosure) || !may_take(p, enclosure, cause, &effects, &(bool){false})) continue;
    replay(p, &enclosure->accesses);
    if (enclosure->resumes_twice) repeater = enclosure;
  }
  note_crossing(p, cause, row, repeater);
}

// What is in scope when the computation is not resumed is lost, and what is when it is resumed twice is copied.
static void hold_owners(Planner *p, const Enclosure *enclosure, EventKind kind, NodeId node) {
  if (p->plan->events.count > LIMIT_OWNERSHIP_EVENTS) report_too_complex(p);
  for (uint32_t i = enclosure->owners; i < p->owners.count && !p->is_abandoned; i++) {
    PathId path = p->owners.items[i]->path;
    if (kind == EVENT_REPEAT ? p->owners.items[i]->cleanup >= CLEANUP_DROP : is_linear(p, path))
      add_event(p, kind, path, NO_HOLDER, node);
  }
}

void add_stop_edges(Planner *p, const Expression *cause, TypeId row) {
  if (!p->enclosure) return;
  TypeId effects = evaluate_row(p->program, p->instance.definition->body, row);
  for (const Enclosure *enclosure = p->enclosure; enclosure; enclosure = enclosure->outer) {
    bool may_abort = false;
    if (!enclosure->is_watching ||
        (is_watching_handler(enclosure) && !may_take(p, enclosure, cause, &effects, &may_abort)))
      continue;
    if (may_abort) hold_owners(p, enclosure, EVENT_DROP, cause->node);
    if (enclosure->resumes_twice) hold_owners(p, enclosure, EVENT_REPEAT, cause->node);
    add_jump(p, EVENT_BRANCH, enclosure->landing);
  }
}

void add_drop_edges(Planner *p, uint32_t drop, PathId since) {
  for (const Enclosure *enclosure = p->enclosure; enclosure; enclosure = enclosure->outer) {
    if (!enclosure->is_watching || is_watching_handler(enclosure) || enclosure->first_path > since) continue;
    add_jump(p, EVENT_BRANCH, enclosure->landing);
    event_at(p->plan, drop)->is_caught = vector_last(&p->plan->events).is_caught = true;
  }
}
