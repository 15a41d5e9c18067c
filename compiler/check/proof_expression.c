// The dispatch over expressions, and the simple ones.
#include "check/proof.h"

static Typed any_value(Proof *p, const Expression *expression) { return (Typed){new_symbolic(p), expression->type}; }

// One node may stand in several places, and its check only goes if it can in all.
void note_check(Proof *p, const Expression *expression, bool cannot_fail) {
  vector_push(p->arena, cannot_fail ? &p->proved : &p->unproved, (Expression *)expression);
}

void check_index(Proof *p, const Expression *access, Symbolic *sequence, Sum index) {
  const Formula *bounds[] = {at_least_zero(p->arena, index), compare(p, TOKEN_LESS, index, length_in(p, sequence))};
  bool cannot_fail = holds(p, bounds[0]) && holds(p, bounds[1]);
  if (access->operands[0]->type != STRING_TYPE) note_check(p, access, cannot_fail);
  for (int i = 0; i < 2 && !cannot_fail; i++) assume_fact(p, bounds[i]);
}

// Where the index changes the sequence, lowering may look at either its old value or its new one.
static Typed follow_index(Proof *p, const Expression *access) {
  const Expression *root = root_of(access);
  Typed sequence = follow(p, access->operands[0], NO_WISH);
  const Symbolic *before = root->kind == EXPRESSION_LOCAL ? p->slots[root->local->index].value : NULL;
  Sum index = follow_number(p, access->operands[1]);
  bool is_changed = before && p->slots[root->local->index].value != before;
  check_index(p, access, is_changed ? new_symbolic(p) : sequence.value, index);
  return is_refined(p, sequence.type) ? element_in(p, sequence) : (Typed){part_inside(p, sequence.value), access->type};
}

Symbolic *follow_arithmetic(Proof *p, const Expression *expression, Sum left, Sum right) {
  TokenKind operation = expression->operation;
  bool cannot_fail;
  Sum result = calculate(p, operation, left, right, &cannot_fail);
  if (operation != TOKEN_AMPERSAND && operation != TOKEN_BAR && operation != TOKEN_CARET)
    note_check(p, expression, cannot_fail);
  return from_number(p, result);
}

static Symbolic *follow_unary(Proof *p, const Expression *expression) {
  Symbolic *operand =
      follow(p, expression->operands[0], expression->type > UNIT_TYPE ? demand(expression->type) : NO_WISH).value;
  if (expression->type > UNIT_TYPE) note_descents(p, expression, &(Typed){operand, expression->type});
  if (expression->operation == TOKEN_BANG) return from_truth(p, negation(p->arena, truth_of(p, operand)));
  if (expression->type != INT_TYPE) return new_symbolic(p);
  if (expression->operation == TOKEN_TILDE) return from_number(p, plus(p, constant_sum(-1), -1, number_of(p, operand)));
  return follow_arithmetic(p, expression, constant_sum(0), number_of(p, operand));
}

// An operator on anything but a number is a trait's method, which takes plain values.
static Symbolic *follow_binary(Proof *p, const Expression *expression) {
  TokenKind operation = expression->operation;
  TypeId type = expression->operands[0]->type;
  bool compares = TOKEN_FACTS[operation].precedence == PRECEDENCE_COMPARISON;
  Wish wish = compares || type <= UNIT_TYPE ? NO_WISH : demand(type);
  Symbolic *left = follow(p, expression->operands[0], wish).value;
  Symbolic *right = follow(p, expression->operands[1], wish).value;
  if (type > UNIT_TYPE) note_descents(p, expression, (Typed[]){{left, type}, {right, type}});
  if (type == BOOL_TYPE && p->is_close) return from_truth(p, compare_truths(p, operation, left, right));
  if (type != INT_TYPE && type != CHAR_TYPE) return new_symbolic(p);
  Sum first = number_of(p, left);
  Sum second = number_of(p, right);
  return compares ? from_truth(p, compare(p, operation, first, second))
                  : follow_arithmetic(p, expression, first, second);
}

static Symbolic *literal_value(Proof *p, TypeId type, int64_t bits) {
  if (type == BOOL_TYPE) return from_truth(p, bits ? &TRUE_FORMULA : &FALSE_FORMULA);
  return type == FLOAT_TYPE ? new_symbolic(p) : from_number(p, constant_sum(bits));
}

static Symbolic *value_of_constant(Proof *p, Definition *constant, TypeId type) {
  const Expression *written = constant->code.body;
  int64_t bits;
  if (type <= CHAR_TYPE && known_constant(p->c->program, constant, &bits)) return literal_value(p, type, bits);
  if (written && written->kind == EXPRESSION_ARRAY) return of_length(p, constant_sum(written->count));
  return value_for(p, type_leaf(p->types, TYPE_CONSTRUCTOR, constant->id));
}

// A constant is the same at each mention. Nothing lasts from one read of a `const mut` to the next.
static Typed follow_global(Proof *p, const Expression *mention) {
  Definition *global = mention->instance.definition;
  Symbolic *value = global->is_mutable ? new_symbolic(p) : value_of_constant(p, global, mention->type);
  return with_type(p, value, global->refined ? global->refined : mention->type);
}

// What a mutable variable holds later is not bound to be as empty as what it starts with.
void declare_variable(Proof *p, const Local *local, Typed value) {
  p->slots[local->index] =
      (Slot){value.value, local->is_mutable && p->is_close ? without_vacancies(p, value.type) : value.type};
}

static Typed follow_local(Proof *p, const Expression *mention) {
  Slot *slot = &p->slots[mention->local->index];
  if (!slot->value) slot->value = new_symbolic(p);
  return (Typed){slot->value, is_refined(p, slot->type) ? peeled(p, slot->type) : mention->type};
}

static void follow_let(Proof *p, const Expression *let) {
  TypeId written = let->local->refined ? with_present_values(p, let->local->refined) : NO_TYPE;
  bool is_plain =
      !written && p->is_close && kind_of(p->c, let->node) == NODE_LET && child(p->c, let->node, LET_TYPE) != NO_NODE;
  Typed value = follow(p, let->operands[0], written ? demand(written) : is_plain ? demand(let->local->type) : NO_WISH);
  declare_variable(p, let->local, (Typed){value.value, written ? written : value.type});
}

static Typed follow_block(Proof *p, const Expression *block, Wish wish) {
  if (block->count == 0) return any_value(p, block);
  for (uint32_t i = 0; i + 1 < block->count; i++) follow(p, block->operands[i], NO_WISH);
  return follow(p, block->operands[block->count - 1], wish);
}

static void follow_loop_exit(Proof *p, const Expression *jump) {
  LoopExits *loop = p->loop;
  if (jump->kind == EXPRESSION_CONTINUE) {
    add_outcome(p, &loop->continues, (Typed){0}, NULL);
    return;
  }
  Typed value = follow(p, jump->operands[0], wish_after(p, &loop->breaks, loop->wish));
  add_outcome(p, &loop->breaks, value, jump->operands[0]);
}

static Typed follow_for_now(Proof *p, const Expression *expression, Wish wish);

static Typed follow_by_kind(Proof *p, const Expression *expression, Wish wish) {
  TypeId type = expression->type;
  switch ((ExpressionKind)expression->kind) {
  case EXPRESSION_SCALAR: return (Typed){literal_value(p, type, expression->bits), type};
  case EXPRESSION_STRING:
    return (Typed){of_length(p, constant_sum(symbol_text(p->c->program->symbols, expression->name).length)), type};
  case EXPRESSION_LOCAL: return follow_local(p, expression);
  case EXPRESSION_GLOBAL: return follow_global(p, expression);
  case EXPRESSION_FUNCTION: return follow_function(p, expression, wish);
  case EXPRESSION_LAMBDA: return follow_lambda(p, expression, wish.type, NULL);
  case EXPRESSION_CALL:
  case EXPRESSION_CALL_VALUE: return follow_call(p, expression, wish);
  case EXPRESSION_BORROW: return follow_borrow(p, expression, wish);
  case EXPRESSION_FOLLOW:
  case EXPRESSION_FIELD: {
    Typed field = follow_field(p, expression, follow_for_now(p, expression->operands[0], NO_WISH));
    return with_type(p, field.value, field.type);
  }
  case EXPRESSION_CONSTRUCT: return follow_construction(p, expression, wish);
  case EXPRESSION_RECORD: return follow_record(p, expression, wish);
  case EXPRESSION_ARRAY:
  case EXPRESSION_REPEAT: return follow_array(p, expression, wish);
  case EXPRESSION_INDEX: return follow_index(p, expression);
  case EXPRESSION_SLICE: return follow_slice(p, expression);
  case EXPRESSION_UNARY: return (Typed){follow_unary(p, expression), type};
  case EXPRESSION_BINARY: return (Typed){follow_binary(p, expression), type};
  case EXPRESSION_LOGICAL: return follow_logical(p, expression);
  case EXPRESSION_CONCAT: return follow_concatenation(p, expression, wish);
  case EXPRESSION_BLOCK: return follow_block(p, expression, wish);
  case EXPRESSION_DESTRUCTURE:
  case EXPRESSION_MATCH: return follow_match(p, expression, wish);
  case EXPRESSION_IF: return follow_if(p, expression, wish);
  case EXPRESSION_LOOP:
  case EXPRESSION_FOR_RANGE:
  case EXPRESSION_FOR_EACH: return follow_loop(p, expression, wish);
  case EXPRESSION_HANDLE: return follow_handle(p, expression, wish);
  case EXPRESSION_RESUME: return follow_resume(p, expression);
  case EXPRESSION_CATCH: return follow_catch(p, expression, wish);
  case EXPRESSION_FINALLY: return follow_finally(p, expression, wish);
  case EXPRESSION_LET: follow_let(p, expression); break;
  case EXPRESSION_ASSIGN: follow_assignment(p, expression); break;
  case EXPRESSION_BREAK:
  case EXPRESSION_CONTINUE: follow_loop_exit(p, expression); break;
  case EXPRESSION_RETURN: follow_return(p, expression->operands[0]); break;
  case EXPRESSION_LEAVE: follow_leave(p, expression); break;
  case EXPRESSION_SHOW: note_descents(p, expression, (Typed[]){follow(p, expression->operands[0], NO_WISH)}); break;
  case EXPRESSION_FROM_NEVER:
    follow(p, expression->operands[0], NO_WISH);
    end_path(p);
    break;
  case EXPRESSION_LEND:
  case EXPRESSION_RETHROW:
  case EXPRESSION_ERROR: break;
  }
  return any_value(p, expression);
}

// These hand what is required of them on to each of their branches.
static bool passes_wish_on(const Expression *expression) {
  ExpressionKind kind = expression->kind;
  return kind == EXPRESSION_BLOCK || kind == EXPRESSION_IF || kind == EXPRESSION_MATCH || kind == EXPRESSION_LOOP ||
         kind == EXPRESSION_CATCH;
}

TypeId ascribed_type(Proof *p, const Expression *expression) {
  for (uint32_t next = map_get(&p->claims_at, (uintptr_t)expression); next > 0; next = p->next_claim.items[next - 1]) {
    const Claim *claim = &p->c->body->claims.items[next - 1];
    if (claim->kind == CLAIM_TYPE) return with_present_values(p, claim->expected);
  }
  return NO_TYPE;
}

static void prove_claims(Proof *p, const Expression *expression, bool is_at_start) {
  uint32_t next = p->claims_at.count > 0 ? map_get(&p->claims_at, (uintptr_t)expression) : 0;
  for (; next > 0; next = p->next_claim.items[next - 1]) {
    if (p->c->body->claims.items[next - 1].is_at_start != is_at_start) continue;
    prove_claim(p, &p->c->body->claims.items[next - 1]);
    p->is_claim_met[next - 1] = true;
  }
}

void prove_claims_at(Proof *p, const Expression *expression) { prove_claims(p, expression, false); }

// A result's type may mention a `mut` parameter, and means its value at the very end.
static Typed follow_closely(Proof *p, const Expression *expression, Wish wish) {
  bool is_leaf = !passes_wish_on(expression);
  Wish inner = is_leaf && wish.is_required ? demand(with_present_values(p, wish.type)) : wish;
  prove_claims(p, expression, true);
  Typed result = follow_by_kind(p, expression, inner);
  prove_claims_at(p, expression);
  if (expression->type == INT_TYPE || expression->type == BOOL_TYPE) {
    vector_push(p->arena, &p->noted, result.value);
    *map_slot(p->arena, &p->evaluated, (uintptr_t)expression) = p->noted.count;
  }
  if (!wish.is_required || expression->type == NEVER_TYPE) return result;
  TypeId expected = with_present_values(p, wish.type);
  if (is_leaf) require_type(p, result, expected, expression);
  return with_type(p, result.value, expected);
}

static Typed follow_for_now(Proof *p, const Expression *expression, Wish wish) {
  Typed result = p->is_close ? follow_closely(p, expression, wish) : follow_by_kind(p, expression, NO_WISH);
  if (expression->type == NEVER_TYPE) end_path(p);
  return result;
}

// A `mut` reference that waits for the rest of its expression is in no variable, where a suspension would forget what
// it points to. So that is forgotten at once, unless the reference is only read through.
Typed follow(Proof *p, const Expression *expression, Wish wish) {
  Typed result = follow_for_now(p, expression, wish);
  return p->shared.count > 0 && holds_loan(p, expression->type) ? with_type(p, new_symbolic(p), result.type) : result;
}
