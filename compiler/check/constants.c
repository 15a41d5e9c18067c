// Constants whose values the compiler works out if it can. If it cannot, nothing is lost: the program computes them
// when it first uses them, and panics there if that is what they do.
#include "check/evaluator.h"

// Each part of a literal becomes some ten bytes of code, so a large table is better built by the loop that made it.
enum { MOST_LITERAL_PARTS = 4096, MOST_LITERAL_BYTES = 65536, DEEPEST_LITERAL = 100 };

bool known_constant(Program *program, Definition *constant, int64_t *value) {
  TypeId type = type_erase(&program->types, constant->type);
  if (constant->is_mutable || (type != INT_TYPE && type != BOOL_TYPE && type != CHAR_TYPE)) return false;
  if (!constant->is_known && !constant->is_unknowable) {
    Evaluator evaluator;
    constant->known_value = evaluate_definition(&evaluator, program, constant).bits;
    constant->is_known = is_running(&evaluator);
    constant->is_unknowable = !constant->is_known;
    arena_free(&evaluator.arena);
  }
  *value = constant->known_value;
  return constant->is_known;
}

typedef struct {
  Evaluator *e;
  Checker *c;
  NodeId node;
  uint32_t parts, bytes;
} Quoter;

static Expression *quote_string(Quoter *quoter, Datum string) {
  quoter->bytes += part_count(string);
  if (quoter->bytes > MOST_LITERAL_BYTES) return NULL;
  return new_string(quoter->c, quoter->node,
                    symbol_intern(quoter->c->program->symbols, text_of_string(quoter->e, string)));
}

// Turns a value back into a tree. NULL if it is too large or holds a function.
static Expression *quote(Quoter *quoter, TypeId type, Datum value, uint32_t depth) {
  Checker *c = quoter->c;
  type = type_erase(c->types, type);
  if (type == STRING_TYPE) return quote_string(quoter, value);
  TypeKind kind = type_kind(c->types, type);
  quoter->parts += part_count(value);
  if (quoter->parts > MOST_LITERAL_PARTS || depth > DEEPEST_LITERAL || kind < TYPE_INT || kind > TYPE_NAMED)
    return NULL;
  ExpressionKind form = kind < TYPE_STRING   ? EXPRESSION_SCALAR
                        : kind == TYPE_ARRAY ? EXPRESSION_ARRAY
                                             : EXPRESSION_CONSTRUCT;
  Expression *literal = new_expression(c, form, quoter->node, type, part_count(value));
  if (form == EXPRESSION_SCALAR) literal->bits = value.bits;
  if (form == EXPRESSION_CONSTRUCT) literal->tag = (uint32_t)value.bits;
  for (uint32_t i = 0; i < literal->count; i++) {
    TypeId part =
        kind == TYPE_ARRAY ? type_argument(c->types, type, 0) : field_at(c->program, type, literal->tag, i).type;
    literal->operands[i] = quote(quoter, part, part_at(quoter->e, value, i), depth + 1);
    if (!literal->operands[i]) return NULL;
  }
  return literal;
}

static void compute_constant(Program *program, Definition *constant) {
  Evaluator evaluator;
  Datum value = evaluate_definition(&evaluator, program, constant);
  Checker c = checker_for(program, constant);
  if (is_running(&evaluator))
    constant->literal = quote(&(Quoter){.e = &evaluator, .c = &c, .node = constant->node}, constant->type, value, 0);
  if (constant->literal && constant->literal->kind == EXPRESSION_SCALAR && !constant->is_mutable) {
    constant->is_known = true;
    constant->known_value = value.bits;
  }
  arena_free(&evaluator.arena);
}

// Sets the flag if the expression calls one directly, or through a constant that has been computed already.
static void find_total_function(void *is_found, const Expression *expression) {
  ExpressionKind kind = expression->kind;
  bool is_mention = kind == EXPRESSION_CALL || kind == EXPRESSION_FUNCTION || kind == EXPRESSION_GLOBAL;
  const Definition *named = is_mention ? expression->instance.definition : NULL;
  if (named && !named->module->is_library && (named->is_total || named->literal)) *(bool *)is_found = true;
  for_each_child(expression, find_total_function, is_found);
}

static bool calls_total_function(const Expression *expression) {
  bool is_found = false;
  find_total_function(&is_found, expression);
  return is_found;
}

void finish_constants(Program *program, const Module *module, uint32_t first) {
  for (uint32_t i = first; i < program->analysis->bodies_summarised; i++) {
    Definition *constant = program->analysis->bodies.items[i]->definition;
    if (constant->kind != DEFINITION_CONSTANT || constant->module != module) continue;
    if (constant->is_size)
      reject_impure_size(program, constant);
    else if (module->diagnostics.error_count == 0 && !constant->body->is_flawed &&
             calls_total_function(constant->code.body))
      compute_constant(program, constant);
  }
}
