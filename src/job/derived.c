#include "job/derived.h"

#include "base/env.h"
#include "base/hash.h"

/* The lists of GPUs are not among them: a scheduler's or a user's list is too often the same text,
 * and dropping that would leave the pool. */
static const struct {
    const char *name;
    bool binds_children; /* it holds for all that the rank starts on its node, in its job */
} variables[DERIVED_COUNT] = {
    {"OMPX_TARGET_TEAM_PROCS", false},
    {"LIBOMPTARGET_NUM_MULTI_DEVICES", false},
    {"OMP_NUM_THREADS", false},
    {"HSA_CU_MASK", true},
    {"GPU_MAX_HW_QUEUES", true},
    {"LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES", true},
    {"CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", true},
    {"FI_CXI_DEVICE_NAME", true},
    {"UCX_NET_DEVICES", true},
    {"FI_VERBS_DEVICE_NAME", true},
};

static unsigned hash_of(const char *value)
{
    return (unsigned)hash_string(HASH_START, value);
}

void derived_read(struct job *job, struct text hashes)
{
    struct text item;

    for (unsigned nth = 0, hash; nth < DERIVED_COUNT && text_split(&hashes, ',', &item); nth++) {
        const char *value = env_get(job->env, variables[nth].name);

        if (value && text_to_unsigned(item, &hash) && hash == hash_of(value))
            job->inherited |= 1U << nth;
    }
}

void derived_forget(struct job *job)
{
    for (unsigned nth = 0; nth < DERIVED_COUNT; nth++)
        if (job->inherited >> nth & 1 && !(job->nested && variables[nth].binds_children)) {
            env_remove(job->env, variables[nth].name);
            job->forgotten |= 1U << nth;
        }
}

const char *derived_forgotten(const struct job *job, unsigned nth)
{
    return job->forgotten >> nth & 1 ? variables[nth].name : NULL;
}

const char *derived_format(const struct job *job, char buffer[static DERIVED_TEXT_SIZE])
{
    char *end = buffer;

    for (unsigned nth = 0; nth < DERIVED_COUNT; nth++) {
        const char *name = variables[nth].name, *value = getenv(name);

        end = stpcpy(end, nth > 0 ? "," : "");
        if (value && (job->inherited >> nth & 1 || env_text(job->env, name).length == 0))
            end = text_write_unsigned(end, hash_of(value));
    }
    return buffer;
}
