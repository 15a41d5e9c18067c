// Folding and counting, as the IR listing shows them, and the verifier, on code that is wrong on purpose. The
// optimiser's passes are tested in tests/optimiser/.
#include "compile.h"
#include "ir/passes.h"

static Arena arena;

// The instructions of the first function `f` in the listing. A small function that nothing calls is left out of it,
// so each `f` here is exported or recursive.
static const char *code_with(const char *source, uint32_t options) {
  const char *start = strstr(listing_with(&arena, source, AFFINE_IR, options), "fn f#");
  if (!start) {
    CHECK_STRING(source, "a program whose listing has `f`");
    return "";
  }
  start = strchr(start, '\n') + 1;
  return format_string(&arena, "%.*s", (int)(strstr(start, "\n\n") - start), start);
}

static const char *code_of(const char *source) { return code_with(source, 0); }
static const char *plain_code_of(const char *source) { return code_with(source, AFFINE_UNOPTIMISED); }

static bool comes_before(const char *code, const char *first, const char *second) {
  const char *earlier = strstr(code, first);
  const char *later = strstr(code, second);
  return earlier && later && earlier < later;
}

static void constants_are_folded(void) {
  CHECK_STRING(code_of("pub fn f() -> Int = 6 * 7 + (1 << 3);"), "  return 50");
  CHECK_STRING(code_of("const K: Int = 4 * 8; pub fn f() -> Int = K - 2;"), "  return 30");
  CHECK_EQUAL(occurrences(code_of("pub fn f(n: Int) -> Int = if 1 < 2 { n } else { n * n };"), "multiply"), 0);
}

static void only_what_can_fail_keeps_its_check(void) {
  CHECK_EQUAL(occurrences(code_of("pub fn f() -> Int = 9223372036854775807 + 1;"), "= add "), 1);
  CHECK_EQUAL(occurrences(code_of("pub fn f(n: Int) -> Int = n / 3;"), "= i64.div "), 1);
  CHECK_EQUAL(occurrences(code_of("pub fn f(n: Int) -> Int = n / -1;"), "= divide "), 1);
  CHECK_EQUAL(occurrences(code_of("pub fn f(n: Int) { let _unused = n * n; }"), "= multiply "), 1);
}

static void small_functions_are_inlined(void) {
  CHECK_STRING(code_of("fn double(x: Int) -> Int = x + x; pub fn f() -> Int = double(double(5));"), "  return 20");
  CHECK_STRING(code_of("fn first[T](p: (T, T)) -> T = p.0; pub fn f(n: Int) -> Int = first((n, 2));"), "  return %1");
}

static void reading_a_grid_touches_no_count(void) {
  const char *code = plain_code_of("fn f(grid: ref [[Int]], y: Int, x: Int) -> Int = grid[y][x] + f(grid, y - 1, x);");
  CHECK_EQUAL(occurrences(code, "= index["), 2);
  CHECK_EQUAL(occurrences(code, "dup ") + occurrences(code, "drop "), 0);
}

static void an_append_is_in_place_unless_the_array_is_needed(void) {
  const char *last_use = plain_code_of("fn f(xs: [Int], n: Int) -> [Int] = f(xs ++ [n], n - 1);");
  CHECK_EQUAL(occurrences(last_use, "= reserve %1"), 1);
  CHECK_EQUAL(occurrences(last_use, "dup ") + occurrences(last_use, "= call "), 0);
  CHECK(comes_before(plain_code_of("fn f(xs: [Int], n: Int) -> [Int] = f(xs ++ [n], n - 1) ++ xs;"), "dup %1",
                     "reserve %1"));
}

static void calls_in_tail_position_are_tail_calls(void) {
  static const char *const SOURCES[] = {
      "fn f(n: Int, sum: Int) -> Int = if n == 0 { sum } else { f(n - 1, sum + n) };",
      "fn f(n: Int) -> Bool = n == 0 || g(n - 1); fn g(n: Int) -> Bool = n != 0 && f(n - 1);",
      "fn f(n: Int) { if n > 0 { f(n - 1); } }",
      "fn f(mut sum: Int, n: Int) { if n > 0 { sum += n; f(sum, n - 1); } }",
  };
  for (size_t i = 0; i < COUNT_OF(SOURCES); i++) CHECK_EQUAL(occurrences(plain_code_of(SOURCES[i]), "tail_call "), 1);
  CHECK_EQUAL(occurrences(plain_code_of("fn f(n: Int) -> Int = 1 + f(n - 1);"), "tail_call "), 0);
  CHECK_EQUAL(occurrences(plain_code_of("fn f(mut a: Int, mut b: Int) { f(b, a); }"), "tail_call "), 0);
}

static void a_cell_is_released_before_its_field_grows(void) {
  const char *code = plain_code_of("struct S { items: [Int], next: Option[S] }"
                                   "fn f(s: S, n: Int) -> S = f(S { items: s.items ++ [n], ..s }, n - 1);");
  CHECK(comes_before(code, "drop %1", "= reserve "));
}

// The values that hand-built code may use. It is the body of a function from one Int to another.
enum { PARAMETER = 1, INTEGER, FLAG, CONSTANT, VALUE_COUNT };

typedef struct {
  IrOperation operation;
  uint32_t immediate;
  Value result, operand;
} Step;

static IrCode assemble(const Step *steps, size_t count) {
  static ValueInfo values[VALUE_COUNT] = {
      [PARAMETER] = {0, IR_INT, VALUE_TEMPORARY},
      [INTEGER] = {0, IR_INT, VALUE_TEMPORARY},
      [FLAG] = {1, IR_BYTE, VALUE_CONSTANT},
      [CONSTANT] = {7, IR_INT, VALUE_CONSTANT},
  };
  IrCode code = {.values = {values, VALUE_COUNT, VALUE_COUNT}, .label_count = 2};
  for (const Step *step = steps; step < steps + count; step++) {
    vector_push(&arena, &code.instructions,
                (Instruction){(uint8_t)step->operation, step->result != NO_VALUE, false, step->result,
                              code.operands.count, step->operand != NO_VALUE, step->immediate, 0});
    if (step->operand != NO_VALUE) vector_push(&arena, &code.operands, step->operand);
  }
  return code;
}

// What the verifier says is wrong, or "nothing".
static const char *fault_in(const Step *steps, size_t count) {
  Diagnostics diagnostics = {.arena = &arena};
  IrModule module = {.arena = &arena, .diagnostics = &diagnostics, .is_debug = true};
  IrFunction function = {.name = "f", .span = {.source = source_new(&arena, "main.affine", text_of(""))}};
  vector_push(&arena, &function.parameters, (IrParameter){.type = IR_INT});
  vector_push(&arena, &function.results, IR_INT);
  vector_push(&arena, &module.functions, &function);
  IrCode code = assemble(steps, count);
  verify(&module, &function, &code, "testing");
  return diagnostics.error_count == 0 ? "nothing" : strstr(diagnostics.all.items[0]->message, ": ") + 2;
}

#define CHECK_FAULT(fault, ...) CHECK_STRING(fault_in((Step[]){__VA_ARGS__}, COUNT_OF(((Step[]){__VA_ARGS__}))), fault)

static Step marker(IrOperation operation, IrLabel label) { return (Step){operation, label, NO_VALUE, NO_VALUE}; }
static Step taking(IrOperation operation, Value operand) { return (Step){operation, 0, NO_VALUE, operand}; }
static Step define_integer(void) { return (Step){IR_MOVE, 0, INTEGER, CONSTANT}; }

static void the_verifier_checks_values(void) {
  CHECK_FAULT("nothing", define_integer(), taking(IR_RETURN, INTEGER));
  CHECK_FAULT("a value is used where it is not defined", taking(IR_RETURN, INTEGER));
  CHECK_FAULT("a value is used where it is not defined", marker(IR_BLOCK, 0), define_integer(), marker(IR_END, 0),
              taking(IR_RETURN, INTEGER));
  CHECK_FAULT("a value is defined twice", define_integer(), define_integer(), taking(IR_RETURN, INTEGER));
}

static void the_verifier_checks_types(void) {
  CHECK_FAULT("nothing", taking(IR_TAIL_CALL, PARAMETER));
  CHECK_FAULT("an operand has the wrong type", taking(IR_RETURN, FLAG));
  CHECK_FAULT("an operand has the wrong type", taking(IR_DROP, PARAMETER), taking(IR_RETURN, PARAMETER));
  CHECK_FAULT("an argument has the wrong type", taking(IR_TAIL_CALL, FLAG));
  CHECK_FAULT("a call has the wrong number of arguments", taking(IR_TAIL_CALL, NO_VALUE));
  CHECK_FAULT("a call has the wrong results", taking(IR_CALL, PARAMETER), taking(IR_RETURN, PARAMETER));
}

static void the_verifier_checks_control(void) {
  Step leave = taking(IR_RETURN, PARAMETER);
  CHECK_FAULT("nothing", taking(IR_IF, FLAG), leave, marker(IR_ELSE, 0), marker(IR_END, 0), leave);
  CHECK_FAULT("an arm jumps to its own end", taking(IR_IF, FLAG), marker(IR_JUMP, 0), marker(IR_ELSE, 0),
              marker(IR_END, 0), leave);
  CHECK_FAULT("a region has the wrong number of arms", taking(IR_IF, FLAG), marker(IR_END, 0), leave);
  CHECK_FAULT("a label is used outside its region", marker(IR_BLOCK, 0), marker(IR_END, 0), marker(IR_JUMP, 0));
  CHECK_FAULT("regions are not nested", marker(IR_BLOCK, 0), marker(IR_LOOP, 1), marker(IR_END, 0), marker(IR_END, 1),
              leave);
  CHECK_FAULT("code follows a jump", leave, leave);
  CHECK_FAULT("control runs off the end", define_integer());
}

int main(void) {
  RUN(constants_are_folded);
  RUN(only_what_can_fail_keeps_its_check);
  RUN(small_functions_are_inlined);
  RUN(reading_a_grid_touches_no_count);
  RUN(an_append_is_in_place_unless_the_array_is_needed);
  RUN(calls_in_tail_position_are_tail_calls);
  RUN(a_cell_is_released_before_its_field_grows);
  RUN(the_verifier_checks_values);
  RUN(the_verifier_checks_types);
  RUN(the_verifier_checks_control);
  arena_free(&arena);
  return test_summary();
}
