// Reads the crash handler's draft, names its frames, and writes the tombstone and the log's dump.
#include <cxxabi.h>
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <map>
#include <string>

#include "../runtime/log_buffer.h"

namespace {

constexpr int kSlots = 10;  // as on Android 10
constexpr char kFingerprint[] = "[ro.build.fingerprint]: [";

template <typename... Values>
std::string Format(const char* format, Values... values) {
  char text[256];
  snprintf(text, sizeof text, format, values...);
  return text;
}

// The file was loaded by the crashing process, so it is a sound ELF file if it can be mapped at all.
const char* Mapped(const std::string& path) {
  static std::map<std::string, const char*> files;
  if (!files.count(path)) {
    int file = open(path.c_str(), O_RDONLY);
    void* start = mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    files[path] = start == MAP_FAILED ? nullptr : static_cast<const char*>(start);
  }
  return files[path];
}

std::string Symbol(const char* elf, const Elf64_Shdr& table, const Elf64_Shdr& names, uint64_t pc) {
  auto* symbols = reinterpret_cast<const Elf64_Sym*>(elf + table.sh_offset);
  for (auto* each = symbols; each < symbols + table.sh_size / sizeof *symbols; each++) {
    if (ELF64_ST_TYPE(each->st_info) != STT_FUNC || pc - each->st_value >= each->st_size) continue;
    const char* name = elf + names.sh_offset + each->st_name;
    const char* plain = strncmp(name, "_Z", 2) ? nullptr : abi::__cxa_demangle(name, nullptr, nullptr, nullptr);
    uint64_t offset = pc - each->st_value;
    return std::string(" (") + (plain ? plain : name) + (offset ? Format("+%lu)", offset) : ")");
  }
  return "";
}

std::string BuildId(const char* note) {
  auto* header = reinterpret_cast<const Elf64_Nhdr*>(note);
  if (header->n_type != NT_GNU_BUILD_ID) return "";
  std::string id;
  auto* bytes = reinterpret_cast<const unsigned char*>(header + 1) + sizeof "GNU";
  for (size_t i = 0; i < header->n_descsz; i++) id += Format("%02x", bytes[i]);
  return " (BuildId: " + id + ")";
}

std::string Frame(int number, const std::string& draft) {
  size_t space;
  uint64_t pc = std::stoull(draft, &space, 16);
  std::string path = draft.substr(space + 1), symbol, build_id;
  if (const char* elf = Mapped(path)) {
    auto* header = reinterpret_cast<const Elf64_Ehdr*>(elf);
    auto* sections = reinterpret_cast<const Elf64_Shdr*>(elf + header->e_shoff);
    for (auto* each = sections; each < sections + header->e_shnum; each++) {
      bool has_symbols = each->sh_type == SHT_SYMTAB || each->sh_type == SHT_DYNSYM;
      if (has_symbols && symbol.empty()) symbol = Symbol(elf, *each, sections[each->sh_link], pc);
      if (each->sh_type == SHT_NOTE && build_id.empty()) build_id = BuildId(elf + each->sh_offset);
    }
  }
  return Format("      #%02d pc %016lx  ", number, pc) + path + symbol + build_id;
}

std::string Heading() {
  std::ifstream properties("/dev/properties");
  std::string fingerprint;
  for (std::string line; getline(properties, line);) {
    if (line.rfind(kFingerprint, 0) == 0) fingerprint = line.substr(strlen(kFingerprint), line.size() - sizeof kFingerprint);
  }
  return "*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***\nBuild fingerprint: '" +
         fingerprint + "'\nRevision: '0'\n";
}

std::string Timestamp() {
  char text[64];
  time_t now = time(nullptr);
  strftime(text, sizeof text, "Timestamp: %F %T%z\n", gmtime(&now));
  return text;
}

std::string OldestSlot() {
  std::map<std::pair<time_t, long>, std::string> by_age;
  for (int slot = 0; slot < kSlots; slot++) {
    std::string path = Format("/data/tombstones/tombstone_%02d", slot);
    struct stat status;
    if (stat(path.c_str(), &status) != 0) return path;
    by_age[{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}] = path;
  }
  return by_age.begin()->second;
}

}  // namespace

int main() {
  std::string text = Heading();
  int frames = 0;
  for (std::string line; getline(std::cin, line);) {
    text += (line[0] == '\1' ? Frame(frames++, line.substr(1)) : line) + "\n";
    if (line.rfind("ABI: ", 0) == 0) text += Timestamp();
  }
  std::string path = OldestSlot();
  std::ofstream(path) << text;
  log_append(LOG_CRASH, LOG_FATAL, "DEBUG", text.c_str());
  log_append(LOG_MAIN, LOG_ERROR, "/system/bin/tombstoned", ("Tombstone written to: " + path).c_str());
}
