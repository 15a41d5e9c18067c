// How a token is highlighted, going by its kind and its place in the tree. Names are not looked up.
#include "syntax/formatter.h"

static bool declares_type(NodeKind kind) {
  return kind == NODE_ALIAS || kind == NODE_STRUCT || kind == NODE_ENUM || kind == NODE_TRAIT || kind == NODE_EFFECT ||
         kind == NODE_GENERIC;
}

static bool is_contextual_keyword(const Formatter *f, const Frame *frame) {
  Symbol word = f->tokens[f->next].value;
  NodeKind kind = frame->kind;
  if (word == WORD_SELF || word == WORD_RESUME) return kind == NODE_NAME || kind == NODE_PATTERN_BINDING;
  // These have no name of their own, and any other node's name is its token.
  return kind == NODE_HANDLE || kind == NODE_TRY || kind == NODE_MODULE || kind == NODE_LIST ||
         kind == NODE_VISIBILITY || kind == NODE_TRANSMUTE ||
         (kind != NODE_HOLE && f->next != node_at(f->syntax, frame->id)->token);
}

static Style style_of_name(const Formatter *f, const Frame *frame) {
  NodeKind kind = frame->kind;
  // What the name comes first in.
  NodeKind whole = frame->first_token == frame->parent->first_token ? frame->parent->kind : NODE_ABSENT;
  if (is_contextual_keyword(f, frame)) return STYLE_KEYWORD;
  if (kind == NODE_TYPE_NAME || kind == NODE_TYPE_INFERRED || declares_type(kind)) return STYLE_TYPE;
  if (kind == NODE_FUNCTION) return STYLE_FUNCTION;
  if (f->tokens[f->next].is_capitalised) {
    bool names_type = whole == NODE_NAME || whole == NODE_RECORD || whole == NODE_PATTERN_RECORD;
    return names_type ? STYLE_TYPE : STYLE_CONSTRUCTOR;
  }
  bool is_called = whole == NODE_CALL || (whole == NODE_HANDLER_ARM && kind == NODE_NAME);
  return kind == NODE_VARIANT ? STYLE_CONSTRUCTOR : is_called ? STYLE_FUNCTION : STYLE_PLAIN;
}

Style style_of_token(const Formatter *f, const Frame *frame) {
  TokenKind kind = kind_at(f, f->next);
  if (frame->kind == NODE_ATTRIBUTE) return STYLE_KEYWORD;
  if (kind == TOKEN_IDENTIFIER) return style_of_name(f, frame);
  if (kind == TOKEN_INTEGER || kind == TOKEN_FLOAT) return frame->kind == NODE_MEMBER ? STYLE_PLAIN : STYLE_NUMBER;
  if (frame->kind == NODE_LITERAL && (int)kind < FIRST_KEYWORD) return STYLE_STRING;
  if ((int)kind < FIRST_MARK) return STYLE_KEYWORD;
  // The marks of these nodes enclose or separate, as in `<T>` and `|x|`.
  if (frame->kind == NODE_LIST || frame->kind == NODE_TYPE_NAME) return STYLE_PLAIN;
  bool is_punctuation = kind <= TOKEN_COLON || kind == TOKEN_DOT || kind == TOKEN_HASH;
  return is_punctuation ? STYLE_PLAIN : STYLE_OPERATOR;
}
