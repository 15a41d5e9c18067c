// Which of the root file's run-time checks were proved needless, and which remain. docs/types.md gives the format.
#include <stdlib.h>

#include "driver/queries.h"

typedef struct {
  const char *kind;
  Span span;
  bool is_proved;
} Check;

typedef struct {
  Arena *arena;
  const Syntax *syntax;
  Vector(Check) checks;
} Finder;

// NULL if nothing is checked there.
static const char *kind_of_check(const Expression *expression) {
  ExpressionKind kind = expression->kind;
  TokenKind operation = expression->operation;
  if (kind == EXPRESSION_INDEX || kind == EXPRESSION_SLICE) return "bounds";
  if (kind != EXPRESSION_UNARY && kind != EXPRESSION_BINARY && kind != EXPRESSION_ASSIGN) return NULL;
  if (expression->operands[0]->type != INT_TYPE) return NULL;
  if (operation == TOKEN_PLUS || operation == TOKEN_MINUS || operation == TOKEN_STAR) return "overflow";
  if (operation == TOKEN_SLASH || operation == TOKEN_PERCENT) return "division";
  return operation == TOKEN_LESS_LESS || operation == TOKEN_GREATER_GREATER ? "shift" : NULL;
}

static void find_checks(void *context, const Expression *expression) {
  Finder *finder = context;
  const char *kind = kind_of_check(expression);
  if (kind)
    vector_push(finder->arena, &finder->checks,
                (Check){kind, node_span(finder->syntax, expression->node), expression->is_proved});
  for_each_child(expression, find_checks, finder);
}

// Inner ones first where two start together.
static int compare_checks(const void *left, const void *right) {
  const Span *a = &((const Check *)left)->span;
  const Span *b = &((const Check *)right)->span;
  return a->start != b->start ? (a->start < b->start ? -1 : 1) : (a->end > b->end) - (a->end < b->end);
}

static void find_in_definition(Finder *finder, Program *program, Definition *definition) {
  if (!definition->code.body || !has_sound_tree(definition)) return;
  prove_checks(program, definition);
  find_checks(finder, definition->code.body);
}

const AffineBytes *affine_checks(AffineCompiler *compiler) {
  Buffer out = start_answer(compiler);
  Program *program = checked_program(compiler);
  Finder finder = {.arena = out.arena};
  if (program && program->root->is_checked) {
    const Module *root = program->root;
    finder.syntax = root->syntax;
    for (uint32_t id = root->first_definition; id < root->end_definition; id++)
      find_in_definition(&finder, program, program->definitions.items[id]);
    if (root->main && root->main->id >= root->end_definition) find_in_definition(&finder, program, root->main);
  }
  if (finder.checks.count > 0) qsort(finder.checks.items, finder.checks.count, sizeof(Check), compare_checks);
  buffer_string(&out, "{\"checks\":[");
  vector_for (check, &finder.checks) {
    buffer_format(&out, "%s\n{\"kind\":\"%s\",\"proved\":%s,", check > finder.checks.items ? "," : "", check->kind,
                  check->is_proved ? "true" : "false");
    append_span_as_json(&out, check->span);
    buffer_byte(&out, '}');
  }
  buffer_string(&out, "]}\n");
  return finish_answer(compiler, &out);
}
