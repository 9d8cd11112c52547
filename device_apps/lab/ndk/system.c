// What asks the system or tells it something, where bionic has its own numbers, layouts or names.
#include "bionic.h"

#include <dlfcn.h>
#include <errno.h>
#include <netdb.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/select.h>
#include <unistd.h>

#include "../runtime/abort_message.h"

#include "same.h"

int __android_log_vprint(int priority, const char* tag, const char* format, va_list arguments);

// The trailing arguments of these are buffer sizes for bionic's bounds checks, which the lab omits.
#define UNCHECKED(name) ALIAS(__##name##_chk, name)
UNCHECKED(getcwd) UNCHECKED(poll) UNCHECKED(pread) UNCHECKED(pread64) UNCHECKED(pwrite) UNCHECKED(pwrite64)
UNCHECKED(readlink) UNCHECKED(readlinkat) UNCHECKED(umask) UNCHECKED(write)

BIONIC(ssize_t, __recvfrom_chk, int from, void* to, size_t count, size_t size, int flags, struct sockaddr* address, socklen_t* length) {
  return recvfrom(from, to, count, flags, address, length);
}
BIONIC(ssize_t, __sendto_chk, int to, const void* from, size_t count, size_t size, int flags, const struct sockaddr* address, socklen_t length) {
  return sendto(to, from, count, flags, address, length);
}
BIONIC(void, __FD_SET_chk, int file, fd_set* set) { FD_SET(file, set); }
BIONIC(void, __FD_CLR_chk, int file, fd_set* set) { FD_CLR(file, set); }
BIONIC(int, __FD_ISSET_chk, int file, fd_set* set) { return FD_ISSET(file, set); }

ALIAS(android_set_abort_message, set_abort_message)

BIONIC(void, __assert2, const char* file, int line, const char* function, const char* condition) {
  char message[1024];
  snprintf(message, sizeof message, "%s:%d: %s: assertion \"%s\" failed", file, line, function, condition);
  set_abort_message(message);
  abort();
}
BIONIC(void, __assert, const char* file, int line, const char* condition) { bionic___assert2(file, line, "", condition); }

BIONIC(const char*, getprogname, void) { return program_invocation_short_name; }

// bionic's syslog writes to Android's log.
static const char* syslog_tag;
BIONIC(void, openlog, const char* tag) { syslog_tag = tag; }
BIONIC(void, closelog, void) { syslog_tag = NULL; }
BIONIC(void, vsyslog, int priority, const char* format, va_list arguments) {
  __android_log_vprint("\6\6\6\6\5\4\4\3"[priority & 7], syslog_tag, format, arguments);
}
BIONIC(void, syslog, int priority, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  bionic_vsyslog(priority, format, arguments);
  va_end(arguments);
}

BIONIC(long, sysconf, int name) {
  switch (name) {
    case 0x00: return sysconf(_SC_ARG_MAX);
    case 0x06: return sysconf(_SC_CLK_TCK);
    case 0x0b: return sysconf(_SC_OPEN_MAX);
    case 0x26: return sysconf(_SC_IOV_MAX);
    case 0x27: case 0x28: return sysconf(_SC_PAGESIZE);
    case 0x47: case 0x48: return 1024;  // the room that getgrnam_r and getpwnam_r need
    case 0x60: return sysconf(_SC_NPROCESSORS_CONF);
    case 0x61: return sysconf(_SC_NPROCESSORS_ONLN);
    case 0x62: return sysconf(_SC_PHYS_PAGES);
    case 0x63: return sysconf(_SC_AVPHYS_PAGES);
  }
  errno = EINVAL;
  return -1;
}

BIONIC(long, pathconf, const char* path, int name) {
  static const int names[] = {_PC_FILESIZEBITS, _PC_LINK_MAX, _PC_MAX_CANON, _PC_MAX_INPUT, _PC_NAME_MAX, _PC_PATH_MAX, _PC_PIPE_BUF};
  return pathconf(path, (size_t)name < sizeof names / sizeof *names ? names[name] : -1);
}

BIONIC(void, arc4random_buf, char* to, size_t size) {
  for (ssize_t got; size; to += got, size -= got) {
    if ((got = getrandom(to, size, 0)) < 0) got = 0;
  }
}
BIONIC(uint32_t, arc4random, void) {
  uint32_t number;
  bionic_arc4random_buf((char*)&number, sizeof number);
  return number;
}
BIONIC(uint32_t, arc4random_uniform, uint32_t bound) { return (uint64_t)bionic_arc4random() * bound >> 32; }

// The lab has no network, which is how a phone without one answers.
enum { BIONIC_EAI_NODATA = 7 };
BIONIC(int, getaddrinfo, void) { return BIONIC_EAI_NODATA; }
BIONIC(const char*, gai_strerror, void) { return "No address associated with hostname"; }
SAME(freeaddrinfo) SAME(gethostbyname)
ALIAS(__get_h_errno, __h_errno_location)

// A build cannot make namespaces, so only a library that comes as an open file is special.
struct dlextinfo {
  uint64_t flags;
  void* reserved_address;
  size_t reserved_size;
  int relro_file, library_file;
};
enum { ANDROID_DLEXT_USE_LIBRARY_FD = 0x10 };

BIONIC(void*, android_dlopen_ext, const char* name, int flags, const struct dlextinfo* info) {
  if (!info || !(info->flags & ANDROID_DLEXT_USE_LIBRARY_FD)) return dlopen(name, flags);
  // A copy that stays open, as glibc would take a later library with the same number for this one.
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", dup(info->library_file));
  return dlopen(path, flags);
}
