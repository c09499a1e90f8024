"""--nic: each rank's nearest network card."""
import collections
import glob
import json
import os
import shutil

from harness import ON, Case, on, truth

CXI, UCX, VERBS = "FI_CXI_DEVICE_NAME", "UCX_NET_DEVICES", "FI_VERBS_DEVICE_NAME"
# Card n of the mi300x is on the bus after that of the nth GPU in PCI order.
MI300X_CARDS = [1, 2, 3, 0, 5, 6, 7, 4]


def values(plan, variable):
    return [rank["env"].get(variable) for rank in plan["ranks"]]


def network_variables(plan):
    return {name for rank in plan["ranks"] for name in rank["env"]
            if name.startswith(("FI_", "UCX_", "MPICH_", "NCCL_"))}


class Nic(Case):
    def tree(self, machine):
        root = self.scratch()
        self.succeed([ON, "--tree", machine, root])
        return root

    def write(self, pattern, text):
        paths = glob.glob(pattern)
        self.assertTrue(paths, pattern)
        for path in paths:
            with open(path, "w") as file:
                file.write(f"{text}\n")

    def plan_for(self, root, ranks):
        command = ["gpurun", "--machine", root, "--plan", ranks, "--json", "--nic"]
        return json.loads(self.succeed(command).stdout)

    def launch(self, machine, variable, **env):
        return self.succeed(on(machine, "gpurun", "--nic", "printenv", variable),
                            **env).stdout.strip()

    def test_a_slingshot_rank_gets_the_card_of_its_gpus_numa_node(self):
        for machine, ranks in ("frontier", 16), ("mi300a-cpx", 24), ("perlmutter", 4):
            node, plan = truth(machine), self.plan(machine, ranks, "--nic")
            cards = {nic["numa"]: nic["device"] for nic in node["nics"]}
            gpus = [node["gpus"][rank["gpus"][0]["index"]] for rank in plan["ranks"]]
            self.assertEqual(values(plan, CXI), [cards[gpu["numa"]] for gpu in gpus])
            # With one card left to see, a mapping to any other number would abort Cray MPICH.
            self.assertEqual(network_variables(plan), {CXI})

    def test_the_pci_tree_decides_among_the_cards_of_a_numa_node(self):
        plan = self.plan("mi300x", 8, "--nic")
        self.assertEqual(values(plan, UCX), [f"mlx5_{n}:1" for n in MI300X_CARDS])
        self.assertEqual(values(plan, VERBS), [f"mlx5_{n}" for n in MI300X_CARDS])
        self.assertEqual(network_variables(plan), {UCX, VERBS})

    def test_a_card_on_the_gpus_switch_beats_one_on_its_host_bridge(self):
        root = self.tree("mi300x")
        devices, far = f"{root}/sys/bus/pci/devices", f"{root}/sys/class/infiniband/mlx5_2"
        gpu = os.path.realpath(f"{devices}/{truth('mi300x')['gpus'][0]['pci']}")
        card = os.path.realpath(f"{far}/device")
        address = os.path.basename(card)
        below_switch = f"{os.path.dirname(gpu)}/0000:fe:00.0/{address}"
        shutil.copytree(card, below_switch, symlinks=True)
        os.remove(f"{devices}/{address}")
        os.symlink(os.path.relpath(below_switch, devices), f"{devices}/{address}")
        self.assertEqual(values(self.plan_for(root, 1), VERBS), ["mlx5_2"])

    def test_hwlocs_scan_of_the_bus_gives_the_same_cores_and_cards(self):
        for machine in "mi300a-tpx", "mi300x", "perlmutter", "workstation":
            self.assertEqual(self.plan(machine, 12, "--nic", HWLOC_FSROOT="/"),
                             self.plan(machine, 12, "--nic"))

    def test_a_rank_with_several_gpus_gets_a_card_of_one_of_them(self):
        plan = self.plan("mi300x", 4, "--nic", "--gpus-per-rank", "2")
        for rank in plan["ranks"]:
            self.assertIn(rank["env"][VERBS],
                          [f"mlx5_{MI300X_CARDS[gpu['index']]}" for gpu in rank["gpus"]])

    def test_nothing_is_set_without_the_option(self):
        self.assertEqual(network_variables(self.plan("frontier", 8)), set())

    def test_ports_that_are_down_or_ethernet_are_skipped_and_the_rest_balanced(self):
        root = self.tree("mi300x")
        self.write(f"{root}/sys/class/infiniband/mlx5_1/ports/1/state", "1: DOWN")
        self.write(f"{root}/sys/class/infiniband/mlx5_2/ports/1/link_layer", "Ethernet")
        self.assertEqual(collections.Counter(values(self.plan_for(root, 16), VERBS)),
                         dict(mlx5_0=4, mlx5_3=4, mlx5_4=2, mlx5_5=2, mlx5_6=2, mlx5_7=2))

    def test_a_card_whose_device_file_a_container_lacks_is_skipped(self):
        root = self.tree("mi300x")
        os.makedirs(f"{root}/dev/infiniband")
        for card in range(8):
            os.makedirs(f"{root}/sys/class/infiniband/mlx5_{card}/device/infiniband_verbs/"
                        f"uverbs{7 - card}")
        self.assertEqual(network_variables(self.plan_for(root, 8)), set())
        for number in 1, 7:
            open(f"{root}/dev/infiniband/uverbs{number}", "w").close()
        self.assertEqual(values(self.plan_for(root, 8), VERBS), ["mlx5_0"] * 4 + ["mlx5_6"] * 4)
        shutil.rmtree(f"{root}/dev")  # a copy of sysfs alone does not tell
        self.assertEqual(len(set(values(self.plan_for(root, 8), VERBS))), 8)

    def test_the_ranks_of_a_gpu_alternate_between_two_ports(self):
        root = self.tree("mi300x")
        ports = f"{root}/sys/class/infiniband/mlx5_1/ports"
        shutil.copytree(f"{ports}/1", f"{ports}/2")
        self.assertEqual(values(self.plan_for(root, 16), UCX)[:3],
                         ["mlx5_1:1", "mlx5_1:2", "mlx5_2:1"])

    def test_without_a_card_in_its_numa_node_a_rank_goes_to_the_nearest_that_has_one(self):
        root = self.tree("perlmutter")
        self.write(f"{root}/sys/class/cxi/cxi3/device/net/*/operstate", "down")
        for node, distances in (1, "12 10 12 11"), (3, "12 11 12 10"):
            self.write(f"{root}/sys/devices/system/node/node{node}/distance", distances)
        self.assertEqual(values(self.plan_for(root, 4), CXI), ["cxi1", "cxi2", "cxi1", "cxi0"])

    def test_without_gpus_the_cores_decide(self):
        root = self.tree("mi300x")
        shutil.rmtree(f"{root}/sys/class/kfd")
        self.assertEqual(values(self.plan_for(root, 8), VERBS), [f"mlx5_{n}" for n in range(8)])

    def test_beside_slingshot_an_infiniband_card_is_not_used(self):
        root = self.tree("mi300x")
        os.makedirs(f"{root}/sys/class/cxi/cxi0")
        os.symlink("../../infiniband/mlx5_7/device", f"{root}/sys/class/cxi/cxi0/device")
        plan = self.plan_for(root, 8)
        self.assertEqual((values(plan, CXI), network_variables(plan)), (["cxi0"] * 8, {CXI}))

    def test_any_preset_choice_of_cards_wins(self):
        for machine, name, value in [("mi300x", UCX, "mlx5_0:1"), ("mi300x", VERBS, "mlx5"),
                                     ("mi300x", "FI_VERBS_IFACE", "ib0"), ("frontier", CXI, "cxi2"),
                                     ("frontier", "MPICH_OFI_NIC_POLICY", "NUMA"),
                                     ("frontier", "MPICH_OFI_NIC_MAPPING", "3:0-7"),
                                     ("frontier", "MPICH_OFI_NUM_NICS", "2:1,3")]:
            plan = self.plan(machine, 8, "--nic", **{name: value})
            self.assertEqual((network_variables(plan), plan["warnings"]), (set(), []), name)

    def test_a_node_without_a_card_gets_a_warning_and_the_program_runs(self):
        done = self.succeed(on("workstation", "gpurun", "--nic", "echo", "ran"))
        self.assertEqual(done.stdout, "ran\n")
        self.assertIn("no InfiniBand port or Slingshot card", done.stderr)
        self.refuse(on("workstation", "gpurun", "--nic", "--strict", "true"), "--nic")

    def test_a_rank_of_a_job_of_unknown_size_gets_its_gpus_card(self):
        self.assertEqual(self.launch("mi300x", UCX, PALS_LOCAL_RANKID="11"), "mlx5_0:1")

    def test_ranks_that_each_see_one_gpu_still_spread_over_equally_near_cards(self):
        root = self.tree("mi300x")
        for card in range(4):
            self.write(f"{root}/sys/class/infiniband/mlx5_{card}/ports/1/state", "1: DOWN")
        launch = ('mount --bind "$0/sys" /sys && for n in 0 1 2 3; do '
                  'SLURM_LOCALID=$n SLURM_PROCID=$n ROCR_VISIBLE_DEVICES=$n "$@"; done')
        done = self.succeed(on("mi300x", "sh", "-c", launch, root, "gpurun", "--nic", "printenv",
                               VERBS),
                            SLURM_JOB_ID="1", SLURM_STEP_ID="0", SLURM_NODEID="0", SLURM_NTASKS="4",
                            SLURM_STEP_NUM_TASKS="4", SLURM_STEP_TASKS_PER_NODE="4",
                            SLURM_GPUS_ON_NODE="4", SLURM_GPUS_PER_TASK="1")
        self.assertEqual(sorted(done.stdout.split()), [f"mlx5_{n}" for n in range(4, 8)])
