/* What the user asks of a plan. All zero is the default. */
#pragma once

#include "base/common.h"
#include "base/idset.h"

enum bind { BIND_NEAR, BIND_ALL, BIND_KEEP };
/* ORDER_MODULO is that of AMD's scripts: rank r gets GPU r mod G, whatever the node looks like. */
enum order { ORDER_BLOCK, ORDER_CYCLIC, ORDER_MODULO };
enum visible { VISIBLE_DEFAULT, VISIBLE_OWN, VISIBLE_ALL, VISIBLE_FIRST, VISIBLE_HIP };
enum memory { MEMORY_KEEP, MEMORY_BIND, MEMORY_LOCAL };
enum xnack { XNACK_AUTO, XNACK_ON, XNACK_OFF };

enum { ALL_GPUS = UINT16_MAX, MAX_SHARES = 64, MAX_SHARE = 10000 };

struct request {
    enum bind bind;
    struct idset cpus; /* narrows the pool, unless it is empty */
    bool no_smt;
    bool omp_bind;
    enum memory memory;

    enum order order;
    enum visible visible;
    unsigned gpus_per_rank; /* 0 means 1; or ALL_GPUS */
    unsigned device_bias;   /* the pool of GPUs starts at this place and wraps around */
    bool biased; /* it was given, if only as 0: ranks take the first GPUs, and do not spread */
    const char *device_types; /* only GPUs whose target is named in this text, or NULL */

    bool no_cu_mask;
    unsigned share_count; /* 0 for equal shares */
    unsigned shares[MAX_SHARES];

    /* For a lease: plan that many rows on every GPU, whatever the job's count of ranks. */
    unsigned slots_per_gpu;

    enum xnack xnack;
    bool zero_copy;
    bool nic;
    bool strict;
};

/* Refuses requests that contradict each other, in the words of the command's options. */
bool request_check(const struct request *request, struct error *err);
