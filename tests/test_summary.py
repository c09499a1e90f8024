"""--summary, on lines that the tests write."""
import json
import random
import re

from harness import GPURUN, Case
from launched import OMPI5

KINDS = ("far-gpu", "far-memory", "shared-cores", "crowded-threads", "gpu-unused", "idle-gpu",
         "uneven-gpus", "time-sliced", "mismatch")


def process(rank):
    return {"pid": 7000 + rank, "rank": rank, "cpus": [2 * (rank % 4), 2 * (rank % 4) + 1],
            "gpus": [rank % 4]}


def finding(kind, *ranks, text="it is far", cure="run: gpurun ./app"):
    return {"kind": kind, "pids": [7000 + rank for rank in ranks], "ranks": ranks, "text": text,
            "cure": cure}


def line(host, ranks, *findings, **fields):
    return json.dumps({"format": 1, "host": host, "processes": [process(rank) for rank in ranks],
                       "findings": findings, **fields}) + "\n"


def node(number, *findings, **fields):
    """As --audit writes it: four ranks on n000, n001 and so on."""
    return line(f"n{number:03}", range(4 * number, 4 * number + 4), *findings, **fields)


def expand(hostlist):
    hosts = []
    for prefix, ranges, suffix in re.findall(r"([^,[]*)(?:\[(.*?)\]([^,]*))?,", hostlist + ","):
        for ends in (item.split("-") for item in ranges.split(",") if ranges):
            hosts += [f"{prefix}{number:0{len(ends[0])}}{suffix}"
                      for number in range(int(ends[0]), int(ends[-1]) + 1)]
        hosts += [prefix] * (not ranges)
    return hosts


def rows(page):
    return sum(max(1, -(-len(text) // 80)) for text in page.splitlines())


SOUND = "ok; 4 ranks, GPUs 0-3, CPUs 0-7 (2 each)"


class SummaryCase(Case):
    def summary(self, text, *words, status=0):
        done = self.call([GPURUN, "--summary", *words], stdin=text)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.said = done.stderr
        return done.stdout


class Pages(SummaryCase):
    def test_like_nodes_are_one_range(self):
        self.assertEqual(self.summary("".join(map(node, range(512)))),
                         "2048 ranks on 512 nodes: no findings.\n\n"
                         f"n[000-511] (512 nodes): {SOUND}\n")

    def test_the_odd_nodes_come_first_with_their_ranks_evidence_and_cure(self):
        nodes = [node(number) for number in range(512)]
        nodes[17] = line("n017", [68, 69, 71])
        nodes[300] = node(300, finding("far-gpu", 1201, 1202, text="GPU 1 is far"))
        nodes[301] = node(301, finding("far-gpu", 1205), finding("far-gpu", 1207))
        nodes[400] = node(400, notes=["it is in a PID namespace"])
        self.assertEqual(self.summary("".join(nodes), status=1), f"""\
2047 ranks on 512 nodes: findings on 2 nodes.
No line tells of rank 70.

n[300-301] (2 nodes): far-gpu (2 ranks); 4 ranks, GPUs 0-3, CPUs 0-7 (2 each)
n017: ok; 3 ranks, GPUs 0-1,3, CPUs 0-3,6-7 (2 each)
n400: no finding, see the notes; 4 ranks, GPUs 0-3, CPUs 0-7 (2 each)
n[000-016,018-299,302-399,401-511] (508 nodes): {SOUND}

far-gpu: ranks 1201-1202,1205,1207 on n[300-301] (2 nodes)
  rank 1201 on n300: GPU 1 is far
  cure: run: gpurun ./app
note: on n400
  n400: it is in a PID namespace
""")

    def test_lines_for_each_rank_in_any_order_give_the_page_of_lines_for_each_node(self):
        rng = random.Random(1)
        faults = {rank: finding(rng.choice(KINDS[:3]), rank, text=f"rank {rank} is far")
                  for rank in rng.sample(range(160), 9)}
        whole = "".join(node(n, *(faults[rank] for rank in faults if rank // 4 == n))
                        for n in range(40))
        lines = [line(f"n{rank // 4:03}", [rank], *([faults[rank]] if rank in faults else []))
                 for rank in range(160)] * 2
        for _ in range(5):
            rng.shuffle(lines)
            self.assertEqual(self.summary("".join(lines), status=1), self.summary(whole, status=1))

    def test_a_process_without_a_rank_goes_by_its_pid_and_a_finding_may_name_none(self):
        page = self.summary(line("a", [], {"kind": "uneven-gpus", "pids": [], "ranks": [],
                                           "text": "7 GPUs"}) + json.dumps(
            {"format": 1, "host": "b", "processes": [{"pid": 9, "rank": None}],
             "findings": [{"kind": "new-kind", "pids": [9], "text": "odd"}]}), status=1)
        for text in ("a: uneven-gpus; 0 ranks\n", "b: new-kind (1 rank); 1 rank, no GPU, no CPU\n",
                     "  a: 7 GPUs\n", "  PID 9 on b: odd\n"):
            self.assertIn(text, page)

    def test_a_rank_counts_once_under_any_pid_but_two_jobs_in_one_audit_count_both(self):
        again = node(0).replace('"pid": 7', '"pid": 8')
        self.assertEqual(self.summary(node(0) + again), self.summary(node(0)))
        both = json.loads(again)
        both["processes"] += map(process, range(4))
        self.assertIn("8 ranks on 1 node", self.summary(json.dumps(both)))

    def test_any_job_fits_one_screen_and_v_shows_every_host(self):
        for seed in range(20):
            rng = random.Random(seed)
            kinds, share, size = KINDS[:rng.randint(1, 9)], rng.random(), rng.choice([20, 400])
            nodes = {number: [finding(kind, 4 * number + rng.randrange(4), text="é" * size,
                                      cure=rng.choice("abc"[:1 + seed % 3]) * size)
                              for kind in kinds if rng.random() < share] for number in range(512)}
            text = "".join(node(number, *findings) for number, findings in nodes.items())
            page = self.summary(text, status=1)
            self.assertLess(rows(page), 24, seed)
            self.assertNotIn("\udcc3", page)
            groups = self.summary(text, "-v", status=1).split("\n\n")[1].splitlines()
            self.assertEqual({host: set(re.findall(r"([\w-]+) \(1 rank\)", group))
                              for group in groups for host in expand(re.split("[ :]", group)[0])},
                             {f"n{number:03}": {one["kind"] for one in findings}
                              for number, findings in nodes.items()})

    def test_a_host_list_expands_to_its_hosts(self):
        rng = random.Random(2)
        hosts = {rng.choice(["n", "n0", "r1n", "gpu-", ""]) + f"{number:0{rng.randrange(4)}}" +
                 rng.choice(["", "", "-ib", ".hpc2.example"])
                 for number in rng.choices(range(120), k=900)} | {"n", "login", "n" + "9" * 30}
        page = self.summary("".join(line(host, [0]) for host in hosts), "-v")
        self.assertEqual(sorted(expand(page.splitlines()[2].split()[0])), sorted(hosts))
        self.assertIn("n[8-11] ", self.summary("".join(line(f"n{n}", [0]) for n in range(8, 12))))

    def test_what_the_lines_say_stays_text(self):
        page = self.summary(line("a\x1b[2J\n", [0], finding("\a", 0, text="%s\r\x9b", cure="\t")),
                            status=1)
        self.assertTrue(page.replace("\n", "").isprintable(), page)
        self.assertIn("rank 0 on a?[2J?: %s?", page)


class Input(SummaryCase):
    LINES = [node(0), node(1, finding("far-gpu", 5, text="GPU 1: it is far, {by} far")), node(2)]

    def setUp(self):
        self.clean = self.summary("".join(self.LINES), status=1)

    def test_labels_other_output_and_other_spellings_change_nothing(self):
        noise = ('step {1}\n\n{"format": "png", "host": "x"}\n{"host": "y", "processes": 4}\n\0\n'
                 '{"format": 1, "best": {"ranks": 8},\n{"host": unquoted}\n\udcff\n')
        for name, change in {
            "srun": lambda text: f" 12: {text}", "Open MPI": lambda text: f"[1,3]<stdout>:{text}",
            "Hydra": lambda text: f"[0] {text}", "CRLF": lambda text: text.replace("\n", "\r\n"),
            "BOM": lambda text: f"\ufeff{text}", "noise": lambda text: noise + text + noise,
            "no end of line": str.rstrip, "unfinished output": lambda text: f"50% {{done{text}",
            "jq -cS": lambda text: json.dumps(json.loads(text), sort_keys=True,
                                              separators=(",", ":")) + "\n",
            "new fields": lambda text: text.replace('"pid"', '"load": {"a": [0.5]}, "pid"'),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.summary("".join(map(change, self.LINES)), status=1),
                                 self.clean)

    def test_several_files_are_read_together(self):
        paths = [f"{self.scratch()}/out" for _ in range(2)]
        for path, text in zip(paths, self.LINES):
            with open(path, "w") as file:
                file.write(text)
        self.assertEqual(self.summary(self.LINES[2], *paths, "/dev/stdin", status=1), self.clean)

    def test_lines_that_srun_cut_and_mixed_are_put_together(self):
        for size in range(30, 70):
            pieces = sorted((start, task, text.rstrip()[start:start + size])
                            for task, text in enumerate(self.LINES)
                            for start in range(0, len(text) - 1, size))
            mixed = "".join(f"{task}: {piece}\n" for _, task, piece in pieces)
            self.assertEqual(self.summary(mixed, status=1), self.clean)

    def test_lines_that_open_mpi_cut_and_mixed_are_put_together(self):
        for tag in "[1,{}]<stdout>:", "[1,{}]<stderr>:":
            for size in range(30, 50):
                pieces = sorted((start, task, text[start:start + size])
                                for task, text in enumerate(self.LINES)
                                for start in range(0, len(text), size))
                mixed = "".join(tag.format(task) + piece for _, task, piece in pieces)
                self.assertEqual(self.summary(mixed, status=1), self.clean)

    def test_long_lines_of_many_ranks_come_through_open_mpi_with_tags(self):
        """It passes them on in pieces of 2 or 4 KiB. Version 5 tags only a line's first."""
        self.need("mpirun.openmpi")
        if " 4." not in self.succeed(["mpirun.openmpi", "--version"]).stdout:
            self.skipTest("mpirun.openmpi is not Open MPI 4")
        home = self.scratch()
        for rank in range(16):
            with open(f"{home}/{rank}", "w") as file:
                file.write(line(f"n{rank}", range(200 * rank, 200 * rank + 200)))
        done = self.succeed(["mpirun.openmpi", "--tag-output", "--oversubscribe", "-np", "16", "sh",
                             "-c", "cat $OMPI_COMM_WORLD_RANK"], cwd=home)
        self.assertIn("3200 ranks on 16 nodes", self.summary(done.stdout))

    def test_a_long_line_comes_through_each_mpirun_with_labels(self):
        path = f"{self.scratch()}/line"
        with open(path, "w") as file:
            file.write(line("n1", range(2000)))
        for mpirun, *labels in (["mpirun.openmpi", "--tag-output"], ["mpirun.mpich", "-l"],
                                [f"{OMPI5}/bin/mpirun", "--output", "tag"]):
            with self.subTest(mpirun):
                self.need(mpirun)
                output = self.succeed([mpirun, *labels, "-np", "1", "cat", path]).stdout
                self.assertTrue(output.startswith("["), output[:100])
                self.assertIn("2000 ranks on 1 node", self.summary(output))

    def test_a_damaged_line_is_named_and_left_out_whole(self):
        good = node(7, finding("mismatch", 28))
        for damaged, cause in [
            (good[:90] + "\n", "cut short"), (good[:14] + "\n", "cut short"),
            (f"3: {good[:90]}\n", "cut short"), (good[60:], "start is missing"),
            (good.replace("[0, 1]", "[0, progress 1]"), ""), (good.replace(" ", "\xa0"), ""),
            (good.replace('"format": 1', '"format": 2'), "format 2"),
            (good.replace('"format": 1', '"format": null'), '"format" must hold'),
            (good.replace('"n007"', '""'), '"host" is missing'),
            (good.replace('"n007"', f'"{"n" * 256}"'), "255 bytes"),
            (good.replace("[6, 7]", "[6, 8192]"), "0 to 8191"),
            (good.replace("[6, 7]", '"6-7"'), '"cpus" must be a list'),
            (good.replace("[28]", "[-1]"), '"ranks" must hold whole numbers'),
            (good.replace("[28]", "[1e30]"), '"ranks" must hold whole numbers'),
            (good.replace("[28]", "[" * 40 + "]" * 40), "too deep"),
            (good.replace('"kind"', '"sort"'), '"kind" is missing'),
            (node(7, notes=[1]), '"notes" must hold text'),
        ]:
            with self.subTest(damaged[:200]):
                self.assertEqual(self.summary("".join([self.LINES[0], damaged, *self.LINES[1:]]),
                                              status=125), self.clean)
                self.assertRegex(self.said, rf"\Agpurun: stdin, line 2: .*{cause}.*\n"
                                            r"gpurun: .* 1 damaged line; .*--label.*\n\Z")

    def test_only_the_first_damaged_lines_are_named(self):
        self.summary((node(0)[:50] + "\n") * 1000, status=125)
        self.assertEqual(len(self.said.splitlines()), 6)
        self.assertIn("1000 damaged lines", self.said)

    def test_input_without_a_line_or_past_a_limit_is_refused(self):
        self.refuse([GPURUN, "--summary"], "no line", "--json", stdin="rank 0 on n1: ok\n")
        self.refuse([GPURUN, "--summary", "/dev/zero"], "/dev/zero, line 1", "16 MiB")
        self.refuse([GPURUN, "--summary", "/dev/stdin", "gone"], "cannot read gone", stdin=node(0))
        self.refuse([GPURUN, "--summary", "/"], "cannot read /", "directory")
        self.refuse([GPURUN, "--summary"], "line 131073", "more than 131072 hosts", stdin="".join(
            f'{{"format":1,"host":"{n}","processes":[],"findings":[]}}\n' for n in range(131073)))
