"""Debian's GROMACS, which has no GPU support, on the simulated frontier."""
import shutil
import subprocess
import unittest

from audited import JobCase, kinds, reports

TOPOLOGY = """\
#include "oplsaa.ff/forcefield.itp"
#include "oplsaa.ff/spce.itp"
[ system ]
water
[ molecules ]
"""

# Waits until every rank has begun its steps.
RUNNING = "until [ $(cat md*.log 2>/dev/null | grep -c '^Started mdrun') = {} ]; do sleep 0.2; done"


class Gromacs(JobCase):
    @classmethod
    def setUpClass(cls):
        if not shutil.which("gmx"):
            raise unittest.SkipTest("gromacs is not installed")
        super().setUpClass()
        for name, text in ("topol.top", TOPOLOGY), ("grompp.mdp", "nsteps = -1\nnstlog = 1\n"):
            with open(f"{cls.tools}/{name}", "w") as file:
                file.write(text)
        for step in "solvate -cs spc216.gro -box 3 3 3 -o conf.gro -p", "grompp -maxwarn 2":
            subprocess.run(["gmx", *step.split()], cwd=cls.tools, check=True, capture_output=True)

    def mdrun(self, options):
        return f"gmx mdrun -s {self.tools}/topol.tpr -ntmpi 1 {options}"

    def two_ranks(self, options, placement=""):
        report = self.audit("".join(
            f"rank {n} 2 gpurun {placement} {self.mdrun(options)} -deffnm md{n} >/dev/null 2>&1\n"
            for n in (0, 1)) + RUNNING.format(2))
        report["findings"] = [one for one in report["findings"] if one["kind"] != "gpu-unused"]
        return report

    def test_without_pinning_it_stays_on_gpuruns_cores(self):
        report = self.two_ranks("-ntomp 2 -pin off")
        self.assert_finds(report, {})
        self.assertEqual([one["name"] for one in report["processes"]], ["gmx"] * 2)

    def test_pin_on_moves_both_ranks_to_the_same_cores(self):
        self.assert_finds(self.two_ranks("-ntomp 2 -pin on"),
                          {"mismatch": [0, 1], "shared-cores": [0, 1]}, "-pin off")

    def test_too_many_threads_are_found(self):
        self.assert_finds(self.two_ranks("-ntomp 4 -pin off", "--cpus 48,16"),
                          {"crowded-threads": [0, 1]})

    def test_a_watch_tells_that_it_moved_its_threads_and_never_used_its_gpu(self):
        done = self.job(f"rank 0 8 gpurun --watch --json {self.mdrun('-ntomp 2 -pin on')} "
                        f"2>err >/dev/null\nstart=$(date +%s); {RUNNING.format(1)}\n"
                        "sleep $((3 + $(date +%s) - start)); kill -KILL $!\n"
                        "until grep '{\"format\"' err; do sleep 0.2; done")
        self.assertEqual(kinds(reports(done.stdout)[0]), {"mismatch": [0], "gpu-unused": [0]})
