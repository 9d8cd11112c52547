// What bionic's linker refuses and glibc's would load, in bionic's words. Empty if there is nothing.
#pragma once

#include <list>
#include <string>

#include "elf_file.h"

// As for an app that targets Android 8 or later.
std::string RefusalOfFile(const ElfFile& library);

// `group` is all that the library may import from.
std::string RefusalOfImports(const ElfFile& library, const std::list<ElfFile>& group);
