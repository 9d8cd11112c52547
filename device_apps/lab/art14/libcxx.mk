# Compiles against libc++, as Android does: frameworks rely on its names and on its string's layout.
TARGET := --target=$(TRIPLE) --sysroot=../sysroot --gcc-toolchain=../sysroot/usr -fuse-ld=lld
LIBCXX := ../sysroot/usr/lib/llvm-17
LIBCXX_HEADERS := -nostdinc++ -isystem $(LIBCXX)/include/c++/v1
