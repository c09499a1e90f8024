"""--summary of what real srun makes of long lines."""
import json

import test_slurm


class Summary(test_slurm.SlurmCase):
    def test_long_lines_that_srun_cuts_and_labels_are_read_whole(self):
        for task in range(2):
            processes = [{"pid": n, "rank": 500 * task + n} for n in range(500)]
            with open(f"{self.home}/line{task}", "w") as file:
                print(json.dumps({"format": 1, "host": f"n{task}", "processes": processes,
                                  "findings": []}), file=file)
        count, headline, *_ = self.shell.run(
            "srun -N2 --label sh -c 'cat line$SLURM_PROCID' >lines\n"
            "wc -l <lines; gpurun --summary lines").splitlines()
        self.assertGreater(int(count), 2)
        self.assertEqual(headline, "1000 ranks on 2 nodes: no findings.")
