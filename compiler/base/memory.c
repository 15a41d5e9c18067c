// Takes the chunks of arenas from the system, and grows vectors inside them.
#include "base/memory.h"

#include <stdlib.h>

#include "base/out_of_memory.h"

enum { SMALLEST_CHUNK = 32 * 1024, CHUNKS_PER_DOUBLING = 6, SMALLEST_VECTOR = 2 };

struct ArenaChunk {
  _Alignas(8) ArenaChunk *previous;
};

extern inline void *arena_allocate(Arena *arena, size_t size);
extern inline void *arena_allocate_zeroed(Arena *arena, size_t size);
extern inline void any_vector_reserve(Arena *arena, AnyVector *vector, size_t extra, size_t item_size);
extern inline void *any_vector_extend(Arena *arena, AnyVector *vector, size_t item_size);

__attribute__((weak)) void affine_out_of_memory(void) { __builtin_trap(); }

static void *add_chunk(Arena *arena, size_t size) {
  ArenaChunk *chunk = malloc(sizeof(ArenaChunk) + size);
  if (!chunk) affine_out_of_memory();
  chunk->previous = arena->chunks;
  arena->chunks = chunk;
  arena->reserved += size;
  return chunk + 1;
}

// Chunks grow with the arena, so that small jobs stay small and large ones rarely ask for more. In a browser, each
// growth of the memory can set off a garbage collection.
static size_t next_chunk_size(const Arena *arena) {
#if defined(__SANITIZE_ADDRESS__) || defined(FUZZING)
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

void *arena_copy(Arena *arena, const void *from, size_t size) {
  void *memory = arena_allocate(arena, size);
  return size > 0 ? memcpy(memory, from, size) : memory;
}

void any_vector_grow(Arena *arena, AnyVector *vector, size_t extra, size_t item_size) {
  uint64_t needed = (uint64_t)vector->count + extra;
  uint64_t grown = vector->capacity > 0 ? (uint64_t)vector->capacity * 2 : SMALLEST_VECTOR;
  if (grown < needed) grown = needed;
  if (grown * item_size > INT32_MAX) affine_out_of_memory();
  char *memory = arena_allocate(arena, (size_t)grown * item_size);
  if (vector->items) memcpy(memory, vector->items, vector->capacity * item_size);
  vector->items = memory;
  vector->capacity = (uint32_t)grown;
}

// With an item to spare, so that `items` is not NULL even if the count is zero.
static void resize(Arena *arena, AnyVector *vector, uint32_t count, size_t item_size) {
  vector->count = 0;
  any_vector_reserve(arena, vector, (size_t)count + 1, item_size);
  vector->count = count;
}

void any_vector_reset(Arena *arena, AnyVector *vector, uint32_t count, size_t item_size) {
  resize(arena, vector, count, item_size);
  memset(vector->items, 0, count * item_size);
}

void any_vector_assign(Arena *arena, AnyVector *vector, const void *items, uint32_t count, size_t item_size) {
  resize(arena, vector, count, item_size);
  if (count > 0) memcpy(vector->items, items, count * item_size);
}
