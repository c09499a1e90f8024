"""The cache may cost or save time, but never changes a plan."""
import fcntl
import glob
import os
import random
import re
import shutil
import signal
import subprocess
import time

from harness import BUILD, ENV, GPURUN, ROOT, Case, on

PLAN = ["gpurun", "--plan", "6", "--json"]

THREADS = r"""
#include <gpurun.h>
#include <pthread.h>
#include <stdio.h>
extern char **environ;
static char **inherited;
static pthread_barrier_t together; /* ASan must not allocate in one thread while another forks */
static void *load(void *result) {
    for (int i = 0; i < 3; i++) {
        pthread_barrier_wait(&together);
        gpurun_machine *machine = gpurun_machine_load(NULL, NULL);
        pthread_barrier_wait(&together);
        *(int *)result += machine && environ == inherited;
        gpurun_machine_free(machine);
    }
    return NULL;
}
int main(void) {
    pthread_t threads[8];
    pthread_attr_t small;
    int loaded[8] = {0};
    inherited = environ;
    pthread_barrier_init(&together, NULL, 8);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);
    for (int i = 0; i < 8; i++)
        pthread_create(&threads[i], &small, load, &loaded[i]);
    for (int i = 0; i < 8; i++)
        pthread_join(threads[i], NULL), printf("%d", loaded[i]);
}
"""


class CacheCase(Case):
    def setUp(self):
        self.directory = self.scratch()

    def run_plan(self, machine, *command, directory=None, **env):
        """One boot for all, so that only what the test changes can tell the machines apart."""
        directory = self.directory if directory is None else directory
        done = self.succeed(on(machine, *(command or PLAN)), timeout=60, SIM_BOOT_ID="same",
                            GPURUN_CACHE_DIR=directory, **env)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def assert_as_uncached(self, machine, *command, **env):
        plan = self.run_plan(machine, *command, **env)
        self.assertEqual(plan, self.run_plan(machine, *command, directory="", **env))
        return plan

    def files(self):
        return sorted(glob.glob(f"{self.directory}/*"))

    def loads_hwloc(self, machine, *command, **env):
        done = self.succeed(on(machine, "env", "LD_DEBUG=files", *(command or PLAN)),
                            SIM_BOOT_ID="same", GPURUN_CACHE_DIR=self.directory, **env)
        return "libhwloc" in done.stderr


class Key(CacheCase):
    def test_only_the_first_launch_loads_hwloc(self):
        self.assertEqual([self.loads_hwloc("frontier") for _ in range(3)], [True, False, False])

    def test_the_first_launch_reads_no_configuration_space_of_a_pci_device(self):
        self.need("strace")
        trace = f"{self.scratch()}/trace"
        self.run_plan("frontier", "strace", "-fe", "trace=%file", "-o", trace, "gpurun", "true")
        with open(trace) as f:
            files = set(re.findall(r':\w\w\.\d/([^"]*)"', f.read()))
        self.assertIn("class", files)
        self.assertNotIn("config", files)

    def test_an_empty_directory_name_turns_it_off(self):
        shared = self.run_plan("frontier", "sh", "-c", "gpurun true; ls /dev/shm", directory="")
        self.assertEqual(shared, "")

    def test_the_default_file_is_private_and_in_shared_memory(self):
        done = self.succeed(on("frontier", "sh", "-c", "umask 0; gpurun true; ls -l /dev/shm"))
        self.assertRegex(done.stdout, r"-rw------- .* gpurun-0-\d+\.cache\n")

    def test_partitions_cpusets_and_device_cgroups_are_read_live(self):
        machines = ["mi300a", "mi300a-cpx", "mi300a-tpx", "mi300a --cpuset 24-40",
                    "mi300a --cpus 0-5", "mi300a --hide-gpus 0,2", "mi300a"]
        self.assertEqual(len({self.assert_as_uncached(machine) for machine in machines}), 6)
        self.assertEqual(len(self.files()), 1)

    def test_a_restricted_process_stores_the_whole_node(self):
        self.run_plan("frontier --cpuset 0-3 --hide-gpus 1-7")
        self.assert_as_uncached("frontier")

    def test_cpus_that_went_offline_are_not_split(self):
        before = self.run_plan("frontier")
        online = f"{self.scratch()}/online"
        with open(online, "w") as f:
            f.write("0-47,50-111,114-127\n")
        script = f'mount --bind {online} /sys/devices/system/cpu/online && exec "$@"'
        self.assertNotEqual(self.assert_as_uncached("frontier", "sh", "-c", script, "-", *PLAN),
                            before)

    def test_another_node_can_share_the_directory(self):
        # These two differ in nothing that the key holds but the boot.
        script = 'mount --bind /dev/null /sys/class/dmi/id/board_name && exec "$@"'
        wired = self.run_plan("frontier")
        other = self.succeed(on("frontier", "sh", "-c", script, "-", *PLAN), SIM_BOOT_ID="other",
                             GPURUN_CACHE_DIR=self.directory).stdout
        self.assertEqual(other, self.run_plan("frontier", "sh", "-c", script, "-", *PLAN,
                                              directory=""))
        self.assertEqual(self.run_plan("frontier"), wired)
        self.assert_as_uncached("perlmutter")

    def test_another_build_does_not_trust_the_file(self):
        other = f"{self.scratch()}/gpurun"
        with open(GPURUN, "rb") as f:
            image = bytearray(f.read())
        build_id = image.index(b"\x03\0\0\0GNU\0") + 8
        image[build_id] ^= 1
        with open(other, "wb") as f:
            f.write(image)
        shutil.copymode(GPURUN, other)
        self.run_plan("frontier")
        self.assertTrue(self.loads_hwloc("frontier", other, *PLAN[1:]))

    def test_library_paths_that_differ_at_the_end_spread_over_the_files(self):
        self.run_plan("workstation", "sh", "-c",
                      "for i in $(seq 40); do LD_LIBRARY_PATH=/opt/app/$i gpurun true; done")
        self.assertGreater(len(self.files()), 7)

    def test_hwloc_variables_count(self):
        plain = self.run_plan("frontier")
        moved = self.assert_as_uncached("frontier", HWLOC_PCI_LOCALITY="0000:c0-c1 0x000000ff")
        self.assertNotEqual(moved, plain)
        self.assertEqual(self.run_plan("frontier"), plain)

    def test_a_file_that_a_hwloc_variable_names_is_read_each_time(self):
        locality, plans = f"{self.scratch()}/locality", set()
        for cpus in ("0x000000ff", "0x00ff0000"):
            with open(locality, "w") as f:
                f.write(f"0000:c0-c1 {cpus}\n")
            plans.add(self.assert_as_uncached("frontier", HWLOC_PCI_LOCALITY=locality))
        self.assertEqual(len(plans), 2)


class NvidiaNames(CacheCase):
    """The driver's `information` files are slow, and read once for each binding of the driver."""
    GPUS, BINDINGS = "/proc/driver/nvidia/gpus", "/sys/bus/pci/drivers/nvidia"

    def plans_around(self, change, before=":"):
        """In one boot: the plan before the change, after it, and after it without a cache."""
        copies = self.scratch()
        script = (f'for d in {self.GPUS} {self.BINDINGS}; do mkdir -p {copies}$d && '
                  f'cp -a $d/. {copies}$d && mount --bind {copies}$d $d; done; '
                  f'cd {self.GPUS}; gpu=$(ls | head -1); {before}; "$@"; echo ==; {change}; '
                  f'"$@"; echo ==; GPURUN_CACHE_DIR= "$@"')
        first, cached, uncached = self.run_plan("perlmutter", "sh", "-ec", script, "-",
                                                "gpurun", "--topo", "--json").split("==\n")
        self.assertEqual(cached, uncached)
        self.assertNotEqual(cached, first)

    def test_only_the_first_launch_reads_them(self):
        self.need("strace")
        trace = f"{self.scratch()}/trace"
        script = (f"for i in 1 2; do strace -fe trace=%file -o {trace} gpurun true; "
                  f"grep -c /information {trace}; done; :")
        self.assertEqual(self.run_plan("perlmutter", "sh", "-c", script), "4\n0\n")

    def test_a_gpu_that_was_bound_again_is_read_again(self):
        link = f"{self.BINDINGS}/$gpu"
        for edit in "s/GPU-......../GPU-0123abcd/", "/Excluded/s/No/Yes/", "/Minor/s/$/7/":
            with self.subTest(edit):
                self.plans_around(f"sed -i '{edit}' $gpu/information; "
                                  f"cp -P {link} {link}.new; mv -T {link}.new {link}")

    def test_a_kernel_that_may_not_show_a_new_binding_has_them_read_each_time(self):
        self.plans_around("sed -i '/Excluded/s/No/Yes/' $gpu/information",
                          before='set -- setarch --uname-2.6 "$@"')

    def test_a_gpu_that_was_not_started_yet_gets_its_uuid_later(self):
        self.plans_around("mv $gpu/started $gpu/information",
                          before="cp $gpu/information $gpu/started; "
                                 "sed -i 's/GPU-......../GPU-????????/' $gpu/information")

    def test_what_a_container_shows_is_read_live(self):
        self.plans_around("rm -r $gpu")
        self.plans_around("mv .hidden $gpu", before="mv $gpu .hidden")


class Damage(CacheCase):
    def setUp(self):
        super().setUp()
        self.right = self.run_plan("frontier")
        self.file, = self.files()
        with open(self.file, "rb") as f:
            self.whole = f.read()

    def test_a_truncated_or_flipped_file_is_made_again(self):
        rng, cases = random.Random(8), self.scratch()
        damaged = [self.whole[:length] for length in (0, 7, 280, len(self.whole) - 1)]
        for at in [*range(0, 32, 3), *rng.sample(range(len(self.whole)), 12)]:
            damaged.append(bytearray(self.whole))
            damaged[-1][at] ^= 1 << rng.randrange(8)
        for number, content in enumerate(damaged):
            with open(f"{cases}/{number}", "wb") as f:
                f.write(content)
        script = f'for f in {cases}/*; do cat "$f" >{self.file}; "$@"; done'
        self.assertEqual(self.run_plan("frontier", "sh", "-c", script, "-", *PLAN),
                         self.right * len(damaged))
        self.assertFalse(self.loads_hwloc("frontier"))

    def test_what_someone_else_put_there_is_neither_read_nor_written(self):
        victim = f"{self.scratch()}/victim"

        def writable_by_all(path):
            with open(path, "wb") as f:
                f.write(self.whole)
            os.chmod(path, 0o666)

        def owned_by_another(path):
            writable_by_all(path)
            os.chmod(path, 0o644)
            os.chown(path, 12345, 12345)

        plants = [lambda path: os.symlink(victim, path), lambda path: os.link(victim, path),
                  os.mkfifo, writable_by_all, *[owned_by_another] * (os.geteuid() == 0), os.mkdir]
        with open(victim, "w") as f:
            f.write("precious")
        for plant in plants:
            os.unlink(self.file)
            plant(self.file)
            self.assertEqual(self.run_plan("frontier"), self.right)
            self.assertTrue(self.loads_hwloc("frontier"))
            with open(victim) as f:
                self.assertEqual(f.read(), "precious")

    def test_a_full_read_only_or_missing_directory_costs_only_time(self):
        here = self.directory
        for setup in [f"mount -t tmpfs -o size=4k none {here} && head -c 4096 /dev/zero >{here}/a",
                      f"mount -t tmpfs -o ro none {here}", f"rm {self.file} && ulimit -f 0",
                      f"rm -r {here}"]:
            with self.subTest(setup):
                script = f'{setup} && "$@" && "$@"'
                self.assertEqual(self.run_plan("frontier", "sh", "-c", script, "-", *PLAN),
                                 self.right * 2)

    def test_a_writer_that_holds_the_lock_is_not_waited_for(self):
        os.truncate(self.file, 0)
        with open(self.file) as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            for stamp in (time.time(), 0, time.time() + 3600):
                os.utime(self.file, (stamp, stamp))
                self.assertEqual(self.run_plan("frontier"), self.right)
        self.assertEqual(os.path.getsize(self.file), 0)

    def test_a_writer_that_is_stopped_and_then_killed_leaves_nothing_wrong(self):
        os.truncate(self.file, 0)
        # hwloc opens this file in the middle of its work, and a FIFO keeps it there.
        fifo = f"{self.scratch()}/fifo"
        os.mkfifo(fifo)
        script = f'mount --bind {fifo} /sys/devices/system/node/node0/cpumap && exec "$@"'
        env = {**ENV, "SIM_BOOT_ID": "same", "GPURUN_CACHE_DIR": self.directory}
        with subprocess.Popen(on("frontier", "sh", "-c", script, "-", *PLAN), env=env) as writer:
            try:
                with open(fifo, "w"), open(self.file) as probe:
                    writer.send_signal(signal.SIGSTOP)
                    self.assertRaises(BlockingIOError, fcntl.flock, probe,
                                      fcntl.LOCK_EX | fcntl.LOCK_NB)
                    self.assertEqual(self.run_plan("frontier"), self.right)
                    # Once the FIFO is closed, a writer that still lives reads an empty file.
                    writer.kill()
                    self.succeed(["flock", self.file, "true"])
            finally:
                writer.kill()
        self.assertEqual(self.run_plan("frontier"), self.right)
        self.assertFalse(self.loads_hwloc("frontier"))

    def test_after_a_writer_that_failed_the_next_does_not_make_others_wait(self):
        self.need("strace")
        os.truncate(self.file, 0)
        trace = f"{self.scratch()}/trace"
        refused_once = ["strace", "-fo", trace, "-e", "trace=flock,openat", "-e",
                        "inject=flock:error=EAGAIN:when=1"]
        self.run_plan("frontier", *refused_once, "gpurun", "true")
        with open(trace) as f:
            self.assertRegex(f.read(), r"(?s)LOCK_UN.*libhwloc")
        self.assertFalse(self.loads_hwloc("frontier"))

    def test_ranks_that_arrive_at_once_agree(self):
        os.unlink(self.file)
        out = self.scratch()
        script = f'for i in $(seq 24); do "$@" >{out}/$i & done; wait; cat {out}/*'
        self.assertEqual(self.run_plan("frontier", "sh", "-c", script, "-", *PLAN),
                         self.right * 24)

    def test_eight_threads_with_small_stacks_load_at_once_with_and_without_it(self):
        os.unlink(self.file)
        program = f"{self.scratch()}/threads"
        needs = self.succeed(["nm", "-D", f"{BUILD}/libgpurun.so"]).stdout
        sanitizers = ["-fsanitize=address,undefined"] * ("__asan" in needs)
        self.succeed(["cc", "-o", program, f"-I{ROOT}/include", "-xc", "-", f"-L{BUILD}",
                      f"-Wl,-rpath,{BUILD}", "-lgpurun", "-pthread", *sanitizers], stdin=THREADS)
        for directory in ("", self.directory):
            self.assertEqual(self.run_plan("frontier", program, directory=directory), "3" * 8)
