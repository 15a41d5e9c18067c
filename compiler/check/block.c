// Blocks and their statements.
#include "check/checker.h"

static bool is_plain_binding(const Checker *c, NodeId pattern) {
  return kind_of(c, pattern) == NODE_PATTERN_BINDING && child_count(c, pattern) == 0;
}

static Local *declare_binding(Checker *c, NodeId binding, TypeId type) {
  Local *local = new_local(c, binding, symbol_of(c, binding), type);
  local->is_mutable = has_flag(c, binding, FLAG_MUT);
  bring_into_scope(c, local);
  return local;
}

static Expression *destructure(Checker *c, NodeId pattern, Expression *value, bool is_mutable, Expression *otherwise) {
  Match *match = arena_new(c->arena, Match);
  bool is_exclusive = lends_parts_as_mut(c, value);
  if (is_exclusive) value = hold_subject(c, value);
  vector_push(c->arena, &match->arms, check_pattern(c, pattern, value, is_mutable));
  if (otherwise) {
    vector_push(c->arena, &match->arms,
                (Arm){.pattern = new_pattern(c, PATTERN_ANY, otherwise->node, value->type, 0), .body = otherwise});
  }
  Expression *statement = new_match(c, EXPRESSION_DESTRUCTURE, pattern, UNIT_TYPE, value, match);
  if (!is_exclusive) return statement;
  push_operand(c, statement);
  lend_parts_as_mut(c, match->arms.items[0].pattern, value);
  return new_unit(c, pattern);
}

Local *bind_pattern(Checker *c, NodeId pattern, TypeId type, Mode mode) {
  bool is_plain = is_plain_binding(c, pattern);
  Local *whole = is_plain ? declare_binding(c, pattern, type) : new_local(c, pattern, 0, type);
  whole->mode = whole->is_mutable && mode == MODE_REF ? MODE_VALUE : mode;
  whole->is_mutable |= mode == MODE_MUT;
  if (!is_plain && kind_of(c, pattern) != NODE_PATTERN_WILDCARD)
    push_operand(c, destructure(c, pattern, use_local(c, pattern, whole), false, NULL));
  return whole;
}

static Expression *check_let_else(Checker *c, NodeId block) {
  if (block == NO_NODE) return NULL;
  bool diverges = c->diverges;
  c->diverges = false;
  Expression *otherwise = infer_expression(c, block, NO_TYPE);
  if (!c->diverges && shallow(c, otherwise->type) != ERROR_TYPE) {
    Diagnostic *error = error_at_node(c, ERROR_MISMATCH, block, "the `else` of a `let` must not reach its end");
    add_help(error, "leave it with `return`, `break`, `continue` or `panic`");
  }
  c->diverges = diverges;
  return otherwise;
}

// In `let r = &make();`, the value lasts as long as the reference does.
static void keep_borrowed_value(Checker *c, Expression *borrow) {
  Expression **root = &borrow->operands[0];
  while (is_step(*root) && (*root)->kind != EXPRESSION_FOLLOW) root = &(*root)->operands[0];
  if (!is_place(*root) && (*root)->kind != EXPRESSION_FOLLOW && !is_literal_or_global(*root))
    *root = use_local(c, (*root)->node, push_temporary(c, *root));
}

// The name of a `ref` parameter stands for the reference, and `*` before it for the value.
static bool names_shared_local(const Expression *value) {
  return value->kind == EXPRESSION_LOCAL && value->local->mode == MODE_REF && value->operation != TOKEN_STAR;
}

static Expression *bind_value(Checker *c, NodeId node, TypeId written, Expression *value) {
  Expression *otherwise = check_let_else(c, child(c, node, LET_ELSE));
  NodeId pattern = child(c, node, LET_PATTERN);
  bool is_mutable = has_flag(c, node, FLAG_MUT);
  if (otherwise || !is_plain_binding(c, pattern)) return destructure(c, pattern, value, is_mutable, otherwise);
  TypeId type = written != NO_TYPE ? written : is_mutable ? with_room_for_effects(c, node, value->type) : value->type;
  Local *local = declare_binding(c, pattern, type);
  local->is_mutable |= is_mutable;
  if (written == NO_TYPE && !local->is_mutable && value->kind != EXPRESSION_FROM_NEVER &&
      always_yields(value, names_shared_local))
    local->mode = MODE_REF;
  if (value->kind == EXPRESSION_LOCAL && value->local->quantity == QUANTITY_LINEAR) {
    local->quantity = QUANTITY_LINEAR;
    local->mode = MODE_VALUE;
  }
  return new_let(c, node, local, value);
}

static void ascribe(Checker *c, Expression *let, const Expression *value, TypeId type) {
  if (let->kind == EXPRESSION_LET)
    give_refined_type(c, let->local, type);
  else
    add_claim(c, (Claim){.kind = CLAIM_TYPE, .node = value->node, .expected = type, .place = value});
}

static Expression *check_let(Checker *c, NodeId node) {
  Quantity quantity = read_quantity(c, child(c, node, LET_ATTRIBUTES), child(c, node, LET_QUANTITY));
  TypeId written = resolve_annotation(c, child(c, node, LET_PATTERN), child(c, node, LET_TYPE));
  TypeId type = without_refinements(c->types, written);
  NodeId initial = child(c, node, LET_VALUE);
  Expression *value = type != NO_TYPE ? check_expression(c, initial, type) : infer_operand(c, initial, NO_TYPE);
  if (value->kind == EXPRESSION_BORROW) keep_borrowed_value(c, value);
  uint32_t scope = open_scope(c);
  Expression *let = bind_value(c, node, type, value);
  apply_quantity(c, scope, quantity);
  if (written != type) ascribe(c, let, value, written);
  return let;
}

// What a broken `let` would have declared hides other variables of that name, and has no known type.
static void declare_broken_let(Checker *c, NodeId statement) {
  const Node *node = node_at(c->syntax, statement);
  const Token *tokens = c->syntax->tokens.items;
  c->flaw_count++;
  doubt_names(c, statement);
  for (uint32_t i = node->first_token; tokens[node->first_token].kind == TOKEN_LET && i < node->end_token; i++) {
    if (tokens[i].kind == TOKEN_EQUAL || tokens[i].kind == TOKEN_COLON) return;
    if (tokens[i].kind != TOKEN_IDENTIFIER || tokens[i].is_capitalised) continue;
    bring_into_scope(c, new_local(c, statement, tokens[i].value, ERROR_TYPE));
  }
}

static bool lends(const Expression *call) {
  for (uint32_t i = 0; i < call->count; i++) {
    if (call->operands[i]->kind == EXPRESSION_LEND) return true;
  }
  return false;
}

// Whether throwing a call's result away was pointless is only known once its row is.
static void note_discard(Checker *c, const Expression *value) {
  TypeId type = shallow(c, value->type);
  if (type == UNIT_TYPE || type == NEVER_TYPE || c->module->is_library || c->flaw_count > 0) return;
  if (type_definition(c->program, type) == c->analysis->result) {
    Diagnostic *warning =
        error_at_node(c, WARNING_DISCARDED, value->node, "this `Result` is ignored, and it may be an `Err`");
    add_help(warning, "match on it, pass it on with `?`, or write `let _ = ...;`");
  } else if (value->kind == EXPRESSION_BINARY || value->kind == EXPRESSION_CONCAT ||
             (value->kind == EXPRESSION_CALL && !lends(value))) {
    vector_push(c->arena, &c->body->discards, value);
  }
}

Expression *infer_discarded(Checker *c, NodeId node) {
  Expression *value = infer_expression(c, node, NO_TYPE);
  const Expression *last = value;
  while (last->kind == EXPRESSION_BLOCK && last->count > 0) last = last->operands[last->count - 1];
  note_discard(c, last);
  return value;
}

static bool is_statement(NodeKind kind) { return kind == NODE_LET || kind == NODE_STATEMENT; }

static bool is_expression(NodeKind kind) { return kind >= NODE_NAME && kind <= NODE_UNSAFE; }

static Expression *check_statement(Checker *c, NodeId node) {
  return kind_of(c, node) == NODE_LET ? check_let(c, node) : infer_discarded(c, child(c, node, 0));
}

// A block that should have a value but ends in a statement most often has one `;` too many.
static Expression *value_after_statements(Checker *c, NodeId block, const Expression *last, TypeId expected) {
  if (c->diverges) return new_expression(c, EXPRESSION_BLOCK, block, NEVER_TYPE, 0);
  if (expected == NO_TYPE || unify(c, block, UNIT_TYPE, expected)) return new_unit(c, block);
  if (kind_of(c, block) == NODE_FILE && last && !type_has(c->types, settled(c, expected), HAS_ERROR)) {
    Diagnostic *error = error_at_node(
        c, ERROR_MISMATCH, last->node,
        "a `?` or `return` above leaves with `%s`, so the statements must end with one too", show_type(c, expected));
    add_help(error, "add a last line such as `Ok(())`, or handle the failure with `let ... else`");
    return error_expression(c, block);
  }
  bool is_meant_as_value = last && shallow(c, last->type) != UNIT_TYPE && unify(c, block, last->type, expected);
  Diagnostic *error = report_mismatch(c, is_meant_as_value ? last->node : block, UNIT_TYPE, expected);
  if (is_meant_as_value) {
    add_help(error, "remove the `;` after this, to make it the block's value");
    if (c->body->discards.count > 0 && vector_last(&c->body->discards) == last) c->body->discards.count--;
  } else {
    add_note(error, "this block ends without a value");
  }
  return error_expression(c, block);
}

// What is only lent becomes a reference while it is still a place, before a block is put around it.
static Expression *infer_last(Checker *c, NodeId node, TypeId expected) {
  Expression *value = infer_expression(c, node, expected);
  bool wants_reference = expected != NO_TYPE && shallow_mode(c, expected);
  return wants_reference ? fit_references(c, value, expected) : value;
}

Expression *infer_block(Checker *c, NodeId node, TypeId expected) {
  uint32_t scope = open_scope(c);
  uint32_t height = operand_height(c);
  bool is_broken = false;
  bool may_warn = !c->diverges && !c->module->is_library;
  Expression *last = NULL;
  Expression *value = NULL;
  for (uint32_t i = 0; i < child_count(c, node); i++) {
    NodeId part = child(c, node, i);
    NodeKind kind = kind_of(c, part);
    if (c->diverges && may_warn && (is_statement(kind) || is_expression(kind))) {
      error_at_node(c, WARNING_UNREACHABLE, part, "this code is never reached");
      may_warn = false;
    }
    if (kind == NODE_ERROR) declare_broken_let(c, part);
    if (is_statement(kind)) push_operand(c, last = check_statement(c, part));
    if (is_expression(kind)) value = infer_last(c, part, expected);
    is_broken |= kind == NODE_ERROR;
  }
  close_scope(c, scope);
  if (!value) value = is_broken ? error_expression(c, node) : value_after_statements(c, node, last, expected);
  Expression *block = finish_block(c, height, value);
  if (block != value) block->site = span_of(c, node).end - 1;
  return block;
}

Expression *infer_let_in(Checker *c, NodeId node, TypeId expected) {
  uint32_t scope = open_scope(c);
  uint32_t height = operand_height(c);
  push_operand(c, check_let(c, child(c, node, 0)));
  Expression *value = infer_last(c, child(c, node, 1), expected);
  close_scope(c, scope);
  return finish_block(c, height, value);
}
