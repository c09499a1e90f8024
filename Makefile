# docs/install.md describes the targets and variables.
VERSION := 0.1.0
SONAME := libgpurun.so.0

BUILD = build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
FUZZ_CC ?= clang-19

# These are loaded on demand, not linked. Where pkg-config finds one outside the system's
# directories, a RUNPATH leads the loader there.
LIBRARIES := hwloc numa libzstd json-c
ask_pkg_config = $(foreach name,$(LIBRARIES),$(shell $(PKG_CONFIG) $1 $(name)))
RUNPATH := $(patsubst -L%,%,$(call ask_pkg_config,--libs-only-L))
RUNPATH_FLAGS = $(foreach directory,$(RUNPATH),-Wl,--enable-new-dtags,-rpath,$(directory))

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla \
            -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings
OWN_CPPFLAGS := -D_GNU_SOURCE -DGPURUN_VERSION='"$(VERSION)"' -Isrc -Igpurun -Iinclude \
                $(patsubst -I%,-isystem %,$(call ask_pkg_config,--cflags))
OWN_CFLAGS := -std=c11 $(WARNINGS) $(EXTRA_FLAGS)
# The build ID is part of the key of the topology cache.
OWN_LDFLAGS = -Wl,--build-id $(RUNPATH_FLAGS)
OWN_LDLIBS := -ldl -pthread
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

COMPILE = $(CC) $(OWN_CPPFLAGS) $(CPPFLAGS) $(OWN_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
LINK = $(CC) $(OWN_CFLAGS) $(CFLAGS) $(OWN_LDFLAGS) $(LDFLAGS) -o $@ $^ $(OWN_LDLIBS) $(LDLIBS)

objects = $(patsubst %.c,$(BUILD)/$1/%.o,$(wildcard $2))
CORE_SOURCES := src/*/*.c src/*/*/*.c
COMMAND_SOURCES := gpurun/*.c gpurun/*/*.c $(CORE_SOURCES)
CORE_OBJECTS := $(call objects,obj,$(CORE_SOURCES))
COMMAND_OBJECTS := $(call objects,obj,$(COMMAND_SOURCES))
LIBRARY_OBJECTS := $(call objects,pic,src/*.c $(CORE_SOURCES))

.PHONY: all programs test test-sanitized test-cluster bench bench-ranks clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/gpurun $(BUILD)/libgpurun.so $(BUILD)/libgpurun.a

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/gpurun: $(COMMAND_OBJECTS)
	$(LINK)

# The library exports what gpurun.h declares and nothing else. objcopy cannot edit LTO objects.
$(BUILD)/pic/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(COMPILE) -fPIC -fvisibility=hidden -fno-lto

$(BUILD)/$(SONAME): $(LIBRARY_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME)

$(BUILD)/libgpurun.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/libgpurun.o: $(LIBRARY_OBJECTS)
	$(CC) -r -nostdlib -o $@ $^
	$(OBJCOPY) --localize-hidden $@

$(BUILD)/libgpurun.a: $(BUILD)/libgpurun.o
	$(AR) rcs $@ $<

TUNE_SEARCH := $(addprefix gpurun/tune/,search.c space.c trial.c)
$(BUILD)/unit-tests: $(call objects,obj,tests/unit/*.c src/*.c $(TUNE_SEARCH)) $(CORE_OBJECTS)
	$(LINK)

test: all $(BUILD)/unit-tests
	GPURUN_BUILD=$(BUILD) tests/run

test-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized EXTRA_FLAGS='$(SANITIZERS)' test

test-cluster: all
	GPURUN_BUILD=$(BUILD) tests/run cluster

# The fuzzers' objects are built apart, by clang and with coverage.
$(BUILD)/fuzz/%: FORCE
	$(MAKE) BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) $@.fuzzer \
	    EXTRA_FLAGS='-fsanitize=fuzzer-no-link $(SANITIZERS)'
	mv $@.fuzzer $@

$(BUILD)/%.fuzzer: $(BUILD)/obj/tests/fuzz/%.o $(filter-out %/main.o,$(COMMAND_OBJECTS))
	$(LINK) -fsanitize=fuzzer

$(BUILD)/stopwatch: $(BUILD)/obj/bench/stopwatch.o
	$(LINK)

$(BUILD)/bench-library: $(BUILD)/obj/bench/library.o $(BUILD)/libgpurun.a
	$(LINK)

$(BUILD)/exec-timer: $(BUILD)/obj/bench/exec_timer.o
	$(LINK)

bench: $(BUILD)/gpurun $(BUILD)/stopwatch $(BUILD)/bench-library $(BUILD)/exec-timer
	GPURUN_BUILD=$(BUILD) bench/run

bench-ranks: $(BUILD)/gpurun $(BUILD)/exec-timer
	GPURUN_BUILD=$(BUILD) bench/ranks

# Everything that the rules above compile, for a check of warnings.
programs: all $(BUILD)/unit-tests $(BUILD)/stopwatch $(BUILD)/bench-library \
          $(BUILD)/exec-timer $(call objects,obj,tests/fuzz/*.c)

clean:
	rm -rf $(BUILD)

include packaging/packaging.mk
-include $(wildcard $(foreach kind,obj pic static,$(addprefix $(BUILD)/$(kind)/,*/*.d */*/*.d */*/*/*.d)))
