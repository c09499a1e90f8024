"""--gpu-ranks, --gpu-map and --cores: in a launch, a plan, a check and the library."""
import json
import os
import shlex
from xml.etree import ElementTree

import placed
from harness import BUILD, ROOT, on
from launch_models import LAUNCHERS, PICK_DEVICES, Part, launch, srun
from nodes import WITNESS, typed
from placed import PlacedCase, gpurun, whole_step
from ranks import RanksCase, gpus_of, hip_gpus_of, masks_of

MAP = "--gpu-map 0*3,1,-,2+3 --cores 4*3,12,2,30"
MAPPED_GPUS, MAPPED_CORES = [[0], [0], [0], [1], [], [2, 3]], [4, 4, 4, 12, 2, 30]

# For 4 ranks on mi300a, and what the refusal must hold.
REFUSALS = [
    ("--gpu-map 0,1", "has 2 items, but must have 4"),
    ("--gpu-map 0*5", "has 5 items, but must have 4"),
    ("--gpu-map 0,1,2,4", "names GPU 4, but the job has 4 here"),
    ("--gpu-map 0,1,2,3+7", "names GPU 7, but the job has 4 here"),
    ("--gpu-ranks 4-", "names none of the node's ranks, which are 0 to 3"),
    ("--gpu-ranks 0-4", "names rank 4, but the ranks are 0 to 3"),
    ("--gpu-ranks 2,9-", "names rank 9, but the ranks are 0 to 3"),
    ("--cores 4,4", "has 2 items, but must have 4"),
    ("--cores 25", "100 cores in all, but the job has 96 here; that is 25 for each of 4 ranks"),
    ("--cores 1*3,94", "asks for 97 cores in all, but the job has 96"),
]


def one_program(options, ranks=4, machine="mi300a", level="numa", **more):
    return launch("Open MPI 4", machine, [Part(ranks, gpurun(options), **more)], level)


class Launches(PlacedCase):
    def test_ranks_that_are_left_out_see_no_gpu_and_have_one_core_each(self):
        ranks = self.run_all(one_program("--gpu-ranks 10-13", 24))
        users, others = ranks[10:14], ranks[:10] + ranks[14:]
        self.assert_whole_gpus(users, range(4))
        self.assert_near(users)
        self.assertEqual([len(self.cores(rank)) for rank in users], [19] * 4)
        self.assertEqual([(rank.gpus, len(self.cores(rank))) for rank in others], [([], 1)] * 20)
        self.assert_disjoint(ranks)
        self.assert_silent(ranks)

    def test_every_launcher_follows_the_lists(self):
        for name in LAUNCHERS:
            with self.subTest(name):
                ranks = self.run_all(launch(name, "mi300a", [Part(6, gpurun(MAP))]))
                self.assertEqual([rank.gpus for rank in ranks], MAPPED_GPUS)
                self.assertEqual([len(self.cores(rank)) for rank in ranks], MAPPED_CORES)
                self.assert_disjoint(ranks)
                self.assert_silent(ranks)

    def test_a_program_that_picks_its_device_finds_its_cores_there(self):
        for name in PICK_DEVICES:
            ranks = self.run_all(launch(name, "mi300a", [Part(4, gpurun("--gpu-ranks 1-"))]))
            self.assertEqual([rank.gpus for rank in ranks], [[]] + [[0, 1, 2, 3]] * 3)
            self.assertEqual([self.cores(rank)[0] for rank in ranks[1:]], [24, 48, 72])

    def test_a_map_counts_within_the_jobs_list(self):
        ranks = self.run_all(launch("MPICH", "frontier", [Part(2, gpurun("--gpu-map 2,0"))],
                                    env={"ROCR_VISIBLE_DEVICES": "5,6,1"}))
        self.assertEqual([rank.gpus for rank in ranks], [[1], [5]])
        self.assert_near(ranks)

    def test_shares_follow_a_map_and_a_gpu_with_one_rank_stays_whole(self):
        ranks = self.run_all(one_program("--gpu-map 0*3,1 --cu-shares 4,1,1"))
        shares = [rank.cus[0] for rank in ranks[:3]]
        self.assertEqual(sorted(sum(shares, [])), list(range(228)))
        self.assertAlmostEqual(len(shares[0]), 228 * 4 / 6, delta=6)
        self.assert_whole_gpus(ranks[3:], [1])
        self.assert_silent(ranks)

    def test_a_gpu_is_not_split_under_a_rank_that_has_it_with_another(self):
        for items in "0+1,1,1", "0+1*3":
            ranks = self.run_all(one_program(f"--gpu-map {items}", 3))
            self.assertEqual([rank.cus for rank in ranks], [{}] * 3, items)

    def test_items_that_overlap_on_a_time_sliced_gpu_get_a_warning(self):
        for option, speakers in ("", [0]), ("--mps", [0]), ("--no-mps", []):
            ranks = self.run_all(one_program(f"--gpu-map 0,0+1,1 {option}", 3, "perlmutter"))
            self.assert_says(ranks, speakers, "different items of --gpu-map")

    def test_sloppy_lists_read_as_clean_ones(self):
        for sloppy, clean in (("--gpu-map ' 0 * 2, - ,2 + 3,\r'", "--gpu-map 0,0,-,2+3"),
                              ("--gpu-ranks=' JOB: 1 - 2 '", "--gpu-ranks 1,2"),
                              ("--cores '3 *3, 5\r'", "--cores 3,3,3,5")):
            self.assertEqual(*([rank[:3] for rank in self.run_all(one_program(options))]
                               for options in (sloppy, clean)))

    def test_a_list_that_does_not_fit_stops_every_rank_and_a_plan(self):
        for options, words in REFUSALS:
            chains = [rank.chain for rank in one_program(options)]
            for chain in *chains, [typed(f"gpurun --plan 4 {options}")]:
                with self.subTest(options):
                    done = self.node("mi300a").run(*chain)
                    self.assertEqual((done.returncode, done.stdout), (125, ""))
                    self.assertIn(words, done.stderr)

    def test_a_job_wide_rank_that_the_whole_job_lacks_is_refused(self):
        done = self.node("mi300a").run(*one_program("--gpu-ranks job:0-127")[0].chain)
        self.assertEqual(done.returncode, 125)
        self.assertIn("names rank 127, but the ranks are 0 to 3", done.stderr)

    def test_the_last_node_may_have_fewer_ranks_than_are_named(self):
        tail = dict(SLURM_GTIDS="8,9", SLURM_STEP_NUM_TASKS=10, SLURM_STEP_NUM_NODES=2)
        for options, gpus in ("1-7", [0, 1]), ("job:0-8", [1, 0]), ("job:0-7", [0, 0]):
            ranks = self.run_all(srun(whole_step("mi300a", 2), gpurun(f"--gpu-ranks {options}"),
                                      wrapper=lambda task: dict(tail, SLURM_PROCID=8 + task)))
            self.assertEqual([len(rank.gpus) for rank in ranks], gpus, options)

    def test_threads_on_the_one_core_of_a_rank_without_a_gpu_get_a_warning(self):
        ranks = self.run_all(launch("MPICH", "mi300a", [Part(6, gpurun("--gpu-ranks 0-3"))],
                                    env={"OMP_NUM_THREADS": 8}))
        self.assert_says(ranks, [0], "OMP_NUM_THREADS=8", "without a GPU; --cores")


class OtherRanksWithoutGpurun(PlacedCase):
    def test_a_task_keeps_a_core_of_its_mask_whether_it_runs_gpurun_or_not(self):
        for width in 1, 4:
            step = whole_step("mi300a", 96 // width, width=width, cyclic=True)
            before = self.run_all(srun(step, WITNESS))
            ranks = self.run_all(srun(step, gpurun("--gpu-ranks 4-7")))
            self.assert_whole_gpus(ranks[4:8], range(4))
            self.assert_near(ranks[4:8])
            self.assert_disjoint(ranks)
            self.assertEqual([self.cores(rank) for rank in ranks if not rank.gpus],
                             [self.cores(rank)[:1] for rank in before[:4] + before[8:]])

    def test_the_first_rank_with_a_gpu_speaks_for_the_node(self):
        ranks = self.run_all(srun(
            whole_step("mi300a", 6),
            lambda task: gpurun("--gpu-ranks 2- --expect-gpus 8") if task > 1 else WITNESS))
        self.assert_says(ranks, [2], "--expect-gpus")

    def test_single_cores_that_others_stay_on_get_a_warning(self):
        parts = [Part(4, gpurun("--gpu-ranks 0-3")), Part(4, WITNESS)]
        self.assert_says(self.run_all(launch("Open MPI 5", "mi300a", parts, "core")), [0],
                         "stay bound to single cores")
        self.assert_silent(self.run_all(launch("Open MPI 5", "mi300a", parts, "numa")))

    def test_a_count_of_cores_does_not_say_who_uses_a_gpu(self):
        for cores in "4", "4*4,1*20":
            ranks = self.run_all(launch("Open MPI 4", "mi300a", [
                Part(4, gpurun(f"--cores {cores}")), Part(20, WITNESS)], "numa")[:4])
            self.assert_whole_gpus(ranks, range(4))
            self.assert_near(ranks)
            self.assertEqual([len(self.cores(rank)) for rank in ranks], [4] * 4)
            self.assert_silent(ranks)


class OwnOptions(PlacedCase):
    def test_a_parts_count_of_cores_is_its_own(self):
        ranks = self.run_all(launch("MPICH", "mi300a", [
            Part(1, gpurun("--cores 32")), Part(1, gpurun("--cores 2"))], "core"))
        self.assertEqual([len(self.cores(rank)) for rank in ranks], [32, 2])
        self.assert_disjoint(ranks)
        self.assert_silent(ranks)

    def test_a_part_that_cannot_have_its_count_takes_no_others_cores_and_says_so(self):
        ranks = self.run_all(launch("MPICH", "mi300a", [
            Part(1, gpurun("--cores 32")), Part(4, gpurun())]))
        self.assert_disjoint(ranks)
        self.assert_says(ranks, [0], "--cores asks for 32, but the rank has")

    def test_parts_with_different_roles_get_a_warning(self):
        for option in "--gpu-ranks 1-", "--gpu-map -,0,1,2,3", "--gpus-per-rank 2":
            ranks = self.run_all(launch("MPICH", "mi300a", [
                Part(1, gpurun()), Part(4, gpurun(option))]))
            self.assert_says(ranks[:1], [0], f"parts differ in {option.split()[0]}")

    def test_a_count_of_cores_moves_no_rank_away_from_its_wrappers_gpu(self):
        ranks = self.run_all(one_program("--cores 2", machine="perlmutter",
                                         wrapper=lambda rank: {"CUDA_VISIBLE_DEVICES": 3 - rank}))
        self.assert_near(ranks)
        self.assert_says(ranks, [0, 1, 2, 3], "--cores asks for 2, but the rank has 16 cores")

    def test_a_list_is_refused_where_each_task_has_its_own_gpu(self):
        task = srun(whole_step("mi300a", 4, bind="per_task:1"), gpurun("--gpu-ranks 1-"))[0]
        done = self.node(task.machine).run(*task.chain)
        self.assertEqual(done.returncode, 125)
        self.assertIn("give the GPUs to the job and not to each task", done.stderr)
        self.assertNotIn("--ranks N", done.stderr)


class Plans(PlacedCase):
    def show(self, line, machine="mi300a"):
        done = self.node(machine).run(typed(line))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_json_is_what_a_launch_gives(self):
        for options in MAP, "--gpu-ranks 1,4":
            plan = json.loads(self.show(f"gpurun --plan 6 --json {options}"))
            self.assertEqual(plan["warnings"] + plan["advice"], [])
            self.assertEqual(
                [([gpu["index"] for gpu in rank["gpus"]],
                  {gpu["index"]: gpu["cu_mask"] for gpu in rank["gpus"] if gpu["cu_mask"]},
                  rank["cpus"]) for rank in plan["ranks"]],
                [rank[:3] for rank in self.run_all(one_program(options, 6))])

    def test_the_page_and_the_picture_show_each_ranks_gpus_and_cores(self):
        page = self.show(f"gpurun --plan 6 -vv {MAP}")
        rows = [line.split() for line in page.splitlines()[3:9]]
        self.assertEqual([(row[1], int(row[-2])) for row in rows],
                         list(zip(["0", "0", "0", "1", "-", "2-3"], MAPPED_CORES)))
        self.assertIn("what --cores says", " ".join(page.split()))
        picture = ElementTree.fromstring(self.show(f"gpurun --plan 6 --svg {MAP}"))
        words = " ".join(picture.itertext())
        self.assertEqual(words.count("5: 228"), 2)
        self.assertIn("40 cores", words)

    def test_the_advice_on_joined_gpus_names_the_true_cause(self):
        plan = json.loads(self.show("gpurun --plan 4 --json --gpu-map 0+1*2,2+3*2"))
        self.assertEqual(plan["advice"],
                         ["ranks share a GPU without dividing it: a rank has several GPUs"])

    def test_a_machine_file_gives_the_plan_of_its_node(self):
        self.show("gpurun --save node", "frontier")
        for line in ("gpurun --plan 4 --gpu-ranks job:1-127", "OMP_NUM_THREADS=20 gpurun --plan 2",
                     "OMP_NUM_THREADS=20 gpurun --plan 8", f"gpurun --plan 6 {MAP}"):
            self.assertEqual(self.show(f"{line} --json --machine node", "frontier"),
                             self.show(f"{line} --json", "frontier"), line)


class RealRuntime(RanksCase):
    def test_neither_hsa_nor_hip_shows_a_gpu_to_a_rank_that_is_left_out(self):
        ranks = self.launch("frontier", 2, "--gpu-ranks", "1", program=("witness", "--hip"),
                            HIP_VISIBLE_DEVICES="2,3")
        self.assertEqual([gpus_of(rank) for rank in ranks], [[], [2]])
        self.assertEqual((ranks[0].get("hip", []), hip_gpus_of(ranks[1])), ([], [2]))

    def test_the_driver_gets_the_masks_of_a_map(self):
        ranks = self.launch("frontier", 4, "--gpu-map", "5,5,-,3+1")
        self.assertEqual([gpus_of(rank) for rank in ranks], [[5], [5], [], [3, 1]])
        self.assert_divided(range(110), [masks_of(rank)[5] for rank in ranks[:2]])
        self.assertEqual(masks_of(ranks[3]), {})

    def check(self, machine, line):
        self.need("mpirun.openmpi")
        self.need_runtime_for(machine)
        done = self.succeed(on(machine, "mpirun.openmpi", *shlex.split(line)))
        self.assertNotIn("gpurun:", done.stderr)
        lines = sorted(map(json.loads, done.stdout.splitlines()),
                       key=lambda one: one["processes"][0]["rank"])
        return [(one["processes"][0]["gpus"], [finding["kind"] for finding in one["findings"]])
                for one in lines]

    def test_a_check_passes_the_loads_that_a_map_or_a_leader_makes_unequal(self):
        check = "gpurun --check --json --strict"
        self.assertEqual(self.check("mi300a", f"-np 6 {check} {MAP}"),
                         [(gpus, []) for gpus in MAPPED_GPUS])
        self.assertEqual(self.check("mi300a", f"-np 1 {check} : -np 4 {check}"),
                         [([gpu], []) for gpu in (0, 1, 2, 3, 0)])

    def test_a_check_finds_the_gpus_that_a_map_leaves_idle(self):
        self.assertEqual(self.check("frontier", "-np 2 gpurun --check --json --gpu-map 0,0"),
                         [([0], ["idle-gpu"])] * 2)

    def test_a_launch_and_a_check_count_the_gpus_of_other_jobs_alike(self):
        for expected, faults in (8, 0), (4, 1):
            done = self.succeed(on("frontier --hide-gpus 0-3", "gpurun", "--check", "--expect-gpus",
                                   expected))
            self.assertEqual((done.stderr.count("has 8 GPUs"), done.stdout.count("has 8 GPUs")),
                             (faults, faults))


class EveryMpi:
    def test_a_map_and_counts_of_cores_are_followed(self):
        ranks = self.launch("mi300a", f"-np 6 gpurun --strict {MAP} APP")
        self.assertEqual([rank.gpus for rank in ranks], MAPPED_GPUS)
        self.assertEqual([len(self.cores(rank)) for rank in ranks], MAPPED_CORES)
        self.assertEqual(sorted(cu for rank in ranks[:3] for cu in rank.cus[0]), list(range(228)))
        self.assert_near(ranks[:4] + ranks[5:])
        self.assert_disjoint(ranks)

    def test_roles_hold_when_the_other_ranks_do_not_run_gpurun(self):
        for ranks in "3-10", "job:3-10":
            users = self.launch("mi300a", f"{self.by_numa} -np 3 true : -np 8 gpurun --strict "
                                          f"--gpu-ranks {ranks} APP : -np 2 true")
            self.assertEqual([(rank.gpus, len(rank.cus[rank.gpus[0]])) for rank in users],
                             [([gpu // 2], 114) for gpu in range(8)])
            self.assert_near(users)
            self.assert_disjoint(users)

    def test_a_list_of_the_wrong_length_fails_the_job(self):
        done = self.start("mi300a", "-np 2 gpurun --gpu-map 0,1,2 APP")
        self.assertEqual((done.returncode, done.stdout.count("{")), (125, 0))
        self.assertIn("has 3 items, but must have 2", done.stderr)


class OpenMpi4(EveryMpi, placed.OpenMpi4, PlacedCase):
    pass


class OpenMpi5(EveryMpi, placed.OpenMpi5, PlacedCase):
    pass


class Mpich(EveryMpi, placed.Mpich, PlacedCase):
    pass


# usage: RANK RANKS OPTIONS COMMAND...; without a command it prints every rank's GPUs and CPUs.
USER = r"""
#include <gpurun.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv) {
    int rank = atoi(argv[1]), ranks = atoi(argv[2]);
    gpurun_error error;
    if (argc > 4) {
        int result = gpurun_bind_with(rank, ranks, argv[3], &error);
        if (result != 0)
            fprintf(stderr, "%d %s\n", result, error.text);
        return execvp(argv[4], argv + 4);
    }
    gpurun_machine *machine = gpurun_machine_load(getenv("MACHINE"), &error);
    gpurun_plan *plan = gpurun_plan_make_with(machine, rank, ranks, argv[3], &error);
    memset(argv[3], '9', strlen(argv[3]));
    for (rank = 0; plan && rank < ranks; rank++) {
        gpurun_placement *placement = gpurun_placement_get(plan, rank, &error);
        printf("%zu/%zu ", gpurun_placement_gpus(placement, NULL, 0),
               gpurun_placement_cpus(placement, NULL, 0));
        gpurun_placement_free(placement);
    }
    gpurun_plan_free(plan);
    gpurun_machine_free(machine);
}
"""


class Library(PlacedCase):
    def user(self):
        if "program" not in vars(type(self)):
            program = type(self).program = f"{self.class_scratch()}/user"
            sanitized = "__asan" in self.succeed(["nm", "-D", f"{BUILD}/libgpurun.so"]).stdout
            self.succeed(["cc", *["-fsanitize=address,undefined"] * sanitized, "-xc", "-", "-o",
                          program, f"-I{ROOT}/include", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}",
                          "-lgpurun"], stdin=USER)
        return self.program

    def bind(self, rank, ranks, options):
        return self.got("mi300a", typed(f"{self.user()} {rank} {ranks}", options, *WITNESS))

    def test_binding_gives_what_the_command_gives(self):
        for options in MAP, "--gpu-ranks 1,4", "--gpu-ranks=job:2- --cores 3":
            ranks = [self.bind(rank, 6, options) for rank in range(6)]
            self.assertEqual([rank[:3] for rank in ranks],
                             [rank[:3] for rank in self.run_all(one_program(options, 6))])
            self.assert_silent(ranks)

    def test_a_list_that_does_not_fit_changes_nothing(self):
        for options, words in REFUSALS:
            rank = self.bind(1, 4, options)
            self.assertEqual((rank.gpus, len(rank.cpus), rank.said[:2]), ([0, 1, 2, 3], 192, "-1"))
            self.assertIn(words, rank.said)

    def test_a_plan_tells_every_rank_and_outlives_the_text_of_its_options(self):
        node = self.node("mi300a")
        node.run(typed("gpurun --save node"))
        self.assertTrue(os.path.exists(f"{node.names.name}/node"))
        for machine in "", "MACHINE=node":
            for options, sizes in ((MAP, "1/8 1/8 1/8 1/24 0/4 2/60 "),
                                   ("--gpu-ranks job:2- --cores 2", "0/4 0/4 1/4 1/4 1/4 1/4 ")):
                done = node.run(typed(f"{machine} {self.user()} 0 6", options))
                self.assertEqual((done.stdout, done.stderr), (sizes, ""))
