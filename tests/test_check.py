"""--check, with the real HSA runtime on simulated machines and a mock of the CUDA driver."""
import os

from harness import MACHINES, TESTS, truth
from vendors import VendorCase, after, installed, without


class CheckCase(VendorCase):
    def check(self, machine, *options, setup="", launcher=(), **env):
        if machine.startswith(("perlmutter", "cpu-only")):
            env.setdefault("LD_LIBRARY_PATH", self.mocks)
        else:
            self.need_runtime_for(machine)
        if "MEDDLE" in env:
            launcher = ["sh", "-c", f'LD_PRELOAD=$LD_PRELOAD:{self.mocks}/meddler.so "$@"', "sh"]
        return self.call(after(setup, machine, *launcher, "gpurun", "--check", *options),
                         timeout=30, **env)

    def expect(self, status, verdict, done, words):
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertRegex(done.stdout, rf"\Arank \d+ on \S+: {verdict}: [^\n]*\n\Z")
        for word in words:
            self.assertIn(word, done.stdout)

    def agrees(self, done, *words):
        self.expect(0, "ok", done, words)

    def differs(self, done, *words):
        self.expect(1, "MISMATCH", done, words)


def rank(number, ranks):
    return "--rank", number, "--ranks", ranks


class Agreement(CheckCase):
    def test_every_machine_passes_with_shared_gpus(self):
        for machine in sorted(set(MACHINES) - {"aurora"}):  # test_intel.py has that one
            gpus = [gpu for gpu in truth(machine)["gpus"] if not gpu["integrated"]]
            with self.subTest(machine):
                ranks = 2 * len(gpus) or 2
                self.agrees(self.check(machine, *rank(ranks - 1, ranks), **self.mps_daemon()),
                            f"{gpus[-1]['pci']} {gpus[-1]['gfx']}" if gpus else "no GPU")

    def test_the_line_tells_cpus_memory_gpu_cus_and_xnack(self):
        self.agrees(self.check("frontier", *rank(0, 16), "-m", "--xnack", "on"),
                    "ok: CPUs 48-51,112-115; memory bound to NUMA 3; GPU 0 0000:c1:00.0 gfx90a; "
                    "CUs 0-47,96-102 (55 of 110); XNACK on\n")

    def test_local_memory_and_xnack_off_pass(self):
        self.agrees(self.check("frontier", "-l", "--xnack", "off"), "memory local", "XNACK off",
                    "all 110 CUs")

    def test_every_way_to_show_gpus_passes(self):
        for machine, ranks in ("frontier", 16), ("workstation", 4), ("perlmutter", 8):
            for mode in "own", "all", "first", "hip":
                with self.subTest(machine=machine, mode=mode):
                    self.agrees(self.check(machine, *rank(3, ranks), "--visible", mode,
                                           **self.mps_daemon()))

    def test_preset_lists_pass_in_every_mode(self):
        for mode in "own", "all", "first", "hip":
            with self.subTest(mode):
                self.agrees(self.check("frontier", *rank(1, 2), "--visible", mode,
                                       ROCR_VISIBLE_DEVICES="6,4,2", HIP_VISIBLE_DEVICES="2,0"),
                            "GPU 6 0000:d9:00.0")

    def test_an_inner_gpurun_confirms_the_outer_ones_placement(self):
        for mode in "own", "all", "first", "hip":
            with self.subTest(mode):
                options = [*rank(5, 16), "--visible", mode]
                self.agrees(self.check("frontier", *options, launcher=["gpurun", *options]),
                            "(55 of 110)")
                self.agrees(self.check("perlmutter", *options, launcher=["gpurun", *options]))

    def test_a_lease_and_a_bias_pass(self):
        self.agrees(self.check("frontier", "--lease=2", "--lease-dir", self.scratch()), "GPU 0 ")
        self.agrees(self.check("frontier", *rank(1, 8), GPURUN_DEVICE_BIAS="2"), "GPU 3 ")

    def test_several_gpus_are_all_reported(self):
        self.agrees(self.check("frontier", *rank(1, 4), "--gpus-per-rank", 2), "GPU 2 ", "GPU 3 ")

    def test_a_preset_mask_is_what_the_queue_must_have(self):
        self.agrees(self.check("frontier", *rank(5, 8), HSA_CU_MASK="0-7:0xff00"),
                    "GPU 5 ", "CUs 8-15 (8 of 110)")

    def test_a_user_who_turns_masks_off_gets_all_cus(self):
        self.agrees(self.check("frontier", *rank(0, 16), HSA_CU_MASK_SKIP_INIT="1"), "all 110 CUs")

    def test_each_rank_prints_one_line(self):
        self.need("mpirun.openmpi")
        done = self.check("frontier", launcher=["mpirun.openmpi", "-np", "3"])
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(sorted(line.split()[1] for line in done.stdout.splitlines()), list("012"))

    def test_a_rank_with_63_gpus_still_prints_one_write(self):
        done = self.check("mi300x-cpx", "--gpus-per-rank", "all")
        self.agrees(done, "CPUs ", "...\n")
        self.assertLessEqual(len(done.stdout), 4096)

    def test_the_systems_runtime_passes_too(self):
        if not installed("libhsa-runtime64.so.1"):
            self.skipTest("libhsa-runtime64 is not installed")
        self.agrees(self.check("frontier", *rank(1, 16), SIM_ROCR="system"), "(55 of 110)")

    def test_peers_behind_a_device_cgroup_get_a_note(self):
        self.agrees(self.check("frontier --hide-gpus 0-6"), "GPU 0 0000:de:00.0",
                    "shuts out 7 AMD GPUs", "GPU-aware MPI")

    def test_an_empty_list_means_no_gpu(self):
        for variable in "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES":
            with self.subTest(variable):
                self.agrees(self.check("frontier", **{variable: ""}), "no GPU")


class Disagreement(CheckCase):
    def test_another_gpu_is_caught(self):
        self.differs(self.check("frontier", MEDDLE="ROCR_VISIBLE_DEVICES=3"),
                     "device 0 is 0000:ce:00.0, not GPU 0 at 0000:c1:00.0")

    def test_another_partition_of_the_same_package_is_caught(self):
        self.differs(self.check("mi300a-tpx", MEDDLE="ROCR_VISIBLE_DEVICES=1"),
                     "device 0 is 0000:02:00.1, not GPU 0 at 0000:02:00.0")

    def test_a_gpu_too_many_is_caught(self):
        self.differs(self.check("frontier", MEDDLE="ROCR_VISIBLE_DEVICES=0,1"), "2 GPUs, not 1")

    def test_hip_and_openmp_are_followed_separately(self):
        for meddling, word in [("HIP_VISIBLE_DEVICES=1", "HIP arrives at 0000:c6:00.0"),
                               ("OMP_DEFAULT_DEVICE=0", "OpenMP arrives at 0000:c1:00.0")]:
            with self.subTest(meddling):
                self.differs(self.check("frontier", *rank(2, 8), "--visible", "hip",
                                        MEDDLE=meddling), word)

    def test_a_reordered_list_is_caught_where_the_program_picks(self):
        self.differs(self.check("frontier", *rank(1, 8), "--visible", "all",
                                MEDDLE="ROCR_VISIBLE_DEVICES=1,0,2,3,4,5,6,7"),
                     "device 0 is 0000:c6:00.0")

    def test_a_script_that_changes_the_list_after_an_outer_gpurun_is_caught(self):
        outer = ["gpurun", *rank(2, 8), "env", "ROCR_VISIBLE_DEVICES=5"]
        self.differs(self.check("frontier", *rank(2, 8), launcher=outer), "GPU 2 was hidden")

    def test_another_mask_is_caught(self):
        self.differs(self.check("frontier", *rank(0, 16), MEDDLE="HSA_CU_MASK=0:0-7"),
                     "the queue has CUs 0-7, not 0-47,96-102")

    def test_an_ignored_mask_is_caught(self):
        self.differs(self.check("frontier", *rank(0, 16), MEDDLE="HSA_CU_MASK=1:0-7"),
                     "the queue has CUs 0-109", "ignored")

    def test_a_mask_that_nobody_planned_is_caught(self):
        self.differs(self.check("frontier", MEDDLE="HSA_CU_MASK=0:0-7"), "CUs 0-7, not 0-109")

    def test_a_mask_that_the_driver_refuses_is_caught(self):
        for runtime in "", "system":
            with self.subTest(runtime):
                self.differs(self.check("frontier", *rank(0, 16), SIM_KFD_REFUSE="cu_mask",
                                        **({"SIM_ROCR": runtime} if runtime else {})), "refused")

    def test_masks_that_are_turned_off_are_explained(self):
        self.differs(self.check("frontier", *rank(0, 16), MEDDLE="HSA_CU_MASK_SKIP_INIT=1"),
                     "HSA_CU_MASK_SKIP_INIT")

    def test_refused_xnack_is_caught(self):
        self.differs(self.check("frontier", "--xnack", "on", SIM_KFD_REFUSE="xnack"),
                     "HSA_XNACK is 1, but XNACK is off")

    def test_a_gpu_without_xnack_is_named(self):
        self.differs(self.check("workstation", HSA_XNACK="1"), "gfx1100 has no XNACK")

    def test_a_gpu_that_makes_no_queue_is_caught(self):
        self.differs(self.check("frontier", SIM_KFD_REFUSE="queue"), "hsa_queue_create")

    def test_other_cpus_are_caught(self):
        self.differs(self.check("frontier", *rank(0, 8), MEDDLE="cpus"),
                     "the CPUs are 0-127, not 48-55,112-119")

    def test_another_memory_policy_is_caught(self):
        for option, planned in ("-m", "bound to NUMA 3"), ("-l", "local"):
            with self.subTest(option):
                self.differs(self.check("frontier", *rank(0, 8), option, MEDDLE="memory"),
                             f"memory is default, not {planned}")

    def test_a_runtime_that_crashes_is_reported(self):
        self.differs(self.check("frontier", MEDDLE="HSA_CU_MASK=0:1,,2"), "crashed")

    def test_gpus_that_the_plan_missed_are_caught(self):
        self.differs(self.check("frontier", ROCR_VISIBLE_DEVICES="",
                                MEDDLE="ROCR_VISIBLE_DEVICES=1,2"), "the plan has no GPU")

    def test_a_missing_permission_is_explained(self):
        for device in "/dev/kfd", "/dev/dri/renderD130":
            with self.subTest(device):
                self.differs(self.check(
                    "frontier", launcher=["setpriv", "--bounding-set=-dac_override"],
                    setup=f"install -m 0 /dev/null /dev/shm/shut\n"
                          f"mount --bind /dev/shm/shut {device}"), device, "ermission")

    def test_a_target_that_the_runtime_does_not_know_is_explained(self):
        properties = "/sys/class/kfd/kfd/topology/nodes/4/properties"
        setup = (f"sed 's/version 90010/version 90909/; s/^device_id.*/device_id 1/' "
                 f"{properties} >/dev/shm/node\n"
                 f"mount --bind /dev/shm/node {properties}")
        self.differs(self.check("frontier", setup=setup), "may not know gfx999")
        self.differs(self.check("frontier", *rank(2, 8), "--visible", "hip", setup=setup),
                     "may not know gfx999", "device 0 is 0000:c6:00.0")

    def test_a_missing_runtime_is_named(self):
        self.differs(self.check("frontier", setup=without("libhsa-runtime64"), SIM_ROCR="system"),
                     "libhsa-runtime64", "install")

    def test_rocm_path_leads_to_the_runtime(self):
        prefix = self.scratch()
        os.mkdir(f"{prefix}/lib")
        self.agrees(self.check("frontier", SIM_ROCR="system", ROCM_PATH=prefix, setup=(
            f"cp -L $(cc -print-file-name=libhsa-runtime64.so.1) {prefix}/lib\n"
            + without("libhsa-runtime64"))))


class Rocr7(CheckCase):
    """It gives the driver a queue's mask, but reads back zeros."""

    def check_rank(self, *options, **env):
        self.need_recent_runtime("a runtime to wrap")
        prefix = self.scratch()
        return self.check("frontier", *options, ROCM_PATH=prefix, setup=(
            f"mkdir {prefix}/lib\n"
            f"cc -shared -fPIC -o {prefix}/lib/libhsa-runtime64.so {TESTS}/mocks/rocr7.c "
            "-Wl,--no-as-needed /dev/.sim/lib/libhsa-runtime64.so.1"), **env)

    def test_a_masked_rank_passes_and_is_told_what_could_not_be_read(self):
        self.agrees(self.check_rank(*rank(0, 16)), "does not tell if it is CUs 0-47,96-102")

    def test_a_mask_that_is_unplanned_ignored_or_refused_is_still_caught(self):
        self.differs(self.check_rank(MEDDLE="HSA_CU_MASK=0:0-7"), "HSA_CU_MASK names it")
        self.differs(self.check_rank(*rank(0, 16), MEDDLE="HSA_CU_MASK=1:0-7"), "ignored")
        self.differs(self.check_rank(*rank(0, 16), SIM_KFD_REFUSE="cu_mask"), "refused")


class Cuda(CheckCase):
    def test_a_share_under_mps_is_counted(self):
        self.agrees(self.check("perlmutter", *rank(0, 16), "--overlap=1", **self.mps_daemon()),
                    "GPU 0 0000:03:00.0 sm_80", "26 of 108 SMs under MPS")

    def test_a_daemons_own_limit_matters_only_below_the_share(self):
        env = {**self.mps_daemon(), "MOCK_MPS": "40", "GPURUN_OPTIONS": "--overlap 1"}
        self.agrees(self.check("perlmutter", *rank(0, 16), **env), "26 of 108 SMs")
        self.differs(self.check("perlmutter", *rank(0, 8), **env), "42 of 108 SMs, not 50%",
                     "limit of its own")

    def test_a_client_that_misses_the_daemon_is_caught(self):
        env = self.mps_daemon()
        del env["MOCK_MPS"]
        self.differs(self.check("perlmutter", *rank(0, 16), **env), "did not reach the MPS daemon")
        self.differs(self.check("perlmutter", *rank(0, 16), "--overlap=1", **env),
                     "108 of 108 SMs, not 25%", "did not reach the MPS daemon")

    def test_another_gpu_is_caught(self):
        other = truth("perlmutter")["gpus"][2]["uuid"]
        self.differs(self.check("perlmutter", MEDDLE=f"CUDA_VISIBLE_DEVICES={other}"),
                     "device 0 is 0000:82:00.0, not GPU 0")

    def test_failures_name_the_call(self):
        for failure, word in [("cuInit", "cuInit gave 999 CUDA_ERROR_UNKNOWN"),
                              ("cuDevicePrimaryCtxRetain", "0000:03:00.0 takes no work"),
                              ("cuInit crash", "crashed (Aborted)")]:
            with self.subTest(failure):
                self.differs(self.check("perlmutter", MOCK_FAIL=failure), word)

    def test_a_missing_driver_library_is_named(self):
        self.differs(self.check("perlmutter", setup=without("libcuda.so"), LD_LIBRARY_PATH=""),
                     "libcuda.so.1", "install")
