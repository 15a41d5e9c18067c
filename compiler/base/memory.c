#include "base/memory.h"

#include <stdlib.h>

enum { SMALLEST_CHUNK = 32 * 1024, CHUNKS_PER_DOUBLING = 6, SMALLEST_VECTOR = 2 };

struct ArenaChunk {
  _Alignas(8) ArenaChunk *previous;
};

static void *add_chunk(Arena *arena, size_t size) {
  ArenaChunk *chunk = malloc(sizeof(ArenaChunk) + size);
  // The stated limits keep a compilation far below what a host can give; a host sees this as a trap.
  if (!chunk) __builtin_trap();
  chunk->previous = arena->chunks;
  arena->chunks = chunk;
  arena->reserved += size;
  return chunk + 1;
}

// Chunks grow with the arena, so that small jobs stay small and large ones rarely ask for more. In a browser, each
// growth of the memory can set off a garbage collection.
static size_t next_chunk_size(const Arena *arena) {
#ifdef __SANITIZE_ADDRESS__
  // With a chunk for each allocation, AddressSanitizer sees every overrun.
  (void)arena;
  return 0;
#else
  return SMALLEST_CHUNK + arena->reserved / CHUNKS_PER_DOUBLING / sizeof(uint64_t) * sizeof(uint64_t);
#endif
}

void *arena_allocate_in_new_chunk(Arena *arena, size_t size) {
  size_t chunk_size = next_chunk_size(arena);
  if (size >= chunk_size / 4) return add_chunk(arena, size);
  char *memory = add_chunk(arena, chunk_size);
  arena->next = memory + size;
  arena->available = chunk_size - size;
  return memory;
}

void arena_free(Arena *arena) {
  while (arena->chunks) {
    ArenaChunk *previous = arena->chunks->previous;
    free(arena->chunks);
    arena->chunks = previous;
  }
  *arena = (Arena){0};
}

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size) {
  uint64_t grown = *capacity > 0 ? (uint64_t)*capacity * 2 : SMALLEST_VECTOR;
  if (grown < needed) grown = needed;
  if (grown * item_size > INT32_MAX) __builtin_trap();
  void *memory = arena_allocate(arena, (size_t)grown * item_size);
  if (items) memcpy(memory, items, *capacity * item_size);
  *capacity = (uint32_t)grown;
  return memory;
}
