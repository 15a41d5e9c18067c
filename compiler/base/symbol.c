// Gives each distinct text one number, and one lasting copy.
#include "base/symbol.h"

static Symbol add_symbol(Symbols *symbols, Text text) {
  char *copy = arena_allocate(symbols->arena, text.length + 1);
  if (text.length > 0) memcpy(copy, text.bytes, text.length);
  copy[text.length] = 0;
  vector_push(symbols->arena, &symbols->texts, (Text){copy, text.length});
  return symbols->texts.count;
}

Symbol symbol_intern(Symbols *symbols, Text text) {
  for (uint64_t hash = hash_bytes(text.bytes, text.length);; hash++) {
    uint32_t *slot = map_slot(symbols->arena, &symbols->by_hash, hash);
    if (*slot == 0) return *slot = add_symbol(symbols, text);
    if (text_equal(symbol_text(symbols, *slot), text)) return *slot;
  }
}
