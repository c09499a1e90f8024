"""What the real HIP reports to a rank, over the simulated driver."""
import json

from harness import numbers, on, truth
from programs.workshop import HIP, ProgramCase
from ranks import WITH_HIP, RanksCase, gpus_of, hip_devices_of, hip_gpus_of, masks_of

GLOBAL_MASK = "ROC_GLOBAL_CU_MASK"
QUEUES = "GPU_MAX_HW_QUEUES", "LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES"


class HipCase(RanksCase):
    def sharers(self, machine, count, *options, ranks=None, **env):
        """The witnesses of ranks that share GPU 1, started in turn."""
        self.need_runtime_for(machine)
        env.setdefault("ROCR_VISIBLE_DEVICES", "1")
        loop = (f"for r in {' '.join(map(str, ranks or range(count)))}; do "
                f'gpurun --rank $r --ranks {count} "$@" witness --hip; done')
        seen, stderr = self.witnesses(machine, "sh", "-ec", loop, "sh", *options, **env)
        self.assertEqual(stderr, "")
        return seen

    def assert_hip_counts_the_mask(self, witness):
        (gpu, mask), = masks_of(witness).items()
        device, = (device for device in hip_devices_of(witness) if device["index"] == gpu)
        self.assertEqual((device["cus"], device["cu_bits"]), (len(mask), mask))

    def assert_hip_counts_whole_gpus(self, witness, cus):
        self.assertNotIn(GLOBAL_MASK, witness["env"])
        self.assertEqual([device["cus"] for device in hip_devices_of(witness)], cus)


class Counts(HipCase):
    def test_hip_reports_the_ranks_own_cus(self):
        for machine, count, ranks in [("frontier", 2, None), ("frontier", 7, None),
                                      ("mi300a", 4, None), ("mi300a", 13, [1, 2]),
                                      ("mi300a-tpx", 5, None), ("mi300x", 4, None),
                                      ("mi300x", 11, [1])]:
            with self.subTest(machine, sharers=count):
                for witness in self.sharers(machine, count, ranks=ranks):
                    self.assert_hip_counts_the_mask(witness)

    def test_unequal_shares_and_a_preset_mask_are_counted_too(self):
        for witness in (*self.sharers("frontier", 3, "--cu-shares", "9,2,1"),
                        *self.sharers("frontier", 1, HSA_CU_MASK="0:40-47,109")):
            self.assert_hip_counts_the_mask(witness)

    def test_the_count_holds_however_the_gpus_are_shown(self):
        for mode in "first", "hip", "all":
            witness, = self.sharers("frontier", 6, "--visible", mode, ranks=[4],
                                    ROCR_VISIBLE_DEVICES="6,1,4")
            self.assert_hip_counts_the_mask(witness)

    def test_hips_one_mask_is_not_laid_over_another_on_a_gpu_in_sight(self):
        witness, = self.sharers("frontier", 1, "--visible", "first", ROCR_VISIBLE_DEVICES="6,1",
                                HSA_CU_MASK="0:0-7;1:8-15")
        self.assert_hip_counts_whole_gpus(witness, [110, 110])

    def test_a_mask_that_hip_would_misread_is_not_given_to_it(self):
        for machine, cus in ("mi300a-cpx", 38), ("workstation", 80 // 2):
            witness, = self.sharers(machine, 2, ranks=[1])
            self.assertEqual(list(masks_of(witness)), [1])
            self.assert_hip_counts_whole_gpus(witness, [cus])

    def test_a_preset_mask_of_hips_is_kept_and_is_the_only_one(self):
        witness, = self.sharers("frontier", 2, ranks=[1], **{GLOBAL_MASK: "0xff"})
        self.assertEqual((masks_of(witness), hip_devices_of(witness)[0]["cu_bits"]),
                         ({}, numbers("0-7")))


class Nesting(HipCase):
    def inner(self, *command, outer=()):
        self.need_runtime_for("frontier")
        (witness, ), _ = self.witnesses("frontier", "gpurun", "--rank=0", "--ranks=16", *outer,
                                        *command, *WITH_HIP)
        return witness

    def test_an_inner_gpurun_of_the_same_rank_keeps_the_count(self):
        self.assert_hip_counts_the_mask(self.inner("gpurun", "--rank=0", "--ranks=16"))

    def test_a_job_with_other_gpus_loses_the_count_with_the_mask(self):
        self.need("mpirun.mpich")
        witness = self.inner("env", "ROCR_VISIBLE_DEVICES=5,6", "mpirun.mpich", "-np", 1, "gpurun",
                             "--gpus-per-rank", 2)
        self.assertEqual(masks_of(witness), {})
        self.assert_hip_counts_whole_gpus(witness, [110, 110])

    def test_ranks_inside_a_lease_keep_its_count(self):
        self.need("mpirun.mpich")
        seen, _ = self.witnesses("frontier", "gpurun", "--lease=4", "--lease-dir", self.scratch(),
                                 "mpirun.mpich", "-np", 2, "gpurun", *WITH_HIP)
        self.assertEqual(len(seen), 2)
        for witness in seen:
            self.assert_hip_counts_the_mask(witness)


class Lists(HipCase):
    def test_both_lists_are_set_as_ray_demands_and_lead_to_the_same_gpus(self):
        for mode, gpus in ("own", [1]), ("first", [1, 6, 4]), ("all", [6, 1, 4]):
            witness, = self.sharers("frontier", 3, "--visible", mode, ranks=[1],
                                    ROCR_VISIBLE_DEVICES="6,1,4", HIP_VISIBLE_DEVICES="6,1,4",
                                    CUDA_VISIBLE_DEVICES="6,1,4")
            self.assertEqual((gpus_of(witness), hip_gpus_of(witness)), (gpus, gpus))
            self.assertEqual(numbers(witness["env"]["HIP_VISIBLE_DEVICES"]), [*range(len(gpus))])
            self.assertNotIn("CUDA_VISIBLE_DEVICES", witness["env"])

    def test_visible_hip_adds_no_list_for_rocr(self):
        self.need_runtime_for("frontier")
        (witness, ), _ = self.witnesses("frontier", "gpurun", "--rank=5", "--ranks=16", "--visible",
                                        "hip", *WITH_HIP)
        self.assertNotIn("ROCR_VISIBLE_DEVICES", witness["env"])
        self.assertEqual((gpus_of(witness), hip_gpus_of(witness)), ([*range(8)], [2]))
        self.assert_hip_counts_the_mask(witness)

    def test_a_rank_without_a_gpu_has_hips_list_empty_too(self):
        self.need_runtime_for("frontier")
        lists = dict.fromkeys([f"{api}_VISIBLE_DEVICES" for api in ("ROCR", "HIP", "CUDA")], "0,1")
        for mode, preset, left in ("own", lists, ["", "", None]), ("hip", {}, [None, "", None]):
            (witness, ), _ = self.witnesses("frontier", "gpurun", "--rank=1", "--ranks=2",
                                            "--gpu-ranks=0", "--visible", mode, *WITH_HIP, **preset)
            self.assertEqual([witness["env"].get(name) for name in lists], left)
            self.assertEqual(hip_gpus_of(witness), [])


class Queues(RanksCase):
    def limits(self, machine, sharers, **env):
        plan = self.plan(machine, sharers, ROCR_VISIBLE_DEVICES="0", **env)
        return {tuple(rank["env"].get(name) for name in QUEUES) for rank in plan["ranks"]}

    def test_24_queues_are_divided_with_two_each_left_to_the_runtime(self):
        for sharers, limit in {1: None, 2: None, 4: None, 5: "2", 6: "2", 7: "1", 13: "1"}.items():
            with self.subTest(sharers):
                self.assertEqual(self.limits("frontier", sharers), {(limit, limit)})

    def test_a_preset_limit_is_kept(self):
        self.assertEqual(self.limits("frontier", 8, GPU_MAX_HW_QUEUES="3"), {(None, "1")})

    def test_the_count_is_the_drivers_also_in_a_machine_file(self):
        node, saved = truth("frontier")["gpus"][0]["kfd_node"], f"{self.scratch()}/node.xml"
        properties = f"/sys/class/kfd/kfd/topology/nodes/{node}/properties"
        script = (f"sed 's/^num_cp_queues .*/num_cp_queues 10/' {properties} >/dev/shm/node\n"
                  f"mount --bind /dev/shm/node {properties}\n"
                  f"gpurun --save {saved}\n"
                  f"ROCR_VISIBLE_DEVICES=0 gpurun --machine {saved} --plan 2 --json")
        plan = json.loads(self.succeed(on("frontier", "sh", "-ec", script)).stdout)
        self.assertEqual([rank["env"][QUEUES[0]] for rank in plan["ranks"]], ["3", "3"])


class GridWideBarriers(ProgramCase):
    def masked(self, machine, *command):
        plan = self.plan(machine, 2, *command, ROCR_VISIBLE_DEVICES="0")
        masked, = {rank["gpus"][0]["cu_mask"] is not None for rank in plan["ranks"]}
        self.assertEqual("grid" in " ".join(plan["advice"]), not masked)
        return masked

    def linked_with(self, soname):
        library = self.build(f"cc -shared -fPIC -Wl,-soname,{soname} -DIDLE openmp.c")
        return self.build("cc -Wl,--no-as-needed -DIDLE openmp.c", library)

    def test_a_program_that_imports_a_cooperative_launch_gets_no_mask(self):
        for launch in ("hipLaunchCooperativeKernel", "hipModuleLaunchCooperativeKernel",
                       "hipLaunchKernelExC", "hipDrvLaunchKernelEx", "hipLaunchKernel"):
            program = self.build(f"cc -shared -fPIC -DLAUNCH={launch} cooperative.c")
            with self.subTest(launch):
                self.assertEqual(self.masked("frontier", self.stripped(program)),
                                 launch == "hipLaunchKernel")

    def test_kernels_of_libraries_get_a_mask_only_where_hip_counts_it(self):
        script = f"{self.scratch()}/vllm"
        self.succeed(["install", "/dev/stdin", script], stdin="#!/usr/bin/env python3\n")
        for program in ("python3", script, self.linked_with("libhipblaslt.so.1"),
                        self.linked_with("libamdhip64.so.7")):
            with self.subTest(program):
                self.assertEqual([self.masked(machine, program)
                                  for machine in ("mi300a", "mi300a-cpx", "workstation")],
                                 [True, False, False])

    def test_a_program_with_only_plain_kernels_of_its_own_is_masked_on_any_gpu(self):
        self.assertTrue(self.masked("workstation", self.build(HIP, "--offload-arch=gfx1100")))
