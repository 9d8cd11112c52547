// Threads and their locks.
#include "bionic.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>

// On arm64 glibc's types are 8 bytes longer than bionic's. Only initialising touches those bytes.
#define BIONIC_MUTEX_BYTES 40
#define BIONIC_ATTRIBUTE_BYTES 56

BIONIC(int, pthread_mutex_init, void* mutex, const pthread_mutexattr_t* attributes) {
  pthread_mutex_t whole;
  int result = pthread_mutex_init(&whole, attributes);
  memcpy(mutex, &whole, BIONIC_MUTEX_BYTES);
  return result;
}

BIONIC(int, pthread_attr_init, void* attributes) {
  pthread_attr_t whole;
  int result = pthread_attr_init(&whole);
  memcpy(attributes, &whole, BIONIC_ATTRIBUTE_BYTES);
  return result;
}

// bionic's static initialisers put a recursive or error-checking type where glibc has its lock.
static pthread_mutex_t* adopted(pthread_mutex_t* mutex) {
  int word = __atomic_load_n(&mutex->__data.__lock, __ATOMIC_ACQUIRE);
  if (word == PTHREAD_MUTEX_RECURSIVE << 14 || word == PTHREAD_MUTEX_ERRORCHECK << 14) {
    mutex->__data.__kind = word >> 14;
    __atomic_compare_exchange_n(&mutex->__data.__lock, &word, 0, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
  }
  return mutex;
}

BIONIC(int, pthread_mutex_lock, pthread_mutex_t* mutex) { return pthread_mutex_lock(adopted(mutex)); }
BIONIC(int, pthread_mutex_trylock, pthread_mutex_t* mutex) { return pthread_mutex_trylock(adopted(mutex)); }
BIONIC(int, pthread_mutex_timedlock, pthread_mutex_t* mutex, const struct timespec* until) {
  return pthread_mutex_timedlock(adopted(mutex), until);
}

BIONIC(int, pthread_getattr_np, pthread_t thread, void* attributes) {
  pthread_attr_t whole;
  int result = pthread_getattr_np(thread, &whole);
  memcpy(attributes, &whole, BIONIC_ATTRIBUTE_BYTES);
  return result;
}

// bionic takes smaller stacks than glibc.
BIONIC(int, pthread_attr_setstacksize, pthread_attr_t* attributes, size_t size) {
  size_t least = PTHREAD_STACK_MIN;
  return pthread_attr_setstacksize(attributes, size < least ? least : size);
}

// The kernel makes the id of a thread's clock from the thread's.
BIONIC(pid_t, pthread_gettid_np, pthread_t thread) {
  clockid_t clock;
  return pthread_getcpuclockid(thread, &clock) ? -1 : ~(clock >> 3);
}

struct cleanup {
  struct cleanup* previous;
  void (*routine)(void*);
  void* argument;
};
static __thread struct cleanup* cleanups;

BIONIC(void, __pthread_cleanup_push, struct cleanup* cleanup, void (*routine)(void*), void* argument) {
  *cleanup = (struct cleanup){cleanups, routine, argument};
  cleanups = cleanup;
}

BIONIC(void, __pthread_cleanup_pop, struct cleanup* cleanup, int execute) {
  cleanups = cleanup->previous;
  if (execute) cleanup->routine(cleanup->argument);
}

BIONIC(void, pthread_exit, void* result) {
  while (cleanups) bionic___pthread_cleanup_pop(cleanups, 1);
  pthread_exit(result);
}

SAME(pthread_atfork)
ALIAS(__errno, __errno_location)
