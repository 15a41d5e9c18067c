// The type, the effects and the code of an expression, among given variables and the items of a program. It is the
// body of a function that follows the root file's text, and what is reported there is moved back to its own files.
#include "ide/query.h"

typedef struct {
  Query query;
  const char *variables, *expression; // the names of their files
  const char *shown;                  // when it is built: the code that turns its value into text
  Source *whole;                      // NULL unless they were put together
  uint32_t function_start, variables_start, expression_start;
} Fragment;

// No program can have this name, so nothing clashes with it, and the expression cannot call it.
static const char NAME[] = "<fragment>";

static uint32_t append_part(Buffer *text, const char *before, const Source *part) {
  buffer_string(text, before);
  uint32_t start = text->count;
  buffer_bytes(text, part->text.bytes, part->text.length);
  return start;
}

// A compilation may move every file, so none is kept from one to the next.
static File *file_named(const Fragment *fragment, const char *name) {
  return files_find(current_files(fragment->query.compiler), name);
}

static Source *variables_of(const Fragment *fragment) { return file_named(fragment, fragment->variables)->source; }
static Source *expression_of(const Fragment *fragment) { return file_named(fragment, fragment->expression)->source; }

static const Syntax *syntax_of_expression(const Fragment *fragment) {
  return file_syntax(current_files(fragment->query.compiler), file_named(fragment, fragment->expression));
}

// What parses alone has no bracket, string or comment that could reach into its neighbour.
static Syntax *append_function(void *context, Syntax *syntax) {
  Fragment *fragment = context;
  bool is_root = strcmp(syntax->source->name, fragment->query.root) == 0;
  if (!is_root || syntax->diagnostics.error_count > 0 || syntax_of_expression(fragment)->diagnostics.error_count > 0)
    return syntax;
  Buffer text = start_answer(fragment->query.compiler);
  append_part(&text, "", syntax->source);
  fragment->function_start = text.count + 1;
  fragment->variables_start = append_part(&text, "\n;pub fn f(", variables_of(fragment));
  fragment->expression_start =
      append_part(&text, fragment->shown ? "\n)->String/IO{let _v={" : "\n){let _v={", expression_of(fragment));
  buffer_format(&text, "\n};%s}", fragment->shown ? fragment->shown : "");
  fragment->whole = source_new(text.arena, syntax->source->name, buffer_text(&text));
  Syntax *joined = lex_source(text.arena, syntax->symbols, fragment->whole);
  parse_tokens(joined);
  Token *name = &joined->tokens.items[token_near(joined, fragment->variables_start - 1)];
  name->value = symbol_intern(syntax->symbols, text_of(NAME));
  return joined;
}

static uint32_t offset_within(const Source *part, uint32_t start, uint32_t offset) {
  return offset < start ? 0 : offset - start < part->text.length ? offset - start : part->text.length;
}

static void move_back(const Fragment *fragment, Span *span) {
  if (span->source != fragment->whole || span->start < fragment->function_start) return;
  bool is_of_variables = span->start <= fragment->variables_start + variables_of(fragment)->text.length + 1 &&
                         span->start >= fragment->variables_start;
  Source *part = is_of_variables ? variables_of(fragment) : expression_of(fragment);
  uint32_t start = is_of_variables ? fragment->variables_start : fragment->expression_start;
  *span = (Span){part, offset_within(part, start, span->start), offset_within(part, start, span->end)};
}

// The program's warnings are its own business. A linear variable, or the value, may be used after the expression.
static bool is_worth_telling(const Fragment *fragment, const Diagnostic *diagnostic) {
  Span span = diagnostic->span;
  if (span.source != fragment->whole || span.start < fragment->function_start) return is_error(diagnostic);
  bool is_inside = span.start - fragment->expression_start < expression_of(fragment)->text.length;
  return is_inside || (is_error(diagnostic) && (fragment->shown || diagnostic->code != ERROR_QUANTITY));
}

static void gather_diagnostics(const Fragment *fragment, Diagnostics *diagnostics) {
  Diagnostics found = *diagnostics;
  *diagnostics = (Diagnostics){.arena = found.arena};
  vector_for (entry, &found.all) {
    if (!is_worth_telling(fragment, *entry)) continue;
    move_back(fragment, &(*entry)->span);
    vector_for (label, &(*entry)->labels) move_back(fragment, &label->span);
    diagnostics_add(diagnostics, *entry);
  }
  vector_for (entry, &syntax_of_expression(fragment)->diagnostics.all) {
    if (!fragment->whole) diagnostics_add(diagnostics, *entry);
  }
  diagnostics_sort(diagnostics);
}

// NULL if the variables' text closed the function early.
static const Local *find_value(const Fragment *fragment, const Definition *function) {
  for (uint32_t i = 0; function && function->body && i < function->body->locals.count; i++) {
    const Local *local = function->body->locals.items[i];
    uint32_t end = node_token(function->module->syntax, local->node)->end;
    if (local->name && end == fragment->expression_start - strlen("={")) return local;
  }
  return NULL;
}

// Text is quoted, as it is inside an array, so that `"1"` can be told from `1`.
static const char *code_to_show(const Program *program, TypeId type) {
  if (type == STRING_TYPE || type == CHAR_TYPE) return "let t=\"${[_v]}\";t[1:std::len(t)-1]";
  return holds_function(program, type) ? "\"<function>\"" : "\"${_v}\"";
}

static void describe_value(Fragment *fragment, Program *program, Diagnostics *diagnostics) {
  Query *query = &fragment->query;
  query->program = program;
  const Definition *function =
      find_in_module(program, program->root, NAMESPACE_VALUE, symbol_intern(program->symbols, text_of(NAME)));
  const Local *value = find_value(fragment, function);
  if (!value) {
    report(diagnostics, ERROR_SYNTAX, (Span){.source = variables_of(fragment)}, "expected only names and types");
    return;
  }
  buffer_byte(&query->out, '{');
  append_member(&query->out, "type", text_of_type(query, function, value->type));
  append_member(&query->out, "effects",
                text_of_type(query, function, evaluate_row(program, function->body, function->own_row)));
  close_element(&query->out);
  fragment->shown = code_to_show(program, value->type);
}

// False if there was an error.
static bool compile_fragment(Fragment *fragment, AffineTarget target) {
  AffineCompiler *compiler = fragment->query.compiler;
  compile_revised(compiler, fragment->query.root, target, (Reviser){append_function, fragment, false});
  gather_diagnostics(fragment, last_diagnostics(compiler));
  return last_diagnostics(compiler)->error_count == 0;
}

static const AffineBytes *answer_about_fragment(AffineCompiler *compiler, const char *root, const char *variables,
                                                const char *expression, bool should_build) {
  Fragment fragment = {.query = {.compiler = compiler, .root = root, .out = {.arena = &fragment.query.arena}},
                       .variables = variables,
                       .expression = expression};
  if (file_named(&fragment, variables) && file_named(&fragment, expression) &&
      compile_fragment(&fragment, AFFINE_DIAGNOSTICS))
    describe_value(&fragment, checked_program(compiler), last_diagnostics(compiler));
  if (should_build && fragment.shown && !compile_fragment(&fragment, AFFINE_FORMS)) fragment.query.out.count = 0;
  return finish_query(&fragment.query);
}

const AffineBytes *affine_check_fragment(AffineCompiler *compiler, const char *root, const char *variables,
                                         const char *expression) {
  return answer_about_fragment(compiler, root, variables, expression, false);
}

const AffineBytes *affine_build_fragment(AffineCompiler *compiler, const char *root, const char *variables,
                                         const char *expression) {
  return answer_about_fragment(compiler, root, variables, expression, true);
}
