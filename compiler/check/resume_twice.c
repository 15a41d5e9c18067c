// Follows an arm in the order that it runs, to find a second `resume` on one path.
#include "check/checker.h"

typedef struct {
  const HandlerArm *arm;
  uint32_t seen;              // how many of its `resume`s so far, on any path
  bool at_break, at_continue; // whether it may have resumed at such a jump of the innermost loop
  bool is_twice;
} Walk;

// Each of these takes whether the arm may have resumed before the expression, and gives whether it may have after.
static bool follow(Walk *walk, const Expression *expression, bool has_resumed);

static bool follow_if(Walk *walk, const Expression *expression, bool has_resumed) {
  bool after = false;
  for (uint32_t i = 0; i + 1 < expression->count; i += 2) {
    has_resumed = follow(walk, expression->operands[i], has_resumed);
    after |= follow(walk, expression->operands[i + 1], has_resumed);
  }
  return follow(walk, expression->operands[expression->count - 1], has_resumed) || after;
}

static bool follow_match(Walk *walk, const Expression *expression, bool has_resumed) {
  bool after = false;
  has_resumed = follow(walk, expression->operands[0], has_resumed);
  vector_for (choice, &expression->match->arms) {
    if (choice->guard) has_resumed |= follow(walk, choice->guard, has_resumed);
    after |= choice->body ? follow(walk, choice->body, has_resumed) : has_resumed;
  }
  return after;
}

static bool follow_loop(Walk *walk, const Expression *loop, bool has_resumed) {
  for (uint32_t i = 1; i < loop->count; i++) has_resumed = follow(walk, loop->operands[i], has_resumed);
  Walk turn = {.arm = walk->arm};
  bool comes_round = follow(&turn, loop->operands[0], has_resumed) || turn.at_continue;
  walk->seen += turn.seen;
  walk->is_twice |= turn.is_twice || (comes_round && turn.seen > 0);
  return has_resumed || comes_round || turn.at_break;
}

// A `catch`, a `finally` or another handler can be reached from any point of the code that it encloses.
static bool follow_enclosure(Walk *walk, const Expression *expression, bool has_resumed) {
  uint32_t seen = walk->seen;
  bool after = follow(walk, expression->operands[0], has_resumed);
  uint32_t seen_inside = walk->seen;
  if (expression->kind == EXPRESSION_CATCH)
    return follow(walk, expression->operands[1], has_resumed || seen_inside > seen) || after;
  const Handler *handler = expression->handler;
  if (expression->kind == EXPRESSION_FINALLY)
    follow(walk, expression->operands[1], has_resumed || seen_inside > seen);
  else if (handler->returned)
    follow(walk, handler->returned, after);
  bool does_resume = walk->seen > seen;
  vector_for (arm, &handler->arms) walk->is_twice |= does_resume && arm->may_resume_twice;
  vector_for (exit, &handler->exits) follow(walk, exit->body, has_resumed || does_resume);
  return expression->kind == EXPRESSION_FINALLY ? after || walk->seen > seen_inside : has_resumed || does_resume;
}

static bool follow(Walk *walk, const Expression *expression, bool has_resumed) {
  ExpressionKind kind = expression->kind;
  if (kind == EXPRESSION_IF) return follow_if(walk, expression, has_resumed);
  if (kind == EXPRESSION_MATCH || kind == EXPRESSION_DESTRUCTURE) return follow_match(walk, expression, has_resumed);
  if (kind == EXPRESSION_LOOP || kind == EXPRESSION_FOR_RANGE || kind == EXPRESSION_FOR_EACH)
    return follow_loop(walk, expression, has_resumed);
  if (kind == EXPRESSION_CATCH || kind == EXPRESSION_FINALLY || kind == EXPRESSION_HANDLE)
    return follow_enclosure(walk, expression, has_resumed);
  // The right side of `&&` or `||` may be skipped, so only a block is cut short by an operand that never ends.
  for (uint32_t i = 0; i < expression->count; i++)
    has_resumed =
        follow(walk, expression->operands[i], has_resumed) || (has_resumed && kind != EXPRESSION_BLOCK && i > 0);
  if (is_resume_of(expression, walk->arm)) {
    walk->is_twice |= has_resumed;
    walk->seen++;
    has_resumed = true;
  }
  walk->at_break |= has_resumed && kind == EXPRESSION_BREAK;
  walk->at_continue |= has_resumed && kind == EXPRESSION_CONTINUE;
  return has_resumed && expression->type != NEVER_TYPE;
}

// The handlers inside the arm must have been classified.
bool may_resume_twice(const HandlerArm *arm) {
  Walk walk = {.arm = arm};
  follow(&walk, arm->body, false);
  return walk.is_twice;
}
