"""The parts of tests/hardware that need no GPU: the probe compiles, and the judge can say no."""
import json
import os
import shutil

from harness import TESTS, Case

PROBE, JUDGE = f"{TESTS}/hardware/probe.cu", f"{TESTS}/hardware/judge"


class Probe(Case):
    def test_it_compiles_as_cuda(self):
        self.need("nvcc")
        self.succeed(["nvcc", "-c", "-o", f"{self.scratch()}/probe.o", PROBE])

    def test_as_hip_it_reads_each_generations_own_registers(self):
        compiler = shutil.which("clang++-19")
        if not compiler or not os.path.exists("/usr/include/hip/hip_runtime.h"):
            self.skipTest("clang++-19 or HIP's headers are not installed")
        out = self.scratch()
        registers = {"gfx90a": "HW_ID,", "gfx942": "XCC_ID,", "gfx1100": "HW_ID1,"}
        self.succeed([compiler, "-x", "hip", "-O1", "-Wall", "-Werror", "-nogpulib", "-S",
                      "--rocm-path=/usr", "--offload-device-only", "--no-gpu-bundle-output",
                      *(f"--offload-arch={target}" for target in registers), PROBE], cwd=out)
        for target, register in registers.items():
            with open(f"{out}/probe-hip-amdgcn-amd-amdhsa-{target}.s") as code:
                self.assertIn(f"hwreg(HW_REG_{register}", code.read())


class Judge(Case):
    def judge(self, mask=True, env=(), **second):
        """Two ranks split a GPU of 8 CUs; the second one's report is changed."""
        out = self.scratch()
        with open(f"{out}/plan", "w") as plan, open(f"{out}/probes", "w") as probes:
            json.dump({"ranks": [
                {"rank": r, "cpus": [r], "env": dict(env),
                 "gpus": [{"index": 0, "pci": "0000:c1:00.0", "cus": 8,
                           "cu_mask": list(range(4 * r, 4 * r + 4)) if mask else None}]}
                for r in (0, 1)]}, plan)
            for r in 0, 1:
                print(json.dumps({"rank": r, "pci": "0000:C1:00.0", "reported_cus": 4, "cpus": [r],
                                  "cus_per_unit": 1, "units": list(range(16 * r, 16 * r + 4)),
                                  **(second if r else {})}), file=probes)
        done = self.call([JUDGE, "places", f"{out}/plan", f"{out}/probes", 8])
        self.assertEqual(done.returncode, 1 if done.stderr else 0)
        return done.stderr

    def test_ranks_on_their_own_cus_pass(self):
        self.assertEqual(self.judge(), "")

    def test_each_fault_is_named(self):
        half = {"CUDA_MPS_ACTIVE_THREAD_PERCENTAGE": "50"}
        self.assertIn("GPU should be", self.judge(pci="0000:c6:00.0"))
        self.assertIn("CPUs should be 1", self.judge(cpus=[0, 1]))
        self.assertIn("should run on 4 CUs", self.judge(units=list(range(16, 24))))
        self.assertIn("both ran on 3", self.judge(units=[3, 16, 17, 18]))
        self.assertIn("should run on all CUs", self.judge(mask=False))
        self.assertIn("50% of 8 SMs", self.judge(mask=False, env=half, reported_cus=8))
