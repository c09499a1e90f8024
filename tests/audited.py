"""What the tests of --audit and --watch share: jobs of programs/worker.c on simulated machines."""
import json
import os
import subprocess

from harness import TESTS, Case, need_simulated_driver, on, truth

# An audit sees all of its user's processes, so each job gets a PID namespace, which ends with it.
ALONE = ["unshare", *(["--map-root-user"] if os.geteuid() else []),
         "--pid", "--fork", "--kill-child", "--mount-proc"]

FUNCTIONS = """
# Waits until that many workers are ready.
ready() {
    for try in $(seq 300); do
        [ "$(cat ready 2>/dev/null | wc -l)" -ge $1 ] && return
        sleep 0.2
    done
    touch stop; exit 99
}
# rank R N COMMAND...: starts the command with the variables of Open MPI's rank R of N.
rank() {
    variables="OMPI_COMM_WORLD_RANK=$1 OMPI_COMM_WORLD_LOCAL_RANK=$1 OMPI_COMM_WORLD_LOCAL_SIZE=$2"
    shift 2
    env $variables "$@" &
}
"""

# usage: client ADDRESS KIND COMMAND...
CLIENT = """#!/bin/sh
echo "$1 $(($$ + ${PID_OFFSET:-0})) ${MIB:-500} $2" >>clients
shift 2
exec "$@" 9</dev/nvidiactl
"""

A100 = [gpu["pci"] for gpu in truth("perlmutter")["gpus"]]


def build_worker(path):
    subprocess.run(["cc", "-D_GNU_SOURCE", "-O", "-o", path, f"{TESTS}/programs/worker.c",
                    "-pthread", "-ldl"], check=True)


def reports(text):
    return [json.loads(line[line.index("{"):]) for line in text.splitlines() if '{"format"' in line]


def kinds(report):
    """The ranks that have each kind of finding."""
    found = {}
    for finding in report["findings"]:
        found[finding["kind"]] = sorted(found.get(finding["kind"], []) + finding["ranks"])
    return found


def column(report, field):
    return [process[field] for process in report["processes"]]


class JobCase(Case):
    @classmethod
    def setUpClass(cls):
        cls.tools = cls.class_scratch()
        build_worker(f"{cls.tools}/worker")
        subprocess.run(["cc", "-shared", "-fPIC", f"{TESTS}/mocks/nvml_clients.c",
                        "-o", f"{cls.tools}/libnvidia-ml.so.1"], check=True)
        with open(f"{cls.tools}/client", "w") as file:
            file.write(CLIENT)
        os.chmod(f"{cls.tools}/client", 0o755)

    def job(self, script, machine="frontier", **env):
        need_simulated_driver(machine)
        self.home = self.scratch()
        # A simulated affinity makes no thread wait, so all get one real CPU.
        cpus = sorted(os.sched_getaffinity(0))
        return self.call(["taskset", "-c", cpus[os.getpid() % len(cpus)], *ALONE,
                          *on(machine, "sh", "-c",
                              f"PATH={self.tools}:$PATH\n{FUNCTIONS}\n{script}")],
                         cwd=self.home, LD_LIBRARY_PATH=self.tools, **env)

    def audit(self, script, machine="frontier", pids="", **env):
        """The report on what the script has started. The exit status must agree with it."""
        done = self.job(f"{script}\ngpurun --audit --json {pids}", machine, **env)
        self.assertEqual(len(done.stdout.splitlines()), 1, done.stdout + done.stderr)
        report = json.loads(done.stdout)
        self.assertEqual(done.returncode, bool(report["findings"]), done.stdout + done.stderr)
        return report

    def assert_finds(self, report, expected, *words):
        self.assertEqual(kinds(report), expected, report)
        said = " ".join(f"{one['text']} {one['cure']}" for one in report["findings"])
        for word in words:
            self.assertIn(word, said)

    def assert_notes(self, report, word):
        self.assertIn(word, " ".join(report["notes"]))
