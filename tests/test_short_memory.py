"""Each allocation of a launch is refused in turn."""
import itertools
import json
import subprocess

from harness import TESTS
from nodes import WITNESS, NodeCase, typed
from test_launchers_table import binding, gpus, step

TASK = step(0, "0,1,2", 128, hex(2**128 - 1))


class ShortMemory(NodeCase):
    @classmethod
    def setUpClass(cls):
        cls.library = f"{cls.class_scratch()}/short_memory.so"
        subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", f"{TESTS}/mocks/short_memory.c",
                        "-o", cls.library, "-ldl"], check=True)

    def check(self, line):
        """The rank gets all that it would have got, or is told why not."""
        def run(number):
            # The last refusal may have cost the cache, and hwloc's allocations are not ours.
            self.node("frontier").run(typed("gpurun true"))
            done = self.node("frontier").run(typed(
                f"LD_PRELOAD={self.library} REFUSED_ALLOCATION={number} {line}", *WITNESS))
            given = json.loads(done.stdout) if done.stdout else {"env": {}}
            given["env"] = {name: value for name, value in given["env"].items()
                            if name not in ("GPURUN_PLACED", "SLURM_TASK_PID")}
            return done.returncode, done.stderr, (given.get("cpus"), given["env"])

        _, sound, wanted = run(0)
        stops = 0
        for number in itertools.count(1):
            status, said, given = run(number)
            if "refused\n" not in said:
                break
            if "Sanitizer: CHECK failed" in said:
                continue  # the allocation was the sanitizer's own
            said = said.replace("refused\n", "")
            if status != 0 or "memory" in said:
                self.assertIn(status, (0, 125), f"{number}: {said}")
                self.assertRegex(said, "out of memory|Cannot allocate memory", number)
                stops += 1
            else:
                self.assertEqual((given, said), (wanted, sound), number)
        self.assertGreater(stops, 5)

    def test_a_rank_that_shares_a_gpu_is_placed_or_told(self):
        self.check("gpurun --rank 0 --ranks 3 --cpus 48-63 --omp-bind")
        self.check("ROCR_VISIBLE_DEVICES=0,1 gpurun --rank 0 --ranks 5 --bind all")

    def test_ranks_that_differ_are_placed_or_told(self):
        self.check("MPI_LOCALRANKID=0 MPI_LOCALNRANKS=2 PMI_SIZE=2 OMP_NUM_THREADS=20 gpurun "
                   "--gpu-ranks job:0-1")
        self.check("ROCR_VISIBLE_DEVICES=4,5 gpurun --rank 0 --ranks 2 --cpus 16-31")

    def test_a_task_that_slurm_mapped_to_a_gpu_is_placed_or_told(self):
        self.check(TASK + gpus(7, 8) + binding("gpu:map_gpu:7,7,4") + "gpurun")

    def test_a_task_among_unknown_others_is_placed_or_told(self):
        self.check(TASK + gpus(1, 8) + binding("gpu:single:1") + "gpurun")
