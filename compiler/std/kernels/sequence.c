// Arrays and strings, whatever their elements are.
#include "std/kernels/heap.h"

enum {
  // The C library's allocator cannot ask for 2 GiB at once, and adds a little to each request.
  MOST_ELEMENT_BYTES = INT32_MAX - 65536,
  // A sequence that has grown once is likely to grow again.
  LEAST_GROWN_ELEMENTS = 4,
  LEAST_GROWN_BYTES = 16,
};

static uint32_t element_size_of(const Sequence *sequence) { return layout_of(sequence->cell.header)->size; }

static bool can_hold(uint64_t capacity, uint32_t element_size) {
  return capacity <= LONGEST_SEQUENCE && capacity * element_size <= MOST_ELEMENT_BYTES;
}

OUT_OF_LINE Sequence *sequence_new(uint32_t header, uint32_t capacity) {
  uint32_t element_size = layout_of(header)->size;
  if (!can_hold(capacity, element_size)) out_of_memory();
  Sequence *sequence = (Sequence *)cell_new(sequence_size(capacity, element_size), header);
  sequence->length = 0;
  sequence->capacity = capacity;
  return sequence;
}

// The target is unique and has the room.
static Sequence *append_elements(Sequence *target, const Sequence *source, uint32_t from, uint32_t count) {
  const CellLayout *layout = layout_of(target->cell.header);
  const uint8_t *first = source->elements + from * layout->size;
  copy_bytes(target->elements + target->length * layout->size, first, count * layout->size);
  target->length += count;
  if (layout->references > 0) retain_references(first, count, layout, 1);
  return target;
}

OUT_OF_LINE Sequence *sequence_unshare(Sequence *sequence, uint32_t capacity) {
  sequence->cell.count--;
  Sequence *copy = sequence_new(sequence->cell.header, capacity);
  return sequence->length > 0 ? append_elements(copy, sequence, 0, sequence->length) : copy;
}

// Moves the elements of a unique sequence, so their counts stay as they are.
static Sequence *enlarge(Sequence *sequence, uint32_t capacity) {
  uint32_t element_size = element_size_of(sequence);
  uint32_t old_size = sequence_size(sequence->capacity, element_size);
  if (old_size > LARGEST_SMALL_CELL) {
    sequence->capacity = capacity;
    return (Sequence *)enlarge_large_cell(&sequence->cell, old_size, sequence_size(capacity, element_size));
  }
  Sequence *larger = sequence_new(sequence->cell.header, capacity);
  larger->length = sequence->length;
  copy_bytes(larger->elements, sequence->elements, sequence->length * element_size);
  free_cell(&sequence->cell, old_size);
  return larger;
}

enum { LARGEST_DOUBLED = 1 << 20 };

// A copy of a shared sequence is often never appended to again, so only a unique one doubles. Once it has many bytes,
// it grows by half, to leave less of the memory unused.
static uint32_t grown_capacity(const Sequence *sequence, uint64_t needed) {
  uint32_t element_size = element_size_of(sequence);
  if (!can_hold(needed, element_size)) out_of_memory();
  uint64_t wanted = element_size == 1 ? LEAST_GROWN_BYTES : LEAST_GROWN_ELEMENTS;
  uint64_t grown =
      (uint64_t)sequence->capacity + (sequence->capacity >> (sequence->capacity * element_size > LARGEST_DOUBLED));
  if (sequence->cell.count == 1 && grown > wanted) wanted = grown;
  if (wanted <= needed) return (uint32_t)needed;
  while (!can_hold(wanted, element_size)) wanted = (wanted + needed) / 2;
  return (uint32_t)wanted;
}

OUT_OF_LINE Sequence *sequence_reserve(Sequence *sequence, uint32_t extra) {
  uint64_t needed = (uint64_t)sequence->length + extra;
  bool is_unique = sequence->cell.count == 1;
  if (is_unique && needed <= sequence->capacity) return sequence;
  uint32_t capacity = grown_capacity(sequence, needed);
  return is_unique ? enlarge(sequence, capacity) : sequence_unshare(sequence, capacity);
}

OUT_OF_LINE Sequence *sequence_concat(Sequence *first, Sequence *second) {
  Sequence *result = make_room(first, second->length);
  // In `s ++ s`, making room may have moved both.
  const Sequence *source = second == first ? result : second;
  return append_elements(result, source, 0, source->length);
}

Sequence *sequence_slice(const Sequence *sequence, int64_t from, int64_t to, Site site) {
  if (is_bad_slice(sequence, from, to)) panic_slice(from, to, sequence->length, site);
  uint32_t count = (uint32_t)(to - from);
  return append_elements(sequence_new(sequence->cell.header, count), sequence, (uint32_t)from, count);
}

static bool is_one_byte_repeated(const uint8_t *bytes, uint32_t size) {
  for (uint32_t i = 1; i < size; i++) {
    if (bytes[i] != bytes[0]) return false;
  }
  return true;
}

static void fill(uint8_t *elements, uint32_t total, const uint8_t *element, uint32_t element_size) {
  if (is_one_byte_repeated(element, element_size)) {
    __builtin_memset(elements, element[0], total);
    return;
  }
  copy_bytes(elements, element, element_size);
  for (uint32_t filled = element_size; filled < total; filled *= 2) {
    copy_bytes(elements + filled, elements, filled < total - filled ? filled : total - filled);
  }
}

Sequence *sequence_repeat(const Sequence *one, int64_t count, Site site) {
  if (count < 0) panic_count(count, site);
  if (count > LONGEST_SEQUENCE) out_of_memory();
  const CellLayout *layout = layout_of(one->cell.header);
  Sequence *result = sequence_new(one->cell.header, (uint32_t)count);
  result->length = (uint32_t)count;
  uint32_t total = result->length * layout->size;
  if (total > 0) fill(result->elements, total, one->elements, layout->size);
  retain_references(one->elements, 1, layout, result->length);
  return result;
}
