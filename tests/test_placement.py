"""Where ranks land with no option, as the real runtime reports it from inside the program."""
import collections
import os

from harness import numbers, truth
from ranks import WITH_HIP, RanksCase, cpus_of, gpus_of, hip_gpus_of, masks_of

FRONTIER_CORES = ["48-55", "56-63", "16-23", "24-31", "0-7", "8-15", "32-39", "40-47"]


class Frontier(RanksCase):
    def assert_one_gpu_each(self, ranks, cores):
        self.assertEqual([gpus_of(rank) for rank in ranks], [[i] for i in range(8)])
        self.assertEqual([rank["cpus"] for rank in ranks], [cpus_of("frontier", c) for c in cores])
        self.assertEqual([masks_of(rank) for rank in ranks], [{}] * 8)

    def test_eight_ranks_get_a_gpu_each_and_the_l3_group_wired_to_it(self):
        ranks = self.launch("frontier", 8)
        self.assert_one_gpu_each(ranks, FRONTIER_CORES)
        for number, rank in enumerate(ranks):
            self.assertEqual(rank["mempolicy"]["mode"], "default")
            self.assertEqual(
                {
                    name: value
                    for name, value in rank["env"].items()
                    if not name.startswith(("OMPI_", "GPURUN_"))}, {
                        "ROCR_VISIBLE_DEVICES": str(number), "HIP_VISIBLE_DEVICES": "0",
                        "OMPX_TARGET_TEAM_PROCS": "110", "HSA_OVERRIDE_CPU_AFFINITY_DEBUG": "0"})

    def test_hydra_gives_the_same(self):
        self.need("mpirun.mpich")
        ranks, stderr = self.witnesses("frontier", "mpirun.mpich", "-np", 8, "gpurun", "witness")
        ranks.sort(key=lambda rank: int(rank["env"]["MPI_LOCALRANKID"]))
        self.assert_one_gpu_each(ranks, FRONTIER_CORES)
        self.assertEqual(stderr, "")

    def test_without_the_first_core_of_each_l3_group_ranks_get_lumis_masks(self):
        cpuset = ",".join(f"{first + 1}-{first + 7}" for first in range(0, 128, 8))
        self.assert_one_gpu_each(
            self.launch(f"frontier --cpuset {cpuset}",
                        8), ["49-55", "57-63", "17-23", "25-31", "1-7", "9-15", "33-39", "41-47"])

    def test_reordered_gpus_keep_the_l3_groups_wired_to_them(self):
        order = [1, 0, 3, 2, 5, 4, 7, 6]
        plan = self.plan("frontier", 8, ROCR_VISIBLE_DEVICES=",".join(map(str, order)))
        self.assertEqual([rank["cpus"] for rank in plan["ranks"]],
                         [cpus_of("frontier", FRONTIER_CORES[gpu]) for gpu in order])

    def test_of_nine_ranks_only_the_two_that_share_are_masked(self):
        ranks = self.launch("frontier", 9, warnings=1)
        gpus = [gpus_of(rank)[0] for rank in ranks]
        self.assertEqual((gpus, set(gpus)), (sorted(gpus), set(range(8))))
        masks = []
        for gpu, rank in zip(gpus, ranks):
            shared = gpus.count(gpu) == 2
            masks += masks_of(rank).values()
            self.assertEqual(list(masks_of(rank)), [gpu] if shared else [])
            self.assertEqual(rank["env"]["OMPX_TARGET_TEAM_PROCS"], "55" if shared else "110")
            self.assertEqual("ROC_GLOBAL_CU_MASK" in rank["env"], shared)
            self.assertLessEqual(set(rank["cpus"]), set(cpus_of("frontier", FRONTIER_CORES[gpu])))
        self.assertEqual([len(mask) for mask in masks], [55, 55])
        self.assert_divided(range(110), masks)
        self.assert_divided(range(128), [rank["cpus"] for rank in ranks])

    def test_a_lone_process_gets_the_first_gpu_and_its_whole_numa_node(self):
        (alone, ), stderr = self.witnesses("frontier", "gpurun", "witness")
        self.assertEqual((gpus_of(alone), alone["cpus"], stderr),
                         ([0], cpus_of("frontier", "48-63"), ""))

    def test_a_lone_process_under_taskset_gets_the_gpu_near_its_cpus(self):
        (alone, ), stderr = self.witnesses("frontier --cpus 32-35", "gpurun", "witness")
        self.assertEqual((gpus_of(alone), alone["cpus"], stderr), ([6], numbers("32-35"), ""))

    def test_a_hip_list_selects_within_the_rocr_list(self):
        ranks = self.launch("frontier", 2, program=WITH_HIP, ROCR_VISIBLE_DEVICES="0,3,4,7",
                            HIP_VISIBLE_DEVICES="0,1")
        self.assertEqual([(gpus_of(rank), hip_gpus_of(rank)) for rank in ranks], [([0], [0]),
                                                                                  ([3], [3])])
        self.assertEqual([rank["cpus"] for rank in ranks],
                         [cpus_of("frontier", "48-63"),
                          cpus_of("frontier", "16-31")])

    def test_equal_rocr_and_cuda_lists_are_one_selection(self):
        ranks = self.launch("frontier", 2, program=WITH_HIP, ROCR_VISIBLE_DEVICES="2,3",
                            CUDA_VISIBLE_DEVICES="2,3")
        self.assertEqual([(gpus_of(rank), hip_gpus_of(rank)) for rank in ranks], [([2], [2]),
                                                                                  ([3], [3])])

    def test_the_only_accessible_gpu_is_number_0_and_keeps_its_own_cores(self):
        machine = "frontier --hide-gpus 0-6"
        (alone, ), stderr = self.witnesses(machine, "gpurun", "witness")
        self.assertEqual((alone["env"]["ROCR_VISIBLE_DEVICES"], gpus_of(alone), stderr),
                         ("0", [7], ""))
        self.assertEqual(alone["cpus"], cpus_of("frontier", "32-47"))
        gpu, = self.plan(machine, 1)["ranks"][0]["gpus"]
        self.assertEqual((gpu["index"], gpu["pci"]), (0, "0000:de:00.0"))

    def test_ranks_far_from_their_gpus_are_not_left_on_one_core_beside_idle_ones(self):
        for ranks, cores in [(1, ["0-7"]), (2, ["0-3", "4-7"])]:
            plan = self.plan("frontier --cpuset 0-7,64-71", ranks, ROCR_VISIBLE_DEVICES="0,1")
            self.assertEqual([rank["cpus"] for rank in plan["ranks"]],
                             [cpus_of("frontier", part) for part in cores])

    def test_on_a_shared_node_no_rank_is_starved_of_cores(self):
        for machine, ranks, counts in [
                ("frontier --hide-gpus 0-3,6,7 --cpuset 0-7", 2, [4, 4]),
                ("frontier --hide-gpus 0,1,3-7 --cpuset 1-16", 1, [16]),
                ("frontier --hide-gpus 0-3,6,7 --cpuset 1-2,16-27", 2, [7, 7]),
                ("frontier --hide-gpus 0,1,4-7 --cpuset 0-16", 4, [4, 4, 4, 4]),
                ("mi300x --hide-gpus 0-2,5-7 --cpuset 0-49", 2, [25, 25]),
                ("mi300a --hide-gpus 0,2 --cpuset 24-47", 2, [12, 12])]:
            plan = self.plan(machine, ranks)
            self.assertEqual([len(rank["cpus"]) for rank in plan["ranks"]], counts, machine)
        alone, = self.plan("frontier --hide-gpus 0,1,3-7 --cpuset 1-16", 1,
                           OMP_NUM_THREADS="1")["ranks"]
        self.assertEqual(alone["cpus"], [16])

    def test_a_gpu_without_near_cores_gets_one_warning_and_the_program_runs(self):
        ranks = self.launch("frontier --cpuset 0-15", 8, warnings=1)
        self.assertEqual([gpus_of(rank) for rank in ranks], [[i] for i in range(8)])
        self.assertEqual(len({cpu
                              for rank in ranks for cpu in rank["cpus"]}),
                         sum(len(rank["cpus"]) for rank in ranks))


class Mi300x(RanksCase):
    def test_32_ranks_get_two_whole_rows_each_on_their_gpus_socket(self):
        ranks, facts = self.launch("mi300x", 32), truth("mi300x")
        for gpu in facts["gpus"]:
            sharers = ranks[4 * gpu["index"]:][:4]
            self.assertEqual([gpus_of(rank) for rank in sharers], [[gpu["index"]]] * 4)
            self.assertEqual([masks_of(rank)[gpu["index"]] for rank in sharers], [
                numbers(mask)
                for mask in ("0-63,256-271", "64-127,272-287", "128-191,288-295", "192-255,296-303")
            ])
            for rank in sharers:
                self.assertEqual(len(rank["cpus"]), 6)
                self.assertLessEqual(set(rank["cpus"]),
                                     set(cpus_of("mi300x", facts["socket_cores"][gpu["numa"]])))
        self.assert_divided(range(192), [rank["cpus"] for rank in ranks])


class Partitions(RanksCase):
    def assert_one_each(self, machine, count, asking="*"):
        """Only the ranks that match the shell's pattern `asking` start the runtime."""
        script = f"case $OMPI_COMM_WORLD_RANK in {asking}) witness;; *) witness --no-gpu;; esac"
        ranks, facts = self.launch(machine, count, program=("sh", "-c", script)), truth(machine)
        self.assertIn("gpus", ranks[-1])
        for rank, gpu in zip(ranks, facts["gpus"]):
            self.assertEqual(rank["env"]["ROCR_VISIBLE_DEVICES"], str(gpu["index"]))
            self.assertNotIn("HSA_CU_MASK", rank["env"])
            if "gpus" in rank:
                self.assertEqual((gpus_of(rank), masks_of(rank)), ([gpu["index"]], {}))
            self.assertLessEqual(set(rank["cpus"]), set(cpus_of(machine, gpu["nearest_cores"])))
        self.assert_divided(range(facts["cpus"]), [rank["cpus"] for rank in ranks])

    def test_12_ranks_get_a_tpx_partition_each_and_cores_of_its_package(self):
        self.assert_one_each("mi300a-tpx", 12)

    def test_24_ranks_get_a_cpx_partition_each_and_cores_of_its_package(self):
        self.assert_one_each("mi300a-cpx", 24)

    def test_four_ranks_get_one_physical_apu_each(self):
        ranks, gpus = self.launch("mi300a-cpx", 4), truth("mi300a-cpx")["gpus"]
        self.assertEqual([gpus[gpus_of(rank)[0]]["physical"] for rank in ranks], [0, 1, 2, 3])
        self.assertEqual([rank["cpus"] for rank in ranks],
                         [cpus_of("mi300a", c) for c in ("0-23", "24-47", "48-71", "72-95")])

    def test_63_ranks_get_a_cpx_partition_each_and_cores_of_its_socket(self):
        # Here the runtime opens 16,000 files to start, so only the ends of each socket ask it.
        self.assert_one_each("mi300x-cpx", 63, asking="0|31|32|62")


class SmallMachines(RanksCase):
    def test_five_ranks_split_a_workstations_discrete_gpus_in_cu_pairs(self):
        ranks, masks = self.launch("workstation", 5), collections.defaultdict(list)
        self.assertEqual([gpus_of(rank) for rank in ranks], [[0], [0], [0], [1], [1]])
        for rank in ranks:
            (gpu, mask), = masks_of(rank).items()
            self.assertEqual(mask, sorted(cu ^ 1 for cu in mask))
            masks[gpu].append(mask)
        self.assertEqual([len(mask) for mask in masks[0] + masks[1]], [32, 32, 32, 40, 40])
        self.assert_divided(range(96), masks[0])
        self.assert_divided(range(80), masks[1])
        self.assertEqual(sorted(len(rank["cpus"]) for rank in ranks), [6, 6, 6, 6, 8])

    def test_the_integrated_gpu_is_used_if_it_is_named_or_alone(self):
        self.need_runtime_for("workstation")
        for machine, env in [("workstation", {"ROCR_VISIBLE_DEVICES": "2"}),
                             ("workstation", {"HIP_VISIBLE_DEVICES": "2"}),
                             ("workstation --hide-gpus 0,1", {})]:
            (alone, ), stderr = self.witnesses(machine, "gpurun", *WITH_HIP, **env)
            self.assertEqual((gpus_of(alone), hip_gpus_of(alone), stderr), ([2], [2], ""))

    def test_without_gpus_the_cores_are_split_evenly_with_one_warning(self):
        ranks = self.launch("cpu-only", 4, program=("witness", "--no-gpu"), warnings=1)
        self.assertIn("GPU", self.stderr)
        self.assertEqual([rank["cpus"] for rank in ranks],
                         [cpus_of("cpu-only", c) for c in ("0-7", "8-15", "16-23", "24-31")])
        self.assertNotIn("ROCR_VISIBLE_DEVICES", ranks[0]["env"])

    def test_on_this_machine_two_ranks_get_different_cores_and_run(self):
        self.need("mpirun.openmpi")
        done = self.succeed([
            "mpirun.openmpi", "--oversubscribe", "-np", 2, "gpurun", "grep", "Cpus_allowed_list",
            "/proc/self/status"])
        first, second = (set(numbers(line.split()[1])) for line in done.stdout.splitlines())
        self.assertLessEqual(first | second, os.sched_getaffinity(0))
        cores = set()
        for cpu in os.sched_getaffinity(0):
            with open(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list") as file:
                cores.add(file.read())
        self.assertEqual(first.isdisjoint(second), len(cores) > 1)
        if not os.path.exists("/dev/kfd") and not os.path.exists("/dev/nvidiactl"):
            self.assertRegex(done.stderr, r"\Agpurun: [^\n]*GPU[^\n]*\n\Z")
            self.assertEqual(first | second, os.sched_getaffinity(0))
