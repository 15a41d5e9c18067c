// Follows one body from start to finish, as often as its loops need, and keeps what the last time found.
#include "check/proof.h"

// After so many times round, nothing more is guessed about loops.
enum { MOST_ROUNDS = 3, MOST_ROUNDS_RELATING_ALL = 40 };

static const PathStep START = {.kind = STEP_END};

static Proof start_round(Checker *c, Arena *arena, Map refuted) {
  Proof p = {.c = c,
             .arena = arena,
             .types = c->types,
             .is_close = c->body->is_refined,
             .here = &START,
             .refuted = refuted,
             .diagnostics = {.arena = c->arena}};
  p.slots = arena_array(arena, Slot, c->body->locals.count);
  p.is_claim_met = arena_array(arena, bool, c->body->claims.count);
  if (c->body->claims.count > 0) vector_reset(arena, &p.next_claim, c->body->claims.count);
  for (uint32_t i = c->body->claims.count; i-- > 0;) {
    uint32_t *first = map_slot(arena, &p.claims_at, (uintptr_t)c->body->claims.items[i].place);
    p.next_claim.items[i] = *first;
    *first = i + 1;
  }
  c->body->descents = (Map){0};
  return p;
}

// A constant is a function without parameters.
static TypeId signature_of_body(const Proof *p) {
  const Definition *definition = p->c->definition;
  TypeId type = written_type(definition);
  return definition->kind == DEFINITION_FUNCTION
             ? type
             : type_intern(p->types, TYPE_FUNCTION, 0, (TypeId[]){type, PURE_ROW}, 2);
}

// A claim whose expression did not stay in the tree has to hold wherever it was.
static void follow_body(Proof *p) {
  const Callable *code = &p->c->definition->code;
  p->parameters = p->is_close ? arena_array(p->arena, Symbolic *, code->parameters.count) : NULL;
  for (uint32_t i = 0; p->parameters && i < code->parameters.count; i++) {
    p->parameters[i] = new_symbolic(p);
    p->parameters[i]->origin = (uint16_t)(i < UINT16_MAX ? i + 1 : 0);
  }
  follow_callable(p, code, p->is_close ? signature_of_body(p) : NO_TYPE, p->parameters);
  for (uint32_t i = 0; i < p->c->body->claims.count; i++) {
    if (!p->is_claim_met[i]) prove_claim(p, &p->c->body->claims.items[i]);
  }
}

static void keep_findings(const Proof *p) {
  vector_for (check, &p->proved) (*check)->is_proved = true;
  vector_for (check, &p->unproved) (*check)->is_proved = false;
  // The library is trusted, and only followed for its checks.
  if (p->c->module->is_library) return;
  vector_for (error, &p->diagnostics.all) diagnostics_add(&p->c->module->diagnostics, *error);
}

bool has_sound_tree(const Definition *definition) { return definition->body && !definition->body->is_flawed; }

// A round that has errors under its guesses has them without any.
static Proof follow_in_rounds(Checker *c, Arena *arena, bool relates_all) {
  Proof p = {.has_refuted = true};
  for (uint32_t round = 0; p.has_refuted && (relates_all || p.diagnostics.all.count == 0); round++) {
    p = start_round(c, arena, p.refuted);
    p.relates_all = relates_all;
    p.guesses = round < (relates_all ? MOST_ROUNDS_RELATING_ALL : MOST_ROUNDS);
    follow_body(&p);
  }
  return p;
}

// Relating all the numbers of each loop takes thousands of questions, so it waits until a proof has failed without it.
// A total function cannot tell yet whether its calls descend far enough.
static void prove_body(Checker *c) {
  if (c->body->has_been_proved || c->body->is_flawed || !c->definition->code.body) return;
  c->body->has_been_proved = true;
  Arena arena = {0};
  Proof p = follow_in_rounds(c, &arena, c->body->is_refined && c->definition->is_total);
  if (!p.relates_all && p.diagnostics.all.count > 0) p = follow_in_rounds(c, &arena, true);
  keep_findings(&p);
  arena_free(&arena);
}

void prove_checks(Program *program, Definition *definition) {
  if (!definition->body || definition->body->has_been_proved) return;
  Checker c = checker_for(program, definition);
  c.body = definition->body;
  prove_body(&c);
}

void prove_bodies(Program *program, uint32_t first) {
  for (uint32_t i = first; i < program->analysis->bodies.count; i++) {
    Body *body = program->analysis->bodies.items[i];
    if (body->definition->module->is_library || body->is_flawed || (!body->is_refined && body->handles.count == 0))
      continue;
    Checker c = checker_for(program, body->definition);
    c.body = body;
    reject_escaping_sizes(&c);
    if (body->is_refined && c.flaw_count == 0) prove_body(&c);
  }
}

void prove_impl_method(Checker *c, TypeId promised) {
  Arena arena = {0};
  Checker inside = *c;
  inside.body = &(Body){.is_refined = true};
  Proof p = start_round(&inside, &arena, (Map){0});
  require_type(&p, (Typed){new_symbolic(&p), with_projections_resolved(c->program, signature_of_body(&p))}, promised,
               &(Expression){.node = c->definition->node});
  vector_for (error, &p.diagnostics.all)
    add_help(*error, "an impl's method may demand no more than its trait's, and promise no less");
  keep_findings(&p);
  arena_free(&arena);
}

// A number has to stay above a floor.
static Descent find_descent(Proof *p, uint32_t parameter, Typed argument) {
  if (p->here->is_impossible) return SMALLER;
  if (argument.value->origin == parameter + 1) return argument.value->is_smaller ? SMALLER : NO_LARGER;
  if (peeled(p, argument.type) != INT_TYPE || p->c->definition->code.parameters.items[parameter]->type != INT_TYPE)
    return UNRELATED;
  Sum before = number_of(p, p->parameters[parameter]);
  Sum after = number_of(p, argument.value);
  if (holds(p, compare(p, TOKEN_LESS, after, before)) && holds(p, at_least_zero(p->arena, before))) return SMALLER;
  return holds(p, compare(p, TOKEN_LESS_EQUAL, after, before)) ? NO_LARGER : UNRELATED;
}

// The library only leads back to the user's code through the impls of a type that the user has declared.
static bool may_recur(const Expression *call) {
  if (call->kind == EXPRESSION_CALL && !call->instance.definition->module->is_library) return true;
  return call->count > 0 && call->operands[0]->type > UNIT_TYPE;
}

// An operator counts as a call too. The table has a row for each of the caller's parameters.
void note_descents(Proof *p, const Expression *call, const Typed *arguments) {
  if (!p->c->definition->is_total || !p->parameters || !may_recur(call)) return;
  Body *body = p->c->body;
  *map_slot(p->c->arena, &body->descents, (uintptr_t)call) = body->descent_tables.count + 1;
  for (uint32_t parameter = 0; parameter < p->c->definition->code.parameters.count; parameter++) {
    for (uint32_t i = 0; i < call->count; i++)
      vector_push(p->c->arena, &body->descent_tables, find_descent(p, parameter, arguments[i]));
  }
}

Descent descent_of(const Body *body, const Expression *call, uint32_t parameter, uint32_t argument) {
  uint32_t start = map_get(&body->descents, (uintptr_t)call);
  return start > 0 ? body->descent_tables.items[start - 1 + parameter * call->count + argument] : UNRELATED;
}
