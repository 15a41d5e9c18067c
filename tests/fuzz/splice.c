// Changed bytes seldom parse, so the later stages would see little that is new. Most changes are therefore made on the
// tree: a node from the same input, or from another, takes the place of a node or joins it.
#include "fuzzer.h"
#include "syntax/syntax.h"

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_length, const uint8_t *second, size_t second_length,
                                 uint8_t *out, size_t room, unsigned int seed);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);

enum { ATTEMPTS = 40 };

static const Syntax *parsed(Arena *arena, Symbols *symbols, const uint8_t *bytes, size_t length) {
  Syntax *syntax = lex_source(arena, symbols, source_new(arena, ROOT, (Text){(const char *)bytes, (uint32_t)length}));
  parse_tokens(syntax);
  return syntax;
}

static NodeId any_node(Random *random, const Syntax *syntax) {
  return 1 + random_below(random, syntax->nodes.count - 1);
}

// Kinds that are listed near each other are of one family, such as the types or the patterns.
static NodeId node_like(Random *random, const Syntax *syntax, NodeKind kind) {
  int tolerance = (int)random_below(random, 2) * 8;
  NodeId node = any_node(random, syntax);
  for (int attempt = 0; attempt < ATTEMPTS && abs((int)node_kind(syntax, node) - (int)kind) > tolerance; attempt++)
    node = any_node(random, syntax);
  return node;
}

static void splice(Buffer *out, Random *random, const Syntax *stock, const Syntax *donor) {
  NodeId place = any_node(random, stock);
  Span old = node_span(stock, place);
  Text text = stock->source->text;
  Text part = span_text(node_span(donor, node_like(random, donor, node_kind(stock, place))));
  static const char *const JOINTS[] = {NULL, NULL, NULL, NULL, ", ", "\n"};
  const char *joint = JOINTS[random_below(random, COUNT_OF(JOINTS))];
  buffer_bytes(out, text.bytes, joint ? old.end : old.start);
  if (joint) buffer_string(out, joint);
  buffer_bytes(out, part.bytes, part.length);
  buffer_bytes(out, text.bytes + old.end, text.length - old.end);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_length, const uint8_t *second, size_t second_length,
                                 uint8_t *out, size_t room, unsigned int seed) {
  Arena arena = {0};
  Symbols symbols = {.arena = &arena};
  intern_known_names(&symbols);
  Random random = {seed};
  const Syntax *stock = parsed(&arena, &symbols, first, first_length);
  Buffer spliced = {.arena = &arena};
  splice(&spliced, &random, stock, second == first ? stock : parsed(&arena, &symbols, second, second_length));
  size_t length = spliced.count <= room ? spliced.count : 0;
  if (length > 0) memcpy(out, spliced.items, length);
  arena_free(&arena);
  return length;
}

// A part of the same input has names that mean something there.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned int seed) {
  size_t spliced = seed % 3 > 0 ? LLVMFuzzerCustomCrossOver(bytes, length, bytes, length, bytes, room, seed) : 0;
  return spliced > 0 ? spliced : LLVMFuzzerMutate(bytes, length, room);
}
