// The NDK's system libstdc++.so, which has only new, delete and the guards of static variables.
#include "bionic.h"

#include <stdlib.h>

FORWARD(_Znwm, malloc) FORWARD(_Znam, malloc) FORWARD(_ZnwmRKSt9nothrow_t, malloc) FORWARD(_ZnamRKSt9nothrow_t, malloc)
FORWARD(_ZdlPv, free) FORWARD(_ZdaPv, free) FORWARD(_ZdlPvRKSt9nothrow_t, free) FORWARD(_ZdaPvRKSt9nothrow_t, free)
FORWARD(__cxa_pure_virtual, abort)
const char _ZSt7nothrow = 0;

int sched_yield(void);

struct guard {
  char is_done, is_taken;
};

int __cxa_guard_acquire(struct guard* guard) {
  while (!__atomic_load_n(&guard->is_done, __ATOMIC_ACQUIRE)) {
    if (!__atomic_exchange_n(&guard->is_taken, 1, __ATOMIC_ACQUIRE)) return 1;
    sched_yield();
  }
  return 0;
}

void __cxa_guard_release(struct guard* guard) { __atomic_store_n(&guard->is_done, 1, __ATOMIC_RELEASE); }
void __cxa_guard_abort(struct guard* guard) { __atomic_store_n(&guard->is_taken, 0, __ATOMIC_RELEASE); }
