"""--plan: the table, the picture, the SVG and the JSON."""
import json
import os
import pty
import re
import subprocess
import xml.etree.ElementTree as ElementTree

from harness import ENV, ROOT, numbers
from xml_nodes import Files, saved_node

MI250X, MI300X = f"{ROOT}/examples/mi250x.xml", f"{ROOT}/examples/mi300x.xml"
DIE = "cus=110; dies=1; grain=1; row=8"
SVG = "{http://www.w3.org/2000/svg}"


def table_of(text):
    """A dictionary for each rank, read by the columns of the titles."""
    titles, *lines = text.split("\n\n")[1].splitlines()
    found = list(re.finditer(r"\S+( \S+)?", titles))
    starts = [0] + [title.start() for title in found[1:]] + [None]
    rows = []
    for line in lines:
        cells = {title[0]: line[start:end].strip()
                 for title, start, end in zip(found, starts, starts[1:])}
        if cells["rank"]:
            rows.append(cells)
        else:
            rows[-1] = {title: rows[-1][title] + cell for title, cell in cells.items()}
    return rows


def picture_of(text):
    """Its lines, with single blanks and without the rules."""
    return [" ".join(line.rstrip("-").split()) for line in text.split("\n\n")[2].splitlines()[1:]]


def remarks_of(text):
    return " ".join(text.split("\n\n")[3].split())


class View(Files):
    def show(self, machine, ranks, *options, **env):
        done = self.succeed(["gpurun", "--machine", machine, "--plan", ranks, *options], **env)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def two_dies(self):
        return self.write(saved_node([DIE], [DIE]))


class Text(View):
    def test_the_table_says_what_the_json_says_within_80_columns(self):
        wide = self.write(saved_node(*8 * [8 * [DIE]], cores=128))
        for machine, ranks, *options in [
                (MI250X, 1), (MI250X, 12, "--nic"), (MI300X, 32, "--nic", "-vv"), (wide, 1100),
                (MI300X, 2, "--gpus-per-rank", 4), (MI250X, 3, "--bind", "all"),
                (MI300X, 12, "--nic", "--cpus", ",".join(map(str, range(0, 192, 2))))]:
            with self.subTest(ranks=ranks, options=options):
                text = self.show(machine, ranks, *options)
                for line in text.splitlines():
                    self.assertRegex(line, r"\A([ -~]{0,79}[!-~])?\Z")
                self.assertEqual(
                    [(int(row["rank"]), numbers(row["GPU"]), numbers(row["CPUs"]),
                      numbers(row["NUMA"]), numbers(row.get("CU mask", "").strip("-")) or None,
                      row.get("NIC")) for row in table_of(text)],
                    [(rank["rank"], sorted(gpu["index"] for gpu in rank["gpus"]), rank["cpus"],
                      rank["numa"], rank["gpus"][0]["cu_mask"], rank["nic"])
                     for rank in self.plan_file(machine, ranks, *options)["ranks"]])

    def test_the_picture_marks_each_core_and_share_with_its_rank(self):
        text = self.show(self.two_dies(), 3)
        self.assertEqual(picture_of(text), [
            "NUMA 0, socket 0", "0-3 0 0 1 1 GPU 0 [ 0: 55 CUs ][ 1: 55 CUs ]",
            "NUMA 1, socket 1", "4-7 2 2 2 2 GPU 1 [ 2: 110 CUs ]"])
        self.assertRegex(remarks_of(text), "^Idle: nothing Warning: 3 ranks do not divide evenly")

    def test_a_gpu_is_drawn_beside_the_l3_group_that_it_is_wired_to(self):
        picture = picture_of(self.show(MI250X, 8))
        self.assertIn("48-55,112-119 0 0 0 0 0 0 0 0 -- GPU 0 [ 0: 110 CUs ]", picture)
        self.assertIn("8-15,72-79 5 5 5 5 5 5 5 5 -- GPU 5 [ 5: 110 CUs ]", picture)

    def test_what_is_idle_is_told_from_what_is_not_the_jobs(self):
        text = self.show(self.write(saved_node([DIE], [DIE, DIE])), 1, "--cpus", "1-6",
                         "--gpus-per-rank", "1", ROCR_VISIBLE_DEVICES="0,1")
        self.assertEqual(picture_of(text), [
            "NUMA 0, socket 0", "0-3 x 0 0 0 GPU 0 [ 0: 110 CUs ]",
            "NUMA 1, socket 1", "4-7 . . . x GPU 1 [ idle ]", "GPU 2 [ not the job's ]",
            ". idle x not the job's"])
        self.assertEqual(remarks_of(text),
                         "Left out: GPU 2; 2 cores (CPUs 0,7) Idle: GPU 1; 3 cores (CPUs 4-6)")

    def test_cus_outside_a_preset_mask_are_idle(self):
        text = self.show(self.two_dies(), 2, HSA_CU_MASK="0:0-54")
        self.assertIn("0-3 0 0 0 0 GPU 0 [ 0: 55 CUs ][ idle: 55 CUs ]", picture_of(text))
        self.assertIn("Idle: 55 CUs", remarks_of(text))

    def test_sharing_without_parts_is_not_drawn_as_parts(self):
        picture = picture_of(self.show(self.two_dies(), 4, "--no-cu-mask", "--bind", "keep"))
        self.assertIn("4-7 * * * * GPU 1 [ 2-3: unsplit ]", picture)

    def test_bars_are_as_wide_as_the_shares_are_large(self):
        text = self.show(self.write(saved_node([DIE])), 2, "--cu-shares", "3,1")
        large, small = map(len, re.findall(r"\[.*?\]", text))
        self.assertAlmostEqual(large / small, 3, delta=0.5)

    def test_every_rank_of_a_crowded_gpu_has_its_bar(self):
        text = self.show(self.write(saved_node([DIE])), 64)
        self.assertEqual(re.findall(r"\[ *(\d+)", text), [str(rank) for rank in range(64)])

    def test_the_bars_of_a_gpu_all_say_as_much(self):
        for ranks in range(1, 14):
            labels = re.findall(r"\[ *(.*?) *\]", self.show(self.write(saved_node([DIE])), ranks))
            self.assertEqual(len({len(label.split()) for label in labels}), 1, labels)

    def test_the_partitions_of_a_package_share_a_line(self):
        parts = [f"pci=0000:c1:00.0; partition={part}; cus=38" for part in range(4)]
        picture = picture_of(self.show(self.write(saved_node(parts)), 4))
        self.assertEqual(picture, ["NUMA 0", "0-3 0 1 2 3 GPU 0-3 0 1 2 3"])

    def test_whole_gpus_at_one_address_are_not_drawn_as_partitions(self):
        picture = picture_of(self.show(self.write(saved_node(2 * [f"pci=0000:19:00.0; {DIE}"])), 2))
        self.assertEqual(picture[1:], ["0-3 0 0 1 1 GPU 0 [ 0: 110 CUs ]", "GPU 1 [ 1: 110 CUs ]"])

    def test_the_other_vendors_gpu_0_is_told_from_the_jobs(self):
        machine = self.write(saved_node([DIE, "vendor=NVIDIA"]))
        text = self.show(machine, 1, ROCR_VISIBLE_DEVICES="0")
        self.assertIn("GPU 0 [ NVIDIA: not the job's ]", picture_of(text))
        self.assertIn("Left out: NVIDIA GPU 0", remarks_of(text))

    def test_a_gpu_of_unknown_locality_is_on_no_numa_node(self):
        picture = picture_of(self.show(self.write(saved_node([f"{DIE}; near_cpus="], [])), 1))
        self.assertEqual(picture[-2:], ["GPUs near no single NUMA node",
                                        "locality unknown GPU 0 [ 0: 110 CUs ]"])

    def test_the_page_ends_with_the_notes_of_the_json(self):
        machine, env = self.write(saved_node([])), dict(OMP_NUM_THREADS="9", OMP_PLACES="{0}")
        plan = json.loads(self.show(machine, 2, "--json", "-vv", **env))
        remarks = remarks_of(self.show(machine, 2, "-vv", **env))
        for key, label in dict(warnings="Warning", advice="Advice", reasons="Why").items():
            self.assertTrue(plan[key], key)
            for note in plan[key]:
                self.assertIn(f"{label}: {note}", remarks)
        self.assertNotIn("Why:", self.show(machine, 2, **env))

    def on_terminal(self, **env):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen(["gpurun", "--machine", self.two_dies(), "--plan", "3"],
                              stdout=theirs, env={**ENV, "TERM": "xterm-256color", **env}):
            os.close(theirs)
            output = b""
            try:
                while chunk := os.read(ours, 4096):
                    output += chunk
            except OSError:  # a closed terminal gives EIO
                pass
        return output.decode().replace("\r", "")

    def test_a_terminal_gets_the_same_words_in_a_colour_for_each_rank(self):
        def words(text):
            return re.sub(r"\033\[[\d;]*m|[][]", "", text).split()

        plain, coloured = self.show(self.two_dies(), 3), self.on_terminal()
        self.assertEqual(self.on_terminal(NO_COLOR="1"), plain)
        self.assertEqual(words(coloured), words(plain))
        pairs = set(re.findall(r"48;5;(\d+)m *(\d+)", coloured))
        self.assertEqual((len(pairs), len(dict(pairs))), (3, 3))


class Svg(View):
    def test_each_core_and_share_is_a_box_in_its_ranks_colour(self):
        parts = list(ElementTree.fromstring(self.show(self.two_dies(), 3, "--svg")))
        boxes = [(box.get("fill"), label.text) for box, label in zip(parts, parts[1:])
                 if box.get("fill")]
        self.assertEqual([label for _, label in boxes],
                         [*"0011", "0: 55 CUs", "1: 55 CUs", *"2222", "2: 110 CUs"])
        self.assertEqual(len({(fill, label[0]) for fill, label in boxes}), 3)
        self.assertEqual(len(dict(boxes)), 3)

    def test_boxes_stay_on_the_page_and_apart(self):
        for machine, ranks in [(MI250X, 1), (MI250X, 12), (MI300X, 64), (MI300X, 200)]:
            image = ElementTree.fromstring(self.show(machine, ranks, "--svg"))
            taken = set()
            for box in image.iter(f"{SVG}rect"):
                x, y, width, height = (int(float(box.get(name)))
                                       for name in ("x", "y", "width", "height"))
                self.assertLessEqual(x + width, int(image.get("width")))
                self.assertLessEqual(y + height, int(image.get("height")))
                if box.get("class") not in ("page", "panel"):
                    covered = {(column, y) for column in range(x, x + width)}
                    self.assertFalse(taken & covered)
                    taken |= covered

    def test_the_picture_in_the_docs_is_what_gpurun_draws(self):
        with open(f"{ROOT}/docs/plan.svg") as file:
            self.assertEqual(file.read(), self.show(MI250X, 16, "--svg"),
                             "run: gpurun --machine examples/mi250x.xml --plan 16 --svg")

    def test_names_stay_text_in_every_view(self):
        name = '</text>&"\\\u00e9'
        machine = self.write(saved_node([f'{DIE}; name=</text>&"\\%c3%a9%1b[31m%0a%ff']))
        program = f"{self.scratch()}/" + name.replace("/", "") + "\033[2J\n\udcff"
        with open(program, "w"):
            os.chmod(program, 0o755)
        self.assertIn(f"({name}?[31m??)", self.show(machine, 1, program))
        self.assertNotIn("\033", self.show(machine, 1, program))
        image = ElementTree.fromstring(self.show(machine, 1, "--svg", program))
        self.assertIn(f"({name}?[31m??)", image.find(f"{SVG}text").text)
        self.assertEqual(json.loads(self.show(machine, 1, "--json", program))["program"]["name"],
                         program.replace("\udcff", "?"))


class Json(View):
    def test_a_rank_has_the_documented_fields(self):
        plan = self.plan_file(self.two_dies(), 3)
        rank = plan.pop("ranks")[2]
        env = rank.pop("env")
        self.assertEqual(len(plan.pop("warnings")), 1)
        self.assertEqual(plan, {"format": 1, "advice": [], "unknowns": None})
        self.assertEqual(rank, {"rank": 2, "cpus": [4, 5, 6, 7], "numa": [1], "nic": None, "gpus": [
            {"index": 1, "pci": "0000:02:00.0", "cus": 110, "cu_mask": None, "mps_percent": None}]})
        self.assertEqual(env["ROCR_VISIBLE_DEVICES"], "1")

    def test_a_variable_that_is_unset_is_null(self):
        env = self.plan_file(self.two_dies(), 1, GPU_DEVICE_ORDINAL="1")["ranks"][0]["env"]
        self.assertIsNone(env["GPU_DEVICE_ORDINAL"])

    def test_shares_under_mps_are_percentages(self):
        machine = self.write(saved_node(["vendor=NVIDIA; uuid=GPU-1"], more="mps=1"))
        ranks = self.plan_file(machine, 2, "--cu-shares", "3,1")["ranks"]
        self.assertEqual([rank["gpus"][0]["mps_percent"] for rank in ranks], [75, 25])
        self.assertRegex(self.show(machine, 2, "--cu-shares", "3,1"), r"0: 75% +\]\[ *1: 25%")

    def test_a_named_program_is_described(self):
        self.assertEqual(self.plan_file(self.two_dies(), 1, "true")["program"],
                         {"name": "true", "targets": [], "needs_xnack": False,
                          "cooperative": False})
        self.assertIn("Program: true shows no GPU code",
                      remarks_of(self.show(self.two_dies(), 1, "true")))
