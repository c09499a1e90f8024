"""--lease: unrelated processes take turns on the GPUs."""
import collections
import itertools
import json
import os
import random
import re
import select
import shlex
import shutil
import signal
import stat
import subprocess
import sys
import time
import uuid

from harness import ENV, GPURUN, ROOT, TESTS, Case, on, truth

# Says what the real runtime gave it, and keeps its slot until its input ends.
HOLD = ("sh", "-c", "witness; exec cat")
ONE_GPU = dict(ROCR_VISIBLE_DEVICES="0")


def gpus_of(witness):
    return [gpu["index"] for gpu in witness["gpus"]]


class Contender(subprocess.Popen):
    def line(self, stream):
        if not select.select([stream], [], [], 60)[0]:
            raise AssertionError(f"{self.args} says nothing")
        return stream.readline().decode()

    def granted(self):
        return json.loads(self.line(self.stdout) or self.line(self.stderr))

    def release(self):
        self.stdin.close()
        self.wait(60)

    def status(self, field):
        with open(f"/proc/{self.pid}/status") as lines:
            return re.search(rf"^{field}:\s*(\S+)", lines.read(), re.MULTILINE)[1]

    def reach_state(self, state):
        deadline = time.monotonic() + 60
        while self.status("State") != state:
            if time.monotonic() > deadline:
                raise AssertionError(f"{self.args} never is in state {state}")
            time.sleep(0.005)

    def end(self):
        with self:
            self.kill()


class LeaseCase(Case):
    machine = "frontier"

    def setUp(self):
        self.directory = f"{self.scratch()}/leases"
        self.node = dict(SIM_BOOT_ID=str(uuid.uuid4()))

    def node_directory(self):
        return f"{self.directory}/{self.node['SIM_BOOT_ID']}"

    def lease(self, *words, slots=1):
        return ["gpurun", f"--lease={slots}", "--lease-dir", self.directory, *words]

    def start(self, command, machine=None, **env):
        # A group of its own, as a shell gives a job: an orphaned one would ignore SIGTSTP.
        process = Contender(on(machine or self.machine, *command), env={**ENV, **self.node, **env},
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                            bufsize=0, preexec_fn=os.setpgrp)
        self.addCleanup(process.end)
        return process

    def hold(self, *options, slots=1, program=HOLD, **env):
        command = self.lease("--lease-timeout=0", *options, *program, slots=slots)
        process = self.start(command, **env)
        process.witness = process.granted()
        return process

    def queue(self, *options, slots=1, **env):
        process = self.start(self.lease(*options, *HOLD, slots=slots), **env)
        self.assertIn("waiting for a GPU slot", process.line(process.stderr))
        return process

    def assert_busy(self, *options, slots=1, machine=None, **env):
        command = self.lease("--lease-timeout=0", *options, "true", slots=slots)
        self.refuse(on(machine or self.machine, *command), "no GPU slot came free",
                    **{**self.node, **env})

    def run_here(self, *command, **env):
        return self.succeed(on(self.machine, *command), **{**self.node, **env})


class Slots(LeaseCase):
    def test_empty_gpus_fill_first_and_slots_have_their_own_cus_and_cores(self):
        pool = dict(ROCR_VISIBLE_DEVICES="0,2,4")
        given = [self.hold(slots=2, **pool).witness for _ in range(6)]
        self.assertEqual([gpus_of(w) for w in given], [[0], [2], [4]] * 2)
        for first, second in zip(given, given[3:]):
            self.assertEqual(sorted(first["gpus"][0]["cu_bits"] + second["gpus"][0]["cu_bits"]),
                             list(range(110)))
        for a, b in itertools.combinations(given, 2):
            self.assertFalse(set(a["cpus"]) & set(b["cpus"]))
        self.assert_busy(slots=2, **pool)

    def test_contenders_that_arrive_together_get_a_gpu_each(self):
        script = 'for i in 1 2 3 4 5 6 7 8; do "$@" <&3 & done 3<&0; wait'
        crowd = self.start(["sh", "-c", script, "sh", *self.lease(*HOLD, slots=4)])
        self.assertEqual(sorted(gpus_of(crowd.granted())[0] for _ in range(8)), list(range(8)))

    def test_a_slot_belongs_to_the_physical_gpu_whatever_the_list(self):
        self.hold(ROCR_VISIBLE_DEVICES="5")
        self.assert_busy(ROCR_VISIBLE_DEVICES="4,5", HIP_VISIBLE_DEVICES="1")
        self.assert_busy(machine="frontier --hide-gpus 0-4,6-7")
        self.assertEqual(gpus_of(self.hold(ROCR_VISIBLE_DEVICES="5,0").witness), [0])

    def test_each_partition_has_its_own_slots(self):
        self.need_runtime_for("mi300a-cpx")
        self.machine = "mi300a-cpx"
        pool = dict(ROCR_VISIBLE_DEVICES="0,1")
        self.assertEqual([gpus_of(self.hold(**pool).witness) for _ in range(2)], [[0], [1]])
        self.assert_busy(**pool)

    def test_nvidia_gpus_are_leased_too(self):
        self.machine = "perlmutter"
        given = {self.hold().witness["env"]["CUDA_VISIBLE_DEVICES"] for _ in range(4)}
        self.assertEqual(len(given), 4)
        self.assert_busy()

    def test_those_who_divide_a_gpu_differently_never_share_it(self):
        holder = self.hold(slots=2, **ONE_GPU)
        self.assert_busy(slots=1, **ONE_GPU)
        self.assert_busy(slots=4, **ONE_GPU)
        self.assert_busy("--no-cu-mask", slots=2, **ONE_GPU)
        waiter = self.queue(slots=4, **ONE_GPU)
        holder.release()
        self.assertEqual(len(waiter.granted()["gpus"][0]["cu_bits"]), 28)

    def test_several_gpus_are_taken_together_or_not_at_all(self):
        pair = dict(ROCR_VISIBLE_DEVICES="0,1")
        second = self.hold(ROCR_VISIBLE_DEVICES="1")
        self.assert_busy("--gpus-per-rank", "2", **pair)
        first = self.hold(**pair)
        both = self.queue("--gpus-per-rank", "2", **pair)
        first.release()
        self.assert_busy(**ONE_GPU)  # or single tests would starve it
        second.release()
        self.assertEqual(gpus_of(both.granted()), [0, 1])
        self.assert_busy(ROCR_VISIBLE_DEVICES="1")

    def test_on_a_node_without_gpus_nobody_waits_or_loses_cores(self):
        self.machine = "cpu-only"
        for _ in range(3):
            self.assertEqual(self.hold(slots=2).witness["cpus"], list(range(64)))
        self.assertFalse(os.path.exists(self.directory))


class Waiting(LeaseCase):
    def test_waiters_are_served_in_order_and_speak_once(self):
        holder = self.hold(**ONE_GPU)
        waiters = [self.queue(**ONE_GPU) for _ in range(5)]
        waiters.pop(1).kill()
        for waiter in waiters:
            holder.kill()
            waiter.granted()
            holder = waiter
        holder.release()
        self.assertEqual([waiter.stderr.read() for waiter in waiters], [b""] * 4)

    def test_a_waiter_sleeps_and_holds_up_nobody_who_wants_another_gpu(self):
        self.hold(**ONE_GPU)
        waiter = self.queue(**ONE_GPU)
        waiter.reach_state("S")
        time.sleep(0.1)
        before = waiter.status("voluntary_ctxt_switches")
        self.assertEqual(gpus_of(self.hold().witness), [1])
        time.sleep(0.3)
        self.assertEqual(waiter.status("voluntary_ctxt_switches"), before)
        self.assertEqual(waiter.status("State"), "S")

    def test_a_waiter_takes_whichever_gpu_comes_free(self):
        pool = dict(ROCR_VISIBLE_DEVICES="0,1,2")
        holders = [self.hold(**pool) for _ in range(3)]
        waiter = self.queue(**pool)
        holders[1].kill()  # and not reaped
        self.assertEqual(gpus_of(waiter.granted()), [1])

    def test_a_wait_ends_by_signal_or_time_limit(self):
        self.hold(**ONE_GPU)
        waiter = self.queue(**ONE_GPU)
        waiter.terminate()
        self.assertEqual(waiter.wait(60), -signal.SIGTERM)
        began = time.monotonic()
        late = self.start(self.lease("--lease-timeout", "0.3", "true"), **ONE_GPU)
        self.assertEqual(late.wait(60), 125)
        self.assertGreaterEqual(time.monotonic() - began, 0.3)
        self.assertIn(b"within the 0.3 s", late.stderr.read())

    def test_a_waiter_stopped_from_the_terminal_gives_up_its_place(self):
        holder = self.hold(**ONE_GPU)
        stopped, next_in_line = self.queue(**ONE_GPU), self.queue(**ONE_GPU)
        stopped.send_signal(signal.SIGTSTP)
        stopped.reach_state("T")
        holder.release()
        next_in_line.granted()
        stopped.send_signal(signal.SIGCONT)
        next_in_line.release()
        stopped.granted()

    def test_the_program_finds_signals_and_its_alarm_as_they_were(self):
        prepare = ("import os, signal, sys; signal.pthread_sigmask(signal.SIG_BLOCK, [{}]); "
                   "signal.alarm(1000); os.execvp(sys.argv[1], sys.argv[1:])")
        show = ("import signal; print([signal.alarm(0) > 900, "
                "[row for row in open('/proc/self/status') if row[:6] in ('SigBlk', 'SigIgn')]])")
        for blocked in "signal.SIGUSR1", "signal.SIGTSTP":
            before = [sys.executable, "-Sc", prepare.format(blocked)]
            holder = self.hold(**ONE_GPU)
            waiter = self.start([*before, *self.lease(sys.executable, "-Sc", show)], **ONE_GPU)
            self.assertIn("waiting", waiter.line(waiter.stderr))
            holder.release()
            plain = self.run_here(*before, sys.executable, "-Sc", show).stdout
            self.assertIn("True", plain)
            self.assertEqual(waiter.line(waiter.stdout), plain)


class Holding(LeaseCase):
    def test_a_program_that_closes_every_descriptor_keeps_its_slot(self):
        closer = "import os, sys; os.closerange(3, 1024); os.execvp(sys.argv[1], sys.argv[1:])"
        holder = self.hold(program=(sys.executable, "-Sc", closer, *HOLD), **ONE_GPU)
        self.assertNotIn("10", os.listdir(f"/proc/{holder.pid}/fd"))
        waiter = self.queue(**ONE_GPU)
        holder.kill()
        waiter.granted()

    def test_a_child_that_outlives_the_program_keeps_the_slot(self):
        holder = self.hold(program=("sh", "-c", "exec 3<&0; cat <&3 & witness"), **ONE_GPU)
        holder.wait(60)
        waiter = self.queue(**ONE_GPU)
        holder.release()
        waiter.granted()

    def test_a_holder_that_was_process_1_of_its_container_does_not_live_on_in_ours(self):
        self.run_here("unshare", "--pid", "--fork", *self.lease("true"), **ONE_GPU)
        self.hold(**ONE_GPU)
        self.assert_busy(**ONE_GPU)

    def test_closed_standard_streams_stay_closed_and_one_descriptor_is_added(self):
        out = f"{self.scratch()}/fds"
        lister = ["sh", "-c", 'find /proc/$$/fd -mindepth 1 -fprintf "$0" "%f "; :', out]
        seen = []
        for prefix in [], self.lease():
            self.run_here("sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", *prefix, *lister)
            with open(out) as numbers:
                seen.append(numbers.read().split())
        self.assertEqual(seen, [[], ["10"]])

    def test_a_leased_program_can_ask_for_a_lease(self):
        self.hold()
        for between in [], ["env", "-u", "GPURUN_PLACED"], ["sh", "-c", '"$@"; :', "sh"]:
            inner = self.hold(program=(*between, *self.lease(*HOLD)))
            self.assertEqual(gpus_of(inner.witness), [1])
            inner.release()

    def test_without_the_mark_a_second_lease_on_other_terms_is_refused(self):
        inner = ["env", "-u", "GPURUN_PLACED", *self.lease("true", slots=2)]
        self.refuse(on(self.machine, *self.lease(*inner)), "GPURUN_PLACED", **self.node)

    def test_ranks_are_refused_and_shown_the_right_order(self):
        self.refuse(on(self.machine, *self.lease("true")), "gpurun --lease", "mpirun",
                    OMPI_COMM_WORLD_LOCAL_RANK="0", OMPI_COMM_WORLD_LOCAL_SIZE="2")

    def test_a_shared_lease_of_several_gpus_is_no_overlap_of_ranks(self):
        self.succeed(on("frontier", "gpurun", "--strict", "--lease=2", "--lease-dir",
                        self.scratch(), "--gpus-per-rank", 2, "true"))

    def test_the_ranks_of_a_leased_mpirun_stay_inside_its_slot(self):
        self.need("mpirun.openmpi", "mpirun.mpich")
        neighbour = self.hold(slots=2, **ONE_GPU).witness
        for launcher in ["mpirun.openmpi", "--oversubscribe"], ["mpirun.mpich"]:
            with self.subTest(launcher[0]):
                rank = ["gpurun", "sh", "-c", "witness; exec sleep 100"]
                job = self.hold(slots=2, program=(*launcher, "-np", "2", *rank), **ONE_GPU)
                try:
                    given = [neighbour, job.witness, job.granted()]
                    self.assert_busy(slots=2, **ONE_GPU)
                finally:
                    job.terminate()
                    job.communicate(timeout=60)
                self.assertEqual([gpus_of(w) for w in given], [[0]] * 3)
                for a, b in itertools.combinations(given, 2):
                    self.assertFalse(set(a["cpus"]) & set(b["cpus"]))
                for rank in given[1:]:
                    self.assertFalse(set(rank["gpus"][0]["cu_bits"])
                                     & set(neighbour["gpus"][0]["cu_bits"]))


class Directories(LeaseCase):
    def as_account_with_home(self, home):
        """The start of a command line. Each simulated machine has mounts of its own."""
        passwd = f"{self.scratch()}/passwd"
        with open(passwd, "w") as file:
            file.write(f"root:x:0:0::{home}:/bin/sh\n")
        return ["sh", "-c", 'mount --bind "$0" /etc/passwd && exec "$@"', passwd,
                "gpurun", "--lease", "--lease-timeout=0"]

    def test_a_users_leases_are_private_and_the_same_in_any_environment(self):
        home = self.scratch()
        lease = self.as_account_with_home(home)
        self.start(["sh", "-c", 'umask 0; exec "$@"', "sh", *lease, *HOLD], **ONE_GPU).granted()
        elsewhere = dict.fromkeys(["HOME", "TMPDIR", "XDG_RUNTIME_DIR"], self.scratch())
        settings = [f"{name}={value}" for name, value in elsewhere.items()]
        self.refuse(on(self.machine, "env", *settings, *lease, "true"), "no GPU slot", **self.node,
                    **ONE_GPU)
        self.assertEqual(stat.S_IMODE(os.stat(f"{home}/.gpurun-leases").st_mode), 0o700)
        self.run_here(*lease, "true", SIM_BOOT_ID=str(uuid.uuid4()), **ONE_GPU)  # another node

    def test_a_default_directory_that_others_can_change_is_refused(self):
        home = self.scratch()
        os.mkdir(f"{home}/.gpurun-leases")
        os.chmod(f"{home}/.gpurun-leases", 0o777)
        self.refuse(on(self.machine, *self.as_account_with_home(home), "true"), "other users", home)

    def test_an_account_without_a_home_falls_back_on_the_variable(self):
        lease, home = self.as_account_with_home("/nonexistent"), self.scratch()
        self.run_here(*lease, "true", HOME=home)
        self.assertEqual(os.listdir(home), [".gpurun-leases"])
        self.refuse(on(self.machine, *lease, "true"), "no home", "--lease-dir", HOME="/nonexistent")

    def test_an_unusable_directory_is_an_error_that_names_it(self):
        for self.directory, cause in [("/nonexistent/leases", "No such file"),
                                      (GPURUN, "Not a directory"), ("/sys/leases", "Read-only"),
                                      ("/" + "x" * 5000, "too long")]:
            self.refuse(on(self.machine, *self.lease("true")), self.directory[:50], cause)

    def test_those_who_can_write_in_a_named_directory_get_in_under_any_umask(self):
        for top, node in (0o755, 0o700), (0o2775, 0o770), (0o1777, 0o777):
            self.directory = self.scratch()
            os.chmod(self.directory, top)
            self.run_here("sh", "-c", 'umask 077; exec "$@"', "sh", *self.lease("true"))
            self.assertEqual(os.stat(self.node_directory()).st_mode & 0o1777, node)
            self.assertEqual({entry.stat().st_mode for entry in os.scandir(self.node_directory())},
                             {stat.S_IFIFO | 0o666})

    def test_a_group_takes_turns_and_an_outsider_is_kept_out(self):
        if os.geteuid() != 0:
            self.skipTest("only root can run as other users")
        self.directory = self.scratch()
        gpurun = shutil.copy(GPURUN, self.scratch())
        os.chmod(os.path.dirname(gpurun), 0o755)
        os.chown(self.directory, 0, 5000)
        os.chmod(self.directory, 0o1775)

        def user(uid, group, *words):
            return ["setpriv", f"--reuid={uid}", f"--regid={uid}", f"--groups={group}", "sh", "-c",
                    'umask 077; exec "$@"', "sh", gpurun, *self.lease(*words)[1:]]

        first = self.start(user(5001, 5000, *HOLD), **ONE_GPU)
        first.granted()
        second = self.start(user(5002, 5000, *HOLD), **ONE_GPU)
        self.assertIn("waiting", second.line(second.stderr))
        self.refuse(on(self.machine, *user(5003, 5003, "true")), "Permission denied", **self.node)
        first.kill()
        second.granted()

    def test_stray_files_are_neither_followed_nor_taken_for_leases(self):
        holder, outside = self.hold(**ONE_GPU), self.scratch()
        holder.release()
        node = self.node_directory()
        held, = (name for name in os.listdir(node) if name != "gate")
        os.remove(f"{node}/{held}")
        os.symlink(f"{outside}/file", f"{node}/{held}")
        os.mkdir(f"{node}/waiting_3")
        os.mkfifo(f"{node}/waiting_4")
        for name in "waiting_5", "waiting_" + "9" * 30, "held_", "notes":
            open(f"{node}/{name}", "w").close()
        self.hold(**ONE_GPU).release()

        os.remove(f"{node}/gate")
        os.symlink(f"{outside}/file", f"{node}/gate")
        self.refuse(on(self.machine, *self.lease("true")), node, **self.node)
        shutil.rmtree(node)
        os.symlink(outside, node)
        self.refuse(on(self.machine, *self.lease("true")), node, **self.node)
        self.assertEqual(os.listdir(outside), [])


class Crowds(LeaseCase):
    machine = "mi300a"

    def test_200_contenders_killed_at_random_never_share_or_lose_a_slot(self):
        done = self.run_here(sys.executable, f"{TESTS}/lease_storm.py", self.directory, 8)
        self.assertEqual(json.loads(done.stdout),
                         {"survivors": {"0": 50}, "killed": {"-9": 150}, "slots": 8})
        # What the dead left is gone: there are the gate and the last holders.
        self.assertEqual(len(os.listdir(self.node_directory())), 1 + 8)

    def test_a_crowd_on_all_kinds_of_terms_gets_through_without_a_clash(self):
        log, dice = f"{self.scratch()}/log", random.Random(1)
        visit = 'for step in 1 -1; do echo $step $0 $ROCR_VISIBLE_DEVICES >> "$1"; sleep 0.01; done'
        script = ""
        for _ in range(60):
            slots, width = dice.choice([1, 2, 3]), dice.choice([1, 1, 1, 2])
            pool = ",".join(dice.sample("0123", dice.randint(width, 4)))
            command = self.lease(f"--gpus-per-rank={width}", "sh", "-c", visit, str(slots), log,
                                 slots=slots)
            script += f"ROCR_VISIBLE_DEVICES={pool} {shlex.join(command)} &\n"
        self.run_here("sh", "-c", script + "wait")
        present = collections.defaultdict(list)
        with open(log) as lines:
            events = [line.split() for line in lines]
        self.assertEqual(len(events), 120)
        for step, slots, gpus in events:
            for terms in (present[gpu] for gpu in gpus.split(",")):
                (terms.append if step == "1" else terms.remove)(slots)
                self.assertLessEqual(len(terms), int(slots))
                self.assertLessEqual(set(terms), {slots})

    def visitor(self, together):
        """A program that logs its stay. The first ones stay until that many have come."""
        script = f"{self.scratch()}/visit"
        with open(script, "w") as file:
            file.write('echo "1 $ROCR_VISIBLE_DEVICES" >> "$0.log"\n'
                       f'while [ "$(wc -l < "$0.log")" -lt {together} ]; do sleep 0.02; done\n'
                       'sleep 0.02; echo "-1 $ROCR_VISIBLE_DEVICES" >> "$0.log"\n')
        return script

    def assert_occupancy(self, script, visits, slots):
        present, peak, count = (collections.Counter() for _ in range(3))
        with open(f"{script}.log") as log:
            for step, gpu in map(str.split, log):
                present[gpu] += int(step)
                peak[gpu] = max(peak[gpu], present[gpu])
                count[step] += 1
        self.assertEqual(list(peak.values()), [slots] * len(truth(self.machine)["gpus"]))
        self.assertEqual(count, {"1": visits, "-1": visits})

    def test_64_tests_under_ctest_fill_four_gpus_and_never_exceed_their_slots(self):
        self.need("ctest")
        for slots in 1, 3:
            script, project = self.visitor(together=4 * slots), self.scratch()
            command = " ".join(f'"{word}"' for word in self.lease("sh", script, slots=slots))
            with open(f"{project}/CTestTestfile.cmake", "w") as file:
                file.writelines(f"add_test(test{n} {command})\n" for n in range(64))
            self.run_here("ctest", "--test-dir", project, "-j", 16, "--timeout", 60)
            self.assert_occupancy(script, 64, slots)

    def test_the_ensemble_example_fills_the_slots_and_reports_a_failed_run(self):
        script, ensemble = self.visitor(together=8), f"{ROOT}/examples/ensemble.sh"
        options = dict(GPURUN_OPTIONS=f"--lease-dir {self.directory}")
        self.run_here(ensemble, 20, 2, "sh", script, **options)
        self.assert_occupancy(script, 20, 2)
        failed = self.call(on(self.machine, ensemble, 3, 1, "test", "2", "!="), **options)
        self.assertEqual(failed.returncode, 123)

    def test_the_cmake_example_passes_with_leases_and_with_ctests_own_resources(self):
        self.need("cmake")
        build, source = self.scratch(), f"{ROOT}/examples/ctest"
        self.succeed(["cmake", "-S", source, "-B", build])
        self.succeed(["cmake", "--build", build])
        ctest = ["ctest", "--test-dir", build, "-j", 16, "--verbose"]
        # The simulated GPUs run no code.
        options = dict(GPURUN_OPTIONS=f"-v --lease-dir {self.directory}", OMP_NUM_THREADS="1",
                       OMP_TARGET_OFFLOAD="DISABLED")

        done = self.run_here(*ctest, "--resource-spec-file", f"{source}/resources.json", **options)
        self.assertEqual(set(re.findall(r"RANK:\d+ D:(\d+)", done.stdout)), set("0123"))
        self.assertFalse(os.path.exists(self.directory))

        self.hold("--gpus-per-rank=3", ROCR_VISIBLE_DEVICES="0,1,3")
        done = self.run_here(*ctest, **options)
        self.assertEqual(re.findall(r"RANK:\d+ D:(\d+)", done.stdout), ["2"] * 8)
