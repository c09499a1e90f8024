"""The product's C, for the tests that hold the documents to it."""
import glob
import re

from harness import ROOT

STRING = r'"((?:[^"\\\n]|\\.)*)"'


def code():
    """All of it, without comments and character constants, and with adjacent strings joined."""
    text = ""
    for pattern in "src/**/*.[ch]", "gpurun/*.[ch]":
        for path in glob.glob(f"{ROOT}/{pattern}", recursive=True):
            with open(path) as file:
                text += file.read()
    text = re.sub(rf"({STRING})|/\*.*?\*/|'\\?.'", lambda found: found[1] or "", text, flags=re.S)
    return re.sub(r'"\s*\n\s*"', "", text)


def strings(text):
    return [string.replace('\\"', '"') for string in re.findall(STRING, text)]
