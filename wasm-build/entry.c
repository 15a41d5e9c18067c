// What emscripten's C library would otherwise import.
#include <stddef.h>

// The host takes a new view of the memory after every call, so it need not be told when the memory grows.
void emscripten_notify_memory_growth(size_t memory_index) { (void)memory_index; }
