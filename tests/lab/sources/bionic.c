// Uses what has another ABI in bionic than in glibc. A fence after a structure shows a write past its end.
#include "checks.h"

#define FENCED(name, words) struct { long value[words], fence[24]; } name = {{0}, {0}}; memset(name.fence, 7, sizeof name.fence)
#define IS_WHOLE(name) is_whole((char*)name.fence, sizeof name.fence)

struct action { int flags; void (*handler)(int, void*, char*); unsigned long mask; void* restorer; };
int sigaction(int signal, const struct action* next, struct action* previous);
int sigprocmask(int how, const unsigned long* next, unsigned long* previous);
int sigsetjmp(long* buffer, int with_mask) __attribute__((returns_twice));
void siglongjmp(long* buffer, int value);
int raise(int signal), gettid(void), pthread_gettid_np(long thread), pthread_getattr_np(long thread, long* attributes);
long pthread_self(void), sysconf(int name), labs(long number);
int pthread_mutex_lock(int* mutex), pthread_mutex_trylock(int* mutex), fprintf(void* stream, const char* format, ...);
int regcomp(long* regex, const char* pattern, int flags), regexec(long* regex, const char* text, size_t count, long* found, int flags);
int __system_property_get(const char* name, char* value), android_get_device_api_level(void), atoi(const char* text);
int compress(void* to, unsigned long* size, const void* from, unsigned long count);
int uncompress(void* to, unsigned long* size, const void* from, unsigned long count);
int ATrace_isEnabled(void), close(int file);
void syslog(int priority, const char* format, ...), *_Znwm(size_t size);
char* basename(const char* path);
extern char __sF[][152], **environ;
extern const char* _ctype_;
extern uintptr_t __stack_chk_guard;

#ifdef __x86_64__
enum { JMP_BUF_WORDS = 11, PC_IN_UCONTEXT = 168, TRAP_BYTES = 0 };
#define TRAP "int3\nafter_trap:"
#else
enum { JMP_BUF_WORDS = 32, PC_IN_UCONTEXT = 440, TRAP_BYTES = 4 };
#define TRAP "brk 0\nafter_trap:"
#endif
enum { SIGTRAP = 5, SIGUSR2 = 12, SA_SIGINFO = 4, EBADF = 9 };
extern char after_trap[] __attribute__((visibility("hidden")));

static long* landing;
static char* volatile trapped_at;

static int is_whole(const char* fence, size_t size) {
  while (size && fence[size - 1] == 7) size--;
  return !size;
}

static void jump_out(int signal, void* info, char* context) { siglongjmp(landing, 42); }
static void step_over(int signal, void* info, char* context) { trapped_at = *(char**)(context + PC_IN_UCONTEXT) += TRAP_BYTES; }

static void check_signals(void) {
  FENCED(buffer, JMP_BUF_WORDS);
  landing = buffer.value;
  sigaction(SIGUSR2, &(struct action){SA_SIGINFO, jump_out}, NULL);
  int value = sigsetjmp(buffer.value, 1);
  if (!value) raise(SIGUSR2);
  unsigned long blocked;
  sigprocmask(0, NULL, &blocked);
  CHECK(value == 42 && IS_WHOLE(buffer) && !(blocked >> (SIGUSR2 - 1) & 1));

  sigaction(SIGTRAP, &(struct action){SA_SIGINFO, step_over}, NULL);
  __asm__ volatile(TRAP);
  CHECK(trapped_at == after_trap);
}

static void check_threads(void) {
  FENCED(attributes, 7);
  CHECK(!pthread_getattr_np(pthread_self(), attributes.value) && IS_WHOLE(attributes));
  CHECK(pthread_gettid_np(pthread_self()) == gettid());
  int recursive[10] = {1 << 14};
  CHECK(!pthread_mutex_lock(recursive) && !pthread_mutex_trylock(recursive));
}

static void check_text(void) {
  FENCED(regex, 4);
  long found[4];
  CHECK(!regcomp(regex.value, "lib(.*)\\.so$", 1) && IS_WHOLE(regex));
  CHECK(!regexec(regex.value, "/libart.so", 2, found, 0) && found[2] == 4 && found[3] == 7);
  CHECK(_ctype_[1 + 'A'] == 0x41 && _ctype_[1 + '7'] == 4);
  CHECK(!strcmp(basename("/system/lib64/"), "lib64"));
  CHECK(fprintf(__sF[2], "to stderr") == 9);
}

CHECKS {
  check_signals();
  check_threads();
  check_text();
  char level[92], packed[64], unpacked[8];
  unsigned long packed_size = sizeof packed, size = sizeof unpacked;
  CHECK(__system_property_get("ro.build.version.sdk", level) && atoi(level) == android_get_device_api_level());
  CHECK(!compress(packed, &packed_size, "zlib", 5) && !uncompress(unpacked, &size, packed, packed_size) && !strcmp(unpacked, "zlib"));
  CHECK(sysconf(0x27) == 4096 && close(-1) && *__errno() == EBADF);
  CHECK(__stack_chk_guard && *environ && labs(-3) == 3 && _Znwm(8) && !ATrace_isEnabled());
  CHECK(dlsym(dlopen("libc.so", 0), "sigaction") == sigaction && dlsym(NULL, "sigaction") == sigaction);
  syslog(3, "through %s", "syslog");
}
