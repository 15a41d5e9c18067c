# Each *_fuzzer.c in tests/fuzz/ is a libFuzzer target under the sanitizers. They run one at a time, from the tests'
# programs. What they learn stays in $(BUILD)/fuzz/NAME-corpus, and an input that fails is saved beside that.

FUZZERS := parser compiler formatter editor
FUZZ_SECONDS := 1200
FUZZ_FLAGS := -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=20 -print_final_stats=1

# Without the stack of each allocation, a run is about a quarter faster. Repeating a failure shows them.
FUZZ_ENVIRONMENT := ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=16

.PHONY: fuzz fuzz-seeds
fuzz:
	$(SETUP) emcc libfuzzer
	$(MAKE) $(FUZZERS:%=$(BUILD)/fuzz/%) fuzz-seeds
	set -e; for name in $(FUZZERS); do \
	  mkdir -p $(BUILD)/fuzz/$$name-corpus; \
	  $(FUZZ_ENVIRONMENT) $(BUILD)/fuzz/$$name $(FUZZ_FLAGS) -artifact_prefix=$(BUILD)/fuzz/$$name- \
	    $(BUILD)/fuzz/$$name-corpus $(BUILD)/fuzz/seeds; \
	done

fuzz-seeds:
	mkdir -p $(BUILD)/fuzz/seeds
	find examples tests -name node_modules -prune -o -name '*.affine' -print | tar -cf - -T - | tar -xf - -C $(BUILD)/fuzz/seeds

# Tracing comparisons takes most of the time, and the tokens that matter are all in the seeds.
$(BUILD)/objects/fuzz/%.o: %.c wasm-build/fuzz.mk | $(GENERATED)
	mkdir -p $(@D)
	clang $(COMMON_FLAGS) $(SANITIZE) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp -DFUZZING -MMD -MP -c $< -o $@

$(FUZZERS:%=$(BUILD)/fuzz/%): $(BUILD)/fuzz/%: $(call objects,fuzz,tests/fuzz/%_fuzzer.c tests/fuzz/splice.c $(CORE))
	mkdir -p $(@D)
	clang $(SANITIZE) -fsanitize=fuzzer $^ -lm -o $@
