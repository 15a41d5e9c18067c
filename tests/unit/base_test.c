// Tests of compiler/base. The random ones compare it with a plain, slow way to get the same answer.
#include <math.h>

#include "base/base.h"
#include "test.h"

static Arena arena;

static void arena_pieces_are_aligned_and_apart(void) {
  enum { PIECES = 300 };
  Random random = {1};
  uint8_t *pieces[PIECES];
  uint32_t sizes[PIECES];
  for (uint32_t i = 0; i < PIECES; i++) {
    sizes[i] = random_below(&random, i % 20 == 0 ? 200000 : 300);
    pieces[i] = arena_allocate(&arena, sizes[i]);
    CHECK_EQUAL((uintptr_t)pieces[i] % 8, 0);
    memset(pieces[i], (uint8_t)i, sizes[i]);
  }
  for (uint32_t i = 0; i < PIECES; i++) {
    for (uint32_t j = 0; j < sizes[i]; j++) CHECK_EQUAL(pieces[i][j], (uint8_t)i);
  }
}

static void vector_keeps_its_items_as_it_grows(void) {
  Indices numbers = {0};
  vector_push(&arena, &numbers, 0);
  while (numbers.count < 1000) vector_push(&arena, &numbers, vector_last(&numbers) + 3);
  uint32_t seen = 0;
  vector_for (number, &numbers) CHECK_EQUAL(*number, 3 * seen++);
  CHECK_EQUAL(seen, 1000);
  CHECK_EQUAL(vector_pop(&numbers), 2997);
  vector_reset(&arena, &numbers, 5000);
  CHECK_EQUAL(numbers.count, 5000);
  vector_for (number, &numbers) CHECK_EQUAL(*number, 0);
}

static void map_agrees_with_a_table(void) {
  enum { SIDE = 64 };
  uint32_t table[SIDE][SIDE] = {{0}};
  Random random = {2};
  Map map = {0};
  CHECK_EQUAL(map_get(&map, 0), 0);
  for (uint32_t step = 1; step < 20000; step++) {
    uint32_t high = random_below(&random, SIDE);
    uint32_t low = random_below(&random, SIDE);
    uint64_t key = pair_key(high << 26, low);
    CHECK_EQUAL(map_get(&map, key), table[high][low]);
    if (step % 3 == 0) continue;
    uint32_t *slot = map_slot(&arena, &map, key);
    CHECK_EQUAL(*slot, table[high][low]);
    // A slot that is left at zero stays absent.
    if (step % 7 != 0) *slot = table[high][low] = step;
  }
}

static void symbols_are_equal_exactly_when_their_texts_are(void) {
  Random random = {3};
  Symbols symbols = {.arena = &arena};
  Vector(Text) known = {0};
  for (uint32_t step = 0; step < 3000; step++) {
    char bytes[12];
    Text text = {bytes, random_below(&random, sizeof bytes)};
    for (uint32_t i = 0; i < text.length; i++) bytes[i] = (char)('a' * random_below(&random, 2));
    uint32_t index = 0;
    while (index < known.count && !text_equal(known.items[index], text)) index++;
    if (index == known.count) vector_push(&arena, &known, (Text){arena_copy(&arena, bytes, text.length), text.length});
    Symbol symbol = symbol_intern(&symbols, text);
    CHECK_EQUAL(symbol, index + 1);
    CHECK(text_equal(symbol_text(&symbols, symbol), text));
    CHECK_EQUAL(symbol_string(&symbols, symbol)[text.length], 0);
  }
}

static void symbols_survive_a_hash_collision(void) {
  Symbols symbols = {.arena = &arena};
  Symbol first = symbol_intern(&symbols, text_of("first"));
  *map_slot(&arena, &symbols.by_hash, hash_bytes("second", 6)) = first;
  Symbol second = symbol_intern(&symbols, text_of("second"));
  CHECK(second != first);
  CHECK_EQUAL(symbol_intern(&symbols, text_of("second")), second);
}

static void every_scalar_value_survives_utf8(void) {
  Buffer buffer = {.arena = &arena};
  for (uint32_t code = 0; code <= 0x10FFFF; code++) {
    if (!is_scalar_value(code)) continue;
    buffer.count = 0;
    buffer_utf8(&buffer, code);
    uint32_t decoded;
    CHECK_EQUAL(utf8_decode(buffer_text(&buffer), 0, &decoded), buffer.count);
    CHECK_EQUAL(decoded, code);
    if (code == 0x1F600) CHECK_STRING(buffer_terminated(&buffer), "\xF0\x9F\x98\x80");
  }
}

static void malformed_utf8_is_refused(void) {
  static const char *const MALFORMED[] = {
      "\x80",         "\xC0\x80",     "\xC3", "\xE0\x9F\xBF",     "\xED\xA0\x80",
      "\xE2\x28\xA1", "\xF0\x9F\x98", "\xFF", "\xF4\x90\x80\x80", "\xF0\x8F\xBF\xBF"};
  for (size_t i = 0; i < COUNT_OF(MALFORMED); i++) {
    uint32_t decoded;
    CHECK_EQUAL(utf8_decode(text_of(MALFORMED[i]), 0, &decoded), 0);
    CHECK_EQUAL(decoded, REPLACEMENT_CHARACTER);
  }
}

static void what_decodes_encodes_to_the_same_bytes(void) {
  Random random = {4};
  Buffer buffer = {.arena = &arena};
  for (uint32_t step = 0; step < 200000; step++) {
    uint64_t bytes = random_next(&random);
    uint32_t decoded;
    uint32_t width = utf8_decode((Text){(const char *)&bytes, 4}, 0, &decoded);
    if (width == 0) continue;
    buffer.count = 0;
    buffer_utf8(&buffer, decoded);
    CHECK(text_equal(buffer_text(&buffer), (Text){(const char *)&bytes, width}));
  }
}

static void formatting_fits_any_length(void) {
  for (int width = 1; width < 300; width++) {
    const char *text = format_string(&arena, "%*d", width, 7);
    CHECK_EQUAL(strlen(text), width);
    CHECK_EQUAL(text[width - 1], '7');
  }
}

#define CHECK_AS_PRINTF(...)                                    \
  do {                                                          \
    char expected[256];                                         \
    snprintf(expected, sizeof expected, __VA_ARGS__);           \
    CHECK_STRING(format_string(&arena, __VA_ARGS__), expected); \
  } while (0)

static void formatting_agrees_with_printf(void) {
  CHECK_AS_PRINTF("100%% %c|%s|%5s|%-5s|%.*s|%.9s|%*s", 'a', "", "ab", "ab", 2, "abc", "abc", 0, "");
  CHECK_AS_PRINTF("%d %d %u %05d %5d %-5d|%04x %X", 0, INT32_MIN, UINT32_MAX, -12, -12, -12, 0xABU, 0xABCDEU);
  CHECK_AS_PRINTF("%lld %llu %ld %zu %d", (long long)INT64_MIN, (unsigned long long)UINT64_MAX, -1L, sizeof arena, 7);
  CHECK_AS_PRINTF("%g %g %g %g %g %g %.0g", 0.0, -0.0, -INFINITY, NAN, 1e-4, 999999.5, 2.5);
  CHECK_AS_PRINTF("%.17g %.17g %.17g", 0x1p-1074, 0x1.fffffffffffffp-1022, 0x1.fffffffffffffp1023);
}

// Eighths of small numbers often lie halfway between two roundings.
static void floats_agree_with_printf(void) {
  Random random = {9};
  for (uint32_t i = 0; i < 2000; i++) {
    int precision = 1 + (int)random_below(&random, 17);
    double fraction = (double)random_below(&random, UINT32_MAX) / (1 + random_below(&random, UINT32_MAX));
    double scaled = ldexp(fraction, (int)random_below(&random, 2100) - 1080);
    double eighths = random_below(&random, 100000) / -8.0;
    CHECK_AS_PRINTF("%.*g %.*g %.*g", precision, fraction / 1000, precision, scaled, precision, eighths);
  }
}

static void quoting_gives_json(void) {
  Buffer buffer = {.arena = &arena};
  buffer_quoted(&buffer, text_of("a\"\\\n\t\xFFé"));
  CHECK_STRING(buffer_terminated(&buffer), "\"a\\\"\\\\\\n\\u0009\xEF\xBF\xBDé\"");
}

static void positions_do_not_depend_on_the_order_of_asking(void) {
  static const uint32_t CHARACTERS[] = {'a', '\n', '\t', 0xE9, 0x4E16, 0x1F600};
  enum { LENGTH = 60 };
  Random random = {5};
  for (uint32_t round = 0; round < 200; round++) {
    Buffer text = {.arena = &arena};
    uint32_t offsets[LENGTH + 1] = {0};
    Position expected[LENGTH + 1] = {{1, 1}};
    for (uint32_t i = 0; i < LENGTH; i++) {
      uint32_t code = CHARACTERS[random_below(&random, COUNT_OF(CHARACTERS))];
      buffer_utf8(&text, code);
      offsets[i + 1] = text.count;
      expected[i + 1] = (Position){expected[i].line + (code == '\n'), code == '\n' ? 1 : expected[i].column + 1};
    }
    Source *source = source_new(&arena, "main.affine", buffer_text(&text));
    for (uint32_t step = 0; step < 200; step++) {
      uint32_t i = random_below(&random, LENGTH + 1);
      Position position = source_position(source, offsets[i]);
      CHECK_EQUAL(position.line, expected[i].line);
      CHECK_EQUAL(position.column, expected[i].column);
    }
  }
}

static void lines_have_no_byte_order_mark_or_line_end(void) {
  Source *source = source_new(&arena, "main.affine", text_of("\xEF\xBB\xBFone\r\n\ntwo"));
  CHECK(text_equal(source_line(source, 1), text_of("one")));
  CHECK(text_equal(source_line(source, 2), text_of("")));
  CHECK(text_equal(source_line(source, 3), text_of("two")));
}

enum { NODES = 12 };

// Bit `b` of `reaches[a]` says whether a path of one edge or more leads from `a` to `b`.
static Graph random_graph(Random *random, uint32_t reaches[NODES]) {
  Graph graph = {.arena = &arena};
  for (uint32_t node = 0; node < NODES; node++) {
    graph_add_node(&graph);
    for (uint32_t edges = random_below(random, 4); edges > 0; edges--) {
      uint32_t target = random_below(random, NODES);
      graph_add_edge(&graph, target);
      reaches[node] |= 1U << target;
    }
  }
  for (uint32_t via = 0; via < NODES; via++) {
    for (uint32_t node = 0; node < NODES; node++) reaches[node] |= reaches[node] >> via & 1 ? reaches[via] : 0;
  }
  return graph;
}

static void check_components(Components found, const uint32_t reaches[NODES]) {
  uint32_t listed = 0;
  for (uint32_t i = 0; i < NODES; i++) {
    uint32_t early = found.order[i];
    listed |= 1U << early;
    CHECK_EQUAL(found.is_recursive[early], reaches[early] >> early & 1);
    for (uint32_t j = i + 1; j < NODES; j++) {
      uint32_t late = found.order[j];
      bool together = found.component[early] == found.component[late];
      CHECK_EQUAL(together, reaches[early] >> late & reaches[late] >> early & 1);
      CHECK_EQUAL(together, reaches[early] >> late & 1);
      if (together) CHECK_EQUAL(found.component[found.order[j - 1]], found.component[late]);
    }
  }
  CHECK_EQUAL(listed, (1U << NODES) - 1);
}

static void components_agree_with_reachability(void) {
  Random random = {6};
  for (uint32_t round = 0; round < 1000; round++) {
    uint32_t reaches[NODES] = {0};
    Graph graph = random_graph(&random, reaches);
    check_components(graph_components(&graph), reaches);
  }
}

static void components_cope_with_a_very_long_chain(void) {
  enum { LENGTH = 1000000 };
  Graph graph = {.arena = &arena};
  for (uint32_t node = 0; node < LENGTH; node++) {
    graph_add_node(&graph);
    if (node + 1 < LENGTH) graph_add_edge(&graph, node + 1);
  }
  Components found = graph_components(&graph);
  for (uint32_t i = 0; i < LENGTH; i++) CHECK_EQUAL(found.order[i], LENGTH - 1 - i);
}

static const char *suggested(const char *wanted) {
  static const char *const NAMES[] = {"print", "println", "length", "y", "Option"};
  Suggestion suggestion = suggestion_for(wanted);
  for (size_t i = 0; i < COUNT_OF(NAMES); i++) suggestion_consider(&suggestion, NAMES[i]);
  return suggestion.best;
}

static void only_near_names_are_suggested(void) {
  CHECK_STRING(suggested("printlm"), "println");
  CHECK_STRING(suggested("lenght"), "length");
  CHECK_STRING(suggested("OPTION"), "Option");
  CHECK(!suggested("x"));
  CHECK(!suggested("banana"));
}

static Span span_of(Source *source, const char *part) {
  uint32_t start = (uint32_t)(strstr(source->text.bytes, part) - source->text.bytes);
  return (Span){source, start, start + (uint32_t)strlen(part)};
}

static const char *rendered(const Diagnostics *diagnostics, bool coloured) {
  Buffer out = {.arena = &arena};
  render_diagnostics_text(&out, diagnostics, coloured);
  return buffer_terminated(&out);
}

static Diagnostics error_with_every_part(void) {
  Source *source = source_new(&arena, "main.affine", text_of("let total = 0;\n\ntotal = 1;\n"));
  Diagnostics diagnostics = {.arena = &arena};
  Diagnostic *error = report(&diagnostics, ERROR_NOT_MUTABLE, span_of(source, "total = 1"), "`%s` is fixed", "total");
  add_label(error, span_of(source, "total"), "declared here");
  add_label(error, error->span, "assigned here");
  add_note(error, "a note");
  add_help(error, "write `let mut`");
  return diagnostics;
}

static void text_shows_both_ends_of_a_conflict(void) {
  Diagnostics diagnostics = error_with_every_part();
  CHECK_STRING(rendered(&diagnostics, false), "error[E0502]: `total` is fixed\n"
                                              "  --> main.affine:3:1\n"
                                              "   |\n"
                                              " 1 | let total = 0;\n"
                                              "   |     ----- declared here\n"
                                              "   :\n"
                                              " 3 | total = 1;\n"
                                              "   | ^^^^^^^^^ assigned here\n"
                                              "   = note: a note\n"
                                              "   = help: write `let mut`\n");
  CHECK(strstr(rendered(&diagnostics, true), "\x1b[1;31merror[E0502]\x1b[0m"));
}

static void json_has_every_part(void) {
  Diagnostics diagnostics = error_with_every_part();
  Buffer out = {.arena = &arena};
  render_diagnostics_json(&out, &diagnostics);
  CHECK_STRING(buffer_terminated(&out),
               "{\"diagnostics\":[{\"severity\":\"error\",\"code\":\"E0502\",\"message\":\"`total` is fixed\","
               "\"span\":{\"file\":\"main.affine\",\"line\":3,\"column\":1,\"endLine\":3,\"endColumn\":10},"
               "\"labels\":[{\"message\":\"declared here\","
               "\"span\":{\"file\":\"main.affine\",\"line\":1,\"column\":5,\"endLine\":1,\"endColumn\":10}},"
               "{\"message\":\"assigned here\","
               "\"span\":{\"file\":\"main.affine\",\"line\":3,\"column\":1,\"endLine\":3,\"endColumn\":10}}],"
               "\"notes\":[\"a note\"],\"help\":\"write `let mut`\"}]}\n");
}

static void carets_stay_under_tabs_wide_characters_and_controls(void) {
  Source *source = source_new(&arena, "main.affine", text_of("\t世\x1b here"));
  Diagnostics diagnostics = {.arena = &arena};
  report(&diagnostics, WARNING_UNUSED_VARIABLE, span_of(source, "here"), "unused");
  CHECK_STRING(rendered(&diagnostics, false), "warning[W0001]: unused\n"
                                              "  --> main.affine:1:5\n"
                                              "   |\n"
                                              " 1 |     世\xEF\xBF\xBD here\n"
                                              "   |         ^^^^\n");
}

static void a_very_long_line_is_cut_around_the_span(void) {
  Source *source = source_new(&arena, "main.affine", text_of(format_string(&arena, "%9000s%9000s", "here", "end")));
  Diagnostics diagnostics = {.arena = &arena};
  report(&diagnostics, ERROR_SYNTAX, span_of(source, "here"), "wrong");
  const char *text = rendered(&diagnostics, false);
  CHECK(strlen(text) < 500);
  CHECK(strstr(text, " here "));
}

static void sorting_is_by_file_then_position_then_arrival(void) {
  Source *a = source_new(&arena, "a.affine", text_of("xy"));
  Source *b = source_new(&arena, "b.affine", text_of("xy"));
  Diagnostics diagnostics = {.arena = &arena};
  report(&diagnostics, ERROR_SYNTAX, span_of(b, "x"), "3");
  report(&diagnostics, ERROR_SYNTAX, span_of(a, "y"), "1");
  report(&diagnostics, WARNING_UNREACHABLE, span_of(a, "y"), "2");
  report(&diagnostics, ERROR_SYNTAX, span_of(a, "x"), "0");
  diagnostics_sort(&diagnostics);
  CHECK_EQUAL(diagnostics.error_count, 3);
  for (uint32_t i = 0; i < 4; i++) CHECK_EQUAL(diagnostics.all.items[i]->message[0], '0' + i);
}

int main(void) {
  RUN(arena_pieces_are_aligned_and_apart);
  RUN(vector_keeps_its_items_as_it_grows);
  RUN(map_agrees_with_a_table);
  RUN(symbols_are_equal_exactly_when_their_texts_are);
  RUN(symbols_survive_a_hash_collision);
  RUN(every_scalar_value_survives_utf8);
  RUN(malformed_utf8_is_refused);
  RUN(what_decodes_encodes_to_the_same_bytes);
  RUN(formatting_fits_any_length);
  RUN(formatting_agrees_with_printf);
  RUN(floats_agree_with_printf);
  RUN(quoting_gives_json);
  RUN(positions_do_not_depend_on_the_order_of_asking);
  RUN(lines_have_no_byte_order_mark_or_line_end);
  RUN(components_agree_with_reachability);
  RUN(components_cope_with_a_very_long_chain);
  RUN(only_near_names_are_suggested);
  RUN(text_shows_both_ends_of_a_conflict);
  RUN(json_has_every_part);
  RUN(carets_stay_under_tabs_wide_characters_and_controls);
  RUN(a_very_long_line_is_cut_around_the_span);
  RUN(sorting_is_by_file_then_position_then_arrival);
  arena_free(&arena);
  return test_summary();
}
