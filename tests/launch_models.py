"""What each launcher gives the ranks of a node: their ancestors, variables, CPUs and devices.

Slurm, Open MPI and Hydra follow launches that were observed, the others their sources and manuals.
"""
import collections
import functools

import harness
from nodes import Process

truth = functools.cache(harness.truth)

# `machine` holds the rank's cgroups, as the simulator's options. `chain` ends in its own process.
Rank = collections.namedtuple("Rank", "machine chain")

# One program of `mpirun A : B`. The launcher sets `env` for it, and a script that ends in exec sets
# what `wrapper` returns for the local rank.
Part = collections.namedtuple("Part", "ranks command env wrapper", defaults=[{}, None])

SLURM_LISTS = ("ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL")


def joined(items):
    return ",".join(map(str, items))


def cpus_of(machine, cores):
    return sorted(cpu for core in cores for cpu in truth(machine)["core_cpus"][core])


def cores_of(machine, cpus):
    count = len(truth(machine)["core_cpus"])
    return sorted({cpu % count for cpu in cpus})


def all_cores(machine):
    return list(range(len(truth(machine)["core_cpus"])))


def groups(machine, level, cores):
    """The cores by "socket", "numa" or "l3"."""
    return [[core for core in group if core in cores] for group in truth(machine)[f"{level}_cores"]
            if set(group) & set(cores)]


def list_variable(machine):
    nvidia = truth(machine)["gpus"][0]["vendor"] == "nvidia"
    return "CUDA_VISIBLE_DEVICES" if nvidia else "ROCR_VISIBLE_DEVICES"


def bound_cores(machine, cores, ranks, level):
    """Each rank's cores when a launcher binds to "none", "core", "slice" or a level of groups."""
    if level == "none":
        return [cores] * ranks
    if level == "slice":
        size = max(len(cores) // ranks, 1)
        places = [cores[first:first + size] for first in range(0, len(cores), size)]
    else:
        places = [[core] for core in cores] if level == "core" else groups(machine, level, cores)
    return [places[rank % len(places)] for rank in range(ranks)]


def open_mpi(rank, ranks):
    return dict(OMPI_COMM_WORLD_LOCAL_RANK=rank, OMPI_COMM_WORLD_LOCAL_SIZE=ranks,
                OMPI_COMM_WORLD_NODE_RANK=rank, OMPI_COMM_WORLD_RANK=rank,
                OMPI_COMM_WORLD_SIZE=ranks, PMIX_RANK=rank)


def hydra(rank, ranks):
    return dict(MPI_LOCALRANKID=rank, MPI_LOCALNRANKS=ranks, PMI_RANK=rank, PMI_SIZE=ranks)


def pair(rank_variable, size_variable, **more):
    return lambda rank, ranks: {rank_variable: rank, size_variable: ranks, **more}


def flux(rank, ranks):
    return dict(FLUX_TASK_LOCAL_ID=rank, FLUX_TASK_RANK=rank, FLUX_JOB_SIZE=ranks,
                FLUX_JOB_NNODES=1, CUDA_DEVICE_ORDER="PCI_BUS_ID")


# `processes` are the ancestors' names, of which the first has the command line. `sets` is the
# option that gives a part a variable, and `sign` what a rank has if it was bound.
Launcher = collections.namedtuple("Launcher", "processes variables levels sign sets",
                                  defaults=[("none",), {}, None])
LEVELS = ("none", "core", "l3", "numa", "socket")
LAUNCHERS = {
    "Open MPI 4": Launcher(["mpirun"], open_mpi, LEVELS, {"OMPI_MCA_orte_bound_at_launch": 1},
                           "-x {}={}"),
    "Open MPI 5": Launcher(["prterun"], lambda *place: dict(open_mpi(*place), PRTE_LAUNCHED=1),
                           LEVELS, {}, "-x {}={}"),
    "MPICH": Launcher(["mpiexec", "hydra_pmi_proxy"], hydra, LEVELS,
                      {"HYDRA_USER_PROVIDED_BINDING": 1}, "-env {} {}"),
    "Intel MPI": Launcher(["mpiexec.hydra", "hydra_pmi_proxy"], hydra, ("slice",),
                          {"I_MPI_PIN_INFO": 0}, "-env {} {}"),
    "MVAPICH2": Launcher(["mpispawn"],
                         pair("MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE")),
    "MVAPICH 3": Launcher(["mpispawn"],
                          pair("MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_LOCAL_SIZE")),
    "torchrun": Launcher(["pt_elastic"], pair("LOCAL_RANK", "LOCAL_WORLD_SIZE", OMP_NUM_THREADS=1,
                                              TORCHELASTIC_RUN_ID="none")),
    "DeepSpeed": Launcher(["python3"], pair("LOCAL_RANK", "LOCAL_SIZE", CROSS_RANK=0)),
    "Horovod": Launcher(["horovodrun"], pair("HOROVOD_LOCAL_RANK", "HOROVOD_LOCAL_SIZE")),
    "Flux": Launcher(["flux-shell"], flux, ("none", "slice")),
    "PALS": Launcher(["palsd"], pair("PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"), ("none", "slice")),
    "jsrun": Launcher(["jsmd"], pair("JSM_NAMESPACE_LOCAL_RANK", "JSM_NAMESPACE_LOCAL_SIZE"),
                      ("none", "slice")),
}
# Their daemons serve every job of the node, so only a cpuset tells a job's CPUs.
DAEMONS = ("PALS", "jsrun")
PICK_DEVICES = ("torchrun", "DeepSpeed", "Horovod")


def command_line(launcher, parts, level):
    words = ["--bind-to", {"l3": "l3cache"}.get(level, level)] if launcher.levels == LEVELS else []
    for part in parts:
        words += ["-np", part.ranks]
        for variable in part.env.items():
            words += launcher.sets.format(*variable).split()
        words += [*(["./wrap"] if part.wrapper else []), *part.command, ":"]
    return words[:-1]


def launch(name, machine, parts, level="none", cores=None, env={}):
    """The ranks of a launcher that was started on those cores, with those variables."""
    launcher, cores = LAUNCHERS[name], cores or all_cores(machine)
    owners = [part for part in parts for _ in range(part.ranks)]
    cpus = cpus_of(machine, cores)
    confined = name in DAEMONS and cores != all_cores(machine)
    first, *others = launcher.processes
    ancestors = [Process([first, *command_line(launcher, parts, level)], env, cpus),
                 *(Process([other]) for other in others)]
    ranks, bound = [], bound_cores(machine, cores, len(owners), level)
    for rank, (part, own) in enumerate(zip(owners, bound)):
        variables = {**launcher.variables(rank, len(owners)), **part.env,
                     **(launcher.sign if level != "none" else {}),
                     **(part.wrapper(rank) if part.wrapper else {})}
        ranks.append(Rank(f"{machine} --cpuset {joined(cpus)}" if confined else machine,
                          [*ancestors, Process(part.command, variables, cpus_of(machine, own))]))
    return ranks


# A step of Slurm's on one node. The job has `gpus` and `cores`. A task has `width` cores of one
# `socket`, which is what the site calls one, and tasks take the sockets in turn if `cyclic`; with
# no width they all have the job's cores. `bind` is as in SLURMD_TRES_BIND, without "gpu:".
Step = collections.namedtuple(
    "Step", "machine tasks gpus cores width bind socket cyclic cgroups prefix",
    defaults=[0, "", "numa", False, False, "gpu:"])


def task_cores(step):
    if not step.width:
        return [step.cores] * step.tasks
    free = groups(step.machine, step.socket, step.cores) if step.cyclic else [list(step.cores)]
    tasks = []
    for task in range(step.tasks):
        turn = free[task % len(free):] + free[:task % len(free)]
        tasks.append([])
        while len(tasks[-1]) < step.width:
            tasks[-1].append(next(group for group in turn if group).pop(0))
    return tasks


def closest(step, cores):
    """The job's GPUs in the sockets that those cores touch."""
    touched = {core for group in truth(step.machine)[f"{step.socket}_cores"]
               if set(group) & set(cores) for core in group}
    gpus = truth(step.machine)["gpus"]
    return [gpu for gpu in step.gpus if touched & set(gpus[gpu]["nearest_cores"])]


def repeated(text, count):
    """The first items of "0*2,1", which starts again at its end."""
    items = [int(value, 0) for value, _, times in (item.partition("*") for item in text.split(","))
             for _ in range(int(times or 1))]
    return [items[task % len(items)] for task in range(count)]


def task_gpus(step):
    kind, _, value = step.bind.removeprefix("verbose,").partition(":")
    if kind == "per_task":
        return [step.gpus[task * int(value):][:int(value)] for task in range(step.tasks)]
    if kind in ("map_gpu", "map"):
        return [[step.gpus[place]] for place in repeated(value, step.tasks)]
    if kind in ("mask_gpu", "mask"):
        return [[gpu for place, gpu in enumerate(step.gpus) if mask >> place & 1]
                for mask in repeated(value, step.tasks)]
    # Where no GPU is close, Slurm takes the job's first.
    near = [closest(step, cores) or step.gpus[:1] for cores in task_cores(step)]
    if kind == "closest":
        return near
    if kind == "single":
        return [[gpus[task // int(value) % len(gpus)]] for task, gpus in enumerate(near)]
    return [step.gpus] * step.tasks


def srun(step, command, env={}, wrapper=None):
    """The tasks of a step. `command` is theirs, or a function of the task's number."""
    cpus = [cpus_of(step.machine, cores) for cores in task_cores(step)]
    masks = joined(hex(sum(1 << cpu for cpu in own)) for own in (cpus if step.width else cpus[:1]))
    common = dict(
        env, SLURM_JOB_ID=7, SLURM_STEP_ID=0, SLURM_NODEID=0, SLURM_NTASKS=step.tasks,
        SLURM_GTIDS=joined(range(step.tasks)), SLURM_STEP_TASKS_PER_NODE=step.tasks,
        SLURM_STEP_NUM_TASKS=step.tasks, SLURM_TASKS_PER_NODE=step.tasks, SLURM_TASK_PID="$$",
        SLURM_CPUS_ON_NODE=len(set(sum(cpus, []))), SLURM_GPUS_ON_NODE=len(step.gpus),
        SLURM_CPU_BIND=f"quiet,mask_cpu:{masks}", SLURM_CPU_BIND_TYPE="mask_cpu:",
        SLURM_CPU_BIND_LIST=masks, SLURM_CPUS_PER_TASK=len(cpus[0]) if step.width else None,
        SLURMD_TRES_BIND=step.prefix + step.bind if step.bind and step.tasks > 1 else None)
    ranks = []
    for task, gpus in enumerate(task_gpus(step)):
        hidden = [gpu["index"] for gpu in truth(step.machine)["gpus"] if gpu["index"] not in gpus]
        machine = step.machine
        if step.cgroups and hidden:
            machine, gpus = f"{machine} --hide-gpus {joined(hidden)}", range(len(gpus))
        variables = dict(common, SLURM_LOCALID=task, SLURM_PROCID=task)
        # Slurm 22.05 gives these tasks no list, and only a cgroup keeps them on the job's GPUs.
        if step.bind != "none" or step.prefix != "gpu:":
            variables.update(dict.fromkeys(SLURM_LISTS, joined(gpus)))
        variables.update(wrapper(task) if wrapper else {})
        own = Process(command(task) if callable(command) else command, variables, cpus[task])
        ranks.append(Rank(machine, [Process(["slurmstepd"]), own]))
    return ranks
