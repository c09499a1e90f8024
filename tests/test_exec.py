"""The program replaces gpurun, and notices nothing but its placement."""
import os
import signal
import subprocess

from harness import ENV, GPURUN, on, truth
from ranks import RanksCase, cpus_of, gpus_of, masks_of


class Exec(RanksCase):
    def write(self, name, content, mode):
        path = f"{self.scratch()}/{name}"
        with open(path, "w") as file:
            file.write(content)
        os.chmod(path, mode)
        return path

    def test_arguments_arrive_byte_for_byte(self):
        words = [
            "two words", "", "*", "$HOME", "a\nb", "'\"\\", "-v", "--help", "--", "%s%n", "\udcff",
            "x" * 100000]
        done = self.succeed(["gpurun", "printf", r"%s\0", *words])
        self.assertEqual(done.stdout.split("\0")[:-1], words)

    def test_the_program_keeps_the_name_it_was_called_by(self):
        self.assertEqual(
            self.succeed(["gpurun", "cat", "/proc/self/cmdline"]).stdout,
            "cat\0/proc/self/cmdline\0")

    def test_after_two_dashes_a_program_may_look_like_an_option(self):
        path = self.write("-v", "#!/bin/sh\necho ran\n", 0o755)
        done = self.succeed([GPURUN, "--", "-v"], PATH=os.path.dirname(path))
        self.assertEqual(done.stdout, "ran\n")

    def test_a_script_without_an_interpreter_line_runs_as_under_env(self):
        self.assertEqual(
            self.succeed(["gpurun", self.write("script", 'echo "$1"\n', 0o755), "ran"]).stdout,
            "ran\n")

    def test_the_program_has_gpuruns_pid_and_no_child(self):
        done = self.succeed([
            "sh", "-c", "echo $$; exec gpurun sh -c 'echo $$; exec cat /proc/$$/task/*/children'"])
        before, after = done.stdout.split()
        self.assertEqual(before, after)

    def test_exit_codes_and_deaths_by_signal_pass_through(self):
        for code in (0, 1, 42, 125, 255):
            self.assertEqual(self.call(["gpurun", "sh", "-c", f"exit {code}"]).returncode, code)
        for number in (signal.SIGTERM, signal.SIGKILL, signal.SIGPIPE):
            self.assertEqual(
                self.call(["gpurun", "sh", "-c", f"kill -{number.value} $$"]).returncode, -number)

    def test_ignored_blocked_and_pending_signals_are_inherited(self):

        def prepare():
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1, signal.SIGCHLD])
            os.kill(os.getpid(), signal.SIGUSR1)

        plain, placed = (subprocess.check_output(
            [*prefix, "grep", "-E", "^S..(Pnd|Blk|Ign)", "/proc/self/status"], env=ENV,
            preexec_fn=prepare) for prefix in ([], ["gpurun", "-q"]))
        self.assertEqual(placed, plain)
        self.assertIn(b"ShdPnd:\t0000000000000200", placed)

    def test_open_files_are_the_same_with_a_cold_and_a_warm_cache(self):
        listing = "ls /proc/self/fd 7</dev/null"
        done = self.succeed(
            on("frontier", "sh", "-c",
               f"{listing}; echo; gpurun -m {listing}; echo; gpurun {listing}"))
        plain, cold, warm = (part.split() for part in done.stdout.split("\n\n"))
        self.assertEqual((cold, warm), (plain, plain))
        self.assertIn("7", plain)

    def test_closed_standard_files_stay_closed(self):
        script = "gpurun -v sh -c 'test ! -e /proc/$$/fd/0 && test ! -e /proc/$$/fd/2' <&- 2>&-"
        self.succeed(["sh", "-c", script])

    def test_a_warning_into_a_pipe_that_nobody_reads_does_not_stop_the_program(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        done = subprocess.run(["gpurun", "echo", "ran"],
                              env={**ENV, "ROCR_VISIBLE_DEVICES": "", "CUDA_VISIBLE_DEVICES":
                                   ""}, stdout=subprocess.PIPE, stderr=writer)
        self.assertEqual((done.returncode, done.stdout), (0, b"ran\n"))

    def test_stdin_and_stdout_are_the_programs_alone(self):
        self.assertEqual(
            self.succeed(["gpurun", "-vv", "cat"], stdin="one\ntwo").stdout, "one\ntwo")

    def test_other_variables_are_untouched(self):
        env = dict(ODD="a b\n=\udcff", EMPTY="", HWLOC_HIDE_ERRORS="0")
        plain, placed = (set(self.succeed([*prefix, "env", "-0"], **env).stdout.split("\0"))
                         for prefix in ([], ["gpurun"]))
        self.assertLessEqual(plain, placed)
        for entry in placed - plain:
            self.assertRegex(entry, "^(GPURUN_|ROCR_|HSA_|OMPX_|CUDA_)")

    def test_a_program_that_is_not_found_exits_127_and_one_that_cannot_run_126(self):
        for program, code in [("no-such-program", 127), ("/no/such/program", 127), ("", 127),
                              (self.write("orphan", "#!/no/such/shell\n", 0o755), 127),
                              (self.write("data", "", 0o644), 126), (self.scratch(), 126)]:
            done = self.call(["gpurun", "-q", program])
            self.assertEqual((done.returncode, done.stdout), (code, ""), program)
            self.assertRegex(done.stderr, r"\Agpurun: [^\n]*\n\Z")
            self.assertIn(program, done.stderr)


class Nesting(RanksCase):
    def test_an_inner_gpurun_does_not_divide_again(self):
        once, twice = (self.launch("frontier", 4, program=program, ROCR_VISIBLE_DEVICES="5,2")
                       for program in (["witness"], ["sh", "-c", "gpurun witness; true"]))
        self.assertEqual([(gpus_of(rank), masks_of(rank), rank["cpus"]) for rank in twice],
                         [(gpus_of(rank), masks_of(rank), rank["cpus"]) for rank in once])
        self.assertEqual([len(masks_of(rank)[gpu]) for rank, gpu in zip(twice, (5, 5, 2, 2))],
                         [55] * 4)

    def test_the_mark_of_another_rank_is_not_believed(self):
        (other, ), _ = self.witnesses("frontier", "gpurun", "--rank", 0, "--ranks", 8, "witness",
                                      "--no-gpu")
        ranks = self.launch("frontier", 2, GPURUN_PLACED=other["env"]["GPURUN_PLACED"])
        self.assertEqual([(gpus_of(rank), rank["cpus"]) for rank in ranks],
                         [([0], cpus_of("frontier", "48-63")), ([2], cpus_of("frontier", "16-31"))])

    def test_gpurun_before_mpirun_changes_nothing_and_shows_the_right_order(self):
        self.need("mpirun.mpich")
        ranks, stderr = self.witnesses("frontier", "gpurun", "mpirun.mpich", "-np", 2, "witness")
        self.assertEqual([(gpus_of(rank), rank["cpus"]) for rank in ranks],
                         [(list(range(8)), list(range(128)))] * 2)
        self.assertNotIn("GPURUN_PLACED", ranks[0]["env"])
        self.assertRegex(stderr, r"\Agpurun: [^\n]*mpirun[^\n]* gpurun [^\n]*\n\Z")

    def test_gpurun_before_mpirun_is_an_error_under_strict(self):
        self.refuse(on("frontier", "gpurun", "--strict", "/usr/bin/mpirun", "-np", 2, "true"),
                    "mpirun")


def card_near(gpu):
    node = truth("frontier")
    return next(nic["device"] for nic in node["nics"] if nic["numa"] == node["gpus"][gpu]["numa"])


class Inheritance(RanksCase):
    """What one gpurun set must not pass for the user's choice in the next."""
    SHARER = "gpurun --nic --rank 0 --ranks 40"
    SHARE = ("HSA_CU_MASK", "OMPX_TARGET_TEAM_PROCS", "GPU_MAX_HW_QUEUES",
             "LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES", "FI_CXI_DEVICE_NAME")

    def variables(self, command, names=SHARE, **env):
        seen, _ = self.witnesses("frontier", *command.split(), "witness", "--no-gpu",
                                 SLURM_JOB_ID="1", **env)
        return [[rank["env"].get(name) for name in names] for rank in seen]

    def test_the_ranks_of_a_leased_mpirun_count_their_own_cus_threads_and_gpus(self):
        self.need("mpirun.openmpi")
        outer = f"gpurun --lease --lease-dir {self.scratch()} --omp-bind"
        inner = "mpirun.openmpi --oversubscribe -np {} gpurun --omp-bind"
        names = "OMPX_TARGET_TEAM_PROCS", "OMP_NUM_THREADS", "LIBOMPTARGET_NUM_MULTI_DEVICES"
        self.assertEqual(self.variables(f"{outer} {inner.format(2)}", names),
                         [["55", "4", None]] * 2)
        self.assertEqual(self.variables(f"{outer} --gpus-per-rank 2 {inner.format(2)}", names),
                         [["110", "8", None]] * 2)

    def test_a_lease_inside_a_placed_process_counts_its_own_cus(self):
        command = f"gpurun gpurun --lease=2 --lease-dir {self.scratch()}"
        self.assertEqual(self.variables(command, ["OMPX_TARGET_TEAM_PROCS"]), [["55"]])

    def test_another_job_does_not_inherit_a_ranks_share(self):
        for between in "", "gpurun --rank 0 --ranks 40", "gpurun":
            self.assertEqual(self.variables(f"{self.SHARER} {between} env SLURM_JOB_ID=2 gpurun"),
                             [[None, "110", None, None, card_near(0)]], between)

    def test_a_job_from_outside_slurm_inherits_a_share_only_from_a_lease(self):
        inner = "env SLURM_JOB_ID=2 gpurun"
        lease = f"gpurun --lease=2 --lease-dir {self.scratch()}"
        for outer, cus in (self.SHARER, "110"), (lease, "55"):
            self.assertEqual(self.variables(f"env -u SLURM_JOB_ID {outer} {inner}",
                                            ["OMPX_TARGET_TEAM_PROCS"]), [[cus]])

    def test_numbers_within_a_list_of_gpus_last_as_long_as_the_list(self):
        names = "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "OMP_DEFAULT_DEVICE"
        every = "0,1,2,3,4,5,6,7"
        for visible, inherited in ("hip", ["1", "0", None]), ("all", [every, every, "1"]):
            outer = f"gpurun --visible {visible} --rank 1 --ranks 8 env SLURM_JOB_ID=2"
            self.assertEqual(self.variables(f"{outer} ROCR_VISIBLE_DEVICES=6,7 gpurun", names),
                             [["6,7", "0,1", None]])
            self.assertEqual(self.variables(f"{outer} gpurun", names), [inherited])

    def test_a_step_that_is_given_other_gpus_does_not_inherit_the_share(self):
        command = f"{self.SHARER} env ROCR_VISIBLE_DEVICES=4,5 gpurun --nic"
        self.assertEqual(self.variables(command), [[None, "110", None, None, card_near(4)]])

    def test_another_node_does_not_inherit_the_share(self):
        self.need("hostname")
        script = f"{self.scratch()}/elsewhere"
        with open(script, "w") as file:
            file.write('hostname other; id=/proc/sys/kernel/random/boot_id\n'
                       'mount --bind "$0" $id; exec "$@"\n')
        self.assertEqual(self.variables(f"{self.SHARER} unshare -mu sh -e {script} gpurun"),
                         [[None, "110", None, None, card_near(0)]])

    def test_what_a_rank_starts_in_its_own_job_stays_in_its_share_also_in_a_container(self):
        self.need("hostname")
        script = f"{self.scratch()}/container"
        with open(script, "w") as file:
            file.write('hostname box; exec "$@"\n')
        own = self.variables(self.SHARER)
        self.assertNotIn(None, own[0])
        for between in "", f"unshare -u sh -e {script}":
            self.assertEqual(self.variables(f"{self.SHARER} {between} gpurun"), own)

    def test_ranks_that_ask_for_a_card_get_their_own_and_not_the_leases(self):
        self.need("mpirun.openmpi")
        command = (f"gpurun --lease --lease-dir {self.scratch()} --nic --gpus-per-rank all "
                   "mpirun.openmpi --oversubscribe -np 4 gpurun --nic")
        self.assertEqual(sorted(self.variables(command, ["FI_CXI_DEVICE_NAME"])),
                         [[f"cxi{n}"] for n in range(4)])

    def test_a_thread_count_or_card_that_the_user_sets_again_is_kept(self):
        names = "OMP_NUM_THREADS", "FI_CXI_DEVICE_NAME"
        outer = "gpurun --nic --omp-bind --rank 0 --ranks 16"
        command = (f"{outer} env SLURM_JOB_ID=2 OMP_NUM_THREADS=4 "
                   f"FI_CXI_DEVICE_NAME={card_near(0)} gpurun")
        self.assertEqual(self.variables(outer, names), [["4", card_near(0)]])
        self.assertEqual(self.variables(command, names), [["4", card_near(0)]])

    def test_the_users_values_reach_another_job_whenever_they_were_set(self):
        users = dict(HSA_CU_MASK="0:0-7", OMPX_TARGET_TEAM_PROCS="3", GPU_MAX_HW_QUEUES="3",
                     LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES="4", FI_CXI_DEVICE_NAME="cxi9")
        words = " ".join(f"{name}={value}" for name, value in users.items())
        for command in (f"env {words} {self.SHARER} env SLURM_JOB_ID=2 gpurun --nic",
                        f"{self.SHARER} env {words} SLURM_JOB_ID=2 gpurun --nic"):
            self.assertEqual(self.variables(command), [list(users.values())])


class Strict(RanksCase):
    def statuses(self, machine, count, *options, **env):
        self.need("mpirun.mpich")
        done = self.succeed(
            on(machine, "mpirun.mpich", "-np", count, "sh", "-c", 'gpurun "$@" true; echo $?', "sh",
               *options), **env)
        return done.stdout.split(), done.stderr

    def test_a_fault_in_one_row_stops_every_rank(self):
        machine = "frontier --cpuset 0-31,48-63"  # GPUs 6 and 7 have no core near them
        statuses, stderr = self.statuses(machine, 8, "--strict")
        self.assertEqual(statuses, ["125"] * 8)
        self.assertRegex(stderr, r"\A(gpurun: [^\n]*\n)+\Z")
        self.assertEqual(self.statuses(machine, 8, "-q"), (["0"] * 8, ""))
        self.assertEqual(self.statuses(machine, 6, "--strict"), (["0"] * 6, ""))

    def test_a_node_without_gpus_is_an_error_that_q_does_not_hide(self):
        self.refuse(on("cpu-only", "gpurun", "--strict", "-q", "echo", "ran"), "GPU")

    def test_a_list_that_the_runtime_would_cut_short_is_an_error(self):
        self.refuse(on("frontier", "gpurun", "--strict", "echo", "ran"), "ROCR_VISIBLE_DEVICES",
                    "1,9", ROCR_VISIBLE_DEVICES="1,9")

    def test_a_plan_with_a_warning_fails(self):
        self.assertEqual(
            self.call(on("cpu-only", "gpurun", "--strict", "--plan", 2)).returncode, 125)
