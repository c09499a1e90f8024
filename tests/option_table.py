"""The rows of gpurun/option_table.c, for the tests of all that must agree with them."""
import collections
import re

from harness import ROOT

Option = collections.namedtuple("Option", "names value help")


def read():
    with open(f"{ROOT}/gpurun/option_table.c") as source:
        table = re.search(r"option_rows\[\] = \{(.*?)^\};", source.read(), re.S | re.M)[1]
    string = r'\s*(?:NULL|"([^"]*)")'
    rows = re.findall(rf"\{{{string},{string},[^,]*,[^,]*,{string},", table)
    assert len(rows) == table.count('{"') > 0, "a row of the option table was not understood"
    return [Option(names.split(), value, text) for names, value, text in rows]


OPTIONS = read()
NAMES = sorted(name for option in OPTIONS for name in option.names)


def words(option):
    """The values that are spelt out: ["all"] for "N|all"."""
    return sorted(word for word in option.value.split("|") if word.islower())
