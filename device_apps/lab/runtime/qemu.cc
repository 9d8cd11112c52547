// Makes up for what qemu does otherwise than a kernel and a CPU.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>

namespace {

// Held while a page has another protection than its owner gave it.
pthread_mutex_t protections = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

// Visits each part of the range that one mapping holds, with permissions such as "rw-s".
template <typename Visit>
void ForEachMapping(void* start, size_t size, Visit visit) {
  uintptr_t first = reinterpret_cast<uintptr_t>(start), from, to;
  char permissions[5];
  FILE* maps = fopen("/proc/self/maps", "re");
  while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &from, &to, permissions) == 3 && from < first + size) {
    from = std::max(from, first);
    to = std::min(to, first + size);
    if (from < to) visit(reinterpret_cast<char*>(from), to - from, permissions);
  }
  fclose(maps);
}

// The host never runs this code, so it would merge it with a neighbour that is not executable, and
// /proc/self/maps would call neither so. It keeps locked pages apart from others.
void KeepApart(void* start, size_t size) {
  int error = errno;
  mlock(start, size);
  errno = error;
}

// Through a pipe, so that an address that is not mapped gives an error and no signal.
ssize_t CopyWithin(const iovec* to, unsigned long to_count, const iovec* from, unsigned long from_count) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) return -1;
  ssize_t copied = 0, wanted = 0;
  for (size_t i = 0, j = 0, written = 0, taken = 0; i < to_count && j < from_count && copied == wanted;) {
    char *target = static_cast<char*>(to[i].iov_base) + written, *source = static_cast<char*>(from[j].iov_base) + taken;
    size_t in_page = PIPE_BUF - reinterpret_cast<uintptr_t>(source) % PIPE_BUF;
    ssize_t size = std::min({to[i].iov_len - written, from[j].iov_len - taken, in_page});
    wanted += size;
    if (write(ends[1], source, size) == size && read(ends[0], target, size) == size) copied += size;
    if ((written += size) == to[i].iov_len) i++, written = 0;
    if ((taken += size) == from[j].iov_len) j++, taken = 0;
  }
  close(ends[0]);
  close(ends[1]);
  if (copied || !wanted) return copied;
  errno = EFAULT;
  return -1;
}

}  // namespace

// qemu reports success and does nothing. A kernel zeroes shared pages, and refuses private ones.
extern "C" int madvise(void* start, size_t size, int advice) noexcept {
  if (advice != MADV_REMOVE) return syscall(SYS_madvise, start, size, advice);
  int error = 0;
  ForEachMapping(start, size, [&](char* part, size_t bytes, const char* permissions) {
    if (permissions[3] != 's') error = EINVAL;
    else if (permissions[1] != 'w') error = EACCES;
    else memset(part, 0, bytes);
  });
  return error ? (errno = error, -1) : 0;
}

// qemu has neither of these. Unwinders and frameworks use them to touch their own memory safely.
extern "C" ssize_t process_vm_readv(pid_t pid, const iovec* local, unsigned long local_count, const iovec* remote,
                                    unsigned long remote_count, unsigned long) noexcept {
  return pid == getpid() ? CopyWithin(local, local_count, remote, remote_count) : (errno = EPERM, -1);
}

extern "C" ssize_t process_vm_writev(pid_t pid, const iovec* local, unsigned long local_count, const iovec* remote,
                                     unsigned long remote_count, unsigned long) noexcept {
  return pid == getpid() ? CopyWithin(remote, remote_count, local, local_count) : (errno = EPERM, -1);
}

// A library can be too large to lock, but the host also keeps apart mappings of a file that was opened twice.
extern "C" void* mmap(void* start, size_t size, int protection, int flags, int file, off_t offset) noexcept {
  int again = -1;
  if (protection & PROT_EXEC && !(flags & MAP_ANONYMOUS)) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    again = open(path, (fcntl(file, F_GETFL) & O_ACCMODE) | O_CLOEXEC);
  }
  long mapped = syscall(SYS_mmap, start, size, protection, flags, again < 0 ? file : again, offset);
  if (again >= 0) close(again);
  if (mapped != -1 && protection & PROT_EXEC && flags & MAP_ANONYMOUS) KeepApart(reinterpret_cast<void*>(mapped), size);
  return reinterpret_cast<void*>(mapped);
}
extern "C" void* mmap64(void*, size_t, int, int, int, off64_t) noexcept __attribute__((alias("mmap")));

// Where the range has a hole, a kernel changes the pages before it, and qemu only seems to.
// Inline hookers that round their pool up past the end of their library rely on that.
extern "C" int mprotect(void* start, size_t size, int protection) noexcept {
  if (protection & PROT_EXEC) pthread_mutex_lock(&protections);
  int result = syscall(SYS_mprotect, start, size, protection);
  if (result && errno == ENOMEM) {
    size_t page = getpagesize();
    for (size_t done = 0; done < size && !syscall(SYS_mprotect, static_cast<char*>(start) + done, page, protection);) done += page;
    errno = ENOMEM;
  }
  if (protection & PROT_EXEC) KeepApart(start, size), pthread_mutex_unlock(&protections);
  return result;
}

namespace art {

// The JIT writes code through a second mapping, which qemu does not see, and qemu ignores a flush of
// the instruction cache. So where the JIT reuses memory, it would run what was there before.
// A write through the executable mapping makes it translate that code again.
bool FlushCpuCaches(void* start, void* end) {
  pthread_mutex_lock(&protections);
  ForEachMapping(start, static_cast<char*>(end) - static_cast<char*>(start), [](char* part, size_t bytes, const char* permissions) {
    if (permissions[2] != 'x') return;
    size_t page = getpagesize(), before = reinterpret_cast<uintptr_t>(part) % page;
    bool is_read_only = permissions[1] != 'w';
    if (is_read_only) syscall(SYS_mprotect, part - before, before + bytes, PROT_READ | PROT_WRITE | PROT_EXEC);
    for (char* at = part; at < part + bytes; at += page - reinterpret_cast<uintptr_t>(at) % page) {
      *static_cast<volatile char*>(at) = *at;
    }
    if (is_read_only) syscall(SYS_mprotect, part - before, before + bytes, PROT_READ | PROT_EXEC);
  });
  pthread_mutex_unlock(&protections);
  return true;
}

}  // namespace art
