// Comparing strings, UTF-8, and quoting.
#include "std/kernels/internal.h"

enum { LONGEST_CHARACTER = 4, CONTINUATION = 0x80, CONTINUATION_BITS = 6, CONTINUATION_MASK = 0x3F };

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

static uint32_t encoded_width(uint32_t character) {
  return 1 + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
}

static _Noreturn void panic_encoding(Site site) { panic_message(ENCODING_TEXT, site); }
static void catching_panic_encoding(Site site) { catching_panic_message(ENCODING_TEXT, site); }

ALWAYS_INLINE uint32_t decode(const Sequence *string, int64_t offset, Site site, bool catches) {
  if ((uint64_t)offset >= string->length) return FAIL(panic_index, offset, string->length, site);
  const uint8_t *bytes = string->elements + offset;
  if (bytes[0] < CONTINUATION) return bytes[0];
  // A character has as many bytes as its first has leading ones.
  uint32_t width = __builtin_clz(~((uint32_t)bytes[0] << 24));
  if (width == 1 || width > LONGEST_CHARACTER || width > string->length - (uint32_t)offset)
    return FAIL(panic_encoding, site);
  uint32_t character = bytes[0] & (0x7FU >> width);
  for (uint32_t i = 1; i < width; i++) {
    if ((bytes[i] & ~CONTINUATION_MASK) != CONTINUATION) return FAIL(panic_encoding, site);
    character = character << CONTINUATION_BITS | (bytes[i] & CONTINUATION_MASK);
  }
  bool is_scalar = character < 0xD800 || (character > 0xDFFF && character <= 0x10FFFF);
  if (!is_scalar || encoded_width(character) != width) return FAIL(panic_encoding, site);
  return character;
}

uint32_t string_decode(const Sequence *string, int64_t offset, Site site) {
  return decode(string, offset, site, false);
}
uint32_t catching_string_decode(const Sequence *string, int64_t offset, Site site) {
  return decode(string, offset, site, true);
}

Sequence *string_append_bytes(Sequence *string, const void *bytes, uint32_t length) {
  string = make_room(string, length);
  copy_bytes(string->elements + string->length, bytes, length);
  string->length += length;
  return string;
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
