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

static inline void *arena_allocate(Arena *arena, size_t size) {
  size = (size + 7) & ~(size_t)7;
  if (size >= arena->available) return arena_allocate_in_new_chunk(arena, size);
  void *memory = arena->next;
  arena->next += size;
  arena->available -= size;
  return memory;
}

static inline void *arena_allocate_zeroed(Arena *arena, size_t size) {
  return memset(arena_allocate(arena, size), 0, size);
}

static inline void *arena_copy(Arena *arena, const void *from, size_t size) {
  void *memory = arena_allocate(arena, size);
  return size > 0 ? memcpy(memory, from, size) : memory;
}

#define arena_new(arena, Type) ((Type *)arena_allocate_zeroed(arena, sizeof(Type)))
#define arena_array(arena, Type, count) ((Type *)arena_allocate_zeroed(arena, sizeof(Type) * (size_t)(count)))

// A zeroed vector is empty. Growing leaves the old items in the arena, so a pointer taken before a push can still be
// read, but a write through it may be lost.
#define Vector(Type)          \
  struct {                    \
    Type *items;              \
    uint32_t count, capacity; \
  }

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size);

#define vector_item_size(vector) sizeof(__typeof__(*(vector)->items))

#define vector_reserve(arena, vector, extra)                                                                \
  ((vector)->capacity - (vector)->count < (extra)                                                           \
       ? (void)((vector)->items = vector_grow(arena, (vector)->items, &(vector)->capacity,                  \
                                              (size_t)(vector)->count + (extra), vector_item_size(vector))) \
       : (void)0)

// The value is computed first, since computing it may push to the same vector.
#define vector_push(arena, vector, ...)                  \
  do {                                                   \
    __typeof__(*(vector)->items) pushed = (__VA_ARGS__); \
    vector_reserve(arena, vector, 1);                    \
    (vector)->items[(vector)->count++] = pushed;         \
  } while (0)

// Makes the vector `size` zeroed items, reusing its memory: a side table for one pass over one function.
#define vector_reset(arena, vector, size)                                  \
  do {                                                                     \
    (vector)->count = 0;                                                   \
    vector_reserve(arena, vector, (size) + 1);                             \
    (vector)->count = (size);                                              \
    memset((vector)->items, 0, (vector)->count *vector_item_size(vector)); \
  } while (0)

// Makes the vector a copy of another, reusing its memory.
#define vector_assign(arena, vector, other)                                                                    \
  do {                                                                                                         \
    (vector)->count = 0;                                                                                       \
    vector_reserve(arena, vector, (other)->count + 1);                                                         \
    (vector)->count = (other)->count;                                                                          \
    if ((other)->count > 0) memcpy((vector)->items, (other)->items, (other)->count *vector_item_size(vector)); \
  } while (0)

#define vector_last(vector) ((vector)->items[(vector)->count - 1])
#define vector_pop(vector) ((vector)->items[--(vector)->count])

// Points `item` at each element. The body must not push to the vector.
#define vector_for(item, vector)                                                                                   \
  for (__typeof__(*(vector)->items) *item = (vector)->items; (item) && (item) < (vector)->items + (vector)->count; \
       (item)++)

typedef Vector(uint32_t) Indices;
