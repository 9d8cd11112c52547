# Compiles ART 14 and, on x86_64, its JIT. Takes TRIPLE and DEB_HOST_ARCH.
#
# Debian's own binary cannot link a class: ART relies on zeroed stack variables, as Android's build
# has them.
TARGET := --target=$(TRIPLE) --sysroot=../sysroot --gcc-toolchain=../sysroot/usr -fPIC -O1 -w -DNDEBUG \
  -fno-exceptions -fuse-ld=lld -ftrivial-auto-var-init=zero \
  $(if $(shell clang --help-hidden | grep -e -enable-trivial-auto-var-init-zero),\
    -enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang) \
  $(addprefix -I../sysroot/usr/include/android/,. cpu_features nativehelper lzma)
CC := clang $(TARGET)
PLAIN_CXX := clang++ $(TARGET) -include stddef.h -include stdint.h
CXX = $(PLAIN_CXX)
include debian/libart.mk

srcs = $(shell sed -n '/$(2)/,/]/{p;/]/q}' $(1)/Android.bp | grep -oE '[a-z0-9_/]+\.(cc|h)\b' | sed 's:^:$(1)/:')
PROFILE := $(patsubst %.cc,%.o,$(call srcs,libprofile,srcs: .$$))
JIT_SOURCES := $(call srcs,compiler,srcs: .$$) $(call srcs,compiler,x86: {) $(call srcs,compiler,x86_64: {)
OPERATOR_HEADERS := $(addprefix compiler/,\
  $(shell sed -n '/name: "art_compiler_operator_srcs/,/^}/p' compiler/Android.bp | grep -oE '[a-z0-9_/]+\.h\b'))
JIT := $(JIT_SOURCES:.cc=.o) debian/out/compiler_operators.o
OBJECTS := $(OBJECTS_CXX) $(PROFILE) $(if $(filter x86_64,$(CPU)),$(JIT))
LINK := $(PLAIN_CXX) -shared -Wl,--build-id=sha1

# Made again on every start, as an interrupted one may have left them cut short.
generated: debian/out/asm_defines.h debian/out/operator_out.cc debian/out/mterp_$(CPU).S
	tools/generate_operator_out.py compiler $(OPERATOR_HEADERS) \
	  > debian/out/compiler_operators.cc
	echo $(words $(OBJECTS)) > object-count

libraries: lib/libart.so $(if $(filter x86_64,$(CPU)),lib/libart-compiler.so)

common.pch: | debian/out/asm_defines.h
	$(PLAIN_CXX) $(CPPFLAGS) $(CXXFLAGS) -Xclang -fno-pch-timestamp -fpch-instantiate-templates \
	  -x c++-header ../src/art14/common.h -o $@

# A few files clash with names in the precompiled header, and go without it.
$(OBJECTS): %.o: %.cc | common.pch
	clang++ $(TARGET) -include-pch common.pch $(CPPFLAGS) $(CXXFLAGS) -c $< -o $@ 2>/dev/null || \
	  $(PLAIN_CXX) $(CPPFLAGS) $(CXXFLAGS) -c $< -o $@
$(JIT): private CPPFLAGS += -Icompiler -Idisassembler -DART_ENABLE_CODEGEN_x86 \
  -include algorithm -include functional -include optional -include variant

lib/libart.so: $(OBJECTS_CXX) $(PROFILE) $(OBJECTS_ASSEMBLY)
	mkdir -p lib
	$(LINK) -Wl,-soname,libart.so -o $@ $^
lib/libart-compiler.so: $(JIT) lib/libart.so
	$(LINK) -Wl,-soname,libart-compiler.so -o $@ $^
