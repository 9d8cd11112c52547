// After linker_phdr.cpp and linker_relocate.cpp in bionic.
#include "refusals.h"

#include <algorithm>

namespace {

#ifdef __x86_64__
constexpr Elf64_Xword kInitialExec = R_X86_64_TPOFF64;
#else
constexpr Elf64_Xword kInitialExec = R_AARCH64_TLS_TPREL;
#endif

std::string Quoted(const std::string& text) { return '"' + text + '"'; }

std::string RefusalOfSections(const ElfFile& library) {
  const Elf64_Ehdr& header = library.header;
  if (header.e_shentsize != sizeof(Elf64_Shdr)) return " has unsupported e_shentsize";
  if (header.e_shstrndx == 0) return " has invalid e_shstrndx";
  auto sections = library.InFile<Elf64_Shdr>(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  if (sections.empty()) return " has invalid shdr offset/size";
  auto section = std::find_if(sections.begin(), sections.end(), [](auto& each) { return each.sh_type == SHT_DYNAMIC; });
  if (section == sections.end()) return " .dynamic section header was not found";
  for (auto& segment : library.segments) {
    if (segment.p_type != PT_DYNAMIC) continue;
    if (segment.p_offset != section->sh_offset) return " .dynamic section has invalid offset";
    if (segment.p_filesz != section->sh_size) return " .dynamic section has invalid size";
  }
  return "";
}

}  // namespace

std::string RefusalOfFile(const ElfFile& library) {
  std::string name = Quoted(library.path);
  if (std::string why = RefusalOfSections(library); !why.empty()) return name + why;
  for (auto& segment : library.segments) {
    bool is_both = segment.p_flags & PF_W && segment.p_flags & PF_X;
    if (segment.p_type == PT_LOAD && segment.p_filesz && is_both) return name + ": W+E load segments are not allowed";
  }
  for (auto& entry : library.dynamic) {
    if (entry.d_tag == DT_TEXTREL || (entry.d_tag == DT_FLAGS && entry.d_un.d_val & DF_TEXTREL)) return name + " has text relocations";
  }
  return "";
}

std::string RefusalOfImports(const ElfFile& library, const std::list<ElfFile>& group) {
  auto relocations = library.Relocations(), calls = library.Table<Elf64_Rela>(DT_JMPREL, DT_PLTRELSZ);
  relocations.insert(relocations.end(), calls.begin(), calls.end());
  for (auto& relocation : relocations) {
    if (ELF64_R_TYPE(relocation.r_info) == kInitialExec) {
      return "TLS symbol in dlopened " + Quoted(library.path) + " is referenced using IE access model";
    }
    Elf64_Sym symbol = library.Symbol(ELF64_R_SYM(relocation.r_info));
    if (symbol.st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) != STB_GLOBAL) continue;
    const char* name = library.Name(symbol.st_name);
    if (std::none_of(group.begin(), group.end(), [&](auto& each) { return each.Exports(name); })) {
      return "cannot locate symbol " + Quoted(name) + " referenced by " + Quoted(library.path) + "...";
    }
  }
  return "";
}
