# How to compile and link beside ART 14, whose libraries are in ../compiled.
include ../src/art14/libcxx.mk
TARGET += -Qunused-arguments
CXX_HEADERS := $(LIBCXX_HEADERS)
HEADERS := $(addprefix -I../sysroot/usr/include/android/,. nativehelper) \
  $(addprefix -isystem ../tools/,external/fmtlib/include \
    $(patsubst %,system/%/include,libbase libziparchive unwinding/libunwindstack))
LIBRARIES := -nostdlib++ -L../compiled/lib -L../sysroot/usr/lib/$(TRIPLE)/android -l:libbase.so.0 -lc++

# For app_process.
OWN_OBJECTS := unwinder.o
VM_LIBRARIES := -l:libunwindstack.so.0

# For libcore's native code.
JNI_FLAGS := -include ../src/art14/old_helpers.h -DU_DEFINE_FALSE_AND_TRUE=1 -I../src/art14
ZIP := -l:libziparchive.so.0
ART_FLAGS := -DART_TARGET -DART_TARGET_LINUX -D_FILE_OFFSET_BITS=64 -DART_USE_GENERATIONAL_CC=1 -DART_USE_TLAB=1 \
  -I../art/libnativeloader/include -I../art/libnativebridge/include
# ART 14 insists on loading this; libcore 10 keeps its ICU natives in libjavacore.
EMPTY_LIBRARIES := lib/libicu_jni.so
