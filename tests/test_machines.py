"""Plans for odd nodes, read from trees of sysfs that the tests write."""
import glob
import json
import os
import shutil

from harness import BUILD, ROOT, Case, numbers, on
from tree import KFD, Tree, as_list, properties

CPU, NODE = "sys/devices/system/cpu", "sys/devices/system/node"

SLOW_CORES = r"""
#include "machine/machine.h"
int main(int argc, char **argv) {
    AUTO(machine) machine = {0};
    struct error err;
    if (!(argc > 1 ? machine_file_load(&machine, argv[1], &err)
                   : machine_read(&machine, environ, &err)))
        return 1;
    for (unsigned core = 0; core < machine.topology.count.cores; core++)
        putchar(machine.topology.cores[core].slow ? 's' : 'F');
}
"""


class OddTree(Tree):
    """`nodes` gives the cores of each NUMA node, which is a socket, and `gpus` the `numa_node` of
    each MI210. Core c has the CPUs c and c + cores."""

    def __init__(self, root, nodes, gpus, offline="", no_memory=(), distances=None):
        self.root = root
        nodes = {node: numbers(cores) for node, cores in nodes.items()}
        count = sum(map(len, nodes.values()))
        threads = [[cpu for cpu in (core, core + count) if cpu not in numbers(offline)]
                   for core in range(count)]
        self.t = dict(cpus=2 * count, core_cpus=threads, numa_cores={0: [], **nodes})
        self.put(CPU, online=as_list(sum(threads, [])), offline=offline,
                 possible=f"0-{2 * count - 1}", present=f"0-{2 * count - 1}", kernel_max=8191)
        self.put(NODE, online=as_list(nodes), possible=as_list(nodes))
        for cpu in numbers(offline):
            self.put(f"{CPU}/cpu{cpu}", online=0)
        for node, cores in nodes.items():
            self.write_socket(node, cores)
            self.put(
                f"{NODE}/node{node}", **self.cpuset("cpumap", "cpulist", cores),
                meminfo=f"Node {node} MemTotal: {0 if node in no_memory else 1 << 24} kB",
                distance=" ".join(
                    str(10 if other == node else (
                        distances or {}).get(frozenset((node, other)), 32))
                    for other in sorted(nodes)))
        self.put("proc", cpuinfo="")
        self.put("dev", kfd=b"")
        self.member("kfd", KFD)
        self.put(f"{KFD}/topology/nodes/0", gpu_id=0,
                 properties=properties(cpu_cores_count=count, simd_count=0))
        for index, node in enumerate(gpus):
            self.write_gpu(index, node)

    def write_socket(self, node, cores):
        package = self.cpuset("package_cpus", "package_cpus_list", cores)
        for core in cores:
            for cpu in self.t["core_cpus"][core]:
                self.put(f"{CPU}/cpu{cpu}/topology", physical_package_id=node, core_id=core,
                         package_cpus=package["package_cpus"],
                         core_cpus=self.cpuset("mask", "list", [core])["mask"])

    def write_gpu(self, index, node):
        bus, here = 16 * index + 2, f"{KFD}/topology/nodes/{index + 1}"
        device = self.pci(f"0000:{bus:02x}:00.0", node, 0x038000, 0x1002, 0x740f, "amdgpu")
        if node < 0:  # the kernel calls every CPU local, and KFD links the GPU to node 0
            for function in (device, device.rpartition("/")[0]):
                self.put(
                    function,
                    **self.cpuset("local_cpus", "local_cpulist", range(len(self.t["core_cpus"]))))
        self.drm(device, index, 128 + index)
        self.put(
            here, gpu_id=1000 + index, name="aldebaran",
            properties=properties(simd_count=416, simd_per_cu=4, array_count=8,
                                  simd_arrays_per_engine=1, gfx_target_version=90010,
                                  vendor_id=0x1002, device_id=0x740f, domain=0,
                                  location_id=bus << 8, drm_render_minor=128 + index,
                                  io_links_count=1))
        self.put(
            f"{here}/io_links/0", properties=properties(type=2, node_from=index + 1,
                                                        node_to=max(node, 0), weight=20))


class OddMachines(Case):
    def build(self, *shape, **details):
        self.root = self.scratch()
        OddTree(self.root, *shape, **details)

    def rows(self, count, *options, warnings=0, **env):
        """The GPU, the CPUs and the NUMA nodes of each rank."""
        plan = json.loads(
            self.succeed(["gpurun", "--machine", self.root, "--plan", count, "--json", *options],
                         **env).stdout)
        self.assertEqual(len(plan["warnings"]), warnings, plan["warnings"])
        return [(rank["gpus"][0]["index"], as_list(rank["cpus"]), rank["numa"])
                for rank in plan["ranks"]]

    def test_sparse_numa_nodes_keep_the_kernels_numbers(self):
        self.build({0: "0-3", 8: "4-7", 252: "8-11"}, [252, 8, 0])
        self.assertEqual(self.rows(3, "-m"), [(0, "8-11,20-23", [252]), (1, "4-7,16-19", [8]),
                                              (2, "0-3,12-15", [0])])

    def test_numa_nodes_whose_cpus_alternate_are_kept_apart(self):
        self.build({0: "0,2,4,6", 1: "1,3,5,7"}, [1, 0])
        self.assertEqual(self.rows(4, "--no-smt"), [(0, "1,3", [1]), (0, "5,7", [1]),
                                                    (1, "0,2", [0]), (1, "4,6", [0])])

    def test_a_node_without_cpus_shifts_no_gpu_to_another_node(self):
        self.build({0: "", 1: "0-3", 2: "4-7"}, [2, 1])
        self.assertEqual(self.rows(2, "-m"), [(0, "4-7,12-15", [2]), (1, "0-3,8-11", [1])])

    def test_a_gpu_on_a_node_without_cpus_gets_the_nearest_cores(self):
        self.build({0: "0-3", 1: "4-7", 2: ""}, [2, 0], distances={frozenset((1, 2)): 12})
        self.assertEqual([row[:2] for row in self.rows(2)], [(0, "4-7,12-15"), (1, "0-3,8-11")])

    def test_a_node_without_memory_gives_its_cores_and_the_nearest_node_its_memory(self):
        self.build({0: "0-3", 1: "4-7", 2: "8-11"}, [1, 0], no_memory=[1],
                   distances={frozenset((1, 2)): 12})
        self.assertEqual(self.rows(2, "-m"), [(0, "4-7,16-19", [2]), (1, "0-3,12-15", [0])])

    def test_offline_cpus_are_given_to_nobody(self):
        self.build({0: "0-3", 1: "4-7"}, [0, 1], offline="1,9,4,15")
        self.assertEqual(self.rows(2), [(0, "0,2-3,8,10-11", [0]), (1, "5-7,12-14", [1])])
        self.assertEqual(self.rows(2, "--no-smt"), [(0, "0,2-3", [0]), (1, "5-7,12", [1])])

    def test_a_lone_rank_avoids_the_gpu_whose_socket_is_offline(self):
        self.build({0: "0-3", 1: "4-7"}, [1, 0], offline="4-7,12-15")
        self.assertEqual(self.rows(1)[0][1], "0-3,8-11")

    def test_a_numa_node_of_minus_one_means_an_even_split_and_not_node_0(self):
        self.build({0: "0-3", 1: "4-7"}, [-1, -1, -1])
        self.assertEqual(self.rows(2, "--no-smt"), [(0, "0-3", [0]), (1, "4-7", [1])])
        self.assertEqual([row[1] for row in self.rows(4, "--no-smt", warnings=1)],
                         ["0-1", "2-3", "4-5", "6-7"])

    def test_a_gpu_of_unknown_locality_takes_the_cores_that_a_known_one_leaves(self):
        self.build({0: "0-3", 1: "4-7"}, [-1, 0])
        self.assertEqual(self.rows(2, "--no-smt"), [(0, "4-7", [1]), (1, "0-3", [0])])

    def test_a_copy_with_only_the_class_and_cpus_of_each_device_is_enough(self):
        self.build({0: "0-19", 1: "20-39"}, [1, 0])
        for links in glob.glob(f"{self.root}/{KFD}/topology/nodes/*/io_links"):
            shutil.rmtree(links)
        for link in glob.glob(f"{self.root}/sys/bus/pci/devices/*"):
            device = os.path.realpath(link)
            os.remove(link)
            os.mkdir(link)
            for name in "class", "local_cpus":
                shutil.copy(f"{device}/{name}", link)
        self.assertEqual(self.rows(2, "--no-smt"), [(0, "20-39", [1]), (1, "0-19", [0])])

    def test_a_gpu_is_near_its_own_node_whatever_the_bridge_above_it_says(self):
        self.build({0: "0-3", 1: "4-7"}, [1, 0])
        devices = f"{self.root}/sys/bus/pci/devices"
        shutil.copy(f"{devices}/0000:12:00.0/local_cpus", f"{devices}/0000:02:00.0/..")
        self.assertEqual(self.rows(2, "--no-smt"), [(0, "4-7", [1]), (1, "0-3", [0])])

    def test_cpus_beyond_1024_are_split_like_the_others(self):
        self.build({0: "0-271", 1: "272-543"}, [1, 0])
        self.assertEqual(self.rows(2), [(0, "272-543,816-1087", [1]), (1, "0-271,544-815", [0])])
        self.assertEqual(self.rows(1, "--cpus", "1020-1030"), [(0, "1020-1030", [1])])


class SlowCores(Case):
    def setUp(self):
        self.program, self.file = f"{self.scratch()}/slow", f"{self.scratch()}/node.xml"
        needs = self.succeed(["nm", "-D", f"{BUILD}/gpurun"]).stdout
        objects = [f"{BUILD}/obj/{os.path.relpath(source, ROOT)[:-1]}o"
                   for source in glob.glob(f"{ROOT}/src/*/**/*.c", recursive=True)]
        self.succeed(["cc", "-D_GNU_SOURCE", f"-I{ROOT}/src", "-o", self.program, *objects, "-xc",
                      "-", "-ldl", *["-fsanitize=address,undefined"] * ("__asan" in needs)],
                     stdin=SLOW_CORES)

    def test_intels_efficiency_cores_are_known_live_from_the_cache_and_from_a_saved_file(self):
        script = f'"$0" && "$0" && gpurun --save {self.file} && "$0" {self.file}'
        self.assertEqual(self.succeed(on("hybrid", "sh", "-c", script, self.program)).stdout,
                         ("F" * 8 + "s" * 8) * 3)
        self.assertEqual(self.succeed(on("workstation", self.program)).stdout, "F" * 16)

    def test_arms_little_cores_are_slow_but_its_slightly_slower_big_ones_are_not(self):
        tree = OddTree(self.scratch(), {0: "0-3"}, [])
        for cpu, capacity in enumerate([718, 997, 731, 1024]):
            tree.put(f"{CPU}/cpu{cpu}", cpu_capacity=capacity)
        self.assertEqual(self.succeed([self.program, tree.root]).stdout, "sFsF")

    def test_lstopos_kinds_count_by_type_or_capacity_but_not_by_frequency(self):
        self.need("lstopo-no-graphics")
        xml = self.succeed(["lstopo-no-graphics", "-i", "core:4 pu:1", "--of", "xml"]).stdout
        for name, values, expected in [("CoreType", ("IntelCore", "IntelAtom"), "FFss"),
                                       ("LinuxCapacity", (446, 1024), "ssFF"),
                                       ("FrequencyMaxMHz", (5200, 3900), "FFFF")]:
            kinds = "".join(f'<cpukind cpuset="{cpus}"><info name="{name}" value="{value}"/>'
                            "</cpukind>" for cpus, value in zip(("0x3", "0xc"), values))
            with open(self.file, "w") as f:
                f.write(xml.replace("</topology>", f"{kinds}</topology>"))
            self.assertEqual(self.succeed([self.program, self.file]).stdout, expected)
