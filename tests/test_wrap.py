"""--wrap with real tools, and the variables that tell a program its rank."""
import os
import socket

from harness import GPURUN, Case, on
from programs.workshop import OPENMP, ProgramCase
from ranks import RanksCase, cpus_of


class Words(Case):
    def words(self, *options, **env):
        return self.succeed([GPURUN, *options, "echo", "a b"], **env).stdout

    def test_the_command_is_split_once_and_no_shell_sees_it(self):
        self.assertEqual(
            self.words("--wrap", """0:printf <%s> 'x  y' -o="it's" $HOME * a;b `id` # \\ ''"""),
            "<x  y><-o=it's><$HOME><*><a;b><`id`><#><\\><><echo><a b>")

    def test_only_the_rank_the_host_and_a_double_percent_sign_are_replaced(self):
        self.assertEqual(self.words("--wrap=all:printf <%s> %r_%h.%r %%r %p %rank% %hostname% %"),
                         f"<0_{socket.gethostname()}.0><%r><%p><%rank%><%hostname%><%><echo><a b>")

    def test_the_last_that_names_the_rank_counts_and_the_opposite_undoes_all(self):
        env = dict(GPURUN_OPTIONS="--wrap 'all:echo first' --wrap='0:echo second'")
        self.assertEqual(self.words("--wrap", "1-:false", **env), "second echo a b\n")
        self.assertEqual(self.words("--no-wrap", "--wrap", "1:false", **env), "a b\n")

    def test_a_bad_value_is_refused_on_every_rank(self):
        for value in "gdb", "1:", ":gdb", "x:gdb", "3-1:gdb", "1:" + "a" * 4097:
            self.refuse([GPURUN, "--wrap", value, "true"], "--wrap", value[:20], "gdb --args")
        self.refuse([GPURUN, "--wrap", "1:gdb -ex 'run", "true"], "'run is not closed")

    def test_a_missing_tool_is_named(self):
        done = self.call([GPURUN, "--wrap", "0:no-such-tool", "true"])
        self.assertEqual(done.returncode, 127)
        self.assertIn("no-such-tool", done.stderr)

    def test_ranks_count_over_the_whole_job(self):
        env = dict(OMPI_COMM_WORLD_LOCAL_RANK="1", OMPI_COMM_WORLD_LOCAL_SIZE="2")
        self.assertEqual(self.words("-q", "--wrap", "9:echo %r", "--wrap", "1:false", **env,
                                    OMPI_COMM_WORLD_RANK="9", OMPI_COMM_WORLD_SIZE="10"),
                         "9 echo a b\n")
        for value in "0:env", "all:env R=%r":
            self.refuse([GPURUN, "-q", "--wrap", value, "true"], "number in the job", **env)
        self.assertEqual(self.words("-q", "--wrap", "all:env", **env), "a b\n")


class Tools(RanksCase):
    def test_gdb_valgrind_and_perf_each_run_one_rank_which_keeps_its_place(self):
        self.need("gdb", "valgrind", "perf")
        out = self.scratch()
        tools = ["0:gdb -batch -ex 'set logging file " + out + "/gdb.%r' -ex 'set logging enabled' "
                 "-ex run --args",
                 f"1:valgrind --tool=none --log-file={out}/valgrind.%r",
                 f"2:perf stat -e task-clock -o {out}/perf.%r --"]
        ranks = self.launch("frontier", 4, *(f"--wrap={tool}" for tool in tools),
                            program=("witness", "--no-gpu"))
        for rank, gpu, cores in zip(ranks, "0246", ["48-63", "16-31", "0-15", "32-47"]):
            self.assertEqual((rank["env"]["ROCR_VISIBLE_DEVICES"], rank["cpus"]),
                             (gpu, cpus_of("frontier", cores)))
        reports = {"gdb.0": "exited normally", "valgrind.1": "Command: witness --no-gpu",
                   "perf.2": "stats for 'witness --no-gpu'"}
        self.assertEqual(sorted(os.listdir(out)), sorted(reports))
        for name, words in reports.items():
            with open(f"{out}/{name}") as report:
                self.assertIn(words, report.read())


class Program(ProgramCase):
    def test_the_gpu_code_is_read_from_the_program_and_not_from_the_tool(self):
        program = self.build(OPENMP, "-DUNIFIED --offload-arch=gfx90a,gfx942,gfx1100")
        done = self.succeed(on("frontier", "gpurun", "--wrap", "0:sh -c 'echo $HSA_XNACK $0'",
                               program))
        self.assertEqual(done.stdout, f"1 {program}\n")


class Variables(RanksCase):
    NAMES = "GPURUN_RANK", "GPURUN_LOCAL_RANK", "GPURUN_LOCAL_SIZE", "GPURUN_GPUS"

    def told(self, machine, *command, **env):
        seen, _ = self.witnesses(machine, *command, "witness", "--no-gpu", **env)
        return sorted([rank["env"].get(name) for name in self.NAMES] for rank in seen)

    def test_each_rank_is_told_its_numbers_and_its_gpus(self):
        self.need("mpirun.openmpi", "mpirun.mpich")
        for launcher in ["mpirun.openmpi", "--oversubscribe"], ["mpirun.mpich"]:
            self.assertEqual(self.told("mi300a", *launcher, "-np", 2, "gpurun", "-md", 2),
                             [["0", "0", "2", "0,1"], ["1", "1", "2", "2,3"]], launcher)

    def test_a_lone_process_is_rank_0_of_1(self):
        self.assertEqual(self.told("frontier", "gpurun", ROCR_VISIBLE_DEVICES="5"),
                         [["0", "0", "1", "5"]])
        self.assertEqual(self.told("cpu-only", "gpurun"), [["0", "0", "1", ""]])

    def test_what_is_not_known_is_not_inherited(self):
        self.assertEqual(self.told("mi300a", "gpurun", OMPI_COMM_WORLD_LOCAL_RANK="1",
                                   **dict.fromkeys(self.NAMES, "7")), [[None, "1", None, "1"]])

    def test_a_leased_launcher_is_no_rank(self):
        self.need("mpirun.mpich")
        self.assertEqual(self.told("mi300a", "gpurun", "--lease", "--lease-dir", self.scratch(),
                                   "mpirun.mpich", "-np", 1), [[None, None, None, "0"]])
