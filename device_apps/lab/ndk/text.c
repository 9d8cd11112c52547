// Strings, character classes and regular expressions.
#include "bionic.h"

#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ALIAS(strerror_r, __xpg_strerror_r)
ALIAS(__gnu_strerror_r, strerror_r)
ALIAS(__gnu_basename, basename)
// On Android a long double has 128 bits on x86_64 too.
ALIAS(strtold, strtof128)
ALIAS(strtold_l, strtof128_l)
ALIAS(wcstold, wcstof128)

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
ALIAS(__memrchr_chk, memrchr)
ALIAS(__strncpy_chk2, strncpy)
ALIAS(__stpncpy_chk2, stpncpy)

// Unlike glibc's, bionic's leave their argument as it is.
char *__xpg_basename(char*), *dirname(char*);
static char* on_copy(char* (*function)(char*), const char* path, char* copy) {
  snprintf(copy, PATH_MAX, "%s", path ? path : "");
  return function(copy);
}
BIONIC(char*, basename, const char* path) {
  static __thread char copy[PATH_MAX];
  return on_copy(__xpg_basename, path, copy);
}
BIONIC(char*, dirname, const char* path) {
  static __thread char copy[PATH_MAX];
  return on_copy(dirname, path, copy);
}

struct bionic_regex {
  int magic;
  size_t groups;
  const char* end;
  regex_t* compiled;
};
struct bionic_match {
  ssize_t start, end;
};
enum { BIONIC_REG_NOSUB = 4, BIONIC_REG_NEWLINE = 8 };

BIONIC(int, regcomp, struct bionic_regex* regex, const char* pattern, int flags) {
  int translated = (flags & (REG_EXTENDED | REG_ICASE)) | (flags & BIONIC_REG_NOSUB ? REG_NOSUB : 0) |
                   (flags & BIONIC_REG_NEWLINE ? REG_NEWLINE : 0);
  regex->compiled = calloc(1, sizeof(regex_t));
  int error = regcomp(regex->compiled, pattern, translated);
  regex->groups = regex->compiled->re_nsub;
  return error;
}

BIONIC(int, regexec, const struct bionic_regex* regex, const char* text, size_t count, struct bionic_match* found, int flags) {
  regmatch_t matches[count + 1];
  if (flags & REG_STARTEND) matches[0] = (regmatch_t){found->start, found->end};
  int error = regexec(regex->compiled, text, count, matches, flags);
  for (size_t i = 0; !error && !regex->compiled->no_sub && i < count; i++) {
    found[i] = (struct bionic_match){matches[i].rm_so, matches[i].rm_eo};
  }
  return error;
}

BIONIC(size_t, regerror, int error, const void* regex, char* to, size_t size) { return regerror(error, NULL, to, size); }

BIONIC(void, regfree, struct bionic_regex* regex) {
  regfree(regex->compiled);
  free(regex->compiled);
}
