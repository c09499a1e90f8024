"""Each launch runs twice, with gpurun and without, and no rank may be the worse for it.

Either way a program takes GPU *local rank* mod *count* of those that it sees. Two ranks may trade
places: it is a fault only if fewer have a GPU to themselves, or fewer are near theirs.

The launches are random, from fixed seeds. GPURUN_TRIALS=20 runs 20 times as many.
"""
import collections
import os
import random
import shlex

from harness import on
from launch_models import (DAEMONS, LAUNCHERS, SLURM_LISTS, Part, Step, all_cores, bound_cores,
                           cores_of, joined, launch, list_variable, srun, task_cores, truth)
from launched import OMPI5, parse
from nodes import WITNESS, NodeCase, got_from

TRIALS = int(os.environ.get("GPURUN_TRIALS", 1))
MACHINES = ["frontier", "frontier", "mi300a", "mi300a-tpx", "mi300x", "perlmutter"]
LISTS = {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}
NEEDS_NO_GPU = {"SIM_TAG": "io"}
OPEN_MPI = "OMPI_COMM_WORLD_LOCAL_RANK", "-x {}={}", "--map-by numa --bind-to numa"


def used_gpus(ranks):
    """By rank, for those that need one and see one."""
    return {number: rank.gpus[number % len(rank.gpus)] for number, rank in enumerate(ranks)
            if rank.gpus and "SIM_TAG" not in rank.env}


def alone_in(sets):
    """The keys whose sets meet no other."""
    counts = collections.Counter(member for members in sets.values() for member in members)
    return {key for key, members in sets.items() if all(counts[one] == 1 for one in members)}


def lost_gpus(machine, before, after):
    holders = collections.Counter(gpu for rank in before for gpu in rank.gpus)
    for number in used_gpus(before):
        old, new = before[number], after[number]
        own = {gpu for gpu in old.gpus if holders[gpu] == 1 and LISTS & set(old.env)}
        if not new.gpus or not own <= set(new.gpus):
            yield "a rank loses a GPU that was granted to it alone", number
        if not set(new.gpus) <= set(old.gpus):
            yield "a rank gets a GPU outside its list", number
    if len(set(used_gpus(after).values())) < len(set(used_gpus(before).values())):
        yield "a GPU in use falls idle", 0


def lost_cus(machine, before, after):
    old, new = used_gpus(before), used_gpus(after)
    alone = [alone_in({number: [gpu] for number, gpu in used.items()}) for used in (old, new)]
    for number, gpu in new.items():
        masks = [after[other].cus.get(gpu) for other in new if new[other] == gpu]
        every_cu = list(range(truth(machine)["gpus"][gpu]["cus"]))
        if number in alone[0] - alone[1] and len(alone[1]) < len(alone[0]):
            yield "a rank comes to share a GPU that was its own", number
        if gpu in after[number].cus and (None in masks or sorted(sum(masks, [])) != every_cu):
            yield "a rank gets a mask, but the GPU's ranks do not divide it", number


def lost_cores(machine, before, after):
    old, new = ({number: cores_of(machine, rank.cpus) for number, rank in enumerate(ranks)}
                for ranks in (before, after))
    for number in alone_in(old) - alone_in(new):
        yield "a rank comes to share cores that were its own", number
    near = [set(truth(machine)["numa_cores"][gpu["numa"]]) for gpu in truth(machine)["gpus"]]
    were_near = {number for number, gpu in used_gpus(before).items() if {*old[number]} <= near[gpu]}
    are_near = {number for number, gpu in used_gpus(after).items() if {*new[number]} & near[gpu]}
    if len(are_near) < len(were_near):
        yield "a rank moves away from its GPU", min(were_near - are_near)


def ranges(ids):
    firsts = [one for one in ids if one - 1 not in ids]
    lasts = [one for one in ids if one + 1 not in ids]
    return joined(a if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts))


def show(machine, ranks):
    return "; ".join(f"GPU {ranges(rank.gpus)}{' masked' * bool(rank.cus)} cores "
                     f"{ranges(cores_of(machine, rank.cpus))}" for rank in ranks)


def assignments(env):
    return "".join(f"{name}={value} " for name, value in env.items())


def describe_wrapper(sets):
    name = next(iter(sets[0]))
    return f", behind a wrapper that sets {name} to " + " / ".join(str(env[name]) for env in sets)


def choose_wrapper(chance, machine, gpus, cores_by_rank):
    """What a site's script may set for each rank. One that narrowed the list of only some ranks
    could not be seen by the others."""
    count, name = len(cores_by_rank), list_variable(machine)
    facts = truth(machine)

    def near(rank):
        close = [gpu for gpu in gpus
                 if cores_by_rank[rank][0] in facts["numa_cores"][facts["gpus"][gpu]["numa"]]]
        return (close or gpus)[rank % len(close or gpus)]

    each = max(len(gpus) // count, 1)
    choose = chance.choice([
        lambda rank: {name: gpus[rank % len(gpus)]},
        lambda rank: {name: gpus[-1 - rank % len(gpus)]},
        lambda rank: {name: gpus[rank * len(gpus) // count]},
        lambda rank: {name: near(rank)},
        lambda rank: {name: joined(gpus[rank * each % len(gpus):][:each])},
        lambda rank: {"OMP_NUM_THREADS": 1 if rank else 32},
    ])
    return [choose(rank) for rank in range(count)]


class Comparison(NodeCase):
    def setUp(self):
        self.faults = collections.defaultdict(list)

    def seeds(self, count):
        name = self.id().rpartition(".")[2]
        return (random.Random(f"{name} {seed}") for seed in range(count * TRIALS))

    def compare(self, machine, title, before, after):
        self.assertEqual(len(before), len(after), title)
        for rule in lost_gpus, lost_cus, lost_cores:
            for fault, rank in dict(rule(machine, before, after)).items():
                self.faults[fault].append((len(before), len(title), (
                    f"{machine}: {title}\n    without: {show(machine, before)}\n"
                    f"    with:    {show(machine, after)}\n    see rank {rank}")))

    def compare_models(self, machine, title, ranks_for):
        """`ranks_for` takes the words that go before the program."""
        before, after = ([self.got(rank.machine, *rank.chain) for rank in ranks_for(words)]
                         for words in ([], ["gpurun"]))
        self.compare(machine, title, before, after)

    def assert_no_faults(self):
        """Each kind is shown by its smallest cases."""
        report = "".join(f"\n{fault} ({len(cases)} launches)"
                         + "".join(f"\n  {text}" for *_, text in sorted(cases)[:3])
                         for fault, cases in sorted(self.faults.items()))
        if report:
            self.fail(report)


class Launchers(Comparison):
    def job(self, chance, names):
        """A launcher, a machine, the job's GPUs and cores, a level to bind to, and variables."""
        name, machine = chance.choice(names), chance.choice(MACHINES)
        gpus, cores, env = list(range(len(truth(machine)["gpus"]))), all_cores(machine), {}
        if chance.random() < 0.4:
            gpus = sorted(chance.sample(gpus, chance.choice([1, 2, 4])))
            env[list_variable(machine)] = joined(gpus)
        if chance.random() < 0.3 and name not in DAEMONS:
            cores = chance.choice([cores[:len(cores) // 2], cores[len(cores) // 2:], cores[4:-7]])
        if chance.random() < 0.3:
            env["OMP_NUM_THREADS"] = chance.choice([1, 2, 7])
        return name, machine, gpus, cores, chance.choice(LAUNCHERS[name].levels), env

    def check(self, name, machine, parts, level, cores, env, remark=""):
        """A part's command says whether it has gpurun."""
        def ranks_for(words):
            return launch(name, machine, [part._replace(command=words * part.command + WITNESS)
                                          for part in parts], level, cores, env)

        line = " : ".join(f"-np {part.ranks} {assignments(part.env)}{'gpurun ' * part.command}app"
                          for part in parts)
        self.compare_models(machine, f"{assignments(env)}{name} on cores {ranges(cores)}, bound to "
                            f"{level}: {line}{remark}", ranks_for)

    def test_one_program_is_never_worse_off(self):
        for chance in self.seeds(60):
            name, machine, _, cores, level, env = self.job(chance, list(LAUNCHERS))
            self.check(name, machine, [Part(chance.randint(1, 10), True)], level, cores, env)
        self.assert_no_faults()

    def test_ranks_behind_a_wrapper_are_never_worse_off(self):
        for chance in self.seeds(60):
            name, machine, gpus, cores, level, env = self.job(chance, list(LAUNCHERS))
            count = chance.randint(2, 10)
            sets = choose_wrapper(chance, machine, gpus, bound_cores(machine, cores, count, level))
            self.check(name, machine, [Part(count, True, {}, sets.__getitem__)], level, cores, env,
                       describe_wrapper(sets))
        self.assert_no_faults()

    def test_the_parts_of_a_job_are_never_worse_off(self):
        names = [name for name, launcher in LAUNCHERS.items() if launcher.sets]
        for chance in self.seeds(60):
            name, machine, gpus, cores, level, env = self.job(chance, names)
            kinds = [(True, {}), (True, {"OMP_NUM_THREADS": chance.choice([1, 4, 32])}),
                     (True, {list_variable(machine): chance.choice(gpus)}),
                     (False, {}), (False, NEEDS_NO_GPU)]
            parts = [Part(chance.randint(1, 5), *chance.choice(among))
                     for among in [kinds[:3], kinds, kinds][:chance.randint(2, 3)]]
            chance.shuffle(parts)
            self.check(name, machine, parts, level, cores, env)
        self.assert_no_faults()


class Slurm(Comparison):
    def step(self, chance, machine, gpus, cores, cgroups):
        tasks = chance.randint(1, min(3 * len(gpus), 10))
        places = [chance.randrange(len(gpus)) for _ in range(chance.randint(1, 4))]
        binds = ["", "", "none", "closest", "closest", f"single:{-(-tasks // len(gpus))}",
                 f"map_gpu:{joined(places)}", f"mask_gpu:{joined(hex(1 << at) for at in places)}"]
        binds += [f"per_task:{each}" for each in (1, 1, 2, len(gpus)) if each * tasks <= len(gpus)]
        socket = chance.choice(["l3", "numa"]) if machine == "frontier" else "numa"
        return Step(machine, tasks, gpus, cores, chance.choice([0, 1, *[len(cores) // tasks] * 2]),
                    chance.choice(binds), socket, chance.random() < 0.5, cgroups, "gres/gpu:")

    def check(self, step, sets=None):
        title = (f"srun -n{step.tasks}, {step.width or 'all'} cores each, {step.bind or 'no bind'}"
                 f", {'cyclic' if step.cyclic else 'block'} over {step.socket}, job has GPUs "
                 f"{joined(step.gpus)} and cores {ranges(step.cores)}{', cgroups' * step.cgroups}"
                 + (describe_wrapper(sets) if sets else ""))
        self.compare_models(step.machine, title, lambda words: srun(
            step, words + WITNESS, wrapper=sets and sets.__getitem__))

    def job(self, chance):
        machine = chance.choice(MACHINES)
        gpus, cores = list(range(len(truth(machine)["gpus"]))), all_cores(machine)
        if chance.random() < 0.5:
            gpus = sorted(chance.sample(gpus, chance.choice([1, 2, 4])))
            cores = chance.choice([cores, cores[:len(cores) // 2], cores[len(cores) // 2:]])
        return machine, gpus, cores

    def test_a_steps_tasks_are_never_worse_off(self):
        for chance in self.seeds(100):
            self.check(self.step(chance, *self.job(chance), False))
        self.assert_no_faults()

    def test_tasks_in_device_cgroups_are_never_worse_off(self):
        for chance in self.seeds(40):
            cores = chance.choice([range(64), range(32), range(16, 64)])
            self.check(self.step(chance, "frontier", [0, 1, 2, 3], list(cores), True))
        self.assert_no_faults()

    def test_tasks_behind_a_wrapper_are_never_worse_off(self):
        for chance in self.seeds(40):
            step = self.step(chance, *self.job(chance), False)._replace(bind="")
            sets = choose_wrapper(chance, step.machine, step.gpus, task_cores(step))
            # HIP would apply Slurm's other lists on top of the wrapper's.
            self.check(step, [{**one, **dict.fromkeys(set(SLURM_LISTS) - set(one))}
                              if LISTS & set(one) else one for one in sets])
        self.assert_no_faults()


class RealLaunchers(Comparison):
    def run_ranks(self, machine, words):
        done = self.succeed(on(machine, *shlex.split(words)))
        found = sorted(parse(done.stdout)[0], key=lambda witness: int(
            witness["env"].get("OMPI_COMM_WORLD_LOCAL_RANK") or witness["env"]["MPI_LOCALRANKID"]))
        return [got_from(machine, witness) for witness in found]

    def check(self, mpirun, rank, sets, by_numa):
        self.need(mpirun)
        program = " ".join(WITNESS)
        for machine, words in (
                ("mi300a", f"-np 4 APP : -np 6 {sets.format('SIM_TAG', 'io')} {program}"),
                ("mi300a", f"--bind-to core -np 1 {sets.format('OMP_NUM_THREADS', 32)} APP : "
                           f"-np 4 {sets.format('OMP_NUM_THREADS', 1)} APP"),
                ("perlmutter",
                 f"{by_numa} -np 4 sh -c 'CUDA_VISIBLE_DEVICES=$((3 - {rank})) exec APP'")):
            self.compare(machine, f"{mpirun} {words}", *(
                self.run_ranks(machine, f"{mpirun} {words.replace('APP', before + program)}")
                for before in ("", "gpurun ")))
        self.assert_no_faults()

    def test_jobs_under_open_mpi_4_are_never_worse_off(self):
        self.check("mpirun.openmpi", *OPEN_MPI)

    def test_jobs_under_open_mpi_5_are_never_worse_off(self):
        self.check(f"{OMPI5}/bin/mpirun", *OPEN_MPI)

    def test_jobs_under_hydra_are_never_worse_off(self):
        self.check("mpirun.mpich", "MPI_LOCALRANKID", "-env {} {}", "-bind-to numa")
