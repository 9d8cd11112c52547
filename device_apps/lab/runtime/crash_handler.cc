// On a fatal signal, drafts a tombstone and hands it to crash_dump, much as bionic's linker does.
// Nothing here allocates: the crashing thread may hold malloc's lock.
#include "crash_handler.h"

#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>

#include "abort_message.h"
#include "cpu_context.h"
#include "log_buffer.h"
#include "signal_names.h"
#include "unwinder.h"

namespace {

constexpr int kFatalSignals[] = {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGSTKFLT, SIGSYS};

std::atomic<pid_t> dumping_thread;
sigjmp_buf unwinder_faulted;
int draft;

__attribute__((format(printf, 1, 2))) void Write(const char* format, ...) {
  static char text[4608];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  (void)!write(draft, text, strlen(text));
}

void WriteRegisters(const ucontext_t* context) {
  for (size_t i = 0; i < kRegisterCount; i++) {
    Write("%s%-3s %016lx%s", i % 4 ? "  " : "    ", kRegisterNames[i], Register(context, i),
          i % 4 == 3 || i + 1 == kRegisterCount ? "\n" : "");
  }
}

void RunCrashDump() {
  char* const no_words[] = {nullptr};
  char* const words[] = {const_cast<char*>("crash_dump64"), nullptr};
  lseek(draft, 0, SEEK_SET);
  pid_t child = vfork();
  if (child == 0) {
    dup2(draft, STDIN_FILENO);
    execve("/system/bin/crash_dump64", words, no_words);
    _exit(1);
  }
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {}
}

// Straight to the kernel: libsigchain, in front of libc, would keep ART's handlers in place.
void SetKernelHandler(int signal, void (*handler)(int)) {
  struct { void (*handler)(int); unsigned long flags, restorer, mask; } action = {handler, 0, 0, 0};
  unsigned long unblocked = 1ul << (signal - 1);
  syscall(SYS_rt_sigaction, signal, &action, nullptr, sizeof action.mask);
  syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &unblocked, nullptr, sizeof unblocked);
}

void HandleFatalSignal(int signal, siginfo_t* info, void* context) {
  pid_t first = 0;
  if (!dumping_thread.compare_exchange_strong(first, gettid())) {
    if (first == gettid()) siglongjmp(unwinder_faulted, 1);
    for (;;) pause();
  }
  char thread[17] = "", cause[128], address[32] = "--------", line[256];
  prctl(PR_GET_NAME, thread);
  bool sent = info->si_code <= 0;
  int length = snprintf(cause, sizeof cause, "signal %d (%s), code %d (%s", signal, SignalName(signal),
                        info->si_code, CodeName(signal, info->si_code));
  if (sent && info->si_pid != getpid()) {
    snprintf(cause + length, sizeof cause - length, " from pid %d, uid %d", info->si_pid, info->si_uid);
  }
  if (!sent) snprintf(address, sizeof address, "0x%lx", reinterpret_cast<uintptr_t>(info->si_addr));
  snprintf(line, sizeof line, "Fatal %s)%s%s in tid %d (%s), pid %d (main)", cause,
           sent ? "" : ", fault addr ", sent ? "" : address, gettid(), thread, getpid());
  log_append(LOG_CRASH, LOG_FATAL, "libc", line);

  draft = memfd_create("tombstone", MFD_CLOEXEC);
  Write("ABI: '%s'\npid: %d, tid: %d, name: %s  >>> app_process <<<\nuid: %d\n%s), fault addr %s\n",
        kAbi, getpid(), gettid(), thread, getuid(), cause, address);
  if (signal == SIGSEGV && !sent && reinterpret_cast<uintptr_t>(info->si_addr) < 4096) {
    Write("Cause: null pointer dereference\n");
  }
  if (*get_abort_message()) Write("Abort message: '%s'\n", get_abort_message());
  WriteRegisters(static_cast<ucontext_t*>(context));
  Write("\nbacktrace:\n");
  // A stack that is damaged can fault the unwinder, which must then come back here.
  unsigned long faults = 1ul << (SIGSEGV - 1) | 1ul << (SIGBUS - 1);
  syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &faults, nullptr, sizeof faults);
  if (!sigsetjmp(unwinder_faulted, 1)) WriteStack(static_cast<ucontext_t*>(context), draft);
  RunCrashDump();
  SetKernelHandler(signal, SIG_DFL);
  syscall(SYS_tgkill, getpid(), gettid(), signal);
}

}  // namespace

void InstallCrashHandler() {
  struct sigaction action = {};
  action.sa_sigaction = HandleFatalSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  for (int signal : kFatalSignals) sigaction(signal, &action, nullptr);
}
