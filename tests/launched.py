"""What the tests of launchers share. Their machine is frontier: 64 cores, of which core c has the
CPUs c and c + 64, and eight GPUs of 110 CUs that are each wired to eight cores."""
import collections
import itertools
import json
import os
import subprocess

from harness import TESTS, Case, numbers, truth

GPUS = truth("frontier")["gpus"]
ALL_CUS = list(range(110))
OMPI5 = os.environ.get("OMPI5_PREFIX") or f"{os.environ.get('TMPDIR', '/tmp')}/ompi5"

# What a rank was given. `cus` has the mask of each of its `gpus`, or None.
Given = collections.namedtuple("Given", "gpus cus cpus")


def given(witness):
    gpus = witness["gpus"]
    return Given([gpu["index"] for gpu in gpus], [gpu["cu_bits"] for gpu in gpus], witness["cpus"])


def planned(plan):
    return [Given([gpu["index"] for gpu in rank["gpus"]], [gpu["cu_mask"] for gpu in rank["gpus"]],
                  rank["cpus"]) for rank in plan["ranks"]]


def in_order(witnesses, variable):
    """What each rank was given, in the order of the variable that numbers them."""
    return [given(one) for one in sorted(witnesses, key=lambda one: int(one["env"][variable]))]


def parse(output):
    """The witnesses in some output, and its other lines."""
    lines = output.splitlines()
    return ([json.loads(line) for line in lines if line.startswith("{")],
            [line for line in lines if not line.startswith("{")])


def threads(cores):
    """Both CPUs of each of the cores, as in "0-3"."""
    return sorted(cpu for core in numbers(cores) for cpu in (core, core + 64))


def wired(gpu):
    """The CPUs that a GPU is wired to."""
    return threads(as_list(GPUS[gpu]["nearest_cores"]))


def as_list(ids):
    return ",".join(map(str, ids))


def build_ring(compiler, directory, **env):
    """An MPI program in which each rank prints "R of N got R-1"."""
    program = f"{directory}/ring"
    subprocess.run([compiler, "-o", program, f"{TESTS}/ring.c"], env={**os.environ, **env},
                   check=True)
    return program


def ring_lines(ranks):
    return sorted(f"{rank} of {ranks} got {(rank - 1) % ranks}" for rank in range(ranks))


class LaunchCase(Case):
    def planned(self, ranks, *options, cpus=None, **env):
        """What --plan gives that many ranks on those CPUs."""
        machine = f"frontier --cpus {as_list(cpus)}" if cpus else "frontier"
        return planned(self.plan(machine, ranks, *options, **env))

    def assert_cpus_split(self, ranks, pool):
        """Together the ranks have exactly the pool, and no CPU twice."""
        self.assertEqual(sorted(cpu for rank in ranks for cpu in rank.cpus), pool)

    def assert_gpus_divided(self, ranks):
        """A GPU's ranks have all of its CUs and none twice; its only rank has no mask."""
        for gpus, sharers in itertools.groupby(sorted(ranks, key=lambda rank: rank.gpus),
                                               key=lambda rank: rank.gpus):
            masks = [rank.cus[0] for rank in sharers]
            self.assertEqual(len(gpus), 1)
            if masks != [None]:
                self.assertNotIn(None, masks, f"GPU {gpus}")
                self.assertGreater(len(masks), 1, f"GPU {gpus}")
                self.assertEqual(sorted(sum(masks, [])), ALL_CUS, f"GPU {gpus}")
