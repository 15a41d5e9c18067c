// The parameters of the call that a position is in. The call is found among the tokens, since it is seldom finished.
#include "ide/query.h"

typedef struct {
  Query query;
  uint32_t commas; // between the call's `(` and the position
} CallQuery;

static bool opens(TokenKind kind) { return opens_bracket(kind) || kind == TOKEN_STRING_START; }
static bool closes(TokenKind kind) { return closes_bracket(kind) || kind == TOKEN_STRING_END; }

static bool opens_call(const Token *token, uint32_t index) {
  return token->kind == TOKEN_LEFT_PAREN && token[-1].kind == TOKEN_IDENTIFIER &&
         (index < 2 || token[-2].kind != TOKEN_FN);
}

static bool opens_block(const Token *token) {
  return token->kind == TOKEN_LEFT_BRACE && token[-1].kind != TOKEN_HASH && !token[-1].is_capitalised;
}

// The index of the `(`, or zero. The commas between a lambda's bars are not the call's.
static uint32_t find_call(const Syntax *syntax, uint32_t offset, uint32_t *commas) {
  uint32_t depth = 0;
  uint32_t after_bar = 0;
  for (uint32_t index = token_near(syntax, offset); index > 0; index--) {
    const Token *token = &syntax->tokens.items[index];
    if (token->end > offset || token->start == token->end) continue;
    if (depth > 0 || closes(token->kind)) {
      depth += closes(token->kind) - opens(token->kind);
      continue;
    }
    if (opens_call(token, index)) return index;
    if (token->kind == TOKEN_SEMICOLON || opens_block(token)) break;
    if (token->kind == TOKEN_BAR && (token[-1].kind == TOKEN_COMMA || token[-1].kind == TOKEN_LEFT_PAREN))
      *commas = after_bar;
    *commas = opens(token->kind) ? 0 : *commas + (token->kind == TOKEN_COMMA);
    if (token->kind == TOKEN_BAR || opens(token->kind)) after_bar = *commas;
  }
  return 0;
}

static Syntax *anchor_at_call(Query *query, Syntax *syntax) {
  uint32_t opening = find_call(syntax, query->offset, &((CallQuery *)query)->commas);
  return opening > 0 ? mend_around(query, syntax, opening, false) : NULL;
}

static void append_parameter(Buffer *out, const char *text) {
  if (vector_last(out) != '[') buffer_byte(out, ',');
  buffer_quoted(out, text_of(text));
}

static void append_written_parameters(Query *query, const Definition *callee) {
  const Syntax *syntax = callee->module->syntax;
  NodeId list = node_child(syntax, callee->node, callee->kind == DEFINITION_VARIANT ? 0 : FUNCTION_PARAMETERS);
  for (uint32_t i = 0; i < node_child_count(syntax, list); i++)
    append_parameter(&query->out, text_of_node(&query->arena, syntax, node_child(syntax, list, i)));
}

// Of a variable, a field or a constant.
static TypeId type_of_value(Program *program, const Mention *callee) {
  const Meaning *meaning = &callee->meaning;
  uint32_t field = meaning->kind == MEANS_FIELD ? find_field(program, meaning->whole, callee->token->value) : NO_FIELD;
  if (field != NO_FIELD) return field_at(program, meaning->whole, 0, field).type;
  return meaning->local ? meaning->local->type : meaning->definition ? meaning->definition->type : NO_TYPE;
}

static void append_signature(Query *query, const Mention *callee, uint32_t commas) {
  const Types *types = &query->program->types;
  const Definition *definition = callee->meaning.definition;
  TypeId type = type_of_value(query->program, callee);
  bool is_written = definition && (definition->kind == DEFINITION_FUNCTION || definition->kind == DEFINITION_VARIANT);
  if (!is_written && type_kind(types, type) != TYPE_FUNCTION) return;
  buffer_byte(&query->out, '{');
  append_description(query, callee->owner, callee->token->value, &callee->meaning);
  buffer_string(&query->out, "\"parameters\":[");
  if (is_written) append_written_parameters(query, definition);
  for (uint32_t i = 0; !is_written && i < function_arity(types, type); i++)
    append_parameter(&query->out, text_of_type(query, callee->owner, type_argument(types, type, i)));
  bool has_receiver = callee->meaning.whole != NO_TYPE && callee->meaning.kind != MEANS_FIELD;
  buffer_format(&query->out, "],\"active\":%u}", commas + has_receiver);
}

const AffineBytes *affine_signature(AffineCompiler *compiler, const char *root, const char *file, uint32_t line,
                                    uint32_t column) {
  CallQuery call = {
      .query = {
          .compiler = compiler, .root = root, .file = file, .position = {line, column}, .prepare = anchor_at_call}};
  Query *query = &call.query;
  const Mention *callee = examine(query) && query->anchor ? mention_of_token(query, query->anchor - 1) : NULL;
  if (callee) append_signature(query, callee, call.commas);
  return finish_query(query);
}
