"""The rules of docs/placement.md and docs/vendors.md."""
import json

from harness import numbers
from launch_models import cores_of
from nodes import NodeCase, typed
from xml_nodes import saved_node


class PlanCase(NodeCase):
    def ranks(self, machine, line):
        done = self.node(machine).run(typed(f"{line} --json"))
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)["ranks"]

    def assert_gpus(self, machine, line, wanted):
        """As in "0+1 2+3"."""
        self.assertEqual(" ".join("+".join(str(gpu["index"]) for gpu in rank["gpus"])
                                  for rank in self.ranks(machine, line)), wanted, line)

    def assert_cores(self, machine, line, wanted):
        """Those of the first ranks, as in "0-3 4-7"."""
        cores = [cores_of(machine.split()[0], rank["cpus"]) for rank in self.ranks(machine, line)]
        self.assertEqual(cores[:len(wanted.split())], list(map(numbers, wanted.split())), line)

    def assert_env(self, machine, line, rank, **wanted):
        env = self.ranks(machine, line)[rank]["env"]
        self.assertEqual({name: env.get(name) for name in wanted}, wanted, line)


class Plans(PlanCase):
    def test_ranks_take_gpus_by_the_rules(self):
        for machine, line, wanted in (
                ("frontier", "gpurun --plan 4", "0 2 4 6"),
                ("frontier", "gpurun --plan 10", "0 0 1 2 2 3 4 5 6 7"),
                ("frontier", "gpurun --plan 10 --order cyclic", "0 1 2 3 4 5 6 7 0 2"),
                ("frontier", "gpurun --plan 10 -nomask", "0 1 2 3 4 5 6 7 0 1"),
                ("frontier", "gpurun --plan 2 --cpus 0-15", "4 5"),
                ("frontier", "gpurun --plan 1 --cpus 8-15", "5"),
                ("frontier", "gpurun --plan 3 --cpus 0,16-31", "2 3 4"),
                ("frontier", "gpurun --plan 2 --gpus-per-rank 2", "0+1 2+3"),
                ("frontier", "ROCR_VISIBLE_DEVICES=0,2,1,3 gpurun --plan 2 --gpus-per-rank 2",
                 "0+1 2+3"),
                ("frontier", "GPURUN_DEVICE_BIAS=11 gpurun --plan 2", "3 4"),
                ("frontier", "ROCR_VISIBLE_DEVICES=3,1 gpurun --plan 2", "3 1"),
                ("frontier", "ROCR_VISIBLE_DEVICES=3,1 HIP_VISIBLE_DEVICES=1 gpurun --plan 1", "1"),
                ("frontier", "ROCR_VISIBLE_DEVICES=3,1 CUDA_VISIBLE_DEVICES=3,1 gpurun --plan 2",
                 "3 1"),
                ("frontier", "OMP_DEFAULT_DEVICE=7 gpurun --plan 1", "7"),
                ("frontier", "OMP_DEFAULT_DEVICE=8 gpurun --plan 1 --cpus 0-7", "4"),
                ("frontier", "OMP_DEFAULT_DEVICE=7 gpurun --plan 1 --visible first", "0"),
                ("frontier", "OMP_DEFAULT_DEVICE=7 gpurun --plan 1 --gpus-per-rank 1", "7"),
                ("workstation", "OMP_DEFAULT_DEVICE=2 gpurun --plan 1", "2"),
                ("frontier", "OMP_DEFAULT_DEVICE=1 HIP_VISIBLE_DEVICES=4,5 gpurun --plan 1 "
                 "--gpus-per-rank 1", "4"),
                ("frontier", "OMP_DEFAULT_DEVICE=5 HIP_VISIBLE_DEVICES=4,5 gpurun --plan 1 "
                 "--gpus-per-rank 1", "5"),
                ("frontier", "gpurun --plan 2 --cpus 0,16-17", "2 4"),
                ("frontier", "gpurun --plan 4 --cpus 0,16-31,32", "2 3 4 6"),
                ("frontier", "gpurun --plan 9 --cpus 48-49,16-31,0-15", "0 1 2 2 3 4 5 6 7"),
                ("frontier", "gpurun --plan 9 --cpus 48-50,16-31,0-15", "0 0 1 2 3 4 5 6 7"),
                ("frontier", "taskset -c 8 gpurun --plan 1 --bind keep", "5"),
                ("frontier", "taskset -c 8-9 gpurun --plan 2 --bind keep", "0 2"),
                ("frontier", "ROCR_VISIBLE_DEVICES=0,2,3 gpurun --plan 1 --gpus-per-rank 2", "2+3"),
                ("frontier", "ROCR_VISIBLE_DEVICES=0,2,4,5 gpurun --plan 1 --gpus-per-rank 2",
                 "4+5"),
                ("frontier", "ROCR_VISIBLE_DEVICES=0,2,4,5 gpurun --plan 2 --gpus-per-rank 2",
                 "0+2 4+5"),
                ("frontier", "gpurun --plan 2 --gpus-per-rank 3", "0+1+2 3+4+5"),
                ("mi300x", "ROCR_VISIBLE_DEVICES=0,4,1,5 gpurun --plan 2 --gpus-per-rank 2",
                 "0+1 4+5"),
                ("mi300x", "gpurun --plan 4", "0 1 4 5"),
                ("mi300x-cpx", "gpurun --plan 4", "0 8 32 40"),
                ("mi300x-cpx", "ROCR_VISIBLE_DEVICES=0,8,1,9 gpurun --plan 2 --gpus-per-rank 2",
                 "0+1 8+9"),
                ("workstation", "gpurun --plan 11", "0 0 0 0 0 0 1 1 1 1 1"),
                ("workstation", "gpurun --plan 10", "0 0 0 0 0 0 1 1 1 1"),
                ("frontier", "OMP_DEFAULT_DEVICE=0 gpurun --plan 1 --cpus 0-7", "4"),
                ("frontier", "OMP_DEFAULT_DEVICE=7 gpurun --plan 2", "0 2"),
                ("frontier", "OMP_DEFAULT_DEVICE=7 gpurun --plan 1 --gpus-per-rank 2", "0+1"),
                ("mi300a-tpx", "gpurun --plan 4", "0 3 6 9"),
                ("mi300a-tpx", "gpurun --plan 4 --gpus-per-rank 2", "0+1 3+4 6+7 9+10"),
                ("mi300x", "gpurun --plan 2", "0 4"),
                ("workstation", "gpurun --plan 3", "0 0 1"),
                ("workstation", "ROCR_VISIBLE_DEVICES=0,1,2 gpurun --plan 3", "0 1 2"),
                ("workstation", "CUDA_VISIBLE_DEVICES=0,1,2 gpurun --plan 3", "0 1 2"),
                ("workstation", "GPURUN_VISIBLE_DEVICE_TYPES=gfx1030 gpurun --plan 2", "1 1")):
            self.assert_gpus(machine, line, wanted)

    def test_ranks_take_cores_by_the_rules(self):
        for machine, line, wanted in (
                ("frontier", "gpurun --plan 2", "48-63 16-31"),
                ("frontier", "gpurun --plan 8", "48-55 56-63 16-23 24-31 0-7 8-15 32-39 40-47"),
                ("frontier", "gpurun --plan 16", "48-51 52-55 56-59 60-63 16-19"),
                ("frontier", "gpurun --plan 1 --bind all", "0-63"),
                ("frontier", "gpurun --plan 2 --bind keep", "0-63 0-63"),
                ("frontier", "gpurun --plan 2 --gpus-per-rank 4", "16-31,48-63 0-15,32-47"),
                ("frontier", "ROCR_VISIBLE_DEVICES=0,1 gpurun --plan 3", "48-51 52-55 56-63"),
                ("frontier", "ROCR_VISIBLE_DEVICES=1 gpurun --plan 2", "56-63 48-55"),
                ("frontier", "ROCR_VISIBLE_DEVICES=0,1 gpurun --plan 2 --cpus 48-57",
                 "48-55 56-57"),
                ("frontier", "ROCR_VISIBLE_DEVICES=0,1 gpurun --plan 4 --cpus 48,56",
                 "48 48 56 56"),
                ("cpu-only", "gpurun --plan 6 --cpus 0-2", "0 0 1 1 2 2"),
                ("cpu-only", "gpurun --plan 3 --cpus 0-9", "0-3 4-6 7-9"),
                ("cpu-only", "gpurun --plan 3 --cpus 1-10", "1-3 4-7 8-10"),
                ("mi300a", "gpurun --plan 12", "0-7 8-15 16-23 24-31"),
                ("mi300a-tpx", "gpurun --plan 12", "0-7 8-15 16-23 24-31"),
                ("mi300x", "gpurun --plan 8", "0-11 12-23 24-35 36-47 48-59"),
                ("cpu-only", "gpurun --plan 4", "0-7 8-15 16-23 24-31"),
                ("workstation", "gpurun --plan 2", "0-7 8-15"),
                ("perlmutter", "gpurun --plan 4", "48-63 32-47 16-31 0-15")):
            self.assert_cores(machine, line, wanted)

    def test_a_rank_gets_far_cores_if_it_would_have_a_quarter_of_its_due_or_less(self):
        """Of 16 cores each rank's due is 8."""
        line = "ROCR_VISIBLE_DEVICES=4,2 gpurun --plan 2 --cpus "
        self.assert_cores("frontier", line + "0-2,16-28", "0-2 16-28")
        self.assert_cores("frontier", line + "0-1,16-29", "0-1,24-29 16-23")
        self.assert_cores("frontier", f"OMP_NUM_THREADS=1 {line}0-1,16-29", "0-1 16-29")

    def test_a_rank_that_lacks_threads_takes_a_core_from_the_one_with_most_to_spare(self):
        """Core c has a second thread if c + 32 is in the list."""
        for threads, cpus, wanted in ((6, "0-7,32-35", "1-3 0,4-7"), (7, "0-7,32-35", "0-3 4-7"),
                                      (4, "0-7,32-35", "0-3 4-7"),
                                      (5, "0-11,32-34,36-39", "0-3 5-7 4,8-11"),
                                      (5, "0-11,32-38", "1-3 4-7 0,8-11")):
            self.assert_cores("cpu-only", f"OMP_NUM_THREADS={threads} gpurun --cpus {cpus} "
                              f"--plan {len(wanted.split())}", wanted)

    def test_unequal_parts_are_rounded_to_the_nearest_grains(self):
        for machine, parts, cus in (("frontier", "4,1,1", [74, 18, 18]),
                                    ("frontier", "1,10000", [1, 109]),
                                    ("mi300a", "3,2,1", [114, 78, 36]),
                                    ("mi300a", "1,1,1,9000,10000", [6, 6, 6, 102, 108])):
            ranks = self.ranks(machine, f"ROCR_VISIBLE_DEVICES=0 gpurun --cu-shares {parts} "
                               f"--plan {len(cus)}")
            self.assertEqual([len(rank["gpus"][0]["cu_mask"]) for rank in ranks], cus)

    def test_memory_is_near_the_cores_or_if_those_are_kept_near_the_gpus(self):
        for line, nodes in (("gpurun --plan 2 --gpus-per-rank 4", [1, 3]),
                            ("gpurun --plan 2 --bind keep", [3]),
                            ("gpurun --plan 2 --bind keep --gpus-per-rank 4", [1, 3]),
                            ("ROCR_VISIBLE_DEVICES=0 gpurun --plan 1 --cpus 0-3", [0])):
            self.assertEqual(self.ranks("frontier", line)[0]["numa"], nodes, line)
        self.assertEqual(self.ranks("cpu-only", "taskset -c 20 gpurun --plan 1 --bind keep")[0]
                         ["numa"], [1])

    def test_no_smt_keeps_the_first_allowed_thread_of_each_core(self):
        rank, = self.ranks("frontier", "gpurun --plan 1 --no-smt --cpus 48,112,113")
        self.assertEqual(rank["cpus"], [48, 113])

    def test_masks_are_whole_rows_and_then_grains(self):
        for machine, line, masks in (
                ("frontier", "gpurun --plan 16", ["0-47,96-102", "48-95,103-109"]),
                ("mi300x", "gpurun --plan 32", ["0-63,256-271", "64-127,272-287",
                                                "128-191,288-295", "192-255,296-303"])):
            for rank, cus in enumerate(masks):
                self.assert_env(machine, line, rank, HSA_CU_MASK=f"0:{cus}",
                                OMPX_TARGET_TEAM_PROCS=str(len(numbers(cus))))

    def test_each_mode_of_visible_leads_every_runtime_to_the_ranks_gpu(self):
        for mode, lower, upper, device in (("own", "2", "0", None), ("hip", None, "2", "2"),
                                           ("first", "2,0,1,3", "0,1,2,3", None),
                                           ("all", "0,1,2,3", "0,1,2,3", "2")):
            self.assert_env("mi300a", f"gpurun --plan 4 --visible {mode}", 2,
                            ROCR_VISIBLE_DEVICES=lower, HIP_VISIBLE_DEVICES=upper,
                            OMP_DEFAULT_DEVICE=device, OMPX_TARGET_TEAM_PROCS="228",
                            GPU_MAX_HW_QUEUES=None)

    def test_a_variable_is_set_when_the_table_says_so(self):
        for line, name, value in (
                ("gpurun --plan 32", "HSA_OVERRIDE_CPU_AFFINITY_DEBUG", "0"),
                ("gpurun --plan 64", "HSA_OVERRIDE_CPU_AFFINITY_DEBUG", None),
                ("gpurun --plan 8 --omp-bind", "OMP_NUM_THREADS", "8"),
                ("gpurun --plan 8 --omp-bind", "OMP_PLACES", "cores"),
                ("gpurun --plan 8 --omp-bind", "OMP_PROC_BIND", "close"),
                ("gpurun --plan 8", "OMP_NUM_THREADS", None),
                ("gpurun --plan 4 --gpus-per-rank 2", "LIBOMPTARGET_NUM_MULTI_DEVICES", "2"),
                ("gpurun --plan 4 --gpus-per-rank 2 --visible hip",
                 "LIBOMPTARGET_NUM_MULTI_DEVICES", None),
                ("gpurun --plan 64 --no-cu-mask", "GPU_MAX_HW_QUEUES", "1"),
                ("GPU_MAX_HW_QUEUES=4 gpurun --plan 64", "GPU_MAX_HW_QUEUES", None),
                ("gpurun --plan 8 --strict", "OMP_TARGET_OFFLOAD", "mandatory"),
                ("gpurun --plan 8 --xnack on", "HSA_XNACK", "1"),
                ("gpurun --plan 8 --xnack off", "HSA_XNACK", "0"),
                ("gpurun --plan 8 --zero-copy", "OMPX_APU_MAPS", "1")):
            self.assert_env("frontier", line, 0, **{name: value})

    def test_a_rank_that_must_cross_l3_groups_lies_in_two(self):
        for rank in self.ranks("mi300a", "gpurun --plan 16 --no-smt"):
            self.assertEqual(len(rank["cpus"]), 6)
            self.assertLessEqual(len({cpu // 8 for cpu in rank["cpus"]}), 2)

    def test_ranks_get_equal_numbers_of_a_hybrid_cpus_fast_cores(self):
        path = f"{self.scratch()}/node.xml"
        for fast, wanted in ((8, "0-3,8-11 4-7,12-15"), (4, "0-1,4-7 2,8-11 3,12-15"),
                             (1, "0-7 8-15")):
            with open(path, "w") as file:
                file.write(saved_node([], cores=16, more=f"slow_cpus={fast}-15"))
            self.assert_cores("cpu-only", f"gpurun --machine {path} --plan {len(wanted.split())}",
                              wanted)

    def test_a_lease_has_a_row_for_each_slot_of_each_gpu(self):
        self.assert_gpus("mi300a", "gpurun --plan 1 --lease=2", "0 0 1 1 2 2 3 3")
        self.assert_gpus("mi300a", "gpurun --plan 1 --lease --gpus-per-rank 2", "0+1 2+3")

    def test_a_site_may_leave_out_the_first_cores_of_each_l3_group(self):
        self.assert_cores("frontier", "gpurun --plan 8 --reserve-cores 2", "50-55 58-63 18-23")
        self.assert_cores("frontier", "gpurun --plan 1 --cpus 0-9 --reserve-cores 1", "1-7,9")
        self.assert_cores("frontier", "gpurun --plan 8 --cpus ^48,112", "49-55 56-63")

    def test_nvidias_gpus_are_named_by_number(self):
        self.assert_env("perlmutter", "CUDA_VISIBLE_DEVICES=3,1 gpurun --plan 2", 1,
                        CUDA_VISIBLE_DEVICES="1", CUDA_DEVICE_ORDER="PCI_BUS_ID")

    def test_each_rank_gets_the_card_of_its_gpu(self):
        for machine, cards in ("frontier", "0 0 1 1 2 2 3 3"), ("perlmutter", "3 2 1 0"):
            ranks = self.ranks(machine, f"gpurun --nic --plan {len(cards.split())}")
            self.assertEqual([rank["env"]["FI_CXI_DEVICE_NAME"] for rank in ranks],
                             [f"cxi{card}" for card in cards.split()])
