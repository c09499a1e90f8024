"""Real Slurm with two nodes, both of them the simulated frontier."""
import os
import shlex
import shutil
import tempfile
import unittest

import slurm
from harness import on
from launched import (GPUS, OMPI5, LaunchCase, as_list, build_ring, in_order, parse, ring_lines,
                      threads, wired)
from shell import Shell

WHOLE_NODE = threads("0-63")


class SlurmCase(LaunchCase):
    # Frontier's own Slurm takes each L3 group for a socket, so it knows which GPU is wired to it.
    settings = "SlurmdParameters=l3cache_as_socket\nTaskPlugin=task/affinity"
    sockets = 8

    @classmethod
    def setUpClass(cls):
        for program in "slurmctld", "slurmd", "srun", "ip":
            if not shutil.which(program):
                raise unittest.SkipTest(f"{program} is not installed")
        if os.geteuid():
            raise unittest.SkipTest("Slurm needs root")
        home = tempfile.TemporaryDirectory(prefix="gpurun-slurm-")
        cls.addClassCleanup(home.cleanup)
        cls.home, size = home.name, 64 // cls.sockets
        cls.shell = Shell(["unshare", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc",
                           *on("frontier", "sh")])
        cls.addClassCleanup(cls.shell.close)
        shape = f"Sockets={cls.sockets} CoresPerSocket={size} ThreadsPerCore=2 Gres=gpu:8"
        firsts = [gpu["nearest_cores"][0] // size * size for gpu in GPUS]
        gres = "\n".join(f"Name=gpu File=/dev/dri/renderD{128 + n} Cores={first}-{first + size - 1}"
                         for n, first in enumerate(firsts))
        cls.shell.source(f"cd {cls.home}; export OMPI_MCA_oob_tcp_if_include=lo")
        cls.shell.source(slurm.start_script(
            cls.home, dict(node1=shape, node2=shape),
            f"{cls.settings}\nProctrackType=proctrack/linuxproc", gres, "CgroupPlugin=cgroup/v1"))

    def run_job(self, script):
        """The witnesses of a script, and what gpurun said. srun would mix their long lines."""
        _, said = parse(self.shell.run(f"export SIM_OUT=$PWD/out; : >out\n{script}"))
        with open(f"{self.home}/out") as out:
            return parse(out.read())[0], [line for line in said if line.startswith("gpurun")]

    def srun(self, options, command="gpurun witness"):
        return in_order(self.run_job(f"srun {options} {command}")[0], "SLURM_PROCID")

    def with_and_without(self, options):
        return self.srun(options), self.srun(options, "witness")


def sbatch(options, script):
    return f"sbatch -Q -W -o log {options} --wrap {shlex.quote(script)} || failed=1\n" \
           "cat log; [ -z \"$failed\" ]"


def cpus_of(ranks):
    return sorted({cpu for rank in ranks for cpu in rank.cpus})


def gpu_list(rank):
    return {"ROCR_VISIBLE_DEVICES": as_list(rank.gpus)}


class Steps(SlurmCase):
    def test_nodes_with_different_rank_counts_each_get_their_plan(self):
        hosts = as_list(["node1"] * 12 + ["node2"] * 5)
        witnesses, said = self.run_job(sbatch(
            "-N2 --exclusive --gres=gpu:8",
            f"srun -n17 -m arbitrary -w {hosts} --cpu-bind=none gpurun witness"))
        ranks = in_order(witnesses, "SLURM_PROCID")
        self.assertEqual(["12 ranks do not divide evenly" in line for line in said], [True])
        self.assertEqual(ranks, self.planned(12) + self.planned(5))
        self.assert_gpus_divided(ranks[:12])

    def test_slurms_masks_are_split_again_so_that_each_rank_is_at_its_gpu(self):
        ranks = self.srun("-N1 -n8 -c16 --gres=gpu:8")
        self.assertEqual(ranks, [([gpu], [None], wired(gpu)) for gpu in range(8)])

    def test_check_names_the_six_ranks_that_a_map_puts_in_the_wrong_numa_node(self):
        lines = self.shell.run(
            "srun -N1 -n8 -c16 --gres=gpu:8 --cpu-bind=map_cpu:1,9,17,25,33,41,49,57 "
            "gpurun --as-is --strict -q --check && echo passed || true").splitlines()
        self.assertEqual(sorted(line.split()[1] for line in lines if ": POOR: far-gpu" in line),
                         list("014567"), lines)
        self.assertNotIn("passed", lines)

    def test_a_cyclic_step_counts_the_ranks_of_its_own_node(self):
        ranks = self.srun("-N2 -n4 -c64 -m cyclic --gres=gpu:8")
        self.assertEqual([ranks[0::2], ranks[1::2]], [self.planned(2, OMP_NUM_THREADS="64")] * 2)

    def test_each_part_of_a_heterogeneous_step_has_its_own_plan(self):
        step = "-n4 -c8 --gres=gpu:2 {0} : -n3 -c4 --gres=gpu:3 {0}"
        ranks, plain = (self.srun(step.format(what), "") for what in ("gpurun witness", "witness"))
        for part, cpus in (slice(0, 4), "8"), (slice(4, 7), "4"):
            self.assertEqual(ranks[part], self.planned(
                len(plain[part]), cpus=cpus_of(plain[part]), OMP_NUM_THREADS=cpus,
                **gpu_list(plain[part][0])))

    def test_a_batch_script_and_an_salloc_shell_are_one_process(self):
        for job, gpus in ((sbatch("-n4 --gres=gpu:2", "gpurun witness"), 2),
                          ("salloc -n4 gpurun witness", 1)):
            witnesses, _ = self.run_job(job)
            self.assertEqual([gpu["cu_bits"] for gpu in witnesses[0]["gpus"]], [None] * gpus)
            self.assertGreaterEqual(len(witnesses[0]["cpus"]), 4)

    def test_a_job_on_a_shared_node_stays_on_its_cpus_and_gpus(self):
        step = "srun -w node1 -n4 -c8 --gres=gpu:2"
        witnesses, _ = self.run_job(
            "srun -w node1 -n1 -c20 --gres=gpu:1 env -u SLURM_JOB_ID -u SLURM_JOBID sh -c "
            + shlex.quote("witness; exec env -i PATH=$PATH SLURM_CONF=$SLURM_CONF SIM_OUT=$SIM_OUT"
                          " LD_PRELOAD=$LD_PRELOAD LD_LIBRARY_PATH=$LD_LIBRARY_PATH"
                          f" {step} gpurun witness"))
        other, ranks = in_order(witnesses[:1], "SLURM_PROCID")[0], in_order(witnesses[1:],
                                                                            "SLURM_PROCID")
        self.assertEqual(len(set(cpus_of(ranks)) - set(other.cpus)), 32)
        self.assert_cpus_split(ranks, cpus_of(ranks))
        self.assertNotIn(other.gpus, [rank.gpus for rank in ranks])
        self.assert_gpus_divided(ranks)

    def test_steps_that_run_together_stay_apart(self):
        step = "srun --exact -n2 -c16 --gres=gpu:2 gpurun sh -c " + shlex.quote(
            'witness; until [ "$(wc -l <out)" = 4 ]; do sleep 0.1; done')
        witnesses, _ = self.run_job(sbatch("-N1 -n4 -c16 --gres=gpu:4", f"{step} & {step}; wait"))
        ranks = in_order(witnesses, "SLURM_PROCID")
        self.assert_cpus_split(ranks, cpus_of(ranks))
        self.assertEqual(len(cpus_of(ranks)), 64)
        self.assertEqual(len({rank.gpus[0] for rank in ranks}), 4)

    def test_cpus_that_the_user_named_are_a_fence(self):
        step = "-N1 -n2 -c64 --gres=gpu:8 --cpu-bind="
        self.assertEqual([rank.cpus for rank in self.srun(step + "map_cpu:50,9")], [[50], [9]])
        self.assert_cpus_split(self.srun(step + "mask_cpu:0xc00,0x3"), [0, 1, 10, 11])

    def test_one_thread_per_core_stays_so(self):
        ranks = self.srun("-N1 -n8 -c8 --threads-per-core=1 --gres=gpu:8")
        self.assertEqual([rank.cpus for rank in ranks], [gpu["nearest_cores"] for gpu in GPUS])

    def test_an_mpi_program_communicates_across_the_nodes(self):
        self.need("mpicc.mpich")
        ring = build_ring("mpicc.mpich", self.home)
        output = self.shell.run(f"srun --mpi=pmi2 -N2 -n3 -c8 --gres=gpu:2 gpurun -q {ring}")
        self.assertEqual(sorted(output.splitlines()), ring_lines(3))


class Nesting(SlurmCase):
    def ranks_by_node(self, job, variable):
        witnesses, said = self.run_job(job)
        self.assertEqual([line for line in said if "9 ranks do not divide evenly" not in line], [])
        nodes = {one["env"]["SIM_TAG"] for one in witnesses}
        return sorted((in_order([one for one in witnesses if one["env"]["SIM_TAG"] == node],
                                variable) for node in nodes), key=len)

    # The daemon that started a rank tells the nodes apart.
    tagged = "sh -c 'SIM_TAG=$PPID exec gpurun witness'"

    def test_hydra_in_a_batch_job(self):
        self.need("mpirun.mpich")
        job = sbatch("-N2 --exclusive --gres=gpu:8",
                     f"mpirun.mpich -hosts node1:3,node2:9 -np 12 {self.tagged}")
        self.assertEqual(self.ranks_by_node(job, "MPI_LOCALRANKID"),
                         [self.planned(3), self.planned(9)])

    def test_open_mpi_4_in_a_batch_job(self):
        self.need("mpirun.openmpi")
        job = sbatch("-N2 --ntasks-per-node=9 --exclusive --gres=gpu:8",
                     f"mpirun.openmpi -np 12 {self.tagged}")
        self.assertEqual(self.ranks_by_node(job, "OMPI_COMM_WORLD_LOCAL_RANK"),
                         [self.planned(3), self.planned(9)])

    def test_mpirun_stays_inside_a_job_that_has_part_of_a_node(self):
        for mpirun, variable in (("mpirun.openmpi", "OMPI_COMM_WORLD_LOCAL_RANK"),
                                 (f"{OMPI5}/bin/mpirun", "OMPI_COMM_WORLD_LOCAL_RANK"),
                                 ("mpirun.mpich", "MPI_LOCALRANKID")):
            self.need(mpirun)
            with self.subTest(mpirun):
                (script, *rest), _ = self.run_job(sbatch(
                    "-w node1 -n4 -c8 --gres=gpu:2 --gres-flags=enforce-binding",
                    "witness; unshare --uts "  # Open MPI 5 knows its own node by the name alone
                    f"sh -c 'hostname node1; {mpirun} -np 4 gpurun witness'"))
                job = in_order([script], "SLURM_PROCID")[0]
                self.assertEqual(in_order(rest, variable),
                                 self.planned(4, cpus=job.cpus, **gpu_list(job)))

    def test_srun_under_mpirun_is_the_launcher(self):
        self.need("mpirun.mpich")
        witnesses, _ = self.run_job(sbatch(
            "-N1 --exclusive --gres=gpu:8",
            "mpirun.mpich -np 1 srun --overlap -n8 -c16 gpurun witness"))
        self.assertEqual(in_order(witnesses, "SLURM_PROCID"), self.planned(8))

    def test_a_step_inside_a_step_ignores_the_outer_gpu_binding(self):
        inner = "srun --overlap -n4 -c8 --gres=gpu:2 gpurun witness"
        witnesses, _ = self.run_job(
            "srun -N1 -n2 -c16 --gpus-per-task=1 sh -c "
            + shlex.quote(f'[ "$SLURM_PROCID" = 1 ] || env -u SLURM_CPU_BIND {inner}'))
        ranks = in_order(witnesses, "SLURM_PROCID")
        self.assertEqual(len({rank.gpus[0] for rank in ranks}), 2)
        self.assert_gpus_divided(ranks)

    def test_wrappers_on_either_side_change_nothing(self):
        ranks = self.srun("-N1 -n16 -c8 --gres=gpu:8", "env timeout 60 sh -c "
                          "'gpurun timeout 60 env witness; :'")
        self.assertEqual(ranks, self.planned(16))


class DealtGpus(SlurmCase):
    def test_a_rank_that_owns_its_gpu_keeps_its_cus_and_moves_next_to_it(self):
        ranks, plain = self.with_and_without("-N1 -n8 -c16 --gpus-per-task=1")
        self.assertEqual(ranks, [(rank.gpus, [None], wired(*rank.gpus)) for rank in plain])

    def test_ranks_that_own_their_gpus_never_collide(self):
        for options in "-n4 -c4", "-n3 -c40", "-n8 -c2", "-n5 -c16", "-n2 -c64":
            with self.subTest(options):
                ranks, plain = self.with_and_without(f"-N1 {options} --gpus-per-task=1")
                self.assertEqual([rank[:2] for rank in ranks], [rank[:2] for rank in plain])
                self.assert_cpus_split(ranks, cpus_of(ranks))
                self.assertLessEqual(set(cpus_of(ranks)), set(cpus_of(plain)))
                for rank, before in zip(ranks, plain):
                    self.assertGreaterEqual(len(rank.cpus), len(before.cpus))

    def test_two_gpus_per_task_are_not_divided(self):
        ranks, plain = self.with_and_without("-N1 -n4 -c32 --gpus-per-task=2")
        for rank, before in zip(ranks, plain):
            self.assertLessEqual(set(rank.gpus), set(before.gpus))
            self.assertEqual(set(rank.cus), {None})
        self.assert_cpus_split(ranks, cpus_of(ranks))

    def test_ranks_bound_to_the_closest_gpu_divide_it(self):
        ranks, plain = self.with_and_without("-N1 -n16 -c8 --gres=gpu:8 --gpu-bind=closest")
        self.assertEqual([rank.gpus for rank in ranks], [rank.gpus for rank in plain])
        self.assert_gpus_divided(ranks)
        self.assert_cpus_split(ranks, WHOLE_NODE)
        for rank in ranks:
            self.assertLessEqual(set(rank.cpus), set(wired(*rank.gpus)))

    def test_ranks_mapped_to_one_gpu_divide_it(self):
        for bind in "map_gpu:3,3,1,0", "verbose,map_gpu:3*2,1,0", "mask_gpu:0x8,0x8,0x2,0x1":
            with self.subTest(bind):
                ranks = self.srun(f"-N1 -n4 -c32 --gres=gpu:8 '--gpu-bind={bind}'")
                self.assertEqual([rank.gpus for rank in ranks], [[3], [3], [1], [0]])
                self.assert_gpus_divided(ranks)
                self.assert_cpus_split(ranks, cpus_of(ranks))

    def test_where_slurm_does_not_say_who_shares_nothing_changes_and_vv_says_why(self):
        step = "-N1 -n16 -c8 --gpus=8 --ntasks-per-gpu=2"
        witnesses, said = self.run_job(f"srun {step} gpurun -vv witness")
        self.assertEqual(in_order(witnesses, "SLURM_PROCID"), self.srun(step, "witness"))
        self.assertEqual(sum("(single:2) does not say" in line for line in said), 16)

    def test_a_rank_that_sees_every_gpu_does_not_take_its_neighbours_cores(self):
        for bind in "closest", "mask_gpu:0x10,0x30,0x20":
            ranks, plain = self.with_and_without("-N1 -n3 -c10 -m block:block --gres=gpu:2 "
                                                 f"--gres-flags=enforce-binding --gpu-bind={bind}")
            self.assertEqual([len(rank.gpus) for rank in plain], [1, 2, 1])
            self.assertEqual([rank.cpus for rank in ranks], [rank.cpus for rank in plain])
            self.assertEqual(ranks[1].cus[0], None)

    def test_without_binding_the_steps_gpus_are_common(self):
        self.assertEqual(self.srun("-N1 -n8 -c16 --gpus-per-task=1 --gpu-bind=none"),
                         self.planned(8))

    def test_gpurun_gives_what_a_select_gpu_wrapper_and_hex_masks_gave(self):
        masks = as_list(hex(0xfe << gpu["nearest_cores"][0]) for gpu in GPUS)
        cpus = as_list(core for core in range(64) if core % 8)
        step = "-N1 -n8 -c8 --threads-per-core=1 --gpus-per-node=8"
        self.assertEqual(
            self.srun(step, f"gpurun --cpus {cpus} witness"),
            self.srun(f"{step} --cpu-bind=mask_cpu:{masks}",
                      "sh -c 'ROCR_VISIBLE_DEVICES=$SLURM_LOCALID exec witness'"))
