"""What gpurun makes of real compilers' output."""
from harness import on
from programs.workshop import CLANG, GCC, HIP, HIP_OBJECT, LIKE_GCC, NVCC, OPENMP, ProgramCase


class OpenMP(ProgramCase):
    def unified(self):
        return self.build(OPENMP, "-DUNIFIED --offload-arch=gfx90a,gfx942,gfx1100")

    def plain(self):
        return self.build(OPENMP, "--offload-arch=gfx942")

    def test_a_program_that_requires_unified_memory_gets_xnack_stripped_or_not(self):
        for program in self.unified(), self.stripped(self.unified()):
            plan = self.expect(program, "gfx90a gfx942 gfx1100", xnack="1")
            self.assertIs(plan["program"]["needs_xnack"], True)

    def test_a_program_that_runs_either_way_is_left_alone_under_either_linker(self):
        for program in self.plain(), self.build(OPENMP, "--offload-arch=gfx942 -fuse-ld=lld"):
            plan = self.expect(program, "gfx942", machine="mi300a")
            self.assertIs(plan["program"]["needs_xnack"], False)

    def test_a_preset_of_zero_is_kept_and_named(self):
        self.expect(self.unified(), "gfx90a gfx942 gfx1100", HSA_XNACK="0",
                    warning=["unified_shared_memory", "HSA_XNACK=0"])

    def test_a_gpu_without_xnack_is_named(self):
        self.expect(self.unified(), "gfx90a gfx942 gfx1100", machine="workstation",
                    warning=["unified_shared_memory", "gfx1100 cannot"])

    def test_the_wrong_target_is_a_warning_with_both_targets_and_the_flag(self):
        self.expect(self.plain(), "gfx942", warning=["gfx942", "CPU", "--offload-arch=gfx90a"])
        self.expect(self.plain(), "gfx942", machine="perlmutter", warning=["--offload-arch=sm_80"])

    def test_a_program_without_target_regions_fits_any_gpu(self):
        self.expect(self.build(OPENMP, "-DIDLE -DUNIFIED --offload-arch=gfx942"), "")

    def test_bitcode_is_not_held_to_its_target_but_gets_xnack(self):
        program = self.build(OPENMP, "-DUNIFIED --offload-arch=gfx942 -fopenmp-target-jit")
        self.expect(program, "", xnack="1")


class Runtimes(ProgramCase):
    """The real OpenMP and HSA runtimes, over the simulated driver."""

    def devices(self, targets):
        self.need_runtime_for("mi300a")
        self.need("clang-19")
        libraries = self.succeed(["clang-19", "-print-resource-dir"]).stdout.strip() + "/../.."
        return self.build(CLANG, f"--offload-arch={targets} -rpath {libraries} devices.c")

    def test_among_unlike_gpus_openmps_default_device_is_the_ranks_own(self):
        for targets, visible, rank, gfx in [("gfx1030", "hip", 1, "gfx1030"),
                                            ("gfx1100,gfx1030", "first", 0, "gfx1100"),
                                            ("gfx1100,gfx1030", "first", 1, "gfx1030")]:
            launch = ["gpurun", "--rank", str(rank), "--ranks=2", "--visible", visible]
            program = self.devices(targets)
            with self.subTest(targets, visible=visible, rank=rank):
                done = self.succeed(on("workstation", *launch, program, "describe"), timeout=60)
                self.assertRegex(done.stdout, rf"Device Name +{gfx}\n")
                self.succeed(on("workstation", *launch, "--check", program))

    def test_openmp_finds_its_gpu_exactly_when_gpurun_does_not_warn(self):
        program = self.devices("gfx942:xnack+")
        self.assertEqual(self.succeed(on("mi300a", program)).stdout, "0\n")
        for machine, env, devices in [
                ("mi300a", {}, 1), ("mi300a", {"HSA_XNACK": "0"}, 0),
                ("mi300a", {"HSA_XNACK": "true"}, 0), ("frontier", {}, 0),
                ("frontier", {"HSA_OVERRIDE_GFX_VERSION": "9.4.2"}, 1),
                ("frontier", {"HSA_OVERRIDE_GFX_VERSION_4": "9.4.2"}, 1),
                ("frontier", {"HSA_OVERRIDE_GFX_VERSION_5": "9.4.2"}, 0),
                ("mi300a", {"HSA_OVERRIDE_GFX_VERSION": "9.4.2 "}, 0),
                ("mi300a", {"HSA_OVERRIDE_GFX_VERSION": ""}, 0)]:
            with self.subTest(machine, **env):
                done = self.succeed(on(machine, "gpurun", "--rank=0", "--ranks=2", program),
                                    timeout=60, **env)
                self.assertEqual(done.stdout, f"{devices}\n")
                self.assertEqual("gpurun: warning" in done.stderr, devices == 0, done.stderr)


class Hip(ProgramCase):
    def hip(self, targets, *options):
        return self.build(HIP, f"--offload-arch={targets}", *options)

    def test_xnack_is_set_only_if_all_code_for_the_gpu_needs_it(self):
        for targets, xnack in [("gfx90a:xnack+", "1"), ("gfx90a:xnack-", None), ("gfx90a", None),
                               ("gfx90a:xnack+,gfx90a:xnack-", None),
                               ("gfx90a:xnack+,gfx942:xnack-,gfx1100", "1")]:
            with self.subTest(targets):
                self.expect(self.hip(targets), targets.replace(",", " "), xnack=xnack)
        self.expect(self.stripped(self.hip("gfx90a:xnack+")), "gfx90a:xnack+", xnack="1")

    def test_code_for_xnack_off_conflicts_with_a_preset_of_one(self):
        self.expect(self.hip("gfx90a:xnack-"), "gfx90a:xnack-", HSA_XNACK="1",
                    warning=["xnack-", "HSA_XNACK=1"])

    def test_compressed_bundles_are_read(self):
        program = self.hip("gfx90a:xnack+,gfx942", "--offload-compress")
        self.assertEqual(self.section(program, ".hip_fatbin")[:4], b"CCOB")
        self.expect(program, "gfx90a:xnack+ gfx942", xnack="1")

    def test_a_generic_target_fits_only_its_family(self):
        program = self.hip("gfx9-generic,gfx11-generic", "-mcode-object-version=6")
        self.expect(program, "gfx9-generic gfx11-generic", machine="workstation")
        self.expect(program, "gfx9-generic gfx11-generic", warning=["--offload-arch=gfx90a"])

    def test_every_source_file_counts_and_too_many_are_no_cause_for_alarm(self):
        wrong, right = (self.build(HIP_OBJECT, f"-c --offload-arch={target}")
                        for target in ("gfx942", "gfx90a"))
        link = "clang++-19 -Wl,-z,muldefs -lamdhip64"
        self.expect(self.build(link, *[wrong] * 50, right), "gfx942 gfx90a")
        self.expect(self.build(link, *[wrong] * 50), "gfx942", warning=["kernels"])
        self.expect(self.build(link, *[wrong] * 200, right), "gfx942")

    def test_a_lone_process_gets_the_gpu_that_it_has_code_for(self):
        plan = self.expect(self.hip("gfx1030"), "gfx1030", machine="workstation")
        self.assertEqual(plan["ranks"][0]["gpus"][0]["index"], 1)

    def test_several_ranks_keep_their_gpus(self):
        plan = self.plan("workstation", 2, self.hip("gfx1030"))
        self.assertEqual([rank["gpus"][0]["index"] for rank in plan["ranks"]], [0, 1])
        self.assertRegex("\n".join(plan["warnings"]), r"\A.*--offload-arch=gfx1100\Z")

    def test_the_override_changes_what_the_gpu_is_taken_for(self):
        plan = self.plan("workstation", 2, self.hip("gfx1030"), HSA_OVERRIDE_GFX_VERSION="10.3.0")
        self.assertEqual(plan["warnings"], [])

    def test_a_node_warns_once_and_the_program_runs(self):
        statuses, stderr = self.launch_ranks("frontier", 16, self.hip("gfx1030"))
        self.assertEqual(statuses, [0] * 16)
        self.assertRegex(stderr, r"\Agpurun: [^\n]*gfx1030[^\n]*--offload-arch=gfx90a [^\n]*\n\Z")

    def test_strict_stops_also_the_rank_whose_gpu_fits(self):
        statuses, _ = self.launch_ranks("workstation", 2, "--strict", self.hip("gfx1030"))
        self.assertEqual(statuses, [125, 125])


class Gcc(ProgramCase):
    def test_the_image_is_found_among_much_other_data_stripped_or_not(self):
        program = self.build(GCC, "-foffload-options=-march=gfx906 -DBALLAST=1000000")
        for copy in program, self.stripped(program):
            self.expect(copy, "gfx906:xnack-",
                        warning=["gfx906", "-foffload-options=amdgcn-amdhsa=-march=gfx90a"])

    def test_the_image_is_found_at_a_fixed_address_and_is_not_for_nvidia(self):
        self.expect(self.build(GCC, "-foffload-options=-march=fiji -fno-pie -no-pie"), "gfx803",
                    machine="perlmutter", warning=["nvptx-none"])

    def test_a_build_for_the_host_alone_is_silent(self):
        self.expect(self.build("gcc-12 -fopenmp -foffload=disable openmp.c"), "")

    def test_features_and_ptx_are_read(self):
        self.expect(self.build(LIKE_GCC), "gfx90a:xnack+ compute_80", xnack="1")


class Cuda(ProgramCase):
    def on_an_a100(self, options, targets, **expected):
        self.expect(self.build(NVCC, options), targets, machine="perlmutter", **expected)

    def test_a_later_sm_is_a_warning_with_the_flag(self):
        self.on_an_a100("-gencode arch=compute_90a,code=sm_90a "
                        "-gencode arch=compute_86,code=[sm_86,compute_86]",
                        "sm_90a sm_86 compute_86", warning=["sm_90a", "with -arch=sm_80"])

    def test_earlier_ptx_fits(self):
        self.on_an_a100("-gencode arch=compute_75,code=compute_75", "compute_75")

    def test_a_program_without_kernels_fits_any_gpu(self):
        self.on_an_a100("-DIDLE -arch=sm_90", "")


class Options(ProgramCase):
    def variables(self, machine, *options, **env):
        (witness,), stderr = self.witnesses(machine, "gpurun", *options, "witness", "--no-gpu",
                                            **env)
        names = "HSA_XNACK", "OMPX_APU_MAPS", "OMP_TARGET_OFFLOAD"
        return [witness["env"].get(name) for name in names], stderr

    def test_xnack_is_set_on_request_over_a_preset(self):
        self.assertEqual(self.variables("frontier", "--xnack", "on", HSA_XNACK="0"),
                         (["1", None, None], ""))
        self.assertEqual(self.variables("frontier", "--xnack", "off"), (["0", None, None], ""))

    def test_zero_copy_differs_between_an_apu_and_a_discrete_gpu(self):
        self.assertEqual(self.variables("mi300a", "--zero-copy"), (["1", None, None], ""))
        self.assertEqual(self.variables("mi300x", "--zero-copy"), (["1", "1", None], ""))

    def test_zero_copy_says_why_it_cannot(self):
        values, stderr = self.variables("workstation", "--zero-copy")
        self.assertEqual(values, [None] * 3)
        self.assertIn("gfx1100 cannot do XNACK", stderr)

    def test_strict_forbids_the_fallback_to_the_host_unless_the_user_chose(self):
        self.assertEqual(self.variables("frontier", "--strict"), ([None, None, "mandatory"], ""))
        self.assertEqual(self.variables("frontier", "--strict", OMP_TARGET_OFFLOAD="disabled"),
                         ([None, None, "disabled"], ""))
