// `unsafe { }` and its operations. They are the private functions of std/unsafe.affine, so no path or import reaches
// them, and they are looked for last, so that a program's own `read` or `write` keeps its meaning.
#include "check/checker.h"

Expression *infer_unsafe(Checker *c, NodeId node, TypeId expected) {
  c->unsafe_depth++;
  Expression *block = infer_expression(c, child(c, node, 0), expected);
  c->unsafe_depth--;
  return block;
}

void require_unsafe(Checker *c, NodeId name) {
  if (c->unsafe_depth > 0 || c->module->is_library) return;
  Diagnostic *error =
      error_at_name(c, ERROR_UNKNOWN_VALUE, name, "`%s` can only be used inside `unsafe { }`", spelling_of(c, name));
  add_note(error, "it does something that the compiler cannot check");
}

Definition *find_unsafe_operation(Checker *c, NodeId name) {
  static const char *const OPERATIONS[] = {"assume", "forget", "read", "write", "offset"};
  for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++) {
    if (is_spelled(c, name, OPERATIONS[i]) && !is_doubtful(c, name))
      return library_definition(c->program, "unsafe", NAMESPACE_VALUE, OPERATIONS[i]);
  }
  return NULL;
}

// As a value, an operation could be carried out of its block.
Expression *reject_unsafe_value(Checker *c, NodeId name) {
  require_unsafe(c, name);
  if (c->unsafe_depth > 0)
    error_at_node(c, ERROR_MISPLACED, name, "`%s` can only be called: it is not a value", spelling_of(c, name));
  return error_expression(c, name);
}
