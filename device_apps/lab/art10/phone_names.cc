// ART's functions as a phone has them, where Debian's libart has libstdc++'s names and strings, or no name.
// Each name in kAdapters is in libart's symbol table, for a slot in a page that was added at its end.
#include <dlfcn.h>
#include <jni.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <string>

namespace {

constexpr size_t kPageBytes = 4096, kSlotBytes = 32;
void* art;

// Laid out as libc++'s. Its user frees it, so the destructor is only here for the calling convention.
class LibcxxString {
 public:
  explicit LibcxxString(const std::string& text) { Assign(text); }
  ~LibcxxString() {}

  void Assign(const std::string& text) {
    if (capacity_ & kIsLong) free(characters_);
    size_t bytes = (text.size() + 16) & -16;
    characters_ = strcpy(static_cast<char*>(malloc(bytes)), text.c_str());
    capacity_ = bytes | kIsLong;
    size_ = text.size();
  }
  const char* c_str() const { return characters_; }

 private:
  static constexpr size_t kIsLong = 1;
  size_t capacity_ = 0, size_;
  char* characters_;
};

template <typename Result, typename... Arguments>
Result Call(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(art, name))(arguments...);
}

// ART writes to the string only for a class whose descriptor is in no dex file.
const char* GetDescriptor(void* type, LibcxxString* storage) {
  std::string own;
  auto* descriptor = Call<const char*>(
      "_ZN3art6mirror5Class13GetDescriptorEPNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE", type, &own);
  if (descriptor != own.c_str()) return descriptor;
  storage->Assign(own);
  return storage->c_str();
}

// Outside an app ART denies nothing, so there is nothing for a hook on these to change either.
bool ShouldDenyAccess() { return false; }

const char* (*art_get_method_shorty)(JNIEnv*, jmethodID);
const char* GetMethodShorty(JNIEnv* env, jmethodID method) { return art_get_method_shorty(env, method); }

// For a function of up to two words that returns a string, whose name libstdc++ tags for that.
#define RETURNS_STRING(name, parameters)                                                   \
  {name parameters, reinterpret_cast<void*>(+[](void* first, void* second) {              \
     return LibcxxString(Call<std::string>(name "B5cxx11" parameters, first, second));     \
   })}
#define ADAPTER(name, function) {name, reinterpret_cast<void*>(function)}

const struct {
  const char* name;
  void* function;
} kAdapters[] = {
    ADAPTER("_ZN3artL15GetMethodShortyEP7_JNIEnvP10_jmethodID", GetMethodShorty),
    ADAPTER("_ZN3art6mirror5Class13GetDescriptorEPNSt3__112basic_stringIcNS2_11char_traitsIcEENS2_9allocatorIcEEEE", GetDescriptor),
    ADAPTER("_ZN3art9hiddenapi24ShouldDenyAccessToMemberINS_8ArtFieldEEEbPT_RKNSt3__18functionIFNS0_13AccessContextEvEEENS0_12AccessMethodE", ShouldDenyAccess),
    ADAPTER("_ZN3art9hiddenapi24ShouldDenyAccessToMemberINS_9ArtMethodEEEbPT_RKNSt3__18functionIFNS0_13AccessContextEvEEENS0_12AccessMethodE", ShouldDenyAccess),
    RETURNS_STRING("_ZN3art9ArtMethod12PrettyMethod", "EPS0_b"),
    RETURNS_STRING("_ZN3art9ArtMethod12PrettyMethod", "Eb"),
    RETURNS_STRING("_ZN3art8ArtField11PrettyField", "EPS0_b"),
    RETURNS_STRING("_ZN3art8ArtField11PrettyField", "Eb"),
    RETURNS_STRING("_ZN3art6mirror5Class11PrettyClass", "Ev"),
    RETURNS_STRING("_ZN3art6mirror5Class16PrettyDescriptor", "Ev"),
    RETURNS_STRING("_ZN3art6mirror6Object12PrettyTypeOf", "Ev"),
    RETURNS_STRING("_ZN3art16PrettyDescriptor", "EPKc"),
};

char* AddedPage() {
  link_map* library;
  dlinfo(art, RTLD_DI_LINKMAP, &library);
  auto* header = reinterpret_cast<Elf64_Ehdr*>(library->l_addr);
  auto* segments = reinterpret_cast<Elf64_Phdr*>(library->l_addr + header->e_phoff);
  Elf64_Addr end = 0;
  for (int i = 0; i < header->e_phnum; i++) {
    if (segments[i].p_type == PT_LOAD) end = segments[i].p_vaddr + segments[i].p_memsz;
  }
  return reinterpret_cast<char*>(library->l_addr + end - kPageBytes);
}

// Padded, so that an inline hook has plain instructions to move.
void WriteJump(char* slot, void* target) {
#ifdef __x86_64__
  const char code[24] = "\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\xff\x25\2\0\0\0";  // jmp *target
#else
  const uint32_t nop = 0xd503201f, code[] = {nop, nop, nop, nop, 0x58000050, 0xd61f0200};  // ldr x16, target; br x16
#endif
  memcpy(slot, code, sizeof code);
  memcpy(slot + sizeof code, &target, sizeof target);
}

}  // namespace

// ART hands its native bridge a table that starts with that function. The lab has no bridge.
extern "C" bool LoadNativeBridge(const char* name, void* const* callbacks) {
  art_get_method_shorty = reinterpret_cast<decltype(art_get_method_shorty)>(callbacks[0]);
  return Call<bool>("LoadNativeBridge", name, callbacks);
}

void OnArtLoaded(void* library) {
  art = library;
  char *page = AddedPage(), *slot = page;
  for (auto& adapter : kAdapters) {
    WriteJump(slot, adapter.function);
    slot += kSlotBytes;
  }
  mprotect(page, kPageBytes, PROT_READ | PROT_EXEC);
  __builtin___clear_cache(page, slot);
}
