// Local variables: their scopes, and their capture by lambdas.
#include "check/checker.h"

Local *new_local(Checker *c, NodeId node, Symbol name, TypeId type) {
  Local *local = arena_allocate(c->arena, sizeof(Local));
  *local = (Local){.name = name,
                   .type = shallow(c, type),
                   .node = node,
                   .index = c->body->locals.count,
                   .lambda_depth = c->frame->depth};
  keep_settled(c, &local->type);
  vector_push(c->arena, &c->body->locals, local);
  return local;
}

// The type is not one of the body's, which have no refinements.
void keep_refined(Checker *c, TypeId *place) {
  if (type_has(c->types, *place, HAS_VARIABLE)) vector_push(c->arena, &c->analysis->unsettled, place);
  c->body->is_refined = true;
}

void give_refined_type(Checker *c, Local *local, TypeId type) {
  local->refined = type;
  keep_refined(c, &local->refined);
}

// A table by symbol holds the innermost variable of each name, and the scope remembers what each one hid.
void bring_into_scope(Checker *c, Local *local) {
  while (c->analysis->local_named.count <= local->name) vector_push(c->arena, &c->analysis->local_named, NULL);
  Local **slot = &c->analysis->local_named.items[local->name];
  vector_push(c->arena, &c->analysis->scope, (ScopeEntry){local, *slot});
  *slot = local;
}

void close_scope(Checker *c, uint32_t scope) {
  while (c->analysis->scope.count > scope) {
    ScopeEntry entry = vector_pop(&c->analysis->scope);
    c->analysis->local_named.items[entry.local->name] = entry.shadowed;
  }
}

// Every lambda between the variable and its use has to carry it.
static void capture(Checker *c, Local *local) {
  for (Frame *frame = c->frame; frame->depth > local->lambda_depth; frame = frame->outer) {
    uint32_t *is_captured = map_slot(c->arena, &frame->captured, local->index);
    if (*is_captured) return;
    *is_captured = true;
    vector_push(c->arena, &frame->code->captures, local);
  }
}

Expression *use_local(Checker *c, NodeId node, Local *local) {
  if (local->quantity == QUANTITY_ERASED) reject_erased_use(c, node, local);
  if (local->lambda_depth < c->frame->depth && shallow_mode(c, local->type) == MODE_MUT)
    local = copy_for_lambda(c, node, local);
  local->last_mention = node_at(c->syntax, node)->end_token;
  Expression *expression = new_expression(c, EXPRESSION_LOCAL, node, local->type, 0);
  expression->local = local;
  local->is_used = true;
  c->flaw_count += local->type == ERROR_TYPE;
  capture(c, local);
  return expression;
}

Expression *new_let(Checker *c, NodeId node, Local *local, Expression *value) {
  Expression *let = new_unary(c, EXPRESSION_LET, node, UNIT_TYPE, value);
  let->local = local;
  return let;
}

Local *push_temporary(Checker *c, Expression *value) {
  Local *local = new_local(c, value->node, 0, value->type);
  push_operand(c, new_let(c, value->node, local, value));
  return local;
}

void warn_of_unused_locals(Checker *c) {
  vector_for (entry, &c->body->locals) {
    const Local *local = *entry;
    if (local->is_used || !local->name || local->name == WORD_SELF || name_of(c->program, local->name)[0] == '_')
      continue;
    const char *name = name_of(c->program, local->name);
    Diagnostic *warning = error_at_name(c, WARNING_UNUSED_VARIABLE, local->node, "`%s` is never used", name);
    add_help(warning, "if that is intended, call it `_%s`", name);
  }
}
