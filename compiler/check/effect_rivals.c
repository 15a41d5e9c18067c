// A running program knows an effect by its erased type, so a handler of `E[2]` would also take the operations of
// `E[3]`. Wherever the rows say that one instance of an effect passes a handler of another, the two must stay distinct.
#include "check/checker.h"

void note_rivalries(Program *program, TypeId passing, TypeId handled) {
  Types *types = &program->types;
  for (uint32_t i = 0; i < type_at(types, passing)->count; i++) {
    for (uint32_t j = 0; j < type_at(types, handled)->count; j++) {
      Rivalry rivalry = {type_argument(types, passing, i), type_argument(types, handled, j), NO_NODE};
      if (is_instance_of(types, rivalry.passing, rivalry.handled))
        vector_push(program->arena, &program->analysis->rivalry_finder->rivalries, rivalry);
    }
  }
}

// A function that is given for the row `E[2] + e` may be called under a handler of `E[2]`, which all of `e` would pass.
static void find_rivalries(Checker *c, const Flow *flow) {
  Body *body = c->analysis->rivalry_finder = c->body;
  uint32_t first = body->rivalries.count;
  TypeId effects = effects_of_flow(c->program, body, flow);
  if (open_end_of(c->types, flow->target))
    evaluate_handled(c->program, body, effects, named_part_of(c->types, flow->target));
  c->analysis->rivalry_finder = NULL;
  for (uint32_t i = first; i < body->rivalries.count; i++) body->rivalries.items[i].node = flow->node;
}

// Whether the type has a place for a size or a row, even if that is already erased.
static bool loses_detail(const Program *program, TypeId id) {
  const Type *type = type_at(&program->types, id);
  const Definition *declared =
      type->kind == TYPE_NAMED || type->kind == TYPE_EFFECT ? program->definitions.items[type->value] : NULL;
  bool does = type->kind == TYPE_FUNCTION;
  for (uint32_t i = 0; i < type->count && !does; i++)
    does = (declared && i < declared->generics.count && declared->generics.items[i].is_size) ||
           loses_detail(program, type->arguments[i]);
  return does;
}

static TypeId at_run_time(Program *program, TypeId effect, const TypeId *generics) {
  if (generics) effect = with_projections_resolved(program, type_substitute(&program->types, effect, generics));
  return type_erase(&program->types, effect);
}

static bool are_confused(Program *program, const Rivalry *rivalry, const TypeId *generics) {
  TypeId passing = at_run_time(program, rivalry->passing, generics);
  return passing == at_run_time(program, rivalry->handled, generics) && loses_detail(program, passing);
}

// Of several at the first place, the one to show must not depend on the order in which types were first met.
static void report_confusion(Checker *c, Diagnostics *diagnostics, const TypeId *generics) {
  const char *message = NULL;
  NodeId node = NO_NODE;
  vector_for (rivalry, &c->body->rivalries) {
    if ((message && rivalry->node != node) || !are_confused(c->program, rivalry, generics)) continue;
    const char *next = format_string(c->arena, "`%s` has to pass a handler of `%s`, which cannot tell the two apart",
                                     show_type(c, rivalry->passing), show_type(c, rivalry->handled));
    if (!message || strcmp(next, message) < 0) message = next;
    node = rivalry->node;
  }
  if (!message) return;
  Diagnostic *error = report(diagnostics, ERROR_HANDLER, span_of(c, node), "%s", message);
  if (generics)
    add_note(error, "`%s` is used with types that can differ only in what is erased",
             name_of(c->program, c->definition->name));
  add_note(error, "sizes, and the rows of function types, are erased before the program runs");
  add_help(error, "declare a separate effect for one of them, or wrap its argument in a struct of its own");
}

void check_rivalries(Checker *c) {
  vector_for (flow, &c->body->flows) find_rivalries(c, flow);
  report_confusion(c, &c->module->diagnostics, NULL);
}

void check_rivalries_of_instance(Program *program, Diagnostics *diagnostics, Instance instance) {
  Body *body = instance.definition->body;
  if (!body || !instance.generics) return;
  Checker c = checker_for(program, body->definition);
  c.body = body;
  report_confusion(&c, diagnostics, instance.generics);
}
