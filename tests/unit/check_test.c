// The checker: the types and rows that it infers, and its verdicts on `match` against trying every value.
#include "compile.h"

static Arena arena;

// The line of the types listing that starts with `NAME: `, without that.
static const char *type_of(const char *source, const char *name) {
  const char *label = format_string(&arena, " %s: ", name);
  const char *found = strstr(listing_of(&arena, source, AFFINE_TYPES), label);
  if (!found) return NULL;
  found += strlen(label);
  return format_string(&arena, "%.*s", (int)strcspn(found, "\n"), found);
}

#define CHECK_TYPE(source, name, type) CHECK_STRING(type_of(source, name), type)

static void later_uses_decide_a_type(void) {
  CHECK_TYPE("let mut a = []; a.push(1.5);", "a", "[Float]");
  CHECK_TYPE("let mut a = None; a = Some([true]);", "a", "Option[[Bool]]");
  CHECK_TYPE("let f = |p| p.x; f(#{ y: 'c', x: 1 });", "f", "({x: Int, y: Char}) -> Int");
  CHECK_TYPE("let a = [];", "a", "[()]");
}

static void expected_types_flow_inwards(void) {
  CHECK_TYPE("let r: Result[_, String] = Ok(1);", "r", "Result[Int, String]");
  CHECK_TYPE("fn with[T](v: T, f: T -> T) {} with('c', |x| x);", "x", "Char");
  CHECK_TYPE("struct P { x: Int } let all: [P] = [#{ x: 1 }]; let p = all[0];", "p", "P");
  CHECK_TYPE("enum A { X } enum B { X } fn f(b: B) -> B = b; let v = f(X);", "v", "B");
}

static void expressions_have_their_types(void) {
  CHECK_TYPE("fn id[T](x: T) -> T = x; let v = (id(1), id(Some('c')));", "v", "(Int, Option[Char])");
  CHECK_TYPE("let v = loop { break 'c'; };", "v", "Char");
  CHECK_TYPE("let v = if true { panic(\"no\") } else { 1.5 };", "v", "Float");
  CHECK_TYPE("let v = #{ x: true, z: 'c', ..#{ x: 1, y: 2 } } \\ y;", "v", "{x: Bool, z: Char}");
}

static void rows_are_the_least_that_fit(void) {
  static const char CYCLE[] = "fn ping(n: Int) { pong(n); } fn pong(n: Int) { ping(n); println(n); }"
                              "fn tick(n: Int) { tock(n); } fn tock(n: Int) { tick(n); }";
  CHECK_TYPE(CYCLE, "ping", "(Int) -> () / IO");
  CHECK_TYPE(CYCLE, "tick", "(Int) -> ()");
  CHECK_TYPE("const mut N: Int = 0; fn get() -> Int = N;", "get", "() -> Int / IO");
  CHECK_TYPE("fn make() { let f = || println(1); }", "make", "() -> ()");
  CHECK_TYPE("fn make() { let f = || println(1); }", "f", "() -> () / IO");
}

static void a_function_argument_brings_its_own_row(void) {
  static const char SOURCE[] = "fn apply(f: Int -> Int) -> Int = f(1); fn quiet() -> Int = apply(|x| x);"
                               "fn loud() -> Int = apply(|x| { println(x); x });"
                               "struct S { run: () -> () } fn stored(s: S) = s.run();";
  CHECK_TYPE(SOURCE, "quiet", "() -> Int");
  CHECK_TYPE(SOURCE, "loud", "() -> Int / IO");
  CHECK_TYPE(SOURCE, "stored", "(S) -> () / IO");
}

// A type's values are numbered from zero, so what a pattern matches is a set of bits.
typedef uint64_t Values;

typedef struct {
  const char *name;
  uint32_t size;
  // Writes a pattern that is not `_`.
  Values (*write)(Random *random, Buffer *out);
} SmallType;

static Values all_of(uint32_t size) { return ((Values)1 << size) - 1; }

static Values write_pattern(Random *random, Buffer *out, const SmallType *type) {
  uint32_t choice = random_below(random, 8);
  if (choice < 2) {
    buffer_byte(out, '_');
    return all_of(type->size);
  }
  Values values = type->write(random, out);
  if (choice > 2) return values;
  buffer_string(out, " | ");
  return values | type->write(random, out);
}

static Values write_product(Random *random, Buffer *out, const SmallType *first, const char *separator,
                            const SmallType *second) {
  Values firsts = write_pattern(random, out, first);
  buffer_string(out, separator);
  Values seconds = write_pattern(random, out, second);
  Values values = 0;
  for (uint32_t i = 0; i < first->size; i++) values |= (firsts >> i & 1) * seconds << i * second->size;
  return values;
}

static Values write_bool(Random *random, Buffer *out) {
  uint32_t value = random_below(random, 2);
  buffer_string(out, value ? "true" : "false");
  return (Values)1 << value;
}
static const SmallType BOOLEAN = {"Bool", 2, write_bool};

// The values are 0 to 3, and one that stands for all the others.
static Values write_integer(Random *random, Buffer *out) {
  uint32_t low = random_below(random, 4);
  uint32_t high = low + random_below(random, 4 - low);
  buffer_format(out, "%u", low);
  if (high > low) buffer_format(out, "..=%u", high);
  return all_of(high + 1) & ~all_of(low);
}
static const SmallType INTEGER = {"Int", 5, write_integer};

static const char ENUM_DECLARATION[] = "enum E { Zero, One(Bool), Two(Bool, Bool) }";

static Values write_enum(Random *random, Buffer *out) {
  static const char *const OPENINGS[] = {"Zero", "One(", "Two("};
  uint32_t tag = random_below(random, 3);
  buffer_string(out, OPENINGS[tag]);
  if (tag == 0) return 1;
  Values values =
      tag == 1 ? write_pattern(random, out, &BOOLEAN) << 1 : write_product(random, out, &BOOLEAN, ", ", &BOOLEAN) << 3;
  buffer_byte(out, ')');
  return values;
}
static const SmallType ENUM = {"E", 7, write_enum};

// The values are the arrays of up to four elements, which is more than a pattern names from both ends together.
// In binary, one more than a value is a 1 and then its elements.
static Values write_array(Random *random, Buffer *out) {
  enum { LONGEST = 4 };
  uint32_t front = random_below(random, 3);
  bool has_rest = random_below(random, 2);
  uint32_t count = front + (has_rest ? random_below(random, 2) : 0);
  Values elements[3];
  buffer_byte(out, '[');
  for (uint32_t i = 0; i <= count; i++) {
    if (has_rest && i == front) buffer_string(out, "..,");
    if (i == count) break;
    elements[i] = write_pattern(random, out, &BOOLEAN);
    buffer_byte(out, ',');
  }
  buffer_byte(out, ']');
  Values values = 0;
  for (uint32_t length = count; length <= (has_rest ? LONGEST : count); length++) {
    for (uint32_t bits = 0; bits < 1U << length; bits++) {
      Values fits = 1;
      for (uint32_t i = 0; i < count; i++) fits &= elements[i] >> (bits >> (i < front ? i : length - count + i) & 1);
      values |= fits << ((1U << length) + bits - 1);
    }
  }
  return values;
}
static const SmallType ARRAY = {"[Bool]", 31, write_array};

static Values write_tuple(Random *random, Buffer *out) {
  buffer_byte(out, '(');
  Values values = write_product(random, out, &ENUM, ", ", &ENUM);
  buffer_byte(out, ')');
  return values;
}
static const SmallType TUPLE = {"(E, E)", 49, write_tuple};

static Values write_record(Random *random, Buffer *out) {
  buffer_string(out, "#{ n: ");
  Values values = write_product(random, out, &INTEGER, ", e: ", &ENUM);
  buffer_string(out, " }");
  return values;
}
static const SmallType RECORD = {"{n: Int, e: E}", 35, write_record};

// The codes and lines of the diagnostics, such as `E0702@2 W0003@4 `.
static const char *verdicts_on(AffineCompiler *compiler, const char *source) {
  compile_source(compiler, source, AFFINE_DIAGNOSTICS);
  const char *text = affine_diagnostics(compiler, AFFINE_TEXT)->bytes;
  static const char PLACE[] = "--> main.affine:";
  Buffer out = {.arena = &arena};
  while (*text) {
    const char *code = strchr(text, '[') + 1;
    const char *line = strstr(code, PLACE) + strlen(PLACE);
    buffer_format(&out, "%.5s@%.*s ", code, (int)strcspn(line, ":"), line);
    const char *next = strstr(line, "\n\n");
    text = next ? next + 2 : "";
  }
  return buffer_terminated(&out);
}

typedef struct {
  uint32_t incomplete, complete, unreachable;
} Tally;

static void check_random_match(AffineCompiler *compiler, Random *random, const SmallType *type, Tally *tally) {
  enum { MATCH_LINE = 2 };
  Buffer source = {.arena = &arena};
  Buffer warnings = {.arena = &arena};
  buffer_format(&source, "%s\nfn f(v: %s, _g: Bool) = match v {\n", ENUM_DECLARATION, type->name);
  Values left = all_of(type->size);
  uint32_t arms = 1 + random_below(random, 7);
  for (uint32_t arm = 1; arm <= arms; arm++) {
    Values values = write_pattern(random, &source, type);
    bool has_guard = random_below(random, 6) == 0;
    buffer_string(&source, has_guard ? " if _g => (),\n" : " => (),\n");
    if (!(values & left)) buffer_format(&warnings, "W0003@%u ", MATCH_LINE + arm);
    if (!has_guard) left &= ~values;
  }
  buffer_string(&source, "};\n");
  const char *expected = format_string(&arena, "%s%s", left ? "E0702@2 " : "", buffer_terminated(&warnings));
  bool agrees = CHECK_STRING(verdicts_on(compiler, buffer_terminated(&source)), expected);
  if (!agrees && test_state.failed_checks == 1) puts(buffer_terminated(&source));
  tally->incomplete += left != 0;
  tally->complete += left == 0;
  tally->unreachable += warnings.count > 0;
}

static void coverage_agrees_with_trying_every_value(void) {
  enum { ROUNDS = 500 };
  const SmallType *const types[] = {&BOOLEAN, &INTEGER, &ENUM, &ARRAY, &TUPLE, &RECORD};
  AffineCompiler *compiler = affine_new();
  Random random = {7};
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    Tally tally = {0};
    for (int round = 0; round < ROUNDS; round++) check_random_match(compiler, &random, types[i], &tally);
    // The generator must meet each verdict often enough for the agreement to mean something.
    CHECK(tally.incomplete > ROUNDS / 20 && tally.complete > ROUNDS / 20 && tally.unreachable > ROUNDS / 20);
  }
  affine_free(compiler);
}

int main(void) {
  RUN(later_uses_decide_a_type);
  RUN(expected_types_flow_inwards);
  RUN(expressions_have_their_types);
  RUN(rows_are_the_least_that_fit);
  RUN(a_function_argument_brings_its_own_row);
  RUN(coverage_agrees_with_trying_every_value);
  arena_free(&arena);
  return test_summary();
}
