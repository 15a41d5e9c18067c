#include "base/source.h"

Source *source_new(Arena *arena, const char *name, Text text) {
  static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
  if (text.length >= 3 && memcmp(text.bytes, BYTE_ORDER_MARK, 3) == 0) text = (Text){text.bytes + 3, text.length - 3};
  Buffer copy = {.arena = arena};
  vector_reserve(arena, &copy, text.length + 1);
  buffer_bytes(&copy, text.bytes, text.length);
  Source *source = arena_new(arena, Source);
  *source = (Source){.arena = arena, .text = {buffer_terminated(&copy), text.length}, .last_position = {1, 1}};
  source->capacity = copy.capacity;
  source->name = arena_copy(arena, name, strlen(name) + 1);
  return source;
}

static void find_lines(Source *source) {
  if (source->line_starts.count > 0) return;
  vector_push(source->arena, &source->line_starts, 0);
  for (uint32_t offset = 0; offset < source->text.length; offset++) {
    if (source->text.bytes[offset] == '\n') vector_push(source->arena, &source->line_starts, offset + 1);
  }
}

static uint32_t line_end(const Source *source, uint32_t line) {
  return line < source->line_starts.count ? source->line_starts.items[line] - 1 : source->text.length;
}

static uint32_t line_at(const Source *source, uint32_t offset) {
  const uint32_t *starts = source->line_starts.items;
  uint32_t last = source->last_position.line;
  if (offset >= starts[last - 1] && offset <= line_end(source, last)) return last;
  if (offset > line_end(source, last) && offset <= line_end(source, last + 1)) return last + 1;
  uint32_t low = 1;
  for (uint32_t high = source->line_starts.count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (starts[middle] <= offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Position source_position(Source *source, uint32_t offset) {
  find_lines(source);
  Position position = {line_at(source, offset), 1};
  uint32_t at = source->line_starts.items[position.line - 1];
  if (position.line == source->last_position.line) {
    at = source->last_offset;
    position = source->last_position;
  }
  while (at < offset) position.column += !is_utf8_continuation(source->text.bytes[at++]);
  while (at > offset) position.column -= !is_utf8_continuation(source->text.bytes[--at]);
  source->last_offset = offset;
  source->last_position = position;
  return position;
}

Text source_line(Source *source, uint32_t line) {
  find_lines(source);
  uint32_t start = source->line_starts.items[line - 1];
  uint32_t end = line_end(source, line);
  if (end > start && source->text.bytes[end - 1] == '\r') end--;
  return (Text){source->text.bytes + start, end - start};
}
