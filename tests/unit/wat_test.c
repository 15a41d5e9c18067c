// How the disassembler writes things. tests/kernels/ checks with binaryen that the text means the same module.
#include "../kernels/assembler.h"
#include "test.h"

static Arena arena;

// The lines of a function with this body, and then the brackets that close it and the module.
static const char *text_of_body(Assembly *body) {
  static const char HEAD[] = "(func $f (type 0)\n";
  Linker *linker = linker_new(&arena);
  link_export(linker, "f", add_function(linker, "f", signature_of(linker, "", ""), body));
  return strstr(wat_of(&arena, link_module(linker)), HEAD) + strlen(HEAD);
}

static void check_instruction(Assembly *body, const char *expected) {
  const char *text = text_of_body(body);
  CHECK_STRING(text, format_string(&arena, "    %s))\n", expected));
}

#define CHECK_INSTRUCTION(expected, ...) \
  do {                                   \
    Assembly body = start_body(&arena);  \
    ASSEMBLE(&body, __VA_ARGS__);        \
    check_instruction(&body, expected);  \
  } while (0)

static void blocks_are_indented(void) {
  Assembly body = start_body(&arena);
  ASSEMBLE(&body, WASM_LOOP, WASM_NO_RESULT, WASM_I32_CONST, WASM_END, WASM_IF, WASM_I32, WASM_BR, 1, WASM_ELSE);
  ASSEMBLE(&body, WASM_I32_CONST, 0, WASM_END, WASM_BR_TABLE, 2, 0, 1, 0, WASM_END);
  CHECK_STRING(text_of_body(&body), "    loop\n"
                                    "      i32.const 11\n"
                                    "      if (result i32)\n"
                                    "        br 1\n"
                                    "      else\n"
                                    "        i32.const 0\n"
                                    "      end\n"
                                    "      br_table 0 1 0\n"
                                    "    end))\n");
}

static void deep_nesting_takes_linear_space(void) {
  enum { DEPTH = 10000, LONGEST_LINE = 60 };
  Assembly body = start_body(&arena);
  for (uint32_t i = 0; i < DEPTH; i++) ASSEMBLE(&body, WASM_BLOCK, WASM_NO_RESULT);
  buffer_repeat(&body.bytes, WASM_END, DEPTH);
  const char *text = text_of_body(&body);
  CHECK(strlen(text) < 2 * DEPTH * LONGEST_LINE);
  CHECK(strstr(text, "\n      end\n    end))\n") != NULL);
}

static void usual_operands_of_memory_access_are_left_out(void) {
  CHECK_INSTRUCTION("i64.load", WASM_I64_LOAD, 3, 0);
  CHECK_INSTRUCTION("i64.load32_u offset=128", WASM_I64_LOAD32_U, 2, 0x80, 1);
  CHECK_INSTRUCTION("f64.store offset=4 align=4", WASM_F64_STORE, 2, 4);
  CHECK_INSTRUCTION("memory.copy", WASM_PREFIX, WASM_MEMORY_COPY - WASM_FIRST_PREFIXED, 0, 0);
}

static void integers_keep_their_sign(void) {
  static const int64_t VALUES[] = {0, -1, 63, 64, -64, -65, INT32_MIN, INT64_MIN, INT64_MAX};
  for (uint32_t i = 0; i < COUNT_OF(VALUES); i++) {
    Assembly body = start_body(&arena);
    ASSEMBLE(&body, WASM_I64_CONST);
    encode_signed(&body.bytes, VALUES[i]);
    check_instruction(&body, format_string(&arena, "i64.const %lld", (long long)VALUES[i]));
  }
}

static void floats_are_exact(void) {
  CHECK_INSTRUCTION("f64.const 0.1", WASM_F64_CONST, 0x9A, 0x99, 0x99, 0x99, 0x99, 0x99, 0xB9, 0x3F);
  CHECK_INSTRUCTION("f64.const 1.0000000000000002", WASM_F64_CONST, 1, 0, 0, 0, 0, 0, 0xF0, 0x3F);
  CHECK_INSTRUCTION("f64.const -0", WASM_F64_CONST, 0, 0, 0, 0, 0, 0, 0, 0x80);
  CHECK_INSTRUCTION("f64.const -inf", WASM_F64_CONST, 0, 0, 0, 0, 0, 0, 0xF0, 0xFF);
  CHECK_INSTRUCTION("f64.const nan:0x8000000000001", WASM_F64_CONST, 1, 0, 0, 0, 0, 0, 0xF8, 0x7F);
  CHECK_INSTRUCTION("f32.const -1.5", WASM_F32_CONST, 0, 0, 0xC0, 0xBF);
  CHECK_INSTRUCTION("f32.const nan:0x400000", WASM_F32_CONST, 0, 0, 0xC0, 0x7F);
}

static void locals_are_listed_one_by_one(void) {
  Assembly body = {.bytes = {.arena = &arena}};
  ASSEMBLE(&body, 3, 15, WASM_I32, 0, WASM_F32, 2, WASM_F64);
  CHECK_STRING(text_of_body(&body), "    (local i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 f64)\n"
                                    "    (local f64)))\n");
}

static void names_are_made_valid_and_unique(void) {
  static const char *const GIVEN[] = {"map", "map", "map#1", "", "show[(Int, é)]"};
  static const char *const PRINTED[] = {"$map", "$map#1", "$map_1", "$#3", "$show__Int______"};
  Linker *linker = linker_new(&arena);
  for (uint32_t i = 0; i < COUNT_OF(GIVEN); i++) {
    Assembly body = start_body(&arena);
    LinkSymbol function = add_function(linker, GIVEN[i], signature_of(linker, "", ""), &body);
    link_export(linker, format_string(&arena, "\"é%u", i), function);
  }
  const char *text = wat_of(&arena, link_module(linker));
  for (uint32_t i = 0; i < COUNT_OF(GIVEN); i++) {
    CHECK(strstr(text, format_string(&arena, "(export \"\\22\\c3\\a9%u\" (func %s))", i, PRINTED[i])) != NULL);
  }
}

int main(void) {
  RUN(blocks_are_indented);
  RUN(deep_nesting_takes_linear_space);
  RUN(usual_operands_of_memory_access_are_left_out);
  RUN(integers_keep_their_sign);
  RUN(floats_are_exact);
  RUN(locals_are_listed_one_by_one);
  RUN(names_are_made_valid_and_unique);
  arena_free(&arena);
  return test_summary();
}
