"""Builds the programs of this directory for a class of tests, each one once."""
import os
import tempfile

from harness import Case, on

SOURCES = os.path.dirname(os.path.realpath(__file__))
CLANG = "clang-19 -O1 -fopenmp -nogpulib -lomptarget.devicertl"
OPENMP = f"{CLANG} openmp.c"
HIP_OBJECT = "clang++-19 -x hip -nogpuinc -nogpulib -fuse-cuid=none -w kernel.hip"
HIP = f"{HIP_OBJECT} -lamdhip64"
GCC = "gcc-12 -fopenmp -foffload=amdgcn-amdhsa openmp.c"
LIKE_GCC = "cc like_gcc.c -lgomp"
NVCC = "nvcc -cudart none kernel.cu -Xlinker --unresolved-symbols=ignore-all"


class ProgramCase(Case):
    @classmethod
    def setUpClass(cls):
        directory = tempfile.TemporaryDirectory(prefix="gpurun-test-")
        cls.addClassCleanup(directory.cleanup)
        cls.directory, cls.built = directory.name, {}

    def build(self, *pieces):
        command = " ".join(pieces)
        if command not in self.built:
            output = f"{self.directory}/{len(self.built)}"
            self.need(command.split()[0])
            if "amdgcn-amdhsa" in command:
                self.need("x86_64-linux-gnu-accel-amdgcn-amdhsa-gcc-12")
            if "-lamdhip64" in command:
                self.need_library("libamdhip64.so")
            if "-lomptarget.devicertl" in command:
                self.need_library("libomptarget.devicertl.a", "clang-19")
            self.succeed([*command.split(), "-o", output], cwd=SOURCES)
            self.built[command] = output
        return self.built[command]

    def need_library(self, name, compiler="cc"):
        if "/" not in self.succeed([compiler, f"-print-file-name={name}"]).stdout:
            self.skipTest(f"{name} is not installed")

    def stripped(self, program):
        self.succeed(["strip", "-o", f"{program}.stripped", program])
        return f"{program}.stripped"

    def with_sections(self, sections):
        """A program that succeeds, and has these sections too."""
        directory, options = self.scratch(), []
        for name, contents in sections.items():
            with open(f"{directory}/{name}", "wb") as out:
                out.write(contents)
            options += ["--add-section", f"{name}={directory}/{name}"]
        self.succeed(["objcopy", *options, "/bin/true", f"{directory}/app"])
        return f"{directory}/app"

    def section(self, program, name):
        copy = f"{self.scratch()}/section"
        self.succeed(["objcopy", "-O", "binary", "-j", name, program, copy])
        with open(copy, "rb") as contents:
            return contents.read()

    def expect(self, program, targets, *options, machine="frontier", xnack=None, warning=(), **env):
        """One rank's plan shows the targets, sets HSA_XNACK so, and has one warning with all those
        words or none. Returns the plan."""
        plan = self.plan(machine, 1, *options, program, **env)
        self.assertCountEqual(plan["program"]["targets"], targets.split())
        self.assertEqual(plan["ranks"][0]["env"].get("HSA_XNACK"), xnack)
        self.assertEqual(len(plan["warnings"]), 1 if warning else 0, plan["warnings"])
        for word in warning:
            self.assertIn(word, plan["warnings"][0])
        return plan

    def launch_ranks(self, machine, ranks, *command):
        """The exit status of each rank, started in turn, and all that they wrote to stderr."""
        loop = f'for r in $(seq 0 {ranks - 1}); do gpurun --rank $r --ranks {ranks} "$@"; echo $?'
        done = self.succeed(on(machine, "sh", "-c", f"{loop}; done", "sh", *command))
        return [int(status) for status in done.stdout.split()], done.stderr
