// This ART compiles nothing, so every frame is a library's.
#include "gcc_unwinder.h"

void WriteStack(ucontext_t* context, int draft) { GccUnwinder(draft).WriteStack(context); }
