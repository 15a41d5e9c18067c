// Integer and float literals.
#include <math.h>
#include <stdlib.h>

#include "syntax/lexer.h"

static const uint64_t LARGEST_MAGNITUDE = (uint64_t)INT64_MAX + 1;

uint32_t digit_value(char byte) {
  if (is_digit(byte)) return (uint32_t)(byte - '0');
  return is_word_byte(byte) && byte != '_' ? (uint32_t)((byte | 0x20) - 'a' + 10) : UINT32_MAX;
}

typedef struct {
  uint64_t value; // UINT64_MAX once it is past LARGEST_MAGNITUDE
  uint32_t count;
} Digits;

static void take_digits(Lexer *lexer, uint32_t base, Digits *digits) {
  for (;; lexer->offset++) {
    if (lexer->text[lexer->offset] == '_') continue;
    uint32_t digit = digit_value(lexer->text[lexer->offset]);
    if (digit >= base) return;
    bool fits = digits->value <= UINT32_MAX || digits->value <= (LARGEST_MAGNITUDE - digit) / base;
    digits->value = fits ? digits->value * base + digit : UINT64_MAX;
    digits->count++;
  }
}

static uint32_t take_base(Lexer *lexer) {
  const char *next = lexer->text + lexer->offset;
  uint32_t base = next[0] != '0' ? 10 : next[1] == 'x' ? 16 : next[1] == 'o' ? 8 : next[1] == 'b' ? 2 : 10;
  if (base != 10) lexer->offset += 2;
  return base;
}

static bool take_exponent(Lexer *lexer) {
  const char *next = lexer->text + lexer->offset;
  if (next[0] != 'e' && next[0] != 'E') return false;
  uint32_t prefix = next[1] == '+' || next[1] == '-' ? 2 : 1;
  if (!is_digit(next[prefix])) return false;
  lexer->offset += prefix;
  take_digits(lexer, 10, &(Digits){0});
  return true;
}

// When the digits and the power of ten are both exact as doubles, one division rounds correctly. That covers nearly
// every literal, and is far quicker than strtod is in WebAssembly.
static double float_value(Lexer *lexer, Digits digits, uint32_t decimals, bool has_exponent) {
  enum { EXACT_POWERS_OF_TEN = 22, EXACT_BITS = 53 };
  if (!has_exponent && digits.value >> EXACT_BITS == 0 && decimals <= EXACT_POWERS_OF_TEN) {
    double scale = 1;
    while (decimals-- > 0) scale *= 10;
    return (double)digits.value / scale;
  }
  lexer->scratch.count = 0;
  for (uint32_t i = lexer->token_start; i < lexer->offset; i++) {
    if (lexer->text[i] != '_') buffer_byte(&lexer->scratch, (uint8_t)lexer->text[i]);
  }
  return strtod(buffer_terminated(&lexer->scratch), NULL);
}

void report_integer_too_large(Diagnostics *diagnostics, Span span) {
  Diagnostic *error = report(diagnostics, ERROR_NUMBER, span, "this number does not fit in an `Int`");
  add_note(error, "an `Int` is from -9223372036854775808 to 9223372036854775807");
}

static void add_number(Lexer *lexer, TokenKind kind, Number number, bool has_digits) {
  Diagnostics *diagnostics = &lexer->syntax->diagnostics;
  bool is_malformed = !has_digits || is_word_byte(lexer->text[lexer->offset]);
  while (is_word_byte(lexer->text[lexer->offset])) lexer->offset++;
  Span span = lexer_span(lexer, lexer->token_start);
  if (is_malformed) {
    add_help(report(diagnostics, ERROR_NUMBER, span, "this is not a valid number"),
             "numbers look like `42`, `1_000`, `0xFF`, `0b1010`, `0o777`, `3.14` or `1e-9`");
  } else if (kind == TOKEN_INTEGER && number.integer > LARGEST_MAGNITUDE) {
    report_integer_too_large(diagnostics, span);
  } else if (kind == TOKEN_FLOAT && isinf(number.real)) {
    report(diagnostics, ERROR_NUMBER, span, "this number is too large for a `Float`");
  } else {
    vector_push(lexer->syntax->arena, &lexer->syntax->numbers, number);
    add_token(lexer, kind, lexer->syntax->numbers.count - 1);
    return;
  }
  add_token(lexer, TOKEN_ERROR, 0);
}

// number = ("0x" | "0o" | "0b") digits | digits ("." digits)? (("e" | "E") ("+" | "-")? digits)?
void lex_number(Lexer *lexer) {
  const Syntax *syntax = lexer->syntax;
  bool is_tuple_field = syntax->tokens.count > 0 && vector_last(&syntax->tokens).kind == TOKEN_DOT;
  uint32_t base = take_base(lexer);
  Digits digits = {0};
  take_digits(lexer, base, &digits);
  uint32_t whole_digits = digits.count;
  bool may_be_float = base == 10 && !is_tuple_field;
  if (may_be_float && lexer->text[lexer->offset] == '.' && is_digit(lexer->text[lexer->offset + 1])) {
    lexer->offset++;
    take_digits(lexer, base, &digits);
  }
  bool has_exponent = may_be_float && take_exponent(lexer);
  uint32_t decimals = digits.count - whole_digits;
  if (decimals > 0 || has_exponent) {
    add_number(lexer, TOKEN_FLOAT, (Number){.real = float_value(lexer, digits, decimals, has_exponent)}, true);
  } else {
    add_number(lexer, TOKEN_INTEGER, (Number){.integer = digits.value}, digits.count > 0);
  }
}
