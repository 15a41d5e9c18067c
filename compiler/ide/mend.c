// Code that is being typed seldom parses, and the checker sees nothing of a statement that does not. So the tokens that
// it lacks are guessed, and it is parsed again.
#include "ide/query.h"

// Closing a function brings out the broken statements inside it, and closing those the ones inside them.
enum { MOST_ROUNDS = 3 };

typedef struct {
  Syntax *syntax; // with tokens, and no tree yet
  Indices open;   // the kinds of token that would close what is open, innermost last
  uint32_t anchor;
} Draft;

static Draft start_draft(Arena *arena, const Syntax *from) {
  Syntax *syntax = arena_new(arena, Syntax);
  *syntax = (Syntax){.arena = arena,
                     .source = from->source,
                     .symbols = from->symbols,
                     .diagnostics = {.arena = arena},
                     .numbers = from->numbers};
  vector_reserve(arena, &syntax->tokens, from->tokens.count + 32);
  return (Draft){.syntax = syntax};
}

// TOKEN_END unless it opens something.
static TokenKind closer_of(TokenKind kind) {
  if (kind == TOKEN_STRING_START) return TOKEN_STRING_END;
  return opens_bracket(kind) ? kind + 1 : TOKEN_END;
}

static void add(Draft *draft, Token token) {
  Arena *arena = draft->syntax->arena;
  if (draft->open.count > 0 && vector_last(&draft->open) == token.kind) draft->open.count--;
  if (closer_of(token.kind) != TOKEN_END) vector_push(arena, &draft->open, closer_of(token.kind));
  vector_push(arena, &draft->syntax->tokens, token);
}

static void invent(Draft *draft, TokenKind kind) {
  uint32_t offset = vector_last(&draft->syntax->tokens).end;
  add(draft, (Token){.kind = (uint8_t)kind, .start = offset, .end = offset, .value = WORD_UNDERSCORE});
}

// Closes the brackets that were opened after the first `kept`, as far as the innermost that `stop` would close.
static void close_until(Draft *draft, uint32_t kept, TokenKind stop) {
  while (draft->open.count > kept && vector_last(&draft->open) != stop) invent(draft, vector_last(&draft->open));
}

static void find_errors(Arena *arena, const Syntax *syntax, NodeId node, Indices *errors) {
  if (node_kind(syntax, node) == NODE_ERROR) vector_push(arena, errors, node);
  for (uint32_t i = 0; i < node_child_count(syntax, node); i++)
    find_errors(arena, syntax, node_child(syntax, node, i), errors);
}

// By token: one more than the first token of the error node that it lies in, or zero. NULL if there are no errors.
static uint32_t *map_errors(Arena *arena, const Syntax *syntax) {
  Indices errors = {0};
  if (!syntax->is_abandoned) find_errors(arena, syntax, syntax->root, &errors);
  if (errors.count == 0) return NULL;
  uint32_t *starts = arena_array(arena, uint32_t, syntax->tokens.count);
  vector_for (error, &errors) {
    const Node *node = node_at(syntax, *error);
    for (uint32_t i = node->first_token; i < node->end_token; i++) starts[i] = node->first_token + 1;
  }
  return starts;
}

// NULL if there is nothing to close.
static Syntax *close_errors(Arena *arena, const Syntax *syntax, uint32_t *anchor) {
  const uint32_t *errors = map_errors(arena, syntax);
  if (!errors) return NULL;
  Draft draft = start_draft(arena, syntax);
  for (uint32_t i = 0; i < syntax->tokens.count; i++) {
    Token token = syntax->tokens.items[i];
    bool ends_array = draft.open.count > 0 && vector_last(&draft.open) == TOKEN_RIGHT_BRACKET;
    if (i > 0 && errors[i] != errors[i - 1]) close_until(&draft, 0, TOKEN_END);
    if (token.kind == TOKEN_RIGHT_BRACE || (token.kind == TOKEN_SEMICOLON && !ends_array))
      close_until(&draft, 0, TOKEN_RIGHT_BRACE);
    if (i == *anchor) draft.anchor = draft.syntax->tokens.count;
    add(&draft, token);
    if (!errors[i]) draft.open.count = 0;
  }
  if (draft.syntax->tokens.count == syntax->tokens.count) return NULL;
  *anchor = draft.anchor;
  parse_tokens(draft.syntax);
  return draft.syntax;
}

static Syntax *close_all_errors(Arena *arena, Syntax *syntax, uint32_t *anchor) {
  for (int round = 0; round < MOST_ROUNDS; round++) {
    Syntax *closed = close_errors(arena, syntax, anchor);
    if (!closed) break;
    syntax = closed;
  }
  return syntax;
}

Syntax *mend_brackets(Arena *arena, Syntax *syntax) { return close_all_errors(arena, syntax, &(uint32_t){0}); }

// What a construct may still lack: the body of an `if`, of a `match` or of an arm, or the value of a `let`.
static const uint8_t ENDINGS[][6] = {
    {TOKEN_END},
    {TOKEN_LEFT_BRACE, TOKEN_RIGHT_BRACE},
    {TOKEN_FAT_ARROW, TOKEN_QUESTION, TOKEN_COMMA},
    {TOKEN_LEFT_BRACE, TOKEN_IDENTIFIER, TOKEN_FAT_ARROW, TOKEN_QUESTION, TOKEN_RIGHT_BRACE},
    {TOKEN_EQUAL, TOKEN_QUESTION},
    {TOKEN_LEFT_PAREN, TOKEN_RIGHT_PAREN, TOKEN_FAT_ARROW, TOKEN_QUESTION, TOKEN_COMMA},
    {TOKEN_COMMA},
};

// Each ending is tried three ways: with the rest of the line kept, with it left out, and with the rest of the item too.
typedef enum { KEEP_LINE, CUT_LINE, CUT_ITEM, CUT_COUNT } Cut;

static bool is_cut(const Syntax *syntax, const Token *token, Cut cut) {
  if (cut == KEEP_LINE || token->kind == TOKEN_END) return false;
  if (cut == CUT_LINE)
    return !token->starts_line && token->kind != TOKEN_LEFT_BRACE && token->kind != TOKEN_RIGHT_BRACE;
  return !token->starts_line || token->kind == TOKEN_RIGHT_BRACE ||
         (token->start > 0 && syntax->source->text.bytes[token->start - 1] != '\n');
}

// The anchor is `name`, which goes after the tokens before `*anchor`, and before those from `next` on.
static Syntax *attempt(Arena *arena, const Syntax *syntax, Token name, uint32_t *anchor, uint32_t next, uint32_t way) {
  Cut cut = way / COUNT_OF(ENDINGS);
  Draft draft = start_draft(arena, syntax);
  for (uint32_t i = 0; i < *anchor; i++) add(&draft, syntax->tokens.items[i]);
  add(&draft, name);
  if (cut != KEEP_LINE) close_until(&draft, 0, TOKEN_RIGHT_BRACE);
  for (const uint8_t *kind = ENDINGS[way % COUNT_OF(ENDINGS)]; *kind != TOKEN_END; kind++) invent(&draft, *kind);
  while (is_cut(syntax, &syntax->tokens.items[next], cut)) next++;
  while (next < syntax->tokens.count) add(&draft, syntax->tokens.items[next++]);
  parse_tokens(draft.syntax);
  return close_all_errors(arena, draft.syntax, anchor);
}

static bool succeeds(const Syntax *syntax, Token name, uint32_t anchor, uint32_t next, uint32_t way) {
  Arena scratch = {0};
  const uint32_t *errors = map_errors(&scratch, attempt(&scratch, syntax, name, &anchor, next, way));
  bool is_parsed = !errors || !errors[anchor];
  arena_free(&scratch);
  return is_parsed;
}

Syntax *mend_around(Query *query, Syntax *syntax, uint32_t token, bool is_new) {
  enum { WAYS = CUT_COUNT * COUNT_OF(ENDINGS) };
  Token name = syntax->tokens.items[token];
  if (is_new) name = (Token){.start = query->offset, .end = query->offset};
  if (name.kind != TOKEN_LEFT_PAREN) {
    // No program can have this name, so it means nothing, and it is no keyword either.
    name.kind = TOKEN_IDENTIFIER;
    name.value = symbol_intern(syntax->symbols, text_of("?"));
  }
  uint32_t next = token + !is_new;
  uint32_t way = 0;
  while (way < WAYS && !succeeds(syntax, name, token, next, way)) way++;
  Syntax *mended = attempt(start_answer(query->compiler).arena, syntax, name, &token, next, way % WAYS);
  query->anchor = &mended->tokens.items[token];
  return mended;
}
