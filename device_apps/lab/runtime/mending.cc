// bionic skips null constructors, reads packed relocations, and never makes a stack executable.
// The copy gets a new segment with plain relocations, and with new dynamic and program headers.
#include "mending.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include <algorithm>

namespace {

constexpr Elf64_Sxword kReplacedTags[] = {DT_RELA, DT_RELASZ, DT_RELAENT, DT_RELACOUNT, kAndroidRela, kAndroidRelaSize,
                                          kAndroidRelr, kAndroidRelrSize, kRelr, kRelrSize, DT_NULL};
constexpr size_t kSegmentAlignment = 1 << 16;

class Copy {
 public:
  explicit Copy(const ElfFile& file)
      : file_(file), header_(file.header), segments_(file.segments), dynamic_(file.dynamic), relocations_(file.Relocations()) {}

  // False if glibc takes the library as it is.
  bool Mend() {
    if (dynamic_.empty()) return false;
    bool changed = Bytes(relocations_) > file_.Tag(DT_RELASZ);
    changed |= DropNullFunctions(DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
    changed |= DropNullFunctions(DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
    return ForbidExecutableStack() || changed;
  }

  bool Write(int file) {
    size_t start = file_.size;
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
    return put(file_.bytes, file_.size, 0) && put(&header_, sizeof header_, 0) && put(relocations_.data(), Bytes(relocations_), start) &&
           put(dynamic_.data(), Bytes(dynamic_), dynamic_at) && put(segments_.data(), Bytes(segments_), segments_at);
  }

 private:
  template <typename T>
  static size_t Bytes(const std::vector<T>& items) { return items.size() * sizeof(T); }

  // A slot that no relocation fills holds 0 or -1.
  bool DropNullFunctions(Elf64_Sxword address_tag, Elf64_Sxword size_tag) {
    Elf64_Addr start = file_.Tag(address_tag), size = file_.Tag(size_tag);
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

  const ElfFile& file_;
  Elf64_Ehdr header_;
  std::vector<Elf64_Phdr> segments_;
  std::vector<Elf64_Dyn> dynamic_;
  std::vector<Elf64_Rela> relocations_;
};

// The copy keeps the library's name. The first one that is whole stays, as a process may have loaded it.
std::string Saved(Copy& library, const std::string& path, const struct stat& status) {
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

std::string Mended(const ElfFile& library) {
  Copy copy(library);
  return copy.Mend() ? Saved(copy, library.path, library.status) : library.path;
}
