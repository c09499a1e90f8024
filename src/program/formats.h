/* An ELF file, read in small pieces and only so many of them: a launch pays the same for a huge or
 * hostile file as for a small one. */
#pragma once

#include "program/program.h"

#include <elf.h>
#include <endian.h>
#include <string.h>

enum { BINARY_MAX_SECTIONS = 128, BINARY_MAX_READS = 128 };

/* A range of the file. */
struct extent {
    uint64_t offset, size;
    uint64_t address; /* of a section, in memory */
};

struct binary {
    int fd;
    uint64_t size;
    unsigned reads;
    unsigned section_count;
    Elf64_Shdr sections[BINARY_MAX_SECTIONS];
    char names[4096];
};

/* Reads the table of sections. False if it is not a 64-bit program of this machine's byte order. */
bool binary_load(struct binary *binary, int fd, uint64_t size);

/* Empty if there is no such section, or if its contents are not in the file. */
struct extent binary_section(const struct binary *binary, const char *name);

/* Reads `size` bytes from `at` in the extent. False if they are not all inside it, and once
 * BINARY_MAX_READS are spent. */
bool binary_read(struct binary *binary, struct extent from, uint64_t at, void *bytes, size_t size);

/* Likewise, but stops at the extent's end. Returns how many bytes were read. */
size_t binary_read_some(struct binary *binary, struct extent from, uint64_t at, void *bytes,
                        size_t size);

/* The part of an extent; empty if it does not lie inside. */
struct extent extent_part(struct extent whole, uint64_t at, uint64_t size);

enum {
    SWEEP_GRAIN = 224, /* a whole number of pointers, and of offload entries of either size */
    SWEEP_STEP = 64 * SWEEP_GRAIN,
    SWEEP_STEPS = 8,
};

/* Passes over a section in pieces that overlap by a grain, and that start at a multiple of it. Of a
 * long section only the two ends are seen, which is where linkers put what compilers add. */
struct sweep {
    uint64_t next;
    unsigned steps;
    bool skipped; /* some of it was not seen */
    size_t length;
    unsigned char bytes[SWEEP_STEP + SWEEP_GRAIN];
};

/* Start with a zeroed sweep. False at the end. */
bool sweep_next(struct sweep *sweep, struct binary *binary, struct extent section);

/* The little-endian number of `size` bytes, at most 8, at any alignment. */
static inline uint64_t bytes_number(const unsigned char *bytes, size_t size)
{
    uint64_t number = 0;

    memcpy(&number, bytes, size);
    return le64toh(number);
}

static inline uint64_t offset_align(uint64_t offset, uint64_t alignment)
{
    return howmany(offset, alignment) * alignment;
}

/* The readers of each toolchain's GPU code. Each adds targets to the program and, where it meets
 * what it cannot read or runs out of reads, marks the program as partial. */
void llvm_read(struct program *program, struct binary *binary);
void hip_read(struct program *program, struct binary *binary);
void cuda_read(struct program *program, struct binary *binary);

/* Only for a program that imports GOMP_offload_register_ver. */
void gcc_read(struct program *program, struct binary *binary);

/* A target that is there already is dropped. False if the id is not spelt like a target of any
 * vendor, or if there is no room. */
bool program_add_target(struct program *program, enum toolchain toolchain, struct text id);

/* Marks the program as partial for the vendor that has such a target. */
void program_miss_target(struct program *program, const char *like);
