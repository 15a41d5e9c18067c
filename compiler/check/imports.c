// What a name can refer to from inside a module: its own items, then its imports, then the prelude.
#include "check/checker.h"

// What an import gives a name to. A glob has none.
typedef enum { NO_NAME, MODULE_NAME, ITEM_NAME } ImportKind;

static Definition *find_imported(Program *program, Module *module, Namespace namespace, Symbol name,
                                 bool is_from_outside);

// The library's own imports are loaded only when they are used, so that a program pays for no more than it needs.
static Module *source_of(Program *program, const Module *module, uint32_t index) {
  Import *import = &module->imports.items[index];
  if (!import->from && module->is_library) import->from = find_library(program, module->syntax, import->path);
  return import->from;
}

// Its own item, public or not, or one that it exports again. A library module also offers what the prelude has.
Definition *find_member_of_module(Program *program, Module *module, Namespace namespace, Symbol name) {
  Definition *found = find_in_module(program, module, namespace, name);
  if (!found) found = find_imported(program, module, namespace, name, true);
  if (found || !module->is_library || module == program->prelude) return found;
  return find_member_of_module(program, program->prelude, namespace, name);
}

// `pub(super)` reaches the files of the same folder, and the module that the folder is named after.
static bool is_in_folder_of(const Module *viewer, const Module *owner) {
  const char *slash = strrchr(owner->path, '/');
  size_t length = slash ? (size_t)(slash - owner->path) : 0;
  return !slash || (strncmp(viewer->path, owner->path, length) == 0 && strchr("/.", viewer->path[length]));
}

bool is_visible_from(const Module *viewer, const Definition *definition) {
  if (definition->module == viewer || (viewer->is_library && definition->module->is_library)) return true;
  return definition->visibility == VISIBLE_IN_FOLDER ? is_in_folder_of(viewer, definition->module)
                                                     : definition->visibility != PRIVATE;
}

// With `owner`, only that enum's constructors come through.
static void note_use(const Program *program, Import *import) {
  if (import->first_use == 0) import->first_use = program->analysis->bodies_checked + 1;
}

static Definition *find_through(Program *program, Module *module, uint32_t index, Namespace namespace, Symbol name,
                                const Definition *owner) {
  Module *from = source_of(program, module, index);
  // The prelude must not be led back to itself.
  bool takes_only_own = module == program->prelude;
  Definition *found = !from            ? NULL
                      : takes_only_own ? find_in_module(program, from, namespace, name)
                                       : find_member_of_module(program, from, namespace, name);
  if (!found || !is_visible_from(module, found) || (owner && found->parent != owner)) return NULL;
  note_use(program, &module->imports.items[index]);
  return found;
}

static Definition *find_through_glob(Program *program, Module *module, uint32_t index, Namespace namespace,
                                     Symbol name) {
  return find_through(program, module, index, namespace, name, module->imports.items[index].enumeration);
}

static Definition *find_imported(Program *program, Module *module, Namespace namespace, Symbol name,
                                 bool is_from_outside) {
  const Import *imports = module->imports.items;
  uint32_t named = map_get(&module->import_names, pair_key(ITEM_NAME, name));
  Definition *found = NULL;
  if (named > 0 && (imports[named - 1].is_public || !is_from_outside))
    found = find_through(program, module, named - 1, namespace, imports[named - 1].item, NULL);
  vector_for (index, &module->globs) {
    if (!found && (imports[*index].is_public || !is_from_outside))
      found = find_through_glob(program, module, *index, namespace, name);
  }
  return found;
}

Definition *find_definition(const Checker *c, Namespace namespace, Symbol name) {
  Definition *found = find_in_module(c->program, c->module, namespace, name);
  if (!found && c->module->imports.count > 0) found = find_imported(c->program, c->module, namespace, name, false);
  if (found) return found;
  found = find_member_of_module(c->program, c->program->prelude, namespace, name);
  return found && is_visible_from(c->module, found) ? found : NULL;
}

void reject_ambiguous_import(Checker *c, NodeId name, Namespace namespace, const Definition *found) {
  if (c->module->globs.count < 2 || found->module == c->module ||
      map_get(&c->module->import_names, pair_key(ITEM_NAME, symbol_of(c, name))))
    return;
  vector_for (index, &c->module->globs) {
    const Definition *other = find_through_glob(c->program, c->module, *index, namespace, symbol_of(c, name));
    if (!other || other == found || other->module == c->program->prelude || other->kind == DEFINITION_VARIANT) continue;
    Diagnostic *error = error_at_name(c, ERROR_DUPLICATE, name, "`%s` is imported from both `%s` and `%s`",
                                      spelling_of(c, name), found->module->path, other->module->path);
    add_help(error, "import the one that you mean by name");
    return;
  }
}

Module *find_imported_module(Checker *c, Symbol name) {
  uint32_t named = map_get(&c->module->import_names, pair_key(MODULE_NAME, name));
  if (named == 0) return NULL;
  note_use(c->program, &c->module->imports.items[named - 1]);
  return source_of(c->program, c->module, named - 1);
}

// Using a trait's method uses whatever import brought its module in.
bool imports_module(Checker *c, const Module *other) {
  bool is_imported = other == c->module || other->is_library;
  vector_for (import, &c->module->imports) {
    if (import->from != other) continue;
    note_use(c->program, import);
    is_imported = true;
  }
  return is_imported;
}

static void add_import(Checker *c, Import import, ImportKind kind, NodeId name) {
  Module *module = c->module;
  import.node = name;
  vector_push(c->arena, &module->imports, import);
  if (import.enumeration || kind == NO_NAME) vector_push(c->arena, &module->globs, module->imports.count - 1);
  if (kind == NO_NAME) return;
  uint32_t *slot = map_slot(c->arena, &module->import_names, pair_key(kind, symbol_of(c, name)));
  if (*slot > 0) report_duplicate(c, ERROR_DUPLICATE, name, module->imports.items[*slot - 1].node);
  *slot = module->imports.count;
}

// An enum's constructors come with it, and an effect's operations.
static void import_item(Checker *c, Import import, NodeId item, NodeId alias) {
  import.item = symbol_of(c, item);
  if (import.from) {
    Definition *type = find_member_of_module(c->program, import.from, NAMESPACE_TYPE, import.item);
    Definition *value = find_member_of_module(c->program, import.from, NAMESPACE_VALUE, import.item);
    if (type && is_visible_from(c->module, type)) value = type;
    if (!is_usable_member(c, item, import.from, value ? value : type, NAMESPACE_VALUE)) {
      doubt_names(c, item);
      doubt_names(c, alias);
      return;
    }
    if (type && (type->kind == DEFINITION_ENUM || type->kind == DEFINITION_EFFECT)) import.enumeration = type;
  }
  add_import(c, import, ITEM_NAME, alias != NO_NODE ? alias : item);
}

void declare_import(Checker *c, NodeId use, const Dependency *dependency) {
  NodeId path = child(c, use, USE_PATH);
  NodeId alias = child(c, use, USE_ALIAS);
  NodeId items = child(c, use, USE_ITEMS);
  Import import = {
      .from = dependency ? dependency->module : NULL, .path = path, .is_public = visibility_of(c, use) != PRIVATE};
  if (dependency && !dependency->module) {
    doubt_names(c, use);
    c->module->has_broken_glob |= has_flag(c, use, FLAG_GLOB);
  } else if (dependency && dependency->names_item) {
    import_item(c, import, path, alias);
  } else if (items != NO_NODE) {
    for (uint32_t i = 0; i < child_count(c, items); i++)
      import_item(c, import, child(c, items, i), child(c, child(c, items, i), 0));
  } else {
    add_import(c, import, has_flag(c, use, FLAG_GLOB) ? NO_NAME : MODULE_NAME, alias != NO_NODE ? alias : path);
  }
}

void warn_of_unused_imports(Checker *c) {
  if (c->module->diagnostics.error_count + c->syntax->diagnostics.error_count > 0) return;
  vector_for (import, &c->module->imports) {
    if (import->first_use > 0 || import->is_public) continue;
    error_at_name(c, WARNING_UNUSED_IMPORT, import->node, "the import of `%s` is never used",
                  spelling_of(c, import->node));
  }
}
