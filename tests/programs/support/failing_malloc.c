// Linked into a copy of the command line, this refuses the allocation whose number is in FAILING_ALLOCATION.
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap fixes these names.
void *__real_malloc(size_t size);

void *__wrap_malloc(size_t size) {
  static long count;
  const char *failing = getenv("FAILING_ALLOCATION");
  return failing && ++count == strtol(failing, NULL, 10) ? NULL : __real_malloc(size);
}
// NOLINTEND(bugprone-reserved-identifier)
