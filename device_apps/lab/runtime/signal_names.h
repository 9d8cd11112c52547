#pragma once

#include <signal.h>

#define NAMED(value) \
  case value:        \
    return #value;

inline const char* SignalName(int signal) {
  switch (signal) {
    NAMED(SIGILL) NAMED(SIGTRAP) NAMED(SIGABRT) NAMED(SIGBUS)
    NAMED(SIGFPE) NAMED(SIGSEGV) NAMED(SIGSTKFLT) NAMED(SIGSYS)
  }
  return "?";
}

inline const char* CodeName(int signal, int code) {
  switch (code) { NAMED(SI_USER) NAMED(SI_KERNEL) NAMED(SI_QUEUE) NAMED(SI_TKILL) }
  if (signal == SIGSEGV) switch (code) { NAMED(SEGV_MAPERR) NAMED(SEGV_ACCERR) }
  if (signal == SIGBUS) switch (code) { NAMED(BUS_ADRALN) NAMED(BUS_ADRERR) NAMED(BUS_OBJERR) }
  if (signal == SIGILL) switch (code) { NAMED(ILL_ILLOPC) NAMED(ILL_ILLOPN) NAMED(ILL_PRVOPC) }
  if (signal == SIGFPE) switch (code) { NAMED(FPE_INTDIV) NAMED(FPE_INTOVF) }
  if (signal == SIGTRAP) switch (code) { NAMED(TRAP_BRKPT) NAMED(TRAP_TRACE) }
  return "?";
}

#undef NAMED
