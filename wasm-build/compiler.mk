# Builds the compiler's core to WebAssembly, with the interface of compiler/driver/affinescript.h.

# Left alone, emcc inlines only the functions that are marked `inline`.
WASM_FLAGS := -finline-functions -flto -mbulk-memory -msign-ext -mnontrapping-fptoint

# What counts is the size after brotli, which gains from code that repeats. Long functions and shared subexpressions
# need more locals, and so repeat less. Hence the linker inlines nothing, and wasm-opt only short functions.
# The shortest are worth their few bytes: as calls, they add half to the time of a compilation.
WASM_LTO_FLAGS := -Wl,--lto-O2 -Wl,-mllvm,-inline-threshold=-20000
WASM_OPT_FLAGS := -Oz --always-inline-max-function-size=12 --one-caller-inline-max-function-size=300 \
  --skip-pass=local-cse --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int --low-memory-unused \
  --zero-filled-memory --strip-debug --strip-producers

WASM_EXPORTS := _malloc,_free,_affine_new,_affine_free,_affine_set_file,_affine_remove_file,_affine_compile
WASM_EXPORTS := $(WASM_EXPORTS),_affine_output,_affine_source_map,_affine_diagnostics,_affine_ownership,_affine_checks
WASM_EXPORTS := $(WASM_EXPORTS),_affine_out_of_memory,_affine_is_out_of_memory,_affine_report_out_of_memory

# The language server's. Without them, the linker leaves its code out.
WASM_EDITOR_EXPORTS := _affine_imports,_affine_hover,_affine_completions,_affine_signature,_affine_definition
WASM_EDITOR_EXPORTS := $(WASM_EDITOR_EXPORTS),_affine_references,_affine_prepare_rename,_affine_rename,_affine_fixes
WASM_EDITOR_EXPORTS := $(WASM_EDITOR_EXPORTS),_affine_symbols,_affine_hints,_affine_rewrite
WASM_EDITOR_EXPORTS := $(WASM_EDITOR_EXPORTS),_affine_check_fragment,_affine_build_fragment
WASM_EXPORTS := $(WASM_EXPORTS),$(WASM_EDITOR_EXPORTS)

# With the stack first in memory, running out of it traps instead of overwriting the compiler's constants.
WASM_MEMORY_FLAGS := -Wl,--stack-first -sTOTAL_STACK=4MB -sINITIAL_MEMORY=8MB -sALLOW_MEMORY_GROWTH -sMALLOC=emmalloc

# The compiler is built to be small. These files take the most time for their size, so they may inline short functions.
WASM_LEVEL := -Oz
WASM_BUSIEST := base/map base/memory base/source base/symbol syntax/lex_number syntax/lexer syntax/parse_expression \
  syntax/parser check/body check/children check/expression check/linear check/operator check/plan_graph check/proof \
  check/proof_expression check/proof_handle check/proof_path check/proof_values check/shape check/summary check/types \
  check/unify ir/borrow ir/builder ir/count ir/facts ir/heat ir/inline_choice ir/intervals ir/known_slots ir/liveness \
  ir/lower_expression ir/pipeline ir/ranges ir/replay ir/signs ir/simplify wasm/emit_code wasm/emit_locals
$(WASM_BUSIEST:%=$(BUILD)/objects/wasm/compiler/%.o): WASM_LEVEL := -Os

$(BUILD)/objects/wasm/%.o: %.c wasm-build/compiler.mk | $(GENERATED)
	mkdir -p $(@D)
	emcc $(COMMON_FLAGS) $(WASM_LEVEL) $(WASM_FLAGS) -MMD -MP -c $< -o $@

# At -O1, emcc leaves the last pass to the wasm-opt of the lock file, rather than to whichever came with it.
$(BUILD)/objects/wasm/linked.wasm: $(call objects,wasm,$(CORE) wasm-build/entry.c wasm-build/out_of_memory.c)
	emcc -O1 $(WASM_FLAGS) $(WASM_LTO_FLAGS) $(WASM_MEMORY_FLAGS) -sSTANDALONE_WASM --no-entry \
	  -sEXPORTED_FUNCTIONS=$(WASM_EXPORTS) $^ -o $@

$(BUILD)/affinescript.wasm: $(BUILD)/objects/wasm/linked.wasm package-lock.json
	$(BIN)/wasm-opt $(WASM_OPT_FLAGS) $< -o $@
	echo "built $@"
