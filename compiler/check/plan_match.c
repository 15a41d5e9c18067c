// The events of matching. A pattern looks at its subject where it is, and its variables only take their parts once the
// guard has passed. What they leave stays with the subject.
#include "check/planner.h"

typedef struct {
  Planner *p;
  PathId subject;
  NodeId node;
  Holder loan;     // keeps the guards from changing the subject
  bool uses_it_up; // the subject is linear
  bool is_chosen;  // the guard has passed
  const Arm *first_arm, *arm;
} Matching;

static bool binds_anything(const Pattern *pattern) {
  bool does = pattern && pattern->local;
  for (uint32_t i = 0; pattern && i < pattern->count; i++) does = does || binds_anything(pattern->parts[i]);
  return does;
}

static void bind_variable(Matching *m, const Pattern *pattern, PathId path, bool is_slice) {
  Planner *p = m->p;
  const Variable *variable = p->visible[pattern->local->index];
  TypeId type = path_of(p, path)->type;
  uint32_t count = count_references_in(p->types, type);
  bool is_copy = is_slice || (pattern->count > 0 && binds_anything(pattern->parts[0]));
  if (variable->tenure == TENURE_SHARED) {
    if (!m->is_chosen)
      flow_holders(p, variable->loan, borrow_path(p, path, PASS_SHARED, true, pattern->node), count + 1);
  } else if (!m->is_chosen) {
    access_path(p, EVENT_READ, path, pattern->node);
    flow_holders(p, path_of(p, variable->path)->holders, path_of(p, path)->holders, count);
  } else if (nature_of(p->program, type) && is_copy) {
    report_copy(p, pattern->node, type, is_slice ? "the rest of an array" : "`name @ pattern` with variables inside");
  } else if (nature_of(p->program, type)) {
    take_path(p, path, PASS_COPY_OR_MOVE, pattern->node, NULL);
  }
}

static void visit_pattern(Matching *m, const Pattern *pattern, PathId path);

static void visit_alternatives(Matching *m, const Pattern *pattern, PathId path) {
  uint32_t done = new_label(m->p);
  for (uint32_t i = 0; i < pattern->count; i++) {
    uint32_t next = new_label(m->p);
    if (i + 1 < pattern->count) add_jump(m->p, EVENT_BRANCH, next);
    visit_pattern(m, pattern->parts[i], path);
    add_jump(m->p, EVENT_JUMP, done);
    place_label(m->p, next);
  }
  place_label(m->p, done);
}

// Whether the pattern looks at its own part of the subject, and not only at the fields of that.
static bool tests_value(const Planner *p, const Pattern *pattern) {
  return pattern->kind != PATTERN_ANY &&
         (pattern->kind != PATTERN_CONSTRUCTOR || constructor_count(p->program, pattern->type) > 1);
}

static bool may_fail(const Planner *p, const Pattern *pattern) {
  bool may = pattern && tests_value(p, pattern);
  for (uint32_t i = 0; pattern && i < pattern->count; i++) may = may || may_fail(p, pattern->parts[i]);
  return may;
}

static uint32_t count_linear_fields(const Planner *p, TypeId type, uint32_t tag) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < field_count(p->program, type, tag); i++)
    count += (nature_of(p->program, erased_field_at(p->program, type, tag, i).type) & IS_LINEAR) != 0;
  return count;
}

// Whether the pattern matches every value with that constructor that has something linear inside.
static bool catches_linear(const Planner *p, const Pattern *pattern, TypeId type, uint32_t tag) {
  bool catches = false;
  for (uint32_t i = 0; pattern->kind == PATTERN_OR && i < pattern->count; i++)
    catches = catches || catches_linear(p, pattern->parts[i], type, tag);
  if (pattern->kind != PATTERN_CONSTRUCTOR || pattern->low != tag) return catches;
  for (uint32_t i = 0; i < pattern->count; i++) {
    if (!may_fail(p, pattern->parts[i])) continue;
    TypeId field = erased_field_at(p->program, type, tag, i).type;
    const Definition *declared = type_definition(p->program, field);
    if (!declared || (declared->nature & IS_LINEAR) || !(nature_of(p->program, field) & IS_LINEAR) ||
        count_linear_fields(p, type, tag) > 1)
      return false;
    for (uint32_t inner = 0; inner < constructor_count(p->program, field); inner++) {
      if (count_linear_fields(p, field, inner) > 0 && !catches_linear(p, pattern->parts[i], field, inner)) return false;
    }
  }
  return true;
}

// A last `_`, or the `else` of a `let`, discards nothing if the arms before it have taken all that is linear.
static bool leaves_linear(const Matching *m) {
  const Planner *p = m->p;
  TypeId type = path_of(p, m->subject)->type;
  if (!type_definition(p->program, type)) return true;
  for (uint32_t tag = 0; tag < constructor_count(p->program, type); tag++) {
    bool is_left = count_linear_fields(p, type, tag) > 0;
    for (const Arm *arm = m->first_arm; arm < m->arm && is_left; arm++)
      is_left = arm->guard || !catches_linear(p, arm->pattern, type, tag);
    if (is_left) return true;
  }
  return false;
}

static void note_ignored(Matching *m, NodeId node, PathId path) {
  if (!m->uses_it_up || !m->is_chosen || !is_linear(m->p, path) || (path == m->subject && !leaves_linear(m))) return;
  report_ignored(m->p, node, path_of(m->p, path)->type);
  m->uses_it_up = false;
}

// Where a field of an open record is depends on what the other fields turn out to be.
static PathId path_of_part(Planner *p, const Pattern *pattern, PathId path, uint32_t index) {
  if (pattern->kind == PATTERN_ARRAY) return index == pattern->rest ? path : child_path(p, path, 0, 0);
  if (type_kind(p->types, pattern->type) == TYPE_OPEN_RECORD)
    index = find_field(p->program, path_of(p, path)->type, erased_field_at(p->program, pattern->type, 0, index).name);
  return child_path(p, path, (uint32_t)pattern->low, index);
}

static void visit_parts(Matching *m, const Pattern *pattern, PathId path) {
  if (!m->is_chosen && tests_value(m->p, pattern))
    add_event(m->p, EVENT_READ, path, NO_HOLDER, path == m->subject ? m->node : pattern->node);
  if (!m->is_chosen && pattern->constant) plan_value(m->p, pattern->constant);
  if (!m->is_chosen && reference_mode(m->p->types, path_of(m->p, path)->type))
    access_path(m->p, EVENT_READ, child_path(m->p, path, 0, 0), pattern->node);
  for (uint32_t i = 0; i < pattern->count; i++) {
    const Pattern *part = pattern->parts[i];
    if (!part && !m->uses_it_up) continue;
    PathId inner = path_of_part(m->p, pattern, path, i);
    if (!part)
      note_ignored(m, pattern->node, inner);
    else if (inner == path && part->local)
      bind_variable(m, part, path, true);
    else
      visit_pattern(m, part, inner);
  }
}

static void visit_pattern(Matching *m, const Pattern *pattern, PathId path) {
  if (pattern->kind == PATTERN_OR) {
    visit_alternatives(m, pattern, path);
  } else if (pattern->kind != PATTERN_ANY) {
    visit_parts(m, pattern, path);
  } else if (pattern->local) {
    if (pattern->count > 0 && (!m->is_chosen || binds_anything(pattern->parts[0])))
      visit_pattern(m, pattern->parts[0], path);
    bind_variable(m, pattern, path, false);
  } else {
    note_ignored(m, pattern->node, path);
  }
}

// A linear subject is used up by being taken apart, whichever arm does it.
static Matching start_matching(Planner *p, const Expression *expression) {
  const Expression *value = expression->operands[0];
  Matching m = {
      .p = p, .subject = trace_place(p, value, true), .node = value->node, .first_arm = expression->match->arms.items};
  if (path_of(p, m.subject)->type != type_here(p, value->type))
    m.subject = keep_temporary(p, value, read_path(p, m.subject, value->node));
  const Pattern *first = expression->match->arms.items[0].pattern;
  bool is_wildcard = first->kind == PATTERN_ANY && !first->local;
  m.uses_it_up = !is_wildcard && is_linear(p, m.subject) && !is_lent_place(value);
  if (m.uses_it_up && (value->kind == EXPRESSION_LOCAL || is_step(value)))
    m.subject = keep_temporary(p, value, take_path(p, m.subject, PASS_COPY_OR_MOVE, value->node, value));
  path_of(p, m.subject)->variable->is_taken_apart |= m.uses_it_up;
  uint32_t look = p->plan->events.count;
  if (nature_here(p, value->type))
    m.loan = borrow_path(p, m.subject, PASS_SHARED, false, value->node);
  else
    access_path(p, EVENT_READ, m.subject, value->node);
  for (; look < p->plan->events.count; look++) event_at(p->plan, look)->is_shallow = true;
  if (nature_here(p, value->type) & IS_RESOURCE) note_for(p, expression)->place = m.subject;
  return m;
}

static void plan_choice(Matching *m, const Arm *arm, uint32_t otherwise) {
  Planner *p = m->p;
  vector_for (local, &arm->locals) start_local(p, *local);
  m->is_chosen = false;
  visit_pattern(m, arm->pattern, m->subject);
  if (arm->guard) {
    p->guard_depth++;
    vector_for (local, &arm->locals) p->visible[(*local)->index]->is_guarded = true;
    plan_scoped(p, arm->guard, NOTHING);
    p->guard_depth--;
    vector_for (local, &arm->locals) p->visible[(*local)->index]->is_guarded = false;
    add_to_holders(p, EVENT_NEED, m->loan, 1, arm->pattern->node);
    add_jump(p, EVENT_BRANCH, otherwise);
  }
  m->is_chosen = true;
  visit_pattern(m, arm->pattern, m->subject);
}

static void enter_arm(Planner *p, const Arm *arm) {
  vector_for (local, &arm->locals) enter_scope(p, p->visible[(*local)->index]);
}

static bool is_possible(const Planner *p, const Arm *arm) {
  bool is = true;
  vector_for (equality, &arm->equalities)
    is &= may_be_equal(p->types, type_here(p, equality->left), type_here(p, equality->right));
  return is;
}

// The variables of a `let` outlive it, but a subject without a name does not.
void plan_match(Planner *p, const Expression *expression, Target target) {
  const Match *match = expression->match;
  uint32_t outside = p->scope.count;
  Matching m = start_matching(p, expression);
  bool is_let = expression->kind == EXPRESSION_DESTRUCTURE;
  uint32_t done = new_label(p);
  for (uint32_t i = 0; i < match->arms.count; i++) {
    const Arm *arm = &match->arms.items[i];
    if (!is_possible(p, arm)) continue;
    uint32_t next = new_label(p);
    uint32_t height = p->scope.count;
    if (i + 1 < match->arms.count) add_jump(p, EVENT_BRANCH, next);
    m.arm = arm;
    plan_choice(&m, arm, next);
    if (arm->body) {
      enter_arm(p, arm);
      plan_scoped(p, arm->body, target);
      leave_scope(p, height, arm->body);
    }
    add_jump(p, is_let && i > 0 ? EVENT_STOP : EVENT_JUMP, done);
    place_label(p, next);
  }
  add_jump(p, EVENT_STOP, 0);
  place_label(p, done);
  if (!is_let) return;
  leave_scope(p, outside, expression);
  vector_for (local, &match->arms.items[0].locals) {
    if (p->keeps_closures && type_kind(p->types, type_here(p, (*local)->type)) == TYPE_FUNCTION)
      p->visible[(*local)->index]->cleanup = CLEANUP_CLOSURE;
  }
  enter_arm(p, &match->arms.items[0]);
}
