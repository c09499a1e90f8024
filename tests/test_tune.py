"""--tune, on programs whose figures the tests decide. tests/unit/tune_search.c has the search."""
import glob
import json
import os
import re
import signal
import subprocess

from harness import ENV, GPURUN, Case, on
from launched import OMPI5
from test_mps import MpsCase

RATE = ("--metric", "rate ([0-9.]+)")
# Its rate is 200 where gpurun was given --omp-bind, and 100 elsewhere.
LIKES_OMP_BIND = 'case $GPURUN_OPTIONS in *--omp-bind*) echo rate 200;; *) echo rate 100;; esac'


class TuneCase(Case):
    def setUp(self):
        self.cwd = self.scratch()

    def tune(self, *words, machine=None, **env):
        command = [GPURUN, "--tune", "--json", *words]
        done = self.succeed(on(machine, *command) if machine else command, cwd=self.cwd, **env)
        self.said = done.stderr
        return json.loads(done.stdout)

    def tune_script(self, script, *words, **env):
        """Compares --omp-bind with the default."""
        return self.tune("--try", "--omp-bind", *(words or RATE), "--", "gpurun", "-q", "sh", "-c",
                         script, **env)

    def trial(self, result, options):
        trial, = (trial for trial in result["trials"] if trial["options"] == options)
        return trial

    def read(self, name):
        with open(f"{self.cwd}/{name}", errors="surrogateescape") as file:
            return file.read()


class Results(TuneCase):
    def test_the_highest_metric_wins_unless_the_lowest_is_asked_for(self):
        result = self.tune_script(LIKES_OMP_BIND)
        self.assertEqual((result["format"], result["best"], result["complete"]),
                         (1, {"ranks": None, "options": "--omp-bind"}, True))
        self.assertEqual([(trial["options"], trial["mean"], trial["gain"])
                          for trial in result["trials"]], [("--omp-bind", 200, 2), ("", 100, 1)])
        self.assertEqual(self.tune_script(LIKES_OMP_BIND, *RATE, "--lowest")["best"]["options"], "")

    def test_without_a_metric_the_values_are_wall_times_after_a_warm_up(self):
        result = self.tune("--try", "--omp-bind", "gpurun", "-q", "sleep", "0.05")
        values = [value for trial in result["trials"] for value in trial["values"]]
        self.assertEqual((result["metric"], result["lowest"], result["runs"]),
                         (None, True, len(values) + 1))
        self.assertGreaterEqual(min(values), 0.05)

    def test_a_lead_inside_the_noise_names_no_winner(self):
        """The means are near 110 and 100, and each launch's runs are 30 apart."""
        result = self.tune_script('f="count$GPURUN_OPTIONS"; echo >>"$f"; n=$(wc -l <"$f"); '
                                  'echo rate $((85 + n % 2 * 30 + ${#GPURUN_OPTIONS}))')
        self.assertEqual(result["best"]["options"], "")
        self.assertGreater(self.trial(result, "--omp-bind")["runs"], 1)

    def test_a_shells_variable_is_not_taken_for_the_count_of_ranks(self):
        result = self.tune_script("ranks=7; echo rate ${ranks}")
        self.assertEqual((result["best"]["ranks"], result["trials"][0]["mean"]), (None, 7))

    def test_a_clear_loser_runs_once(self):
        result = self.tune_script(LIKES_OMP_BIND, *RATE, "--lowest")
        self.assertEqual(self.trial(result, "--omp-bind")["runs"], 1)

    def test_it_says_first_how_many_runs_it_makes_and_keeps_the_output_of_each(self):
        result = self.tune_script(f"echo hello >&2; {LIKES_OMP_BIND}")
        most = int(re.match(r"gpurun: at most (\d+) runs", self.said)[1])
        self.assertLessEqual(result["runs"], most)
        self.assertEqual(re.findall(rf"^gpurun: run (\d+)/{most}, ", self.said, re.M),
                         [str(run + 1) for run in range(result["runs"])])
        logs = sorted(os.listdir(f"{self.cwd}/{result['directory']}"))
        self.assertEqual(len(logs), result["runs"])
        for log in logs:
            self.assertEqual(self.read(f"{result['directory']}/{log}"),
                             f"hello\nrate {200 if 'omp-bind' in log else 100}\n")

    def test_the_table_is_ranked_and_ends_with_the_line_to_paste(self):
        with open(f"{self.cwd}/app", "w") as app:
            app.write(LIKES_OMP_BIND)
        done = self.succeed([GPURUN, "--tune", "-q", "--try", "--nic", "--try=--omp-bind", *RATE,
                             "gpurun", "-q", "sh", "app"], cwd=self.cwd)
        lines = done.stdout.splitlines()
        self.assertRegex(lines[1], r"^--omp-bind +2 +200 +0\.0% +2\.00x +chosen$")
        self.assertEqual({line.split()[0] for line in lines[2:4]}, {"default", "--nic"})
        self.assertEqual((lines[-1], done.stderr), ("gpurun --omp-bind -q sh app", ""))

    def test_a_shell_reads_the_line_to_paste_as_the_same_words(self):
        words = ["", "a b", "it's", '"$HOME"', "*", "two\nlines\n", "\x1b[31m", "\udcff", "é", "~",
                 "\\", ";", "{a,b}", "gpurun", "#", "!x"]
        script = f'printf "%s\\0" "$@" >words\n{LIKES_OMP_BIND}'
        command = self.tune("--try", "--omp-bind", *RATE, "gpurun", "-q", "sh", "-c", script, "sh",
                            *words)["command"]
        os.remove(f"{self.cwd}/words")
        self.assertTrue(command.isprintable() and command.startswith("gpurun --omp-bind -q sh "))
        self.succeed(["bash", "-c", command], cwd=self.cwd)
        self.assertEqual(self.read("words").split("\0")[:-1], words)

    def test_a_script_that_hides_gpurun_gets_the_variable_after_the_users_own(self):
        result = self.tune("--try", "--omp-bind", *RATE, "sh", "-c", LIKES_OMP_BIND,
                           GPURUN_OPTIONS="--nic")
        self.assertIn("-x GPURUN_OPTIONS", self.said)
        self.assertTrue(result["command"].startswith("GPURUN_OPTIONS='--nic --omp-bind' sh -c "))
        self.assertEqual(self.succeed(["sh", "-c", result["command"]]).stdout, "rate 200\n")

    def test_the_options_go_to_the_ranks_gpurun_and_not_to_one_around_the_launcher(self):
        self.need("mpirun.mpich")
        result = self.tune("--try", "--omp-bind", *RATE, "gpurun", "mpirun.mpich", "-n", "1",
                           "gpurun", "sh", "-c", LIKES_OMP_BIND)
        self.assertRegex(result["command"], "^gpurun mpirun.mpich -n 1 gpurun --omp-bind sh ")

    def test_every_run_reads_a_file_on_stdin_from_its_start(self):
        with open(f"{self.cwd}/input", "w") as file:
            file.write("rate 7\n")
        done = self.succeed(["sh", "-c", "gpurun --tune --json --try --nic --metric rate "
                             "gpurun -q cat <input"], cwd=self.cwd)
        self.assertEqual([(trial["mean"], trial["fault"])
                          for trial in json.loads(done.stdout)["trials"]], [(7, None)] * 2)


class Metrics(TuneCase):
    def command(self, pattern, output):
        return ["--try", "--nic", "--metric", pattern, "gpurun", "-q", "printf", "%s", output]

    def test_the_number_is_read_as_programs_print_it(self):
        for pattern, output, value in [
            ("Performance:", "Performance:   123.5   0.19\n", 123.5),
            ("([0-9.]+) ns/day", "2 steps, 4.25 ns/day\r\n", 4.25),
            (".*([0-9.]+) ns/day", "made 14.25 ns/day", 14.25),
            ("[0-9.]+ steps/s", "rank 3: 12 steps/s", 12),
            ("L2 fp16 rate", "L2 fp16 rate = .5", 0.5),
            ("rate", "rate......25", 25),
            ("rate=([0-9.]+)", "rate=1.5e3", 1500),
            ("FOM", " FOM  1.5D+03 zones/s", 1500),
            ("x([0-9]+)", "x86", 86),
            ("^done,([0-9]+),", "done,17,4", 17),
            ("rate", "rate 1\nrate 2\rrate 3\rend\n", 3),
            (r"rate\s+(\S+)", "\udcff\n[1,0]<stdout>:rate\t8/s", 8),
        ]:
            with self.subTest(output):
                self.assertEqual(self.tune(*self.command(pattern, output))["trials"][0]["mean"],
                                 value)

    def test_a_number_that_could_be_misread_stops_the_first_run(self):
        for output, cause in [("rate 1,234.5", "not a plain number"), ("rate 0", "above 0"),
                              ("rate 1:30", "not a plain number"), ("rate -4", "above 0"),
                              ("rate 1e999", "finite"), ("rate nan", "no number"),
                              ("speed 4", "no line matches")]:
            with self.subTest(output):
                self.refuse([GPURUN, "--tune", "-q", *self.command("rate", output)], cause,
                            "001-default.log", cwd=self.cwd)


class Refusals(TuneCase):
    def test_a_wrong_request_runs_nothing_and_leaves_nothing(self):
        line = ["gpurun", "touch", "ran"]
        for words, cause in [
            ([], "needs a launch line"),
            (["--try", "--omp-bnid", *line], "did you mean --omp-bind?"),
            (["--try", "--check", *line], "runs no program"),
            (["--try", "--nic app", *line], "'app' is not an option"),
            (["--try", "--no-smt", "gpurun", "--bind", "keep", "true"], "cannot go with"),
            (["--try", "--nic"] * 33 + line, "more than 32"),
            (["--try", "--nic " * 100, *line], "longer than 511"),
            (["--try", "--nic", "--metric", "(", *line], "no regular expression"),
            (["--try", "--nic", "--metric", r"(\d+)", *line], "write [0-9]"),
            (["--try", " ", *line], "nothing to choose"),
            (["-m", *line], "after the launch line's gpurun"),
            (["--metric", "", *line], "--metric is empty"),
            (["mpirun -np {ranks} gpurun true"], "without quotes"),
            (["mpirun.mpich", "-np", "{RANKS}", *line], "write {ranks}"),
            (["srun", "--ntasks={n}", *line], "write {ranks}"),
            (["env", "N={ranks}", "gpurun", "--gpu-map", "0*4", "true"], "write 4 for {ranks}"),
            (["env", "N={ranks}", "gpurun", "--cores", "1,2", "true"], "--cores lists 2 ranks"),
            (["gpurun", "--check"], "runs a program"),
            (["gpurun", "--strcit", "true"], "in the launch line"),
        ]:
            with self.subTest(cause):
                self.refuse([GPURUN, "--tune", *words], cause, cwd=self.cwd)
        self.refuse([GPURUN, "--tune", *line], "GPURUN_BYPASS", cwd=self.cwd, GPURUN_BYPASS="1")
        self.refuse([GPURUN, "--tune", *line], "before the launcher", cwd=self.cwd,
                    OMPI_COMM_WORLD_LOCAL_RANK="0", OMPI_COMM_WORLD_LOCAL_SIZE="2")
        self.refuse([GPURUN, "--metric", "x", "touch", "ran"], "need --tune", cwd=self.cwd)
        self.assertEqual(os.listdir(self.cwd), [])

    def test_a_line_that_fails_as_it_is_runs_once(self):
        self.refuse([GPURUN, "--tune", "-q", "--try", "--nic", "gpurun", "./missing"],
                    "status 127 (cannot run './missing'", "001-warm-up.log", cwd=self.cwd)
        self.assertEqual(len(glob.glob(f"{self.cwd}/*/*")), 1)


class Endings(TuneCase):
    # One stays in the session, and the other leaves it and its parent.
    LEAVE_TWO = "sleep 600 & echo $! >>pids; setsid sh -c 'sleep 600 & echo $! >>pids'"

    def assert_all_ended(self, count):
        pids = self.read("pids").split()
        self.assertEqual(len(pids), count)
        for pid in pids:
            state = self.call(["cat", f"/proc/{pid}/stat"]).stdout.rpartition(") ")[2][:1]
            self.assertIn(state, ("", "Z"))

    def under_omp_bind(self, script):
        return f"case $GPURUN_OPTIONS in *--omp-bind*) {script};; esac; echo rate 100"

    def test_a_run_that_fails_is_ended_whole_and_cannot_win(self):
        result = self.tune_script(self.under_omp_bind(f"{self.LEAVE_TWO}; echo rate 900; exit 3"))
        self.assertEqual(result["best"]["options"], "")
        self.assertEqual(self.trial(result, "--omp-bind")["fault"], "failed with status 3")
        self.assertRegex(self.said, r"--omp-bind: failed with status 3; see \S+omp-bind\.log")
        self.assert_all_ended(2)

    def test_a_run_that_hangs_is_ended_whole(self):
        result = self.tune_script(self.under_omp_bind(f"{self.LEAVE_TWO}; wait"))
        self.assertIn("too slow", self.trial(result, "--omp-bind")["fault"])
        self.assert_all_ended(2)

    def interrupt(self, *line):
        """Ctrl-C as a terminal sends it, once the line has written to `ready`."""
        os.mkfifo(f"{self.cwd}/ready")
        with subprocess.Popen([GPURUN, "--tune", "--json", "--try", "--omp-bind", *RATE, *line],
                              cwd=self.cwd, env=ENV, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, start_new_session=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
                              ) as tuner:
            self.succeed(["cat", "ready"], cwd=self.cwd)
            os.killpg(tuner.pid, signal.SIGINT)
            result = json.loads(tuner.communicate(timeout=120)[0])
        self.assertEqual((tuner.returncode, result["complete"], result["best"]["options"]),
                         (130, False, ""))
        self.assertEqual([(trial["options"], trial["mean"]) for trial in result["trials"]],
                         [("", 100)])

    def test_ctrl_c_does_not_reach_the_run_and_prints_what_there_is(self):
        self.interrupt("gpurun", "sh", "-c", self.under_omp_bind(
            f"trap 'echo INT >got' INT; trap 'echo TERM >got; exit' TERM; {self.LEAVE_TWO}; "
            "echo >ready; wait"))
        self.assertEqual(self.read("got"), "TERM\n")
        self.assert_all_ended(2)

    def test_ranks_that_ignore_sigterm_are_ended_under_mpirun(self):
        self.need("mpirun.mpich")
        self.interrupt("mpirun.mpich", "-np", "2", "gpurun", "sh", "-c", self.under_omp_bind(
            "trap '' TERM; echo $$ >>pids; [ $(wc -l <pids) = 1 ] || echo >ready; exec sleep 600"))
        self.assert_all_ended(2)


class Choices(TuneCase):
    def launches(self, machine, *words, **env):
        result = self.tune(*RATE, *words, "echo", "rate", "1", machine=machine, **env)
        return {(one["ranks"], one["options"]) for one in result["trials"] + result["untried"]}

    def options(self, machine, *words, **env):
        return {option for _, options in self.launches(machine, *words, **env)
                for option in re.findall(r"-\S+(?: \w+)?", options)}

    def test_ranks_go_from_one_for_each_gpu_to_one_for_each_core(self):
        for machine, env, counts in [
            ("frontier", {}, {8, 16, 32, 64}),
            ("mi300a", {}, {4, 8, 16, 32, 64, 96}),
            ("frontier --cpus 0-5", {"ROCR_VISIBLE_DEVICES": "4,5"}, {2, 4, 6}),
        ]:
            launches = self.launches(machine, "--try", "--nic", "env", "N={ranks}", "gpurun", **env)
            self.assertEqual(launches, {(count, options) for count in counts
                                        for options in ("", "--nic")})

    def test_sharing_is_tried_as_the_vendor_offers_it_and_only_where_ranks_share(self):
        self.need("mpirun.mpich")
        for machine, gpus, ranks, wanted in [
            ("frontier", "ROCR", 1, set()),
            ("frontier", "ROCR", 3, {"--overlap all", "--overlap 2"}),
            ("perlmutter", "CUDA", 2, {"--mps", "--overlap 1"}),
            ("perlmutter", "CUDA", 5, {"--mps", "--overlap 4", "--overlap 2", "--overlap 1"}),
        ]:
            options = self.options(f"{machine} --cpus 0-1", "mpirun.mpich", "-n", ranks, "gpurun",
                                   **{f"{gpus}_VISIBLE_DEVICES": "0"})
            self.assertEqual(options, wanted | {"--bind all"})

    def sharing(self, machine, *words, **env):
        """What is tried of it. A stand-in for the launcher starts nothing."""
        with open(f"{self.cwd}/mpirun", "w") as script:
            script.write('#!/bin/sh\necho rate 1\n')
        os.chmod(script.name, 0o755)
        launches = self.launches(machine, "./mpirun", *words, **env)
        return {" ".join(re.findall(r"--(?:no-)?mps|--overlap \w+", options))
                for _, options in launches} - {""}

    def test_the_ranks_that_share_are_counted_as_the_line_places_them(self):
        for line, wanted in [
            ("-np 4 gpurun", set()),
            ("-np 2 gpurun --gpu-map 0,0", {"--mps", "--mps --overlap 1"}),
            ("-np 512 gpurun --gpu-map 0,1,-", set()),
            ("-np 5 gpurun --gpu-ranks 1-", set()),
            ("-n4 gpurun", set()),
            ("--ntasks-per-node=8 gpurun", {"--mps", "--mps --overlap 1"}),
            ("-np 8 gpurun --mps", {"--overlap 1"}),
            ("-np 8 gpurun --no-mps", set()),
        ]:
            with self.subTest(line):
                self.assertEqual(self.sharing("perlmutter", *line.split()), wanted)

    def test_intels_gpus_have_no_way_of_sharing_to_choose(self):
        self.assertEqual(self.sharing("aurora", "-np", "96", "gpurun"), set())

    def test_a_sites_way_of_sharing_is_compared_with_the_others(self):
        for machine, text, wanted in [
            ("perlmutter", "--mps", {"--no-mps", "--overlap 2", "--overlap 1"}),
            ("perlmutter", "--overlap 2", {"--mps", "--mps --overlap all", "--mps --overlap 1"}),
            ("frontier", "[gpu gfx90a]\n--overlap all", {"--overlap 1"}),
        ]:
            with self.subTest(text):
                with open(f"{self.cwd}/site", "w") as site:
                    site.write(text)
                self.assertEqual(self.sharing(machine, "-np", "16", "gpurun",
                                              GPURUN_CONFIG=site.name), wanted)

    def test_the_counts_of_ranks_fit_the_lines_roles_and_cores(self):
        for options, counts in [("--cores 5", {4, 8, 12}), ("--gpu-ranks 1-", {5, 9, 17, 33, 61})]:
            launches = self.launches("perlmutter", "--try", "--nic", "echo", "rate {ranks}",
                                     "gpurun", *options.split())
            self.assertEqual({ranks for ranks, _ in launches}, counts)

    def test_only_what_the_node_has_is_tried(self):
        self.assertEqual(self.options("cpu-only", "gpurun"), {"--no-smt", "--bind all", "-m", "-l"})
        self.assertEqual(self.options("cpu-only --cpus 0-3", "gpurun"), {"--bind all"})

    def test_what_the_line_settles_is_not_tried_and_a_default_is_undone(self):
        self.assertEqual(self.options("cpu-only", "gpurun", "--bind", "keep"), {"-m", "-l"})
        self.assertEqual(self.options("cpu-only", "gpurun", "-l", GPURUN_OPTIONS="--no-smt"),
                         {"--smt", "--bind all"})


class RealMpi(TuneCase):
    # The first rank's rate peaks at 4 ranks, and doubles if gpurun has pinned its threads.
    APP = ('[ "${OMPI_COMM_WORLD_RANK-$PMI_RANK}" = 0 ] || exit 0; '
           'n=${OMPI_COMM_WORLD_SIZE-$PMI_SIZE}; '
           'echo rate $(((n == 4 ? 30 : 10) * (1 ${OMP_PLACES:++ 1})))')

    def test_it_finds_the_ranks_and_the_options_under_each_mpirun(self):
        for mpirun in "mpirun.openmpi", f"{OMPI5}/bin/mpirun", "mpirun.mpich":
            with self.subTest(mpirun):
                self.need(mpirun)
                result = self.tune("--try", "--omp-bind", *RATE, "--", mpirun, "-np", "{ranks}",
                                   "gpurun", "sh", "-c", self.APP, machine="frontier --cpus 0-7",
                                   ROCR_VISIBLE_DEVICES="4,5")
                self.assertEqual(result["best"], {"ranks": 4, "options": "--omp-bind"})
                self.assertTrue(result["command"].startswith(
                    f"{mpirun} -np 4 gpurun --omp-bind sh -c '"), result["command"])

    def test_the_options_reach_each_part_of_a_job_on_another_node(self):
        """The other node is this one, behind a stand-in for ssh that passes no variable on."""
        self.need("mpirun.openmpi")
        with open(f"{self.cwd}/agent", "w") as agent:
            agent.write('#!/bin/sh\nshift\nexec env -i PATH="$PATH" sh -c "$*"\n')
        os.chmod(agent.name, 0o755)
        part = ["--host", "other:2", "-np", "1", "-x", "HOME", "gpurun", "-q", "sh", "-c",
                'echo "${GPURUN_OPTIONS-unset}" ${OMP_PLACES:+pinned} rate 1']
        result = self.tune("--try", "--omp-bind", *RATE, "mpirun.openmpi", *part, ":", *part,
                           machine="frontier", OMPI_MCA_plm_rsh_agent=agent.name)
        log = glob.glob(f"{self.cwd}/{result['directory']}/*omp-bind.log")[0]
        self.assertEqual(self.read(os.path.relpath(log, self.cwd)), "unset pinned rate 1\n" * 2)


class UnderMps(MpsCase):
    """Four clients of the stand-in daemon hold on, and their ranks note each SIGTERM."""
    SCRIPT = """
cat >app <<'END'
case $GPURUN_OPTIONS in --mps)
    trap 'echo signalled >>journal; exit' TERM
    mps-client go >>out & wait;;
esac
echo rate 1
END
gpurun --tune --try --mps --metric rate $mpirun -np 4 gpurun sh app >table &
printed 4; kill $!; wait $! || echo status $?
echo order $(grep -oE 'terminated|signalled' journal | uniq); touch go
"""

    def stop_tuner(self, **env):
        self.run_script(self.SCRIPT, CUDA_VISIBLE_DEVICES="0,1", **env)
        return self.output.splitlines()[:2]

    def test_the_work_of_every_client_is_ended_before_any_rank_is_signalled(self):
        self.assertEqual(self.stop_tuner(), ["status 143", "order terminated signalled"])
        self.assertEqual(self.events["terminated"], 4)

    def test_a_rank_that_connects_meanwhile_has_its_work_ended_too(self):
        self.assertEqual(self.stop_tuner(MOCK_MPS_FAULT="late"),
                         ["status 143", "order terminated signalled"])
        self.assertEqual(self.events["terminated"], 4)

    def test_a_run_whose_work_cannot_be_ended_gets_no_signal(self):
        self.assertEqual(self.stop_tuner(MOCK_MPS_FAULT="terminate"), ["status 125", "order"])
        self.assertIn("left running", self.said[-1])
