"""--audit, on real processes with the real HSA runtime over the simulated driver, and with a mock
of NVML. On frontier, GPUs 0 to 7 are wired to the eight cores from 48, 56, 16, 24, 0, 8, 32 and 40,
and each NUMA node has 16."""
import json
import os

from audited import A100, JobCase, column
from executable import small_stack
from harness import on
from launched import wired
from vendors import MIG


def by_hand(*places, worker="hsa=0"):
    """A job whose wrapper gives each rank a (GPU, CPU list)."""
    return "".join(f"rank {rank} {len(places)} env ROCR_VISIBLE_DEVICES={gpu} "
                   f"taskset -c {cpus} worker {worker}\n"
                   for rank, (gpu, cpus) in enumerate(places)) + f"ready {len(places)}"


class Sound(JobCase):
    def test_a_job_that_gpurun_placed_under_mpirun_has_no_finding(self):
        self.need("mpirun.openmpi")
        report = self.audit("mpirun.openmpi -np 8 gpurun worker hsa=0 vram=64 busy=0 &\nready 8")
        self.assert_finds(report, {})
        self.assertEqual(report["notes"], [])
        self.assertEqual(column(report, "rank"), list(range(8)))
        self.assertEqual(column(report, "gpus"), [[gpu] for gpu in range(8)])
        self.assertEqual(column(report, "cpus"), [wired(gpu) for gpu in range(8)])
        self.assertEqual([size >> 20 for size in column(report, "gpu_memory")], [64] * 8)

    def test_a_runtimes_idle_threads_may_roam(self):
        report = self.audit("gpurun --cpus 48 worker hsa=0 idle=6 &\nready 1")
        self.assert_finds(report, {})
        self.assertEqual((column(report, "busy_threads"), column(report, "cpus")), ([1], [[48]]))

    def test_a_node_without_ranks_is_said_to_have_none(self):
        self.assertEqual(self.audit("sleep 300 &")["processes"], [])
        self.assert_finds(self.audit("", pids="--expect-gpus 9"), {"uneven-gpus": []})
        done = self.job("gpurun --audit")
        self.assertEqual(done.returncode, 0)
        self.assertIn("no running rank", done.stdout)

    def test_a_rank_is_one_entry_with_its_wrapper_and_its_helpers(self):
        report = self.audit("rank 0 1 gpurun sh -c '(worker busy=1 & exec worker hsa=0); true'\n"
                            "ready 2")
        self.assertEqual((column(report, "name"), column(report, "busy_threads")),
                         (["worker"], [2]))

    def test_a_batch_script_and_its_launcher_are_no_ranks(self):
        self.need("mpirun.openmpi")
        report = self.audit("env SLURM_LOCALID=0 SLURM_PROCID=0 sh -c "
                            "'sleep 300 & mpirun.openmpi -np 2 worker busy=0; true' &\nready 2")
        self.assertEqual(column(report, "name"), ["worker"] * 2)

    def test_of_audits_that_a_launcher_starts_together_one_speaks(self):
        self.need("mpirun.openmpi")
        done = self.job("taskset -c 16 worker hsa=2 busy=0 &\nready 1\n"
                        "mpirun.openmpi -np 3 gpurun --audit --json")
        self.assertEqual(column(json.loads(done.stdout), "gpus"), [[2]])

    def test_a_gpu_process_needs_no_launcher(self):
        report = self.audit("taskset -c 16 worker hsa=2 busy=0 &\nready 1")
        self.assertEqual((column(report, "rank"), column(report, "gpus")), ([None], [[2]]))

    def test_pids_limit_it_to_those_processes_and_their_descendants(self):
        job = "worker hsa=0 busy=0 &\nsh -c 'taskset -c 16 worker hsa=2 busy=0; true' &\nready 2"
        self.assertEqual(column(self.audit(job, pids="$!"), "gpus"), [[2]])

    def test_a_named_process_is_judged_though_it_is_no_rank(self):
        report = self.audit("taskset -c 3 worker busy=2 &\nready 1", "cpu-only", pids='" $!, "')
        self.assert_finds(report, {"crowded-threads": []})
        self.assertEqual(report["findings"][0]["pids"], column(report, "pid"))


class Planted(JobCase):
    def test_the_ranks_in_another_numa_node_than_their_gpu_are_named(self):
        places = zip(range(8), (1, 9, 17, 25, 33, 41, 49, 57))
        report = self.audit(by_hand(*places, worker="hsa=0 busy=0"))
        self.assert_finds(report, {"far-gpu": [0, 1, 4, 5, 6, 7]},
                          "CPU 1 in NUMA node 0, but has GPU 0 in NUMA node 3", "gpurun PROGRAM")

    def test_pages_in_another_numa_node_are_found(self):
        self.need("numactl")
        report = self.audit("rank 0 8 gpurun numactl -m 1 worker hsa=0 busy=0 mib=64\nready 1")
        self.assert_finds(report, {"far-memory": [0]}, "MiB are in NUMA node 1", "gpurun -m")

    def test_ranks_on_one_core_are_found(self):
        self.assert_finds(self.audit(by_hand((0, 48), (1, 48))), {"shared-cores": [0, 1]},
                          "2 busy threads have only CPU 48 and wait")

    def test_too_many_threads_are_found(self):
        self.assert_finds(self.audit(by_hand((0, 48), worker="hsa=0 busy=3")),
                          {"crowded-threads": [0]}, "3 busy threads", "OMP_NUM_THREADS=1")

    def test_threads_that_leave_gpuruns_cores_are_found(self):
        self.assert_finds(self.audit("rank 0 8 gpurun worker hsa=0 pin=56\nready 1"),
                          {"mismatch": [0]}, "moved to CPU 56, but gpurun gave it CPUs 48-55")

    def test_a_list_that_changes_after_gpurun_is_found(self):
        report = self.audit("rank 0 8 gpurun env ROCR_VISIBLE_DEVICES=1 worker hsa=0\nready 1")
        self.assert_finds(report, {"mismatch": [0]}, "runs on GPU 1, but gpurun gave it GPU 0")

    def test_a_shared_gpu_beside_an_idle_one_is_found(self):
        self.assert_finds(self.audit(by_hand((0, 48), (0, 49), worker="hsa=0 busy=0")),
                          {"idle-gpu": [0, 1]}, "share GPU 0", "nothing runs on GPUs 1-7")

    def test_a_gpu_that_the_launcher_did_not_have_is_not_idle(self):
        self.need("mpirun.openmpi")
        self.assert_finds(self.audit("ROCR_VISIBLE_DEVICES=2 mpirun.openmpi -np 2 "
                                     "gpurun worker hsa=0 busy=0 &\nready 2"), {})

    def test_unequal_numbers_of_ranks_are_found(self):
        report = self.audit(by_hand((0, 48), (0, 49), (1, 56), worker="hsa=0 busy=0"),
                            ROCR_VISIBLE_DEVICES="0,1")
        self.assert_finds(report, {"uneven-gpus": [0, 1]}, "2 ranks to a GPU on GPU 0, but 1 on")

    def test_more_queues_than_the_gpu_runs_are_found(self):
        self.assert_finds(self.audit(by_hand((0, 48), worker="hsa=0 busy=0 queues=25")),
                          {"time-sliced": [0]}, "queues take turns on GPU 0, which runs 24")

    def test_more_processes_than_the_gpu_runs_are_found(self):
        report = self.audit(by_hand(*[(0, 48 + n) for n in range(14)], worker="hsa=0 busy=0"),
                            ROCR_VISIBLE_DEVICES="0")
        self.assert_finds(report, {"time-sliced": list(range(14))}, "14 processes", "runs 13")


class Unused(JobCase):
    def test_a_rank_on_the_host_is_found_once_it_is_past_its_start(self):
        done = self.job("rank 0 4 gpurun worker hsa=0 busy=0\n"
                        "rank 1 4 gpurun worker hsa=none\n"
                        "rank 2 4 env ROCR_VISIBLE_DEVICES= worker\n"
                        "rank 3 4 gpurun worker busy=0\n"
                        "ready 4; sleep 10; gpurun --audit --json")
        report = json.loads(done.stdout)
        self.assert_finds(report, {"gpu-unused": [1]}, "ran on the host alone", "--gpu-ranks")
        self.assert_notes(report, "may still be starting")

    def test_a_rank_that_has_just_started_gets_a_note(self):
        report = self.audit("rank 0 8 gpurun worker\nready 1")
        self.assert_finds(report, {})
        self.assert_notes(report, "may still be starting")


class Nvidia(JobCase):
    """GPU 0 of perlmutter is at the cores from 48."""
    def pair(self, kind, before="", **env):
        return self.audit(before + "".join(
            f"rank {n} 2 client {A100[0]} {kind} taskset -c {48 + n} worker busy=0\n"
            for n in (0, 1)) + "ready 2", "perlmutter", CUDA_VISIBLE_DEVICES="0", **env)

    def test_two_ranks_without_mps_are_time_sliced(self):
        report = self.pair("C")
        self.assert_finds(report, {"time-sliced": [0, 1]}, "2 processes take turns", "gpurun --mps")
        self.assertEqual(column(report, "gpu_memory"), [500 << 20] * 2)

    def test_under_mps_they_are_not_and_only_clients_with_a_context_are_ranks(self):
        report = self.pair("M", f"client {A100[0]} C worker busy=0 name=nvidia-cuda-mps-server &\n"
                                f"MIB=0 client {A100[0]} M worker busy=0 name=mpirun &\n"
                                "ready 2; rm ready\n")
        self.assert_finds(report, {})
        self.assertEqual(column(report, "rank"), [0, 1])
        self.assert_notes(report, "MPS")

    def test_a_server_takes_turns_only_where_it_has_a_client(self):
        server = f"client {A100[0]} C worker busy=0 name=nvidia-cuda-mps-server &\n"
        for servers, ranks, finds in [(1, ["C"], {}), (3, ["Ma", "Ma"], {}),
                                      (3, ["Ma", "Mb"], {"time-sliced": [0, 1]}),
                                      (1, ["Ma", "C"], {"time-sliced": [0, 1]})]:
            with self.subTest(servers=servers, ranks=ranks):
                report = self.audit(server * servers + "".join(
                    f"rank {n} {len(ranks)} CUDA_MPS_PIPE_DIRECTORY=/{rank[1:]} client {A100[0]} "
                    f"{rank[0]} taskset -c {48 + n} worker busy=0\n"
                    for n, rank in enumerate(ranks)) + f"ready {servers + len(ranks)}",
                    "perlmutter", CUDA_VISIBLE_DEVICES="0")
                self.assert_finds(report, finds, *["2 processes"] * len(finds))

    def test_the_longer_entries_of_some_drivers_are_read(self):
        report = self.pair("C", MOCK_LONG="1")
        self.assertEqual((column(report, "gpus"), column(report, "gpu_memory")),
                         ([[0]] * 2, [500 << 20] * 2))

    def test_pinned_buffers_are_among_a_ranks_pages(self):
        report = self.audit(f"rank 0 1 client {A100[0]} C taskset -c 48 worker busy=0 mib=40 "
                            "pinned=1\nready 1", "perlmutter")
        self.assertGreaterEqual(sum(column(report, "numa_memory")[0].values()), 40 << 20)

    def test_mig_instances_are_told_apart(self):
        report = self.audit(MIG + "".join(
            f"rank {n} 2 client {A100[0]}/{n + 1}/0 C taskset -c {48 + n} worker busy=0\n"
            for n in (0, 1)) + "ready 2", "perlmutter")
        self.assert_finds(report, {})
        self.assertEqual(column(report, "gpus"), [[0], [1]])

    def test_a_library_that_fails_or_crashes_gives_a_note_and_no_claim(self):
        for failure, word in [("nvmlInit_v2", "nvmlInit gave 999"),
                              ("nvmlInit_v2 crash", "crashed"),
                              ("nvmlDeviceGetComputeRunningProcesses_v3", "does not list")]:
            with self.subTest(failure):
                report = self.pair("C", MOCK_FAIL=failure)
                self.assert_finds(report, {})
                self.assert_notes(report, word)


class OutOfSight(JobCase):
    def test_a_driver_that_counts_in_another_namespace_gives_a_note(self):
        report = self.audit(by_hand((0, 1), worker="hsa=0 busy=0"), SIM_KFD_PID_OFFSET="5000")
        self.assert_finds(report, {})
        self.assertEqual(column(report, "gpus"), [[]])
        self.assert_notes(report, "PID namespace")

    def test_gpus_that_the_audit_is_denied_give_a_note(self):
        report = self.audit("rank 0 2 worker hsa=none busy=0\nready 1", "frontier --hide-gpus 0-3")
        self.assert_notes(report, "denied")

    def test_a_process_that_only_draws_on_an_amd_gpu_is_no_rank(self):
        report = self.audit("worker 9</dev/dri/renderD135 &\nready 1",
                            "frontier --hide-gpus 0-3")
        self.assertEqual(report["processes"], [])

    def test_another_users_process_is_seen_only_if_named_and_then_in_part(self):
        if os.geteuid():
            self.skipTest("changing the user needs root")
        os.chmod(self.tools, 0o755)
        job = ("chmod 777 .; rank 0 2 setpriv --reuid 1 --regid 1 --clear-groups worker busy=0\n"
               "ready 1")
        self.assertEqual(self.audit(job, "cpu-only")["processes"], [])
        done = self.job(f"{job}\nsetpriv --bounding-set=-all gpurun --audit --json $!", "cpu-only")
        report = json.loads(done.stdout)
        self.assertEqual((column(report, "name"), column(report, "rank")), (["worker"], [None]))
        self.assert_notes(report, "another user's")


class Odd(JobCase):
    def test_odd_bytes_in_a_name_stay_text(self):
        job = """rank 0 2 worker busy=0 "name=$(printf ') R 1\\n"\\\\\\033[m\\377')"\nready 1"""
        self.assertEqual(column(self.audit(job), "name"), [') R 1\n"\\\033[m?'])
        self.assertRegex(self.job(f"{job}\ngpurun --audit").stdout,
                         r'\A[ -~\n]*\) R 1\?"[ -~\n]*\Z')

    def test_ranks_that_end_or_exec_in_mid_look_break_nothing(self):
        report = self.audit(
            "for n in 0 1; do\n"
            "  (while :; do rank $n 4 sh -c 'sleep 0.05; exec sleep 0.3'; wait; done) &\n"
            "done\nrank 3 4 worker busy=0\nready 1", "cpu-only")
        self.assert_finds(report, {})
        self.assertIn(3, column(report, "rank"))

    def test_a_pid_that_is_reused_in_mid_look_is_not_taken_for_the_rank(self):
        # The audit is stopped while it sleeps between its two looks.
        done = self.job("""rank 0 2 worker busy=0; old=$!; ready 1
            gpurun --audit --json & audit=$!
            until grep -qs nanosleep /proc/$audit/wchan || [ ! -e /proc/$audit/exe ]; do :; done
            kill -STOP $audit; kill $old; wait $old
            until [ $! = $old ]; do
                echo $((old - 1)) >/proc/sys/kernel/ns_last_pid; taskset -c 0 worker busy=2 &
            done
            ready 2; kill -CONT $audit; wait $audit""", "cpu-only")
        self.assertEqual(json.loads(done.stdout)["processes"], [])

    def test_all_three_commands_run_on_a_small_stack(self):
        for machine, gpu in ("frontier", ""), ("perlmutter", f"client {A100[0]} C"):
            for form in "", "--json":
                with self.subTest(machine=machine, form=form):
                    done = self.job(
                        f"{small_stack()}; exec 2>&1; gpurun --check --as-is {form}\n"
                        f"gpurun --watch {form} {gpu} worker busy=0 2>&1 | cat & ready 1\n"
                        f"gpurun --audit {form}; touch stop; wait", machine)
                    self.assertEqual(done.stdout.count('"format"' if form else "peak memory"),
                                     3 if form else 1, done.stdout)
                    self.assertNotIn("fault", done.stdout.replace("default", ""))

    def test_what_is_no_running_process_is_refused(self):
        for word, message in [("./app", "--watch"), ("0", "PIDs"), ("99999999999", "PIDs"),
                              ("2147483647", "no process 2147483647")]:
            with self.subTest(word):
                self.refuse(on("cpu-only", "gpurun", "--audit", word), message)


class Page(JobCase):
    JOB = by_hand((0, 48), (2, 1), worker="hsa=0 busy=0")

    def test_the_page_draws_the_node_and_then_the_findings(self):
        done = self.job(f"{self.JOB}\ngpurun --audit")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"(?s)NUMA 0.*\n 0-7,64-71 +\. +1 +\..*GPU 2 +\[ *1 *\].*"
                                      r"\nrank 1 on \S+: far-gpu: .*\n  cure: ")

    def test_with_q_only_findings_are_printed(self):
        self.assertRegex(self.job(f"{self.JOB}\ngpurun --audit -q").stdout,
                         r"\Arank 1 on \S+: far-gpu: .*\n  cure: .*\n\Z")
        done = self.job(by_hand((0, 48), worker="hsa=0 busy=0") + "\ngpurun --audit -q")
        self.assertEqual((done.returncode, done.stdout), (0, ""))
