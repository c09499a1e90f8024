"""What the tests share: running commands, here and on simulated machines."""
import functools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest

TESTS = os.path.dirname(os.path.realpath(__file__))
ROOT = os.path.dirname(TESTS)
BUILD = os.path.join(ROOT, os.environ.get("GPURUN_BUILD", "build"))
GPURUN = f"{BUILD}/gpurun"
ON = f"{TESTS}/sim/on"

sys.path.insert(0, f"{TESTS}/sim")
from machines import MACHINES, truth  # noqa: E402, F401

# Nothing of the caller's job or GPUs reaches a test.
KEPT = ("HOME", "TMPDIR", "SIM_ROCR", "ASAN_OPTIONS", "UBSAN_OPTIONS", "PKG_CONFIG_PATH")
ENV = {name: os.environ[name] for name in KEPT if name in os.environ}
ENV.update(PATH=f"{BUILD}:{os.environ['PATH']}", OMPI_ALLOW_RUN_AS_ROOT="1",
           OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
           OMPI_MCA_plm_rsh_agent="false")


def need_simulated_driver(machine):
    for header in "hsa/hsa.h", "libdrm/amdgpu_drm.h":
        if not os.path.exists(f"/usr/include/{header}") and any(
                gpu["vendor"] == "amd" for gpu in truth(machine.split()[0])["gpus"]):
            raise unittest.SkipTest(f"AMD's runtime cannot be simulated without {header}")


@functools.cache
def namespaces_are_allowed():
    return any(subprocess.run(["unshare", *user, "--mount", "--net", "true"],
                              stderr=subprocess.DEVNULL).returncode == 0
               for user in ([], ["--map-root-user"]))


def on(machine, *command):
    """The command line that runs a command on a simulated machine, as in "frontier --cpus 0-7"."""
    if not namespaces_are_allowed():
        raise unittest.SkipTest("a simulated node needs namespaces, which this container denies")
    if re.search(r"\bwitness\b(?! --no-gpu)|--check\b", " ".join(map(str, command))):
        need_simulated_driver(machine)
    return [ON, *machine.split(), "--", *command]


def numbers(text):
    """[0, 1, 2, 8] for "0-2,8"."""
    ranges = [item.split("-") for item in text.split(",") if item]
    return sorted(n for ends in ranges for n in range(int(ends[0]), int(ends[-1]) + 1))


class Case(unittest.TestCase):
    maxDiff = None

    def call(self, command, stdin="", timeout=120, cwd=None, **env):
        return subprocess.run([str(word) for word in command], env={**ENV, **env}, input=stdin,
                              cwd=cwd, capture_output=True, text=True, errors="surrogateescape",
                              timeout=timeout)

    def succeed(self, command, **options):
        done = self.call(command, **options)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}{done.stderr}")
        return done

    def refuse(self, command, *words, **options):
        """The command exits with 125 and one message that holds all the words."""
        done = self.call(command, **options)
        self.assertEqual((done.returncode, done.stdout), (125, ""), f"{command}\n{done.stderr}")
        self.assertRegex(done.stderr, r"\Agpurun: [^\n]*\n\Z")
        for word in words:
            self.assertIn(word, done.stderr)

    def plan(self, machine, ranks, *options, **env):
        command = on(machine, "gpurun", "--plan", ranks, "--json", *options)
        return json.loads(self.succeed(command, **env).stdout)

    def witnesses(self, machine, *command, **env):
        """What each `witness` that the command starts was given, in no order, and the stderr."""
        out = f"{self.scratch()}/witnesses"
        done = self.succeed(on(machine, *command), SIM_OUT=out, **env)
        with open(out) as lines:
            return [json.loads(line) for line in lines], done.stderr

    def scratch(self):
        directory = tempfile.TemporaryDirectory(prefix="gpurun-test-")
        self.addCleanup(directory.cleanup)
        return directory.name

    @classmethod
    def class_scratch(cls):
        directory = tempfile.TemporaryDirectory(prefix="gpurun-test-")
        cls.addClassCleanup(directory.cleanup)
        return directory.name

    def need(self, *programs):
        for program in programs:
            if not shutil.which(program):
                self.skipTest(f"{program} is not installed")

    def need_runtime_for(self, machine):
        """Debian 12's HSA runtime predates the MI300 and RDNA 3."""
        need_simulated_driver(machine)
        if machine.startswith(("mi300", "workstation")):
            self.need_recent_runtime(machine)

    def need_recent_runtime(self, what):
        prefix = ENV.get("SIM_ROCR") or f"{ENV.get('TMPDIR', '/tmp')}/rocr63"
        if not os.path.isdir(f"{prefix}/lib"):
            self.skipTest(f"{what} needs ROCr 6.3 or later: set SIM_ROCR to its prefix")
