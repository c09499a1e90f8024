"""Intel's GPUs. Aurora has six cards of two tiles, so GPU 2c + t is tile t of card c."""
import json
import os
import random
import unittest.mock

import tree
import troubleshooting
from audited import JobCase, column
from harness import MACHINES, ROOT, TESTS, Case, numbers, on
from nodes import WITNESS, NodeCase, Process, typed
from vendors import after, installed

MASK, MODE, SELECTOR = "ZE_AFFINITY_MASK", "ZE_FLAT_DEVICE_HIERARCHY", "ONEAPI_DEVICE_SELECTOR"

# From Aurora's user guide.
TILES = [f"{card}.{tile}" for card in range(6) for tile in range(2)]
CORES = "1-8 9-16 17-24 25-32 33-40 41-48 53-60 61-68 69-76 77-84 85-92 93-100".split()
SITE = "--reserve-cores 1 --cores 8 --no-smt"

# Debian's driver then makes up its GPUs. It predates the flat mode.
NO_HARDWARE = dict(NEOReadDebugKeys="1", SetCommandStreamReceiver="1", ProductFamilyOverride="pvc",
                   CreateMultipleRootDevices="6", CreateMultipleSubDevices="2")


def tiles_seen(env, driver="new"):
    """The tiles that a driver leaves on Aurora, by the rules in its source."""
    flat = driver == "new" and env.get(MODE) != "COMPOSITE"
    seen = set()
    for item in env.get(MASK, "0,1,2,3,4,5,6,7,8,9,10,11").split(","):
        first, _, tile = item.partition(".")
        if flat:
            seen |= set() if tile else {int(first)}
        else:
            seen |= {2 * int(first) + int(t) for t in tile or "01"}
    return sorted(seen & set(range(12)))


def pals(rank, ranks, line):
    return Process(["palsd"]), typed(f"PALS_LOCAL_RANKID={rank} PALS_LOCAL_SIZE={ranks} {line}",
                                     *WITNESS)


class IntelCase(NodeCase):
    def launch(self, *chain, machine="aurora", warns=None):
        done = self.node(machine).run(*chain)
        self.assertEqual(done.returncode, 0, done.stderr)
        if warns:
            self.assertIn(warns, done.stderr)
            self.assertTrue(troubleshooting.explains(done.stderr), done.stderr)
        else:
            self.assertEqual(done.stderr, "")
        return json.loads(done.stdout)

    def variables(self, line, **options):
        env = self.launch(typed(line, *WITNESS), **options)["env"]
        return {name: env[name] for name in (MASK, MODE, SELECTOR) if name in env}


class PublishedMap(IntelCase):
    def assert_published(self, ranks):
        self.assertEqual([(rank["env"][MASK], rank["env"][MODE], rank["cpus"]) for rank in ranks],
                         [(tile, "COMPOSITE", numbers(cores)) for tile, cores in zip(TILES, CORES)])

    def test_twelve_ranks_under_pals_get_it(self):
        self.assert_published([self.launch(*pals(rank, 12, f"gpurun {SITE}"))
                               for rank in range(12)])

    def test_twelve_ranks_under_hydra_get_it(self):
        self.need("mpiexec.hydra")
        ranks, stderr = self.witnesses("aurora", "mpiexec.hydra", "-n", 12, "gpurun", *SITE.split(),
                                       *WITNESS)
        self.assertEqual(stderr, "")
        self.assert_published(sorted(ranks, key=lambda rank: int(rank["env"]["MPI_LOCALRANKID"])))

    def test_the_example_and_a_saved_file_plan_it(self):
        saved = f"{self.scratch()}/aurora.xml"
        self.succeed(on("aurora", "gpurun", "--save", saved))
        for file in saved, f"{ROOT}/examples/aurora.xml":
            plan = self.succeed(["gpurun", "--machine", file, *f"--plan 12 --json {SITE}".split()])
            self.assert_published(json.loads(plan.stdout)["ranks"])

    def test_six_ranks_with_two_tiles_get_a_card_each(self):
        for mode, masks in ("COMPOSITE", "0 1 2 3 4 5"), ("FLAT", "0,1 2,3 4,5 6,7 8,9 10,11"):
            line = f"{MODE}={mode} gpurun --gpus-per-rank 2"
            self.assertEqual([self.launch(*pals(rank, 6, line))["env"][MASK] for rank in range(6)],
                             masks.split())

    def test_memory_stays_off_the_hbm_and_the_network_card_is_near(self):
        for rank, node, cards in (0, 0, "0123"), (11, 1, "4567"):
            got = self.launch(*pals(rank, 12, "gpurun -m --nic"))
            self.assertEqual(got["mempolicy"]["nodes"], [node])
            self.assertIn(got["env"]["FI_CXI_DEVICE_NAME"], [f"cxi{card}" for card in cards])

    def test_ranks_share_a_tile_whole_but_no_cores(self):
        ranks = [self.launch(*pals(rank, 24, "gpurun")) for rank in range(24)]
        self.assertEqual([rank["env"][MASK] for rank in ranks], sorted(2 * TILES))
        self.assertEqual(sorted(cpu for rank in ranks for cpu in rank["cpus"]), list(range(208)))

    def test_ranks_without_a_role_see_no_tile_and_a_map_is_followed(self):
        for option, expected in [("--gpu-ranks 1-", [[], [0], [6]]),
                                 ("--gpu-map 11,-,3+2", [[11], [], [2, 3]])]:
            ranks = [self.launch(*pals(rank, 3, f"gpurun {option}")) for rank in range(3)]
            self.assertEqual([tiles_seen(rank["env"]) for rank in ranks], expected)

    def test_a_lease_is_on_a_tile_that_no_other_holds(self):
        script = (f"gpurun --lease sh -c 'echo ${MASK}; "
                  f"env -u GPURUN_PLACED {MASK}=4 gpurun --lease printenv {MASK}'")
        done = self.succeed(on("aurora", "sh", "-c", script), **{MASK: "4", MODE: "COMPOSITE"})
        self.assertEqual(sorted(done.stdout.split()), ["4.0", "4.1"])


class Mask(IntelCase):
    def test_it_is_read_and_written_in_the_mode_that_is_set(self):
        for preset, mask, mode in [
                (f"{MODE}=COMPOSITE {MASK}=3", "3.1", "COMPOSITE"),
                (f"{MODE}=FLAT {MASK}=3,2", "3", "FLAT"),
                (f"{MODE}=COMBINED {MASK}=6,7", "7", "COMBINED"),
                (f"'{MODE}= composite' '{MASK}=5.0, 1.1,'", "5.0", "COMPOSITE"),
                (f"{MASK}=4,5", "2.1", "COMPOSITE"),
                (f"{MASK}=4.0,5.0", "5.0", "COMPOSITE"),
                (f"{MASK}=4 SLURM_JOB_GPUS=4", "4.1", "COMPOSITE"),
                (f"{MASK}=0,1,2,3,4,5 SLURM_GPUS_ON_NODE=6", "3.0", "COMPOSITE"),
                (f"{MASK}=", "3.0", "COMPOSITE")]:
            with self.subTest(preset):
                self.assertEqual(self.variables(f"{preset} gpurun --rank 1 --ranks 2"),
                                 {MASK: mask, MODE: mode})

    def test_random_masks_are_divided_and_old_and_new_drivers_agree_without_a_mode(self):
        rng = random.Random(19)
        for _ in range(20):
            tiles = sorted(rng.sample(range(12), rng.randint(1, 6)))
            mode = rng.choice(["", "FLAT", "COMPOSITE"])
            items = [TILES[tile] if mode == "COMPOSITE" else str(tile) for tile in tiles]
            preset = f"{MODE}={mode} {MASK}={','.join(rng.sample(items, len(items)))}"
            ranks = [self.variables(f"{preset} gpurun --rank {rank} --ranks {len(tiles)}")
                     for rank in range(len(tiles))]
            for driver in ("new",) if mode == "FLAT" else ("new", "old"):
                self.assertEqual([tiles_seen(env, driver) for env in ranks],
                                 [[tile] for tile in tiles], preset)

    def test_a_program_that_keeps_several_tiles_still_sees_each_as_a_device(self):
        self.assertEqual(self.variables(f"{MASK}=0,1,2,3 gpurun --gpus-per-rank all"),
                         {MASK: "0,1,2,3", MODE: "FLAT"})

    def test_a_program_that_picks_its_device_is_near_it_in_either_mode(self):
        for mode, rank, socket in ("FLAT", 5, 0), ("FLAT", 6, 1), ("COMPOSITE", 2, 0), (
                "COMPOSITE", 3, 1):
            ranks = 12 if mode == "FLAT" else 6
            got = self.launch(*pals(rank, ranks, f"{MODE}={mode} gpurun --visible all --no-smt"))
            self.assertEqual(tiles_seen(got["env"]), list(range(12)))
            self.assertEqual(got["env"]["OMP_DEFAULT_DEVICE"], str(rank))
            self.assertEqual({cpu // 52 for cpu in got["cpus"]}, {socket})

    def test_openmps_default_device_counts_the_devices_of_the_mode(self):
        for mode, tile in ("COMPOSITE", 6), ("FLAT", 3):
            env = self.variables(f"{MODE}={mode} OMP_DEFAULT_DEVICE=3 gpurun")
            self.assertEqual(tiles_seen(env), [tile])

    def test_a_device_cgroup_renumbers_the_cards(self):
        got = self.launch(typed("gpurun --rank 2 --ranks 6 --no-smt", *WITNESS),
                          machine="aurora --hide-gpus 0,2,6")
        self.assertEqual((got["env"][MASK], {cpu // 52 for cpu in got["cpus"]}), ("1.0", {1}))

    def test_what_has_no_effect_is_warned_of(self):
        for line, warning in [
                (f"{MASK}=2,12 gpurun", "'12' is not a GPU here"),
                (f"{MASK}=2,x gpurun", "'x' is neither a number nor CARD.TILE"),
                (f"{MASK}=1.0,1.1.2 gpurun", "'1.1.2' is neither"),
                (f"{MASK}=1.0,1.2 gpurun", "'1.2' is not a GPU here"),
                (f"{MODE}=FLAT {MASK}=2,1.1 gpurun", f"'1.1' needs {MODE}=COMPOSITE"),
                (f"{MODE}=TILES {MASK}=2 gpurun", "is not COMPOSITE, FLAT or COMBINED"),
                (f"{MASK}=2,3 gpurun --rank 0 --ranks 2 --visible first", "before the others"),
                (f"{MODE}=COMPOSITE {SELECTOR}=level_zero:1.0.3 gpurun", "names a compute engine")]:
            with self.subTest(line):
                self.assertEqual(tiles_seen(self.variables(line, warns=warning)), [2])

    def test_the_selector_narrows_the_pool_and_does_not_filter_again(self):
        for preset, selector, tile, left in [
                (f"{MODE}=FLAT", "level_zero:7", 7, "level_zero:gpu"),
                (f"{MODE}=FLAT {MASK}=4,5,6", "level_zero:2;opencl:cpu", 6,
                 "level_zero:gpu;opencl:cpu"),
                (f"{MODE}=COMPOSITE", "*:2.1", 5, "*:gpu"),
                (f"{MODE}=COMPOSITE {MASK}=3", "level_zero:*.*", 6, "level_zero:gpu"),
                (f"{MODE}=FLAT {MASK}=8,9", "level_zero:*;!level_zero:0", 9, "level_zero:*"),
                (f"{MODE}=FLAT {MASK}=8,9", "!level_zero:0", 9, None),
                (f"{MODE}=FLAT {MASK}=8", "opencl:gpu;level_zero:gpu", 8,
                 "opencl:gpu;level_zero:gpu")]:
            with self.subTest(selector):
                env = self.variables(f"{preset} '{SELECTOR}={selector}' gpurun --gpus-per-rank 1")
                self.assertEqual((tiles_seen(env), env.get(SELECTOR)), ([tile], left))
        env = self.variables(f"{MODE}=COMPOSITE {SELECTOR}=level_zero:1.* gpurun --gpus-per-rank 2")
        self.assertEqual((env[MASK], env[SELECTOR]), ("1", "level_zero:*.*"))
        self.variables(f"{SELECTOR}=level_zero:12 gpurun", warns="leaves no GPU")


class Workstations(Case):
    def plan_for(self, gpus, ranks, **env):
        root = self.scratch()
        node = dict(cpu="", sockets=1, numa=1, cores=4, l3=4,
                    gpus=[(chip, f"0000:{bus:02x}", -1) for chip, bus in gpus])
        with unittest.mock.patch.dict(MACHINES, desk=node):
            tree.write("desk", root)
        return json.loads(self.succeed(["gpurun", "--machine", root, "--plan", ranks, "--json"],
                                       **env).stdout)

    def masks(self, *plan, **env):
        return [{name: value for name, value in rank["env"].items() if name.startswith("ZE_")}
                for rank in self.plan_for(*plan, **env)["ranks"]]

    def test_an_integrated_gpu_changes_nothing_beside_another_vendors_card(self):
        for chip in "a100", "navi21":
            self.assertEqual(self.plan_for([(chip, 3), ("xe-lpg", 0)], 2),
                             self.plan_for([(chip, 3)], 2))

    def test_alone_it_is_one_gpu_although_it_has_a_gt_for_media(self):
        self.assertEqual(self.masks([("xe-lpg", 0)], 2), [{MASK: "0"}] * 2)

    def test_beside_intels_cards_it_is_left_out_but_counted_in_the_drivers_order(self):
        gpus = [("xe-lpg", 0), ("b580", 3), ("b580", 7)]
        self.assertEqual(self.masks(gpus, 2), [{MASK: "0"}, {MASK: "1"}])
        self.assertEqual(self.masks(gpus, 2, ZE_ENABLE_PCI_ID_DEVICE_ORDER="1"),
                         [{MASK: "1"}, {MASK: "2"}])


def beside_asan(case):
    """The words before a command that let a sanitized gpurun load the real driver."""
    preload = f"{case.scratch()}/shallow_dlopen.so"
    case.succeed(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", preload,
                  f"{TESTS}/mocks/shallow_dlopen.c", "-ldl"])
    return ["sh", "-c", 'LD_PRELOAD=$0:$LD_PRELOAD exec "$@"', preload]


class Check(Case):
    def setUp(self):
        if not (installed("libze_intel_gpu.so") and os.path.exists("/usr/include/level_zero")):
            self.skipTest("intel-opencl-icd and libze-dev are not installed")
        self.directory = self.scratch()  # the driver writes a file for each card

    def test_the_real_driver_accepts_each_composite_mask_and_shows_its_devices(self):
        program = f"{self.directory}/devices"
        self.succeed(["cc", "-o", program, f"{TESTS}/programs/level_zero.c", "-lze_loader"])
        cases = [(f"--rank {rank} --ranks 12", "1") for rank in range(12)]
        cases += [(f"--rank {rank} --ranks 6 --gpus-per-rank 2", "2") for rank in range(6)]
        cases += [("--rank 0 --ranks 4 --gpus-per-rank 3", "21"), ("--gpus-per-rank 4", "22"),
                  ("--gpus-per-rank all", "222222"), ("--visible all", "222222"),
                  ("--rank 0 --ranks 2 --gpu-ranks 1", "none")]
        script = "; ".join(f"gpurun {options} {program} || echo none" for options, _ in cases)
        done = self.succeed(on("aurora", "sh", "-ec", script), cwd=self.directory,
                            **NO_HARDWARE, **{MODE: "COMPOSITE"})
        self.assertEqual(done.stdout.split(), [tiles for _, tiles in cases])

    def check(self, *options, outer=(), **env):
        return self.call(on("aurora", *beside_asan(self), *outer, "gpurun", "--check", *options),
                         cwd=self.directory, **env)

    def test_the_real_driver_agrees_with_the_plan(self):
        for options, words in [("--rank 7 --ranks 12", "does not tell; 1 tile\n"),
                               ("--rank 2 --ranks 6 --gpus-per-rank 2", "; 2 tiles\n"),
                               ("--rank 4 --ranks 6 --visible all", "; 2 tiles\n")]:
            done = self.check(*options.split(), **NO_HARDWARE, **{MODE: "COMPOSITE"})
            self.assertRegex(done.stdout, f": ok: .*{words}")

    def test_it_agrees_inside_an_outer_gpurun_that_gave_a_card(self):
        done = self.check(outer=("gpurun", "--gpus-per-rank", 2), **NO_HARDWARE)
        self.assertRegex(done.stdout, ": ok: .*; 2 tiles\n")

    def test_a_driver_that_is_too_old_for_the_flat_mode_is_found_out(self):
        for rank, fault in (1, "has 2 tiles, not 1"), (7, "device 0 is missing"):
            done = self.check("--rank", rank, "--ranks", 12, **NO_HARDWARE, **{MODE: "FLAT"})
            self.assertRegex(done.stdout, f"MISMATCH: [^;]*{fault}")

    def test_another_card_or_one_that_takes_no_work_is_a_mismatch(self):
        self.succeed(["cc", "-shared", "-fPIC", "-o", f"{self.directory}/libze_loader.so.1",
                      f"{TESTS}/mocks/level_zero.c"])
        for env, words in [(dict(MOCK_PCI="1:42"), "ok: .*GPU 9 0001:42:00.0; 1 tile"),
                           (dict(MOCK_PCI="0:42"), "is 0000:42:00.0, not GPU 9 at 0001:42:00.0"),
                           (dict(MOCK_PCI="1:42", MOCK_LOST="1"), "takes no work: zeCommandQueue")]:
            done = self.check("--rank", 9, "--ranks", 12, LD_LIBRARY_PATH=self.directory, **env)
            self.assertRegex(done.stdout, words)

    def test_a_missing_loader_is_named(self):
        hide = "\n".join(f"mount --bind /dev/null {path}" for path in installed("libze_loader.so"))
        done = self.call(after(hide, "aurora", "gpurun", "--check"))
        self.assertRegex(done.stdout, "MISMATCH: .*install the Level Zero loader")


class Audit(JobCase):
    I915 = (r"drm-driver:\ti915\ndrm-client-id:\t7\ndrm-total-local0:\t0\n"
            r"drm-total-local1:\t64 MiB\ndrm-engine-compute:\t9000 ns\n")
    XE = (r"drm-driver:\txe\ndrm-client-id:\t7\ndrm-total-vram0:\t2048 KiB\ndrm-total-vram1:\t0\n"
          r"drm-cycles-ccs:\t5\n")

    def report(self, cpu, fdinfo, worker="worker busy=0"):
        """On a worker that has card 4 open."""
        mock = f"{self.scratch()}/fdinfo.so"
        self.succeed(["cc", "-shared", "-fPIC", "-o", mock, f"{TESTS}/mocks/fdinfo.c"])
        return self.audit(f"rank 0 1 taskset -c {cpu} {worker} 9</dev/dri/renderD132\nready 1\n"
                          f"for pid in $! $(cat ready); do printf '{fdinfo}' >fdinfo.$pid; done\n"
                          f"export LD_PRELOAD={mock}:$LD_PRELOAD", "aurora")

    def test_a_rank_is_found_on_the_tile_that_has_its_memory(self):
        for fdinfo, tile, mib in (self.I915, 9, 64), (self.XE, 8, 2):
            report = self.report(60, fdinfo)
            self.assert_finds(report, {})
            self.assertEqual((column(report, "gpus"), column(report, "gpu_memory")),
                             ([[tile]], [mib << 20]))

    def test_a_rank_on_the_other_socket_is_far(self):
        self.assert_finds(self.report(1, self.I915), {"far-gpu": [0]})

    def test_a_child_that_has_inherited_the_file_is_no_second_rank(self):
        report = self.report(60, self.I915, "sh -c 'worker busy=0; true'")
        self.assertEqual(column(report, "gpus"), [[9]])

    def test_a_driver_that_counts_no_compute_engine_is_said_not_to_tell(self):
        for fdinfo in (r"pos:\t0\n", self.I915.replace("compute", "render"),
                       self.XE.replace("ccs", "rcs")):
            report = self.report(1, fdinfo)
            self.assert_finds(report, {})
            self.assert_notes(report, "the driver does not list a GPU's processes")
