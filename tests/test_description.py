"""--save and --machine: a node's description, and files that are none."""
import glob
import gzip
import json
import os
import re
import stat
import subprocess

from harness import ENV, MACHINES, ON, ROOT, TESTS, on
from xml_nodes import Files

FORMAT_1 = f"{TESTS}/machines/format-1.xml"
EXAMPLES = {"mi250x": "frontier", "mi300a": "mi300a", "mi300x": "mi300x"}


def read(path):
    with open(path) as file:
        return file.read()


class RoundTrip(Files):
    def assert_plans_alike(self, machine, **env):
        plans = ("for n in 1 5 70; do for view in '' --json; do "
                 'gpurun "$@" --nic --plan $n $view || exit; done; done')
        path = f"{self.scratch()}/node.xml"
        live = self.succeed(on(machine, "sh", "-c", f"gpurun --save {path} && {plans}"), **env)
        described = self.succeed(["sh", "-c", plans, "sh", "--machine", path])
        self.assertIn('"rank": 69', live.stdout)
        self.assertEqual(described.stdout, live.stdout)
        return described.stdout

    def test_a_saved_node_plans_as_the_live_one(self):
        for machine in MACHINES:
            with self.subTest(machine):
                self.assert_plans_alike(machine)

    def test_hidden_gpus_and_allowed_cpus_are_saved(self):
        text = self.assert_plans_alike("frontier --hide-gpus 0,3 --cpuset 1-7,17-40")
        self.assertIn("2 GPUs that this process may not open", text)

    def test_a_running_mps_daemon_is_saved(self):
        pipes = self.scratch()
        with open(f"{pipes}/nvidia-cuda-mps-control.pid", "w") as file:
            print(os.getpid(), file=file)
        self.assert_plans_alike("perlmutter", CUDA_MPS_PIPE_DIRECTORY=pipes)

    def test_a_copy_of_sysfs_plans_as_the_live_node(self):
        tree = self.scratch()
        self.succeed([ON, "--tree", "workstation", tree])
        self.assertEqual(self.plan_file(tree, 5), self.plan("workstation", 5))

    def test_a_copy_without_the_drivers_files_says_that_it_cannot_show_gpus(self):
        tree = self.scratch()
        self.succeed([ON, "--tree", "perlmutter", tree])
        for path in glob.glob(f"{tree}/proc/driver/nvidia/gpus/*/information"):
            os.remove(path)
        self.assertIn("proc/driver/nvidia", self.plan_file(tree, 1)["unknowns"])

    def test_the_examples_plan_as_the_simulated_nodes_and_say_what_they_are(self):
        for example, machine in EXAMPLES.items():
            with self.subTest(example):
                path = f"{ROOT}/examples/{example}.xml"
                plan = self.plan_file(path, 20, "--nic")
                self.assertEqual(plan["ranks"], self.plan(machine, 20, "--nic")["ranks"])
                self.assertIn("simulated", plan["unknowns"])
                self.assertNotIn("HostName", read(path))


class Saving(Files):
    def test_lstopo_opens_the_file_and_keeps_gpuruns_part(self):
        self.need("lstopo-no-graphics")
        saved, copy = f"{self.scratch()}/saved.xml", f"{self.scratch()}/copy.xml"
        self.succeed(on("workstation", "gpurun", "--save", saved))
        self.assertIn("Core L#15", self.succeed(["lstopo-no-graphics", "-i", saved]).stdout)
        self.succeed(["lstopo-no-graphics", "-i", saved, copy])
        self.assertEqual(self.plan_file(copy, 5), self.plan_file(saved, 5))

    def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(self):
        path = self.write("old")
        self.refuse(["sh", "-c", f"trap '' XFSZ; ulimit -f 1; exec gpurun --save {path}"],
                    path, "too large", GPURUN_CACHE_DIR="")
        self.assertEqual(read(path), "old")
        self.assertEqual(os.listdir(os.path.dirname(path)), ["node.xml"])

    def test_a_link_stays_a_link_and_its_file_keeps_its_mode(self):
        path = self.write("old")
        os.chmod(path, 0o640)
        os.symlink(path, f"{path}.link")
        self.succeed(["gpurun", "--save", f"{path}.link"])
        self.assertTrue(os.path.islink(f"{path}.link"))
        self.assertEqual(stat.S_IMODE(os.stat(path).st_mode), 0o640)
        self.assertIn('<info name="gpurunFormat" value="1"/>', read(path))

    def test_a_description_passes_through_a_pipe(self):
        done = self.succeed(on("mi300a", "sh", "-c", "gpurun --save /dev/stdout | "
                               "gpurun --machine /dev/stdin --plan 4 --json"))
        self.assertEqual([rank["numa"] for rank in json.loads(done.stdout)["ranks"]],
                         [[0], [1], [2], [3]])

    def test_places_that_cannot_be_written_are_named(self):
        directory = self.scratch()
        os.mkfifo(f"{directory}/fifo")
        for path, cause in [(f"{directory}/no/node.xml", "No such file"),
                            (directory, "Is a directory"), (f"{directory}/fifo", "nobody reads")]:
            self.refuse(["gpurun", "--save", path], path, cause, timeout=20)


class Loading(Files):
    def test_a_file_of_format_1_still_opens(self):
        """The file must never be rewritten. It has two MI250X dies, on cores 2-3 and 0-1."""
        ranks = self.plan_file(FORMAT_1, 4, "--nic")["ranks"]
        self.assertEqual([rank["cpus"] for rank in ranks], [[2, 6], [3, 7], [0, 4], [1, 5]])
        self.assertEqual([rank["gpus"][0]["pci"] for rank in ranks],
                         2 * ["0000:c1:00.0"] + 2 * ["0000:41:00.0"])
        self.assertEqual([len(rank["gpus"][0]["cu_mask"]) for rank in ranks], 4 * [55])
        self.assertEqual({rank["nic"] for rank in ranks}, {"mlx5_0"})

    def test_a_file_as_an_editor_saves_it_plans_the_same(self):
        xml = read(FORMAT_1)
        for name, changed in dict(
                crlf=xml.replace("\n", "\r\n"), bom="\ufeff" + xml, blank=f"\n\n{xml}\n\n",
                one_line=xml.replace("\n", ""), tabs=xml.replace("  ", "\t"),
                comment=xml.replace("<topology", "<!-- <a> -->\n<topology")
                           .replace("<object", "<!-- b --><object"),
                case=xml.replace("vendor=AMD; ", " Vendor = amd ;; "),
                new_field=xml.replace("vendor=AMD", "vendor=AMD; colour=red")).items():
            with self.subTest(name):
                self.assertEqual(self.plan_file(self.write(changed), 4),
                                 self.plan_file(FORMAT_1, 4))

    def test_a_file_that_is_no_description_is_refused_with_the_cause(self):
        xml = read(FORMAT_1)
        for content, cause in [
                ("", "empty"), (" \r\n", "empty"), ('{"ranks": []}', "not hwloc XML"),
                ("<domain><topology></topology></domain>", "not hwloc XML"),
                (gzip.compress(xml.encode()), "compressed"), (xml.encode("utf-16"), "UTF-16"),
                (xml[:20], "cut short"), (xml[:len(xml) // 2], "cut short"),
                (xml[:-3], "cut short"), (xml.replace("</object>", "", 1), "damaged"),
                (xml.replace('"gpurunFormat" value="1"', '"gpurunFormat" value="2"'), "newer"),
                (xml.replace('"gpurunFormat" value="1"', '"gpurunFormat" value="x"'), '"x"'),
                (xml.replace("cus=110", "cus=9999"), 'cus cannot be "9999"'),
                (xml.replace("row=8", "row=0"), "row=0"),
                (xml.replace("vendor=AMD", "vendor=Acme"), "Acme"),
                (xml.replace("allowed_cpus=0-7", "allowed_cpus=8"), "none of its CPUs")]:
            with self.subTest(cause):
                self.refuse_file(self.write(content), cause)

    def test_damage_that_crashes_hwloc_is_an_ordinary_error(self):
        """Without its complete sets, hwloc 2.9 ends in a segmentation fault."""
        path = self.write(re.sub(r' complete_\w+="[^"]*"', "", read(FORMAT_1)))
        done = self.call(["gpurun", "--machine", path, "--plan", 2])
        self.assertIn(done.returncode, (0, 125))
        self.assertRegex(done.stderr, r"\Agpurun: [^\n]*damaged[^\n]*\n\Z" if done.returncode
                         else r"\A\Z")

    def test_the_xml_of_hwloc_3_is_read_or_refused_with_the_cure(self):
        path = self.write(read(FORMAT_1).replace('version="2.0"', 'version="3.0"'))
        if self.call(["gpurun", "--machine", path, "--plan", 2]).returncode != 0:
            self.refuse_file(path, "hwloc 3", "--export-xml-flags v2")
        else:
            self.assertEqual(self.plan_file(path, 2), self.plan_file(FORMAT_1, 2))

    def test_what_is_no_ordinary_file_is_refused_without_hanging(self):
        huge, directory = self.write(""), self.scratch()
        os.truncate(huge, 1 << 40)
        os.mkfifo(f"{directory}/fifo")
        for path, cause in [(huge, "64 MiB"), ("/dev/zero", "64 MiB"),
                            (f"{directory}/fifo", "empty"), (directory, "sys/devices"),
                            (f"{directory}/missing", "No such file")]:
            with self.subTest(path):
                self.refuse_file(path, cause)

    def test_a_caller_that_ignores_its_children_can_load_a_file(self):
        done = subprocess.run(["env", "--ignore-signal=CHLD", "gpurun", "--machine", FORMAT_1,
                               "--plan", "1"], env=ENV, capture_output=True)
        self.assertEqual((done.returncode, done.stderr), (0, b""))
