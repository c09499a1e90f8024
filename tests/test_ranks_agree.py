"""Every rank of a node is launched with its own facts alone, and together they must fit.

The launches are random, from fixed seeds. GPURUN_TRIALS=20 runs 20 times as many.
"""
import collections
import os
import random

from launch_models import (DAEMONS, LAUNCHERS, PICK_DEVICES, Part, Step, all_cores, closest,
                           cores_of, joined, launch, list_variable, srun, task_cores, task_gpus,
                           truth)
from nodes import WITNESS, NodeCase

TRIALS = int(os.environ.get("GPURUN_TRIALS", 1))
COMMAND = ["gpurun", *WITNESS]

# A job's machine, GPUs and cores, and what its site may call a socket.
JOBS = [("frontier", range(8), range(64), ["l3", "numa"]),
        ("frontier", range(4), [*range(16, 32), *range(48, 64)], ["l3", "numa"]),
        ("frontier", range(2, 4), range(16, 32), ["l3", "numa"]),
        ("frontier", range(4), range(32), ["numa"]),
        ("mi300a", range(4), range(96), ["socket"]),
        ("mi300x", [0, 1, 4, 5], range(96), ["socket"]),
        ("perlmutter", range(4), range(64), ["numa"])]
# Each set of devices needs a simulated node of its own.
JOBS_IN_CGROUPS = JOBS[1:4]


class Agreement(NodeCase):
    def run_ranks(self, ranks):
        return [self.got(rank.machine, *rank.chain) for rank in ranks]

    def assert_cores_are_disjoint(self, machine, ranks, pool, may_stay=False):
        """Ranks that cannot know the others' GPUs may stay on a mask of the whole pool."""
        cores = [core for rank in ranks for core in cores_of(machine, rank.cpus)
                 if not may_stay or set(cores_of(machine, rank.cpus)) != set(pool)]
        self.assertEqual(len(cores), len(set(cores)), [rank.cpus for rank in ranks])
        self.assertLessEqual(set(cores), set(pool))

    def assert_cus_are_disjoint(self, machine, ranks, known, picks=False):
        """A mask is no use while another rank has the whole GPU. Where the ranks of a GPU are
        known, they must divide all of it."""
        masks = collections.defaultdict(list)
        for number, rank in enumerate(ranks):
            self.assertTrue(rank.gpus)
            for gpu in [rank.gpus[number % len(rank.gpus)]] if picks else rank.gpus:
                masks[gpu].append(rank.cus.get(gpu))
        for gpu, parts in masks.items():
            facts = truth(machine)["gpus"][gpu]
            if any(parts) or known and len(parts) > 1 and facts["vendor"] == "amd":
                self.assertNotIn(None, parts, f"GPU {gpu}")
                self.assertEqual(sorted(sum(parts, [])), list(range(facts["cus"])), f"GPU {gpu}")
        return masks


class Launchers(Agreement):
    def trials(self, count):
        for name, launcher in LAUNCHERS.items():
            for seed in range(count * TRIALS):
                chance = random.Random(f"{name} {seed}")
                machine, gpus, cores, _ = chance.choice(JOBS)
                cores = all_cores(machine) if name in DAEMONS else list(cores)
                yield (name, chance, machine, list(gpus), cores, chance.choice(launcher.levels),
                       chance.randint(2, min(2 * len(gpus) + 3, 12)))

    def test_ranks_with_one_list_divide_the_cores_and_the_cus(self):
        for name, chance, machine, gpus, cores, level, count in self.trials(4):
            env = {list_variable(machine): joined(gpus),
                   "OMP_NUM_THREADS": chance.choice([None, None, 1, 2])}
            # These two may have given a short list, so only --ranks tells that it is common.
            options = ["--ranks", count] if name in ("Flux", "jsrun") else []
            options += chance.choice([[], [], ["--order", "cyclic"], ["--bind", "all"]])
            with self.subTest(name, machine=machine, ranks=count, level=level, options=options,
                              cores=joined(cores), env=env):
                part = Part(count, ["gpurun", *options, *WITNESS])
                ranks = self.run_ranks(launch(name, machine, [part], level, cores, env))
                self.assert_cores_are_disjoint(machine, ranks, cores)
                used = self.assert_cus_are_disjoint(machine, ranks, True, name in PICK_DEVICES)
                self.assertLessEqual(set(used), set(gpus))
                self.assertEqual(len(used), min(count, len(gpus)))

    def test_ranks_whose_wrapper_chose_the_gpu_keep_it_and_divide_the_cores(self):
        for name, chance, machine, gpus, cores, level, count in self.trials(2):
            chosen = [chance.choice(gpus) for _ in range(count)]
            part = Part(count, COMMAND, wrapper=lambda rank: {list_variable(machine): chosen[rank]})
            level = "core" if level in ("l3", "numa", "socket") else level
            with self.subTest(name, machine=machine, level=level, cores=joined(cores), gpus=chosen):
                ranks = self.run_ranks(launch(name, machine, [part], level, cores))
                self.assertEqual([rank.gpus for rank in ranks], [[gpu] for gpu in chosen])
                self.assert_cores_are_disjoint(machine, ranks, cores, may_stay=True)
                self.assert_cus_are_disjoint(machine, ranks, False)


class Slurm(Agreement):
    jobs, cgroups = JOBS, False

    def steps(self, bind, tasks=None):
        """`bind` and `tasks` take the random generator and the job's count of GPUs."""
        for seed in range(10 * TRIALS):
            chance = random.Random(f"{self.id()} {seed}")
            machine, gpus, cores, sockets = chance.choice(self.jobs)
            text = bind(chance, len(gpus))
            count = tasks(text, len(gpus)) if tasks else chance.randint(2, min(3 * len(gpus), 12))
            width = chance.choice([0, 1, 2, len(cores) // count, len(cores) // count])
            yield Step(machine, count, list(gpus), list(cores), min(width, len(cores) // count),
                       text, chance.choice(sockets), chance.random() < 0.5, self.cgroups,
                       "gres/gpu:" if text == "none" else chance.choice(["gpu:", "gres/gpu:"]))

    def check(self, step, known, keeps=False):
        with self.subTest(step._replace(cores=joined(step.cores))):
            ranks = self.run_ranks(srun(step, COMMAND))
            for rank, granted in zip(ranks, task_gpus(step)):
                self.assertLessEqual(set(rank.gpus), set(granted))
                if keeps:
                    self.assertEqual(rank.gpus, granted)
            self.assert_cores_are_disjoint(step.machine, ranks, sum(task_cores(step), []),
                                           may_stay=not known)
            self.assert_cus_are_disjoint(step.machine, ranks, known)

    def test_tasks_that_all_have_the_steps_gpus_divide_them(self):
        for step in self.steps(lambda chance, _: chance.choice(["", "none"])):
            self.check(step, known=True)

    def test_tasks_keep_their_own_gpus(self):
        for step in self.steps(lambda chance, gpus: f"per_task:{chance.randint(1, 1 + (gpus > 2))}",
                               lambda bind, gpus: gpus // int(bind[-1])):
            self.check(step, known=True, keeps=True)

    def test_tasks_that_are_mapped_to_one_gpu_divide_it(self):
        def bind(chance, gpus):
            kind = chance.choice(["map_gpu", "verbose,map", "mask_gpu", "mask"])
            places = [chance.randrange(gpus) for _ in range(chance.randint(1, 5))]
            return f"{kind}:" + joined((hex(1 << place) if "mask" in kind else str(place))
                                       + chance.choice(["", "", "*2"]) for place in places)

        for step in self.steps(bind):
            self.check(step, known=True, keeps=True)

    def test_tasks_with_masks_of_several_gpus_get_no_mask_that_another_overruns(self):
        for step in self.steps(lambda chance, _: "mask_gpu:" + joined(
                chance.sample(["0x1", "0x2", "0x3", "0x3"], 3))):
            self.check(step, known=False)

    def test_the_tasks_of_a_socket_divide_its_gpus(self):
        for step in self.steps(lambda *_: "closest"):
            # Who shares is not known if a task lies across sockets, or in one without a GPU.
            sockets = truth(step.machine)[f"{step.socket}_cores"]
            self.check(step, known=step.width > 0 and all(
                any(set(cores) <= set(socket) for socket in sockets) and closest(step, cores)
                for cores in task_cores(step)))

    def test_tasks_of_a_single_gpu_keep_it(self):
        for step in self.steps(lambda chance, _: f"single:{chance.randint(1, 3)}"):
            self.check(step, known=False, keeps=True)


class SlurmInCgroups(Slurm):
    jobs, cgroups = JOBS_IN_CGROUPS, True
