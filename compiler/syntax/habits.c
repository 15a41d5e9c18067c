// Habits that people bring from other languages, and what to write instead. They are looked for only once there is a
// syntax error, so they change nothing about which programs are accepted.
#include "syntax/parser.h"

enum { STATEMENT_START = UINT8_MAX };
enum { ANY = TOKEN_END, OPERAND = TOKEN_KIND_COUNT };

typedef struct {
  const char *spellings; // separated by spaces; each may be several tokens
  uint8_t distance;      // how many tokens before the error it starts, or STATEMENT_START
  uint8_t before, after; // the kinds of token around it
  const char *advice;
} Habit;

static const char LAMBDA[] = "a lambda is written `|x| x + 1`";

// The first that fits is taken.
static const Habit HABITS[] = {
    {"function def func fun", STATEMENT_START, ANY, TOKEN_IDENTIFIER,
     "a function is declared with `fn`, as in `fn double(n: Int) -> Int { n * 2 }`"},
    {"var", STATEMENT_START, ANY, TOKEN_IDENTIFIER, "a variable is declared with `let mut`"},
    {"class interface", STATEMENT_START, ANY, TOKEN_IDENTIFIER,
     "a type with fields is declared with `struct`, and its methods in an `impl`"},
    {"elif", STATEMENT_START, ANY, ANY, "write `else if`"},
    {"switch", STATEMENT_START, ANY, ANY, "write `match n { 1 => a, _ => b }`"},
    {"import", STATEMENT_START, ANY, ANY, "a module is imported as in `use math;` or `use math::{gcd};`"},
    {"from", STATEMENT_START, ANY, TOKEN_IDENTIFIER, "names are imported as in `use math::{gcd};`"},
    {"throw raise", STATEMENT_START, ANY, ANY, "return an `Err(reason)`, or call `panic(text)`"},
    {"catch", STATEMENT_START, ANY, TOKEN_LEFT_PAREN, "write `catch { fault => ... }`"},
    {"(let (const", 1, TOKEN_FOR, ANY, "write `for i in 0..n { ... }` or `for x in items { ... }`"},
    {"of", 0, OPERAND, ANY, "write `for x in items { ... }`"},
    {"in", 0, OPERAND, ANY, "to look for an element, write `items.contains(x)`"},
    {"===", 1, OPERAND, ANY, "equality is written `==`"},
    {"!==", 1, OPERAND, ANY, "inequality is written `!=`"},
    {"and", 0, OPERAND, ANY, "write `&&`"},
    {"or", 0, OPERAND, ANY, "write `||`"},
    {"not", 1, ANY, TOKEN_IDENTIFIER, "write `!`"},
    {"++", 1, OPERAND, TOKEN_SEMICOLON, "`++` joins strings and arrays; to count, write `+= 1`"},
    {"--", 2, OPERAND, TOKEN_SEMICOLON, "to count down, write `-= 1`"},
    {"?", 1, OPERAND, OPERAND, "to choose between two values, write `if c { a } else { b }`"},
    {"=>", 0, OPERAND, ANY, LAMBDA},
    {"lambda", 1, ANY, ANY, LAMBDA},
    {"new", 1, ANY, TOKEN_IDENTIFIER, "a struct is built with `Name { field: value }`"},
    {"...", 0, ANY, ANY, "arrays are joined with `a ++ b`"},
    {"f", 1, ANY, TOKEN_STRING, "any string can hold values, as in `\"n = ${n}\"`"},
    {":", 0, TOKEN_STRING, ANY, "a map is made with `Map::from([(key, value)])`"},
    {"as", 0, OPERAND, ANY, "convert with a function, such as `float(n)` or `int(x)`"},
    {"vec!", 1, ANY, ANY, "there are no macros; an array is written `[1, 2]`"},
    {"format!", 1, ANY, ANY, "there are no macros; put values in a string as in `\"n = ${n}\"`"},
    {"!", 0, TOKEN_IDENTIFIER, TOKEN_LEFT_PAREN,
     "there are no macros; call the function without `!`, as in `println(\"n = ${n}\")`"},
};

static bool is_of_kind(const Token *token, uint8_t wanted) {
  uint8_t kind = token->kind;
  if (wanted != OPERAND) return wanted == ANY || wanted == kind;
  return (kind >= TOKEN_IDENTIFIER && kind <= TOKEN_STRING_END) || kind == TOKEN_TRUE || kind == TOKEN_FALSE ||
         kind == TOKEN_RIGHT_PAREN || kind == TOKEN_RIGHT_BRACKET;
}

// The last token of whichever spelling starts at `first`, or NULL if none does.
static const Token *find_spelling(const Parser *p, const Token *first, const char *spellings) {
  for (const char *word = spellings; *word; word += *word == ' ') {
    const char *text = p->syntax->source->text.bytes + first->start;
    uint32_t length = 0;
    bool is_same = true;
    for (; *word && *word != ' '; word++, length++) is_same = is_same && text[length] == *word;
    const Token *last = first;
    while (is_same && last->kind != TOKEN_END && last->end < first->start + length) last++;
    if (is_same && last->kind != TOKEN_END && last->end == first->start + length) return last;
  }
  return NULL;
}

const char *advice_for_habit(const Parser *p, Span *span) {
  for (const Habit *habit = HABITS; habit < HABITS + COUNT_OF(HABITS); habit++) {
    uint32_t start = habit->distance == STATEMENT_START ? p->statement_start : p->position - habit->distance;
    if (start > p->position) continue;
    const Token *first = &p->tokens[start];
    const Token *last = find_spelling(p, first, habit->spellings);
    if (!last || !is_of_kind(last + 1, habit->after)) continue;
    if (start > 0 ? !is_of_kind(first - 1, habit->before) : habit->before != ANY) continue;
    *span = (Span){span->source, first->start, last->end};
    return habit->advice;
  }
  return NULL;
}
