"""Programs that place themselves through libgpurun."""
import os

from harness import BUILD, ROOT, Case, on

# The example, which then becomes the witness, so that the real runtime says what it was given.
THEN_WITNESS = """
#include <stdlib.h>
#include <unistd.h>
__attribute__((destructor)) static void witness(void) { execlp("witness", "witness", NULL); }
"""

# Its dlopen() does what loading hwloc 2.5 to 2.11 does, if that was built with Level Zero.
SURVEYS = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gpurun.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void *dlopen(const char *file, int mode) {
    if (strstr(file, "hwloc"))
        setenv("ZES_ENABLE_SYSMAN", "1", 1);
    return ((void *(*)(const char *, int))dlsym(RTLD_NEXT, "dlopen"))(file, mode);
}
static const char *value(const char *name) { return getenv(name) ? getenv(name) : "unset"; }
int main(int argc, char **argv) {
    setenv("OWN", "kept", 1);
    if (argc > 1)
        clearenv();
    gpurun_machine *machine = gpurun_machine_load(NULL, NULL);
    printf("%s %s %d\n", value("OWN"), value("ZES_ENABLE_SYSMAN"), machine != NULL);
    gpurun_machine_free(machine);
}
"""


class Library(Case):
    def compile(self, compiler, *sources, static=False):
        self.need(compiler)
        program = f"{self.scratch()}/program"
        library = [f"{BUILD}/libgpurun.a"] if static else [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}",
                                                           "-lgpurun"]
        needs = self.succeed(["nm", "-D", f"{BUILD}/libgpurun.so"]).stdout
        sanitizers = ["-fsanitize=address,undefined"] * ("__asan" in needs)
        self.succeed([compiler, "-Wall", "-Werror", *sanitizers, f"-I{ROOT}/include", *sources,
                      *library, "-o", program], cwd=os.path.dirname(program))
        return program

    def source(self, name, text):
        path = f"{self.scratch()}/{name}"
        with open(path, "w") as f:
            f.write(text)
        return path

    def test_the_c_example_gets_what_the_command_would_give(self):
        self.need_runtime_for("frontier")
        program = self.compile("mpicc.openmpi", f"{ROOT}/examples/library/bind.c",
                               self.source("witness.c", THEN_WITNESS))
        seen, stderr = self.witnesses("frontier", "mpirun.openmpi", "-np", "9", program,
                                      ASAN_OPTIONS="detect_leaks=0")
        seen.sort(key=lambda w: int(w["env"]["OMPI_COMM_WORLD_LOCAL_RANK"]))
        self.assertRegex(stderr, r"\Arank 0: 9 ranks do not divide evenly.*\n\Z")
        self.assertEqual(
            [(w["cpus"], [(g["index"], g["cu_bits"]) for g in w["gpus"]]) for w in seen],
            [(r["cpus"], [(g["index"], g["cu_mask"]) for g in r["gpus"]])
             for r in self.plan("frontier", 9)["ranks"]])

    def test_a_gpu_that_a_wrapper_selected_is_not_divided(self):
        self.need_runtime_for("frontier")
        program = self.compile("mpicc.openmpi", f"{ROOT}/examples/library/bind.c",
                               self.source("witness.c", THEN_WITNESS))
        seen, _ = self.witnesses("frontier", "mpirun.openmpi", "-np", "2", "sh", "-c",
                                 f"ROCR_VISIBLE_DEVICES=$OMPI_COMM_WORLD_RANK exec {program}",
                                 ASAN_OPTIONS="detect_leaks=0")
        self.assertEqual(sorted((g["index"], g["cu_bits"]) for w in seen for g in w["gpus"]),
                         [(0, None), (1, None)])

    def test_the_fortran_example_gives_each_rank_its_gpu(self):
        self.need("gfortran")
        program = self.compile("mpifort.openmpi", f"{ROOT}/examples/library/bind.f90", static=True)
        done = self.succeed(on("mi300a", "mpirun.openmpi", "-np", "4", program),
                            ASAN_OPTIONS="detect_leaks=0")
        self.assertEqual(sorted(done.stdout.splitlines()),
                         [f"rank {r} of 4 has GPU {r}" for r in range(4)])

    def test_cpp_can_call_it_and_it_is_silent_and_does_not_divide_twice(self):
        self.need_runtime_for("frontier")
        program = self.compile("c++", self.source("main.cpp", """
            #include <gpurun.h>
            #include <unistd.h>
            int main() {
                if (gpurun_bind(3, 16, 0, nullptr) < 0 || gpurun_bind(3, 16, 0, nullptr) < 0)
                    return 1;
                execlp("witness", "witness", nullptr);
            }"""))
        (seen,), stderr = self.witnesses("frontier", program)
        self.assertEqual((stderr, seen["cpus"]), ("", [*range(60, 64), *range(124, 128)]))
        self.assertEqual([(g["index"], len(g["cu_bits"])) for g in seen["gpus"]], [(1, 55)])
        self.assertEqual(self.witnesses("cpu-only", program)[1], "")

    def test_a_survey_leaves_the_environment_alone_even_if_there_is_none(self):
        program = self.compile("cc", self.source("main.c", SURVEYS), "-ldl")
        self.assertEqual(self.succeed([program], GPURUN_CACHE_DIR="").stdout, "kept unset 1\n")
        self.assertEqual(self.succeed(on("frontier", program, "clear")).stdout, "unset unset 1\n")

    def test_only_public_names_are_exported_and_nothing_can_print_or_exit(self):
        for library, flag in [("libgpurun.so", "-D"), ("libgpurun.a", "-g")]:
            lines = self.succeed(["nm", flag, "--defined-only", f"{BUILD}/{library}"]).stdout
            names = [line.split()[2] for line in lines.splitlines() if len(line.split()) == 3]
            self.assertIn("gpurun_bind", names)
            self.assertEqual([n for n in names if not n.startswith(("gpurun_", "__odr"))], [])
        needs = self.succeed(["nm", "-D", "--undefined-only", f"{BUILD}/libgpurun.so"]).stdout
        self.assertNotRegex(needs, r" (exit|abort|stdout|stderr|puts|printf|perror)\b")
