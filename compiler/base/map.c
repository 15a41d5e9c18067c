// Open addressing with linear probing. Nothing is ever removed, so a value of zero marks a free entry.
#include "base/map.h"

enum { SMALLEST_MAP = 4 };

uint64_t hash_bytes(const void *bytes, size_t size) {
  const uint8_t *next = bytes;
  uint64_t hash = size;
  for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), next += sizeof(uint64_t)) {
    uint64_t word;
    memcpy(&word, next, sizeof word);
    hash = hash_step(hash, word);
  }
  uint64_t rest = 0;
  while (size-- > 0) rest = rest << 8 | *next++;
  return hash_step(hash, rest << 8);
}

static MapEntry *probe(const Map *map, uint64_t key) {
  uint32_t mask = map->capacity - 1;
  for (uint32_t index = (uint32_t)hash_step(key >> 32, key) & mask;; index = (index + 1) & mask) {
    MapEntry *entry = &map->entries[index];
    if (entry->value == 0 || entry->key == key) return entry;
  }
}

static void grow(Arena *arena, Map *map) {
  Map grown = {.capacity = map->capacity > 0 ? map->capacity * 2 : SMALLEST_MAP};
  grown.entries = arena_array(arena, MapEntry, grown.capacity);
  for (uint32_t i = 0; i < map->capacity; i++) {
    if (map->entries[i].value == 0) continue;
    *probe(&grown, map->entries[i].key) = map->entries[i];
    grown.count++;
  }
  *map = grown;
}

uint32_t map_get(const Map *map, uint64_t key) { return map->capacity > 0 ? probe(map, key)->value : 0; }

uint32_t *map_slot(Arena *arena, Map *map, uint64_t key) {
  if (map->count >= map->capacity - map->capacity / 4) grow(arena, map);
  MapEntry *entry = probe(map, key);
  if (entry->value == 0) {
    entry->key = key;
    map->count++;
  }
  return &entry->value;
}
