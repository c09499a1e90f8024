/* The readers of each toolchain's GPU code. Each adds targets to the program and, where it meets
 * what it cannot read or runs out of reads, marks the program as partial. */
#pragma once

#include "base/text.h"
#include "program/binary.h"
#include "program/program.h"

void llvm_read(struct program *program, struct binary *binary);
void hip_read(struct program *program, struct binary *binary);
void cuda_read(struct program *program, struct binary *binary);

/* Only for a program that imports GOMP_offload_register_ver. */
void gcc_read(struct program *program, struct binary *binary);

/* A target that is there already is dropped. False if the id is not spelt like a target of either
 * vendor, or if there is no room. */
bool program_add_target(struct program *program, enum toolchain toolchain, struct text id);
