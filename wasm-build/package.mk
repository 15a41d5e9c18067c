# What only the npm package needs.

COMMAND_LINE_WASM := $(BUILD)/command-line.wasm
COMMAND_LINE_SOURCES := $(CORE) $(filter-out compiler/cli/main.c,$(CLI)) wasm-build/entry.c wasm-build/command_line.c

# It is a module of its own, so that no page has to load the commands. Its undefined symbols are the host's functions.
$(COMMAND_LINE_WASM): $(call objects,wasm,$(COMMAND_LINE_SOURCES))
	emcc -O1 $(WASM_FLAGS) $(WASM_MEMORY_FLAGS) -Wl,--strip-all -sSTANDALONE_WASM --no-entry \
	  $(HOST_GIVES_THE_REST) -sEXPORTED_FUNCTIONS=_malloc,_command_line $^ -o $@
	echo "built $@"

# npm calls this, also in the middle of its own install, which must not be started again. PREBUILT=FOLDER takes the WebAssembly files from another
# build of the same sources, so that no C toolchain is needed.
PACKAGE_WASM := $(LIBRARY_WASM) $(COMMAND_LINE_WASM) $(GRAMMAR_WASM)

.PHONY: package
package:
	test -d node_modules || $(SETUP) node_modules
ifdef PREBUILT
	mkdir -p $(BUILD)
	cp $(PACKAGE_WASM:$(BUILD)/%="$(PREBUILT)"/%) $(BUILD)
	$(MAKE) $(PACKAGE_WASM:%=--old-file=%) $(PACKAGE) $(SITE)
else
	$(SETUP) emcc
	$(MAKE) $(PACKAGE) $(SITE)
endif
