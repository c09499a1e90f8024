"""The messages that docs/troubleshooting.md explains."""
import re

from harness import ROOT


def quotes(section=None):
    """The first column of a table of messages quotes them, with "…" for what varies. Each quote
    comes as the pieces between."""
    with open(f"{ROOT}/docs/troubleshooting.md") as page:
        text = page.read()
    if section:
        text = re.search(rf"^## {section}\n(.*?)^## ", text, re.S | re.M)[1]
    tables = re.findall(r"^\| Message .*\n.*\n((?:\|.*\n)+)", text, re.M)
    cells = re.findall(r"^\|(.*?)\|", "".join(tables), re.M)
    return [quote.split("…") for quote in re.findall("`(.*?)`", "".join(cells))]


def explains(message, section=None):
    return any(re.search(".*".join(map(re.escape, quote)), message) for quote in quotes(section))
