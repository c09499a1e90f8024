"""--audit and --watch on a real kernel with real NUMA nodes, and under a real Slurm that clears
each step's cgroup. GPUs 0 and 1 are at CPUs 4-7 in node 1, GPUs 2 and 3 at CPUs 0-3 in node 0."""
from audited import column, kinds, reports
from test_slurm_cgroups import ConfinedCase


class Observed(ConfinedCase):
    programs = [*ConfinedCase.programs, "numactl", "taskset"]

    def audit(self, script, before=""):
        report, = reports(self.job(f"{script}\n{before} gpurun --audit --json"))
        return report

    def test_a_rank_that_gpurun_placed_has_its_threads_and_pages_at_its_gpu(self):
        report = self.audit("rank 0 4 gpurun on-gpu worker mib=40 idle=2\nready 1")
        self.assertEqual(kinds(report), {})
        rank, = report["processes"]
        self.assertEqual((rank["gpus"], rank["cpus"], rank["busy_threads"]), ([0], [4, 5], 1))
        self.assertGreaterEqual(rank["numa_memory"]["1"], 40 << 20)

    def test_pages_in_the_other_node_are_found(self):
        report = self.audit("rank 0 4 gpurun numactl -m 0 on-gpu worker mib=40 busy=0\nready 1")
        self.assertEqual(kinds(report), {"far-memory": [0]})

    def test_threads_that_move_to_the_other_node_are_found(self):
        report = self.audit("rank 0 4 gpurun on-gpu worker mib=40 pin=1\nready 1")
        self.assertEqual(kinds(report), {"mismatch": [0], "far-gpu": [0]})

    def test_threads_wait_only_where_they_outnumber_the_cpus(self):
        report = self.audit("rank 0 2 taskset -c 0 worker busy=3\n"
                            "rank 1 2 taskset -c 4 worker\nready 2")
        self.assertEqual(kinds(report), {"crowded-threads": [0]})
        crowded, alone = column(report, "waiting")
        self.assertGreater(crowded, 0.5)
        self.assertLess(alone, crowded)

    def test_ranks_on_one_cpu_are_found(self):
        report = self.audit("for n in 0 1; do rank $n 2 taskset -c 2 worker; done; ready 2")
        self.assertEqual(kinds(report), {"shared-cores": [0, 1]})

    def test_an_overlapping_step_audits_a_job(self):
        report = self.audit(
            "srun -n2 -c4 --gres=gpu:4 --cpu-bind=map_cpu:0,1 sh -c 'echo $SLURM_JOB_ID >job; "
            "ROCR_VISIBLE_DEVICES=$((2 * SLURM_PROCID)) exec on-gpu worker busy=0' &\nready 2",
            before="srun --overlap -n2 --jobid $(cat job)")
        self.assertEqual((column(report, "gpus"), kinds(report)), ([[0], [2]], {"far-gpu": [0]}))

    def test_every_watchers_report_arrives_under_srun(self):
        found = reports(self.job("srun -n4 --gres=gpu:4 gpurun --watch --json on-gpu worker "
                                 "busy=0 seconds=3"))
        self.assertEqual(sorted((column(one, "rank"), column(one, "gpus")) for one in found),
                         [([rank], [[rank]]) for rank in range(4)])

    def test_a_watch_finds_pages_in_the_other_node(self):
        report, = reports(self.job("gpurun --rank 0 --ranks 4 --watch --json numactl -m 0 "
                                   "on-gpu worker mib=40 busy=0 2>&1 | cat &\n"
                                   "start=$(date +%s); ready 1\n"
                                   "sleep $((5 * ($(date +%s) + 1 - start)))"))
        self.assertEqual([one["kind"] for one in report["findings"]], ["far-memory"])
