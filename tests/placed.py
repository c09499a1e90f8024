"""What the tests of jobs whose ranks differ share.

On mi300a GPU g has 228 CUs and the 24 cores from 24 * g. On perlmutter it has the 16 cores from
48 - 16 * g. On frontier the GPUs have 110 CUs and the 8 cores from 48, 56, 16, 24, 0, 8, 32 and 40.
"""
import shlex

import troubleshooting
from harness import on
from launch_models import Step, all_cores, cores_of, truth
from launched import OMPI5, parse
from nodes import WITNESS, NodeCase, got_from


def gpurun(options=""):
    return ["gpurun", *shlex.split(options), *WITNESS]


def whole_step(machine, tasks, **more):
    gpus = list(range(len(truth(machine)["gpus"])))
    return Step(machine, tasks, gpus, all_cores(machine), **more)


class PlacedCase(NodeCase):
    def run_all(self, ranks):
        """What the ranks of a launch under stand-ins got."""
        self.machine = ranks[0].machine.split()[0]
        return [self.got(rank.machine, *rank.chain) for rank in ranks]

    def cores(self, rank):
        return cores_of(self.machine, rank.cpus)

    def assert_silent(self, ranks):
        self.assertEqual("".join(rank.said for rank in ranks), "")

    def assert_says(self, ranks, speakers, *words):
        """Just those ranks give one warning with these words, which the manual explains."""
        found = [(number, line) for number, rank in enumerate(ranks)
                 for line in rank.said.splitlines() if all(word in line for word in words)]
        self.assertEqual([number for number, _ in found], speakers, [rank.said for rank in ranks])
        for _, line in found:
            self.assertTrue(troubleshooting.explains(line, "Warnings"), line)

    def assert_disjoint(self, ranks):
        cores = [core for rank in ranks for core in self.cores(rank)]
        self.assertEqual(sorted(cores), sorted(set(cores)))

    def assert_near(self, ranks):
        facts = truth(self.machine)
        for rank in ranks:
            near = {core for gpu in rank.gpus
                    for core in facts["numa_cores"][facts["gpus"][gpu]["numa"]]}
            self.assertLessEqual(set(self.cores(rank)), near, rank.gpus)

    def assert_whole_gpus(self, ranks, gpus):
        self.assertEqual(sorted((rank.gpus, rank.cus) for rank in ranks),
                         [([gpu], {}) for gpu in gpus])


class RealMpi:
    """APP in a line stands for the witness, and SET=NAME=VALUE gives a part a variable."""

    def setUp(self):
        self.need(self.mpirun)

    def start(self, machine, line, **env):
        words = []
        for word in shlex.split(line.replace("APP", " ".join(WITNESS))):
            words += self.sets.format(*word.split("=")[1:]).split() if "SET=" in word else [word]
        return self.call(on(machine, self.mpirun, *words), **env)

    def launch(self, machine, line, **env):
        """What the ranks got; self.said is what they all said."""
        done = self.start(machine, line, **env)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.machine, self.said = machine, done.stderr
        found = sorted(parse(done.stdout)[0], key=lambda witness: int(witness["env"][self.rank]))
        return [got_from(machine, witness) for witness in found]


class OpenMpi4(RealMpi):
    mpirun, rank, sets = "mpirun.openmpi", "OMPI_COMM_WORLD_LOCAL_RANK", "-x {}={}"
    by_numa = "--map-by numa --bind-to numa"


class OpenMpi5(OpenMpi4):
    mpirun = f"{OMPI5}/bin/mpirun"


class Mpich(RealMpi):
    mpirun, rank, sets, by_numa = "mpirun.mpich", "MPI_LOCALRANKID", "-env {} {}", "-bind-to numa"
