// The rules for `extern` declarations, and for which types can cross to the host.
#include "check/checker.h"

bool is_host_function(const Definition *definition) {
  return definition->kind == DEFINITION_FUNCTION && definition->is_from_host;
}

bool is_host_type(const Definition *definition) {
  return definition->kind == DEFINITION_ENUM && definition->is_from_host;
}

// A handle is an enum whose one constructor is in no scope. So it can be copied, compared and shown, but neither made
// nor looked into.
void define_handle(Program *program, Definition *type) {
  Checker c = checker_for(program, type);
  Definition *variant = add_definition(program, type->module, DEFINITION_VARIANT, type->node, type->name);
  variant->parent = type;
  vector_push(c.arena, &variant->fields, (Field){.type = INT_TYPE});
  vector_push(c.arena, &type->members, variant);
  for (uint32_t i = ITEM_CONTENTS; i < child_count(&c, type->node); i++) {
    if (child(&c, type->node, i) == NO_NODE) continue;
    error_at_node(&c, ERROR_MISPLACED, child(&c, type->node, i),
                  "an `extern type` is opaque: it has no definition and no bounds");
  }
}

static TypeId innermost_element(const Types *types, TypeId type) {
  while (type_kind(types, type) == TYPE_ARRAY) type = type_argument(types, type, 0);
  return type;
}

static bool can_cross(const Program *program, TypeId type) {
  TypeId element = innermost_element(&program->types, type);
  const Definition *definition = type_definition(program, element);
  if (definition) return is_host_type(definition);
  return (element <= UNIT_TYPE && element != CHAR_TYPE) || type_kind(&program->types, element) == TYPE_PARAMETER;
}

TypeId type_that_cannot_cross(const Program *program, TypeId function) {
  const Types *types = &program->types;
  for (uint32_t i = 0; i <= function_arity(types, function); i++) {
    TypeId part = type_argument(types, function, i);
    if (parameter_mode(types, part) == MODE_MUT) return part;
    if (!can_cross(program, without_mode(types, part))) return without_mode(types, part);
  }
  return NO_TYPE;
}

void report_cannot_cross(Program *program, Diagnostics *diagnostics, Span span, const Definition *context,
                         const Definition *callee, TypeId type) {
  Diagnostic *error = report(diagnostics, ERROR_NO_IMPL, span, "`%s` cannot cross to the host, as `%s` needs",
                             type_as_text(program->arena, program, context, type), name_of(program, callee->name));
  add_note(error, "`Int`, `Float`, `Bool`, `String`, `()`, `extern` types and arrays of them can cross");
  if (parameter_mode(&program->types, type) == MODE_MUT)
    add_help(error, "the host gets a copy, so have it return the new value");
}

// Which type parameters end up at the host. As with `Show`, a generic function need not say so: the need passes on to
// its callers.
typedef struct {
  bool has_grown, should_report;
} Crossings;

static void note_crossing(Checker *c, Crossings *crossings, TypeId type) {
  Generic *generic = generic_of(c, innermost_element(c->types, without_mode(c->types, type)));
  if (!generic || generic->crosses_to_host) return;
  crossings->has_grown = generic->crosses_to_host = true;
}

// These two give the type that cannot cross, or NO_TYPE.
static TypeId follow_host_call(Checker *c, Crossings *crossings, Instance callee) {
  TypeId type = type_substitute(c->types, callee.definition->type, callee.generics);
  if (type_kind(c->types, type) != TYPE_FUNCTION) return NO_TYPE;
  for (uint32_t i = 0; i <= function_arity(c->types, type); i++)
    note_crossing(c, crossings, type_argument(c->types, type, i));
  return type_that_cannot_cross(c->program, type);
}

static TypeId follow_generic_call(Checker *c, Crossings *crossings, Instance callee) {
  for (uint32_t i = 0; i < callee.definition->generics.count; i++) {
    if (!callee.definition->generics.items[i].crosses_to_host) continue;
    if (!can_cross(c->program, callee.generics[i])) return callee.generics[i];
    note_crossing(c, crossings, callee.generics[i]);
  }
  return NO_TYPE;
}

static void follow_calls(Program *program, uint32_t first, Crossings *crossings) {
  for (uint32_t index = first; index < program->analysis->bodies.count; index++) {
    const Body *body = program->analysis->bodies.items[index];
    Checker c = checker_for(program, body->definition);
    vector_for (reference, &body->references) {
      Instance callee = (*reference)->instance;
      TypeId stuck = is_host_function(callee.definition) ? follow_host_call(&c, crossings, callee)
                                                         : follow_generic_call(&c, crossings, callee);
      if (stuck != NO_TYPE && crossings->should_report)
        report_cannot_cross(program, &c.module->diagnostics, span_of(&c, (*reference)->node), c.definition,
                            callee.definition, stuck);
    }
  }
}

// Whether a predicate in the type mentions a size that only the compiler knows.
static bool has_erased_size(const Types *types, TypeId id) {
  const Type *type = type_at(types, id);
  bool has = type->kind == TYPE_TERM && type->count > 0;
  for (uint32_t i = 0; i < type->count && !has; i++) has = has_erased_size(types, type->arguments[i]);
  return has;
}

static void check_declaration(Program *program, Definition *function) {
  Checker c = checker_for(program, function);
  if (function->code.body) {
    error_at_name(&c, ERROR_MISPLACED, function->node, "an `extern fn` has no body: the host supplies it");
  } else if (function == function->module->main) {
    error_at_name(&c, ERROR_MISPLACED, function->node, "`main` cannot be `extern`");
  } else if (function->refined && has_erased_size(c.types, function_result(c.types, function->refined))) {
    Diagnostic *error = error_at_name(&c, ERROR_REFINEMENT, function->node,
                                      "what the host returns cannot be checked against a size, since sizes are erased");
    add_help(error, "pass the number as a parameter, and mention that");
  }
}

void check_host_calls(Program *program, uint32_t first) {
  Crossings crossings = {0};
  for (uint32_t index = first; index < program->analysis->bodies.count; index++) {
    const Body *body = program->analysis->bodies.items[index];
    if (is_host_function(body->definition)) check_declaration(program, body->definition);
  }
  do {
    crossings.has_grown = false;
    follow_calls(program, first, &crossings);
  } while (crossings.has_grown);
  crossings.should_report = true;
  follow_calls(program, first, &crossings);
}
