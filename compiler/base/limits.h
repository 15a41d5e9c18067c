// Input past one of these limits is refused with E0902. Each lies far above what real programs need.
#pragma once

enum {
  // A panic's line and column are packed into 24 bits each.
  LIMIT_SOURCE_BYTES = 16 * 1024 * 1024 - 1,
  // The stages recurse over trees and types, and a browser gives them about a megabyte of stack.
  LIMIT_NESTING = 400,
  // A type can double with each `let` or generic call, so short programs can describe enormous ones.
  LIMIT_TYPE_SIZE = 10000,
  // Multiplying two sums gives a product for each pair of their terms.
  LIMIT_SIZE_PRODUCTS = 1000,
  // Polymorphic recursion would otherwise ask for new instances without end.
  LIMIT_INSTANCES_PER_FUNCTION = 10000,
  // An impl can depend on impls for ever larger types.
  LIMIT_SEARCH_DEPTH = 200,
  // Linear arithmetic is decidable, but one question can take exponential time.
  LIMIT_PROOF_STEPS = 2000000,
  // A decision tree can be exponential in its patterns. This much work is allowed beyond a share per pattern.
  LIMIT_MATCH_STEPS = 2000000,
  // Each way out of a function drops each resource in scope, and each loan that may conflict is followed on its own.
  LIMIT_OWNERSHIP_EVENTS = 4000000,
  LIMIT_LOAN_STEPS = 200000000,
  // What the compiler may spend on one size or constant. A constant past these is computed by the program instead.
  LIMIT_EVALUATION_STEPS = 10000000,
  LIMIT_EVALUATION_DEPTH = 1500,
  LIMIT_EVALUATION_BYTES = 64 * 1024 * 1024,
  // A cell's header has 16 bits for each. An immediate, which is twice its tag, must also be an address in memory.
  LIMIT_VARIANTS = 30000,
  LIMIT_LAYOUTS = 65000,
  // The WebAssembly JavaScript interface fixes these three for every engine.
  LIMIT_PARAMETERS = 1000,
  LIMIT_LOCALS = 50000,
  LIMIT_FUNCTION_BYTES = 7654321,
};
