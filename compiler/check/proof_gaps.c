// A case needs no arm if the sizes, types and refinements rule it out. This follows a `match`'s decision tree, and
// proves each path that ends without an arm to be impossible.
#include "check/proof.h"

typedef struct {
  Proof *p;
  const Match *match;
  Typed *subjects;
  TypeId **generics;    // by subject: of the indexed constructor that it has on this path
  Knowledge *knowledge; // likewise
  uint32_t steps;
  const char *missing_case;
} Search;

// Loading it again on each path states its refinements there too.
static Typed load(Search *search, uint32_t id) {
  Proof *p = search->p;
  if (id == 0) return search->subjects[0];
  Subject subject = search->match->subjects.items[id];
  Typed parent = load(search, subject.parent);
  if (subject.kind == SUBJECT_REST) return search->subjects[id] = rest_of_array(p, parent, subject.index + subject.tag);
  if (subject.kind == SUBJECT_FIELD)
    return search->subjects[id] =
               part_of_subject(p, parent, subject.tag, subject.index, search->generics[subject.parent], NO_TYPE);
  Symbolic *known = search->subjects[id].value;
  return search->subjects[id] = with_type(p, known ? known : new_symbolic(p), type_argument(p->types, parent.type, 0));
}

// Whether the value has this part, given the constructors that it has on this path.
static bool is_present(const Search *search, uint32_t id) {
  if (id == 0) return true;
  Subject subject = search->match->subjects.items[id];
  Knowledge parent = search->knowledge[subject.parent];
  const Definition *declared =
      type_definition(search->p->c->program, search->match->subjects.items[subject.parent].type);
  bool is_enum = declared && declared->kind == DEFINITION_ENUM;
  return subject.kind == SUBJECT_FIELD && (!is_enum || (parent.is_decided && parent.value == subject.tag)) &&
         is_present(search, subject.parent);
}

// Such as an index into an empty vector, which the path need not have looked at.
static bool has_no_constructor(Search *search, uint32_t id) {
  Proof *p = search->p;
  const Definition *declared = type_definition(p->c->program, search->match->subjects.items[id].type);
  if (!declared || declared->kind != DEFINITION_ENUM || search->knowledge[id].is_decided || !is_present(search, id))
    return false;
  TypeId type = load(search, id).type;
  Point before = p->here;
  vector_for (variant, &declared->members) {
    if (!(*variant)->is_indexed) return false;
    assume_unmatched_constructor(p, type, *variant);
    bool is_impossible = ask(p, &FALSE_FORMULA).verdict == PROVED;
    go_to(p, before);
    if (!is_impossible) return false;
  }
  return true;
}

// The example also picks the numbers and lengths to show.
static void find_gap(Search *search) {
  Proof *p = search->p;
  Answer answer = ask(p, &FALSE_FORMULA);
  if (answer.verdict == PROVED) return;
  for (uint32_t id = 0; id < search->match->subjects.count; id++) {
    if (has_no_constructor(search, id)) return;
  }
  for (uint32_t id = 0; id < search->match->subjects.count; id++) {
    Typed subject = search->subjects[id];
    if (!search->knowledge[id].is_decided || answer.verdict != REFUTED) continue;
    if (subject.type == INT_TYPE)
      search->knowledge[id].value = (int64_t)value_in_example(p, &answer, number_of(p, subject.value));
    if (type_kind(p->types, subject.type) == TYPE_ARRAY) {
      int64_t length = (int64_t)value_in_example(p, &answer, length_in(p, subject.value));
      search->knowledge[id] = (Knowledge){length <= LIMIT_NESTING, length};
    }
  }
  search->missing_case = describe_missing_case(p->c, search->match, search->knowledge);
}

static void follow_decision(Search *search, const Decision *decision);

static void follow_case(Search *search, uint32_t id, Typed subject, Case range) {
  Proof *p = search->p;
  const Definition *declared = type_definition(p->c->program, subject.type);
  const Definition *variant = declared ? declared->members.items[range.low] : NULL;
  Point before = p->here;
  if (variant && variant->is_indexed) search->generics[id] = assume_unmatched_constructor(p, subject.type, variant);
  const Formula *fact = range.low <= range.high ? is_in_range(p, subject, range.low, range.high) : NULL;
  if (fact) assume_fact(p, fact);
  search->knowledge[id] = (Knowledge){true, range.low};
  follow_decision(search, range.then);
  search->knowledge[id].is_decided = false;
  go_to(p, before);
}

// Only constructors with a result type differ in what they imply.
static void follow_other_constructors(Search *search, const Decision *decision, Typed subject, uint32_t count) {
  const Definition *declared = type_definition(search->p->c->program, subject.type);
  bool has_followed_plain = false;
  for (uint32_t tag = 0, next = 0; tag < count; tag++) {
    bool is_covered = next < decision->cases.count && decision->cases.items[next].low == tag;
    bool is_plain = !declared || !declared->members.items[tag]->is_indexed;
    next += is_covered;
    if (is_covered || (is_plain && has_followed_plain)) continue;
    has_followed_plain |= is_plain;
    follow_case(search, decision->subject, subject, (Case){tag, tag, decision->otherwise});
  }
}

static void follow_other_values(Search *search, const Decision *decision, Typed subject) {
  enum { BEFORE_SURROGATES = 0xD7FF, AFTER_SURROGATES = 0xE000, LAST_CHARACTER = 0x10FFFF };
  Proof *p = search->p;
  Point before = p->here;
  if (subject.type == CHAR_TYPE)
    assume_fact(p, disjunction(p->arena, is_in_range(p, subject, 0, BEFORE_SURROGATES),
                               is_in_range(p, subject, AFTER_SURROGATES, LAST_CHARACTER)));
  vector_for (range, &decision->cases) {
    const Formula *fact = is_in_range(p, subject, range->low, range->high);
    if (fact) assume_fact(p, negation(p->arena, fact));
  }
  follow_case(search, decision->subject, subject, (Case){1, 0, decision->otherwise});
  go_to(p, before);
}

// An arm with a guard covers nothing.
static void follow_decision(Search *search, const Decision *decision) {
  Proof *p = search->p;
  for (; decision && decision->cases.count == 0; decision = decision->otherwise) {
    if (!decision->may_fail) return;
  }
  if (search->missing_case || p->here->is_impossible) return;
  if (++search->steps > LIMIT_MATCH_STEPS / 10) search->missing_case = "_";
  if (!decision) {
    find_gap(search);
    return;
  }
  Typed subject = load(search, decision->subject);
  vector_for (range, &decision->cases) follow_case(search, decision->subject, subject, *range);
  if (subject.type == BOOL_TYPE || type_definition(p->c->program, subject.type))
    follow_other_constructors(search, decision, subject,
                              subject.type == BOOL_TYPE ? 2 : constructor_count(p->c->program, subject.type));
  else
    follow_other_values(search, decision, subject);
}

void prove_gaps_impossible(Proof *p, const Expression *expression, Typed subject) {
  uint32_t count = expression->match->subjects.count;
  Search search = {.p = p,
                   .match = expression->match,
                   .subjects = arena_array(p->arena, Typed, count),
                   .generics = arena_array(p->arena, TypeId *, count),
                   .knowledge = arena_array(p->arena, Knowledge, count)};
  Point before = p->here;
  search.subjects[0] = subject;
  follow_decision(&search, expression->match->decision);
  go_to(p, before);
  if (search.missing_case) report_missing_case(p->c, &p->diagnostics, expression, search.missing_case);
}
