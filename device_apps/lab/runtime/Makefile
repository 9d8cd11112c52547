# What runs inside ART's process, on ART's CPU and glibc. Takes TRIPLE, LOADER, APEX, ART, its recipe,
# and PUBLIC, the libraries that a build may load.
SRC := ../src/runtime
include ../src/$(ART)/release.mk
FLAGS := $(TARGET) -O1 -fPIC -Wall -Wno-nonnull-compare -Wno-unknown-warning-option -pthread $(HEADERS)
LINK := $(TARGET) -pthread -Wl,--build-id=sha1
OBJECTS := app_process.o crash_handler.o elf_file.o loader.o mending.o refusals.o $(OWN_OBJECTS) $(if $(findstring aarch64,$(TRIPLE)),qemu.o)
vpath %.cc $(SRC) ../src/$(ART)

all: app_process libandroid_runtime.so

%.o: %.cc
	clang++ $(FLAGS) $(CXX_HEADERS) -std=gnu++17 -I$(SRC) -DAPEX='"$(APEX)"' \
	  -DPUBLIC_LIBRARIES='$(PUBLIC:%="%",)' -c $< -o $@

libandroid_runtime.so: $(SRC)/android_runtime.c ../ndk/lib64/liblog.so
	clang $(FLAGS) $(LINK) -shared -Wl,-soname,$@ -o $@ $^ -ldl

# Only to link against: ART 10 wants this library loaded under its name with no version.
libnativehelper.so:
	clang $(LINK) -shared -Wl,-soname,$@ -o $@ -xc /dev/null

# libsigchain comes before glibc, so that every sigaction goes through it.
app_process: $(OBJECTS) ../ndk/lib64/liblog.so ../ndk/private/libbionic.so libnativehelper.so
	clang++ $(LINK) -pie -rdynamic -Wl,--dynamic-linker=$(APEX)/lib64/$(LOADER) -o $@ \
	  -Wl,--no-as-needed,--allow-shlib-undefined $^ $(LIBRARIES) -lsigchain $(VM_LIBRARIES) -ldl
