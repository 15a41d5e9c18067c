// Counts how often each 64-bit key is drawn, in a hash table that starts empty. Like the other languages' maps, it
// keeps its entries in the order of insertion, and has an index into them.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DRAWS_PER_KEY = 50, KEY_SPACING = 1000000007, FIRST_CAPACITY = 8 };

typedef struct {
  int64_t key;
  int count;
} Entry;

// A slot is 0, or one more than the position of an entry. At most half of them are in use.
typedef struct {
  Entry *entries;
  uint32_t *slots;
  uint32_t length, slot_count;
} Table;

static uint32_t *find(const Table *table, int64_t key) {
  uint32_t mask = table->slot_count - 1;
  uint32_t index = (uint32_t)((uint64_t)key * 0x9E3779B97F4A7C15 >> 32) & mask;
  while (table->slots[index] != 0 && table->entries[table->slots[index] - 1].key != key) index = (index + 1) & mask;
  return &table->slots[index];
}

static void resize(Table *table, uint32_t slot_count) {
  free(table->slots);
  table->entries = realloc(table->entries, slot_count / 2 * sizeof(Entry));
  table->slots = calloc(slot_count, sizeof(uint32_t));
  table->slot_count = slot_count;
  for (uint32_t i = 0; i < table->length; i++) *find(table, table->entries[i].key) = i + 1;
}

static void increment(Table *table, int64_t key) {
  uint32_t *slot = find(table, key);
  if (*slot != 0) {
    table->entries[*slot - 1].count++;
    return;
  }
  table->entries[table->length] = (Entry){key, 1};
  *slot = ++table->length;
  if (table->length == table->slot_count / 2) resize(table, 2 * table->slot_count);
}

static int64_t run(int size) {
  Table counts = {0};
  resize(&counts, FIRST_CAPACITY);
  int64_t state = 1;
  for (int i = 0; i < size * DRAWS_PER_KEY; i++) {
    state = state * 48271 % 2147483647;
    increment(&counts, state % size * KEY_SPACING);
  }
  int64_t checksum = 0;
  for (const Entry *entry = counts.entries; entry < counts.entries + counts.length; entry++) {
    checksum += entry->key % 1000 * entry->count * entry->count;
  }
  free(counts.entries);
  free(counts.slots);
  return checksum;
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
