"""The command's options as it tells them, for the tests of all that must agree with them."""
import collections
import re
import subprocess

import executable
from harness import ENV, GPURUN

# An option that --help does not show has no `help`.
Option = collections.namedtuple("Option", "names value help")


def answer(*words):
    """--version comes first, so that no option does its work."""
    done = subprocess.run([GPURUN, "--version", *words], env=ENV, capture_output=True, text=True)
    return done.stderr


def shown():
    text = subprocess.check_output([GPURUN, "--help"], env=ENV, text=True)
    rows = re.findall(r"^  (-[-\w]+) ?(\S*(?: \S+)*)  +(.*)", text, re.M)
    assert len(rows) == len(re.findall("^  -", text, re.M)) > 0, "--help was not understood"
    return [Option([name], value, purpose) for name, value, purpose in rows]


def candidates():
    """Whatever looks like an option in the executable, with its opposite."""
    names = {word[dash.start():] for string in executable.strings()
             for word in re.findall(r"[-\w]+", string) for dash in re.finditer("-", word)}
    names = {name for name in names if re.fullmatch(r"--?[a-z][-a-z]*", name)}
    return names | {re.sub("^--(no-)?", lambda found: "--" if found[1] else "--no-", name)
                    for name in names}


def ask(name):
    """The option of that name, or None."""
    said = answer(name)
    if re.search("there is no option|is an option of the launcher", said):
        return None
    needed = re.search(r"needs a value: \S+ (.*)", said)
    optional = "" if "takes no value" in answer(f"{name}=1") else "[N]"
    return Option([name], needed[1] if needed else optional, "")


SHOWN = shown()
OPTIONS = SHOWN + list(filter(None, map(ask, sorted(
    candidates() - {option.names[0] for option in SHOWN}))))
NAMES = sorted(name for option in OPTIONS for name in option.names)


def words(option):
    """The values that are spelt out: ["all"] for "N|all"."""
    return sorted(word for word in option.value.split("|") if word.islower())
