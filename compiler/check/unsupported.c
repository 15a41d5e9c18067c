// The parts of the language that are parsed but not compiled. Each is refused by name, never ignored.
#include "check/checker.h"

static const char LIBRARY_VALUES[] =
    " arg_count arg_at time_now clock_now_ms int_to_string float_to_string format_float parse_float string_length trim"
    " to_lowercase to_uppercase string_sub string_find string_from_char_code slice map filter fold contains sum product"
    " all any range repeat split lines join replace starts_with ends_with pad_left pad_right chars is_empty is_digit"
    " is_alpha is_whitespace sort sort_by reverse take drop zip enumerate find partition flat_map unique binary_search"
    " is_some is_none is_ok is_err unwrap expect unwrap_or map_err and_then ok_or cmp eq hash unreachable"
    " DivisionByZero Overflow IndexOutOfBounds RuntimeError ";
static const char LIBRARY_TYPES[] = " Map Set Fault Add Sub Mul Div Neg Default Drop Iterator ";
static const char LIBRARY_MODULES[] =
    " std prelude core math string collections option result json random hash linalg canvas testing ";

void reject_construct(Checker *c, Span span, const char *construct) {
  error_at(c, ERROR_UNSUPPORTED, span, "%s are not supported yet", construct);
}

static void reject_attribute(Checker *c, NodeId attribute) {
  if (is_spelled(c, attribute, "test")) {
    error_at(c, ERROR_MISPLACED, span_of(c, attribute), "`@test` goes by itself on a function at the top level");
  } else if (is_spelled(c, attribute, "linear") || is_spelled(c, attribute, "erased") ||
             is_spelled(c, attribute, "unrestricted")) {
    reject_construct(c, span_of(c, attribute), "quantities (`@linear`, `@erased`, `@unrestricted`)");
  } else {
    error_at(c, ERROR_UNKNOWN_VALUE, span_of(c, attribute), "unknown attribute `@%s`", spelling_of(c, attribute));
  }
}

void reject_attributes(Checker *c, NodeId list) {
  for (uint32_t i = 0; i < child_count(c, list) && !c->module->is_library; i++) {
    if (kind_of(c, child(c, list, i)) == NODE_ATTRIBUTE) reject_attribute(c, child(c, list, i));
  }
}

void doubt_names(Checker *c, NodeId node) {
  const Node *whole = node_at(c->syntax, node);
  for (uint32_t i = whole->first_token; i < whole->end_token; i++) {
    const Token *token = &c->syntax->tokens.items[i];
    if (token->kind == TOKEN_IDENTIFIER) *map_slot(c->arena, &c->module->doubtful_names, token->value) = true;
  }
}

static const char *unsupported_item(const Checker *c, NodeId item) {
  NodeKind kind = kind_of(c, item);
  if (kind == NODE_USE) return "imports (`use`)";
  if (kind == NODE_TRAIT) return "traits";
  if (kind == NODE_IMPL) return "`impl` blocks";
  if (kind == NODE_EFFECT) return "`effect` declarations";
  return NULL;
}

bool reject_item(Checker *c, NodeId item) {
  const char *construct = unsupported_item(c, item);
  if (!construct) return false;
  reject_construct(c, name_span(c, item), construct);
  doubt_names(c, item);
  return true;
}

static bool is_listed(Checker *c, const char *list, NodeId name, bool ignores_case) {
  Buffer word = {.arena = c->arena};
  buffer_format(&word, " %s ", spelling_of(c, name));
  if (ignores_case) word.items[1] |= 'a' - 'A';
  return strstr(list, buffer_terminated(&word)) != NULL;
}

bool reject_library_name(Checker *c, NodeId name, Namespace namespace) {
  const Token *next = node_token(c->syntax, name) + 1;
  if ((next->kind == TOKEN_COLON_COLON || next->kind == TOKEN_DOT) && is_listed(c, LIBRARY_MODULES, name, true)) {
    reject_construct(c, name_span(c, name), "modules of the standard library");
    return true;
  }
  if (!is_listed(c, namespace == NAMESPACE_VALUE ? LIBRARY_VALUES : LIBRARY_TYPES, name, false)) return false;
  error_at(c, ERROR_UNSUPPORTED, name_span(c, name), "the standard library's `%s` is not supported yet",
           spelling_of(c, name));
  return true;
}
