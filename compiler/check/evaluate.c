// The evaluator's budget, and its dispatch over expressions.
#include "check/evaluator.h"

// The first reason stands.
Datum stop(Evaluator *e, EvaluatorState state, const char *format, ...) {
  if (!is_running(e)) return (Datum){0};
  Buffer reason = {.arena = &e->arena};
  va_list arguments;
  va_start(arguments, format);
  buffer_format_list(&reason, format, arguments);
  va_end(arguments);
  e->state = state;
  e->reason = buffer_terminated(&reason);
  return (Datum){0};
}

Datum stop_at_panic(Evaluator *e, const char *message) {
  return stop(e, STOPPED_WITH_REASON, "it panics: %s", message);
}

Datum stop_at_error(Evaluator *e) { return stop(e, STOPPED_AT_ERROR, "it runs code that has an error"); }

bool spend_steps(Evaluator *e, uint64_t steps) {
  if (steps > LIMIT_EVALUATION_STEPS - e->steps)
    stop(e, STOPPED_AT_LIMIT, "it takes more than the limit of %d steps", LIMIT_EVALUATION_STEPS);
  else
    e->steps += (uint32_t)steps;
  return is_running(e);
}

// The depth is the program's, since one evaluation can lead to a body with a size that starts another.
bool descend(Evaluator *e) {
  if (e->program->evaluation_depth >= LIMIT_EVALUATION_DEPTH)
    stop(e, STOPPED_AT_LIMIT, "it nests more deeply than the limit of %d calls and operations", LIMIT_EVALUATION_DEPTH);
  if (!spend_steps(e, 1)) return false;
  e->program->evaluation_depth++;
  return true;
}

TypeId actual_type(Evaluator *e, TypeId type) {
  if (type <= UNIT_TYPE) return type;
  return type_erase(e->types, instantiate_type(e->program, type, e->activation.instance.generics));
}

void blame(Evaluator *e, const Expression *expression) {
  const Module *module = e->activation.instance.definition->module;
  if (e->state >= STOPPED_WITH_REASON && !e->culprit.source && !module->is_library)
    e->culprit = node_span(module->syntax, expression->node);
}

static Datum evaluate_show(Evaluator *e, const Expression *shown) {
  TypeId type = actual_type(e, shown->type);
  return text_of_datum(e, type, peek(e, shown));
}

static Datum evaluate_tail(Evaluator *e, const Expression *tail) { return tail ? evaluate(e, tail) : (Datum){0}; }

static Datum evaluate_by_kind(Evaluator *e, const Expression *expression) {
  switch ((ExpressionKind)expression->kind) {
  case EXPRESSION_SCALAR: return scalar(expression->bits);
  case EXPRESSION_STRING: return string_of_symbol(e, expression->name);
  case EXPRESSION_LOCAL: return *local_place(e, expression->local);
  case EXPRESSION_GLOBAL: return evaluate_global(e, expression->instance.definition);
  case EXPRESSION_FUNCTION: return scalar(target_of_mention(e, expression));
  case EXPRESSION_LAMBDA: return evaluate_lambda(e, expression);
  case EXPRESSION_CALL:
  case EXPRESSION_CALL_VALUE: return evaluate_call(e, expression);
  case EXPRESSION_BORROW: return evaluate_borrow(e, expression);
  case EXPRESSION_FOLLOW:
  case EXPRESSION_FIELD:
  case EXPRESSION_INDEX: return peek_step(e, expression);
  case EXPRESSION_CONSTRUCT:
  case EXPRESSION_ARRAY: return evaluate_parts_of(e, expression);
  case EXPRESSION_RECORD: return evaluate_record(e, expression);
  case EXPRESSION_REPEAT: return evaluate_repeat(e, expression);
  case EXPRESSION_SLICE: return evaluate_slice(e, expression);
  case EXPRESSION_UNARY: return evaluate_unary(e, expression);
  case EXPRESSION_BINARY: return evaluate_binary(e, expression);
  case EXPRESSION_LOGICAL: return evaluate_logical(e, expression);
  case EXPRESSION_CONCAT: return evaluate_concatenation(e, expression, evaluate(e, expression->operands[0]));
  case EXPRESSION_SHOW: return evaluate_show(e, expression->operands[0]);
  case EXPRESSION_LET: set_local(e, expression->local, evaluate(e, expression->operands[0])); return (Datum){0};
  case EXPRESSION_ASSIGN: return evaluate_assignment(e, expression);
  case EXPRESSION_BLOCK:
  case EXPRESSION_IF:
  case EXPRESSION_MATCH:
  case EXPRESSION_DESTRUCTURE: return evaluate_tail(e, reach_tail(e, expression));
  case EXPRESSION_LOOP: return evaluate_loop(e, expression);
  case EXPRESSION_FOR_RANGE: return evaluate_for_range(e, expression);
  case EXPRESSION_FOR_EACH: return evaluate_for_each(e, expression);
  case EXPRESSION_BREAK: return evaluate_jump(e, expression, BREAKING);
  case EXPRESSION_CONTINUE: return evaluate_jump(e, expression, CONTINUING);
  case EXPRESSION_RETURN: return evaluate_jump(e, expression, RETURNING);
  case EXPRESSION_FROM_NEVER: return evaluate(e, expression->operands[0]);
  case EXPRESSION_HANDLE:
  case EXPRESSION_RESUME:
  case EXPRESSION_LEAVE:
  case EXPRESSION_CATCH:
  case EXPRESSION_RETHROW:
  case EXPRESSION_FINALLY: return stop(e, STOPPED_WITH_REASON, "only the running program can `handle` or `try`");
  case EXPRESSION_LEND:
  case EXPRESSION_ERROR: break;
  }
  return stop_at_error(e);
}

Datum peek(Evaluator *e, const Expression *expression) {
  if (!descend(e)) return (Datum){0};
  Datum value = evaluate_by_kind(e, expression);
  ascend(e);
  if (!is_running(e)) blame(e, expression);
  return value;
}

Datum evaluate(Evaluator *e, const Expression *expression) {
  Datum value = peek(e, expression);
  return expression->kind == EXPRESSION_LOCAL || is_step(expression) ? shared(value) : value;
}

// A type that grows too large stops the evaluator, and is no error of the body that may be under way.
Datum evaluate_definition(Evaluator *e, Program *program, Definition *constant) {
  *e = (Evaluator){.program = program, .types = &program->types};
  bool had_hit_limit = program->types.hit_limit;
  program->types.hit_limit = false;
  Datum value = evaluate_initialiser(e, constant);
  if (program->types.hit_limit) stop(e, STOPPED_AT_LIMIT, "it needs a type that is larger than the limit");
  program->types.hit_limit = had_hit_limit;
  return value;
}
