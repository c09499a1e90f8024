/* Which of a program's images a GPU can load. */
#pragma once

#include "plan/plan.h"

struct match {
    char processor[16]; /* what the runtime takes the GPU for; empty if that is not known */
    char override[64];  /* the "HSA_OVERRIDE_GFX_VERSION=..." that applies, or empty */
    bool bad_override;  /* the runtime refuses it, and does not start */

    /* Some image loads with XNACK on, or with it off. Both hold for any image that NVIDIA loads. */
    bool with_xnack, without_xnack;
    bool certain;         /* no other image can */
    unsigned first_image; /* the place among the program's targets of the first that loads */
};

struct match match_images(const struct facts *facts, const struct gpu *gpu);
