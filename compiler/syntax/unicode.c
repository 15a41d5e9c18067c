// The Unicode properties that identifiers are made of.
#include "syntax/lexer.h"

#include "syntax/unicode_tables.inc"

// A table lists the code points at which membership changes, so a member has an odd number at or below it. They come
// in runs, where each but the first is given as its distance from the one before, which compresses to half the size.
static bool is_member(const uint32_t *boundaries, size_t count, uint32_t code) {
  size_t index = 0;
  while (index + RUN_LENGTH < count && boundaries[index + RUN_LENGTH] <= code) index += RUN_LENGTH;
  for (uint32_t passed = 0; index < count && passed + boundaries[index] <= code; index++) passed += boundaries[index];
  return index % 2 == 1;
}

bool unicode_starts_identifier(uint32_t code) { return is_member(IDENTIFIER_START, COUNT_OF(IDENTIFIER_START), code); }
bool unicode_continues_identifier(uint32_t code) { return is_member(IDENTIFIER_PART, COUNT_OF(IDENTIFIER_PART), code); }
bool unicode_is_capital(uint32_t code) { return is_member(CAPITAL, COUNT_OF(CAPITAL), code); }
