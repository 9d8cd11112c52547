// Walks a stack with Android's own unwinder, which names interpreted, JIT and AOT frames.
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unwindstack/AndroidUnwinder.h>

#include <string>

#include "gcc_unwinder.h"

namespace {

constexpr unsigned kDeadlineSeconds = 10;
alignas(16) char stack[1 << 20];
int draft_file;

int Unwind(void* context) {
  // Straight to the kernel, past libsigchain: a fault or the deadline must end this process.
  for (int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGALRM}) {
    unsigned long by_default[4] = {}, none = 0;
    syscall(SYS_rt_sigaction, signal, by_default, nullptr, sizeof none);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none, nullptr, sizeof none);
  }
  alarm(kDeadlineSeconds);
  unwindstack::AndroidLocalUnwinder unwinder;
  unwindstack::AndroidUnwinderData found(size_t{kMostFrames});
  if (!unwinder.Unwind(context, found)) return 1;
  std::string text;
  for (const auto& frame : found.frames) text += "    " + unwinder.FormatFrame(frame) + "\n";
  return write(draft_file, text.data(), text.size()) < 0;
}

// As debuggerd does. Else one of them may end the process before its tombstone is written.
// The crash handler parks a thread that gets a fatal signal while another dumps.
void StopOtherThreads() {
  alignas(dirent64) static char entries[4096];
  int tasks = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  for (ssize_t size; (size = getdents64(tasks, entries, sizeof entries)) > 0;) {
    for (char* at = entries; at < entries + size; at += reinterpret_cast<dirent64*>(at)->d_reclen) {
      pid_t thread = atoi(reinterpret_cast<dirent64*>(at)->d_name);
      if (thread && thread != gettid()) tgkill(getpid(), thread, SIGSTKFLT);
    }
  }
  close(tasks);
}

}  // namespace

// It allocates, so it runs in a copy of this process, which may die or hang on a damaged heap.
void WriteStack(ucontext_t* context, int draft) {
  StopOtherThreads();
  draft_file = draft;
  int status = 1;
  pid_t copy = clone(Unwind, stack + sizeof stack, SIGCHLD, context);
  while (copy > 0 && waitpid(copy, &status, 0) < 0 && errno == EINTR) {}
  if (status != 0) GccUnwinder(draft).WriteStack(context);
}
