// Conditions, branches, and the bodies of functions and lambdas.
#include "check/proof.h"

// Goes on where the condition has that outcome, and leaves the other ways out of it among `otherwise`.
void follow_condition(Proof *p, const Expression *condition, bool outcome, Outcomes *otherwise) {
  if (condition->kind == EXPRESSION_UNARY) {
    follow_condition(p, condition->operands[0], !outcome, otherwise);
  } else if (condition->kind == EXPRESSION_LOGICAL) {
    bool deciding = condition->operation == TOKEN_BAR_BAR;
    Outcomes decided = {0};
    for (uint32_t i = 0; i + 1 < condition->count; i++)
      follow_condition(p, condition->operands[i], !deciding, deciding == outcome ? &decided : otherwise);
    follow_condition(p, condition->operands[condition->count - 1], outcome, otherwise);
    add_outcome(p, &decided, (Typed){0}, NULL);
    join(p, &decided, NO_TYPE);
  } else {
    Symbolic *value = follow(p, condition, NO_WISH).value;
    const Formula *truth = value->truth || p->is_close ? truth_of(p, value) : NULL;
    split(p, truth && !outcome ? negation(p->arena, truth) : truth, otherwise);
  }
}

Typed follow_logical(Proof *p, const Expression *expression) {
  Outcomes failures = {0};
  Outcomes outcomes = {0};
  follow_condition(p, expression, true, &failures);
  add_outcome(p, &outcomes, (Typed){from_truth(p, &TRUE_FORMULA), BOOL_TYPE}, expression);
  join(p, &failures, NO_TYPE);
  add_outcome(p, &outcomes, (Typed){from_truth(p, &FALSE_FORMULA), BOOL_TYPE}, expression);
  return join(p, &outcomes, BOOL_TYPE);
}

void follow_branch(Proof *p, const Expression *branch, Wish wish, Outcomes *outcomes) {
  Typed result = follow(p, branch, wish_after(p, outcomes, wish));
  // What was required has been proved, and the caller knows it.
  add_outcome(p, outcomes, (Typed){result.value, wish.is_required ? branch->type : result.type}, branch);
}

Typed follow_if(Proof *p, const Expression *expression, Wish wish) {
  Outcomes outcomes = {0};
  for (uint32_t i = 0; i + 1 < expression->count; i += 2) {
    Outcomes otherwise = {0};
    follow_condition(p, expression->operands[i], true, &otherwise);
    follow_branch(p, expression->operands[i + 1], wish, &outcomes);
    join(p, &otherwise, NO_TYPE);
  }
  follow_branch(p, expression->operands[expression->count - 1], wish, &outcomes);
  return join(p, &outcomes, expression->type);
}

// Only a lambda whose result has still to be found needs its outcomes.
void follow_return(Proof *p, const Expression *value) {
  Returning *returning = p->returning;
  if (returning->wish.is_required || !p->is_close)
    follow(p, value, returning->wish);
  else
    follow_branch(p, value, returning->wish, &returning->returns);
}

// No value has a negative size.
static void assume_natural_sizes(Proof *p, TypeId id) {
  Type type = *type_at(p->types, id);
  for (uint32_t i = 0; type.kind == TYPE_NAMED && i < type.count; i++) {
    if (type_kind(p->types, type.arguments[i]) == TYPE_SIZE)
      assume_fact(p, at_least_zero(p->arena, sum_of_size(p, type.arguments[i])));
  }
}

TypeId bind_parameters(Proof *p, const Locals *parameters, TypeId type, Symbolic *const *arguments) {
  if (!p->is_close) {
    vector_for (parameter, parameters) p->slots[(*parameter)->index] = (Slot){new_symbolic(p), (*parameter)->type};
    return NO_TYPE;
  }
  uint32_t first_binder = type_at(p->types, type)->value;
  TypeId *terms = arena_array(p->arena, TypeId, parameters->count);
  for (uint32_t i = 0; i < parameters->count; i++) {
    const Local *local = parameters->items[i];
    TypeId declared =
        with_arguments(p, without_mode(p->types, type_argument(p->types, type, i)), first_binder, terms, i);
    Symbolic *value = arguments && arguments[i] ? arguments[i] : new_symbolic(p);
    p->slots[local->index] = (Slot){with_type(p, value, declared).value, declared};
    assume_natural_sizes(p, local->type);
    if (first_binder > 0) terms[i] = new_known(p, (Known){.value = value, .name = name_of(p->c->program, local->name)});
  }
  for (uint32_t i = 0; i < parameters->count; i++) {
    if (parameters->items[i]->mode == MODE_MUT) terms[i] = NO_TYPE;
  }
  return with_arguments(p, function_result(p->types, type), first_binder, terms, parameters->count);
}

TypeId follow_returning(Proof *p, const Expression *body, Returning returning) {
  Returning *outer = p->returning;
  LoopExits *loop = p->loop;
  p->returning = &returning;
  follow_return(p, body);
  TypeId result =
      returning.wish.is_required ? returning.wish.type : weakened(p, join(p, &returning.returns, body->type).type);
  p->returning = outer;
  p->loop = loop;
  return result;
}

TypeId follow_callable(Proof *p, const Callable *code, TypeId type, Symbolic *const *arguments) {
  Point before = p->here;
  Places shared = p->shared;
  p->shared = loans_across_suspensions(p, code);
  TypeId result = bind_parameters(p, &code->parameters, type, arguments);
  Wish wish = {result, !type_has(p->types, result, HAS_ERROR)};
  result =
      follow_returning(p, code->body, (Returning){code, p->is_close ? type_at(p->types, type)->value : 0, wish, {0}});
  p->shared = shared;
  go_to(p, before);
  return result;
}

static TypeId part_or_error(const Proof *p, TypeId function, uint32_t index) {
  return function != NO_TYPE ? type_argument(p->types, function, index) : ERROR_TYPE;
}

// Each part is as it is written, or else as the hint has it, or else plain.
static TypeId type_for_lambda(Proof *p, const Expression *lambda, TypeId hint, TypeId result) {
  const Callable *code = lambda->lambda;
  TypeId written = code->refined ? with_present_values(p, code->refined) : NO_TYPE;
  uint32_t height = p->types->stack.count;
  for (uint32_t i = 0; i <= code->parameters.count; i++) {
    bool is_result = i == code->parameters.count;
    TypeId plain = type_argument(p->types, lambda->type, i);
    TypeId part = !is_result && code->parameters.items[i]->refined ? code->parameters.items[i]->refined
                                                                   : part_or_error(p, written, i);
    if (part == ERROR_TYPE) part = without_vacancies(p, part_or_error(p, hint, i));
    if (type_has(p->types, part, HAS_ERROR) && !is_result) part = plain;
    Mode mode = parameter_mode(p->types, plain);
    part = without_mode(p->types, part);
    type_push(p->types, is_result && result ? result : mode ? type_around(p->types, TYPE_MODE, mode, part) : part);
  }
  type_push(p->types, function_row(p->types, lambda->type));
  return type_finish(p->types, height, TYPE_FUNCTION,
                     type_at(p->types, written && type_at(p->types, written)->value ? written : hint)->value);
}

// What a lambda computes, or finds hidden in a constructor, is another value at each call. Its type cannot speak of it.
static bool mentions_own_value(const Proof *p, const Expression *lambda, TypeId id, uint32_t first_known) {
  const Type *type = type_at(p->types, id);
  bool does = type->kind == TYPE_KNOWN && type->value >= first_known;
  vector_for (hidden, &p->c->body->hidden_sizes) does |= hidden->rigid == id && hidden->lambda == lambda;
  for (uint32_t i = 0; i < type->count && !does; i++)
    does = mentions_own_value(p, lambda, type->arguments[i], first_known);
  return does;
}

// What it captures cannot change, so all that is known of that here still holds when it runs.
Typed follow_lambda(Proof *p, const Expression *lambda, TypeId hint, Symbolic *const *arguments) {
  if (!p->is_close) {
    follow_callable(p, lambda->lambda, NO_TYPE, NULL);
    return (Typed){new_symbolic(p), lambda->type};
  }
  hint = peeled(p, hint);
  bool has_own_binders = type_at(p->types, lambda->lambda->refined)->value > 0;
  if (type_kind(p->types, hint) != TYPE_FUNCTION || (has_own_binders && type_at(p->types, hint)->value > 0))
    hint = NO_TYPE;
  TypeId type = type_for_lambda(p, lambda, hint, NO_TYPE);
  uint32_t first_known = p->knowns.count;
  TypeId result = follow_callable(p, lambda->lambda, type, arguments);
  bool is_found = type_has(p->types, function_result(p->types, type), HAS_ERROR);
  if (is_found && mentions_own_value(p, lambda, result, first_known)) {
    require_type(p, (Typed){new_symbolic(p), result}, function_result(p->types, lambda->type), lambda);
    result = NO_TYPE;
  }
  if (!is_refined(p, result)) result = function_result(p->types, lambda->type);
  return (Typed){new_symbolic(p), is_found ? type_for_lambda(p, lambda, hint, result) : type};
}
