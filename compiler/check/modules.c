// Finds the modules that a program is made of. A module that was checked before is kept if neither its file nor any
// module that it imports has changed.
#include "check/checker.h"

static const char *const LIBRARY_MODULES[] = {"prelude", "string", "collections", "option", "result", "math",
                                              "core",    "json",   "random",      "hash",   "system", "traits",
                                              "testing", "unsafe", "linalg",      "canvas"};

static Module *new_module(Program *program, const char *path, Syntax *syntax, bool is_library) {
  Module *module = arena_new(program->arena, Module);
  *module =
      (Module){.syntax = syntax, .revision = syntax->revision, .size = syntax->tokens.count, .is_library = is_library};
  module->path = format_string(program->arena, "%s", path);
  module->diagnostics.arena = program->arena;
  return module;
}

static bool is_named_ignoring_case(const char *name, const char *lower_case) {
  while (*lower_case && (*name | ('a' - 'A')) == *lower_case) name++, lower_case++;
  return *name == *lower_case;
}

const char *any_library_name_at(uint32_t index) {
  return index < COUNT_OF(LIBRARY_MODULES) ? LIBRARY_MODULES[index] : NULL;
}

// The last, `canvas`, is left out: its `text`, `size` and `run` are seldom what an unknown name or method means.
const char *library_name_at(uint32_t index) {
  return index + 1 < COUNT_OF(LIBRARY_MODULES) ? LIBRARY_MODULES[index] : NULL;
}

Module *library_named(Program *program, const char *name) {
  _Static_assert(COUNT_OF(LIBRARY_MODULES) <= MOST_LIBRARY_MODULES, "each needs a place");
  if (strcmp(name, "std") == 0) return program->prelude;
  for (uint32_t i = 0; i < COUNT_OF(LIBRARY_MODULES); i++) {
    Module **module = &program->analysis->library[i];
    if (!is_named_ignoring_case(name, LIBRARY_MODULES[i])) continue;
    if (*module) return *module;
    Syntax *syntax = program->sources.find(program->sources.context, LIBRARY_MODULES[i], true);
    if (!syntax) return NULL;
    *module = new_module(program, LIBRARY_MODULES[i], syntax, true);
    if (i == 0) program->prelude = *module;
    if (strcmp(LIBRARY_MODULES[i], "linalg") == 0) program->linalg = *module;
    if (strcmp(LIBRARY_MODULES[i], "canvas") == 0) program->canvas = *module;
    vector_push(program->arena, &program->modules, *module);
    declare_module(program, *module);
    return *module;
  }
  return NULL;
}

static const char *segment_of(const Syntax *syntax, NodeId path) {
  return symbol_string(syntax->symbols, node_token(syntax, path)->value);
}

// For a path such as `math` or `std::math`.
Module *find_library(Program *program, const Syntax *syntax, NodeId path) {
  NodeId qualifier = node_child(syntax, path, 0);
  if (qualifier != NO_NODE &&
      (node_child(syntax, qualifier, 0) != NO_NODE || strcmp(segment_of(syntax, qualifier), "std") != 0))
    return NULL;
  return library_named(program, segment_of(syntax, path));
}

static const char *file_of(Program *program, const Syntax *syntax, NodeId path, const char *ending) {
  NodeId qualifier = node_child(syntax, path, 0);
  return format_string(program->arena, "%s%s%s", qualifier != NO_NODE ? file_of(program, syntax, qualifier, "/") : "",
                       segment_of(syntax, path), ending);
}

typedef struct {
  Program *program;
  Vector(Module *) earlier, path; // what the last compilation had; the imports that led here
  Map index_of_path;              // into `known`, by symbol
  Vector(Module *) known;
} Loader;

static Module *load(Loader *loader, const char *path);

static Module *find_module(Loader *loader, const Syntax *syntax, NodeId path) {
  Module *module = load(loader, file_of(loader->program, syntax, path, ".affine"));
  return module ? module : find_library(loader->program, syntax, path);
}

static void report_cycle(Loader *loader, Checker *c, NodeId path, const Module *target) {
  Buffer cycle = {.arena = c->arena};
  vector_for (module, &loader->path) {
    if (cycle.count > 0 || *module == target) buffer_format(&cycle, "%s -> ", (*module)->path);
  }
  Diagnostic *error = error_at_node(c, ERROR_UNKNOWN_MODULE, path, "this import makes a cycle: %s%s",
                                    buffer_terminated(&cycle), target->path);
  add_help(error, "move what both files need into a third");
}

static void report_missing_module(Checker *c, NodeId path) {
  Diagnostic *error =
      error_at_node(c, ERROR_UNKNOWN_MODULE, path, "there is no file `%s`, and no such module in the standard library",
                    file_of(c->program, c->syntax, path, ".affine"));
  Suggestion suggestion = suggestion_for(spelling_of(c, path));
  for (uint32_t i = 0; i < COUNT_OF(LIBRARY_MODULES); i++) suggestion_consider(&suggestion, LIBRARY_MODULES[i]);
  suggest(error, suggestion);
}

// `use a::b;` is the module `a/b`, or else the item `b` of `a`.
static Dependency find_dependency(Loader *loader, Checker *c, NodeId use) {
  NodeId path = child(c, use, USE_PATH);
  if (loader->path.count > LIMIT_NESTING) {
    error_at_node(c, ERROR_LIMIT, path, "imports are nested more deeply than the limit of %d files", LIMIT_NESTING);
    return (Dependency){0};
  }
  Dependency dependency = {.module = find_module(loader, c->syntax, path)};
  bool may_name_item =
      child(c, path, 0) != NO_NODE && child(c, use, USE_ITEMS) == NO_NODE && !has_flag(c, use, FLAG_GLOB);
  if (!dependency.module && may_name_item)
    dependency = (Dependency){find_module(loader, c->syntax, child(c, path, 0)), true};
  if (!dependency.module) report_missing_module(c, path);
  if (!dependency.module || !dependency.module->is_loading) return dependency;
  report_cycle(loader, c, path, dependency.module);
  return (Dependency){0};
}

static void find_dependencies(Loader *loader, Module *module) {
  Definition file = {.module = module};
  Checker c = checker_for(loader->program, &file);
  module->is_loading = true;
  vector_push(c.arena, &loader->path, module);
  for (uint32_t i = 0; i < child_count(&c, c.syntax->root); i++) {
    NodeId item = child(&c, c.syntax->root, i);
    if (kind_of(&c, item) == NODE_USE) vector_push(c.arena, &module->dependencies, find_dependency(loader, &c, item));
  }
  loader->path.count--;
  module->is_loading = false;
}

static bool is_unchanged(const Module *old, const Module *fresh) {
  if (old->revision != fresh->revision || old->dependencies.count != fresh->dependencies.count) return false;
  for (uint32_t i = 0; i < old->dependencies.count; i++) {
    if (!old->dependencies.items[i].module || old->dependencies.items[i].module != fresh->dependencies.items[i].module)
      return false;
  }
  return true;
}

// NULL if there is no such file. A module joins the program after all that it imports.
static Module *load(Loader *loader, const char *path) {
  Program *program = loader->program;
  Symbol name = symbol_intern(program->symbols, text_of(path));
  uint32_t known = map_get(&loader->index_of_path, name);
  if (known - 1 < loader->known.count) return loader->known.items[known - 1];
  Syntax *syntax = program->sources.find(program->sources.context, path, false);
  if (!syntax) return NULL;
  Module *module = new_module(program, path, syntax, false);
  vector_push(program->arena, &loader->known, module);
  known = *map_slot(program->arena, &loader->index_of_path, name) = loader->known.count;
  find_dependencies(loader, module);
  vector_for (old, &loader->earlier) {
    if (!*old || !is_unchanged(*old, module)) continue;
    module = loader->known.items[known - 1] = *old;
    *old = NULL;
  }
  vector_push(program->arena, &program->modules, module);
  return module;
}

// Its memory stays in the program's arena, but nothing leads to it any more.
static void retire(Program *program, const Module *module) {
  program->retired_size += module->size;
  for (uint32_t id = module->first_definition; id < module->end_definition; id++) {
    Definition *definition = program->definitions.items[id];
    Definition **link =
        definition->name && definition->name < program->named.count ? &program->named.items[definition->name] : NULL;
    while (link && *link && *link != definition) link = &(*link)->namesake;
    if (link && *link) *link = definition->namesake;
    if (definition->kind == DEFINITION_IMPL) withdraw_impl(program, definition);
  }
}

void load_modules(Program *program, const char *root) {
  Loader loader = {.program = program};
  uint32_t kept = 0;
  vector_for (module, &program->modules) {
    if ((*module)->is_library)
      program->modules.items[kept++] = *module;
    else
      vector_push(program->arena, &loader.earlier, *module);
  }
  program->modules.count = kept;
  program->root = load(&loader, root);
  vector_for (old, &loader.earlier) {
    if (*old) retire(program, *old);
  }
}
