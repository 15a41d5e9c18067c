// Counts how often each 64-bit key is drawn, in a hash table that starts empty.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DRAWS_PER_KEY = 50, KEY_SPACING = 1000000007, FIRST_CAPACITY = 8 };

// A slot is free while its count is zero.
typedef struct {
  int64_t key;
  int count;
} Slot;

typedef struct {
  Slot *slots;
  uint32_t capacity, length;
} Table;

static Table new_table(uint32_t capacity) { return (Table){calloc(capacity, sizeof(Slot)), capacity, 0}; }

static Slot *find(const Table *table, int64_t key) {
  uint32_t mask = table->capacity - 1;
  uint32_t index = (uint32_t)((uint64_t)key * 0x9E3779B97F4A7C15 >> 32) & mask;
  while (table->slots[index].count != 0 && table->slots[index].key != key) index = (index + 1) & mask;
  return &table->slots[index];
}

static void grow(Table *table) {
  Table larger = new_table(2 * table->capacity);
  larger.length = table->length;
  for (uint32_t i = 0; i < table->capacity; i++) {
    if (table->slots[i].count != 0) *find(&larger, table->slots[i].key) = table->slots[i];
  }
  free(table->slots);
  *table = larger;
}

static void increment(Table *table, int64_t key) {
  Slot *slot = find(table, key);
  if (slot->count++ != 0) return;
  slot->key = key;
  if (++table->length > table->capacity / 4 * 3) grow(table);
}

static int64_t run(int size) {
  Table counts = new_table(FIRST_CAPACITY);
  int64_t state = 1;
  for (int i = 0; i < size * DRAWS_PER_KEY; i++) {
    state = state * 48271 % 2147483647;
    increment(&counts, state % size * KEY_SPACING);
  }
  int64_t checksum = 0;
  for (const Slot *slot = counts.slots; slot < counts.slots + counts.capacity; slot++) {
    checksum += slot->key % 1000 * slot->count * slot->count;
  }
  free(counts.slots);
  return checksum;
}

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  printf("%" PRId64 "\n", run(atoi(argv[1])));
  return EXIT_SUCCESS;
}
