// Checking one body from start to finish, and making the nodes of its typed tree.
#include "check/checker.h"

void keep_settled(Checker *c, TypeId *place) {
  c->contents |= type_at(c->types, *place)->contents;
  if (type_has(c->types, *place, HAS_VARIABLE)) vector_push(c->arena, &c->analysis->unsettled, place);
}

Expression *new_expression(Checker *c, ExpressionKind kind, NodeId node, TypeId type, uint32_t count) {
  Expression *expression = arena_allocate(c->arena, offsetof(Expression, operands) + count * sizeof(Expression *));
  expression->kind = (uint8_t)kind;
  expression->operation = TOKEN_END;
  expression->variant = expression->is_proved = 0;
  expression->type = shallow(c, type);
  expression->node = node;
  expression->site = node_token(c->syntax, node)->start;
  expression->bits = 0;
  expression->count = count;
  keep_settled(c, &expression->type);
  return expression;
}

Expression *new_unary(Checker *c, ExpressionKind kind, NodeId node, TypeId type, Expression *operand) {
  Expression *expression = new_expression(c, kind, node, type, 1);
  expression->operands[0] = operand;
  return expression;
}

Expression *new_binary(Checker *c, ExpressionKind kind, NodeId node, TypeId type, Expression *left, Expression *right) {
  Expression *expression = new_expression(c, kind, node, type, 2);
  expression->operands[0] = left;
  expression->operands[1] = right;
  return expression;
}

Expression *new_unit(Checker *c, NodeId node) { return new_expression(c, EXPRESSION_CONSTRUCT, node, UNIT_TYPE, 0); }

Expression *error_expression(Checker *c, NodeId node) {
  c->flaw_count++;
  return new_expression(c, EXPRESSION_ERROR, node, ERROR_TYPE, 0);
}

Expression *finish_expression(Checker *c, uint32_t height, ExpressionKind kind, NodeId node, TypeId type) {
  Expression *expression = new_expression(c, kind, node, type, operand_height(c) - height);
  for (uint32_t i = 0; i < expression->count; i++) expression->operands[i] = c->analysis->operands.items[height + i];
  c->analysis->operands.count = height;
  return expression;
}

Expression *finish_block(Checker *c, uint32_t height, Expression *value) {
  if (operand_height(c) == height) return value;
  push_operand(c, value);
  Expression *block = finish_expression(c, height, EXPRESSION_BLOCK, value->node, value->type);
  block->site = end_of_expression(c->syntax, value);
  return block;
}

// The top-level statements may end in a value, as `main` may.
static void check_script(Checker *c) {
  Definition *script = c->definition;
  TypeId result = c->frame->result = fresh_variable(c);
  c->frame->row = IO_ROW;
  script->code.body = check_expression(c, script->node, result);
  script->type = type_intern(c->types, TYPE_FUNCTION, 0, (TypeId[]){result, IO_ROW}, 2);
  keep_settled(c, &script->type);
}

static void check_code(Checker *c) {
  Definition *definition = c->definition;
  NodeId node = definition->node;
  if (kind_of(c, node) == NODE_FILE) {
    check_script(c);
  } else if (definition->is_size) {
    check_size(c);
  } else if (definition->kind == DEFINITION_CONSTANT) {
    definition->code.body = check_expression(c, child(c, node, CONST_VALUE), definition->type);
  } else if (definition->kind == DEFINITION_FUNCTION && child(c, node, FUNCTION_BODY) != NO_NODE) {
    c->frame->result = function_result(c->types, definition->type);
    c->frame->row = definition->own_row;
    if (definition->written_row) c->frame->likely_effects = definition->written_row;
    check_callable(c, child(c, node, FUNCTION_PARAMETERS), type_at(c->types, definition->type)->arguments,
                   child(c, node, FUNCTION_BODY));
  }
  if (definition == c->module->main && definition->code.body)
    require(c, definition->code.body, c->frame->result, NEED_SHOW);
}

static void settle_types(Checker *c) {
  Body *body = c->body;
  vector_for (place, &c->analysis->unsettled) {
    **place = settled_with_defaults(c, **place);
    c->contents |= type_at(c->types, **place)->contents;
  }
  vector_for (obligation, &body->obligations) obligation->type = settled_with_defaults(c, obligation->type);
  vector_for (claim, &body->claims) {
    claim->size = settled_with_defaults(c, claim->size);
    claim->actual = settled_with_defaults(c, claim->actual);
    claim->expected = settled_with_defaults(c, claim->expected);
  }
  vector_for (conversion, &body->conversions) conversion->type = settled_with_defaults(c, conversion->type);
  vector_for (bound, &body->assumptions) *bound = settled_with_defaults(c, *bound);
  vector_for (flow, &body->flows) {
    flow->source = settled_with_defaults(c, flow->source);
    flow->target = settled_with_defaults(c, flow->target);
    if (flow->handled != NO_TYPE) flow->handled = settled_with_defaults(c, flow->handled);
  }
}

static bool has_refined_fields(const Checker *c, TypeId id) {
  const Type *type = type_at(c->types, id);
  bool has = type->kind == TYPE_NAMED && type_definition(c->program, id)->has_refined_fields;
  for (uint32_t i = 0; i < type->count && !has; i++) has = has_refined_fields(c, type->arguments[i]);
  return has;
}

// It may only have turned out afterwards that a record is a struct.
static void look_at_records(void *context, const Expression *expression) {
  Checker *c = context;
  if (expression->kind == EXPRESSION_RECORD || expression->kind == EXPRESSION_FIELD) {
    note_fields(c, expression->type);
    for (uint32_t i = 0; i < expression->count; i++) note_fields(c, expression->operands[i]->type);
  }
  if (!c->body->is_refined) for_each_child(expression, look_at_records, c);
}

// A struct can also be changed as an open record, by a function that knows nothing of its refinements.
static void look_for_refined_fields(Checker *c) {
  if (c->flaw_count == c->harmless_flaws && c->definition->code.body) look_at_records(c, c->definition->code.body);
  vector_for (reference, &c->body->references) {
    const Instance *instance = &(*reference)->instance;
    for (uint32_t i = 0; i < instance->definition->generics.count; i++)
      c->body->is_refined |=
          instance->definition->generics.items[i].is_fields && has_refined_fields(c, instance->generics[i]);
  }
}

static void finish_handlers(Checker *c) {
  vector_for (handle, &c->body->handles) {
    vector_for (arm, &(*handle)->handler->arms) c->body->is_refined |= arm->operation && arm->operation->refined;
    reject_escaping_rigids(c, *handle);
    if (c->flaw_count == c->harmless_flaws) classify_arms(c, *handle);
    vector_push(c->arena, &c->module->handlers, (HandlerSite){c->definition, *handle});
  }
  c->module->has_try |= c->body->has_try;
}

static void leave_for_summary(Checker *c) {
  Body *body = c->body;
  body->definition->local_count = body->locals.count;
  body->is_flawed = c->flaw_count > c->harmless_flaws;
  body->contents = c->contents;
  body->is_tracked |= (c->contents & HAS_REFERENCE) != 0 || body->handles.count > 0;
  c->analysis->has_tracked_bodies |= body->is_tracked;
  body->row_solutions = arena_array(c->arena, TypeId, body->row_variable_count);
  for (uint32_t i = 0; i < body->row_variable_count; i++) body->row_solutions[i] = PURE_ROW;
  body->progress = BODY_CHECKED;
}

void check_body(Program *program, Body *body) {
  resolve_definition(program, body->definition);
  Analysis *analysis = program->analysis;
  Frame frame = {.code = &body->definition->code, .row = PURE_ROW, .likely_effects = PURE_ROW};
  Checker checker = checker_for(program, body->definition);
  Checker *c = &checker;
  c->body = body;
  c->frame = &frame;
  analysis->bindings.count = analysis->trail.count = analysis->unsettled.count = analysis->matches.count = 0;
  analysis->row_variables.count = 0;
  body->progress = BODY_BEING_CHECKED;
  check_code(c);
  body->row = frame.row;
  if (analysis->has_generic_effects) finish_inferring_effects(c);
  resolve_postponed(c, true);
  check_guesses(c);
  solve_equations(c);
  report_holes(c);
  default_needed_types(c);
  settle_types(c);
  report_large_type(c, body->definition->node);
  if (body->hidden_sizes.count > 0 && c->flaw_count == 0) reject_escaping_sizes(c);
  if (c->analysis->has_refined_fields) look_for_refined_fields(c);
  body->is_refined |= body->definition->refined || body->definition->is_total || (c->contents & HAS_SIZE);
  if (c->flaw_count == 0 && !c->module->is_library) warn_of_unused_locals(c);
  vector_for (match, &analysis->matches) build_decisions(c, *match);
  finish_handlers(c);
  leave_for_summary(c);
}

void check_body_out_of_turn(Checker *c, Body *body) {
  enum { MOST_BEGUN = 50 };
  const size_t start = offsetof(Analysis, scope);
  Analysis *analysis = c->analysis;
  if (analysis->early_depth >= MOST_BEGUN) return;
  Analysis interrupted = *analysis;
  bool had_hit_limit = c->types->hit_limit;
  close_scope(c, 0);
  memset((char *)analysis + start, 0, sizeof(Analysis) - start);
  analysis->early_depth++;
  analysis->learner = c->types->hit_limit = false;
  body->is_early = true;
  check_body(c->program, body);
  analysis->early_depth--;
  analysis->learner = true;
  c->types->hit_limit = had_hit_limit;
  memcpy((char *)analysis + start, (char *)&interrupted + start, sizeof(Analysis) - start);
  vector_for (entry, &analysis->scope) analysis->local_named.items[entry->local->name] = entry->local;
}
