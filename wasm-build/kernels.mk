# Compiles the kernels, and turns them into the tables that the linker includes.
EMCC ?= emcc
BUILD ?= build

KERNEL_SOURCES := $(sort $(wildcard compiler/std/kernels/*.c))
KERNEL_HEADERS := $(wildcard compiler/std/kernels/*.h) compiler/std/cell.h compiler/std/control.h
KERNEL_OBJECTS := $(KERNEL_SOURCES:compiler/std/kernels/%.c=$(BUILD)/kernels/%.o)
# Generated code and the kernels see the same bytes as different types, hence no strict aliasing.
KERNEL_FLAGS := -std=c11 -O2 -mbulk-memory -mnontrapping-fptoint -msign-ext -fno-strict-aliasing -fno-unroll-loops \
  -Wall -Wextra -Werror -Icompiler -I$(BUILD)

$(BUILD)/generated/kernels.inc: $(BUILD)/kernels.o wasm-build/embed-kernels.mjs $(wildcard wasm-build/kernels/*.mjs)
	node wasm-build/embed-kernels.mjs $< $@

$(BUILD)/kernels.o: $(KERNEL_OBJECTS) | $(BUILD)/kernels/empty.wasm
	$(EMCC) -O2 -r $^ -lc -ldlmalloc -lcompiler_rt -o $@

# Emscripten builds its libraries when a program first needs them, which a relocatable link does not count as.
$(BUILD)/kernels/empty.wasm:
	@mkdir -p $(@D)
	echo 'int main(void) { return 0; }' | $(EMCC) -O1 -x c - -o $@

$(BUILD)/kernels/%.o: compiler/std/kernels/%.c $(KERNEL_HEADERS) $(BUILD)/generated/powers_of_ten.inc wasm-build/kernels.mk
	@mkdir -p $(@D)
	$(EMCC) $(KERNEL_FLAGS) -c $< -o $@

$(BUILD)/generated/powers_of_ten.inc: wasm-build/kernels/powers-of-ten.mjs
	@mkdir -p $(@D)
	node $< $@

# The modules that tests/kernels/ runs, written by the compiler's own linker.
KERNEL_TEST_WRITER := $(BUILD)/kernel-tests/write_module
KERNEL_TEST_SOURCES := tests/kernels/write_module.c $(wildcard compiler/base/*.c compiler/wasm/link*.c compiler/wasm/wat*.c)
KERNEL_TEST_MODULES := all hello_bytes hello_line instructions relocations

.PHONY: kernel-test-files
kernel-test-files: $(KERNEL_TEST_MODULES:%=$(BUILD)/kernel-tests/%.wasm)

$(BUILD)/kernel-tests/%.wasm: $(KERNEL_TEST_WRITER)
	$< $* $@ $(@:.wasm=.wat)

$(KERNEL_TEST_WRITER): $(KERNEL_TEST_SOURCES) $(wildcard compiler/base/*.h compiler/wasm/*.h tests/kernels/*.h) $(BUILD)/generated/kernels.inc
	@mkdir -p $(@D)
	$(CC) -std=c11 -Wall -Wextra -Werror -Icompiler -I$(BUILD) $(KERNEL_TEST_SOURCES) -lm -o $@
