// Walks a stack with libgcc, which allocates nothing but knows only the code of loaded libraries.
#pragma once

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <unistd.h>
#include <unwind.h>

#include "cpu_context.h"
#include "unwinder.h"

extern "C" const void* _Unwind_Find_FDE(void* pc, void* bases);

class GccUnwinder {
 public:
  explicit GccUnwinder(int draft) : draft_(draft) {}

  void WriteStack(ucontext_t* context) {
    void* bases[3];
    // A jump to nowhere, or into a trampoline, has not yet touched the stack: go on from its caller.
    if (!_Unwind_Find_FDE(reinterpret_cast<void*>(ProgramCounter(context)), bases)) {
      WriteFrame(ProgramCounter(context));
      ReturnToCaller(context);
    }
    _Unwind_Backtrace([](_Unwind_Context* frame, void* self) { return static_cast<GccUnwinder*>(self)->Visit(frame); }, this);
  }

 private:
  _Unwind_Reason_Code Visit(_Unwind_Context* frame) {
    int interrupted = 0;
    uintptr_t pc = _Unwind_GetIPInfo(frame, &interrupted);
    is_past_handler_ |= interrupted;
    // A return address belongs to the line after the call.
    if (is_past_handler_ && pc) WriteFrame(interrupted ? pc : pc - kCallAdjustment);
    return frames_ < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
  }

  void WriteFrame(uintptr_t pc) {
    static char line[4608];
    Dl_info info;
    link_map* module;
    const char* path = "<unknown>";
    if (dladdr1(reinterpret_cast<void*>(pc), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP)) {
      pc -= module->l_addr;
      path = *module->l_name ? module->l_name : APEX "/bin/app_process";
    }
    (void)!write(draft_, line, snprintf(line, sizeof line, "\1%lx %.4096s\n", pc, path));
    frames_++;
  }

  int draft_, frames_ = 0;
  bool is_past_handler_ = false;
};
