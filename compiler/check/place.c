// Places: what can be assigned to or lent as `mut`.
#include "check/checker.h"

static void report_immutable(Checker *c, const Expression *place, const Local *local) {
  const char *name = name_of(c->program, local->name);
  bool is_captured = local->lambda_depth < c->frame->depth;
  Diagnostic *error =
      error_at_node(c, ERROR_NOT_MUTABLE, place->node,
                    is_captured ? "a lambda cannot change `%s`, which it captures" : "`%s` is not mutable", name);
  add_label(error, name_span(c, local->node), "declared here");
  if (!is_captured) keep_finding(c, (Finding){.node = local->node, .error = error});
  if (is_captured && c->frame->is_handler) add_note(error, "%s", KEPT_HANDLER_NOTE);
  if (is_captured) {
    add_help(error, "a lambda holds its own copy of what it captures; return the new value instead");
  } else if (local->is_parameter) {
    add_help(error, "write `mut %s` to change the caller's value, or `let mut %s = %s;` to change a copy", name, name,
             name);
  } else if (shallow_mode(c, local->type) == MODE_MUT) {
    add_help(error, "write `*%s = ...` to assign through it, or declare it `mut` to point it elsewhere", name);
  } else if (c->syntax->tokens.items[node_at(c->syntax, local->node)->token + 1].kind == TOKEN_IN) {
    add_help(
        error,
        "a loop's variable is a copy; to change the elements, write `for %s in &mut items`, or loop over the indices",
        name);
  } else if (local->mode == MODE_REF) {
    add_help(error,
             "it is lent for reading; match on `&mut` to change it in place, or declare it `mut %s` to change a copy",
             name);
  } else {
    uint32_t token = node_at(c->syntax, local->node)->token;
    bool is_let = token > 0 && c->syntax->tokens.items[token - 1].kind == TOKEN_LET;
    add_help(error, "declare it as `%smut %s`", is_let ? "let " : "", name);
  }
}

static void check_global_is_mutable(Checker *c, const Expression *place, const Definition *global, bool is_lent) {
  const char *name = name_of(c->program, global->name);
  if (!global->is_mutable) {
    add_help(error_at_node(c, ERROR_NOT_MUTABLE, place->node, "`%s` is a constant", name),
             "a global that can change is declared `const mut`");
  } else if (is_lent || is_step(place)) {
    add_help(
        error_at_node(c, ERROR_NOT_MUTABLE, place->node, "the global `%s` can only be read or written whole", name),
        "copy it to a variable, change that, and assign it back");
  }
}

static void report_shared(Checker *c, const Expression *place, const Expression *reference) {
  Diagnostic *error =
      error_at_node(c, ERROR_NOT_MUTABLE, place->node, "this is behind a `ref`, which only lends it for reading");
  if (reference->kind == EXPRESSION_LOCAL)
    add_label(error, name_span(c, reference->local->node), "this is `%s`", show_type(c, reference->type));
  add_help(error, "borrow it with `&mut`");
}

// Writing through a `mut` reference does not change the variable that holds it.
static bool allows_change(const Checker *c, const Local *local, bool is_followed) {
  if (local->type == ERROR_TYPE) return true;
  return local->lambda_depth == c->frame->depth && (local->is_mutable || (is_followed && local->mode != MODE_REF));
}

void check_is_mutable(Checker *c, Expression *place, bool is_lent) {
  const Expression *root = root_of(place);
  bool is_captured = root->kind == EXPRESSION_LOCAL && root->local->lambda_depth < c->frame->depth;
  bool is_followed = false;
  for (Expression *step = place; is_step(step); step = step->operands[0]) {
    is_followed |= step->kind == EXPRESSION_FOLLOW;
    if (step->kind == EXPRESSION_FOLLOW && !is_captured && shallow_mode(c, step->operands[0]->type) == MODE_REF) {
      report_shared(c, place, step->operands[0]);
      return;
    }
    if (step->kind != EXPRESSION_INDEX) continue;
    // Only an array's element is a place, which also tells what a sequence of unknown type is.
    if (unify(c, step->node, step->operands[0]->type, type_around(c->types, TYPE_ARRAY, 0, step->type))) continue;
    if (shallow(c, step->operands[0]->type) != STRING_TYPE) return;
    add_help(error_at_node(c, ERROR_NOT_MUTABLE, step->node, "a string cannot be changed in place"),
             "build a new one from slices, with `++`");
    return;
  }
  if (root->kind == EXPRESSION_LOCAL) {
    if (is_captured && is_lent && c->frame->is_suspended)
      report_suspended_borrow(c, span_of(c, place->node), root->local);
    else if (!allows_change(c, root->local, is_followed))
      report_immutable(c, place, root->local);
  } else if (root->kind == EXPRESSION_GLOBAL) {
    check_global_is_mutable(c, place, root->instance.definition, is_lent);
  } else if (root->kind != EXPRESSION_ERROR && !is_followed) {
    error_at_node(c, ERROR_NOT_MUTABLE, place->node, "this cannot be %s: it is not a variable or a part of one",
                  is_lent ? "lent as `mut`" : "assigned to");
  }
}

static TokenKind operator_of_assignment(TokenKind assignment) { return assignment + 1; }
_Static_assert(TOKEN_PLUS_EQUAL + 1 == TOKEN_PLUS && TOKEN_MINUS_EQUAL + 1 == TOKEN_MINUS &&
                   TOKEN_STAR_EQUAL + 1 == TOKEN_STAR && TOKEN_SLASH_EQUAL + 1 == TOKEN_SLASH &&
                   TOKEN_PERCENT_EQUAL + 1 == TOKEN_PERCENT,
               "each compound assignment stands just before its operator");

Expression *infer_assignment(Checker *c, NodeId node) {
  NodeId target = child(c, node, 0);
  TokenKind operation = node_token(c->syntax, node)->kind;
  Local *whole = kind_of(c, target) == NODE_NAME ? find_local(c, symbol_of(c, target)) : NULL;
  bool stays_unused = whole && !whole->is_used && whole->mode != MODE_MUT && operation == TOKEN_EQUAL;
  Expression *place = infer_expression(c, target, NO_TYPE);
  if (stays_unused) whole->is_used = false;
  if (operation != TOKEN_EQUAL) place = follow_references(c, place);
  if (operation != TOKEN_EQUAL && is_linalg_product(c, operator_of_assignment(operation), place)) {
    uint32_t height = operand_height(c);
    return finish_block(c, height, assign_linalg_product(c, node, operator_of_assignment(operation), place));
  }
  check_is_mutable(c, place, false);
  Expression *assignment = new_binary(c, EXPRESSION_ASSIGN, node, UNIT_TYPE, place, NULL);
  uint32_t flaws = c->flaw_count;
  if (operation != TOKEN_EQUAL) {
    assignment->operation = (uint8_t)operator_of_assignment(operation);
    require(c, assignment, place->type, NEED_NUMBER);
  }
  assignment->operands[1] = check_expression(c, child(c, node, 1), c->flaw_count == flaws ? place->type : ERROR_TYPE);
  return assignment;
}

void fix_indices(Checker *c, Expression *place) {
  if (!is_step(place)) return;
  fix_indices(c, place->operands[0]);
  if (place->kind != EXPRESSION_INDEX) return;
  place->operands[1] = use_local(c, place->operands[1]->node, push_temporary(c, place->operands[1]));
}
