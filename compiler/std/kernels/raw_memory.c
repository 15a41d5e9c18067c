// What `unsafe` code does to bare memory and bare bits.
#include "std/kernels/internal.h"

// Address 0 is as good as any other in WebAssembly, so the access is volatile: C would take it for a null pointer.
typedef volatile int64_t __attribute__((aligned(1))) RawWord;

static RawWord *word_at(int64_t address, Site site) {
  uint64_t size = (uint64_t)__builtin_wasm_memory_size(0) * PAGE_BYTES;
  if ((uint64_t)address > size - sizeof(int64_t)) panic_address(address, site);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is what was asked for.
  return (RawWord *)(uintptr_t)address;
}

int64_t read_memory(int64_t address, Site site) { return *word_at(address, site); }
void write_memory(int64_t address, int64_t value, Site site) { *word_at(address, site) = value; }

// A program that has lost track of its addresses cannot be trusted to carry on, so no `try` catches this.
int64_t catching_read_memory(int64_t address, Site site) { return read_memory(address, site); }
void catching_write_memory(int64_t address, int64_t value, Site site) { write_memory(address, value, site); }

double float_from_bits(int64_t bits) {
  double value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}
