"""--mps on a simulated node with four A100s, against a stand-in for NVIDIA's daemon."""
import collections
import json
import os
import sys

from harness import ENV, GPURUN, TESTS, Case, on, truth
from mps_node import CONTROL, build_stand_in, clients_in
from ranks import RanksCase, masks_of
from vendors import MIG

LIST = "CUDA_VISIBLE_DEVICES"
UUIDS = [gpu["uuid"] for gpu in truth("perlmutter")["gpus"]]

# `rank R N COMMAND` is a rank that was started by hand, and `printed N` waits for N lines in `out`.
PRELUDE = """
mpirun="mpirun.openmpi --oversubscribe"
rank() { r=$1 n=$2; shift 2; gpurun --mps --rank $r --ranks $n "$@"; }
await() { timeout 100 sh -c "until $*; do sleep 0.01; done"; }
printed() { await "[ \\$(wc -l <out) -ge $1 ]"; }
: >out
"""
# A rank that starts CUDA only when there is a file `go`.
WAITER = "timeout 100 sh -c 'echo >>out; until [ -e go ]; do sleep 0.01; done; mps-client'"


class MpsCase(Case):
    @classmethod
    def setUpClass(cls):
        cls.stand_in = cls.class_scratch()
        build_stand_in(cls.stand_in)

    def run_script(self, script, machine="perlmutter", **env):
        """The clients of a script, which must leave nothing behind. It sets self.said to the lines
        of stderr, and self.events to the count of each event in the daemons' journal."""
        if "$mpirun" in script:
            self.need("mpirun.openmpi")
        home = self.scratch()
        open(f"{home}/journal", "w").close()
        script = f"{PRELUDE}{script}\nwait; cat out; {sys.executable} -B {TESTS}/mps_node.py"
        done = self.succeed(on(machine, "sh", "-ec", script), cwd=home, timeout=600, **{
            "PATH": f"{self.stand_in}:{ENV['PATH']}", "MOCK_MPS_JOURNAL": f"{home}/journal", **env})
        self.assertEqual(done.stdout.splitlines()[-1], "left:")
        self.output, self.said = done.stdout, done.stderr.splitlines()
        with open(f"{home}/journal") as journal:
            self.events = collections.Counter(line.split()[0] for line in journal)
        return clients_in(done.stdout)

    def together(self, ranks, options="--mps", setup="", **env):
        """Open MPI's ranks, which all live at one time."""
        clients = self.run_script(f"""{setup}
            $mpirun -np {ranks} gpurun {options} mps-client go >>out &
            printed {ranks}; touch go; wait $!""", **env)
        self.assertEqual(len(clients), ranks)
        return clients

    def assert_daemons(self, clients, sizes):
        """Every client has a daemon, and the daemons have so many clients each."""
        counts = collections.Counter(client["daemon"] for client in clients)
        self.assertNotIn(None, counts)
        self.assertEqual(sorted(counts.values()), sizes)
        self.assertEqual(self.said, [])


class Daemons(MpsCase):
    def test_each_shared_gpu_gets_one_daemon_that_sees_only_it(self):
        clients = self.together(8)
        self.assert_daemons(clients, [2, 2, 2, 2])
        self.assertEqual(sorted((one["gpus"], one["daemon_gpus"]) for one in clients),
                         sorted((uuid, uuid) for uuid in 2 * UUIDS))
        self.assertEqual({one["percent"] for one in clients}, {None})

    def test_a_gpu_with_one_rank_gets_none(self):
        clients = self.together(5)
        self.assertEqual(sum(one["daemon"] is None for one in clients), 3)
        self.assertEqual(self.events["started"], 1)
        self.assertEqual([line for line in self.said if "MPS" in line], [])

    def test_a_ranks_cap_is_not_its_daemons(self):
        clients = self.together(4, "--mps --overlap 2", **{LIST: "2"})
        self.assertEqual({(one["percent"], one["daemon_percent"]) for one in clients}, {(50, 100)})

    def test_a_rank_keeps_all_the_gpus_that_visible_shows(self):
        for mode in "all", "first", "hip":
            clients = self.together(8, f"--mps --visible {mode}")
            self.assert_daemons(clients, [2, 2, 2, 2])
            for one in clients:
                self.assertEqual(sorted(one["gpus"].split(",")), sorted(UUIDS))
                self.assertEqual(one["gpus"], one["daemon_gpus"])

    def test_numbers_count_from_0_under_a_daemon(self):
        without_uuids = """
            cp -r /proc/driver /dev/shm/driver && mount --bind /dev/shm/driver /proc/driver
            sed -i 's/GPU-.*/GPU-????/' /proc/driver/nvidia/gpus/*/information"""
        clients = self.together(4, setup=without_uuids, **{LIST: "1,3"})
        self.assertEqual(sorted((one["gpus"], one["daemon_gpus"]) for one in clients),
                         [("0", "1")] * 2 + [("0", "3")] * 2)
        clients = self.together(4, "--mps --visible first", without_uuids, **{LIST: "1,3"})
        self.assertEqual(sorted((one["gpus"], one["daemon_gpus"]) for one in clients),
                         [("0,1", "1,3")] * 2 + [("1,0", "1,3")] * 2)

    def test_each_mig_instance_gets_its_own(self):
        instances = [f"MIG-{UUIDS[0]}/1/0", f"MIG-{UUIDS[0]}/2/0"]
        clients = self.together(4, setup=MIG, **{LIST: ",".join(instances)})
        self.assert_daemons(clients, [2, 2])
        self.assertEqual({one["daemon_gpus"] for one in clients}, set(instances))

    def test_torchruns_ranks_share_by_the_gpu_that_each_picks(self):
        clients = self.run_script("""
            ln -s /bin/sh torchrun
            ./torchrun -c 'for r in $(seq 0 7); do
                LOCAL_RANK=$r TORCHELASTIC_RUN_ID=7 LOCAL_WORLD_SIZE=8 gpurun --mps mps-client go |
                    sed -u "s/^{/{\\"rank\\": $r, /" >>out &
            done; wait' & printed 8; touch go""")
        self.assert_daemons(clients, [2, 2, 2, 2])
        picked = {(one["gpus"].split(",")[one["rank"] % 4], one["daemon"]) for one in clients}
        self.assertEqual(sorted(gpu for gpu, _ in picked), sorted(UUIDS))

    def test_leases_on_one_gpu_share_a_daemon_that_holds_no_slot(self):
        clients = self.run_script("""
            PMIX_NAMESPACE=a gpurun --mps --lease=2 mps-client first >>out & first=$!; printed 1
            PMIX_NAMESPACE=b gpurun --mps --lease=2 mps-client go >>out & printed 2
            touch first; wait $first
            gpurun --mps --lease=2 --lease-timeout 0 mps-client; touch go""",
                                  GPURUN_OPTIONS="--lease-dir .", **{LIST: "0"})
        self.assert_daemons(clients, [3])

    def test_two_jobs_on_one_gpu_have_a_daemon_each_and_end_apart(self):
        clients = self.run_script("""
            $mpirun -np 2 gpurun --mps mps-client first >>out & first=$!; printed 2
            $mpirun -np 3 gpurun --mps mps-client go >>out & printed 5
            touch first; wait $first; touch go; wait $!""", **{LIST: "0"})
        self.assert_daemons(clients, [2, 3])

    def test_two_jobs_of_mpich_have_a_daemon_each(self):
        self.need("mpiexec.hydra")
        clients = self.run_script("""
            for n in 2 3; do mpiexec.hydra -n $n gpurun --mps mps-client go >>out & done
            printed 5; touch go""", **{LIST: "0"})
        self.assert_daemons(clients, [2, 3])

    def test_a_sites_daemon_is_used_and_left_alone(self):
        clients = self.run_script(f"""
            mkdir /dev/shm/site; {CONTROL} -d >/dev/null 2>&1
            await [ -s journal ]
            $mpirun -np 8 gpurun --mps mps-client; mps-client; echo quit | {CONTROL}""",
                                  CUDA_MPS_PIPE_DIRECTORY="/dev/shm/site")
        self.assert_daemons(clients, [9])

    def test_a_pipe_directory_without_a_daemon_and_a_long_tmpdir_do_no_harm(self):
        long = f"{self.scratch()}/{'x' * 200}"
        os.mkdir(long)
        clients = self.run_script(f"export TMPDIR={long}; rank 0 2 mps-client",
                                  CUDA_MPS_PIPE_DIRECTORY=long, **{LIST: "0"})
        self.assert_daemons(clients, [1])
        self.assertEqual(os.listdir(long), [])

    def test_the_pipe_directory_is_handed_into_a_container(self):
        clients = self.run_script("""rank 0 8 sh -c 'env -i PATH="$PATH" \\
            CUDA_MPS_PIPE_DIRECTORY="$APPTAINERENV_CUDA_MPS_PIPE_DIRECTORY" mps-client' app.sif""")
        self.assert_daemons(clients, [1])

    def test_on_amd_nothing_starts(self):
        clients = self.together(16, machine="frontier")
        self.assertEqual(({one["daemon"] for one in clients}, self.said), ({None}, []))

    def test_a_plan_and_a_dry_run_start_nothing(self):
        self.run_script("gpurun --mps --plan 8; rank 0 8 -dryrun mps-client")
        self.assertEqual(self.events, {})


class Life(MpsCase):
    def run_script(self, script, **env):
        return super().run_script(script, **{LIST: "0", **env})

    def test_200_launches_of_late_early_and_killed_ranks_all_run_under_mps(self):
        self.run_script(f"{sys.executable} -B {TESTS}/mps_storm.py 1 200")
        jobs = json.loads(self.output.splitlines()[0])
        self.assertEqual(len(jobs), 200)
        for ranks in jobs:
            stayers = {}
            for rank in (rank for rank in ranks if rank["fate"] != "killed starting"):
                client = json.loads(rank["output"])
                self.assertTrue(client["daemon"], rank)
                self.assertEqual(rank["status"] != 0, rank["fate"] == "killed running", rank)
                if rank["fate"] in ("stays", "late"):
                    stayers.setdefault(client["gpus"], []).append((rank["fate"], client["daemon"]))
            for sharers in stayers.values():
                if "stays" in dict(sharers):
                    self.assertEqual(len({daemon for _, daemon in sharers}), 1, ranks)

    def test_the_daemon_outlasts_the_rank_that_started_it(self):
        clients = self.run_script(f"""
            rank 0 2 mps-client first >>out & first=$!; printed 1
            rank 1 2 {WAITER} &
            printed 2; touch first; wait $first; touch go""")
        self.assert_daemons(clients, [2])

    def test_the_program_has_no_descriptor_child_or_signal_setting_from_it(self):
        look = "sh -c 'ls /proc/$$/fd; grep ^Sig[BI] /proc/self/status; ps -o comm= --ppid $$; :'"
        self.run_script(f"{look} >without; rank 0 2 {look} >with; cmp with without")
        self.assertEqual(self.events["started"], 1)

    def test_a_rank_in_a_pid_namespace_of_its_own_keeps_the_daemon(self):
        clients = self.run_script(f"""
            rank 0 2 mps-client first >>out & first=$!; printed 1
            unshare --pid --fork gpurun --mps --rank 1 --ranks 2 {WAITER} &
            printed 2; touch first; wait $first; touch go""")
        self.assert_daemons(clients, [2])

    def test_a_client_that_outlives_its_rank_keeps_its_server(self):
        clients = self.run_script("""
            rank 0 2 sh -c '{ mps-client go; touch ended; } >>out & exec mps-client first' >>out &
            printed 2; touch first; await '! ls /dev/shm | grep -q gpurun-mps'
            sleep 0.3; touch go; await [ -e ended ]""")
        self.assert_daemons(clients, [2])

    def test_a_daemon_that_listens_late_is_waited_for(self):
        self.assert_daemons(self.together(4, MOCK_MPS_FAULT="slow"), [4])

    def test_a_daemon_that_will_not_end_is_killed(self):
        self.assert_daemons(self.together(2, MOCK_MPS_FAULT="stubborn"), [2])

    def test_signals_for_the_job_do_not_end_the_daemon(self):
        clients = self.run_script("""
            rank 0 2 mps-client go >>out & printed 1
            daemon=$(cut -d' ' -f2 journal); keeper=$(ps -o ppid= $daemon)
            for signal in HUP INT USR1 USR2; do kill -$signal $daemon $keeper; done
            kill $keeper; rank 1 2 mps-client; touch go""")
        self.assert_daemons(clients, [2])

    def test_the_next_launch_removes_the_files_of_a_job_that_was_killed_whole(self):
        self.run_script("""
            mkdir /dev/shm/gpurun-mps-killed; touch /dev/shm/gpurun-mps-killed/control_lock
            rank 0 2 true""")


class Failures(MpsCase):
    def assert_one_warning(self, clients, *words):
        self.assertEqual({one["daemon"] for one in clients}, {None})
        self.assertEqual(len(self.said), 1, self.said)
        for word in "warning", os.uname().nodename, *words:
            self.assertIn(word, self.said[0])

    def test_without_nvidias_program_one_warning_says_so(self):
        path = self.scratch()
        os.symlink(f"{self.stand_in}/{CONTROL}", f"{path}/mps-client")
        clients = self.run_script(f"$mpirun -np 8 env PATH={path} {GPURUN} --mps mps-client")
        self.assertEqual(len(clients), 8)
        self.assert_one_warning(clients, CONTROL, "not on PATH")

    def test_the_warning_quotes_the_log_of_what_did_not_start(self):
        for fault, line in ("daemon", "already running"), ("server", "Failed to start : no device"):
            self.assert_one_warning(self.together(8, MOCK_MPS_FAULT=fault), line)

    def test_a_rank_that_comes_after_the_daemon_died_says_so(self):
        clients = self.run_script("""
            rank 0 2 mps-client go >>out 2>&1 & printed 1; : >out
            daemon=$(cut -d' ' -f2 journal); kill -KILL $daemon
            await [ ! -e /proc/$daemon/fd/0 ]
            rank 1 2 mps-client; touch go""", **{LIST: "0"})
        self.assert_one_warning(clients, "died")

    def test_49_ranks_on_a_gpu_run_without_it(self):
        script = "for r in $(seq 0 {}); do rank $r {} --bind keep mps-client; done"
        self.assert_one_warning(self.run_script(script.format(48, 49), **{LIST: "0"}), "49", "48")
        self.assert_daemons(self.run_script(script.format(0, 48), **{LIST: "0"}), [1])

    def test_under_strict_no_rank_runs_without_it(self):
        clients = self.run_script("for r in 0 1; do rank $r 8 --strict mps-client || echo $?; done",
                                  MOCK_MPS_FAULT="daemon")
        self.assertEqual((clients, self.output.split()[:2]), ([], ["125", "125"]))

    def test_too_many_ranks_are_kept_from_a_sites_daemon_which_would_refuse_some(self):
        self.assert_one_warning(self.run_script(f"""
            mkdir /dev/shm/site; {CONTROL} -d >/dev/null 2>&1; await [ -s journal ]
            rank 0 49 --bind keep mps-client; echo quit | {CONTROL}""", **{
                "CUDA_MPS_PIPE_DIRECTORY": "/dev/shm/site", LIST: "0"}), "49")


class TimeSlicing(MpsCase):
    def test_the_node_gets_one_line_that_names_the_option_and_fails_no_strict_launch(self):
        self.assertEqual({one["daemon"] for one in self.together(8, "--strict")}, {None})
        self.assertEqual(len(self.said), 1)
        self.assertRegex(self.said[0], f"time-sliced.* --mps.*{os.uname().nodename}")

    def test_ranks_without_a_gpu_do_not_count_as_sharing_one(self):
        clients = self.run_script("""
            gpurun --rank 0 --ranks 8 --gpu-ranks 4- true
            for r in 0 4; do rank $r 8 --gpu-ranks 4- mps-client; done""")
        self.assertEqual(([one["daemon"] for one in clients], self.said), ([None] * 2, []))

    def test_there_is_none_if_it_is_unwanted_or_untrue(self):
        self.run_script(f"""
            gpurun --rank 0 --ranks 8 --no-mps true
            GPURUN_OPTIONS=--mps gpurun --rank 0 --ranks 8 --no-mps true
            gpurun --rank 0 --ranks 8 -q true
            gpurun --rank 0 --ranks 4 true
            gpurun --lease=2 --lease-dir . true
            [ ! -s journal ]
            mkdir /dev/shm/site; {CONTROL} -d >/dev/null 2>&1; await [ -s journal ]
            gpurun --rank 0 --ranks 8 true; echo quit | {CONTROL}""",
                        CUDA_MPS_PIPE_DIRECTORY="/dev/shm/site")
        self.assertEqual(self.said, [])


class Overlap(RanksCase):
    def caps(self, ranks, *options):
        plan = self.plan("perlmutter", ranks, "--mps", *options, **{LIST: "0"})
        return [rank["gpus"][0]["mps_percent"] for rank in plan["ranks"]]

    def test_under_mps_it_is_a_cap_and_there_is_none_by_default(self):
        self.assertEqual(self.caps(16, "--overlap", 4), [25] * 16)
        self.assertEqual(self.caps(3, "--overlap", 2), [67, 67, 66])
        self.assertEqual(self.caps(3, "--cu-shares", "6,3,1"), [60, 30, 10])
        self.assertEqual(self.caps(3, "--cu-shares", "6,3,1", "--overlap", 2), [100, 60, 20])
        for options in [], ["--overlap", " ALL "], ["--overlap=4"], ["--overlap=1", "--no-cu-mask"]:
            self.assertEqual(self.caps(4, *options), [None] * 4)

    def test_the_real_runtime_gives_each_cu_to_two_of_four_ranks(self):
        ranks = self.launch("frontier", 4, "--overlap", 2, ROCR_VISIBLE_DEVICES="0")
        masks = [masks_of(rank)[0] for rank in ranks]
        self.assertEqual([len(mask) for mask in masks], [55] * 4)
        self.assertEqual(sorted(sum(masks, [])), sorted(2 * list(range(110))))

    def test_leases_of_different_overlap_do_not_meet_on_a_gpu(self):
        lease = "gpurun --lease=4 --lease-dir . --lease-timeout 0"
        script = f"""mkfifo held
                     {lease} --overlap 2 sh -c 'echo >held; exec sleep 100' & read _ <held
                     for n in 2 1; do {lease} --overlap $n true; echo $?; done; kill $!"""
        done = self.succeed(on("frontier", "sh", "-c", script), cwd=self.scratch(),
                            ROCR_VISIBLE_DEVICES="0")
        self.assertEqual(done.stdout.split(), ["0", "125"])

    def test_bad_values_are_refused(self):
        for value in "0", "-1", "1.5", "none", "1025":
            self.refuse(["gpurun", f"--overlap={value}", "true"], "--overlap", value, "or all")
        self.refuse(["gpurun", "--overlap", "all", "--cu-shares", "2,1", "true"], "--overlap all")
