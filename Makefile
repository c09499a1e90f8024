BUILD ?= build
VERSION := 0.1.0
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla \
            -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings
OWN_CPPFLAGS := -D_GNU_SOURCE -DGPURUN_VERSION='"$(VERSION)"' -Isrc -Iinclude \
                $(shell $(PKG_CONFIG) --cflags hwloc)
OWN_CFLAGS := -std=c11 $(WARNINGS) $(EXTRA_FLAGS)
LDLIBS += -ldl -pthread

LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard src/*.c src/*/*.c))
COMMAND_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard gpurun/*.c))
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/unit/*.c))
LINK = $(CC) $(OWN_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

.PHONY: all test test-cluster clean
all: $(BUILD)/gpurun

$(BUILD)/gpurun: $(COMMAND_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK)

$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(OWN_CPPFLAGS) $(CPPFLAGS) $(OWN_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

test: $(BUILD)/gpurun $(BUILD)/unit-tests
	GPURUN_BUILD=$(BUILD) tests/run

test-cluster: $(BUILD)/gpurun
	GPURUN_BUILD=$(BUILD) tests/run cluster

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)

# The fuzzers' objects are built apart, by clang and with coverage.
$(BUILD)/fuzz/%: FORCE
	$(MAKE) BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) \
	    EXTRA_FLAGS='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' $(BUILD)/fuzz/$*.fuzzer
	mv $@.fuzzer $@

$(BUILD)/%.fuzzer: $(BUILD)/obj/tests/fuzz/%.o $(filter-out %/main.o,$(COMMAND_OBJECTS)) $(LIBRARY_OBJECTS)
	$(LINK) -fsanitize=fuzzer

FUZZ_CC ?= clang-19
.SECONDARY:
.PHONY: FORCE
