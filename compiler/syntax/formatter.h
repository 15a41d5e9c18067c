// What the formatter's files share. A node's parts are its children and its own tokens, in the order of the text.
// Every two neighbouring tokens lie in neighbouring parts of exactly one node, which decides what goes between them.
//
// Some line breaks are kept because the author made them, and the formatter's own look the same on a second run. So
// that this run changes nothing, no choice may depend on a line break except to break the group that it is in.
#pragma once

#include "syntax/document.h"
#include "syntax/syntax.h"

typedef struct {
  NodeId inner; // the child that starts with the same token
  NodeId tail;  // the bracketed node at its end that can spread over lines while all before it stays on one
} Shape;

typedef struct {
  PieceId group;
  NodeId tail;
} AwaitedTail;

typedef struct {
  const Syntax *syntax;
  const Token *tokens;
  Document document;
  NodeId *starting; // by token: the outermost node that starts with it
  Shape *shapes;    // by node
  Vector(AwaitedTail) awaited;
  uint32_t previous, next; // the last token that was written and the one to come, between which a comma may be dropped
  uint32_t string_depth;   // no line is broken for its width inside an interpolation
  const char *lone_return; // in the first gap that has a carriage return without a line feed
} Formatter;

typedef enum {
  TRAIT_BREAKS = 1,      // its brackets can hold one element to a line
  TRAIT_SEQUENCE = 2,    // its elements need no commas, and stay on several lines if they were written so
  TRAIT_GROUP = 4,       // it is a group from its start
  TRAIT_OWNS_BLOCKS = 8, // its blocks break with it, and so with one another
  TRAIT_HEAD = 16,       // an expression stands before its block
  TRAIT_DEFINES = 32,    // what follows its `=` or `=>` may move to the next line
  TRAIT_LINK = 64,       // it continues a chain of calls
  TRAIT_TIGHT = 128,     // it has no spaces, but after a comma
} Trait;

// What continues a head is indented further than the block that follows it.
enum { HEAD_LEVEL = 2 };

// A node that is being written.
typedef struct Frame {
  const struct Frame *parent;
  NodeId id;
  NodeKind kind;
  uint8_t traits; // a set of Trait
  uint32_t first_token, end_token;
  NodeId left, right; // the parts on either side of the gap, or NO_NODE for tokens of its own
  uint32_t opening;   // its bracket, once `is_open`
  uint32_t level;     // for the lines of a run of operators or a chain of calls
  bool is_open, fills, is_in_chain;
} Frame;

typedef struct {
  Gap gap;
  bool keeps_blank_lines;
} Spacing;

static inline TokenKind kind_at(const Formatter *f, uint32_t token) { return f->tokens[token].kind; }
static inline bool is_closing(TokenKind kind) { return closes_bracket(kind) || kind == TOKEN_END; }

// format_shape.c
void find_shapes(Formatter *f);
uint8_t traits_of(NodeKind kind);
bool is_chain(const Formatter *f, NodeId node);
bool ends_in_code(const Formatter *f, NodeId node);
bool holds_short_literals(const Formatter *f, NodeId array);

// format_gap.c. Sets the level for a line, and may open a group that is to end with the next child.
Spacing choose_spacing(Formatter *f, const Frame *frame);

// format_style.c. The next token must be one of the frame's own.
Style style_of_token(const Formatter *f, const Frame *frame);

// format_comments.c
bool has_comment_before(const Formatter *f, uint32_t token);
// Writes the gap before the next token, with the comments in it.
void write_gap(Formatter *f, Spacing spacing);
