// Which places may have been moved, and which may still be there: a forward dataflow analysis with two bits for each
// path that is ever moved. It finds uses after moves, tells each drop whether it needs a flag, and demands that linear
// values are gone when their drop is reached.
#include "check/planner.h"

typedef uint64_t *State;

// Explaining a use after a move takes a search, so a body full of them gets only so many.
enum { MOST_SEARCHES = 200 };

typedef struct {
  Planner *p;
  uint32_t words;
  State now;
  bool is_reachable, is_final, has_changed;
  bool may_have_dropped; // at the latest drop whose panic would be caught
  State *at_label;       // NULL until a jump gets there
  bool *is_loop_head;
  Vector(State) spare;
  uint32_t searches;
  Indices unspent; // the drops of linear values that are still there
} Mover;

static uint32_t number_paths(Planner *p, PathId id, uint32_t next) {
  Path *path = path_of(p, id);
  path->first_bit = next;
  next += path->is_moved;
  for (PathId child = path->first_child; child != NO_PATH; child = path_of(p, child)->next_sibling)
    next = number_paths(p, child, next);
  return path->end_bit = next;
}

static Presence presence_of(const Mover *m, uint32_t bit) {
  return m->now[bit / 32] >> bit % 32 * 2 & (MAY_BE_THERE | MAY_BE_MOVED);
}

static void change_presence(Mover *m, uint32_t bit, uint64_t removed, uint64_t added) {
  m->now[bit / 32] = (m->now[bit / 32] & ~(removed << bit % 32 * 2)) | added << bit % 32 * 2;
}

static void set_presence(Mover *m, const Path *path, Presence presence) {
  for (uint32_t bit = path->first_bit; bit < path->end_bit; bit++)
    change_presence(m, bit, MAY_BE_THERE | MAY_BE_MOVED, presence);
}

static bool merge(const Mover *m, State into, const uint64_t *from) {
  uint64_t added = 0;
  for (uint32_t i = 0; i < m->words; i++) {
    added |= from[i] & ~into[i];
    into[i] |= from[i];
  }
  return added != 0;
}

static void jump(Mover *m, uint32_t label) {
  State *there = &m->at_label[label];
  bool is_first = !*there;
  if (is_first) {
    *there = m->spare.count > 0 ? vector_pop(&m->spare) : arena_array(m->p->arena, uint64_t, m->words);
    memset(*there, 0, m->words * sizeof(uint64_t));
  }
  m->has_changed |= (merge(m, *there, m->now) || is_first) && m->is_loop_head[label];
}

// Only a loop's state is kept, so memory follows the depth of the branches and not their number.
static void arrive(Mover *m, uint32_t label) {
  State there = m->at_label[label];
  if (!there) return;
  if (!m->is_reachable) memset(m->now, 0, m->words * sizeof(uint64_t));
  merge(m, m->now, there);
  m->is_reachable = true;
  if (m->is_loop_head[label]) return;
  vector_push(m->p->arena, &m->spare, there);
  m->at_label[label] = NULL;
}

// Whether control can get from the move to the use without the path being given a new value.
static bool reaches(Mover *m, uint32_t move, uint32_t use) {
  Planner *p = m->p;
  bool *is_seen = arena_array(p->arena, bool, p->labels.count);
  Indices starts = {0};
  vector_push(p->arena, &starts, move + 1);
  while (starts.count > 0) {
    for (uint32_t at = vector_pop(&starts);; at++) {
      const Event *event = event_at(p->plan, at);
      if (at == use) return true;
      if (is_jump(event) && !is_seen[event->label]) {
        is_seen[event->label] = true;
        vector_push(p->arena, &starts, p->labels.items[event->label]);
      }
      bool revives = (event->kind == EVENT_WRITE || event->kind == EVENT_START) &&
                     is_within(p, event_at(p->plan, move)->path, event->path);
      if (revives || event->kind == EVENT_JUMP || event->kind == EVENT_STOP) break;
    }
  }
  return false;
}

// The nearest move before the use that reaches it, or else one later in a loop around it.
static Event *find_move(Mover *m, uint32_t use) {
  Planner *p = m->p;
  uint32_t count = p->plan->events.count;
  PathId used = event_at(p->plan, use)->path;
  for (uint32_t distance = 1; distance <= count && m->searches < MOST_SEARCHES; distance++) {
    uint32_t at = (use + count - distance) % count;
    Event *move = event_at(p->plan, at);
    if (move->kind != EVENT_MOVE || !(is_within(p, used, move->path) || is_within(p, move->path, used))) continue;
    m->searches++;
    if (reaches(m, at, use)) return move;
  }
  return NULL;
}

// An assignment needs only what the place is a part of.
static void check_use(Mover *m, uint32_t at) {
  Event *use = event_at(m->p->plan, at);
  const Path *path = path_of(m->p, use->path);
  Presence found = 0;
  uint32_t end = use->is_shallow || use->is_base ? path->first_bit + path->is_moved : path->end_bit;
  for (uint32_t bit = path->first_bit;
       bit < end && (use->kind != EVENT_WRITE || use->is_replayed) && !(found & MAY_BE_MOVED); bit++)
    found = presence_of(m, bit);
  for (PathId outer = path->parent; outer != NO_PATH && !(found & MAY_BE_MOVED); outer = path_of(m->p, outer)->parent) {
    if (path_of(m->p, outer)->is_moved) found = presence_of(m, path_of(m->p, outer)->first_bit);
  }
  if (!(found & MAY_BE_MOVED) || path->variable->is_reported) return;
  Event *move = find_move(m, at);
  if (!move || !move->is_blamed) report_use_after_move(m->p, use, move, !(found & MAY_BE_THERE));
  if (move) move->is_blamed = true;
  use->is_reported = use->is_blamed = true;
}

static void record_presences(Mover *m, uint32_t drop, PathId id) {
  Planner *p = m->p;
  const Path *path = path_of(p, id);
  if (path->is_moved) *map_slot(p->arena, &p->plan->presences, pair_key(drop, id)) = presence_of(m, path->first_bit);
  for (PathId child = path->first_child; child != NO_PATH && has_moved_parts(p->plan, id);
       child = path_of(p, child)->next_sibling)
    record_presences(m, drop, child);
}

// A tuple or struct that only contains such values has none once they are all gone.
static bool part_may_hold(Program *program, const Plan *plan, uint32_t drop, Nature nature, PathId id, TypeId type,
                          Presence outer) {
  Presence presence = presence_at(plan, drop, id, outer);
  const Path *path = path_at(plan, id);
  const Definition *declared = type_definition(program, type);
  bool is_duty = nature != HAS_DROP && id != NO_PATH && path->step == STEP_ROOT &&
                 path->variable->local->quantity == QUANTITY_LINEAR;
  if (!(presence & MAY_BE_THERE) || !(is_duty || (nature_of(program, type) & nature))) return false;
  if (is_duty || !has_moved_parts(plan, id) || (nature == IS_LINEAR && declared && (declared->nature & IS_LINEAR)))
    return true;
  for (uint32_t tag = 0; tag < constructor_count(program, type); tag++) {
    for (uint32_t i = 0; i < field_count(program, type, tag); i++) {
      if (part_may_hold(program, plan, drop, nature, find_child(plan, id, tag, i),
                        erased_field_at(program, type, tag, i).type, presence))
        return true;
    }
  }
  return false;
}

bool may_hold(Program *program, const Plan *plan, uint32_t drop, Nature nature) {
  PathId path = event_at(plan, drop)->path;
  return event_at(plan, drop)->is_reached &&
         part_may_hold(program, plan, drop, nature, path, path_at(plan, path)->type, MAY_BE_THERE);
}

static void visit_drop(Mover *m, uint32_t at) {
  Planner *p = m->p;
  Event *drop = event_at(p->plan, at);
  if (!m->is_final && !drop->is_caught) return;
  record_presences(m, at, drop->path);
  drop->is_reached = true;
  m->may_have_dropped = drop->is_caught && may_hold(p->program, p->plan, at, HAS_DROP);
  if (!m->is_final) return;
  if (drop->kind == EVENT_REPEAT && may_hold(p->program, p->plan, at, IS_RESOURCE))
    report_repeated(p, drop->path, drop->node, "");
  if (drop->kind == EVENT_DROP && !path_of(p, drop->path)->variable->is_taken_apart &&
      may_hold(p->program, p->plan, at, IS_LINEAR))
    vector_push(p->arena, &m->unspent, at);
}

static void visit_access(Mover *m, uint32_t at) {
  const Event *event = event_at(m->p->plan, at);
  const Path *path = path_of(m->p, event->path);
  if (event->kind == EVENT_DROP || event->kind == EVENT_REPEAT) visit_drop(m, at);
  if (m->is_final && event->kind >= EVENT_READ) check_use(m, at);
  if (event->kind == EVENT_START || (event->kind == EVENT_WRITE && !event->is_replayed))
    set_presence(m, path, MAY_BE_THERE);
  if (event->kind == EVENT_MOVE) set_presence(m, path, MAY_BE_MOVED);
  if (event->kind == EVENT_LOOK) change_presence(m, path_of(m->p, path->variable->path)->first_bit, MAY_BE_THERE, 0);
}

static void run_pass(Mover *m) {
  m->has_changed = false;
  for (uint32_t at = 0; at < m->p->plan->events.count; at++) {
    const Event *event = event_at(m->p->plan, at);
    if (event->kind == EVENT_LABEL) arrive(m, event->label);
    m->is_reachable |= event->kind == EVENT_ENTER;
    if (!m->is_reachable) continue;
    if (is_jump(event) && (!event->is_caught || m->may_have_dropped)) jump(m, event->label);
    if (event->kind >= EVENT_START) visit_access(m, at);
    m->is_reachable = event->kind != EVENT_JUMP && event->kind != EVENT_STOP;
  }
}

void check_moves(Planner *p) {
  uint32_t bits = 0;
  for (PathId id = 1; id < p->plan->paths.count; id++) {
    if (path_of(p, id)->step == STEP_ROOT) bits = number_paths(p, id, bits);
  }
  Mover m = {.p = p, .words = bits / 32 + 1};
  m.now = arena_array(p->arena, uint64_t, m.words);
  m.at_label = arena_array(p->arena, State, p->labels.count);
  m.is_loop_head = arena_array(p->arena, bool, p->labels.count);
  for (uint32_t at = 0; at < p->plan->events.count && bits > 0; at++) {
    const Event *event = event_at(p->plan, at);
    if (is_jump(event) && p->labels.items[event->label] < at) m.is_loop_head[event->label] = m.has_changed = true;
  }
  while (m.has_changed) run_pass(&m);
  m.is_final = true;
  run_pass(&m);
  // A second use is the better thing to point at, so these wait until all such are found.
  vector_for (drop, &m.unspent) report_unspent(p, event_at(p->plan, *drop));
}
