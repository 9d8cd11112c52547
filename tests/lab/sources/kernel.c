// What ART relies on a kernel and a CPU to do.
#include "checks.h"

enum { READ = 1, WRITE = 2, RUN = 4, SHARED = 1, PRIVATE = 2, FIXED = 0x10, ANONYMOUS = 0x20, MADV_REMOVE = 9, EINVAL = 22, PAGE = 4096 };
struct part { void* start; size_t size; };

int madvise(void* start, size_t size, int advice), ftruncate(int file, long size);
int getpid(void), munmap(void* start, size_t size), mprotect(void* start, size_t size, int protection);
long process_vm_readv(int pid, struct part* to, long to_count, struct part* from, long from_count, long flags);
long syscall(long number, ...);

// Android 10's libc has no function for it.
#ifdef __x86_64__
enum { MEMFD_CREATE = 319 };
#else
enum { MEMFD_CREATE = 279 };
#endif

static char* filled_pages(int sharing) { return memset(mmap(NULL, 2 * PAGE, READ | WRITE, sharing | ANONYMOUS, -1, 0), 7, 2 * PAGE); }

// As the JIT does: through one mapping, to run through another.
static int run_new_code(char* writable, char* runnable, int result) {
#ifdef __x86_64__
  uint32_t code[] = {0xb8 | result << 8, 0xc300};  // mov $result, %eax; ret
#else
  uint32_t code[] = {0x52800000 | result << 5, 0xd65f03c0};  // mov w0, result; ret
#endif
  memcpy(writable, code, sizeof code);
#ifdef __aarch64__
  // The lab's own, which takes the place of ART's.
  void (*flush)(void*, void*) = dlsym(NULL, "_ZN3art14FlushCpuCachesEPvS0_");
  flush(runnable, runnable + sizeof code);
#endif
  return ((int (*)(void))runnable)();
}

CHECKS {
  char *shared = filled_pages(SHARED), *private = filled_pages(PRIVATE), copy[8] = "";
  CHECK(!madvise(shared, PAGE, MADV_REMOVE) && shared[PAGE - 1] == 0 && shared[PAGE] == 7);
  CHECK(madvise(private, PAGE, MADV_REMOVE) && *__errno() == EINVAL && private[0] == 7);

  munmap(private + PAGE, PAGE);
  struct part to = {copy, sizeof copy}, across_the_end = {private + PAGE - 3, sizeof copy}, nowhere = {NULL, 1};
  CHECK(process_vm_readv(getpid(), &to, 1, &across_the_end, 1, 0) == 3 && copy[2] == 7);
  CHECK(process_vm_readv(getpid(), &to, 1, &nowhere, 1, 0) == -1);
  CHECK(mprotect(private, 2 * PAGE, READ | WRITE | RUN) && run_new_code(private, private, 3) == 3);

  int cache = syscall(MEMFD_CREATE, "cache", 0);
  ftruncate(cache, 2 * PAGE);
  char *data = mmap(NULL, 2 * PAGE, READ, SHARED, cache, 0), *writable = mmap(NULL, PAGE, READ | WRITE, SHARED, cache, PAGE);
  char* runnable = mmap(data + PAGE, PAGE, READ | RUN, SHARED | FIXED, cache, PAGE);
  CHECK(run_new_code(writable, runnable, 1) == 1);
  CHECK(run_new_code(writable, runnable, 2) == 2);
}
