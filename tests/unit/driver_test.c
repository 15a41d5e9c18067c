// The driver: whatever a compiler has been through, it answers as a fresh one does.
#include "compile.h"
#include "driver/files.h"

static Arena arena;

static const char STRING_MATCH[] =
    "fn f(s: String) -> Int = match s { \"pear\" => 1, \"fig\" => 2, \"apple\" => 3, \"len\" => 4, _ => 0 };\n"
    "for s in [\"fig\", \"plum\"] { println(f(s)); }";

static const char *const SOURCES[] = {
    "fn main() { println(\"hello\"); }",
    STRING_MATCH,
    "let apple = #{ pear: 1, fig: \"apple\" }; println(#{ plum: 'c', ..apple });",
    "enum Fruit { Fig(Int), Pear } fn len(f: Fruit) -> Int = match f { Fig(n) => n, Pear => 0 }; println(len(Pear));",
    "let (figs, fig2) = (1, 2); println(fig + figs + fig2);",
    "fn f(s: (String, Bool)) = match s { (\"fig\", true) => (), (\"apple\", false) => () };",
    "fn main() { let = \"unterminated; }",
    "",
};

static bool are_same(const AffineBytes *a, const AffineBytes *b) {
  return text_equal((Text){a->bytes, a->length}, (Text){b->bytes, b->length});
}

// `source` is what the compiler should hold under `name`, or NULL for no file.
static void check_like_fresh(AffineCompiler *used, const char *name, const char *source, AffineTarget target) {
  AffineCompiler *fresh = affine_new();
  if (source) affine_set_file(fresh, name, source, (uint32_t)strlen(source));
  bool has_succeeded = affine_compile(used, name, target, 0);
  CHECK_EQUAL(has_succeeded, affine_compile(fresh, name, target, 0));
  CHECK(are_same(affine_output(used), affine_output(fresh)));
  const char *diagnostics = affine_diagnostics(used, AFFINE_JSON)->bytes;
  CHECK_STRING(diagnostics, affine_diagnostics(fresh, AFFINE_JSON)->bytes);
  affine_free(fresh);
}

static void any_sequence_of_edits_ends_like_a_fresh_start(void) {
  static const char *const NAMES[] = {"main.affine", "other.affine", "third.affine"};
  Random random = {11};
  for (int round = 0; round < 30; round++) {
    AffineCompiler *compiler = affine_new();
    const char *held[COUNT_OF(NAMES)] = {0};
    for (int step = 0; step < 25; step++) {
      uint32_t file = random_below(&random, COUNT_OF(NAMES));
      uint32_t choice = random_below(&random, COUNT_OF(SOURCES) + 1);
      held[file] = choice < COUNT_OF(SOURCES) ? SOURCES[choice] : NULL;
      if (held[file]) {
        affine_set_file(compiler, NAMES[file], held[file], (uint32_t)strlen(held[file]));
      } else {
        affine_remove_file(compiler, NAMES[file]);
      }
      file = random_below(&random, COUNT_OF(NAMES));
      check_like_fresh(compiler, NAMES[file], held[file], random_below(&random, AFFINE_WAT + 1));
    }
    affine_free(compiler);
  }
}

// A string's test in a decision tree is on its symbol, whose number depends on what was seen earlier.
static void a_string_match_ignores_the_order_of_symbols(void) {
  static const char *const EARLIER[] = {"[\"apple\", \"fig\", \"pear\"]", "[\"pear\", \"apple\", \"fig\"]",
                                        "let fig = \"plum\";"};
  for (size_t i = 0; i < COUNT_OF(EARLIER); i++) {
    AffineCompiler *compiler = affine_new();
    CHECK(compile_source(compiler, EARLIER[i], AFFINE_DIAGNOSTICS));
    CHECK(compile_source(compiler, STRING_MATCH, AFFINE_DIAGNOSTICS));
    check_like_fresh(compiler, "main.affine", STRING_MATCH, AFFINE_WASM);
    affine_free(compiler);
  }
}

enum { REVISIONS = 40, NAMES_PER_REVISION = 1000 };

static const char *source_with_new_names(int revision) {
  Buffer source = {.arena = &arena};
  for (int i = 0; i < NAMES_PER_REVISION; i++) buffer_format(&source, "let _name_%d_%0100d = 0;\n", revision, i);
  return buffer_terminated(&source);
}

// This also shows that the next test's edits are enough to renew the symbols.
static void symbols_do_not_grow_without_end(void) {
  Files files = {0};
  uint32_t renewals = 0;
  for (int revision = 0; revision < REVISIONS; revision++) {
    uint32_t before = files.symbols.texts.count;
    files_set(&files, "main.affine", text_of(source_with_new_names(revision)));
    files_prepare(&files);
    file_syntax(&files, files_find(&files, "main.affine"));
    renewals += files.symbols.texts.count < before;
  }
  CHECK(renewals >= 2);
  files_free(&files);
}

static void an_untouched_file_survives_the_renewal_of_symbols(void) {
  AffineCompiler *compiler = affine_new();
  affine_set_file(compiler, "kept.affine", STRING_MATCH, (uint32_t)strlen(STRING_MATCH));
  for (int revision = 0; revision < REVISIONS; revision++) {
    const char *source = source_with_new_names(revision);
    affine_set_file(compiler, "main.affine", source, (uint32_t)strlen(source));
    check_like_fresh(compiler, "main.affine", source, AFFINE_TYPES);
    check_like_fresh(compiler, "kept.affine", STRING_MATCH, AFFINE_WASM);
  }
  affine_free(compiler);
}

static void each_target_needs_only_its_own_stage(void) {
  AffineCompiler *compiler = affine_new();
  CHECK(compile_source(compiler, "let = 1;", AFFINE_TOKENS));
  CHECK(!compile_source(compiler, "let = 1;", AFFINE_AST));
  CHECK(compile_source(compiler, "1 + true", AFFINE_AST));
  CHECK(!compile_source(compiler, "1 + true", AFFINE_TYPES));
  CHECK_EQUAL(affine_output(compiler)->length, 0);
  affine_free(compiler);
}

int main(void) {
  RUN(any_sequence_of_edits_ends_like_a_fresh_start);
  RUN(a_string_match_ignores_the_order_of_symbols);
  RUN(symbols_do_not_grow_without_end);
  RUN(an_untouched_file_survives_the_renewal_of_symbols);
  RUN(each_target_needs_only_its_own_stage);
  arena_free(&arena);
  return test_summary();
}
