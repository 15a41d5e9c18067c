// The order of checking: module by module, and in each its names, its signatures, and then its bodies.
#include "check/edits.h"

Checker checker_for(Program *program, Definition *definition) {
  return (Checker){.program = program,
                   .analysis = program->analysis,
                   .arena = program->arena,
                   .types = &program->types,
                   .module = definition->module,
                   .syntax = definition->module->syntax,
                   .definition = definition,
                   .unsettled_contents = HAS_VARIABLE};
}

static NodeId first_top_level_statement(const Syntax *syntax) {
#define IS_KIND(name) || kind == NODE_##name
  for (uint32_t i = 0; i < node_child_count(syntax, syntax->root); i++) {
    NodeKind kind = node_kind(syntax, node_child(syntax, syntax->root, i));
    if (!(kind == NODE_ERROR ITEM_NODES(IS_KIND))) return node_child(syntax, syntax->root, i);
  }
  return NO_NODE;
}

static void check_main_signature(Checker *c) {
  Definition *entry = c->definition;
  resolve_definition(c->program, entry);
  if (child_count(c, child(c, entry->node, FUNCTION_PARAMETERS)) == 0 && entry->generics.count == 0) return;
  error_at_name(c, ERROR_MISMATCH, entry->node, "`main` takes no parameters, and no type parameters");
}

// A program starts at its `main`, or else at its top-level statements, which become one.
static void find_main(Program *program, Module *module) {
  const Syntax *syntax = module->syntax;
  Definition *declared = find_in_module(program, module, NAMESPACE_VALUE, WORD_MAIN);
  NodeId statement = first_top_level_statement(syntax);
  if (declared && declared->kind == DEFINITION_BROKEN) return;
  if (declared && declared->kind == DEFINITION_FUNCTION) {
    Checker c = checker_for(program, module->main = declared);
    check_main_signature(&c);
    // After a syntax error, statements out here are most likely the rest of some function.
    if (statement == NO_NODE || syntax->diagnostics.error_count > 0) return;
    Diagnostic *error =
        error_at_node(&c, ERROR_MISPLACED, statement, "a file with `main` cannot have statements at the top level");
    add_label(error, name_span(&c, declared->node), "the program starts here");
    add_help(error, "move the statement into a function, or use `const` for a value that functions share");
    doubt_names(&c, statement);
  } else if (statement != NO_NODE) {
    module->main = add_definition(program, module, DEFINITION_FUNCTION, syntax->root, WORD_MAIN);
    module->main->is_resolved = true;
  }
}

Definition *library_definition(Program *program, const char *module, Namespace namespace, const char *name) {
  Module *found = library_named(program, module);
  Definition *definition = find_in_module(program, found, namespace, symbol_intern(program->symbols, text_of(name)));
  resolve_definition(program, definition);
  return definition;
}

// A signature waits for its body or its first use, so that a function's syntax is read while it is in the cache.
static void check_definition(Program *program, Definition *definition) {
  bool has_body = definition->kind == DEFINITION_FUNCTION || definition->kind == DEFINITION_CONSTANT;
  (has_body ? require_body : resolve_definition)(program, definition);
  if (definition->kind == DEFINITION_ALIAS && is_trait_member(definition) && definition->default_type == NO_TYPE)
    resolve_default_type(program, definition);
}

static void learn_from_imports(Module *module) {
  vector_for (dependency, &module->dependencies) {
    if (!dependency->module || dependency->module->is_library) continue;
    module->sees_generic_effects |= dependency->module->sees_generic_effects;
    module->sees_indexed_types |= dependency->module->sees_indexed_types;
  }
}

void check_bodies_from(Program *program, Module *module, uint32_t first_body) {
  program->analysis->has_dispatch |= module->has_traits;
  finish_bodies(program);
  if (program->analysis->has_host_functions) check_host_calls(program, first_body);
  if (module->has_tests) check_tests(program, first_body);
  check_ownership(program, module, first_body);
  prove_bodies(program, first_body);
  if (program->analysis->has_known_calls && !module->is_checked) check_totality(program, module);
  if (program->analysis->has_known_calls) finish_constants(program, module, first_body);
  Definition file = {.module = module};
  Checker c = checker_for(program, &file);
  warn_of_unused_imports(&c);
}

// The host calls `main` and the tests, so there is no call in the program at which their bounds would be checked.
static void check_bounds_of_entry(Program *program, Definition *entry) {
  resolve_definition(program, entry);
  if (entry->kind != DEFINITION_FUNCTION || entry->generics.count > 0 || entry->bounds.count == 0) return;
  Definition file = {.module = entry->module};
  Checker c = checker_for(program, &file);
  check_requirements(&c, definition_span(entry), (Instance){entry, NULL});
}

static void check_module(Program *program, Module *module) {
  uint32_t first_body = program->analysis->bodies.count;
  learn_from_imports(module);
  declare_module(program, module);
  find_main(program, module);
  for (uint32_t id = module->first_definition; id < module->end_definition; id++)
    check_definition(program, program->definitions.items[id]);
  if (module->main) require_body(program, module->main);
  for (uint32_t id = module->first_definition; id < module->end_definition; id++) {
    Definition *definition = program->definitions.items[id];
    if (definition->kind == DEFINITION_IMPL) check_impl(program, definition);
    if (definition == module->main || definition->is_test) check_bounds_of_entry(program, definition);
  }
  check_bodies_from(program, module, first_body);
  module->is_checked = true;
  program->modules_checked++;
}

Program *new_program(Arena *arena, Symbols *symbols, Sources sources) {
  Program *program = arena_new(arena, Program);
  *program = (Program){.arena = arena, .symbols = symbols, .sources = sources, .analysis = arena_new(arena, Analysis)};
  types_init(&program->types, arena, symbols);
  program->analysis->references.arena = arena;
  program->types.fields_of = struct_as_record;
  program->types.context = program;
  vector_push(arena, &program->definitions, NULL);
  vector_reset(arena, &program->named, symbols->texts.count + 1);
  library_named(program, "prelude");
  program->analysis->option = library_definition(program, "prelude", NAMESPACE_TYPE, "Option");
  program->analysis->result = library_definition(program, "prelude", NAMESPACE_TYPE, "Result");
  // Messages call a type by its alias once that is resolved, and must not depend on what was checked before.
  library_definition(program, "prelude", NAMESPACE_TYPE, "Nat");
  return program;
}

static void reject_imported_statements(Diagnostics *diagnostics, const Module *module) {
  if (!module->main || module->main->node != module->syntax->root) return;
  Span span = node_span(module->syntax, first_top_level_statement(module->syntax));
  add_help(report(diagnostics, ERROR_MISPLACED, span, "an imported file cannot have statements at the top level"),
           "move them into a function");
}

void start_check(Program *program) {
  program->types.allows_any_size = false;
  program->modules_checked = program->analysis->suggestions_made = 0;
}

void check_program(Program *program, const char *root, Diagnostics *diagnostics) {
  start_check(program);
  program->edits = NULL;
  load_modules(program, root);
  bool is_readable = true;
  for (uint32_t i = 0; i < program->modules.count; i++) {
    Module *module = program->modules.items[i];
    is_readable &= !module->syntax->is_abandoned;
    if (!module->is_library && !module->is_checked && is_readable) check_module(program, module);
    if (!module->is_library && module != program->root) reject_imported_statements(diagnostics, module);
  }
  vector_for (module, &program->modules) {
    vector_for (diagnostic, &(*module)->syntax->diagnostics.all) diagnostics_add(diagnostics, *diagnostic);
    vector_for (diagnostic, &(*module)->diagnostics.all) diagnostics_add(diagnostics, *diagnostic);
  }
}
