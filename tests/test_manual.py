"""--help and the manual page agree with the command. test_completions.py holds the shells to it."""
import re

import executable
from harness import GPURUN, ROOT, Case, on
from option_table import NAMES, OPPOSITES, OPTIONS, read, words

PAGE = f"{ROOT}/gpurun/gpurun.1"
VARIABLE = r"\b(?:OMPI_MCA_\w+|[A-Z][A-Z0-9]+_[A-Z0-9_n]*)\b"
TEXTS = " ".join(executable.strings()).replace("_%u", "_n")
# A value; five that gpurun hands to hwloc alone; one that only enters the cache's key.
NOT_FOR_USERS = {"PCI_BUS_ID", "HWLOC_ALLOW", "HWLOC_HIDE_ERRORS", "HWLOC_LIBXML",
                 "HWLOC_PLUGINS_PATH", "ZES_ENABLE_SYSMAN", "LD_LIBRARY_PATH"}


class Help(Case):
    def test_help_fits_a_screen_of_80_by_24_and_points_to_the_rest(self):
        short, full = (self.succeed([GPURUN, name]).stdout for name in ("--help", "--help-all"))
        self.assertLess(max(map(len, (short + full).splitlines())), 80)
        self.assertLess(len(short.splitlines()), 24)
        self.assertIn("--help-all", short)
        common = read("--help")
        self.assertGreater(len(common), 10)
        for row in common:
            self.assertIn(row, [option._replace(names=option.names[:1]) for option in OPTIONS])

    def test_no_name_is_in_the_table_twice(self):
        self.assertEqual(sorted(NAMES + OPPOSITES), sorted(set(NAMES + OPPOSITES)))

    def test_a_mistyped_option_suggests_the_nearest(self):
        for typed, meant in {
            "--stict": "--strict", "--strcit": "--strict", "-strict": "--strict",
            "--STRICT": "--strict", "--no_smt": "--no-smt", "--nosmt": "--no-smt",
            "--gpus": "--gpus-per-rank", "--visable=all": "--visible", "--paln": "--plan",
            "--dry-run": "-dryrun", "--nomask": "-nomask",
            "--no-bind": "-nobind", "--cpu": "--cpus", "--jsno": "--json",
            "--lease-time": "--lease-timeout", "--rnaks": "--ranks", "--m": "-m",
            "-V": "-v", "--svn": "--svg", "--hlep": "--help", "--nostrict": "--no-strict",
        }.items():
            with self.subTest(typed):
                self.refuse([GPURUN, typed, "true"], f"did you mean {meant}?")

    def test_an_option_like_none_gets_no_suggestion(self):
        for typed in "--frobnicate", "-x", "-", "---", "--" + "a" * 5000:
            with self.subTest(typed[:20]):
                self.refuse([GPURUN, typed, "true"], "gpurun --help-all lists them")


class Manual(Case):
    @classmethod
    def setUpClass(cls):
        with open(PAGE) as page:
            cls.page = page.read().replace("\\-", "-")

    def section(self, title):
        return re.search(rf"^\.Sh {title}\n(.*?)^\.Sh ", self.page, re.S | re.M)[1]

    def entries(self):
        """{"--bind": "Cm near | all | keep", ...}"""
        heads = re.findall(r"^\.It Fl (\S+(?: , \S+)*) ?(.*)", self.section("OPTIONS"), re.M)
        return {f"-{name}": value for names, value in heads for name in names.split(" , ")}

    def test_mandoc_finds_no_fault(self):
        self.need("mandoc")
        done = self.call(["mandoc", "-T", "lint", "-W", "style", PAGE])
        # Which of the pages under SEE ALSO this machine has is no fault of ours.
        self.assertEqual([line for line in (done.stdout + done.stderr).splitlines()
                          if not re.search("referenced manual not found|mandoc.db", line)], [])

    def test_its_options_are_those_of_the_command(self):
        self.assertEqual(sorted(self.entries()), NAMES)

    def test_their_values_are_those_of_the_command(self):
        for option in OPTIONS:
            value = self.entries()[option.names[0]]
            literal = value.partition("Cm ")[2].replace("|", " ").split()
            self.assertEqual((bool(value), "Op " in value, sorted(literal)),
                             (bool(option.value), "[" in option.value, words(option)), option)

    def variables(self):
        lines = re.findall(r"^\..*\bEv (.*)", self.section("ENVIRONMENT"), re.M)
        return set(re.findall(r"\w+", " ".join(lines)))

    def test_its_variables_are_in_the_executable(self):
        self.assertGreater(len(self.variables()), 50)
        self.assertEqual([name for name in self.variables()
                          if not re.search(rf"{name}\b", TEXTS)], [])

    def test_it_has_each_variable_that_the_executable_names(self):
        known = " ".join(self.variables() | NOT_FOR_USERS)
        # A compiler may cut a name into pieces, and put other bytes before it or digits after.
        self.assertEqual([name for name in re.findall(VARIABLE, TEXTS)
                          if name[2:].rstrip("0123456789") not in known], [])

    def test_its_exit_codes_are_those_of_the_command(self):
        cases = ["-dryrun", "--check", "--frobnicate", "/etc/passwd", "./missing"]
        codes = [self.call(on("perlmutter", "gpurun", word)).returncode for word in cases]
        listed = re.findall(r"^\.It (\d+)", self.section("EXIT STATUS"), re.M)
        self.assertEqual(list(map(int, listed)), codes)

    def test_its_examples_run(self):
        self.need("mpirun.mpich")
        examples = re.findall(r"^(?:\.Dl )?((?:gpurun|mpirun) .*)", self.section("EXAMPLES"), re.M)
        self.assertGreater(len(examples), 5)
        script = "\n".join(examples).replace("./app", "true").replace("mpirun", "mpirun.mpich")
        scratch = self.scratch()
        self.succeed(on("frontier", "sh", "-ec", script), cwd=scratch,
                     GPURUN_OPTIONS=f"--lease-dir {scratch}/leases")
