// Slices of bytes, the one string builder, and UTF-8.
#pragma once

#include <stdarg.h>

#include "base/memory.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
  const char *bytes;
  uint32_t length;
} Text;

static inline Text text_of(const char *string) { return (Text){string, (uint32_t)strlen(string)}; }

static inline bool text_equal(Text a, Text b) {
  return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

// Builds text or binary output. Start one as `Buffer buffer = {.arena = arena}`.
typedef struct {
  Arena *arena;
  char *items;
  uint32_t count, capacity;
} Buffer;

static inline void buffer_byte(Buffer *buffer, uint8_t byte) { vector_push(buffer->arena, buffer, (char)byte); }
static inline Text buffer_text(const Buffer *buffer) { return (Text){buffer->items, buffer->count}; }
void buffer_bytes(Buffer *buffer, const void *bytes, uint32_t length);
void buffer_string(Buffer *buffer, const char *string);
void buffer_repeat(Buffer *buffer, char byte, uint32_t count);
void buffer_utf8(Buffer *buffer, uint32_t code_point);
// In double quotes, escaped as JSON demands. Bytes that are not UTF-8 become U+FFFD.
void buffer_quoted(Buffer *buffer, Text text);
// As `printf` writes it for `%.*g`.
void buffer_float(Buffer *buffer, double value, int precision);
// A format may use %d, %u, %x, %X, %c, %s, %g and %%, with `-`, `0` and a width. Only %s and %g take a precision.
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments);
// The contents so far, with a terminating zero that is not counted.
const char *buffer_terminated(Buffer *buffer);

const char *format_string(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
const char *format_string_list(Arena *arena, const char *format, va_list arguments);

static inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
static inline bool is_word_byte(char byte) {
  return (uint8_t)((byte | 0x20) - 'a') < 26 || is_digit(byte) || byte == '_';
}

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static inline bool is_scalar_value(uint32_t code) { return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF); }
static inline bool is_utf8_continuation(char byte) { return ((uint8_t)byte & 0xC0) == 0x80; }

// The width of the character at `offset`, or zero if the bytes there are not UTF-8.
uint32_t utf8_decode(Text text, uint32_t offset, uint32_t *code_point);

// Finds, among the names it is shown, the one most likely meant by a misspelt one.
typedef struct {
  Text wanted;
  const char *best;
  uint32_t distance;
} Suggestion;

Suggestion suggestion_for(const char *wanted);
void suggestion_consider(Suggestion *suggestion, const char *candidate);
