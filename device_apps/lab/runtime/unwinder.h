// Each recipe has its own way to walk a crashed thread's stack.
#pragma once

#include <ucontext.h>

constexpr int kMostFrames = 256;  // as on Android

// Writes a line for each frame: whole, or as "\1PC PATH", to which crash_dump adds symbol and build id.
void WriteStack(ucontext_t* context, int draft);
