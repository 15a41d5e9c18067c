// `for` over a range, a sequence or an iterator.
#include "check/checker.h"

// Gives the loop's body, which starts by taking the element apart if the pattern says so.
static Expression *check_turn(Checker *c, NodeId node, Local **element) {
  Loop loop = {.exits = {.type = UNIT_TYPE}};
  Loop *outer = enter_loop(c, &loop);
  bool diverged = c->diverges;
  uint32_t scope = open_scope(c);
  uint32_t height = operand_height(c);
  *element = bind_pattern(c, child(c, node, 0), (*element)->type, (*element)->mode);
  Expression *body = infer_discarded(c, child(c, node, 2));
  body = finish_block(c, height, body);
  close_scope(c, scope);
  c->frame->loop = outer;
  c->diverges = diverged;
  return body;
}

// `for x in e { b }` is `{ let mut it = e; loop { match it.next() { Some(x) => b, None => break } } }`. A collection
// that is no iterator itself gives one from its method `iter`, or `into_iter` if it is a resource that the loop takes.
static Expression *infer_iteration(Checker *c, NodeId node, Expression *source, TypeId type) {
  const Definition *iterator = library_definition(c->program, "traits", NAMESPACE_TYPE, "Iterator");
  Definition *iter = has_trait(c, iterator, type, true) ? NULL : find_inherent_method(c, type, symbol_for(c, "iter"));
  bool is_given_up =
      iter && (nature_of(c->program, type) & IS_RESOURCE) && !is_behind_reference(c, follow_references(c, source));
  Definition *into_iter = is_given_up ? find_inherent_method(c, type, symbol_for(c, "into_iter")) : NULL;
  if (into_iter) iter = into_iter;
  NodeId head = child(c, node, 1);
  uint32_t height = operand_height(c);
  // Through a `mut` reference, the loop advances the iterator itself.
  if (shallow_mode(c, source->type) == MODE_REF) source = follow_references(c, source);
  Local *state = push_temporary(c, iter ? call_on(c, head, iter, source) : source);
  state->is_mutable = true;
  Expression *next =
      call_on(c, head, find_member(c->program, iterator, symbol_for(c, "next")), use_local(c, head, state));
  TypeId option = shallow(c, next->type);
  Local *element = new_local(c, node, 0, option == ERROR_TYPE ? ERROR_TYPE : type_argument(c->types, option, 0));
  Expression *body = check_turn(c, node, &element);
  if (option == ERROR_TYPE) return finish_block(c, height, error_expression(c, node));
  Arm some = unwrapping_arm(c, node, option, TAG_SOME);
  Arm none = unwrapping_arm(c, node, option, TAG_NONE);
  some.pattern->parts[0]->local = some.locals.items[0] = element;
  some.body = body;
  none.body = new_unary(c, EXPRESSION_BREAK, node, NEVER_TYPE, new_unit(c, node));
  Match *match = arena_new(c->arena, Match);
  vector_push(c->arena, &match->arms, some);
  vector_push(c->arena, &match->arms, none);
  Expression *turn = new_match(c, EXPRESSION_MATCH, node, UNIT_TYPE, next, match);
  return finish_block(c, height, new_unary(c, EXPRESSION_LOOP, node, UNIT_TYPE, turn));
}

static Expression *infer_range_loop(Checker *c, NodeId node, NodeId range) {
  Expression *loop = new_expression(c, EXPRESSION_FOR_RANGE, node, UNIT_TYPE, 3);
  loop->local = new_local(c, node, 0, INT_TYPE);
  loop->operation = node_token(c->syntax, range)->kind;
  for (uint32_t i = 0; i < 2; i++) loop->operands[i + 1] = check_expression(c, child(c, range, i), INT_TYPE);
  loop->operands[0] = check_turn(c, node, &loop->local);
  return loop;
}

// `for x in &mut xs { b }` is `{ let r = &mut xs; for i in 0..len(r) { let x = &mut r[i]; b } }`.
static Expression *infer_mut_loop(Checker *c, NodeId node, Expression *source, TypeId array) {
  NodeId head = source->node;
  uint32_t outside = operand_height(c);
  Expression *items = hold_subject(c, source);
  Expression *loop = new_expression(c, EXPRESSION_FOR_RANGE, node, UNIT_TYPE, 3);
  loop->local = new_local(c, node, 0, INT_TYPE);
  loop->operation = TOKEN_DOT_DOT;
  loop->operands[1] = new_expression(c, EXPRESSION_SCALAR, head, INT_TYPE, 0);
  loop->operands[2] = call_on(c, head, library_definition(c->program, "prelude", NAMESPACE_VALUE, "len"), items);
  Expression *item =
      new_binary(c, EXPRESSION_INDEX, head, type_argument(c->types, array, 0), items, use_local(c, head, loop->local));
  Expression *borrow = new_borrow(c, head, MODE_MUT, item);
  Local *element = new_local(c, node, 0, borrow->type);
  Expression *body = check_turn(c, node, &element);
  uint32_t height = operand_height(c);
  push_operand(c, new_let(c, head, element, borrow));
  loop->operands[0] = finish_block(c, height, body);
  return finish_block(c, outside, loop);
}

Expression *infer_for(Checker *c, NodeId node) {
  NodeId head = child(c, node, 1);
  while (kind_of(c, head) == NODE_GROUP) head = child(c, head, 0);
  if (kind_of(c, head) == NODE_RANGE) return infer_range_loop(c, node, head);
  Expression *source = infer_operand(c, head, NO_TYPE);
  known_type(c, source->type);
  TypeId type = shallow(c, follow_references(c, source)->type);
  TypeKind kind = type_kind(c->types, type);
  if (kind == TYPE_NAMED || kind == TYPE_PARAMETER || kind == TYPE_PROJECTION)
    return infer_iteration(c, node, source, settled(c, type));
  if (kind == TYPE_ARRAY && lends_parts_as_mut(c, source)) return infer_mut_loop(c, node, source, type);
  Expression *loop = new_binary(c, EXPRESSION_FOR_EACH, node, UNIT_TYPE, NULL, source);
  loop->local = new_local(c, node, 0, ERROR_TYPE);
  resolve_access(c, loop);
  if (is_behind_reference(c, loop->operands[1])) loop->local->mode = MODE_REF;
  loop->operands[0] = check_turn(c, node, &loop->local);
  return loop;
}
