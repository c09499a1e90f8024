"""A plan's warnings and advice: when each one comes, what it says, and that it is explained."""
import json

import troubleshooting
from nodes import WITNESS, NodeCase, typed

UUID = "GPU-0000000000000000"
SHARE = "ranks share a GPU without dividing it: "
TASK = "SLURM_LOCALID=1 SLURM_GTIDS=0,1 SLURM_GPUS_ON_NODE=8 ROCR_VISIBLE_DEVICES=1"

# On a machine, a command line and what one of its plan's messages must hold.
WARNINGS = {
    "cpu-only": [("gpurun --plan 2", "no GPU was found on this node")],
    "frontier --hide-gpus 0,1,2,3,4,5,6,7": [("gpurun --plan 1", "a container hides all 8")],
    "frontier": [
        ("ROCR_VISIBLE_DEVICES= gpurun --plan 1", "ROCR_VISIBLE_DEVICES is empty, which hides"),
        ("ROCR_VISIBLE_DEVICES=1,1,2 gpurun --plan 1", "'1', which is named twice; 1 GPU is left"),
        ("ROCR_VISIBLE_DEVICES=1,2,,3 gpurun --plan 2", "at '', which is empty; 2 GPUs are left"),
        ("ROCR_VISIBLE_DEVICES=1,8 gpurun --plan 1", "at '8', which is not the number or UUID"),
        (f"HIP_VISIBLE_DEVICES={UUID} gpurun --plan 1", "0 GPUs are left"),
        ("GPURUN_VISIBLE_DEVICE_TYPES=gfx90 gpurun --plan 1", "no GPU is of a type in"),
        ("gpurun --plan 1 --gpus-per-rank 9", "9 GPUs for each rank were asked for, but there are "
         "only 8"),
        ("ROCR_VISIBLE_DEVICES=3 gpurun --plan 1 --gpus-per-rank 2", "but there is only 1"),
        ("gpurun --plan 8 --gpus-per-rank 2", "8 ranks with 2 GPUs each overlap on the 8 that"),
        ("gpurun --plan 8 --cpus 0-47", "no core near their GPUs is left for ranks 0-1; the job's "
         "CPUs are 0-47"),
        ("gpurun --plan 8 --cpus 0-48", "no core near its GPU is left for rank 1; the job's CPUs "
         "are 0-48"),
        ("OMP_PLACES={0} taskset -c 0 gpurun --plan 1 --cpus 3", "--cpus is passed over"),
        ("gpurun --plan 1 --cpus 0 --reserve-cores 1", "--reserve-cores is passed over"),
        ("gpurun --plan 1 --expect-gpus 4", "has 8 GPUs, but --expect-gpus says 4"),
        ("gpurun --plan 16 --cu-shares 2,1,1", "has 3 parts, but a GPU has only 2 ranks"),
        ("gpurun --plan 8 --cu-shares 2,1", "has 2 parts, but a GPU has only 1 rank;"),
        ("HSA_CU_MASK_SKIP_INIT=1 gpurun --plan 16 --cu-shares 2,1", SHARE + "HSA_CU_MASK_SKIP"),
        ("'HSA_CU_MASK=0:0-7;1' gpurun --plan 8", "HSA_CU_MASK='0:0-7;1' is cut short at"),
        ("HSA_CU_MASK=0:0x0 gpurun --plan 8", "which has no hexadecimal mask of CUs that exist"),
        ("HSA_CU_MASK=0:0-110 gpurun --plan 8", "is cut to the GPUs and CUs that exist"),
    ],
    "mi300a": [("HSA_CU_MASK=0:0-4 gpurun --plan 4", "leaves a die of the GPU without a CU")],
    "workstation": [
        ("gpurun --plan 2 --nic", "--nic finds no InfiniBand port or Slingshot card"),
        ("gpurun --plan 2 --xnack on", "--xnack on has no effect: gfx1100 cannot do XNACK"),
        ("gpurun --plan 2 --zero-copy", "--zero-copy has no effect: it needs XNACK, but gfx1100"),
        ("HSA_CU_MASK=0:1-4 gpurun --plan 2", ", and is dropped"),
    ],
    "perlmutter": [
        ("CUDA_VISIBLE_DEVICES=1-2 gpurun --plan 1", "CUDA reads '1-2' as GPU 1 alone"),
        ("CUDA_VISIBLE_DEVICES=1,4 gpurun --plan 1", "at '4', which is not the number of a GPU"),
        ("gpurun --plan 4 --zero-copy", "--zero-copy has no effect: NVIDIA GPUs have no such"),
    ],
}

# Advice, or a warning where the troubleshooting page lists it as one.
ADVICE = {
    "frontier": [
        ("OMP_NUM_THREADS=9 gpurun --plan 8", "=9 is more than the 8 cores (16 CPUs)"),
        ("OMP_NUM_THREADS=3 gpurun --plan 24", "=3 is more than the 2 cores (4 CPUs)"),
        ("gpurun --plan 72", "72 ranks share 64 cores"),
        ("OMP_PLACES={0},{128} gpurun --plan 1", "'{0},{128}' names CPUs outside the mask"),
        ("GOMP_CPU_AFFINITY=0-200 gpurun --plan 1", "'0-200' names CPUs outside the mask"),
        ("OMP_PLACES={0}:200:-300 gpurun --plan 2", "puts the threads of every rank on the same"),
        ("ROCR_VISIBLE_DEVICES=0 gpurun --plan 17", "a GPU has 17 ranks, but its driver runs only"),
        ("ROCR_VISIBLE_DEVICES=0 gpurun --plan 111", "among 111 ranks on a GPU that has only 110"),
        ("gpurun --plan 16 --no-cu-mask", SHARE + "--overlap all or --no-cu-mask says so"),
        ("HSA_CU_MASK=0:0-7 gpurun --plan 16", SHARE + "HSA_CU_MASK is preset"),
        ("ROC_GLOBAL_CU_MASK=0xff gpurun --plan 16", SHARE + "ROC_GLOBAL_CU_MASK is preset"),
        ("HSA_COOP_CU_COUNT=1 gpurun --plan 16", SHARE + "with HSA_COOP_CU_COUNT=1"),
        ("gpurun --plan 2 --gpus-per-rank all", SHARE + "a rank has several GPUs"),
    ],
    "mi300a": [("ROCR_VISIBLE_DEVICES=0 gpurun --plan 39", "on a GPU that has only 38 grains")],
    "perlmutter": [("gpurun --plan 8", SHARE + "no MPS daemon runs")],
}

# Each one stands just short of a message.
SOUND = {
    "frontier": ["gpurun --plan 1", "gpurun --plan 16", "gpurun --plan 64", "gpurun --plan 8 --nic",
                 "OMP_NUM_THREADS=8 gpurun --plan 8", "gpurun --plan 4 --gpus-per-rank 2",
                 "gpurun --plan 1 --gpus-per-rank 8", "gpurun --plan 16 --cu-shares 2,1",
                 "gpurun --plan 8 --no-cu-mask", "HSA_CU_MASK=7:0-109 gpurun --plan 8",
                 "OMP_PLACES=cores gpurun --plan 2", "OMP_PLACES={0},{127} gpurun --plan 1",
                 "HSA_COOP_CU_COUNT=0 gpurun --plan 16", "gpurun --plan 8 --zero-copy",
                 "GPURUN_VISIBLE_DEVICE_TYPES=gfx900,GFX90A gpurun --plan 8"],
    "mi300a": ["HSA_CU_MASK=0:0-5 gpurun --plan 4", "gpurun --plan 4 --xnack on"],
    "workstation": ["gpurun --plan 2", "gpurun --plan 2 --xnack off"],
    "perlmutter": ["gpurun --plan 4", "gpurun --plan 4 --xnack on"],
}

# What -vv says, and what it must not say.
REASONS = [
    ("frontier", "gpurun --plan 1", ["1 of 8 GPUs get a rank"], ["the node has"]),
    ("frontier", "gpurun --plan 2", ["the node has 2 ranks", "2 of 8 GPUs get a rank",
                                     "the pool is CPUs 0-127, from this process's affinity",
                                     "gets 1 core first, then its part of those near its GPU"],
     ["whole rows", "far ones"]),
    ("frontier", "gpurun --plan 8", ["there is one GPU for each rank"], ["whole rows"]),
    ("frontier", "gpurun --plan 16", ["16 ranks share 8 GPUs, assigned in blocks",
                                      "share 110 CUs get whole rows of 8 first, then grains of 1"],
     []),
    ("frontier", "gpurun --plan 16 --order cyclic --no-cu-mask", ["assigned in turn"],
     ["whole rows"]),
    ("frontier", "ROCR_VISIBLE_DEVICES=1 gpurun --plan 2", ["2 ranks share 1 GPU,"], []),
    ("frontier", "gpurun --plan 4 --gpus-per-rank 2", ["one set of GPUs for each rank"], []),
    ("frontier", "gpurun --plan 2 --gpus-per-rank 2", ["2 of 4 sets of GPUs get a rank"], []),
    ("frontier", "gpurun --plan 2 --visible all", ["all 8 GPUs stay visible"], []),
    ("frontier", "gpurun --plan 2 -nomask", ["rank r gets GPU r mod 8"], []),
    ("frontier", "gpurun --plan 2 --bind all", ["then its part of the rest"], []),
    ("frontier", "gpurun --plan 2 --bind keep", ["keeps its CPUs: --bind keep"], ["the pool is"]),
    ("frontier", "OMP_NUM_THREADS=3 gpurun --plan 64", ["cores first"], []),
    ("frontier", "OMP_DEFAULT_DEVICE=3 gpurun --plan 1", ["OMP_DEFAULT_DEVICE=3 names the"], []),
    ("frontier", "ROCR_VISIBLE_DEVICES=4,2 gpurun --plan 2 --cpus 0-1,16-29",
     ["so each rank gets 8, far ones if need be"], []),
    ("frontier", "FI_CXI_DEVICE_NAME=a gpurun --plan 2 --nic", ["yields to FI_CXI_DEVICE"], []),
    ("frontier", "gpurun --rank 1 true", ["does not say how many ranks this node has"], []),
    ("frontier", "CTEST_RESOURCE_GROUP_COUNT=1 CTEST_RESOURCE_GROUP_0_GPUS=id:1 gpurun true",
     ["CTest's resource groups"], []),
    ("frontier", "MPIBIND_RESTRICT=900 gpurun true", ["MPIBIND_RESTRICT leaves none"], []),
    ("frontier", "MPIBIND_RESTRICT=1 MPIBIND_RESTRICT_TYPE=mem gpurun true",
     ["MPIBIND_RESTRICT names NUMA nodes"], []),
    ("frontier", f"{TASK} SLURMD_TRES_BIND=gpu:per_task:1 gpurun true",
     ["(launcher: Slurm)", "(per_task:1), and 1 rank has this list", "has cores of its own"], []),
    ("frontier", f"{TASK} SLURMD_TRES_BIND=gpu:map_gpu:1 gpurun true",
     ["(map_gpu:1), and 2 ranks have this list"], []),
    ("frontier", f"{TASK} gpurun true", ["1 of the step's 8 GPUs, and Slurm (no binding)"], []),
    ("frontier", f"{TASK} SLURMD_TRES_BIND=gpu:single:1 gpurun true", ["Slurm (single:1)"], []),
    ("frontier", "SLURM_LOCALID=0 SLURM_GTIDS=0,1 SLURM_CPU_BIND_TYPE=mask_cpu: "
     "SLURM_CPU_BIND_LIST=0x3 taskset 3 gpurun true", ["CPUs 0-1, from srun's masks"], []),
    ("frontier", "SLURM_LOCALID=0 SLURM_GTIDS=0,1 SLURM_CPU_BIND_TYPE=mask_cpu: "
     "SLURM_CPU_BIND_LIST=z gpurun true", ["SLURM_CPU_BIND_LIST is not a list of masks"], []),
    ("frontier", "SLURM_LOCALID=0 SLURM_GTIDS=0,1 gpurun --rank 1 true", ["launcher: --rank"], []),
    ("frontier", "SLURM_LOCALID=1 SLURM_GTIDS=0,1 gpurun --rank 1 true", ["launcher: Slurm"], []),
    ("frontier", "gpurun --rank 0 --ranks 2 true", ["launcher: --rank"], []),
    ("frontier", "JSM_NAMESPACE_LOCAL_RANK=0 JSM_NAMESPACE_LOCAL_SIZE=2 ROCR_VISIBLE_DEVICES=1 "
     "gpurun true", ["sees 1 of the node's 8 GPUs, and jsrun or a wrapper"], []),
    ("cpu-only", "gpurun --plan 2", ["then its part of the rest"], ["get a rank"]),
    ("workstation", "gpurun --plan 2", ["the integrated GPU is left out"], []),
    ("mi300a", "gpurun --plan 2", [], ["left out", "two vendors"]),
    ("perlmutter", "gpurun --plan 8", [], ["whole rows"]),
]


def rows(table):
    return [(machine, row) for machine, listed in table.items() for row in listed]


class Messages(NodeCase):
    def messages(self, machine, line):
        done = self.node(machine).run(typed(f"{line} --json"))
        self.assertEqual(done.returncode, 0, done.stderr)
        plan = json.loads(done.stdout)
        for warning in plan["warnings"]:
            self.assertTrue(troubleshooting.explains(warning, "Warnings"), warning)
        for advice in plan["advice"]:
            self.assertTrue(troubleshooting.explains(advice, None if SHARE in advice else "Advice"),
                            advice)
        return plan["warnings"], plan["advice"]

    def test_each_fault_gets_its_warning(self):
        for machine, (line, words) in rows(WARNINGS):
            with self.subTest(line):
                self.assertIn(words, "\n".join(self.messages(machine, line)[0]))

    def test_strict_makes_each_warning_an_error(self):
        for machine, (line, _) in rows(WARNINGS):
            with self.subTest(line):
                done = self.node(machine).run(typed(f"{line} --strict"))
                self.assertEqual(done.returncode, 125)
                self.assertIn("(--strict)", done.stderr)

    def test_each_setting_that_undoes_a_plan_is_named(self):
        for machine, (line, words) in rows(ADVICE):
            with self.subTest(line):
                self.assertIn(words, "\n".join(sum(self.messages(machine, line), [])))

    def test_a_sound_plan_has_no_message(self):
        for machine, line in rows(SOUND):
            with self.subTest(line):
                self.assertEqual(self.messages(machine, line), ([], []))

    def test_vv_gives_the_reason_for_each_choice_and_for_no_other(self):
        for machine, line, present, absent in REASONS:
            with self.subTest(line):
                done = self.node(machine).run(typed(line.replace("gpurun", "gpurun -vv")))
                said = " ".join((done.stdout + done.stderr).split())
                self.assertEqual([words for words in present + absent if words in said], present,
                                 said)

    def test_one_rank_speaks_for_a_fault_of_the_node(self):
        said = [self.got("frontier", typed(f"gpurun --cu-shares 1,1 --ranks 8 --rank {rank}",
                                           *WITNESS)).said for rank in range(8)]
        self.assertEqual([text.count("--cu-shares has 2 parts") for text in said], [1] + [0] * 7)

    def test_a_launcher_inside_a_placed_process_is_named(self):
        line = "gpurun env MPI_LOCALRANKID=0 MPI_LOCALNRANKS={} gpurun"
        said = self.got("frontier", typed(line.format(2), *WITNESS)).said
        self.assertIn("an outer gpurun placed the launcher of these ranks", said)
        self.assertTrue(troubleshooting.explains(said, "Warnings"), said)
        self.assertEqual(self.got("frontier", typed(line.format(1), *WITNESS)).said, "")
