#include "job/derived.h"

#include "base/env.h"
#include "base/file.h"
#include "base/kernel.h"

#include <string.h>
#include "base/text.h"

/* When an inherited value is dropped. One that a user or a scheduler may well have set again to the
 * same text is dropped only on request, or never: the list of GPUs and the share under MPS. */
enum expiry { ALWAYS, WITH_LIST, WITH_SHARE, WITH_OMP_BIND, WITH_NIC, NEVER };

enum { GPU_LIST }; /* its row; a mask and the WITH_LIST rows count the GPUs of that list */

static const struct {
    const char *name;
    enum expiry expiry;
} variables[DERIVED_COUNT] = {
    [GPU_LIST] = {"ROCR_VISIBLE_DEVICES", NEVER},
    {"HIP_VISIBLE_DEVICES", WITH_LIST},
    {"OMP_DEFAULT_DEVICE", WITH_LIST},
    {"OMPX_TARGET_TEAM_PROCS", ALWAYS},
    {"LIBOMPTARGET_NUM_MULTI_DEVICES", ALWAYS},
    {"HSA_CU_MASK", WITH_SHARE},
    {"GPU_MAX_HW_QUEUES", WITH_SHARE},
    {"LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES", WITH_SHARE},
    {"OMP_NUM_THREADS", WITH_OMP_BIND},
    {"FI_CXI_DEVICE_NAME", WITH_NIC},
    {"UCX_NET_DEVICES", WITH_NIC},
    {"FI_VERBS_DEVICE_NAME", WITH_NIC},
};

static unsigned hash_of(const char *value)
{
    return (unsigned)hash_string(HASH_START, value ? value : "");
}

/* Tells the node also in a container that has a host name of its own. */
static unsigned hash_of_boot(void)
{
    char boot[64];

    file_read(boot, sizeof boot, KERNEL_BOOT_ID);
    return hash_of(boot);
}

static bool next_hash_is(struct text *hashes, unsigned expected)
{
    struct text item;
    unsigned hash;

    return text_split(hashes, ',', &item) && text_to_unsigned(item, &hash) && hash == expected;
}

const char *derived_name(unsigned nth)
{
    return variables[nth].name;
}

void derived_read(struct job *job, struct text hashes, bool same_host, bool same_job)
{
    bool same_node = next_hash_is(&hashes, hash_of_boot()) || same_host;

    for (unsigned nth = 0; nth < DERIVED_COUNT; nth++)
        if (next_hash_is(&hashes, hash_of(env_get(job->env, variables[nth].name))))
            job->inherited |= 1U << nth;
    job->near_outer = same_node && same_job;
}

void derived_forget(struct job *job, struct derived_options options)
{
    const bool new_list = !(job->inherited >> GPU_LIST & 1);
    const bool expired[NEVER + 1] = {[ALWAYS] = true,
                                     [WITH_LIST] = new_list,
                                     [WITH_SHARE] = new_list || !job->near_outer,
                                     [WITH_OMP_BIND] = options.omp_bind,
                                     [WITH_NIC] = options.nic};

    for (unsigned nth = 0; nth < DERIVED_COUNT && !job->placed; nth++)
        if (job->inherited >> nth & 1 && expired[variables[nth].expiry]) {
            env_remove(job->env, variables[nth].name);
            job->forgotten |= 1U << nth;
        }
}

const char *derived_format(const struct job *job, const char *const values[static DERIVED_COUNT],
                           char buffer[static DERIVED_TEXT_SIZE])
{
    char *end = text_write_unsigned(buffer, hash_of_boot());

    for (unsigned nth = 0; nth < DERIVED_COUNT; nth++) {
        /* Whatever numbers GPUs is rewritten, also if the user had set it. */
        bool own = variables[nth].expiry == WITH_LIST || job->inherited >> nth & 1 ||
                   !env_find(job->env, variables[nth].name);

        end = stpcpy(end, ",");
        if (nth == GPU_LIST || (values[nth] && own))
            end = text_write_unsigned(end, hash_of(values[nth]));
    }
    return buffer;
}
