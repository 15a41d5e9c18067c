// The whole pipeline, behind the public header.
#include "driver/affinescript.h"

#include "driver/files.h"
#include "driver/queries.h"
#include "wasm/emit.h"

struct AffineCompiler {
  Arena own_arena;
  Files files;
  AffineLoader *load;
  void *load_context;
  Reviser reviser;
  bool is_compiling;
  Text folder; // of the root file, where imports are looked for
  // What has been checked, kept for the modules that the next edit does not affect:
  Arena program_arena;
  Program *program;
  // The last compilation:
  Arena arena;
  Diagnostics diagnostics;
  AffineBytes output, rendered;
  SourceMap source_map;
  bool has_checked, has_revised;
  const File *edited; // the root file, if only the function that was edited in it has been checked
};

AffineCompiler *affine_new(void) {
  Arena arena = {0};
  AffineCompiler *compiler = arena_new(&arena, AffineCompiler);
  compiler->own_arena = arena;
  return compiler;
}

void affine_free(AffineCompiler *compiler) {
  Arena arena = compiler->own_arena;
  arena_free(&compiler->arena);
  arena_free(&compiler->program_arena);
  files_free(&compiler->files);
  arena_free(&arena);
}

// The results point into the files, so they cannot outlive a change to one.
static void forget_results(AffineCompiler *compiler) {
  if (compiler->is_compiling) return;
  arena_free(&compiler->arena);
  compiler->diagnostics = (Diagnostics){.arena = &compiler->arena};
  compiler->output = (AffineBytes){"", 0};
  compiler->source_map = (SourceMap){.arena = &compiler->arena};
  compiler->has_checked = compiler->has_revised = false;
  compiler->edited = NULL;
}

void affine_set_file(AffineCompiler *compiler, const char *name, const char *bytes, uint32_t length) {
  forget_results(compiler);
  files_set(&compiler->files, name, (Text){bytes, length});
}

void affine_remove_file(AffineCompiler *compiler, const char *name) {
  forget_results(compiler);
  files_remove(&compiler->files, name);
}

void affine_set_loader(AffineCompiler *compiler, AffineLoader *load, void *context) {
  compiler->load = load;
  compiler->load_context = context;
}

static Syntax *find_source(void *context, const char *path, bool is_library) {
  AffineCompiler *compiler = context;
  Files *files = &compiler->files;
  const char *name = is_library ? path
                                : format_string(&compiler->arena, "%.*s%s", (int)compiler->folder.length,
                                                compiler->folder.bytes, path);
  if (!is_library && compiler->load && !files_find(files, name)) compiler->load(compiler->load_context, compiler, name);
  File *file = is_library ? files_find_library(files, name) : files_find(files, name);
  Syntax *syntax = file ? file_syntax(files, file) : NULL;
  if (!syntax || is_library || !compiler->reviser.revise) return syntax;
  Syntax *revised = compiler->reviser.revise(compiler->reviser.context, syntax);
  if (revised != syntax) revised->revision = ++files->revisions;
  compiler->has_revised |= revised != syntax;
  return revised;
}

static void forget_program(AffineCompiler *compiler) {
  arena_free(&compiler->program_arena);
  compiler->program = NULL;
}

// Starting afresh clears out what edits have replaced, and costs no more than they did.
static bool is_worth_keeping(const AffineCompiler *compiler) {
  const Program *program = compiler->program;
  size_t kept_size = TOKENS_ALWAYS_TOLERATED;
  size_t retired_size = program->retired_size;
  vector_for (module, &program->modules) {
    if ((*module)->is_library) continue;
    bool is_replaced = *module == program->root && !files_have_revision(&compiler->files, (*module)->revision);
    *(is_replaced ? &retired_size : &kept_size) += (*module)->size;
  }
  return retired_size <= kept_size;
}

static Program *check(AffineCompiler *compiler, const char *root) {
  const char *slash = strrchr(root, '/');
  compiler->folder = (Text){root, slash ? (uint32_t)(slash + 1 - root) : 0};
  if (!compiler->program)
    compiler->program =
        new_program(&compiler->program_arena, &compiler->files.symbols, (Sources){find_source, compiler});
  compiler->program->keeps_findings |= compiler->reviser.keeps_findings;
  check_program(compiler->program, root + compiler->folder.length, &compiler->diagnostics);
  compiler->has_checked = true;
  return compiler->program;
}

static bool has_failed(const AffineCompiler *compiler) { return compiler->diagnostics.error_count > 0; }

static Text generate(AffineCompiler *compiler, AffineTarget target, uint32_t options, SourceMap *map) {
  Buffer listing = {.arena = &compiler->arena};
  BuildOptions chosen = {options & AFFINE_DEBUG,
                         options & AFFINE_TESTS,
                         target == AFFINE_FORMS,
                         options & AFFINE_TRACE,
                         options & (AFFINE_KEEP_CHECKS | AFFINE_UNOPTIMISED),
                         !(options & AFFINE_UNOPTIMISED),
                         map};
  IrModule *module = lower_program(compiler->program, &compiler->diagnostics, chosen);
  if (has_failed(compiler)) return (Text){0};
  if (target == AFFINE_IR) {
    const IrCode *code;
    for (const IrFunction *function; (function = next_finished_function(module, &code));)
      print_ir(&listing, module, function, code);
    return buffer_text(&listing);
  }
  LinkedModule linked = emit_module(module);
  if (target == AFFINE_WASM) compiler->source_map.marks = linked.marks;
  if (target == AFFINE_WASM || has_failed(compiler)) return linked.bytes;
  if (target == AFFINE_FORMS) {
    listing = module->forms;
    buffer_bytes(&listing, linked.bytes.bytes, linked.bytes.length);
  } else {
    print_wat(&listing, map, linked);
  }
  return buffer_text(&listing);
}

// These targets are in the order of Markup.
static bool is_formatted(AffineTarget target) { return target >= AFFINE_FORMATTED && target <= AFFINE_TERMINAL; }

static Text list_syntax(AffineCompiler *compiler, File *root, AffineTarget target, SourceMap *map) {
  Buffer listing = {.arena = &compiler->arena};
  Syntax *syntax = (target == AFFINE_TOKENS ? file_tokens : file_syntax)(&compiler->files, root);
  uint32_t count = target == AFFINE_TOKENS ? syntax->lexical_count : syntax->diagnostics.all.count;
  for (uint32_t i = 0; i < count; i++) diagnostics_add(&compiler->diagnostics, syntax->diagnostics.all.items[i]);
  if (has_failed(compiler)) return (Text){0};
  if (is_formatted(target)) {
    format_syntax(&listing, syntax, (Markup)(target - AFFINE_FORMATTED), &compiler->diagnostics);
  } else {
    (target == AFFINE_TOKENS ? print_tokens : print_syntax_tree)(&listing, map, syntax);
  }
  return buffer_text(&listing);
}

// Runs the stages up to the one that the target needs.
static Text compile(AffineCompiler *compiler, File *root, AffineTarget target, uint32_t options) {
  SourceMap *map = options & AFFINE_SOURCE_MAP ? &compiler->source_map : NULL;
  if (target == AFFINE_TOKENS || target == AFFINE_AST || is_formatted(target))
    return list_syntax(compiler, root, target, map);
  Program *program = check(compiler, root->source->name);
  if (target == AFFINE_DIAGNOSTICS || has_failed(compiler)) return (Text){0};
  if (target != AFFINE_TYPES) return generate(compiler, target, options, map);
  Buffer listing = {.arena = &compiler->arena};
  print_types(&listing, map, program);
  return buffer_text(&listing);
}

Files *prepared_files(AffineCompiler *compiler) {
  forget_results(compiler);
  if (files_prepare(&compiler->files) || (compiler->program && !is_worth_keeping(compiler))) forget_program(compiler);
  return &compiler->files;
}

static Span start_of(AffineCompiler *compiler, const char *name) {
  return (Span){.source = source_new(&compiler->arena, name, text_of(""))};
}

void affine_report_out_of_memory(AffineCompiler *compiler, const char *root) {
  forget_results(compiler);
  report(&compiler->diagnostics, ERROR_LIMIT, start_of(compiler, root),
         "the compiler ran out of memory on this program");
}

static bool compile_whole(AffineCompiler *compiler, const char *root, AffineTarget target, uint32_t options) {
  File *file = files_find(prepared_files(compiler), root);
  if (!file) {
    report(&compiler->diagnostics, ERROR_UNKNOWN_MODULE, start_of(compiler, root), "there is no file `%s`", root);
    return false;
  }
  compiler->is_compiling = true;
  Text output = compile(compiler, file, target, options);
  compiler->is_compiling = false;
  if (compiler->has_checked && !has_failed(compiler) && !compiler->has_revised) compiler->files.kept = file;
  if (target != AFFINE_WASM) count_marks_in_lines(&compiler->source_map, output);
  diagnostics_sort(&compiler->diagnostics);
  if (output.length > 0 && !has_failed(compiler)) compiler->output = (AffineBytes){output.bytes, output.length};
  return !has_failed(compiler);
}

static bool check_edit_alone(AffineCompiler *compiler, const char *root) {
  const File *kept = compiler->files.kept;
  const File *file = files_find(&compiler->files, root);
  if (!file || !kept || kept == file || strcmp(kept->source->name, root) != 0) return false;
  forget_results(compiler);
  if (!check_edit(compiler->program, file->source, &compiler->diagnostics)) return false;
  diagnostics_sort(&compiler->diagnostics);
  compiler->edited = file;
  return true;
}

bool affine_compile(AffineCompiler *compiler, const char *root, AffineTarget target, uint32_t options) {
  if (target == AFFINE_DIAGNOSTICS && check_edit_alone(compiler, root)) return !has_failed(compiler);
  return compile_whole(compiler, root, target, options);
}

bool compile_revised(AffineCompiler *compiler, const char *root, AffineTarget target, Reviser reviser) {
  if (reviser.keeps_findings && compiler->program && !compiler->program->keeps_findings) forget_program(compiler);
  compiler->reviser = reviser;
  bool has_succeeded = compile_whole(compiler, root, target, 0);
  compiler->reviser = (Reviser){0};
  return has_succeeded;
}

Files *current_files(AffineCompiler *compiler) { return &compiler->files; }

Diagnostics *last_diagnostics(AffineCompiler *compiler) { return &compiler->diagnostics; }

const AffineBytes *affine_output(AffineCompiler *compiler) { return &compiler->output; }

uint32_t affine_files_checked(AffineCompiler *compiler) {
  return compiler->program ? compiler->program->modules_checked : 0;
}

Program *checked_program(AffineCompiler *compiler) {
  if (compiler->edited) compile_whole(compiler, compiler->edited->source->name, AFFINE_DIAGNOSTICS, 0);
  return compiler->has_checked ? compiler->program : NULL;
}

Buffer start_answer(AffineCompiler *compiler) { return (Buffer){.arena = &compiler->arena}; }

const AffineBytes *finish_answer(AffineCompiler *compiler, Buffer *answer) {
  compiler->rendered = (AffineBytes){buffer_terminated(answer), answer->count};
  return &compiler->rendered;
}

const AffineBytes *affine_source_map(AffineCompiler *compiler) {
  Buffer out = start_answer(compiler);
  render_source_map(&out, &compiler->source_map);
  return finish_answer(compiler, &out);
}

const AffineBytes *affine_diagnostics(AffineCompiler *compiler, AffineFormat format) {
  Buffer out = start_answer(compiler);
  if (format == AFFINE_JSON) {
    render_diagnostics_json(&out, &compiler->diagnostics);
  } else {
    render_diagnostics_text(&out, &compiler->diagnostics, format == AFFINE_COLOURED_TEXT);
  }
  return finish_answer(compiler, &out);
}
