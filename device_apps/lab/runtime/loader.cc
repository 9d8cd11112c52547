// A build's libraries are loaded as in an app's linker namespace, each as if it were the first there.
#include "loader.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <algorithm>
#include <list>
#include <string>
#include <vector>

#include "log_buffer.h"
#include "mending.h"
#include "refusals.h"

namespace {

constexpr char kOwnFolders[] = APEX "/lib64:/system/lib64";
// Those of a phone's public.libraries.txt that the lab has.
constexpr const char* kPublic[] = {PUBLIC_LIBRARIES};
const char* callers_folders = "";
thread_local char refusal[1024];
thread_local bool has_refusal;

// Both are looked up at once, as a lookup clears the error that dlerror is about to give.
const auto& Glibc() {
  static const struct {
    decltype(&dlopen) open = reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_NEXT, "dlopen"));
    decltype(&dlerror) error = reinterpret_cast<decltype(&dlerror)>(dlsym(RTLD_NEXT, "dlerror"));
  } functions;
  return functions;
}

void* Refuse(const std::string& why) {
  Glibc().error();
  snprintf(refusal, sizeof refusal, "dlopen failed: %s", why.c_str());
  has_refusal = true;
  return nullptr;
}

bool IsPath(const std::string& name) { return name.find('/') != name.npos; }
std::string FileName(const std::string& path) { return path.substr(path.rfind('/') + 1); }
bool IsPublic(const std::string& name) { return std::count(std::begin(kPublic), std::end(kPublic), FileName(name)); }

bool IsTheLabs(const std::string& path) {
  return path.rfind("/apex/", 0) == 0 || path.rfind("/system/", 0) == 0 || path.rfind("/lib", 0) == 0;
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

// The path of a build's library that is loaded already under this name, or empty.
std::string Loaded(const std::string& name) {
  link_map* library = nullptr;
  void* handle = Glibc().open(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (!handle) return Glibc().error(), "";
  dlinfo(handle, RTLD_DI_LINKMAP, &library);
  std::string path = IsTheLabs(library->l_name) ? "" : library->l_name;
  dlclose(handle);
  return path;
}

std::string RunPath(const ElfFile& library) {
  std::string folders, origin = library.path.substr(0, library.path.rfind('/'));
  for (auto& each : library.Names(DT_RUNPATH)) folders += ':' + each;
  for (const char* word : {"$ORIGIN", "${ORIGIN}"}) {
    for (size_t at = 0; (at = folders.find(word, at)) != folders.npos; at += origin.size()) folders.replace(at, strlen(word), origin);
  }
  return folders;
}

// The file that a build gets when `asker` names a library. Empty if there is none, and then `why` says so.
std::string Resolve(const std::string& name, const std::string& asker, const std::string& run_path, std::string& why) {
  std::string path = IsPath(name) ? name : IsPublic(name) ? "/system/lib64/" + name : Loaded(name);
  if (path.empty()) path = Find(name, callers_folders + run_path + ':' + kOwnFolders);
  why = "library \"" + name + "\" not found: needed by " + asker;
  if (access(path.c_str(), F_OK)) return "";
  if (!IsTheLabs(path) || IsPublic(path)) return why = "", path;
  why = "library \"" + name + "\" needed or dlopened by \"" + asker + "\" is not accessible for the namespace \"classloader-namespace\"";
  log_append(LOG_MAIN, LOG_ERROR, "linker", why.c_str());
  return "";
}

// What one dlopen brings together.
struct Group {
  // What the build's libraries need is among them. What the system's need in turn is not.
  std::list<ElfFile> libraries;
  // The build's that are not loaded yet, each after its needs.
  std::vector<const ElfFile*> fresh;

  // Why a need cannot be had, or empty.
  std::string Add(const std::string& path) {
    if (std::any_of(libraries.begin(), libraries.end(), [&](auto& each) { return each.path == path; })) return "";
    const ElfFile& library = libraries.emplace_back(path);
    if (IsTheLabs(path) || library.dynamic.empty()) return "";
    for (const std::string& name : library.Names(DT_NEEDED)) {
      std::string why, need = Resolve(name, path, RunPath(library), why);
      if (need.empty()) return why;
      if (!(why = Add(need)).empty()) return why;
    }
    if (Loaded(path).empty()) fresh.push_back(&library);
    return "";
  }
};

void* OpenForBuild(const std::string& path, int flags) {
  Group group;
  std::string why = group.Add(path);
  for (const ElfFile* library : group.fresh) {
    if (why.empty()) why = RefusalOfFile(*library);
    if (why.empty()) why = RefusalOfImports(*library, group.libraries);
  }
  if (!why.empty()) return Refuse(why);
  // Its own needs come first, so it finds libc.so before glibc, and its own C++ runtime before ART's.
  flags = (flags & ~RTLD_BINDING_MASK) | RTLD_NOW | RTLD_DEEPBIND;
  for (const ElfFile* library : group.fresh) {
    std::string copy = Mended(*library);
    if (library->path == path) return Glibc().open(copy.c_str(), flags);
    // glibc would load a need unmended, unless it has one of that name already.
    if (copy != library->path) Glibc().open(copy.c_str(), flags);
  }
  return Glibc().open(path.c_str(), flags);
}

// As in bionic, the return address tells who asks, and code that is in no library is the app's.
// libbionic.so asks on a build's behalf.
bool IsSystem(const void* caller, std::string& path) {
  Dl_info found;
  path = dladdr(caller, &found) ? found.dli_fname : "(unknown)";
  return IsTheLabs(path) && FileName(path) != "libbionic.so";
}

// ART opens its own libraries and compiled Java, and also the build's libraries.
bool IsForTheSystem(const std::string& name) {
  if (name.size() > 5 && name.substr(name.size() - 5) == ".odex") return true;
  return IsPath(name) ? IsTheLabs(name) : !Find(name, kOwnFolders).empty() || Find(name, callers_folders).empty();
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
  std::string asker, why;
  if (!name || (IsSystem(__builtin_return_address(0), asker) && IsForTheSystem(name))) return Glibc().open(name, flags);
  std::string path = Resolve(name, asker, "", why);
  if (path.empty()) return Refuse(why);
  return IsTheLabs(path) ? Glibc().open(path.c_str(), flags) : OpenForBuild(path, flags);
}

// A refusal clears glibc's error, so one that glibc has is the later.
extern "C" char* dlerror() noexcept {
  char* error = Glibc().error();
  if (!error && has_refusal) error = refusal;
  has_refusal = false;
  return error;
}
