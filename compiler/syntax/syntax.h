// From text to a lossless tree. Every token of the file lies in the tree, whether or not the file is valid.
#pragma once

#include "syntax/markup.h"
#include "syntax/nodes.h"
#include "syntax/tokens.h"

typedef uint32_t NodeId;
enum { NO_NODE };

// The checker cuts a longer run of operators into `let`s of this many, so that no later stage recurses along it.
enum { LONGEST_RUN = 8 };

// A node covers a range of tokens. Those that none of its children cover are its own keywords and punctuation.
typedef struct {
  uint8_t kind;    // a NodeKind
  uint8_t flags;   // a set of NodeFlag
  uint16_t height; // how deep a recursive walk goes beneath it; at most LIMIT_NESTING
  uint32_t token;  // the one that tells it from others of its kind, or else its first
  uint32_t first_token, end_token;
  uint32_t first_child, child_count;
} Node;

typedef union {
  uint64_t integer; // at most 2^63, which only its negation may be
  double real;
} Number;

typedef struct {
  Arena *arena;
  Source *source;
  Symbols *symbols;
  Diagnostics diagnostics;
  uint32_t lexical_count; // how many of them are the lexer's
  Vector(Token) tokens;
  Vector(Number) numbers;
  Vector(Node) nodes;
  Indices children;
  NodeId root;
  uint32_t revision; // tells this text from every other that the compiler has been given
  bool is_abandoned; // past a limit or not text at all, so that there is no use in checking it
} Syntax;

enum { USUAL_BYTES_PER_TOKEN = 3 };

Syntax *lex_source(Arena *arena, Symbols *symbols, Source *source);
void parse_tokens(Syntax *syntax);
// Copies the shoot's text, tokens and nodes to the end of the tree's, outside its root. Gives the copy of `item`.
NodeId graft(Syntax *syntax, const Syntax *shoot, NodeId item);

void print_tokens(Buffer *out, SourceMap *map, const Syntax *syntax);
void print_syntax_tree(Buffer *out, SourceMap *map, const Syntax *syntax);
// The file in the standard layout, into an empty buffer. It must have no syntax errors.
void format_syntax(Buffer *out, const Syntax *syntax, Markup markup, Diagnostics *diagnostics);

static inline const Node *node_at(const Syntax *syntax, NodeId node) { return &syntax->nodes.items[node]; }
static inline NodeKind node_kind(const Syntax *syntax, NodeId node) { return node_at(syntax, node)->kind; }

// NO_NODE has no children, so a list that was not written reads as an empty one.
static inline uint32_t node_child_count(const Syntax *syntax, NodeId node) {
  return node_at(syntax, node)->child_count;
}

static inline NodeId node_child(const Syntax *syntax, NodeId node, uint32_t index) {
  const Node *parent = node_at(syntax, node);
  return index < parent->child_count ? syntax->children.items[parent->first_child + index] : NO_NODE;
}

static inline const Token *node_token(const Syntax *syntax, NodeId node) {
  return &syntax->tokens.items[node_at(syntax, node)->token];
}

static inline Span token_span(const Syntax *syntax, const Token *token) {
  return (Span){syntax->source, token->start, token->end};
}

Span node_span(const Syntax *syntax, NodeId node);

static inline Text span_text(Span span) { return (Text){span.source->text.bytes + span.start, span.end - span.start}; }

void report_integer_too_large(Diagnostics *diagnostics, Span span);
