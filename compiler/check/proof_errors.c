// Says what could not be proved, with a counterexample, in the user's own names.
#include "check/proof.h"

enum { LONGEST_QUOTATION = 40, MOST_SHOWN_VALUES = 8 };

Diagnostic *proof_error(Proof *p, DiagnosticCode code, NodeId node, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Span span = node == p->c->definition->node ? definition_span(p->c->definition) : span_of(p->c, node);
  Diagnostic *error = report_list(&p->diagnostics, code, span, format, arguments);
  va_end(arguments);
  return error;
}

static Spelling spell(const Proof *p, Known known);

// What `n += 1` stores is `n + 1`.
static Spelling spell_update(const Proof *p, const Expression *assignment) {
  int level = (int)TOKEN_FACTS[assignment->operation].precedence;
  Spelling place = spell(p, (Known){.source = assignment->operands[0]});
  Spelling operand = spell(p, (Known){.source = assignment->operands[1]});
  const char *right = operand.level > level ? operand.text : format_string(p->arena, "(%s)", operand.text);
  return (Spelling){format_string(p->arena, "%s %s %s", place.text, TOKEN_FACTS[assignment->operation].spelling, right),
                    level};
}

static Spelling spell(const Proof *p, Known known) {
  const Checker *c = p->c;
  if (!known.source) return (Spelling){known.name ? known.name : "_", TIGHTEST};
  if (known.source->kind == EXPRESSION_ASSIGN && known.source->operation != TOKEN_END)
    return spell_update(p, known.source);
  NodeId node = known.source->node;
  if (kind_of(c, node) == NODE_BORROW) node = child(c, node, 0);
  Text text = span_text(span_of(c, node));
  if (text.length > LONGEST_QUOTATION || memchr(text.bytes, '\n', text.length) || kind_of(c, node) < NODE_NAME)
    return (Spelling){"value", TIGHTEST};
  int level = kind_of(c, node) == NODE_OPERATORS ? (int)TOKEN_FACTS[node_token(c->syntax, node)->kind].precedence
              : kind_of(c, node) >= NODE_LAMBDA  ? LOOSEST + 1
                                                 : TIGHTEST;
  return (Spelling){format_string(p->arena, "%.*s", (int)text.length, text.bytes), level};
}

static void spell_knowns(Proof *p, TypeId id, Spelling *spellings) {
  const Type *type = type_at(p->types, id);
  if (type->kind == TYPE_KNOWN) spellings[type->value] = spell(p, p->knowns.items[type->value]);
  for (uint32_t i = 0; i < type->count; i++) spell_knowns(p, type->arguments[i], spellings);
}

const char *show_refined(Proof *p, TypeId type) {
  Spelling *spellings = arena_allocate(p->arena, p->knowns.count * sizeof(Spelling));
  spell_knowns(p, type, spellings);
  p->c->analysis->spellings = spellings;
  const char *text = show_type(p->c, without_vacancies(p, type));
  p->c->analysis->spellings = NULL;
  return text;
}

// An unknown that no fact mentions can be anything in its range.
Wide value_in_example(const Proof *p, const Answer *answer, Sum sum) {
  unsigned __int128 total = sum.constant;
  for (const Term *term = sum.terms; term && term < sum.terms + sum.count; term++) {
    Interval range = within_64_bits(p->ranges.items[term->unknown]);
    int64_t value = range.low > 0 ? range.low : range.high < 0 ? range.high : 0;
    vector_for (assignment, &answer->example) {
      if (assignment->unknown == term->unknown) value = assignment->value;
    }
    total += (Wide)term->factor * value;
  }
  return (Wide)total;
}

typedef struct {
  Proof *p;
  const Answer *answer;
  Buffer out;
  Vector(const char *) names;
} Example;

static bool is_true_in_example(const Example *example, const Formula *formula, uint32_t depth) {
  if (formula->kind == FORMULA_NOT) return !is_true_in_example(example, formula->left, depth);
  if (is_comparison(formula)) {
    Wide value = value_in_example(example->p, example->answer, formula->sum);
    return formula->kind == FORMULA_ZERO ? value == 0 : value >= 0;
  }
  bool left = depth > 0 && is_true_in_example(example, formula->left, depth / 2);
  return left == (formula->kind == FORMULA_OR) || depth == 0 ? left
                                                             : is_true_in_example(example, formula->right, depth / 2);
}

static void show_value(Example *example, const char *name, const Symbolic *value) {
  enum { MOST_PARTS = 1024 };
  vector_for (shown, &example->names) {
    if (strcmp(*shown, name) == 0) return;
  }
  if (example->names.count == MOST_SHOWN_VALUES || (!value->truth && !value->has_number)) return;
  vector_push(example->p->arena, &example->names, name);
  buffer_format(&example->out, "%s%s = ", example->names.count > 1 ? ", " : "", name);
  if (value->truth)
    buffer_string(&example->out, is_true_in_example(example, value->truth, MOST_PARTS) ? "true" : "false");
  else
    buffer_format(&example->out, "%lld", (long long)value_in_example(example->p, example->answer, value->number));
}

// Of `i + 1`, it is `i` that the user wants to know.
static void show_operands(Example *example, const Expression *expression) {
  Proof *p = example->p;
  bool is_operator = expression->kind == EXPRESSION_BINARY || expression->kind == EXPRESSION_UNARY ||
                     expression->kind == EXPRESSION_LOGICAL;
  for (uint32_t i = 0; is_operator && i < expression->count; i++) show_operands(example, expression->operands[i]);
  uint32_t index =
      is_operator || expression->kind == EXPRESSION_SCALAR ? 0 : map_get(&p->evaluated, (uintptr_t)expression);
  if (index > 0) show_value(example, spell(p, (Known){.source = expression}).text, p->noted.items[index - 1]);
}

static void show_terms(Example *example, TypeId id) {
  Proof *p = example->p;
  Type type = *type_at(p->types, id);
  const Expression *source = type.kind == TYPE_KNOWN ? p->knowns.items[type.value].source : NULL;
  bool is_compound = type.kind == TYPE_OPERATION || type.kind == TYPE_SIZE || type.kind == TYPE_TERM;
  for (uint32_t i = 0; is_compound && i < type.count; i++) show_terms(example, type.arguments[i]);
  if (source && map_get(&p->evaluated, (uintptr_t)source))
    show_operands(example, source);
  else if (!is_compound)
    show_value(
        example, show_refined(p, id),
        value_of_term(p, type.kind == TYPE_KNOWN || type.kind == TYPE_MEMBER ? id : as_size(p->types, id), NULL));
}

const char *explain_failure(Proof *p, const Failure *failure) {
  TypeId self = new_known(p, failure->self);
  TypeId predicate = with_self(p, failure->predicate, self);
  Example example = {.p = p, .answer = &failure->answer, .out = {.arena = p->arena}};
  show_terms(&example, predicate);
  bool is_undecided = failure->answer.verdict == UNDECIDED;
  const char *reason =
      is_undecided && failure->answer.steps > LIMIT_PROOF_STEPS / 2 ? "it takes more work than the prover's limit"
      : is_undecided || p->lost_sums > 0                            ? "the numbers are too large for the prover"
      : example.names.count == 0                                    ? "it is false"
                                 : format_string(p->arena, "it fails for %s", buffer_terminated(&example.out));
  return format_string(p->arena, "cannot prove `%s`: %s", show_refined(p, predicate), reason);
}

// What is subtracted goes to the other side.
static TypeId as_comparison(Proof *p, TypeId size, ClaimKind kind) {
  Types *types = p->types;
  Type sum = *type_at(types, size);
  TypeId sides[] = {size_number(types, 0), size_number(types, 0)};
  for (uint32_t i = 0; i < sum.count; i++) {
    bool is_subtracted = factor_of_term(types, sum.arguments[i]) < 0;
    sides[is_subtracted] =
        (is_subtracted ? size_subtract : size_add)(types, sides[is_subtracted], as_size(types, sum.arguments[i]));
  }
  return type_intern(types, TYPE_OPERATION, kind == CLAIM_ZERO ? TOKEN_EQUAL_EQUAL : TOKEN_GREATER_EQUAL, sides, 2);
}

// NULL if it holds. Otherwise it is taken to hold from here on, so that one mistake is one error.
static const char *refute_size(Proof *p, TypeId size, ClaimKind kind) {
  Failure failure = {.predicate = as_comparison(p, size, kind)};
  const Formula *goal = truth_of(p, value_of_term(p, failure.predicate, NULL));
  failure.answer = ask(p, goal);
  if (failure.answer.verdict == PROVED) return NULL;
  const char *reason = explain_failure(p, &failure);
  assume_fact(p, goal);
  return reason;
}

void prove_claim(Proof *p, const Claim *claim) {
  const char *reason = claim->kind == CLAIM_TYPE ? NULL : refute_size(p, claim->size, claim->kind);
  if (!reason) return;
  const char *expected = show_refined(p, claim->expected);
  const char *actual = show_refined(p, claim->actual);
  Diagnostic *error =
      strcmp(expected, actual) != 0
          ? proof_error(p, ERROR_MISMATCH, claim->node, "expected `%s`, found `%s`", expected, actual)
          : proof_error(p, ERROR_MISMATCH, claim->node, "this `%s` may be too small for its use", actual);
  note_different_sizes(p->c, error, claim->actual, claim->expected);
  if (!type_has(p->types, claim->size, HAS_ERROR) && !is_number(p->types, claim->size, &(int64_t){0}))
    add_note(error, "%s", reason);
}

void prove_natural_sizes(Proof *p, const Expression *mention, Instance instance) {
  const Definition *function = instance.definition;
  for (uint32_t i = 0; i < function->generics.count; i++) {
    Generic generic = function->generics.items[i];
    TypeId size = generic.is_size ? as_size(p->types, instance.generics[i]) : NO_TYPE;
    const char *reason = size && !is_plainly_natural(p->types, size) ? refute_size(p, size, CLAIM_NATURAL) : NULL;
    if (!reason) continue;
    add_note(proof_error(p, ERROR_MISMATCH, mention->node, "the size `%s` of `%s` is `%s` here, which may be negative",
                         name_of(p->c->program, generic.name), name_of(p->c->program, function->name),
                         show_refined(p, size)),
             "%s", reason);
  }
}
