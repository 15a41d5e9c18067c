// Comparing strings, UTF-8, and quoting.
#include "std/kernels/utf8.h"

// How many of the first `length` bytes are the same in both.
static inline uint32_t common_prefix(const uint8_t *a, const uint8_t *b, uint32_t length) {
  uint32_t same = 0;
  for (; length - same >= sizeof(uint64_t); same += sizeof(uint64_t)) {
    uint64_t difference = load_word(a + same) ^ load_word(b + same);
    if (difference != 0) return same + __builtin_ctzll(difference) / 8;
  }
  while (same < length && a[same] == b[same]) same++;
  return same;
}

int32_t string_equal(const Sequence *a, const Sequence *b) {
  return a == b || (a->length == b->length && common_prefix(a->elements, b->elements, a->length) == a->length);
}

int32_t string_compare(const Sequence *a, const Sequence *b) {
  uint32_t shorter = a->length < b->length ? a->length : b->length;
  uint32_t same = common_prefix(a->elements, b->elements, shorter);
  if (same < shorter) return 2 * (a->elements[same] > b->elements[same]) - 1;
  return (a->length > b->length) - (a->length < b->length);
}

Sequence *string_append_bytes(Sequence *string, const void *bytes, uint32_t length) {
  string = make_room(string, length);
  copy_bytes(string->elements + string->length, bytes, length);
  string->length += length;
  return string;
}

// A short text is copied as two words. What lies past its end can be read, and lands in room that is still unused.
Sequence *string_concat(Sequence *first, Sequence *second) {
  enum { WORD = sizeof(uint64_t), SHORT_TEXT = 2 * WORD };
  uint32_t length = first->length;
  if (second->length > SHORT_TEXT || !has_room(first, SHORT_TEXT)) return sequence_concat(first, second);
  const uint64_t words[] = {load_word(second->elements), load_word(second->elements + WORD)};
  first->length = length + second->length;
  store_word(first->elements + length, words[0]);
  store_word(first->elements + length + WORD, words[1]);
  return first;
}

OUT_OF_LINE static Sequence *append_byte(OWN Sequence *string, uint8_t byte) {
  string = make_room(string, 1);
  string->elements[string->length++] = byte;
  return string;
}

Sequence *string_append_char(Sequence *string, uint32_t character) {
  uint32_t width = encoded_width(character);
  string = make_room(string, width);
  uint8_t *bytes = string->elements + string->length;
  string->length += width;
  for (uint32_t i = width - 1; i > 0; i--, character >>= CONTINUATION_BITS) {
    bytes[i] = CONTINUATION | (character & CONTINUATION_MASK);
  }
  bytes[0] = (uint8_t)(width == 1 ? character : 0xFF00U >> width | character);
  return string;
}

static bool is_control(uint32_t character) { return character < ' ' || (character >= 0x7F && character < 0xA0); }

// What follows the backslash in the character's short escape, or 0 if it needs none or has none.
static uint8_t escape_letter(uint32_t character, uint8_t quote) {
  if (character == '\n') return 'n';
  if (character == '\r') return 'r';
  if (character == '\t') return 't';
  if (character == '\0') return '0';
  return character == '\\' || character == quote ? (uint8_t)character : 0;
}

COMPACT static Sequence *append_escaped(OWN Sequence *string, uint32_t character, uint8_t quote) {
  static const char HEX_DIGITS[] = "0123456789abcdef";
  uint8_t letter = escape_letter(character, quote);
  if (letter) return append_byte(append_byte(string, '\\'), letter);
  if (!is_control(character)) return string_append_char(string, character);
  string = string_append_bytes(string, "\\u{", 3);
  if (character >= 16) string = append_byte(string, HEX_DIGITS[character / 16]);
  return append_byte(append_byte(string, HEX_DIGITS[character % 16]), '}');
}

Sequence *string_append_quoted_char(Sequence *string, uint32_t character) {
  return append_byte(append_escaped(append_byte(string, '\''), character, '\''), '\'');
}

// No escape stands for a lone byte, so bytes that are not UTF-8 are copied as they are.
Sequence *string_append_quoted(Sequence *string, Sequence *text) {
  enum { FIRST_BYTE_OF_CONTROLS = 0xC2 };
  // The text may be the string itself, which must then not change in place.
  text->cell.count++;
  string = append_byte(string, '"');
  for (uint32_t i = 0; i < text->length; i++) {
    uint8_t byte = text->elements[i];
    uint8_t next = i + 1 < text->length ? text->elements[i + 1] : 0;
    if (byte == '$' && next == '{') string = append_byte(string, '\\');
    if (byte == FIRST_BYTE_OF_CONTROLS && next >= CONTINUATION && is_control(next)) {
      string = append_escaped(string, text->elements[++i], '"');
    } else {
      string = byte < CONTINUATION ? append_escaped(string, byte, '"') : append_byte(string, byte);
    }
  }
  cell_drop(&text->cell);
  return append_byte(string, '"');
}

Sequence *string_append_reversed(Sequence *string, Sequence *text) {
  uint32_t length = text->length;
  Sequence *result = make_room(string, length);
  const uint8_t *source = (text == string ? result : text)->elements;
  uint8_t *target = result->elements + result->length;
  result->length += length;
  while (length > 0) *target++ = source[--length];
  return result;
}
