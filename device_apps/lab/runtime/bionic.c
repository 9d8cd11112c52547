// Lets NDK-built libraries load on glibc: exports, under the version LIBC, what they import from
// bionic. bionic_same.txt lists the calls whose ABI is the same in both; the rest are translated
// here. A call that is in neither is reported as missing, never guessed at.
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abort_message.h"

#define EXPORT(name) __asm__(".symver bionic_" #name "," #name "@LIBC");
#define BIONIC(type, name, ...) EXPORT(name) type bionic_##name(__VA_ARGS__)
#ifdef __x86_64__
#define JUMP(name) "jmp " #name "@PLT"
#else
#define JUMP(name) "b " #name
#endif
#define ALIAS(name, target)                                                                   \
  __asm__(".text\n.globl bionic_" #name "\n.type bionic_" #name ",%function\nbionic_" #name ": " \
          JUMP(target));                                                                      \
  EXPORT(name)
#define SAME(name) ALIAS(name, name)
#include "bionic_same.h"

ALIAS(__errno, __errno_location)
ALIAS(strerror_r, __xpg_strerror_r)
ALIAS(android_set_abort_message, set_abort_message)
// On Android a long double has 128 bits on x86_64 too.
ALIAS(strtold, strtof128)
ALIAS(strtold_l, strtof128_l)
ALIAS(wcstold, wcstof128)

// Before API 23, the standard streams were elements of this array.
char bionic___sF[3][152];
void *bionic_stdin = bionic___sF[0], *bionic_stdout = bionic___sF[1], *bionic_stderr = bionic___sF[2];
EXPORT(__sF) EXPORT(stdin) EXPORT(stdout) EXPORT(stderr)

static FILE* stream(void* file) {
  return file == bionic___sF[0] ? stdin : file == bionic___sF[1] ? stdout : file == bionic___sF[2] ? stderr : file;
}

BIONIC(int, fclose, void* file) { return fclose(stream(file)); }
BIONIC(int, feof, void* file) { return feof(stream(file)); }
BIONIC(int, ferror, void* file) { return ferror(stream(file)); }
BIONIC(int, fflush, void* file) { return fflush(stream(file)); }
BIONIC(int, fgetc, void* file) { return fgetc(stream(file)); }
BIONIC(int, getc, void* file) { return getc(stream(file)); }
BIONIC(int, fileno, void* file) { return fileno(stream(file)); }
BIONIC(long, ftell, void* file) { return ftell(stream(file)); }
BIONIC(long, ftello, void* file) { return ftello(stream(file)); }
BIONIC(int, fseek, void* file, long offset, int from) { return fseek(stream(file), offset, from); }
BIONIC(int, fseeko, void* file, long offset, int from) { return fseeko(stream(file), offset, from); }
BIONIC(int, fputc, int c, void* file) { return fputc(c, stream(file)); }
BIONIC(int, ungetc, int c, void* file) { return ungetc(c, stream(file)); }
BIONIC(int, fputs, const char* text, void* file) { return fputs(text, stream(file)); }
BIONIC(char*, fgets, char* to, int size, void* file) { return fgets(to, size, stream(file)); }
BIONIC(ssize_t, getline, char** to, size_t* size, void* file) { return getline(to, size, stream(file)); }
BIONIC(size_t, fread, void* to, size_t size, size_t count, void* file) { return fread(to, size, count, stream(file)); }
BIONIC(size_t, fwrite, void* from, size_t size, size_t count, void* file) { return fwrite(from, size, count, stream(file)); }
BIONIC(int, vfprintf, void* file, const char* format, va_list arguments) { return vfprintf(stream(file), format, arguments); }
BIONIC(int, fprintf, void* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int result = vfprintf(stream(file), format, arguments);
  va_end(arguments);
  return result;
}

BIONIC(size_t, strlcpy, char* to, const char* from, size_t size) { return snprintf(to, size, "%s", from); }
BIONIC(size_t, strlcat, char* to, const char* from, size_t size) {
  size_t used = strnlen(to, size);
  return used + snprintf(to + used, size - used, "%s", from);
}
// The trailing arguments of these are buffer sizes for bionic's bounds checks, which the lab omits.
ALIAS(__strlcpy_chk, bionic_strlcpy)
ALIAS(__strlcat_chk, bionic_strlcat)
ALIAS(__strlen_chk, strlen)
ALIAS(__strchr_chk, strchr)
ALIAS(__strrchr_chk, strrchr)
ALIAS(__memchr_chk, memchr)
ALIAS(__strncpy_chk2, strncpy)
ALIAS(__write_chk, write)
ALIAS(__fgets_chk, bionic_fgets)
ALIAS(__fread_chk, bionic_fread)
ALIAS(__fwrite_chk, bionic_fwrite)

BIONIC(void, __assert2, const char* file, int line, const char* function, const char* condition) {
  char message[1024];
  snprintf(message, sizeof message, "%s:%d: %s: assertion \"%s\" failed", file, line, function, condition);
  set_abort_message(message);
  abort();
}

BIONIC(const char*, getprogname, void) { return program_invocation_short_name; }

BIONIC(long, sysconf, int name) {
  if (name == 0x27 || name == 0x28) return sysconf(_SC_PAGESIZE);
  if (name == 0x60) return sysconf(_SC_NPROCESSORS_CONF);
  if (name == 0x61) return sysconf(_SC_NPROCESSORS_ONLN);
  errno = EINVAL;
  return -1;
}

BIONIC(int, __system_property_get, const char* name, char* value) {
  char line[256], found[128];
  FILE* properties = fopen("/dev/properties", "re");
  value[0] = '\0';
  while (properties && fgets(line, sizeof line, properties)) {
    char text[92] = "";
    if (sscanf(line, "[%127[^]]]: [%91[^]]", found, text) >= 1 && !strcmp(found, name)) strcpy(value, text);
  }
  if (properties) fclose(properties);
  return strlen(value);
}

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
