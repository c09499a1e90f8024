"""The lines of docs/recipes.md."""
import collections
import re

from harness import ROOT

# `machine` is the simulated one that the block names after its language.
Recipe = collections.namedtuple("Recipe", "machine line")


def read():
    """The recipes under each heading."""
    with open(f"{ROOT}/docs/recipes.md") as page:
        sections = re.findall(r"^### (.*?)\n(.*?)(?=^##|\Z)", page.read(), re.S | re.M)
    return {heading: [Recipe(machine, line)
                      for machine, block in re.findall(r"^```text (\w+)\n(.*?)^```", text,
                                                       re.S | re.M)
                      for line in block.splitlines()]
            for heading, text in sections}
