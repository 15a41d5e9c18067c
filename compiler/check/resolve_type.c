// From the syntax of a type or a row to what it means.
#include "check/checker.h"

bool is_plain_name(const Checker *c, NodeId node) {
  return kind_of(c, node) == NODE_TYPE_NAME && child_count(c, node) == 1 && child(c, node, 0) == NO_NODE;
}

static void report_argument_count(Checker *c, DiagnosticCode code, NodeId node, uint32_t wanted) {
  error_at_node(c, code, node, "`%s` takes %u type argument%s, but has %u here", spelling_of(c, node), wanted,
                plural(wanted), child_count(c, node) - 1);
}

bool has_argument_count(Checker *c, NodeId node, uint32_t wanted) {
  uint32_t given = child_count(c, node) - 1;
  if (given == 0 && c->syntax->tokens.items[node_at(c->syntax, node)->end_token - 1].kind == TOKEN_RIGHT_BRACKET) {
    add_help(error_at_node(c, ERROR_TYPE_APPLICATION, node, "these brackets are empty"),
             "an array type is written `[%s]`", spelling_of(c, node));
    return false;
  }
  if (given == wanted) return true;
  if (!is_doubtful(c, node)) report_argument_count(c, ERROR_TYPE_APPLICATION, node, wanted);
  return false;
}

static TypeId report_kind(Checker *c, NodeId node, uint32_t wanted) {
  if (wanted == 0)
    error_at_node(c, ERROR_KIND, node, "this is not a type");
  else
    error_at_node(c, ERROR_KIND, node, "this should be a type constructor that takes %u type%s, written without them",
                  wanted, plural(wanted));
  return ERROR_TYPE;
}

static uint32_t arity_of(const Checker *c, TypeId id) {
  const Type *type = type_at(c->types, id);
  if (type->kind == TYPE_CONSTRUCTOR)
    return type->value > 0 ? c->program->definitions.items[type->value]->generics.count : 1;
  return generic_of(c, id) ? generic_of(c, id)->arity : 0;
}

// What the name stands for if it is a generic, `Self` or an associated type; otherwise NO_TYPE.
static TypeId resolve_own_type(Checker *c, NodeId node) {
  if (child(c, node, 0) == NO_NODE) return find_own_type(c, symbol_of(c, node));
  return find_type_in_scope(c, find_scope(c, child(c, node, 0)), symbol_of(c, node));
}

static TypeId resolve_constructor(Checker *c, NodeId node, uint32_t arity) {
  if (kind_of(c, node) != NODE_TYPE_NAME || child_count(c, node) > 1) return report_kind(c, node, arity);
  TypeId type = resolve_own_type(c, node);
  const Definition *definition = type == NO_TYPE ? resolve_type_name(c, node) : NULL;
  if (type == ERROR_TYPE || (type == NO_TYPE && !definition)) return ERROR_TYPE;
  if (definition && (definition->kind != DEFINITION_ALIAS || definition->node == NO_NODE))
    type = constructor_applied(c->types, definition->type);
  return arity_of(c, type) == arity && !(definition && type_has(c->types, definition->type, HAS_SIZE))
             ? type
             : report_kind(c, node, arity);
}

TypeId resolve_argument(Checker *c, NodeId node, Generic generic) {
  if (generic.arity > 0) return resolve_constructor(c, node, generic.arity);
  if (generic.is_size) return resolve_size_argument(c, node);
  if (generic.is_row) return resolve_effect_name(c, node);
  TypeId type = resolve_refined_type(c, node);
  TypeKind kind = type_kind(c->types, type);
  if (!generic.is_fields || kind == TYPE_RECORD || kind == TYPE_OPEN_RECORD || kind == TYPE_ERROR ||
      kind == TYPE_VARIABLE)
    return type;
  error_at_node(c, ERROR_KIND, node, "this should be a record, which supplies the other fields");
  return ERROR_TYPE;
}

static TypeId apply_own_type(Checker *c, NodeId node, TypeId type) {
  uint32_t arity = arity_of(c, type);
  uint32_t height = c->types->stack.count;
  if (type == ERROR_TYPE) return type;
  const Generic *generic = generic_of(c, type);
  if (generic && (generic->is_row || generic->is_size)) return report_kind(c, node, 0);
  if (arity != child_count(c, node) - 1) {
    report_argument_count(c, ERROR_KIND, node, arity);
    return ERROR_TYPE;
  }
  if (arity == 0) return generic && generic->is_fields ? type_finish_record(c->types, height, type) : type;
  type_push(c->types, type);
  for (uint32_t i = 1; i <= arity; i++) type_push(c->types, resolve_refined_type(c, child(c, node, i)));
  return type_finish_normal(c->types, height, TYPE_APPLY, 0);
}

// A constructor with a result type may use variables that it does not declare. A longer name is more likely a mistake.
static bool is_implicit_variable(Checker *c, NodeId node) {
  enum { LONGEST_NAME = 2 };
  return c->definition->is_indexed && is_plain_name(c, node) && strlen(spelling_of(c, node)) <= LONGEST_NAME &&
         !find_definition(c, NAMESPACE_TYPE, symbol_of(c, node));
}

static TypeId resolve_named_type(Checker *c, NodeId node) {
  TypeId own = resolve_own_type(c, node);
  if (own == NO_TYPE && is_implicit_variable(c, node))
    own = add_implicit_generic(c, (Generic){.name = symbol_of(c, node)});
  if (own != NO_TYPE) return apply_own_type(c, node, own);
  Definition *definition = resolve_type_name(c, node);
  if (!definition || definition->type == ERROR_TYPE) return ERROR_TYPE;
  if (definition->kind == DEFINITION_TRAIT) {
    add_help(error_at_node(c, ERROR_KIND, node, "`%s` is a trait, not a type", spelling_of(c, node)),
             "take a type parameter, as in `fn f[T: %s](x: T)`", spelling_of(c, node));
    return ERROR_TYPE;
  }
  if (definition->kind == DEFINITION_EFFECT) {
    add_help(error_at_node(c, ERROR_KIND, node, "`%s` is an effect, not a type", spelling_of(c, node)),
             "an effect goes in a row, as in `fn f() -> Int / %s`", spelling_of(c, node));
    return ERROR_TYPE;
  }
  return apply_definition(c, node, definition);
}

TypeId apply_definition(Checker *c, NodeId node, const Definition *definition) {
  uint32_t count = definition->generics.count;
  if (!has_argument_count(c, node, count)) return ERROR_TYPE;
  TypeId type = definition->refined ? definition->refined : definition->type;
  if (count == 0) return type;
  TypeId *arguments = arena_array(c->arena, TypeId, count);
  for (uint32_t i = 0; i < count; i++) {
    if (!definition->generics.items[i].name) return ERROR_TYPE;
    arguments[i] = resolve_argument(c, child(c, node, i + 1), definition->generics.items[i]);
  }
  if (definition->kind == DEFINITION_ALIAS)
    require_bounds(c, node, c->program->definitions.items[definition->id], arguments);
  return instantiate_type(c->program, type, arguments);
}

bool is_repeated_field(Checker *c, Map *seen, NodeId field) {
  NodeId *earlier = map_slot(c->arena, seen, symbol_of(c, field));
  if (*earlier == NO_NODE) {
    *earlier = field;
    return false;
  }
  report_duplicate(c, ERROR_DUPLICATE_FIELD, field, *earlier);
  return true;
}

// A function's signature may use a row that it does not declare.
static TypeId resolve_tail(Checker *c, NodeId rest) {
  NodeId name = child(c, rest, 0);
  TypeId tail = name != NO_NODE ? find_own_type(c, symbol_of(c, name)) : NO_TYPE;
  if (tail != NO_TYPE) {
    if (generic_of(c, tail) && generic_of(c, tail)->is_fields) return tail;
    error_at_node(c, ERROR_KIND, name, "`%s` is a type; a row is declared as `[..%s]`", spelling_of(c, name),
                  spelling_of(c, name));
    return ERROR_TYPE;
  }
  if (c->body && name == NO_NODE) return fresh_variable(c);
  if (c->body || c->definition->kind != DEFINITION_FUNCTION) {
    error_at_node(c, ERROR_UNKNOWN_TYPE, rest, "this row must be declared among the type parameters, as `[..r]`");
    return ERROR_TYPE;
  }
  return add_implicit_generic(c, (Generic){.name = name != NO_NODE ? symbol_of(c, name) : 0, .is_fields = true});
}

static TypeId resolve_record_type(Checker *c, NodeId node) {
  uint32_t height = c->types->stack.count;
  Map seen = {0};
  TypeId tail = NO_TYPE;
  for (uint32_t i = 0; i < child_count(c, node); i++) {
    NodeId field = child(c, node, i);
    if (kind_of(c, field) == NODE_REST) {
      if (tail != NO_TYPE) error_at_node(c, ERROR_MISPLACED, field, "a record has only one row of other fields");
      tail = resolve_tail(c, field);
    } else if (!is_repeated_field(c, &seen, field)) {
      TypeId type = fill_rows(c, resolve_declared_type(c, field, child(c, field, 0)), ROWS_ARE_IO);
      if (is_written_own(c, field))
        add_help(error_at_node(c, ERROR_MISPLACED, field, "only a declared type can have an `own` field"),
                 "declare this record as a struct");
      push_record_field(c->types, symbol_of(c, field), type);
    }
  }
  return type_finish_record(c->types, height, tail);
}

static TypeId reference_to(Checker *c, NodeId node, TypeId type) {
  if (has_flag(c, node, FLAG_OWN) || type == ERROR_TYPE) return type;
  return type_around(c->types, TYPE_REFERENCE, has_flag(c, node, FLAG_REF) ? MODE_REF : MODE_MUT, type);
}

// Adds the mode that stands on the node, if there is one. A second mode is a reference that is lent or given up.
TypeId with_mode(Checker *c, NodeId node, TypeId type) {
  Mode mode = has_flag(c, node, FLAG_OWN)   ? MODE_OWN
              : has_flag(c, node, FLAG_REF) ? MODE_REF
              : has_flag(c, node, FLAG_MUT) ? MODE_MUT
                                            : MODE_VALUE;
  if (mode == MODE_VALUE) return type;
  Mode inner = parameter_mode(c->types, type);
  type = without_mode(c->types, type);
  return type_around(c->types, TYPE_MODE, mode,
                     inner >= MODE_REF ? type_around(c->types, TYPE_REFERENCE, inner, type) : type);
}

TypeId resolve_parameter_type(Checker *c, NodeId parameter, NodeId node) {
  TypeId type = resolve_declared_type(c, parameter, node);
  Mode mode = reference_mode(c->types, type);
  if (mode) return type_around(c->types, TYPE_MODE, mode, type_argument(c->types, type, 0));
  return is_written_own(c, node) ? type_around(c->types, TYPE_MODE, MODE_OWN, type) : type;
}

void enter_signature(Checker *c, Signature *signature, NodeId parameters) {
  *signature = (Signature){.parameters = parameters, .height = c->types->stack.count, .outer = c->signature};
  c->signature = signature;
}

void push_parameter(Checker *c, TypeId type) {
  type_push(c->types, type);
  c->signature->known++;
}

TypeId finish_signature(Checker *c) {
  const Signature *signature = c->signature;
  c->signature = signature->outer;
  return type_finish(c->types, signature->height, TYPE_FUNCTION, signature->first_binder);
}

// Nothing can tell a function that this type describes what its own function parameters will do, so they may do IO.
static TypeId resolve_function_type(Checker *c, NodeId node) {
  NodeId parameters = child(c, node, 0);
  Signature signature;
  enter_signature(c, &signature, parameters);
  for (uint32_t i = 0; i < child_count(c, parameters); i++) {
    NodeId parameter = child(c, parameters, i);
    NodeId type = kind_of(c, parameter) == NODE_FIELD ? child(c, parameter, 0) : parameter;
    push_parameter(c, fill_rows(c, resolve_parameter_type(c, parameter, type), ROWS_ARE_IO));
  }
  type_push(c->types, child(c, node, 1) != NO_NODE ? resolve_refined_type(c, child(c, node, 1)) : UNIT_TYPE);
  type_push(c->types, child(c, node, 2) != NO_NODE ? resolve_row(c, child(c, node, 2)) : UNWRITTEN_ROW);
  TypeId function = finish_signature(c);
  note_meaning(c, node, NULL, function);
  return function;
}

static TypeId resolve_tuple_type(Checker *c, NodeId node) {
  uint32_t height = c->types->stack.count;
  for (uint32_t i = 0; i < child_count(c, node); i++) type_push(c->types, resolve_refined_type(c, child(c, node, i)));
  return type_finish(c->types, height, TYPE_TUPLE, 0);
}

static TypeId resolve_inferred_type(Checker *c, NodeId node) {
  if (c->body) return fresh_variable(c);
  error_at_node(c, ERROR_ANNOTATION_NEEDED, node,
                "a declaration's types must be written out; `_` only works inside a body");
  return ERROR_TYPE;
}

TypeId refusing_refinements(Checker *c, NodeId node, TypeId type) {
  if (!type_has(c->types, type, HAS_REFINEMENT)) return type;
  add_note(error_at_node(c, ERROR_TYPE_APPLICATION, node, "a refinement cannot stand here; write `%s`",
                         show_type(c, without_refinements(c->types, type))),
           "impls, bounds, effects and constructors' results go by the plain type");
  return without_refinements(c->types, type);
}

TypeId resolve_type(Checker *c, NodeId node) { return refusing_refinements(c, node, resolve_refined_type(c, node)); }

TypeId resolve_refined_type(Checker *c, NodeId node) {
  NodeId first = child(c, node, 0);
  switch (kind_of(c, node)) {
  case NODE_TYPE_NAME: return resolve_named_type(c, node);
  case NODE_TYPE_INFERRED: return resolve_inferred_type(c, node);
  case NODE_TYPE_GROUP: return resolve_refined_type(c, first);
  case NODE_TYPE_TUPLE: return resolve_tuple_type(c, node);
  case NODE_TYPE_ARRAY: return type_around(c->types, TYPE_ARRAY, 0, resolve_refined_type(c, first));
  case NODE_TYPE_RECORD: return resolve_record_type(c, node);
  case NODE_TYPE_FUNCTION: return resolve_function_type(c, node);
  case NODE_TYPE_MODE: return reference_to(c, node, resolve_refined_type(c, first));
  case NODE_TYPE_SIZE: return report_kind(c, node, 0);
  case NODE_TYPE_REFINED: return resolve_refinement(c, node); CASES_NOT_A_TYPE break;
  }
  Diagnostic *error = error_at_node(c, ERROR_MISPLACED, node, "only a parameter or a field has a name");
  add_help(error, "a type with named fields is written in braces");
  return ERROR_TYPE;
}

typedef struct {
  Checker *c;
  MissingRows meaning;
} Filling;

static TypeId missing_row(Checker *c, MissingRows meaning) {
  switch (meaning) {
  case ROWS_ARE_IO: break;
  case ROWS_ARE_SLOTS: return new_row_slot(c, NO_TYPE);
  case ROWS_ARE_INFERRED: return fresh_row(c);
  case ROWS_ARE_GENERIC: return add_implicit_generic(c, (Generic){.is_row = true});
  }
  return IO_ROW;
}

static TypeId fill_row(void *context, TypeId type) {
  const Filling *filling = context;
  Types *types = filling->c->types;
  if (type_kind(types, type) != TYPE_FUNCTION || function_row(types, type) != UNWRITTEN_ROW) return type;
  return function_with_row(types, type, missing_row(filling->c, filling->meaning));
}

TypeId fill_rows(Checker *c, TypeId type, MissingRows meaning) {
  return type_map(c->types, type, HAS_FUNCTION, fill_row, &(Filling){c, meaning});
}

// A type written inside a body, or NO_TYPE where none was.
TypeId resolve_annotation(Checker *c, NodeId declaration, NodeId node) {
  return node == NO_NODE ? NO_TYPE : fill_rows(c, resolve_declared_type(c, declaration, node), ROWS_ARE_INFERRED);
}
