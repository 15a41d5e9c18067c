// The dispatch over expressions, and the simple ones: locals, blocks, tuples and records.
#include "ir/lower.h"

// Gives the origin to go back to afterwards.
static uint32_t enter_origin(Lowerer *l, const Expression *expression) {
  uint32_t outer = l->b->origin;
  if (outer != 0 && expression->node != NO_NODE) l->b->origin = origin_at(l, span_in(&l->job, expression->node));
  return outer;
}

void bind_local_to_variables(Lowerer *l, const Local *local) {
  const Layout *layout = layout_for(l, local->type);
  l->local_starts.items[local->index] = l->local_values.count;
  if (l->plan) l->homes.items[local->index] = HOME_VALUES;
  for (uint32_t i = 0; i < layout->count; i++)
    vector_push(l->arena, &l->local_values, ir_value(l->b, layout->scalars[i], VALUE_VARIABLE, 0));
}

// A local that never changes is only another name for the values that it is given.
void bind_local(Lowerer *l, const Local *local, uint32_t from) {
  if (!local->is_mutable) {
    bind_at_home(l, local, HOME_VALUES, from);
    return;
  }
  bind_local_to_variables(l, local);
  assign_local(l, local, from);
}

void assign_local(Lowerer *l, const Local *local, uint32_t from) {
  uint32_t count = layout_for(l, local->type)->count;
  for (uint32_t i = 0; i < count; i++) ir_move(l->b, values_of_local(l, local)[i], *stack_at(l, from + i));
}

void declare_local(Lowerer *l, const Local *local, uint32_t from) {
  bind_local(l, local, from);
  settle_local(l, local);
  l->stack.count = from;
}

uint32_t bind_at_home(Lowerer *l, const Local *local, Home home, uint32_t from) {
  uint32_t count = home == HOME_BOX ? 1 : layout_for(l, local->type)->count;
  l->local_starts.items[local->index] = l->local_values.count;
  for (uint32_t i = 0; i < count; i++) vector_push(l->arena, &l->local_values, *stack_at(l, from + i));
  if (l->plan) l->homes.items[local->index] = home;
  return count;
}

// What follows in the same expression may assign to the local, so a mutable one is copied.
void push_local(Lowerer *l, const Local *local) {
  if (home_of(l, local) != HOME_VALUES) {
    read_local_from_memory(l, local);
    return;
  }
  uint32_t count = layout_for(l, local->type)->count;
  for (uint32_t i = 0; i < count; i++) {
    Value value = values_of_local(l, local)[i];
    push(l, local->is_mutable ? ir_snapshot(l->b, value) : value);
  }
  if (l->program->linalg) use_known_scalars(l, local->type, height(l) - count);
}

static bool is_changed(const Lowerer *l, const Local *parameter) {
  return parameter->mode == MODE_MUT && home_of(l, parameter) != HOME_ADDRESSES;
}

bool has_changed_parameters(const Lowerer *l) {
  bool has = false;
  vector_for (parameter, &l->code->parameters) has |= is_changed(l, *parameter);
  return has;
}

void push_changed_parameters(Lowerer *l) {
  for (uint32_t i = 0; l->code && i < l->code->parameters.count; i++) {
    const Local *parameter = l->code->parameters.items[i];
    if (!is_changed(l, parameter)) continue;
    push_local(l, parameter);
    if (home_of(l, parameter) == HOME_BOX) ir_keep(l->b, values_of_local(l, parameter)[0]);
  }
}

void return_from(Lowerer *l, uint32_t base) {
  ir_return(l->b, stack_at(l, base), height(l) - base);
  l->stack.count = base;
}

void deliver(Lowerer *l, uint32_t base, Destination destination) {
  if (destination.kind == TO_VARIABLES) {
    for (uint32_t i = base; i < height(l); i++) ir_move(l->b, destination.first + i - base, *stack_at(l, i));
  } else if (destination.kind == TO_CALLER) {
    push_changed_parameters(l);
    if (l->guard != NO_VALUE) end_resume(l);
    return_from(l, base);
  } else if (destination.kind == TO_HANDLER) {
    deliver_to_handler(l);
  }
  l->stack.count = base;
}

Value lower_scalar(Lowerer *l, const Expression *expression) {
  lower(l, expression);
  return pop(l);
}

static void lower_statements(Lowerer *l, const Expression *block, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) lower_statement(l, block->operands[i]);
}

static void lower_field(Lowerer *l, const Expression *access) {
  if (l->plan && is_in_memory(l, access)) {
    read_place(l, access);
    return;
  }
  uint32_t base = height(l);
  Layout *layout = layout_for(l, access->operands[0]->type);
  lower(l, access->operands[0]);
  uint32_t end = height(l);
  push_field(l, layout, base, 0, field_index(l, layout->type, access));
  keep_top(l, base, height(l) - end);
}

// A row stands for the other fields, but a caller can choose one that has a field of this name too. Then the field
// that the types promise is not the one that the base holds, or a field that was removed comes back.
static void push_inherited_field(Lowerer *l, const Expression *record, Layout *base, uint32_t value, Field field) {
  uint32_t index = find_field(l->program, base->type, field.name);
  if (index != NO_FIELD && !removes_field(l->program, record, field.name) &&
      type_erase(l->types, erased_field_at(l->program, base->type, 0, index).type) ==
          type_erase(l->types, field.type)) {
    push_field(l, base, value, 0, index);
    return;
  }
  report(l->module->diagnostics, ERROR_DUPLICATE_FIELD, l->job.function->span,
         "this is called with a row that has a second field `%s`", name_of(l->program, field.name));
  push_placeholders(l, layout_of(l, field.type));
}

// The fields are evaluated as they are written, and then put in the order of the type.
static void lower_record(Lowerer *l, const Expression *record) {
  Layout *layout = layout_for(l, record->type);
  const Constructor *constructor = constructor_of(l, layout, 0);
  uint32_t base = height(l);
  Layout *rest_layout = NULL;
  uint32_t rest = 0;
  uint32_t *given = arena_array(l->arena, uint32_t, constructor->field_count);
  for (uint32_t i = 0; i < record->count; i++) {
    if (record->names[i]) {
      given[find_field(l->program, layout->type, record->names[i])] = height(l) + 1;
    } else {
      rest_layout = layout_for(l, record->operands[i]->type);
      rest = height(l);
    }
    lower(l, record->operands[i]);
  }
  for (uint32_t i = 0; i < constructor->field_count; i++) {
    if (given[i] > 0) {
      push_copies(l, given[i] - 1, constructor->field_starts[i + 1] - constructor->field_starts[i]);
    } else if (rest_layout) {
      push_inherited_field(l, record, rest_layout, rest, erased_field_at(l->program, layout->type, 0, i));
    }
  }
  construct(l, layout, 0);
  keep_top(l, base, layout->count);
}

static void lower_index(Lowerer *l, const Expression *access) {
  Value sequence = lower_scalar(l, access->operands[0]);
  Value index = lower_scalar(l, access->operands[1]);
  TypeId type = concrete(l, access->operands[0]->type);
  if (is_proved(l, access))
    push_unchecked_element(l, type, sequence, index);
  else
    push_element(l, type, sequence, index, site_of(l, access));
}

static void lower_concatenation(Lowerer *l, const Expression *concatenation) {
  uint32_t base = height(l);
  join_parts(l, concatenation, push_parts(l, concatenation), base);
}

static void lower_show(Lowerer *l, const Expression *show) {
  uint32_t base = height(l);
  lower(l, show->operands[0]);
  push(l, show_value(l, concrete(l, show->operands[0]->type), base));
  keep_top(l, base, 1);
}

static void lower_let(Lowerer *l, const Expression *let) {
  uint32_t base = height(l);
  lower(l, let->operands[0]);
  declare_local(l, let->local, base);
}

static void lower_continue(Lowerer *l, const Expression *expression) {
  if (note_of(l, expression)) run_drops(l, &note_of(l, expression)->drops_within);
  ir_jump(l->b, l->loop->next_turn);
}

static void lower_break(Lowerer *l, const Expression *expression) {
  const LoopTarget *loop = l->loop;
  lower_to(l, expression->operands[0], loop->destination);
  ir_jump(l->b, loop->exit);
}

static void lower_onwards(Lowerer *l, const Expression *expression, Destination destination);

// An expression that branches leaves its value in variables, which every branch assigns.
static void lower_through_variables(Lowerer *l, const Expression *expression) {
  const Layout *layout = layout_for(l, expression->type);
  Value first = ir_values(l->b, VALUE_VARIABLE, layout->scalars, layout->count);
  lower_onwards(l, expression, (Destination){TO_VARIABLES, first});
  push_run(l, first, layout->count);
}

static void lower_block(Lowerer *l, const Expression *block) {
  if (block->count == 0) return;
  lower_statements(l, block, block->count - 1);
  lower(l, block->operands[block->count - 1]);
}

void lower(Lowerer *l, const Expression *expression) {
  uint32_t base = height(l);
  uint32_t outer = enter_origin(l, expression);
  if (l->control.has_finalisers) note_closures(l, expression->type);
  switch ((ExpressionKind)expression->kind) {
  case EXPRESSION_SCALAR:
    push(l, ir_constant(l->b, layout_of(l, expression->type)->scalars[0], expression->bits));
    break;
  case EXPRESSION_STRING: push(l, string_constant(l, expression->name)); break;
  case EXPRESSION_LOCAL: push_local(l, expression->local); break;
  case EXPRESSION_GLOBAL: lower_global(l, expression); break;
  case EXPRESSION_FUNCTION: lower_function_value(l, expression); break;
  case EXPRESSION_LAMBDA: lower_lambda(l, expression); break;
  case EXPRESSION_CALL:
  case EXPRESSION_CALL_VALUE: lower_call(l, expression, false); break;
  case EXPRESSION_LEND:
    push_indices(l, expression->operands[0]);
    l->b->origin = outer;
    return;
  case EXPRESSION_CONSTRUCT:
    for (uint32_t i = 0; i < expression->count; i++) lower(l, expression->operands[i]);
    construct(l, layout_for(l, expression->type), expression->tag);
    break;
  case EXPRESSION_RECORD: lower_record(l, expression); break;
  case EXPRESSION_FOLLOW:
  case EXPRESSION_FIELD: lower_field(l, expression); break;
  case EXPRESSION_BORROW: lower_borrow(l, expression); break;
  case EXPRESSION_ARRAY: lower_array(l, expression); break;
  case EXPRESSION_REPEAT: lower_repeat(l, expression); break;
  case EXPRESSION_INDEX: lower_index(l, expression); break;
  case EXPRESSION_SLICE: lower_slice(l, expression); break;
  case EXPRESSION_UNARY: lower_unary(l, expression); break;
  case EXPRESSION_BINARY: lower_binary(l, expression); break;
  case EXPRESSION_CONCAT: lower_concatenation(l, expression); break;
  case EXPRESSION_SHOW: lower_show(l, expression); break;
  case EXPRESSION_BLOCK: lower_block(l, expression); break;
  case EXPRESSION_LET: lower_let(l, expression); break;
  case EXPRESSION_DESTRUCTURE: lower_match(l, expression, (Destination){.kind = TO_NOWHERE}); break;
  case EXPRESSION_ASSIGN: lower_assignment(l, expression); break;
  case EXPRESSION_LOGICAL:
  case EXPRESSION_IF:
  case EXPRESSION_MATCH:
  case EXPRESSION_HANDLE:
  case EXPRESSION_CATCH:
  case EXPRESSION_LOOP: lower_through_variables(l, expression); break;
  case EXPRESSION_RESUME:
    if (!lower_resume(l, expression, false)) push_placeholders(l, layout_for(l, expression->type));
    break;
  case EXPRESSION_LEAVE: lower_leave(l, expression); break;
  case EXPRESSION_RETHROW: lower_rethrow(l); break;
  case EXPRESSION_FINALLY: lower_finally(l, expression); break;
  case EXPRESSION_FOR_RANGE:
  case EXPRESSION_FOR_EACH: lower_for(l, expression); break;
  case EXPRESSION_BREAK: lower_break(l, expression); break;
  case EXPRESSION_CONTINUE: lower_continue(l, expression); break;
  case EXPRESSION_RETURN: lower_result(l, expression->operands[0]); break;
  case EXPRESSION_FROM_NEVER:
    lower(l, expression->operands[0]);
    push_placeholders(l, layout_for(l, expression->type));
    break;
  case EXPRESSION_ERROR: break;
  }
  if (expression->type == NEVER_TYPE) ir_unreachable(l->b);
  if (l->plan) finish_planned(l, expression, base);
  l->b->origin = outer;
}

static void lower_onwards(Lowerer *l, const Expression *expression, Destination destination) {
  ExpressionKind kind = expression->kind;
  uint32_t base = height(l);
  uint32_t outer = enter_origin(l, expression);
  if (kind == EXPRESSION_BLOCK && expression->count > 0) {
    uint32_t last = last_of_block(expression);
    lower_statements(l, expression, last);
    lower_to(l, expression->operands[last], destination);
  } else if (kind == EXPRESSION_IF) {
    lower_if(l, expression, destination);
  } else if (kind == EXPRESSION_MATCH) {
    lower_match(l, expression, destination);
  } else if (kind == EXPRESSION_LOOP) {
    lower_loop(l, expression, destination);
  } else if (kind == EXPRESSION_HANDLE) {
    lower_handle(l, expression, destination);
  } else if (kind == EXPRESSION_CATCH) {
    lower_catch(l, expression, destination);
  } else if (kind == EXPRESSION_RESUME) {
    if (lower_resume(l, expression, destination.kind == TO_CALLER)) deliver(l, base, destination);
  } else if (kind == EXPRESSION_LOGICAL) {
    lower_logical(l, expression, destination);
  } else if ((kind == EXPRESSION_CALL || kind == EXPRESSION_CALL_VALUE) && destination.kind == TO_CALLER) {
    if (lower_call(l, expression, true)) deliver(l, base, destination);
  } else {
    lower(l, expression);
    deliver(l, base, destination);
  }
  l->b->origin = outer;
}

// Where something is left to do afterwards, the value has to come back first.
void lower_to(Lowerer *l, const Expression *expression, Destination destination) {
  uint32_t base = height(l);
  if (!l->plan || !has_work_after(l, expression, destination.kind == TO_CALLER)) {
    lower_onwards(l, expression, destination);
    if (l->plan) close_scopes(l, expression);
    return;
  }
  lower(l, expression);
  deliver(l, base, destination);
}

void lower_statement(Lowerer *l, const Expression *expression) {
  lower_to(l, expression, (Destination){.kind = TO_NOWHERE});
}

void lower_result(Lowerer *l, const Expression *expression) {
  lower_to(l, expression, (Destination){.kind = TO_CALLER});
}
