// The arms that a `match` lacks: one for each way through its decision tree that ends in none. Each has a hole for its
// body, so that the program builds.
#include "ide/query.h"

// Cases multiply with the parts of a tuple. Past this many, `_` takes the rest.
enum { MOST_ARMS_ADDED = 64 };

typedef struct {
  Query *query;
  Checker c;
  const Match *match;
  Knowledge *knowledge;
  Vector(const char *) patterns;
} Gaps;

static void find_gaps(Gaps *gaps, const Decision *decision);

static void add_pattern(Gaps *gaps) {
  if (gaps->patterns.count > MOST_ARMS_ADDED) return;
  const char *pattern =
      gaps->patterns.count < MOST_ARMS_ADDED ? describe_missing_case(&gaps->c, gaps->match, gaps->knowledge) : "_";
  vector_for (earlier, &gaps->patterns) {
    if (strcmp(*earlier, pattern) == 0) return;
  }
  vector_push(&gaps->query->arena, &gaps->patterns, pattern);
}

// A range of values is written `_`, which the arms before it narrow down.
static void follow(Gaps *gaps, uint32_t subject, Case range) {
  gaps->knowledge[subject] = (Knowledge){range.low == range.high, range.low};
  find_gaps(gaps, range.then);
  gaps->knowledge[subject].is_decided = false;
}

// Whether a constructor with a result type can make a value of this type.
static bool is_possible(Program *program, TypeId type, uint32_t tag) {
  const Definition *declared = type_definition(program, type);
  const Definition *variant = declared && declared->kind == DEFINITION_ENUM ? declared->members.items[tag] : NULL;
  return !variant || !variant->is_indexed || may_be_equal(&program->types, variant->type, type);
}

// A decision has no `otherwise` both where nothing is left over and where nothing takes it.
static bool has_other_values(const Decision *decision, TypeKind kind) {
  enum { CHARACTER_COUNT = 0x110000 - 0x800 };
  uint64_t covered = 0;
  vector_for (range, &decision->cases) covered += (uint64_t)range->high - (uint64_t)range->low + 1;
  if (kind == TYPE_ARRAY) return covered <= INT64_MAX;
  return kind == TYPE_CHAR ? covered < CHARACTER_COUNT : kind >= TYPE_INT && kind <= TYPE_STRING && covered != 0;
}

static void find_gaps(Gaps *gaps, const Decision *decision) {
  for (; decision && decision->cases.count == 0; decision = decision->otherwise) {
    if (!decision->may_fail) return;
  }
  if (!decision) {
    add_pattern(gaps);
    return;
  }
  Program *program = gaps->c.program;
  TypeId type = gaps->match->subjects.items[decision->subject].type;
  TypeKind kind = type_kind(&program->types, type);
  vector_for (range, &decision->cases) follow(gaps, decision->subject, *range);
  if (kind != TYPE_BOOL && kind != TYPE_NAMED && has_other_values(decision, kind))
    follow(gaps, decision->subject, (Case){1, 0, decision->otherwise});
  uint32_t count = kind == TYPE_BOOL ? 2 : kind == TYPE_NAMED ? constructor_count(program, type) : 0;
  for (uint32_t tag = 0, next = 0; tag < count; tag++) {
    bool is_covered = next < decision->cases.count && decision->cases.items[next].low == tag;
    next += is_covered;
    if (!is_covered && is_possible(program, type, tag))
      follow(gaps, decision->subject, (Case){tag, tag, decision->otherwise});
  }
}

// Arms on lines of their own go before the closing brace's line, so that a comment stays with the arm before it.
static void insert_arms(Query *query, NodeId match, const Gaps *gaps) {
  const Syntax *syntax = query->module->syntax;
  const Token *brace = &syntax->tokens.items[node_at(syntax, match)->end_token - 1];
  const Token *arm = &syntax->tokens.items[node_at(syntax, node_child(syntax, match, 1))->first_token];
  const char *code = syntax->source->text.bytes;
  uint32_t offset = brace->start - 1;
  while (code[offset] == ' ' || code[offset] == '\t') offset--;
  bool has_lines = code[offset] == '\n' && arm->starts_line;
  offset = has_lines ? offset - (code[offset - 1] == '\r') : brace[-1].end;
  Buffer text = {.arena = &query->arena};
  bool needs_comma = brace[-1].kind != TOKEN_COMMA && !(has_lines && brace[-1].kind == TOKEN_RIGHT_BRACE);
  if (needs_comma && offset == brace[-1].end) buffer_byte(&text, ',');
  if (needs_comma && offset != brace[-1].end) add_edit(query, empty_span_at(syntax, brace[-1].end), ",");
  vector_for (pattern, &gaps->patterns)
    buffer_format(&text, "%s%s => ?,", has_lines ? line_start_before(query, arm) : " ", *pattern);
  text.count -= !has_lines;
  add_edit(query, empty_span_at(syntax, offset), buffer_terminated(&text));
  import_names_in(query, text.items, NAMESPACE_VALUE);
}

void offer_missing_arms(Query *query, const Finding *finding) {
  Definition file = {.module = query->module};
  Gaps gaps = {.query = query,
               .c = checker_for(query->program, &file),
               .match = finding->match,
               .knowledge = arena_array(&query->arena, Knowledge, finding->match->subjects.count)};
  gaps.c.arena = &query->arena;
  find_gaps(&gaps, finding->match->decision);
  if (gaps.patterns.count == 0) return;
  insert_arms(query, finding->node, &gaps);
  append_fix(query, finding->error, gaps.patterns.count > 1 ? "Add the missing arms" : "Add the missing arm");
}
