"""Real Apptainer on a simulated node, with gpurun before the container's command and inside it."""
import json
import os
import shutil

from harness import GPURUN, numbers, on
from ranks import RanksCase, cpus_of, gpus_of, masks_of

PREFIX = os.environ.get("APPTAINER_PREFIX")
APPTAINER = f"{PREFIX}/bin/apptainer" if PREFIX else shutil.which("apptainer")
WITNESS = "/dev/.sim/bin/witness"
# The simulated driver gets into the container the way that a site's libraries do.
SIMULATE = "".join(f"export APPTAINERENV_{name}=${name}; " for name in (
    "LD_PRELOAD", "LD_LIBRARY_PATH", "HWLOC_COMPONENTS", "ASAN_OPTIONS", "SIM_OUT")) + 'exec "$@"'
# Of four ranks on GPUs 2 and 5: the GPU, the CUs and the cores.
HALVES = "0-47,96-102", "48-95,103-109"
PLACES = [(2, HALVES[0], "16-19"), (2, HALVES[1], "20-23"),
          (5, HALVES[0], "8-11"), (5, HALVES[1], "12-15")]


class Apptainer(RanksCase):
    def setUp(self):
        self.need("mpirun.mpich", APPTAINER or "apptainer")
        self.need_runtime_for("frontier")
        self.root = self.scratch()
        for directory in "usr", "etc", "tmp", "proc", "sys", "dev", "var/tmp", "opt":
            os.makedirs(f"{self.root}/{directory}")
        for link in "bin", "lib", "lib64":
            os.symlink(f"usr/{link}", f"{self.root}/{link}")
        shutil.copy(GPURUN, f"{self.root}/opt")

    def container(self, *options):
        binds = ["/sys", "/usr", "/etc", os.path.dirname(self.root), os.environ.get("SIM_ROCR")]
        return [APPTAINER, "--silent", "exec", "--no-privs", "--no-home", "--no-mount", "sys",
                "--bind", ",".join(filter(os.path.isdir, filter(None, binds))), *options, self.root]

    def ranks(self, *command, hide="", **env):
        """The job has GPUs 2 and 5, by a list unless a cgroup hides the others."""
        env.update({} if hide else {"ROCR_VISIBLE_DEVICES": "2,5"}, HOME=self.scratch())
        seen, stderr = self.witnesses(f"frontier --cpuset 8-23,72-87 {hide}", "sh", "-c", SIMULATE,
                                      "sh", "mpirun.mpich", "-np", 4, *command, WITNESS, **env)
        return sorted(seen, key=lambda rank: rank["env"]["GPURUN_RANK"]), stderr

    def assert_placed(self, *command, **options):
        seen, stderr = self.ranks(*command, **options)
        self.assertEqual(stderr, "")
        self.assertEqual(
            [(rank["env"]["GPURUN_RANK"], gpus_of(rank), masks_of(rank), rank["cpus"])
             for rank in seen],
            [(str(rank), [gpu], {gpu: numbers(cus)}, cpus_of("frontier", cores))
             for rank, (gpu, cus, cores) in enumerate(PLACES)])

    def test_ranks_are_placed_from_before_the_container(self):
        self.assert_placed("gpurun", *self.container())

    def test_ranks_are_placed_from_inside_it(self):
        self.assert_placed(*self.container(), "/opt/gpurun", hide="--hide-gpus 0-1,3-4,6-7")

    def test_inside_it_a_list_that_may_be_each_ranks_own_is_kept_whole(self):
        seen, _ = self.ranks(*self.container(), "/opt/gpurun")
        self.assertEqual(sorted((gpus_of(rank), masks_of(rank)) for rank in seen),
                         [([2, 5], {})] * 4)
        self.assert_divided(numbers("8-23,72-87"), [rank["cpus"] for rank in seen])

    def test_the_gpu_and_the_mask_survive_cleanenv(self):
        self.assert_placed("gpurun", *self.container("--cleanenv"))

    def test_they_replace_a_list_that_the_job_script_passed_on(self):
        self.assert_placed("gpurun", "env", *self.container("--cleanenv"),
                           APPTAINERENV_ROCR_VISIBLE_DEVICES="2,5")

    def test_they_survive_a_second_gpurun_on_either_side(self):
        script = f"{self.scratch()}/job"
        with open(script, "w") as file:
            file.write(f'exec gpurun {" ".join(self.container("--cleanenv"))} /opt/gpurun "$@"')
        self.assert_placed("gpurun", "sh", script)

    def test_a_value_that_the_user_chose_for_the_container_is_kept(self):
        done = self.succeed(on("frontier", "gpurun", "--omp-bind", *self.container("--cleanenv"),
                               WITNESS, "--no-gpu"), APPTAINERENV_OMP_NUM_THREADS="3")
        env = json.loads(done.stdout)["env"]
        self.assertEqual((env["OMP_NUM_THREADS"], env["OMP_PLACES"]), ("3", "cores"))
