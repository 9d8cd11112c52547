// Writes down the names that a build finds in a symbol table, if the lab has the file for that.
// However a resolver searches, it ends by comparing the name that it wants with one in the table.
#include "bionic.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

// As in scenarios/trials.py.
#define LOOKUPS "/data/lookups"
enum { MIN_NAME_BYTES = 6, MAX_NAME_BYTES = 1024, REMEMBERED = 4096, PAGE_BYTES = 4096 };

static bool is_watched;

__attribute__((constructor)) static void start(void) { is_watched = !access(LOOKUPS, W_OK); }

// A line is the text that matched, after "=" if it was the whole of both names and else after "<".
static void note(const char* text, size_t length, bool is_whole) {
  static uint64_t written[REMEMBERED];
  if (length < MIN_NAME_BYTES || length > MAX_NAME_BYTES) return;
  uint64_t hash = is_whole;
  for (size_t i = 0; i < length; i++) {
    if (text[i] <= ' ' || text[i] > '~') return;
    hash = hash * 1000003 + text[i];
  }
  if (written[hash % REMEMBERED] == hash) return;
  written[hash % REMEMBERED] = hash;
  int error = errno, file = open(LOOKUPS, O_WRONLY | O_APPEND | O_CLOEXEC);
  writev(file, (struct iovec[]){{is_whole ? "=" : "<", 1}, {(void*)text, length}, {"\n", 1}}, 3);
  close(file);
  errno = error;
}

// The byte after those that were compared is read only if it is on the same page.
static bool ends_at(const char* text, size_t length) { return (uintptr_t)(text + length) % PAGE_BYTES && !text[length]; }

BIONIC(int, strcmp, const char* first, const char* second) {
  int order = strcmp(first, second);
  if (is_watched && !order) note(first, strlen(first), true);
  return order;
}

BIONIC(int, strncmp, const char* first, const char* second, size_t most) {
  int order = strncmp(first, second, most);
  if (is_watched && !order && most) {
    size_t length = strnlen(first, most);
    note(first, length, length < most || (ends_at(first, length) && ends_at(second, length)));
  }
  return order;
}

BIONIC(int, memcmp, const void* first, const void* second, size_t length) {
  int order = memcmp(first, second, length);
  if (is_watched && !order && length) note(first, length, ends_at(first, length) && ends_at(second, length));
  return order;
}

// It ends in a jump, as the return address tells dlsym who asks.
BIONIC(void*, dlsym, void* library, const char* name) {
  if (is_watched && library != RTLD_DEFAULT && library != RTLD_NEXT && dlsym(library, name)) note(name, strlen(name), true);
  __attribute__((musttail)) return dlsym(library, name);
}
