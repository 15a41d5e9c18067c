// The parts of the language that are parsed but not compiled. Each is refused by name, never ignored.
#include "check/checker.h"

void reject_construct(Checker *c, Span span, const char *construct) {
  error_at(c, ERROR_UNSUPPORTED, span, "%s are not supported yet", construct);
}

void doubt_names(Checker *c, NodeId node) {
  const Node *whole = node_at(c->syntax, node);
  for (uint32_t i = whole->first_token; i < whole->end_token; i++) {
    const Token *token = &c->syntax->tokens.items[i];
    if (token->kind == TOKEN_IDENTIFIER) *map_slot(c->arena, &c->module->doubtful_names, token->value) = true;
  }
}
