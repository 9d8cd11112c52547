# The lab's own commands. They run on the host's CPU, whichever CPU ART has.
SRC := ../src/system
FLAGS := --sysroot=../sysroot --gcc-toolchain=../sysroot/usr -O1 -Wall
LINK := -fuse-ld=lld -static-libstdc++ -static-libgcc -Wl,--gc-sections
$(shell mkdir -p bin)

all: bin/log bin/logcat bin/crash_dump64

log_buffer.o: ../src/runtime/log_buffer.c
	clang $(FLAGS) -c $< -o $@
bin/log: $(SRC)/log.c log_buffer.o
	clang $(FLAGS) -fuse-ld=lld $^ -o $@
bin/logcat: $(SRC)/logcat.cc
	clang++ $(FLAGS) $(LINK) -std=gnu++17 $^ -o $@
bin/crash_dump64: $(SRC)/crash_dump.cc log_buffer.o
	clang++ $(FLAGS) $(LINK) -std=gnu++17 $^ -o $@
