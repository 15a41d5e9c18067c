// What the linker keeps, and where it puts it. tests/kernels/ runs the modules.
#include "../kernels/assembler.h"
#include "test.h"

static Arena arena;

static LinkSymbol export_start(Linker *linker, Assembly *body) {
  LinkSymbol start = add_function(linker, "start", signature_of(linker, "", ""), body);
  link_export(linker, "_start", start);
  return start;
}

static bool shows(LinkedModule module, const char *text) { return strstr(wat_of(&arena, module), text) != NULL; }

static void use_address(Assembly *body, LinkSymbol data) {
  assemble_with(body, WASM_I32_CONST, RELOCATION_ADDRESS, data);
  ASSEMBLE(body, WASM_DROP);
}

static void an_empty_function_needs_five_sections(void) {
  static const char EXPECTED[] = "\0asm\1\0\0\0"
                                 "\1\4\1\x60\0\0"
                                 "\3\2\1\0"
                                 "\5\3\1\0\1"
                                 "\7\23\2\6memory\2\0\6_start\0\0"
                                 "\12\4\1\2\0\13";
  Linker *linker = linker_new(&arena);
  Assembly body = start_body(&arena);
  export_start(linker, &body);
  CHECK(text_equal(link_module(linker).bytes, (Text){EXPECTED, sizeof EXPECTED - 1}));
}

static void a_module_may_export_only_its_memory(void) {
  CHECK_STRING(wat_of(&arena, link_module(linker_new(&arena))),
               "(module\n  (memory 1)\n  (export \"memory\" (memory 0)))\n");
}

static void equal_signatures_are_one_symbol(void) {
  Linker *linker = linker_new(&arena);
  LinkSymbol first = signature_of(linker, I32, I64);
  CHECK(first != signature_of(linker, I32 I64, ""));
  CHECK(first != signature_of(linker, "", I32 I64));
  CHECK_EQUAL(signature_of(linker, I32, I64), first);
}

static void kernels_share_signatures_with_generated_code(void) {
  Linker *linker = linker_new(&arena);
  Assembly body = start_body(&arena);
  ASSEMBLE(&body, WASM_LOCAL_GET, 0);
  assemble_with(&body, WASM_CALL, RELOCATION_INDEX, link_kernel("cbrt"));
  link_export(linker, "root", add_function(linker, "root", signature_of(linker, F64, F64), &body));
  LinkedModule module = link_module(linker);
  CHECK(shows(module, "(func $root (type 0)") && shows(module, "(func $cbrt (type 0)"));
  CHECK(!shows(module, "(import") && !shows(module, "(global") && !shows(module, "(data"));
}

static void only_entry_points_are_found_by_name(void) {
  CHECK(link_kernel("atan") != 0 && link_kernel("write_text") != 0);
  CHECK(link_kernel("log") != link_kernel("log2"));
  static const char *const ABSENT[] = {"", "a", "zzz", "malloc", "cell_layouts", "cell_ne"};
  for (uint32_t i = 0; i < COUNT_OF(ABSENT); i++) CHECK_EQUAL(link_kernel(ABSENT[i]), 0);
}

static void imports_come_first_and_kernels_last(void) {
  Linker *linker = linker_new(&arena);
  LinkSymbol signature = signature_of(linker, "", "");
  LinkSymbol early = link_declare_function(linker, "early", signature);
  link_declare_function(linker, "neither reached nor defined", signature_of(linker, F64, ""));
  Assembly start = start_body(&arena);
  ASSEMBLE(&start, WASM_I64_CONST, 0);
  assemble_with(&start, WASM_CALL, RELOCATION_INDEX, link_kernel("exit_program"));
  assemble_with(&start, WASM_CALL, RELOCATION_INDEX, early);
  export_start(linker, &start);
  Assembly empty = start_body(&arena);
  link_define_function(linker, early, finish_body(&empty));

  LinkedModule module = link_module(linker);
  static const char *const EXPECTED[] = {"proc_exit", "early", "start", "exit_program"};
  for (uint32_t i = 0; i < COUNT_OF(EXPECTED); i++) CHECK_STRING(module.function_names[i], EXPECTED[i]);
  CHECK(shows(module, "call $exit_program\n    call $early"));
  CHECK(!shows(module, "f64"));
}

static void the_stack_is_there_only_for_kernels_that_use_it(void) {
  Linker *linker = linker_new(&arena);
  link_export(linker, "write_line", link_kernel("write_line"));
  CHECK(!shows(link_module(linker), "(global"));
  link_export(linker, "sin", link_kernel("sin"));
  CHECK(shows(link_module(linker), "(global (mut i32)"));
}

static void data_is_aligned_and_zeros_take_no_bytes(void) {
  Linker *linker = linker_new(&arena);
  link_data(linker, fragment_of("unreached", 9), 1);
  Assembly body = start_body(&arena);
  use_address(&body, link_data(linker, fragment_of(NULL, 1000000), 8));
  use_address(&body, link_data(linker, fragment_of("\0x", 2), 1));
  use_address(&body, link_data(linker, fragment_of("y\0\0", 3), 16));
  use_address(&body, link_data(linker, fragment_of(NULL, 8), 8));
  export_start(linker, &body);
  LinkedModule module = link_module(linker);
  CHECK(shows(module, "const 40\n    drop\n    i32.const 16\n    drop\n    i32.const 32\n    drop\n    i32.const 8\n"));
  CHECK(shows(module, "(data (i32.const 17)\n    \"x\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00\\00y\")"));
  CHECK(shows(module, "(memory 16)"));
}

static void provided_data_is_kept_only_if_a_kernel_reads_it(void) {
  Linker *linker = linker_new(&arena);
  link_provide(linker, "file_names", fragment_of("@", 2), 1);
  CHECK(!shows(link_module(linker), "@"));
  link_export(linker, "fail", link_kernel("panic_overflow"));
  CHECK(shows(link_module(linker), "@"));
}

static void table_slots_start_at_one_and_are_shared(void) {
  Linker *linker = linker_new(&arena);
  Assembly empty = start_body(&arena);
  LinkSymbol target = add_function(linker, "target", signature_of(linker, "", ""), &empty);
  Assembly body = start_body(&arena);
  assemble_with(&body, WASM_I32_CONST, RELOCATION_TABLE_SLOT, target);
  assemble_with(&body, WASM_I32_CONST, RELOCATION_TABLE_SLOT, target);
  assemble_with(&body, WASM_RETURN_CALL, RELOCATION_INDEX, target);
  export_start(linker, &body);
  LinkedModule module = link_module(linker);
  CHECK(shows(module, "(table 2 2 funcref)") && shows(module, "(elem (i32.const 1) func\n    $target)"));
  CHECK(shows(module, "i32.const 1\n    i32.const 1\n    return_call $target"));
}

static void an_indirect_call_alone_needs_a_table(void) {
  Linker *linker = linker_new(&arena);
  Assembly body = start_body(&arena);
  ASSEMBLE(&body, WASM_I32_CONST, 0);
  assemble_with(&body, WASM_CALL_INDIRECT, RELOCATION_INDEX, signature_of(linker, "", ""));
  ASSEMBLE(&body, 0);
  export_start(linker, &body);
  LinkedModule module = link_module(linker);
  CHECK(shows(module, "(table 1 1 funcref)") && !shows(module, "(elem"));
}

static void a_long_chain_of_calls_links(void) {
  enum { LENGTH = 50000 };
  Linker *linker = linker_new(&arena);
  Assembly body = start_body(&arena);
  for (uint32_t i = 0; i < LENGTH; i++) {
    LinkSymbol callee = add_function(linker, format_string(&arena, "f%u", i), signature_of(linker, "", ""), &body);
    body = start_body(&arena);
    assemble_with(&body, WASM_CALL, RELOCATION_INDEX, callee);
  }
  export_start(linker, &body);
  LinkedModule module = link_module(linker);
  CHECK_STRING(module.function_names[LENGTH], "start");
  CHECK(shows(module, "(func $f1 (type 0)\n    call $f0)"));
  CHECK(shows(module, "(func $f16385 (type 0)\n    call $f16384)"));
}

int main(void) {
  RUN(an_empty_function_needs_five_sections);
  RUN(a_module_may_export_only_its_memory);
  RUN(equal_signatures_are_one_symbol);
  RUN(kernels_share_signatures_with_generated_code);
  RUN(only_entry_points_are_found_by_name);
  RUN(imports_come_first_and_kernels_last);
  RUN(the_stack_is_there_only_for_kernels_that_use_it);
  RUN(data_is_aligned_and_zeros_take_no_bytes);
  RUN(provided_data_is_kept_only_if_a_kernel_reads_it);
  RUN(table_slots_start_at_one_and_are_shared);
  RUN(an_indirect_call_alone_needs_a_table);
  RUN(a_long_chain_of_calls_links);
  arena_free(&arena);
  return test_summary();
}
