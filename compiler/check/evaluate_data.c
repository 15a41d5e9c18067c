// The evaluator's values. A string is a sequence like any other, with a part for each byte.
#include <inttypes.h>

#include "check/evaluator.h"

bool has_memory_for(Evaluator *e, uint64_t count, size_t size) {
  if (count > LIMIT_EVALUATION_BYTES || e->arena.reserved + count * size > LIMIT_EVALUATION_BYTES)
    stop(e, STOPPED_AT_LIMIT, "it needs more than the limit of %d MiB of memory", LIMIT_EVALUATION_BYTES >> 20);
  return is_running(e);
}

static bool is_in_bounds(Evaluator *e, Datum whole, int64_t index) {
  if ((uint64_t)index < part_count(whole)) return true;
  stop(e, STOPPED_WITH_REASON, "it panics: index out of bounds: %" PRId64 " of %u", index, part_count(whole));
  return false;
}

Datum part_at(Evaluator *e, Datum whole, int64_t index) {
  return is_in_bounds(e, whole, index) ? whole.parts->items[index] : (Datum){0};
}

bool own_parts(Evaluator *e, Datum *whole, uint64_t extra) {
  const Parts *old = whole->parts;
  bool is_own = old && !old->is_shared && old->holds == 0;
  uint32_t count = part_count(*whole);
  if (is_own && count + extra <= old->capacity) return is_running(e);
  uint64_t capacity = count + (is_own && count > extra ? count : extra);
  if (!has_memory_for(e, capacity, sizeof(Datum))) return false;
  Parts *parts = whole->parts = arena_new(&e->arena, Parts);
  *parts = (Parts){.items = arena_array(&e->arena, Datum, capacity), .count = count, .capacity = (uint32_t)capacity};
  for (uint32_t i = 0; i < count; i++) parts->items[i] = is_own ? old->items[i] : shared(old->items[i]);
  return true;
}

void append_part(Evaluator *e, Datum *whole, Datum part) {
  if (own_parts(e, whole, 1)) whole->parts->items[whole->parts->count++] = part;
}

void append_range(Evaluator *e, Datum *whole, Datum source, int64_t from, int64_t to) {
  if (from < 0 || from > to || to > part_count(source)) stop_at_panic(e, "a slice is out of bounds");
  if (!is_running(e) || from == to || !own_parts(e, whole, (uint64_t)(to - from))) return;
  for (int64_t i = from; i < to; i++) whole->parts->items[whole->parts->count++] = shared(part_at(e, source, i));
}

void append_bytes(Evaluator *e, Datum *string, Text text) {
  if (!own_parts(e, string, text.length)) return;
  for (uint32_t i = 0; i < text.length; i++) append_part(e, string, scalar((uint8_t)text.bytes[i]));
}

Datum slice_of(Evaluator *e, Datum sequence, int64_t from, int64_t to) {
  Datum slice = {0};
  append_range(e, &slice, sequence, from, to);
  return slice;
}

Datum string_of_symbol(Evaluator *e, Symbol symbol) {
  uint32_t *number = map_slot(&e->arena, &e->remembered_strings, symbol);
  if (*number > 0) return e->remembered.items[*number - 1].value;
  Datum string = {0};
  append_bytes(e, &string, symbol_text(e->program->symbols, symbol));
  vector_push(&e->arena, &e->remembered, (Slot){.value = shared(string)});
  *number = e->remembered.count;
  return string;
}

Text text_of_string(Evaluator *e, Datum string) {
  char *bytes = arena_array(&e->arena, char, part_count(string) + 1);
  for (uint32_t i = 0; i < part_count(string); i++) bytes[i] = (char)part_at(e, string, i).bits;
  return (Text){bytes, part_count(string)};
}

Datum next_character(Evaluator *e, Datum string, int64_t *offset) {
  enum { WIDEST = 4 };
  if (!is_in_bounds(e, string, *offset)) return (Datum){0};
  char bytes[WIDEST] = {0};
  uint32_t length = 0;
  for (; length < WIDEST && *offset + length < part_count(string); length++)
    bytes[length] = (char)part_at(e, string, *offset + length).bits;
  uint32_t character = 0;
  uint32_t width = utf8_decode((Text){bytes, length}, 0, &character);
  *offset += width;
  return width > 0 ? scalar(character) : stop_at_panic(e, "invalid UTF-8");
}
