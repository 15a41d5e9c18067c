// The editors' questions can be asked anywhere in any bytes. Each input gets several, which share one parsed library.
#include "fuzzer.h"

#define OTHER "other.affine"

enum { QUESTIONS_PER_INPUT = 6 };

typedef struct {
  AffineCompiler *compiler;
  Random choices;
  const char *file; // the one that is asked about
  Text text;        // of that file, followed by a zero byte
} Asking;

typedef const AffineBytes *Asker(Asking *asking);

static uint32_t choose(Asking *asking, uint32_t count) { return random_below(&asking->choices, count); }

// The offset just after the next mark, from some place on. If there is none, it is that place.
static uint32_t offset_after(Asking *asking, const char *mark) {
  uint32_t from = choose(asking, asking->text.length + 1);
  const char *found = strstr(asking->text.bytes + from, mark);
  return found ? (uint32_t)(found + strlen(mark) - asking->text.bytes) : from;
}

static Position place_after(Asking *asking, const char *mark) {
  return position_in(asking->text, offset_after(asking, mark));
}

static const AffineBytes *ask_at_a_place(Asking *asking) {
  static AffineQuestion *const QUESTIONS[] = {affine_hover,      affine_completions, affine_signature,
                                              affine_definition, affine_references,  affine_prepare_rename};
  Position at = place_after(asking, "");
  return QUESTIONS[choose(asking, COUNT_OF(QUESTIONS))](asking->compiler, ROOT, asking->file, at.line, at.column);
}

static const AffineBytes *ask_to_rename(Asking *asking) {
  Position at = place_after(asking, " ");
  const char *name = choose(asking, 2) ? "renamed" : "Renamed";
  return affine_rename(asking->compiler, ROOT, asking->file, at.line, at.column, name);
}

static const AffineBytes *ask_to_rewrite(Asking *asking) {
  Position at = place_after(asking, choose(asking, 2) ? "enum " : "->");
  return affine_rewrite(asking->compiler, ROOT, asking->file, at.line, at.column);
}

static const AffineBytes *ask_for_fixes(Asking *asking) {
  return affine_fixes(asking->compiler, ROOT, asking->file, 1, UINT32_MAX);
}

static const AffineBytes *ask_about_the_file(Asking *asking) {
  affine_imports(asking->compiler, asking->file);
  return (choose(asking, 2) ? affine_symbols : affine_hints)(asking->compiler, ROOT, asking->file);
}

static const AffineBytes *ask_for_facts(Asking *asking) {
  compile_soundly(asking->compiler, AFFINE_DIAGNOSTICS, 0);
  return (choose(asking, 2) ? affine_ownership : affine_checks)(asking->compiler);
}

// Makes a file of what stands between a mark and the next of the `ends`.
static void set_excerpt(Asking *asking, const char *name, const char *mark, const char *ends) {
  const char *start = asking->text.bytes + offset_after(asking, mark);
  affine_set_file(asking->compiler, name, start, (uint32_t)strcspn(start, ends));
}

static const AffineBytes *ask_about_a_fragment(Asking *asking) {
  bool is_built = choose(asking, 2);
  set_excerpt(asking, "expression", choose(asking, 2) ? "\n" : "= ", ";\n");
  affine_set_file(asking->compiler, "variables", "", 0);
  if (!is_built && choose(asking, 2)) set_excerpt(asking, "variables", "(", ")");
  return (is_built ? affine_build_fragment : affine_check_fragment)(asking->compiler, ROOT, "variables", "expression");
}

static bool starts_private_item(const char *line) {
  static const char *const KEYWORDS[] = {"fn ", "enum ", "struct ", "type ", "const ", "trait ", "effect "};
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
    if (strncmp(line, KEYWORDS[i], strlen(KEYWORDS[i])) == 0) return true;
  }
  return false;
}

// What comes before a blank line moves to a module and is made public, so that a sound program often stays one.
static void split_in_two(Asking *asking, Arena *arena) {
  Text whole = asking->text;
  uint32_t cut = offset_after(asking, "\n\n");
  Buffer other = {.arena = arena};
  for (uint32_t at = 0; at < cut; at++) {
    if ((at == 0 || whole.bytes[at - 1] == '\n') && starts_private_item(whole.bytes + at))
      buffer_string(&other, "pub ");
    buffer_byte(&other, (uint8_t)whole.bytes[at]);
  }
  Buffer root = {.arena = arena};
  buffer_string(&root, "use other::*;\n");
  buffer_bytes(&root, whole.bytes + cut, whole.length - cut);
  buffer_terminated(&other);
  buffer_terminated(&root);
  affine_set_file(asking->compiler, OTHER, other.items, other.count);
  affine_set_file(asking->compiler, ROOT, root.items, root.count);
  bool is_about_other = choose(asking, 2);
  asking->file = is_about_other ? OTHER : ROOT;
  asking->text = buffer_text(is_about_other ? &other : &root);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  // Six different questions are asked at a place, so that comes up more often.
  static Asker *const ASKERS[] = {ask_at_a_place,     ask_at_a_place, ask_at_a_place,
                                  ask_to_rename,      ask_to_rewrite, ask_for_fixes,
                                  ask_about_the_file, ask_for_facts,  ask_about_a_fragment};
  Arena arena = {0};
  Buffer text = {.arena = &arena};
  buffer_bytes(&text, bytes, (uint32_t)length);
  Asking asking = {
      compiler_of(bytes, length), choices_for(bytes, length), ROOT, {buffer_terminated(&text), (uint32_t)length}};
  if (choose(&asking, 2)) split_in_two(&asking, &arena);
  for (int i = 0; i < QUESTIONS_PER_INPUT; i++) {
    const AffineBytes *answer = ASKERS[choose(&asking, COUNT_OF(ASKERS))](&asking);
    require(asking.compiler, is_whole(answer), "an answer is whole");
  }
  affine_free(asking.compiler);
  arena_free(&arena);
  return 0;
}
