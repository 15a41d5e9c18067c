// The whole pipeline, behind the public header.
#include "driver/affinescript.h"

#include "driver/files.h"
#include "wasm/emit.h"

struct AffineCompiler {
  Arena own_arena;
  Files files;
  // The last compilation:
  Arena arena;
  Diagnostics diagnostics;
  AffineBytes output, rendered;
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
  files_free(&compiler->files);
  arena_free(&arena);
}

// The results point into the files, so they cannot outlive a change to one.
static void forget_results(AffineCompiler *compiler) {
  arena_free(&compiler->arena);
  compiler->diagnostics = (Diagnostics){.arena = &compiler->arena};
  compiler->output = (AffineBytes){"", 0};
}

void affine_set_file(AffineCompiler *compiler, const char *name, const char *bytes, uint32_t length) {
  forget_results(compiler);
  files_set(&compiler->files, name, (Text){bytes, length});
}

void affine_remove_file(AffineCompiler *compiler, const char *name) {
  forget_results(compiler);
  files_remove(&compiler->files, name);
}

static bool has_failed(const AffineCompiler *compiler) { return compiler->diagnostics.error_count > 0; }

static Text generate(AffineCompiler *compiler, Program *program, AffineTarget target, uint32_t options) {
  Buffer listing = {.arena = &compiler->arena};
  IrModule *module = lower_program(program, options & AFFINE_DEBUG, options & AFFINE_TESTS);
  if (has_failed(compiler)) return (Text){0};
  if (target == AFFINE_IR) {
    const IrCode *code;
    for (const IrFunction *function; (function = next_finished_function(module, &code));)
      print_ir(&listing, module, function, code);
    return buffer_text(&listing);
  }
  LinkedModule linked = emit_module(module);
  if (target == AFFINE_WASM || has_failed(compiler)) return linked.bytes;
  print_wat(&listing, linked);
  return buffer_text(&listing);
}

// Runs the stages up to the one that the target needs.
static Text compile(AffineCompiler *compiler, File *root, AffineTarget target, uint32_t options) {
  Files *files = &compiler->files;
  Buffer listing = {.arena = &compiler->arena};
  Syntax *syntax = target == AFFINE_TOKENS ? file_tokens(files, root) : file_syntax(files, root);
  uint32_t count = target == AFFINE_TOKENS ? syntax->lexical_count : syntax->diagnostics.all.count;
  for (uint32_t i = 0; i < count; i++) diagnostics_add(&compiler->diagnostics, syntax->diagnostics.all.items[i]);
  if (target == AFFINE_TOKENS) print_tokens(&listing, syntax);
  if (target == AFFINE_AST && !syntax->is_abandoned) print_syntax_tree(&listing, syntax);
  if (target == AFFINE_TOKENS || target == AFFINE_AST || syntax->is_abandoned) return buffer_text(&listing);
  Program *program =
      check_program(&compiler->arena, &compiler->diagnostics, file_syntax(files, files->prelude), syntax);
  if (target == AFFINE_DIAGNOSTICS || has_failed(compiler)) return (Text){0};
  if (target != AFFINE_TYPES) return generate(compiler, program, target, options);
  print_types(&listing, program);
  return buffer_text(&listing);
}

bool affine_compile(AffineCompiler *compiler, const char *root, AffineTarget target, uint32_t options) {
  forget_results(compiler);
  files_prepare(&compiler->files);
  File *file = files_find(&compiler->files, root);
  if (!file) {
    Span nowhere = {.source = source_new(&compiler->arena, root, text_of(""))};
    report(&compiler->diagnostics, ERROR_UNKNOWN_MODULE, nowhere, "there is no file `%s`", root);
    return false;
  }
  Text output = compile(compiler, file, target, options);
  diagnostics_sort(&compiler->diagnostics);
  if (output.length > 0 && !has_failed(compiler)) compiler->output = (AffineBytes){output.bytes, output.length};
  return !has_failed(compiler);
}

const AffineBytes *affine_output(AffineCompiler *compiler) { return &compiler->output; }

const AffineBytes *affine_diagnostics(AffineCompiler *compiler, AffineFormat format) {
  Buffer out = {.arena = &compiler->arena};
  if (format == AFFINE_JSON) {
    render_diagnostics_json(&out, &compiler->diagnostics);
  } else {
    render_diagnostics_text(&out, &compiler->diagnostics, format == AFFINE_COLOURED_TEXT);
  }
  compiler->rendered = (AffineBytes){buffer_terminated(&out), out.count};
  return &compiler->rendered;
}
