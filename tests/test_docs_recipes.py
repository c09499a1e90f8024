"""The gpurun part of each recipe gives what the page says, on a node like the one it is for."""
import json
import os
import re
import shlex

import recipes
from harness import ENV, truth
from nodes import NodeCase, Process

PROGRAMS = "app model gmx_mpi lmp cp2k.psmp python vllm ray apptainer".split()
RANKS = r"(?:-np|-ppn|-per-node)(?<!gpus-per-node)[= ](\d+)"


def each(gpus, cores):
    return [([gpu], cores) for gpu in gpus]


# For each line under a heading: every rank's GPUs, and its number of cores. A lease's slots
# count as ranks.
EXPECTED = {
    "GROMACS with a PME rank": [each([0, 0, 1, 1, 2, 2], 6) + each([3], 8)],
    "LAMMPS": [each(range(8), 8)],
    "CP2K under MPS": [each(sorted([*range(4)] * 4), 4)],
    "A coupled model with I/O ranks": [each([0, 1], 23) + each([2, 3], 24) + [([], 1)] * 2,
                                       each(range(4), 19) + [([], 1)] * 20],
    "PyTorch": [each(range(8), 8)] * 2,
    "JAX": [each(range(4), 16)],
    "vLLM and Ray": [[([0, 1], 32), ([2, 3], 32)]] * 2,
    "CTest": [],
    "A profiler or debugger on some ranks": [each(range(8), 8)] * 3,
    "Apptainer": [each(range(8), 8)],
    "LUMI and Frontier": [each(range(8), 8)],
    "El Capitan": [each(range(4), 21)],
    "Perlmutter": [each(range(4), 16)],
    "Alps": [each(sorted([*range(4)] * 8), 2)],
    "Aurora": [each(range(12), 8), [([card * 2, card * 2 + 1], 17) for card in range(6)]],
}


class Recipes(NodeCase):
    def planned(self, recipe):
        node, words = self.node(recipe.machine), shlex.split(recipe.line.split(" : ")[0])
        programs = os.path.dirname([node.named(name) for name in PROGRAMS][0])
        ranks = sum(map(int, re.findall(RANKS, recipe.line))) or 1
        rest = [word.removeprefix("./") for word in words[words.index("gpurun") + 1:]]
        done = node.run(Process(["gpurun", "--strict", "--plan", ranks, "--json", *rest],
                                {"PATH": f"{programs}:{ENV['PATH']}"}))
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)["ranks"]

    def test_each_rank_gets_its_gpus_and_cores_of_its_own_beside_them(self):
        page = recipes.read()
        self.assertEqual({heading: len(lines) for heading, lines in page.items()},
                         {heading: len(lines) for heading, lines in EXPECTED.items()})
        for heading, lines in page.items():
            for recipe, expected in zip(lines, EXPECTED[heading]):
                with self.subTest(recipe.line):
                    self.assert_placed(truth(recipe.machine), self.planned(recipe), expected)

    def assert_placed(self, machine, ranks, expected):
        count = len(machine["core_cpus"])
        got = [([gpu["index"] for gpu in rank["gpus"]], {cpu % count for cpu in rank["cpus"]})
               for rank in ranks]
        self.assertEqual([(gpus, len(cores)) for gpus, cores in got], expected)
        self.assertEqual(len(set().union(*(cores for _, cores in got))),
                         sum(cores for _, cores in expected))
        for gpus, cores in got:
            near = {core for gpu in gpus for core in machine["gpus"][gpu]["nearest_cores"]}
            self.assertTrue(not gpus or cores <= near, (gpus, cores))
