// A resolver of the common kind that reads libart's file, and knows only .symtab.
#include "sample.h"

typedef struct { uint32_t name, type; uint64_t flags, address, offset, size; uint32_t link, info; uint64_t alignment, entry; } Section;
typedef struct { uint32_t name; uint8_t info, other; uint16_t section; uint64_t value, size; } Symbol;
int open(const char* path, int flags, ...);
long lseek(int file, long offset, int whence);

int is_in_symtab(const char* name) {
  int file = open("/apex/com.android.runtime/lib64/libart.so", 0);
  const char* elf = mmap(NULL, lseek(file, 0, 2), 1, 2, file, 0);
  const Section* sections = (const Section*)(elf + *(const uint64_t*)(elf + 40));
  for (const Section* table = sections; table < sections + *(const uint16_t*)(elf + 60); table++) {
    const Symbol* symbols = (const Symbol*)(elf + table->offset);
    for (size_t i = 0; table->type == 2 && i < table->size / sizeof *symbols; i++) {
      if (!strcmp(elf + sections[table->link].offset + symbols[i].name, name)) return 1;
    }
  }
  return 0;
}
