// The one hash table: 64-bit keys to non-zero 32-bit values.
#pragma once

#include "base/memory.h"

// Packed, since a large table is slow in proportion to the memory that it spans.
typedef struct __attribute__((packed, aligned(4))) {
  uint64_t key;
  uint32_t value;
} MapEntry;

// A zeroed map is empty.
typedef struct {
  MapEntry *entries;
  uint32_t count, capacity;
} Map;

static inline uint64_t pair_key(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }

static inline uint64_t hash_step(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 32);
}

uint64_t hash_bytes(const void *bytes, size_t size);

// Zero if the key is absent.
uint32_t map_get(const Map *map, uint64_t key);

// Where the key's value is kept; it holds zero if the key is new. Valid until the map is next changed.
//
// To intern something larger than a key, use its hash, and try `hash + 1` and so on while the value found names
// something else.
uint32_t *map_slot(Arena *arena, Map *map, uint64_t key);
