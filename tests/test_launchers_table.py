"""Launches that are put together from their variables and from ancestors of the right names and
affinities. The first table follows launches that were observed; the second one has launchers that
cannot be installed here, and follows their sources and manuals."""
import collections
import re

from harness import numbers
from launched import GPUS, LaunchCase, given, parse, wired
from nodes import CONTAINER, NodeCase, typed

# chain: the ancestors from the outermost on, and last the rank's own CPUs, as "name=CPUs".
#        The name "container" starts a PID namespace.
# pool: the CPUs that gpurun may divide, or None if the rank must keep its own.
# gpus: those that the rank must end up with, where the launch leaves no choice.
Row = collections.namedtuple("Row", "chain variables launcher rank ranks pool gpus cus machine",
                             defaults=[None, None, "frontier"])
WHOLE, PART = "all its CUs", "a part of its CUs"


def ompi(rank, ranks, more=""):
    return f"OMPI_COMM_WORLD_LOCAL_RANK={rank} OMPI_COMM_WORLD_LOCAL_SIZE={ranks} {more} "


def hydra(rank, ranks, more=""):
    return f"MPI_LOCALRANKID={rank} MPI_LOCALNRANKS={ranks} {more} "


def gpus(listed, count=None):
    """Slurm exports one list under every name."""
    return "".join(f"{name}={listed} " for name in (
        "ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL")
        ) + (f"SLURM_GPUS_ON_NODE={count} " if count else "")


def step(rank, ids, cpus, bind="", per_node=None, node=0, pid="$$"):
    ranks = len(ids.split(","))
    kind, _, masks = bind.rpartition(":")
    return (f"SLURM_LOCALID={rank} SLURM_GTIDS={ids} SLURM_CPUS_ON_NODE={cpus} SLURM_STEP_ID=0 "
            f"SLURM_NODEID={node} 'SLURM_STEP_TASKS_PER_NODE={per_node or ranks}' "
            f"SLURM_TASK_PID={pid} SLURM_CPU_BIND_LIST={masks} "
            f"SLURM_CPU_BIND_TYPE={(kind or 'mask_cpu') + ':' if bind else 'none'} ")


def script(tasks, cpus):
    return (f"SLURM_LOCALID=0 SLURM_GTIDS=0 SLURM_NODEID=0 SLURM_NTASKS={tasks} SLURM_TASK_PID=1 "
            f"SLURM_TASKS_PER_NODE={tasks} SLURM_CPUS_ON_NODE={cpus} ")


def binding(how):
    return f"SLURMD_TRES_BIND={how} "


BOUND = "OMPI_MCA_orte_bound_at_launch=1"
FOUR, SPREAD, HIGH = "0,1,2,3", "0x01,0x10,0x02,0x20", "0x10,0x20,0x40,0x80"
TORCH = "LOCAL_RANK=1 LOCAL_WORLD_SIZE=2 OMP_NUM_THREADS=1 "

OBSERVED = {
    "ctest": Row("0-7", "CTEST_RESOURCE_GROUP_COUNT=2 'CTEST_RESOURCE_GROUP_1_GPUS=id:0,slots:2' "
                 "'CTEST_RESOURCE_GROUP_0_GPUS=id:1,slots:1;id:1,slots:1'",
                 None, 0, 1, "0-7", [0, 1], WHOLE),
    "intel_mpi": Row("mpiexec.hydra=0-7 hydra_pmi_proxy=0-7 4-5", hydra(2, 4, "I_MPI_PIN_INFO=4,5"),
                     "Hydra", 2, 4, "0-7"),
    "mpich_and_mvapich_4": Row("mpiexec=0-1 hydra_pmi_proxy=0-1 0-1", hydra(1, 2),
                               "Hydra", 1, 2, "0-1"),
    "mpich_bound": Row("mpiexec=0-1 hydra_pmi_proxy=0-1 1",
                       hydra(1, 2, "HYDRA_USER_PROVIDED_BINDING=1"), "Hydra", 1, 2, "0-1"),
    "open_mpi_4": Row("mpirun.openmpi=0-1 1", ompi(1, 2, BOUND), "Open MPI", 1, 2, "0-1"),
    "open_mpi_4_bound": Row("mpirun.openmpi=0-1 1",
                            ompi(1, 2, BOUND) + "OMPI_MCA_hwloc_base_binding_policy=core",
                            "Open MPI", 1, 2, "0-1"),
    "open_mpi_5": Row("prterun=0-7 2", ompi(2, 4, "PRTE_LAUNCHED=1"), "Open MPI", 2, 4, "0-7"),
    "open_mpi_5_outside_its_job": Row("prterun=3-4 1", ompi(1, 2, "PRTE_LAUNCHED=1") + script(2, 2),
                                      "Open MPI", 1, 2, "3-4"),
    "open_mpi_in_a_script": Row("mpirun.openmpi=0-1 0-1",
                                ompi(1, 2) + script(4, 2) + gpus("0,1", 2),
                                "Open MPI", 1, 2, "0-1", [1], WHOLE),
    "open_mpi_on_the_next_node": Row("slurmstepd=0-7 orted=0-1 0-1",
                                     ompi(1, 2) + step(0, "0", 2, pid=1) + gpus("0,1", 2),
                                     "Open MPI", 1, 2, "0-1", [1], WHOLE),
    "mpich_in_a_script": Row("slurmstepd=0-7 hydra_pmi_proxy=0-2 0-2",
                             hydra(1, 3) + step(0, "0", 3, "0x7", "1(x2)", 1, 1) + gpus("0", 1),
                             "Hydra", 1, 3, "0-2", [0], PART),
    "srun_in_mpich": Row("slurmstepd=0-7 0-2", hydra(0, 1) + step(2, "0,1,2", 3, "0x7")
                         + gpus("0,1", 2), "Slurm", 2, 3, "0-2"),
    "srun_in_srun": Row("slurmstepd=0-7 1", step(1, "0,1", 2, "1,2") + gpus("0,1", 2)
                        + binding("gpu:per_task:1"), "Slurm", 1, 2, "0-1", [1], WHOLE),
    "torchrun_in_srun": Row("slurmstepd=0-7 pt_elastic=0-3 0-3",
                            TORCH + step(0, "0", 4, "0xf", pid=1) + gpus("0,1", 2),
                            "torchrun", 1, 2, "0-3", [0, 1], WHOLE),
    "salloc_shell": Row("salloc=0-1 0-1", "SLURM_NTASKS=6 SLURM_TASKS_PER_NODE=4,2",
                        None, 0, 1, "0-1"),
    "salloc_interactive_step": Row(
        "slurmstepd=0-7 bash=0-3 0-3", script(4, 4) + gpus("0,1", 2)
        + "SLURM_STEP_ID=4294967290 SLURM_STEP_TASKS_PER_NODE=1", None, 0, 1, "0-3", [0, 1]),
    "batch_script": Row("slurmstepd=0-7 slurm_script=0-1,4-5 0-1,4-5",
                        script(4, 4) + gpus(FOUR, 4) + "SLURM_GPUS_PER_TASK=1",
                        None, 0, 1, "0-1,4-5", cus=WHOLE),
    "batch_script_with_a_stale_step": Row("slurmstepd=0-7 slurm_script=0 0",
                                          step(0, "0", 2, "0x3", 3, pid=1), None, 0, 1, "0"),
    "srun_with_gpus": Row("slurmstepd=0-7 1", step(2, FOUR, 4, SPREAD) + gpus(FOUR, 4),
                          "Slurm", 2, 4, "0-1,4-5", [2], WHOLE),
    "srun_gpu_bind_none": Row("slurmstepd=0-7 1", step(2, FOUR, 4, SPREAD) + binding("gpu:none")
                              + "SLURM_GPUS_ON_NODE=4 SLURM_GPUS_PER_TASK=1",
                              "Slurm", 2, 4, "0-1,4-5", cus=WHOLE),
    "srun_gpus_per_task": Row("slurmstepd=0-7 1", step(2, FOUR, 4, SPREAD) + gpus(2, 4)
                              + binding("gpu:per_task:1"), "Slurm", 2, 4, None, [2], WHOLE),
    "srun_gpus_per_task_in_cgroups": Row(
        "slurmstepd=0-7 1", step(2, FOUR, 4, SPREAD) + gpus(0, 4) + binding("gpu:per_task:1"),
        "Slurm", 2, 4, None, [2], WHOLE, "frontier --cpuset 0-1,4-5 --hide-gpus 0-1,3-7"),
    "srun_closest": Row("slurmstepd=0-63 50-51", step(2, FOUR, 8, "0x3000000000000,0x30000,"
                        "0xc000000000000,0xc0000") + gpus("0,1", 4) + binding("gpu:closest"),
                        "Slurm", 2, 4, None, [1], WHOLE),
    "srun_tasks_per_gpu": Row("slurmstepd=0-7 6", step(5, "0,1,2,3,4,5,6,7", 8, SPREAD
                              + ",0x04,0x40,0x08,0x80") + gpus(2, 4) + binding("gpu:single:2"),
                              "Slurm", 5, 8, None, [2], WHOLE),
    "srun_map_cpu": Row("slurmstepd=0-7 5", step(0, "0,1", 8, "map_cpu:5,1"), "Slurm", 0, 2, None),
    "srun_on_a_shared_node": Row("slurmstepd=0-7 5", step(1, FOUR, 4, HIGH) + gpus("2,3", 2),
                                 "Slurm", 1, 4, "4-7", [2], PART),
    "srun_on_a_shared_node_in_cgroups": Row(
        "slurmstepd=4-7 5", step(1, FOUR, 4, HIGH) + gpus("0,1", 2), "Slurm", 1, 4, "4-7", [2],
        PART, "frontier --cpuset 4-7 --hide-gpus 0-1,4-7"),
    "srun_on_the_second_node": Row("slurmstepd=0-7 0-2", step(1, "3,4,5", 3, "0x7", "3(x2)", 1)
                                   + gpus("0,1", 2), "Slurm", 1, 3, "0-2"),
    "srun_uneven": Row("slurmstepd=0-7 0", step(0, "6", 1, "0x1", "6,1", 1), None, 0, 1, "0"),
}

PALS = "PALS_LOCAL_RANKID=3 PALS_LOCAL_SIZE=16 PALS_DEPTH=1"
FLUX = "FLUX_TASK_LOCAL_ID=1 FLUX_JOB_SIZE=4 FLUX_JOB_NNODES=1 "
FLUX_BINDS = "CUDA_DEVICE_ORDER=PCI_BUS_ID "
EIGHT = "0,1,2,3,4,5,6,7"

DERIVED = {
    "pals_unbound": Row("palsd=0-127 0-127", PALS, "PALS", 3, 16, "0-127", [1], PART),
    "pals_bound": Row("palsd=0-127 3", PALS, "PALS", 3, 16, None, [1], PART),
    "pals_with_pmi": Row("palsd=0-127 0-127", "PALS_LOCAL_RANKID=3 PMI_LOCAL_RANK=3 "
                         "PMI_LOCAL_SIZE=8", "PALS", 3, 8, "0-127", [3], WHOLE),
    "srun_that_imitates_pals_in_a_container": Row(
        "1", step(2, FOUR, 4, SPREAD, pid=1) + gpus(2, 4) + binding("gres/gpu:per_task:1")
        + "PALS_LOCAL_RANKID=2 PMI_LOCAL_RANK=2 PMI_LOCAL_SIZE=4", "Slurm", 2, 4, None, [2], WHOLE),
    "newer_srun_with_a_map": Row(
        "slurmstepd=0-7 1", step(2, FOUR, 4, SPREAD) + gpus(1, 2)
        + binding("gres/nic:closest+gres/gpu:verbose,map:0*2,0x1*2"),
        "Slurm", 2, 4, None, [1], PART),
    "srun_bound_by_rank": Row("slurmstepd=0-63 16-31", step(1, "0,1", 32)
                              + "SLURM_CPU_BIND_TYPE=rank_ldom", "Slurm", 1, 2, None),
    "srun_at_a_site_that_binds_nothing": Row("slurmstepd=0-127 0-127", step(1, "0,1", 4),
                                             "Slurm", 1, 2, None),
    "srun_without_task_ids": Row("slurmstepd=0-7 0-7", step(4, "", 8, "0xff", "2(x2),5", 2),
                                 "Slurm", 4, 5, "0-7"),
    "a_scripts_copy_of_slurms_rank": Row(
        "slurmstepd=0-7 bash=1 1", step(1, "0,1", 2, "0x1,0x2", pid=1) + TORCH + gpus("0,1", 2),
        "Slurm", 1, 2, "0-1", [1], WHOLE),
    "jsrun": Row("jsmd=0-127 4", "JSM_NAMESPACE_LOCAL_RANK=1 JSM_NAMESPACE_LOCAL_SIZE=6 "
                 "CUDA_VISIBLE_DEVICES=1", "jsrun", 1, 6, None, [1], WHOLE),
    "mvapich_2": Row("mpispawn=0-127 0-127", "MV2_COMM_WORLD_LOCAL_RANK=9 "
                     "MV2_COMM_WORLD_LOCAL_SIZE=16", "MVAPICH", 9, 16, "0-127", [4], PART),
    "intel_mpi_with_a_list": Row("hydra_pmi_proxy=0-7 5", hydra(1, 2, "I_MPI_PIN_INFO=5")
                                 + "I_MPI_PIN_PROCESSOR_LIST=3,5", "Hydra", 1, 2, None),
    "intel_mpi_with_masks": Row("hydra_pmi_proxy=0-7 2-3", hydra(1, 2, "I_MPI_PIN_INFO=2,3")
                                + "'I_MPI_PIN_DOMAIN=[3,c]'", "Hydra", 1, 2, None),
    "deepspeed_in_srun": Row("slurmstepd=0-127 python3=0-63 0-63", step(0, "0", 64, pid=1)
                             + "LOCAL_RANK=2 LOCAL_SIZE=8", "DeepSpeed", 2, 8, "0-63",
                             numbers(EIGHT), WHOLE),
    "horovod": Row("horovodrun=0-127 sh=0-127 0-127", "HOROVOD_LOCAL_RANK=2 HOROVOD_LOCAL_SIZE=4",
                   "Horovod", 2, 4, "0-127", numbers(EIGHT), WHOLE),
    "torchrun_with_virtual_ranks": Row(
        "pt_elastic=0-127 0-127", "LOCAL_RANK=0 LOCAL_WORLD_SIZE=8 RANK=11 CUDA_VISIBLE_DEVICES=3 "
        "PET_VIRTUAL_LOCAL_RANK=1", "torchrun", 3, 8, "0-127", [3], WHOLE),
    "flux_in_slurm": Row("slurmstepd=0-127 flux-broker-0=0-127 flux-shell=0-15 0-15",
                         FLUX + FLUX_BINDS + step(0, "0", 128, pid=1), "Flux", 1, 4, "0-15"),
    "flux_with_cpus_per_task": Row("flux-broker-0=0-127 flux-shell=0-127 16-31", FLUX + FLUX_BINDS,
                                   "Flux", 1, 4, "0-127"),
    "flux_with_gpus_per_task": Row("flux-shell=0-127 0-127", FLUX + FLUX_BINDS
                                   + "CUDA_VISIBLE_DEVICES=1", "Flux", 1, 4, "0-127", [1], WHOLE),
    "flux_with_mpibind": Row("flux-broker-0=0-127 flux-shell=0-127 8-15",
                             FLUX + "ROCR_VISIBLE_DEVICES=5", "Flux", 1, 4, None, [5], WHOLE),
    "mpirun_in_a_flux_task": Row("flux-shell=0-15 prterun=0-15 1",
                                 FLUX + ompi(1, 2, "PRTE_LAUNCHED=1"), "Open MPI", 1, 2, "0-15"),
    "a_script_under_a_hidden_slurmstepd": Row(
        "bash=1 1", step(2, FOUR, 4, SPREAD, pid="$PPID") + gpus(2, 4) + binding("gpu:per_task:1")
        + "LOCAL_RANK=2 LOCAL_WORLD_SIZE=4", "Slurm", 2, 4, None, [2], WHOLE),
    "a_copy_of_slurms_rank_in_a_container": Row(
        "container=1 1", step(2, FOUR, 4, SPREAD, pid=99999) + gpus(2, 4)
        + binding("gpu:per_task:1") + "LOCAL_RANK=2 LOCAL_WORLD_SIZE=4", "Slurm", 2, 4, None, [2],
        WHOLE),
    "torchrun_outside_a_container": Row(
        "container=0-3 0-3", step(0, "0", 4, "0xf", pid=99999) + TORCH + "TORCHELASTIC_RUN_ID=none",
        "torchrun", 1, 2, "0-3"),
    "a_wrappers_list_in_a_container": Row(
        "container=0-127 0-127", hydra(1, 8, "ROCR_VISIBLE_DEVICES=1"), "Hydra", 1, 8, "0-127", [1],
        WHOLE),
    "mpibinds_fence": Row("0-7", "MPIBIND_RESTRICT=1-3", None, 0, 1, "1-3"),
    "mpibinds_fence_in_a_file": Row("0-7", "MPIBIND_RESTRICT=cpus.txt", None, 0, 1, None),
    "flux_with_mpibind_and_a_users_device_order": Row(
        "flux-broker-0=0-127 flux-shell=0-127 8-15", FLUX + FLUX_BINDS
        + "CUDA_VISIBLE_DEVICES=5 OMP_PLACES=threads OMP_PROC_BIND=spread", "Flux", 1, 4, None),
    "a_script_that_numbers_ranks_itself": Row(
        "0-127", hydra(1, 8, "ROCR_VISIBLE_DEVICES=1"), "Hydra", 1, 8, "0-127", [1], PART),
    "an_unbound_job_with_most_of_the_node": Row("0-127", script(4, 96), None, 0, 1, None),
    "open_mpi_in_a_container": Row("1", ompi(1, 2, BOUND), "Open MPI", 1, 2, None),
}


class Table(LaunchCase, NodeCase):
    def launch(self, row):
        """The witness and what gpurun -vv said."""
        *ancestors, own = row.chain.split()
        chain = [typed(name, cpus=cpus) for name, cpus in (one.split("=") for one in ancestors)]
        rank = typed(f"{row.variables} gpurun -vv witness", cpus=own)
        if rank.env.get("SLURM_TASK_PID") == "$PPID":
            del rank.env["SLURM_TASK_PID"]
            chain[-1].env["SLURM_TASK_PID"] = "$$"
        # A batch script's list of GPUs reaches the rank through the launcher.
        if chain and "SLURM_GPUS_ON_NODE" in rank.env:
            chain[0].env.update(re.findall(r"(\w+_DEVICE\w+)=(\S+)", row.variables))
        if CONTAINER in row.chain:
            self.need_recent_runtime("starting a thread in a PID namespace")
            chain[0].env.update(re.findall(r"(MPI_LOCALRANKID)=(\S+)", row.variables))
        done = self.node(row.machine).run(*chain, rank)
        self.assertEqual(done.returncode, 0, done.stderr)
        return parse(done.stdout)[0][0], done.stderr

    def check(self, row):
        self.need_runtime_for(row.machine)
        witness, said = self.launch(row)
        rank = given(witness)
        self.assertIn(f"RANK:{row.rank} ", said)
        self.assertEqual(re.findall(r"the node has (\d+) ranks \(launcher: (.*)\)", said),
                         [(str(row.ranks), row.launcher)] if row.ranks > 1 else [], said)
        if row.pool:
            self.assertIn(f"the pool is CPUs {row.pool},", said)
            self.assertLessEqual(set(rank.cpus), set(numbers(row.pool)))
        else:
            self.assertEqual(rank.cpus, numbers(row.chain.split()[-1]), said)
        if row.gpus:
            self.assertEqual(rank.gpus, row.gpus, said)
        if row.cus:
            self.assertEqual({PART if mask else WHOLE for mask in rank.cus}, {row.cus}, said)
        if row.pool == "0-127" and len(rank.gpus) == 1:
            numa = GPUS[rank.gpus[0]]["numa"]
            self.assertEqual({cpu % 64 // 16 for cpu in rank.cpus}, {numa}, said)


def with_rows(rows):
    return {f"test_{name}": lambda self, row=row: self.check(row) for name, row in rows.items()}


Observed = type("Observed", (Table,), with_rows(OBSERVED))
Derived = type("Derived", (Table,), with_rows(DERIVED))


class InheritedMark(LaunchCase):
    def test_a_job_that_a_placed_program_submits_is_placed_anew(self):
        witnesses, _ = self.witnesses(
            "frontier", "gpurun", "env", "SLURM_JOB_ID=8", "ROCR_VISIBLE_DEVICES=5",
            "taskset", "-c", "0-127", "gpurun", "witness", SLURM_JOB_ID="7")
        self.assertEqual(given(witnesses[0]).gpus, [5])
        self.assertLessEqual(set(given(witnesses[0]).cpus), set(wired(4) + wired(5)))


class Spawned(LaunchCase):
    def test_a_child_does_not_plan_as_if_it_had_no_parents(self):
        for variables, gpu in (
                (ompi(0, 16, "OMPI_PARENT_PORT=1.0:2 OMPI_COMM_WORLD_NODE_RANK=3"), 3),
                (hydra(1, 16, "PMI_SPAWNED=1"), 1)):
            seen, _ = self.witnesses("frontier", "env", *variables.split(), "gpurun", "witness")
            self.assertEqual(given(seen[0])[:2], ([gpu], [None]))


class BadVariables(LaunchCase):
    def test_each_is_refused_by_name(self):
        for variables, word in ((ompi(4, 4), "OMPI_COMM_WORLD_LOCAL_SIZE"),
                                (hydra("one", 2), "MPI_LOCALRANKID"),
                                (hydra(0, 0), "MPI_LOCALNRANKS"),
                                (step(0, "0,x", 2), "SLURM_GTIDS"),
                                (step(0, "", 2, per_node="2(x", node=1), "TASKS_PER_NODE"),
                                ("FLUX_TASK_LOCAL_ID=-1", "FLUX_TASK_LOCAL_ID")):
            self.refuse(["sh", "-c", f"exec env {variables} gpurun true"], word)
