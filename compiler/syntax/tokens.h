// The one list of tokens. It gives the token kinds, their spellings and the parser's table of precedence.
#pragma once

#include "base/base.h"

typedef enum {
  PRECEDENCE_NONE,
  PRECEDENCE_RANGE,
  PRECEDENCE_OR,
  PRECEDENCE_AND,
  PRECEDENCE_BIT_OR,
  PRECEDENCE_BIT_XOR,
  PRECEDENCE_BIT_AND,
  PRECEDENCE_COMPARISON,
  PRECEDENCE_SHIFT,
  PRECEDENCE_SUM,
  PRECEDENCE_PRODUCT,
} Precedence;

// clang-format off
#define KEYWORDS(KEYWORD) \
  KEYWORD(AS, "as") \
  KEYWORD(BREAK, "break") \
  KEYWORD(CONST, "const") \
  KEYWORD(CONTINUE, "continue") \
  KEYWORD(ELSE, "else") \
  KEYWORD(ENUM, "enum") \
  KEYWORD(EXTERN, "extern") \
  KEYWORD(FALSE, "false") \
  KEYWORD(FN, "fn") \
  KEYWORD(FOR, "for") \
  KEYWORD(IF, "if") \
  KEYWORD(IMPL, "impl") \
  KEYWORD(IN, "in") \
  KEYWORD(LET, "let") \
  KEYWORD(LOOP, "loop") \
  KEYWORD(MATCH, "match") \
  KEYWORD(MUT, "mut") \
  KEYWORD(OWN, "own") \
  KEYWORD(PUB, "pub") \
  KEYWORD(REF, "ref") \
  KEYWORD(RETURN, "return") \
  KEYWORD(STRUCT, "struct") \
  KEYWORD(TRAIT, "trait") \
  KEYWORD(TRUE, "true") \
  KEYWORD(TYPE, "type") \
  KEYWORD(UNSAFE, "unsafe") \
  KEYWORD(USE, "use") \
  KEYWORD(WHERE, "where") \
  KEYWORD(WHILE, "while")

// These are identifiers to the lexer. The parser knows them by their symbols, where their construct can start.
#define CONTEXTUAL_KEYWORDS(CONTEXTUAL) \
  CONTEXTUAL(CATCH, "catch") \
  CONTEXTUAL(EFFECT, "effect") \
  CONTEXTUAL(FINALLY, "finally") \
  CONTEXTUAL(HANDLE, "handle") \
  CONTEXTUAL(MODULE, "module") \
  CONTEXTUAL(RESUME, "resume") \
  CONTEXTUAL(SELF, "self") \
  CONTEXTUAL(TOTAL, "total") \
  CONTEXTUAL(TRY, "try") \
  CONTEXTUAL(WITH, "with")

// Those that start with the same character stand together, longest first: the lexer takes the first that matches.
#define PUNCTUATION(MARK) \
  MARK(LEFT_PAREN, "(", NONE) \
  MARK(RIGHT_PAREN, ")", NONE) \
  MARK(LEFT_BRACKET, "[", NONE) \
  MARK(RIGHT_BRACKET, "]", NONE) \
  MARK(LEFT_BRACE, "{", NONE) \
  MARK(RIGHT_BRACE, "}", NONE) \
  MARK(COMMA, ",", NONE) \
  MARK(SEMICOLON, ";", NONE) \
  MARK(COLON_COLON, "::", NONE) \
  MARK(COLON, ":", NONE) \
  MARK(DOT_DOT_EQUAL, "..=", RANGE) \
  MARK(DOT_DOT, "..", RANGE) \
  MARK(DOT, ".", NONE) \
  MARK(EQUAL_EQUAL, "==", COMPARISON) \
  MARK(FAT_ARROW, "=>", NONE) \
  MARK(EQUAL, "=", NONE) \
  MARK(BANG_EQUAL, "!=", COMPARISON) \
  MARK(BANG, "!", NONE) \
  MARK(LESS_LESS, "<<", SHIFT) \
  MARK(LESS_EQUAL, "<=", COMPARISON) \
  MARK(LESS, "<", COMPARISON) \
  MARK(GREATER_GREATER, ">>", SHIFT) \
  MARK(GREATER_EQUAL, ">=", COMPARISON) \
  MARK(GREATER, ">", COMPARISON) \
  MARK(PLUS_PLUS, "++", SUM) \
  MARK(PLUS_EQUAL, "+=", NONE) \
  MARK(PLUS, "+", SUM) \
  MARK(ARROW, "->", NONE) \
  MARK(MINUS_EQUAL, "-=", NONE) \
  MARK(MINUS, "-", SUM) \
  MARK(STAR_EQUAL, "*=", NONE) \
  MARK(STAR, "*", PRODUCT) \
  MARK(SLASH_EQUAL, "/=", NONE) \
  MARK(SLASH, "/", PRODUCT) \
  MARK(PERCENT_EQUAL, "%=", NONE) \
  MARK(PERCENT, "%", PRODUCT) \
  MARK(AND_AND, "&&", AND) \
  MARK(AMPERSAND, "&", BIT_AND) \
  MARK(BAR_BAR, "||", OR) \
  MARK(BAR, "|", BIT_OR) \
  MARK(CARET, "^", BIT_XOR) \
  MARK(TILDE, "~", NONE) \
  MARK(QUESTION, "?", NONE) \
  MARK(AT, "@", NONE) \
  MARK(HASH, "#", NONE) \
  MARK(BACKSLASH, "\\", NONE)

// A string with interpolations is a start, then expressions separated by middles, then an end.
#define TOKEN_CLASSES(CLASS) \
  CLASS(END, "the end of the file") \
  CLASS(ERROR, "an invalid token") \
  CLASS(IDENTIFIER, "a name") \
  CLASS(INTEGER, "an integer") \
  CLASS(FLOAT, "a float") \
  CLASS(CHAR, "a character") \
  CLASS(STRING, "a string") \
  CLASS(STRING_START, "a string") \
  CLASS(STRING_MIDDLE, "`}`") \
  CLASS(STRING_END, "`}`")

// Other names that the compiler has to recognise.
#define KNOWN_NAMES(NAME) \
  NAME(UNDERSCORE, "_") \
  NAME(OMEGA, "ω") \
  NAME(TRANSMUTE, "transmute") \
  NAME(UNREACHABLE, "unreachable") \
  NAME(MAIN, "main") \
  NAME(SELF_TYPE, "Self") \
  NAME(CRATE, "crate") \
  NAME(SUPER, "super")

#define TOKEN_KIND(name, ...) TOKEN_##name,
typedef enum { TOKEN_CLASSES(TOKEN_KIND) KEYWORDS(TOKEN_KIND) PUNCTUATION(TOKEN_KIND) } TokenKind;
#undef TOKEN_KIND

// intern_known_names() gives these words these symbols.
#define WORD_SYMBOL(name, spelling) WORD_##name,
enum { WORD_NONE, KEYWORDS(WORD_SYMBOL) CONTEXTUAL_KEYWORDS(WORD_SYMBOL) KNOWN_NAMES(WORD_SYMBOL) };
#undef WORD_SYMBOL
// clang-format on

enum { FIRST_KEYWORD = TOKEN_AS, FIRST_MARK = TOKEN_LEFT_PAREN, TOKEN_KIND_COUNT = TOKEN_BACKSLASH + 1 };

// Each closing bracket is the kind after its opening one.
static inline bool opens_bracket(TokenKind kind) {
  return kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET || kind == TOKEN_LEFT_BRACE;
}
static inline bool closes_bracket(TokenKind kind) { return opens_bracket(kind - 1); }

typedef struct {
  const char *name;
  const char *spelling; // for a class of tokens, how a message describes one
  Precedence precedence;
} TokenFacts;

extern const TokenFacts TOKEN_FACTS[TOKEN_KIND_COUNT];

// Comments and white space are whatever lies between one token's end and the next one's start.
typedef struct {
  uint8_t kind; // a TokenKind
  bool starts_line;
  bool is_capitalised;
  uint32_t start, end;
  uint32_t value; // the symbol of a word or of a string's contents, a character's code, or the index of a number
} Token;

// Must be the first use of `symbols`.
void intern_known_names(Symbols *symbols);
