# The parts of `make lint`. Each C file is its own target, so that clang-tidy runs in parallel.

C_FILES := $(sort $(shell find compiler tests wasm-build -name node_modules -prune -o -name '*.[ch]' -print))
C_FILES := $(filter-out $(GRAMMAR)/src/parser.c $(GRAMMAR)/src/tree_sitter/%,$(C_FILES))
TIDY_HOST := $(addprefix tidy/,$(CORE) $(CLI) $(GRAMMAR)/src/scanner.c $(wildcard wasm-build/*.c tests/*/*.c tests/programs/support/*.c))
TIDY_KERNELS := $(addprefix tidy/,$(wildcard compiler/std/kernels/*.c))

.PHONY: lint-format lint-c lint-web lint-types $(TIDY_HOST) $(TIDY_KERNELS)

lint-format:
	clang-format --dry-run --Werror $(C_FILES)

lint-c: $(TIDY_HOST) $(TIDY_KERNELS)

# Without carets, clang does not count aloud the warnings that it hid in system headers.
$(TIDY_HOST): tidy/%: | $(GENERATED)
	clang-tidy --quiet $* -- $(COMMON_FLAGS) -fno-caret-diagnostics

$(TIDY_KERNELS): tidy/%: | $(GENERATED)
	clang-tidy --quiet $* -- $(KERNEL_FLAGS) -fno-caret-diagnostics $$(emcc --cflags)

lint-web:
	$(BIN)/biome check --error-on-warnings

lint-types:
	$(BIN)/tsc --project .
