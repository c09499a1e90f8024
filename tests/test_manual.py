"""--help and the manual page agree with the code. test_completions.py holds the shells to it."""
import re

import sources
from harness import GPURUN, ROOT, Case, on
from option_table import NAMES, OPTIONS, words

PAGE = f"{ROOT}/gpurun/gpurun.1"
VARIABLE = r"\b(?:OMPI_MCA_\w+|[A-Z][A-Z0-9]*_[A-Z0-9_n]*)\b"
# A value; five that gpurun hands to hwloc alone; one that only enters the cache's key.
NOT_FOR_USERS = {"PCI_BUS_ID", "HWLOC_ALLOW", "HWLOC_HIDE_ERRORS", "HWLOC_LIBXML",
                 "HWLOC_PLUGINS_PATH", "ZES_ENABLE_SYSMAN", "LD_LIBRARY_PATH"}


def variables_in_code():
    code = sources.code()
    names = set(re.findall(VARIABLE, " ".join(sources.strings(code)).replace("_%u", "_n")))
    names.update(re.findall(r'(?:getenv\(|\benv, )"([A-Z]+)"', code))
    return names - NOT_FOR_USERS


class Help(Case):
    def lines(self):
        return self.succeed([GPURUN, "--help"]).stdout.splitlines()

    def test_it_fits_80_columns_and_about_one_screen(self):
        self.assertLess(max(map(len, self.lines())), 80)
        self.assertLessEqual(len(self.lines()), 44)

    def test_it_shows_each_option_but_amds_with_its_value(self):
        shown = [re.split(" {2,}", line.strip()) for line in self.lines() if line.startswith("  -")]
        self.assertEqual(shown, [
            [f"{option.names[0]} {option.value}".replace(" [=", "[=").strip(), option.help]
            for option in OPTIONS if option.help])

    def test_no_name_is_in_the_table_twice(self):
        self.assertEqual(NAMES, sorted(set(NAMES)))

    def test_a_mistyped_option_suggests_the_nearest(self):
        for typed, meant in {
            "--stict": "--strict", "--strcit": "--strict", "-strict": "--strict",
            "--STRICT": "--strict", "--no_smt": "--no-smt", "--nosmt": "--no-smt",
            "--gpus": "--gpus-per-rank", "--visable=all": "--visible", "--paln": "--plan",
            "--dry-run": "-dryrun", "--nomask": "-nomask", "--cpu": "--cpus", "--jsno": "--json",
            "--lease-time": "--lease-timeout", "--rnaks": "--ranks", "--m": "-m",
            "-V": "-v", "--svn": "--svg", "--hlep": "--help",
        }.items():
            with self.subTest(typed):
                self.refuse([GPURUN, typed, "true"], f"did you mean {meant}?")

    def test_an_option_like_none_gets_no_suggestion(self):
        for typed in "--frobnicate", "--verbose", "-x", "-", "---", "--" + "a" * 5000:
            with self.subTest(typed[:20]):
                self.refuse([GPURUN, typed, "true"], "gpurun --help lists them")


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

    def test_its_options_are_those_of_the_table(self):
        self.assertEqual(sorted(self.entries()), NAMES)

    def test_their_values_are_those_of_the_table(self):
        for option in OPTIONS:
            value = self.entries()[option.names[0]]
            literal = value.partition("Cm ")[2].replace("|", " ").split()
            self.assertEqual((bool(value), "Op " in value, sorted(literal)),
                             (bool(option.value), "[" in option.value, words(option)), option)

    def test_its_variables_are_those_of_the_code(self):
        lines = re.findall(r"^\..*\bEv (.*)", self.section("ENVIRONMENT"), re.M)
        self.assertEqual(set(re.findall(r"\w+", " ".join(lines))), variables_in_code())

    def test_its_exit_codes_are_those_of_the_code(self):
        with open(f"{ROOT}/gpurun/command.h") as header:
            codes = ["0", *re.findall(r"EXIT_\w+ = (\d+)", header.read())]
        self.assertEqual(re.findall(r"^\.It (\d+)", self.section("EXIT STATUS"), re.M), codes)

    def test_its_examples_run(self):
        self.need("mpirun.mpich")
        examples = re.findall(r"^(?:\.Dl )?((?:gpurun|mpirun) .*)", self.section("EXAMPLES"), re.M)
        self.assertGreater(len(examples), 5)
        script = "\n".join(examples).replace("./app", "true").replace("mpirun", "mpirun.mpich")
        scratch = self.scratch()
        self.succeed(on("frontier", "sh", "-ec", script), cwd=scratch,
                     GPURUN_OPTIONS=f"--lease-dir {scratch}/leases")
