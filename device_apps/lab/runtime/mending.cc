// bionic skips null constructors, reads packed relocations, and never makes a stack executable.
// The copy gets a new segment with plain relocations, and with new dynamic and program headers.
#include "mending.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace {

constexpr Elf64_Sxword kAndroidRela = 0x60000011, kAndroidRelaSize = 0x60000012;
constexpr Elf64_Sxword kAndroidRelr = 0x6fffe000, kAndroidRelrSize = 0x6fffe001, kRelr = 36, kRelrSize = 35;
constexpr Elf64_Sxword kReplacedTags[] = {DT_RELA, DT_RELASZ, DT_RELAENT, DT_RELACOUNT, kAndroidRela, kAndroidRelaSize,
                                          kAndroidRelr, kAndroidRelrSize, kRelr, kRelrSize, DT_NULL};
constexpr size_t kSegmentAlignment = 1 << 16, kWord = sizeof(Elf64_Addr);
#ifdef __x86_64__
constexpr Elf64_Xword kRelative = R_X86_64_RELATIVE;
#else
constexpr Elf64_Xword kRelative = R_AARCH64_RELATIVE;
#endif

class Library {
 public:
  Library(const char* bytes, size_t size) : bytes_(bytes), size_(size) {
    if (size < sizeof header_ || memcmp(bytes, ELFMAG "\2", SELFMAG + 1)) return;
    memcpy(&header_, bytes, sizeof header_);
    segments_ = InFile<Elf64_Phdr>(header_.e_phoff, header_.e_phnum * sizeof(Elf64_Phdr));
    for (auto& segment : segments_) {
      if (segment.p_type == PT_DYNAMIC) dynamic_ = InFile<Elf64_Dyn>(segment.p_offset, segment.p_filesz);
    }
  }

  std::vector<std::string> Needs() {
    std::vector<std::string> needs;
    auto names = Table<char>(DT_STRTAB, DT_STRSZ);
    names.push_back('\0');
    for (auto& entry : dynamic_) {
      if (entry.d_tag == DT_NEEDED && entry.d_un.d_val < names.size()) needs.push_back(&names[entry.d_un.d_val]);
    }
    return needs;
  }

  // False if glibc takes the library as it is.
  bool Mend() {
    if (dynamic_.empty()) return false;
    relocations_ = Table<Elf64_Rela>(DT_RELA, DT_RELASZ);
    size_t plain = relocations_.size();
    UnpackRela(Table<uint8_t>(kAndroidRela, kAndroidRelaSize));
    UnpackRelr(Table<Elf64_Addr>(kAndroidRelr, kAndroidRelrSize));
    UnpackRelr(Table<Elf64_Addr>(kRelr, kRelrSize));
    bool changed = relocations_.size() > plain;
    changed |= DropNullFunctions(DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
    changed |= DropNullFunctions(DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
    return ForbidExecutableStack() || changed;
  }

  bool Write(int file) {
    size_t start = size_;
    for (auto& segment : segments_) start = std::max(start, segment.p_vaddr + segment.p_memsz);
    start = (start + kSegmentAlignment - 1) & -kSegmentAlignment;
    dynamic_.erase(std::remove_if(dynamic_.begin(), dynamic_.end(), [](auto& entry) {
      return std::count(std::begin(kReplacedTags), std::end(kReplacedTags), entry.d_tag);
    }), dynamic_.end());
    dynamic_.insert(dynamic_.end(), {{DT_RELA, {start}}, {DT_RELASZ, {Bytes(relocations_)}},
                                     {DT_RELAENT, {sizeof(Elf64_Rela)}}, {DT_NULL, {0}}});
    segments_.emplace_back();
    size_t dynamic_at = start + Bytes(relocations_), segments_at = dynamic_at + Bytes(dynamic_);
    auto placed = [](Elf64_Word type, size_t at, size_t size, size_t alignment) {
      return Elf64_Phdr{type, PF_R | PF_W, at, at, at, size, size, alignment};
    };
    segments_.back() = placed(PT_LOAD, start, segments_at + Bytes(segments_) - start, getpagesize());
    for (auto& segment : segments_) {
      if (segment.p_type == PT_DYNAMIC) segment = placed(PT_DYNAMIC, dynamic_at, Bytes(dynamic_), kWord);
      if (segment.p_type == PT_PHDR) segment = placed(PT_PHDR, segments_at, Bytes(segments_), kWord);
    }
    header_.e_phoff = segments_at;
    header_.e_phnum = segments_.size();
    auto put = [&](const void* from, size_t size, size_t at) { return pwrite(file, from, size, at) == ssize_t(size); };
    return put(bytes_, size_, 0) && put(&header_, sizeof header_, 0) && put(relocations_.data(), Bytes(relocations_), start) &&
           put(dynamic_.data(), Bytes(dynamic_), dynamic_at) && put(segments_.data(), Bytes(segments_), segments_at);
  }

 private:
  template <typename T>
  static size_t Bytes(const std::vector<T>& items) { return items.size() * sizeof(T); }

  // Empty where a damaged file points outside itself; glibc then says what is wrong with it.
  template <typename T>
  std::vector<T> InFile(size_t offset, size_t size) {
    std::vector<T> items(offset <= size_ && size <= size_ - offset ? size / sizeof(T) : 0);
    if (!items.empty()) memcpy(items.data(), bytes_ + offset, Bytes(items));
    return items;
  }

  template <typename T>
  std::vector<T> InMemory(Elf64_Addr address, size_t size) {
    for (auto& segment : segments_) {
      size_t within = address - segment.p_vaddr;
      if (segment.p_type == PT_LOAD && within < segment.p_filesz) return InFile<T>(segment.p_offset + within, size);
    }
    return {};
  }

  template <typename T>
  std::vector<T> Table(Elf64_Sxword address, Elf64_Sxword size) { return InMemory<T>(Tag(address), Tag(size)); }

  Elf64_Xword Tag(Elf64_Sxword tag) {
    for (auto& entry : dynamic_) {
      if (entry.d_tag == tag) return entry.d_un.d_val;
    }
    return 0;
  }

  // "APS2", then signed LEB128 numbers: a count, a first offset, and groups that share fields.
  void UnpackRela(const std::vector<uint8_t>& packed) {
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
    uint64_t left = std::min<uint64_t>(next(), size_);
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
        relocations_.push_back(relocation);
      }
    }
  }

  // An even word is an address; an odd one has a bit for each of the 63 words that come next.
  void UnpackRelr(const std::vector<Elf64_Addr>& packed) {
    auto add = [&](Elf64_Addr at) {
      for (auto addend : InMemory<Elf64_Sxword>(at, kWord)) relocations_.push_back({at, kRelative, addend});
    };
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

  // A slot that no relocation fills holds 0 or -1.
  bool DropNullFunctions(Elf64_Sxword address_tag, Elf64_Sxword size_tag) {
    Elf64_Addr start = Tag(address_tag), size = Tag(size_tag);
    std::vector<Elf64_Rela*> filled;
    for (auto& relocation : relocations_) {
      if (relocation.r_offset - start < size) filled.push_back(&relocation);
    }
    if (filled.size() * kWord >= size) return false;
    std::sort(filled.begin(), filled.end(), [](auto* one, auto* other) { return one->r_offset < other->r_offset; });
    for (size_t slot = 0; slot < filled.size(); slot++) filled[slot]->r_offset = start + slot * kWord;
    for (auto& entry : dynamic_) {
      if (entry.d_tag == size_tag) entry.d_un.d_val = filled.size() * kWord;
    }
    return true;
  }

  bool ForbidExecutableStack() {
    auto stack = std::find_if(segments_.begin(), segments_.end(), [](auto& each) { return each.p_type == PT_GNU_STACK; });
    if (stack == segments_.end()) stack = segments_.insert(stack, {PT_GNU_STACK, PF_X, 0, 0, 0, 0, 0, 0});
    bool was_executable = stack->p_flags & PF_X;
    stack->p_flags = PF_R | PF_W;
    return was_executable;
  }

  const char* bytes_;
  size_t size_;
  Elf64_Ehdr header_ = {};
  std::vector<Elf64_Phdr> segments_;
  std::vector<Elf64_Dyn> dynamic_;
  std::vector<Elf64_Rela> relocations_;
};

// The copy keeps the library's name. The first one that is whole stays, as a process may have loaded it.
std::string SavedCopy(Library& library, const std::string& path, const struct stat& status) {
  char folder[96];
  snprintf(folder, sizeof folder, "/tmp/mended-%lx-%lx-%lx.%lx", status.st_dev, status.st_ino, status.st_mtim.tv_sec,
           status.st_mtim.tv_nsec);
  std::string copy = folder + path.substr(path.rfind('/')), draft = copy + "XXXXXX";
  if (access(copy.c_str(), F_OK) == 0) return copy;
  mkdir(folder, 0700);
  int file = mkostemp(draft.data(), O_CLOEXEC);
  if (library.Write(file)) (void)!link(draft.c_str(), copy.c_str());
  close(file);
  unlink(draft.c_str());
  return copy;
}

}  // namespace

Loadable Mended(const std::string& path) {
  struct stat status = {};
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  fstat(file, &status);
  void* bytes = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (bytes == MAP_FAILED) return {path, {}};
  Library library(static_cast<const char*>(bytes), status.st_size);
  Loadable loadable = {path, library.Needs()};
  if (library.Mend()) loadable.path = SavedCopy(library, path, status);
  munmap(bytes, status.st_size);
  return loadable;
}
