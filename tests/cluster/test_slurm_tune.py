"""--tune around real srun, whose tasks are not the tuner's descendants."""
import json

import test_slurm


class Tune(test_slurm.SlurmCase):
    def test_a_step_that_hangs_is_ended_and_the_options_reach_both_nodes(self):
        with open(f"{self.home}/app", "w") as app:
            app.write('case $GPURUN_OPTIONS in --nic) echo $$ >>pids; exec sleep 600;; esac\n'
                      'echo rate $((1 ${OMP_PLACES:++ 1}))\n')
        result = json.loads(self.shell.run(
            "gpurun --tune --json --try --nic --try --omp-bind --metric rate "
            "srun -N2 gpurun -q sh app 2>said"))
        self.assertEqual([(trial["options"], trial["mean"]) for trial in result["trials"]],
                         [("--omp-bind", 2), ("", 1), ("--nic", None)])
        self.assertIn("too slow", result["trials"][2]["fault"])
        self.assertEqual(self.shell.run("wc -l <pids; for pid in $(cat pids); do "
                                        "grep -s 'State:.[RS]' /proc/$pid/status || true; done"
                                        ).split(), ["2"])
