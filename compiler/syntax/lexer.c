// Cuts a file into tokens: words and punctuation here, literals in lex_number.c and lex_string.c.
#include "syntax/lexer.h"

static void skip_block_comment(Lexer *lexer) {
  uint32_t start = lexer->offset;
  uint32_t depth = 0;
  while (lexer->offset < lexer->length) {
    const char *next = lexer->text + lexer->offset;
    bool opens = next[0] == '/' && next[1] == '*';
    bool closes = next[0] == '*' && next[1] == '/';
    lexer->at_line_start |= next[0] == '\n';
    lexer->offset += opens || closes ? 2 : 1;
    depth += opens;
    if (closes && --depth == 0) return;
  }
  Span opening = {lexer->syntax->source, start, start + 2};
  Diagnostic *error = report(&lexer->syntax->diagnostics, ERROR_UNTERMINATED, opening, "this comment is never closed");
  add_help(error, "end it with `*/`; comments nest, so each `/*` inside needs its own");
  lexer->token_start = start;
  add_token(lexer, TOKEN_ERROR, 0);
}

// An editor shows a lone carriage return as a line end, so what follows one looks like code, and is taken as code.
static void skip_line_comment(Lexer *lexer) {
  const char *text = lexer->text;
  while (lexer->offset < lexer->length && text[lexer->offset] != '\n' && text[lexer->offset] != '\r') lexer->offset++;
}

static void skip_trivia(Lexer *lexer) {
  for (;;) {
    const char *next = lexer->text + lexer->offset;
    while (*next == ' ' || *next == '\n' || *next == '\t' || *next == '\r') lexer->at_line_start |= *next++ == '\n';
    lexer->offset = (uint32_t)(next - lexer->text);
    if (next[0] == '/' && next[1] == '/') {
      skip_line_comment(lexer);
    } else if (next[0] == '/' && next[1] == '*') {
      skip_block_comment(lexer);
    } else {
      return;
    }
  }
}

static void lex_word(Lexer *lexer, bool is_capitalised) {
  for (;;) {
    uint32_t end = lexer->offset;
    while (is_word_byte(lexer->text[end])) end++;
    lexer->offset = end;
    if ((uint8_t)lexer->text[end] < 0x80) break;
    if (unicode_continues_identifier(take_character(lexer))) continue;
    lexer->offset = end;
    break;
  }
  Symbol symbol = symbol_intern(lexer->syntax->symbols, span_text(lexer_span(lexer, lexer->token_start)));
  add_token(lexer, symbol <= WORD_WHILE ? FIRST_KEYWORD + symbol - WORD_AS : TOKEN_IDENTIFIER, symbol);
  vector_last(&lexer->syntax->tokens).is_capitalised = is_capitalised;
}

// Characters that word processors and web pages put in place of what was typed.
static const char *advice_for_character(uint32_t code) {
  if (code == 0x201C || code == 0x201D) return "this is a curly quote; write a straight `\"`";
  if (code == 0x2018 || code == 0x2019) return "this is a curly quote; write a straight `'`";
  if (code == 0xA0 || code == 0x202F) return "this is a non-breaking space; replace it with an ordinary one";
  if (code == 0x2013 || code == 0x2014 || code == 0x2212) return "this is a typographic dash; write `-`";
  if (code == '\'') return "there are no lifetimes: write `&T`, and the compiler works out how long it lasts";
  if (code == '`') return "strings are written in double quotes, and can hold `${expressions}`";
  return NULL;
}

// What follows the wrong kind of quote was meant as text, in which an apostrophe or a straight quote starts nothing.
static void skip_misquoted_string(Lexer *lexer) {
  while (lexer->offset < lexer->length && lexer->text[lexer->offset] != '\n') {
    uint32_t code = take_character(lexer);
    if (code == '`' || code == '"' || code == 0x201D) return;
  }
}

// Whatever else is on the line would most likely be reported for the same reason, so one error covers it.
void reject_character(Lexer *lexer, uint32_t code) {
  Span span = lexer_span(lexer, lexer->token_start);
  Diagnostics *diagnostics = &lexer->syntax->diagnostics;
  bool is_repeat = false;
  if (diagnostics->all.count > 0 && vector_last(&diagnostics->all)->code == ERROR_CHARACTER) {
    uint32_t previous = vector_last(&diagnostics->all)->span.start;
    is_repeat = source_position(span.source, previous).line == source_position(span.source, span.start).line;
  }
  if (!is_repeat) {
    const char *name = code > ' ' && code < 0x7F && code != '`' ? format_string(diagnostics->arena, "`%c`", (char)code)
                                                                : format_string(diagnostics->arena, "U+%04X", code);
    report(diagnostics, ERROR_CHARACTER, span, "unexpected character %s", name)->help = advice_for_character(code);
  }
  if (code == '`' || code == 0x201C) skip_misquoted_string(lexer);
  add_token(lexer, TOKEN_ERROR, 0);
}

// Only a record's `{` may follow a `#`. With anything else on its line it is another language's comment or attribute.
static bool at_foreign_comment(const Lexer *lexer) {
  const char *next = lexer->text + lexer->offset + 1;
  while (*next == ' ' || *next == '\t') next++;
  return lexer->interpolations.count == 0 && *next != '{' && *next != '/' && (uint8_t)*next > ' ';
}

static void reject_foreign_comment(Lexer *lexer) {
  Span span = {lexer->syntax->source, lexer->offset, lexer->offset + 1};
  report(&lexer->syntax->diagnostics, ERROR_CHARACTER, span, "unexpected character `#`")->help =
      lexer->text[span.end] == '[' ? "remove it: types compare and print without deriving, and a test is marked `@test`"
                                   : "a comment starts with `//`";
  skip_line_comment(lexer);
  add_token(lexer, TOKEN_ERROR, 0);
}

static void lex_other_character(Lexer *lexer) {
  uint32_t code = take_character(lexer);
  if (unicode_starts_identifier(code)) {
    lex_word(lexer, unicode_is_capital(code));
  } else {
    reject_character(lexer, code);
  }
}

static void lex_mark(Lexer *lexer, TokenKind kind) {
  const char *next = lexer->text + lexer->offset;
  for (;; kind++) {
    const char *spelling = TOKEN_FACTS[kind].spelling;
    uint32_t length = 1;
    while (spelling[length] && spelling[length] == next[length]) length++;
    if (spelling[length]) continue;
    lexer->offset += length;
    add_token(lexer, kind, 0);
    return;
  }
}

static bool ends_interpolation(Lexer *lexer, char byte) {
  if (lexer->interpolations.count == 0) return false;
  uint32_t *open_braces = &vector_last(&lexer->interpolations).open_braces;
  if (byte == '{') ++*open_braces;
  return byte == '}' && (*open_braces)-- == 0;
}

static void lex_token(Lexer *lexer) {
  char byte = lexer->text[lexer->offset];
  TokenKind mark = (uint8_t)byte < 0x80 ? lexer->first_mark[(uint8_t)byte] : TOKEN_END;
  if (ends_interpolation(lexer, byte)) {
    lex_string(lexer, vector_pop(&lexer->interpolations).quote);
  } else if (mark == TOKEN_HASH && at_foreign_comment(lexer)) {
    reject_foreign_comment(lexer);
  } else if (mark != TOKEN_END) {
    lex_mark(lexer, mark);
  } else if (is_digit(byte)) {
    lex_number(lexer);
  } else if (is_word_byte(byte)) {
    lex_word(lexer, byte >= 'A' && byte <= 'Z');
  } else if (byte == '"') {
    lex_string(lexer, lexer->offset);
  } else if (byte == '\'') {
    lex_char(lexer);
  } else {
    lex_other_character(lexer);
  }
}

static Lexer lex_all(Syntax *syntax, uint32_t length, uint32_t unclosed_quote) {
  Lexer lexer = {.syntax = syntax, .text = syntax->source->text.bytes, .length = length, .at_line_start = true};
  lexer.scratch.arena = syntax->arena;
  lexer.first_multiline_quote = NO_OFFSET;
  lexer.unclosed_quote = unclosed_quote;
  for (int kind = TOKEN_KIND_COUNT - 1; kind >= FIRST_MARK; kind--) {
    lexer.first_mark[(uint8_t)TOKEN_FACTS[kind].spelling[0]] = (uint8_t)kind;
  }
  vector_reserve(syntax->arena, &syntax->tokens, length / USUAL_BYTES_PER_TOKEN + 1);
  while (length > 0) {
    skip_trivia(&lexer);
    lexer.token_start = lexer.offset;
    if (lexer.offset >= length) break;
    lex_token(&lexer);
  }
  add_token(&lexer, TOKEN_END, 0);
  return lexer;
}

static uint32_t first_invalid_byte(Text text) {
  const uint64_t high_bits = 0x8080808080808080U;
  for (uint32_t offset = 0; offset < text.length;) {
    uint64_t word = high_bits;
    if (text.length - offset >= sizeof word) memcpy(&word, text.bytes + offset, sizeof word);
    uint32_t code;
    uint32_t width = word & high_bits ? utf8_decode(text, offset, &code) : sizeof word;
    if (width == 0) return offset;
    offset += width;
  }
  return NO_OFFSET;
}

// Without a byte-order mark it passes for UTF-8, but for the zero bytes. A literal may hold one of those too.
static bool looks_like_utf16(Text text) {
  if (text.length < 2) return false;
  const uint8_t *bytes = (const uint8_t *)text.bytes;
  bool starts_literal = (bytes[0] == '"' || bytes[0] == '\'') && bytes[text.length - 1] != 0;
  return bytes[0] == 0 || (bytes[1] == 0 && !starts_literal) || bytes[0] + bytes[1] == 0xFF + 0xFE;
}

static bool is_readable(Syntax *syntax) {
  Text text = syntax->source->text;
  if (text.length > LIMIT_SOURCE_BYTES) {
    report(&syntax->diagnostics, ERROR_LIMIT, (Span){syntax->source, 0, 0},
           "this file is larger than the limit of 16 MB");
    return false;
  }
  bool is_utf16 = looks_like_utf16(text);
  uint32_t invalid = is_utf16 ? 0 : first_invalid_byte(text);
  if (invalid == NO_OFFSET) return true;
  Span span = {syntax->source, invalid, invalid + 1};
  Diagnostic *error = report(&syntax->diagnostics, ERROR_ENCODING, span, "this file is not valid UTF-8");
  add_help(error, "it seems to have been saved as %s; save it as UTF-8",
           is_utf16 ? "UTF-16" : "Latin-1 or Windows-1252");
  return false;
}

// A string may span lines, so a missing quote turns every later string inside out and only shows at the end of the
// file. The first string to span lines is then the likely culprit, and a second attempt ends it with its line.
Syntax *lex_source(Arena *arena, Symbols *symbols, Source *source) {
  Syntax *syntax = arena_new(arena, Syntax);
  const Syntax empty = {.arena = arena, .source = source, .symbols = symbols, .diagnostics = {.arena = arena}};
  *syntax = empty;
  syntax->is_abandoned = !is_readable(syntax);
  Lexer lexer = lex_all(syntax, syntax->is_abandoned ? 0 : source->text.length, NO_OFFSET);
  if (lexer.ran_out_in_string && lexer.first_multiline_quote != NO_OFFSET) {
    *syntax = empty;
    lex_all(syntax, source->text.length, lexer.first_multiline_quote);
  }
  syntax->lexical_count = syntax->diagnostics.all.count;
  return syntax;
}
