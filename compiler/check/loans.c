// Borrows. A loan flows from holder to holder, an access that conflicts with it breaks it, and it is an error to need
// a holder of a broken loan. So a borrow lasts exactly until the last use of any reference derived from it.
//
// Each fact (this holder has this loan, broken or not) flows by itself, so one loan is followed by a search of the
// graph. Most need none: nothing that could conflict with them stands between their start and their last holder's end.
#include "check/planner.h"

enum { UNBROKEN = 0, OUT_OF_SCOPE = UINT32_MAX, NEVER = UINT32_MAX };

typedef struct {
  uint32_t at;
  Holder holder;
  uint32_t breaker; // the event that broke the loan, on the way here
} Fact;

typedef struct {
  Planner *p;
  uint32_t loan;
  const Variable *owner; // NULL if what is lent does not end with a variable's scope
  Vector(Fact) pending;
  Map visits; // by label, holder and brokenness: the loan that was last there
  uint32_t last_need;
  uint64_t steps;
} Search;

static bool is_change(EventKind kind) { return kind >= EVENT_LOCK || kind == EVENT_END; }

static bool lies_behind_reference(const Planner *p, PathId part, PathId whole) {
  for (; part != whole; part = path_of(p, part)->parent) {
    if (path_of(p, part)->step == STEP_EXCLUSIVE) return true;
  }
  return false;
}

// Once a reference points elsewhere, a loan of what it pointed to can no longer be broken through it.
static bool ends_loan(const Planner *p, const Event *loan, const Event *event) {
  return (event->kind == EVENT_WRITE || event->kind == EVENT_START) && !loan->is_for_call &&
         is_within(p, loan->path, event->path) && lies_behind_reference(p, loan->path, event->path);
}

static bool conflicts(const Planner *p, const Event *loan, const Event *event) {
  if (event->kind < EVENT_READ || event->is_shallow || (loan->kind == EVENT_SHARE && !is_change(event->kind)))
    return false;
  return is_within(p, loan->path, event->path) || is_within(p, event->path, loan->path);
}

// The access that conflicts, which may be one of those that happen meanwhile; or NULL.
static Event *find_conflict(const Planner *p, const Event *loan, Event *event) {
  if (event->kind != EVENT_MEANWHILE) return conflicts(p, loan, event) ? event : NULL;
  vector_for (access, p->meanwhiles.items[event->label]) {
    access->is_replayed = true;
    if (conflicts(p, loan, access) && access->node != loan->node) return access;
  }
  return NULL;
}

static bool is_first_visit(Search *search, uint32_t label, Fact fact) {
  uint32_t *visitor =
      map_slot(search->p->arena, &search->visits, pair_key(label, fact.holder << 1 | (fact.breaker != UNBROKEN)));
  bool is_first = *visitor != search->loan;
  *visitor = search->loan;
  return is_first;
}

// False once the loan has been reported.
static bool visit_need(Search *search, Fact fact) {
  Planner *p = search->p;
  Event *need = event_at(p->plan, fact.at);
  const Event *loan = event_at(p->plan, search->loan);
  if (fact.at > search->last_need) search->last_need = fact.at;
  if (fact.breaker == UNBROKEN && need->kind == EVENT_ESCAPE && search->owner) fact.breaker = OUT_OF_SCOPE;
  if (fact.breaker == UNBROKEN) return true;
  Event *culprit = fact.breaker == OUT_OF_SCOPE ? need : find_conflict(p, loan, event_at(p->plan, fact.breaker));
  if (!culprit->is_reported && culprit == need)
    report_outlived(p, loan, need);
  else if (!culprit->is_reported)
    report_conflict(p, loan, culprit, need);
  culprit->is_reported = true;
  return false;
}

// Follows one fact as far as control falls through. False once the loan has been reported.
static bool follow_fact(Search *search, Fact fact) {
  Planner *p = search->p;
  const Event *loan = event_at(p->plan, search->loan);
  Stretch stretch = p->holders.items[fact.holder];
  for (; fact.at >= stretch.first && fact.at <= stretch.last; fact.at++, search->steps++) {
    const Event *event = event_at(p->plan, fact.at);
    EventKind kind = event->kind;
    bool is_whole = fact.breaker == UNBROKEN;
    if (is_whole && search->owner && (fact.at < search->owner->start || fact.at >= search->owner->end))
      fact.breaker = OUT_OF_SCOPE;
    else if (is_whole && ends_loan(p, loan, event))
      break;
    else if (is_whole && find_conflict(p, loan, event_at(p->plan, fact.at)))
      fact.breaker = fact.at;
    if (kind == EVENT_LABEL && !is_first_visit(search, event->label, fact)) break;
    if (is_jump(event))
      vector_push(p->arena, &search->pending, (Fact){p->labels.items[event->label], fact.holder, fact.breaker});
    if (kind == EVENT_FLOW && event->source == fact.holder)
      vector_push(p->arena, &search->pending, (Fact){fact.at + 1, event->holder, fact.breaker});
    if (kind == EVENT_JUMP || kind == EVENT_STOP || (kind == EVENT_CLEAR && event->holder == fact.holder)) break;
    if ((kind == EVENT_NEED || kind == EVENT_ESCAPE) && event->holder == fact.holder && !visit_need(search, fact))
      return false;
  }
  return true;
}

static void follow_loan(Search *search, uint32_t at) {
  Planner *p = search->p;
  const Event *loan = event_at(p->plan, at);
  const Variable *variable = path_of(p, loan->path)->variable;
  bool is_local = variable->tenure == TENURE_OWNED || variable->tenure == TENURE_CAPTURED;
  search->owner = is_local && !lies_behind_reference(p, loan->path, variable->path) ? variable : NULL;
  search->loan = search->last_need = at;
  search->pending.count = 0;
  vector_push(p->arena, &search->pending, (Fact){at + 1, loan->holder, UNBROKEN});
  while (search->pending.count > 0 && search->steps <= LIMIT_LOAN_STEPS &&
         follow_fact(search, vector_pop(&search->pending)))
    continue;
  if (search->steps > LIMIT_LOAN_STEPS) report_too_complex(p);
}

// For each holder, the stretch over which it or any holder that it flows to may be in use. It starts at the earliest
// loop that may bring one of them round again, and never ends if one is returned.
static Stretch *find_reaches(Planner *p) {
  Stretch *reaches = arena_array(p->arena, Stretch, p->holders.count);
  for (Holder holder = 1; holder < p->holders.count; holder++) {
    Stretch *own = &p->holders.items[holder];
    const Stretch *loop = own->loop ? &p->loops.items[own->loop - 1] : NULL;
    if (loop && loop->last > own->last) own->last = loop->last;
    reaches[holder] = (Stretch){.first = loop ? loop->first : NEVER, .last = own->last};
  }
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (uint32_t at = p->plan->events.count; at-- > 0;) {
      const Event *event = event_at(p->plan, at);
      if (event->kind == EVENT_ESCAPE) reaches[event->holder].last = NEVER;
      if (event->kind != EVENT_FLOW) continue;
      Stretch to = reaches[event->holder];
      Stretch *from = &reaches[event->source];
      has_grown |= to.first < from->first || to.last > from->last;
      if (to.first < from->first) from->first = to.first;
      if (to.last > from->last) from->last = to.last;
    }
  }
  return reaches;
}

// By path, counted from the end of the events: the next access to it or to a part of it, and the next to all of it.
// The second of each pair only counts changes.
typedef struct {
  uint32_t inside[2], whole[2];
} Upcoming;

static void note_access(const Planner *p, Upcoming *upcoming, const Event *event, uint32_t distance) {
  for (int changes = 0; changes <= is_change(event->kind); changes++) {
    upcoming[event->path].whole[changes] = distance;
    for (PathId id = event->path; id != NO_PATH; id = path_of(p, id)->parent) upcoming[id].inside[changes] = distance;
  }
}

static bool may_be_broken(const Planner *p, const Upcoming *upcoming, uint32_t at, Stretch reach) {
  const Event *loan = event_at(p->plan, at);
  int changes = loan->kind == EVENT_SHARE;
  uint32_t nearest = upcoming[loan->path].inside[changes];
  for (PathId id = loan->path; id != NO_PATH; id = path_of(p, id)->parent) {
    if (upcoming[id].whole[changes] > nearest) nearest = upcoming[id].whole[changes];
  }
  const Variable *variable = path_of(p, loan->path)->variable;
  bool may_outlive = reach.last >= variable->end && !lies_behind_reference(p, loan->path, variable->path);
  return may_outlive || p->meanwhiles.count > 0 || reach.first <= at ||
         (nearest > 0 && p->plan->events.count - nearest <= reach.last);
}

static uint32_t first_crossing_after(const Planner *p, uint32_t at) {
  uint32_t first = 0;
  for (uint32_t end = p->crossings.count; first < end;) {
    uint32_t middle = (first + end) / 2;
    if (p->crossings.items[middle].at > at)
      end = middle;
    else
      first = middle + 1;
  }
  return first;
}

typedef struct {
  const Crossing *items;
  uint32_t count;
} Crossings;

// Those that a loan may be held across, while its variable is in scope.
static Crossings crossings_of_loan(const Planner *p, uint32_t at, Stretch reach) {
  const Variable *variable = path_of(p, event_at(p->plan, at)->path)->variable;
  uint32_t first = first_crossing_after(p, reach.first < at ? reach.first : at);
  while (first < p->crossings.count && p->crossings.items[first].at < variable->start) first++;
  uint32_t end = first;
  while (end < p->crossings.count && p->crossings.items[end].at <= reach.last &&
         p->crossings.items[end].at < variable->end)
    end++;
  return first < end ? (Crossings){p->crossings.items + first, end - first} : (Crossings){0};
}

// A call that returns a reference may exchange one that is kept for one to any part of what it points to.
static void note_address(Planner *p, const Event *loan, const Expression *suspended) {
  Note *note = note_for(p, suspended);
  note->holds_loan |= p->is_given_references && !loan->is_for_call && path_of(p, loan->path)->type > UNIT_TYPE;
  if (!note->holds_loan) vector_push(p->arena, &note->lent, loan->path);
}

// An exclusive loan of a variable inside a computation counts as a resource of the frame that has the variable. A
// variable outside stays where it is, but its cells do not: one resumption may free or share them before the next.
static void find_suspended_loans(Planner *p, uint32_t at, Stretch reach) {
  const Event *loan = event_at(p->plan, at);
  const Variable *variable = path_of(p, loan->path)->variable;
  bool is_owned = variable->tenure == TENURE_OWNED && !lies_behind_reference(p, loan->path, variable->path);
  bool is_used_elsewhere = variable->shared_mentions > 1 || variable->last_shared_mention > at;
  Crossings crossings = crossings_of_loan(p, at, reach);
  vector_for (crossing, &crossings) {
    if (is_owned && variable->path >= crossing->first_repeated)
      report_repeated(p, variable->path, crossing->node, "the `mut` borrow of ");
    const Expression *in_own_frame = crossing->in_part.items[variable->part_depth];
    if (in_own_frame && is_owned) note_for(p, in_own_frame)->holds_loan = true;
    if (in_own_frame && !is_owned) note_address(p, loan, in_own_frame);
    if (is_used_elsewhere) note_address(p, loan, vector_last(&crossing->in_part));
  }
}

static bool may_follow(const Planner *p, uint32_t later, uint32_t at) {
  bool may = later > at;
  vector_for (loop, &p->loops) may |= loop->first <= later && at <= loop->last;
  return may;
}

// A frame that is suspended inside a handler is repeated only as far as that handler's end.
static void note_changed_resource(Planner *p, const Crossing *crossing, const Variable *variable, NodeId change) {
  for (uint32_t depth = variable->part_depth; depth < crossing->in_part.count; depth++) {
    const Expression *suspended = crossing->in_part.items[depth];
    if (!suspended) continue;
    note_for(p, suspended)->holds_loan = true;
    Span whole = node_span(p->syntax, suspended->node);
    uint32_t start = node_span(p->syntax, change).start;
    if (start < whole.start || start >= whole.end) return;
  }
}

// A shared loan is a copy, so a second resumption would still see a resource that the first went on to drop.
static void find_suspended_shares(Planner *p, uint32_t at, Stretch reach, const Indices *changes) {
  const Event *loan = event_at(p->plan, at);
  const Variable *variable = path_of(p, loan->path)->variable;
  Crossings crossings = crossings_of_loan(p, at, reach);
  vector_for (crossing, &crossings) {
    vector_for (change, changes) {
      const Event *event = event_at(p->plan, *change);
      if (conflicts(p, loan, event) && may_follow(p, *change, crossing->at))
        note_changed_resource(p, crossing, variable, event->node);
    }
  }
}

// A resource that a suspended frame owns forbids a second resumption by itself.
static bool is_outer_resource(const Planner *p, PathId path) {
  const Variable *variable = path_of(p, path)->variable;
  return (variable->tenure != TENURE_OWNED || variable->is_shared || lies_behind_reference(p, path, variable->path)) &&
         (nature_at(p, path) & IS_RESOURCE);
}

static void check_suspended_shares(Planner *p, const Stretch *reaches) {
  Indices shares = {0};
  Indices changes = {0};
  for (uint32_t at = 0; at < p->plan->events.count; at++) {
    const Event *event = event_at(p->plan, at);
    if (event->kind < EVENT_SHARE || event->is_replayed || !is_outer_resource(p, event->path)) continue;
    if (is_change(event->kind)) vector_push(p->arena, &changes, at);
    if (event->kind == EVENT_SHARE && event->holder != NO_HOLDER) vector_push(p->arena, &shares, at);
  }
  vector_for (at, &shares) find_suspended_shares(p, *at, reaches[event_at(p->plan, *at)->holder], &changes);
}

void check_loans(Planner *p, uint32_t *last_needs) {
  const Stretch *reaches = find_reaches(p);
  Upcoming *upcoming = arena_array(p->arena, Upcoming, p->plan->paths.count);
  Indices suspects = {0};
  for (uint32_t at = p->plan->events.count; at-- > 0;) {
    const Event *event = event_at(p->plan, at);
    if (event->kind < EVENT_READ) continue;
    if (event->holder != NO_HOLDER && (last_needs || may_be_broken(p, upcoming, at, reaches[event->holder])))
      vector_push(p->arena, &suspects, at);
    note_access(p, upcoming, event, p->plan->events.count - at);
    if (event->kind == EVENT_LOCK && event->holder != NO_HOLDER) find_suspended_loans(p, at, reaches[event->holder]);
  }
  if (p->control && p->crossings.count > 0) check_suspended_shares(p, reaches);
  Search search = {.p = p};
  while (suspects.count > 0 && !p->is_abandoned) {
    follow_loan(&search, vector_pop(&suspects));
    if (last_needs) last_needs[search.loan] = search.last_need;
  }
}
