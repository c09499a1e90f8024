"""Simulated nodes that stay up, so that a launch under stand-ins costs about a millisecond."""
import collections
import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile

from harness import ENV, TESTS, Case, numbers, on, truth

# `env` changes the parent's variables: None unsets one, and "$$" is the process's PID.
# Without `cpus` it has its parent's affinity.
Process = collections.namedtuple("Process", "argv env cpus", defaults=[{}, None])
Done = collections.namedtuple("Done", "returncode stdout stderr")

# What a program got: `gpus` in the runtime's order and the machine's numbers, and `cus` for each
# of them that has a mask.
Got = collections.namedtuple("Got", "gpus cus cpus env said")

WITNESS = ["witness", "--no-gpu"]
CONTAINER = "container"  # as an ancestor's name, it starts a PID namespace


def typed(line, *more, cpus=None):
    """The process that a shell would start for "NAME=value... COMMAND..."."""
    words, env = [*shlex.split(line), *more], {}
    while re.match(r"\w+=", words[0]):
        name, _, env[name] = words.pop(0).partition("=")
    return Process(words, env, numbers(cpus) if cpus else None)


def build_stand_in():
    """Once for each version of the source."""
    with open(f"{TESTS}/stand_in.c", "rb") as source:
        digest = hashlib.sha256(source.read()).hexdigest()[:12]
    directory = f"{tempfile.gettempdir()}/gpurun-sim-{os.getuid()}"
    os.makedirs(directory, 0o700, exist_ok=True)
    program = f"{directory}/stand_in-{digest}"
    if not os.path.exists(program):
        subprocess.run(["cc", "-O", "-D_GNU_SOURCE", "-o", f"{program}.{os.getpid()}",
                        f"{TESTS}/stand_in.c"], check=True)
        os.rename(f"{program}.{os.getpid()}", program)
    return program


def request(file, process):
    words = [file, ",".join(map(str, process.cpus or []))]
    words += [name if value is None else f"{name}={value}" for name, value in process.env.items()]
    data = b"".join(os.fsencode(str(word)) + b"\0" for word in [*words, "", *process.argv])
    return b"%08d" % len(data) + data


class Node:
    """One run of the simulator, for a machine such as "frontier --hide-gpus 0-3"."""

    def __init__(self, machine, env=ENV):
        self.program = build_stand_in()
        self.names = tempfile.TemporaryDirectory(prefix="gpurun-test-")
        self.errors = open(f"{self.names.name}/.stderr", "a+b", buffering=0)
        self.server = subprocess.Popen(
            on(machine, self.named("stand_in")), env=env, bufsize=0, cwd=self.names.name,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.errors)

    def close(self):
        self.server.communicate()
        self.errors.close()
        self.names.cleanup()

    def named(self, name):
        """The kernel names a process after the file that it was started by."""
        path = f"{self.names.name}/.bin/{os.path.basename(name)}"
        if not os.path.exists(path):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            os.symlink(self.program, path)
        return path

    def ancestor(self, process):
        if process.argv[0] == CONTAINER:
            argv = ["unshare", "--pid", "--fork", "--mount-proc", self.named("init")]
            return request("unshare", process._replace(argv=argv))
        return request(self.named(process.argv[0]), process)

    def run(self, *chain):
        """Runs the last process, under stand-ins for the others. It must not read its stdin."""
        *ancestors, last = chain
        self.errors.truncate(0)
        self.server.stdin.write(b"".join([*map(self.ancestor, ancestors),
                                          request(last.argv[0], last)]))
        out = b""
        while out[-4:-3] != b"\0":
            more = self.server.stdout.read(1 << 20)
            if not more:
                raise RuntimeError(f"the simulated node has ended: {self.said()}")
            out += more
        return Done(int(out[-3:]), os.fsdecode(out[:-4]), self.said())

    def said(self):
        self.errors.seek(0)
        return os.fsdecode(self.errors.read())


def select(gpus, text):
    """What a runtime keeps of the GPUs for a list of numbers or UUIDs. A bad item ends it."""
    kept = []
    for item in text.split(","):
        found = [gpu for place, gpu in enumerate(gpus) if item in (str(place), gpu["uuid"])]
        if len(found) != 1 or found[0] in kept:
            break
        kept += found
    return kept


def got_from(machine, witness, said=""):
    """Reads the witness's variables as HIP or CUDA would."""
    name, *options = machine.split()
    hidden = numbers(dict(zip(options[::2], options[1::2])).get("--hide-gpus", ""))
    gpus = [gpu for gpu in truth(name)["gpus"] if gpu["index"] not in hidden]
    env, cus = witness["env"], {}
    upper = env.get("CUDA_VISIBLE_DEVICES")
    if gpus and gpus[0]["vendor"] == "amd":
        lower = env.get("ROCR_VISIBLE_DEVICES")
        gpus = gpus if lower is None else select(gpus, lower)
        for mask in filter(None, env.get("HSA_CU_MASK", "").split(";")):
            place, _, bits = mask.partition(":")
            cus[gpus[int(place)]["index"]] = numbers(bits)
        upper = env.get("HIP_VISIBLE_DEVICES", env.get("GPU_DEVICE_ORDINAL", upper))
        # Slurm exports one list under every name, and its users unset all but one.
        upper = None if upper == lower else upper
    gpus = gpus if upper is None else select(gpus, upper)
    return Got([gpu["index"] for gpu in gpus], cus, witness["cpus"], env, said)


class NodeCase(Case):
    """The tests of a class share their nodes."""

    @classmethod
    def node(cls, machine):
        if "nodes" not in vars(cls):
            cls.nodes = {}
        if machine not in cls.nodes:
            cls.nodes[machine] = Node(machine)
            cls.addClassCleanup(lambda: cls.nodes.pop(machine).close())
        return cls.nodes[machine]

    def got(self, machine, *chain):
        """What the witness at the end of the chain got."""
        done = self.node(machine).run(*chain)
        self.assertEqual(done.returncode, 0, f"{chain}\n{done.stderr}")
        return got_from(machine, json.loads(done.stdout), done.stderr)
