// Handlers and `try`. An arm may run at any call that performs an effect, and a `catch` or a `finally` from any point,
// so each starts by forgetting whatever may have been changed by then.
#include "check/proof.h"

// A row does not show what the methods of a bound will perform.
bool may_perform(Proof *p, const Expression *call) {
  Program *program = p->c->program;
  const Definition *callee = call->kind == EXPRESSION_CALL ? call->instance.definition : NULL;
  TypeId row = evaluate_row(program, p->c->body, row_of_mention(program, call));
  bool has_bounds = p->c->definition->bounds.count > 0 || is_trait_member(p->c->definition);
  return (row != PURE_ROW && row != IO_ROW) ||
         (has_bounds && callee && (callee->bounds.count > 0 || is_trait_member(callee)));
}

typedef struct {
  Proof *p;
  bool is_found;
} SuspensionFinder;

static void find_suspension(void *context, const Expression *expression) {
  SuspensionFinder *finder = context;
  finder->is_found = finder->is_found || (is_call(expression) && may_perform(finder->p, expression));
  if (!finder->is_found && expression->kind != EXPRESSION_LAMBDA) for_each_child(expression, find_suspension, finder);
}

bool holds_loan(const Proof *p, TypeId id) {
  const Type *type = type_at(p->types, id);
  if (!(type->contents & HAS_REFERENCE) || type->kind == TYPE_FUNCTION) return false;
  bool does = reference_mode(p->types, id) == MODE_MUT;
  for (uint32_t i = 0; i < type->count && !does; i++) does = holds_loan(p, type->arguments[i]);
  return does;
}

static Places find_loans(Proof *p) {
  Places loans = {0};
  vector_for (local, &p->c->body->locals) {
    if ((*local)->mode != MODE_MUT && !holds_loan(p, (*local)->type)) continue;
    Expression mention = {.kind = EXPRESSION_LOCAL, .type = (*local)->type, .node = (*local)->node, .local = *local};
    vector_push(p->arena, &loans, arena_copy(p->arena, &mention, sizeof mention));
  }
  return loans;
}

// A body's loans are listed once, since it may hold thousands of lambdas.
Places loans_across_suspensions(Proof *p, const Callable *code) {
  if (!p->has_listed_loans) p->loans = find_loans(p);
  p->has_listed_loans = true;
  SuspensionFinder finder = {p, false};
  if (p->loans.count > 0) find_suspension(&finder, code->body);
  return finder.is_found ? p->loans : (Places){0};
}

static Enclosing *enclosing_of(const Proof *p, const Handler *handler) {
  Enclosing *enclosing = p->enclosing;
  while (enclosing->handler != handler) enclosing = enclosing->outer;
  return enclosing;
}

static void forget_changes(Proof *p, const Places *changes) {
  forget_places(p, changes);
  forget_places(p, &p->shared);
}

static void share(Proof *p, Places outer, const Places *changes) {
  p->shared = (Places){0};
  vector_for (place, &outer) vector_push(p->arena, &p->shared, *place);
  vector_for (change, changes) vector_push(p->arena, &p->shared, *change);
}

// In a handler whose `resume` is kept, `return` ends only the part that it stands in.
static void follow_part(Proof *p, const Handler *handler, const Expression *part, TypeId type) {
  if (handler->kept)
    follow_returning(p, part, (Returning){.wish = demand(type)});
  else
    follow(p, part, demand(type));
}

static TypeId signature_of_arm(Proof *p, const HandlerArm *arm) {
  const Definition *operation = arm->operation;
  uint32_t inherited = operation->parent->generics.count;
  TypeId *generics = arena_array(p->arena, TypeId, operation->generics.count);
  for (uint32_t i = 0; i < operation->generics.count; i++)
    generics[i] = i < inherited ? type_argument(p->types, arm->effect, i)
                                : type_leaf(p->types, TYPE_RIGID, arm->first_rigid + i - inherited);
  return instantiate_type(p->c->program, written_type(operation), generics);
}

static void follow_arms(Proof *p, Enclosing *enclosing, Point start) {
  const Handler *handler = enclosing->handler;
  for (uint32_t i = 0; i < handler->arms.count; i++) {
    const HandlerArm *arm = &handler->arms.items[i];
    go_to(p, start);
    enclosing->resumed[i] =
        bind_parameters(p, &arm->parameters, p->is_close ? signature_of_arm(p, arm) : NO_TYPE, NULL);
    follow_part(p, handler, arm->body, enclosing->result);
  }
}

// With an arm that resumes twice, the computation also sees what it changed itself on the first run.
static Places changes_during_calls(Proof *p, const Expression *handle, const Enclosing *enclosing) {
  Places changes = {0};
  vector_for (arm, &handle->handler->arms) {
    if (arm->may_resume_twice) return enclosing->changes;
    find_changes(p, arm->body, &changes);
  }
  return changes;
}

// Only the variables from outside have values yet, and only those are shared.
static void keep_outer_places(const Proof *p, Places *places) {
  uint32_t kept = 0;
  vector_for (place, places) {
    if (is_place(*place) && p->slots[root_of(*place)->local->index].value) places->items[kept++] = *place;
  }
  places->count = kept;
}

Typed follow_handle(Proof *p, const Expression *handle, Wish wish) {
  const Handler *handler = handle->handler;
  const Expression *body = handle->operands[0];
  Enclosing enclosing = {
      .handler = handler, .result = wish.is_required ? wish.type : handle->type, .outer = p->enclosing};
  enclosing.resumed = arena_array(p->arena, TypeId, handler->arms.count);

  find_changes(p, handle, &enclosing.changes);
  keep_outer_places(p, &enclosing.changes);
  Places outer = p->shared;
  Places during_calls = changes_during_calls(p, handle, &enclosing);
  keep_outer_places(p, &during_calls);
  Point before = p->here;
  p->enclosing = &enclosing;
  share(p, outer, &during_calls);
  follow_part(p, handler, body, handler->returned ? body->type : enclosing.result);
  go_to(p, before);
  share(p, outer, &enclosing.changes);
  forget_places(p, &p->shared);
  Point after = p->here;
  if (handler->returned) follow_part(p, handler, handler->returned, enclosing.result);
  follow_arms(p, &enclosing, after);
  p->shared = outer;
  p->enclosing = enclosing.outer;
  go_to(p, after);
  return with_type(p, new_symbolic(p), enclosing.result);
}

// It gives whatever the handler's parts do.
Typed follow_resume(Proof *p, const Expression *resume) {
  const Enclosing *enclosing = enclosing_of(p, resume->handler);
  follow(p, resume->operands[1], demand(enclosing->resumed[resume->part]));
  forget_places(p, &p->shared);
  return with_type(p, new_symbolic(p), enclosing->result);
}

static Wish wish_of_jump(const Proof *p, const Expression *jump) {
  while (jump->kind == EXPRESSION_LEAVE) jump = jump->handler->exits.items[jump->part].body;
  Wish wish = jump->kind == EXPRESSION_RETURN  ? p->returning->wish
              : jump->kind == EXPRESSION_BREAK ? p->loop->wish
                                               : NO_WISH;
  return (Wish){.type = wish.type};
}

void follow_leave(Proof *p, const Expression *leave) {
  Exit exit = leave->handler->exits.items[leave->part];
  Wish wish = wish_of_jump(p, leave);
  wish.type = p->is_close ? with_present_values(p, wish.type) : NO_TYPE;
  declare_variable(p, exit.value, follow(p, leave->operands[0], wish));
  forget_changes(p, &enclosing_of(p, leave->handler)->changes);
  follow(p, exit.body, NO_WISH);
}

Typed follow_catch(Proof *p, const Expression *expression, Wish wish) {
  Outcomes outcomes = {0};
  Places changes = {0};
  Point before = p->here;
  find_changes(p, expression->operands[0], &changes);
  follow_branch(p, expression->operands[0], wish, &outcomes);
  go_to(p, before);
  forget_changes(p, &changes);
  follow_branch(p, expression->operands[1], wish, &outcomes);
  return join(p, &outcomes, expression->type);
}

Typed follow_finally(Proof *p, const Expression *expression, Wish wish) {
  Enclosing enclosing = {.handler = expression->handler, .outer = p->enclosing};
  Places changes = {0};
  Point before = p->here;
  find_changes(p, expression->operands[1], &enclosing.changes);
  find_changes(p, expression->operands[0], &changes);
  p->enclosing = &enclosing;
  Typed result = follow(p, expression->operands[0], (Wish){.type = wish.type});
  p->enclosing = enclosing.outer;
  Point after = p->here;
  go_to(p, before);
  forget_changes(p, &changes);
  follow(p, expression->operands[1], NO_WISH);
  go_to(p, after);
  forget_changes(p, &enclosing.changes);
  return result;
}
