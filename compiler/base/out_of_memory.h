// The one thing that the core asks of the program that it is linked into.
#pragma once

// Called when memory is refused. Only the host knows how to stop, so it defines this; otherwise the core traps. The
// compiler that was at work cannot be used again, and another gives the diagnostic: affine_report_out_of_memory().
_Noreturn void affine_out_of_memory(void);
