// `transmute[A, B](x)`. It is allowed between `Int` and each other scalar, and between types that are represented
// alike.
#include "check/checker.h"

enum { DEEPEST_COMPARISON = 100, MOST_COMPARED_PAIRS = 10000 };

typedef struct {
  Program *program;
  Map assumed; // pairs that are alike unless some other part of the comparison fails
} Likeness;

// Whether a type is boxed is only known once all its module's types are.
static bool has_known_fields(const Program *program, TypeId type) {
  const Definition *declared = type_definition(program, type);
  if (declared) return declared->module->has_all_types && !is_host_type(declared);
  return type_kind(&program->types, type) == TYPE_TUPLE || type_kind(&program->types, type) == TYPE_RECORD;
}

static bool is_recursive(const Program *program, TypeId type) {
  return type_definition(program, type) && type_definition(program, type)->is_recursive;
}

// A wrapper of one field is represented as that field.
static bool is_wrapper(const Program *program, TypeId type) {
  return has_known_fields(program, type) && !is_recursive(program, type) && constructor_count(program, type) == 1 &&
         field_count(program, type, 0) == 1;
}

static bool are_alike(Likeness *likeness, TypeId a, TypeId b, uint32_t depth);

static bool have_alike_fields(Likeness *likeness, TypeId a, TypeId b, uint32_t depth) {
  Program *program = likeness->program;
  bool alike = has_known_fields(program, a) && has_known_fields(program, b) &&
               is_recursive(program, a) == is_recursive(program, b) &&
               constructor_count(program, a) == constructor_count(program, b);
  for (uint32_t tag = 0; alike && tag < constructor_count(program, a); tag++) {
    alike = field_count(program, a, tag) == field_count(program, b, tag);
    for (uint32_t i = 0; alike && i < field_count(program, a, tag); i++)
      alike = are_alike(likeness, field_at(program, a, tag, i).type, field_at(program, b, tag, i).type, depth + 1);
  }
  return alike;
}

// This mirrors ir/layout.c. A function's row decides how it is called, so that is not erased.
static bool are_alike(Likeness *likeness, TypeId a, TypeId b, uint32_t depth) {
  Program *program = likeness->program;
  Types *types = &program->types;
  if (!type_has(types, a, HAS_FUNCTION)) a = type_erase(types, a);
  if (!type_has(types, b, HAS_FUNCTION)) b = type_erase(types, b);
  if (a == b) return true;
  if (depth > DEEPEST_COMPARISON || likeness->assumed.count > MOST_COMPARED_PAIRS) return false;
  if ((*map_slot(program->arena, &likeness->assumed, pair_key(a, b)))++ > 0) return true;
  if (is_wrapper(program, a)) return are_alike(likeness, field_at(program, a, 0, 0).type, b, depth + 1);
  if (is_wrapper(program, b)) return are_alike(likeness, a, field_at(program, b, 0, 0).type, depth + 1);
  if (type_kind(types, a) == TYPE_ARRAY && type_kind(types, b) == TYPE_ARRAY)
    return are_alike(likeness, type_argument(types, a, 0), type_argument(types, b, 0), depth + 1);
  return have_alike_fields(likeness, a, b, depth);
}

// NULL unless the types are `Int` and another scalar.
static const char *scalar_conversion(TypeId from, TypeId to) {
  if (from == INT_TYPE)
    return to == FLOAT_TYPE  ? "float_from_bits"
           : to == CHAR_TYPE ? "char_from_int"
           : to == BOOL_TYPE ? "bool_from_int"
                             : NULL;
  if (to != INT_TYPE) return NULL;
  return from == FLOAT_TYPE  ? "float_bits"
         : from == CHAR_TYPE ? "char_to_int"
         : from == BOOL_TYPE ? "bool_to_int"
                             : NULL;
}

static Expression *call_unsafe(Checker *c, NodeId node, const char *function, Expression *argument) {
  return call_on(c, node, library_definition(c->program, "unsafe", NAMESPACE_VALUE, function), argument);
}

static Expression *reject_pair(Checker *c, NodeId node, TypeId from, TypeId to) {
  Diagnostic *error =
      error_at_node(c, ERROR_MISMATCH, node, "`%s` cannot be transmuted to `%s`", show_type(c, from), show_type(c, to));
  add_note(error, "`transmute` goes between `Int` and `Float`, `Char` or `Bool`, or between types with the same "
                  "constructors and fields in the same order, and never takes a reference");
  return error_expression(c, node);
}

// Whatever else happens, the result comes from `reinterpret`, which has the very type that was asked for.
static Expression *transmute(Checker *c, NodeId node, Expression *value, TypeId from, TypeId to) {
  const char *conversion = scalar_conversion(type_erase(c->types, from), type_erase(c->types, to));
  bool has_reference = type_has(c->types, from, HAS_REFERENCE) || type_has(c->types, to, HAS_REFERENCE);
  if (conversion)
    value = call_unsafe(c, node, conversion, value);
  else if (has_reference || !are_alike(&(Likeness){.program = c->program}, from, to, 0))
    return reject_pair(c, node, from, to);
  Expression *result = call_unsafe(c, node, "reinterpret", value);
  unify_in(c, node, result->type, to, BOTH_WAYS);
  return result;
}

Expression *infer_transmute(Checker *c, NodeId node) {
  NodeId head = child(c, node, 0);
  require_unsafe(c, head);
  if (child_count(c, head) != 2 || child_count(c, node) != 2) {
    error_at_node(c, ERROR_MISMATCH, node, "this takes two types and one value: `transmute[From, To](value)`");
    return error_expression(c, node);
  }
  TypeId from = fill_rows(c, resolve_type(c, child(c, head, 0)), ROWS_ARE_IO);
  TypeId to = fill_rows(c, resolve_type(c, child(c, head, 1)), ROWS_ARE_IO);
  Expression *value = check_expression(c, child(c, node, 1), from);
  from = settled(c, from);
  TypeContents contents = type_at(c->types, from)->contents | type_at(c->types, to)->contents;
  if (!(contents & (HAS_ERROR | HAS_VARIABLE))) return transmute(c, node, value, from, to);
  if (!(contents & HAS_ERROR))
    error_at_node(c, ERROR_ANNOTATION_NEEDED, head, "both types of a `transmute` must be known here");
  return error_expression(c, node);
}
