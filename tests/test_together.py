"""--check, --audit, --watch and --summary with each other, and with roles, MPS and Intel's GPUs.
test_audit.py has the facts of frontier."""
import os

from audited import JobCase, kinds, reports
from harness import ENV
from mps_node import build_stand_in
from test_check import CheckCase, rank
from test_intel import MASK, MODE, NO_HARDWARE, beside_asan
from vendors import installed

MPIRUN = "mpirun.openmpi --oversubscribe"
# Rank 0 stays on the host.
BY_ROLE = "sh -c '[ $GPURUN_RANK = 0 ] && exec worker busy=0 $0; exec worker hsa=0 busy=0 $0'"


class Summaries(JobCase):
    def summary(self, script, status):
        self.need("mpirun.openmpi")
        done = self.job(f"{{ {script}\n}} >log 2>&1; gpurun --summary log")
        self.assertEqual((done.returncode, done.stderr), (status, ""), done.stdout)
        return done.stdout

    def test_one_log_of_a_sound_jobs_plan_check_audit_and_watch_is_one_sound_job(self):
        job = f"{MPIRUN} --tag-output -np 3 gpurun --gpu-ranks 1- --gpus-per-rank 1 --cores 1,8,8"
        page = self.summary(f"""export ROCR_VISIBLE_DEVICES=2,3
            gpurun --plan 3 --json; gpurun --topo --json; {job} --check --json
            {job} --watch --json {BY_ROLE} idle=0 & ready 3
            gpurun --audit --json; touch stop; wait""", 0)
        self.assertRegex(page, r"\A3 ranks on 1 node: no findings.\n\n"
                               r"\S+: [^;]*; 3 ranks, GPUs 2-3, CPUs \S+ \(2 to 16 each\)\n")
        with open(f"{self.home}/log") as log:
            lines = "".join(line for line in log if '"command"' in line)
        self.assertEqual(sorted(report["command"] for report in reports(lines)),
                         ["audit"] + ["check"] * 3 + ["watch"] * 3)

    def test_all_three_name_the_same_rank_as_far_from_its_gpu(self):
        ranks = ("rank 0 2 taskset -c 48 gpurun --bind keep --visible all {0}\n"
                 "rank 1 2 taskset -c 1 gpurun --bind keep --visible all {0}\n")
        worker = "sh -c 'exec worker hsa=$GPURUN_RANK {}'"
        for script in (ranks.format("--check --json") + "wait",
                       ranks.format(f"--watch --json {worker.format('seconds=2')}") + "wait",
                       ranks.format(worker.format("busy=0")) +
                       "ready 2; gpurun --audit --json; touch stop"):
            with self.subTest(script):
                self.assertRegex(self.summary(f"{{ {script}\n}} 2>&1 | cat", 1),
                                 r"\nfar-gpu: rank 1 on \S+\n  rank 1 on \S+ it runs on CPU 1 in "
                                 r"NUMA node 0, but has GPU 1 in NUMA node 3\n  cure: \w")

    def test_a_warning_of_the_plan_reaches_the_summary(self):
        self.assertIn("is cut short at '9'", self.summary(
            "ROCR_VISIBLE_DEVICES=0,9 gpurun --check --json 2>/dev/null", 0))


class Maps(JobCase):
    def test_a_map_may_load_gpus_unevenly_but_is_told_of_an_idle_one(self):
        self.need("mpirun.openmpi")
        job = f"{MPIRUN} -np 3 gpurun --gpu-map 0*2,1"
        for gpus, expected in ("0,1", {}), ("0,1,2", {"idle-gpu": [0, 1]}):
            done = self.job(f"{job} --check --json; {job} worker hsa=0 busy=0 & ready 3\n"
                            "gpurun --audit --json", ROCR_VISIBLE_DEVICES=gpus)
            *checks, audit = reports(done.stdout)
            findings = [finding for check in checks for finding in check["findings"]]
            self.assertEqual((kinds({"findings": findings}), kinds(audit)), (expected, expected))
            for finding in findings + audit["findings"]:
                self.assertIn("--gpu-map", finding["cure"])


class Checks(CheckCase):
    def under_mps(self, *options, **keywords):
        stand_in = self.scratch()
        build_stand_in(stand_in)
        return self.check("perlmutter", *options, PATH=f"{stand_in}:{ENV['PATH']}", MOCK_MPS="100",
                          **keywords)

    def test_ranks_that_reach_their_own_daemon_are_sound_on_any_gpu(self):
        last = *rank(7, 8), "--mps"
        self.agrees(self.under_mps(*last), "GPU 3 0000:c1:00.0", "108 SMs under MPS")
        self.agrees(self.under_mps(*last, "--overlap", 1), "GPU 3 ", "54 of 108 SMs")
        for options in (), ("--as-is", ):
            self.agrees(self.under_mps(*last, *options, launcher=["gpurun", *last]), "GPU 3 ")

    def test_ranks_whose_daemon_did_not_start_are_not_told_to_ask_for_one(self):
        done = self.under_mps(*rank(0, 8), "--mps", MOCK_MPS_FAULT="daemon")
        self.expect(0, "POOR", done, ["time-sliced", "kept the daemon from starting"])
        self.assertIn("MPS did not start", done.stderr)

    def test_ranks_whose_sets_overlap_take_turns(self):
        self.expect(0, "POOR", self.check("perlmutter", *rank(0, 3), "--gpu-map", "0,0+1,2+3"),
                    ["time-sliced: 2 processes take turns on GPU 0"])

    def test_a_list_that_was_to_name_a_gpu_and_leaves_none_is_a_mismatch(self):
        for options in (), ("--as-is", ):
            for machine, name, past in [("frontier", "ROCR", "8"), ("frontier", "HIP", "8"),
                                        ("perlmutter", "CUDA", "4")]:
                with self.subTest(name, options=options):
                    name += "_VISIBLE_DEVICES"
                    self.differs(self.check(machine, *options, **{name: past}), "leaves it none")
                    self.agrees(self.check(machine, *options, **{name: "-1"}), "no GPU")

    def test_a_wrapper_may_give_intels_cards_as_well_as_tiles(self):
        if not (installed("libze_intel_gpu.so") and os.path.exists("/usr/include/level_zero")):
            self.skipTest("intel-opencl-icd and libze-dev are not installed")
        for env, words in [({MODE: "COMPOSITE"}, "sees 6 GPUs"), ({MASK: "1.1"}, "1 tile"),
                           ({MODE: "COMPOSITE", MASK: "2"}, "2 tiles")]:
            with self.subTest(words):
                self.agrees(self.check("aurora", "--as-is", setup=f"cd {self.scratch()}",
                                       launcher=beside_asan(self), **NO_HARDWARE, **env), words)
