# Builds the compiler's core to WebAssembly, with the interface of compiler/driver/affinescript.h.

WASM_FLAGS := -O3 -flto -mbulk-memory -msign-ext -mnontrapping-fptoint -mmutable-globals
WASM_EXPORTS := _malloc,_free,_affine_new,_affine_free,_affine_set_file,_affine_remove_file,_affine_compile
WASM_EXPORTS := $(WASM_EXPORTS),_affine_output,_affine_diagnostics

# With the stack first in memory, running out of it traps instead of overwriting the compiler's constants.
WASM_LINK_FLAGS := -sSTANDALONE_WASM --no-entry -sALLOW_MEMORY_GROWTH -sMALLOC=emmalloc -sTOTAL_STACK=4MB \
  -sINITIAL_MEMORY=8MB -sEXPORTED_FUNCTIONS=$(WASM_EXPORTS)

$(BUILD)/objects/wasm/%.o: %.c | $(GENERATED)
	mkdir -p $(@D)
	emcc $(COMMON_FLAGS) $(WASM_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/objects/wasm/linked.wasm: $(call objects,wasm,$(CORE))
	emcc $(WASM_FLAGS) $(WASM_LINK_FLAGS) $^ -o $@

$(BUILD)/affinescript.wasm: $(BUILD)/objects/wasm/linked.wasm
	$(BIN)/wasm-opt -O3 --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int $< -o $@
	echo "built $@"
