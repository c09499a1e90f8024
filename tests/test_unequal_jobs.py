"""Default settings on jobs whose ranks differ, and the warnings about what they cannot mend."""
import json
import subprocess

import placed
from harness import ENV, on
from launch_models import (LAUNCHERS, Part, Rank, Step, all_cores, cores_of, launch, srun, truth)
from nodes import WITNESS, got_from, typed
from placed import PlacedCase, gpurun, whole_step
from programs.workshop import OPENMP, ProgramCase


class EveryMpi:
    def test_ranks_that_need_no_gpu_are_not_counted_wherever_they_stand(self):
        lines = ["-np 4 gpurun APP : -np 20 true", "-np 20 true : -np 4 gpurun APP"]
        for line in lines:
            self.assert_whole_gpus(self.launch("mi300a", line), range(4))
        for line in *lines, " : ".join(["-np 1 gpurun APP : -np 3 true"] * 4):
            ranks = self.launch("mi300a", f"{self.by_numa} {line}")
            self.assert_whole_gpus(ranks, range(4))
            self.assert_near(ranks)
            self.assertEqual(self.said, "")

    def test_a_parts_threads_take_no_cores_from_the_others(self):
        ranks = self.launch("mi300a", "-np 1 SET=OMP_NUM_THREADS=32 gpurun APP : "
                                      "-np 4 SET=OMP_NUM_THREADS=1 gpurun APP")
        self.assert_disjoint(ranks)
        self.assertEqual([rank.cus for rank in ranks], [{}] * 5)
        self.assertRegex(self.said, r"\Agpurun: warning: OMP_NUM_THREADS=32 .*\(rank 0 on .*\n\Z")

    def test_ranks_stay_next_to_the_gpus_that_a_wrapper_chose(self):
        ranks = self.launch("perlmutter", f"{self.by_numa} -np 4 sh -c 'CUDA_VISIBLE_DEVICES="
                                          f"$((3 - {self.rank})) exec gpurun --strict APP'")
        self.assertEqual([rank.gpus for rank in ranks], [[3], [2], [1], [0]])
        self.assert_near(ranks)

    def test_each_thread_gets_a_core_where_there_is_room(self):
        for line, env in ("", {"OMP_NUM_THREADS": "32"}), ("SET=OMP_NUM_THREADS=32", {}):
            ranks = self.launch("frontier", f"-np 2 {line} gpurun --strict APP", **env)
            self.assertEqual([len(self.cores(rank)) for rank in ranks], [32, 32])
            self.assert_disjoint(ranks)

    def test_an_empty_command_fails_but_a_dry_run_prints(self):
        self.assertEqual(self.start("frontier", "-np 2 gpurun").returncode, 125)
        self.launch("frontier", "-np 2 gpurun -dryrun")
        self.assertEqual(self.said.count("RANK:"), 2)


class OpenMpi4(EveryMpi, placed.OpenMpi4, PlacedCase):
    pass


class OpenMpi5(EveryMpi, placed.OpenMpi5, PlacedCase):
    def test_ranks_stay_inside_a_list_of_cores_however_it_is_spelt(self):
        cores = "8,9,10,11"
        for line, env in ((f"--mapby pe-list={cores}", {}),
                          (f"--prtemca hwloc_default_cpu_list {cores} --bindto core", {}),
                          ("", {"PRTE_MCA_hwloc_default_cpu_list": cores})):
            ranks = self.launch("frontier", f"-np 2 {line} gpurun APP", **env)
            self.assertLessEqual({core for rank in ranks for core in self.cores(rank)},
                                 {8, 9, 10, 11}, line)
            self.assert_disjoint(ranks)


class Mpich(EveryMpi, placed.Mpich, PlacedCase):
    pass


class Parts(PlacedCase):
    def users(self, parts, level):
        ranks = launch("Open MPI 4", "mi300a", parts, level)
        return self.run_all([rank for rank in ranks if "gpurun" in rank.chain[-1].argv])

    def test_ranks_between_others_spread_evenly_over_the_gpus(self):
        for users, others, times in (1, 5, 4), (1, 3, 4), (2, 6, 2), (2, 2, 4), (1, 1, 8):
            for level in "none", "numa":
                with self.subTest((users, others, times, level)):
                    parts = [Part(users, gpurun()), Part(others, WITNESS)] * times
                    ranks = self.users(parts, level)
                    self.assert_whole_gpus(ranks, sorted([0, 1, 2, 3] * (users * times // 4)))
                    self.assert_near(ranks)
                    self.assert_disjoint(ranks)
                    self.assert_silent(ranks)

    def test_a_rank_that_cannot_safely_take_another_gpu_says_so(self):
        pair, apart = Part(2, gpurun()), [Part(1, gpurun()), Part(7, WITNESS), Part(1, gpurun())]
        # GPUs 2 and 3 may be the own of ranks 2 and 3; cores 24 and up may be anyone's.
        for parts, level, gpus, speakers in (
                ([pair, Part(2, WITNESS), pair], "none", "0101", [2, 3]),
                (apart, "core", "00", [1])):
            ranks = self.users(parts, level)
            self.assertEqual([rank.gpus for rank in ranks], [[int(gpu)] for gpu in gpus])
            self.assert_says(ranks, speakers, "shares its GPU", "--gpu-ranks")

    def test_cores_are_disjoint_whatever_one_part_asks_for(self):
        for options, env in (("--no-smt", {}), ("--bind all", {}), ("--cores 3", {}),
                             ("--order cyclic", {}), ("--visible all", {}), ("--omp-bind", {}),
                             ("", {"OMP_NUM_THREADS": 90}), ("", {"OMP_PLACES": "cores"})):
            for count in 1, 2, 4, 9:
                with self.subTest((options, env, count)):
                    self.assert_disjoint(self.users(
                        [Part(1, gpurun(options), env), Part(count, gpurun())], "numa"))

    def test_cores_are_disjoint_whichever_rank_a_wrapper_gives_threads(self):
        for name in LAUNCHERS:
            for greedy in {0}, {2}, {0, 1, 2}:
                self.assert_disjoint(self.run_all(launch(name, "mi300a", [Part(
                    3, gpurun(), {}, lambda rank: {"OMP_NUM_THREADS": 40 if rank in greedy else 1})
                ])))


class Slurm(PlacedCase):
    def test_a_task_moves_next_to_its_own_gpu(self):
        for cgroups in False, True:
            ranks = self.run_all(srun(Step("frontier", 4, [0, 1, 2, 3], all_cores("frontier"), 16,
                                           "per_task:1", cgroups=cgroups), gpurun()))
            self.assert_whole_gpus(ranks, range(4))
            self.assert_near(ranks)
            self.assert_disjoint(ranks)
            self.assert_silent(ranks)

    def test_a_slurm_that_deals_the_closest_gpus_leaves_each_task_its_cores(self):
        """From 23.11 on. A task cannot tell whether the others are near theirs."""
        for gpus, far in ([4, 2, 6, 0], []), ([0, 2, 1, 3], [0, 2, 3]):
            ranks = self.run_all(srun(Step("frontier", 4, gpus, all_cores("frontier"), 16,
                                           "per_task:1", prefix="gres/gpu:"), gpurun()))
            self.assertEqual([self.cores(rank) for rank in ranks], truth("frontier")["numa_cores"])
            self.assert_says(ranks, far, "far from its GPU")

    def closest(self, tasks, cyclic=True, cgroups=False, width=4):
        return self.run_all(srun(Step("mi300x", tasks, [0, 1, 4, 5], all_cores("mi300x"), width,
                                      "closest", "socket", cyclic, cgroups), gpurun()))

    def test_the_closest_gpus_are_all_used(self):
        for cgroups in False, True:
            ranks = self.closest(4, cgroups=cgroups)
            self.assert_whole_gpus(ranks, [0, 1, 4, 5])
            self.assert_near(ranks)
            self.assert_silent(ranks)

    def test_unequal_loads_on_the_closest_gpus_get_one_warning(self):
        self.assert_says(self.closest(6), [0], "6 ranks do not divide evenly among 4 equal GPUs")
        self.assert_says(self.closest(4, cyclic=False, width=16), [0],
                         "3 ranks do not divide evenly among 2 equal GPUs")
        self.assert_silent(self.closest(8))

    def test_the_gpu_that_far_tasks_may_get_is_not_split(self):
        ranks = self.run_all(srun(Step("mi300x", 8, [0, 2], all_cores("mi300x"), 12, "closest"),
                                  gpurun()))
        self.assertEqual([(rank.gpus, len(rank.cus)) for rank in ranks],
                         [([0], 0)] * 2 + [([2], 1)] * 2 + [([0], 0)] * 4)
        self.assertEqual([len(rank.cus) for rank in self.closest(8)], [1] * 8)

    def test_a_task_keeps_all_the_gpus_that_it_was_granted(self):
        for tasks, each in (1, 8), (2, 4), (4, 2):
            step = whole_step("frontier", tasks, width=64 // tasks, bind=f"per_task:{each}")
            self.assertEqual([rank.gpus for rank in self.run_all(srun(step, gpurun()))],
                             [list(range(task * each, (task + 1) * each)) for task in range(tasks)])


class OneProcess(PlacedCase):
    def test_a_lone_process_keeps_its_list_and_gets_one_gpu_without_a_list(self):
        for line, gpus in (("CUDA_VISIBLE_DEVICES=0,1,2,3", [0, 1, 2, 3]),
                           ("CUDA_VISIBLE_DEVICES=3,1", [3, 1]), ("SGE_HGR_gpu='2 3'", [2, 3]),
                           ("", [0])):
            self.assertEqual(self.got("perlmutter", typed(line, *gpurun())).gpus, gpus, line)

    def test_a_program_that_reads_ctests_grant_arrives_at_that_gpu(self):
        for presets, gpu in ("", 2), ("CUDA_VISIBLE_DEVICES=3,0,1", 1):
            for options in "", "--visible first", "--lease":
                done = self.node("perlmutter").run(typed(
                    f"{presets} CTEST_RESOURCE_GROUP_COUNT=1 CTEST_RESOURCE_GROUP_0=gpus "
                    f"CTEST_RESOURCE_GROUP_0_GPUS=id:2,slots:1 gpurun {options} printenv "
                    "CUDA_VISIBLE_DEVICES CTEST_RESOURCE_GROUP_0_GPUS"))
                visible, grant = done.stdout.split()
                self.assertEqual(visible.split(",")[int(grant[len("id:")])], str(gpu))

    def test_a_child_that_outlived_a_lease_takes_one_of_its_own(self):
        env = dict(ENV, SIM_BOOT_ID="11111111-2222-3333-4444-555555555555")
        lease = ["gpurun", "--lease", "--lease-dir", f"{self.scratch()}/leases"]
        listing = subprocess.run(on("frontier", *lease, "env", "-0"), env=env, check=True,
                                 capture_output=True, text=True).stdout
        inherited = [one for one in listing.split("\0") if "VISIBLE" in one or "GPURUN" in one]
        with subprocess.Popen(on("frontier", *lease, "sh", "-c", "witness --no-gpu; exec cat"),
                              env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            self.assertEqual(got_from("frontier", json.loads(holder.stdout.readline())).gpus, [0])
            child = on("frontier", "env", *inherited, *lease, "--lease-timeout", 0, *WITNESS)
            done = self.call(child, **env)
            self.assertEqual((done.returncode, done.stdout), (125, ""))
        self.assertEqual(got_from("frontier", json.loads(self.succeed(child, **env).stdout)).gpus,
                         [0])


class EqualCores(PlacedCase):
    def cores_by_rank(self, machine, options):
        plan = json.loads(self.node(machine).run(typed(f"gpurun --json {options}")).stdout)
        return [cores_of(machine, rank["cpus"]) for rank in plan["ranks"]]

    def test_a_rank_that_fits_one_l3_group_lies_in_at_most_two(self):
        for machine, least in ("mi300a", 12), ("frontier", 8), ("perlmutter", 8):
            for ranks in range(least, 33, 4):
                for cores in self.cores_by_rank(machine, f"--plan {ranks} --no-smt"):
                    groups = [group for group in truth(machine)["l3_cores"] if {*group} & {*cores}]
                    self.assertLessEqual(len(groups), 2, (machine, ranks, cores))

    def test_ranks_get_equal_numbers_of_fast_cores(self):
        for options, fast in (("--plan 2", [4] * 2), ("--plan 4", [2] * 4), ("--plan 8", [1] * 8),
                              ("--plan 3", [2, 3, 3]), ("--plan 2 --cores 4", [4] * 2),
                              ("--plan 2 --cores 6", [4] * 2), ("--plan 2 --bind all", [4] * 2),
                              ("--plan 3 --gpu-ranks 0-1", [0, 4, 4]),
                              ("--plan 3 --gpu-ranks 1-2", [0, 4, 4]),
                              ("--plan 2 --gpu-map 0,- --cores 8", [4] * 2)):
            plan = json.loads(self.node("hybrid").run(typed(f"gpurun --json {options}")).stdout)
            self.assertEqual(sorted(sum(cpu < 8 for cpu in rank["cpus"]) for rank in plan["ranks"]),
                             fast, options)


class Warnings(PlacedCase):
    def with_wrapper(self, variables, at=2):
        return self.run_all(launch("Open MPI 4", "mi300a", [
            Part(4, gpurun(), {}, lambda rank: variables if rank == at else {})], "numa"))

    def with_all(self, variables, ranks=2, machine="mi300a"):
        return self.run_all(launch("Open MPI 4", machine, [Part(ranks, gpurun())], env=variables))

    def test_a_rank_speaks_for_its_own_fault(self):
        for name, value in (("ROCR_VISIBLE_DEVICES", "9"), ("OMP_NUM_THREADS", "x"),
                            ("OMP_NUM_THREADS", "99"), ("MPIBIND_RESTRICT", "x"),
                            ("GPURUN_VISIBLE_DEVICE_TYPES", "x"), ("SGE_HGR_gpu", "x"),
                            ("OMP_PLACES", "{0}"), ("HSA_CU_MASK", "x")):
            with self.subTest(name):
                self.assert_says(self.with_wrapper({name: value}), [2], f"{name}=", "(rank 2 on ")

    def test_one_rank_speaks_for_a_number_that_nobody_can_read(self):
        for name, value in (("OMP_NUM_THREADS", "4.0"), ("OMP_NUM_THREADS", "0"),
                            ("OMP_NUM_THREADS", "8,x"), ("MPIBIND_RESTRICT", "8-x")):
            self.assert_says(self.with_all({name: value}), [0], f"{name}='{value}'")
        for value in "", " 4 ", "4\r", "4, 2":
            self.assert_silent(self.with_all({"OMP_NUM_THREADS": value}))

    def test_a_rank_that_must_stay_far_from_its_gpu_says_so(self):
        ranks = self.run_all(launch("Open MPI 4", "perlmutter", [
            Part(4, gpurun(), {}, lambda rank: {"CUDA_VISIBLE_DEVICES": rank})], "core"))
        self.assert_says(ranks, [0, 1, 2], "far from its GPU")

    def test_a_node_that_lost_one_of_eight_gpus_gets_one_warning(self):
        ranks = [Rank("frontier --hide-gpus 3", rank.chain)
                 for rank in launch("MPICH", "frontier", [Part(8, gpurun())])]
        self.assert_says(self.run_all(ranks), [0], "8 ranks do not divide evenly among 7")

    def test_places_are_read_to_their_last_cpu(self):
        for variable, outside in (("OMP_PLACES={0:16}", False), ("OMP_PLACES={0:17}", True),
                                  ("OMP_PLACES={0:4}:4:4", False), ("OMP_PLACES={0:4}:5:4", True),
                                  ("OMP_PLACES={15}:16:-1", False), ("OMP_PLACES={0:3:8}", True),
                                  ("OMP_PLACES=0:8:2", False), ("OMP_PLACES=0:9:2", True),
                                  ("OMP_PLACES={0,!20},!{30},1", False),
                                  ("OMP_PLACES={0}:99999999999999999999", True),
                                  ("GOMP_CPU_AFFINITY=0-16:3", False),
                                  ("GOMP_CPU_AFFINITY=0-16:2", True),
                                  ("KMP_AFFINITY=proclist=[0,{1,2},8-15],explicit,0,99", False),
                                  ("KMP_AFFINITY=explicit,proclist=[0,16]", True)):
            said = self.got("mi300a", typed(variable, *gpurun(), cpus="0-15")).said
            self.assertEqual("outside the mask, which is 0-15" in said, outside, variable)

    def test_a_list_from_outside_a_cgroup_is_told_of_the_renumbering(self):
        got = self.got("frontier --hide-gpus 0-5", typed("ROCR_VISIBLE_DEVICES=6,7", *gpurun()))
        self.assertIn("hides 6, and numbers count the other 2 from 0", got.said)

    def test_an_invisible_character_is_spelt_out(self):
        for line, spelt in (("ROCR_VISIBLE_DEVICES=0,\u200b1 gpurun true", r"0,\u200b1"),
                            ("OMP_NUM_THREADS=4\xa0 gpurun true", r"4\u00a0"),
                            ("gpurun --gpu-map \ufeff0 true", r"\ufeff0"),
                            ("gpurun --cores '\x1b[1m' true", r"\x1b[1m")):
            said = self.node("mi300a").run(typed(line)).stderr
            self.assertIn(spelt, said)
            self.assertTrue(said.isascii() and said.rstrip().isprintable(), said)


class Programs(ProgramCase):
    def test_the_program_behind_other_commands_gets_its_xnack(self):
        program = self.build(OPENMP, "-DUNIFIED --offload-arch=gfx90a")
        plan = self.plan("frontier", 1, "env", "A=1", "nice", "-n", "5", program)
        self.assertEqual(plan["ranks"][0]["env"]["HSA_XNACK"], "1")

    def test_a_later_part_tells_that_its_program_is_for_another_gpu(self):
        self.need("mpirun.mpich")
        program = self.build(OPENMP, "--offload-arch=gfx942")
        done = self.succeed(on("frontier", "mpirun.mpich", "-np", 1, "gpurun", "true", ":",
                               "-np", 1, "gpurun", "-dryrun", program))
        self.assertRegex(done.stderr, r"warning: the program is built for gfx942 .*\(rank 1 on ")
