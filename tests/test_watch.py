"""--watch, on the simulated frontier and perlmutter. test_audit.py has the facts of both."""
from audited import A100, JobCase, column, reports
from harness import on
from launched import wired

RANK_0 = "gpurun --rank 0 --ranks 8 --watch"


class WatchCase(JobCase):
    def watch(self, command, machine="frontier", **env):
        """The reports of a command. cat ends when the last watcher has."""
        done = self.job(f"{{ {command}\n}} 2>&1 | cat", machine, **env)
        self.assertTrue(reports(done.stdout), done.stdout + done.stderr)
        return reports(done.stdout)


class Report(WatchCase):
    def test_a_sound_rank_is_told_its_gpu_and_its_peak_memory(self):
        report, = self.watch(f"{RANK_0} --json worker hsa=0 vram=64 mib=100 idle=3 seconds=2")
        self.assert_finds(report, {})
        rank, = report["processes"]
        self.assertEqual((rank["gpus"], rank["cpus"], rank["gpu_memory"] >> 20),
                         ([0], wired(0), 64))
        self.assertGreaterEqual(rank["peak_memory"], 100 << 20)

    def test_a_child_is_followed_when_pids_have_wrapped_around(self):
        last = ">/proc/sys/kernel/ns_last_pid"
        report, = self.watch(f"{RANK_0} --json sh -c 'sleep 0.5; echo 9000 {last}; "
                             f"(echo 5000 {last}; worker hsa=0 busy=0 seconds=2; true); true'")
        self.assertEqual(column(report, "gpus"), [[0]])

    def test_the_text_goes_to_stderr(self):
        done = self.job(f"{{ {RANK_0} worker hsa=0 busy=0 seconds=1 >out; }} 2>&1 | cat; cat out")
        self.assertRegex(done.stdout, r"\Agpurun: .* on \S+: ok: GPU 0.*peak memory \d+ MiB\n\Z")

    def test_with_q_a_sound_rank_is_silent(self):
        done = self.job(f"{RANK_0} -q worker hsa=0 busy=0 seconds=1 2>&1 | cat")
        self.assertEqual(done.stdout, "")

    def test_a_program_that_stays_on_the_host_is_told_so(self):
        for program in ("worker seconds=2", "worker hsa=none seconds=2",
                        "sh -c 'worker hsa=none seconds=2; true'"):
            with self.subTest(program):
                report, = self.watch(f"{RANK_0} --json {program}")
                self.assert_finds(report, {"gpu-unused": [0]})

    def test_a_script_whose_child_used_the_gpu_for_a_while_is_not(self):
        report, = self.watch(f"{RANK_0} --json sh -c 'sleep 1; worker hsa=0 seconds=2; sleep 1'")
        self.assert_finds(report, {})
        self.assertEqual(column(report, "gpus"), [[0]])

    def test_a_rank_that_was_given_no_gpu_is_not(self):
        report, = self.watch(f"{RANK_0} --json worker seconds=1", "cpu-only")
        self.assert_finds(report, {})

    def test_a_driver_that_counts_in_another_namespace_gives_a_note(self):
        report, = self.watch(f"{RANK_0} --json worker hsa=0 seconds=2", SIM_KFD_PID_OFFSET="5000")
        self.assert_finds(report, {})
        self.assert_notes(report, "PID namespace")

    def test_threads_that_move_away_and_crowd_are_found(self):
        report, = self.watch(f"{RANK_0} --json worker hsa=0 busy=2 pin=1 seconds=3")
        self.assertEqual([one["kind"] for one in report["findings"]],
                         ["mismatch", "far-gpu", "crowded-threads"])

    def test_ranks_that_take_turns_on_a_gpu_are_found(self):
        report, = self.watch(f"client {A100[0]} C worker busy=0 >/dev/null 2>&1 & ready 1\n"
                             f"{RANK_0} --json client {A100[0]} C worker busy=0 seconds=2",
                             "perlmutter")
        self.assertEqual([one["kind"] for one in report["findings"]], ["time-sliced"])

    def test_a_dear_first_look_does_not_end_the_looking(self):
        """The second process comes once the watcher has had its CPU time, and the rank runs on for
        three times as long as that took."""
        report, = self.watch(
            f"start=$(date +%s); {RANK_0} --json client {A100[0]} C worker busy=0 &\n"
            "until cat /proc/[0-9]*/stat 2>/dev/null | awk '$2 == \"(gpurun)\" && $14 + $15 >= 9' |"
            " grep -q .; do sleep 0.1; done; sleep 1\n"
            f"client {A100[0]} C worker busy=0 &\n"
            "sleep $((3 * ($(date +%s) + 1 - start))); touch stop",
            "perlmutter", MOCK_FAIL="nvmlInit_v2 spin")
        self.assertEqual([one["kind"] for one in report["findings"]], ["time-sliced"])

    def test_a_library_that_hangs_does_not_hold_the_report_back(self):
        report, = self.watch(f"{RANK_0} --json client {A100[0]} C worker busy=0 seconds=2",
                             "perlmutter", MOCK_FAIL="nvmlInit_v2 hang")
        self.assert_finds(report, {})
        self.assert_notes(report, "whether it used a GPU")


class Launchers(WatchCase):
    def test_every_ranks_report_arrives_under_open_mpi_and_mpich(self):
        self.need("mpirun.openmpi", "mpiexec.mpich")
        for launcher in "mpirun.openmpi -np 4", "mpiexec.mpich -np 4":
            with self.subTest(launcher):
                # Nothing here waits for the watchers but the launcher.
                done = self.job(f"{launcher} gpurun --watch --json worker hsa=0 busy=0 seconds=1 "
                                ">log 2>&1; cat log")
                self.assertEqual(sorted(column(one, "rank") for one in reports(done.stdout)),
                                 [[0], [1], [2], [3]], done.stdout)


class Transparency(WatchCase):
    def test_the_program_keeps_the_pid_the_status_the_signals_and_the_files(self):
        program = ("sh -c 'echo $$; ls /proc/$$/fd; grep -E \"^(Sig[BI]|ShdPnd)\" /proc/$$/status; "
                   "exit 7' 2>/dev/null 5</dev/null & wait $!; echo $? $!")
        plain, watched = (self.job(f"gpurun {option} {program}").stdout.split()
                          for option in ("", "--watch"))
        self.assertEqual(watched[1:-1], plain[1:-1])
        self.assertEqual((watched[0], watched[-2]), (watched[-1], "7"))

    def test_the_program_has_no_child_that_it_did_not_start(self):
        done = self.job("gpurun --watch python3 -c 'import os; os.wait()'")
        self.assertIn("ChildProcessError", done.stderr)

    def test_the_watcher_reports_and_ends_however_the_rank_ends(self):
        for ending in "kill -KILL $$", "kill -TERM 0", "exit 3":
            with self.subTest(ending):
                self.assertEqual(len(self.watch(f"setsid -w {RANK_0} --json sh -c '{ending}'")), 1)

    def test_the_watcher_holds_no_file_but_stderr(self):
        done = self.job(f"{RANK_0} sh -c 'exec >&- 5>&-; worker busy=0' 5>&1 2>/dev/null |"
                        "{ cat; touch stop; echo closed; }")
        self.assertEqual(done.stdout, "closed\n")

    def test_a_program_that_is_missing_gets_no_report(self):
        done = self.call(on("frontier", "gpurun", "--watch", "./missing"))
        self.assertEqual((done.returncode, len(done.stderr.splitlines())), (127, 1), done.stderr)
