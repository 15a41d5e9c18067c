// Arenas, and the one growable array that lives in them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct ArenaChunk ArenaChunk;

// Memory that is handed out piece by piece and returned all at once. A zeroed arena is empty.
typedef struct {
  ArenaChunk *chunks;
  char *next;
  size_t available;
  size_t reserved;
} Arena;

void *arena_allocate_in_new_chunk(Arena *arena, size_t size);
void arena_free(Arena *arena);

// Functions that are `inline` without `static` have their one ordinary copy in memory.c. A build for size calls it,
// where it would otherwise keep a copy for each file.
inline void *arena_allocate(Arena *arena, size_t size) {
  size = (size + 7) & ~(size_t)7;
  if (size >= arena->available) return arena_allocate_in_new_chunk(arena, size);
  void *memory = arena->next;
  arena->next += size;
  arena->available -= size;
  return memory;
}

inline void *arena_allocate_zeroed(Arena *arena, size_t size) { return memset(arena_allocate(arena, size), 0, size); }
void *arena_copy(Arena *arena, const void *from, size_t size);

#define arena_new(arena, Type) ((Type *)arena_allocate_zeroed(arena, sizeof(Type)))
#define arena_array(arena, Type, count) ((Type *)arena_allocate_zeroed(arena, sizeof(Type) * (size_t)(count)))

// A zeroed vector is empty. Growing leaves the old items in the arena, so a pointer taken before a push can still be
// read, but a write through it may be lost.
#define Vector(Type)          \
  struct {                    \
    Type *items;              \
    uint32_t count, capacity; \
  }

// Any vector, as the functions behind the macros see it.
typedef struct __attribute__((may_alias)) {
  char *items;
  uint32_t count, capacity;
} AnyVector;

#define any_vector(vector) ((AnyVector *)&(vector)->items)
#define vector_item_size(vector) sizeof(__typeof__(*(vector)->items))

void any_vector_grow(Arena *arena, AnyVector *vector, size_t extra, size_t item_size);
void any_vector_reset(Arena *arena, AnyVector *vector, uint32_t count, size_t item_size);
void any_vector_assign(Arena *arena, AnyVector *vector, const void *items, uint32_t count, size_t item_size);

inline void any_vector_reserve(Arena *arena, AnyVector *vector, size_t extra, size_t item_size) {
  if (vector->capacity - vector->count < extra) any_vector_grow(arena, vector, extra, item_size);
}

// Adds an item, and leaves it to the caller to fill in.
inline void *any_vector_extend(Arena *arena, AnyVector *vector, size_t item_size) {
  if (vector->count == vector->capacity) any_vector_grow(arena, vector, 1, item_size);
  return vector->items + vector->count++ * item_size;
}

#define vector_reserve(arena, vector, extra) \
  any_vector_reserve(arena, any_vector(vector), extra, vector_item_size(vector))

// The value is computed first, since computing it may push to the same vector.
#define vector_push(arena, vector, ...)                                                                     \
  do {                                                                                                      \
    __typeof__(*(vector)->items) pushed = (__VA_ARGS__);                                                    \
    *(__typeof__(pushed) *)any_vector_extend(arena, any_vector(vector), vector_item_size(vector)) = pushed; \
  } while (0)

// Makes the vector `size` zeroed items, reusing its memory: a side table for one pass over one function.
#define vector_reset(arena, vector, size) any_vector_reset(arena, any_vector(vector), size, vector_item_size(vector))

// Makes the vector a copy of another, reusing its memory.
#define vector_assign(arena, vector, other) \
  any_vector_assign(arena, any_vector(vector), (other)->items, (other)->count, vector_item_size(vector))

#define vector_last(vector) ((vector)->items[(vector)->count - 1])
#define vector_pop(vector) ((vector)->items[--(vector)->count])

// Points `item` at each element. The body must not push to the vector.
#define vector_for(item, vector)                                                                                   \
  for (__typeof__(*(vector)->items) *item = (vector)->items; (item) && (item) < (vector)->items + (vector)->count; \
       (item)++)

typedef Vector(uint32_t) Indices;
