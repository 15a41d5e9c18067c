// What a proof knows of the library's functions: all that a few builtins do, and the lengths and signs of what others
// give. Their signatures do not say it, since a refinement there would make every caller's proof a close one.
#include "check/proof.h"

Builtin builtin_of(const Proof *p, const Expression *call) {
  static const char *const NAMES[] = {"len", "is_empty", "push", "assert", "assume", "min", "max", "abs", "clamp"};
  const Definition *function = call->kind == EXPRESSION_CALL ? call->instance.definition : NULL;
  if (!function || !function->module->is_library || function->parent) return NO_BUILTIN;
  const char *name = name_of(p->c->program, function->name);
  Builtin builtin = 0;
  while (builtin < NO_BUILTIN && (name[0] != NAMES[builtin][0] || strcmp(name, NAMES[builtin]) != 0)) builtin++;
  bool is_meant = builtin == BUILTIN_ASSUME || builtin == BUILTIN_IS_EMPTY ||
                  (function->module == p->c->program->prelude && (builtin < BUILTIN_MIN || call->type == INT_TYPE));
  return is_meant ? builtin : NO_BUILTIN;
}

Symbolic *apply_builtin(Proof *p, const Expression *call, const Typed *arguments, Builtin builtin) {
  Symbolic *first = arguments[0].value;
  if (builtin == BUILTIN_LEN) return from_number(p, length_in(p, first));
  if (builtin == BUILTIN_IS_EMPTY) return from_truth(p, is_zero_sum(p->arena, length_in(p, first)));
  if (builtin == BUILTIN_PUSH)
    store_in_place(p, call->operands[0]->operands[0], of_length(p, plus(p, length_in(p, first), 1, constant_sum(1))));
  if (builtin == BUILTIN_ASSERT || builtin == BUILTIN_ASSUME) assume_fact(p, truth_of(p, first));
  if (builtin < BUILTIN_MIN) return new_symbolic(p);
  Sum left = number_of(p, first);
  Sum right = builtin == BUILTIN_ABS ? plus(p, constant_sum(0), -1, left) : number_of(p, arguments[1].value);
  Sum result = extreme_of(p, left, right, builtin != BUILTIN_MIN);
  if (builtin == BUILTIN_ABS) assume_fact(p, at_least_zero(p->arena, result));
  return from_number(p, builtin == BUILTIN_CLAMP ? extreme_of(p, result, number_of(p, arguments[2].value), false)
                                                 : result);
}

typedef enum { SAME_LENGTH, NO_LONGER, ITS_LENGTH, NATURAL } Promise;

static const struct {
  const char *name;
  Promise promise;
} PROMISES[] = {{"map", SAME_LENGTH},     {"sort", SAME_LENGTH},         {"sort_by", SAME_LENGTH},
                {"reverse", SAME_LENGTH}, {"enumerate", SAME_LENGTH},    {"filter", NO_LONGER},
                {"unique", NO_LONGER},    {"string_length", ITS_LENGTH}, {"len", NATURAL},
                {"char_to_int", NATURAL}};

static const Formula *formula_of_promise(Proof *p, Promise promise, Symbolic *argument, Symbolic *result) {
  Sum given = promise <= NO_LONGER ? length_in(p, result) : number_of(p, result);
  if (promise == NATURAL) return at_least_zero(p->arena, given);
  return compare(p, promise == NO_LONGER ? TOKEN_LESS_EQUAL : TOKEN_EQUAL_EQUAL, given, length_in(p, argument));
}

void assume_library_result(Proof *p, const Expression *call, const Typed *arguments, Symbolic *result) {
  const Definition *function = call->instance.definition;
  if (!function->module->is_library) return;
  for (uint32_t i = 0; i < COUNT_OF(PROMISES); i++) {
    Promise promise = PROMISES[i].promise;
    bool fits = promise <= NO_LONGER ? type_kind(p->types, call->type) == TYPE_ARRAY : call->type == INT_TYPE;
    if (fits && strcmp(name_of(p->c->program, function->name), PROMISES[i].name) == 0)
      assume_fact(p, formula_of_promise(p, promise, arguments[0].value, result));
  }
}
