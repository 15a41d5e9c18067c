// Compiles the arms of a `match` to a decision tree, which looks at each part of the value at most once. The tree also
// answers the checker's questions: a path that ends without an arm is a missing case, and an arm that no path chooses
// cannot be reached.
//
// Every test is on a range of integers: a tag, a length, a number, or the symbol of a string.
#include <stdlib.h>

#include "check/checker.h"

enum { STEPS_PER_TOKEN = 50 };

// Lists are shared between rows, so specialising a row copies only the tests before the one it removes.
typedef struct Test {
  uint32_t subject;
  const Pattern *pattern;
  const struct Test *next;
} Test;

// An arm, with what is still to be tested before it can be chosen.
typedef struct {
  const Test *tests;
  const Binding *bindings;
  uint32_t arm;
  bool may_fail; // even once its tests pass, because of a guard or a computed constant
} Row;

typedef Vector(Row) Rows;

typedef struct {
  Checker *c;
  Arena *arena; // for what is not part of the tree
  Match *match;
  Map subject_ids;
  Vector(Knowledge) knowledge; // by subject, along the current path
  const char *missing_case;
  int64_t steps_left;
  uint32_t depth;
} Builder;

static uint32_t subject_id(Builder *builder, Subject subject) {
  Match *match = builder->match;
  uint64_t hash = hash_step(hash_step(0, pair_key(subject.kind, subject.parent)), pair_key(subject.tag, subject.index));
  for (;; hash++) {
    uint32_t *slot = map_slot(builder->arena, &builder->subject_ids, hash);
    if (*slot == 0) {
      vector_push(builder->c->arena, &match->subjects, subject);
      vector_push(builder->arena, &builder->knowledge, (Knowledge){0});
      return *slot = match->subjects.count - 1;
    }
    const Subject *known = &match->subjects.items[*slot];
    if (known->kind == subject.kind && known->parent == subject.parent && known->tag == subject.tag &&
        known->index == subject.index)
      return *slot;
  }
}

static void push_test(Builder *builder, Row *row, uint32_t subject, const Pattern *pattern) {
  Test *test = arena_allocate(builder->arena, sizeof(Test));
  *test = (Test){subject, pattern, row->tests};
  row->tests = test;
  builder->steps_left--;
}

static void push_binding(Builder *builder, Row *row, uint32_t subject, const Pattern *pattern) {
  Binding *binding = arena_allocate(builder->c->arena, sizeof(Binding));
  *binding = (Binding){subject, pattern->local, pattern->constant, row->bindings};
  row->bindings = binding;
  row->may_fail |= pattern->constant != NULL;
}

static void add_pattern(Builder *builder, Row *row, uint32_t subject, const Pattern *pattern);

static Subject element_subject(const Pattern *array, uint32_t parent, uint32_t position, Case length) {
  TypeId type = array->parts[position]->type;
  uint32_t from_end = array->count - position;
  if (position < array->rest) return (Subject){SUBJECT_ELEMENT, parent, 0, position, type};
  if (position == array->rest) return (Subject){SUBJECT_REST, parent, from_end - 1, position, type};
  // Where the length is known, counting from the front lets two rows see that they test the same element.
  if (length.low == length.high) return (Subject){SUBJECT_ELEMENT, parent, 0, (uint32_t)length.low - from_end, type};
  return (Subject){SUBJECT_FROM_END, parent, 0, from_end, type};
}

// Once a pattern's own test has passed, its parts take its place.
static void add_parts(Builder *builder, Row *row, uint32_t subject, const Pattern *pattern, Case range) {
  for (uint32_t i = pattern->count; i-- > 0;) {
    const Pattern *part = pattern->parts[i];
    if (!part || (part->kind == PATTERN_ANY && !part->local)) continue;
    Subject inner = pattern->kind == PATTERN_ARRAY
                        ? element_subject(pattern, subject, i, range)
                        : (Subject){SUBJECT_FIELD, subject, (uint32_t)pattern->low, i, part->type};
    add_pattern(builder, row, subject_id(builder, inner), part);
  }
}

static void add_pattern(Builder *builder, Row *row, uint32_t subject, const Pattern *pattern) {
  if (pattern->local || pattern->constant) push_binding(builder, row, subject, pattern);
  if (pattern->kind == PATTERN_ANY || pattern->kind == PATTERN_CONSTANT) {
    if (pattern->count > 0) add_pattern(builder, row, subject, pattern->parts[0]);
  } else if (pattern->kind == PATTERN_CONSTRUCTOR && constructor_count(builder->c->program, pattern->type) == 1) {
    add_parts(builder, row, subject, pattern, (Case){0});
  } else {
    push_test(builder, row, subject, pattern);
  }
}

// Takes the row's test of the subject out of it. NULL if it has none.
static const Pattern *take_test(Builder *builder, Row *row, uint32_t subject) {
  const Test *found = row->tests;
  for (; found && found->subject != subject; found = found->next) builder->steps_left--;
  if (!found) return NULL;
  const Test *test = row->tests;
  const Test **link = &row->tests;
  for (; test != found; test = test->next) {
    Test *copy = arena_copy(builder->arena, test, sizeof(Test));
    *link = copy;
    link = &copy->next;
  }
  *link = found->next;
  return found->pattern;
}

// A row, and the test that it makes of the subject being switched on.
typedef struct {
  Row row;
  const Pattern *pattern;
  int64_t low, high;
} Entry;

typedef Vector(Entry) Entries;

static bool is_part_of(const Match *match, uint32_t part, uint32_t whole) {
  while (part > whole) part = match->subjects.items[part].parent;
  return part == whole;
}

// Alternatives for a whole tuple or record may hide tests of the subject, so they must be taken apart first.
static uint32_t subject_to_open(const Builder *builder, const Row *row, uint32_t subject) {
  for (const Test *test = row->tests; test && test->subject != subject; test = test->next) {
    if (test->pattern->kind == PATTERN_OR && is_part_of(builder->match, subject, test->subject)) return test->subject;
  }
  return subject;
}

static void add_entries(Builder *builder, Entries *entries, Row row, uint32_t subject) {
  uint32_t opened = subject_to_open(builder, &row, subject);
  const Pattern *pattern = take_test(builder, &row, opened);
  if (pattern && pattern->kind == PATTERN_OR) {
    for (uint32_t i = 0; i < pattern->count; i++) {
      Row alternative = row;
      add_pattern(builder, &alternative, opened, pattern->parts[i]);
      add_entries(builder, entries, alternative, subject);
    }
    return;
  }
  Entry entry = {row, pattern, pattern ? pattern->low : INT64_MIN, pattern ? pattern->high : INT64_MAX};
  if (pattern && pattern->kind == PATTERN_ARRAY) {
    entry.low = pattern->count - (pattern->rest != NO_FIELD);
    entry.high = pattern->rest != NO_FIELD ? INT64_MAX : entry.low;
  }
  vector_push(builder->arena, entries, entry);
}

enum { FIRST_SURROGATE = 0xD800, AFTER_SURROGATES = 0xE000, LAST_CHARACTER = 0x10FFFF };

static Case values_of(const Builder *builder, TypeId type) {
  const Program *program = builder->c->program;
  if (type == BOOL_TYPE) return (Case){.high = 1};
  if (type == CHAR_TYPE) return (Case){.high = LAST_CHARACTER};
  if (type_definition(program, type)) return (Case){.high = (int64_t)constructor_count(program, type) - 1};
  return (Case){.low = type_kind(&program->types, type) == TYPE_ARRAY ? 0 : INT64_MIN, .high = INT64_MAX};
}

// The values from `low` up to the next segment's, which no pattern tells apart.
typedef struct {
  int64_t low;
  Rows rows;
  bool is_tested;
} Segment;

typedef Vector(Segment) Segments;

static int compare_segments(const void *a, const void *b) {
  int64_t left = ((const Segment *)a)->low;
  int64_t right = ((const Segment *)b)->low;
  return (left > right) - (left < right);
}

// The index of the last segment that starts at or before the value.
static uint32_t segment_at(const Segments *segments, int64_t value) {
  uint32_t low = 0;
  for (uint32_t high = segments->count; high - low > 1;) {
    uint32_t middle = (low + high) / 2;
    *(segments->items[middle].low <= value ? &low : &high) = middle;
  }
  return low;
}

static void cut_at(Builder *builder, Segments *segments, int64_t low) {
  if (segments->count == 0 || vector_last(segments).low != low)
    vector_push(builder->arena, segments, (Segment){.low = low});
}

// In an array short enough, one pattern's first elements are another's last. Each such length is its own segment.
static void cut_at_short_lengths(Builder *builder, Segments *segments, const Entries *entries) {
  uint32_t front = 0;
  uint32_t back = 0;
  vector_for (entry, entries) {
    const Pattern *pattern = entry->pattern;
    if (!pattern || pattern->kind != PATTERN_ARRAY || pattern->rest == NO_FIELD) continue;
    if (pattern->rest > front) front = pattern->rest;
    if (pattern->count - pattern->rest - 1 > back) back = pattern->count - pattern->rest - 1;
  }
  for (uint32_t length = 0; front > 0 && back > 0 && length <= front + back; length++)
    cut_at(builder, segments, length);
}

static Segments find_segments(Builder *builder, const Entries *entries, TypeId type) {
  Case all = values_of(builder, type);
  Segments segments = {0};
  cut_at(builder, &segments, all.low);
  vector_for (entry, entries) {
    if (!entry->pattern) continue;
    cut_at(builder, &segments, entry->low);
    if (entry->high < all.high) cut_at(builder, &segments, entry->high + 1);
  }
  if (type == CHAR_TYPE) cut_at(builder, &segments, FIRST_SURROGATE);
  if (type == CHAR_TYPE) cut_at(builder, &segments, AFTER_SURROGATES);
  cut_at_short_lengths(builder, &segments, entries);
  bool is_sorted = true;
  for (uint32_t i = 1; i < segments.count; i++) is_sorted &= segments.items[i - 1].low < segments.items[i].low;
  if (is_sorted) return segments;
  qsort(segments.items, segments.count, sizeof(Segment), compare_segments);
  uint32_t count = segments.count;
  segments.count = 0;
  for (uint32_t i = 0; i < count; i++) cut_at(builder, &segments, segments.items[i].low);
  return segments;
}

static Case segment_range(const Builder *builder, const Segments *segments, uint32_t index, TypeId type) {
  int64_t high = index + 1 < segments->count ? segments->items[index + 1].low - 1 : values_of(builder, type).high;
  return (Case){.low = segments->items[index].low, .high = high};
}

// Rows after one that is sure to be chosen can never matter.
static bool is_settled(const Rows *rows) {
  return rows->count > 0 && !vector_last(rows).tests && !vector_last(rows).may_fail;
}

// Gives each segment the rows that its values may match. The segments that no row tests would all get the same rows,
// so those are kept once, and returned.
static Rows distribute(Builder *builder, const Entries *entries, Segments *segments, uint32_t subject) {
  TypeId type = builder->match->subjects.items[subject].type;
  Rows untested = {0};
  for (int round = 0; round < 2; round++) {
    vector_for (entry, entries) {
      if (!entry->pattern && round == 0) continue;
      if (!entry->pattern && !is_settled(&untested)) vector_push(builder->arena, &untested, entry->row);
      uint32_t last = segment_at(segments, entry->high);
      for (uint32_t i = segment_at(segments, entry->low); i <= last && builder->steps_left-- > 0; i++) {
        Segment *segment = &segments->items[i];
        segment->is_tested |= round == 0;
        if (round == 0 || !segment->is_tested || is_settled(&segment->rows)) continue;
        Row row = entry->row;
        if (entry->pattern)
          add_parts(builder, &row, subject, entry->pattern, segment_range(builder, segments, i, type));
        vector_push(builder->arena, &segment->rows, row);
      }
    }
  }
  return untested;
}

static Decision *decide(Builder *builder, const Rows *rows);

static Decision *decide_knowing(Builder *builder, const Rows *rows, uint32_t subject, Case range) {
  // A missing number reads best when it is close to zero.
  int64_t example = range.low > 0 ? range.low : range.high < 0 ? range.high : 0;
  builder->knowledge.items[subject] = (Knowledge){true, example};
  Decision *decision = decide(builder, rows);
  builder->knowledge.items[subject].is_decided = false;
  return decision;
}

static Decision *switch_on(Builder *builder, const Row *rows, uint32_t count, uint32_t subject) {
  TypeId type = builder->match->subjects.items[subject].type;
  Entries entries = {0};
  vector_reserve(builder->arena, &entries, count);
  for (uint32_t i = 0; i < count; i++) add_entries(builder, &entries, rows[i], subject);
  Segments segments = find_segments(builder, &entries, type);
  Rows untested = distribute(builder, &entries, &segments, subject);
  Decision *decision = arena_new(builder->c->arena, Decision);
  decision->subject = subject;
  Case others = {.low = 1};
  const char *missing_before = builder->missing_case;
  for (uint32_t i = 0; i < segments.count; i++) {
    Case range = segment_range(builder, &segments, i, type);
    if (type == CHAR_TYPE && range.low >= FIRST_SURROGATE && range.low < AFTER_SURROGATES) continue;
    if (segments.items[i].is_tested) {
      range.then = decide_knowing(builder, &segments.items[i].rows, subject, range);
      vector_push(builder->c->arena, &decision->cases, range);
    } else if (others.low > others.high || others.high < 0) {
      others = range;
    }
  }
  // What one string misses, all others miss too, and that example does not depend on the order of symbols.
  if (type == STRING_TYPE) builder->missing_case = missing_before;
  if (others.low <= others.high) decision->otherwise = decide_knowing(builder, &untested, subject, others);
  return decision->cases.count > 0 ? decision : decision->otherwise;
}

static Decision *decide(Builder *builder, const Rows *rows) {
  Decision *first = NULL;
  Decision **next = &first;
  if (++builder->depth > LIMIT_NESTING) builder->steps_left = 0;
  for (uint32_t i = 0; builder->steps_left-- > 0; i++) {
    if (i == rows->count) {
      if (!builder->missing_case)
        builder->missing_case = describe_missing_case(builder->c, builder->match, builder->knowledge.items);
      break;
    }
    const Row *row = &rows->items[i];
    if (row->tests) {
      *next = switch_on(builder, row, rows->count - i, row->tests->subject);
      break;
    }
    *next = arena_new(builder->c->arena, Decision);
    **next = (Decision){.arm = row->arm, .may_fail = row->may_fail, .bindings = row->bindings};
    builder->match->arms.items[row->arm].choices++;
    if (!row->may_fail) break;
    next = &(*next)->otherwise;
  }
  builder->depth--;
  return first;
}

void build_decisions(Checker *c, Expression *expression) {
  Match *match = expression->match;
  TypeId type = expression->operands[0]->type;
  if (type_has(c->types, type, HAS_ERROR)) return;
  const Node *node = node_at(c->syntax, expression->node);
  Arena scratch = {0};
  Builder builder = {.c = c, .arena = &scratch, .match = match};
  builder.steps_left = LIMIT_MATCH_STEPS + (int64_t)STEPS_PER_TOKEN * (node->end_token - node->first_token);
  vector_push(c->arena, &match->subjects, (Subject){.kind = SUBJECT_WHOLE, .type = type});
  vector_push(&scratch, &builder.knowledge, (Knowledge){0});
  Rows rows = {0};
  for (uint32_t i = 0; i < match->arms.count; i++) {
    Row row = {.arm = i, .may_fail = match->arms.items[i].guard != NULL};
    add_pattern(&builder, &row, 0, match->arms.items[i].pattern);
    vector_push(&scratch, &rows, row);
  }
  match->decision = decide(&builder, &rows);
  arena_free(&scratch);
  if (builder.steps_left >= 0) {
    report_coverage(c, expression, builder.missing_case);
    return;
  }
  add_help(
      error_at_name(c, ERROR_LIMIT, expression->node, "these patterns combine in more ways than the compiler's limit"),
      "split them into nested `match`es");
}
