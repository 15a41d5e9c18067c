// What the C library needs from below. Emscripten's own versions would call into its JavaScript.
#include "std/kernels/internal.h"

enum {
  // The last page stays out of use, so that the end of any block is still a 32-bit address.
  MOST_PAGES = 65535,
  // Growing is slow in engines, so memory grows by at least this fraction of its size.
  GROWTH_DIVISOR = 16,
};

static bool grow_memory(uint32_t pages) { return __builtin_wasm_memory_grow(0, pages) != SIZE_MAX; }

// Node 20 and 22 start collecting garbage when a memory grows past 32 MiB, and crash if the collection ends inside one
// of their own WASI calls. Growing by nothing gives it a safe place to end. From 64 MiB on, each such call starts
// another collection, so nothing that a module does can help.
static void let_collector_finish(uint32_t pages) {
  enum { FIRST_AFFECTED_PAGE = 480, FIRST_HOPELESS_PAGE = 1024, ENOUGH_STEPS = 64 };
  if (pages < FIRST_AFFECTED_PAGE || pages >= FIRST_HOPELESS_PAGE) return;
#pragma nounroll
  for (uint32_t step = 0; step < ENOUGH_STEPS; step++) grow_memory(0);
}

// The heap starts where the module's initial memory ends, and never shrinks.
void *sbrk(intptr_t increment) {
  static uintptr_t heap_end;
  void *const failure = (void *)UINTPTR_MAX;
  uint32_t pages = __builtin_wasm_memory_size(0);
  if (heap_end == 0) heap_end = pages * PAGE_BYTES;
  uint64_t needed = ((uint64_t)heap_end + (uintptr_t)increment + PAGE_BYTES - 1) / PAGE_BYTES;
  if (increment < 0 || needed > MOST_PAGES) return failure;
  if (needed > pages) {
    uint32_t missing = (uint32_t)needed - pages;
    uint32_t generous = pages / GROWTH_DIVISOR;
    if (!(generous > missing && grow_memory(generous)) && !grow_memory(missing)) return failure;
    let_collector_finish(__builtin_wasm_memory_size(0));
  }
  void *start = (void *)heap_end; // NOLINT(performance-no-int-to-ptr): making addresses is this function's job.
  heap_end += increment;
  return start;
}

// `strtod` reads its text as a stream that is never refilled. The real function would bring in all of stdio.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library chose the name.
int __uflow(void *stream) {
  (void)stream;
  return -1;
}

// With bulk memory, each of these builtins is one instruction.
void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

// Engines make a call out of `memory.copy`, which costs more than a short loop. The attribute stops the optimiser
// from turning the loops back into that instruction.
__attribute__((no_builtin("memcpy", "memmove"))) void copy_bytes(void *to, const void *from, uint32_t size) {
  enum { LONGEST_LOOP = 64, WORD = sizeof(uint64_t), HALF_WORD = WORD / 2 };
  uint8_t *target = to;
  const uint8_t *source = from;
  if (size > LONGEST_LOOP) {
    __builtin_memcpy(to, from, size);
    return;
  }
  // Pieces may overlap each other, so the last few bytes need no loop.
  if (size >= WORD) {
    for (; size > WORD; size -= WORD) __builtin_memcpy(target + size - WORD, source + size - WORD, WORD);
    __builtin_memcpy(target, source, WORD);
  } else if (size >= HALF_WORD) {
    __builtin_memcpy(target, source, HALF_WORD);
    __builtin_memcpy(target + size - HALF_WORD, source + size - HALF_WORD, HALF_WORD);
  } else if (size > 0) {
    target[0] = source[0];
    target[size / 2] = source[size / 2];
    target[size - 1] = source[size - 1];
  }
}
