// The library's compiler stops by a trap, after which web/instance.ts asks for the reason.
#include "base/out_of_memory.h"

#include <stdbool.h>

static bool has_run_out;

void affine_out_of_memory(void) {
  has_run_out = true;
  __builtin_trap();
}

bool affine_is_out_of_memory(void) { return has_run_out; }
