# Builds the compiler's core to WebAssembly, with the interface of compiler/driver/affinescript.h. It is two modules:
# the compiler, and the tools on top of it, which are a shared library that web/link.ts joins to it.

COMPILER_WASM := $(BUILD)/affinescript.wasm
TOOLS_WASM := $(BUILD)/affinescript-tools.wasm
LIBRARY_WASM := $(COMPILER_WASM) $(TOOLS_WASM)

TOOLS := $(filter $(addprefix compiler/,ide/% base/text_float.c syntax/document.c syntax/format% syntax/graft.c \
  syntax/markup.c syntax/print.c check/edits.c check/list_types.c check/recheck.c ir/derive_read.c ir/lower_form.c \
  ir/print.c ir/verify.c wasm/wat%),$(CORE))
COMPILER := $(filter-out $(TOOLS),$(CORE)) $(addprefix wasm-build/,entry.c out_of_memory.c stand_ins.c)

# Left alone, emcc inlines only the functions that are marked `inline`.
WASM_FLAGS := -finline-functions -flto -mbulk-memory -msign-ext -mnontrapping-fptoint -mmutable-globals

# What counts is the size after brotli, which gains from code that repeats. Long functions and shared subexpressions
# need more locals, and so repeat less. Hence the linker inlines nothing, and wasm-opt only short functions.
# The shortest are worth their few bytes: as calls, they add half to the time of a compilation.
WASM_LTO_FLAGS := -Wl,--lto-O2 -Wl,-mllvm,-inline-threshold=-20000 -Wl,-mllvm,-enable-pre=false
WASM_OPT_FLAGS := --flatten --rereloop -Oz -Oz --always-inline-max-function-size=9 \
  --one-caller-inline-max-function-size=200 --skip-pass=local-cse --enable-bulk-memory --enable-sign-ext \
  --enable-nontrapping-float-to-int --enable-mutable-globals --low-memory-unused --strip-debug --strip-producers

COMPILER_EXPORTS := malloc free $(addprefix affine_,new free set_file remove_file compile output source_map diagnostics \
  out_of_memory is_out_of_memory report_out_of_memory)

# What the host calls, and then what the compiler calls for a listing, forms, a debug build or a check after an edit.
TOOLS_EXPORTS := $(addprefix affine_,ownership checks imports hover completions signature definition references \
  prepare_rename rename fixes symbols hints rewrite check_fragment build_fragment) \
  print_tokens print_syntax_tree print_types print_ir print_wat format_syntax buffer_float build_forms verify check_edit

comma := ,
exported = -sEXPORTED_FUNCTIONS=$(subst $() ,$(comma),$(addprefix _,$(1)))

HOST_GIVES_THE_REST := -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0

# With the stack first in memory, running out of it traps instead of overwriting the compiler's constants.
WASM_MEMORY_FLAGS := -Wl,--stack-first -sTOTAL_STACK=4MB -sINITIAL_MEMORY=8MB -sALLOW_MEMORY_GROWTH -sMALLOC=emmalloc

# The compiler is built to be small. These files take the most time for their size, so they may inline short functions.
WASM_LEVEL := -Oz
WASM_BUSIEST := base/map base/memory base/source base/symbol syntax/lex_number syntax/lexer syntax/parse_expression \
  syntax/parser check/body check/children check/expression check/proof_expression check/shape check/types ir/borrow \
  ir/builder ir/count ir/facts ir/inline_choice ir/intervals ir/known_slots ir/ranges ir/replay ir/signs ir/simplify \
  wasm/emit_locals
$(WASM_BUSIEST:%=$(BUILD)/objects/wasm/compiler/%.o): WASM_LEVEL := -Os

$(BUILD)/objects/wasm/%.o: %.c wasm-build/compiler.mk | $(GENERATED)
	mkdir -p $(@D)
	emcc $(COMMON_FLAGS) $(WASM_LEVEL) $(WASM_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/objects/tools/%.o: %.c wasm-build/compiler.mk | $(GENERATED)
	mkdir -p $(@D)
	emcc $(COMMON_FLAGS) -Oz $(WASM_FLAGS) -fPIC -MMD -MP -c $< -o $@

# At -O1, emcc leaves the last pass to the wasm-opt of the lock file, rather than to whichever came with it.
$(BUILD)/objects/tools/linked.wasm: $(call objects,tools,$(TOOLS))
	emcc -O1 $(WASM_FLAGS) $(WASM_LTO_FLAGS) -sSIDE_MODULE=2 -sWASM_BIGINT -Wl,-Bsymbolic $(call exported,$(TOOLS_EXPORTS)) \
	  $^ -o $@

# It also exports whatever the tools import. Its own undefined symbols are the tools' and the host's.
$(BUILD)/objects/wasm/linked.wasm: $(call objects,wasm,$(COMPILER)) $(TOOLS_WASM) wasm-build/export-flags.mjs
	emcc -O1 $(WASM_FLAGS) $(WASM_LTO_FLAGS) $(WASM_MEMORY_FLAGS) -sSTANDALONE_WASM -sALLOW_TABLE_GROWTH --no-entry \
	  $(HOST_GIVES_THE_REST) $(call exported,$(COMPILER_EXPORTS)) $$(node wasm-build/export-flags.mjs $(TOOLS_WASM)) \
	  $(filter %.o,$^) -o $@

$(COMPILER_WASM): $(BUILD)/objects/wasm/linked.wasm package-lock.json
	$(BIN)/wasm-opt $(WASM_OPT_FLAGS) --zero-filled-memory $< -o $@
	echo "built $@"

$(TOOLS_WASM): $(BUILD)/objects/tools/linked.wasm package-lock.json
	$(BIN)/wasm-opt $(WASM_OPT_FLAGS) $< -o $@
	echo "built $@"
