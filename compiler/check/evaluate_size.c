// Values that a type or a pattern cannot do without, so that failing to evaluate one is an error.
//
// A size becomes the body of a constant without a name. It is then checked like any other body, bounds and rows too.
#include "check/evaluator.h"

static Diagnostic *report_unknown(Checker *c, DiagnosticCode code, NodeId node, const char *reason) {
  return error_at(c, code, span_of(c, node), "the compiler must know this value, but %s", reason);
}

static void report_stop(Checker *c, NodeId node, const Evaluator *e) {
  c->flaw_count++;
  // A tree can be wrong in a way that is only reported later, or never, now that nothing calls it.
  if (e->state == STOPPED_AT_ERROR && c->module->diagnostics.error_count + c->syntax->diagnostics.error_count > 0)
    return;
  Diagnostic *error =
      report_unknown(c, e->state == STOPPED_AT_LIMIT ? ERROR_LIMIT : ERROR_TYPE_APPLICATION, node, e->reason);
  Span whole = span_of(c, node);
  bool is_apart = e->culprit.source != whole.source || e->culprit.start != whole.start || e->culprit.end != whole.end;
  if (e->culprit.source && is_apart) add_label(error, e->culprit, "evaluation stops here");
  add_note(error, "the compiler evaluates constants, and calls of pure `total` functions with known arguments");
}

bool evaluate_constant(Checker *c, NodeId mention, Definition *constant, int64_t *value) {
  if (constant->is_mutable) {
    report_unknown(c, ERROR_TYPE_APPLICATION, mention,
                   format_string(c->arena, "`%s` is a `const mut`", name_of(c->program, constant->name)));
  } else if (!constant->is_known) {
    Evaluator evaluator;
    constant->known_value = evaluate_definition(&evaluator, c->program, constant).bits;
    constant->is_known = is_running(&evaluator);
    if (!constant->is_known) report_stop(c, mention, &evaluator);
    arena_free(&evaluator.arena);
  }
  *value = constant->known_value;
  return constant->is_known;
}

static bool is_parameter_of(const Checker *c, NodeId function, Symbol name) {
  NodeId parameters = kind_of(c, function) == NODE_FUNCTION ? child(c, function, FUNCTION_PARAMETERS) : NO_NODE;
  for (uint32_t i = 0; i < child_count(c, parameters); i++) {
    NodeId pattern = child(c, child(c, parameters, i), PARAMETER_PATTERN);
    if (kind_of(c, pattern) == NODE_PATTERN_BINDING && symbol_of(c, pattern) == name) return true;
  }
  return false;
}

// While a signature is resolved, the variables in scope are those of whichever body needed it.
static bool is_variable(const Checker *c, Symbol name) {
  vector_for (generic, &c->definition->generics) {
    if (generic->name == name) return true;
  }
  return c->body ? find_local(c, name) != NULL : is_parameter_of(c, c->definition->node, name);
}

static NodeId find_variable(const Checker *c, NodeId node) {
  bool is_name = kind_of(c, node) == NODE_NAME || kind_of(c, node) == NODE_TYPE_NAME;
  if (is_name && child(c, node, 0) == NO_NODE && is_variable(c, symbol_of(c, node))) return node;
  NodeId found = NO_NODE;
  for (uint32_t i = 0; i < child_count(c, node) && found == NO_NODE; i++) found = find_variable(c, child(c, node, i));
  return found;
}

void check_size(Checker *c) {
  NodeId node = c->definition->node;
  c->frame->row = fresh_row(c);
  Expression *value =
      kind_of(c, node) == NODE_TYPE_NAME ? infer_name(c, node, INT_TYPE) : infer_expression(c, node, INT_TYPE);
  c->definition->code.body = coerce(c, value, INT_TYPE);
}

// The evaluator only meets the effects on the path that it takes.
void reject_impure_size(Program *program, Definition *size) {
  if (!size->is_known || evaluate_row(program, size->body, size->body->row) == PURE_ROW) return;
  Checker c = checker_for(program, size);
  report_unknown(&c, ERROR_TYPE_APPLICATION, size->node, "it calls a function that is not pure");
}

static Definition *declare_size(Checker *c, NodeId expression) {
  Symbol name = symbol_intern(c->program->symbols, text_of("size"));
  Definition *size = add_definition(c->program, c->module, DEFINITION_CONSTANT, expression, name);
  size->type = INT_TYPE;
  size->is_size = size->is_resolved = c->analysis->has_known_calls = true;
  return size;
}

bool evaluate_size(Checker *c, NodeId expression, int64_t *value) {
  NodeId variable = find_variable(c, expression);
  if (variable != NO_NODE) {
    report_unknown(c, ERROR_TYPE_APPLICATION, variable,
                   format_string(c->arena, "`%s` is not known: it is no constant", spelling_of(c, variable)));
    return false;
  }
  c->program->sizes_under_way++;
  register_impls_early(c->program, c->module);
  bool is_known = evaluate_constant(c, expression, declare_size(c, expression), value);
  c->program->sizes_under_way--;
  return is_known;
}
