"""usage: mps_storm.py SEED LAUNCHES

On a simulated node, runs jobs under --mps, two at a time and on the same GPUs. Their ranks come
late, end early or are killed. Prints as JSON what each rank that was let run saw."""
import concurrent.futures
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time

FATES = "stays", "stays", "late", "early", "killed starting", "killed running"


def launch(seed):
    dice = random.Random(seed)
    gpus = dice.choice(["0", "0,1"])
    fates = dice.choices(FATES, k=dice.randint(2, 3) * len(gpus.split(",")))
    seen = []

    def start(rank, *hold):
        env = {**os.environ, "CUDA_VISIBLE_DEVICES": gpus, "PMIX_NAMESPACE": seed}
        return subprocess.Popen(
            ["gpurun", "--mps", "--rank", str(rank), "--ranks", str(len(fates)), "mps-client",
             *hold], env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
            start_new_session=True)

    def finish(process, fate, first_line=""):
        """Reads to the end, which a daemon that held the pipe would prevent."""
        output = first_line + process.stdout.read()
        process.stdout.close()
        seen.append(dict(fate=fate, status=process.wait(), output=output))

    with tempfile.TemporaryDirectory() as scratch:
        release = f"{scratch}/release"
        running = [(start(rank, *([] if fate == "early" else [release])), fate)
                   for rank, fate in enumerate(fates) if fate != "late"]
        time.sleep(dice.random() * 0.01)
        for process, fate in running:
            if fate == "killed starting":
                os.killpg(process.pid, signal.SIGKILL)
        staying = []
        for process, fate in running:
            line = process.stdout.readline()
            if fate == "killed running":
                os.killpg(process.pid, dice.choice([signal.SIGKILL, signal.SIGTERM]))
            if fate == "stays":
                staying.append((process, fate, line))
            else:
                finish(process, fate, line)
        for rank, fate in enumerate(fates):
            if fate == "late":
                finish(start(rank), fate)
        open(release, "w").close()
        for stayer in staying:
            finish(*stayer)
    return seen


seeds = [f"{sys.argv[1]}.{n}" for n in range(int(sys.argv[2]))]
with concurrent.futures.ThreadPoolExecutor(2) as pool:
    print(json.dumps(list(pool.map(launch, seeds))))
