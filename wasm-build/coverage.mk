# Runs `make test` with counters in place of the sanitizers, and says how many of the compiler's lines ran. What runs
# only in the wasm compiler is not counted. The figure for each file is left in $(BUILD)/coverage.txt.

FLAGS_covered := -O0 --coverage

.PHONY: coverage
coverage:
	rm -f $(BUILD)/objects/covered/*/*/*.gcda
	$(MAKE) test TESTED=covered
	gcov --no-output $(call objects,covered,$(CORE) $(CLI)) > $(BUILD)/coverage.txt
	tail -n 1 $(BUILD)/coverage.txt

$(BUILD)/objects/covered/%.o: %.c | $(GENERATED)
	mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(FLAGS_covered) -MMD -MP -c $< -o $@
