// Checks for C unit tests. Each *_test.c is its own program: its main calls RUN for each test and returns
// test_summary().
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static struct {
  int passed, failed;
  const char *running;
  int failed_checks;
} test_state;

// Only a test's first few failures are printed, since a check in a loop may fail thousands of times.
static inline bool test_should_print_failure(const char *file, int line) {
  enum { PRINTED_FAILURES = 5 };
  if (test_state.failed_checks++ >= PRINTED_FAILURES) return false;
  printf("%s:%d: %s: ", file, line, test_state.running);
  return true;
}

static inline bool test_check(bool holds, const char *text, const char *file, int line) {
  if (!holds && test_should_print_failure(file, line)) printf("%s is false\n", text);
  return holds;
}

static inline bool test_check_equal(int64_t actual, int64_t expected, const char *text, const char *file, int line) {
  if (actual != expected && test_should_print_failure(file, line)) {
    printf("%s is %lld, not %lld\n", text, (long long)actual, (long long)expected);
  }
  return actual == expected;
}

static inline bool test_check_string(const char *actual, const char *expected, const char *file, int line) {
  bool same = actual && strcmp(actual, expected) == 0;
  if (!same && test_should_print_failure(file, line)) {
    printf("got\n%s\ninstead of\n%s\n", actual ? actual : "NULL", expected);
  }
  return same;
}

// A failed check lets the test go on. Each gives whether it held.
#define CHECK(condition) test_check(condition, #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(actual, expected) \
  test_check_equal((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK_STRING(actual, expected) test_check_string(actual, expected, __FILE__, __LINE__)

static inline void test_run(const char *name, void (*test)(void)) {
  test_state.running = name;
  test_state.failed_checks = 0;
  test();
  test_state.passed += test_state.failed_checks == 0;
  test_state.failed += test_state.failed_checks > 0;
  // A sanitizer may end the next test abruptly.
  fflush(stdout);
}

#define RUN(test) test_run(#test, test)

// The program's exit status.
static inline int test_summary(void) {
  printf("%d passed, %d failed\n", test_state.passed, test_state.failed);
  return test_state.failed > 0;
}

// The SplitMix64 generator. Start one as `Random random = {seed}`; a seed gives the same numbers everywhere.
typedef struct {
  uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
  uint64_t mixed = random->state += 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9U;
  mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
  return mixed ^ (mixed >> 31);
}

static inline uint32_t random_below(Random *random, uint32_t bound) { return (uint32_t)(random_next(random) % bound); }
