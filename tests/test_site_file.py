"""The site's file, the opposites that undo its defaults, and --show-config."""
import random
import re
import socket

from harness import GPURUN, Case, numbers, on
from option_table import OPPOSITES, OPTIONS


class SiteCase(Case):
    def write(self, text):
        self.path = f"{self.scratch()}/gpurun.conf"
        with open(self.path, "wb") as file:
            file.write(text if isinstance(text, bytes) else text.encode())
        return self.path

    def shown(self, text, *options, machine=None, **env):
        """{"--bind": ("all", "FILE:3"), ...} for all that does not come from gpurun itself."""
        command = [GPURUN, "--show-config", *options]
        self.output = self.succeed(on(machine, *command) if machine else command,
                                   GPURUN_CONFIG=self.write(text), **env).stdout
        rows = [re.split("  +", line) for line in self.output.splitlines()[2:]]
        return {row[0]: (row[1], row[2].replace(self.path, "FILE"))
                for row in rows if len(row) == 3 and row[2] != "default"}


class Precedence(SiteCase):
    def test_the_file_changes_the_placement_and_a_user_can_undo_it(self):
        def cpus(*options, **env):
            plan = self.plan("frontier", 8, *options, GPURUN_CONFIG=self.write("--no-smt"), **env)
            return plan["ranks"][0]["cpus"]

        self.assertEqual(cpus(GPURUN_OPTIONS="--strict"), numbers("48-55"))
        self.assertEqual(cpus("--smt"), numbers("48-55,112-119"))

    def test_later_beats_earlier_and_each_value_names_its_origin(self):
        self.assertEqual(
            self.shown("--bind all --xnack on\n\n--order block\n--visible own --nic", "--visible",
                       "hip", GPURUN_OPTIONS="--xnack=off --visible first --no-nic --cu-mask",
                       GPURUN_MASK_POLICY="nomask", GPURUN_DEVICE_BIAS="2"),
            {"--bind": ("all", "FILE:1"), "--xnack": ("off", "GPURUN_OPTIONS"),
             "--nic": ("off", "GPURUN_OPTIONS"), "--order": ("nomask", "GPURUN_MASK_POLICY"),
             "--no-cu-mask": ("on", "GPURUN_MASK_POLICY"), "--visible": ("hip", "command line"),
             "--overlap": ("nomask", "GPURUN_MASK_POLICY"),
             "GPURUN_DEVICE_BIAS": ("2", "GPURUN_DEVICE_BIAS")})

    def test_a_default_gives_way_to_a_later_option_that_it_cannot_go_with(self):
        self.assertEqual(self.shown("--no-smt --nic", GPURUN_OPTIONS="--bind keep"),
                         {"--bind": ("keep", "GPURUN_OPTIONS"), "--nic": ("on", "FILE:1")})
        self.assertIn(f"--no-smt from {self.path}:1 gave way", self.output)
        self.assertEqual(self.shown("--bind keep\n[host *]\n--no-smt"),
                         {"--no-smt": ("on", "FILE:3")})

    def test_the_opposite_of_any_setting_restores_its_default(self):
        def values(*options):
            self.shown("", *options)
            return [re.split("  +", line)[1] for line in self.output.splitlines()[1:]]

        default, tried = values(), []
        for option in OPTIONS:
            name = next((name for name in option.names if name.startswith("--")), "")
            opposite = f"--{name[5:]}" if name.startswith("--no-") else f"--no-{name[2:]}"
            if opposite not in OPPOSITES:
                continue
            value = "0:env" if ":" in option.value else "2"
            given = f"{name}={value}" if option.value else name
            with self.subTest(given):
                self.assertEqual(values(given, opposite), default)
                if self.call([GPURUN, "--show-config", given]).returncode == 0:  # needs no more
                    self.assertNotEqual(values(opposite, given), default)
            tried.append(opposite)
        self.assertEqual(sorted(tried), OPPOSITES)
        self.assertLessEqual({"--smt", "--no-strict", "--cu-mask", "--no-mem-bind", "--no-lease",
                              "--no-quiet", "--no-verbose"}, set(tried))


class Sections(SiteCase):
    def test_a_host_section_holds_on_matching_nodes_up_to_the_next_section(self):
        host = socket.gethostname()
        text = (f"[host no-such-*]\n--strict\n[host other {host[:-1].upper()}?]\n--nic\n"
                "[host no[0-9a-f]such]\n--omp-bind\n[host *]\n--no-smt\n")
        self.assertEqual(self.shown(text),
                         {"--nic": ("on", "FILE:4"), "--no-smt": ("on", "FILE:8")})

    def test_one_file_serves_several_kinds_of_node(self):
        text = "--bind all\n[gpu gfx90a gfx94*]\n--bind near\n[gpu sm_80]\n--nic\n"
        for machine, expected in [("frontier", {"--bind": ("near", "FILE:3")}),
                                  ("mi300a", {"--bind": ("near", "FILE:3")}),
                                  ("perlmutter", {"--bind": ("all", "FILE:1"),
                                                  "--nic": ("on", "FILE:5")}),
                                  ("cpu-only", {"--bind": ("all", "FILE:1")})]:
            self.assertEqual(self.shown(text, machine=machine), expected, machine)

    def test_a_gpu_section_reaches_a_launch_and_a_plan(self):
        env = dict(GPURUN_CONFIG=self.write("[gpu gfx90a]\n--no-smt --cpus 48-49"))
        (rank, ), _ = self.witnesses("frontier", "gpurun", "witness", "--no-gpu", **env)
        self.assertEqual(rank["cpus"], [48, 49])
        self.assertEqual(self.plan("frontier", 1, **env)["ranks"][0]["cpus"], [48, 49])


class Nodes(SiteCase):
    def cpus(self, machine, ranks, *options):
        plan = self.plan(machine, ranks, *options)
        self.warnings = plan["warnings"]
        return [rank["cpus"] for rank in plan["ranks"]]

    def test_without_smt_the_sibling_of_an_excluded_cpu_is_not_used(self):
        self.assertEqual(self.cpus("frontier", 8, "--no-smt", "--cpus", "^48-50")[0],
                         [51, 52, 53, 54, 55])

    def test_reserving_a_core_gives_what_frontier_publishes_whether_slurm_did_it_or_not(self):
        published = [list(range(first, first + 7)) for first in (49, 57, 17, 25, 1, 9, 33, 41)]
        by_slurm = ",".join(f"{first + 1}-{first + 7}" for first in range(0, 128, 8))
        for machine in "frontier", f"frontier --cpuset {by_slurm}":
            self.assertEqual(self.cpus(machine, 8, "--reserve-cores", 1, "--no-smt"), published)
            self.assertEqual(self.warnings, [])
        self.assertEqual(self.cpus("frontier", 8, "--reserve-cores", 3)[0],
                         numbers("51-55,115-119"))

    def test_excluding_cpus_is_the_same_as_naming_the_others(self):
        dice = random.Random(18)
        for _ in range(4):
            out, ranks = set(dice.sample(range(128), dice.randint(1, 60))), dice.randint(1, 20)
            lists = [",".join(map(str, cpus)) for cpus in (out, set(range(128)) - out)]
            given = self.cpus("frontier", ranks, "--cpus=0-3", f"--cpus=^{lists[0]}")
            self.assertFalse(out & set(sum(given, [])))
            self.assertEqual(given, self.cpus("frontier", ranks, "--cpus=^5", "--cpus", lists[1]))

    def test_a_job_that_has_only_reserved_cpus_keeps_them_and_is_warned(self):
        for option in "--reserve-cores=1", "--cpus=^48":
            self.assertEqual(self.cpus("frontier --cpuset 48", 1, option), [[48]])
            self.assertRegex(" ".join(self.warnings), f"{option.split('=')[0]}.* none of CPUs 48")

    def test_another_number_of_gpus_is_a_fault_but_those_of_other_jobs_count(self):
        launch = ["gpurun", "--expect-gpus", 8, "echo", "ran"]
        for machine in "frontier", "frontier --hide-gpus 0-5":
            self.assertEqual(self.succeed(on(machine, *launch)).stderr, "")
        done = self.succeed(on("mi300a", *launch))
        self.assertEqual(done.stdout, "ran\n")
        self.assertIn("has 4 GPUs, but --expect-gpus says 8", done.stderr)
        self.refuse(on("mi300x", "gpurun", "--expect-gpus", 7, "true"), "has 8 GPUs",
                    GPURUN_OPTIONS="--strict")


class Reading(SiteCase):
    def test_a_file_reads_the_same_however_it_was_saved(self):
        lines = ["# It's the site's", "--bind all", "[host *]", "--no-smt", "--lease-dir '/A #b'"]
        dice = random.Random(18)
        for _ in range(30):
            case, blank = dice.choice([str, str.upper, str.title]), dice.choice([" ", "\t", "  "])
            text = dice.choice(["", "\ufeff"]) + dice.choice(["\n", "\r\n", "\r"]).join(
                dice.choice(["", blank]) + case(head).replace(" ", blank) + quote + tail
                + dice.choice(["", blank, " # why"])
                for head, quote, tail in (line.partition("'") for line in lines))
            self.assertEqual(self.shown(text), {"--bind": ("all", "FILE:2"),
                                                "--no-smt": ("on", "FILE:4"),
                                                "--lease-dir": ("/A #b", "FILE:5")}, repr(text))

    def test_a_mistake_is_named_with_its_line_even_in_a_section_for_other_nodes(self):
        for line, *expected in [("--stict", "did you mean --strict?"), ("no-smt", "--no-smt?"),
                                ("--bind far", "far", "near"), ("--bind", "needs a value"),
                                ("--plan 4", "runs no program"), ("--lease-dir 'a", "not closed"),
                                ("--bind keep", "--no-smt cannot go"), ("--smt=1", "no value"),
                                ("[", "[host GLOB]"), ("[host]", "[host GLOB]"),
                                ("[node a]", "[host GLOB]"), ("[host a", "[host GLOB]"),
                                ("[host a] --nic", "line of its own"), ("[gpu a,b]", "blanks"),
                                ("[host nid[001-128]]", "one character"),
                                ("[gpu gfx9* mi250x]", "'mi250x' is not a GPU's target"),
                                (f"[host {'a' * 2000}]", "too long")]:
            with self.subTest(line[:30]):
                path = self.write(f"[host no-such]\r\n--no-smt\r\n\r\n{line}\r\n")
                self.refuse([GPURUN, "true"], f"{path}, line 4:", *expected, GPURUN_CONFIG=path)

    def test_a_named_file_that_is_no_such_text_is_refused(self):
        for path, cause in [("/no/such.conf", "No such file"), (self.scratch(), "Is a directory"),
                            (self.write("--nic".encode("utf-16")), "UTF-8"),
                            (self.write("#" * 65537), "64 kB"),
                            (self.write("--nic\n" * 1025), "1024")]:
            self.refuse([GPURUN, "true"], path, cause, GPURUN_CONFIG=path)

    def test_a_broken_file_does_not_stop_help_or_a_bypass_and_can_be_turned_off(self):
        broken = self.write("--frobnicate")
        self.succeed([GPURUN, "--help"], GPURUN_CONFIG=broken)
        self.succeed([GPURUN, "true"], GPURUN_CONFIG=broken, GPURUN_BYPASS="1")
        self.assertIn("none", self.succeed([GPURUN, "--show-config"], GPURUN_CONFIG="").stdout)
