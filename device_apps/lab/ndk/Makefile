# The NDK's stable libraries, over glibc. Takes TRIPLE.
SRC := ../src/ndk
FLAGS := --target=$(TRIPLE) --sysroot=../sysroot --gcc-toolchain=../sysroot/usr -O1 -fPIC -fno-builtin -Wall -I. -pthread
SHARED = clang $(FLAGS) -fuse-ld=lld -shared -Wl,--build-id=sha1,-z,defs,-soname,$(@F) -o $@
# A symbol that has no version serves an import of any version, but the library must list them all.
VERSIONED = $(SHARED) -Wl,--version-script=versions.map
BIONIC := $(addsuffix .o,jumps properties signals streams system text threads)
$(shell mkdir -p lib64 private)

all: $(addprefix lib64/,libc.so libm.so libdl.so libandroid.so libstdc++.so)

versions.map:
	printf '%s {};\n' LIBC $(addprefix LIBC_,N O P Q R S T U V 36 OMR1 DEPRECATED PRIVATE) LIBANDROID > $@
same.h: $(SRC)/same.txt
	sed -E 's/\w+/SAME(&)/g' $< > $@
offered.h: $(BIONIC)
	readelf -sW $^ | sed -En 's/.* GLOBAL .* [0-9]+ bionic_(\w+)$$/OFFER(\1)/p' > $@
%.o: $(SRC)/%.c same.h
	clang $(FLAGS) -c $< -o $@
%.o: $(SRC)/%.S
	clang $(FLAGS) -c $< -o $@

lib64/liblog.so: $(SRC)/liblog.c ../src/runtime/log_buffer.c
	$(SHARED) $^
private/libbionic.so: $(BIONIC) lib64/liblog.so
	$(SHARED) $^ -lm -ldl -lrt
lib64/libc.so: $(SRC)/libc.c private/libbionic.so | offered.h versions.map
	$(VERSIONED) $^
lib64/libandroid.so lib64/libstdc++.so: lib64/%.so: $(SRC)/%.c | versions.map
	$(VERSIONED) $^
# These only have to exist: their symbols are found in libc.so.
lib64/libm.so lib64/libdl.so: | versions.map
	$(VERSIONED) -nostdlib -xc /dev/null
