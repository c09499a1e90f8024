"""The rules of docs/placement.md and docs/vendors.md."""
import json

from harness import numbers
from launch_models import cores_of
from nodes import NodeCase, typed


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
                ("frontier", "OMP_DEFAULT_DEVICE=8 gpurun --plan 1", "0"),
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
                ("cpu-only", "gpurun --plan 4", "0-7 8-15 16-23 24-31"),
                ("workstation", "gpurun --plan 2", "0-7 8-15"),
                ("perlmutter", "gpurun --plan 4", "48-63 32-47 16-31 0-15")):
            self.assert_cores(machine, line, wanted)

    def test_no_smt_keeps_the_first_allowed_thread_of_each_core(self):
        rank, = self.ranks("frontier", "gpurun --plan 1 --no-smt --cpus 48,112,113")
        self.assertEqual(rank["cpus"], [48, 113])

    def test_masks_are_whole_rows_and_then_grains(self):
        for machine, line, masks in (
                ("frontier", "gpurun --plan 16", ["0-47,96-102", "48-95,103-109"]),
                ("mi300x", "gpurun --plan 32", ["0-63,256-271", "64-127,272-287",
                                                "128-191,288-295", "192-255,296-303"])):
            for rank, mask in enumerate(masks):
                self.assert_env(machine, line, rank, HSA_CU_MASK=f"0:{mask}",
                                OMPX_TARGET_TEAM_PROCS=str(len(numbers(mask))))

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

    def test_nvidias_gpus_are_named_by_number(self):
        self.assert_env("perlmutter", "CUDA_VISIBLE_DEVICES=3,1 gpurun --plan 2", 1,
                        CUDA_VISIBLE_DEVICES="1", CUDA_DEVICE_ORDER="PCI_BUS_ID")

    def test_each_rank_gets_the_card_of_its_gpu(self):
        for machine, cards in ("frontier", "0 0 1 1 2 2 3 3"), ("perlmutter", "3 2 1 0"):
            ranks = self.ranks(machine, f"gpurun --nic --plan {len(cards.split())}")
            self.assertEqual([rank["env"]["FI_CXI_DEVICE_NAME"] for rank in ranks],
                             [f"cxi{card}" for card in cards.split()])
