"""The texts in the built command, for the tests that hold the documents to it."""
import functools
import re
import subprocess
import tempfile

from harness import GPURUN


@functools.cache
def strings():
    """The linker keeps no string that is the end of another, and the last bytes of a table
    may look like the first of a string. A sanitizer adds the names of the program's own variables,
    which are left out here."""
    with tempfile.NamedTemporaryFile() as section:
        subprocess.run(["objcopy", "-O", "binary", "-j", ".rodata", GPURUN, section.name],
                       check=True)
        with open(section.name, "rb") as data:
            found = re.findall(rb"([\t\n -~]+)\0", data.read())
    symbols = subprocess.run(["nm", GPURUN], capture_output=True, text=True).stdout
    names = set(re.findall(r"\w+", symbols))
    return sorted({string.decode() for string in found} - names)


def small_stack():
    """The command that leaves it 128 kB, and more for a sanitizer's guards around each variable."""
    needs = subprocess.run(["nm", "-D", GPURUN], capture_output=True, text=True).stdout
    return f"ulimit -s {512 if '__asan' in needs else 128}"
