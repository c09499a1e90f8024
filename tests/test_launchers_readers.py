"""What a rank gets for each thing that docs/launchers.md says is read, under stand-ins.

The machine is frontier. Two ranks that have all of it get GPUs 0 and 2, and cores 48-63 and 16-31.
"""
import os

from harness import ENV, numbers
from launch_models import Step, srun
from launched import threads
from nodes import CONTAINER, WITNESS, NodeCase, typed
from test_launchers_table import BOUND, FLUX_BINDS, binding, gpus, hydra, ompi, step

RANK_1 = threads("16-31")
SECOND = ompi(1, 2, BOUND)


class ReaderCase(NodeCase):
    def rank(self, variables, *ancestors, own=None, options="", machine="frontier"):
        """An ancestor is a command line, and after "@" its CPUs."""
        chain = [typed(line, cpus=cpus) for line, _, cpus in (a.partition("@") for a in ancestors)]
        return self.got(machine, *chain, typed(f"{variables} gpurun {options}", *WITNESS, cpus=own))

    def assert_place(self, rank, ranks, variables, *ancestors, **more):
        """It gets all that the rank of that number would get."""
        got = self.rank(variables, *ancestors, **more)
        wanted = self.rank("", options=f"--rank {rank}" + (f" --ranks {ranks}" if ranks else ""))
        self.assertEqual(got[:3], wanted[:3], (variables, ancestors))

    def assert_refused(self, variables, words, options=""):
        done = self.node("frontier").run(typed(f"{variables} gpurun {options} true"))
        self.assertEqual(done.returncode, 125, variables)
        self.assertIn(words, done.stderr)


class Ranks(ReaderCase):
    def test_each_pair_of_variables_gives_the_rank_and_the_count(self):
        for rank, size in (("MPI_COMM_WORLD_LOCAL_RANK", "MPI_COMM_WORLD_LOCAL_SIZE"),
                           ("MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_LOCAL_SIZE"),
                           ("PMI_LOCAL_RANK", "PMI_LOCAL_SIZE")):
            self.assert_place(9, 16, f"{rank}=9 {size}=16")
            self.assert_place(0, 1, f"{rank}=0 {size}=1")

    def test_a_rank_without_a_count_takes_a_gpu_in_turn(self):
        for variable in "OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID", "FLUX_TASK_LOCAL_ID":
            self.assertEqual(self.rank(f"{variable}=9")[:3], ([1], {}, threads("56-63")))
            self.assertEqual(self.rank(f"{variable}=9", "mpirun", own="3").cpus, [3])

    def test_a_lone_local_rank_is_a_scripts_copy(self):
        self.assert_place(0, 1, "LOCAL_RANK=3")

    def test_a_launcher_with_a_count_goes_before_one_without(self):
        self.assert_place(5, 16, "OMPI_COMM_WORLD_LOCAL_RANK=1 " + hydra(5, 16))
        self.assert_place(5, 16, "OMPI_COMM_WORLD_LOCAL_RANK=1 " + hydra(5, 16)
                          + "SLURM_LOCALID=0 SLURM_GTIDS=0")

    def test_an_ancestor_makes_a_launcher_count_although_it_gives_no_count(self):
        variables = "OMPI_COMM_WORLD_LOCAL_RANK=1 MV2_COMM_WORLD_LOCAL_RANK=2 " + step(
            0, "0", 128, pid=0) + "PALS_LOCAL_RANKID=5 PALS_LOCAL_SIZE=16"
        for ancestor, rank, ranks in (("orted", 1, None), ("mpispawn", 2, None), ("palsd", 5, 16),
                                      ("slurmstepd", 0, 1)):
            self.assert_place(rank, ranks, variables, ancestor)

    def test_without_an_ancestor_a_local_rank_counts_only_with_its_launchers_other_variables(self):
        copy = ompi(5, 16, "LOCAL_RANK=1 LOCAL_WORLD_SIZE=2 LOCAL_SIZE=2")
        self.assert_place(5, 16, copy, CONTAINER)
        for proof in "TORCHELASTIC_RUN_ID=1", "CROSS_RANK=0":
            self.assert_place(1, 2, copy + proof, CONTAINER, options="--visible own")
        self.assert_place(1, 2, "LOCAL_RANK=1 LOCAL_WORLD_SIZE=2", CONTAINER,
                          options="--visible own")

    def test_a_worker_sees_all_gpus_unless_it_asks_for_several_or_for_a_lease(self):
        for options, count in (("", 8), ("--gpus-per-rank 1", 8), ("--gpus-per-rank 2", 2),
                               (f"--lease --lease-dir {self.scratch()}", 1)):
            self.assertEqual(len(self.rank("LOCAL_RANK=0 LOCAL_WORLD_SIZE=1", "pt_elastic",
                                           options=options).gpus), count, options)

    def test_the_nearest_ancestor_decides_between_launchers(self):
        both = ompi(1, 16) + hydra(5, 16)
        self.assert_place(1, 16, both)
        self.assert_place(5, 16, both, "mpirun", "hydra_pmi_proxy", "bash", "'a) S 1 (b'")
        self.assert_place(1, 16, both, "hydra_pmi_proxy", "orted", *["sh"] * 20)

    def test_slurms_own_task_is_slurms_whatever_else_it_inherited(self):
        self.assert_place(1, 2, ompi(5, 16) + step(1, "0,1", 128), "mpirun")

    def test_sruns_copies_of_the_variables_of_pals_are_passed_over(self):
        pals = "PALS_LOCAL_RANKID={} PALS_LOCAL_SIZE=16 "
        pmi = "PMI_LOCAL_RANK={} PMI_LOCAL_SIZE=16 "
        for variables in pals, pmi:
            self.assert_place(1, 2, variables.format(1) + step(1, "0,1", 128, pid=0))
            self.assert_place(3, 16, variables.format(3) + step(0, "0", 128, pid=0))
            self.assert_place(0, 16, variables.format(0) + "SLURM_LOCALID=0 SLURM_GTIDS=0")
            self.assert_place(0, 16, variables.format(0) + step(0, "0", 128, pid=0)
                              + "SLURM_STEP_ID=4294967280")

    def test_without_task_ids_slurms_count_is_that_of_this_node(self):
        for node, ranks in (0, 3), (1, 3), (2, 16), (3, 2), (5, 2), (6, 1):
            self.assert_place(0, ranks, step(0, "", 128, per_node="3(x2),16,2(x3),1", node=node))
        self.assert_place(0, 1, step(0, "", 128, per_node="16") + "SLURM_STEP_ID=4294967280")
        self.assert_place(0, 16, "SLURM_LOCALID=0 SLURM_STEP_TASKS_PER_NODE=16,2")

    def test_a_count_of_slurms_that_cannot_be_read_is_refused(self):
        for counts in "2", "2,0", "2,x", "2(3)", "2(x)", "x(x2)", "2,65537":
            self.assert_refused(step(0, "", 128, per_node=counts, node=1), "TASKS_PER_NODE is")
        self.assert_refused(step(0, "0,x", 128), "SLURM_GTIDS is '0,x'")
        self.assert_refused(step(0, "", 128, per_node="2", node="x"), "SLURM_NODEID is 'x'")

    def test_the_limits_of_rank_and_count_are_told(self):
        self.assert_refused(ompi(65536, 2), "RANK is '65536', but must be a number from 0 to 65535")
        self.assert_refused(ompi(0, 0), "SIZE is '0', but must be a number from 1 to 65536")
        self.assert_refused(ompi(0, 2, "OMPI_PARENT_PORT=1 OMPI_COMM_WORLD_NODE_RANK=x"),
                            "NODE_RANK is 'x', but must be a number from 0 to 65535")
        self.assert_refused(ompi(1, 1), "RANK is 1, but OMPI_COMM_WORLD_LOCAL_SIZE says this node "
                            "has 1 rank,")
        self.assert_refused(step(2, "0,1", 128), "SLURM_LOCALID is 2, but Slurm says")
        self.assert_refused(ompi(0, 2), "--rank is 2, but OMPI_COMM_WORLD_LOCAL_SIZE", "--rank 2")
        self.assert_refused(ompi(3, 4), "RANK is 3, but --ranks says", "--ranks 2")

    def test_rank_and_ranks_each_replace_what_the_launcher_says(self):
        self.assert_place(5, 16, ompi(1, 16), options="--rank 5")
        self.assert_place(1, 16, ompi(1, 2), options="--ranks 16")
        self.assert_place(5, 16, ompi("x", 2), options="--rank 5 --ranks 16")
        self.assert_place(5, None, ompi(0, 1), options="--rank 5")
        self.assert_refused(ompi("x", 2), "RANK is 'x'", "--ranks 16")
        self.assert_refused(ompi(0, "x"), "SIZE is 'x'", "--rank 0")

    def test_a_spawned_rank_counts_on_from_its_parents_unless_ranks_is_given(self):
        spawned = ompi(1, 2, "OMPI_PARENT_PORT=1 OMPI_COMM_WORLD_NODE_RANK=3")
        self.assert_place(3, None, spawned)
        self.assert_place(1, 16, spawned, options="--ranks 16")

    def test_torchruns_virtual_ranks_come_from_the_global_rank(self):
        worker = "LOCAL_RANK={} LOCAL_WORLD_SIZE=8 RANK=11"
        for variables, launcher, options, gpu in (
                (worker.format(0), "pt_elastic --virtual-local-rank x", "", 3),
                (worker.format(0), "pt_elastic x --virtual_local_rank", "", 3),
                (worker.format(0), "pt_elastic", "", 0),
                (worker.format(2), "pt_elastic --virtual-local-rank", "", 2),
                (worker.format(0), "pt_elastic --virtual-local-rank", "--rank 0", 0)):
            got = self.rank(variables, launcher, options=f"--visible own {options}")
            self.assertEqual(got.gpus, [gpu], (variables, launcher))

    def test_a_launcher_as_the_program_is_left_alone(self):
        directory = self.scratch()
        for name, gpus_left in (("mpiexec.hydra", 8), ("srun", 8), ("torchrun", 8), ("flux", 1),
                                ("jsrun", 8), ("aprun", 8), ("deepspeed", 8), ("mpirunner", 1)):
            os.symlink("/dev/.sim/bin/witness", f"{directory}/{name}")
            got = self.got("frontier", typed(f"gpurun {directory}/{name} --no-gpu"))
            self.assertEqual((len(got.gpus), "starts ranks itself" in got.said),
                             (gpus_left, gpus_left == 8), name)


class FluxCounts(ReaderCase):
    def with_map(self, answer, rank, more="FLUX_JOB_ID=a"):
        directory = self.scratch()
        with open(f"{directory}/flux", "w") as flux:
            flux.write(f"#!/bin/sh\necho noise >&2\necho '{answer}'\n")
        os.chmod(f"{directory}/flux", 0o755)
        return (f"FLUX_TASK_LOCAL_ID=1 FLUX_TASK_RANK={rank} FLUX_JOB_SIZE=99 FLUX_JOB_NNODES=9 "
                f"PATH={directory}:/dev/.sim/bin:{ENV['PATH']} {more}")

    def test_the_task_map_gives_the_count_of_the_ranks_own_node(self):
        blocks = "[[0,2,3,1], [2,1,16,1],[3,2,2,2],[4,1,5,1]]"
        for rank, ranks in (0, 3), (5, 3), (6, 16), (21, 16), (22, 4), (24, 9), (27, 4), (34, 9):
            self.assert_place(1, ranks, self.with_map(blocks, rank))

    def test_a_map_that_is_damaged_or_lacks_the_rank_gives_no_count(self):
        for answer in ("none", "[[0,1,2,1]]", "[[0,1,16,1]", "[[0,1,16]]", "[[0,1,16,1,1]]",
                       "[[,1,16,1]]", "[[0,1,300,300]]", "[[0,99999999,16,1]]", "[0,1,16,1]",
                       "[[0,1,60000,1],[0,1,60000,1]]"):
            self.assert_place(1, None, self.with_map(answer, 2))
        self.assert_place(1, None, self.with_map("[[0,1,16,1]]", 2, more=""))

    def test_the_largest_count_is_taken(self):
        for variables in (self.with_map("[[0,1,256,256]]", 2), ompi(1, 65536),
                          "FLUX_TASK_LOCAL_ID=1 FLUX_JOB_SIZE=65536 FLUX_JOB_NNODES=1",
                          step(1, "", 128, per_node="65536")):
            self.assertIn("the node has 65536 ranks", self.rank(variables, options="-vv").said)

    def test_nothing_is_asked_if_both_rank_and_ranks_are_given(self):
        for options, asked in (("--rank 1 --ranks 4", False), ("--rank 1", True),
                               ("--ranks 4", True)):
            directory = self.scratch()
            self.rank(self.with_map("[[0,1,4,1]]", 2, f"FLUX_JOB_ID=a FLUX_JOB_TMPDIR={directory}"),
                      options=options)
            self.assertEqual(bool(os.listdir(directory)), asked, options)

    def test_the_commands_answer_is_kept_for_the_nodes_other_tasks(self):
        for first, ranks in ("[[0,1,16,1]]", 16), ("", None):
            job = f"FLUX_JOB_ID=a FLUX_JOB_TMPDIR={self.scratch()}"
            for answer in first, "[[0,1,3,1]]":
                self.assert_place(1, ranks, self.with_map(answer, 2, job))
        self.assertEqual(self.rank(self.with_map("[[0,1,16,1]]", 2)).said, "")

    def test_the_jobs_size_is_the_count_on_one_node(self):
        job = "FLUX_TASK_LOCAL_ID=0 FLUX_JOB_SIZE={} FLUX_JOB_NNODES={}"
        for tasks, nodes, ranks in (16, 1, 16), (1, 1, 1), (3, 3, 1), (16, 2, None), (0, 0, None):
            self.assert_place(0, ranks, job.format(tasks, nodes))


class Cpus(ReaderCase):
    def assert_cpus(self, cpus, variables, *ancestors, **more):
        self.assertEqual(self.rank(variables, *ancestors, **more).cpus,
                         numbers(cpus) if isinstance(cpus, str) else cpus, (variables, ancestors))

    def test_a_binding_by_level_is_split_again(self):
        for words in ("", "--bind-to core", "--map-by numa", "numactl -l -m 0", "numactl -l",
                      "gpurun --cpu-set 8-11 -rf x", "numactl -l gpurun app -C 1",
                      "/bin/gpurun taskset -c 8-11"):
            self.assert_cpus(RANK_1, SECOND, f"mpirun {words}", own="8-11")
        self.assert_cpus(RANK_1, SECOND + "OMPI_MCA_hwloc_base_cpu_set=", "mpirun", own="8-11")

    def test_a_set_of_cpus_is_split_among_the_ranks(self):
        for words in ("--cpu-set 8-11", "-cpu-list=8,9,10,11", "--mca hwloc_base_cpu_set 8-11",
                      "--map-by pe-list=8,9,10,11", "taskset -c 8-11 gpurun",
                      "--bind-to core /bin/taskset --cpu-list 8-11 gpurun"):
            self.assert_cpus("10-11", SECOND, f"mpirun {words}", own="8-11", machine="cpu-only")
        for launch in ((SECOND + "OMPI_MCA_hwloc_base_cpu_list=8-11", "mpirun"),
                       (SECOND, "PRTE_MCA_hwloc_default_cpu_list=8-11 prterun"),
                       (SECOND + "OMPI_MCA_hwloc_base_cpu_set=8-11",)):
            self.assert_cpus("10-11", *launch, own="8-11", machine="cpu-only")

    def test_cpus_that_were_named_for_the_rank_are_kept(self):
        for words in ("--rankfile f", "-rf f", "--map-by rankfile:file=f", "-bind-to user:1,2",
                      "--cpu-set 8-11 --bind-to core", "--cpu-set 8-11 --map-by slot",
                      "--map-by pe-list=8,9,10,11:ordered", "--cpu-set 8-12", "--cpu-set x",
                      "--cpu-set 8-11 --cpus-per-proc 4", "--cpu-set 8-11 gpurun a : gpurun b",
                      "gpurun a : taskset -c 8-11 gpurun b", "taskset 0xf00", "hwloc-bind core:8",
                      "numactl -l -C 8-11", "numactl -N 0", "numactl --physcpubind=8-11",
                      "sh -c 'taskset -c $X gpurun'", "--cpu-set 8-11 -rf f",
                      "--cpu-set 8-11 hwloc-bind x", "--cpu-set 8-11 numactl -C 8-11"):
            self.assert_cpus("8-11", SECOND, f"mpirun {words}", own="8-11")

    def test_hydras_options_are_read_from_the_proxys_parent_if_that_is_mpiexec(self):
        bound = hydra(1, 2, "HYDRA_USER_PROVIDED_BINDING=1")
        self.assert_cpus("9", bound, "mpiexec -bind-to user:5,9", "hydra_pmi_proxy", own="9")
        self.assert_cpus(RANK_1, bound, "sshd -bind-to user:5,9", "hydra_pmi_proxy", own="9")
        self.assert_cpus("9", bound + "HYDRA_BINDING=user:5,9", "hydra_pmi_proxy", own="9")

    def test_a_rank_that_has_all_the_launchers_cpus_was_not_bound(self):
        self.assert_cpus(RANK_1, SECOND, "mpirun --rankfile f")

    def test_a_binding_that_is_not_the_launchers_is_kept(self):
        self.assert_cpus("9", ompi(1, 2), "mpirun", own="9")
        self.assert_cpus("9", SECOND, "mpirun", "bash@8-9", own="9")
        self.assert_cpus(RANK_1, SECOND, "mpirun", "bash@9")

    def test_cores_that_are_asked_for_come_first(self):
        for variables, words in ((SECOND, "--map-by ppr:1:numa:PE=20"),
                                 (SECOND, "--cpus-per-rank 20"),
                                 (SECOND + "OMPI_MCA_rmaps_base_cpus_per_proc=20", ""),
                                 (SECOND + "OMP_NUM_THREADS=40,2 OMP_PLACES=threads", "")):
            cpus = self.rank(variables, f"mpirun {words}", own="9").cpus
            self.assertGreaterEqual(len(cpus), 40, words)
            self.assertLessEqual(set(RANK_1), set(cpus))
        for variables in ("PALS_LOCAL_RANKID=1 PALS_LOCAL_SIZE=2 PALS_DEPTH=40",
                          step(1, "0,1", 128) + "SLURM_CPUS_PER_TASK=40"):
            self.assertEqual(len(self.rank(variables).cpus), 40, variables)

    def test_a_launcher_whose_process_has_the_pool_is_a_fence(self):
        for variables, launcher in (
                ("LOCAL_RANK=1 LOCAL_WORLD_SIZE=2", "pt_elastic"), (hydra(1, 2), "hydra_pmi_proxy"),
                ("LOCAL_RANK=1 LOCAL_SIZE=2", "python3"), (ompi(1, 2), "orted"),
                ("HOROVOD_LOCAL_RANK=1 HOROVOD_LOCAL_SIZE=2", "horovodrun"),
                ("MV2_COMM_WORLD_LOCAL_RANK=1 MV2_COMM_WORLD_LOCAL_SIZE=2", "mpispawn"),
                ("MVP_COMM_WORLD_LOCAL_RANK=1 MVP_COMM_WORLD_LOCAL_SIZE=2", "mpispawn")):
            self.assert_cpus("4-7", variables, f"{launcher}@0-7", machine="cpu-only")
            self.assert_cpus("0-3", variables, f"{launcher}@0-7", own="0-3", machine="cpu-only")

    def test_the_pool_stays_inside_the_cpuset(self):
        inside = "frontier --cpuset 0-7"
        self.assert_cpus("4-7", step(1, "0,1", 16, "0xff0f,0xf0") + gpus(4, 1), "slurmstepd",
                         own="4-7", machine=inside)
        self.assert_cpus("4-7", "PALS_LOCAL_RANKID=1 PALS_LOCAL_SIZE=2 ROCR_VISIBLE_DEVICES=4",
                         "palsd", options="--ranks 2", machine=inside)

    def test_the_pool_is_the_launchers_even_if_that_has_one_cpu_and_the_rank_another(self):
        said = self.rank(SECOND, "mpirun@7", own="0", options="-vv",
                         machine="frontier --cpuset 0-7").said
        self.assertIn("the pool is CPUs 7,", said)

    def test_sruns_masks_are_split_again_unless_something_else_is_wrong(self):
        for masks, own, cpus in (("0xc,0x3", "0-1", "2-3"), ("0xf", "0-3", "2-3"),
                                 ("cores,mask_cpu:0xc,0x3", "0-1", "2-3"),
                                 ("sockets,mask_cpu:0xc,0x3", "0-1", "2-3"),
                                 ("0xc,0x3", "0", "0"), ("0x3,zz", "0-1", "0-1"),
                                 ("0x3,0xc,0xf0", "2-3", "2-3"), ("0x30,0x3*5", "0-1", "4-5")):
            self.assert_cpus(cpus, step(1, "0,1", 4, masks), "slurmstepd", own=own,
                             machine="cpu-only")

    def test_a_lone_task_has_its_own_cpus_whatever_the_masks_say(self):
        self.assert_cpus("48", step(0, "0", 4, "0xf"), own="48-49", options="--cpus 48")

    def test_a_part_of_the_node_is_split_only_if_it_is_known_which(self):
        for granted, options, cpus in ((127, "", threads("0-63")), (128, "", RANK_1),
                                       (64, "", RANK_1), (4, "--cpus 0-127", RANK_1)):
            self.assert_cpus(cpus, step(1, "0,1", granted), options=options)

    def test_fluxs_shell_has_the_pool_only_if_it_bound_itself(self):
        task = "FLUX_TASK_LOCAL_ID=1 FLUX_JOB_SIZE=2 FLUX_JOB_NNODES=1 "
        for variables, shell, cpus in ((task, "0-7", "4-7"), (task, "0-63", "0-3"),
                                       (task + FLUX_BINDS, "0-63", numbers("16-31,48-63"))):
            self.assert_cpus(cpus, variables, "flux-broker", f"flux-shell@{shell}", own="0-3",
                             machine="cpu-only")

    def test_fluxs_tasks_on_part_of_a_node_get_equal_parts_of_it_near_or_not(self):
        task = f"FLUX_TASK_LOCAL_ID=1 FLUX_JOB_SIZE=2 FLUX_JOB_NNODES=1 {FLUX_BINDS}"
        for shell, count in ("0-31,64-95", 32), ("0-15,32-63,64-79,96-127", 48), ("0-127", 32):
            self.assertEqual(len(self.rank(task, f"flux-shell@{shell}").cpus), count, shell)

    def test_a_bound_rank_whose_launcher_is_out_of_sight_keeps_its_cpus(self):
        for variables in (SECOND, "PALS_LOCAL_RANKID=1 PALS_LOCAL_SIZE=2",
                          step(1, "0,1", 8, "map_cpu:8,9")):
            self.assert_cpus("8-11", variables, own="8-11", machine="cpu-only")
        self.assert_cpus("10-11", ompi(1, 2), own="8-11", machine="cpu-only")
        self.assert_cpus("48-55", ompi(0, 1, BOUND), own="0-7,48-55")

    def test_a_rank_without_a_count_or_a_gpu_keeps_its_cpus(self):
        self.assertIn("the number of ranks on this node is not known",
                      self.rank("SLURM_LOCALID=1", options="-vv", machine="cpu-only").said)

    def test_cpus_that_the_job_lacks_are_refused(self):
        self.assert_refused("taskset -c 0-3", "--cpus 8-9 names none of the job's CPUs, which are "
                            "0-3", "--cpus 8-9")

    def test_mpibinds_list_narrows_the_pool(self):
        for variables, cpus in (("MPIBIND_RESTRICT=2-5,90", "4-5"), ("MPIBIND_RESTRICT=", "4-7"),
                                ("MPIBIND_RESTRICT=2-5 MPIBIND_RESTRICT_TYPE=mem", "0-7"),
                                ("MPIBIND_RESTRICT=20-25", "0-7")):
            self.assert_cpus(cpus, ompi(1, 2, variables), "mpirun@0-7", machine="cpu-only")

    def test_places_by_number_keep_the_cpus(self):
        for variable in "OMP_PLACES={9}", "GOMP_CPU_AFFINITY=9", "KMP_AFFINITY=ProcList=[9]":
            self.assert_cpus("9", SECOND + variable, "mpirun", own="9")
        for variable in "OMP_PLACES=cores", "OMP_PLACES=", "KMP_AFFINITY=compact":
            self.assert_cpus(RANK_1, SECOND + variable, "mpirun", own="9")


class Lists(ReaderCase):
    def assert_divided(self, divided, variables, *ancestors, **more):
        self.assertEqual(bool(self.rank(variables, *ancestors, **more).cus), divided,
                         (variables, ancestors))

    def test_a_list_is_common_if_the_launcher_is_seen_to_have_it(self):
        for name in "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES":
            for launcher, divided in (
                    ("{}=3 mpirun", True), ("mpirun -x {}=3", True), ("mpirun -genv {} 3", True),
                    ("{}=3 mpirun -x {} a", True), ("{}=3 mpirun a : b", False), ("mpirun", False),
                    ("{}=2,3 mpirun", False), ("{}_X=3 mpirun", False), ("mpirun -x {} a", False),
                    ("mpirun -x {}=3 env {}=2", False), ("mpirun -x {}=3 a : b", False),
                    ("{}=3 mpirun a : -x {}=2 b", False)):
                self.assert_divided(divided, ompi(1, 2, f"{name}=3"), launcher.replace("{}", name))

    def test_each_list_must_be_the_launchers(self):
        self.assert_divided(False, ompi(1, 2, "HIP_VISIBLE_DEVICES=1"),
                            "ROCR_VISIBLE_DEVICES=2,3 mpirun")

    def test_a_list_of_all_the_nodes_gpus_is_common(self):
        self.assert_place(9, 16, ompi(9, 16, "ROCR_VISIBLE_DEVICES=0,1,2,3,4,5,6,7"), "mpirun")

    def test_a_list_from_flux_or_jsrun_is_common_if_the_node_has_too_few_for_each(self):
        for variables in ("FLUX_TASK_LOCAL_ID=1 FLUX_JOB_NNODES=1 FLUX_JOB_SIZE={}",
                          "JSM_NAMESPACE_LOCAL_RANK=1 JSM_NAMESPACE_LOCAL_SIZE={}"):
            for ranks, listed, divided in (5, "2,3", True), (4, "2,3", False), (9, "2", False):
                self.assert_divided(divided, variables.format(ranks),
                                    f"ROCR_VISIBLE_DEVICES={listed} sh")

    def test_ranks_that_must_share_some_gpu_divide_its_queues(self):
        for ranks, queues in (32, None), (33, "2"):
            wrapped = self.rank(ompi(1, ranks, "ROCR_VISIBLE_DEVICES=3"), "mpirun")
            self.assertEqual(wrapped.env.get("GPU_MAX_HW_QUEUES"), queues)
        for ids, queues in ("0,1,2,3,4,5,6,7", None), ("0,1,2,3,4,5,6,7,8", "2"):
            task = self.rank(step(1, ids, 128) + gpus(1, 2) + binding("gpu:single:5"))
            self.assertEqual(task.env.get("GPU_MAX_HW_QUEUES"), queues)

    def test_ranks_does_not_overrule_slurm_about_its_own_tasks(self):
        task = step(1, "0,1", 128) + gpus(1, 2) + binding("gpu:per_task:1")
        self.assert_divided(False, task, options="--ranks 2")
        self.assert_divided(True, task, options="--ranks 4")

    def test_a_list_is_a_tasks_own_only_if_the_step_has_as_many_for_each(self):
        for ids, own in ("0,1", True), ("0,1,2", False):
            task = step(1, ids, 128) + gpus("0,1", 4) + binding("gpu:per_task:2")
            self.assertEqual("1 rank has this list" in self.rank(task, options="-vv").said, own)

    def test_a_map_that_cannot_be_the_steps_divides_nothing(self):
        for bind, listed, divided in (("map_gpu:1,1", 1, True), ("map_gpu:1*0,0", 0, False),
                                      ("map_gpu:1,1,4", 1, False), ("mask_gpu:2,2,3", 1, False),
                                      ("map_gpu:1,1", "0,1", False), ("map_gpu:03,3,0x3", 3, True)):
            self.assert_divided(divided, step(1, "0,1,2", 128) + gpus(listed, 4)
                                + binding(f"gpu:{bind}"))

    def test_a_task_moves_next_to_its_gpu_where_the_step_has_room_at_every_gpu(self):
        for bind, tasks, env, wanted in (
                ("per_task:1", 8, {}, "48-55 56-63 16-23 24-31 0-7 8-15 32-39 40-47"),
                ("per_task:2", 2, {}, "48-63 16-31"),
                ("per_task:2", 2, {"OMP_NUM_THREADS": 32}, "48-63 16-31"),
                ("map_gpu:7,7,4", 3, {}, "40-43 44-47 0-7"),
                ("map_gpu:7,4,7", 3, {"OMP_NUM_THREADS": 8}, "40-43 0-7 44-47")):
            step = Step("frontier", tasks, list(range(8)), list(range(64)), 0, bind)
            self.assertEqual([self.got(task.machine, *task.chain).cpus
                              for task in srun(step, ["gpurun", *WITNESS], env)],
                             list(map(threads, wanted.split())), (bind, env))

    def test_a_task_stays_where_the_step_has_no_room_at_some_gpu(self):
        step = Step("frontier", 2, [0, 1], list(range(32)), 16, "per_task:1")
        for task in srun(step, ["gpurun", "-vv", *WITNESS]):
            got = self.got(task.machine, *task.chain)
            self.assertEqual(got.cpus, task.chain[-1].cpus)
            self.assertIn("could put it on another rank's cores", got.said)

    def test_the_tasks_closest_to_some_gpus_divide_them_unless_one_lies_across_sockets(self):
        def mask(cores):
            return hex(sum(1 << core for core in numbers(cores)))

        for machine, tasks, listed, of, gpu, divided in (
                ("frontier", "48 16 49 56 57", "0,1", 8, 0, True),
                ("frontier", "48 16 49 56 0,57", "0,1", 8, 0, False),
                ("frontier", "48 16 56", "0,1", 8, 0, False),
                ("frontier", "48 56 49", "0", 8, 0, True),
                ("frontier", "55-56 48 49 57", "0,1", 8, 0, False),
                ("frontier", "55-56 48 49 57", "0,1", 2, 0, False),
                ("frontier", "48 49 56 57", "0,1", 2, 0, True),
                ("mi300x", "0 1 2 3 4 48", "0,1,2,3", 8, 0, True),
                ("mi300x", "48 0 49 50 51 52", "4,5,6,7", 8, 4, True)):
            masks = ",".join(map(mask, tasks.split()))
            ids = ",".join(map(str, range(len(tasks.split()))))
            got = self.rank(step(0, ids, 8, masks) + gpus(listed, of) + binding("gpu:closest"),
                            own=tasks.split()[0], machine=machine)
            self.assertEqual((got.gpus[0], bool(got.cus)), (gpu, divided), (tasks, listed, of))

    def test_masks_of_all_the_steps_gpus_are_a_common_list_only_if_every_task_has_one(self):
        for masks, listed, of, divided in (("3", "0,1", 2, True), ("3,1", "0,1", 2, False),
                                           ("1,2", "0,1", 2, True), ("1,2", "0", 1, True)):
            self.assert_divided(divided, step(0, "0,1,2,3", 128) + gpus(listed, of)
                                + binding(f"gpu:mask_gpu:{masks}"))

    def test_a_task_keeps_a_list_that_slurm_chose_but_takes_one_gpu_of_any_other(self):
        for bind, options, kept in (("gpu:single:1", "", [2, 3]), ("gpu:mask_gpu:12", "", [2, 3]),
                                    ("", "", [3]), ("gpu:single:1", "--gpus-per-rank 1", [3])):
            task = step(1, "0,1,2,3,4", 128) + gpus("2,3", 8) + binding(bind)
            self.assertEqual(self.rank(task, options=options).gpus, kept, bind)

    def test_ranks_that_plan_alone_spread_over_equally_near_cards(self):
        """With the first four cards down, the other four are equally far from GPUs 0 to 3."""
        down = "".join(f"mount --bind /dev/null /sys/class/infiniband/mlx5_{card}/ports/1/state; "
                       for card in range(4))

        def card(variables):
            line = f"env {variables} gpurun --nic printenv FI_VERBS_DEVICE_NAME"
            return self.node("mi300x").run(typed("unshare --mount sh -ec", down + line)).stdout

        cards = [card(step(rank, "0,1,2,3", 192) + gpus(rank, 4)) for rank in range(4)]
        self.assertEqual(cards, [f"mlx5_{number}\n" for number in (5, 6, 7, 4)])
        pairs = [card(step(rank, "0,1", 192) + gpus(listed, 4) + binding("gpu:per_task:2"))
                 for rank, listed in enumerate(["3,0", "1,2"])]
        self.assertEqual(pairs, ["mlx5_4\n", "mlx5_5\n"])
        # Eight GPUs have these cards, so the second rank of a GPU comes round to the same one.
        self.assertEqual([card(f"SLURM_LOCALID={rank}") for rank in (0, 1, 8)],
                         ["mlx5_5\n", "mlx5_6\n", "mlx5_5\n"])

    def test_a_task_in_a_device_cgroup_finds_the_cores_of_its_partition(self):
        step = Step("mi300a-tpx", 12, list(range(12)), list(range(96)), 0, "per_task:1",
                    cgroups=True)
        task = srun(step, ["gpurun", *WITNESS])[4]
        self.assertEqual(self.got(task.machine, *task.chain).cpus, numbers("32-39,128-135"))

    def test_a_wrappers_list_with_a_gpu_for_each_rank_leads_to_the_cores_of_that_gpu(self):
        for rank, cores in (0, "32-39"), (1, "40-47"):
            got = self.rank(ompi(rank, 2, "ROCR_VISIBLE_DEVICES=6,7"), "mpirun")
            self.assertLessEqual(set(threads(cores)), set(got.cpus))

    def test_ranks_whose_gpus_are_unknown_get_cores_near_the_gpu_of_their_number(self):
        for rank, ranks, gpu, cores in ((2, 8, 2, "16-23"), (5, 16, 2, "20-23"),
                                        (11, 12, 7, "44-47")):
            got = self.rank(ompi(rank, ranks, f"ROCR_VISIBLE_DEVICES={gpu}"), "mpirun")
            self.assertEqual(got.cpus, threads(cores))

    def test_ctests_grants_count_within_the_pool(self):
        grants = ("CTEST_RESOURCE_GROUP_COUNT=2 CTEST_RESOURCE_GROUP_2_GPUS=beyond "
                  "'CTEST_RESOURCE_GROUP_1_GPUS={}' ROCR_VISIBLE_DEVICES=7,6,5")
        self.assertIn("GPU 3, but only 3 are", self.rank(grants.format("id:3,slots:1")).said)
        self.assertIn(5, self.rank(grants.format("id:2,slots:1;")).gpus)
        for text in "id:gpu0,slots:1", "slots:1", "id:8192":
            self.assert_refused(grants.format(text), "GROUP_1_GPUS grants the GPU")


class Nesting(ReaderCase):
    """The outer gpurun makes its process rank 1 of 16: GPU 0, its second half, and cores 52-55."""
    OUTER = f"SLURM_JOB_ID=7 {ompi(1, 16)} gpurun {{}} env {{}} gpurun {{}}"

    def inner(self, between, outer="", inner="", before=""):
        line = f"{before} {self.OUTER.format(outer, between, inner)}"
        return self.got("frontier", typed("mpirun"), typed(line, *WITNESS))

    def test_the_same_rank_is_not_placed_twice(self):
        for between in "", "-u SLURM_JOB_ID", "-u OMPI_COMM_WORLD_LOCAL_SIZE":
            got = self.inner(between)
            self.assertEqual((got[:3], got.said, got.env["OMPX_TARGET_TEAM_PROCS"]),
                             (([0], {0: numbers("48-95,103-109")}, threads("52-55")), "", "55"))

    def test_another_rank_count_or_launcher_is_placed_anew(self):
        for between in ompi(0, 16), ompi(1, 2), f"-u OMPI_COMM_WORLD_LOCAL_RANK {hydra(1, 16)}":
            self.assertNotIn("outer gpurun has placed", self.inner(between, inner="-vv").said)
        self.assertIn("outer gpurun has placed", self.inner("", inner="-vv").said)

    def test_what_the_outer_one_chose_is_dropped_as_the_table_says(self):
        names = ["HSA_CU_MASK", "ROC_GLOBAL_CU_MASK", "OMPX_TARGET_TEAM_PROCS"]
        for between, values in (("SLURM_JOB_ID=8", [None, None, "110"]),
                                ("ROCR_VISIBLE_DEVICES=5", [None, None, "110"]),
                                ("", ["0:48-95,103-109", f"{0x3f80ffffffffffff << 48:#034x}",
                                      "55"]),
                                ("SLURM_JOB_ID=8 ROC_GLOBAL_CU_MASK=0xf", [None, "0xf", "110"])):
            env = self.inner(f"{ompi(0, 1)} {between}").env
            self.assertEqual([env.get(name) for name in names], values, between)

    def test_a_users_value_outlives_both(self):
        env = self.inner(f"{ompi(0, 1)} SLURM_JOB_ID=8", before="GPU_MAX_HW_QUEUES=1").env
        self.assertEqual(env.get("GPU_MAX_HW_QUEUES"), "1")

    def test_threads_and_cards_are_chosen_again_only_on_request(self):
        other = f"{ompi(0, 1)} ROCR_VISIBLE_DEVICES=2 taskset -c 16-23"
        for inner, values in ("", ["4", "cxi0"]), ("--omp-bind --nic", ["8", "cxi1"]):
            env = self.inner(other, "--omp-bind --nic", inner).env
            self.assertEqual([env["OMP_NUM_THREADS"], env["FI_CXI_DEVICE_NAME"]], values)

    def test_hips_list_goes_with_the_list_that_it_counted_in(self):
        other = f"{ompi(0, 1)} ROCR_VISIBLE_DEVICES=5,6"
        self.assertEqual(self.inner(other, "--visible hip --rank 3", "--gpus-per-rank all").gpus,
                         [5, 6])
        self.assertEqual(self.inner(ompi(0, 1), "--visible hip --rank 3").gpus, [1])

    def test_a_share_holds_on_the_node_of_that_name_or_boot_alone(self):
        env = self.got("frontier", typed(f"{ompi(1, 16)} gpurun", *WITNESS)).env
        renamed = "other" + env["GPURUN_PLACED"]
        for machine, record, kept in (("frontier", renamed, True),
                                      ("frontier --cpuset 0-7", env["GPURUN_PLACED"], True),
                                      ("frontier --cpuset 0-7", renamed, False)):
            inner = typed("gpurun", *WITNESS)._replace(env={
                **env, "GPURUN_PLACED": record, "OMPI_COMM_WORLD_LOCAL_RANK": None})
            self.assertEqual(bool(self.got(machine, inner).cus), kept, (machine, record))

    def test_a_container_between_the_two_hides_only_the_launcher(self):
        hidden = self.inner("unshare --pid --fork --mount-proc", inner="-vv")
        self.assertIn("outer gpurun has placed", hidden.said)
        self.assertNotIn("outer gpurun has placed", self.inner(
            "sh -c 'printf mpirun >/proc/$$/comm; \"$@\"; exit' -", inner="-vv").said)

    def test_a_damaged_record_is_passed_over(self):
        record = self.got("frontier", typed(f"{ompi(1, 16)} gpurun", *WITNESS)).env["GPURUN_PLACED"]
        fields = record.split("/")
        for at, text in (2, "x"), (3, "x"), (4, "x"), (4, "1"), (4, "65537"), (5, "x"), (7, None):
            damaged = "/".join(fields[:at] + ([text] + fields[at + 1:] if text else []))
            got = self.rank(f"OMPI_COMM_WORLD_LOCAL_RANK=1 'GPURUN_PLACED={damaged}'")
            self.assertEqual((got.gpus, got.said), ([1], ""), damaged)

    def test_a_lease_covers_the_gpuruns_inside_it(self):
        lease = f"gpurun --lease=2 --lease-timeout 0 --lease-dir {self.scratch()}"
        for between, cus in ("", 55), ("SLURM_JOB_ID=8", 55), (ompi(0, 2), 55):
            got = self.got("frontier", typed(f"{lease} env {between} {lease}", *WITNESS))
            self.assertEqual((got.gpus, len(got.cus[0])), ([0], cus), between)
            self.assertNotIn("outer gpurun placed the launcher", got.said)
        self.assertEqual(len(self.got("frontier", typed(f"gpurun {lease}", *WITNESS)).cus[0]), 55)
        self.assert_refused(ompi(0, 3), "gpurun --lease mpirun -np 3 gpurun true", "--lease")
        self.assert_refused("", "gpurun --lease mpirun -np 2 gpurun true", "--lease --rank 1")

    def test_a_job_that_enters_slurm_loses_a_ranks_share(self):
        line = f"{ompi(1, 16)} gpurun env {ompi(0, 1)} SLURM_JOB_ID=8 gpurun"
        self.assertEqual(self.got("frontier", typed(line, *WITNESS)).cus, {})

    def test_a_rank_that_only_gains_a_jobs_number_is_still_placed(self):
        line = f"{ompi(1, 16)} gpurun env SLURM_JOB_ID=8 gpurun -vv"
        self.assertIn("outer gpurun has placed", self.got("frontier", typed(line, *WITNESS)).said)
