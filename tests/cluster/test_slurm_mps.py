"""--mps under real srun, against the stand-in for NVIDIA's daemon."""
import collections

import slurm
from guest import GuestCase
from mps_node import build_stand_in
import test_slurm_cgroups as cgroups

# Two GPUs that only the driver's files know of.
NVIDIA = """
mount -t tmpfs tmpfs /proc/driver
for n in 0 1; do
    mkdir -p /proc/driver/nvidia/gpus/0000:8$n:00.0
    printf 'GPU UUID: GPU-%s\\nDevice Minor: %s\\n' $n $n \\
        >/proc/driver/nvidia/gpus/0000:8$n:00.0/information
    mknod /dev/nvidia$n c 1 $((3 + 2 * n))
done
"""

HELPERS = """
await() { for try in $(seq 600); do eval "$*" && return; sleep 0.1; done; false; }
printed() { await "[ \\$(wc -l <out) -ge $1 ]"; }
leftovers() {
    cat /proc/[0-9]*/stat 2>&1 | grep -E '(gpurun|cuda)-mps. [^Z]' || :
    ls /dev/shm | grep mps || :
}
cd /tmp; rm -f go first; : >out
"""


class Steps(GuestCase):
    """With proctrack/cgroup, Slurm kills all that is left of a step when its last task ends."""
    hardware = "-m 1G -smp 4"
    programs, plugins = cgroups.Confined.programs + ["scancel"], cgroups.Confined.plugins

    @classmethod
    def write_root(cls, root):
        super().write_root(root)
        build_stand_in(f"{root}/usr/bin")

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.shell.source(
            f"{NVIDIA}mkdir /sys/fs/cgroup/system.slice\n"
            "echo +cpuset +cpu +memory >/sys/fs/cgroup/system.slice/cgroup.subtree_control\n"
            + slurm.start_script("/tmp", dict(node1="CPUs=4 Gres=gpu:2"), cgroups.SETTINGS,
                                 "Name=gpu File=/dev/nvidia[0-1]",
                                 cgroups.CGROUP.replace("Devices=yes", "Devices=no")))

    def daemons(self, script):
        """How many clients each daemon had. The script must leave nothing behind."""
        clients, said = self.probes(
            f"{HELPERS}{script}\nwait; cat out; await '[ -z \"$(leftovers)\" ]' || leftovers")
        self.assertEqual([line for line in said if "mps" in line.lower()], [])
        counts = collections.Counter(client["daemon"] for client in clients)
        self.assertNotIn(None, counts)
        return sorted(counts.values())

    def test_a_step_leaves_neither_daemon_nor_file(self):
        for _ in range(5):
            self.assertEqual(self.daemons("srun -n4 --gres=gpu:2 gpurun --mps mps-client go >>out &"
                                          "printed 4; touch go; wait $!"), [2, 2])

    def test_tasks_that_slurm_gave_one_gpu_share_its_daemon(self):
        self.assertEqual(self.daemons(
            "srun -n4 --gres=gpu:2 --gpu-bind=map_gpu:0,1 gpurun --mps mps-client go >>out &"
            "printed 4; touch go; wait $!"), [2, 2])

    def test_the_end_of_one_job_does_not_take_the_daemon_of_another(self):
        self.assertEqual(self.daemons("""
            srun -n2 --gres=gpu:1 gpurun --mps mps-client first >>out & first=$!; printed 2
            srun -n2 --gres=gpu:1 gpurun --mps mps-client go >>out & printed 4
            touch first; wait $first; touch go; wait $!"""), [2, 2])

    def test_a_cancelled_job_leaves_nothing(self):
        self.assertEqual(self.daemons("""
            srun -J doomed -n4 --gres=gpu:1 gpurun --mps mps-client go >>out 2>/dev/null &
            printed 4; scancel -n doomed"""), [4])
