// Looking into a value: a field, an element or a slice. Where the value's type is not known yet, as with the parameter
// in `let first = |p| p.x;`, the question is postponed until it is.
#include "check/checker.h"

// Past this many, postponed questions wait for the end of the body, so that retrying them stays cheap.
enum { MOST_RETRIED_EARLY = 64 };

void report_no_field(Checker *c, NodeId name, TypeId type) {
  c->flaw_count++;
  if (type == ERROR_TYPE) return;
  const char *wanted = show_span(c, name_span(c, name));
  Diagnostic *error = error_at_name(c, ERROR_NO_FIELD, name, "`%s` has no field `%s`", show_type(c, type), wanted);
  Suggestion suggestion = suggestion_for(wanted);
  for (uint32_t i = 0; has_named_fields(c, type) && i < field_count(c->program, type, 0); i++) {
    suggestion_consider(&suggestion, name_of(c->program, field_at(c->program, type, 0, i).name));
  }
  if (is_spelled(c, name, "len") || is_spelled(c, name, "length"))
    add_help(error, "the length of `x` is `len(x)` or `x.len()`");
  suggest(error, suggestion);
  Symbol symbol = node_token(c->syntax, name)->kind == TOKEN_IDENTIFIER ? symbol_of(c, name) : 0;
  if (symbol && find_inherent_method(c, settled(c, type), symbol))
    add_help(error, "`%s` is a method: call it, on a value whose type is known by then", wanted);
}

// A value of a private struct can leave its file, but its fields do not.
void reject_private_fields(Checker *c, NodeId node, TypeId type) {
  const Definition *declared = type_definition(c->program, type);
  if (!declared || declared->kind != DEFINITION_STRUCT || is_visible_from(c->module, declared)) return;
  error_at_node(c, ERROR_PRIVATE, node, "`%s` is private to `%s`, and so are its fields",
                name_of(c->program, declared->name), declared->module->path);
}

static TypeId field_type(Checker *c, const Expression *access, TypeId base) {
  reject_private_fields(c, access->node, base);
  note_fields(c, base);
  note_meaning(c, access->node, NULL, base);
  bool is_in_tuple = type_kind(c->types, base) == TYPE_TUPLE && access->position < type_at(c->types, base)->count;
  uint32_t index = access->name  ? find_field(c->program, base, access->name)
                   : is_in_tuple ? access->position
                                 : NO_FIELD;
  if (index != NO_FIELD) return field_at(c->program, base, 0, index).type;
  report_no_field(c, access->node, base);
  return ERROR_TYPE;
}

static TypeId element_type(Checker *c, const Expression *access, const Expression *sequence) {
  TypeId type = shallow(c, sequence->type);
  if (type_kind(c->types, type) == TYPE_ARRAY) return type_argument(c->types, type, 0);
  if (type == STRING_TYPE) return CHAR_TYPE;
  c->flaw_count++;
  if (type == ERROR_TYPE) return ERROR_TYPE;
  bool is_loop = access->kind == EXPRESSION_FOR_EACH;
  Diagnostic *error = error_at_node(c, ERROR_MISMATCH, sequence->node, "expected %san array or a string, found `%s`",
                                    is_loop ? "a range, " : "", show_type(c, type));
  if (is_loop && type_definition(c->program, type))
    add_note(error, "a `for` also takes an `Iterator`, if its type is known where the loop starts");
  if (is_loop && type == INT_TYPE) add_help(error, "to count, write `for i in 0..n`");
  if (!is_loop && type_kind(c->types, type) == TYPE_TUPLE)
    add_help(error, "a tuple's fields are `t.0`, `t.1` and so on");
  return ERROR_TYPE;
}

static Expression *base_of(const Expression *access) { return access->operands[access->kind == EXPRESSION_FOR_EACH]; }

static TypeId *result_of(Expression *access) {
  return access->kind == EXPRESSION_FOR_EACH ? &access->local->type : &access->type;
}

static bool is_answerable(Checker *c, const Expression *access) {
  return shallow_kind(c, base_of(access)->type) != TYPE_VARIABLE;
}

static TypeId answer(Checker *c, Expression *access) {
  const Expression *base = access->operands[access->kind == EXPRESSION_FOR_EACH] =
      follow_references(c, base_of(access));
  return access->kind == EXPRESSION_FIELD ? field_type(c, access, shallow(c, base->type))
                                          : element_type(c, access, base);
}

// Gives a type to a field, an index, or the variable of a `for` over a sequence.
void resolve_access(Checker *c, Expression *access) {
  known_type(c, base_of(access)->type);
  if (is_answerable(c, access)) {
    *result_of(access) = shallow(c, answer(c, access));
  } else {
    *result_of(access) = fresh_variable(c);
    vector_push(c->arena, &c->analysis->postponed, access);
  }
  keep_settled(c, result_of(access));
}

static bool retry_postponed(Checker *c) {
  Analysis *analysis = c->analysis;
  uint32_t before = analysis->postponed.count;
  uint32_t kept = 0;
  vector_for (access, &analysis->postponed) {
    if (is_answerable(c, *access)) {
      expect_type(c, (*access)->node, answer(c, *access), *result_of(*access));
    } else {
      analysis->postponed.items[kept++] = *access;
    }
  }
  analysis->postponed.count = kept;
  return kept < before;
}

// With nothing more to learn, a sequence is taken for an array. A record could be any of many.
static void give_up(Checker *c, Expression *access) {
  const Expression *base = base_of(access);
  if (access->kind != EXPRESSION_FIELD) {
    if (expect_type(c, access->node, base->type, type_around(c->types, TYPE_ARRAY, 0, *result_of(access)))) return;
  } else if (c->flaw_count == 0) {
    Diagnostic *error =
        error_at_node(c, ERROR_CANNOT_INFER, base->node, "cannot infer the type of this, so its fields are unknown");
    add_help(error, "give its variable a type");
  }
  unify(c, access->node, ERROR_TYPE, base->type);
}

void resolve_postponed(Checker *c, bool is_last_chance) {
  Analysis *analysis = c->analysis;
  if (c->has_older_questions) return;
  if (!is_last_chance && analysis->postponed.count + analysis->goals.count > MOST_RETRIED_EARLY) return;
  while (analysis->postponed.count + analysis->goals.count > 0) {
    if (pursue_goals(c) || retry_postponed(c)) continue;
    if (!is_last_chance) return;
    if (analysis->postponed.count > 0)
      give_up(c, analysis->postponed.items[0]);
    else
      give_up_goals(c);
  }
}

// For a rule that has to know the shape of a type now, if there is any way to.
TypeId known_type(Checker *c, TypeId type) {
  type = shallow(c, type);
  if (type_kind(c->types, type) != TYPE_VARIABLE) return type;
  resolve_postponed(c, false);
  return shallow(c, type);
}

Expression *infer_member(Checker *c, NodeId node, Expression *base) {
  const Token *token = node_token(c->syntax, node);
  Expression *access = new_unary(c, EXPRESSION_FIELD, node, ERROR_TYPE, base);
  if (token->kind == TOKEN_INTEGER) {
    uint64_t position = c->syntax->numbers.items[token->value].integer;
    access->position = position < NO_FIELD ? (uint32_t)position : NO_FIELD;
  } else {
    access->name = token->value;
  }
  resolve_access(c, access);
  return access;
}

Expression *infer_index(Checker *c, NodeId node) {
  Expression *sequence = infer_operand(c, child(c, node, 0), NO_TYPE);
  Expression *access =
      new_binary(c, EXPRESSION_INDEX, node, ERROR_TYPE, sequence, check_expression(c, child(c, node, 1), INT_TYPE));
  resolve_access(c, access);
  return access;
}

Expression *infer_slice(Checker *c, NodeId node, TypeId expected) {
  Expression *sequence =
      infer_followed(c, child(c, node, 0), type_kind(c->types, expected) == TYPE_ARRAY ? expected : NO_TYPE);
  NodeId from = child(c, node, 1);
  NodeId to = child(c, node, 2);
  Expression *slice = new_expression(c, EXPRESSION_SLICE, node, sequence->type, to != NO_NODE ? 3 : 2);
  slice->operands[0] = sequence;
  slice->operands[1] =
      from != NO_NODE ? check_expression(c, from, INT_TYPE) : new_expression(c, EXPRESSION_SCALAR, node, INT_TYPE, 0);
  if (to != NO_NODE) slice->operands[2] = check_expression(c, to, INT_TYPE);
  require(c, slice, sequence->type, NEED_SEQUENCE);
  return slice;
}
