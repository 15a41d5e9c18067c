// The Unicode properties that identifiers are made of.
#include "syntax/lexer.h"

#include "syntax/unicode_tables.inc"

// A table lists the code points at which membership changes, so a member has an odd number at or below it.
static bool is_member(const uint32_t *boundaries, size_t count, uint32_t code) {
  size_t low = 0;
  while (low < count) {
    size_t middle = (low + count) / 2;
    if (boundaries[middle] <= code) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low % 2 == 1;
}

bool unicode_starts_identifier(uint32_t code) { return is_member(IDENTIFIER_START, COUNT_OF(IDENTIFIER_START), code); }
bool unicode_continues_identifier(uint32_t code) { return is_member(IDENTIFIER_PART, COUNT_OF(IDENTIFIER_PART), code); }
bool unicode_is_capital(uint32_t code) { return is_member(CAPITAL, COUNT_OF(CAPITAL), code); }
