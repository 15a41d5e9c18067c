// The one traversal of the typed tree.
#include "check/tree.h"

static void visit_arms(const Match *match, Visitor *visit, void *context) {
  vector_for (arm, &match->arms) {
    if (arm->guard) visit(context, arm->guard);
    if (arm->body) visit(context, arm->body);
  }
}

static void visit_parts(const Handler *handler, Visitor *visit, void *context) {
  if (handler->returned) visit(context, handler->returned);
  vector_for (arm, &handler->arms) visit(context, arm->body);
  vector_for (exit, &handler->exits) visit(context, exit->body);
}

void for_each_child(const Expression *expression, Visitor *visit, void *context) {
  ExpressionKind kind = expression->kind;
  for (uint32_t i = 0; i < expression->count; i++) visit(context, expression->operands[i]);
  if (kind == EXPRESSION_MATCH || kind == EXPRESSION_DESTRUCTURE) visit_arms(expression->match, visit, context);
  if (kind == EXPRESSION_HANDLE || kind == EXPRESSION_FINALLY) visit_parts(expression->handler, visit, context);
  if (kind == EXPRESSION_LAMBDA) visit(context, expression->lambda->body);
}
