/* Linked with an earlier HSA runtime, it forgets a queue's mask as ROCr 7.0 does. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int hsa_amd_queue_cu_get_mask(const void *queue, uint32_t bits, uint32_t *mask);

int hsa_amd_queue_cu_get_mask(const void *queue, uint32_t bits, uint32_t *mask)
{
    const char *masks = getenv("HSA_CU_MASK");

    (void)queue;
    memset(mask, masks && strncmp(masks, "0:", 2) == 0 ? 0 : 0xff, bits / 8);
    return 0;
}
