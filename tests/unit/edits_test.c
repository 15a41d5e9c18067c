// An edit inside one function is checked alone where that is sound, and always gives what a fresh compiler does.
#include "compile.h"

static Arena arena;

static void check_like_fresh(AffineCompiler *used, const char *source) {
  AffineCompiler *fresh = affine_new();
  CHECK_EQUAL(compile_source(used, source, AFFINE_DIAGNOSTICS), compile_source(fresh, source, AFFINE_DIAGNOSTICS));
  CHECK_STRING(affine_diagnostics(used, AFFINE_JSON)->bytes, affine_diagnostics(fresh, AFFINE_JSON)->bytes);
  affine_free(fresh);
}

static const char *filled(const char *program, const char *filling) {
  const char *gap = strchr(program, '~');
  return format_string(&arena, "%.*s%s%s", (int)(gap - program), program, filling, gap + 1);
}

// How many files are checked when the `~` in the program changes from one text to the other.
static uint32_t files_checked(const char *program, const char *before, const char *after) {
  AffineCompiler *compiler = affine_new();
  CHECK(compile_source(compiler, filled(program, before), AFFINE_DIAGNOSTICS));
  check_like_fresh(compiler, filled(program, after));
  uint32_t count = affine_files_checked(compiler);
  check_like_fresh(compiler, filled(program, before));
  affine_free(compiler);
  return count;
}

static const char PLAIN[] = "fn one() -> Int { let idle = 1; 1 }\n"
                            "fn f(x: Int) -> Int { ~ }\n"
                            "fn main() { let spare = 2; f(one()); }";

static void an_edit_with_no_effect_outside_is_checked_alone(void) {
  CHECK_EQUAL(files_checked(PLAIN, "x", "let unused = 1.5;\n\n x + one() + 2"), 0);
  CHECK_EQUAL(files_checked(PLAIN, "x", "\"\xC3\xA9\" ++ y"), 0);
  CHECK_EQUAL(files_checked(PLAIN, "x", "f(x - 1)"), 0);
  CHECK_EQUAL(files_checked(PLAIN, "println(x); x", "println(one()); 2"), 0);
  CHECK_EQUAL(files_checked("fn pick[T](a: T, b: T) -> T = if 1 < ~ { a } else { b }; pick(1, 2)", "2", "30"), 0);
  CHECK_EQUAL(files_checked("struct S {} impl S { fn f(self) -> Int { ~ } }", "1", "true"), 0);
  CHECK_EQUAL(files_checked("fn f(x: Int where (x > 0)) -> Int where (self > 0) { ~ }", "x", "x - 1"), 0);
  CHECK_EQUAL(files_checked("use hash; fn f() { ~ }", "", "let _ = hash::sha256(\"\");"), 0);
}

static void an_edit_that_others_may_notice_is_not(void) {
  CHECK_EQUAL(files_checked(PLAIN, "x", "println(x); x"), 1);
  CHECK_EQUAL(files_checked(PLAIN, "println(x); x", "x"), 1);
  CHECK_EQUAL(files_checked(PLAIN, "x", "x } fn g() -> Int { 1"), 1);
  CHECK_EQUAL(files_checked(PLAIN, "x", "x /*"), 1);
  CHECK_EQUAL(files_checked(PLAIN, "x", "(x"), 1);
  CHECK_EQUAL(files_checked("fn f[T](a: T) -> Bool { ~ } f(|| 1)", "let _ = a; true", "a == a"), 1);
  CHECK_EQUAL(files_checked("fn f() -> Int { ~ } const C: Int = f();", "1", "C"), 1);
  CHECK_EQUAL(
      files_checked(
          "type V[n: Nat] = | V(Int) total fn one(_g: Int -> Int) -> Int = 1; fn f(_v: V[one(|x| 1)]) -> Int { ~ }",
          "1", "2"),
      1);
  CHECK_EQUAL(files_checked("total fn f(n: Int) -> Int { ~ }", "n", "f(n)"), 1);
  CHECK_EQUAL(files_checked("use hash; fn f() { ~ }", "let _ = hash::sha256(\"\");", ""), 1);
  CHECK_EQUAL(files_checked("struct R {} impl Drop for R { fn drop(mut self) {} } fn f[T](x: T) { ~ } f(R {});",
                            "let _a = x;", "let _a = (x, x);"),
              1);
}

// Here `g` has its effect only from `f`, and so must not give it back.
static void an_effect_does_not_survive_in_a_cycle(void) {
  CHECK_EQUAL(files_checked("fn f() -> Int { ~ g() } fn g() -> Int { f() } fn main() { g(); }", "println(1);", ""), 1);
  CHECK_EQUAL(
      files_checked("trait T { fn m(self) -> Int; } fn call[A: T](a: A) -> Int = a.m();\n"
                    "fn f() -> Int { ~ call(1) } impl T for Int { fn m(self) -> Int = f(); } fn main() { f(); }",
                    "println(1);", ""),
      1);
}

static void edits_of_several_functions_add_up(void) {
  static const char *const BODIES[] = {"1", "let a = 1;\n2", "let bb = \"\xE6\xBC\xA2\"; let c = 2; 3", "\n\n4",
                                       "nope"};
  const char *bodies[4] = {"1", "1", "1", "1"};
  Random random = {3};
  AffineCompiler *compiler = affine_new();
  uint32_t checked_alone = 0;
  for (int step = 0; step < 300; step++) {
    bodies[random_below(&random, 4)] = BODIES[random_below(&random, COUNT_OF(BODIES) - (step % 16 > 0))];
    Buffer source = {.arena = &arena};
    for (int i = 0; i < 4; i++) buffer_format(&source, "fn f%d(idle: Int) -> Int { %s } ", i, bodies[i]);
    check_like_fresh(compiler, buffer_terminated(&source));
    checked_alone += affine_files_checked(compiler) == 0;
  }
  CHECK(checked_alone > 200);
  affine_free(compiler);
}

static void grafts_do_not_pile_up(void) {
  AffineCompiler *compiler = affine_new();
  uint32_t checked_whole = 0;
  for (int step = 0; step < 20; step++) {
    compile_source(compiler, format_string(&arena, "fn f() -> String { \"%020000d\" }", step), AFFINE_DIAGNOSTICS);
    checked_whole += affine_files_checked(compiler);
  }
  CHECK(checked_whole >= 5);
  affine_free(compiler);
}

static void what_follows_sees_the_edited_program(void) {
  AffineCompiler *used = affine_new();
  AffineCompiler *fresh = affine_new();
  const char *edited = filled(PLAIN, "let xs = [x]; xs[x]");
  compile_source(used, filled(PLAIN, "x"), AFFINE_DIAGNOSTICS);
  compile_source(used, edited, AFFINE_DIAGNOSTICS);
  compile_source(fresh, edited, AFFINE_DIAGNOSTICS);
  CHECK_STRING(affine_checks(used)->bytes, affine_checks(fresh)->bytes);
  compile_source(used, filled(PLAIN, "x + 7"), AFFINE_DIAGNOSTICS);
  compile_source(used, filled(PLAIN, "x + 7"), AFFINE_IR);
  CHECK_STRING(copy_of(&arena, affine_output(used)), listing_of(&arena, filled(PLAIN, "x + 7"), AFFINE_IR));
  affine_free(used);
  affine_free(fresh);
}

static void a_change_to_another_file_is_noticed(void) {
  static const char MAIN[] = "use other::g; fn f() -> Int { g() + ~ }";
  static const char *const OTHERS[] = {"pub fn g() -> Int = 1;", "pub fn g() -> Bool = true;"};
  AffineCompiler *compiler = affine_new();
  for (int i = 0; i < 2; i++) {
    affine_set_file(compiler, "other.affine", OTHERS[i], (uint32_t)strlen(OTHERS[i]));
    CHECK_EQUAL(compile_source(compiler, filled(MAIN, i == 0 ? "1" : "2"), AFFINE_DIAGNOSTICS), i == 0);
  }
  affine_free(compiler);
}

int main(void) {
  RUN(an_edit_with_no_effect_outside_is_checked_alone);
  RUN(an_edit_that_others_may_notice_is_not);
  RUN(an_effect_does_not_survive_in_a_cycle);
  RUN(edits_of_several_functions_add_up);
  RUN(grafts_do_not_pile_up);
  RUN(what_follows_sees_the_edited_program);
  RUN(a_change_to_another_file_is_noticed);
  arena_free(&arena);
  return test_summary();
}
