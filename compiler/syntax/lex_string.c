// String and character literals, and their escapes.
#include "syntax/lexer.h"

static bool at_line_end(const Lexer *lexer) {
  return lexer->offset >= lexer->length || lexer->text[lexer->offset] == '\n';
}

// unicode_escape = "\u{" one to six hex digits "}"
static uint32_t take_unicode_escape(Lexer *lexer, uint32_t start) {
  enum { MOST_DIGITS = 6 };
  uint32_t code = 0;
  uint32_t digits = 0;
  bool is_closed = false;
  if (lexer->text[lexer->offset] == '{') {
    for (lexer->offset++; digit_value(lexer->text[lexer->offset]) < 16; digits++) {
      code = code << 4 | digit_value(lexer->text[lexer->offset++]);
    }
    is_closed = lexer->text[lexer->offset] == '}';
    lexer->offset += is_closed;
  }
  if (is_closed && digits > 0 && digits <= MOST_DIGITS && is_scalar_value(code)) return code;
  add_help(report(&lexer->syntax->diagnostics, ERROR_ESCAPE, lexer_span(lexer, start), "invalid Unicode escape"),
           "write it like `\\u{1F600}`, with a value up to 10FFFF that is not a surrogate (D800 to DFFF)");
  return REPLACEMENT_CHARACTER;
}

static uint32_t take_escape(Lexer *lexer) {
  static const char LETTERS[] = "nrt0\\\"'$", MEANINGS[] = "\n\r\t\0\\\"'$";
  uint32_t start = lexer->offset++;
  uint32_t letter = at_line_end(lexer) ? '\n' : take_character(lexer);
  if (letter == 'u') return take_unicode_escape(lexer, start);
  for (size_t i = 0; LETTERS[i]; i++) {
    if (letter == (uint8_t)LETTERS[i]) return (uint8_t)MEANINGS[i];
  }
  add_help(report(&lexer->syntax->diagnostics, ERROR_ESCAPE, lexer_span(lexer, start), "unknown escape"),
           "the escapes are `\\n \\r \\t \\0 \\\\ \\\" \\' \\$` and `\\u{1F600}`");
  return REPLACEMENT_CHARACTER;
}

// Rust's `&'a T` or `<'a>`.
static bool at_lifetime(const Lexer *lexer) {
  const char *start = lexer->text + lexer->offset;
  const char *end = start + 1;
  while (is_word_byte(*end)) end++;
  return lexer->offset > 0 && (start[-1] == '&' || start[-1] == '<') && end > start + 1 && *end != '\'';
}

// char = "'" (character | escape) "'"
void lex_char(Lexer *lexer) {
  if (at_lifetime(lexer)) {
    reject_character(lexer, take_character(lexer));
    return;
  }
  uint32_t code = 0;
  uint32_t count = 0;
  for (lexer->offset++; !at_line_end(lexer) && lexer->text[lexer->offset] != '\''; count++) {
    code = lexer->text[lexer->offset] == '\\' ? take_escape(lexer) : take_character(lexer);
  }
  bool is_closed = !at_line_end(lexer);
  lexer->offset += is_closed;
  if (is_closed && count == 1) {
    add_token(lexer, TOKEN_CHAR, code);
    return;
  }
  Diagnostics *diagnostics = &lexer->syntax->diagnostics;
  Span span = lexer_span(lexer, lexer->token_start);
  if (is_closed) {
    add_help(report(diagnostics, ERROR_CHARACTER, span, "single quotes hold exactly one character"),
             "a string is written in double quotes");
  } else {
    report(diagnostics, ERROR_UNTERMINATED, span, "this character literal is never closed");
  }
  add_token(lexer, TOKEN_ERROR, 0);
}

static void reject_unclosed_string(Lexer *lexer, uint32_t quote) {
  Span span = {lexer->syntax->source, quote, quote + 1};
  Diagnostic *error = report(&lexer->syntax->diagnostics, ERROR_UNTERMINATED, span, "this string is never closed");
  add_help(error, lexer->interpolations.count > 0 ? "a `${` before it may be missing its `}`" : "end it with `\"`");
  const char *curly = strstr(lexer->text + quote, "”");
  if (curly && curly < lexer->text + lexer->offset) add_help(error, "`”` is a curly quote; write a straight `\"`");
  lexer->interpolations.count = 0;
  lexer->ran_out_in_string = true;
  add_token(lexer, TOKEN_ERROR, 0);
}

// Decodes up to the closing quote or the next `${`. False if there is neither.
static bool take_contents(Lexer *lexer, uint32_t quote) {
  while (lexer->offset < lexer->length) {
    const char *next = lexer->text + lexer->offset;
    if (next[0] == '"' || (next[0] == '$' && next[1] == '{')) return true;
    if (next[0] == '\n' && quote == lexer->unclosed_quote) return false;
    if (next[0] == '\n' && lexer->first_multiline_quote == NO_OFFSET) lexer->first_multiline_quote = quote;
    if (next[0] == '\\') {
      buffer_utf8(&lexer->scratch, take_escape(lexer));
      continue;
    }
    if (next[0] != '\r' || next[1] != '\n') buffer_byte(&lexer->scratch, (uint8_t)next[0]);
    lexer->offset++;
  }
  return false;
}

// string = '"' (character | escape | "${" expression "}")* '"'
void lex_string(Lexer *lexer, uint32_t quote) {
  bool is_first_part = lexer->offset++ == quote;
  lexer->scratch.count = 0;
  if (!take_contents(lexer, quote)) {
    reject_unclosed_string(lexer, quote);
    return;
  }
  Symbol contents = symbol_intern(lexer->syntax->symbols, buffer_text(&lexer->scratch));
  if (lexer->text[lexer->offset++] == '"') {
    add_token(lexer, is_first_part ? TOKEN_STRING : TOKEN_STRING_END, contents);
    return;
  }
  lexer->offset++;
  vector_push(lexer->syntax->arena, &lexer->interpolations, (Interpolation){.quote = quote});
  add_token(lexer, is_first_part ? TOKEN_STRING_START : TOKEN_STRING_MIDDLE, contents);
}
