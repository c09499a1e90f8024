"""Every fuzzer of tests/fuzz, from its seeds, under ASan and UBSan.

A run is short and repeatable. With GPURUN_FUZZ_SECONDS set it lasts that long and is random:
GPURUN_FUZZ_SECONDS=600 tests/run fuzzer_options. An input that fails is left in build/fuzz.
"""
import glob
import os
import re
import shutil

from harness import BUILD, ROOT, TESTS, Case

COMPILER = os.environ.get("FUZZ_CC", "clang-19")
SECONDS = int(os.environ.get("GPURUN_FUZZ_SECONDS", 0))
RUNS = 1000


def dictionary():
    """The words of the source's strings: options, variables, keys and their values."""
    words = set()
    for path in glob.glob(f"{ROOT}/src/*/*.c") + glob.glob(f"{ROOT}/gpurun/option*.c"):
        with open(path) as source:
            for string in re.findall(r'(?<!#include )"([^"\n,;%]{2,})"', source.read()):
                words.update(re.findall(r"[-\w:.=]{2,40}", string, re.ASCII))
    return "".join(f'"{word}"\n' for word in sorted(words))


class Fuzzers(Case):
    def fuzz(self, name):
        self.need(COMPILER, "make")
        build, scratch = os.path.relpath(BUILD, ROOT), self.scratch()
        self.succeed(["make", f"-j{len(os.sched_getaffinity(0))}", f"BUILD={build}",
                      f"FUZZ_CC={COMPILER}", f"{build}/fuzz/{name}"], cwd=ROOT, timeout=900)
        corpus = shutil.copytree(f"{TESTS}/fuzz/seeds/{name}", f"{scratch}/corpus")
        with open(f"{scratch}/words", "w") as words:
            words.write(dictionary())
        length = [f"-max_total_time={SECONDS}"] if SECONDS else ["-seed=1", f"-runs={RUNS}"]
        done = self.succeed([f"{BUILD}/fuzz/{name}", *length, "-dict=words", "-timeout=60",
                             f"-artifact_prefix={BUILD}/fuzz/{name}-", corpus],
                            cwd=scratch, timeout=SECONDS + 300, TMPDIR=scratch)
        summary = re.search(r"^Done (\d+) runs.*", done.stderr, re.M)
        self.assertGreaterEqual(int(summary[1]), RUNS)
        self.assertEqual(sorted(os.listdir(scratch)), ["corpus", "words"])
        if SECONDS:
            print(f"{name}: {summary[0]}", flush=True)


for target in os.listdir(f"{TESTS}/fuzz/seeds"):
    setattr(Fuzzers, f"test_fuzzer_{target}_finds_nothing",
            lambda self, name=target: self.fuzz(name))
