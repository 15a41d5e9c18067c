# The tree-sitter grammar. Its generated parser is committed, so only `make grammar` needs the tree-sitter CLI.

GRAMMAR := compiler/grammar
GRAMMAR_WASM := $(BUILD)/tree-sitter-affinescript.wasm
GBNF := $(BUILD)/affinescript.gbnf

.PHONY: grammar
grammar:
	command -v tree-sitter >/dev/null || { echo "This needs the tree-sitter CLI, 0.26 or later, on PATH. Get it with" \
	  "'cargo install tree-sitter-cli', or from conda-forge's package tree-sitter-cli." >&2; exit 1; }
	cd $(GRAMMAR) && tree-sitter generate

$(BUILD)/objects/grammar/%.o: $(GRAMMAR)/src/%.c $(GRAMMAR)/src/tree_sitter/parser.h wasm-build/grammar.mk
	mkdir -p $(@D)
	emcc -std=c11 -Os -fPIC -fvisibility=hidden -c $< -o $@

$(GRAMMAR_WASM): $(addprefix $(BUILD)/objects/grammar/,parser.o scanner.o)
	emcc -O1 -sSIDE_MODULE=2 -sEXPORTED_FUNCTIONS=_tree_sitter_affinescript $^ -o $@
	echo "built $@"

$(GBNF): $(GRAMMAR)/src/grammar.json $(wildcard $(GRAMMAR)/gbnf/*.mjs)
	mkdir -p $(@D)
	node $(GRAMMAR)/gbnf/generate.mjs $< > $@
	echo "built $@"
