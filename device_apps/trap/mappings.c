// Reads /proc/self/maps, with no allocation and little stack.
#include "trap.h"

enum { MAX_LINE = 256 };

static int starts_with(const char* text, const char* start) {
  while (*start && *text == *start) text++, start++;
  return !*start;
}

static int contains(const char* text, const char* part) {
  while (*text && !starts_with(text, part)) text++;
  return *text != 0;
}

static uintptr_t take_hex(const char** text) {
  uintptr_t number = 0;
  for (char c; (c = *(*text)++) != '-' && c != ' ';) number = number * 16 + (c <= '9' ? c - '0' : c - 'a' + 10);
  return number;
}

static int origin_of(const char* name, int is_shared) {
  // Only where the JIT writes through a second mapping does it leave this one's protection alone.
  if (contains(name, "jit-")) return is_shared && contains(name, "jit-cache") ? OF_THE_JIT : OF_A_FILE_OR_ART;
  if (contains(name, "dalvik-") || contains(name, ".so")) return OF_A_FILE_OR_ART;
  static const char names[][12] = {"[anon", "[heap]", "/memfd:", "/dev/ashmem", "/dev/zero"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (starts_with(name, names[i])) return OF_NO_FILE;
  }
  return *name ? OF_A_FILE_OR_ART : OF_NO_FILE;
}

static Mapping parse(const char* line) {
  Mapping each;
  each.from = take_hex(&line);
  each.to = take_hex(&line);
  each.protection = (line[0] == 'r') * READABLE | (line[1] == 'w') * WRITABLE | (line[2] == 'x') * EXECUTABLE;
  int is_shared = line[3] == 's';
  // The protection, the offset, the device and the inode.
  for (int field = 0; field < 4; field++) {
    while (*line && *line != ' ') line++;
    while (*line == ' ') line++;
  }
  each.origin = each.protection & EXECUTABLE ? origin_of(line, is_shared) : OF_A_FILE_OR_ART;
  return each;
}

// One thread at a time.
void for_each_mapping(void (*visit)(Mapping mapping)) {
  static char chunk[8192], line[MAX_LINE];
  long file = open_path("/proc/self/maps", 0), length, used = 0;
  while ((length = sys(READ, file, chunk, sizeof chunk, 0)) > 0) {
    for (char* at = chunk; at < chunk + length; at++) {
      if (*at != '\n') {
        if (used < MAX_LINE - 1) line[used++] = *at;
        continue;
      }
      line[used] = 0, used = 0;
      visit(parse(line));
    }
  }
  sys(CLOSE, file, 0, 0, 0);
}
