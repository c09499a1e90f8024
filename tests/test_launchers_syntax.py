"""The words of other programs are read as those programs read them.

The machine is frontier. Two ranks that have all of it get GPUs 0 and 2, and cores 48-63 and 16-31.
"""
import os

from harness import ENV, numbers
from nodes import WITNESS, typed
from test_launchers_readers import RANK_1, SECOND, ReaderCase
from test_launchers_table import gpus, hydra, ompi, step


def telling(name):
    """A command that shows the witness a variable that it does not report."""
    return f"""sh -c 'SIM_TAG=${name} exec "$@"' sh"""


class Commands(ReaderCase):
    TOOLS = ("env time timeout nsys ncu rocprofv3 perf strace gdb setarch x86_64 python3 uv conda "
             "apptainer shifter bash nice taskset app dir yes profile file kill true")

    def is_left_alone(self, line):
        """Each tool stands in for itself, and ends at once."""
        if not hasattr(self, "tools"):
            self.tools = self.scratch()
            for name in self.TOOLS.split():
                os.symlink("/bin/true", f"{self.tools}/{name}")
        path = f"{self.tools}:/dev/.sim/bin:{ENV['PATH']}"
        done = self.node("frontier").run(typed(f"PATH={path} gpurun {line}"))
        self.assertEqual(done.returncode, 0, (line, done.stderr))
        return "starts ranks itself" in done.stderr

    def test_a_launcher_is_found_behind_values_that_are_names_of_programs(self):
        for words in ("nsys profile -f true --stats true -o profile", "nsys profile -ofile",
                      "ncu -f --import-source yes -o profile", "ncu --nvtx", "time -o file",
                      "rocprofv3 --stats true -d dir --", "strace -C -e file", "env -i -C dir A=1",
                      "timeout -s kill 5", "perf stat -d -o file", "setarch x86_64 -R",
                      "setarch -R", "gdb -ex file --args", "nice -n -5 taskset -c 0-3"):
            self.assertTrue(self.is_left_alone(f"{words} mpirun -np 2 app"), words)
            self.assertFalse(self.is_left_alone(f"{words} app mpirun"), words)

    def test_an_options_value_is_no_launcher(self):
        for words in ("nsys profile -o ray", "ncu -k ray", "time -o out/srun", "env -u ray",
                      "env MPI=/bin/mpirun", "rocprofv3 -o deepspeed --", "python3 -c ray"):
            self.assertFalse(self.is_left_alone(f"{words} app"), words)

    def test_only_the_command_of_a_container_or_an_environment_counts(self):
        for words in ("apptainer exec x.sif", "apptainer -q run --nv -B /opt/ray --env A=1 box",
                      "apptainer exec -e x.sif env A=1 nice -n 5", "shifter --image ray", "uv run",
                      "conda run -n ray --no-capture-output", "uv run --with ray python3 -m"):
            self.assertTrue(self.is_left_alone(f"{words} deepspeed train.py"), words)
            self.assertFalse(self.is_left_alone(f"{words} vllm serve --backend ray"), words)

    def test_pythons_module_follows_its_options(self):
        for words in "-m ", "-m", "-um ", "-W ignore -m ", "-X dev -Wignore -m ":
            self.assertTrue(self.is_left_alone(f"python3 {words}torch.distributed.run x"), words)
        self.assertFalse(self.is_left_alone("python3 3d.py ray"))

    def test_a_shells_first_command_that_does_work_counts(self):
        for words in ("-l -c 'mpirun a'", "-euo pipefail -c 'mpirun a'", "-xc 'exec mpirun a'",
                      "-c 'cd run && module load x; . ./env.sh\nmpirun a | tee log'",
                      "-c 'export A=1; conda activate x; (B=\"1 2\" srun a)'",
                      "-c 'mpirun a \"b;c\"'", f"-c 'A={'x' * 600} mpirun a'",
                      "-c 'bash -c \"mpirun a\"'"):
            self.assertTrue(self.is_left_alone(f"bash {words}"), words)
        for words in ("-c 'app; sbatch next'", "-c 'echo \"a; mpirun\"; app'", "-C mpirun", "-c",
                      "-c 'env A=1 ./unseen --backend ray'", "-c ''", "-o", "-c 'cd a'"):
            self.assertFalse(self.is_left_alone(f"bash {words}"), words)


class Mpirun(ReaderCase):
    def cpus(self, variables, launcher, own="8-11", **more):
        return self.rank(variables, launcher, own=own, **more).cpus

    def test_the_program_after_a_switch_is_no_value(self):
        for words in ("--bind-to-core", "--pernode", "--enable-recovery", "-d", "--", "--xml",
                      "-print-all-exitcodes", "-genv A -1", "-genv BINDING user:1", "-env V 1",
                      "--gpus-per-proc -2", "--prepend-env A[:] b"):
            self.assertEqual(self.cpus(SECOND, f"mpirun {words} ./wrap -rf x"), RANK_1, words)
            self.assertEqual(self.cpus(SECOND, f"mpirun {words} hwloc-bind x gpurun"),
                             numbers("8-11"), words)

    def test_each_spelling_of_a_fence_holds(self):
        for launcher in ("prterun --prtemca map_by pe-list=8,9,10,11",
                         "PRTE_MCA_map_by=pe-list=8,9,10,11 prterun", "prterun --mapby seq:file=f",
                         "mpirun --mca hwloc_base_slot_list 8-11", "mpirun numactl --cpubind=0",
                         "mpirun numactl -lC 8-11", "mpirun numactl -i all --physcpu=8-11"):
            self.assertLessEqual(set(self.cpus(SECOND, launcher, machine="cpu-only")),
                                 set(numbers("8-11")), launcher)

    def test_a_rank_keeps_the_count_that_hydra_was_asked_for(self):
        bound = hydra(1, 2, "HYDRA_USER_PROVIDED_BINDING=1")
        for variables, words in (("", "-bind-to core:20"), ("", "-bind-to hwthread:40"),
                                 ("HYDRA_BINDING=core:20", ""),
                                 ("I_MPI_PIN_DOMAIN=40:compact", "")):
            cpus = self.cpus(bound + variables, f"mpiexec {words}", own="20-39,84-103")
            self.assertEqual(len(cpus), 40, (variables, words))

    def test_behind_a_wrapper_each_rank_speaks_also_on_the_other_nodes(self):
        for program, speaks in ("gpurun", False), ("wrap.sh", True):
            said = self.rank(ompi(1, 2, f"OMPI_COMMAND={program} OMP_NUM_THREADS=x"), "orted").said
            self.assertEqual("not a number of threads" in said, speaks, program)


class Slurm(ReaderCase):
    def test_a_batch_step_may_have_a_negative_number(self):
        for number in "-5", "4294967291":
            script = step(0, "0", 128, pid=0) + f"SLURM_STEP_ID={number} "
            self.assert_place(0, 16, script + "PALS_LOCAL_RANKID=0 PALS_LOCAL_SIZE=16")
            self.assert_place(0, 1, step(0, "", 128, per_node="16") + f"SLURM_STEP_ID={number}")

    def test_what_is_typed_under_a_terminal_is_no_rank_of_the_step(self):
        task = step(0, "0,1,2,3", 128, pid=0) + gpus(1, 1) + "SLURM_PTY_PORT=1"
        for chain, is_rank in ((["bash --rcfile f -i"], False), (["bash -o vi"], False),
                               (["sh enter.sh", "starter", "bash --norc"], False),
                               (["tmux", "zsh -l", "sh run.sh"], False),
                               (["bash -l run.sh"], True), (["bash -c 'a; b'"], True)):
            self.assertEqual(bool(self.rank(task, "slurmstepd", *chain).cus), is_rank, chain)
        self.assertTrue(self.rank(task, "bash", "slurmstepd", "sh run.sh").cus)

    def test_a_shell_in_a_step_of_several_nodes_keeps_its_gpus(self):
        task = (step(0, "0,1", 128, pid=0) + gpus("0,1", 2)
                + "SLURM_PTY_PORT=1 SLURM_STEP_NUM_NODES=2 SLURM_STEP_NUM_TASKS=4")
        self.assertEqual(self.rank(task, "slurmstepd", "bash").gpus, [0, 1])


class Grants(ReaderCase):
    def test_the_resource_that_kokkos_reads_is_the_gpu(self):
        got = self.rank("CTEST_RESOURCE_GROUP_COUNT=1 CTEST_KOKKOS_DEVICE_TYPE=amd_gpu "
                        "CTEST_RESOURCE_GROUP_0_AMD_GPU=id:2,slots:1",
                        options=telling("CTEST_RESOURCE_GROUP_0_AMD_GPU"))
        self.assertEqual((got.gpus, got.env["SIM_TAG"]), ([2], "id:0,slots:1"))

    def test_grid_engines_other_names_for_gpus_count(self):
        for name in "gpu_card", "cuda":
            self.assertEqual(self.rank(f"'SGE_HGR_{name}=2 3'").gpus, [2, 3])

    def test_an_amount_or_a_uuid_is_no_gpus_number(self):
        for value in "2.000000", "MIG-5c89852c-d268-c3f3-1b07-005d5ae1dc3":
            self.assertIn("does not name GPUs", self.rank(f"SGE_HGR_gpu={value}").said)


class Containers(ReaderCase):
    def test_a_container_gets_the_inner_gpuruns_values_and_not_the_outer_ones(self):
        for outer, inner, name, value in (
                ("", "gpurun --rank 1 --ranks 2", "OMPX_TARGET_TEAM_PROCS", "55"),
                (ompi(1, 16), f"{ompi(0, 1)} ROCR_VISIBLE_DEVICES=5 gpurun", "HSA_CU_MASK", "")):
            line = f"{outer} gpurun env {inner} {telling('APPTAINERENV_' + name)} env IMAGE=x.sif"
            self.assertEqual(self.got("frontier", typed(line, *WITNESS)).env["SIM_TAG"], value)
