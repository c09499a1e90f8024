"""--topo, with the real ROCm SMI on simulated machines and a mock of NVML."""
import json
import os
import shutil

from harness import MACHINES, TESTS, on, truth
from vendors import MIG, VendorCase, after, installed, without

DEVICE = "/sys/bus/pci/devices/0001:02:00.0"  # the second MI300A


def replace(path, text):
    """Shell commands that give a file in the read-only sysfs another text, or make it."""
    folder, name = path.rsplit("/", 1)
    return (f"cp -a {folder}/. /dev/shm/{name}.d && printf '{text}\\n' >/dev/shm/{name}.d/{name}\n"
            f"mount --bind /dev/shm/{name}.d {folder}\n")


class Topo(VendorCase):
    def topo(self, machine, setup="", **env):
        done = self.succeed(after(setup, machine, "gpurun", "--topo", "--json"), **env)
        self.assertEqual(done.stderr, "")
        return json.loads(done.stdout)

    def need_smi(self):
        if not installed("librocm_smi64.so"):
            self.skipTest("librocm_smi64 is not installed")

    def test_every_machine_is_shown_as_it_is(self):
        for machine in MACHINES:
            node = truth(machine)
            with self.subTest(machine):
                shown = self.topo(machine, LD_LIBRARY_PATH=self.mocks)["gpus"]
                self.assertEqual(
                    [(g["index"], g["pci"], g["target"], g["cus"], g["partition"]) for g in shown],
                    [(g["index"], g["pci"], g["gfx"], g["cus"] or None, g["partition"])
                     for g in node["gpus"]])
                for gpu, real in zip(shown, node["gpus"]):
                    self.assertEqual(gpu["numa"], [real["numa"]])
                    self.assertEqual(gpu["cpus"], sorted(
                        cpu for core in real["nearest_cores"] for cpu in node["core_cpus"][core]))
                    near = {nic["device"] for nic in node["nics"] if nic["numa"] == real["numa"]}
                    self.assertEqual(bool(gpu["nics"]), bool(near))
                    self.assertLessEqual(set(gpu["nics"]), near)

    def test_the_text_fits_80_columns_under_each_spelling(self):
        for spelling in "--topo", "-topo", "-rocmsmi", "-amdsmi":
            with self.subTest(spelling):
                text = self.succeed(on("frontier", "gpurun", spelling)).stdout
                self.assertRegex(text, r"\n0 +\S+ +0000:c1:00.0 +gfx90a +110 +- +3 +48-55,112-119 "
                                       r"+cxi0\n")
                self.assertLessEqual(max(len(line) for line in text.splitlines()
                                         if not line.startswith("Note")), 80)

    def test_smi_is_matched_by_address_not_by_number(self):
        self.need_smi()
        shown = self.topo("mi300a-tpx", replace(f"{DEVICE}/gpu_busy_percent", "73")
                          + f"echo 1048576 >{DEVICE}/mem_info_vram_used")["gpus"]
        self.assertEqual([(g["load"], g["memory_used"]) for g in shown],
                         [(0, 0)] * 3 + [(73, 1 << 20)] * 3 + [(0, 0)] * 6)
        self.assertEqual({g["memory_total"] for g in shown}, {128 << 30})
        self.assertEqual(len({g["smi"] for g in shown[::3]}), 4)

    def test_amd_smi_stands_in_for_rocm_smi_also_in_a_release_below_the_prefix(self):
        self.need_smi()
        prefix = self.scratch()
        folder = f"{prefix}/core-7.14/lib"
        os.makedirs(folder)
        self.succeed(["cc", "-shared", "-fPIC", "-o", f"{folder}/libamd_smi.so.26",
                      f"{TESTS}/mocks/amd_smi.c"])
        shutil.copy(installed("librocm_smi64.so")[0], f"{folder}/rsmi.so")
        topo = self.topo("mi300a-tpx", replace(f"{DEVICE}/gpu_busy_percent", "73")
                         + without("librocm_smi64"), ROCM_PATH=prefix,
                         MOCK_RSMI=f"{folder}/rsmi.so")
        self.assertEqual([(g["name"], g["load"], g["memory_total"]) for g in topo["gpus"]],
                         [("Instinct by AMD SMI", load, 128 << 30)
                          for load in [0] * 3 + [73] * 3 + [0] * 6])

    def test_without_smi_the_rest_is_shown_with_the_boards_name(self):
        topo = self.topo("mi300a", replace(f"{DEVICE}/product_name", 'Instinct "X"\\033[2J')
                         + without("librocm_smi64"))
        second = topo["gpus"][1]
        self.assertEqual((second["name"], second["cus"], second["smi"], second["load"]),
                         ('Instinct "X"?[2J', 228, None, None))
        self.assertRegex(topo["notes"][0], "librocm_smi64.*install")

    def test_a_held_smi_lock_is_given_up(self):
        self.need_smi()
        # The first run makes SMI's locks. A lock word that names a live process is a held lock.
        hold = ("gpurun --topo >/dev/null\n"
                "for lock in /dev/shm/rocm_smi_*; do\n"
                "    printf '\\1\\0\\0\\0\\1\\0\\0\\0\\1' | dd of=$lock conv=notrunc status=none\n"
                "done")
        topo = self.topo("frontier", hold, RSMI_MUTEX_THREAD_ONLY="0")
        self.assertEqual([(g["cus"], g["load"]) for g in topo["gpus"]], [(110, None)] * 8)
        self.assertIn("ROCm SMI: no answer", topo["notes"][0])

    def test_nvml_adds_name_sms_load_and_memory(self):
        gpu = self.topo("perlmutter", LD_LIBRARY_PATH=self.mocks)["gpus"][1]
        self.assertEqual([gpu[key] for key in ("smi", "name", "cus", "load", "memory_used")],
                         [1, 'A100 "mock"?[2J', 108, 0x41 // 2, 0x41 << 20])

    def test_mig_instances_get_their_own_readings(self):
        shown = self.topo("perlmutter", MIG, LD_LIBRARY_PATH=self.mocks, MOCK_MIG="1")["gpus"]
        self.assertEqual([(g["smi"], g["partition"], g["cus"], g["memory_total"] >> 30)
                          for g in shown[:3]], [(0, 0, 14, 5), (0, 1, 28, 10), (1, 0, 108, 40)])

    def test_an_nvml_that_fails_or_crashes_costs_only_its_readings(self):
        for failure, word in ("nvmlInit_v2", "nvmlInit gave 999"), ("nvmlInit_v2 crash", "crashed"):
            with self.subTest(failure):
                topo = self.topo("perlmutter", LD_LIBRARY_PATH=self.mocks, MOCK_FAIL=failure)
                self.assertEqual([(g["name"], g["target"]) for g in topo["gpus"]],
                                 [("NVIDIA A100-SXM4-40GB", "sm_80")] * 4)
                self.assertIn(word, topo["notes"][0])

    def test_hidden_gpus_are_counted(self):
        topo = self.topo("frontier --hide-gpus 0,2")
        self.assertEqual([gpu["pci"][5:7] for gpu in topo["gpus"]], "c6 ce d1 d6 d9 de".split())
        self.assertIn("shuts out 2 more AMD GPUs", topo["notes"][-1])

    def test_a_saved_node_borrows_no_readings_from_this_one(self):
        saved = f"{self.scratch()}/node.xml"
        done = self.succeed(after(f"gpurun --save {saved}", "frontier",
                                  "gpurun", "--machine", saved, "--topo", "--json"))
        self.assertEqual([(g["cus"], g["load"]) for g in json.loads(done.stdout)["gpus"]],
                         [(110, None)] * 8)

    def test_a_node_without_gpus_says_so(self):
        self.assertEqual(self.succeed(on("cpu-only", "gpurun", "--topo")).stdout, "No GPU.\n")
