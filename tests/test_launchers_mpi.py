"""Real Open MPI 4, Open MPI 5 and MPICH on a simulated machine."""
import os
import shlex
import subprocess

from harness import GPURUN, TESTS, numbers, on
from launched import (OMPI5, Given, LaunchCase, as_list, build_ring, given, in_order, ring_lines,
                      threads, wired)

OPEN_MPI_4, OPEN_MPI_5, MPICH = "mpirun.openmpi", f"{OMPI5}/bin/mpirun", "mpirun.mpich"
OPEN_MPI_RANK, HYDRA_RANK = "OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID"


class EveryMpi:
    compiler_env = {}

    def setUp(self):
        self.need(self.mpirun)

    def launch(self, words, before="", **options):
        command = [*shlex.split(before), self.mpirun, *shlex.split(words)]
        return in_order(self.witnesses("frontier", *command, **options)[0], self.rank)

    def test_ranks_that_share_gpus_get_the_plan(self):
        ranks = self.launch("-np 11 gpurun witness")
        self.assertEqual(ranks, self.planned(11))
        self.assert_cpus_split(ranks, threads("0-63"))
        self.assert_gpus_divided(ranks)

    def test_binding_to_cores_is_split_again(self):
        self.assertEqual(self.launch("-np 2 --bind-to core gpurun witness"), self.planned(2))

    def test_two_mpiruns_under_taskset_stay_apart(self):
        for cpus in threads("0-15"), threads("16-31"):
            ranks = self.launch("-np 2 --bind-to core gpurun witness",
                                before=f"taskset -c {as_list(cpus)}")
            self.assertEqual(ranks, self.planned(2, cpus=cpus))
            self.assert_cpus_split(ranks, cpus)

    def test_cpus_named_for_each_rank_are_kept(self):
        cwd = self.scratch()
        with open(f"{cwd}/ranks", "w") as file:
            file.write("rank 0=localhost slot=5\nrank 1=localhost slot=9\n")
        words = "-np 2 " + self.named_cpus
        self.assertEqual([rank.cpus for rank in self.launch(f"{words} gpurun witness", cwd=cwd)],
                         [rank.cpus for rank in self.launch(f"{words} witness", cwd=cwd)])

    def test_a_gpu_that_is_given_to_one_part_of_the_job_is_not_divided(self):
        first, second = (self.set_gpu.format(gpu) for gpu in (2, 5))
        for other in second, "":
            ranks = self.launch(f"-np 1 {first} gpurun witness : -np 1 {other} gpurun witness")
            self.assertEqual([rank.cus for rank in ranks], [[None], [None]])
            self.assertEqual(ranks[0].gpus, [2])

    def test_the_self_contained_executables_name_is_known_as_gpurun(self):
        link = f"{self.scratch()}/gpurun-static"
        os.symlink(GPURUN, link)
        ranks = self.launch(f"--bind-to core -np 1 {link} witness : -np 1 {link} witness")
        self.assertEqual([rank.cpus for rank in ranks], [wired(0), wired(1)])

    def test_it_wins_inside_every_other_mpi(self):
        for outer in {OPEN_MPI_4, MPICH} - {self.mpirun}:
            if self.rank == OPEN_MPI_RANK and outer == OPEN_MPI_4:
                continue  # Open MPI refuses to run inside itself
            self.need(outer)
            unbound = "--bind-to none" if outer == OPEN_MPI_4 else ""
            self.assertEqual(self.launch("-np 3 gpurun witness", before=f"{outer} -np 1 {unbound}"),
                             self.planned(3))

    def test_an_mpi_program_communicates(self):
        self.need(self.compiler)
        ring = build_ring(self.compiler, self.scratch(), **self.compiler_env)
        done = self.succeed(on("frontier", self.mpirun, "-np", 3, "gpurun", ring))
        self.assertEqual(sorted(done.stdout.splitlines()), ring_lines(3))


class EveryOpenMpi(EveryMpi):
    rank, set_gpu = OPEN_MPI_RANK, "-x ROCR_VISIBLE_DEVICES={}"

    def test_two_mpiruns_with_cpu_sets_stay_apart(self):
        for cores in "0-15", "16-31":
            ranks = self.launch(f"-np 2 --cpu-set {as_list(numbers(cores))} gpurun witness")
            self.assertEqual(ranks, self.planned(2, cpus=threads(cores)))

    def test_cores_asked_for_each_rank_are_given(self):
        ranks = self.launch("-np 3 --map-by slot:PE=20 gpurun witness")
        self.assertGreaterEqual(min(len(rank.cpus) for rank in ranks), 40)


class OpenMpi4(EveryOpenMpi, LaunchCase):
    mpirun, compiler = OPEN_MPI_4, "mpicc.openmpi"
    named_cpus = "--rankfile ranks"


class OpenMpi5(EveryOpenMpi, LaunchCase):
    mpirun, compiler, compiler_env = OPEN_MPI_5, f"{OMPI5}/bin/mpicc", {"OMPI_CC": "cc"}
    named_cpus = "--map-by rankfile:file=ranks"


class Mpich(EveryMpi, LaunchCase):
    mpirun, compiler, rank = MPICH, "mpicc.mpich", HYDRA_RANK
    named_cpus, set_gpu = "-bind-to user:5,9", "-env ROCR_VISIBLE_DEVICES {}"


class AroundGpurun(LaunchCase):
    """What stands between the launcher and gpurun, or between gpurun and the program."""

    def launch(self, words, ranks=2, **env):
        self.need(OPEN_MPI_4)
        witnesses, self.said = self.witnesses("frontier", OPEN_MPI_4, "-np", ranks,
                                              *shlex.split(words), **env)
        return in_order(witnesses, OPEN_MPI_RANK)

    def test_wrappers_change_nothing(self):
        self.need("time", "numactl", "strace")
        plan = self.planned(2)
        for words in ("env A=1 time -o /dev/null numactl -l sh -c '\"$@\"; exit' - gpurun witness",
                      "gpurun env A=1 time -o /dev/null numactl -l witness -rf x --cpu-set 1",
                      "strace -o /dev/null -e trace=none gpurun sh -c 'gpurun witness; exit'"):
            self.assertEqual((self.launch(words), self.said), (plan, ""), words)

    def test_a_container_that_hides_the_launcher_changes_nothing_for_unbound_ranks(self):
        self.need_recent_runtime("starting a thread in a PID namespace")
        self.assertEqual(self.launch("--bind-to none unshare --pid --fork --mount-proc gpurun "
                                     "witness", 3), self.planned(3))

    def test_taskset_before_gpurun_is_a_fence(self):
        cpus = threads("48-63")
        self.assertEqual(self.launch(f"taskset -c {as_list(cpus)} gpurun witness"),
                         self.planned(2, cpus=cpus))
        ranks = self.launch(f"sh -c 'exec taskset -c 5${OPEN_MPI_RANK} gpurun witness'")
        self.assertEqual([rank.cpus for rank in ranks], [[50], [51]])

    def test_a_wrapper_that_selects_the_gpu_is_followed_and_nothing_is_divided(self):
        ranks = self.launch(f"sh -c 'ROCR_VISIBLE_DEVICES=${OPEN_MPI_RANK} exec gpurun witness'", 8)
        self.assertEqual(ranks, [([gpu], [None], wired(gpu)) for gpu in range(8)])

    def test_a_wrapper_that_gives_pairs_of_ranks_pairs_of_gpus_leaves_none_idle(self):
        ranks = self.launch(f"sh -c 'g=$(({OPEN_MPI_RANK} / 2 * 2)); "
                            "ROCR_VISIBLE_DEVICES=$g,$((g + 1)) exec gpurun witness'", 8)
        self.assertEqual(ranks, [([gpu], [None], wired(gpu)) for gpu in range(8)])

    def test_ranks_says_that_a_wrappers_list_is_common(self):
        self.assert_gpus_divided(
            self.launch("sh -c 'ROCR_VISIBLE_DEVICES=3 exec gpurun --ranks 2 witness'"))

    def test_with_visible_all_cores_and_cus_follow_the_gpu_that_the_program_will_take(self):
        ranks = self.launch("gpurun --visible all witness", 4, ROCR_VISIBLE_DEVICES="6,1")
        self.assertEqual([rank.gpus for rank in ranks], [[6, 1]] * 4)
        self.assert_gpus_divided([Given([rank.gpus[r % 2]], [rank.cus[r % 2]], rank.cpus)
                                  for r, rank in enumerate(ranks)])
        for r, rank in enumerate(ranks):
            self.assertEqual({cpu % 64 // 16 for cpu in rank.cpus}, {(2, 3)[r % 2]})


class RefusedCalls(LaunchCase):
    def test_a_refused_call_gives_one_warning_and_the_rest_is_done(self):
        self.need_recent_runtime("starting a thread that cannot be bound")
        refuse = f"{self.scratch()}/refuse"
        subprocess.run(["cc", "-o", refuse, f"{TESTS}/refuse.c"], check=True)
        for calls, cpus, mode in ((["affinity"], threads("0-63"), "bind"),
                                  (["mempolicy"], wired(3), "default"),
                                  (["affinity", "mempolicy"], threads("0-63"), "default")):
            command = [word for call in calls for word in (refuse, call)]
            command += ["gpurun", "-m", "--rank", 3, "--ranks", 8]
            (witness,), said = self.witnesses("frontier", *command, "witness")
            self.assertRegex(said, r"\Agpurun: warning: [^\n]*not permitted[^\n]*\n\Z")
            self.assertEqual((given(witness), witness["mempolicy"]["mode"]),
                             (([3], [None], cpus), mode))
        self.refuse(on("frontier", *command, "--strict", "witness"), "not permitted")
