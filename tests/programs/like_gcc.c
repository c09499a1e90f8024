/* What GCC's offloading adds to a program, in miniature: a real one is too large to seed a fuzzer,
 * and GCC's PTX compiler does not work beside CUDA 13. Link it with -lgomp. */
#include <elf.h>

void GOMP_offload_register_ver(unsigned version, const void *host, int type, const void *target);

static Elf64_Ehdr gfx90a_with_xnack[32] = {{
    .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, [EI_ABIVERSION] = 2},
    .e_machine = EM_AMDGPU,
    .e_flags = 0x73f,
}};

static const struct {
    unsigned long size;
    void *image;
} description = {sizeof gfx90a_with_xnack, gfx90a_with_xnack};

int main(int argc, char **argv)
{
    if (argc > 1)
        GOMP_offload_register_ver(0, &description, 0, ".version 7.0\n.target sm_80\n");
    return !argv;
}
