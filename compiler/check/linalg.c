// What the signatures in std/linalg.affine cannot say: `*` and `/` between values of different types, and constructors
// that take their sizes from literals.
#include "check/checker.h"

enum { MATRIX_SIZES = 2 };

static TypeId size_at(Checker *c, TypeId type, uint32_t index) {
  return type_argument(c->types, shallow(c, type), index);
}

// The word for an operand in the name of the library's function. Anything else has to be a Float.
static const char *operand_word(Checker *c, const Expression *operand) {
  TypeId type = shallow(c, operand->type);
  if (!is_linalg_type(c->program, type)) return "float";
  return type_at(c->types, type)->count == MATRIX_SIZES ? "matrix" : "vector";
}

static bool is_a(Checker *c, const Expression *operand, const char *word) {
  return strcmp(operand_word(c, operand), word) == 0;
}

bool is_linalg_product(Checker *c, TokenKind operation, const Expression *operand) {
  return c->program->linalg && (operation == TOKEN_STAR || operation == TOKEN_SLASH) &&
         is_linalg_type(c->program, shallow(c, operand->type));
}

// Sizes that only may differ are left to the prover.
static bool plainly_differ(Checker *c, TypeId a, TypeId b) {
  int64_t gap;
  TypeId difference = size_subtract(c->types, as_size(c->types, settled(c, a)), as_size(c->types, settled(c, b)));
  return is_number(c->types, difference, &gap) && gap != 0;
}

static Diagnostic *reject_operands(Checker *c, NodeId node, TokenKind operation, Expression *const *operands) {
  return error_at(c, ERROR_MISMATCH, span_of(c, node), "cannot %s `%s` by `%s`",
                  operation == TOKEN_STAR ? "multiply" : "divide", show_type(c, operands[0]->type),
                  show_type(c, operands[1]->type));
}

static void reject_kinds(Checker *c, NodeId node, TokenKind operation, Expression *const *operands) {
  Diagnostic *error = reject_operands(c, node, operation, operands);
  if (operation == TOKEN_SLASH)
    add_note(error, "a vector or a matrix can only be divided, and only by a `Float`");
  else if (is_a(c, operands[0], "vector") && is_a(c, operands[1], "vector"))
    add_help(error, "use `dot(a, b)` or `cross(a, b)`");
  else if (is_a(c, operands[0], "vector"))
    add_help(error, "a vector is a column, so it goes on the right: `transpose(m) * v`");
  else
    add_note(error, "the product would not have the type of what it is assigned to");
}

static bool reject_inner_sizes(Checker *c, NodeId node, Expression *const *operands) {
  if (!is_a(c, operands[0], "matrix") || is_a(c, operands[1], "float")) return false;
  TypeId columns = size_at(c, operands[0]->type, 1);
  TypeId rows = size_at(c, operands[1]->type, 0);
  if (!plainly_differ(c, columns, rows)) return false;
  add_note(reject_operands(c, node, TOKEN_STAR, operands),
           "the number of columns on the left, %s, must be the number of rows on the right, %s", show_type(c, columns),
           show_type(c, rows));
  return true;
}

// `a * b` is a call such as `matrix_times_vector(a, b)`, and `a *= b` one such as `assign_matrix_times_float(a, b)`.
Expression *apply_linalg_product(Checker *c, NodeId node, TokenKind operation, Expression *left, Expression *right) {
  bool is_assignment = left->kind == EXPRESSION_LEND;
  Expression *operands[] = {left, follow_references(c, right)};
  const char *name = format_string(c->arena, "%s%s_%s_%s", is_assignment ? "assign_" : "", operand_word(c, left),
                                   operation == TOKEN_STAR ? "times" : "over", operand_word(c, operands[1]));
  Definition *function = find_in_module(c->program, c->program->linalg, NAMESPACE_VALUE,
                                        symbol_intern(c->program->symbols, text_of(name)));
  if (shallow(c, left->type) == ERROR_TYPE || shallow(c, right->type) == ERROR_TYPE) return error_expression(c, node);
  if (!function) reject_kinds(c, node, operation, operands);
  if (!function || reject_inner_sizes(c, node, operands)) return error_expression(c, node);
  resolve_definition(c->program, function);
  Instance instance = {function, fresh_generics(c, function)};
  TypeId type = instantiate(c, node, instance);
  Expression *call = new_expression(c, EXPRESSION_CALL, node, function_result(c->types, type), COUNT_OF(operands));
  for (uint32_t i = 0; i < COUNT_OF(operands); i++)
    call->operands[i] = coerce(c, operands[i], without_mode(c->types, type_argument(c->types, type, i)));
  note_loans(c, &(Call){.node = node, .receiver = left}, call, type);
  add_reference(c, call, instance);
  return call;
}

Expression *assign_linalg_product(Checker *c, NodeId node, TokenKind operation, Expression *place) {
  check_is_mutable(c, place, true);
  c->body->lends = true;
  Expression *loan = new_unary(c, EXPRESSION_LEND, place->node, place->type, place);
  return apply_linalg_product(c, node, operation, loan, infer_operand(c, child(c, node, 1), NO_TYPE));
}

// A size that is known, and only may differ, is left to the parameter's refinement.
static void learn_size(Checker *c, const Expression *literal, TypeId size, int64_t number, const char *what) {
  uint32_t claims = c->body->claims.count;
  TypeId given = size_number(c->types, number);
  bool is_known = !type_has(c->types, settled(c, size), HAS_VARIABLE);
  bool may_agree = is_known ? !plainly_differ(c, given, size) : unify(c, literal->node, given, size);
  attach_claims(c, claims, literal, false);
  if (may_agree) return;
  error_at(c, ERROR_MISMATCH, span_of(c, literal->node), "the number of %s should be %s, but here it is %lld", what,
           show_type(c, size), (long long)number);
}

static void learn_from_rows(Checker *c, const Expression *rows, const TypeId *sizes) {
  uint32_t flaws = c->flaw_count;
  learn_size(c, rows, sizes[0], rows->count, "rows");
  for (uint32_t i = 0; i < rows->count && c->flaw_count == flaws; i++) {
    const Expression *row = rows->operands[i];
    if (row->kind == EXPRESSION_ARRAY) learn_size(c, row, sizes[1], row->count, "columns");
  }
}

// A constructor's parameters begin with its elements, or with its dimensions in the order of its sizes. Their
// refinements tie them to the sizes, but inference does not look at refinements.
void infer_sizes_from_literals(Checker *c, const Expression *call, Instance instance) {
  uint32_t sizes = 0;
  vector_for (generic, &instance.definition->generics) sizes += generic->is_size;
  if (instance.definition->parent) return;
  for (uint32_t i = 0; i < sizes && i < call->count; i++) {
    const Expression *argument = call->operands[i];
    const char *what = is_a(c, call, "vector") ? "elements" : i == 0 ? "rows" : "columns";
    if (argument->kind == EXPRESSION_ARRAY && sizes == MATRIX_SIZES)
      learn_from_rows(c, argument, instance.generics);
    else if (argument->kind == EXPRESSION_ARRAY)
      learn_size(c, argument, instance.generics[i], argument->count, what);
    else if (argument->kind == EXPRESSION_SCALAR && argument->type == INT_TYPE && argument->bits >= 0)
      learn_size(c, argument, instance.generics[i], argument->bits, what);
  }
}
