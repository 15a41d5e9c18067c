// The part of `printf` that the compiler uses. The C library's is several times the size, and slower.
#include "base/text.h"

enum { NO_PRECISION = -1, USUAL_PRECISION = 6 };

// conversion = "%" ("-" | "0")? number? ("." number)? ("l" | "ll" | "z")? letter
typedef struct {
  bool is_left_aligned, pads_with_zeros, is_64_bits;
  int width, precision;
  char letter;
} Conversion;

typedef struct {
  const char *next;
  va_list arguments;
} Format;

static bool accept(Format *format, char wanted) {
  if (*format->next != wanted) return false;
  format->next++;
  return true;
}

// number = "*" | digit*
static int read_number(Format *format) {
  if (accept(format, '*')) return va_arg(format->arguments, int);
  int number = 0;
  while (is_digit(*format->next)) number = number * 10 + (*format->next++ - '0');
  return number;
}

static size_t read_integer_size(Format *format) {
  if (accept(format, 'z')) return sizeof(size_t);
  if (!accept(format, 'l')) return sizeof(int);
  return accept(format, 'l') ? sizeof(long long) : sizeof(long);
}

static Conversion read_conversion(Format *format) {
  Conversion conversion = {.is_left_aligned = accept(format, '-')};
  conversion.pads_with_zeros = accept(format, '0');
  conversion.width = read_number(format);
  conversion.precision = accept(format, '.') ? read_number(format) : NO_PRECISION;
  conversion.is_64_bits = read_integer_size(format) == sizeof(uint64_t);
  conversion.letter = *format->next++;
  return conversion;
}

static void append_digits(Buffer *out, uint64_t number, uint32_t base, char ten) {
  if (number >= base) append_digits(out, number / base, base, ten);
  uint32_t digit = (uint32_t)(number % base);
  buffer_byte(out, (uint8_t)(digit < 10 ? '0' + digit : ten + digit - 10));
}

static void append_signed(Buffer *out, Format *format, const Conversion *conversion) {
  int64_t number = conversion->is_64_bits ? va_arg(format->arguments, int64_t) : va_arg(format->arguments, int);
  if (number < 0) buffer_byte(out, '-');
  append_digits(out, number < 0 ? -(uint64_t)number : (uint64_t)number, 10, 0);
}

static void append_unsigned(Buffer *out, Format *format, const Conversion *conversion) {
  uint64_t number = conversion->is_64_bits ? va_arg(format->arguments, uint64_t) : va_arg(format->arguments, unsigned);
  append_digits(out, number, conversion->letter == 'u' ? 10 : 16, conversion->letter == 'X' ? 'A' : 'a');
}

// With a precision, the string need not be terminated.
static void append_string(Buffer *out, const char *string, int precision) {
  uint32_t length = 0;
  while (length != (uint32_t)precision && string[length]) length++;
  buffer_bytes(out, string, length);
}

static void append_argument(Buffer *out, Format *format, const Conversion *conversion) {
  int precision = conversion->precision;
  switch (conversion->letter) {
  case '%': buffer_byte(out, '%'); break;
  case 'c': buffer_byte(out, (uint8_t)va_arg(format->arguments, int)); break;
  case 's': append_string(out, va_arg(format->arguments, const char *), precision); break;
  case 'd': append_signed(out, format, conversion); break;
  case 'u':
  case 'x':
  case 'X': append_unsigned(out, format, conversion); break;
  case 'g': buffer_float(out, va_arg(format->arguments, double), precision < 0 ? USUAL_PRECISION : precision); break;
  default: __builtin_trap();
  }
}

// Widens what was written from `start` on.
static void pad(Buffer *out, uint32_t start, const Conversion *conversion) {
  int missing = conversion->width - (int)(out->count - start);
  if (missing <= 0) return;
  buffer_repeat(out, ' ', (uint32_t)missing);
  if (conversion->is_left_aligned) return;
  if (conversion->pads_with_zeros && out->items[start] == '-') start++;
  memmove(out->items + start + missing, out->items + start, out->count - start - (uint32_t)missing);
  memset(out->items + start, conversion->pads_with_zeros ? '0' : ' ', (size_t)missing);
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) {
  enum { USUALLY_ENOUGH = 64 };
  vector_reserve(buffer->arena, buffer, USUALLY_ENOUGH);
  Format rest = {.next = format};
  va_copy(rest.arguments, arguments);
  while (*rest.next) {
    if (accept(&rest, '%')) {
      uint32_t start = buffer->count;
      Conversion conversion = read_conversion(&rest);
      append_argument(buffer, &rest, &conversion);
      pad(buffer, start, &conversion);
    } else {
      buffer_byte(buffer, (uint8_t)*rest.next++);
    }
  }
  va_end(rest.arguments);
}
