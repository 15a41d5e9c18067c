// Checks prefixes of the examples, and asks for hover and completion where each is cut. The sanitizers do most of the
// checking.
//
//   prefixes_test [STEP [FILE...]]   takes a prefix every STEP bytes, so 1 takes them all, and names each file it
//   starts
#include <glob.h>
#include <stdlib.h>

#include "editor.h"

enum { USUAL_STEP = 499 };

static uint32_t step = USUAL_STEP;
static char *const *paths;

// The imports stay whole, and so stay parsed from one prefix to the next.
static void load_import(void *arena, AffineCompiler *compiler, const char *path) {
  Text text = read_text(arena, path);
  if (text.bytes) affine_set_file(compiler, path, text.bytes, text.length);
}

static bool is_answered(AffineCompiler *compiler, const char *path, Text prefix) {
  Position cut = position_in(prefix, prefix.length);
  affine_set_file(compiler, path, prefix.bytes, prefix.length);
  bool has_succeeded = affine_compile(compiler, path, AFFINE_DIAGNOSTICS, 0);
  const char *report = affine_diagnostics(compiler, AFFINE_JSON)->bytes;
  return has_succeeded == !strstr(report, "\"code\":\"E") && !strstr(report, "\"code\":\"E0999") &&
         is_whole(affine_hover(compiler, path, path, cut.line, cut.column)) &&
         is_whole(affine_completions(compiler, path, path, cut.line, cut.column));
}

// The last prefix is the whole file, which has no error unless its imports went missing.
static void feed_prefixes(AffineCompiler *compiler, const char *path, Text text) {
  for (uint32_t end = text.length % step; end <= text.length; end += step) {
    if (!CHECK(is_answered(compiler, path, (Text){text.bytes, end})))
      printf("in the first %u bytes of %s\n", end, path);
  }
  CHECK(affine_compile(compiler, path, AFFINE_DIAGNOSTICS, 0));
}

static void test_prefixes(void) {
  Arena arena = {0};
  AffineCompiler *compiler = affine_new();
  affine_set_loader(compiler, load_import, &arena);
  for (char *const *path = paths; *path; path++) {
    if (step != USUAL_STEP) fprintf(stderr, "%s\n", *path);
    Text text = read_text(&arena, *path);
    if (CHECK(text.bytes)) feed_prefixes(compiler, *path, text);
  }
  affine_free(compiler);
  arena_free(&arena);
}

int main(int count, char **arguments) {
  glob_t examples;
  if (count > 1) step = (uint32_t)strtoul(arguments[1], NULL, 10);
  if (step == 0 || glob("examples/*.affine", 0, NULL, &examples) != 0 ||
      glob("examples/*/*.affine", GLOB_APPEND, NULL, &examples) != 0) {
    puts("usage, in the repository's root: prefixes_test [STEP [FILE...]]");
    return 2;
  }
  paths = count > 2 ? arguments + 2 : examples.gl_pathv;
  RUN(test_prefixes);
  globfree(&examples);
  return test_summary();
}
