// The questions of editors, on programs as they are while being typed. The sanitizers do most of the checking.
#include <dirent.h>
#include <stdlib.h>

#include "editor.h"

// For each example. EDITOR_SAMPLES in the environment asks for a longer run.
enum { USUAL_SAMPLES = 6 };

static const char ROOT[] = "main.affine";

static void check_answer(const AffineBytes *answer) { CHECK(is_whole(answer)); }

static void ask_everything(AffineCompiler *compiler, Text text, uint32_t offset) {
  static AffineQuestion *const QUESTIONS[] = {affine_hover,      affine_completions, affine_signature,
                                              affine_definition, affine_references,  affine_prepare_rename,
                                              affine_rewrite};
  Position at = position_in(text, offset);
  affine_set_file(compiler, ROOT, text.bytes, text.length);
  check_answer(affine_imports(compiler, ROOT));
  for (size_t i = 0; i < COUNT_OF(QUESTIONS); i++) check_answer(QUESTIONS[i](compiler, ROOT, ROOT, at.line, at.column));
  check_answer(affine_rename(compiler, ROOT, ROOT, at.line, at.column, "renamed"));
  check_answer(affine_fixes(compiler, ROOT, ROOT, 1, UINT32_MAX));
  check_answer(affine_symbols(compiler, ROOT, ROOT));
  check_answer(affine_hints(compiler, ROOT, ROOT));
}

// Asks at the end of a prefix, somewhere inside it, and in a gap that is cut out of the whole.
static void ask_while_typing(AffineCompiler *compiler, Text text, Random *random) {
  enum { LONGEST_GAP = 40 };
  uint32_t end = random_below(random, text.length + 1);
  ask_everything(compiler, (Text){text.bytes, end}, end);
  ask_everything(compiler, (Text){text.bytes, end}, random_below(random, end + 1));
  uint32_t rest = end + random_below(random, LONGEST_GAP);
  Arena arena = {0};
  Buffer cut = {.arena = &arena};
  buffer_bytes(&cut, text.bytes, end);
  if (rest < text.length) buffer_bytes(&cut, text.bytes + rest, text.length - rest);
  ask_everything(compiler, (Text){buffer_terminated(&cut), cut.count}, end);
  arena_free(&arena);
}

static Text read_example(Arena *arena, const char *name) {
  Text text = read_text(arena, format_string(arena, "examples/%s", name));
  return CHECK(text.bytes) ? text : text_of("");
}

static void ask_about_file(Text text) {
  const char *wanted = getenv("EDITOR_SAMPLES");
  Random random = {hash_bytes(text.bytes, text.length)};
  AffineCompiler *compiler = affine_new();
  for (long left = wanted ? strtol(wanted, NULL, 10) : USUAL_SAMPLES; left > 0; left--)
    ask_while_typing(compiler, text, &random);
  affine_free(compiler);
}

static void test_examples_being_typed(void) {
  DIR *folder = opendir("examples");
  if (!CHECK(folder)) return;
  Arena arena = {0};
  for (const struct dirent *entry; (entry = readdir(folder));) {
    if (strstr(entry->d_name, ".affine")) ask_about_file(read_example(&arena, entry->d_name));
  }
  closedir(folder);
  arena_free(&arena);
}

static void test_every_prefix_of_a_dense_program(void) {
  Text text = text_of("use math::{gcd as g};use a.b;/// é\nstruct P[T]{x:T}enum E{A(n:Int)}effect F{fn o();}"
                      "trait R{type U;}impl R for E{type U=E;}"
                      "fn f(p:P[Nat])/Pure{let P{x}=p;x=g(x,p.x);match A(1){A(0)=>\"${o()}\"};}");
  AffineCompiler *compiler = affine_new();
  for (uint32_t end = 0; end <= text.length; end++) ask_everything(compiler, (Text){text.bytes, end}, end);
  affine_free(compiler);
}

static uint32_t count_rewrites(AffineCompiler *compiler, Text text) {
  uint32_t count = 0;
  affine_set_file(compiler, ROOT, text.bytes, text.length);
  for (uint32_t offset = 0; offset + 5 < text.length; offset++) {
    bool is_enum = memcmp(text.bytes + offset, "enum ", 5) == 0;
    if (!is_enum && memcmp(text.bytes + offset, "->", 2) != 0) continue;
    Position at = position_in(text, is_enum ? offset + 5 : offset);
    const AffineBytes *answer = affine_rewrite(compiler, ROOT, ROOT, at.line, at.column);
    check_answer(answer);
    count += strstr(answer->bytes, "\"edits\"") != NULL;
  }
  return count;
}

static void test_rewrites(void) {
  Arena arena = {0};
  AffineCompiler *compiler = affine_new();
  CHECK(count_rewrites(compiler, text_of("type K=Int->Int;fn f(n:Int,k:K)->Int=if n<2{k(n)}else{f(n-1,|a|k(a*n))};"
                                         "enum E{A(Int),B/*b*/}fn g(e:E)->Int=match e{A(n)=>n,//a\nB=>0};"
                                         "let b=B;print(f(3,(+g(A(1))))+f(1,abs)+b.g())")) == 2);
  count_rewrites(compiler, read_example(&arena, "interpreter.affine"));
  count_rewrites(compiler, read_example(&arena, "scheduler.affine"));
  affine_free(compiler);
  arena_free(&arena);
}

static void test_files_that_cannot_be_checked(void) {
  Arena arena = {0};
  Buffer deep = {.arena = &arena};
  buffer_repeat(&deep, '(', 2 * LIMIT_NESTING);
  AffineCompiler *compiler = affine_new();
  CHECK_STRING(affine_hover(compiler, ROOT, ROOT, 1, 1)->bytes, "null");
  ask_everything(compiler, buffer_text(&deep), deep.count);
  ask_everything(compiler, text_of("let x = \xFF;"), 4);
  affine_free(compiler);
  arena_free(&arena);
}

static void test_the_start_of_a_broken_file(void) {
  AffineCompiler *compiler = affine_new();
  static const char *const SOURCES[] = {") 1", "=> x", "\"a", "else", ""};
  for (size_t i = 0; i < COUNT_OF(SOURCES); i++) ask_everything(compiler, text_of(SOURCES[i]), 0);
  affine_free(compiler);
}

static void test_a_fragment_being_typed(void) {
  Text root = text_of("effect E { fn o() -> Int; } print(1)");
  Text variables = text_of("mut xs: [Int], f: (Int) -> Int / E) {} fn g(n: Nat");
  uint32_t sound_length = (uint32_t)(strstr(variables.bytes, ") {}") - variables.bytes);
  Text expression = text_of("let é = f(xs[0]); /* a */ match é { 0 => \"${o()}\", _ => ? }");
  AffineCompiler *compiler = affine_new();
  CHECK_STRING(affine_check_fragment(compiler, ROOT, "v", "e")->bytes, "null");
  for (uint32_t end = 0; end <= expression.length; end++) {
    for (uint32_t cut = 0; cut < 3; cut++) {
      affine_set_file(compiler, ROOT, root.bytes, cut == 0 && end < root.length ? end : root.length);
      affine_set_file(compiler, "v", variables.bytes, cut == 1 && end < variables.length ? end : sound_length);
      affine_set_file(compiler, "e", expression.bytes, cut == 2 ? end : expression.length);
      const AffineBytes *answer = affine_check_fragment(compiler, ROOT, "v", "e");
      bool is_null = strcmp(answer->bytes, "null") == 0;
      CHECK(is_null == (strstr(affine_diagnostics(compiler, AFFINE_TEXT)->bytes, "error[") != NULL));
    }
  }
  affine_free(compiler);
}

// A question puts a mended tree in the file's place, and that must not be what the next build sees.
static void test_a_question_leaves_no_trace(void) {
  const char *broken = "fn main() { print(1";
  AffineCompiler *compiler = affine_new();
  ask_everything(compiler, text_of(broken), (uint32_t)strlen(broken));
  CHECK(!compile_source(compiler, broken, AFFINE_WASM));
  ask_everything(compiler, text_of("let n = 1; print(n);"), 4);
  CHECK(affine_compile(compiler, ROOT, AFFINE_WASM, AFFINE_DEBUG));
  affine_free(compiler);
}

// So long a string has the symbols made afresh, and the files with them, between the two compilations of one build.
static void test_a_fragment_that_outgrows_the_symbols(void) {
  enum { LONG_STRING = 1200 * 1000 };
  Arena arena = {0};
  Buffer expression = {.arena = &arena};
  buffer_string(&expression, "len(\"");
  buffer_repeat(&expression, 'a', LONG_STRING);
  buffer_string(&expression, "\")");
  AffineCompiler *compiler = affine_new();
  CHECK(compile_source(compiler, "print(1);", AFFINE_DIAGNOSTICS));
  affine_set_file(compiler, "v", "", 0);
  affine_set_file(compiler, "e", expression.items, expression.count);
  CHECK_STRING(affine_build_fragment(compiler, ROOT, "v", "e")->bytes, "{\"type\":\"Int\",\"effects\":\"Pure\"}");
  affine_free(compiler);
  arena_free(&arena);
}

static void test_a_rewrite_that_only_removes_a_first_line(void) {
  const char *home = "pub enum E { A } pub fn apply(e: E) -> Int = match e { A => 1 };";
  const char *root = "use home::{apply};\nprint(1);";
  AffineCompiler *compiler = affine_new();
  affine_set_file(compiler, "home.affine", home, (uint32_t)strlen(home));
  affine_set_file(compiler, ROOT, root, (uint32_t)strlen(root));
  CHECK(strstr(affine_rewrite(compiler, ROOT, "home.affine", 1, 10)->bytes, "\"edits\""));
  affine_free(compiler);
}

static void check_place_of_fix(const char *source, const char *place) {
  AffineCompiler *compiler = affine_new();
  affine_set_file(compiler, ROOT, source, (uint32_t)strlen(source));
  CHECK(strstr(affine_fixes(compiler, ROOT, ROOT, 1, UINT32_MAX)->bytes, place));
  affine_free(compiler);
}

static void test_fixes_stay_out_of_comments(void) {
  check_place_of_fix("match 1 > 0 {\n  true => (), /* a\n  b */ }", "\"line\":2,\"column\":14,");
  check_place_of_fix("use json; /* a\nb */ print(gcd(2, 4));", "\"line\":1,\"column\":10,");
}

int main(void) {
  RUN(test_examples_being_typed);
  RUN(test_every_prefix_of_a_dense_program);
  RUN(test_rewrites);
  RUN(test_files_that_cannot_be_checked);
  RUN(test_the_start_of_a_broken_file);
  RUN(test_a_fragment_being_typed);
  RUN(test_a_question_leaves_no_trace);
  RUN(test_a_fragment_that_outgrows_the_symbols);
  RUN(test_a_rewrite_that_only_removes_a_first_line);
  RUN(test_fixes_stay_out_of_comments);
  return test_summary();
}
