/* The launchers of machine learning, whose workers pick their GPUs by rank. */
#include "launch/launcher.h"

/* --virtual-local-rank gives every worker the local rank 0. */
static void torchrun_correct_rank(struct reader *reader, struct launch *launch)
{
    bool is_virtual = env_number(reader->env, "PET_VIRTUAL_LOCAL_RANK");

    for (unsigned nth = 0; nth < LAUNCHER_PROCESSES; nth++)
        for (char *const *word = reader_command(reader, nth); *word; word++)
            is_virtual |= text_matches(text_of(*word), "--virtual-local-rank --virtual_local_rank");
    /* A node's workers have consecutive global ranks, so the remainders differ. */
    if (is_virtual && launch->rank == 0)
        launch->rank = env_number(reader->env, "RANK") % launch->ranks;
}

const struct launcher torchrun_launcher = {
    .name = "torchrun",
    .job_rank_var = "RANK",
    .job_size_var = "WORLD_SIZE",
    .numbers_in_blocks = true,
    .rank_var = "LOCAL_RANK",
    .size_var = "LOCAL_WORLD_SIZE",
    .correct_rank = torchrun_correct_rank,
    .proof_var = "TORCHELASTIC_RUN_ID",
    .commands = "torchrun accelerate-launch accelerate.commands.launch torch.distributed.run "
                "torch.distributed.launch",
    .processes = "pt_elastic torchrun python*",
    .parent_has_cpus = true,
    .picks_device = true,
};

const struct launcher deepspeed_launcher = {
    .name = "DeepSpeed",
    .job_rank_var = "RANK",
    .job_size_var = "WORLD_SIZE",
    .numbers_in_blocks = true,
    .rank_var = "LOCAL_RANK",
    .size_var = "LOCAL_SIZE",
    .proof_var = "CROSS_RANK",
    .commands = "deepspeed deepspeed.launcher.*",
    .processes = "python*",
    .parent_has_cpus = true,
    .picks_device = true,
};

const struct launcher horovod_launcher = {
    .name = "Horovod",
    .job_rank_var = "HOROVOD_RANK",
    .job_size_var = "HOROVOD_SIZE",
    .rank_var = "HOROVOD_LOCAL_RANK",
    .size_var = "HOROVOD_LOCAL_SIZE",
    .commands = "horovodrun",
    .processes = "horovodrun python*",
    .parent_has_cpus = true,
    .picks_device = true,
};

/* Its workers have torchrun's variables. */
const struct launcher accelerate_launcher = {
    .name = "Accelerate",
    .commands = "accelerate",
    .verbs = "launch",
};

/* It gives each of its workers GPUs of the list that it was started with. */
const struct launcher ray_launcher = {.name = "Ray", .commands = "ray"};
