// `resume`, and what the way that an arm uses it says about the arm.
#include "check/checker.h"

static bool is_resume(const Checker *c, NodeId node) {
  return kind_of(c, node) == NODE_NAME && child(c, node, 0) == NO_NODE && symbol_of(c, node) == WORD_RESUME;
}

// An inner handler's arms have a `resume` of their own.
static bool has_kept_resume(const Checker *c, NodeId node, bool is_in_lambda) {
  NodeKind kind = kind_of(c, node);
  if (is_resume(c, node)) return true;
  if (kind == NODE_HANDLER_ARM && child(c, node, 0) != NO_NODE) return false;
  is_in_lambda = is_in_lambda || kind == NODE_LAMBDA || (kind == NODE_HANDLE && keeps_resume(c, node));
  bool is_called = kind == NODE_CALL && !is_in_lambda && is_resume(c, child(c, node, 0));
  for (uint32_t i = is_called; i < child_count(c, node); i++) {
    if (child(c, node, i) != NO_NODE && has_kept_resume(c, child(c, node, i), is_in_lambda)) return true;
  }
  return false;
}

// This decides how names are looked up in the whole handler, so it has to be read off the syntax.
bool keeps_resume(const Checker *c, NodeId handle) {
  for (uint32_t i = 1; i < child_count(c, handle); i++) {
    NodeId arm = child(c, handle, i);
    if (child(c, arm, 0) != NO_NODE && has_kept_resume(c, child(c, arm, 2), false)) return true;
  }
  return false;
}

Local *declare_resumption(Checker *c, Resumption resumption) {
  vector_push(c->arena, &c->analysis->resumptions, resumption);
  TypeId type = type_leaf(c->types, TYPE_RESUMPTION, c->analysis->resumptions.count - 1);
  Local *local = new_local(c, resumption.handler->arms.items[resumption.arm].node, WORD_RESUME, type);
  local->is_used = true;
  bring_into_scope(c, local);
  return local;
}

Resumption resumption_of(const Checker *c, const Local *local) {
  return c->analysis->resumptions.items[type_at(c->types, local->type)->value];
}

Expression *new_resume(Checker *c, NodeId node, Local *local, Expression *value) {
  Resumption resumption = resumption_of(c, local);
  Expression *resume = new_binary(c, EXPRESSION_RESUME, node, resumption.result, use_local(c, node, local), value);
  resume->handler = resumption.handler;
  resume->part = resumption.arm;
  resumption.handler->arms.items[resumption.arm].resumes++;
  add_flow(c, (Flow){.source = resumption.handler->row,
                     .target = c->frame->row,
                     .node = node,
                     .is_performed = true,
                     .is_resumed = true});
  return resume;
}

static void explain_resumed_type(Checker *c, Diagnostic *error, Resumption resumption) {
  const Definition *operation = resumption.handler->arms.items[resumption.arm].operation;
  const char *name = name_of(c->program, operation->name);
  TypeId type = shallow(c, resumption.value);
  if (type == NEVER_TYPE)
    add_help(error, "`%s` never returns, so its arm cannot resume; let the arm give the handler's value", name);
  else if (type_kind(c->types, type) == TYPE_RIGID)
    add_note(error, "each call of `%s` chooses its own `%s`, so the arm has to work for every type", name,
             show_type(c, type));
  else
    add_note(error, "`resume` takes the value that `%s` is to return", name);
}

Expression *infer_resume(Checker *c, NodeId node, Local *local) {
  uint32_t count = child_count(c, node) - 1;
  Resumption resumption = resumption_of(c, local);
  if (count > 1) {
    error_at_node(c, ERROR_HANDLER, node, "`resume` takes one value: the operation's result");
    return error_expression(c, node);
  }
  Expression *value = count > 0 ? infer_expression(c, child(c, node, 1), resumption.value) : new_unit(c, node);
  uint32_t reported = c->module->diagnostics.all.count;
  value = coerce(c, value, resumption.value);
  Diagnostic *error = mismatch_since(c, reported);
  if (error) explain_resumed_type(c, error, resumption);
  return new_resume(c, node, local, value);
}

void report_stray_resume(Checker *c, NodeId name) {
  add_help(error_at_name(c, ERROR_HANDLER, name, "`resume` is outside any arm for an operation"),
           "it continues the computation that performed the arm's operation, so it only has a meaning there");
}

void report_suspended_borrow(Checker *c, Span span, const Local *local) {
  Diagnostic *error =
      error_at(c, ERROR_OUTLIVES, span, "a computation whose `resume` is kept cannot borrow `%s` from outside itself",
               name_of(c->program, local->name));
  add_label(error, name_span(c, local->node), "declared here");
  add_help(error, "it may run after this function has returned; give it a copy in a variable of its own");
}

void reject_suspended_references(Checker *c, const Callable *kept) {
  vector_for (capture, &kept->captures) {
    const Local *local = *capture;
    if (!(local->is_parameter && local->mode >= MODE_REF) &&
        count_references_in(c->types, settled(c, local->type)) == 0)
      continue;
    report_suspended_borrow(c, token_span(c->syntax, &c->syntax->tokens.items[local->last_mention - 1]), local);
  }
}

// Counts the ways through the arm that end in `resume`, and notes whether any ends otherwise.
static uint32_t count_last_resumes(const Expression *expression, HandlerArm *arm) {
  uint32_t count = 0;
  if (expression->kind == EXPRESSION_BLOCK && expression->count > 0)
    return count_last_resumes(expression->operands[last_of_block(expression)], arm);
  if (expression->kind == EXPRESSION_MATCH) {
    vector_for (choice, &expression->match->arms) count += count_last_resumes(choice->body, arm);
  } else if (expression->kind == EXPRESSION_IF) {
    for (uint32_t i = 1; i < expression->count; i += 2) count += count_last_resumes(expression->operands[i], arm);
    count += count_last_resumes(expression->operands[expression->count - 1], arm);
  } else {
    count = is_resume_of(expression, arm);
    arm->may_not_resume |= count == 0 && expression->type != NEVER_TYPE && expression->kind != EXPRESSION_FROM_NEVER;
  }
  return count;
}

// An arm that runs where its handler stands has to be one piece of code, so it cannot vary with its arguments' types.
static ArmKind classify_arm(const Checker *c, const Handler *handler, HandlerArm *arm) {
  const Definition *operation = arm->operation;
  bool varies = takes_generics(c->types, operation, operation->parent->generics.count, operation->generics.count);
  arm->keeps_resume = handler->kept && has_kept_resume(c, child(c, arm->node, 2), false);
  if (arm->resumes == 0) return varies ? ARM_GENERAL : ARM_ABORTS;
  bool is_last = count_last_resumes(arm->body, arm) == arm->resumes;
  arm->may_resume_twice = may_resume_twice(arm);
  return is_last && !(handler->kept && arm->has_return) ? ARM_RESUMES_LAST : ARM_GENERAL;
}

void classify_arms(Checker *c, const Expression *handle) {
  vector_for (arm, &handle->handler->arms) arm->kind = classify_arm(c, handle->handler, arm);
}
