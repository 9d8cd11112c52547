// Reads a library's file. Where a damaged one points outside itself, what is read is empty.
#pragma once

#include <elf.h>
#include <string.h>
#include <sys/stat.h>

#include <string>
#include <vector>

constexpr Elf64_Sxword kAndroidRela = 0x60000011, kAndroidRelaSize = 0x60000012;
constexpr Elf64_Sxword kAndroidRelr = 0x6fffe000, kAndroidRelrSize = 0x6fffe001, kRelr = 36, kRelrSize = 35;
constexpr size_t kWord = sizeof(Elf64_Addr);

class ElfFile {
 public:
  explicit ElfFile(const std::string& path);
  ElfFile(const ElfFile&) = delete;
  ~ElfFile();

  // Zero if it has none.
  Elf64_Xword Tag(Elf64_Sxword tag) const;
  // Such as those of DT_NEEDED.
  std::vector<std::string> Names(Elf64_Sxword tag) const;
  const char* Name(size_t offset) const;
  // All but those of the PLT, with the packed ones unpacked.
  std::vector<Elf64_Rela> Relocations() const;
  Elf64_Sym Symbol(size_t index) const;
  bool Exports(const char* name) const;

  template <typename T>
  std::vector<T> Table(Elf64_Sxword address, Elf64_Sxword size) const { return InFile<T>(Offset(Tag(address)), Tag(size)); }

  template <typename T>
  std::vector<T> InFile(size_t offset, size_t length) const {
    std::vector<T> items(Holds(offset, length) ? length / sizeof(T) : 0);
    if (!items.empty()) memcpy(items.data(), bytes + offset, items.size() * sizeof(T));
    return items;
  }

  const std::string path;
  struct stat status = {};
  const char* bytes = nullptr;
  size_t size = 0;
  Elf64_Ehdr header = {};
  std::vector<Elf64_Phdr> segments;
  // Empty if it is no 64-bit library.
  std::vector<Elf64_Dyn> dynamic;

 private:
  bool Holds(size_t offset, size_t length) const { return offset <= size && length <= size - offset; }
  // Past the end, for an address that the file does not fill.
  size_t Offset(Elf64_Addr address) const;
  void UnpackRela(const std::vector<uint8_t>& packed, std::vector<Elf64_Rela>& into) const;
  void UnpackRelr(const std::vector<Elf64_Addr>& packed, std::vector<Elf64_Rela>& into) const;

  template <typename T>
  T At(size_t offset) const {
    T item = {};
    if (Holds(offset, sizeof item)) memcpy(&item, bytes + offset, sizeof item);
    return item;
  }

  size_t names_at_ = 0, symbols_at_ = 0;
};
