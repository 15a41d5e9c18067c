// From the syntax of a refinement to its predicate. That is a tree of types too, so that substituting a generic's
// arguments reaches the sizes in it.
#include "check/checker.h"

typedef struct {
  Checker *c;
  Symbol name;  // of the refined value, besides `self`
  bool is_self; // `self` is that value, wherever that makes sense
  TypeId base;
} Reader;

// A part of a predicate.
typedef struct {
  TypeId tree, type;
} Part;

static const Part BROKEN = {ERROR_TYPE, ERROR_TYPE};

static Part read_part(Reader *reader, NodeId node);

static Part reject_part(Checker *c, NodeId node, const char *what) {
  add_note(error_at(c, ERROR_REFINEMENT, span_of(c, node), "a predicate cannot %s", what),
           "it is linear arithmetic on `Int`s, with comparisons, `&&`, `||`, `!` and `len`");
  return BROKEN;
}

static TypeId plain_value_type(Checker *c, TypeId type) {
  type = without_mode(c->types, without_refinements(c->types, type));
  if (c->body) type = known_type(c, type);
  while (reference_mode(c->types, type))
    type = c->body ? shallow(c, type_argument(c->types, type, 0)) : type_argument(c->types, type, 0);
  return type;
}

static Symbol name_of_parameter(const Checker *c, NodeId parameter) {
  NodeId named = kind_of(c, parameter) == NODE_PARAMETER ? child(c, parameter, PARAMETER_PATTERN) : parameter;
  return kind_of(c, named) == NODE_PATTERN_BINDING || kind_of(c, named) == NODE_FIELD ? symbol_of(c, named) : 0;
}

static uint32_t add_binder(Checker *c, Binder binder) {
  vector_push(c->arena, &c->analysis->binders, binder);
  return c->analysis->binders.count;
}

// The parameters of a function only get their numbers once one of them is mentioned. The tree is NO_TYPE if none has
// the name.
static Part find_parameter(Checker *c, Symbol name) {
  for (Signature *signature = c->signature; signature; signature = signature->outer) {
    for (uint32_t i = signature->known; i-- > 0;) {
      if (name_of_parameter(c, child(c, signature->parameters, i)) != name) continue;
      if (signature->first_binder == 0) {
        signature->first_binder = c->analysis->binders.count + 1;
        for (uint32_t j = 0; j < child_count(c, signature->parameters); j++)
          add_binder(c, (Binder){.name = name_of_parameter(c, child(c, signature->parameters, j))});
      }
      return (Part){type_leaf(c->types, TYPE_BINDER, signature->first_binder + i),
                    plain_value_type(c, c->types->stack.items[signature->height + i])};
    }
  }
  return (Part){0};
}

static Part find_variable(Checker *c, Symbol name) {
  Part parameter = find_parameter(c, name);
  Local *local = c->body && !parameter.tree ? find_local(c, name) : NULL;
  if (!local) return parameter;
  local->is_used = true;
  return (Part){type_leaf(c->types, TYPE_BINDER, add_binder(c, (Binder){name, local})),
                plain_value_type(c, local->type)};
}

static Part number_part(Checker *c, int64_t number, TypeId type) { return (Part){size_number(c->types, number), type}; }

static Part read_closed(Checker *c, NodeId node) {
  int64_t number;
  return evaluate_size(c, node, &number) ? number_part(c, number, INT_TYPE) : BROKEN;
}

static Part read_name(Reader *reader, NodeId node) {
  Checker *c = reader->c;
  Symbol name = symbol_of(c, node);
  if (child(c, node, 0) != NO_NODE) return read_closed(c, node);
  if (name == reader->name || (name == WORD_SELF && reader->is_self))
    return (Part){type_leaf(c->types, TYPE_BINDER, SELF_BINDER), reader->base};
  Part variable = find_variable(c, name);
  if (variable.tree) return variable;
  if (is_size_parameter(c, find_own_type(c, name))) return (Part){resolve_size(c, node), INT_TYPE};
  if (find_definition(c, NAMESPACE_VALUE, name)) return read_closed(c, node);
  Diagnostic *error =
      error_at(c, ERROR_UNKNOWN_VALUE, span_of(c, node), "unknown name `%s` in a predicate", spelling_of(c, node));
  add_note(error, "a predicate may mention `self`, earlier parameters, variables in scope, sizes and constants");
  if (c->definition->is_resolving_fields)
    add_help(error, "to relate two fields, refine the whole: `{from: Int, to: Int} where (self.from <= self.to)`");
  return BROKEN;
}

// In a method, `self.items` cannot be about a number or `()`, so it is about the receiver.
static Part read_container(Reader *reader, NodeId node) {
  Checker *c = reader->c;
  bool is_self = kind_of(c, node) == NODE_NAME && symbol_of(c, node) == WORD_SELF;
  Part receiver =
      is_self && (reader->base < STRING_TYPE || reader->base == UNIT_TYPE) ? find_variable(c, WORD_SELF) : (Part){0};
  return receiver.tree ? receiver : read_part(reader, node);
}

static Part read_member(Reader *reader, NodeId node) {
  Checker *c = reader->c;
  Part base = read_container(reader, child(c, node, 0));
  const Token *token = node_token(c->syntax, node);
  bool is_named = token->kind != TOKEN_INTEGER;
  if (base.type == ERROR_TYPE) return BROKEN;
  note_meaning(c, node, NULL, base.type);
  if (type_definition(c->program, base.type)) resolve_fields(c->program, type_definition(c->program, base.type));
  uint64_t index =
      is_named ? find_field(c->program, base.type, token->value) : c->syntax->numbers.items[token->value].integer;
  if (is_named ? index == NO_FIELD
               : type_kind(c->types, base.type) != TYPE_TUPLE || index >= type_at(c->types, base.type)->count) {
    report_no_field(c, node, base.type);
    return BROKEN;
  }
  Field field = field_at(c->program, base.type, 0, (uint32_t)index);
  return (Part){type_around(c->types, TYPE_MEMBER, member_key(field.name, (uint32_t)index), base.tree),
                plain_value_type(c, field.type)};
}

static bool is_builtin_len(Checker *c, NodeId name) {
  if (!is_spelled(c, name, "len")) return false;
  const Definition *found = find_definition(c, NAMESPACE_VALUE, symbol_of(c, name));
  return kind_of(c, name) == NODE_MEMBER || child(c, name, 0) != NO_NODE || (found && found->module->is_library);
}

static bool mentions_variable(const Reader *reader, NodeId node) {
  Checker *c = reader->c;
  Symbol name = kind_of(c, node) == NODE_NAME && child(c, node, 0) == NO_NODE ? symbol_of(c, node) : 0;
  bool does = name && (name == WORD_SELF || name == reader->name || find_variable(c, name).tree);
  for (uint32_t i = 0; i < child_count(c, node) && !does; i++) does = mentions_variable(reader, child(c, node, i));
  return does;
}

static Part read_call(Reader *reader, NodeId node) {
  Checker *c = reader->c;
  NodeId callee = child(c, node, 0);
  bool is_method = kind_of(c, callee) == NODE_MEMBER;
  if (!is_builtin_len(c, callee) || child_count(c, node) != 2U - is_method)
    return mentions_variable(reader, node)
               ? reject_part(c, node, "call any function but the built-in `len` on a variable")
               : read_closed(c, node);
  NodeId argument = is_method ? child(c, callee, 0) : child(c, node, 1);
  Part sequence = read_container(reader, argument);
  if (sequence.type == ERROR_TYPE) return BROKEN;
  if (sequence.type != STRING_TYPE && type_kind(c->types, sequence.type) != TYPE_ARRAY)
    return reject_part(c, argument, "take the length of anything but an array or a string");
  return (Part){type_around(c->types, TYPE_MEMBER, LENGTH_KEY, sequence.tree), INT_TYPE};
}

static Part read_literal(Checker *c, NodeId node) {
  const Token *token = node_token(c->syntax, node);
  if (token->kind == TOKEN_TRUE || token->kind == TOKEN_FALSE)
    return (Part){type_leaf(c->types, TYPE_OPERATION, token->kind), BOOL_TYPE};
  if (token->kind == TOKEN_CHAR) return number_part(c, token->value, CHAR_TYPE);
  if (token->kind == TOKEN_INTEGER) return (Part){resolve_size(c, node), INT_TYPE};
  return reject_part(c, node, "mention a `Float` or a `String`");
}

static bool has_type(Checker *c, NodeId node, Part part, TypeId wanted) {
  if (part.type == wanted || part.type == ERROR_TYPE) return part.type == wanted && part.tree != ERROR_TYPE;
  if (part.type == FLOAT_TYPE)
    reject_part(c, node, "mention a `Float`");
  else
    report_mismatch(c, node, part.type, wanted);
  return false;
}

// A size cannot hold a number beyond 64 bits, so such a product stays an operation.
static bool has_size_as_product(const Checker *c, TypeId left, TypeId right) {
  int64_t a;
  int64_t b;
  return type_kind(c->types, left) == TYPE_SIZE && type_kind(c->types, right) == TYPE_SIZE &&
         !(is_number(c->types, left, &a) && is_number(c->types, right, &b) && __builtin_mul_overflow(a, b, &a));
}

static Part read_unary(Reader *reader, NodeId node) {
  Checker *c = reader->c;
  TokenKind operation = node_token(c->syntax, node)->kind;
  // The least Int can only be written with its sign.
  const Expression *literal = infer_literal(c, node);
  if (literal && literal->type == INT_TYPE) return number_part(c, literal->bits, INT_TYPE);
  Part operand = read_part(reader, child(c, node, 0));
  if (operation == TOKEN_STAR) return operand;
  if (operation == TOKEN_TILDE) return reject_part(c, node, "use this operator");
  if (!has_type(c, child(c, node, 0), operand, operation == TOKEN_BANG ? BOOL_TYPE : INT_TYPE)) return BROKEN;
  if (has_size_as_product(c, size_number(c->types, -1), operand.tree))
    return (Part){size_subtract(c->types, size_number(c->types, 0), operand.tree), INT_TYPE};
  return (Part){type_around(c->types, TYPE_OPERATION, operation, operand.tree), operand.type};
}

// NULL if the prover can follow it.
static const char *find_obstacle(Checker *c, TokenKind operation, TypeId left, TypeId right) {
  int64_t number;
  bool is_right_known = is_number(c->types, right, &number);
  if (operation == TOKEN_SLASH || operation == TOKEN_PERCENT)
    return is_right_known && number > 0 ? NULL : "divide by anything but a positive constant";
  if (operation != TOKEN_STAR) return operation == TOKEN_PLUS || operation == TOKEN_MINUS ? NULL : "use this operator";
  return is_right_known || is_number(c->types, left, &number) ? NULL : "multiply two values that are not constants";
}

static Part combine(Checker *c, NodeId node, TokenKind operation, Part left, Part right) {
  Precedence level = TOKEN_FACTS[operation].precedence;
  bool is_logical = level == PRECEDENCE_AND || level == PRECEDENCE_OR;
  bool is_comparison = level == PRECEDENCE_COMPARISON;
  TypeId type = is_logical                                                            ? BOOL_TYPE
                : is_comparison && (left.type == CHAR_TYPE || left.type == BOOL_TYPE) ? left.type
                                                                                      : INT_TYPE;
  if (right.type == ERROR_TYPE || !has_type(c, child(c, node, 0), left, type) || !has_type(c, node, right, type))
    return BROKEN;
  if (operation == TOKEN_STAR && has_size_as_product(c, left.tree, right.tree))
    return (Part){size_multiply(c->types, left.tree, right.tree), INT_TYPE};
  const char *obstacle = is_logical || is_comparison ? NULL : find_obstacle(c, operation, left.tree, right.tree);
  if (obstacle) return reject_part(c, node, obstacle);
  return (Part){type_intern(c->types, TYPE_OPERATION, operation | (is_comparison && type == BOOL_TYPE ? ON_TRUTHS : 0),
                            (TypeId[]){left.tree, right.tree}, 2),
                is_comparison ? BOOL_TYPE : type};
}

static Part read_operators(Reader *reader, NodeId node) {
  Checker *c = reader->c;
  Part left = read_part(reader, child(c, node, 0));
  for (uint32_t i = 1; i < child_count(c, node); i++) {
    NodeId right = child(c, node, i);
    left = combine(c, node, c->syntax->tokens.items[operator_before(c, right)].kind, left, read_part(reader, right));
  }
  return left;
}

static Part read_part(Reader *reader, NodeId node) {
  Checker *c = reader->c;
  NodeKind kind = kind_of(c, node);
  if (kind == NODE_GROUP) return read_part(reader, child(c, node, 0));
  if (kind == NODE_NAME) return read_name(reader, node);
  if (kind == NODE_MEMBER) return read_member(reader, node);
  if (kind == NODE_CALL) return read_call(reader, node);
  if (kind == NODE_LITERAL) return read_literal(c, node);
  if (kind == NODE_UNARY) return read_unary(reader, node);
  if (kind == NODE_OPERATORS) return read_operators(reader, node);
  return reject_part(c, node, kind == NODE_INDEX ? "look at an element" : "hold this kind of expression");
}

// A parameter, a field or a variable may go by its own name in a refinement of the whole of it.
static Symbol own_name_in(const Checker *c, NodeId refinement) {
  NodeId node = c->declared.type;
  while (node != refinement && (kind_of(c, node) == NODE_TYPE_REFINED || kind_of(c, node) == NODE_TYPE_MODE ||
                                kind_of(c, node) == NODE_TYPE_GROUP))
    node = child(c, node, 0);
  return node == refinement ? c->declared.name : 0;
}

TypeId resolve_declared_type(Checker *c, NodeId declaration, NodeId type) {
  Declared outer = c->declared;
  c->declared = (Declared){name_of_parameter(c, declaration), type};
  TypeId resolved = resolve_refined_type(c, type);
  c->declared = outer;
  return resolved;
}

// A refinement of a reference is one of what it points to.
static TypeId refine(Checker *c, TypeId base, TypeId predicate) {
  Mode mode = reference_mode(c->types, base);
  if (mode) return type_around(c->types, TYPE_REFERENCE, mode, refine(c, type_argument(c->types, base, 0), predicate));
  return type_intern(c->types, TYPE_REFINED, 0, (TypeId[]){base, predicate}, 2);
}

TypeId resolve_refinement(Checker *c, NodeId node) {
  TypeId base = resolve_refined_type(c, child(c, node, 0));
  bool is_braced = node_token(c->syntax, node)->kind != TOKEN_WHERE;
  Reader reader = {c, is_braced ? symbol_of(c, node) : own_name_in(c, node),
                   !is_braced || !find_parameter(c, WORD_SELF).tree, plain_value_type(c, base)};
  Part predicate = read_part(&reader, child(c, node, 1));
  return has_type(c, child(c, node, 1), predicate, BOOL_TYPE) ? refine(c, base, predicate.tree) : base;
}
