"""--machine with plain lstopo XML, in the shapes that hwloc's builds and versions give it."""
from harness import MACHINES, on, truth
from xml_nodes import CONNECTX, H200, MI50, MI300A, SLINGSHOT, Files, node, os_device, pci


class Lstopo(Files):
    def places(self, xml, ranks, *options):
        """Each rank's PCI bus and NUMA node."""
        plan = self.plan_file(self.write(xml), ranks, *options)
        return [(int(rank["gpus"][0]["pci"][5:7], 16), *rank["numa"]) for rank in plan["ranks"]]

    def test_what_lstopo_writes_of_a_node_puts_each_rank_near_its_gpu(self):
        self.need("lstopo-no-graphics")
        for machine in set(MACHINES) & {"frontier", "mi300x", "perlmutter"}:
            near = {gpu["pci"]: gpu["nearest_cores"] for gpu in truth(machine)["gpus"]}
            for flags in ([], ["--export-xml-flags", "v1"]):
                with self.subTest(machine, flags=flags):
                    xml = self.succeed(on(machine, "lstopo-no-graphics", "--of", "xml", *flags))
                    plan = self.plan_file(self.write(xml.stdout), len(near), "--no-smt")
                    self.assertEqual(len({rank["gpus"][0]["pci"] for rank in plan["ranks"]}),
                                     len(near))
                    for rank in plan["ranks"]:
                        self.assertLessEqual(set(rank["cpus"]), set(near[rank["gpus"][0]["pci"]]))
                    self.assertIn("gpurun --save", plan["unknowns"])

    def test_amd_gpus_are_numbered_as_their_os_devices_are(self):
        for first, second in [("opencl0d0", "opencl0d1"), ("renderD128", "renderD129"),
                              ("rsmi9", "rsmi10")]:
            xml = node([pci(1, MI50, os_device(second))], [pci(2, MI50, os_device(first))])
            self.assertEqual(self.places(xml, 2), [(2, 1), (1, 0)], first)

    def test_opencl_outranks_smi_which_sorts_by_address(self):
        xml = node([pci(1, MI50, os_device("rsmi0"), os_device("opencl0d1"))],
                   [pci(2, MI50, os_device("rsmi1"), os_device("opencl0d0"))])
        self.assertEqual(self.places(xml, 2), [(2, 1), (1, 0)])

    def test_gpus_that_are_not_all_numbered_go_by_address(self):
        for kind in (MI50, H200):
            xml = node([pci(9, kind, os_device("opencl0d0"))], [pci(2, kind)])
            self.assertEqual(self.places(xml, 2), [(2, 1), (9, 0)])

    def test_a_servers_vga_chip_is_no_gpu(self):
        xml = node([pci(1, "0300 [1002:515e]"), pci(2, "0300 [1a03:2000]")], [pci(3, H200)])
        self.assertEqual(self.places(xml, 2), [(3, 1), (3, 1)])

    def test_each_smi_device_is_a_partition_though_they_share_an_id(self):
        smi = [os_device(f"rsmi{number}", AMDUUID="0" * 16) for number in range(6)]
        xml = node([pci(1, MI300A, *smi[:3])], [pci(2, MI300A, smi[3], beside=smi[4:])])
        ranks = self.plan_file(self.write(xml), 6)["ranks"]
        self.assertEqual([rank["gpus"][0]["pci"] for rank in ranks],
                         [f"0000:0{bus}:00.{part}" for bus in (1, 2) for part in range(3)])
        self.assertEqual([rank["env"]["ROCR_VISIBLE_DEVICES"] for rank in ranks], list("012345"))

    def test_nvidia_gpus_are_selected_by_uuid_and_named_by_number(self):
        def lists(*uuids, **env):
            xml = node(*([pci(bus + 1, H200, os_device(f"nvml{bus}", NVIDIAUUID=uuid))]
                         for bus, uuid in enumerate(uuids)))
            return [rank["env"]["CUDA_VISIBLE_DEVICES"]
                    for rank in self.plan_file(self.write(xml), 2, **env)["ranks"]]

        self.assertEqual(lists("GPU-aa", "GPU-bb", CUDA_VISIBLE_DEVICES="GPU-bb"), ["1", "1"])
        self.assertEqual(lists("", ""), ["0", "1"])

    def test_a_cu_count_is_shown_but_makes_no_mask(self):
        xml = node([pci(1, MI50, os_device("opencl0d0", OpenCLComputeUnits=60))])
        plan = self.plan_file(self.write(xml), 2)
        self.assertEqual([(rank["gpus"][0]["cus"], rank["gpus"][0]["cu_mask"])
                          for rank in plan["ranks"]], 2 * [(60, None)])
        self.assertIn("no CU masks", plan["unknowns"])

    def test_a_cu_count_for_one_gpu_alone_does_not_draw_ranks_to_it(self):
        xml = node([pci(1, H200, os_device("cuda0", CUDAMultiProcessors=132))], [pci(2, H200)])
        self.assertEqual(self.places(xml, 4), [(1, 0), (1, 0), (2, 1), (2, 1)])

    def test_only_allowed_cpus_are_split(self):
        xml = node([pci(1, MI50)], [pci(2, MI50)], allowed=[1, 2, 7])
        self.assertEqual([rank["cpus"] for rank in self.plan_file(self.write(xml), 2)["ranks"]],
                         [[1, 2], [7]])

    def test_network_cards_that_are_up_are_found(self):
        def nics(*cards):
            xml = node([pci(1, MI50), *cards[:2]], [pci(2, MI50), *cards[2:]])
            return [rank["nic"] for rank in self.plan_file(self.write(xml), 2, "--nic")["ranks"]]

        self.assertEqual(nics(*(pci(10 + n, CONNECTX, os_device(f"mlx5_{n}", Port1State=state))
                                for n, state in enumerate([1, 4, 4]))), ["mlx5_1", "mlx5_2"])
        self.assertEqual(nics("", pci(10, SLINGSHOT, os_device("hsn1")),
                              pci(11, SLINGSHOT, os_device("hsn0"))), ["cxi1", "cxi0"])

    def test_a_file_without_pci_devices_says_that_it_cannot_show_gpus(self):
        self.assertIn("no PCI devices", self.plan_file(self.write(node([])), 1)["unknowns"])
