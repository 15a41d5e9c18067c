// The tokens that depend on more than their own text: on nesting, on line ends, or on what comes next.
#include <string.h>

#include "tree_sitter/parser.h"

// In the order of `externals` in grammar.js. Those from CONTINUES to GENERICS_AHEAD have no width.
typedef enum {
  BLOCK_COMMENT,
  STRING_CONTENT,
  CONTINUES,      // the statement goes on after this `}`
  BRACE_END,      // it ends at this `}`
  BLOCK_END,      // the same, where the statement so far is one block, `if`, `match` or the like
  BODY_AHEAD,     // the next `{` opens a body, not an operand or a type
  SIZE_AHEAD,     // this type argument is arithmetic
  GENERICS_AHEAD, // the brackets after `impl` are not an array type
  EFFECT,
  HANDLE,
  MODULE,
  TOTAL,
  TRANSMUTE,
  TRY,
  REFINING_WHERE,
  NEVER, // never produced, so it is valid only at a dead end and while the parser recovers from an error
} External;

// Longer than any keyword, so that a word that was cut short matches none.
typedef struct {
  char text[12];
} Word;

// What lay before the next token. Looking for a comment uses up a `/`, so that has to be reported too.
typedef struct {
  bool has_line_end, ends_in_slash;
} Gap;

static bool is_one_of(int32_t code, const char *set) {
  while (*set && *set != code) set++;
  return *set;
}

static bool is_space(int32_t code) { return is_one_of(code, " \t\r\n"); }
static bool is_digit(int32_t code) { return code >= '0' && code <= '9'; }
static bool is_word(const Word *word, const char *text) { return strcmp(word->text, text) == 0; }

// Outside strings and comments, whatever is not ASCII is either part of a name or an error.
static bool is_word_part(int32_t code) {
  return is_digit(code) || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z') || code == '_' || code >= 0x80;
}

static void advance(TSLexer *lexer) { lexer->advance(lexer, false); }

static bool accept(TSLexer *lexer, int32_t code) {
  if (lexer->lookahead != code) return false;
  advance(lexer);
  return true;
}

static bool produce(TSLexer *lexer, External token) {
  lexer->result_symbol = token;
  return true;
}

static Word take_word(TSLexer *lexer) {
  Word word = {{0}};
  for (size_t length = 0; is_word_part(lexer->lookahead); advance(lexer)) {
    if (length + 1 < sizeof word.text) word.text[length++] = (char)(lexer->lookahead < 0x80 ? lexer->lookahead : '?');
  }
  return word;
}

// From after the opening `/*`. False if it is never closed.
static bool finish_block_comment(TSLexer *lexer, Gap *gap) {
  for (uint32_t depth = 1; depth > 0;) {
    if (lexer->eof(lexer)) return false;
    int32_t code = lexer->lookahead;
    advance(lexer);
    gap->has_line_end |= code == '\n';
    if (code == '/' && accept(lexer, '*')) depth++;
    if (code == '*' && accept(lexer, '/')) depth--;
  }
  return true;
}

static Gap take_gap(TSLexer *lexer) {
  Gap gap = {false, false};
  for (;;) {
    for (; is_space(lexer->lookahead); advance(lexer)) gap.has_line_end |= lexer->lookahead == '\n';
    if (!accept(lexer, '/')) return gap;
    if (accept(lexer, '*')) {
      finish_block_comment(lexer, &gap);
    } else if (accept(lexer, '/')) {
      while (!lexer->eof(lexer) && !is_one_of(lexer->lookahead, "\r\n")) advance(lexer);
    } else {
      gap.ends_in_slash = true;
      return gap;
    }
  }
}

// The first character of the next token.
static int32_t peek(TSLexer *lexer) { return take_gap(lexer).ends_in_slash ? '/' : lexer->lookahead; }

static bool scan_string_content(TSLexer *lexer) {
  for (bool has_content = false;; has_content = true) {
    lexer->mark_end(lexer);
    int32_t code = lexer->lookahead;
    bool is_over = lexer->eof(lexer) || code == '"' || code == '\\';
    if (!is_over) advance(lexer);
    if (is_over || (code == '$' && lexer->lookahead == '{')) return has_content && produce(lexer, STRING_CONTENT);
  }
}

static bool starts_expression(TSLexer *lexer) {
  int32_t code = peek(lexer);
  if (is_word_part(code)) {
    // Of the keywords that start no expression, only these can follow one.
    Word word = take_word(lexer);
    return !is_word(&word, "else") && !is_word(&word, "in");
  }
  if (!is_one_of(code, "-*!")) return is_one_of(code, "([{&|~?#\"'");
  advance(lexer);
  return lexer->lookahead != '=' && !(code == '-' && lexer->lookahead == '>');
}

static bool starts_clause(TSLexer *lexer) {
  Word word = take_word(lexer);
  return is_word(&word, "else") || ((is_word(&word, "catch") || is_word(&word, "finally")) && peek(lexer) == '{');
}

// A token that could either continue the statement or start the next does the latter on a new line, or after a block.
static bool ends_at_brace(TSLexer *lexer, bool is_after_block) {
  Gap gap = take_gap(lexer);
  int32_t code = lexer->lookahead;
  if (gap.ends_in_slash || is_one_of(code, ",;.=<>+%^\\")) return false;
  if (is_word_part(code)) return !starts_clause(lexer);
  if (code == '!') return starts_expression(lexer);
  if (!is_one_of(code, "([?-*&|")) return true;
  return (gap.has_line_end || is_after_block) && starts_expression(lexer);
}

static bool scan_after_brace(TSLexer *lexer, const bool *valid) {
  if (!ends_at_brace(lexer, valid[BLOCK_END])) return produce(lexer, CONTINUES);
  return produce(lexer, valid[BLOCK_END] ? BLOCK_END : BRACE_END);
}

// The reserved words that can start a type or an expression.
static bool is_opening_keyword(const Word *word) {
  static const Word KEYWORDS[] = {{"break"},  {"continue"}, {"false"},  {"fn"},   {"for"}, {"if"},
                                  {"let"},    {"loop"},     {"match"},  {"mut"},  {"own"}, {"ref"},
                                  {"return"}, {"true"},     {"unsafe"}, {"while"}};
  for (size_t i = 0; i < sizeof KEYWORDS / sizeof *KEYWORDS; i++) {
    if (is_word(word, KEYWORDS[i].text)) return true;
  }
  return false;
}

// A lone name may be a size too, but it parses as a type.
static bool starts_size(TSLexer *lexer) {
  while (peek(lexer) == '(') advance(lexer);
  if (is_digit(lexer->lookahead)) return true;
  Word word = take_word(lexer);
  if (is_word(&word, "") || is_opening_keyword(&word)) return false;
  int32_t code = peek(lexer);
  advance(lexer);
  if (code == '-') return lexer->lookahead != '>' && peek(lexer) != '{';
  return code == '(' || code == '*' || (code == '+' && lexer->lookahead != '+');
}

// `impl [Int] { ... }` has none.
static bool starts_generics(TSLexer *lexer) {
  if (lexer->lookahead == '<') return true;
  int32_t depth = 0;
  do {
    int32_t code = peek(lexer);
    depth += (code == '[') - (code == ']');
    if (code != '/') advance(lexer);
  } while (depth > 0 && !lexer->eof(lexer));
  return peek(lexer) != '{';
}

static bool starts_construct(TSLexer *lexer, External keyword) {
  if (keyword == HANDLE || keyword == TRY) return starts_expression(lexer);
  if (keyword == TRANSMUTE) return peek(lexer) == '[';
  if (keyword == REFINING_WHERE) return peek(lexer) == '(';
  return is_word_part(peek(lexer));
}

static bool scan_keyword(TSLexer *lexer, const bool *valid) {
  static const Word KEYWORDS[] = {{"effect"}, {"handle"}, {"module"}, {"total"}, {"transmute"}, {"try"}, {"where"}};
  Word word = take_word(lexer);
  lexer->mark_end(lexer);
  for (External keyword = EFFECT; keyword <= REFINING_WHERE; keyword++) {
    if (!valid[keyword] || !is_word(&word, KEYWORDS[keyword - EFFECT].text)) continue;
    return starts_construct(lexer, keyword) && produce(lexer, keyword);
  }
  return false;
}

static bool scan_block_comment(TSLexer *lexer) {
  if (!accept(lexer, '/') || !accept(lexer, '*') || !finish_block_comment(lexer, &(Gap){false, false})) return false;
  lexer->mark_end(lexer);
  return produce(lexer, BLOCK_COMMENT);
}

bool tree_sitter_affinescript_external_scanner_scan(void *state, TSLexer *lexer, const bool *valid) {
  (void)state;
  bool is_on_track = !valid[NEVER];
  if (is_on_track && valid[STRING_CONTENT]) return scan_string_content(lexer);
  lexer->mark_end(lexer);
  if (is_on_track && valid[CONTINUES] && valid[BRACE_END]) return scan_after_brace(lexer, valid);
  while (is_space(lexer->lookahead)) lexer->advance(lexer, true);
  int32_t code = lexer->lookahead;
  if (code == '/') return scan_block_comment(lexer);
  if (is_on_track && valid[BODY_AHEAD] && code == '{') return produce(lexer, BODY_AHEAD);
  lexer->mark_end(lexer);
  if (is_on_track && valid[SIZE_AHEAD]) return starts_size(lexer) && produce(lexer, SIZE_AHEAD);
  if (is_on_track && valid[GENERICS_AHEAD] && is_one_of(code, "[<")) {
    return starts_generics(lexer) && produce(lexer, GENERICS_AHEAD);
  }
  return scan_keyword(lexer, valid);
}

// The scanner has no state, which lets an editor reuse any part of a tree after an edit.
void *tree_sitter_affinescript_external_scanner_create(void) { return NULL; }
void tree_sitter_affinescript_external_scanner_destroy(void *state) { (void)state; }

unsigned tree_sitter_affinescript_external_scanner_serialize(void *state, char *buffer) {
  (void)state, (void)buffer;
  return 0;
}

void tree_sitter_affinescript_external_scanner_deserialize(void *state, const char *buffer, unsigned length) {
  (void)state, (void)buffer, (void)length;
}
