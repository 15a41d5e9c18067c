// Effect rows. Checking a body records where effects flow; here each inferred row becomes the least that holds all
// that flows into it, and each written row is held to.
#include "check/checker.h"

void add_flow(Checker *c, Flow flow) {
  if (flow.source != PURE_ROW && flow.source != flow.target) vector_push(c->arena, &c->body->flows, flow);
}

// The slot behind a row, if this body is the one that decides it.
static RowSlot *own_slot(const Checker *c, TypeId row) {
  const Type *type = type_at(c->types, row);
  RowSlot *slot = type->kind == TYPE_ROW_SLOT ? &c->analysis->row_slots.items[type->value] : NULL;
  return slot && slot->owner == c->definition && !slot->is_dispatched ? slot : NULL;
}

TypeId open_end_of(const Types *types, TypeId row) {
  const Type *type = type_at(types, row);
  TypeId end = type->kind == TYPE_ROW_VARIABLE ? row : NO_TYPE;
  for (uint32_t i = 0; type->kind == TYPE_ROW && i < type->count && !end; i++)
    end = open_end_of(types, type->arguments[i]);
  return end;
}

// What a row such as `State[Int] + e` names, and so takes before anything reaches its variable.
TypeId named_part_of(Types *types, TypeId row) {
  TypeKind kind = type_kind(types, row);
  TypeId named = is_known_effect(types, row) ? row_with(types, PURE_ROW, row) : PURE_ROW;
  for (uint32_t i = 0; kind == TYPE_ROW && i < type_at(types, row)->count; i++)
    named = row_union(types, named, named_part_of(types, type_argument(types, row, i)));
  return named;
}

TypeId effects_of_flow(Program *program, const Body *body, const Flow *flow) {
  return evaluate_handled(program, body, flow->source, flow->handled != NO_TYPE ? flow->handled : PURE_ROW);
}

// NO_TYPE if the target takes whatever comes.
TypeId limit_of(const Checker *c, TypeId target) {
  const RowSlot *slot = own_slot(c, target);
  return slot ? slot->limit : open_end_of(c->types, target) ? NO_TYPE : target;
}

static TypeId base_of(const Types *types, TypeId effect) {
  return type_kind(types, effect) == TYPE_ROW_EXCEPT ? type_argument(types, effect, 0) : effect;
}

// A function's own row also has room for the methods of its bounds, whose effects are its callers'.
static bool is_within_limit(const Checker *c, TypeId effect, TypeId limit, bool is_own) {
  TypeId base = base_of(c->types, effect);
  return row_has(c->types, limit, effect) || row_has(c->types, limit, base) ||
         (is_own && type_kind(c->types, base) == TYPE_ROW_SLOT);
}

// Where a function parameter without a row ends up in, say, a field, it is for the callers to keep to that field's row.
static bool is_left_to_callers(const Checker *c, TypeId effect, TypeId limit) {
  TypeId base = base_of(c->types, effect);
  const Generic *generic = generic_of(c, base);
  return limit != PURE_ROW && (generic ? !generic->name : type_kind(c->types, base) == TYPE_ROW_SLOT);
}

static bool add_row_limit(Checker *c, TypeId effect, TypeId limit) {
  vector_for (known, &c->definition->body->row_limits) {
    if (known->source == effect && known->target == limit) return false;
  }
  if (c->body->row_limits.count > LIMIT_SEARCH_DEPTH) return false;
  vector_push(c->arena, &c->body->row_limits, (Flow){.source = effect, .target = limit});
  return c->analysis->has_row_limits = true;
}

// A written row stands, so that exceeding it is one error and not one more for each caller.
static TypeId admitted_effects(Checker *c, const Flow *flow, TypeId written, bool *changes_signature) {
  TypeId effects = effects_of_flow(c->program, c->body, flow);
  TypeId limit = evaluate_row(c->program, c->body, written);
  TypeId admitted = PURE_ROW;
  for (uint32_t i = 0; i < type_at(c->types, effects)->count; i++) {
    TypeId effect = type_argument(c->types, effects, i);
    if (is_within_limit(c, effect, limit, own_slot(c, flow->target)))
      admitted = row_with(c->types, admitted, effect);
    else if (is_left_to_callers(c, effect, limit))
      *changes_signature |= add_row_limit(c, effect, limit);
  }
  return admitted;
}

static bool follow(Checker *c, const Flow *flow, bool *changes_signature) {
  TypeId limit = limit_of(c, flow->target);
  bool is_own = own_slot(c, flow->target);
  if (limit != NO_TYPE && !is_own && c->definition->generics.count == 0) return false;
  TypeId effects = limit != NO_TYPE ? admitted_effects(c, flow, limit, changes_signature)
                                    : effects_of_flow(c->program, c->body, flow);
  if (limit != NO_TYPE && !is_own) return false;
  if (type_kind(c->types, flow->target) == TYPE_ROW)
    effects = row_without(c->types, effects, evaluate_row(c->program, c->body, named_part_of(c->types, flow->target)));
  TypeId *solution = is_own ? &own_slot(c, flow->target)->solution
                            : &c->body->row_solutions[type_at(c->types, open_end_of(c->types, flow->target))->value];
  TypeId grown = row_union(c->types, *solution, effects);
  if (grown == *solution) return false;
  *solution = grown;
  *changes_signature |= is_own;
  return true;
}

// What a callee leaves to its callers becomes flows of theirs.
static void adopt_row_limits(Checker *c) {
  Body *body = c->body;
  for (uint32_t i = 0; i < body->references.count; i++) {
    const Expression *mention = body->references.items[i];
    Instance callee = mention->instance;
    if (is_trait_member(callee.definition) && callee.generics) callee = find_method(c->program, callee);
    const Body *other = callee.definition ? callee.definition->body : NULL;
    if (!other || other->row_limits.count == 0) continue;
    for (uint32_t *adopted = map_slot(c->arena, &body->adopted_limits, i); *adopted < other->row_limits.count;
         ++*adopted) {
      Flow limit = other->row_limits.items[*adopted];
      add_flow(c, (Flow){.source = type_substitute(c->types, limit.source, callee.generics),
                         .target = type_substitute(c->types, limit.target, callee.generics),
                         .node = mention->node});
    }
  }
}

bool propagate_effects(Checker *c) {
  Body *body = c->body;
  if (c->analysis->has_row_limits) adopt_row_limits(c);
  bool changes_signature = false;
  for (bool changed = true; changed;) {
    changed = false;
    vector_for (flow, &body->flows) changed |= follow(c, flow, &changes_signature);
  }
  return changes_signature;
}

// Of several, the one to show must not depend on the order in which types were first met.
static TypeId find_excess(Checker *c, const Flow *flow, TypeId limit) {
  TypeId effects = effects_of_flow(c->program, c->body, flow);
  TypeId excess = NO_TYPE;
  for (uint32_t i = 0; i < type_at(c->types, effects)->count; i++) {
    TypeId effect = type_argument(c->types, effects, i);
    if (is_within_limit(c, effect, limit, own_slot(c, flow->target)) || is_left_to_callers(c, effect, limit)) continue;
    if (!excess || strcmp(show_type(c, effect), show_type(c, excess)) < 0) excess = effect;
  }
  return excess;
}

static void warn_of_discard(Checker *c, const Expression *call) {
  if (call->kind != EXPRESSION_CALL) {
    Diagnostic *warning = error_at_node(c, WARNING_DISCARDED, call->node, "this value is computed and then ignored");
    if (call->operation == TOKEN_EQUAL_EQUAL) add_help(warning, "to assign, write `=`");
    return;
  }
  // A `drop` is in no row, so a call that may run one is not for nothing.
  Nature nature = nature_of(c->program, call->type);
  for (uint32_t i = 0; i < call->count; i++) nature |= nature_of(c->program, call->operands[i]->type);
  if (nature & (HAS_DROP | IS_LINEAR)) return;
  if (call->type == UNIT_TYPE || evaluate_row(c->program, c->body, row_of_mention(c->program, call)) != PURE_ROW)
    return;
  Diagnostic *warning =
      error_at_node(c, WARNING_DISCARDED, call->node, "the result of `%s` is ignored, and the call has no other effect",
                    name_of(c->program, call->instance.definition->name));
  add_help(warning, "use the result, or write `let _ = ...;`");
}

// False if the flow is as it should be.
static bool check_flow(Checker *c, const Flow *flow) {
  bool is_entry = c->definition == c->module->main || c->definition->is_test;
  TypeId unhandled =
      is_entry && flow->is_performed && flow->target == c->body->row ? find_excess(c, flow, IO_ROW) : NO_TYPE;
  if (unhandled) report_unhandled(c, flow, unhandled);
  TypeId limit = unhandled ? NO_TYPE : limit_of(c, flow->target);
  if (limit != NO_TYPE) limit = evaluate_row(c->program, c->body, limit);
  TypeId excess = limit != NO_TYPE ? find_excess(c, flow, limit) : NO_TYPE;
  if (excess) report_excess(c, flow, excess, limit);
  return unhandled || excess;
}

void report_effects(Checker *c) {
  NodeId reported = NO_NODE;
  vector_for (flow, &c->body->flows) {
    if (flow->node != reported && check_flow(c, flow)) reported = flow->node;
  }
  if (reported == NO_NODE && c->analysis->has_generic_effects) check_rivalries(c);
  vector_for (call, &c->body->discards) warn_of_discard(c, *call);
}
