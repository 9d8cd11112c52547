// Signals. A handler's ucontext is the kernel's on both sides, so it needs no translation.
#include "bionic.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/signalfd.h>

// bionic's signal set is the kernel's one word.
typedef unsigned long signals;

BIONIC(int, sigemptyset, signals* set) { return *set = 0, 0; }
BIONIC(int, sigfillset, signals* set) { return *set = ~0ul, 0; }
BIONIC(int, sigaddset, signals* set, int signal) { return *set |= 1ul << (signal - 1), 0; }
BIONIC(int, sigdelset, signals* set, int signal) { return *set &= ~(1ul << (signal - 1)), 0; }
BIONIC(int, sigismember, const signals* set, int signal) { return *set >> (signal - 1) & 1; }

BIONIC(int, sigprocmask, int how, const signals* next, signals* previous) {
  sigset_t in = {{next ? *next : 0}}, out;
  int result = sigprocmask(how, next ? &in : NULL, &out);
  if (!result && previous) *previous = out.__val[0];
  return result;
}

BIONIC(int, pthread_sigmask, int how, const signals* next, signals* previous) {
  return bionic_sigprocmask(how, next, previous) ? errno : 0;
}

struct bionic_action {
  int flags;
  void (*handler)(int, siginfo_t*, void*);
  signals mask;
  void* restorer;
};

BIONIC(int, sigaction, int signal, const struct bionic_action* next, struct bionic_action* previous) {
  struct sigaction in = {0}, out;
  if (next) in = (struct sigaction){.sa_flags = next->flags, .sa_sigaction = next->handler, .sa_mask = {{next->mask}}};
  int result = sigaction(signal, next ? &in : NULL, &out);
  if (!result && previous) *previous = (struct bionic_action){out.sa_flags, out.sa_sigaction, out.sa_mask.__val[0], NULL};
  return result;
}

#define WIDE(set) ((set) ? &(sigset_t){{*(set)}} : NULL)

BIONIC(int, sigsuspend, const signals* set) { return sigsuspend(WIDE(set)); }
BIONIC(int, sigwait, const signals* set, int* signal) { return sigwait(WIDE(set), signal); }
BIONIC(int, sigwaitinfo, const signals* set, siginfo_t* info) { return sigwaitinfo(WIDE(set), info); }
BIONIC(int, signalfd, int file, const signals* set, int flags) { return signalfd(file, &(sigset_t){{*set}}, flags); }
BIONIC(int, sigtimedwait, const signals* set, siginfo_t* info, const struct timespec* limit) {
  return sigtimedwait(WIDE(set), info, limit);
}
BIONIC(int, ppoll, struct pollfd* files, nfds_t count, const struct timespec* limit, const signals* set) {
  return ppoll(files, count, limit, WIDE(set));
}
BIONIC(int, pselect, int count, fd_set* in, fd_set* out, fd_set* errors, const struct timespec* limit, const signals* set) {
  return pselect(count, in, out, errors, limit, WIDE(set));
}
BIONIC(int, sigpending, signals* set) {
  sigset_t out;
  int result = sigpending(&out);
  *set = out.__val[0];
  return result;
}

// On 64-bit CPUs these are the plain ones.
#define ALSO_64(name) ALIAS(name##64, bionic_##name)
ALSO_64(sigaction) ALSO_64(sigaddset) ALSO_64(sigdelset) ALSO_64(sigemptyset) ALSO_64(sigfillset) ALSO_64(sigismember)
ALSO_64(sigpending) ALSO_64(sigprocmask) ALSO_64(sigsuspend) ALSO_64(sigwait) ALSO_64(pthread_sigmask)
