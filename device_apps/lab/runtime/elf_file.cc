#include "elf_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#ifdef __x86_64__
constexpr Elf64_Xword kRelative = R_X86_64_RELATIVE;
#else
constexpr Elf64_Xword kRelative = R_AARCH64_RELATIVE;
#endif

ElfFile::ElfFile(const std::string& path) : path(path) {
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  fstat(file, &status);
  void* mapped = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (mapped == MAP_FAILED) return;
  bytes = static_cast<const char*>(mapped), size = status.st_size;
  header = At<Elf64_Ehdr>(0);
  if (memcmp(header.e_ident, ELFMAG "\2", SELFMAG + 1)) return;
  segments = InFile<Elf64_Phdr>(header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
  for (auto& segment : segments) {
    if (segment.p_type == PT_DYNAMIC) dynamic = InFile<Elf64_Dyn>(segment.p_offset, segment.p_filesz);
  }
  names_at_ = Offset(Tag(DT_STRTAB)), symbols_at_ = Offset(Tag(DT_SYMTAB));
}

ElfFile::~ElfFile() {
  if (bytes) munmap(const_cast<char*>(bytes), size);
}

size_t ElfFile::Offset(Elf64_Addr address) const {
  for (auto& segment : segments) {
    size_t within = address - segment.p_vaddr;
    if (segment.p_type == PT_LOAD && within < segment.p_filesz) return segment.p_offset + within;
  }
  return size;
}

Elf64_Xword ElfFile::Tag(Elf64_Sxword tag) const {
  for (auto& entry : dynamic) {
    if (entry.d_tag == tag) return entry.d_un.d_val;
  }
  return 0;
}

const char* ElfFile::Name(size_t offset) const {
  size_t at = names_at_ + offset;
  return at < size && memchr(bytes + at, 0, size - at) ? bytes + at : "";
}

std::vector<std::string> ElfFile::Names(Elf64_Sxword tag) const {
  std::vector<std::string> names;
  for (auto& entry : dynamic) {
    if (entry.d_tag == tag) names.push_back(Name(entry.d_un.d_val));
  }
  return names;
}

Elf64_Sym ElfFile::Symbol(size_t index) const { return At<Elf64_Sym>(symbols_at_ + index * sizeof(Elf64_Sym)); }

// Through either kind of hash table. Each begins with its counts, and then has buckets and chains.
bool ElfFile::Exports(const char* name) const {
  bool is_gnu = Tag(DT_GNU_HASH);
  size_t table = Offset(Tag(is_gnu ? DT_GNU_HASH : DT_HASH));
  auto word = [&](size_t index) { return At<uint32_t>(table + 4 * index); };
  if (!word(0)) return false;
  uint32_t hash = is_gnu ? 5381 : 0;
  for (auto* at = reinterpret_cast<const uint8_t*>(name); *at; at++) {
    hash = hash * (is_gnu ? 33 : 16) + *at;
    if (!is_gnu) hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  size_t buckets = is_gnu ? 4 + 2 * size_t{word(2)} : 2, chains = buckets + word(0) - (is_gnu ? word(1) : 0);
  for (size_t index = word(buckets + hash % word(0)), steps = 0; index && steps < size; steps++) {
    Elf64_Sym symbol = Symbol(index);
    if (symbol.st_shndx != SHN_UNDEF && !strcmp(Name(symbol.st_name), name)) return true;
    index = !is_gnu ? word(chains + index) : word(chains + index) & 1 ? 0 : index + 1;
  }
  return false;
}

std::vector<Elf64_Rela> ElfFile::Relocations() const {
  auto all = Table<Elf64_Rela>(DT_RELA, DT_RELASZ);
  UnpackRela(Table<uint8_t>(kAndroidRela, kAndroidRelaSize), all);
  UnpackRelr(Table<Elf64_Addr>(kAndroidRelr, kAndroidRelrSize), all);
  UnpackRelr(Table<Elf64_Addr>(kRelr, kRelrSize), all);
  return all;
}

// "APS2", then signed LEB128 numbers: a count, a first offset, and groups that share fields.
void ElfFile::UnpackRela(const std::vector<uint8_t>& packed, std::vector<Elf64_Rela>& into) const {
  enum { kSameInfo = 1, kSameStep = 2, kSameAddend = 4, kHasAddend = 8 };
  size_t at = strlen("APS2");
  auto next = [&] {
    uint64_t value = 0;
    for (int shift = 0; at < packed.size() && shift < 64; shift += 7) {
      uint8_t byte = packed[at++];
      value |= uint64_t(byte & 0x7f) << shift;
      if (!(byte & 0x80)) return byte & 0x40 && shift < 57 ? value | -(uint64_t{1} << (shift + 7)) : value;
    }
    return value;
  };
  uint64_t left = std::min<uint64_t>(next(), size);
  Elf64_Rela relocation = {next(), 0, 0};
  while (left && at < packed.size()) {
    uint64_t count = std::min(next(), left), flags = next(), step = flags & kSameStep ? next() : 0;
    if (flags & kSameInfo) relocation.r_info = next();
    if (!(flags & kHasAddend)) relocation.r_addend = 0;
    else if (flags & kSameAddend) relocation.r_addend += next();
    for (left -= count; count; count--) {
      relocation.r_offset += flags & kSameStep ? step : next();
      if (!(flags & kSameInfo)) relocation.r_info = next();
      if (flags & kHasAddend && !(flags & kSameAddend)) relocation.r_addend += next();
      into.push_back(relocation);
    }
  }
}

// An even word is an address; an odd one has a bit for each of the 63 words that come next.
void ElfFile::UnpackRelr(const std::vector<Elf64_Addr>& packed, std::vector<Elf64_Rela>& into) const {
  auto add = [&](Elf64_Addr at) { into.push_back({at, kRelative, At<Elf64_Sxword>(Offset(at))}); };
  Elf64_Addr next = 0;
  for (Elf64_Addr word : packed) {
    if (word % 2 == 0) {
      add(word);
      next = word + kWord;
      continue;
    }
    for (int bit = 1; bit < 64; bit++, next += kWord) {
      if (word >> bit & 1) add(next);
    }
  }
}
