// Walks a total body, its lambdas included, to find its loops and everything that it may call.
#include "check/totality.h"

static void inspect(void *context, const Expression *expression);

static void inspect_loop(Totality *t, const Expression *loop) {
  NodeKind kind = node_kind(current_definition(t)->module->syntax, loop->node);
  const char *what = kind == NODE_FOR ? "`for` over an iterator" : kind == NODE_WHILE ? "`while`" : "`loop`";
  add_help(refuse_in_total(t, loop, "loops with %s, which may not end", what),
           "use `for` over a range, an array or a string, and `break` to leave it early");
  // The `next` of a `for` over an iterator is part of the same mistake.
  const Expression *turn = loop->operands[0];
  inspect(t, kind == NODE_FOR && turn->kind == EXPRESSION_MATCH ? turn->match->arms.items[0].body : turn);
}

static void inspect_operator(Totality *t, const Expression *site) {
  TypeId type = site->operands[0]->type;
  TokenKind operation = site->operation;
  if (type <= UNIT_TYPE) return;
  bool has_arguments = site->kind != EXPRESSION_ASSIGN;
  const char *trait = trait_of_operator(operation, site->kind == EXPRESSION_UNARY);
  if (trait)
    inspect_use(t, site, library_method(t->program, trait, type), has_arguments);
  else if (operation == TOKEN_EQUAL_EQUAL || operation == TOKEN_BANG_EQUAL)
    inspect_need(t, site, type, NEED_EQ, has_arguments);
  else if (TOKEN_FACTS[operation].precedence == PRECEDENCE_COMPARISON)
    inspect_need(t, site, type, NEED_ORD, has_arguments);
}

// A constant in a pattern is read, and compared with `==`.
static void inspect_pattern(Totality *t, const Pattern *pattern) {
  if (!pattern) return;
  if (pattern->kind == PATTERN_CONSTANT) {
    inspect(t, pattern->constant);
    inspect_need(t, pattern->constant, pattern->constant->type, NEED_EQ, false);
  }
  for (uint32_t i = 0; i < pattern->count; i++) inspect_pattern(t, pattern->parts[i]);
}

// A panic may drop a value wherever it is, so owning one counts as dropping it.
static void inspect_owned_parameters(Totality *t, const Callable *code) {
  vector_for (parameter, &code->parameters) {
    if ((*parameter)->mode >= MODE_REF) continue;
    const Expression *site = arena_copy(t->arena, &(Expression){.node = (*parameter)->node}, sizeof(Expression));
    inspect_need(t, site, (*parameter)->type, NEED_DROP, false);
  }
}

static bool makes_value(const Expression *expression) {
  ExpressionKind kind = expression->kind;
  return is_call(expression) || kind == EXPRESSION_CONSTRUCT || kind == EXPRESSION_RECORD;
}

static void inspect_mention(Totality *t, const Expression *mention) {
  Definition *named = mention->instance.definition;
  if (mention->kind != EXPRESSION_GLOBAL)
    inspect_use(t, mention, mention->instance, mention->kind == EXPRESSION_CALL);
  else if (!named->module->is_library)
    add_call_edge(t, mention, named, false);
  if (mention->kind == EXPRESSION_FUNCTION) reject_higher_order_value(t, mention);
}

static void inspect(void *context, const Expression *expression) {
  Totality *t = context;
  ExpressionKind kind = expression->kind;
  if (kind == EXPRESSION_LOOP) {
    inspect_loop(t, expression);
    return;
  }
  if (kind == EXPRESSION_CALL || kind == EXPRESSION_FUNCTION || kind == EXPRESSION_GLOBAL)
    inspect_mention(t, expression);
  if (kind == EXPRESSION_UNARY || kind == EXPRESSION_BINARY || kind == EXPRESSION_ASSIGN)
    inspect_operator(t, expression);
  if (kind == EXPRESSION_SHOW) inspect_need(t, expression, expression->operands[0]->type, NEED_SHOW, true);
  if (kind == EXPRESSION_LAMBDA) inspect_owned_parameters(t, expression->lambda);
  if (kind == EXPRESSION_MATCH || kind == EXPRESSION_DESTRUCTURE) {
    vector_for (arm, &expression->match->arms) inspect_pattern(t, arm->pattern);
  }
  if (kind == EXPRESSION_RESUME)
    add_help(refuse_in_total(t, expression, "uses `resume`, which runs code that may not end"),
             "handle the effect in a function that is not `total`");
  if (makes_value(expression)) inspect_need(t, expression, expression->type, NEED_DROP, false);
  if (kind == EXPRESSION_ASSIGN) inspect_need(t, expression, expression->operands[0]->type, NEED_DROP, false);
  for_each_child(expression, inspect, t);
  // These come last, since a block among the operands may declare the function that it gives.
  if (kind == EXPRESSION_LET && expression->count > 0) trust_if_total(t, expression->local, expression->operands[0]);
  if (is_call(expression)) inspect_function_values(t, expression);
}

void inspect_body(Totality *t) {
  const Callable *code = &current_definition(t)->code;
  trust_parameters(t);
  inspect_owned_parameters(t, code);
  inspect(t, code->body);
}
