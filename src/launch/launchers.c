/* The table of launchers, and those that need no code of their own. */
#include "launch/launcher.h"

/* clang-format off */
#define LAUNCHERS(ROW) \
    ROW(torchrun_launcher) \
    ROW(deepspeed_launcher) \
    ROW(horovod_launcher) \
    ROW(accelerate_launcher) \
    ROW(ray_launcher) \
    ROW(open_mpi_launcher) \
    ROW(hydra_launcher) \
    ROW(mvapich2_launcher) \
    ROW(mvapich3_launcher) \
    ROW(generic_mpi_launcher) \
    ROW(jsrun_launcher) \
    ROW(flux_launcher) \
    ROW(pals_launcher) \
    ROW(pals_pmi_launcher) \
    ROW(slurm_launcher)
/* clang-format on */

#define DECLARE(name) extern const struct launcher name;
#define ADDRESS(name) &(name),

LAUNCHERS(DECLARE)
const struct launcher *const launchers[] = {LAUNCHERS(ADDRESS) NULL};

const struct launcher mvapich2_launcher = {
    .name = "MVAPICH",
    .rank_var = "MV2_COMM_WORLD_LOCAL_RANK",
    .size_var = "MV2_COMM_WORLD_LOCAL_SIZE",
    .job_rank_var = "MV2_COMM_WORLD_RANK",
    .job_size_var = "MV2_COMM_WORLD_SIZE",
    .commands = "mpirun_rsh",
    .processes = "mpispawn",
    .parent_has_cpus = true,
};

const struct launcher mvapich3_launcher = {
    .name = "MVAPICH 3",
    .rank_var = "MVP_COMM_WORLD_LOCAL_RANK",
    .size_var = "MVP_COMM_WORLD_LOCAL_SIZE",
    .job_rank_var = "MVP_COMM_WORLD_RANK",
    .job_size_var = "MVP_COMM_WORLD_SIZE",
    .processes = "mpispawn",
    .parent_has_cpus = true,
};

const struct launcher generic_mpi_launcher = {
    .name = "generic MPI",
    .rank_var = "MPI_COMM_WORLD_LOCAL_RANK",
    .size_var = "MPI_COMM_WORLD_LOCAL_SIZE",
    .commands = "mpiexec_mpt ibrun cafrun charmrun upcxx-run",
    .bound_vars = "MPI_COMM_WORLD_LOCAL_RANK",
};

const struct launcher jsrun_launcher = {
    .name = "jsrun",
    .rank_var = "JSM_NAMESPACE_LOCAL_RANK",
    .size_var = "JSM_NAMESPACE_LOCAL_SIZE",
    .job_rank_var = "JSM_NAMESPACE_RANK",
    .job_size_var = "JSM_NAMESPACE_SIZE",
    .commands = "jsrun lrun",
    .processes = "jsmd",
    .bound_vars = "JSM_NAMESPACE_LOCAL_RANK",
    .lists = LISTS_DISJOINT,
};

const struct launcher pals_launcher = {
    .name = "PALS",
    .rank_var = "PALS_LOCAL_RANKID",
    .size_var = "PALS_LOCAL_SIZE",
    .job_rank_var = "PALS_RANKID",
    .job_size_var = "PMI_SIZE",
    .is_imitated = slurm_started,
    .commands = "aprun",
    .processes = "palsd",
    .bound_vars = "PALS_LOCAL_RANKID",
    .cpus_var = "PALS_DEPTH",
};

const struct launcher pals_pmi_launcher = {
    .name = "PALS",
    .rank_var = "PMI_LOCAL_RANK",
    .size_var = "PMI_LOCAL_SIZE",
    .job_rank_var = "PMI_RANK",
    .job_size_var = "PMI_SIZE",
    .is_imitated = slurm_started,
    .processes = "palsd",
    .bound_vars = "PMI_LOCAL_RANK",
    .cpus_var = "PALS_DEPTH",
};
