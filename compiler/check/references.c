// The types of references: taking one, following one, and where one may stand. How long it may live is for loans.c.
//
// A `ref` or `mut` parameter has the type of what it lends, so it needs no following. Any other reference is a value of
// a TYPE_REFERENCE, and each step through it is spelt out in the tree.
#include "check/checker.h"

static Expression *follow_once(Checker *c, NodeId node, Expression *reference) {
  return new_unary(c, EXPRESSION_FOLLOW, node, type_argument(c->types, shallow(c, reference->type), 0), reference);
}

Expression *follow_references(Checker *c, Expression *expression) {
  while (shallow_mode(c, expression->type) != MODE_VALUE) expression = follow_once(c, expression->node, expression);
  return expression;
}

Expression *infer_followed(Checker *c, NodeId node, TypeId expected) {
  return follow_references(c, infer_operand(c, node, expected));
}

static bool is_lent_local(const Expression *expression) {
  return expression->kind == EXPRESSION_LOCAL && expression->local->mode >= MODE_REF;
}

bool is_lent_place(const Expression *place) {
  while (is_step(place) && place->kind != EXPRESSION_FOLLOW) place = place->operands[0];
  return place->kind == EXPRESSION_FOLLOW || is_lent_local(place);
}

bool is_behind_reference(const Checker *c, const Expression *place) {
  return is_lent_place(place) || (is_place(place) && root_of(place)->local->lambda_depth < c->frame->depth);
}

Expression *new_borrow(Checker *c, NodeId node, Mode mode, Expression *place) {
  if (mode == MODE_MUT) check_is_mutable(c, place, true);
  if (place->kind == EXPRESSION_GLOBAL && place->instance.definition->is_mutable && mode == MODE_REF) {
    add_help(error_at_node(c, ERROR_NOT_MUTABLE, node, "the global `%s` can only be read or written whole",
                           name_of(c->program, place->instance.definition->name)),
             "copy it to a variable, and borrow that");
  }
  return new_unary(c, EXPRESSION_BORROW, node, type_around(c->types, TYPE_REFERENCE, mode, place->type), place);
}

Expression *infer_borrow(Checker *c, NodeId node, TypeId expected) {
  if (shallow_mode(c, expected) != MODE_VALUE) expected = type_argument(c->types, expected, 0);
  if (type_kind(c->types, expected) == TYPE_VARIABLE) expected = NO_TYPE;
  Expression *place = infer_operand(c, child(c, node, 0), expected);
  if (place->type == ERROR_TYPE) return error_expression(c, node);
  return new_borrow(c, node, has_flag(c, node, FLAG_MUT) ? MODE_MUT : MODE_REF, place);
}

Expression *infer_dereference(Checker *c, NodeId node) {
  Expression *operand = infer_operand(c, child(c, node, 0), NO_TYPE);
  if (type_kind(c->types, known_type(c, operand->type)) == TYPE_VARIABLE && !is_lent_local(operand))
    unify(c, node, operand->type, type_around(c->types, TYPE_REFERENCE, MODE_REF, fresh_variable(c)));
  if (shallow_mode(c, operand->type) != MODE_VALUE) return follow_once(c, node, operand);
  if (is_lent_local(operand)) {
    operand->node = node;
    operand->operation = TOKEN_STAR;
    return operand;
  }
  if (shallow(c, operand->type) != ERROR_TYPE) {
    Span span = span_of(c, node);
    bool is_power = span.start > 0 && span.source->text.bytes[span.start - 1] == '*';
    Diagnostic *error =
        error_at(c, ERROR_MISMATCH, is_power ? (Span){span.source, span.start - 1, span.start + 1} : span,
                 "`*` follows a reference, but this is `%s`", show_type(c, operand->type));
    if (is_power) add_help(error, "for a power, write `math::pow(a, b)`, or `pow_float(x, y)`");
  }
  return error_expression(c, node);
}

static uint32_t chain_length(Checker *c, TypeId *type) {
  uint32_t length = 0;
  for (; shallow_mode(c, *type) != MODE_VALUE; length++) *type = type_argument(c->types, shallow(c, *type), 0);
  return length;
}

// A longer chain of references is followed, and what is itself only lent is lent on. A `mut` reference is borrowed
// again rather than moved, so it is still there afterwards.
Expression *fit_references(Checker *c, Expression *expression, TypeId expected) {
  TypeId given_end = expression->type;
  TypeId wanted_end = expected;
  uint32_t given = chain_length(c, &given_end);
  uint32_t wanted = chain_length(c, &wanted_end);
  bool is_open = shallow_kind(c, wanted_end) == TYPE_VARIABLE;
  for (; given > wanted && !is_open; given--) expression = follow_once(c, expression->node, expression);
  if (wanted == 0) return expression;
  Mode mode = shallow_mode(c, expected);
  if (given < wanted)
    return is_behind_reference(c, expression) ? new_borrow(c, expression->node, mode, expression) : expression;
  if (shallow_mode(c, expression->type) != MODE_MUT || (mode == MODE_MUT && !is_place(expression))) return expression;
  return new_borrow(c, expression->node, mode, follow_once(c, expression->node, expression));
}

// A lambda is given a copy of what a `mut` reference points to, taken where the outermost such lambda is made.
Local *copy_for_lambda(Checker *c, NodeId node, Local *reference) {
  Frame *inner = c->frame;
  Frame *lambda = inner;
  while (lambda->outer->depth > reference->lambda_depth) lambda = lambda->outer;
  c->frame = lambda->outer;
  Expression *copy = new_borrow(c, node, MODE_REF, follow_once(c, node, use_local(c, node, reference)));
  Local *local = new_local(c, reference->node, reference->name, copy->type);
  local->is_copy = true;
  vector_push(c->arena, &lambda->copies, new_let(c, node, local, copy));
  c->frame = inner;
  return local;
}

// Whether every way through the expression ends in a value that passes the test.
bool always_yields(const Expression *expression, bool (*test)(const Expression *)) {
  if (expression->type == NEVER_TYPE || expression->kind == EXPRESSION_FROM_NEVER) return true;
  if (expression->kind == EXPRESSION_BLOCK) return always_yields(expression->operands[expression->count - 1], test);
  bool passes = true;
  if (expression->kind == EXPRESSION_MATCH) {
    vector_for (arm, &expression->match->arms) passes = passes && always_yields(arm->body, test);
    return passes;
  }
  if (expression->kind != EXPRESSION_IF) return test(expression);
  for (uint32_t i = 1; i < expression->count; i += 2) passes = passes && always_yields(expression->operands[i], test);
  return passes && always_yields(expression->operands[expression->count - 1], test);
}

static const char *obstacle_in(const Program *program, const Type *type) {
  if (type->kind == TYPE_ARRAY) return "in an array";
  if (type->kind == TYPE_FIELD) return "in a record";
  if (type->kind == TYPE_NAMED && type->value != program->analysis->option->id) return "in a declared type's field";
  bool is_exclusive = (type->kind == TYPE_MODE || type->kind == TYPE_REFERENCE) && type->value == MODE_MUT;
  return is_exclusive ? "beneath `mut`" : NULL;
}

// A function value holds none of the references that its type mentions.
static const char *find_misplaced(const Program *program, TypeId id, const char *obstacle) {
  const Type *type = type_at(&program->types, id);
  if (!(type->contents & HAS_REFERENCE)) return NULL;
  if (type->kind == TYPE_REFERENCE && obstacle) return obstacle;
  if (type->kind == TYPE_FUNCTION || !obstacle) obstacle = obstacle_in(program, type);
  const char *found = NULL;
  for (uint32_t i = 0; i < type->count && !found; i++) found = find_misplaced(program, type->arguments[i], obstacle);
  return found;
}

bool reject_misplaced_reference(Program *program, Diagnostics *diagnostics, Span span, TypeId type,
                                const char *obstacle) {
  const char *where = find_misplaced(program, type, obstacle);
  if (!where) return false;
  Diagnostic *error = report(diagnostics, ERROR_OUTLIVES, span, "a reference cannot be kept %s", where);
  add_note(error, "references may sit in variables, parameters, results, tuples and `Option`s");
  add_help(error, "keep the value itself: `*r` copies it, and copies are lazy");
  return true;
}
