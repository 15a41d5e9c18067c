// Interned text: two names are the same exactly when their symbols are.
#pragma once

#include "base/map.h"
#include "base/text.h"

// Symbols count up from 1 in the order they were first seen; 0 is no symbol.
typedef uint32_t Symbol;

// Start one as `Symbols symbols = {.arena = arena}`.
typedef struct {
  Arena *arena;
  Map by_hash;
  Vector(Text) texts;
} Symbols;

Symbol symbol_intern(Symbols *symbols, Text text);

static inline Text symbol_text(const Symbols *symbols, Symbol symbol) { return symbols->texts.items[symbol - 1]; }
static inline const char *symbol_string(const Symbols *symbols, Symbol symbol) {
  return symbol_text(symbols, symbol).bytes;
}
