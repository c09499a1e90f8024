"""Options and variables: gpurun's own, bad ones, and those of AMD's two scripts."""
import re

from harness import numbers, on
from ranks import RanksCase, cpus_of, gpus_of, masks_of


class Refusals(RanksCase):
    def test_a_bad_option_is_named_with_its_value_and_what_was_expected(self):
        for options, *words in [("--frobnicate", "--frobnicate"), ("-x", "-x"),
                                ("--strict=yes", "--strict"),
                                ("--bind nearest", "--bind", "nearest", "near", "all", "keep"),
                                ("--bind=", "--bind", "near"),
                                ("--order random", "--order", "random", "block", "cyclic"),
                                ("--visible none", "--visible", "none", "own", "first", "hip"),
                                ("--xnack maybe", "--xnack", "maybe", "on", "off"),
                                ("--cpus 3-1", "--cpus", "3-1"), ("--cpus 0,x", "--cpus", "0,x"),
                                ("--cpus=", "--cpus"), ("--cpus ^", "--cpus", "^0,64"),
                                ("--cpus 0-7,^3", "0-7,^3"), ("--expect-gpus 0", "from 1"),
                                ("--cpus 0-99999999", "--cpus", "0-99999999"),
                                ("--cpus 8191", "--cpus", "8191"),
                                ("--rank 4 --ranks 4", "--rank", "4"),
                                ("--rank -1 --ranks 4", "--rank", "-1"),
                                ("--rank one --ranks 4", "--rank", "one", "number"),
                                ("--rank 0 --ranks 0", "--ranks", "0"),
                                ("--rank 0 --ranks 4294967298", "--ranks", "4294967298"),
                                ("--rank 0 --ranks 65537", "--ranks", "65537", "65536"),
                                ("--plan 0", "--plan", "0"), ("--plan 2x", "--plan", "2x"),
                                ("--json", "--json", "--plan"),
                                ("--gpus-per-rank 0", "--gpus-per-rank", "0"),
                                ("--gpus-per-rank two", "two", "all"),
                                ("--cu-shares 4,0", "--cu-shares", "4,0"),
                                ("--cu-shares 1.5,1", "--cu-shares", "1.5"),
                                ("--cu-shares " + ",".join("1" * 65), "--cu-shares", "64"),
                                ("--gpu-ranks " + ",".join("1" * 257), "--gpu-ranks", "256"),
                                ("--machine /no/such/file --plan 1", "/no/such/file")]:
            with self.subTest(options):
                self.refuse(["gpurun", *options.split(), "echo", "ran"], *words)

    def test_a_bad_list_over_the_ranks_is_shown_with_a_good_one(self):
        for option, good, values in [
                ("--gpu-ranks", "0-3", ["", "3-1", "-3", "0,,1", "job:", "node:1", "0*2", "1--"]),
                ("--gpu-map", "0*3,1", ["", "0,,1", "0*0", "0*", "0*2*2", "0+0", "0+", "-+1", "256",
                                        "0-3", "0*65536,1", "0*4294967295"]),
                ("--cores", "4*3,12", ["", "0", "4,-", "8193", "1+1", "2.5", "1*65537"])]:
            for value in values:
                with self.subTest(f"{option} {value}"):
                    self.refuse(["gpurun", option, value, "true"], option, f"'{value}'", good)

    def test_an_option_without_its_value_is_refused(self):
        for option in ("--bind", "--cpus", "--rank", "--plan", "--cu-shares"):
            self.refuse(["gpurun", option], option)

    def test_options_that_contradict_each_other_are_refused_with_both_names(self):
        for options in ("--cu-shares=2,1 --no-cu-mask", "--cu-shares=2,1 --gpus-per-rank=2",
                        "--bind=keep --cpus=0", "--bind=keep --no-smt",
                        "--visible=all --gpus-per-rank=2", "--cores=2 --bind=keep",
                        "--bind=keep --cpus=^0", "--bind=keep --reserve-cores=1",
                        "--cores=2 --bind=all", "--gpu-map=0 --gpu-ranks=0",
                        "--gpu-map=0 --gpus-per-rank=2", "--gpu-map=0 --order=cyclic",
                        "--gpu-map=0 --visible=all", "--gpu-map=0 --lease",
                        "--gpu-ranks=0 --lease"):
            with self.subTest(options):
                self.refuse(["gpurun", *options.split(), "echo", "ran"],
                            *re.findall("--[a-z-]+", options))

    def test_a_bad_variable_is_named_with_its_value(self):
        rank, size = "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"
        cases = [
            ({rank: "4", size: "4"}, rank, size, "4"), ({rank: "one", size: "4"}, rank, "one"),
            ({rank: "0", size: "-2"}, size, "-2"), ({rank: "0", size: "9999999"}, size, "9999999"),
            ({"MPI_LOCALRANKID": "7", "MPI_LOCALNRANKS": "2"}, "MPI_LOCALRANKID", "7", "2"),
            ({"GPURUN_OPTIONS": "--frobnicate"}, "GPURUN_OPTIONS", "--frobnicate"),
            ({"GPURUN_OPTIONS": "--bind far"}, "GPURUN_OPTIONS", "far", "near"),
            ({"GPURUN_OPTIONS": "-v reboot"}, "GPURUN_OPTIONS", "reboot"),
            ({"GPURUN_OPTIONS": "--bind"}, "GPURUN_OPTIONS", "--bind"),
            ({"GPURUN_VERBOSE": "loud"}, "GPURUN_VERBOSE", "loud"),
            ({"GPURUN_DEVICE_BIAS": "1.5"}, "GPURUN_DEVICE_BIAS", "1.5"),
            ({"GPURUN_MASK_POLICY": "some"}, "GPURUN_MASK_POLICY", "some", "mutex", "nomask")]
        for env, *words in cases:
            with self.subTest(env):
                self.refuse(["gpurun", "echo", "ran"], *words, **env)

    def test_a_bad_value_reaches_the_terminal_as_one_line_of_text(self):
        done = self.call(["gpurun", "--bind", "\033[2J\n%n" + "x" * 10000, "true"])
        self.assertEqual(done.returncode, 125)
        self.assertRegex(done.stderr, r"\Agpurun: [ -~]{1,4000}\n\Z")
        self.assertIn("near", done.stderr)


class PlanCase(RanksCase):
    def rows(self, count, *options, **env):
        return self.plan("frontier", count, *options, **env)["ranks"]

    def gpus(self, count, *options, machine="frontier", **env):
        """For each rank its GPUs, and whether any has a mask."""
        rows = self.plan(machine, count, *options, **env)["ranks"]
        return ([gpu["index"] for row in rows for gpu in row["gpus"]],
                any(gpu["cu_mask"] for row in rows for gpu in row["gpus"]))

    def alone(self, *options, **env):
        (witness, ), self.stderr = self.witnesses("frontier", "gpurun", *options, "witness", **env)
        return witness


class Spellings(PlanCase):
    def test_values_are_read_as_people_type_them(self):
        self.assertEqual(
            self.rows(" 4 ", "--order= Cyclic", "--cpus", " 0-3, 8 ,\r", "--cu-shares", "2, 1",
                      ROCR_VISIBLE_DEVICES="4,5", GPURUN_OPTIONS="\t--no-smt\r\n\n --bind=ALL ",
                      GPURUN_VERBOSE="", GPURUN_MASK_POLICY=" Mutex\r", GPURUN_DEVICE_BIAS=" 1 "),
            self.rows(4, "--order", "cyclic", "--cpus", "0-3,8", "--cu-shares", "2,1", "--no-smt",
                      "--bind", "all", ROCR_VISIBLE_DEVICES="4,5", GPURUN_DEVICE_BIAS="1"))

    def test_gpurun_options_holds_defaults_and_the_command_line_wins(self):
        env = dict(GPURUN_OPTIONS="--order cyclic --no-smt")
        self.assertEqual(self.gpus(16, **env)[0], list(range(8)) * 2)
        rows = self.rows(16, "--order", "block", **env)
        self.assertEqual([(row["gpus"][0]["index"], row["cpus"]) for row in rows[:2]],
                         [(0, numbers("48-51")), (0, numbers("52-55"))])

    def test_the_command_line_also_wins_where_it_contradicts_a_default(self):
        self.assertTrue(self.gpus(16, "--cu-shares", "2,1", GPURUN_OPTIONS="--no-cu-mask")[1])
        self.assertFalse(self.gpus(16, "--no-cu-mask", GPURUN_OPTIONS="--cu-shares 2,1")[1])
        self.assertEqual(
            self.rows(1, "--bind", "keep", GPURUN_OPTIONS="--no-smt")[0]["cpus"], list(range(128)))
        self.assertEqual(self.alone("-m", GPURUN_OPTIONS="-l")["mempolicy"]["mode"], "bind")

    def test_rank_and_ranks_override_the_launcher(self):
        rank = self.alone("--rank", 5, "--ranks", 8, OMPI_COMM_WORLD_LOCAL_RANK="0",
                          OMPI_COMM_WORLD_LOCAL_SIZE="2")
        self.assertEqual((gpus_of(rank), rank["cpus"]), ([5], cpus_of("frontier", "8-15")))

    def test_help_and_version_exit_0_in_every_spelling(self):
        for option in ("-h", "-help", "--help"):
            self.assertIn("--gpus-per-rank", self.succeed(["gpurun", option]).stdout)
        for option in ("-version", "--version"):
            self.assertRegex(self.succeed(["gpurun", option]).stdout, r"gpurun version \d+\.\d+")


class AmdOptions(PlanCase):
    def test_a_program_runs_under_each_option_as_in_aomps_own_test(self):
        options = [
            "-s", "-q", "--quiet", "-rocmsmi", "-amdsmi", "-nm", "-nr", "-l", "-m", "-nomask", "-v",
            "-vv", "-vvv", "-md 1", "-numactl", "-taskset", "-nobind", "env A=b"]
        script = "".join(f"gpurun {option} echo {option.split()[0]}.\n" for option in options)
        done = self.succeed(on("frontier", "sh", "-ec", script))
        self.assertEqual(done.stdout.split(), [f"{option.split()[0]}." for option in options])

    def test_numactl_taskset_and_nobind_bind_less_and_less_and_the_last_wins(self):
        near, everywhere = cpus_of("frontier", "48-63"), list(range(128))
        for options, cpus, mode in [("-nobind -numactl", near, "bind"),
                                    ("-numactl -taskset", near, "default"),
                                    ("-numactl -nobind", everywhere, "default")]:
            rank = self.alone(*options.split())
            self.assertEqual((gpus_of(rank), rank["cpus"], rank["mempolicy"]["mode"]),
                             ([0], cpus, mode), options)

    def test_md_gives_several_gpus_and_tells_the_offload_runtime(self):
        rank = self.alone("-md", 2, "--rank", 1, "--ranks", 4)
        self.assertEqual((gpus_of(rank), rank["env"]["LIBOMPTARGET_NUM_MULTI_DEVICES"]),
                         ([2, 3], "2"))
        self.assertEqual(gpus_of(self.alone("-md")), [0, 1])

    def test_md_keeps_kernels_of_several_devices_off_the_gpus_of_other_ranks(self):
        rank = self.alone("-md", 2, "--rank", 1, "--ranks", 4, "--visible", "hip")
        self.assertEqual(rank["env"]["OMP_DEFAULT_DEVICE"], "2")
        self.assertNotIn("LIBOMPTARGET_NUM_MULTI_DEVICES", rank["env"])

    def test_nr_uses_the_preset_gpu_and_nm_gpu_r_mod_g(self):
        rank = self.alone("-nr", ROCR_VISIBLE_DEVICES="2")
        self.assertEqual((gpus_of(rank), rank["cpus"]), ([2], cpus_of("frontier", "16-31")))
        for count in (3, 11):
            self.assertEqual(self.gpus(count, "-nm")[0], [rank % 8 for rank in range(count)])

    def test_dryrun_prints_the_rank_line_and_runs_nothing(self):
        done = self.succeed(on("frontier", "gpurun", "-dryrun", "sh", "-c", "exit 3"))
        self.assertIn("RANK:0 D:0 ", done.stdout + done.stderr)

    def test_the_mask_policies(self):
        in_turn = (list(range(8)) * 2, False)
        self.assertEqual(self.gpus(16, GPURUN_MASK_POLICY="mutex"), (sorted(in_turn[0]), True))
        self.assertEqual(self.gpus(16, GPURUN_MASK_POLICY="nomask"), in_turn)
        self.assertEqual(self.gpus(16, GPURUN_MASK_POLICY="preset"), in_turn)
        self.assertEqual(self.gpus(16, "-nomask"), in_turn)
        rank = self.alone("--rank", 8, "--ranks", 16, GPURUN_MASK_POLICY="preset",
                          HSA_CU_MASK="0:0xff")
        self.assertEqual(masks_of(rank), {0: list(range(8))})

    def test_unmasked_sharers_are_told_of_all_the_cus(self):
        self.assertEqual({row["env"]["OMPX_TARGET_TEAM_PROCS"]
                          for row in self.rows(24, "-nomask")}, {"110"})

    def test_the_device_bias_is_added_to_the_gpu_number_and_moves_no_mask(self):
        self.assertEqual([self.gpus(4, GPURUN_DEVICE_BIAS=bias)[0] for bias in "04"],
                         [[0, 1, 2, 3], [4, 5, 6, 7]])
        self.assertEqual(self.gpus(8, GPURUN_DEVICE_BIAS="11")[0], [3, 4, 5, 6, 7, 0, 1, 2])
        rank = self.alone("--rank", 1, "--ranks", 16, GPURUN_DEVICE_BIAS="3")
        self.assertEqual(masks_of(rank), {3: numbers("48-95,103-109")})
        self.assertEqual(rank["cpus"], cpus_of("frontier", "28-31"))

    def test_visible_device_types_keeps_the_gpus_whose_target_it_names(self):
        for types, gpus in [("gfx1030", [1, 1]), ("gfx90a, GFX1100 gfx1030", [0, 1]),
                            ("gfx1036", [2, 2]), ("gfx90a", [])]:
            self.assertEqual(
                self.gpus(2, machine="workstation", GPURUN_VISIBLE_DEVICE_TYPES=types)[0], gpus,
                types)

    def test_bypass_runs_the_program_with_nothing_changed(self):
        rank = self.alone(GPURUN_BYPASS="1", GPURUN_OPTIONS="--frobnicate")
        self.assertEqual((gpus_of(rank), len(rank["cpus"]), self.stderr), (list(range(8)), 128, ""))
        self.assertEqual(sorted(rank["env"]), ["GPURUN_BYPASS", "GPURUN_OPTIONS"])
        self.assertEqual(len(gpus_of(self.alone("-s", GPURUN_BYPASS="1"))), 8)
        self.assertEqual(gpus_of(self.alone(GPURUN_BYPASS="0")), [0])


class RankLine(RanksCase):
    def messages(self, *words, **env):
        done = self.succeed(on("frontier", "gpurun", *words), **env)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def test_a_whole_gpu(self):
        self.assertRegex(
            self.messages("-v", "--rank", 1, "--ranks", 8, "true", "x"),
            r"\ARANK:1 D:1 PCI:0000:c6:00\.0 NN:3 GPUTYPE:gfx90a RVD:1\b.*\n +CMD:.*true x\n\Z")

    def test_a_masked_gpu(self):
        line = re.match(r"RANK:5 D:2 PCI:0000:c9:00\.0 NN:1 gfx90a CUMASK:(0x[0-9a-fA-F]+) RVD:2\b",
                        self.messages("-v", "--rank", 5, "--ranks", 16, "true"))
        self.assertEqual(int(line[1], 16), sum(1 << cu for cu in numbers("48-95,103-109")))

    def test_a_preset_list(self):
        self.assertRegex(self.messages("-v", "true", ROCR_VISIBLE_DEVICES="4"),
                         r"\ARANK:0 D:4 PCI:0000:d1:00\.0 NN:0 GPUTYPE:gfx90a PRESET-RVD:4\b")

    def test_several_gpus(self):
        self.assertRegex(self.messages("-v", "-md", 2, "--rank", 3, "--ranks", 4, "true"),
                         r"\ARANK:3 D:6,7 NNs:2(,2)? GPUTYPE:gfx90a RVD:6,7\b")

    def test_it_is_printed_without_a_program_or_on_request_and_not_otherwise(self):
        self.assertRegex(self.messages(), r"\ARANK:0 D:0 ")
        self.assertRegex(self.messages("true", GPURUN_VERBOSE="1"), r"\ARANK:0 D:0 ")
        self.assertEqual(self.messages("true", GPURUN_VERBOSE="0"), "")
        self.assertEqual(self.messages("-s", "true", GPURUN_VERBOSE="2"), "")

    def test_vv_adds_reasons(self):
        plain, more = self.messages("-v", "true"), self.messages("-vv", "true")
        self.assertIn(plain, more)
        self.assertRegex(more.replace(plain, ""), r"\A(gpurun: .*\n)+\Z")
        self.assertEqual(self.messages("true", GPURUN_VERBOSE="2"), more)

    def test_the_lines_of_many_ranks_do_not_mix(self):
        self.launch("frontier", 16, "-v", program=("witness", "--no-gpu"))
        pairs = re.findall(r"^RANK:(\d+) D:(\d) .*\n +CMD:.*\n", self.stderr, re.MULTILINE)
        self.assertEqual(sorted([int(r), int(d)] for r, d in pairs),
                         [[r, r // 2] for r in range(16)])
