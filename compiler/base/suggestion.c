// Picks the name that a misspelling was most likely meant to be.
#include "base/text.h"

enum { LONGEST_COMPARED_NAME = 48 };

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

static bool same_letter(char a, char b) {
  char lower = (char)(a | 0x20);
  return a == b || (lower >= 'a' && lower <= 'z' && lower == (b | 0x20));
}

// Edits needed to turn one name into the other. Case is free, and swapping two neighbours is one edit.
static uint32_t edit_distance(Text a, Text b) {
  uint8_t cost[LONGEST_COMPARED_NAME + 1][LONGEST_COMPARED_NAME + 1];
  for (uint32_t i = 0; i <= a.length; i++) {
    for (uint32_t j = 0; j <= b.length; j++) {
      uint32_t best = i + j;
      if (i > 0 && j > 0) {
        best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
        best = smaller(best, cost[i - 1][j - 1] + !same_letter(a.bytes[i - 1], b.bytes[j - 1]));
      }
      bool swapped = i > 1 && j > 1 && a.bytes[i - 1] == b.bytes[j - 2] && a.bytes[i - 2] == b.bytes[j - 1];
      cost[i][j] = (uint8_t)(swapped ? smaller(best, cost[i - 2][j - 2] + 1) : best);
    }
  }
  return cost[a.length][b.length];
}

Suggestion suggestion_for(const char *wanted) {
  Text text = text_of(wanted);
  return (Suggestion){.wanted = text, .distance = text.length / 3 + 1};
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
  Text wanted = suggestion->wanted;
  Text text = text_of(candidate);
  if (wanted.length > LONGEST_COMPARED_NAME || text.length > LONGEST_COMPARED_NAME || text_equal(wanted, text)) return;
  uint32_t gap = wanted.length + text.length - 2 * smaller(wanted.length, text.length);
  if (gap >= suggestion->distance) return;
  uint32_t distance = edit_distance(wanted, text);
  if (distance >= suggestion->distance) return;
  suggestion->best = candidate;
  suggestion->distance = distance;
}
