// Appends to buffers, quotes text for JSON, and encodes and decodes UTF-8.
#include "base/text.h"

void buffer_bytes(Buffer *buffer, const void *bytes, uint32_t length) {
  if (length == 0) return;
  vector_reserve(buffer->arena, buffer, length);
  memcpy(buffer->items + buffer->count, bytes, length);
  buffer->count += length;
}

void buffer_string(Buffer *buffer, const char *string) { buffer_bytes(buffer, string, (uint32_t)strlen(string)); }

void buffer_repeat(Buffer *buffer, char byte, uint32_t count) {
  while (count-- > 0) buffer_byte(buffer, (uint8_t)byte);
}

void buffer_utf8(Buffer *buffer, uint32_t code_point) {
  static const uint8_t LEADING_BITS[] = {0x00, 0xC0, 0xE0, 0xF0};
  uint32_t trailing = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  buffer_byte(buffer, (uint8_t)(LEADING_BITS[trailing] | code_point >> (6 * trailing)));
  while (trailing-- > 0) buffer_byte(buffer, (uint8_t)(0x80 | ((code_point >> (6 * trailing)) & 0x3F)));
}

static void append_escaped(Buffer *buffer, uint32_t code_point) {
  if (code_point == '"' || code_point == '\\') {
    buffer_format(buffer, "\\%c", (char)code_point);
  } else if (code_point == '\n') {
    buffer_string(buffer, "\\n");
  } else if (code_point < ' ') {
    buffer_format(buffer, "\\u%04x", code_point);
  } else {
    buffer_utf8(buffer, code_point);
  }
}

void buffer_quoted(Buffer *buffer, Text text) {
  buffer_byte(buffer, '"');
  for (uint32_t offset = 0; offset < text.length;) {
    uint32_t code_point;
    uint32_t width = utf8_decode(text, offset, &code_point);
    append_escaped(buffer, code_point);
    offset += width > 0 ? width : 1;
  }
  buffer_byte(buffer, '"');
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_format_list(buffer, format, arguments);
  va_end(arguments);
}

const char *buffer_terminated(Buffer *buffer) {
  buffer_byte(buffer, 0);
  buffer->count--;
  return buffer->items;
}

const char *format_string_list(Arena *arena, const char *format, va_list arguments) {
  Buffer buffer = {.arena = arena};
  buffer_format_list(&buffer, format, arguments);
  return buffer_terminated(&buffer);
}

const char *format_string(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *string = format_string_list(arena, format, arguments);
  va_end(arguments);
  return string;
}

uint32_t utf8_decode(Text text, uint32_t offset, uint32_t *code_point) {
  static const uint32_t SMALLEST_OF_WIDTH[] = {0, 0, 0x80, 0x800, 0x10000};
  uint8_t first = (uint8_t)text.bytes[offset];
  *code_point = first < 0x80 ? first : REPLACEMENT_CHARACTER;
  if (first < 0x80) return 1;
  uint32_t width = 2 + (first >= 0xE0) + (first >= 0xF0);
  if (first < 0xC0 || first >= 0xF8 || width > text.length - offset) return 0;
  uint32_t decoded = first & (0x7FU >> width);
  for (uint32_t i = 1; i < width; i++) {
    if (!is_utf8_continuation(text.bytes[offset + i])) return 0;
    decoded = decoded << 6 | ((uint8_t)text.bytes[offset + i] & 0x3F);
  }
  if (decoded < SMALLEST_OF_WIDTH[width] || !is_scalar_value(decoded)) return 0;
  *code_point = decoded;
  return width;
}
