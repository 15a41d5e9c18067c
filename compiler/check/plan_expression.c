// The events of evaluating an expression, in the order that lowering evaluates it.
#include "check/planner.h"

static Holder plan_place_value(Planner *p, const Expression *place, Passing passing) {
  PathId path = trace_place(p, place, true);
  bool is_character = place->kind == EXPRESSION_INDEX && path_of(p, path)->type != type_here(p, place->type);
  return is_character || passing == PASS_LOOK ? read_path(p, path, place->node)
                                              : take_path(p, path, passing, place->node, place);
}

static void push_loan(Planner *p, Holder loan, TypeId type) {
  vector_push(p->arena, &p->operands, (Operand){loan, references_here(p, type) + 1, NO_PATH});
}

// A later operand may leave early, and then this one has to be dropped.
static void plan_operand(Planner *p, const Expression *operand, Passing passing, bool is_kept, bool is_last) {
  if (passing == PASS_EXCLUSIVE) {
    push_loan(p, borrow_path(p, trace_place(p, operand->operands[0], false), passing, is_kept, operand->node),
              operand->type);
  } else if (passing == PASS_SHARED || (passing == PASS_LOOK && nature_here(p, operand->type))) {
    push_loan(p, plan_lent(p, operand, is_kept), operand->type);
  } else {
    bool is_direct = operand->kind == EXPRESSION_LOCAL || is_step(operand);
    Holder holders = is_direct ? plan_place_value(p, operand, passing) : plan_value(p, operand);
    bool must_wait = !is_last && (nature_here(p, operand->type) & IS_RESOURCE);
    vector_push(p->arena, &p->operands,
                (Operand){holders, references_here(p, operand->type),
                          must_wait ? keep_temporary(p, operand, holders) : NO_PATH});
  }
}

// Each reference in the result of a call may come from any operand. A tuple's are its operands' own, in order.
static Holder finish_operands(Planner *p, const Expression *expression, uint32_t height) {
  uint32_t count = references_here(p, expression->type);
  Holder result = new_holders(p, count);
  Holder next = result;
  for (uint32_t i = height; i < p->operands.count; i++) {
    Operand operand = p->operands.items[i];
    add_to_holders(p, EVENT_NEED, operand.holders, operand.count, expression->node);
    if (operand.kept != NO_PATH) take_path(p, operand.kept, PASS_OWN, expression->node, expression);
    if (expression->kind == EXPRESSION_CONSTRUCT && count > 0) flow_holders(p, next, operand.holders, operand.count);
    next += operand.count;
    for (uint32_t j = 0; is_call(expression) && operand.holders && j < operand.count * count; j++)
      flow_holders(p, result + j % count, operand.holders + j / count, 1);
  }
  p->operands.count = height;
  return result;
}

static Holder plan_operands(Planner *p, const Expression *expression, Passing passing) {
  uint32_t height = p->operands.count;
  for (uint32_t i = 0; i < expression->count; i++)
    plan_operand(p, expression->operands[i], passing, false, i + 1 == expression->count);
  return finish_operands(p, expression, height);
}

static void demand_instance(Planner *p, const Expression *mention) {
  Instance instance = mention->instance;
  if (!instance.generics) return;
  TypeId *generics = arena_array(p->arena, TypeId, instance.definition->generics.count);
  for (uint32_t i = 0; i < instance.definition->generics.count; i++) generics[i] = type_here(p, instance.generics[i]);
  add_demand(p, (Demand){.instance = {instance.definition, generics}, .node = mention->node});
}

void demand_operator(Planner *p, const Expression *expression) {
  TypeId type = type_here(p, expression->operands[0]->type);
  const char *trait = trait_of_operator(expression->operation, expression->kind == EXPRESSION_UNARY);
  if (trait && type_definition(p->program, type))
    add_demand(p, (Demand){.instance = library_method(p->program, trait, type), .node = expression->node});
}

static Holder plan_inspection(Planner *p, const Expression *expression, Passing passing, Need need) {
  TypeId type = type_here(p, expression->operands[0]->type);
  if (type > UNIT_TYPE) add_demand(p, (Demand){.type = type, .needs = need, .node = expression->node});
  return plan_operands(p, expression, passing);
}

static Holder plan_operator(Planner *p, const Expression *expression) {
  TokenKind operation = expression->operation;
  if (TOKEN_FACTS[operation].precedence == PRECEDENCE_COMPARISON)
    return plan_inspection(p, expression, PASS_LOOK,
                           operation == TOKEN_EQUAL_EQUAL || operation == TOKEN_BANG_EQUAL ? NEED_EQ : NEED_ORD);
  demand_operator(p, expression);
  return plan_operands(p, expression, PASS_COPY_OR_MOVE);
}

bool reject_references(Planner *p, const Expression *expression, const char *obstacle) {
  TypeId type = type_here(p, expression->type);
  if (!type_has(p->types, type, HAS_REFERENCE) || map_get(&p->misplaced_types, type)) return false;
  if (!reject_misplaced_reference(p->program, p->diagnostics, node_span(p->syntax, expression->node), type, obstacle))
    return false;
  *map_slot(p->arena, &p->misplaced_types, type) = true;
  return p->is_abandoned = true;
}

static Passing passing_for(const Planner *p, TypeId parameter) {
  static const Passing BY_MODE[] = {PASS_COPY_OR_MOVE, PASS_OWN, PASS_SHARED, PASS_EXCLUSIVE};
  return BY_MODE[parameter_mode(p->types, parameter)];
}

// An arm is lowered for each type, but planned only once.
static void check_operation(Planner *p, const Expression *call) {
  const Definition *operation = call->instance.definition;
  for (uint32_t i = 0; i < call->count; i++) reject_references(p, call->operands[i], "in an operation's type");
  reject_references(p, call, "in an operation's type");
  for (uint32_t i = operation->parent->generics.count; i < operation->generics.count; i++) {
    TypeId type = type_here(p, call->instance.generics[i]);
    if (nature_of(p->program, type) && takes_generics(p->types, operation, i, i + 1))
      report_generic_resource(p, call, type);
  }
}

// Only lowering needs to know. A function value may be one that suspends, whatever its row is.
static bool lends_by_address(const Planner *p, const Expression *call) {
  if (!p->control || p->control->greatest < POWER_SUSPENDS) return false;
  return call->kind == EXPRESSION_CALL_VALUE ||
         power_of_row(p->control, p->instance.definition, row_of_mention(p->program, call), POWER_SUSPENDS) ==
             POWER_SUSPENDS;
}

static Holder plan_call(Planner *p, const Expression *call) {
  uint32_t first = call->kind == EXPRESSION_CALL_VALUE;
  const Definition *outer = p->callee;
  const Definition *callee = first ? NULL : call->instance.definition;
  TypeId function = callee ? callee->type : type_here(p, call->operands[0]->type);
  bool is_kept = references_here(p, call->type) > 0;
  p->is_given_references |= is_kept;
  if (callee && is_operation(callee)) check_operation(p, call);
  uint32_t height = p->operands.count;
  if (callee)
    demand_instance(p, call);
  else
    plan_value(p, call->operands[0]);
  bool has_receiver = call->operation == TOKEN_DOT;
  const Expression *receiver = has_receiver ? call->operands[first] : NULL;
  PathId late = has_receiver
                    ? trace_place(p, receiver->kind == EXPRESSION_LEND ? receiver->operands[0] : receiver, false)
                    : NO_PATH;
  for (uint32_t i = first; i < call->count; i++) {
    const Expression *operand = call->operands[i];
    p->callee = operand->kind == EXPRESSION_LEND || is_place(operand) ? callee : NULL;
    if (operand->kind == EXPRESSION_LEND) reject_references(p, operand, "beneath `mut`");
    if (operand->kind == EXPRESSION_LEND && is_place(operand->operands[0]) && lends_by_address(p, call))
      p->visible[root_of(operand->operands[0])->local->index]->is_boxed = true;
    if (!has_receiver || i > first)
      plan_operand(p, operand, passing_for(p, type_argument(p->types, function, i - first)), is_kept,
                   i + 1 == call->count && !has_receiver);
  }
  p->callee = callee;
  if (has_receiver)
    push_loan(p, borrow_path(p, late, passing_for(p, type_argument(p->types, function, 0)), is_kept, receiver->node),
              receiver->type);
  p->callee = outer;
  if (call->type == NEVER_TYPE) keep_boxes(p, call);
  TypeId row = p->enclosure || p->control ? row_of_mention(p->program, call) : PURE_ROW;
  replay_arms(p, call, row);
  Holder result = finish_operands(p, call, height);
  add_stop_edges(p, call, row);
  return result;
}

static Holder plan_copying(Planner *p, const Expression *expression, const char *how) {
  if (!(nature_here(p, expression->type) & IS_RESOURCE)) return plan_operands(p, expression, PASS_COPY_OR_MOVE);
  report_copy(p, expression->node, type_argument(p->types, type_here(p, expression->type), 0), how);
  return plan_operands(p, expression, PASS_LOOK);
}

static bool is_given(const Expression *record, Symbol name) {
  for (uint32_t i = 0; i < record->count; i++) {
    if (record->names[i] == name) return true;
  }
  return false;
}

// The fields that a base supplies are lent until the record is made, and only then moved.
static void visit_inherited_fields(Planner *p, const Expression *record, PathId base, NodeId node, bool is_done) {
  TypeId type = path_of(p, base)->type;
  for (uint32_t i = 0; i < field_count(p->program, type, 0); i++) {
    Field field = erased_field_at(p->program, type, 0, i);
    if (is_given(record, field.name) || find_field(p->program, type_here(p, record->type), field.name) == NO_FIELD)
      continue;
    PathId path = child_path(p, base, 0, i);
    if (!nature_of(p->program, field.type)) {
      if (!is_done) read_path(p, path, node);
    } else if (is_done) {
      take_path(p, path, PASS_COPY_OR_MOVE, node, record);
    } else {
      push_loan(p, borrow_path(p, path, PASS_SHARED, false, node), UNIT_TYPE);
    }
  }
}

static Holder plan_record(Planner *p, const Expression *record) {
  uint32_t height = p->operands.count;
  PathId base = NO_PATH;
  NodeId base_node = NO_NODE;
  for (uint32_t i = 0; i < record->count; i++) {
    const Expression *operand = record->operands[i];
    if (record->names[i] || !nature_here(p, operand->type)) {
      plan_operand(p, operand, PASS_COPY_OR_MOVE, false, i + 1 == record->count);
      continue;
    }
    base = trace_place(p, operand, true);
    base_node = operand->node;
    uint32_t read = add_event(p, EVENT_READ, base, NO_HOLDER, base_node);
    event_at(p->plan, read)->is_base = true;
    visit_inherited_fields(p, record, base, base_node, false);
  }
  finish_operands(p, record, height);
  if (base != NO_PATH) visit_inherited_fields(p, record, base, base_node, true);
  return NO_HOLDER;
}

// Whether copying the value, and all that its references point to, would copy something that must not be.
static bool lends_what_moves(const Planner *p, TypeId id) {
  const Type *type = type_at(p->types, id);
  if (!(type->contents & HAS_REFERENCE) || type->kind == TYPE_FUNCTION) return false;
  bool does = type->kind == TYPE_REFERENCE && (type->value == MODE_MUT || nature_of(p->program, type->arguments[0]));
  for (uint32_t i = 0; i < type_at(p->types, id)->count; i++)
    does |= lends_what_moves(p, type_argument(p->types, id, i));
  return does;
}

void plan_captures(Planner *p, const Expression *lambda, const Callable *code) {
  vector_for (capture, &code->captures) {
    PathId path = mention_variable(p, *capture, lambda->node)->path;
    TypeId type = path_of(p, path)->type;
    if (is_linear(p, path))
      report_linear_misuse(p, path, lambda->node, "captured by a lambda");
    else if (lends_what_moves(p, type))
      report_immovable(p, path, path, lambda->node);
    else
      take_path(p, path, PASS_COPY_OR_MOVE, lambda->node, lambda);
    p->has_finalisers |= (nature_of(p->program, type) & HAS_DROP) != 0;
  }
  vector_push(p->arena, &p->lambdas, lambda);
}

static Holder plan_by_kind(Planner *p, const Expression *expression) {
  switch ((ExpressionKind)expression->kind) {
  case EXPRESSION_LOCAL:
  case EXPRESSION_FIELD:
  case EXPRESSION_INDEX:
  case EXPRESSION_FOLLOW: return plan_place_value(p, expression, PASS_COPY_OR_MOVE);
  case EXPRESSION_BORROW:
    if (reference_mode(p->types, expression->type) == MODE_REF) return plan_lent(p, expression->operands[0], true);
    return borrow_path(p, trace_place(p, expression->operands[0], false), PASS_EXCLUSIVE, true, expression->node);
  case EXPRESSION_CALL:
  case EXPRESSION_CALL_VALUE: return plan_call(p, expression);
  case EXPRESSION_CONSTRUCT:
  case EXPRESSION_ARRAY:
  case EXPRESSION_CONCAT:
  case EXPRESSION_FROM_NEVER: return plan_operands(p, expression, PASS_COPY_OR_MOVE);
  case EXPRESSION_RECORD: return plan_record(p, expression);
  case EXPRESSION_REPEAT: return plan_copying(p, expression, "`[value; count]`");
  case EXPRESSION_SLICE: return plan_copying(p, expression, "a slice");
  case EXPRESSION_UNARY:
  case EXPRESSION_BINARY: return plan_operator(p, expression);
  case EXPRESSION_SHOW: return plan_inspection(p, expression, PASS_SHARED, NEED_SHOW);
  case EXPRESSION_BLOCK: return expression->count > 0 ? plan_branches(p, expression, INTO_VALUE) : NO_HOLDER;
  case EXPRESSION_LOGICAL:
  case EXPRESSION_IF:
  case EXPRESSION_MATCH: return plan_branches(p, expression, INTO_VALUE);
  case EXPRESSION_LOOP:
  case EXPRESSION_FOR_RANGE:
  case EXPRESSION_FOR_EACH: return plan_loop(p, expression);
  case EXPRESSION_FUNCTION: demand_instance(p, expression); break;
  case EXPRESSION_LAMBDA: plan_captures(p, expression, expression->lambda); break;
  case EXPRESSION_HANDLE: return plan_handle(p, expression);
  case EXPRESSION_RESUME: return plan_resume(p, expression);
  case EXPRESSION_CATCH:
  case EXPRESSION_FINALLY: return plan_try(p, expression);
  case EXPRESSION_LEAVE: plan_leave(p, expression); break;
  case EXPRESSION_ASSIGN: plan_assignment(p, expression); break;
  case EXPRESSION_BREAK:
  case EXPRESSION_CONTINUE:
  case EXPRESSION_RETURN: plan_jump(p, expression); break;
  // A block sees to its `let`s, and a call to what it lends.
  case EXPRESSION_LET:
  case EXPRESSION_DESTRUCTURE:
  case EXPRESSION_LEND:
  case EXPRESSION_SCALAR:
  case EXPRESSION_STRING:
  case EXPRESSION_GLOBAL:
  case EXPRESSION_RETHROW:
  case EXPRESSION_ERROR: break;
  }
  return NO_HOLDER;
}

// Calls, assignments and elements see to their own panics.
static bool may_panic(const Expression *expression) {
  ExpressionKind kind = expression->kind;
  return kind == EXPRESSION_REPEAT || kind == EXPRESSION_SLICE || kind == EXPRESSION_UNARY ||
         kind == EXPRESSION_BINARY || kind == EXPRESSION_SHOW || kind == EXPRESSION_GLOBAL ||
         kind == EXPRESSION_RETHROW;
}

Holder plan_value(Planner *p, const Expression *expression) {
  Holder holders = plan_by_kind(p, expression);
  if (p->enclosure && may_panic(expression)) add_stop_edges(p, expression, PURE_ROW);
  if (expression->type == NEVER_TYPE) add_jump(p, EVENT_STOP, 0);
  return reject_references(p, expression, NULL) ? NO_HOLDER : holders;
}
