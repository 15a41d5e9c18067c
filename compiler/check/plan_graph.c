// The pieces that a plan is built from: events, labels, holders, paths and notes.
#include "check/planner.h"

// A holder from outside a loop that is mentioned inside it may be needed until the outermost such loop ends.
static void mention(Planner *p, Holder holder) {
  if (holder == NO_HOLDER || holder >= p->holders.count) return;
  Stretch *stretch = &p->holders.items[holder];
  stretch->last = p->plan->events.count;
  for (uint32_t depth = p->open_loops.count; depth-- > 0;) {
    if (p->loops.items[p->open_loops.items[depth]].first < stretch->first) return;
    stretch->loop = p->open_loops.items[depth] + 1;
  }
}

uint32_t add_event(Planner *p, EventKind kind, uint32_t subject, Holder holder, NodeId node) {
  mention(p, holder);
  if (kind == EVENT_FLOW) mention(p, subject);
  vector_push(p->arena, &p->plan->events,
              (Event){.kind = (uint8_t)kind, .path = subject, .holder = holder, .node = node, .callee = p->callee});
  return p->plan->events.count - 1;
}

uint32_t new_label(Planner *p) {
  vector_push(p->arena, &p->labels, 0);
  return p->labels.count - 1;
}

void place_label(Planner *p, uint32_t label) {
  p->labels.items[label] = add_event(p, EVENT_LABEL, label, NO_HOLDER, NO_NODE);
}

Holder new_holders(Planner *p, uint32_t count) {
  uint32_t now = p->plan->events.count;
  for (uint32_t i = 0; i < count; i++) vector_push(p->arena, &p->holders, (Stretch){.first = now, .last = now});
  return count > 0 ? p->holders.count - count : NO_HOLDER;
}

// A value that is never made has no holders.
void flow_holders(Planner *p, Holder to, Holder from, uint32_t count) {
  for (uint32_t i = 0; i < count && from != NO_HOLDER && to != NO_HOLDER; i++)
    add_event(p, EVENT_FLOW, from + i, to + i, NO_NODE);
}

void add_to_holders(Planner *p, EventKind kind, Holder first, uint32_t count, NodeId node) {
  for (uint32_t i = 0; i < count && first != NO_HOLDER; i++) add_event(p, kind, 0, first + i, node);
}

Note *note_for(Planner *p, const Expression *expression) {
  Plan *plan = p->plan;
  uint32_t *id = map_slot(p->arena, &plan->note_ids, (uintptr_t)expression);
  if (*id == 0) {
    vector_push(p->arena, &plan->notes, arena_new(p->arena, Note));
    *id = plan->notes.count;
  }
  return plan->notes.items[*id - 1];
}

static Path describe_child(Planner *p, const Path *parent, uint32_t tag, uint32_t index) {
  Path child = {.variable = parent->variable, .next_sibling = parent->first_child, .tag = tag, .index = index};
  if (type_kind(p->types, parent->type) == TYPE_ARRAY) {
    child.step = STEP_ELEMENT;
    child.type = type_argument(p->types, parent->type, 0);
    return child;
  }
  Mode mode = reference_mode(p->types, parent->type);
  child.step = mode == MODE_REF ? STEP_SHARED : mode == MODE_MUT ? STEP_EXCLUSIVE : STEP_FIELD;
  // An arm of a match on an indexed enum can see parts that the variable's own type does not show.
  child.is_unseen =
      tag >= constructor_count(p->program, parent->type) || index >= field_count(p->program, parent->type, tag);
  if (child.is_unseen) {
    child.type = parent->type;
    child.holders = parent->holders;
    return child;
  }
  child.type = erased_field_at(p->program, parent->type, tag, index).type;
  if (parent->holders == NO_HOLDER) return child;
  child.holders = parent->holders + (mode != MODE_VALUE);
  for (uint32_t i = 0; i < index; i++)
    child.holders += count_references_in(p->types, erased_field_at(p->program, parent->type, tag, i).type);
  return child;
}

PathId child_path(Planner *p, PathId parent, uint32_t tag, uint32_t index) {
  Plan *plan = p->plan;
  uint32_t *id = map_slot(p->arena, &plan->children, child_key(parent, tag, index));
  if (*id != NO_PATH) return *id;
  Path child = describe_child(p, path_of(p, parent), tag, index);
  child.parent = parent;
  vector_push(p->arena, &plan->paths, child);
  return *id = path_of(p, parent)->first_child = plan->paths.count - 1;
}

// A part is always made after its whole.
bool is_within(const Planner *p, PathId part, PathId whole) {
  while (part > whole) part = path_of(p, part)->parent;
  return part == whole;
}

void add_demand(Planner *p, Demand demand) { vector_push(p->arena, &p->demands, demand); }
