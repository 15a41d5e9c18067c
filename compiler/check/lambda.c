// Parameters and bodies of functions, and the three things that become lambdas: `|x| e`, sections and constructors.
#include "check/checker.h"

static void declare_parameter(Checker *c, NodeId parameter, TypeId type) {
  NodeId pattern = child(c, parameter, PARAMETER_PATTERN);
  const Local *earlier = kind_of(c, pattern) == NODE_PATTERN_BINDING ? find_local(c, symbol_of(c, pattern)) : NULL;
  if (earlier && earlier->lambda_depth == c->frame->depth) report_duplicate(c, ERROR_DUPLICATE, pattern, earlier->node);
  uint32_t scope = open_scope(c);
  Local *local = bind_pattern(c, pattern, without_mode(c->types, type), parameter_mode(c->types, type));
  if (parameter_mode(c->types, type) == MODE_REF) local->mode = MODE_REF;
  local->is_parameter = true;
  c->body->lends |= local->mode == MODE_MUT;
  Quantity quantity = read_quantity(c, child(c, parameter, PARAMETER_ATTRIBUTES), NO_NODE);
  Quantity promised = c->frame->outer ? QUANTITY_UNWRITTEN : quantity_in_trait(c, c->frame->code->parameters.count);
  if (promised) quantity = promised;
  apply_quantity(c, scope, quantity);
  if (quantity == QUANTITY_LINEAR && !local->name) local->quantity = quantity;
  vector_push(c->arena, &c->frame->code->parameters, local);
}

// Fills in the current frame's code.
void check_callable(Checker *c, NodeId parameters, const TypeId *types, NodeId body) {
  uint32_t scope = open_scope(c);
  uint32_t height = operand_height(c);
  vector_reserve(c->arena, &c->frame->code->parameters, child_count(c, parameters));
  for (uint32_t i = 0; i < child_count(c, parameters); i++) declare_parameter(c, child(c, parameters, i), types[i]);
  Expression *value = check_expression(c, body, c->frame->result);
  c->frame->code->body = finish_block(c, height, value);
  close_scope(c, scope);
}

void enter_lambda(Checker *c, Frame *frame) {
  *frame = (Frame){.outer = c->frame,
                   .code = arena_new(c->arena, Callable),
                   .depth = c->frame->depth + 1,
                   .first_hidden_size = c->body->hidden_sizes.count,
                   .row = PURE_ROW,
                   .likely_effects = PURE_ROW};
  c->frame = frame;
}

Expression *after_copies(Checker *c, const Frame *frame, Expression *expression) {
  uint32_t statements = operand_height(c);
  vector_for (copy, &frame->copies) push_operand(c, *copy);
  return finish_block(c, statements, expression);
}

// The types of the parameters are on the stack of types, from `height`.
static Expression *leave_lambda(Checker *c, NodeId node, uint32_t height) {
  Frame *frame = c->frame;
  c->frame = frame->outer;
  bool is_open = false;
  for (uint32_t i = height; i < c->types->stack.count; i++)
    is_open |= type_has(c->types, c->types->stack.items[i], HAS_VARIABLE) &&
               type_has(c->types, c->types->stack.items[i], HAS_FUNCTION);
  // Once an open record has become its struct, the rows that it had are lost, so the result is kept as it is now.
  type_push(c->types, is_open ? settled(c, frame->result) : frame->result);
  type_push(c->types, frame->row);
  Expression *lambda = new_expression(c, EXPRESSION_LAMBDA, node, type_finish(c->types, height, TYPE_FUNCTION, 0), 0);
  lambda->lambda = frame->code;
  if (is_open && lambda->type != ERROR_TYPE) vector_push(c->arena, &c->body->open_lambdas, lambda);
  for (uint32_t i = frame->first_hidden_size; i < c->body->hidden_sizes.count; i++) {
    if (!c->body->hidden_sizes.items[i].lambda) c->body->hidden_sizes.items[i].lambda = lambda;
  }
  return after_copies(c, frame, lambda);
}

// What the expected type says of a parameter or, at index `arity`, of the result.
static TypeId expected_part(Checker *c, TypeId expected, uint32_t arity, uint32_t index) {
  if (expected == ERROR_TYPE) return ERROR_TYPE;
  bool fits = type_kind(c->types, expected) == TYPE_FUNCTION && function_arity(c->types, expected) == arity;
  return fits ? type_argument(c->types, expected, index) : fresh_variable(c);
}

// Gives the plain type of each parameter and of the result, where it is written, and the whole if it has refinements.
static TypeId resolve_lambda_type(Checker *c, NodeId node, TypeId *parts) {
  NodeId parameters = child(c, node, LAMBDA_PARAMETERS);
  uint32_t arity = child_count(c, parameters);
  Signature signature;
  enter_signature(c, &signature, parameters);
  bool is_refined = false;
  for (uint32_t i = 0; i <= arity; i++) {
    TypeId written = i < arity ? fill_rows(c, resolve_parameter(c, child(c, parameters, i)), ROWS_ARE_INFERRED)
                               : resolve_annotation(c, NO_NODE, child(c, node, LAMBDA_RESULT));
    parts[i] = without_refinements(c->types, written);
    is_refined |= parts[i] != written;
    push_parameter(c, written != NO_TYPE ? written : ERROR_TYPE);
  }
  type_push(c->types, PURE_ROW);
  if (is_refined) return finish_signature(c);
  c->signature = signature.outer;
  c->types->stack.count = signature.height;
  return NO_TYPE;
}

Expression *infer_lambda(Checker *c, NodeId node, TypeId expected) {
  NodeId parameters = child(c, node, LAMBDA_PARAMETERS);
  uint32_t arity = child_count(c, parameters);
  TypeId *types = arena_array(c->arena, TypeId, arity + 1);
  TypeId refined = resolve_lambda_type(c, node, types);
  for (uint32_t i = 0; i <= arity; i++) {
    if (types[i] == NO_TYPE) types[i] = expected_part(c, expected, arity, i);
  }
  Frame frame;
  enter_lambda(c, &frame);
  frame.code->refined = refined;
  if (refined) keep_refined(c, &frame.code->refined);
  frame.result = types[arity];
  frame.row = child(c, node, LAMBDA_ROW) != NO_NODE ? resolve_row(c, child(c, node, LAMBDA_ROW)) : fresh_row(c);
  if (type_kind(c->types, frame.row) == TYPE_ROW)
    frame.likely_effects = frame.row;
  else if (type_kind(c->types, expected) == TYPE_FUNCTION)
    frame.likely_effects = function_row(c->types, expected);
  bool diverges = c->diverges;
  c->diverges = false;
  check_callable(c, parameters, types, child(c, node, LAMBDA_BODY));
  c->diverges = diverges;
  uint32_t height = c->types->stack.count;
  for (uint32_t i = 0; i < arity; i++) type_push(c->types, types[i]);
  return leave_lambda(c, node, height);
}

static Expression *add_hidden_parameter(Checker *c, NodeId node, TypeId type) {
  Local *local = new_local(c, node, 0, without_mode(c->types, type));
  vector_push(c->arena, &c->frame->code->parameters, local);
  type_push(c->types, local->type);
  return use_local(c, node, local);
}

// `(+ e)` is `{ let operand = e; |x| x + operand }`: the operand is evaluated once, where the section stands.
Expression *infer_section(Checker *c, NodeId node, TypeId expected) {
  uint32_t statements = operand_height(c);
  uint32_t given_side = child(c, node, 0) == NO_NODE;
  NodeId given = child(c, node, given_side);
  Local *operand = given != NO_NODE ? push_temporary(c, infer_followed(c, given, NO_TYPE)) : NULL;
  uint32_t height = c->types->stack.count;
  Frame frame;
  enter_lambda(c, &frame);
  Expression *sides[2];
  for (uint32_t side = 0; side < 2; side++) {
    if (operand && side == given_side) {
      sides[side] = use_local(c, given, operand);
    } else {
      sides[side] = add_hidden_parameter(
          c, node, operand ? expected_part(c, expected, 1, 0) : expected_part(c, expected, 2, side));
    }
  }
  frame.code->body = apply_operator(c, node, node_at(c->syntax, node)->token, follow_references(c, sides[0]), sides[1]);
  frame.result = frame.code->body->type;
  return finish_block(c, statements, leave_lambda(c, node, height));
}

Expression *constructor_as_function(Checker *c, NodeId node, const Definition *variant, TypeId *generics) {
  uint32_t height = c->types->stack.count;
  Frame frame;
  enter_lambda(c, &frame);
  Expression *value = frame.code->body = new_construction(c, node, variant, generics);
  for (uint32_t i = 0; i < value->count; i++) {
    Field field = variant->fields.items[i];
    value->operands[i] = add_hidden_parameter(c, node, instantiate_type(c->program, field.type, generics));
    if (field.refined != field.type)
      give_refined_type(c, value->operands[i]->local, type_substitute(c->types, field.refined, generics));
  }
  frame.result = value->type;
  return leave_lambda(c, node, height);
}

// `resume` by itself is `|value| resume(value)`.
Expression *resume_as_function(Checker *c, NodeId node, Local *local) {
  uint32_t height = c->types->stack.count;
  Frame frame;
  enter_lambda(c, &frame);
  frame.row = fresh_row(c);
  frame.code->body = new_resume(c, node, local, add_hidden_parameter(c, node, resumption_of(c, local).value));
  frame.result = frame.code->body->type;
  return leave_lambda(c, node, height);
}
