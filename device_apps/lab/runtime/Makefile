# What runs inside ART's process, on ART's CPU and glibc. Takes TRIPLE, LOADER and VMLIBS.
SRC := ../src/runtime
APEX := /apex/com.android.runtime
INCLUDE := ../sysroot/usr/include/android
FLAGS := --target=$(TRIPLE) --sysroot=../sysroot --gcc-toolchain=../sysroot/usr -fuse-ld=lld -O1 -fPIC \
  -Wall -Wno-nonnull-compare -Wno-unknown-warning-option -I. -Wl,--build-id=sha1 -pthread
SHARED = clang $(FLAGS) -shared -Wl,-soname,$(@F) -o $@
$(shell mkdir -p ndk)

all: app_process $(addprefix ndk/,libm.so libdl.so libandroid.so libstdc++.so)

ndk/liblog.so: $(SRC)/liblog.c $(SRC)/log_buffer.c
	$(SHARED) $^

# glibc would also bind unversioned imports to the first version, so that one is left empty.
libc.map:
	echo 'UNUSED {}; LIBC {}; LIBC_N {}; LIBC_O {}; LIBC_P {}; LIBC_Q {}; LIBC_R {};' > $@
bionic_same.h: $(SRC)/bionic_same.txt
	sed -E 's/\w+/SAME(&)/g' $< > $@
ndk/libc.so: $(SRC)/bionic.c bionic_same.h libc.map ndk/liblog.so
	$(SHARED) -fno-builtin -Wl,-z,defs,--version-script=libc.map $< ndk/liblog.so -lm -ldl
# These only have to exist: their symbols are found in libc.so.
ndk/%.so: libc.map
	$(SHARED) -Wl,--version-script=libc.map -xc /dev/null

# Only to link against: ART 10 wants this library loaded under its name with no version.
libnativehelper.so:
	$(SHARED) -xc /dev/null

# libc.so comes before libsigchain, so that NDK code gets its sigaction and not the unversioned one.
app_process: $(SRC)/app_process.cc $(SRC)/crash_handler.cc ndk/liblog.so ndk/libc.so libnativehelper.so
	clang++ $(FLAGS) -std=gnu++17 -pie -rdynamic -I$(INCLUDE) -I$(INCLUDE)/nativehelper \
	  -DVM_PATH='"$(APEX)/bin/app_process"' -Wl,--dynamic-linker=$(APEX)/lib64/$(LOADER) -o $@ \
	  -L../sysroot/usr/lib/$(TRIPLE)/android -L../jni -Wl,--no-as-needed,--allow-shlib-undefined \
	  $^ -lsigchain -lbase $(VMLIBS) -ldl
