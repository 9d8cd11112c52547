# Compiles ART 14, its JIT, dex2oat, and the C++ libraries under them. Takes TRIPLE and DEB_HOST_ARCH.
#
# Debian's own binary cannot link a class: ART relies on zeroed stack variables, as Android's build
# has them.
include ../src/art14/libcxx.mk
FLAGS := $(TARGET) -fPIC -O1 -w -DNDEBUG -fno-exceptions -funwind-tables -ftls-model=initial-exec \
  -ftrivial-auto-var-init=zero \
  $(if $(shell clang --help-hidden | grep -e -enable-trivial-auto-var-init-zero),\
    -enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang) \
  $(addprefix -I../tools/,external/cpu_features/include external/fmtlib/include external/lzma/C \
    $(addprefix libnativehelper/,include include_jni include_platform include_platform_header_only header_only_include) \
    $(addprefix system/,core/include libbase/include libprocinfo/include libziparchive/include \
      libziparchive/incfs_support/include logging/liblog/include unwinding/libunwindstack/include)) \
  -isystem ../sysroot/usr/include/android
CC := clang $(FLAGS)
CXX := clang++ $(FLAGS) $(LIBCXX_HEADERS)
include debian/libart.mk
CPPFLAGS := $(filter-out -I/usr/%,$(CPPFLAGS)) -DART_USE_GENERATIONAL_CC=1 -DART_USE_TLAB=1

# The files that an Android.bp lists first after a line that matches.
listed = $(addprefix $(1)/,$(shell sed -n '/$(2)/,/]/{p;/]/q}' $(1)/Android.bp | grep -oE '[a-z0-9_/]+\.(cc|h)\b'))
objects = $(addsuffix .o,$(basename $(1)))
# The compiler for a 64-bit CPU shares files with that for its 32-bit sibling.
ifeq ($(CPU),arm64)
CODEGEN := -I../vixl/src -DVIXL_INCLUDE_TARGET_A64 -DVIXL_CODE_BUFFER_MALLOC -DVIXL_GENERATE_SIMULATOR_CODE=0
SIBLING_COMPILER := $(addprefix compiler/optimizing/,nodes_shared.cc instruction_simplifier_shared.cc)
SIBLING_DEX2OAT := dex2oat/linker/arm/relative_patcher_arm_base.cc
VIXL := $(call objects,$(patsubst ../%,%,$(wildcard ../vixl/src/*.cc) $(addprefix ../vixl/src/aarch64/,\
  $(addsuffix -aarch64.cc,assembler assembler-sve cpu instructions macro-assembler macro-assembler-sve operands registers))))
FEATURE_READERS := impl_aarch64_linux_or_android.o hwcaps.o
else
CODEGEN := -DART_ENABLE_CODEGEN_x86
SIBLING_COMPILER := $(call listed,compiler,x86: {)
SIBLING_DEX2OAT := $(call listed,dex2oat,x86: {)
FEATURE_READERS := impl_x86_linux_or_android.o
endif
CPU_FEATURES := $(addprefix tools/external/cpu_features/src/,$(FEATURE_READERS) filesystem.o stack_line_reader.o string_view.o)

ARTBASE := $(filter libartbase/% libartpalette/%,$(OBJECTS_CXX)) operators/libartbase.o
DEXFILE := $(filter-out %_supp.o,$(filter libdexfile/%,$(OBJECTS_CXX))) libdexfile/external/dex_file_ext.o \
  operators/libdexfile.o
PROFILE := $(call objects,$(call listed,libprofile,srcs: .$$))
RUNTIME := $(filter runtime/% libelffile/% odrefresh/%,$(OBJECTS_CXX)) operators/runtime.o
COMPILER := $(call objects,$(call listed,compiler,srcs: .$$) $(call listed,compiler,$(CPU): {) $(SIBLING_COMPILER)) \
  operators/compiler.o
DEX2OAT := $(call objects,$(call listed,dex2oat,srcs: .$$) $(call listed,dex2oat,$(CPU): {) $(SIBLING_DEX2OAT)) \
  dex2oat/dex2oat.o dex2oat/dex2oat_options.o operators/dex2oat.o
DEXLAYOUT := $(call objects,$(call listed,dexlayout,srcs: .$$))
LOADER := libnativeloader/native_loader.o libnativebridge/native_bridge.o
SIGCHAIN := sigchainlib/sigchain.o
DEX_NAMES := libdexfile/external/dex_file_supp.o

in_debian = $(addprefix tools/system/$(2)/,$(call objects,\
  $(shell grep -oE '^ +\w+\.(cpp|cc)\b' ../tools/debian/system/$(1).mk)))
BASE := $(filter-out %/test_utils.o,$(call in_debian,libbase,libbase)) tools/external/fmtlib/src/format.o
ZIP := $(filter-out %/zip_writer.o,$(call in_debian,libziparchive,libziparchive))
UNWINDER := $(call in_debian,libbacktrace,unwinding/libunwindstack) tools/system/unwinding/libunwindstack/DexFile.o \
  $(if $(filter x86_64,$(CPU)),tools/system/unwinding/libunwindstack/AsmGetRegsX86_64.o)
LZMA := $(patsubst %,tools/external/lzma/C/%.o,7zCrc 7zCrcOpt 7zStream Alloc Bra Bra86 BraIA64 CpuArch Delta LzFind \
  Lzma2Dec Lzma2Enc LzmaDec LzmaEnc Sha256 Xz XzCrc64 XzCrc64Opt XzDec XzEnc XzIn)

PLAIN := $(ARTBASE) $(DEXFILE) $(PROFILE) $(DEXLAYOUT) $(SIGCHAIN) $(DEX_NAMES)
SUPPORT := $(BASE) $(ZIP) $(UNWINDER) $(LZMA) $(CPU_FEATURES) $(VIXL) $(LOADER)

# Made again on every start, as an interrupted one may have left them cut short.
generated: debian/out/asm_defines.h debian/out/mterp_$(CPU).S
	mkdir -p operators lib bin $(sort $(dir $(SUPPORT)))
	$(foreach part,libartbase libdexfile runtime,\
	  tools/generate_operator_out.py $(part) $(filter $(part)/%,$(SOURCES_OPERATOR)) > operators/$(part).cc &&) true
	tools/generate_operator_out.py dex2oat dex2oat/linker/image_writer.h > operators/dex2oat.cc
	tools/generate_operator_out.py compiler \
	  $(addprefix compiler/,$(shell sed -n '/name: "art_compiler_operator_srcs/,/^}/p' compiler/Android.bp | \
	    grep -oE '[a-z0-9_/]+\.h\b')) > operators/compiler.cc
	echo $(words $(PLAIN) $(RUNTIME) $(COMPILER) $(DEX2OAT) $(SUPPORT) $(OBJECTS_ASSEMBLY)) > object-count

programs: bin/dex2oat64 lib/libart-compiler.so

COMPILE = $(CXX) $(CPPFLAGS) $(CXXFLAGS)
$(COMPILER) $(DEX2OAT) compiler.pch: private CPPFLAGS += -Icompiler -Idisassembler -Idex2oat -Idex2oat/include \
  -Idexlayout $(CODEGEN)
$(DEXLAYOUT): private CXXFLAGS += -O0
$(SIGCHAIN): private CXXFLAGS += -fvisibility=default

%.pch: | debian/out/asm_defines.h
	$(COMPILE) -Xclang -fno-pch-timestamp -fpch-instantiate-templates -x c++-header ../src/art14/$*_headers.h -o $@
# A few files clash with names in a precompiled header, and go without it.
$(RUNTIME): %.o: %.cc | runtime.pch
	$(COMPILE) -include-pch runtime.pch -c $< -o $@ 2>/dev/null || $(COMPILE) -c $< -o $@
$(COMPILER) $(DEX2OAT): %.o: %.cc | compiler.pch
	$(COMPILE) -include-pch compiler.pch -c $< -o $@ 2>/dev/null || $(COMPILE) -c $< -o $@
$(PLAIN): %.o: %.cc
	$(COMPILE) -c $< -o $@

SUPPORT_FLAGS := -std=gnu++20 -D_FILE_OFFSET_BITS=64 -DINCFS_SUPPORT_DISABLED=1 -DZLIB_CONST -DDEXFILE_SUPPORT \
  $(patsubst %,-I%/include,libdexfile/external libnativebridge libnativeloader) $(CODEGEN)
$(foreach kind,c cc cpp S,$(eval vpath %.$(kind) ..))
%.o: %.cc
	$(CXX) $(SUPPORT_FLAGS) -c $< -o $@
%.o: %.cpp
	$(CXX) $(SUPPORT_FLAGS) -c $< -o $@
%.o: %.c
	$(CC) -D_7ZIP_ST -DHAVE_STRONG_GETAUXVAL -DSTACK_LINE_READER_BUFFER_SIZE=1024 -c $< -o $@
%.o: %.S
	$(CC) -c $< -o $@

# ART's libraries are named as on a phone. The rest get a version, as a build may have its own liblzma.so.
LINK = clang++ $(TARGET) -nostdlib++ -pthread -L../sysroot/usr/lib/$(TRIPLE)/android -Wl,--build-id=sha1 -o $@ $^
SHARED = $(LINK) -shared -Wl,-soname,$(@F),-z,defs
lib/libc++.so:
	$(SHARED) -Wl,--whole-archive $(LIBCXX)/lib/libc++.a -Wl,--no-whole-archive
lib/libbase.so.0: $(BASE) lib/libc++.so
	$(SHARED) -llog
lib/libziparchive.so.0: $(ZIP) lib/libbase.so.0 lib/libc++.so
	$(SHARED) -llog -lz
lib/liblzma.so.0: $(LZMA)
	$(SHARED)
lib/libsigchain.so: $(SIGCHAIN) lib/libc++.so
	$(SHARED)
lib/libnativeloader.so: $(LOADER) lib/libbase.so.0 lib/libc++.so
	$(SHARED) -llog -lnativehelper
lib/libunwindstack.so.0: $(UNWINDER) $(DEX_NAMES) $(addprefix lib/,liblzma.so.0 libbase.so.0 libc++.so)
	$(SHARED) -llog
lib/libartbase.so: $(ARTBASE) $(addprefix lib/,libziparchive.so.0 libbase.so.0 libc++.so)
	$(SHARED) -llog -lz -ltinyxml2
UNDER_ART := $(addprefix lib/,libartbase.so libziparchive.so.0 libbase.so.0 libc++.so)
lib/libdexfile.so: $(DEXFILE) $(UNDER_ART)
	$(SHARED) -llog -lz
lib/libprofile.so: $(PROFILE) lib/libdexfile.so $(UNDER_ART)
	$(SHARED) -lz
UNDER_ART += lib/libdexfile.so lib/libprofile.so
lib/libart.so: $(RUNTIME) $(OBJECTS_ASSEMBLY) $(CPU_FEATURES) $(UNDER_ART) \
    $(addprefix lib/,libsigchain.so libnativeloader.so libunwindstack.so.0 liblzma.so.0)
	$(SHARED) -llog -lz -llz4 -ltinyxml2
lib/libart-compiler.so: $(COMPILER) $(VIXL) lib/libart.so $(UNDER_ART)
	$(SHARED)
bin/dex2oat64: $(DEX2OAT) $(DEXLAYOUT) $(COMPILER) $(VIXL) lib/libsigchain.so lib/libart.so $(UNDER_ART)
	$(LINK) -pie -lcrypto -llog -lz -llz4 -Wl,--dynamic-linker=$(INTERPRETER)
