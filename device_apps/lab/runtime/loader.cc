#include "loader.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <set>
#include <string>

#include "mending.h"

namespace {

constexpr char kOwnFolders[] = APEX "/lib64:/system/lib64";
const char* callers_folders = "";

void* GlibcOpen(const char* path, int flags) {
  static auto real = reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_NEXT, "dlopen"));
  return real(path, flags);
}

// Empty if none of the folders has it.
std::string Find(const std::string& name, const std::string& folders) {
  for (size_t start = 0, end; start < folders.size(); start = end + 1) {
    end = (folders + ':').find(':', start);
    std::string path = folders.substr(start, end - start) + '/' + name;
    if (access(path.c_str(), F_OK) == 0) return path;
  }
  return "";
}

// Empty for a library of the lab's own, for compiled Java, and for what is nowhere.
std::string AndroidLibrary(const std::string& name) {
  if (name.size() > 5 && name.substr(name.size() - 5) == ".odex") return "";
  if (name.find('/') == name.npos) return Find(name, kOwnFolders).empty() ? Find(name, callers_folders) : "";
  return name.rfind("/apex/", 0) == 0 || name.rfind("/system/", 0) == 0 ? "" : name;
}

// glibc would load a need unmended, unless it has one of that name already.
void LoadMendedNeeds(const Loadable& library, int flags, std::set<std::string>& seen) {
  for (const std::string& name : library.needs) {
    std::string path = AndroidLibrary(name);
    if (path.empty() || !seen.insert(path).second) continue;
    Loadable need = Mended(path);
    LoadMendedNeeds(need, flags, seen);
    if (need.path != path) GlibcOpen(need.path.c_str(), flags);
  }
}

}  // namespace

void RestoreLibraryPath() {
  const char* rest = getenv("LD_LIBRARY_PATH") + strlen(kOwnFolders);
  if (*rest) {
    callers_folders = strdup(rest + 1);
    setenv("LD_LIBRARY_PATH", callers_folders, 1);
  } else {
    unsetenv("LD_LIBRARY_PATH");
  }
}

extern "C" void* dlopen(const char* name, int flags) noexcept {
  // bionic needs no binding mode, and always binds at once.
  if (!(flags & RTLD_BINDING_MASK)) flags |= RTLD_NOW;
  std::string path = name ? AndroidLibrary(name) : "";
  if (path.empty()) return GlibcOpen(name, flags);
  // Its own needs come first, so it finds libc.so before glibc, and its own C++ runtime before ART's.
  flags = (flags & ~RTLD_BINDING_MASK) | RTLD_NOW | RTLD_DEEPBIND;
  Loadable library = Mended(path);
  std::set<std::string> seen = {path};
  LoadMendedNeeds(library, flags, seen);
  return GlibcOpen(library.path.c_str(), flags);
}
