// Making two sizes agree. Inference only finds the values of variables. Whether what is left of an equation holds may
// depend on the path to it, so that becomes a claim, which is proved once the body has its types.
#include "check/checker.h"

void add_claim(Checker *c, Claim claim) {
  vector_push(c->arena, &c->body->claims, claim);
  c->body->is_refined = true;
}

void attach_claims(Checker *c, uint32_t first, const Expression *expression, bool is_at_start) {
  if (first == c->body->claims.count) return;
  for (Claim *claim = c->body->claims.items + first; claim < c->body->claims.items + c->body->claims.count; claim++) {
    if (claim->place) continue;
    claim->place = expression;
    claim->is_at_start = is_at_start;
  }
}

static TypeId variable_of_term(const Types *types, TypeId term) {
  bool is_lone = type_at(types, term)->count == 1 && type_kind(types, type_argument(types, term, 0)) == TYPE_VARIABLE;
  return is_lone ? type_argument(types, term, 0) : NO_TYPE;
}

// As `2 * n - 1` cannot be zero.
static bool is_indivisible(const Types *types, Type sum) {
  if (sum.count != 2 || !variable_of_term(types, sum.arguments[0]) || type_at(types, sum.arguments[1])->count > 0)
    return false;
  int64_t factor = factor_of_term(types, sum.arguments[0]);
  return factor != -1 && factor_of_term(types, sum.arguments[1]) % factor != 0;
}

// A variable waits if its value would depend on others and might be negative: they may yet decide it more simply.
// What is left to prove goes in the claim. False if there can be no solution.
static bool try_to_solve(Checker *c, Claim *claim) {
  TypeId zero = claim->size = settled(c, claim->size);
  Type sum = *type_at(c->types, zero);
  int64_t number;
  if (is_number(c->types, zero, &number)) return number == 0;
  if (is_indivisible(c->types, sum)) return false;
  for (uint32_t i = 0; i < sum.count; i++) {
    TypeId variable = variable_of_term(c->types, sum.arguments[i]);
    TypeId solution = variable ? solve_size(c->types, zero, variable) : NO_TYPE;
    if (!solution || (type_has(c->types, solution, HAS_VARIABLE) && !is_plainly_natural(c->types, solution))) continue;
    if (is_number(c->types, solution, &number) && number < 0) return false;
    set_binding(c, variable, solution);
    claim->kind = CLAIM_NATURAL;
    claim->size = solution;
    break;
  }
  return true;
}

static bool is_evident(const Checker *c, const Claim *claim) {
  return type_has(c->types, claim->size, HAS_ERROR) || type_at(c->types, claim->size)->count == 0 ||
         (claim->kind == CLAIM_NATURAL && is_plainly_natural(c->types, claim->size));
}

bool unify_sizes(Checker *c, NodeId node, TypeId a, TypeId b) {
  Claim claim = {.kind = CLAIM_ZERO,
                 .node = node,
                 .size = size_subtract(c->types, as_size(c->types, a), as_size(c->types, b)),
                 .actual = a,
                 .expected = b};
  if (!try_to_solve(c, &claim)) return false;
  if (!is_evident(c, &claim)) add_claim(c, claim);
  return true;
}

// True if it found the value of a variable. What has none left is for the prover, which knows if it can be reached.
static bool retry_equations(Checker *c) {
  bool has_progressed = false;
  vector_for (claim, &c->body->claims) {
    if (claim->kind != CLAIM_ZERO || !type_has(c->types, claim->size, HAS_VARIABLE)) continue;
    if (!try_to_solve(c, claim) && type_has(c->types, claim->size, HAS_VARIABLE)) {
      report_mismatch(c, claim->node, claim->actual, claim->expected);
      claim->size = ERROR_TYPE;
    }
    has_progressed |= claim->kind != CLAIM_ZERO;
  }
  return has_progressed;
}

// A size that nothing decides is 0.
static bool default_a_variable(Checker *c, TypeId type) {
  if (type_kind(c->types, type) == TYPE_VARIABLE) set_binding(c, type, size_number(c->types, 0));
  for (uint32_t i = 0; i < type_at(c->types, type)->count; i++) {
    if (type_has(c->types, type_argument(c->types, type, i), HAS_VARIABLE))
      return default_a_variable(c, type_argument(c->types, type, i));
  }
  return type_kind(c->types, type) == TYPE_VARIABLE;
}

void solve_equations(Checker *c) {
  while (retry_equations(c)) continue;
  vector_for (claim, &c->body->claims) {
    while (claim->kind == CLAIM_ZERO && c->flaw_count == 0 && try_to_solve(c, claim) && claim->kind == CLAIM_ZERO &&
           default_a_variable(c, claim->size))
      continue;
  }
}

// NULL if their sizes are the same.
static const char *describe_difference(Checker *c, TypeId actual, TypeId expected) {
  Type found = *type_at(c->types, actual);
  Type wanted = *type_at(c->types, expected);
  if (actual == expected || found.kind != wanted.kind) return NULL;
  if (found.kind == TYPE_SIZE)
    return format_string(c->arena, "the size is `%s`, where `%s` is needed", show_type(c, actual),
                         show_type(c, expected));
  const char *difference = NULL;
  for (uint32_t i = 0; i < found.count && i < wanted.count && !difference; i++)
    difference = describe_difference(c, found.arguments[i], wanted.arguments[i]);
  return difference;
}

void note_different_sizes(Checker *c, Diagnostic *error, TypeId actual, TypeId expected) {
  const char *difference = may_be_equal(c->types, actual, expected) ? describe_difference(c, actual, expected) : NULL;
  if (difference) add_note(error, "%s", difference);
}
