// Holes and `unreachable`: expressions that stand where no code has been written, and panic when they are reached.
#include "check/checker.h"

// More than this would bury the type that the warning is about.
enum { MOST_VARIABLES_SHOWN = 10 };

static Expression *new_panic(Checker *c, NodeId node, const char *message) {
  Expression *text = new_string(c, node, symbol_for(c, message));
  return call_on(c, node, library_definition(c->program, "prelude", NAMESPACE_VALUE, "panic"), text);
}

bool names_unreachable(const Checker *c, NodeId name) {
  return symbol_of(c, name) == WORD_UNREACHABLE && child(c, name, 0) == NO_NODE &&
         !find_definition(c, NAMESPACE_VALUE, WORD_UNREACHABLE);
}

Expression *infer_unreachable(Checker *c, NodeId node) { return new_panic(c, node, "reached `unreachable`"); }

// Innermost first. The code that fills the hole may use any of them, so none counts as unused.
static Locals variables_in_scope(Checker *c) {
  Locals variables = {0};
  for (uint32_t i = c->analysis->scope.count; i-- > 0;) {
    Local *local = c->analysis->scope.items[i].local;
    if (find_local(c, local->name) != local) continue;
    local->is_used = true;
    if (!is_resumption(c, local) && local->quantity != QUANTITY_ERASED) vector_push(c->arena, &variables, local);
  }
  return variables;
}

// Its type is not Never, or what follows it would be called unreachable. To ownership it is a panic like any other, so
// nothing has to be used up on the way through it.
Expression *infer_hole(Checker *c, NodeId node, TypeId expected) {
  Hole hole = {node, expected != NO_TYPE ? expected : fresh_variable(c), variables_in_scope(c)};
  vector_push(c->arena, &c->body->holes, hole);
  Expression *panic =
      new_panic(c, node, format_string(c->arena, "reached the hole `%s`", show_span(c, span_of(c, node))));
  return new_unary(c, EXPRESSION_FROM_NEVER, node, hole.type, panic);
}

// A reference is followed, or taken, where that helps.
static TypeId plain_type(Checker *c, TypeId type) {
  type = settled(c, type);
  while (reference_mode(c->types, type)) type = type_argument(c->types, type, 0);
  return type_erase(c->types, type);
}

// A variable with just the hole's type is worth pointing out. If that type is wholly open, none is.
static bool fits(Checker *c, const Hole *hole, const Local *variable) {
  TypeId wanted = plain_type(c, hole->type);
  TypeId given = plain_type(c, variable->type);
  if (type_kind(c->types, wanted) == TYPE_VARIABLE) return false;
  return wanted == given ||
         (type_has(c->types, wanted, HAS_VARIABLE) && matches_pattern(c->types, given, wanted, NULL));
}

static void list_variables(Checker *c, Diagnostic *warning, const Hole *hole) {
  uint32_t count = 0;
  for (int round = 0; round < 2; round++) {
    vector_for (variable, &hole->variables) {
      if (fits(c, hole, *variable) != (round == 0) || count++ >= MOST_VARIABLES_SHOWN) continue;
      add_note(warning, "`%s: %s` %s", name_of(c->program, (*variable)->name), show_type(c, (*variable)->type),
               round == 0 ? "fits" : "is in scope");
    }
  }
  if (count > MOST_VARIABLES_SHOWN) add_note(warning, "and %u more in scope", count - MOST_VARIABLES_SHOWN);
}

// At the end of the body, since what comes after a hole often tells its type.
void report_holes(Checker *c) {
  vector_for (hole, &c->body->holes) {
    TypeKind kind = shallow_kind(c, hole->type);
    const char *wanted = kind == TYPE_VARIABLE || kind == TYPE_ERROR
                             ? "may have any type"
                             : format_string(c->arena, "has the type `%s`", show_type(c, hole->type));
    Span span = span_of(c, hole->node);
    list_variables(c, error_at(c, WARNING_HOLE, span, "the hole `%s` %s", show_span(c, span), wanted), hole);
  }
}
