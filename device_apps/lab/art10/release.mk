# How to compile and link beside ART 10, which Debian built with libstdc++.
TARGET := --target=$(TRIPLE) --sysroot=../sysroot --gcc-toolchain=../sysroot/usr -fuse-ld=lld -Qunused-arguments
HEADERS := $(addprefix -I../sysroot/usr/include/android/,. nativehelper)
LIBRARIES := -L../sysroot/usr/lib/$(TRIPLE)/android -lbase

# For app_process.
OWN_OBJECTS := phone_names.o unwinder.o
VM_LIBRARIES :=

# For libcore's native code.
ZIP := -lziparchive
