"""What the tests of --check, --topo and NVIDIA's GPUs share: mock libraries and changed nodes."""
import fcntl
import glob
import os
import subprocess

from harness import TESTS, Case, on

LIBRARY_PATTERNS = ("/usr/lib/{}*", "/usr/lib/*/{}*", "/usr/local/nvidia/lib64/{}*",
                    "/opt/rocm*/lib/{}*")

# Puts instances 1/0 and 2/0 on perlmutter's GPU 0, whose device minor is 3.
MIG = """
cp -r /proc/driver /dev/shm/driver && mount --bind /dev/shm/driver /proc/driver
mkdir /dev/nvidia-caps
for part in 1:gi1 2:gi1/ci0 3:gi2 4:gi2/ci0; do
    folder=/proc/driver/nvidia/capabilities/gpu3/mig/${part#*:}
    mkdir -p $folder
    printf 'DeviceFileMinor: %s\\nDeviceFileMode: 292\\n' ${part%:*} >$folder/access
    touch /dev/nvidia-caps/nvidia-cap${part%:*}
done
"""


def after(setup, machine, *command):
    """The command line that runs a command on a simulated machine after some shell commands."""
    return on(machine, "sh", "-ec", f'{setup}\nexec "$@"', "sh", *command)


def installed(library):
    return [path for pattern in LIBRARY_PATTERNS for path in glob.glob(pattern.format(library))]


def without(library):
    """Shell commands after which the library cannot be loaded."""
    return "\n".join(f"mount --bind /dev/null {path}" for path in installed(library)
                     if not os.path.islink(path))


class VendorCase(Case):
    @classmethod
    def setUpClass(cls):
        cls.mocks = cls.class_scratch()
        for source, library in ("nvidia", "libcuda.so.1"), ("meddler", "meddler.so"):
            subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", f"{TESTS}/mocks/{source}.c",
                            "-o", f"{cls.mocks}/{library}", "-ldl", "-pthread"], check=True)
        os.symlink("libcuda.so.1", f"{cls.mocks}/libnvidia-ml.so.1")

    def mps_daemon(self):
        """The variables of a job on a node where the MPS daemon runs."""
        pipes = self.scratch()
        lock = open(f"{pipes}/control_lock", "w")
        self.addCleanup(lock.close)
        fcntl.lockf(lock, fcntl.LOCK_EX)
        return dict(CUDA_MPS_PIPE_DIRECTORY=pipes, MOCK_MPS="100")
