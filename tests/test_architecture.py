"""What docs/architecture.md says of the source is true, and its recipes work to the letter."""
import glob
import graphlib
import json
import os
import re
import shutil
import subprocess

from executable import small_stack
from harness import ENV, ROOT, Case, on

with open(f"{ROOT}/docs/architecture.md") as page:
    PAGE = page.read()


def insert(path, pattern, text):
    with open(path) as file:
        source, count = re.subn(pattern, lambda match: match[0] + text, file.read(), count=1)
    assert count == 1, (path, pattern)
    with open(path, "w") as file:
        file.write(source)


def follow_recipes(tree):
    for path, source in re.findall(r"^```c (\S+)\n(.*?)^```", PAGE, re.S | re.M):
        os.makedirs(os.path.dirname(f"{tree}/{path}"), exist_ok=True)
        with open(f"{tree}/{path}", "w") as file:
            file.write(source)
    for row, path in re.findall(r"Add the row `(.*?)` .*?`(src/.*?)`", PAGE):
        insert(f"{tree}/{path}", r"(?m)^    ROW\(\w+\)$", f" {row}")
    member, header = re.search(r"the member `(.*?)` .* in `(.*?)`", PAGE).groups()
    insert(f"{tree}/{header}", r"struct settings {", member)
    table, row = re.search(r"`option_rows` in `(.*?)`:\n\n```c\n(.*)", PAGE).groups()
    insert(f"{tree}/{table}", r"option_rows\[\] = {\n[^}]*},", row)


class Recipes(Case):
    @classmethod
    def setUpClass(cls):
        tree = cls.class_scratch()
        for name in "src", "gpurun", "include", "docs", "examples", "packaging", "tests/sim":
            shutil.copytree(f"{ROOT}/{name}", f"{tree}/{name}", symlinks=True)
        shutil.copy(f"{ROOT}/Makefile", tree)
        follow_recipes(tree)
        subprocess.run(["make", "-s", "-j4", "-C", tree, "CFLAGS=", "build/gpurun"], check=True,
                       env=ENV)
        cls.gpurun = f"{tree}/build/gpurun"

    def test_the_toy_launcher_gives_the_rank_and_leaves_slurm_its_place(self):
        line = on("frontier", self.gpurun, "printenv", "ROCR_VISIBLE_DEVICES", "GPURUN_LOCAL_SIZE")
        self.assertEqual(self.succeed(line, TOYRUN_LOCAL_RANK="5", TOYRUN_LOCAL_SIZE="8").stdout,
                         "5\n8\n")
        self.assertEqual(self.succeed(line, SLURM_LOCALID="1", SLURM_GTIDS="0,1,2,3,4,5,6,7",
                                      SLURM_STEP_ID="0", SLURM_JOB_ID="1").stdout, "1\n8\n")

    def test_the_toy_vendors_gpus_are_planned_and_selected(self):
        line = on("cpu-only", self.gpurun, "--plan", 2, "--json")
        for env, lists in ({}, ["0", "1"]), ({"TOY_GPUS": "1"}, ["1", "1"]):
            ranks = json.loads(self.succeed(line, TOY_DRIVER="1", **env).stdout)["ranks"]
            self.assertEqual([rank["env"].get("TOY_GPUS", "1") for rank in ranks], lists)

    def test_the_parts_that_the_toy_vendor_lacks_stop_no_command(self):
        for words in ["--topo"], ["--check"], ["--audit"], ["--plan", 4], ["--mps", "true"]:
            done = self.call(on("cpu-only", self.gpurun, *words), TOY_DRIVER="1")
            self.assertIn(done.returncode, (0, 1), (words, done.stderr))

    def test_the_toy_option_has_its_help_its_opposite_and_its_origin(self):
        self.assertIn("do as a toy does", self.succeed([self.gpurun, "--help-all"]).stdout)
        shown = self.succeed([self.gpurun, "--show-config"], GPURUN_OPTIONS="--toy").stdout
        self.assertRegex(shown, r"toy.*GPURUN_OPTIONS")
        self.succeed([self.gpurun, "--toy", "--no-toy", "--show-config"])


class Shape(Case):
    def includes(self, path):
        with open(f"{ROOT}/src/{path}") as file:
            return re.findall(r'^#include "(.*)"', file.read(), re.M)

    def test_the_planner_includes_no_reader_of_variables_and_no_circle(self):
        paths = [os.path.relpath(path, f"{ROOT}/src") for path in glob.glob(f"{ROOT}/src/plan/*")]
        graph = {}
        while paths:
            graph[paths[-1]] = self.includes(paths[-1])
            paths += [path for path in graph[paths.pop()] if path not in graph]
        self.assertEqual({path.split("/")[0] for path in graph if path != "vendor/vendor.h"},
                         {"plan", "machine", "base"})
        self.assertNotIn("base/env.h", graph)
        graphlib.TopologicalSorter(graph).prepare()

    def test_a_launch_and_a_plan_need_only_128_kb_of_stack(self):
        for words in "--ranks 16 true", "--plan 16 --svg", "--gpu-map 0,1 --plan 2", "--topo":
            self.succeed(on("frontier", "sh", "-c", f"{small_stack()}; exec gpurun {words}"))
