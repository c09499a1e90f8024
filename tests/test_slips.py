"""Mistakes that people make, each of which must not pass in silence."""
import os

from harness import Case, on


class Slips(Case):
    def write(self, name, text):
        path = f"{self.scratch()}/{name}"
        with open(path, "w", newline="") as f:
            f.write(text)
        os.chmod(path, 0o755)
        return path

    def test_an_empty_variable_after_two_dashes_is_refused(self):
        self.refuse(["gpurun", "--"], "no program follows")

    def test_an_option_of_the_launcher_is_sent_there(self):
        self.refuse(["gpurun", "-np", "4", "true"], "-np", "before gpurun")

    def test_a_missing_program_is_not_planned_for_checked_or_leased_for(self):
        for options in (["--plan", "2", "--svg"], ["--check"],
                        ["--lease", "--lease-dir", "/no/such/directory"]):
            done = self.call(["gpurun", *options, "plan.svg"])
            self.assertEqual((done.returncode, done.stdout), (127, ""), done.stderr)
            self.assertIn("plan.svg", done.stderr)

    def test_a_program_that_is_not_found_gets_the_likely_cause(self):
        for program, cause in [(self.write("job", "#!/bin/sh\r\n"), "interpreter"),
                               ("true\r", "carriage return"), ("A=1", "before gpurun")]:
            done = self.call(["gpurun", "-q", program])
            self.assertEqual(done.returncode, 127)
            self.assertIn(cause, done.stderr)

    def test_save_does_not_replace_a_program(self):
        app = self.write("app", "precious")
        self.refuse(["gpurun", "--save", app], app, "not a machine file")
        with open(app) as f:
            self.assertEqual(f.read(), "precious")

    def test_a_range_in_cudas_list_is_warned_of(self):
        for value in ("0-3", "0 1 2 3", "0;1"):
            warning, = self.plan("perlmutter", 1, CUDA_VISIBLE_DEVICES=value)["warnings"]
            self.assertIn(f"'{value}' as GPU 0 alone", warning)

    def test_a_lone_process_keeps_openmps_default_device(self):
        seen, _ = self.witnesses("frontier", "gpurun", "witness", OMP_DEFAULT_DEVICE="2",
                                 ROCR_VISIBLE_DEVICES="1,3,5")
        self.assertEqual([gpu["index"] for gpu in seen[0]["gpus"]], [1, 3, 5])
        self.assertEqual(seen[0]["env"]["OMP_DEFAULT_DEVICE"], "2")
        seen, _ = self.witnesses("frontier", "gpurun", "witness", OMP_DEFAULT_DEVICE="2")
        self.assertEqual([gpu["index"] for gpu in seen[0]["gpus"]], [2])
        self.assertNotIn("OMP_DEFAULT_DEVICE", seen[0]["env"])

    def test_md_takes_all(self):
        done = self.succeed(on("mi300a", "gpurun", "-md", "all", "printenv",
                               "ROCR_VISIBLE_DEVICES"))
        self.assertEqual(done.stdout, "0,1,2,3\n")
