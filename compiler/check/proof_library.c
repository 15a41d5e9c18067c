// The lengths and signs of what the library gives. Its signatures do not say them, since a refinement there would make
// every caller's proof a close one.
#include "check/proof.h"

typedef enum { SAME_LENGTH, NO_LONGER, ITS_LENGTH, NATURAL } Promise;

static const struct {
  const char *name;
  Promise promise;
} PROMISES[] = {{"map", SAME_LENGTH},     {"sort", SAME_LENGTH},         {"sort_by", SAME_LENGTH},
                {"reverse", SAME_LENGTH}, {"enumerate", SAME_LENGTH},    {"filter", NO_LONGER},
                {"unique", NO_LONGER},    {"string_length", ITS_LENGTH}, {"len", NATURAL},
                {"char_to_int", NATURAL}};

static const Formula *formula_of_promise(Proof *p, Promise promise, Symbolic *argument, Symbolic *result) {
  switch (promise) {
  case SAME_LENGTH: return compare(p, TOKEN_EQUAL_EQUAL, length_in(p, result), length_in(p, argument));
  case NO_LONGER: return compare(p, TOKEN_LESS_EQUAL, length_in(p, result), length_in(p, argument));
  case ITS_LENGTH: return compare(p, TOKEN_EQUAL_EQUAL, number_of(p, result), length_in(p, argument));
  case NATURAL: break;
  }
  return at_least_zero(p->arena, number_of(p, result));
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
