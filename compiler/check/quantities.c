// Reading `@linear`, `@erased` and `@unrestricted`. That a linear value is used exactly once is for moves.c.
#include "check/checker.h"

Quantity quantity_named(const Checker *c, NodeId attribute) {
  if (kind_of(c, attribute) != NODE_ATTRIBUTE) return QUANTITY_UNWRITTEN;
  if (is_spelled(c, attribute, "linear") || is_spelled(c, attribute, "1")) return QUANTITY_LINEAR;
  if (is_spelled(c, attribute, "erased") || is_spelled(c, attribute, "0")) return QUANTITY_ERASED;
  bool is_unrestricted = is_spelled(c, attribute, "unrestricted") || is_spelled(c, attribute, "ω");
  return is_unrestricted ? QUANTITY_UNRESTRICTED : QUANTITY_UNWRITTEN;
}

void reject_attribute(Checker *c, NodeId attribute) {
  if (c->module->is_library) return;
  Span span = span_of(c, attribute);
  if (is_spelled(c, attribute, "test")) {
    error_at(c, ERROR_MISPLACED, span, "`@test` goes by itself on a function at the top level");
  } else if (quantity_named(c, attribute) == QUANTITY_LINEAR) {
    error_at(c, ERROR_MISPLACED, span, "`@linear` goes on a parameter, a `let`, a struct or an enum");
  } else if (quantity_named(c, attribute)) {
    error_at(c, ERROR_MISPLACED, span, "`@%s` goes on a parameter or a `let`", spelling_of(c, attribute));
  } else {
    error_at(c, ERROR_UNKNOWN_VALUE, span, "unknown attribute `@%s`", spelling_of(c, attribute));
  }
}

// `suffix` is what follows a colon after the name, if anything does.
Quantity read_quantity(Checker *c, NodeId attributes, NodeId suffix) {
  Quantity quantity = quantity_named(c, suffix);
  for (uint32_t i = 0; i < child_count(c, attributes); i++) {
    NodeId attribute = child(c, attributes, i);
    Quantity named = quantity_named(c, attribute);
    if (!named) reject_attribute(c, attribute);
    if (named && quantity && named != quantity)
      error_at_node(c, ERROR_QUANTITY, attribute, "a variable has only one quantity");
    if (named) quantity = named;
  }
  return quantity;
}

// What the trait writes on this parameter of the method being checked, if that restricts it.
Quantity quantity_in_trait(Checker *c, uint32_t parameter) {
  const Definition *impl = c->definition->parent;
  const Definition *trait = impl && impl->kind == DEFINITION_IMPL ? impl->parent : NULL;
  Definition *declared = trait ? find_member(c->program, trait, c->definition->name) : NULL;
  if (!declared || declared->kind != DEFINITION_FUNCTION) return QUANTITY_UNWRITTEN;
  Checker there = checker_for(c->program, declared);
  NodeId parameters = child(&there, declared->node, FUNCTION_PARAMETERS);
  if (parameter >= child_count(&there, parameters)) return QUANTITY_UNWRITTEN;
  NodeId attributes = child(&there, child(&there, parameters, parameter), PARAMETER_ATTRIBUTES);
  Quantity quantity = child_count(&there, attributes) > 0 ? quantity_named(&there, child(&there, attributes, 0)) : 0;
  return quantity == QUANTITY_UNRESTRICTED ? QUANTITY_UNWRITTEN : quantity;
}

// For the variables that the pattern has just brought into scope.
void apply_quantity(Checker *c, uint32_t scope, Quantity quantity) {
  if (!quantity) return;
  c->body->is_tracked = true;
  for (uint32_t i = scope; i < c->analysis->scope.count; i++) {
    Local *local = c->analysis->scope.items[i].local;
    local->quantity = quantity;
    local->is_used |= quantity != QUANTITY_UNRESTRICTED;
  }
}

void reject_erased_use(Checker *c, NodeId node, Local *local) {
  Diagnostic *error = error_at_node(c, ERROR_QUANTITY, node, "`%s` is erased, so only a type may mention it",
                                    name_of(c->program, local->name));
  add_label(error, name_span(c, local->node), "declared erased here");
  add_help(error, "remove its quantity, if the running program needs the value");
  local->quantity = QUANTITY_UNWRITTEN;
}
