// The cache of checked modules: an edit rechecks only what it can affect, and changes no answer.
#include "base/base.h"
#include "driver/affinescript.h"
#include "test.h"

enum { MAIN, LEFT, RIGHT, SHARED, FILE_COUNT, VERSIONS = 5 };

static const char *const NAMES[FILE_COUNT] = {"main.affine", "left.affine", "right.affine", "shared.affine"};

// In the first version of each, `main` imports `left` and `right`, and `left` imports `shared`. NULL is no file.
static const char *const TEXTS[FILE_COUNT][VERSIONS] = {
    {"use left; use right; println(left::f() + right::g());",
     "use left::*; use shared::*; println((f(), Box { n: 1 }.size()));",
     "use shared::{Size}; impl Size for Int { fn size(self) -> Int { print(1); 2 } } println(3.size());",
     "use right; let mut m = Map::new(); m.insert(right::g(), [1.5].sort()); println(m);",
     "use left; fn pure() -> Int / Pure = left::f(); println(pure().add(1));"},
    {"use shared::*; pub fn f() -> Int = Box { n: 2 }.size();", "pub fn f() -> Int { println(\"f\"); 1 }",
     "use right; pub fn f() -> Int = right::g() + missing;", "use main; pub fn f() -> Int = 0;", NULL},
    {"pub fn g() -> Int = 3;", "use left; pub fn g() -> Int = left::f();",
     "pub fn g() -> String = \"a,b\".split(\",\")[0];",
     "use shared::*; struct Own {} impl Size for Own { fn size(self) -> Int = 9; } pub fn g() -> Int = Own {}.size();",
     "pub fn g( -> Int = 3;"},
    {"pub trait Size { fn size(self) -> Int; } pub struct Box { n: Int } impl Size for Box { fn size(self) -> Int = self.n; }",
     "pub trait Size { fn size(self) -> Int = 0; } pub struct Box { n: Int } impl Size for Box {}",
     "pub trait Size { fn size(self) -> Int; } pub struct Box { n: Int } impl Box { pub fn size(self) -> Int = 5; }",
     "", NULL},
};

static void set_version(AffineCompiler *compiler, uint32_t file, uint32_t version) {
  const char *text = TEXTS[file][version];
  if (text) {
    affine_set_file(compiler, NAMES[file], text, (uint32_t)strlen(text));
  } else {
    affine_remove_file(compiler, NAMES[file]);
  }
}

static AffineCompiler *compiler_with(const uint32_t *versions) {
  AffineCompiler *compiler = affine_new();
  for (uint32_t file = 0; file < FILE_COUNT; file++) set_version(compiler, file, versions[file]);
  return compiler;
}

static uint32_t files_checked_after(uint32_t file, uint32_t version) {
  AffineCompiler *compiler = compiler_with((uint32_t[FILE_COUNT]){0});
  CHECK(affine_compile(compiler, NAMES[MAIN], AFFINE_WASM, 0));
  CHECK_EQUAL(affine_files_checked(compiler), FILE_COUNT);
  set_version(compiler, file, version);
  CHECK(affine_compile(compiler, NAMES[MAIN], AFFINE_WASM, 0));
  uint32_t count = affine_files_checked(compiler);
  affine_free(compiler);
  return count;
}

static void an_edit_rechecks_the_file_and_its_importers(void) {
  CHECK_EQUAL(files_checked_after(MAIN, 0), 0);
  CHECK_EQUAL(files_checked_after(MAIN, 1), 1);
  CHECK_EQUAL(files_checked_after(RIGHT, 1), 2);
  CHECK_EQUAL(files_checked_after(SHARED, 1), 3);
}

static void any_sequence_of_edits_ends_like_a_fresh_start(void) {
  Random random = {5};
  uint32_t versions[FILE_COUNT] = {0};
  AffineCompiler *used = compiler_with(versions);
  for (int step = 0; step < 600; step++) {
    uint32_t file = random_below(&random, FILE_COUNT);
    versions[file] = random_below(&random, 2) * random_below(&random, VERSIONS);
    set_version(used, file, versions[file]);
    AffineCompiler *fresh = compiler_with(versions);
    const char *root = NAMES[random_below(&random, 8) == 0 ? RIGHT : MAIN];
    AffineTarget target = random_below(&random, 2) ? AFFINE_WASM : AFFINE_DIAGNOSTICS;
    CHECK_EQUAL(affine_compile(used, root, target, AFFINE_DEBUG), affine_compile(fresh, root, target, AFFINE_DEBUG));
    const AffineBytes *output = affine_output(used);
    CHECK(text_equal((Text){output->bytes, output->length},
                     (Text){affine_output(fresh)->bytes, affine_output(fresh)->length}));
    CHECK_STRING(affine_diagnostics(used, AFFINE_TEXT)->bytes, affine_diagnostics(fresh, AFFINE_TEXT)->bytes);
    affine_free(fresh);
  }
  affine_free(used);
}

int main(void) {
  RUN(an_edit_rechecks_the_file_and_its_importers);
  RUN(any_sequence_of_edits_ends_like_a_fresh_start);
  return test_summary();
}
