"""A real kernel whose NUMA nodes are as odd as they come. Core c has the CPUs 2c and 2c + 1.

    node   CPUs   memory   GPU
    0      0-3    256 MiB  1
    1      is offline
    2      4-7    128 MiB  0
    3      8-11   none     2
    4      none   256 MiB
"""
from guest import GuestCase

PAGES_PER_MIB = 256
DISTANCES = {(0, 2): 30, (0, 3): 30, (0, 4): 40, (2, 3): 12, (2, 4): 20, (3, 4): 20,
             (0, 1): 40, (1, 2): 40, (1, 3): 40, (1, 4): 40}


def nodes_used(probe):
    return [node for node, pages in enumerate(probe["pages"]) if pages]


class OddNodes(GuestCase):
    # Node 1 is offline because its CPUs are never plugged in.
    hardware = " ".join([
        "-m 640M -smp 4,maxcpus=16,sockets=4,cores=2,threads=2",
        *(f"-object memory-backend-ram,id=m{node},size={size}M"
          for node, size in ((0, 256), (2, 128), (4, 256))),
        "-numa node,nodeid=0,cpus=0-3,memdev=m0 -numa node,nodeid=1,cpus=4-7",
        "-numa node,nodeid=2,cpus=8-11,memdev=m2 -numa node,nodeid=3,cpus=12-15",
        "-numa node,nodeid=4,memdev=m4",
        *(f"-numa dist,src={a},dst={b},val={far}" for (a, b), far in DISTANCES.items()),
        *(f"-device Nehalem-x86_64-cpu,socket-id={socket},core-id={core},thread-id={thread}"
          for socket in (2, 3) for core in (0, 1) for thread in (0, 1))])
    gpu_nodes = [2, 0, 3]
    programs = ["numactl"]

    def ranks(self, count, options="", before=""):
        return self.probes(f"{before}\nfor rank in $(seq 0 {count - 1}); do "
                           f"gpurun --rank $rank --ranks {count} {options} probe; done")

    def in_cpuset(self, cpus, nodes):
        group = f"/sys/fs/cgroup/{self._testMethodName}"
        return (f"mkdir -p {group}; echo {cpus} >{group}/cpuset.cpus; "
                f"echo {nodes} >{group}/cpuset.mems; echo $$ >{group}/cgroup.procs")

    def test_the_guest_is_as_described(self):
        self.assertEqual(self.shell.run("cd /sys/devices/system/node; cat online has_cpu has_memory"
                                        ).split(), ["0,2-4", "0,2-3", "0,2,4"])

    def test_each_rank_runs_on_its_gpus_node(self):
        probes, said = self.ranks(3)
        self.assertEqual([(one["ROCR_VISIBLE_DEVICES"], one["cpus"]) for one in probes],
                         [("0", [4, 5, 6, 7]), ("1", [0, 1, 2, 3]), ("2", [8, 9, 10, 11])])
        self.assertEqual(said, [])

    def test_ranks_that_share_a_gpu_get_whole_cores(self):
        self.assertEqual([one["cpus"] for one in self.ranks(6)[0]],
                         [[4, 5], [6, 7], [0, 1], [2, 3], [8, 9], [10, 11]])

    def test_pages_land_near_the_gpu_or_on_the_nearest_node_that_has_memory(self):
        for option in "-m", "-l":
            probes, _ = self.ranks(3, option)
            self.assertEqual([nodes_used(one) for one in probes], [[2], [0], [2]], option)

    def test_both_options_replace_an_inherited_policy_and_the_default_keeps_it(self):
        for option, nodes in ("-m", [2]), ("-l", [2]), ("", [4]):
            probes, _ = self.probes(f"numactl -m 4 gpurun --rank 0 --ranks 3 {option} probe")
            self.assertEqual(nodes_used(probes[0]), nodes, option)

    def test_local_memory_spills_and_bound_memory_does_not(self):
        (probe,), _ = self.probes("gpurun --rank 0 --ranks 3 -l probe 150")
        self.assertGreater(probe["pages"][2], 50 * PAGES_PER_MIB)
        self.assertGreater(len(nodes_used(probe)), 1)
        _, said = self.probes("gpurun --rank 0 --ranks 3 -m probe 150 || echo status $?")
        self.assertIn("status 137", said)

    def test_a_cpuset_without_the_gpus_cores_gives_the_nearest_and_one_warning(self):
        probes, said = self.ranks(2, before=self.in_cpuset("0-3,8-11", "0,2,4")
                                  + "; export ROCR_VISIBLE_DEVICES=0")
        for probe in probes:
            self.assertLessEqual({8, 9} if probe is probes[0] else {10, 11}, set(probe["cpus"]))
        self.assertFalse(set(probes[0]["cpus"]) & set(probes[1]["cpus"]))
        self.assertEqual(len(said), 1, said)
        self.assertIn("warning", said[0])

    def test_a_lone_rank_in_a_cpuset_takes_the_gpu_that_has_cores(self):
        (probe,), said = self.ranks(1, before=self.in_cpuset("0-3", "0,2,4"))
        self.assertEqual((probe["ROCR_VISIBLE_DEVICES"], probe["cpus"], said),
                         ("1", [0, 1, 2, 3], []))

    def test_a_cpuset_without_the_near_memory_still_runs(self):
        probes, _ = self.ranks(3, "-m", before=self.in_cpuset("0-11", "0"))
        self.assertEqual([nodes_used(one) for one in probes], [[0]] * 3)

    def test_cpus_that_go_offline_and_come_back_are_noticed_despite_the_cache(self):
        def switch(state, *cpus):
            self.shell.run("; ".join(f"echo {state} >/sys/devices/system/cpu/cpu{cpu}/online"
                                     for cpu in cpus))

        self.ranks(3)
        self.addCleanup(switch, 1, 5, 8, 9, 10, 11)
        switch(0, 5, 8, 9)
        self.assertEqual([one["cpus"] for one in self.ranks(3)[0]],
                         [[4, 6, 7], [0, 1, 2, 3], [10, 11]])
        switch(0, 10, 11)
        cpus = [cpu for one in self.ranks(3)[0] for cpu in one["cpus"]]
        self.assertEqual(len(cpus), len(set(cpus)))
        switch(1, 5, 8, 9, 10, 11)
        self.assertEqual([one["cpus"] for one in self.ranks(3, before="taskset -p fff $$")[0]],
                         [[4, 5, 6, 7], [0, 1, 2, 3], [8, 9, 10, 11]])
