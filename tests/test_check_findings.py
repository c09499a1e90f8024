"""--check's verdict POOR, --as-is, -q and --json. test_audit.py has the facts of the machines."""
import json

from launched import wired
from test_check import CheckCase, rank


def with_gpus(gpus):
    return dict(ROCR_VISIBLE_DEVICES=gpus)


class PoorCase(CheckCase):
    def poor(self, done, *words):
        self.expect(0, "POOR", done, words)


class Planned(PoorCase):
    FAR = "frontier --cpus 1", *rank(0, 8), "--bind", "keep"

    def test_cores_in_another_numa_node_are_poor_and_fail_only_under_strict(self):
        self.poor(self.check(*self.FAR), "far-gpu: it runs on CPU 1 in NUMA node 0, but has GPU 0 "
                  "in NUMA node 3 (cure: ", "gpurun PROGRAM", "Found: CPUs 1;")
        self.expect(1, "POOR", self.check(*self.FAR, "--strict"), ["far-gpu"])

    def test_an_inherited_policy_on_another_node_is_poor(self):
        self.need("numactl")
        self.poor(self.check("frontier", *rank(0, 8), launcher=["numactl", "-m", "0"]),
                  "far-memory", "gpurun -m")

    def test_more_threads_than_cpus_are_poor(self):
        self.poor(self.check("frontier", *rank(0, 8), OMP_NUM_THREADS="17"), "crowded-threads")
        self.agrees(self.check("frontier", *rank(0, 8), OMP_NUM_THREADS="16"))

    def test_only_the_ranks_on_the_fuller_gpus_of_an_uneven_job_are_poor(self):
        verdicts = [self.check("frontier", *rank(n, 3), **with_gpus("0,1")).stdout.split(": ")[1:3]
                    for n in range(3)]
        self.assertEqual(sorted(verdict[0] for verdict in verdicts), ["POOR", "POOR", "ok"])
        self.assertIn(["POOR", "uneven-gpus"], verdicts)

    def test_a_shared_gpu_is_poor_where_its_ranks_take_turns(self):
        self.poor(self.check("perlmutter", *rank(0, 8)), "time-sliced", "gpurun --mps")
        self.agrees(self.check("perlmutter", *rank(0, 8), **self.mps_daemon()))
        self.poor(self.check("frontier", *rank(0, 14), **with_gpus("0")), "runs 13 at a time")

    def test_a_node_that_lacks_an_expected_gpu_is_poor(self):
        self.poor(self.check("frontier", "--expect-gpus", 9), "uneven-gpus: the node has 8 GPUs")

    def test_a_warning_still_fails_a_sound_rank_under_strict(self):
        done = self.check("cpu-only", "--strict")
        self.assertEqual(done.returncode, 125)
        self.assertIn("no GPU was found on this node (--strict)", done.stderr)

    def test_with_q_only_a_rank_with_a_finding_prints(self):
        for form in [], ["--json"]:
            done = self.check("frontier", "-q", *form)
            self.assertEqual((done.returncode, done.stdout), (0, ""))
            self.assertIn("far-gpu", self.check(*self.FAR, "-q", *form).stdout)

    def test_json_has_the_job_wide_rank_its_placement_and_its_findings(self):
        env = dict(OMPI_COMM_WORLD_RANK="4003", OMPI_COMM_WORLD_LOCAL_RANK="3",
                   OMPI_COMM_WORLD_LOCAL_SIZE="8")
        report = json.loads(self.check("frontier", "--json", **env).stdout)
        process, = report["processes"]
        self.assertEqual((report["format"], process["rank"], process["cpus"], process["gpus"],
                          report["findings"]), (1, 4003, wired(3), [3], []))
        done = self.check("frontier", "--json", MEDDLE="cpus", **env)
        report = json.loads(done.stdout)
        finding, = report["findings"]
        self.assertEqual((done.returncode, finding["kind"], finding["ranks"], finding["pids"]),
                         (1, "mismatch", [4003], [report["processes"][0]["pid"]]))


class AsIs(PoorCase):
    def test_a_wrappers_gpu_and_cpus_are_judged_and_left_as_they_are(self):
        self.agrees(self.check("frontier --cpus 16-17", "--as-is", **with_gpus("3")),
                    "ok: CPUs 16-17; memory default; GPU 3 0000:ce:00.0 gfx90a; all 110 CUs")
        self.poor(self.check("frontier --cpus 16-17", "--as-is", **with_gpus("4")), "far-gpu")

    def test_options_that_would_place_the_rank_do_nothing(self):
        self.agrees(self.check("frontier --cpus 16-17", "--as-is", "-m", "--xnack", "on",
                               **with_gpus("3")), "memory default", "XNACK off")

    def test_a_rank_that_sees_several_gpus_is_taken_to_pick_by_its_number(self):
        self.agrees(self.check("frontier --cpus 32", "--as-is", *rank(6, 8)), "GPU 6 ",
                    "rank mod count")

    def test_the_runtimes_own_numbering_counts(self):
        """The mock's device 0 is the last GPU, which is at the cores from 0."""
        self.poor(self.check("perlmutter --cpus 0", "--as-is", *rank(4, 8)), "POOR: time-sliced",
                  "GPU 3 0000:c1:00.0")
        self.poor(self.check("perlmutter --cpus 48", "--as-is", CUDA_VISIBLE_DEVICES="0"),
                  "has GPU 3 in NUMA node 0")

    def test_a_wrappers_own_mask_is_confirmed(self):
        self.agrees(self.check("frontier --cpus 48", "--as-is", HSA_CU_MASK="0:0-7",
                               **with_gpus("0")), "CUs 0-7 (8 of 110)")

    def test_two_lists_that_hide_the_gpu_together_are_a_mismatch(self):
        self.differs(self.check("frontier --cpus 16", "--as-is", HIP_VISIBLE_DEVICES="2",
                                **with_gpus("2")), "leave HIP 0 of 1")

    def test_it_needs_check(self):
        self.refuse(["gpurun", "--as-is", "true"], "--as-is needs --check")
