// Proves a goal by failing to find values that satisfy the facts but not the goal. Facts that share no unknown cannot
// affect each other, so they are sorted into groups, and each group is solved alone. solver.h has the plan.
#include "check/solver.h"

// The claims are the negated goal, which is number 0, and then the facts.
enum { GOAL };

typedef struct {
  const Question *question;
  Arena *arena;
  uint32_t steps_left;
  Map first_claims;  // an unknown or a formula to the first claim that mentions it, plus one
  uint32_t *leaders; // by claim: an earlier one in its group, or itself if it is the first
  uint32_t *next;    // by claim: the next in its group, or GOAL after the last
  Vector(const Formula *) unvisited;
  Arena *lasting; // for the example
  Answer answer;
} Prover;

static const Formula *formula_of(const Prover *prover, uint32_t claim) {
  return claim == GOAL ? prover->question->goal : prover->question->facts[claim - 1];
}

static uint32_t leader_of(Prover *prover, uint32_t claim) {
  uint32_t *leaders = prover->leaders;
  while (leaders[claim] != claim) claim = leaders[claim] = leaders[leaders[claim]];
  return claim;
}

static void join_groups(Prover *prover, uint32_t a, uint32_t b) {
  a = leader_of(prover, a);
  b = leader_of(prover, b);
  prover->leaders[a > b ? a : b] = a > b ? b : a;
}

// Gives whether this is the first mention.
static bool mention(Prover *prover, uint32_t claim, uint64_t key) {
  uint32_t *first = map_slot(prover->arena, &prover->first_claims, key);
  bool is_new = *first == 0;
  if (is_new)
    *first = claim + 1;
  else
    join_groups(prover, claim, *first - 1);
  return is_new;
}

// False if the steps ran out.
static bool link_claim(Prover *prover, uint32_t claim) {
  prover->leaders[claim] = claim;
  for (const Formula *formula = formula_of(prover, claim);; formula = vector_pop(&prover->unvisited)) {
    uint32_t term_count = is_comparison(formula) ? formula->sum.count : 0;
    if (prover->steps_left <= term_count) return false;
    prover->steps_left -= 1 + term_count;
    for (uint32_t i = 0; i < term_count; i++) mention(prover, claim, unknown_key(formula->sum.terms[i].unknown));
    // Falsehood has no unknown to link it, but proves anything.
    if (formula == &FALSE_FORMULA) join_groups(prover, claim, GOAL);
    if (!is_comparison(formula) && mention(prover, claim, (uintptr_t)formula)) {
      vector_push(prover->arena, &prover->unvisited, formula->left);
      if (formula->kind != FORMULA_NOT) vector_push(prover->arena, &prover->unvisited, formula->right);
    }
    if (prover->unvisited.count == 0) return true;
  }
}

static bool find_groups(Prover *prover) {
  uint32_t count = prover->question->fact_count + 1;
  if (count > prover->steps_left) return false;
  prover->leaders = arena_array(prover->arena, uint32_t, count);
  prover->next = arena_array(prover->arena, uint32_t, count);
  for (uint32_t claim = 0; claim < count; claim++) {
    if (!link_claim(prover, claim)) return false;
  }
  for (uint32_t claim = count - 1; claim > GOAL; claim--) {
    uint32_t leader = leader_of(prover, claim);
    if (leader == claim) continue;
    prover->next[claim] = prover->next[leader];
    prover->next[leader] = claim;
  }
  return true;
}

static Indices translate_group(const Prover *prover, Solver *solver, uint32_t leader) {
  Indices literals = {0};
  start_translation(solver);
  uint32_t claim = leader;
  do {
    vector_push(solver->arena, &literals, translate_formula(solver, formula_of(prover, claim)) ^ (claim == GOAL));
    claim = prover->next[claim];
  } while (claim != GOAL);
  return literals;
}

static bool is_real_example(Solver *solver, const Indices *literals) {
  vector_for (literal, literals) {
    if (!literal_holds(solver, *literal)) return false;
  }
  return translation_holds(solver);
}

static void keep_values(Prover *prover, const Solver *solver) {
  for (uint32_t i = 0; i < solver->variables.count; i++) {
    const Variable *variable = &solver->variables.items[i];
    if (variable->count > 0) continue;
    vector_push(prover->lasting, &prover->answer.example, (Assignment){variable->unknown, (int64_t)solver->values[i]});
  }
}

static Verdict solve_group(Prover *prover, uint32_t leader) {
  uint64_t memory[4096];
  Arena arena = ARENA_IN(memory);
  Solver solver = {.arena = &arena, .ranges = prover->question->ranges, .steps_left = prover->steps_left};
  Indices literals = translate_group(prover, &solver, leader);
  Verdict verdict = PROVED;
  if (find_values(&solver, literals.items, literals.count)) {
    verdict = is_real_example(&solver, &literals) ? REFUTED : UNDECIDED;
    if (prover->question->wants_an_example) keep_values(prover, &solver);
  }
  prover->steps_left = solver.steps_left;
  arena_free(&arena);
  return solver.gave_up ? UNDECIDED : verdict;
}

// An example must satisfy every group, and any group that nothing satisfies proves the goal.
static Verdict solve_groups(Prover *prover) {
  uint32_t last = prover->question->wants_an_example ? prover->question->fact_count : GOAL;
  Verdict verdict = REFUTED;
  for (uint32_t claim = GOAL; claim <= last && verdict != PROVED; claim++) {
    if (prover->leaders[claim] != claim) continue;
    if (prover->steps_left == 0) return UNDECIDED;
    Verdict own = solve_group(prover, claim);
    if (own != REFUTED) verdict = own;
  }
  return verdict;
}

Answer prove(Arena *arena, const Question *question) {
  uint64_t memory[1024];
  Arena scratch = ARENA_IN(memory);
  Prover prover = {.question = question, .arena = &scratch, .steps_left = question->steps, .lasting = arena};
  prover.answer.verdict = find_groups(&prover) ? solve_groups(&prover) : UNDECIDED;
  prover.answer.steps = question->steps - prover.steps_left;
  if (prover.answer.verdict != REFUTED) prover.answer.example.count = 0;
  arena_free(&scratch);
  return prover.answer;
}
