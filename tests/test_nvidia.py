"""Plans on simulated NVIDIA nodes."""
import json
import os
import subprocess

from harness import TESTS, numbers, on, truth
from machines import CHIPS
from tree import Tree, write
from vendors import MIG, VendorCase, after

LIST, SHARE = "CUDA_VISIBLE_DEVICES", "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE"
A100S = truth("perlmutter")["gpus"]
UUIDS = [gpu["uuid"] for gpu in A100S]
INFORMATION = "proc/driver/nvidia/gpus/{}/information"


def values(plan, name):
    return [rank["env"].get(name) for rank in plan["ranks"]]


def indices(plan):
    return [gpu["index"] for rank in plan["ranks"] for gpu in rank["gpus"]]


def edit(path, old, new):
    with open(path) as file:
        text = file.read()
    assert old in text
    with open(path, "w") as file:
        file.write(text.replace(old, new))


class NvidiaCase(VendorCase):
    def tree(self, machine):
        root = self.scratch()
        write(machine, root)
        return root

    def plan_of(self, root, ranks, *options, **env):
        command = ["gpurun", "--machine", root, "--plan", ranks, "--json", *options]
        return json.loads(self.succeed(command, **env).stdout)


class Perlmutter(NvidiaCase):
    def test_ranks_get_numbers_in_pci_order_and_the_cores_that_run_opposite_to_the_gpus(self):
        self.need("mpirun.openmpi")
        seen, _ = self.witnesses("perlmutter", "mpirun.openmpi", "-np", 4, "gpurun", "witness",
                                 "--no-gpu")
        seen.sort(key=lambda witness: witness["env"]["OMPI_COMM_WORLD_LOCAL_RANK"])
        self.assertEqual([(witness["env"][LIST], witness["env"]["CUDA_DEVICE_ORDER"])
                          for witness in seen], [(number, "PCI_BUS_ID") for number in "0123"])
        self.assertEqual([witness["cpus"] for witness in seen], [
            numbers(cpus) for cpus in ("48-63,112-127", "32-47,96-111", "16-31,80-95", "0-15,64-79")
        ])

    def test_a_launch_loads_no_nvidia_library(self):
        done = self.succeed(on("perlmutter", "env", "LD_DEBUG=libs", "gpurun", "true"))
        self.assertIn("libc.so", done.stderr)
        self.assertNotRegex(done.stderr, "libcuda|libnvidia")

    def test_hidden_gpus_leave_the_others_renumbered(self):
        plan = self.plan("perlmutter --hide-gpus 0,2", 1, **{LIST: UUIDS[3]})
        self.assertEqual(values(plan, LIST), ["1"])

    def test_every_spelling_of_a_list_selects_what_cuda_selects(self):
        root, one = self.tree("perlmutter"), UUIDS[1]
        for spelling, selected in {
            "3,1": [3, 1], " 2": [2], "+2": [2], "02": [2], "2x": [2], "0x": [0], "1,7,2": [1],
            "1,-1,2": [1], "1,1": [], "": [], "4": [], "none": [], one: [1], one[:12]: [1],
            f"{UUIDS[2]},{one}": [2, 1], f"{one}junk": [1], f"GPU-{one[4:].upper()}": [1],
            f"GPU-{one[4:].replace('-', '')}": [1], one.lower(): [], f"{one},{one}": [],
            "GPU-": [], f"{one},2": [1],
        }.items():
            with self.subTest(spelling):
                plan = self.plan_of(root, 1, "--gpus-per-rank", "all", **{LIST: spelling})
                self.assertEqual(indices(plan), selected)
                self.assertEqual(values(plan, LIST), [",".join(map(str, selected)) or None])

    def test_under_torchrun_the_list_leads_rank_r_to_its_gpu(self):
        plan = self.plan("perlmutter", 4, "--visible", "all")
        self.assertEqual(values(plan, LIST), ["0,1,2,3"] * 4)
        self.assertEqual(indices(plan), [0, 1, 2, 3])

    def test_a_preset_order_cannot_turn_a_number_into_another_gpu(self):
        done = self.succeed(on("perlmutter", "gpurun", "--check"), LD_LIBRARY_PATH=self.mocks,
                            CUDA_DEVICE_ORDER="FASTEST_FIRST", **{LIST: UUIDS[1]})
        self.assertIn("GPU 1 0000:41:00.0", done.stdout)

    def test_an_excluded_gpu_is_not_counted(self):
        root = self.tree("perlmutter")
        edit(f"{root}/{INFORMATION.format(A100S[0]['pci'])}", "Excluded:\t No", "Excluded:\t Yes")
        self.assertEqual(values(self.plan_of(root, 1, **{LIST: UUIDS[1]}), LIST), ["0"])

    def test_numbers_of_unlike_gpus_are_passed_on_and_still_check(self):
        device = "/sys/bus/pci/devices/0000:41:00.0"
        setup = f"echo 0x2330 >/dev/shm/id && mount --bind /dev/shm/id {device}/device"
        done = self.succeed(after(setup, "perlmutter", "gpurun", "--check"),
                            LD_LIBRARY_PATH=self.mocks, **{LIST: "0"})
        self.assertIn("GPU 0000:c1:00.0", done.stdout)  # the mock's first is the last on the bus


class DisplayCard(NvidiaCase):
    T400 = 0x1fb2

    def with_t400s(self, gpus):
        root = self.tree("perlmutter")
        for gpu in gpus:
            edit(f"{root}/sys/bus/pci/devices/{gpu['pci']}/device", "0x20b0", hex(self.T400))
        return root

    def test_a_t400_before_a100s_is_left_out_unless_it_is_named(self):
        root = self.with_t400s(A100S[:1])
        self.assertEqual(indices(self.plan_of(root, 1)), [1])
        self.assertEqual(indices(self.plan_of(root, 6)), [1, 1, 2, 2, 3, 3])
        self.assertEqual(indices(self.plan_of(root, 1, **{LIST: UUIDS[0]})), [0])

    def test_a_program_that_picks_its_device_finds_the_t400_last_as_under_cuda(self):
        plan = self.plan_of(self.with_t400s(A100S[:1]), 4, "--visible", "all")
        self.assertEqual(indices(plan), [1, 2, 3, 0])

    def test_small_cards_are_used_where_there_is_no_other(self):
        self.assertEqual(indices(self.plan_of(self.with_t400s(A100S), 4)), [0, 1, 2, 3])


class Container(NvidiaCase):
    def bare_plan(self, ranks, **env):
        command = after("mount -t tmpfs none /proc/driver/nvidia", "perlmutter",
                        "gpurun", "--plan", ranks, "--json")
        return json.loads(self.succeed(command, **env).stdout)

    def test_without_the_drivers_files_the_list_is_used_as_it_is_and_so_are_the_cores(self):
        for names in list("3102"), UUIDS[::-1]:
            plan = self.bare_plan(4, **{LIST: ",".join(names)})
            self.assertEqual((values(plan, LIST), plan["warnings"]), (names, []))
            self.assertEqual(values(plan, "CUDA_DEVICE_ORDER"), [None] * 4)
            self.assertEqual([rank["cpus"][0] for rank in plan["ranks"]], [0, 16, 32, 48])

    def test_device_files_that_no_list_vouches_for_are_not_taken_for_gpus(self):
        self.assertEqual(values(self.bare_plan(2), LIST), [None] * 2)


class Mps(NvidiaCase):
    def shares(self, ranks, *options, **env):
        return values(self.plan("perlmutter", ranks, *options, **{LIST: "0"}, **env), SHARE)

    def test_ranks_on_one_gpu_divide_it_only_on_request(self):
        daemon = self.mps_daemon()
        self.assertEqual(self.shares(4, **daemon), [None] * 4)
        self.assertEqual(self.shares(4, "--overlap=1", **daemon), ["25"] * 4)
        self.assertEqual(self.shares(3, "--overlap=1", **daemon), ["34", "33", "33"])
        self.assertEqual(self.shares(3, "--cu-shares", "2,1,1", **daemon), ["50", "25", "25"])

    def test_nothing_is_set_alone_or_against_the_users_word(self):
        daemon = self.mps_daemon()
        self.assertEqual(self.shares(1, **daemon), [None])
        self.assertEqual(self.shares(2, "--no-cu-mask", **daemon), [None] * 2)
        self.assertEqual(self.shares(2, "--overlap=1", **daemon, **{SHARE: "80"}), [None] * 2)

    def test_another_job_or_other_gpus_do_not_inherit_a_ranks_share(self):
        daemon = self.mps_daemon()
        for change, share in ("A=1", "50"), ("SLURM_JOB_ID=2", "none"), (f"{LIST}=3", "none"):
            line = f"gpurun --overlap 1 --rank 0 --ranks 8 env {change} gpurun".split()
            done = self.succeed(on("perlmutter", *line, "sh", "-c", f"echo ${{{SHARE}-none}}"),
                                **daemon)
            self.assertEqual(done.stdout, f"{share}\n", change)

    def test_preset_numbers_are_passed_on_since_they_count_the_daemons_gpus(self):
        plan = self.plan("perlmutter", 2, **{LIST: "1,0"}, **self.mps_daemon())
        self.assertEqual(values(plan, LIST), ["1", "0"])
        self.assertEqual(values(plan, "CUDA_DEVICE_ORDER"), [None] * 2)
        self.assertEqual([rank["numa"] for rank in plan["ranks"]], [[2], [3]])

    def test_without_a_list_clients_get_uuids_since_the_daemon_may_lack_gpus(self):
        self.assertEqual(values(self.plan("perlmutter", 4, **self.mps_daemon()), LIST), UUIDS)

    def test_the_advice_on_clients_follows_the_drivers_version(self):
        for version, limit in ("580.95.05", 48), ("590.44.01", 60):
            setup = ("mount -t tmpfs none /sys/module/nvidia\n"
                     f"echo {version} >/sys/module/nvidia/version")
            done = self.succeed(after(setup, "perlmutter", "gpurun", "--plan", 61, "--json"),
                                **{LIST: "0"}, **self.mps_daemon())
            self.assertIn(f"only {limit} processes", " ".join(json.loads(done.stdout)["advice"]))

    def test_without_a_daemon_the_plan_says_that_ranks_take_turns(self):
        self.assertEqual(self.shares(2), [None] * 2)
        self.assertIn("time-sliced", self.succeed(on("perlmutter", "gpurun", "--plan", 8)).stdout)

    def test_a_dead_daemons_files_do_not_count_even_if_its_number_is_in_use_again(self):
        pipes = self.scratch()
        for name in "control_lock", "nvidia-cuda-mps-control.pid":
            with open(f"{pipes}/{name}", "w") as file:
                print(os.getpid(), file=file)
        self.assertEqual(self.shares(2, CUDA_MPS_PIPE_DIRECTORY=pipes), [None] * 2)


class Mig(NvidiaCase):
    INSTANCES = [f"MIG-{UUIDS[0]}/1/0", f"MIG-{UUIDS[0]}/2/0"]

    def mig_plan(self, ranks, setup="", **env):
        command = after(MIG + setup, "perlmutter", "gpurun", "--plan", ranks, "--json")
        return json.loads(self.succeed(command, **env).stdout)

    def test_instances_are_gpus_that_divide_their_cards_cores(self):
        plan = self.mig_plan(5)
        self.assertEqual(values(plan, LIST), self.INSTANCES + UUIDS[1:])
        self.assertEqual([rank["cpus"] for rank in plan["ranks"][:2]],
                         [numbers("48-55,112-119"), numbers("56-63,120-127")])

    def test_an_instance_whose_capability_is_denied_is_left_out(self):
        plan = self.mig_plan(4, "rm /dev/nvidia-caps/nvidia-cap2")
        self.assertEqual(values(plan, LIST), self.INSTANCES[1:] + UUIDS[1:])

    def test_instances_are_selected_by_either_kind_of_name(self):
        for names in self.INSTANCES[::-1], [f"MIG-{uuid[4:]}" for uuid in UUIDS[2:]]:
            with self.subTest(names):
                self.assertEqual(values(self.mig_plan(2, **{LIST: ",".join(names)}), LIST), names)


class GraceHopper(NvidiaCase):
    def test_gpu_memory_nodes_give_neither_cores_nor_host_memory(self):
        root = self.tree("perlmutter")
        tree, top = Tree("perlmutter", root), "sys/devices/system/node"
        tree.put(top, online="0-11", possible="0-11", has_memory="0-7")
        for node in range(12):
            tree.put(f"{top}/node{node}",
                     distance=" ".join("10" if n == node else "40" if max(n, node) < 4 else "80"
                                       for n in range(12)))
        for node in range(4, 12):  # the last four are spares, without memory
            tree.put(f"{top}/node{node}", **tree.cpuset("cpumap", "cpulist", []),
                     meminfo=f"Node {node} MemTotal: {(node < 8) * 96 << 20} kB")
            tree.link(f"sys/bus/node/devices/node{node}", f"{top}/node{node}")
        for gpu in A100S:
            tree.put(f"proc/driver/nvidia/gpus/{gpu['pci']}",
                     numa_status=f"Node: {4 + gpu['numa']}\nStatus: online")
        plan = self.plan_of(root, 4, "-m")
        self.assertEqual(plan["warnings"], [])
        self.assertEqual([(rank["numa"], rank["cpus"][0], len(rank["cpus"]))
                          for rank in plan["ranks"]],
                         [([3], 48, 32), ([2], 32, 32), ([1], 16, 32), ([0], 0, 32)])


class BothVendors(NvidiaCase):
    def mixed(self, nvidia_count):
        """The workstation, which has two discrete AMD GPUs, with some A100s as well."""
        root = self.tree("workstation")
        for n, gpu in enumerate(A100S[1:1 + nvidia_count]):
            Tree("workstation", root).nvidia_gpu(
                dict(gpu, sysfs_numa_node=-1, card=10 + n, render_minor=140 + n), CHIPS["a100"])
        return root

    def test_the_vendor_with_more_discrete_gpus_wins_and_amd_a_tie(self):
        self.assertEqual(values(self.plan_of(self.mixed(2), 2), "ROCR_VISIBLE_DEVICES"), ["0", "1"])
        self.assertEqual(values(self.plan_of(self.mixed(3), 3), LIST), ["0", "1", "2"])

    def test_a_preset_list_names_the_vendor(self):
        self.assertEqual(values(self.plan_of(self.mixed(1), 2, **{LIST: "0"}), LIST),
                         ["0"] * 2)
        plan = self.plan_of(self.mixed(3), 1, ROCR_VISIBLE_DEVICES="1")
        self.assertEqual(plan["ranks"][0]["gpus"][0]["pci"], "0000:07:00.0")

    def test_only_a_lone_process_follows_its_program(self):
        self.need("nvcc")
        root, program = self.mixed(1), f"{self.scratch()}/kernel"
        subprocess.run(["nvcc", "-cudart", "shared", "-arch=sm_80", "-o", program,
                        f"{TESTS}/programs/kernel.cu"], check=True)
        self.assertEqual(values(self.plan_of(root, 1, program), LIST), ["0"])
        self.assertEqual(values(self.plan_of(root, 2, program), "ROCR_VISIBLE_DEVICES"), ["0", "1"])


class Chips(NvidiaCase):
    def test_the_pci_number_tells_the_target(self):
        """The numbers are from NVIDIA's open kernel modules 595, and the PCI database before."""
        root = self.tree("perlmutter")
        chips = list({
            0x15f8: "sm_60", 0x1b38: "sm_61", 0x1db5: "sm_70", 0x1eb8: "sm_75", 0x21c4: "sm_75",
            0x20f1: "sm_80", 0x2230: "sm_86", 0x25b6: "sm_86", 0x26b5: "sm_89", 0x28b0: "sm_89",
            0x230e: "sm_90", 0x2330: "sm_90", 0x2348: "sm_90", 0x2901: "sm_100", 0x2941: "sm_100",
            0x31c2: "sm_103", 0x2b85: "sm_120", 0x2f04: "sm_120", 0x2e12: "sm_121", 0x29bb: None,
        }.items())
        for first in range(0, len(chips), 4):
            for gpu, (number, _) in zip(A100S, chips[first:]):
                with open(f"{root}/sys/bus/pci/devices/{gpu['pci']}/device", "w") as file:
                    print(f"{number:#06x}", file=file)
            shown = self.succeed(["gpurun", "--machine", root, "--topo", "--json"]).stdout
            self.assertEqual([gpu["target"] for gpu in json.loads(shown)["gpus"]],
                             [target for _, target in chips[first:first + 4]])
