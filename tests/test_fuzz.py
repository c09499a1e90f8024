"""Every fuzzer of tests/fuzz, from its seeds, under ASan and UBSan.

A run is short and repeatable. With GPURUN_FUZZ_SECONDS set it lasts that long and is random:
GPURUN_FUZZ_SECONDS=600 tests/run fuzzer_options. An input that fails is left in build/fuzz.
"""
import glob
import os
import re
import shutil

from harness import BUILD, ROOT, TESTS
from programs.workshop import HIP, LIKE_GCC, NVCC, OPENMP, ProgramCase

COMPILER = os.environ.get("FUZZ_CC", "clang-19")
SECONDS = int(os.environ.get("GPURUN_FUZZ_SECONDS", 0))
CHEAP = ("cache", "program", "summary")  # they make no plan


def dictionary():
    """The words of the source's strings: options, variables, keys and their values."""
    words = set()
    for path in glob.glob(f"{ROOT}/src/*/*.c") + glob.glob(f"{ROOT}/gpurun/option*.c"):
        with open(path) as source:
            for string in re.findall(r'(?<!#include )"([^"\n,;%]{2,})"', source.read()):
                words.update(re.findall(r"[-\w:.=]{2,40}", string, re.ASCII))
    return "".join(f'"{word}"\n' for word in sorted(words))


class Fuzzers(ProgramCase):
    """One class, since they share one build."""

    def seeds(self, name):
        if name != "program":
            return glob.glob(f"{TESTS}/fuzz/seeds/{name}/*")
        recipes = [f"{OPENMP} -DUNIFIED --offload-arch=gfx90a", f"{HIP} --offload-arch=gfx90a",
                   f"{HIP} --offload-arch=gfx90a --offload-compress", LIKE_GCC]
        return [self.stripped(self.build(recipe))
                for recipe in recipes + [NVCC] * bool(shutil.which("nvcc"))]

    def fuzz(self, name):
        self.need(COMPILER, "make")
        build, scratch, corpus = os.path.relpath(BUILD, ROOT), self.scratch(), self.scratch()
        self.assertTrue([shutil.copy(seed, corpus) for seed in self.seeds(name)], "no seeds")
        self.succeed(["make", f"-j{len(os.sched_getaffinity(0))}", f"BUILD={build}",
                      f"FUZZ_CC={COMPILER}", f"{build}/fuzz/{name}"], cwd=ROOT, timeout=900)
        with open(f"{scratch}/words", "w") as words:
            words.write(dictionary())
        runs = 20000 if name in CHEAP else 1000
        length = [f"-max_total_time={SECONDS}"] if SECONDS else ["-seed=1", f"-runs={runs}"]
        done = self.succeed([f"{BUILD}/fuzz/{name}", *length, "-dict=words", "-timeout=60",
                             f"-artifact_prefix={BUILD}/fuzz/{name}-", corpus],
                            cwd=scratch, timeout=SECONDS + 300, TMPDIR=scratch)
        summary = re.search(r"^Done (\d+) runs.*", done.stderr, re.M)
        self.assertGreaterEqual(int(summary[1]), runs)
        self.assertEqual(os.listdir(scratch), ["words"])
        if SECONDS:
            print(f"{name}: {summary[0]}", flush=True)


for file in glob.glob(f"{TESTS}/fuzz/*.c"):
    target = os.path.basename(file)[:-2]
    setattr(Fuzzers, f"test_fuzzer_{target}_finds_nothing",
            lambda self, name=target: self.fuzz(name))
