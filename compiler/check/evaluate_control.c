// Evaluating blocks, branches, loops and jumps.
#include "check/evaluator.h"

static const Expression *run_statements(Evaluator *e, const Expression *block) {
  if (block->count == 0) {
    stop_at_error(e);
    return NULL;
  }
  for (uint32_t i = 0; i + 1 < block->count && is_running(e); i++) peek(e, block->operands[i]);
  return block->operands[block->count - 1];
}

static const Expression *choose_branch(Evaluator *e, const Expression *choice) {
  for (uint32_t i = 0; i + 1 < choice->count && is_running(e); i += 2) {
    if (evaluate(e, choice->operands[i]).bits) return choice->operands[i + 1];
  }
  return choice->operands[choice->count - 1];
}

const Expression *reach_tail(Evaluator *e, const Expression *expression) {
  while (expression && is_running(e)) {
    ExpressionKind kind = expression->kind;
    if (kind == EXPRESSION_BLOCK)
      expression = run_statements(e, expression);
    else if (kind == EXPRESSION_IF)
      expression = choose_branch(e, expression);
    else if (kind == EXPRESSION_MATCH || kind == EXPRESSION_DESTRUCTURE)
      expression = choose_arm(e, expression);
    else
      return expression;
  }
  return NULL;
}

Datum evaluate_logical(Evaluator *e, const Expression *expression) {
  bool deciding = expression->operation == TOKEN_BAR_BAR;
  for (uint32_t i = 0; i < expression->count; i++) {
    if (evaluate(e, expression->operands[i]).bits == deciding) return scalar(deciding);
  }
  return scalar(!deciding);
}

// False if the loop is over.
static bool take_turn(Evaluator *e, const Expression *loop) {
  if (!is_running(e)) return false;
  peek(e, loop->operands[0]);
  bool goes_on = e->state == RUNNING || e->state == CONTINUING;
  if (goes_on || e->state == BREAKING) e->state = RUNNING;
  return goes_on;
}

Datum evaluate_loop(Evaluator *e, const Expression *loop) {
  while (take_turn(e, loop)) {
  }
  return e->carried;
}

Datum evaluate_for_range(Evaluator *e, const Expression *loop) {
  bool is_inclusive = loop->operation == TOKEN_DOT_DOT_EQUAL;
  int64_t position = evaluate(e, loop->operands[1]).bits;
  int64_t end = evaluate(e, loop->operands[2]).bits;
  for (; position < end || (is_inclusive && position == end); position++) {
    set_local(e, loop->local, scalar(position));
    if (!take_turn(e, loop) || position == end) break;
  }
  return (Datum){0};
}

Datum evaluate_for_each(Evaluator *e, const Expression *loop) {
  bool is_string = actual_type(e, loop->operands[1]->type) == STRING_TYPE;
  Datum sequence = evaluate(e, loop->operands[1]);
  for (int64_t position = 0; position < part_count(sequence);) {
    set_local(e, loop->local,
              is_string ? next_character(e, sequence, &position) : shared(part_at(e, sequence, position++)));
    if (!take_turn(e, loop)) break;
  }
  return (Datum){0};
}

Datum evaluate_jump(Evaluator *e, const Expression *jump, EvaluatorState state) {
  Datum value = jump->count > 0 ? evaluate(e, jump->operands[0]) : (Datum){0};
  if (!is_running(e)) return value;
  e->state = state;
  return e->carried = value;
}
