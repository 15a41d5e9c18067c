# make serve     build the playground and serve it on localhost (PORT=8000)
# make test      build everything and run every test
# make native    build the command line, build/affinescript
# make           that, the wasm compiler, the npm package's files, the static site and the grammars
# make package   build only what the npm package holds, as `npm pack` and an install from git do
# make grammar   regenerate the tree-sitter parser after a change to grammar.js
# make bench     time the compiler and its code beside their peers
# make fuzz      fuzz the parser, the compiler, the formatter and the editors' questions (FUZZ_SECONDS=1200 each)
# make coverage  run the tests, and count the lines of the compiler that they reach
# make lint      check formatting, lints and types (`make format` mends the formatting)
#
# Each of these but `make grammar` first installs the tools that it lacks. VERBOSE=1 shows the commands.

BUILD := build
PORT := 8000
# The build of the command line and the unit tests that `make test` runs.
TESTED := sanitized
export BUILD TESTED

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --jobs=$(shell getconf _NPROCESSORS_ONLN)
endif
ifndef VERBOSE
.SILENT:
endif
.DELETE_ON_ERROR:
.PHONY: all native serve test bench lint format clean products test-files

# Debian 12's own Node can build and serve. Using the library and running compiled programs takes a later one.
SETUP := sh wasm-build/setup.sh node-18.3
NODE_FOR_PROGRAMS := node-20.16
BIN := node_modules/.bin

# Each command finishes its set-up before a second make starts building, so that no job races an installer.

all:
	$(SETUP) emcc node_modules
	$(MAKE) products

native:
	$(SETUP) emcc node_modules
	$(MAKE) $(BUILD)/affinescript

serve:
	$(SETUP) emcc node_modules
	$(MAKE) $(SITE)
	node playground/serve.mjs $(BUILD)/site $(PORT)

test:
	$(SETUP) $(NODE_FOR_PROGRAMS) emcc chromium firefox z3 git node_modules tests/package/node_modules
	$(MAKE) products test-files
	node tests/run.mjs $(UNIT_TESTS)

bench: all
	$(SETUP) $(NODE_FOR_PROGRAMS) java chromium tests/bench/node_modules
	node tests/bench/run.mjs

lint:
	$(SETUP) emcc clang-format clang-tidy node_modules
	$(MAKE) --keep-going --output-sync lint-format lint-c lint-web lint-types

format:
	$(SETUP) clang-format node_modules
	clang-format -i $(C_FILES)
	$(BIN)/biome check --write

clean:
	rm -rf $(BUILD)

# ---- Sources

CORE := $(sort $(wildcard $(patsubst %,compiler/%/*.c,base syntax check ir wasm driver ide)))
CLI := $(sort $(wildcard compiler/cli/*.c))
UNIT := $(sort $(wildcard tests/unit/*_test.c))
STD := $(sort $(wildcard compiler/std/*.affine))

COMMON_FLAGS := -std=c11 -Wall -Wextra -Werror -Icompiler -I$(BUILD)
CFLAGS ?= -O2 -g
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
FLAGS_sanitized := $(SANITIZE)

# ---- Files that are embedded in the compiler

GENERATED := $(addprefix $(BUILD)/generated/,std_code.inc std_documentation.inc run_script.inc explanations.inc kernels.inc)

-include wasm-build/kernels.mk

# A folder changes when a file is removed from it, which no remaining file would show.
$(BUILD)/generated/std_%.inc: wasm-build/embed-text.mjs compiler/std $(STD)
	mkdir -p $(@D)
	node $< --lines $* --table STD_FILE $(STD) > $@

$(BUILD)/generated/run_script.inc: wasm-build/embed-text.mjs compiler/cli/run.cjs
	mkdir -p $(@D)
	node $^ > $@

$(BUILD)/generated/explanations.inc: wasm-build/embed-text.mjs docs/errors.md
	mkdir -p $(@D)
	node $^ > $@

# Only the command line has this one, which `emit ui` fills in.
FORM_PAGE := $(BUILD)/generated/form_page.inc

$(FORM_PAGE): wasm-build/embed-text.mjs $(wildcard web/*.ts web/build/* playground/forms/* playground/offline/*) \
    playground/dom.ts playground/format.ts playground/styles/base.css playground/styles/forms.css package-lock.json
	mkdir -p $(@D)
	node playground/forms/build-page.mjs $(@D)/form_page.html
	node $< $(@D)/form_page.html > $@

$(patsubst %,$(BUILD)/objects/%/compiler/cli/form_page.o,native sanitized covered wasm) tidy/compiler/cli/form_page.c: $(FORM_PAGE)

# ---- The command line, plain and sanitized, and the unit tests

objects = $(patsubst %.c,$(BUILD)/objects/$(1)/%.o,$(2))
UNIT_TESTS := $(UNIT:tests/unit/%.c=$(BUILD)/$(TESTED)/%)

$(BUILD)/objects/native/%.o: %.c | $(GENERATED)
	mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/objects/sanitized/%.o: %.c | $(GENERATED)
	mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(SANITIZE) -MMD -MP -c $< -o $@

$(BUILD)/affinescript: $(call objects,native,$(CORE) $(CLI))
	$(CC) $(CFLAGS) $^ -lm -o $@
	echo "built $@"

$(BUILD)/$(TESTED)/affinescript: $(call objects,$(TESTED),$(CORE) $(CLI))
	mkdir -p $(@D)
	$(CC) $(FLAGS_$(TESTED)) $^ -lm -o $@
	echo "built $@"

$(BUILD)/failing-malloc/affinescript: $(call objects,native,$(CORE) $(CLI) tests/programs/support/failing_malloc.c)
	mkdir -p $(@D)
	$(CC) $(CFLAGS) -Wl,--wrap=malloc $^ -lm -o $@

$(UNIT_TESTS): $(BUILD)/$(TESTED)/%: $(call objects,$(TESTED),tests/unit/%.c $(CORE))
	mkdir -p $(@D)
	$(CC) $(FLAGS_$(TESTED)) $^ -lm -o $@

# ---- The wasm compiler

include wasm-build/compiler.mk

# ---- The grammars for editors and for llama.cpp

include wasm-build/grammar.mk

# ---- The npm package's command line, and `make package`

include wasm-build/package.mk

# ---- `make fuzz` and `make coverage`

include wasm-build/fuzz.mk wasm-build/coverage.mk

# ---- The prover alone, sanitized and as wasm, for tests/prover/

PROVER := tests/prover/ask.c compiler/base/map.c compiler/base/memory.c \
  $(filter $(addprefix compiler/check/,linear.c prover.c solver_%),$(CORE))
PROVER_TESTS := $(BUILD)/prover-tests/ask $(BUILD)/prover-tests/ask.wasm

$(BUILD)/prover-tests/ask: $(call objects,sanitized,$(PROVER))
	mkdir -p $(@D)
	$(CC) $(SANITIZE) $^ -o $@

$(BUILD)/prover-tests/ask.wasm: $(call objects,wasm,$(PROVER))
	mkdir -p $(@D)
	emcc -O1 $(WASM_FLAGS) $(WASM_MEMORY_FLAGS) -sSTANDALONE_WASM $^ -o $@

# ---- The npm package's files and the site

PACKAGE := $(BUILD)/package/index.js
SITE := $(BUILD)/site/index.html
WEB := $(wildcard web/* web/*/* wasm-build/licences/*) docs/errors.md package-lock.json

$(PACKAGE): $(WEB) compiler/cli/run.cjs playground/server.mjs $(LIBRARY_WASM) $(COMMAND_LINE_WASM)
	node web/build.mjs $(@D) $(LIBRARY_WASM) $(COMMAND_LINE_WASM)
	$(BIN)/tsc --project web --outDir $(@D)
	echo "built $(@D)"

$(SITE): $(WEB) $(wildcard playground/* playground/*/*) examples $(wildcard examples/*.affine examples/tour examples/tour/*) \
    compiler/syntax/tokens.h $(wildcard $(GRAMMAR)/queries/*) $(LIBRARY_WASM) $(GRAMMAR_WASM)
	node playground/build.mjs $(@D) $(LIBRARY_WASM) $(GRAMMAR_WASM)
	node playground/complete.mjs $(@D)
	echo "built $(@D)"

$(SITE): README.md docs $(wildcard docs/* docs/images/*)

products: $(BUILD)/affinescript $(PACKAGE) $(SITE) $(GRAMMAR_WASM) $(GBNF)
test-files: $(BUILD)/$(TESTED)/affinescript $(BUILD)/failing-malloc/affinescript $(UNIT_TESTS) $(PROVER_TESTS) kernel-test-files

include wasm-build/lint.mk

-include $(wildcard $(BUILD)/objects/*/*/*.d $(BUILD)/objects/*/*/*/*.d)
