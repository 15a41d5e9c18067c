// Refinements are proved, so no code tests them, except on what comes from the host.
#include "ir/lower.h"

// The arguments of the import or export are on the stack from `arguments`.
typedef struct {
  Lowerer *l;
  const Definition *function;
  uint32_t arguments;
  Value site;
} Crossing;

static Value argument_at(const Crossing *crossing, uint32_t index) {
  Lowerer *l = crossing->l;
  uint32_t position = crossing->arguments;
  for (uint32_t i = 0; i < index; i++)
    position += layout_for(l, type_argument(l->types, crossing->function->type, i))->count;
  return *stack_at(l, position);
}

static Value apply(const Crossing *crossing, TokenKind token, Value left, Value right) {
  Lowerer *l = crossing->l;
  if (TOKEN_FACTS[token].precedence == PRECEDENCE_COMPARISON)
    return ir_compare(l->b, comparison_of_token(token), left, right);
  if (token == TOKEN_BAR_BAR)
    return ir_compare(l->b, IS_UNEQUAL, ir_primitive(l->b, PRIMITIVE_I32_ADD, left, right), word_constant(l, 0));
  if (TOKEN_FACTS[token].precedence == PRECEDENCE_AND) return ir_primitive(l->b, PRIMITIVE_I32_AND, left, right);
  return checked_arithmetic(l, operation_of_token(token), left, right, crossing->site);
}

// The checker has refused any size that is not a number.
static Value value_of_term(const Crossing *crossing, TypeId id, Value self) {
  Lowerer *l = crossing->l;
  Type term = *type_at(l->types, id);
  int64_t number = 0;
  if (term.kind == TYPE_BINDER)
    return term.value == SELF_BINDER
               ? self
               : argument_at(crossing, term.value - type_at(l->types, crossing->function->refined)->value);
  if (term.kind == TYPE_MEMBER) return length_of(l, value_of_term(crossing, term.arguments[0], self));
  if (is_number(l->types, id, &number) || term.kind != TYPE_OPERATION) return int_constant(l, number);
  TokenKind token = term.value & ~ON_TRUTHS;
  if (term.count == 0) return ir_constant(l->b, IR_BYTE, token == TOKEN_TRUE);
  Value left = value_of_term(crossing, term.arguments[0], self);
  if (token == TOKEN_BANG) return ir_primitive(l->b, PRIMITIVE_I32_EQZ, left, NO_VALUE);
  if (term.count == 1) return apply(crossing, token, int_constant(l, 0), left);
  return apply(crossing, token, left, value_of_term(crossing, term.arguments[1], self));
}

static void check_predicate(const Crossing *crossing, TypeId refined, Value value) {
  Lowerer *l = crossing->l;
  Buffer message = {.arena = l->arena};
  buffer_format(&message, "the host gave `%s` a value that is not `", name_of(l->program, crossing->function->name));
  print_type(&message, l->program, crossing->function, refined);
  buffer_byte(&message, '`');
  Value holds = value_of_term(crossing, type_argument(l->types, refined, 1), value);
  ir_if(l->b, ir_primitive(l->b, PRIMITIVE_I32_EQZ, holds, NO_VALUE));
  call_kernel(l, KERNEL_PANIC, (Value[]){text_constant(l, buffer_terminated(&message)), crossing->site});
  ir_unreachable(l->b);
  ir_end(l->b);
}

static void check_value(const Crossing *crossing, TypeId type, uint32_t value);

static void check_elements(const Crossing *crossing, TypeId type, Value array) {
  Lowerer *l = crossing->l;
  uint32_t base = height(l);
  Value index = ir_variable(l->b, IR_INT, int_constant(l, 0));
  IrLabel done = ir_block(l->b);
  IrLabel again = ir_open(l->b, IR_LOOP, NULL, 0);
  ir_jump_if(l->b, ir_compare(l->b, IS_AT_LEAST, index, length_of(l, array)), done);
  push_unchecked_element(l, concrete(l, without_refinements(l->types, type)), array, index);
  check_value(crossing, type_argument(l->types, type, 0), base);
  l->stack.count = base;
  ir_move(l->b, index, ir_primitive(l->b, PRIMITIVE_I64_ADD, index, int_constant(l, 1)));
  ir_jump(l->b, again);
  ir_end(l->b);
  ir_end(l->b);
}

// A type that can cross has at most one scalar. One with none gives its predicate nothing to mention.
static void check_value(const Crossing *crossing, TypeId type, uint32_t value) {
  Lowerer *l = crossing->l;
  if (!type_has(l->types, type, HAS_REFINEMENT)) return;
  Value scalar = value < height(l) ? *stack_at(l, value) : NO_VALUE;
  if (type_kind(l->types, type) == TYPE_ARRAY) {
    check_elements(crossing, type, scalar);
    return;
  }
  check_value(crossing, type_argument(l->types, type, 0), value);
  if (type_kind(l->types, type) == TYPE_REFINED) check_predicate(crossing, type, scalar);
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
