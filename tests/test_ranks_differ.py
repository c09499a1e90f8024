"""Jobs whose ranks differ: by options, by parts of the job, by wrappers and by pinned CPUs."""
import os

from harness import ENV, numbers
from launch_models import Part, Step, cores_of, joined, launch, srun
from nodes import WITNESS, Process, typed
from test_launchers_readers import ReaderCase
from test_launchers_table import binding, gpus, hydra, ompi, step
from test_plan_tables import PlanCase

APP = ["gpurun", *WITNESS]


class DifferCase(ReaderCase):
    def run_ranks(self, ranks):
        return [self.got(rank.machine, *rank.chain) for rank in ranks]

    def assert_ranks(self, ranks, wanted):
        """Each rank's GPUs and cores, as in "0:0-7 1,2:8-15"; "*" after a GPU is a mask."""
        machine = ranks[0].machine.split()[0]
        got = [(joined(one.gpus) + "*" * bool(one.cus), cores_of(machine, one.cpus))
               for one in self.run_ranks(ranks)]
        self.assertEqual(got, [(item.partition(":")[0], numbers(item.partition(":")[2]))
                               for item in wanted.split()])

    def warnings(self, ranks):
        return [one.said.count("warning") for one in self.run_ranks(ranks)]


class Options(PlanCase, DifferCase):
    def test_only_the_named_ranks_use_gpus(self):
        for options, wanted in (("6 --gpu-ranks 0-3", "0 1 2 3  "),
                                ("5 --gpu-ranks 1-", " 0 1 2 3"),
                                ("5 --gpu-ranks job:1,3,7", " 0  1 "),
                                ("6 --gpu-ranks 1- -nomask", " 0 1 2 3 0"),
                                ("3 --gpu-ranks 1- --visible all", " 1 2"),
                                ("6 --gpu-map 0*3,1,-,2+3", "0 0 0 1  2+3")):
            self.assert_gpus("mi300a", f"gpurun --plan {options}", wanted)
        self.assert_gpus("mi300a", "ROCR_VISIBLE_DEVICES=3,1 gpurun --plan 2 --gpu-map 1,0", "1 3")

    def test_cores_and_masks_follow_a_map(self):
        ranks = launch("MPICH", "mi300a", [Part(5, ["gpurun", "--gpu-map", "3,0,3,1+2,1+2",
                                                    *WITNESS])])
        self.assert_ranks(ranks, "3*:72-83 0:0-23 3*:84-95 1,2:24-47 1,2:48-71")

    def test_a_rank_without_a_gpu_sees_none_and_gets_one_core(self):
        for machine in "mi300a", "perlmutter":
            got = self.rank(ompi(0, 5), options="--gpu-ranks 1- --strict", machine=machine)
            self.assertEqual((got.gpus, len(got.cpus), got.env.get("OMP_TARGET_OFFLOAD")),
                             ([], 2, None))
            self.assertEqual(len({"ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"} & {*got.env}), 1)

    def test_each_rank_gets_the_count_of_cores_that_is_named(self):
        for machine, options, counts in (("mi300a", "4 --cores 4*3,12", [4, 4, 4, 12]),
                                         ("mi300a", "4 --cores 24", [24] * 4),
                                         ("mi300a", "2 --cores 90,6", [90, 6]),
                                         ("mi300a", "3 --gpu-ranks 0 --bind all", [94, 1, 1]),
                                         ("mi300a", "4 --gpu-ranks 0-1 --bind all", [47, 47, 1, 1]),
                                         ("cpu-only", "3 --cores 5,2,5", [5, 2, 5]),
                                         ("workstation", "4 --gpu-ranks 2-", [1, 1, 7, 7]),
                                         ("workstation", "4 --gpu-ranks 2- --cpus 0-1", [1] * 4)):
            ranks = self.ranks(machine, f"gpurun --no-smt --plan {options}")
            self.assertEqual([len(rank["cpus"]) for rank in ranks], counts, options)

    def test_a_list_that_does_not_fit_the_job_is_refused(self):
        task = step(0, "0,1", 128) + gpus(0, 2) + binding("gpu:per_task:1")
        for variables, options, words in (
                (ompi(0, 2), "--gpu-map 0,8", "names GPU 8, but the job has 8 here"),
                (ompi(0, 2), "--gpu-map 0", "--gpu-map"),
                (ompi(0, 2), "--cores 1,2,3", "--cores"),
                (ompi(0, 2), "--cores 33", "asks for 66 cores in all, but the job has 64"),
                (task, "--cores 33", "asks for 66 cores in all"),
                (ompi(0, 2), "--gpu-ranks 2-", "none of the node's ranks, which are 0 to 1"),
                ("SLURM_LOCALID=0", "--gpu-map 0", "--gpu-map counts the node's ranks"),
                ("SLURM_LOCALID=0", "--cores 1,2", "--cores counts the node's ranks"),
                (task, "--gpu-ranks 0", "--gpu-ranks needs all ranks to have one list"),
                (hydra(0, 2, "PMI_RANK=4 PMI_SIZE=8"), "--gpu-ranks job:0", "does not say which")):
            self.assert_refused(variables, words, options)
        for variables, options in (("SLURM_LOCALID=0", "--cores 2"), (task, "--cores 2"),
                                   (ompi(0, 2, "OMPI_COMM_WORLD_SIZE=9"), "--gpu-ranks 2-"),
                                   (ompi(0, 2, "OMP_PLACES={0}"), "--cores 99")):
            self.rank(variables, options=options)

    def test_ranks_are_counted_over_the_job_where_the_launcher_tells_which_the_node_has(self):
        for variables, users, gpus_seen in (
                (step(1, "4,7,9", 128), "7", [0]), (step(1, "4,7,9", 128), "4,9", []),
                (step(1, "4,7,9", 128), "4-7", [2]), (step(1, "4,7,9", 128), "20", []),
                (ompi(1, 3, "OMPI_COMM_WORLD_SIZE=3"), "1", [0]), ("", "0", [0]),
                ("LOCAL_RANK=1 LOCAL_WORLD_SIZE=3 RANK=7 WORLD_SIZE=9", "7-8", [0]),
                ("LOCAL_RANK=1 LOCAL_WORLD_SIZE=3 RANK=1 WORLD_SIZE=9", "0-1", [2]),
                ("LOCAL_RANK=1 LOCAL_SIZE=3 RANK=7 WORLD_SIZE=9", "6-7", [2])):
            got = self.rank(variables, options=f"--visible own --gpu-ranks job:{users}")
            self.assertEqual(got.gpus, gpus_seen, (variables, users))
        self.assert_refused(step(1, "4,7,9", 128), "does not say", "--ranks 4 --gpu-ranks job:7")

    def test_an_inner_gpurun_with_the_same_options_changes_nothing(self):
        for options in "--gpu-ranks 1-", "--gpu-map -,5,2":
            self.assertEqual(self.rank(ompi(1, 3), options=f"{options} gpurun {options}")[:3],
                             self.rank(ompi(1, 3), options=options)[:3])

    def test_a_map_decides_also_for_workers_that_would_pick_by_rank(self):
        got = self.rank("LOCAL_RANK=1 LOCAL_WORLD_SIZE=2", "pt_elastic",
                        options="--gpu-map 0,5 -vv")
        self.assertEqual(got.gpus, [5])
        self.assertIn("the GPUs are those of --gpu-map", got.said)


class Parts(DifferCase):
    def test_parts_take_gpus_in_turn_and_whole(self):
        ranks = launch("Open MPI 4", "mi300a", [Part(5, APP), Part(3, WITNESS)])
        self.assertEqual([(one.gpus, one.cus) for one in self.run_ranks(ranks[:5])],
                         [([gpu], {}) for gpu in (0, 1, 2, 3, 0)])
        self.assert_ranks(launch("MPICH", "mi300a", [Part(2, APP), Part(6, APP)], "core"),
                          "0:0-11 1:24-35 2:48-59 3:72-83 0:12-23 1:36-47 2:60-71 3:84-95")

    def test_ranks_stay_where_they_were_bound_if_another_part_may_stay(self):
        for other in Part(2, WITNESS), Part(2, ["gpurun", "--bind", "keep", *WITNESS]):
            ranks = launch("Open MPI 4", "mi300a", [Part(2, APP), other], "core")
            self.assert_ranks(ranks[:2], "0:0 1:1")
            self.assertEqual(self.warnings(ranks[:2]), [0, 1])

    def test_an_unbound_rank_beside_other_programs_moves_next_to_its_gpu(self):
        ranks = launch("MPICH", "mi300a", [Part(4, APP), Part(20, WITNESS)])
        self.assert_ranks(ranks[:4], "0:0-23 1:24-47 2:48-71 3:72-95")

    def test_what_tells_that_a_job_has_parts(self):
        for variables, line, options, divided in (
                ("", "mpirun -np 16 gpurun a", "", True),
                ("", "mpirun --mca a b -x A=1 --oversubscribe gpurun a", "", True),
                ("", "mpirun gpurun a : gpurun b", "", False),
                ("", "mpirun -np : gpurun b", "", False),
                ("", "mpirun --mca : gpurun b", "", False),
                ("", "mpirun --app file", "", False), ("", "mpirun -configfile file", "", False),
                ("OMPI_NUM_APP_CTX=2", "orted", "", False),
                ("OMPI_NUM_APP_CTX=1", "orted", "", True),
                ("", "mpirun gpurun a : b", "--ranks 16", True),
                ("", "mpirun gpurun a : b", "--gpu-ranks 0-", True),
                ("", "mpirun gpurun a : b", "--cores 4", False)):
            got = self.rank(ompi(1, 16, variables), line, options=f"-vv {options}")
            self.assertEqual((bool(got.cus), "parts may differ, so" in got.said),
                             (divided, not divided), (variables, line, options))

    def test_the_launchers_options_end_at_the_program(self):
        bound = ompi(1, 2, "PRTE_LAUNCHED=1")
        for words, cpus in (("./wrap rf data.csv", "16-31,48-63"),
                            ("-q ./wrap -rf f", "16-31,48-63"),
                            ("-np 2 -rf f a", "8-11"), ("--unknown -rf f a", "8-11"),
                            ("--unknown gpurun -rf f", "16-31,48-63"),
                            ("--mapby pe-list=8,9,10,11 a", "10-11"),
                            ("--prtemca rmaps_default_mapping_policy pe-list=8,9,10,11 a", "10-11"),
                            ("-genv HYDRA_X=1 -rf f a", "8-11"), ("--bindto user:1 a", "8-11")):
            got = self.rank(bound, f"prterun {words}", own="8-11", machine="cpu-only")
            self.assertEqual(got.cpus, numbers(cpus), words)


class Threads(DifferCase):
    def test_a_request_that_may_be_a_ranks_own_is_met_only_from_idle_cores(self):
        def wrapped(machine, threads):
            part = Part(len(threads), APP, {}, lambda rank: {"OMP_NUM_THREADS": threads[rank]})
            return launch("MPICH", machine, [part])

        self.assert_ranks(wrapped("mi300a", [32, 1, 1, 1, 1]), "0*:0-11 0*:12-23 1:24-47 2:48-71 "
                          "3:72-95")
        for threads, counts in ([20, 1], [20, 16]), ([64, 64], [32, 32]), ([17, 32], [17, 32]):
            ranks = self.run_ranks(wrapped("frontier", threads))
            cores = [cores_of("frontier", rank.cpus) for rank in ranks]
            self.assertEqual((list(map(len, cores)), len({*cores[0], *cores[1]})),
                             (counts, sum(counts)))
            self.assertLessEqual({*range(48, 64)}, {*cores[0]})

    def test_the_launchers_threads_count_cores_where_there_is_room(self):
        for line, variables, cores in (("OMP_NUM_THREADS=32 mpirun", "OMP_NUM_THREADS=32", 32),
                                       ("mpirun -x OMP_NUM_THREADS=20", "OMP_NUM_THREADS=20", 20),
                                       ("OMP_NUM_THREADS=20 mpirun", "OMP_NUM_THREADS=1", 20),
                                       ("OMP_NUM_THREADS=20 mpirun", "", 20),
                                       ("mpirun -x OMP_NUM_THREADS=20 gpurun : gpurun", "", 8)):
            self.assertEqual(len(self.rank(ompi(1, 2, variables), line).cpus), 2 * cores, line)

    def test_bind_all_in_one_part_takes_only_idle_cores(self):
        parts = [Part(1, ["gpurun", "--bind", "all", *WITNESS]), Part(1, APP)]
        first, second = self.run_ranks(launch("MPICH", "mi300a", parts))
        self.assertEqual((len(first.cpus), len(second.cpus), {*first.cpus} & {*second.cpus}),
                         (96, 48, set()))

    def test_a_fault_of_all_ranks_is_told_once_and_a_ranks_own_by_that_rank(self):
        def part(**env):
            return [Part(4, APP, {}, lambda rank: env if rank == 2 else {})]

        for name, value in (("OMP_NUM_THREADS", "x"), ("OMP_NUM_THREADS", 49),
                            ("OMP_PLACES", "{999}"), ("HSA_CU_MASK", "junk"),
                            ("ROCR_VISIBLE_DEVICES", "0,1,2,3,x")):
            common = launch("MPICH", "mi300a", [Part(4, APP)], env={name: value})
            self.assertEqual(self.warnings(common), [1, 0, 0, 0], (name, value))
            own = launch("MPICH", "mi300a", part(**{name: value}))
            self.assertEqual(self.warnings(own), [0, 0, 1, 0], (name, value))
        sound = launch("MPICH", "mi300a", [Part(4, APP)], env={"OMP_NUM_THREADS": 48})
        self.assertEqual(self.warnings(sound), [0] * 4)

    def test_the_rank_with_the_fewest_cores_decides_whether_threads_fit(self):
        for threads, told in (24, False), (25, True):
            ranks = launch("MPICH", "mi300a", [Part(2, APP)], cores=list(range(25)),
                           env={"OMP_NUM_THREADS": threads, "ROCR_VISIBLE_DEVICES": 0})
            self.assertEqual("more than the 12 cores" in self.run_ranks(ranks)[0].said, told)

    def test_unequal_counts_on_equal_gpus_are_told_by_the_first_rank_that_has_one(self):
        words = "5 ranks do not divide evenly among 4 equal GPUs: some have 2 and others 1"
        ranks = launch("MPICH", "mi300a", [Part(6, ["gpurun", "--gpu-ranks", "1-", *WITNESS])])
        self.assertEqual([words in one.said for one in self.run_ranks(ranks)],
                         [False, True] + [False] * 4)
        self.assertEqual(self.warnings(launch("MPICH", "workstation", [Part(3, APP)])), [0] * 3)


class Wrappers(DifferCase):
    def wrapped(self, machine, level, lists, **env):
        name = "CUDA_VISIBLE_DEVICES" if machine == "perlmutter" else "ROCR_VISIBLE_DEVICES"
        part = Part(len(lists.split()), APP, {}, lambda rank: {name: lists.split()[rank], **env})
        return launch("Open MPI 4", machine, [part], level)

    def test_a_rank_changes_only_a_mask_that_it_shares_and_only_towards_its_gpu(self):
        for machine, level, lists, wanted in (
                ("perlmutter", "numa", "3 2 1 0", "3:0-15 2:16-31 1:32-47 0:48-63"),
                ("mi300a", "core", "0 1", "0:0 1:1"),
                ("mi300a", "none", "0 1", "0:0-23 1:24-47"),
                ("mi300a", "none", "1 0", "1:0-95 0:0-95"),
                ("mi300a", "numa", "0 0 1 1 2 2 3 3",
                 "0:0-11 0:12-23 1:24-35 1:36-47 2:48-59 2:60-71 3:72-83 3:84-95")):
            with self.subTest(lists, level=level):
                self.assert_ranks(self.wrapped(machine, level, lists), wanted)
        self.assert_ranks(self.wrapped("mi300a", "numa", "0 0 1 2 3")[1:4],
                          "0:24-47 1:48-71 2:72-95")

    def test_a_rank_stays_unbound_if_its_part_is_too_small_for_its_threads(self):
        for threads, cores in (24, "0-23"), (25, "0-95"):
            ranks = self.wrapped("mi300a", "none", "0 1 2 3", OMP_NUM_THREADS=threads)
            self.assert_ranks(ranks[:1], f"0:{cores}")

    def test_a_rank_that_stays_far_from_its_gpu_says_so(self):
        near, far = self.run_ranks(self.wrapped("mi300a", "core", "0 1"))
        self.assertEqual(near.said, "")
        self.assertIn("stays on CPUs 1,97, far from its GPU 1, which is near CPUs 24-47", far.said)

    def test_lists_of_several_gpus_are_kept_if_they_can_be_each_ranks_own(self):
        for lists, kept in ("0,1 2,3", [[0, 1], [2, 3]]), ("0,1 0,1 2,3", [[0], [1], [2]]):
            ranks = self.run_ranks(self.wrapped("mi300a", "none", lists))
            self.assertEqual([rank.gpus for rank in ranks], kept)


class Slurm(DifferCase):
    def test_tasks_move_next_to_their_own_gpus_even_with_half_of_their_cores(self):
        for width, wanted in (16, "0:48-55 1:56-63 2:16-23 3:24-31"), (0, "0:48-55 1:56-63"):
            job = Step("frontier", 4, [0, 1, 2, 3], list(range(64)), width, "per_task:1")
            self.assert_ranks(srun(job, APP)[:len(wanted.split())], wanted)
        job = Step("mi300a", 2, [0, 1], list(range(48)), 24, "per_task:1")
        self.assert_ranks(srun(job, APP), "0:0-23 1:24-47")

    def test_the_closest_gpus_of_a_part_of_the_node_are_all_used(self):
        job = Step("mi300x", 4, [0, 1, 4, 5], list(range(96)), 2, "closest", "socket", True)
        self.assertEqual([one.gpus for one in self.run_ranks(srun(job, APP))], [[0], [4], [1], [5]])

    def test_where_all_tasks_are_pinned_the_gpu_follows_the_cores(self):
        for machine, cpus, wanted in (("frontier", "1 9 17 25 33 41 49 57", "4 5 2 3 6 7 0 1"),
                                      ("frontier", "0x41 57", "4 1"), ("frontier", "1 2", "4 5"),
                                      ("mi300a", "72 73 0 24 48", "3 3 0 1 2"),
                                      ("mi300a", "0 1 2 3", "0 1 2 3"),
                                      ("mi300a", "72 73 74 0 24 48", "3 3 0 0 1 2"),
                                      ("mi300a", "0 24 48 72 0 24 48 72", "0 1 2 3 0 1 2 3")):
            own, ids = cpus.split(), joined(range(len(cpus.split())))
            got = [self.rank(step(task, ids, 128, f"cores,map_cpu:{joined(own)}"), machine=machine,
                             own=str(int(cpu, 0))) for task, cpu in enumerate(own)]
            self.assertEqual(" ".join(joined(one.gpus) for one in got), wanted, cpus)
            self.assertEqual([one.cpus for one in got], [[int(cpu, 0)] for cpu in own])

    def test_the_gpu_follows_the_cores_only_if_all_are_known_and_no_order_is_asked(self):
        for bind, own, options, gpu in (("map_cpu:1,57", "1", "", 4), ("map_cpu:1,57", "2", "", 0),
                                        ("map_cpu:1,x", "1", "", 0), ("map_cpu:1,5x", "1", "", 0),
                                        ("map_cpu:1,57", "1", "--order cyclic", 0),
                                        ("0x2,0x200", "1", "--bind keep", 4)):
            got = self.rank(step(0, "0,1", 128, bind), own=own, options=f"-vv {options}")
            self.assertEqual((got.gpus, "ranks are pinned" in got.said), ([gpu], gpu == 4), bind)

    def test_a_process_that_is_alone_by_design_keeps_its_list(self):
        alone = step(0, "0", 128) + gpus("2,3", 2) + "SLURM_STEP_NUM_NODES=2 SLURM_STEP_NUM_TASKS="
        for variables, options, kept in (
                ("ROCR_VISIBLE_DEVICES=2,3", "", [2, 3]), (alone + "2", "", [2, 3]),
                (alone + "3", "", [2]), (alone + "3 SLURM_GPUS_PER_TASK=2", "", [2, 3]),
                (alone + "3 SLURM_TRES_PER_TASK=gres/gpu:2", "", [2, 3]),
                (alone + "3 SLURM_TRES_PER_TASK=cpu:2", "", [2]),
                (alone + "3 SLURM_STEP_NUM_NODES=1", "", [2, 3]),
                ("ROCR_VISIBLE_DEVICES=2,3", "--gpus-per-rank 1", [2]),
                ("ROCR_VISIBLE_DEVICES=2,3", "-nomask", [2]),
                ("ROCR_VISIBLE_DEVICES=2,3 GPURUN_DEVICE_BIAS=1", "", [3])):
            self.assertEqual(self.rank(variables, options=options).gpus, kept, (variables, options))
        self.assertEqual(self.rank("", machine="frontier --hide-gpus 0,1,2,3,4,5").gpus, [6, 7])

    def test_a_process_that_keeps_its_list_keeps_its_default_device(self):
        for preset, device in (1, "1"), (2, None), (0, None):
            env = self.rank(f"ROCR_VISIBLE_DEVICES=2,3 OMP_DEFAULT_DEVICE={preset}").env
            self.assertEqual(env.get("OMP_DEFAULT_DEVICE"), device)

    def test_the_shell_of_a_terminal_is_no_rank(self):
        for terminal, shell, alone in (("SLURM_PTY_PORT=1", "bash", True), ("", "bash", False),
                                       ("SLURM_PTY_PORT=1", "-sh -l -i", True),
                                       ("SLURM_PTY_PORT=1", "bash -l job.sh", False),
                                       ("SLURM_PTY_PORT=1", "make", False),
                                       ("SLURM_PTY_PORT=1", "", False)):
            task = typed(f"{step(0, '0,1,2,3', 128)} {gpus(0, 1)} {terminal} {shell or 'gpurun'}",
                         *([] if shell else WITNESS))
            got = self.got("frontier", Process(["slurmstepd"]), task, *[Process(APP)] * bool(shell))
            self.assertEqual(not got.cus, alone, (terminal, shell))


class Grants(DifferCase):
    def test_gpus_that_a_scheduler_names_by_number_are_the_pool(self):
        for variable in ("SGE_HGR_gpu='2 3'", "SGE_HGR_GPU='gpu2 gpu3 '", "SGE_GPU=2,3",
                         "_CONDOR_AssignedGPUs='CUDA2, CUDA3'", "GPU_DEVICE_ORDINAL=2,3"):
            self.assertEqual([self.rank(ompi(rank, 2), f"{variable} mpirun").gpus
                              for rank in (0, 1)], [[2], [3]], variable)
        got = self.rank("SGE_HGR_gpu='0 7'", options="-vv")
        self.assertEqual(got.gpus, [0, 7])
        self.assertIn("the GPUs are those of SGE_HGR_gpu", got.said)

    def test_torques_file_names_this_hosts_gpus(self):
        path = f"{self.scratch()}/gpus"
        with open(path, "w") as file:
            file.write("other-gpu1\nnode7-gpu2\nnode77-gpu4\nNODE7.site-gpu3\n")
        for host in "node7", "node7.site.example":
            rename = f"unshare --uts sh -c 'hostname {host} && exec \"$@\"' -"
            self.assertEqual(self.rank(f"PBS_GPUFILE={path} {rename}").gpus, [2, 3])
        self.assertEqual(self.rank(f"PBS_GPUFILE={path}.missing")[::4], ([0], ""))

    def test_a_grant_that_cannot_be_followed_gets_a_warning(self):
        for names in "'2 8'", "GPU-1234-5", "'2 x'", "'2 256'":
            got = self.rank(f"SGE_HGR_gpu={names}")
            self.assertEqual(got.gpus, [0], names)
            self.assertIn("does not name GPUs of this node by number, so all 8", got.said)

    def test_a_list_or_a_cgroup_has_done_the_schedulers_work(self):
        self.assertEqual(self.rank("SGE_HGR_gpu=1 ROCR_VISIBLE_DEVICES=4,5").gpus, [4, 5])
        hidden = "frontier --hide-gpus 0,1,2,3,4,5"
        self.assertEqual(self.rank("SGE_HGR_gpu=1", machine=hidden).gpus, [6, 7])
        for item, told in ("2", True), ("x", True), ("1", False):
            said = self.rank(f"ROCR_VISIBLE_DEVICES=1,{item}", machine=hidden).said
            self.assertEqual("hides 6, and numbers count the other 2 from 0" in said, told, item)

    def test_a_program_that_reads_ctests_grant_arrives_at_the_granted_gpu(self):
        for first, second, wanted in (("id:2,slots:1", "", "2\nid:0,slots:1\n\n"),
                                      ("id:5,slots:1;id:2", "id:5,slots:2",
                                       "2,5\nid:1,slots:1;id:0\nid:1,slots:2\n")):
            names = [f"CTEST_RESOURCE_GROUP_{group}_GPUS" for group in (0, 1)]
            done = self.node("frontier").run(Process(
                ["gpurun", "printenv", "ROCR_VISIBLE_DEVICES", *names],
                {"CTEST_RESOURCE_GROUP_COUNT": 2, names[0]: first, names[1]: second}))
            self.assertEqual(done.stdout, wanted)


class Commands(DifferCase):
    def test_a_launcher_is_found_behind_other_commands_and_nowhere_else(self):
        directory = self.scratch()
        for name in "mpirun flux Flux ray accelerate python3 apptainer perf app".split():
            os.symlink("/bin/true", f"{directory}/{name}")
        for line, is_launcher in (
                ("env A=1 mpirun a", True), ("nice -n 5 env -u X timeout 9 mpirun", True),
                ("env app mpirun", False), ("./Flux run", False), ("flux -v run a", True),
                ("flux jobs", False), ("flux", False), ("ray start", True),
                ("accelerate launch a", True), ("accelerate config", False),
                ("python3 -u -m torch.distributed.run a", True), ("python3 a mpirun", False),
                ("python3 -u", False), ("perf app mpirun", True), ("perf", False),
                ("sh -c 'A=1 exec mpirun a'", True), ("sh -c 'app mpirun'", False),
                ("sh -c 'env A=1 mpirun'", True), ("sh -c A=1", False), ("sh -s mpirun", False),
                ("apptainer exec app mpirun a", True), ("apptainer exec app", False),
                ("env PATH=/missing app mpirun", True), ("env A=mpirun -mpirun", False)):
            with self.subTest(line):
                command = typed(f"gpurun -dryrun {line}")
                done = self.node("frontier").run(command._replace(
                    env={"PATH": f"{directory}:{ENV['PATH']}"}))
                self.assertEqual("starts ranks itself" in done.stderr, is_launcher, done.stderr)

    def test_an_empty_command_fails_only_in_a_job_of_several_ranks(self):
        for variables, options, status in ((ompi(0, 2), "", 125), (ompi(0, 2), "-dryrun", 0),
                                           (ompi(0, 1), "", 0), ("", "--ranks 2", 0),
                                           (ompi(0, 1, "OMPI_COMM_WORLD_SIZE=2"), "", 125)):
            done = self.node("frontier").run(typed(f"{variables} gpurun {options}"))
            self.assertEqual(done.returncode, status, (variables, options))

    def test_a_fence_that_cannot_be_read_gets_a_warning(self):
        for variables, told in (("MPIBIND_RESTRICT=1-x", True), ("MPIBIND_RESTRICT=/etc", False),
                                ("MPIBIND_RESTRICT=1 MPIBIND_RESTRICT_TYPE=mem", False)):
            self.assertEqual("neither a list" in self.rank(variables).said, told, variables)
