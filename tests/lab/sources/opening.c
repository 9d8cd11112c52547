// What a build's own dlopen and dlsym can reach.
#include "checks.h"

enum { NOW = 2, NOLOAD = 4 };
char* dlerror(void);
void* android_dlopen_ext(const char* name, int flags, const void* extras);

CHECKS {
  const char* runtime = "_ZN3art7Runtime9instance_E";
  CHECK(!dlopen("libart.so", NOW) && strstr(dlerror(), "is not accessible for the namespace") && !dlerror());
  CHECK(!dlopen(APEX "/lib64/libart.so", NOW) && !dlopen("libart.so", NOW | NOLOAD));
  CHECK(!android_dlopen_ext("libart.so", NOW, NULL));
  CHECK(!dlopen("libandroid_runtime.so", NOW) && !dlopen("libc.so.6", NOW));
  CHECK(!dlopen("libnowhere.so", NOW) && strstr(dlerror(), "library \"libnowhere.so\" not found"));
  CHECK(!dlsym(NULL, runtime) && !dlsym(dlopen(NULL, NOW), runtime) && strstr(dlerror(), runtime));

  CHECK(dlsym(dlopen("libz.so", NOW), "crc32") && dlsym(dlopen("/system/lib64/libm.so", NOW), "cbrt"));
  CHECK(dlsym(dlopen("libown.so", NOW), "own") && android_dlopen_ext("libown.so", NOW, NULL));
  CHECK(dlopen("libchecks.so", NOW | NOLOAD));
}
