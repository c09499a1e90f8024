"""Makes each TEST() of tests/unit a test here."""
import subprocess

from harness import BUILD, ROOT, Case


class Unit(Case):
    pass


def add(name):
    def test(self):
        self.succeed([f"{BUILD}/unit-tests", name], cwd=ROOT)
    setattr(Unit, f"test_{name}", test)


for listed in subprocess.check_output([f"{BUILD}/unit-tests"], text=True).split():
    add(listed)
