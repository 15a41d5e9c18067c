// What the lexer's files share.
#pragma once

#include "syntax/syntax.h"

typedef struct {
  uint32_t quote;       // where the string started
  uint32_t open_braces; // inside the `${ }`
} Interpolation;

enum { NO_OFFSET = INT32_MAX };

typedef struct {
  Syntax *syntax;
  const char *text; // ends in a zero byte, so looking one ahead is always safe
  uint32_t length, offset, token_start;
  bool at_line_start;
  uint8_t first_mark[128]; // by first character: the first TokenKind to try
  Vector(Interpolation) interpolations;
  Buffer scratch;
  // See lex_source() for how a missing quote is found.
  uint32_t first_multiline_quote, unclosed_quote;
  bool ran_out_in_string;
} Lexer;

static inline Span lexer_span(const Lexer *lexer, uint32_t start) {
  return (Span){lexer->syntax->source, start, lexer->offset};
}

static inline void add_token(Lexer *lexer, TokenKind kind, uint32_t value) {
  Token token = {(uint8_t)kind, lexer->at_line_start, false, lexer->token_start, lexer->offset, value};
  vector_push(lexer->syntax->arena, &lexer->syntax->tokens, token);
  lexer->at_line_start = false;
}

// Steps over one character. The text is known to be UTF-8.
static inline uint32_t take_character(Lexer *lexer) {
  uint32_t code;
  lexer->offset += utf8_decode((Text){lexer->text, lexer->length}, lexer->offset, &code);
  return code;
}

// 36 or more if it is no digit in any base.
uint32_t digit_value(char byte);

// The character has been taken.
void reject_character(Lexer *lexer, uint32_t code);
void lex_number(Lexer *lexer);
void lex_char(Lexer *lexer);
// From a string's opening quote, or from the `}` that ends one of its interpolations.
void lex_string(Lexer *lexer, uint32_t quote);

bool unicode_starts_identifier(uint32_t code);
bool unicode_continues_identifier(uint32_t code);
bool unicode_is_capital(uint32_t code);
