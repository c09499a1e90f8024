"""The documents' commands work, their links lead somewhere, and their messages exist."""
import glob
import os
import re

import executable
import troubleshooting
from harness import ROOT, Case, numbers, on

PAGES = sorted(glob.glob(f"{ROOT}/README.md") + glob.glob(f"{ROOT}/docs/*.md"))
FENCE = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.S | re.M)


def read(path):
    with open(path) as file:
        return file.read()


def anchors(path):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", read(path)), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Commands(Case):
    def run_page(self, path):
        """In a stand-in for the repository's root, so that what a block writes is thrown away."""
        root = self.scratch()
        for name in os.listdir(ROOT):
            os.symlink(f"{ROOT}/{name}", f"{root}/{name}")
        for tag, block in FENCE.findall(read(path)):
            if tag == "sh":
                with self.subTest(block):
                    self.need(*re.findall(r"\bmpirun\b", block))
                    self.succeed(on("frontier", "bash", "-ec", block), cwd=root, HOME=root,
                                 GPURUN_OPTIONS=f"--lease-dir {root}/leases")


for page in PAGES:
    if "sh" in dict(FENCE.findall(read(page))):
        setattr(Commands, f"test_the_sh_blocks_of_{os.path.basename(page)[:-3]}_succeed",
                lambda self, path=page: self.run_page(path))


class SiteFile(Case):
    def test_the_example_gives_each_kind_of_node_its_defaults(self):
        path = f"{self.scratch()}/gpurun.conf"
        with open(path, "w") as file:
            file.write(dict(FENCE.findall(read(f"{ROOT}/docs/install.md")))["conf"])
        amd, nvidia = (self.plan(machine, 8, "--strict", GPURUN_CONFIG=path)["ranks"][0]
                       for machine in ("frontier", "perlmutter"))
        self.assertEqual((amd["cpus"], amd["nic"]), (numbers("49-55"), None))
        self.assertEqual(nvidia["cpus"], numbers("49-55,113-119"))
        self.assertIsNotNone(nvidia["nic"])


class Links(Case):
    def test_relative_links_lead_to_files_and_headings(self):
        broken = []
        for path in PAGES + glob.glob(f"{ROOT}/tests/*/README.md"):
            prose = re.sub("`[^`\n]*`", "", FENCE.sub("", read(path)))
            for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
                name, _, anchor = link.partition("#")
                target = os.path.join(os.path.dirname(path), name) if name else path
                if not os.path.exists(target) or anchor and anchor not in anchors(target):
                    broken.append(f"{os.path.relpath(path, ROOT)}: {link}")
        self.assertEqual(broken, [])


class Troubleshooting(Case):
    """test_messages.py provokes the warnings and the advice, and looks each one up in it."""

    def test_its_messages_are_in_the_executable(self):
        strings, quotes = "\n".join(executable.strings()), troubleshooting.quotes()
        self.assertGreater(len(quotes), 50)
        self.assertEqual([piece for quote in quotes for piece in quote if piece not in strings],
                         ["the self-contained executable cannot load "])  # only that build has it
