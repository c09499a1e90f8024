/* Follows one rank, with its descendants, through its whole run. */
#pragma once

#include "process/observe.h"

/* What is known so far. It holds no pointers, so one thread can hand it to another. */
struct watch_result {
    struct rank_evidence rank; /* without its threads and pages */
    struct idset cpus;
    unsigned busy_threads; /* the most at any time */
    struct finding findings[FINDING_KINDS];
    unsigned finding_count;
    bool gaps[GAP_KINDS];
    struct error driver_fault;
    double start, time; /* of the first sample and of the last */
};

/* Samples the rank again and again, and calls publish() after each sample. *rank has its pid, its
 * number and what gpurun gave it. It keeps to half a per cent of a CPU, may hang in a driver,
 * and comes back only if memory runs out. */
void watch_follow(const struct machine *machine, const struct rank_evidence *rank,
                  void (*publish)(const struct watch_result *result), struct error *err);

/* Once the rank has ended: spells the result out as an observation of one rank. Arguments are as
 * for observe_node() and judge(). It is quick, since a launcher may be about to clear the job. */
bool watch_conclude(const struct watch_result *result, struct observation *observation,
                    struct findings *findings, struct error *err);
