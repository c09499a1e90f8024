"""AMD GPUs that the simulator has no machine for, as changed copies of one that it has."""
import json
import re

from harness import numbers, truth
from programs.workshop import ProgramCase
from test_program_files import AMD, bundle
from tree import write


class Chips(ProgramCase):
    def node(self, machine, **properties):
        """The machine's files, with these properties on every GPU."""
        root = self.scratch()
        write(machine, root)
        for gpu in truth(machine)["gpus"]:
            path = f"{root}/sys/class/kfd/kfd/topology/nodes/{gpu['kfd_node']}/properties"
            with open(path) as file:
                text = file.read()
            for key, value in properties.items():
                text = re.sub(rf"(?m)^{key} .*", f"{key} {value}", text)
            with open(path, "w") as file:
                file.write(text)
            if "device_id" in properties:
                with open(f"{root}/sys/bus/pci/devices/{gpu['pci_device']}/device", "w") as file:
                    print(hex(properties["device_id"]), file=file)
        return root

    def plan_of(self, root, ranks, *options, **env):
        command = ["gpurun", "--machine", root, "--plan", ranks, "--json", *options]
        return json.loads(self.succeed(command, ROCR_VISIBLE_DEVICES="0", **env).stdout)

    def masks(self, root, ranks):
        return [rank["gpus"][0]["cu_mask"] for rank in self.plan_of(root, ranks)["ranks"]]

    def gfx1250(self, dies):
        return self.node("mi300x", gfx_target_version=120500, num_xcc=dies, simd_count=128 * dies,
                         array_count=4 * dies, simd_arrays_per_engine=2)

    def test_an_mi350_is_divided_in_rows_of_32_and_grains_of_8(self):
        root = self.node("mi300x", gfx_target_version=90500, simd_count=4 * 256)
        self.assertEqual(self.masks(root, 3), [numbers("0-63,192-215"), numbers("64-127,216-239"),
                                               numbers("128-191,240-255")])

    def test_a_grain_of_gfx1250_is_one_cu_on_each_die_but_never_an_odd_count(self):
        self.assertEqual([len(mask) for mask in self.masks(self.gfx1250(8), 3)], [88, 88, 80])
        self.assertEqual([len(mask) for mask in self.masks(self.gfx1250(1), 3)], [12, 10, 10])
        plan = self.plan_of(self.gfx1250(8), 1, HSA_CU_MASK="0:0-8")
        self.assertIn("splits a pair", plan["warnings"][0])

    def test_generic_code_fits_the_family_that_llvm_23_gives_it(self):
        for version, fitting, other in [(120500, "gfx12-5", "gfx12"), (120001, "gfx12", "gfx12-5"),
                                        (110700, "gfx11-7", "gfx11"), (90500, "gfx9-4", "gfx9")]:
            root = self.node("workstation", gfx_target_version=version)
            for family, warnings in (fitting, 0), (other, 1):
                program = self.with_sections({".hip_fatbin": bundle(f"{AMD}{family}-generic")})
                with self.subTest(family, version=version):
                    self.assertEqual(len(self.plan_of(root, 1, program)["warnings"]), warnings)

    def test_an_sr_iov_guest_of_gfx90a_is_told_that_it_has_no_xnack(self):
        plan = self.plan_of(self.node("frontier", device_id=0x7410), 1, "--zero-copy")
        self.assertIn("SR-IOV", plan["warnings"][0])
