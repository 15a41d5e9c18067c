// Inferring the type arguments of effects, such as the `E` of `Exn[E]`. Often only a row can tell them: that of a
// handler's body, or of a function that is passed. Rows are normally solved once all bodies are checked, so here they
// are worked out early, as far as they are known, and the callees that they mention are checked out of turn.
#include "check/checker.h"

void learn_later(Program *program, Definition *definition) {
  Analysis *analysis = program->analysis;
  require_body(program, definition);
  Body *body = definition->body;
  if (body->index < analysis->bodies_summarised || body->is_learned || body->progress == BODY_BEING_CHECKED) return;
  body->is_learned = true;
  vector_push(program->arena, &analysis->to_learn, body);
}

static bool propagate_in(Program *program, Body *body) {
  Checker c = checker_for(program, body->definition);
  c.body = body;
  return propagate_effects(&c);
}

// Callees first: a body stays on the stack until it names no callee that is new. False if there was nothing to learn.
static bool learn_rows(Checker *c, uint32_t height) {
  Analysis *analysis = c->analysis;
  Vector(Body *) learned = {0};
  while (analysis->to_learn.count > height) {
    Body *body = vector_last(&analysis->to_learn);
    uint32_t before = analysis->to_learn.count;
    if (body->progress == BODY_WAITING) check_body_out_of_turn(c, body);
    if (body->progress == BODY_CHECKED) propagate_in(c->program, body);
    if (analysis->to_learn.count > before) continue;
    analysis->to_learn.count--;
    if (body->progress == BODY_CHECKED) vector_push(c->arena, &learned, body);
  }
  for (bool again = learned.count > 1; again;) {
    again = false;
    vector_for (body, &learned) again |= propagate_in(c->program, *body);
  }
  return learned.count > 0;
}

// Only flows from after a variable was made can reach it.
TypeId effects_flowing_into(Checker *c, TypeId variable) {
  uint32_t number = type_at(c->types, variable)->value;
  if (number >= c->analysis->row_variables.count) return IO_ROW;
  RowVariable *known = &c->analysis->row_variables.items[number];
  if (known->round == c->analysis->inference_round) return known->effects;
  *known = (RowVariable){known->first_flow, c->analysis->inference_round, PURE_ROW};
  TypeId effects = PURE_ROW;
  for (uint32_t i = known->first_flow; i < c->body->flows.count; i++) {
    Flow flow = c->body->flows.items[i];
    if (open_end_of(c->types, flow.target) != variable) continue;
    TypeId arriving = effects_of_flow(c->program, c->body, &flow);
    effects = row_union(c->types, effects,
                        evaluate_handled(c->program, c->body, arriving, named_part_of(c->types, flow.target)));
  }
  return c->analysis->row_variables.items[number].effects = effects;
}

TypeId effects_so_far(Checker *c, TypeId row) {
  Analysis *analysis = c->analysis;
  uint32_t height = analysis->to_learn.count;
  TypeId effects;
  analysis->learner = true;
  do {
    analysis->inferrer = c;
    analysis->inference_round++;
    effects = evaluate_row(c->program, c->body, settled(c, row));
    analysis->inferrer = NULL;
  } while (learn_rows(c, height));
  analysis->learner = false;
  return effects;
}

static bool is_open(Checker *c, TypeId effect) {
  return type_has(c->types, settled(c, effect), HAS_VARIABLE | HAS_FUNCTION);
}

bool is_instance_of(const Types *types, TypeId effect, TypeId other) {
  return type_kind(types, effect) == TYPE_EFFECT && type_kind(types, other) == TYPE_EFFECT &&
         type_at(types, effect)->value == type_at(types, other)->value;
}

// The one instance in the row that is settled and could be this effect, or NO_TYPE. There may be several.
static TypeId only_instance_like(Checker *c, TypeId row, TypeId effect, bool *are_several) {
  TypeId only = NO_TYPE;
  for (uint32_t i = 0; i < type_at(c->types, row)->count; i++) {
    TypeId other = settled(c, type_argument(c->types, row, i));
    if (!is_instance_of(c->types, other, effect) || type_has(c->types, other, HAS_VARIABLE) ||
        !matches_pattern(c->types, other, settled(c, effect), NULL))
      continue;
    *are_several |= only != NO_TYPE && only != other;
    only = other;
  }
  return *are_several ? NO_TYPE : only;
}

static uint32_t count_instances_of(const Checker *c, TypeId row, TypeId effect) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < type_at(c->types, row)->count; i++)
    count += is_instance_of(c->types, type_argument(c->types, row, i), effect);
  return count;
}

// An effect that is wanted becomes the one instance that is performed, and what is performed and still open becomes the
// one instance that is wanted. Where there are several, nothing is guessed.
void match_effects(Checker *c, NodeId node, TypeId performed, TypeId wanted) {
  wanted = named_part_of(c->types, wanted);
  for (uint32_t i = 0; i < type_at(c->types, wanted)->count; i++) {
    TypeId effect = type_argument(c->types, wanted, i);
    if (type_at(c->types, effect)->count == 0) continue;
    bool are_several = false;
    TypeId only = is_open(c, effect) ? only_instance_like(c, performed, effect, &are_several) : NO_TYPE;
    if (only != NO_TYPE) unify(c, node, only, effect);
    if (are_several || (performed != wanted && count_instances_of(c, wanted, effect) > 1)) continue;
    for (uint32_t j = 0; j < type_at(c->types, performed)->count && performed != wanted; j++) {
      TypeId other = type_argument(c->types, performed, j);
      if (is_instance_of(c->types, other, effect) && is_open(c, other)) unify(c, node, other, effect);
    }
  }
}

static bool names_generic_effect(Checker *c, TypeId row) {
  TypeId named = row != NO_TYPE ? named_part_of(c->types, row) : PURE_ROW;
  for (uint32_t i = 0; i < type_at(c->types, named)->count; i++) {
    if (type_at(c->types, type_argument(c->types, named, i))->count > 0) return true;
  }
  return false;
}

static void match_flows_from(Checker *c, uint32_t first) {
  for (uint32_t i = first, end = c->body->flows.count; i < end; i++) {
    Flow flow = c->body->flows.items[i];
    TypeId limit = limit_of(c, flow.target);
    TypeId wanted = limit != NO_TYPE ? limit : flow.target;
    if (names_generic_effect(c, wanted)) match_effects(c, flow.node, effects_so_far(c, flow.source), wanted);
  }
}

// Evaluating a callee's row is enough to match what it handles against what its arguments perform.
void infer_effects_of_call(Checker *c, const Call *call, TypeId row, uint32_t first_flow) {
  match_flows_from(c, first_flow);
  bool is_open_row = type_has(c->types, settled(c, row), HAS_VARIABLE);
  bool has_functions = c->body->flows.count > first_flow;
  if ((!is_open_row && !has_functions) || (call->function && call->function->module->is_library)) return;
  match_effects(c, call->node, effects_so_far(c, row), c->frame->likely_effects);
}

// What is still open takes the arguments that the body gives the same effect elsewhere.
void finish_inferring_effects(Checker *c) {
  match_flows_from(c, 0);
  TypeId performed = PURE_ROW;
  for (uint32_t i = 0; i < c->body->flows.count; i++) {
    Flow flow = c->body->flows.items[i];
    bool is_open_row = type_has(c->types, flow.source, HAS_VARIABLE) || type_kind(c->types, flow.source) == TYPE_ROW;
    if (flow.target == c->body->row && is_open_row)
      performed = row_union(c->types, performed, effects_so_far(c, flow.source));
  }
  performed = named_part_of(c->types, performed);
  match_effects(c, NO_NODE, performed, performed);
  vector_for (mention, &c->body->references) {
    const Definition *callee = (*mention)->instance.definition;
    for (uint32_t i = 0; is_operation(callee) && i < callee->parent->generics.count; i++) {
      TypeId argument = settled(c, (*mention)->instance.generics[i]);
      if (type_has(c->types, argument, HAS_FUNCTION))
        unify_in(c, (*mention)->node, argument, with_rows_closed(c->types, argument), BOTH_WAYS);
    }
  }
}
