// Holds each body to the rules of ownership. A generic body is checked as it is written, with its type parameters taken
// for plain values, and then again for each use that makes one a resource or a reference. So "this function copies its
// `T`" is never written or summarised: it is what that second check finds, and it is reported at the use.
#include "check/planner.h"

static void check_conversions(Planner *p) {
  vector_for (conversion, &p->instance.definition->body->conversions) {
    TypeId type = type_here(p, conversion->type);
    if (!nature_of(p->program, type)) continue;
    Diagnostic *error = report(p->diagnostics, ERROR_MISMATCH, node_span(p->syntax, conversion->node),
                               "one of these functions takes `%s` and the other `ref %s`, which differ for a resource",
                               type_name(p, type), type_name(p, type));
    add_help(error, "wrap the function in a lambda, as in `|x| f(x)`");
  }
}

// Whoever calls a trait's method goes by the trait's modes.
static void check_modes(Planner *p) {
  const Definition *method = p->instance.definition;
  const Definition *trait = method->parent && method->parent->kind == DEFINITION_IMPL ? method->parent->parent : NULL;
  const Definition *declared = trait ? find_member(p->program, trait, method->name) : NULL;
  if (!declared || declared->kind != DEFINITION_FUNCTION ||
      function_arity(p->types, declared->type) != method->code.parameters.count)
    return;
  for (uint32_t i = 0; i < method->code.parameters.count; i++) {
    const Local *parameter = method->code.parameters.items[i];
    bool is_lent = parameter_mode(p->types, type_argument(p->types, declared->type, i)) == MODE_REF;
    if (is_lent == (parameter->mode == MODE_REF) || !nature_here(p, parameter->type)) continue;
    Diagnostic *error = report(p->diagnostics, ERROR_MISMATCH, node_span(p->syntax, parameter->node),
                               "this is a resource, so it must be %s, as `%s` declares it",
                               is_lent ? "`ref`" : "taken by value", name_of(p->program, trait->name));
    if (!declared->module->is_library) add_label(error, definition_span(declared), "declared here");
    add_help(error, is_lent ? "write `ref` before the parameter" : "remove the `ref`");
  }
}

static Planner new_planner(Program *program, Arena *arena, Diagnostics *diagnostics, Instance instance) {
  return (Planner){.arena = arena,
                   .program = program,
                   .types = &program->types,
                   .syntax = instance.definition->module->syntax,
                   .instance = instance,
                   .diagnostics = diagnostics};
}

static void analyse(Planner *p) {
  plan_body(p);
  check_conversions(p);
  check_modes(p);
  if (!p->is_abandoned) check_moves(p);
  if (!p->is_abandoned) check_loans(p, NULL);
}

// A type argument may be only a piece of the type that the body meets: a struct's other fields, or a constructor.
static TypeId whole_behind(const Program *program, TypeId id) {
  const Type *type = type_at(&program->types, id);
  if (type->kind == TYPE_CONSTRUCTOR && type->value) return program->definitions.items[type->value]->type;
  if (type->kind == TYPE_OPEN_RECORD) type = type_at(&program->types, type->arguments[type->count - 1]);
  return type->kind == TYPE_ORIGIN ? type->arguments[0] : id;
}

static bool is_notable(Program *program, TypeId type) {
  return type_has(&program->types, type, HAS_REFERENCE) || nature_of(program, type) ||
         nature_of(program, whole_behind(program, type));
}

// Through a bound, a body may meet types that its generics do not mention.
static bool may_differ_from_written(Program *program, Instance instance) {
  const Definition *definition = instance.definition;
  if (!instance.generics) return false;
  bool may = program->analysis->has_resources && definition->bounds.count > 0;
  for (uint32_t i = 0; i < definition->generics.count; i++) may = may || is_notable(program, instance.generics[i]);
  return may;
}

// The search through what one module's bodies call for.
typedef struct {
  Program *program;
  Module *module;
  Arena arena;
  Map verdicts; // by instance: one more than its index among the faults
  Map instance_counts, visited_types;
  Vector(const Diagnostic *) faults;
  uint32_t depth;
} Inspection;

static void note_findings(Inspection *inspection, const Planner *p) {
  Module *module = inspection->module;
  module->has_finalisers |= p->has_finalisers;
  vector_for (resume, &p->last_resumes) {
    bool is_unfinished = false;
    for (uint32_t drop = resume->first_drop; drop < resume->end_drop; drop++)
      is_unfinished |= may_hold(p->program, p->plan, drop, HAS_DROP);
    if (is_unfinished) vector_push(p->program->arena, &module->unfinished_arms, resume->arm);
  }
}

static const Diagnostic *find_fault(Inspection *inspection, Demand demand);

static const Diagnostic *find_fault_in_body(Inspection *inspection, Instance instance) {
  Arena scratch = {0};
  Diagnostics diagnostics = {.arena = &inspection->arena};
  Planner planner = new_planner(inspection->program, &scratch, &diagnostics, instance);
  analyse(&planner);
  note_findings(inspection, &planner);
  const Diagnostic *fault = diagnostics.all.count > 0 ? diagnostics.all.items[0] : NULL;
  for (uint32_t i = 0; i < planner.demands.count && !fault; i++)
    fault = find_fault(inspection, planner.demands.items[i]);
  arena_free(&scratch);
  return fault;
}

// Recursion is assumed to be sound until it is shown not to be. Types without end are lowering's to report.
static const Diagnostic *find_fault_in_instance(Inspection *inspection, Instance instance) {
  Program *program = inspection->program;
  Definition *definition = instance.definition;
  TypeId key = type_intern(&program->types, TYPE_TUPLE, 0, instance.generics, definition->generics.count);
  complete_definition(program, definition);
  definition->body->is_looked_into = true;
  if (!definition->code.body || definition->body->is_flawed || definition->body->breaks_ownership ||
      type_has(&program->types, key, HAS_ERROR))
    return NULL;
  uint32_t *verdict = map_slot(&inspection->arena, &inspection->verdicts, pair_key(definition->id, key));
  if (*verdict > 0) return inspection->faults.items[*verdict - 1];
  vector_push(&inspection->arena, &inspection->faults, NULL);
  uint32_t index = (*verdict = inspection->faults.count) - 1;
  if (++*map_slot(&inspection->arena, &inspection->instance_counts, definition->id) > LIMIT_INSTANCES_PER_FUNCTION)
    return NULL;
  const Diagnostic *fault = find_fault_in_body(inspection, instance);
  return inspection->faults.items[index] = fault;
}

static const Diagnostic *find_fault_in_impls(Inspection *inspection, Demand demand) {
  Program *program = inspection->program;
  TypeId id = demand.type;
  if (!is_notable(program, id) || type_kind(&program->types, id) == TYPE_FUNCTION) return NULL;
  uint32_t *is_visited = map_slot(&inspection->arena, &inspection->visited_types, pair_key(id, demand.needs));
  if (*is_visited || inspection->visited_types.count > LIMIT_INSTANCES_PER_FUNCTION) return NULL;
  *is_visited = true;
  const Definition *declared = type_definition(program, id);
  const Diagnostic *fault = NULL;
  if (declared && (demand.needs ? declared->own_needs & demand.needs : declared->nature & HAS_DROP)) {
    fault = find_fault(inspection, (Demand){.instance = library_method(
                                                program, demand.needs ? trait_of_need(demand.needs) : "Drop", id)});
    if (demand.needs) return fault;
  }
  if (type_kind(&program->types, id) == TYPE_ARRAY)
    return find_fault(inspection, (Demand){.type = type_argument(&program->types, id, 0), .needs = demand.needs});
  for (uint32_t tag = 0;
       tag < constructor_count(program, id) && (declared || type_kind(&program->types, id) != TYPE_PROJECTION); tag++) {
    for (uint32_t i = 0; i < field_count(program, id, tag) && !fault; i++)
      fault =
          find_fault(inspection, (Demand){.type = erased_field_at(program, id, tag, i).type, .needs = demand.needs});
  }
  return fault;
}

static const Diagnostic *find_fault_in_needs(Inspection *inspection, Instance instance) {
  const Diagnostic *fault = NULL;
  for (uint32_t i = 0; i < instance.definition->generics.count; i++) {
    for (Need need = NEED_EQ; need <= NEED_SHOW && !fault; need <<= 1) {
      if (instance.definition->generics.items[i].needs & need)
        fault = find_fault(inspection, (Demand){.type = instance.generics[i], .needs = need});
    }
  }
  return fault;
}

static const Diagnostic *find_fault_in_call(Inspection *inspection, Instance instance) {
  if (!may_differ_from_written(inspection->program, instance)) return NULL;
  const Diagnostic *fault = find_fault_in_needs(inspection, instance);
  if (is_trait_member(instance.definition)) instance = find_method(inspection->program, instance);
  return fault || !instance.definition || !instance.generics ? fault : find_fault_in_instance(inspection, instance);
}

// What lies deeper than this search goes is found when it is lowered.
static const Diagnostic *find_fault(Inspection *inspection, Demand demand) {
  if (inspection->depth >= LIMIT_SEARCH_DEPTH) return NULL;
  inspection->depth++;
  const Diagnostic *fault = demand.instance.definition ? find_fault_in_call(inspection, demand.instance)
                                                       : find_fault_in_impls(inspection, demand);
  inspection->depth--;
  return fault;
}

static const char *describe_demand(Checker *c, Demand demand) {
  const Definition *callee = demand.instance.definition;
  if (!callee)
    return format_string(c->arena, "`%s` cannot be %s", show_type(c, demand.type),
                         demand.needs == NEED_SHOW ? "shown"
                         : demand.needs            ? "compared"
                                                   : "dropped");
  uint32_t index = 0;
  while (index + 1 < callee->generics.count && !is_notable(c->program, demand.instance.generics[index])) index++;
  TypeId type = demand.instance.generics[index];
  return format_string(c->arena, "`%s` cannot be used with `%s`", name_of(c->program, callee->name),
                       show_type(c, callee->generics.items[index].is_fields ? whole_behind(c->program, type) : type));
}

static void report_demand(Checker *c, Demand demand, const Diagnostic *fault) {
  bool is_copy = fault->code == ERROR_MOVED || fault->code == ERROR_IMMOVABLE;
  Diagnostic *error = error_at_node(c, is_copy ? ERROR_MOVED : fault->code, demand.node, "%s%s",
                                    describe_demand(c, demand), is_copy ? ": it would be copied" : "");
  bool is_in_library = false;
  vector_for (module, &c->program->modules)
    is_in_library |= (*module)->is_library && (*module)->syntax->source == fault->span.source;
  if (is_in_library)
    add_note(error, "in the standard library, %s", fault->message);
  else
    add_label(error, fault->span, "with that type, %s", fault->message);
  add_help(error,
           is_copy
               ? "use a function that only lends or moves its values; a resource or a `mut` reference is never copied"
               : "pass the value itself, or write the function for this type");
}

static void check_global(Checker *c) {
  if (!nature_of(c->program, c->definition->type)) return;
  Diagnostic *error =
      error_at(c, ERROR_MOVED, definition_span(c->definition),
               "a global is copied at each use, but `%s` cannot be copied", show_type(c, c->definition->type));
  add_help(error, "make the value in a function, and pass it to those that need it");
}

// The demands outlast the plan, since they wait until every body has been checked as it is written.
static void check_as_written(Inspection *inspection, Body *body, Demands *demands) {
  Program *program = inspection->program;
  Checker c = checker_for(program, body->definition);
  uint32_t errors = c.module->diagnostics.error_count;
  Arena scratch = {0};
  Planner planner = new_planner(program, &scratch, &c.module->diagnostics, (Instance){.definition = body->definition});
  if (c.definition->kind == DEFINITION_CONSTANT) check_global(&c);
  analyse(&planner);
  body->needs_plan = planner.plan->notes.count > 0 || planner.has_boxes || (body->contents & HAS_REFERENCE);
  body->breaks_ownership = c.module->diagnostics.error_count > errors;
  note_findings(inspection, &planner);
  vector_for (demand, &planner.demands) {
    const Definition *callee = demand->instance.definition;
    if (callee ? !may_differ_from_written(program, demand->instance) : !is_notable(program, demand->type)) continue;
    if (callee)
      demand->instance.generics =
          arena_copy(&inspection->arena, demand->instance.generics, callee->generics.count * sizeof(TypeId));
    demand->demander = body->definition;
    if (!planner.is_abandoned) vector_push(&inspection->arena, demands, *demand);
  }
  arena_free(&scratch);
}

void check_ownership(Program *program, Module *module, uint32_t first) {
  Analysis *analysis = program->analysis;
  if (!analysis->has_resources && !analysis->has_tracked_bodies) return;
  Inspection inspection = {.program = program, .module = module};
  Demands demands = {0};
  for (uint32_t index = first; index < analysis->bodies.count; index++) {
    Body *body = analysis->bodies.items[index];
    bool is_tracked = body->is_tracked || (analysis->has_resources && !body->definition->module->is_library);
    if (is_tracked && body->definition->code.body && !body->is_flawed) check_as_written(&inspection, body, &demands);
  }
  NodeId reported = NO_NODE;
  vector_for (demand, &demands) {
    const Diagnostic *fault = find_fault(&inspection, *demand);
    Checker c = checker_for(program, demand->demander);
    if (fault && demand->node != reported) report_demand(&c, *demand, fault);
    if (fault) reported = demand->node;
  }
  analysis->has_tracked_bodies = program->types.hit_limit = false;
  arena_free(&inspection.arena);
}

static bool has_closure_variable(Program *program, Instance instance) {
  bool has = false;
  vector_for (local, &instance.definition->body->locals)
    has |= type_has(&program->types, (*local)->type, HAS_PARAMETER) || holds_function(program, (*local)->type);
  return has;
}

static bool needs_plan(Program *program, Instance instance, const Control *control) {
  const Body *body = instance.definition->body;
  return body->needs_plan || body->handles.count > 0 || (body->lends && control->greatest == POWER_SUSPENDS) ||
         may_differ_from_written(program, instance) ||
         (control->has_finalisers && has_closure_variable(program, instance));
}

// Only a first plan shows which variables are boxed, and those have to be seen to on each way out of their scope.
const Plan *plan_for_lowering(Program *program, Diagnostics *diagnostics, Instance instance, const Control *control) {
  if (!needs_plan(program, instance, control)) return NULL;
  Arena scratch = {0};
  Diagnostics repeated = {.arena = &scratch};
  Planner first = new_planner(program, &scratch, &repeated, instance);
  Planner planner = new_planner(program, diagnostics->arena, diagnostics, instance);
  first.control = planner.control = control;
  if ((instance.definition->body->contents & (HAS_REFERENCE | HAS_PARAMETER)) || control->greatest > POWER_NONE)
    plan_body(&first);
  planner.first_attempt = first.plan;
  planner.keeps_closures = control->has_finalisers;
  analyse(&planner);
  arena_free(&scratch);
  return diagnostics->error_count == 0 ? planner.plan : NULL;
}

const Plan *plan_for_reading(Program *program, Arena *arena, Definition *definition, const uint32_t **last_needs) {
  if (!definition->body || !definition->code.body || definition->body->is_flawed) return NULL;
  Diagnostics ignored = {.arena = arena};
  Planner planner = new_planner(program, arena, &ignored, (Instance){.definition = definition});
  plan_body(&planner);
  if (planner.is_abandoned) return NULL;
  uint32_t *found = arena_array(arena, uint32_t, planner.plan->events.count);
  check_moves(&planner);
  check_loans(&planner, found);
  *last_needs = found;
  return planner.plan;
}
