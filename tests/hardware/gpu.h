/* What differs between CUDA and HIP. GPU(Malloc) is cudaMalloc or hipMalloc. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
typedef hipDeviceProp_t gpu_properties;

/* The unit that runs this wave, from the hardware's own registers: a CU, or on RDNA a pair of them.
 * These numbers have gaps, and are not the bits of a mask. */
__device__ inline unsigned gpu_unit()
{
#define REGISTER(number, first_bit, bits)                                                          \
    __builtin_amdgcn_s_getreg(((bits)-1) << 11 | (first_bit) << 6 | (number))
#if defined __GFX10__ || defined __GFX11__ || defined __GFX12__
    /* HW_ID1: engine, array, workgroup processor */
    return REGISTER(23, 18, 3) << 5 | REGISTER(23, 16, 1) << 4 | REGISTER(23, 10, 4);
#elif defined __gfx940__ || defined __gfx941__ || defined __gfx942__ || defined __gfx950__
    /* XCC_ID, then as below */
    return REGISTER(20, 0, 4) << 8 | REGISTER(4, 8, 8);
#else
    /* HW_ID: engine, array, CU */
    return REGISTER(4, 8, 8);
#endif
}

inline unsigned gpu_cus_per_unit(const gpu_properties &properties)
{
    return properties.major >= 10 ? 2 : 1;
}

#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
typedef cudaDeviceProp gpu_properties;

__device__ inline unsigned gpu_unit()
{
    unsigned sm;

    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    return sm;
}

inline unsigned gpu_cus_per_unit(const gpu_properties &)
{
    return 1;
}
#endif

enum { GPU_UNITS = 4096 }; /* above any gpu_unit() */

#define MUST(call) gpu_must(call, #call)

inline void gpu_must(GPU(Error_t) status, const char *call)
{
    if (status != GPU(Success)) {
        fprintf(stderr, "probe: %s: %s\n", call, GPU(GetErrorString)(status));
        exit(1);
    }
}
