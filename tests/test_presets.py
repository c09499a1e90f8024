"""Preset lists and masks mean to gpurun what they mean to the real runtime, which is asked too."""
import json
import shlex

from harness import numbers, on, truth
from ranks import WITH_HIP, RanksCase, gpus_of, hip_gpus_of, masks_of

UUIDS = [gpu["uuid"] for gpu in truth("frontier")["gpus"]]


class PresetCase(RanksCase):
    def each(self, machine, name, values, *commands, **env):
        """For each value of the variable, the JSON that each command printed, or None."""
        self.need_runtime_for(machine)
        script = "".join(f'echo "$({name}={shlex.quote(value)} {command} | tr -d "\\n")"\n'
                         for value in values
                         for command in commands).replace("echo", "printf '%s\\n'")
        lines = self.succeed(on(machine, "sh", "-c", script), **env).stdout.splitlines()
        outputs = iter(json.loads(line or "null") for line in lines)
        return [(value, *(next(outputs) for _ in commands)) for value in values]

    def assert_warns(self, plan, name, wanted):
        warnings = [warning for warning in plan["warnings"] if name in warning]
        self.assertEqual(bool(warnings), wanted, plan["warnings"])


class Lists(PresetCase):
    def compare(self, machine, clean, faulty):
        for value, plan, witness in self.each(machine, "ROCR_VISIBLE_DEVICES", clean + faulty,
                                              "gpurun --plan 1 --json --gpus-per-rank all",
                                              "witness"):
            with self.subTest(value):
                self.assertEqual([gpu["pci"] for gpu in plan["ranks"][0]["gpus"]],
                                 [gpu["pci"] for gpu in witness["gpus"]])
                self.assert_warns(plan, "ROCR_VISIBLE_DEVICES", value in faulty)

    def test_numbers_are_read_as_the_runtime_reads_them(self):
        self.compare("frontier", ["3,1", " 3 , 1 ", "2,", "0x2", "+2", "7,6,5,4,3,2,1,0", "3,1\r"],
                     [
                         "", "8", "none", "2abc", "1-3", "1,8,2", "1,-1,2", "1,x,2", "1,1,2", "1 2",
                         "99999999999999999999"])

    def test_uuids_are_read_as_the_runtime_reads_them(self):
        self.compare(
            "frontier",
            [UUIDS[5], UUIDS[5].upper(), UUIDS[5].lower(), UUIDS[5][:8], f"2,{UUIDS[5]},0"],
            [UUIDS[5][4:], UUIDS[5] + "0", "GPU-", "1,GPU-0123456789abcdef,2", f"5,{UUIDS[5]},1"])

    def test_numbers_count_the_gpus_that_a_device_cgroup_leaves(self):
        self.compare("frontier --hide-gpus 0,2", ["0,1", UUIDS[3]], ["6", UUIDS[2]])

    def test_a_list_that_names_a_hidden_gpu_is_told_of_the_renumbering(self):
        for machine, name, value, told in [
                ("frontier --hide-gpus 0-5", "ROCR_VISIBLE_DEVICES", "6,7", True),
                ("frontier --hide-gpus 0-5", "HIP_VISIBLE_DEVICES", "0,6", True),
                ("perlmutter --hide-gpus 0,1", "CUDA_VISIBLE_DEVICES", "3", True),
                ("frontier --hide-gpus 0-5", "ROCR_VISIBLE_DEVICES", "1,1", False),
                ("frontier", "ROCR_VISIBLE_DEVICES", "8", False)]:
            with self.subTest(machine, **{name: value}):
                warning, = self.plan(machine, 1, **{name: value})["warnings"]
                self.assertEqual("numbers count the other 2 from 0" in warning, told, warning)

    def test_a_leading_zero_is_octal_and_partitions_cannot_be_named_by_uuid(self):
        self.compare("mi300a-tpx", ["010"], ["08", f"4,{truth('mi300a-tpx')['gpus'][0]['uuid']},5"])

    def test_an_empty_item_that_stops_the_runtime_gets_a_warning(self):
        for value, plan in self.each("frontier", "ROCR_VISIBLE_DEVICES", ["1,,2", " "],
                                     "gpurun --plan 1 --json"):
            with self.subTest(value):
                self.assert_warns(plan, "ROCR_VISIBLE_DEVICES", True)

    def compare_with_hip(self, machine, name, clean, faulty, **env):
        """The pool is what HIP shows without gpurun, and HIP shows the same under it."""
        for value, plan, before, after in self.each(
                machine, name, clean + faulty, "gpurun --plan 1 --json --gpus-per-rank all",
                "witness --hip", "gpurun -q --gpus-per-rank all witness --hip", **env):
            with self.subTest(f"{name}={value}"):
                self.assertEqual([gpu["index"] for gpu in plan["ranks"][0]["gpus"]],
                                 hip_gpus_of(before))
                self.assertEqual(hip_gpus_of(after), hip_gpus_of(before))
                self.assert_warns(plan, name, value in faulty)

    def test_hip_drops_quotes_and_takes_the_first_partition_with_a_uuid(self):
        self.compare_with_hip("mi300a-tpx", "HIP_VISIBLE_DEVICES",
                              ['"4,1"', truth("mi300a-tpx")["gpus"][4]["uuid"]], [])

    def test_hips_list_is_read_as_hip_reads_it_under_either_name(self):
        self.need_recent_runtime("a UUID in HIP's list")
        self.compare_with_hip("frontier", "HIP_VISIBLE_DEVICES", ["2,0", "1,1,0", "2,", UUIDS[4]],
                              ["1,3,0", "1,x,0", "1,,0", "-1", "", "01", "+1", "0-1"],
                              ROCR_VISIBLE_DEVICES="7,5,4")
        self.compare_with_hip("frontier", "CUDA_VISIBLE_DEVICES", ["2,0"], ["1,x,0", ""],
                              ROCR_VISIBLE_DEVICES="7,5,4")

    def test_the_same_list_under_two_names_is_one_selection(self):
        for name in "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES":
            (alone, ), stderr = self.witnesses("frontier", "gpurun", "--gpus-per-rank", "all",
                                               *WITH_HIP, ROCR_VISIBLE_DEVICES="7,5,4",
                                               **{name: "7,5,4"})
            self.assertEqual((hip_gpus_of(alone), stderr), ([7, 5, 4], ""))

    def test_the_hip_list_wins_over_cudas_and_every_numbering_arrives_at_the_gpu(self):
        (alone, ), stderr = self.witnesses("frontier", "gpurun", *WITH_HIP, HIP_VISIBLE_DEVICES="5",
                                           CUDA_VISIBLE_DEVICES="3", GPU_DEVICE_ORDINAL="5",
                                           OMP_DEFAULT_DEVICE="5")
        self.assertEqual((gpus_of(alone), hip_gpus_of(alone), stderr), ([5], [5], ""))
        for name in ("CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "OMP_DEFAULT_DEVICE"):
            self.assertEqual(alone["env"].get(name, "0"), "0")

    def test_gpu_device_ordinal_grants_gpus_only_where_it_stands_alone(self):
        ranks = self.launch("frontier", 2, program=WITH_HIP, GPU_DEVICE_ORDINAL="2,3")
        self.assertEqual([hip_gpus_of(rank) for rank in ranks], [[2], [3]])
        for env, gpus in [({"GPU_DEVICE_ORDINAL": ""}, [*range(8)]),
                          ({"GPU_DEVICE_ORDINAL": "1", "ROCR_VISIBLE_DEVICES": "5,6"}, [5, 6]),
                          ({"GPU_DEVICE_ORDINAL": "1", "CUDA_VISIBLE_DEVICES": "4"}, [4])]:
            plan = self.plan("frontier", 1, "--gpus-per-rank", "all", **env)
            self.assertEqual([gpu["index"] for gpu in plan["ranks"][0]["gpus"]], gpus)

    def test_a_list_cut_short_warns_once_for_the_node(self):
        ranks = self.launch("frontier", 2, warnings=1, ROCR_VISIBLE_DEVICES="1,1,2")
        self.assertIn("1,1,2", self.stderr)
        self.assertEqual([gpus_of(rank) for rank in ranks], [[1], [1]])

    def test_a_list_that_hides_every_gpu_still_hides_them(self):
        for name in ("ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"):
            (alone, ), stderr = self.witnesses("frontier", "gpurun", *WITH_HIP, **{name: ""})
            self.assertEqual(hip_gpus_of(alone), [])
            self.assertRegex(stderr, rf"\Agpurun: [^\n]*{name}[^\n]*\n\Z")


class Masks(PresetCase):
    def compare(self, machine, gpus, clean, faulty):
        """Each of two ranks must get what the runtime would have put on its GPU without gpurun."""
        for value, plan, before, after in self.each(machine, "HSA_CU_MASK", clean + faulty,
                                                    "gpurun --plan 2 --json", "witness",
                                                    "gpurun -q --rank 1 --ranks 2 witness",
                                                    ROCR_VISIBLE_DEVICES=gpus):
            with self.subTest(value):
                masks = [gpu["cu_bits"] for gpu in before["gpus"]]
                self.assertEqual([rank["gpus"][0]["cu_mask"] for rank in plan["ranks"]], masks)
                self.assertEqual([(gpu["index"], gpu["cu_bits"]) for gpu in after["gpus"]],
                                 [(before["gpus"][1]["index"], masks[1])])
                self.assert_warns(plan, "HSA_CU_MASK", value in faulty)

    def test_a_mask_follows_its_gpu_to_the_new_number(self):
        self.compare("frontier", "5,2", [
            "0:0xff00", "1:0-3,8,100-109", " 1 : 0XF0 ; ", "0-1:0-3", "0:0-3;1:4-7",
            "1:0x3fff" + "0" * 24], [])

    def test_open_ranges_are_read_as_the_runtime_reads_them(self):
        self.compare("frontier", "5,2", ["1:-3,8-,+12,"], [])

    def test_a_bad_set_is_dropped_with_those_after_it(self):
        self.compare("frontier", "5,2", [], [
            "2:0-3", "0xff", "1:ff", "1:3-0", "1:0-3,2", "1:0x0", "1:", "0:bad;1:4-7",
            "5:0-3;1:4-7", "1:0-3;0:bad", "1:0-3;1:4-7", "1:0:3"])

    def test_cus_that_the_gpu_lacks_are_cut_off(self):
        self.compare("frontier", "5,2", [], ["1:100-200", "1:0,200", "1:111", "1:0x1" + "0" * 40])

    def test_half_a_pair_of_cus_leaves_an_rdna_gpu_unmasked(self):
        self.compare("workstation", "0,1", ["1:2-5"], ["1:0-2", "1:0x5"])

    def test_masks_that_hang_or_crash_the_runtime_get_a_warning(self):
        for machine, values in (("frontier", ["0:110", "0:1,,2"]), ("mi300a", ["0:0"])):
            for value, plan in self.each(machine, "HSA_CU_MASK", values, "gpurun --plan 1 --json"):
                with self.subTest(value):
                    self.assert_warns(plan, "HSA_CU_MASK", True)

    def test_ranks_that_share_a_gpu_keep_its_preset_mask(self):
        ranks = self.launch("frontier", 4, ROCR_VISIBLE_DEVICES="5,2", HSA_CU_MASK="0:0-7;1:8-23")
        for rank in ranks:
            (gpu, mask), = masks_of(rank).items()
            self.assertEqual(mask, numbers({5: "0-7", 2: "8-23"}[gpu]))
            self.assertEqual(rank["env"]["OMPX_TARGET_TEAM_PROCS"], str(len(mask)))

    def test_the_number_in_a_mask_counts_before_the_hip_list_and_for_every_visible_gpu(self):
        for mode in ("own", "first", "hip", "all"):
            (alone, ), _ = self.witnesses("frontier", "gpurun", "--visible", mode, *WITH_HIP,
                                          ROCR_VISIBLE_DEVICES="6,1,4", HIP_VISIBLE_DEVICES="2,1",
                                          HSA_CU_MASK="1:0-7;2:8-15")
            wanted = {1: numbers("0-7"), 4: numbers("8-15")}
            self.assertEqual(masks_of(alone),
                             {gpu: wanted[gpu]
                              for gpu in gpus_of(alone) if gpu != 6}, mode)
            self.assertEqual(hip_gpus_of(alone)[0], 4)

    def test_skipping_the_masks_step_is_pointed_out(self):
        plan = self.plan("frontier", 16, HSA_CU_MASK_SKIP_INIT="1")
        self.assertIn("HSA_CU_MASK_SKIP_INIT", " ".join(plan["warnings"] + plan["advice"]))
