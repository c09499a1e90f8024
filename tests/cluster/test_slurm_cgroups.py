"""Real Slurm that confines tasks with real cpuset and device cgroups, in a virtual machine.
GPUs 0 and 1 are at CPUs 4-7, GPUs 2 and 3 at CPUs 0-3."""
import slurm
from guest import GuestCase

SETTINGS = """\
TaskPlugin=task/cgroup,task/affinity
ProctrackType=proctrack/cgroup"""

CGROUP = """\
CgroupPlugin=cgroup/v2
IgnoreSystemd=yes
ConstrainCores=yes
ConstrainDevices=yes"""


class ConfinedCase(GuestCase):
    hardware = " ".join([
        "-m 1G -smp 8,sockets=2,cores=4",
        *(f"-object memory-backend-ram,id=m{node},size=512M "
          f"-numa node,nodeid={node},cpus={4 * node}-{4 * node + 3},memdev=m{node}"
          for node in (0, 1))])
    gpu_nodes = [1, 1, 0, 0]
    programs = ["slurmctld", "slurmd", "slurmstepd", "sinfo", "srun"]
    plugins = [f"slurm-wlm/{name}*.so" for name in (
        "libslurm", "*_none", "cgroup_v2", "gres_gpu", "gpu_generic", "hash_", "launch_",
        "mpi_pmi2", "preempt_", "prep_", "priority_basic", "proctrack_cgroup", "route_default",
        "sched_", "select_", "task_")] + ["libgcc_s.so.1"]

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.shell.source(
            "mkdir /sys/fs/cgroup/system.slice\n"
            "echo +cpuset +cpu +memory >/sys/fs/cgroup/system.slice/cgroup.subtree_control\n"
            + slurm.start_script(
                "/tmp", dict(node1="Sockets=2 CoresPerSocket=4 Gres=gpu:4"), SETTINGS,
                "Name=gpu File=/dev/dri/renderD[128-129] Cores=4-7\n"
                "Name=gpu File=/dev/dri/renderD[130-131] Cores=0-3", CGROUP))


class Confined(ConfinedCase):
    def srun(self, options):
        """Each rank's GPU, CU mask and CPUs."""
        probes, _ = self.probes(f"srun {options} gpurun probe")
        probes.sort(key=lambda one: int(one["SLURM_PROCID"]))
        return [(one["devices"][int(one["ROCR_VISIBLE_DEVICES"])], one["HSA_CU_MASK"], one["cpus"])
                for one in probes]

    def assert_near_and_apart(self, ranks):
        cpus = [cpu for _, _, cpus in ranks for cpu in cpus]
        self.assertEqual(len(cpus), len(set(cpus)))
        for gpu, _, cpus in ranks:
            self.assertEqual({cpu // 4 for cpu in cpus}, {self.gpu_nodes[gpu]}, ranks)

    def test_a_step_with_all_gpus_gets_the_nodes_plan(self):
        self.assertEqual(self.srun("-n4 -c2 --gres=gpu:4"), [
            (0, None, [4, 5]), (1, None, [6, 7]), (2, None, [0, 1]), (3, None, [2, 3])])

    def test_ranks_that_all_see_gpu_0_do_not_divide_it(self):
        ranks = self.srun("-n4 -c2 --gpus-per-task=1")
        self.assertEqual(sorted(rank[:2] for rank in ranks), [(gpu, None) for gpu in range(4)])
        self.assert_near_and_apart(ranks)

    def test_ranks_bound_to_the_closest_gpus_divide_them(self):
        ranks = self.srun("-n8 --gres=gpu:4 --gpu-bind=closest")
        self.assertEqual(sorted(gpu for gpu, _, _ in ranks), [0, 0, 1, 1, 2, 2, 3, 3])
        self.assertEqual(len({rank[:2] for rank in ranks if rank[1]}), 8)
        self.assert_near_and_apart(ranks)

    def test_a_step_with_some_gpus_divides_those(self):
        ranks = self.srun("-n4 --gres=gpu:2 --gres-flags=enforce-binding")
        self.assertEqual(len({gpu for gpu, _, _ in ranks}), 2)
        self.assertEqual(len({rank[:2] for rank in ranks if rank[1]}), 4)
        self.assert_near_and_apart(ranks)
