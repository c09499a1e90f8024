"""The options as gpurun --help-all lists them, for the tests of all that must agree with them."""
import collections
import re
import subprocess

from harness import GPURUN

Option = collections.namedtuple("Option", "names value help")


def read(option):
    text = subprocess.run([GPURUN, option], capture_output=True, text=True, check=True).stdout
    rows = re.findall(r"^  (-[-\w]+(?:, -[-\w]+)*) ?(\S*)(?:  +(.*))?$", text, re.M)
    assert len(rows) == text.count("\n  ") > 0, f"a line of {option} was not understood"
    return [Option(names.split(", "), value, text) for names, value, text in rows]


ROWS = read("--help-all")
OPTIONS = [row for row in ROWS if row.help]
NAMES = sorted(name for option in OPTIONS for name in option.names)
OPPOSITES = sorted(name for row in ROWS if not row.help for name in row.names)


def words(option):
    """The values that are spelt out: ["all"] for "N|all"."""
    return sorted(word for word in option.value.split("|") if re.fullmatch("[a-z]+", word))
