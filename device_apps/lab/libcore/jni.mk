# Builds libcore's JNI libraries, which Debian does not package. Takes TRIPLE, ISA and ART, its recipe.
LUNI := ../libcore/luni/src/main/native
OJ := ../libcore/ojluni/src/main/native
include ../src/$(ART)/release.mk

FLAGS := $(TARGET) -O1 -fPIC -w -DNDEBUG -D_GNU_SOURCE -D_LARGEFILE64_SOURCE -DLINUX -DU_USING_ICU_NAMESPACE=0 \
  -I../src/libcore $(HEADERS) -I$(LUNI) $(JNI_FLAGS)
CXXFLAGS := $(CXX_HEADERS) -std=gnu++17 -Wno-invalid-partial-specialization -include compat.h
# These must agree with debian/libart.mk: they decide the layout of ART's classes.
ART_FLAGS += -fno-rtti -DIMT_SIZE=43 -DUSE_D8_DESUGAR=1 -DART_USE_READ_BARRIER=1 \
  $(addprefix -DART_,BASE_ADDRESS=0x60000000 BASE_ADDRESS_MAX_DELTA=0x1000000 BASE_ADDRESS_MIN_DELTA=-0x1000000 \
    DEFAULT_COMPACT_DEX_LEVEL=fast DEFAULT_GC_TYPE_IS_CMS ENABLE_ADDRESS_SANITIZER=1 ENABLE_CODEGEN_$(ISA) \
    FRAME_SIZE_LIMIT=1736 READ_BARRIER_TYPE_IS_BAKER=1) \
  $(foreach a,arm arm64 riscv64 x86 x86_64,-DART_STACK_OVERFLOW_GAP_$(a)=8192) \
  $(foreach a,mips mips64,-DART_STACK_OVERFLOW_GAP_$(a)=16384) \
  $(addprefix -I../art/,. runtime libartbase libdexfile libartpalette/include libprofile sigchainlib cmdline)
SHARED = clang++ $(TARGET) -shared -pthread $(LIBRARIES) -Wl,--build-id=sha1,-Bsymbolic,-soname,$(@F) -o $@

all: $(addprefix lib/,libjavacore.so libopenjdk.so) $(EMPTY_LIBRARIES)

listed = $(shell sed -n '/name: "$(2)"/,/^}/p' $(1)/Android.bp | grep -oE '\w+\.(c|cpp)\b')
$(shell mkdir -p luni oj lib)

luni/%.cpp.o: $(LUNI)/%.cpp
	clang++ $(FLAGS) $(CXXFLAGS) -c $< -o $@
luni/test_target.o: ../libcore/dalvik/src/main/native/org_apache_harmony_dalvik_NativeTestTarget.cpp
	clang++ $(FLAGS) $(CXXFLAGS) -c $< -o $@
oj/%.cpp.o: $(OJ)/%.cpp
	clang++ -I$(OJ) $(FLAGS) $(CXXFLAGS) -c $< -o $@
oj/%.c.o: $(OJ)/%.c
	clang -I$(OJ) $(FLAGS) -std=gnu99 -fcommon -c $< -o $@

lib/libandroidio.so: luni/AsynchronousCloseMonitor.cpp.o
	$(SHARED) $^ -llog
lib/libjavacore.so: $(patsubst %,luni/%.o,$(call listed,$(LUNI),luni_native_srcs)) luni/test_target.o lib/libandroidio.so
	$(SHARED) $^ -llog -lnativehelper -lcrypto -lexpat -licuuc -licui18n -lz $(ZIP) -ldl
lib/libopenjdkjvm.so: ../art/openjdkjvm/OpenjdkJvm.cc libart.so
	$(SHARED) $(FLAGS) $(CXXFLAGS) $(ART_FLAGS) $^ -lnativehelper -ldl
lib/libopenjdk.so: $(patsubst %,oj/%.o,$(call listed,$(OJ),libopenjdk_native_srcs)) lib/libopenjdkjvm.so lib/libandroidio.so
	$(SHARED) $^ -llog -lnativehelper -lcrypto -licuuc -lz -ldl
# This libart.so is only to be named as a need. The real one is loaded by then.
libart.so $(EMPTY_LIBRARIES):
	$(SHARED) -xc /dev/null
