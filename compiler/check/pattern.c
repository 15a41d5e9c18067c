// Checking a pattern against the type of what it matches, and declaring its variables.
#include "check/checker.h"

typedef struct {
  Checker *c;
  bool is_mutable;
  bool is_lent; // the part being checked is behind a reference
  Locals locals;
  Locals bound; // by the alternatives being checked: each `|` must bind the same set
} PatternBinder;

Pattern *new_pattern(Checker *c, PatternKind kind, NodeId node, TypeId type, uint32_t count) {
  Pattern *pattern = arena_allocate_zeroed(c->arena, sizeof(Pattern) + count * sizeof(Pattern *));
  pattern->kind = kind;
  pattern->node = node;
  pattern->type = shallow(c, type);
  pattern->count = count;
  if (kind == PATTERN_CONSTRUCTOR) note_fields(c, pattern->type);
  keep_settled(c, &pattern->type);
  return pattern;
}

static Pattern *check_part(PatternBinder *binder, NodeId node, TypeId type);

// The variables inside a pattern that makes no sense are still declared, so that their uses are no further errors.
static Pattern *abandon(PatternBinder *binder, NodeId node) {
  Checker *c = binder->c;
  c->flaw_count++;
  for (uint32_t i = 0; i < child_count(c, node); i++) {
    NodeId part = child(c, node, i);
    (void)(kind_of(c, part) == NODE_PATTERN_BINDING ? check_part(binder, part, ERROR_TYPE) : abandon(binder, part));
  }
  return new_pattern(c, PATTERN_ANY, node, ERROR_TYPE, 0);
}

static bool matches_type(Checker *c, NodeId node, TypeId own, TypeId subject) {
  if (own == ERROR_TYPE || shallow(c, subject) == ERROR_TYPE) return false;
  if (unify(c, node, subject, own)) return true;
  add_label(report_mismatch(c, node, own, subject), span_of(c, node), "this pattern cannot match the value");
  return false;
}

static Local *find_among(const Locals *locals, uint32_t from, uint32_t to, Symbol name) {
  for (uint32_t i = from; i < to; i++) {
    if (locals->items[i]->name == name) return locals->items[i];
  }
  return NULL;
}

static Pattern *check_binding(PatternBinder *binder, NodeId node, TypeId type) {
  Checker *c = binder->c;
  Local *local = find_local(c, symbol_of(c, node));
  if (local && binder->locals.count > 0 && local->index >= binder->locals.items[0]->index) {
    if (find_among(&binder->bound, 0, binder->bound.count, local->name))
      report_duplicate(c, ERROR_DUPLICATE, node, local->node);
    else
      expect_type(c, node, type, local->type);
  } else {
    local = new_local(c, node, symbol_of(c, node), with_room_for_effects(c, node, type));
    bring_into_scope(c, local);
    vector_push(c->arena, &binder->locals, local);
  }
  local->is_mutable |= binder->is_mutable || has_flag(c, node, FLAG_MUT);
  local->mode = (binder->is_lent || local->mode == MODE_REF) && !local->is_mutable ? MODE_REF : MODE_VALUE;
  vector_push(c->arena, &binder->bound, local);
  Pattern *pattern = new_pattern(c, PATTERN_ANY, node, type, child_count(c, node));
  pattern->local = local;
  if (pattern->count > 0) pattern->parts[0] = check_part(binder, child(c, node, 0), type);
  return pattern;
}

static Pattern *check_alternatives(PatternBinder *binder, NodeId node, TypeId type) {
  Checker *c = binder->c;
  Pattern *pattern = new_pattern(c, PATTERN_OR, node, type, child_count(c, node));
  uint32_t before = binder->bound.count;
  uint32_t flaws = c->flaw_count;
  Locals first = {0};
  for (uint32_t i = 0; i < pattern->count; i++) {
    binder->bound.count = before;
    pattern->parts[i] = check_part(binder, child(c, node, i), type);
    bool is_same = i == 0 || binder->bound.count - before == first.count;
    for (uint32_t j = before; j < binder->bound.count; j++) {
      if (i == 0)
        vector_push(c->arena, &first, binder->bound.items[j]);
      else
        is_same &= find_among(&first, 0, first.count, binder->bound.items[j]->name) != NULL;
    }
    if (is_same || c->flaw_count != flaws) continue;
    Diagnostic *error =
        error_at_node(c, ERROR_UNKNOWN_VALUE, child(c, node, i), "each side of `|` must bind the same variables");
    add_label(error, span_of(c, child(c, node, 0)), "this side binds others");
  }
  return pattern;
}

// A constant that is just a literal is as good as the literal, also for telling what a `match` covers.
static Expression *constant_value(Checker *c, NodeId node, Definition *constant) {
  Expression *value = use_definition(c, node, constant, NO_TYPE);
  NodeId written = node_child(constant->module->syntax, constant->node, CONST_VALUE);
  Expression *literal = constant->module == c->module ? infer_literal(c, written) : NULL;
  return literal && literal->type == value->type ? literal : value;
}

// NULL after an error.
static Expression *named_constant(Checker *c, NodeId name, Definition *definition) {
  if (!definition) return NULL;
  if (definition->kind == DEFINITION_CONSTANT && !definition->is_mutable) return constant_value(c, name, definition);
  error_at_node(c, ERROR_MISMATCH, name, "`%s` is not a constructor or a constant", spelling_of(c, name));
  return NULL;
}

static Pattern *value_pattern(PatternBinder *binder, NodeId node, Expression *value, TypeId type) {
  Checker *c = binder->c;
  if (!value || !matches_type(c, node, value->type, type)) return abandon(binder, node);
  Pattern *pattern = new_pattern(c, value->kind == EXPRESSION_GLOBAL ? PATTERN_CONSTANT : PATTERN_RANGE, node, type, 0);
  if (value->kind == EXPRESSION_GLOBAL) {
    pattern->constant = value;
    require(c, value, type, NEED_EQ);
  } else {
    // The two zeros are equal, so they must be one case.
    bool is_negative_zero = value->type == FLOAT_TYPE && value->bits == INT64_MIN;
    pattern->low = pattern->high = value->kind == EXPRESSION_STRING ? value->name : is_negative_zero ? 0 : value->bits;
  }
  return pattern;
}

static Expression *range_bound(Checker *c, NodeId node, TypeId type) {
  Expression *bound =
      kind_of(c, node) == NODE_NAME ? named_constant(c, node, resolve_value(c, node, NO_TYPE)) : infer_literal(c, node);
  if (!bound || !matches_type(c, node, bound->type, type)) return NULL;
  if (bound->type != INT_TYPE && bound->type != CHAR_TYPE) {
    error_at_node(c, ERROR_MISMATCH, node, "a range is of `Int` or `Char`, but this is `%s`",
                  show_type(c, bound->type));
  } else if (bound->kind != EXPRESSION_SCALAR) {
    Expression *known = new_expression(c, EXPRESSION_SCALAR, node, bound->type, 0);
    if (evaluate_constant(c, node, bound->instance.definition, &known->bits)) return known;
  } else {
    return bound;
  }
  return NULL;
}

static Pattern *check_range(PatternBinder *binder, NodeId node, TypeId type) {
  Checker *c = binder->c;
  const Expression *low = range_bound(c, child(c, node, 0), type);
  const Expression *high = low ? range_bound(c, child(c, node, 1), type) : NULL;
  if (!high) return abandon(binder, node);
  bool is_inclusive = node_token(c->syntax, node)->kind == TOKEN_DOT_DOT_EQUAL;
  if (is_inclusive ? low->bits > high->bits : low->bits >= high->bits) {
    error_at_node(c, ERROR_MISMATCH, node, "this range is empty");
    return abandon(binder, node);
  }
  Pattern *pattern = new_pattern(c, PATTERN_RANGE, node, type, 0);
  pattern->low = low->bits;
  pattern->high = high->bits - !is_inclusive;
  return pattern;
}

static Pattern *check_fields(PatternBinder *binder, NodeId node, NodeId parts, TypeId type, uint32_t tag) {
  Checker *c = binder->c;
  Pattern *pattern = new_pattern(c, PATTERN_CONSTRUCTOR, node, type, child_count(c, parts));
  pattern->low = pattern->high = tag;
  const Definition *declared = type_definition(c->program, pattern->type);
  const Definition *variant =
      declared && declared->members.items[tag]->is_indexed ? declared->members.items[tag] : NULL;
  if (variant) pattern->generics = open_variant(c, node, variant, pattern->type);
  for (uint32_t i = 0; i < pattern->count; i++) {
    TypeId part = variant ? instantiate_type(c->program, variant->fields.items[i].type, pattern->generics)
                          : field_at(c->program, pattern->type, tag, i).type;
    pattern->parts[i] = check_part(binder, child(c, parts, i), part);
  }
  return pattern;
}

static Pattern *check_constructor(PatternBinder *binder, NodeId node, TypeId type) {
  Checker *c = binder->c;
  NodeId name = child(c, node, 0);
  NodeId parts = child(c, node, 1);
  Definition *variant = resolve_value(c, name, type);
  if (!variant || (variant->kind != DEFINITION_VARIANT && parts == NO_NODE)) {
    return value_pattern(binder, node, named_constant(c, name, variant), type);
  }
  if (variant->kind != DEFINITION_VARIANT) {
    error_at_node(c, ERROR_MISMATCH, name, "`%s` is not a constructor", spelling_of(c, name));
  } else if (child_count(c, parts) != variant->fields.count) {
    error_at_node(c, ERROR_MISMATCH, node, "`%s` has %u field%s, but this pattern has %u", spelling_of(c, name),
                  variant->fields.count, plural(variant->fields.count), child_count(c, parts));
  } else if (type_definition(c->program, type) == variant->parent ||
             matches_type(c, node, type_substitute(c->types, variant->parent->type, fresh_generics(c, variant->parent)),
                          type)) {
    return check_fields(binder, node, parts, type, variant->tag);
  }
  return abandon(binder, node);
}

static Pattern *check_tuple(PatternBinder *binder, NodeId node, TypeId type) {
  Checker *c = binder->c;
  if (type_kind(c->types, type) != TYPE_TUPLE || type_at(c->types, type)->count != child_count(c, node)) {
    uint32_t height = c->types->stack.count;
    for (uint32_t i = 0; i < child_count(c, node); i++) type_push(c->types, fresh_variable(c));
    if (!matches_type(c, node, type_finish(c->types, height, TYPE_TUPLE, 0), type)) return abandon(binder, node);
  }
  return check_fields(binder, node, node, type, 0);
}

static Pattern *check_array(PatternBinder *binder, NodeId node, TypeId type) {
  Checker *c = binder->c;
  TypeId element = fresh_variable(c);
  if (!matches_type(c, node, type_around(c->types, TYPE_ARRAY, 0, element), type)) return abandon(binder, node);
  Pattern *pattern = new_pattern(c, PATTERN_ARRAY, node, type, child_count(c, node));
  pattern->rest = NO_FIELD;
  for (uint32_t i = 0; i < pattern->count; i++) {
    NodeId part = child(c, node, i);
    if (kind_of(c, part) != NODE_REST) {
      pattern->parts[i] = check_part(binder, part, element);
      continue;
    }
    if (pattern->rest != NO_FIELD) error_at_node(c, ERROR_MISPLACED, part, "an array pattern can have only one `..`");
    pattern->rest = i;
    if (child(c, part, 0) != NO_NODE) pattern->parts[i] = check_part(binder, child(c, part, 0), type);
  }
  return pattern;
}

// The type that a record pattern says its subject has: the one it names, or else a record of just its fields.
static TypeId record_pattern_type(Checker *c, NodeId node) {
  if (child(c, node, 0) != NO_NODE) return instantiate_record_name(c, child(c, node, 0));
  uint32_t height = c->types->stack.count;
  for (uint32_t i = 1; i < child_count(c, node); i++) {
    if (kind_of(c, child(c, node, i)) != NODE_REST)
      push_record_field(c->types, symbol_of(c, child(c, node, i)), fresh_variable(c));
  }
  return type_finish_record(c->types, height, NO_TYPE);
}

static void report_unmentioned_field(Checker *c, const Pattern *pattern) {
  for (uint32_t i = 0; i < pattern->count; i++) {
    if (pattern->parts[i]) continue;
    const char *name = name_of(c->program, field_at(c->program, pattern->type, 0, i).name);
    add_help(error_at_node(c, ERROR_MISMATCH, pattern->node, "this pattern does not mention the field `%s`", name),
             "end the pattern with `..` to ignore the other fields");
    return;
  }
}

static Pattern *check_record(PatternBinder *binder, NodeId node, TypeId type) {
  Checker *c = binder->c;
  bool is_open = kind_of(c, child(c, node, child_count(c, node) - 1)) == NODE_REST;
  bool is_named = child(c, node, 0) != NO_NODE;
  bool has_tail = type_kind(c->types, type) == TYPE_OPEN_RECORD;
  bool is_unknown =
      has_tail ? type_has(c->types, type, HAS_VARIABLE) : is_open && type_kind(c->types, type) == TYPE_VARIABLE;
  if (!is_named && is_unknown) {
    error_at_node(c, ERROR_ANNOTATION_NEEDED, node, "the type of this record must be known here");
    return abandon(binder, node);
  }
  if ((is_named || !has_named_fields(c, type)) && !matches_type(c, node, record_pattern_type(c, node), type))
    return abandon(binder, node);
  type = shallow(c, type);
  reject_private_fields(c, node, type);
  note_meaning(c, node, NULL, type);
  Pattern *pattern = new_pattern(c, PATTERN_CONSTRUCTOR, node, type, field_count(c->program, type, 0));
  uint32_t flaws = c->flaw_count;
  for (uint32_t i = 1; i < child_count(c, node) - is_open; i++) {
    NodeId field = child(c, node, i);
    uint32_t index = kind_of(c, field) == NODE_FIELD ? find_field(c->program, type, symbol_of(c, field)) : NO_FIELD;
    if (kind_of(c, field) == NODE_REST) {
      error_at_node(c, ERROR_MISPLACED, field, "`..` comes last in a record pattern");
    } else if (index == NO_FIELD) {
      report_no_field(c, field, type);
      abandon(binder, field);
    } else if (pattern->parts[index]) {
      error_at_name(c, ERROR_DUPLICATE_FIELD, field, "the field `%s` appears twice", spelling_of(c, field));
    } else {
      pattern->parts[index] = check_part(binder, child(c, field, 0), field_at(c->program, type, 0, index).type);
    }
  }
  if (!is_open && c->flaw_count == flaws) report_unmentioned_field(c, pattern);
  return pattern;
}

// To a pattern, a reference is a constructor that need not be written, with what it points to as its one field.
static Pattern *check_referent(PatternBinder *binder, NodeId node, TypeId type) {
  Pattern *pattern = new_pattern(binder->c, PATTERN_CONSTRUCTOR, node, type, 1);
  bool was_lent = binder->is_lent;
  binder->is_lent = true;
  pattern->parts[0] = check_part(binder, node, type_argument(binder->c->types, type, 0));
  binder->is_lent = was_lent;
  return pattern;
}

static Pattern *check_part(PatternBinder *binder, NodeId node, TypeId type) {
  Checker *c = binder->c;
  type = known_type(c, type);
  bool looks_inside = kind_of(c, node) != NODE_PATTERN_BINDING && kind_of(c, node) != NODE_PATTERN_WILDCARD;
  if (looks_inside && reference_mode(c->types, type)) return check_referent(binder, node, type);
  switch (kind_of(c, node)) {
  case NODE_PATTERN_BINDING: return check_binding(binder, node, type);
  case NODE_PATTERN_LITERAL: return value_pattern(binder, node, infer_literal(c, child(c, node, 0)), type);
  case NODE_PATTERN_RANGE: return check_range(binder, node, type);
  case NODE_PATTERN_CONSTRUCTOR: return check_constructor(binder, node, type);
  case NODE_PATTERN_GROUP: return check_part(binder, child(c, node, 0), type);
  case NODE_PATTERN_TUPLE: return check_tuple(binder, node, type);
  case NODE_PATTERN_RECORD: return check_record(binder, node, type);
  case NODE_PATTERN_ARRAY: return check_array(binder, node, type);
  case NODE_PATTERN_OR: return check_alternatives(binder, node, type);
  case NODE_PATTERN_WILDCARD: CASES_NOT_A_PATTERN break;
  }
  return new_pattern(c, PATTERN_ANY, node, type, 0);
}

Arm check_pattern(Checker *c, NodeId node, const Expression *value, bool is_mutable) {
  PatternBinder binder = {.c = c, .is_mutable = is_mutable, .is_lent = is_behind_reference(c, value)};
  uint32_t flaws = c->flaw_count;
  Pattern *pattern = check_part(&binder, node, value->type);
  return (Arm){.pattern = c->flaw_count == flaws ? pattern : NULL, .locals = binder.locals};
}

// Its decisions are built at the end of the body, when all types are known.
Expression *new_match(Checker *c, ExpressionKind kind, NodeId node, TypeId type, Expression *value, Match *match) {
  Expression *expression = new_unary(c, kind, node, type, value);
  expression->match = match;
  bool is_sound = true;
  vector_for (arm, &match->arms) is_sound &= arm->pattern != NULL;
  if (is_sound) vector_push(c->arena, &c->analysis->matches, expression);
  return expression;
}
