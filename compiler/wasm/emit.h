// From IR to a WebAssembly module.
#pragma once

#include "ir/ir.h"
#include "wasm/link.h"

// After a limit is reported, the module is empty.
LinkedModule emit_module(IrModule *module);
