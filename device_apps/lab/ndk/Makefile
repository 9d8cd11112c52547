# The NDK's stable libraries, over glibc. Takes TRIPLE, and three lists of functions: IN_dl and IN_m,
# which bionic keeps in libdl.so and libm.so, and TOO_NEW, which this version of Android does not have.
SRC := ../src/ndk
FLAGS := --target=$(TRIPLE) --sysroot=../sysroot --gcc-toolchain=../sysroot/usr -O1 -fPIC -fno-builtin -Wall -I. -pthread
SHARED = clang $(FLAGS) -fuse-ld=lld -shared -Wl,--build-id=sha1,-z,defs,-soname,$(@F) -o $@
# A symbol that has no version serves an import of any version, but the library must list them all.
VERSIONED = $(SHARED) -Wl,--version-script=versions.map
BIONIC := $(addsuffix .o,jumps lookups properties signals streams system text threads)
$(shell mkdir -p lib64 private)

all: $(addprefix lib64/,libc.so libm.so libdl.so libandroid.so libstdc++.so)

versions.map:
	printf '%s {};\n' LIBC $(addprefix LIBC_,N O P Q R S T U V 36 OMR1 DEPRECATED PRIVATE) LIBANDROID > $@
same.h: $(SRC)/same.txt
	sed -E 's/\w+/SAME(&)/g' $< > $@
offered.txt: $(BIONIC)
	readelf -sW $^ | sed -En 's/.* GLOBAL .* [0-9]+ bionic_(\w+)$$/\1/p' | grep -vxF $(TOO_NEW:%=-e %) -e '' > $@
in_c.h: offered.txt
	grep -vxF $(addprefix -e ,$(IN_dl) $(IN_m)) $< | sed 's/.*/OFFER(&)/' > $@
in_dl.h in_m.h: in_%.h: offered.txt
	grep -xF $(addprefix -e ,$(IN_$*)) $< | sed 's/.*/OFFER(&)/' > $@
%.o: $(SRC)/%.c same.h
	clang $(FLAGS) -c $< -o $@
%.o: $(SRC)/%.S
	clang $(FLAGS) -c $< -o $@

lib64/liblog.so: $(SRC)/liblog.c ../src/runtime/log_buffer.c
	$(SHARED) $^
private/libbionic.so: $(BIONIC) lib64/liblog.so
	$(SHARED) $^ -lm -ldl -lrt
lib64/libc.so: $(SRC)/libc.c private/libbionic.so | in_c.h versions.map
	$(VERSIONED) $^
lib64/libandroid.so lib64/libstdc++.so: lib64/%.so: $(SRC)/%.c | versions.map
	$(VERSIONED) $^
lib64/libdl.so lib64/libm.so: lib64/lib%.so: $(SRC)/forwarders.c private/libbionic.so | in_%.h versions.map
	$(VERSIONED) -DOFFERED='"in_$*.h"' $^
