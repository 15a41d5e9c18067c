// From the syntax of a size to its normal form.
#include "check/checker.h"

static TypeId reject_size(Checker *c, NodeId node, const char *what) {
  add_help(
      error_at(c, ERROR_KIND, span_of(c, node), "%s, where a size is needed", what),
      "a size is made of numbers, constants, `Nat` parameters and calls of `total` functions, with `+`, `-` and `*`");
  return ERROR_TYPE;
}

bool is_size_parameter(const Checker *c, TypeId type) {
  return type_kind(c->types, type) == TYPE_PARAMETER &&
         c->definition->generics.items[type_at(c->types, type)->value].is_size;
}

static TypeId evaluated(Checker *c, NodeId node) {
  int64_t number;
  return evaluate_size(c, node, &number) ? size_number(c->types, number) : ERROR_TYPE;
}

static TypeId resolve_size_name(Checker *c, NodeId node) {
  if (child(c, node, 0) != NO_NODE) return evaluated(c, node);
  Symbol name = symbol_of(c, node);
  TypeId own = find_own_type(c, name);
  if (is_size_parameter(c, own)) return as_size(c->types, own);
  if (own != NO_TYPE || find_definition(c, NAMESPACE_TYPE, name)) return reject_size(c, node, "this is a type");
  if (c->body && find_local(c, name))
    return reject_size(c, node, "this is a variable, which has no value until the program runs");
  if (find_definition(c, NAMESPACE_VALUE, name)) return evaluated(c, node);
  if (c->definition->is_indexed)
    return as_size(c->types, add_implicit_generic(c, (Generic){.name = name, .is_size = true}));
  if (map_get(&c->module->doubtful_names, name)) return ERROR_TYPE;
  add_help(error_at(c, ERROR_UNKNOWN_TYPE, span_of(c, node), "unknown size `%s`", spelling_of(c, node)),
           "declare it among the type parameters, as `[%s: Nat]`", spelling_of(c, node));
  return ERROR_TYPE;
}

static TypeId resolve_size_operators(Checker *c, NodeId node) {
  TypeId size = resolve_size(c, child(c, node, 0));
  for (uint32_t i = 1; i < child_count(c, node); i++) {
    TokenKind operation = c->syntax->tokens.items[operator_before(c, child(c, node, i))].kind;
    if (operation != TOKEN_PLUS && operation != TOKEN_MINUS && operation != TOKEN_STAR)
      return reject_size(c, node, "this uses another operator");
    TypeId operand = resolve_size(c, child(c, node, i));
    size = (operation == TOKEN_PLUS    ? size_add
            : operation == TOKEN_MINUS ? size_subtract
                                       : size_multiply)(c->types, size, operand);
  }
  return size;
}

TypeId resolve_size(Checker *c, NodeId node) {
  NodeKind kind = kind_of(c, node);
  if (kind == NODE_TYPE_SIZE || kind == NODE_GROUP || kind == NODE_TYPE_GROUP)
    return resolve_size(c, child(c, node, 0));
  if (kind == NODE_OPERATORS) return resolve_size_operators(c, node);
  if (kind == NODE_CALL || kind == NODE_MEMBER) return evaluated(c, node);
  if (kind == NODE_NAME || (kind == NODE_TYPE_NAME && child_count(c, node) == 1)) return resolve_size_name(c, node);
  if (kind == NODE_TYPE_INFERRED) return as_size(c->types, resolve_type(c, node));
  const Token *token = node_token(c->syntax, node);
  if (kind != NODE_LITERAL || token->kind != TOKEN_INTEGER)
    return reject_size(c, node, kind < NODE_NAME ? "this is a type" : "this is no whole number");
  uint64_t number = c->syntax->numbers.items[token->value].integer;
  return number <= INT64_MAX ? size_number(c->types, (int64_t)number) : reject_size(c, node, "this is too large");
}

TypeId resolve_size_argument(Checker *c, NodeId node) {
  TypeId size = resolve_size(c, node);
  int64_t number;
  if (!is_number(c->types, size, &number) || number >= 0) return size;
  error_at(c, ERROR_TYPE_APPLICATION, span_of(c, node), "a size cannot be negative, but this is %lld",
           (long long)number);
  return ERROR_TYPE;
}
