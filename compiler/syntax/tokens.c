// The tables that are made from the lists in tokens.h.
#include "syntax/tokens.h"

#define WORD_FACTS(name, spelling) {#name, spelling, PRECEDENCE_NONE},
#define MARK_FACTS(name, spelling, precedence) {#name, spelling, PRECEDENCE_##precedence},
const TokenFacts TOKEN_FACTS[TOKEN_KIND_COUNT] = {TOKEN_CLASSES(WORD_FACTS) KEYWORDS(WORD_FACTS)
                                                      PUNCTUATION(MARK_FACTS)};

void intern_known_names(Symbols *symbols) {
#define SPELLING(name, spelling) spelling,
  static const char *const WORDS[] = {KEYWORDS(SPELLING) CONTEXTUAL_KEYWORDS(SPELLING) KNOWN_NAMES(SPELLING)};
  for (size_t i = 0; i < COUNT_OF(WORDS); i++) symbol_intern(symbols, text_of(WORDS[i]));
}
