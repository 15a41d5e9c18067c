// Refinements are proved, so no code tests them, except on what comes from the host or from a form.
#include "ir/lower.h"

// The arguments of the import or export are on the stack from `arguments`.
typedef struct {
  Lowerer *l;
  const Definition *function;
  uint32_t arguments;
  Value site;
} Crossing;

// A value that a predicate mentions, and where it is on the stack.
typedef struct {
  TypeId type;
  uint32_t position;
} Located;

static Located argument_at(const Crossing *crossing, uint32_t index) {
  Lowerer *l = crossing->l;
  uint32_t position = crossing->arguments;
  for (uint32_t i = 0; i < index; i++)
    position += layout_for(l, type_argument(l->types, crossing->function->type, i))->count;
  return (Located){without_mode(l->types, type_argument(l->types, crossing->function->type, index)), position};
}

// For a name, or a member of one, which it pushes.
static Located locate(const Crossing *crossing, TypeId id, Located self) {
  Lowerer *l = crossing->l;
  Type term = *type_at(l->types, id);
  if (term.kind == TYPE_BINDER)
    return term.value == SELF_BINDER
               ? self
               : argument_at(crossing, term.value - type_at(l->types, crossing->function->refined)->value);
  Located whole = locate(crossing, term.arguments[0], self);
  Located member = {INT_TYPE, height(l)};
  if (term.value == LENGTH_KEY) {
    push(l, length_of(l, *stack_at(l, whole.position)));
    return member;
  }
  TypeId type = concrete(l, whole.type);
  Symbol name = name_of_key(term.value);
  uint32_t index = name ? find_field(l->program, type, name) : position_of_key(term.value);
  push_field(l, layout_of(l, type), whole.position, 0, index);
  member.type = field_at(l->program, type, 0, index).type;
  return member;
}

// A predicate has its characters as numbers.
static Value value_of_located(const Crossing *crossing, TypeId id, Located self) {
  Lowerer *l = crossing->l;
  uint32_t base = height(l);
  Located located = locate(crossing, id, self);
  Value value = *stack_at(l, located.position);
  l->stack.count = base;
  return located.type == CHAR_TYPE ? ir_widen(l->b, value) : value;
}

static Value apply(const Crossing *crossing, TokenKind token, Value left, Value right) {
  Lowerer *l = crossing->l;
  if (TOKEN_FACTS[token].precedence == PRECEDENCE_COMPARISON)
    return ir_compare(l->b, comparison_of_token(token), left, right);
  return checked_arithmetic(l, operation_of_token(token), left, right, crossing->site);
}

// The checker has refused any size that is not a number.
static Value value_of_term(const Crossing *crossing, TypeId id, Located self) {
  Lowerer *l = crossing->l;
  Type term = *type_at(l->types, id);
  int64_t number = 0;
  if (term.kind == TYPE_BINDER || term.kind == TYPE_MEMBER) return value_of_located(crossing, id, self);
  if (is_number(l->types, id, &number) || term.kind != TYPE_OPERATION) return int_constant(l, number);
  TokenKind token = term.value & ~ON_TRUTHS;
  if (term.count == 0) return ir_constant(l->b, IR_BYTE, token == TOKEN_TRUE);
  Value left = value_of_term(crossing, term.arguments[0], self);
  if (token == TOKEN_BANG) return ir_not(l->b, left);
  if (term.count == 1) return apply(crossing, token, int_constant(l, 0), left);
  if (token != TOKEN_BAR_BAR && TOKEN_FACTS[token].precedence != PRECEDENCE_AND)
    return apply(crossing, token, left, value_of_term(crossing, term.arguments[1], self));
  // The right side may overflow, so it is only evaluated if it is needed.
  Value truth = ir_variable(l->b, IR_BYTE, left);
  ir_if(l->b, token == TOKEN_BAR_BAR ? ir_not(l->b, left) : left);
  ir_move(l->b, truth, value_of_term(crossing, term.arguments[1], self));
  ir_end(l->b);
  return ir_snapshot(l->b, truth);
}

static Value test_predicate(const Crossing *crossing, TypeId refined, uint32_t value) {
  Types *types = crossing->l->types;
  Located self = {without_refinements(types, refined), value};
  return value_of_term(crossing, type_argument(types, refined, 1), self);
}

Value refinement_holds(Lowerer *l, const Definition *function, TypeId refined, uint32_t value) {
  return test_predicate(&(Crossing){l, function, 0, site_at(l, definition_span(function))}, refined, value);
}

static void check_predicate(const Crossing *crossing, TypeId refined, uint32_t value) {
  Lowerer *l = crossing->l;
  Buffer message = {.arena = l->arena};
  buffer_format(&message, "the host gave `%s` a value that is not `", name_of(l->program, crossing->function->name));
  print_type(&message, l->program, crossing->function, refined);
  buffer_byte(&message, '`');
  Value holds = test_predicate(crossing, refined, value);
  ir_if(l->b, ir_not(l->b, holds));
  panic_with(l, buffer_terminated(&message), crossing->site);
  ir_end(l->b);
}

static void check_value(const Crossing *crossing, TypeId type, uint32_t value);

static void check_elements(const Crossing *crossing, TypeId type, Value array) {
  Lowerer *l = crossing->l;
  uint32_t base = height(l);
  Value index = open_walk(l, concrete(l, without_refinements(l->types, type)), array, int_constant(l, 0));
  check_value(crossing, type_argument(l->types, type, 0), base);
  l->stack.count = base;
  close_walk(l, index);
}

static void check_value(const Crossing *crossing, TypeId type, uint32_t value) {
  Lowerer *l = crossing->l;
  if (!type_has(l->types, type, HAS_REFINEMENT)) return;
  if (type_kind(l->types, type) == TYPE_ARRAY) {
    check_elements(crossing, type, *stack_at(l, value));
    return;
  }
  check_value(crossing, type_argument(l->types, type, 0), value);
  if (type_kind(l->types, type) == TYPE_REFINED) check_predicate(crossing, type, value);
}

void check_refined_arguments(Lowerer *l, const Definition *function) {
  if (!function->refined) return;
  Crossing crossing = {l, function, 0, site_at(l, definition_span(function))};
  for (uint32_t i = 0, value = 0; i < function_arity(l->types, function->refined); i++) {
    check_value(&crossing, type_argument(l->types, function->refined, i), value);
    value += layout_of(l, type_argument(l->types, function->type, i))->count;
  }
}

void check_refined_result(Lowerer *l, Instance import, uint32_t arguments, uint32_t result) {
  Instance caller = l->job.instance;
  Crossing crossing = {l, import.definition, arguments, site_at(l, definition_span(import.definition))};
  l->job.instance.generics = import.generics;
  check_value(&crossing, function_result(l->types, import.definition->refined), result);
  l->job.instance = caller;
}
