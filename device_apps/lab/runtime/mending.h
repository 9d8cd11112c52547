// Rewrites, in a copy, what bionic's loader takes and glibc's does not.
#pragma once

#include <string>

#include "elf_file.h"

// The copy's path, or the library's own if it needs no mending or could not be read.
std::string Mended(const ElfFile& library);
