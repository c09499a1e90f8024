"""A virtual machine with a real kernel and several NUMA nodes. Its GPUs are ATI display adapters
behind each node's PCI bridge, which a made-up KFD topology names."""
import glob
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest

from audited import FUNCTIONS, build_worker
from harness import GPURUN, MACHINES, TESTS, Case
from shell import Shell
from tree import Tree

KERNEL = os.environ.get("GUEST_KERNEL") or f"{os.environ.get('TMPDIR', '/tmp')}/guest-vmlinuz"
QEMU = "qemu-system-x86_64"

INIT = """\
#!/bin/busybox sh
/bin/busybox --install -s /busybox
export PATH=/usr/bin:/usr/sbin:/busybox
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t cgroup2 cgroup2 /sys/fs/cgroup
echo +cpuset +cpu +memory >/sys/fs/cgroup/cgroup.subtree_control
mkdir /dev/shm /dev/dri
for place in class devices/virtual; do mount --bind /made-up/sys/$place /sys/$place; done
mknod /dev/kfd c 1 5
for minor in $(seq 128 {last_minor}); do mknod /dev/dri/renderD$minor c 226 $minor; done
ip link set lo up
stty raw -echo
echo the guest is up
exec sh /dev/console
"""

# usage: on-gpu COMMAND...   runs it with a queue on the first GPU that its list names
ON_GPU = """\
#!/bin/sh
queue=/sys/class/kfd/kfd/proc/$$/queues/0
mkdir -p $queue
echo 0 >$queue/type
cat /sys/class/kfd/kfd/topology/nodes/$((${ROCR_VISIBLE_DEVICES%%,*} + 1))/gpu_id >$queue/gpuid
exec "$@" 9</dev/kfd
"""


def copy_with_libraries(root, files):
    """Each file, and every library that it needs, to the same path under root."""
    listing = subprocess.run(["ldd", *files], capture_output=True, text=True).stdout
    for path in {*files, *re.findall(r"(/\S+) \(0x", listing)}:
        os.makedirs(root + os.path.dirname(path), exist_ok=True)
        shutil.copy(path, root + path)


def libraries(*names):
    return [path for name in names for path in glob.glob(f"/usr/lib/x86_64-linux-gnu/{name}")]


class GuestCase(Case):
    """Boots one guest for the class."""
    hardware = ""   # QEMU's options for CPUs, memory and NUMA nodes
    gpu_nodes = []  # the NUMA node of each GPU
    programs = []   # what the guest needs from the host, besides gpurun
    plugins = []

    @classmethod
    def setUpClass(cls):
        for program in (QEMU, "busybox", "cpio", *cls.programs):
            if not shutil.which(program):
                raise unittest.SkipTest(f"{program} is not installed")
        if not os.path.exists(KERNEL):
            raise unittest.SkipTest(f"there is no {KERNEL}: run tests/cluster/get-kernel")
        with tempfile.TemporaryDirectory(prefix="gpurun-guest-") as work:
            cls.write_root(f"{work}/root")
            subprocess.run("find . | cpio --quiet -o -H newc -R 0:0 >../initrd", shell=True,
                           cwd=f"{work}/root", check=True)
            cls.shell = Shell([
                QEMU, "-nodefaults", "-display", "none", "-serial", "stdio", "-no-reboot",
                "-cpu", "Nehalem", *cls.hardware.split(), *cls.gpu_options(),
                "-kernel", KERNEL, "-initrd", f"{work}/initrd",
                "-append", "console=ttyS0 loglevel=1 panic=-1 mitigations=off"
                           " numa_balancing=disable cryptomgr.notests"])
            cls.addClassCleanup(cls.shell.close)
            cls.shell.read_through("the guest is up", timeout=300)

    @classmethod
    def gpu_buses(cls):
        return [0x41 + 8 * gpu for gpu in range(len(cls.gpu_nodes))]

    @classmethod
    def gpu_options(cls):
        for bus, node in zip(cls.gpu_buses(), cls.gpu_nodes):
            yield from ["-device", f"pxb,id=b{bus},bus=pci.0,bus_nr={bus - 1},numa_node={node}",
                        "-device", f"ati-vga,bus=b{bus},addr=0,romfile="]

    @classmethod
    def write_root(cls, root):
        for directory in ("busybox", "dev", "etc", "proc", "sys", "tmp", "usr/bin"):
            os.makedirs(f"{root}/{directory}")
        os.symlink("usr/bin", f"{root}/bin")
        os.symlink("busybox", f"{root}/usr/bin/sh")
        subprocess.run(["cc", "-O", "-o", f"{root}/usr/bin/probe", f"{TESTS}/cluster/probe.c",
                        "-lnuma"], check=True)
        build_worker(f"{root}/usr/bin/worker")
        copy_with_libraries(root, [GPURUN, *map(shutil.which, ["busybox", *cls.programs]),
                                   *libraries("libhwloc.so.15", "libnuma.so.1", *cls.plugins)])
        os.symlink(GPURUN, f"{root}/usr/bin/gpurun")

        MACHINES["guest"] = dict(cpu="", sockets=1, numa=1, cores=1, l3=1, gpus=[
            ("mi250x", f"0000:{bus:02x}", 0) for bus in cls.gpu_buses()])
        Tree("guest", f"{root}/made-up").kfd()
        del MACHINES["guest"]

        for name, text in {"init": INIT.format(last_minor=127 + len(cls.gpu_nodes)),
                           "etc/passwd": "root:x:0:0::/:/bin/sh\n", "etc/group": "root:x:0:\n",
                           "etc/hosts": "", "usr/bin/on-gpu": ON_GPU}.items():
            with open(f"{root}/{name}", "w") as file:
                file.write(text)
        for script in "init", "usr/bin/on-gpu":
            os.chmod(f"{root}/{script}", 0o755)

    def job(self, script):
        """The output of a script that starts workers, which are stopped afterwards."""
        return self.shell.run(f"cd $(mktemp -d); set +e\n{FUNCTIONS}\n{script}\n"
                              "touch stop; wait; rm -rf /sys/class/kfd/kfd/proc/*")

    def probes(self, script):
        """What each `probe` of the script printed, and the other lines."""
        lines = self.shell.run(script).splitlines()
        return ([json.loads(line) for line in lines if line.startswith("{")],
                [line for line in lines if not line.startswith("{")])
