// Values that the compiler works out itself, for sizes, range patterns, proofs and constants.
#pragma once

#include "check/state.h"

// evaluate_size.c. These two say why, if there is no value.
// The node is a closed `Int` expression, or a NODE_TYPE_NAME that names a constant.
bool evaluate_size(Checker *c, NodeId expression, int64_t *value);
// The constant is an Int, a Bool or a Char, and the node is where its value is needed.
bool evaluate_constant(Checker *c, NodeId mention, Definition *constant, int64_t *value);
// Checks the body of the nameless constant that stands for a size.
void check_size(Checker *c);
// For when the size's row is solved.
void reject_impure_size(Program *program, Definition *size);

// constants.c
// False unless it is an immutable Int, Bool or Char that can be evaluated. It reports nothing, and remembers.
bool known_constant(Program *program, Definition *constant, int64_t *value);
// For the bodies from `first` on, once they are summarised.
void finish_constants(Program *program, const Module *module, uint32_t first);

// early_use.c: a size has bodies checked before their module's declarations are all resolved.
void register_impls_early(Program *program, const Module *module);
void reject_use_in_own_signature(Program *program, Definition *definition);
