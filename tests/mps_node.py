"""What the tests of --mps share: the stand-in for NVIDIA's daemon, and what it may leave behind."""
import glob
import json
import os
import subprocess
import time

from harness import TESTS

CONTROL = "nvidia-cuda-mps-control"


def build_stand_in(directory):
    subprocess.run(["cc", "-D_GNU_SOURCE", f"{TESTS}/mocks/mps.c", "-o", f"{directory}/{CONTROL}"],
                   check=True)
    os.symlink(CONTROL, f"{directory}/mps-client")


def clients_in(output):
    return [json.loads(line) for line in output.splitlines() if line.startswith("{")]


def processes(journal):
    """The names of the keepers, daemons and servers that were started with this journal."""
    found = {}
    for folder in glob.glob("/proc/[0-9]*"):
        try:
            with open(f"{folder}/comm", "rb") as comm, open(f"{folder}/environ", "rb") as env:
                name = os.fsdecode(comm.read()).strip()
                if name in ("gpurun-mps", CONTROL[:15]) and journal.encode() in env.read():
                    found[int(folder[6:])] = name
        except OSError:
            pass
    return found


def files():
    """On a simulated node, whose /dev/shm is its own."""
    return glob.glob("/dev/shm/gpurun-mps*")


def eventually(condition):
    """False only after a minute."""
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.005)
    return condition()


def leftovers(journal):
    eventually(lambda: not processes(journal) and not files())
    return [*processes(journal).values(), *files()]


if __name__ == "__main__":
    print("left:", *leftovers(os.environ["MOCK_MPS_JOURNAL"]))
